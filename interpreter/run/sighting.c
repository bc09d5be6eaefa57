#include "interpreter/run/sighting.h"

#include "interpreter/code/xor_run.h"
#include "interpreter/memory/pointer.h"
#include "interpreter/run/steps.h"
#include "interpreter/values/sum_node.h"

static bool has_products(const value *v) {
    return is_unreduced(v) && (v->kind != VALUE_SUM || sum_of(v)->words > 0);
}

static int64_t digest_of(const value *v) {
    uint64_t digest = v->range.count;
    for (uint32_t i = 0; v->is_public && i < v->range.count; i++)
        digest = (digest + v->bits[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return (int64_t)digest;
}

sighting pcf_sighting_of(sighting kind, datum d) {
    const value *v = d.value;
    if (!v) {
        kind.low = kind.high = sign_extend(d.word, MIN(kind.width, 64));
    } else if (is_region(v)) {
        kind.form = FORM_PLACE;
        kind.low = kind.high = (int64_t)(d.word - region_of(v)->origin);
        kind.serial = region_of(v)->serial;
        kind.object = region_of(v)->object;
    } else if (is_opaque(d) || v->is_public || !is_bounded(v->range)) {
        kind.form = FORM_OTHER;
        kind.low = kind.high = digest_of(v);
    } else {
        kind.form = FORM_SECRET;
        kind.low = v->range.low;
        kind.high = v->range.high;
    }
    kind.is_unreduced = v && is_unreduced(v);
    kind.has_products = v && has_products(v);
    return kind;
}

static bool is_plain_step(const machine *m, const instruction *in) {
    return is_region(m->places[in->args[0]].value) && !m->places[in->args[1]].value;
}

static operand_role role_of(const machine *m, const instruction *in, uint32_t arg) {
    const datum first = m->places[in->args[0]], own = m->places[in->args[arg]];
    switch (in->source->opcode) {
    case PCF_OP_ADD:
    case PCF_OP_SUB:
    case PCF_OP_TRUNC:
    case PCF_OP_ZEXT:
    case PCF_OP_SEXT: return ROLE_LINEAR;
    case PCF_OP_MUL:
        if (first.value || m->places[in->args[1]].value) return ROLE_FIXED;
        return arg == 0 ? ROLE_FACTOR : ROLE_LINEAR;
    case PCF_OP_SHL:
        return arg == 0 && !first.value && !m->places[in->args[1]].value ? ROLE_LINEAR : ROLE_FIXED;
    case PCF_OP_EQ:
    case PCF_OP_NE:
    case PCF_OP_ULT:
    case PCF_OP_ULE:
    case PCF_OP_SLT:
    case PCF_OP_SLE: return arg == 0 ? ROLE_COMPARED : ROLE_LINEAR;
    case PCF_OP_SELECT:
        return arg == 0 || (first.value && is_pointer(own)) ? ROLE_FIXED : ROLE_LINEAR;
    case PCF_OP_INDEX:
    case PCF_OP_ELEMENT: return arg < 2 && is_plain_step(m, in) ? ROLE_LINEAR : ROLE_FIXED;
    case PCF_OP_MEMBER:
    case PCF_OP_ROW:
    case PCF_OP_ENCLOSING:
    case PCF_OP_EXTENT:
    case PCF_OP_SPAN:
    case PCF_OP_ROOM: return arg == 0 ? ROLE_LINEAR : ROLE_FIXED;
    case PCF_OP_LOAD: return is_region(first.value) ? ROLE_LOADED : ROLE_FIXED;
    case PCF_OP_STORE:
        if (arg == 0) return is_region(own.value) ? ROLE_STORED : ROLE_FIXED;
        if (is_word(own)) return ROLE_FIXED;
        return is_opaque(own) ? ROLE_BARRIER : ROLE_LINEAR;
    case PCF_OP_COPY:
        if (arg == 1) return ROLE_COPIED;
        return is_word(own) ? ROLE_FIXED : ROLE_BARRIER;
    default: return ROLE_FIXED;
    }
}

static bool is_barrier(const machine *m, const instruction *in) {
    switch (in->source->opcode) {
    case PCF_OP_CALL: return program_of(m)->functions[in->args[0]].host != PCF_PARTY_NOBODY;
    case PCF_OP_CALL_POINTER: return pcf_has_hosted_functions(program_of(m));
    case PCF_OP_FORK: return m->team != NULL;
    case PCF_OP_MALLOC:
    case PCF_OP_REALLOC:
    case PCF_OP_FREE:
    case PCF_OP_FORMAT:
    case PCF_OP_SORT:
    case PCF_OP_SHUFFLE:
    case PCF_OP_MATCH: return true;
    default: return false;
    }
}

// As a store to each place that the index can reach. They may all hold sums that have been put off.
static void sight_secret_store(machine *m, sightings *log, const instruction *in) {
    const value *address = m->places[in->args[0]].value;
    const bool is_simple =
        address && address->kind == VALUE_POINTER && pointer_of(address)->target_count == 1;
    const target *t = is_simple ? pointer_of(address)->targets : NULL;
    const object *o = t && t->root ? live_object(m, t->root) : NULL;
    if (!o || t->subscript_count != 1 || t->subscripts->stride < 0 || t->subscripts->low < 0 ||
        t->subscripts->low > o->size || t->offset < 0 || t->offset > o->size) {
        *ARRAY_ADD(m, *log) = (sighting){.in = in, .role = ROLE_BARRIER};
        return;
    }
    const subscript index = *t->subscripts;
    const int64_t first = (int64_t)t->offset + in->args[1] + index.low * index.stride;
    const int64_t last = MIN(index.high, o->size / index.stride);
    sight(m, log, (sighting){.in = in, .width = 64}, word_datum((uint64_t)first));
    sight(m, log, (sighting){.in = in, .width = 64, .role = ROLE_STORED},
          (datum){o->address + (uint64_t)first, o->root});
    *ARRAY_ADD(m, *log) = (sighting){.in = in, .is_unreduced = true};
    *ARRAY_ADD(m, *log) =
        (sighting){.low = index.stride, .high = last - index.low + 1, .role = ROLE_SWEPT};
}

static void sight_operands(machine *m, sightings *log, const instruction *in) {
    const pcf_instruction *source = in->source;
    const pcf_function *function = top_frame(m)->code->function;
    const char *kinds = pcf_opcodes[source->opcode].arguments;
    if (source->opcode == PCF_OP_BOUND || source->opcode == PCF_OP_UNWIND)
        sight(m, log, (sighting){.in = in, .role = ROLE_COMPARED, .width = 64},
              word_datum(m->loops.items[top_frame(m)->loop_base + in->args[1]].iterations));
    for (uint32_t arg = 0; kinds[arg] != '\0'; arg++) {
        if (kinds[arg] != 'v') continue;
        const operand_role role = role_of(m, in, arg);
        const uint32_t width = pcf_operand_width(program_of(m), function, source->args[arg]);
        datum d = m->places[in->args[arg]];
        if (role == ROLE_LOADED || role == ROLE_STORED) d.word += in->args[1];
        sight(m, log,
              (sighting){.in = in,
                         .role = (uint8_t)role,
                         .width = (uint16_t)MIN(width, 64),
                         .is_conditional = role == ROLE_STORED && is_under_secret(m)},
              d);
    }
    if (source->opcode == PCF_OP_STORE && !is_region(m->places[in->args[0]].value))
        sight_secret_store(m, log, in);
    for (uint32_t i = 0; source->opcode == PCF_OP_CALL_CIRCUIT && i < source->list_count; i++)
        sight(m, log, (sighting){.in = in, .width = 64}, m->places[in->list[i]]);
}

// False unless it will run as one.
static bool sight_xor_run(machine *m, sightings *log, const instruction *in) {
    const xor_run *run = in->run;
    const sighting fixed = {.in = in, .width = 64};
    for (size_t i = 0; i < run->inputs.count; i++) {
        const value *v = m->places[run->inputs.items[i].place].value;
        if (!v || v->is_public) return false;
    }
    for (size_t i = 0; i < run->inputs.count; i++)
        sight(m, log, fixed, m->places[run->inputs.items[i].place]);
    for (size_t i = 0; i < run->stores.count; i++)
        sight(m, log, fixed, m->places[run->stores.items[i]->args[0]]);
    return true;
}

// Whether a step that does not go on to the next instruction has hidden nothing.
static bool may_leap(const instruction *in) {
    const pcf_opcode opcode = in->source->opcode;
    return (opcode >= PCF_OP_EQ && opcode <= PCF_OP_SLE) || opcode == PCF_OP_INDEX ||
           (opcode >= PCF_OP_JUMP && opcode <= PCF_OP_REPEAT);
}

// memcmp takes the lesser of two spans. That choice turns somewhere in most loops, but decides
// nothing past the length, so they are cut there.
static bool is_one_of_two_spans(machine *m, const instruction *in) {
    if (in->opcode != PCF_OP_SPAN) return false;
    const bool is_second = in > top_frame(m)->code->instructions && in[-1].opcode == PCF_OP_SPAN;
    const instruction *other = is_second ? in - 1 : in + 1;
    return other->opcode == PCF_OP_SPAN && other->args[1] == in->args[1];
}

const instruction *pcf_watch_step(machine *m, sightings *log, const instruction *in) {
    const bool is_run = in->opcode == OP_XOR_RUN && sight_xor_run(m, log, in);
    const bool is_sighted = !is_run && in->opcode != OP_SKIP;
    if (is_sighted) sight_operands(m, log, in);
    const bool loads = is_sighted && in->source->opcode == PCF_OP_LOAD;
    const bool has_length = is_one_of_two_spans(m, in) && !m->places[in->args[1]].value;
    const uint64_t length = has_length ? m->places[in->args[1]].word : 0;
    // Its own step would also make the access that follows.
    const bool is_index = in->opcode == PCF_OP_INDEX || in->opcode == PCF_OP_ELEMENT;
    const instruction *next =
        (is_index && is_plain_step(m, in) ? pcf_general_step : in->step)(m, m->places, in);
    if (loads)
        sight(
            m, log,
            (sighting){.in = in, .role = ROLE_LINEAR, .width = (uint16_t)MIN(in->result_width, 64)},
            m->places[in->result]);
    if (has_length && !m->places[in->result].value && m->places[in->result].word > length)
        m->places[in->result].word = length + 1;
    if (is_barrier(m, in) || (next && next != in + 1 && !is_run && !may_leap(in)))
        *ARRAY_ADD(m, *log) = (sighting){.in = in, .role = ROLE_BARRIER};
    return next;
}
