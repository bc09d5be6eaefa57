// A step runs one instruction, or two, and gives the next. Each does the commonest case itself, and
// leaves the rest to the instruction's computation. It calls nothing but at its end, and so saves
// no registers.
#ifndef PCF_INTERPRETER_RUN_STEPS_H
#define PCF_INTERPRETER_RUN_STEPS_H

#include "interpreter/code/decode.h"
#include "interpreter/run/machine.h"

#define STEP(name)                                                                                 \
    static const instruction *name(machine *m __attribute__((unused)),                             \
                                   datum *places __attribute__((unused)), const instruction *in)

step_chooser pcf_choose_step;

// Each is null unless the instruction is of its kind.
stepper *pcf_word_step(const instruction *in);
stepper *pcf_secret_step(const machine *m, const instruction *in);
stepper *pcf_memory_step(const machine *m, const instruction *in);
stepper *pcf_flow_step(const machine *m, const instruction *in);

// Whether a step may do the secret work of several instructions.
static inline bool may_join_steps(const machine *m) {
    return !is_observed(m) && !emitter_of(m)->is_profiling && uses(m, PCF_FOLDING);
}

// What any `repeat` does.
stepper pcf_repeat;

// By its computation.
stepper pcf_general_step;

// Clears the registers that the instruction was the last to use.
stepper pcf_step_past;

const instruction *pcf_destroy_and_go_to(machine *m, value *unused, const instruction *next);

// Ends a step by giving up a reference.
ALWAYS_INLINE const instruction *release_and_go_to(machine *m, value *v, const instruction *next) {
    return v && --v->references == 0 ? pcf_destroy_and_go_to(m, v, next) : next;
}

// Ends a step by setting the instruction's result.
ALWAYS_INLINE const instruction *step_with(machine *m, datum *places, const instruction *in,
                                           datum result) {
    value *old = places[in->result].value;
    retain(result.value);
    places[in->result] = result;
    return release_and_go_to(m, old, in + 1);
}

ALWAYS_INLINE void clear_register(machine *m, datum *place) {
    if (place->value) assign(m, place, word_datum(0));
}

ALWAYS_INLINE void clear_registers(machine *m, datum *places, const uint32_t *operands,
                                   uint32_t chosen) {
    for (; chosen; chosen &= chosen - 1)
        clear_register(m, &places[operands[__builtin_ctz(chosen)]]);
}

// Those that the instruction is the last to use.
ALWAYS_INLINE void clear_operands(machine *m, datum *places, const instruction *in) {
    if (in->last_uses & 1) clear_register(m, &places[in->args[0]]);
    if (in->last_uses & 2) clear_register(m, &places[in->args[1]]);
    clear_registers(m, places, in->args, in->last_uses & ~3U);
}

ALWAYS_INLINE int64_t signed_word(const instruction *in, uint64_t word) {
    return (int64_t)(word << in->spare_bits) >> in->spare_bits;
}

static inline bool is_index(const instruction *in) {
    return in->opcode == PCF_OP_INDEX || in->opcode == PCF_OP_ELEMENT;
}

// What an `index` gives, if all is public.
ALWAYS_INLINE bool step_address(const instruction *in, datum base, datum index, datum stride,
                                datum *address) {
    if (!is_region(base.value) || index.value || stride.value) return false;
    int64_t offset = (int64_t)(base.word - region_of(base.value)->origin), distance = 0;
    if (__builtin_mul_overflow(signed_word(in, index.word), (int64_t)stride.word, &distance) ||
        __builtin_add_overflow(offset, distance, &offset))
        return false;
    *address = (datum){base.word + (uint64_t)distance, base.value};
    return true;
}

ALWAYS_INLINE value **piece_reached(const object *o, uint32_t offset, uint32_t width) {
    granule *g = width % 8 == 0 ? existing_granule(o, offset) : NULL;
    return g ? whole_piece(g, offset % GRANULE_BYTES, width / 8) : NULL;
}

static inline uint32_t accessed_width(const instruction *in) {
    return in->opcode == PCF_OP_LOAD ? in->result_width : in->width;
}

// Each comparison of public words x and y. The first four may also be of pointers into one region.
#define EACH_COMPARISON(macro)                                                                     \
    macro(EQ, true, x == y) macro(NE, true, x != y) macro(ULT, true, x < y)                        \
        macro(ULE, true, x <= y) macro(SLT, false, signed_word(in, x) < signed_word(in, y))        \
            macro(SLE, false, signed_word(in, x) <= signed_word(in, y))

ALWAYS_INLINE bool are_comparable(datum a, datum b, bool takes_pointers) {
    return takes_pointers ? a.value == b.value && is_word(a) : !a.value && !b.value;
}

#endif
