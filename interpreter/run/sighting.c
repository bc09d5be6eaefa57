#include "interpreter/run/sighting.h"

#include "interpreter/code/mentions.h"
#include "interpreter/code/xor_run.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/memory/pointer.h"
#include "interpreter/run/stand_ins.h"
#include "interpreter/run/steps.h"
#include "interpreter/values/sum_node.h"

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
        kind.shape = (uint32_t)region_of(v)->confines.member_start;
    } else if (v->is_public || !is_bounded(pcf_spread_of(v))) {
        kind.form = FORM_OTHER;
        kind.low = kind.high = digest_of(v);
    } else {
        const target *t = pcf_indexed_target(v);
        kind.form = t ? FORM_INDEXED : FORM_SECRET;
        kind.low = pcf_spread_of(v).low;
        kind.high = pcf_spread_of(v).high;
        kind.serial = t ? region_of(t->root)->serial : 0;
        kind.object = t ? region_of(t->root)->object : 0;
    }
    if (v && v->kind == VALUE_POINTER) kind.shape = (uint32_t)pointer_of(v)->target_count;
    kind.is_unreduced = v && is_unreduced(v);
    kind.has_products = v && has_products(v);
    return kind;
}

static bool is_plain_step(const machine *m, const instruction *in) {
    return is_region(m->places[in->args[0]].value) && !m->places[in->args[1]].value;
}

// What it divides a public number by, as a shift or a mask may. 0 unless that is long enough to
// leave stretches with one quotient.
static uint64_t divisor_of(const machine *m, const instruction *in) {
    enum { LEAST_DIVISOR = 1 << 10 };
    const pcf_opcode opcode = in->source->opcode;
    const bool shifts = opcode == PCF_OP_LSHR || opcode == PCF_OP_ASHR;
    if (!shifts && opcode != PCF_OP_AND && (opcode < PCF_OP_UDIV || opcode > PCF_OP_SREM)) return 0;
    const datum a = m->places[in->args[0]], b = m->places[in->args[1]];
    if (a.value || b.value || in->width > 64 || sign_extend(a.word, in->width) < 0) return 0;
    const uint64_t divisor = shifts ? UINT64_C(1) << b.word % 64 : b.word + (opcode == PCF_OP_AND);
    if (opcode == PCF_OP_AND && (divisor & b.word) != 0) return 0;
    return divisor >= LEAST_DIVISOR && divisor >> (in->width - 1) == 0 ? divisor : 0;
}

// The dividend must stay between two multiples.
static void sight_quotient(machine *m, sightings *log, const instruction *in, uint64_t divisor) {
    const uint64_t dividend = m->places[in->args[0]].word, least = dividend - dividend % divisor;
    for (uint64_t i = 0; i < 2; i++) {
        sight(m, log, (sighting){.in = in, .role = ROLE_COMPARED, .width = 64},
              word_datum(dividend));
        sight(m, log, (sighting){.in = in, .width = 64}, word_datum(least + i * divisor));
    }
}

static operand_role role_of_stored(datum d) {
    return is_opaque(d) && !is_word(d) ? ROLE_BARRIER : ROLE_LINEAR;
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
    case PCF_OP_SELECT: return arg == 0 ? ROLE_FIXED : ROLE_LINEAR;
    case PCF_OP_UDIV:
    case PCF_OP_SDIV:
    case PCF_OP_UREM:
    case PCF_OP_SREM:
    case PCF_OP_LSHR:
    case PCF_OP_ASHR:
    case PCF_OP_AND: return arg == 0 && divisor_of(m, in) > 0 ? ROLE_LINEAR : ROLE_FIXED;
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
        return role_of_stored(own);
    case PCF_OP_COPY:
    case PCF_OP_MATCH: return arg < 2 && is_region(own.value) ? ROLE_LINEAR : ROLE_FIXED;
    case PCF_OP_FILL:
    case PCF_OP_RANDOM:
    case PCF_OP_SORT:
    case PCF_OP_SHUFFLE: return arg == 0 && is_region(own.value) ? ROLE_LINEAR : ROLE_FIXED;
    default: return ROLE_FIXED;
    }
}

static void sight_barrier(machine *m, sightings *log, const instruction *in) {
    *ARRAY_ADD(m, *log) = (sighting){.in = in, .role = ROLE_BARRIER};
}

// Memory

// `access` has the instruction and the role.
static void sight_access(machine *m, sightings *log, sighting access, datum address,
                         uint32_t width) {
    access.width = 64;
    access.accessed_width = width;
    access.is_conditional = access.role == ROLE_STORED && is_under_secret(m);
    sight(m, log, access, address);
}

// Bytes that an instruction reads or writes all at once.
typedef struct block {
    datum address;
    uint64_t size;
} block;

static block block_of(const machine *m, const instruction *in) {
    const datum *p = m->places;
    const uint32_t *args = in->args;
    switch (in->source->opcode) {
    case PCF_OP_COPY:
    case PCF_OP_FILL: return (block){p[args[0]], p[args[2]].word};
    case PCF_OP_RANDOM: return (block){p[args[0]], p[args[1]].word};
    case PCF_OP_SORT:
    case PCF_OP_SHUFFLE: return (block){p[args[0]], p[args[1]].word * p[args[2]].word};
    default: return (block){0};
    }
}

static sighting sighting_of_piece(const instruction *in, datum piece, uint32_t size) {
    const sighting kind = {
        .in = in, .role = (uint8_t)role_of_stored(piece), .width = (uint16_t)(8 * size)};
    return pcf_sighting_of(kind, piece);
}

// As an access to each piece that `held` has, at the same distance from `address`. A run of like
// pieces is one sweep, or one read if they are secrets.
static void sight_pieces(machine *m, sightings *log, sighting access, datum address, block held) {
    object *o = is_region(held.address.value) ? live_object(m, held.address.value) : NULL;
    const uint64_t start = o ? held.address.word - region_of(held.address.value)->origin : 0;
    if (!o || !is_inside(o, (int64_t)start, held.size)) return;
    const uint32_t end = (uint32_t)(start + held.size);
    for (uint32_t at = (uint32_t)start; at < end && log->count < MOST_SIGHTINGS;) {
        datum piece;
        const uint32_t size = pcf_find_piece(m, o, at, end, &piece);
        const sighting first = sighting_of_piece(access.in, piece, size);
        sight_access(m, log, access, (datum){address.word + at - start, address.value}, 8 * size);
        *ARRAY_ADD(m, *log) = first;
        int64_t count = 1;
        const bool may_join =
            first.form == FORM_SECRET || (first.form == FORM_WORD && access.role == ROLE_STORED);
        for (at += size; may_join && at < end && pcf_find_piece(m, o, at, end, &piece) == size;
             at += size, count++) {
            const sighting next = sighting_of_piece(access.in, piece, size);
            if (next.form != first.form || next.is_unreduced != first.is_unreduced ||
                has_moved(&first, &next))
                break;
        }
        if (count > 1 && access.role == ROLE_STORED) sight_axis(m, log, (axis){size, count, 0});
    }
}

// As a store to each place that the indexes can reach. They may all hold sums that have been put
// off. False unless the target lies in an object.
static bool sight_target(machine *m, sightings *log, const instruction *in, const target *t,
                         uint32_t offset, uint32_t width) {
    const object *o = t->root ? live_object(m, t->root) : NULL;
    if (t->root == store_of(m)->nowhere) return true;
    if (!o || t->offset < -FAR_OFFSET || t->offset > FAR_OFFSET) return false;
    int64_t first = (int64_t)t->offset + offset;
    axis axes[MAX_SUBSCRIPTS];
    for (uint32_t k = 0; k < t->subscript_count; k++) {
        const subscript *s = &t->subscripts[k];
        const int64_t most = o->size / (int64_t)magnitude(s->stride) + 1;
        const int64_t low = MIN(MAX(s->low, -most), most), high = MAX(MIN(s->high, most), low);
        first += (s->stride > 0 ? low : high) * s->stride;
        axes[k] = (axis){(int64_t)magnitude(s->stride), high - low + 1, 0};
    }
    sight(m, log, (sighting){.in = in, .width = 64}, word_datum((uint64_t)first));
    sight_access(m, log, (sighting){.in = in, .role = ROLE_STORED},
                 (datum){region_of(t->root)->origin + (uint64_t)first, t->root}, width);
    *ARRAY_ADD(m, *log) = (sighting){.in = in, .is_unreduced = true};
    for (uint32_t k = 0; k < t->subscript_count; k++) sight_axis(m, log, axes[k]);
    return true;
}

static void sight_secret_store(machine *m, sightings *log, const instruction *in, uint32_t offset,
                               uint32_t width) {
    const value *address = m->places[in->args[0]].value;
    if (!address || address->kind != VALUE_POINTER) {
        sight_barrier(m, log, in);
        return;
    }
    FOR_TARGETS(t, pointer_of(address)) {
        if (!sight_target(m, log, in, t, offset, width)) sight_barrier(m, log, in);
    }
}

// Runs an instruction that has a block.
static const instruction *watch_block(machine *m, sightings *log, const instruction *in, block b) {
    const pcf_opcode opcode = in->source->opcode;
    const datum source = opcode == PCF_OP_COPY ? m->places[in->args[1]] : word_datum(0);
    const sighting load = {.in = in, .role = ROLE_LOADED}, write = {.in = in, .role = ROLE_STORED};
    if (opcode == PCF_OP_SORT || opcode == PCF_OP_SHUFFLE) sight_pieces(m, log, load, b.address, b);
    for (uint64_t at = 0; !is_word(b.address) && at < b.size && log->count < MOST_SIGHTINGS;
         at += GRANULE_BYTES)
        sight_secret_store(m, log, in, (uint32_t)at, 8 * (uint32_t)MIN(GRANULE_BYTES, b.size - at));
    retain(b.address.value);
    retain(source.value);
    const instruction *next = in->step(m, m->places, in);
    const bool is_placed = is_region(b.address.value);
    if (is_region(source.value))
        sight_pieces(m, log, load, source, is_placed ? b : (block){source, b.size});
    sight_pieces(m, log, write, b.address, b);
    release(m, b.address.value);
    release(m, source.value);
    return next;
}

// Operands

// An access cuts a secret index down to its object, so how far beyond that it may go matters
// little.
static void cut_to_object(const machine *m, const instruction *in, uint32_t arg, sighting *s) {
    const datum base = m->places[in->args[0]];
    const bool is_index_in_place =
        arg == 1 && is_index(in) && is_region(base.value) && s->form == FORM_SECRET;
    const object *o = is_index_in_place ? live_object(m, base.value)
                      : s->form == FORM_INDEXED
                          ? object_listed(m, (listed_object){s->serial, s->object})
                          : NULL;
    if (!o) return;
    const uint64_t stride = is_index_in_place ? MAX(m->places[in->args[2]].word, 1) : 1;
    const int64_t most = (int64_t)(o->size / stride) + 1;
    s->low = MAX(s->low, -most);
    s->high = MIN(s->high, most);
}

// A count does not run a hosted function, so it matters only where that may write.
static void sight_call(machine *m, sightings *log, const instruction *in) {
    const uint32_t index = in->opcode == PCF_OP_CALL
                               ? in->args[0]
                               : item_of_word(program_of(m), m->places[in->args[0]].word);
    if (index >= program_of(m)->function_count) return;
    const pcf_function *f = &program_of(m)->functions[index];
    for (uint32_t i = 0; f->host && i < MIN(f->parameter_count, in->source->list_count); i++) {
        const operand_role role = f->views[i].is_writable ? ROLE_FIXED : ROLE_LINEAR;
        sight(m, log, (sighting){.in = in, .role = (uint8_t)role, .width = 64},
              m->places[in->list[i]]);
    }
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
        const datum d = m->places[in->args[arg]];
        const sighting kind = {.in = in, .role = (uint8_t)role, .width = (uint16_t)MIN(width, 64)};
        if (role == ROLE_LOADED || role == ROLE_STORED)
            sight_access(m, log, kind, (datum){d.word + in->args[1], d.value},
                         role == ROLE_LOADED ? in->result_width : in->width);
        else
            sight(m, log, kind, d);
        cut_to_object(m, in, arg, &log->items[log->count - 1]);
    }
    if (divisor_of(m, in) > 0) sight_quotient(m, log, in, divisor_of(m, in));
    if (source->opcode == PCF_OP_STORE && !is_region(m->places[in->args[0]].value))
        sight_secret_store(m, log, in, in->args[1], in->width);
    if (source->opcode == PCF_OP_CALL || source->opcode == PCF_OP_CALL_POINTER)
        sight_call(m, log, in);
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

// Whether its reads and writes are its own affair, or other workers'.
static bool is_unseen(const machine *m, const instruction *in) {
    return in->opcode == PCF_OP_FORMAT ||
           (in->opcode == PCF_OP_FORK && m->places[in->result].word > 1);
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
    stepper *const step = is_index(in) && is_plain_step(m, in) ? pcf_general_step : in->step;
    const block b = is_sighted ? block_of(m, in) : (block){0};
    const instruction *next = b.size > 0 ? watch_block(m, log, in, b) : step(m, m->places, in);
    if (loads)
        sight(
            m, log,
            (sighting){.in = in, .role = ROLE_LINEAR, .width = (uint16_t)MIN(in->result_width, 64)},
            m->places[in->result]);
    if (has_length && !m->places[in->result].value && m->places[in->result].word > length)
        m->places[in->result].word = length + 1;
    if (is_unseen(m, in) || (next && next != in + 1 && !is_run && !may_leap(in)))
        sight_barrier(m, log, in);
    return next;
}
