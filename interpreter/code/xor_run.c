#include "interpreter/code/xor_run.h"

#include "interpreter/code/code_cache.h"
#include "interpreter/wires/numbers.h"

#include <string.h>

enum { LONGEST_RUN = 128, WORD_BITS = 64, BITS_PER_STEP = 16, STEPS_PER_CALL = 3 };

static bool is_constant(const code *c, uint32_t place) {
    return place >= c->function->register_count;
}

static uint64_t constant_at(const code *c, uint32_t place) {
    return c->constants.items[place - c->function->register_count].word;
}

// The latest of the instructions from `first` up to `end` that sets `place`, or null.
static const instruction *setter(const instruction *first, const instruction *end, uint32_t place) {
    while (end > first)
        if ((--end)->result == place) return end;
    return NULL;
}

// Finding runs

// Whether `in` compares a single masked bit with zero.
static bool tests_a_bit(const code *c, const instruction *first, const instruction *in) {
    const instruction *mask = setter(first, in, in->args[0]);
    return mask && mask->opcode == PCF_OP_AND && is_constant(c, in->args[1]) &&
           constant_at(c, in->args[1]) == 0 &&
           __builtin_popcountll(constant_at(c, mask->args[1])) == 1;
}

static bool has_constant_pointer(const code *c, const instruction *in) {
    for (uint32_t k = 0; k < 3; k++)
        if (is_operand(in->source, k) && is_constant(c, in->args[k]) &&
            is_pointer(c->constants.items[in->args[k] - c->function->register_count]))
            return true;
    return false;
}

static bool needs_no_and(const code *c, const instruction *first, const instruction *in) {
    if (has_constant_pointer(c, in)) return false;
    switch (in->opcode) {
    case PCF_OP_XOR:
    case PCF_OP_TRUNC:
    case PCF_OP_ZEXT:
    case PCF_OP_SEXT: return true;
    case PCF_OP_AND:
    case PCF_OP_OR:
    case PCF_OP_ROTL:
    case PCF_OP_ROTR: return is_constant(c, in->args[1]);
    case PCF_OP_SHL:
    case PCF_OP_LSHR:
    case PCF_OP_ASHR: return is_constant(c, in->args[1]) && constant_at(c, in->args[1]) < in->width;
    case PCF_OP_EQ:
    case PCF_OP_NE: return tests_a_bit(c, first, in);
    case PCF_OP_SELECT: return is_constant(c, in->args[1]) && is_constant(c, in->args[2]);
    default: return false;
    }
}

// How many operands in `place` the instructions have, and whether one of them is its last use.
static uint32_t count_uses(const instruction *first, const instruction *end, uint32_t place,
                           bool with_stores, bool *dies) {
    uint32_t count = 0;
    for (const instruction *in = first; in < end; in++) {
        for (uint32_t k = 0; k < 3 && (with_stores || in->result != PCF_NONE); k++) {
            if (in->args[k] != place || !is_operand(in->source, k)) continue;
            count++;
            *dies |= in->last_uses >> k & 1;
        }
    }
    return count;
}

// Results are all set at the start, so none may replace something that the run still reads.
static bool can_join(const code *c, const instruction *first, const instruction *in) {
    bool dies = false;
    if (in->opcode == PCF_OP_STORE) return in > first;
    return needs_no_and(c, first, in) && !setter(first, in, in->result) &&
           count_uses(first, in + 1, in->result, true, &dies) == 0;
}

static bool is_output(const instruction *in, const instruction *end, const uint32_t *use_counts) {
    bool dies = false;
    return in->result != PCF_NONE &&
           count_uses(in, end, in->result, false, &dies) < use_counts[in->result];
}

// Any other result may have a range that is narrower than its bits show, which a run would lose.
static bool comes_from_xor(const instruction *first, const instruction *in) {
    while (in && in->opcode != PCF_OP_XOR) in = setter(first, in, in->args[0]);
    return in != NULL;
}

static const instruction *end_of_run(const code *c, const instruction *first,
                                     const uint32_t *use_counts) {
    const instruction *end = first; // the block's terminator stops it
    while (end - first < LONGEST_RUN && can_join(c, first, end)) end++;
    for (ptrdiff_t i = end - first; i-- > 0;)
        if (is_output(first + i, end, use_counts) && !comes_from_xor(first, first + i))
            end = first + i;
    return end;
}

static void add_register(machine *m, xor_run *run, uint32_t place, bool is_input) {
    run_register added = {place, run->code->function->register_widths[place], false};
    count_uses(run->first, run->end, place, true, &added.dies);
    if (is_input) {
        *ARRAY_ADD(m, run->inputs) = added;
        run->input_bits += added.width;
    } else {
        *ARRAY_ADD(m, run->outputs) = added;
        run->output_bits += added.width;
    }
}

// Where an input's bits start among all of theirs, or PCF_NONE.
static uint32_t first_bit_of(const xor_run *run, uint32_t place) {
    uint32_t first_bit = 0;
    for (size_t i = 0; i < run->inputs.count; first_bit += run->inputs.items[i++].width)
        if (run->inputs.items[i].place == place) return first_bit;
    return PCF_NONE;
}

static void list_parts(machine *m, xor_run *run, const uint32_t *use_counts) {
    for (const instruction *in = run->first; in < run->end; in++) {
        if (in->result == PCF_NONE) {
            *ARRAY_ADD(m, run->stores) = in;
            continue;
        }
        const uint32_t operands[] = {in->args[0], in->second};
        for (size_t k = 0; k < 2; k++)
            if (!is_constant(run->code, operands[k]) && !setter(run->first, in, operands[k]) &&
                first_bit_of(run, operands[k]) == PCF_NONE)
                add_register(m, run, operands[k], true);
        if (is_output(in, run->end, use_counts)) add_register(m, run, in->result, false);
    }
}

// Counted in the time that one instruction takes on secrets.
static bool saves_time(const xor_run *run) {
    size_t steps = (size_t)(run->end - run->first) - run->stores.count;
    return run->inputs.count > 0 && run->outputs.count > 0 &&
           steps >= STEPS_PER_CALL + run->outputs.count + run->input_bits / BITS_PER_STEP;
}

void pcf_find_xor_runs(machine *m, code *c, const uint32_t *use_counts) {
    for (uint32_t position = 0; position < c->function->instruction_count;) {
        instruction *first = &c->instructions[position];
        xor_run run = {.code = c,
                       .first = first,
                       .first_alone = first->step,
                       .end = end_of_run(c, first, use_counts),
                       .key = {(uint32_t)(c - code_cache_of(m)->code), position}};
        list_parts(m, &run, use_counts);
        if (saves_time(&run)) {
            first->run = memcpy(pcf_allocate(m, sizeof run), &run, sizeof run);
            first->opcode = OP_XOR_RUN;
        } else {
            pcf_deallocate(m, run.inputs.items);
            pcf_deallocate(m, run.outputs.items);
            pcf_deallocate(m, run.stores.items);
        }
        position += (uint32_t)MAX(run.end - first, 1);
    }
}

// Building the gadget

typedef struct run_builder {
    const xor_run *run;
    const pcf_bit *inputs;
    pcf_bit *results; // a word for each instruction
} run_builder;

static pcf_bit *result_bits(const run_builder *b, const instruction *in) {
    return b->results + (in - b->run->first) * WORD_BITS;
}

static pcf_bit operand_bit(const run_builder *b, const instruction *in, uint32_t arg, uint64_t i) {
    uint32_t place = in->args[arg];
    if (is_constant(b->run->code, place)) return constant_at(b->run->code, place) >> i & 1;
    const instruction *earlier = setter(b->run->first, in, place);
    return earlier ? result_bits(b, earlier)[i] : b->inputs[first_bit_of(b->run, place) + i];
}

// Bit `i` of the first operand, where it is extended with zeros or with its sign.
static pcf_bit extended_bit(const run_builder *b, const instruction *in, uint64_t i,
                            bool has_sign) {
    return i < in->width || has_sign ? operand_bit(b, in, 0, MIN(i, in->width - 1)) : 0;
}

static pcf_bit build_bit(pcf_builder *builder, const run_builder *b, const instruction *in,
                         uint32_t i) {
    pcf_opcode opcode = in->source->opcode;
    uint64_t constant =
        is_constant(b->run->code, in->second) ? constant_at(b->run->code, in->second) : 0;
    switch (opcode) {
    case PCF_OP_XOR:
        return pcf_build_xor(builder, operand_bit(b, in, 0, i), operand_bit(b, in, 1, i));
    case PCF_OP_AND: return constant >> i & 1 ? operand_bit(b, in, 0, i) : 0;
    case PCF_OP_OR: return constant >> i & 1 ? 1 : operand_bit(b, in, 0, i);
    case PCF_OP_SHL: return i >= constant ? operand_bit(b, in, 0, i - constant) : 0;
    case PCF_OP_LSHR:
    case PCF_OP_ASHR: return extended_bit(b, in, i + constant, opcode == PCF_OP_ASHR);
    case PCF_OP_ROTL:
        return operand_bit(b, in, 0, (i + in->width - constant % in->width) % in->width);
    case PCF_OP_ROTR: return operand_bit(b, in, 0, (i + constant % in->width) % in->width);
    case PCF_OP_EQ:
    case PCF_OP_NE: {
        const instruction *mask = setter(b->run->first, in, in->args[0]);
        uint32_t tested = bit_length(constant_at(b->run->code, mask->args[1]) >> 1);
        return operand_bit(b, in, 0, tested) ^ (opcode == PCF_OP_EQ);
    }
    case PCF_OP_SELECT:
        return pcf_build_select(builder, operand_bit(b, in, 0, 0), operand_bit(b, in, 1, i),
                                operand_bit(b, in, 2, i));
    default: return extended_bit(b, in, i, opcode == PCF_OP_SEXT);
    }
}

static void build_run(pcf_builder *builder, const recipe *self, const pcf_bit *operands,
                      pcf_bit *results) {
    const xor_run *run = self->context;
    run_builder b = {run, operands,
                     pcf_builder_bits(builder, (size_t)(run->end - run->first) * WORD_BITS)};
    if (!b.results) return;
    for (const instruction *in = run->first; in < run->end; in++)
        for (uint32_t i = 0; i < in->result_width; i++)
            if (!in->demand.bits || bit_of(in->demand.bits, i))
                result_bits(&b, in)[i] = build_bit(builder, &b, in, i);
    for (const run_register *r = run->outputs.items; r != ARRAY_END(run->outputs);
         results += r++->width)
        copy_items(results, result_bits(&b, setter(run->first, run->end, r->place)), r->width);
}

// Calling it

// Public bits below the top would call for a new gadget whenever they changed.
static bool is_all_secret(const value *v) {
    if (!v || v->kind != VALUE_BITS || v->is_public) return false;
    return are_secret(v->bits, v->range.count - 1);
}

// Whether the inputs are runs of wires that do not overlap, so that their shape needs no finding.
static bool are_apart(const machine *m, const xor_run *run, const pcf_bit *operands) {
    enum { MOST_INPUTS = 8 }; // since each pair is compared
    const run_register *inputs = run->inputs.items;
    if (run->inputs.count > MOST_INPUTS || emitter_of(m)->shares_wires) return false;
    uint32_t firsts[MOST_INPUTS];
    for (size_t i = 0; i < run->inputs.count; operands += inputs[i++].width) {
        firsts[i] = pcf_bit_wire(operands[0]);
        if (inputs[i].width < LANES || firsts[i] == 0 || !is_run(m, operands, inputs[i].width))
            return false;
        for (size_t k = 0; k < i; k++)
            if (firsts[i] - firsts[k] < inputs[k].width || firsts[k] - firsts[i] < inputs[i].width)
                return false;
    }
    return true;
}

static void call_gadget(machine *m, xor_run *run, const pcf_bit *operands, pcf_bit *results) {
    recipe r = {RECIPE_XOR_RUN, run->key, 2, run->input_bits, run->output_bits, build_run, run};
    if (!are_apart(m, run, operands)) {
        pcf_call_recipe(m, &r, operands, results);
        return;
    }
    if (!run->general || run->generation != emitter_of(m)->gadgets.generation) {
        run->general = pcf_general_gadget(m, &r);
        run->generation = emitter_of(m)->gadgets.generation;
    }
    pcf_call(m, run->general, operands, results);
}

bool pcf_call_xor_run(machine *m, datum *places, xor_run *run) {
    const run_register *inputs = run->inputs.items, *outputs = run->outputs.items;
    for (size_t i = 0; i < run->inputs.count; i++)
        if (!is_all_secret(places[inputs[i].place].value)) return false;

    pcf_bit *operands = scratch(m, (run->input_bits + run->output_bits) * sizeof *operands),
            *next = operands;
    for (size_t i = 0; i < run->inputs.count; next += inputs[i++].width)
        copy_number(next, number_of(places[inputs[i].place].value), 0, inputs[i].width);
    call_gadget(m, run, operands, next);
    for (size_t i = 0; i < run->outputs.count; next += outputs[i++].width)
        assign(m, &places[outputs[i].place], pcf_datum_of_bits(m, next, outputs[i].width));
    drop_temporaries(m, 0);
    return true;
}

static void clear_dead(machine *m, datum *places, const run_register *registers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (registers[i].dies) assign(m, &places[registers[i].place], word_datum(0));
}

void pcf_end_xor_run(machine *m, datum *places, const xor_run *run) {
    clear_dead(m, places, run->inputs.items, run->inputs.count);
    clear_dead(m, places, run->outputs.items, run->outputs.count);
    safe_point(m);
}
