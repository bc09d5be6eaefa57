// Arithmetic on public words, the casts and selects that pass a value on, and minimums.
#include "interpreter/base/word_operations.h"
#include "interpreter/run/steps.h"
#include "interpreter/values/select.h"

#define OPERATE(name, applies, result)                                                             \
    STEP(step_##name) {                                                                            \
        const datum a = places[in->args[0]], b = places[in->second];                               \
        const uint64_t x = a.word, y = b.word;                                                     \
        const int64_t sx = signed_word(in, x), sy = signed_word(in, y);                            \
        const uint32_t width = in->width;                                                          \
        (void)sx, (void)sy, (void)width;                                                           \
        if (a.value || b.value || !(applies)) return pcf_general_step(m, places, in);              \
        return step_with(m, places, in, word_datum((uint64_t)(result) & in->mask));                \
    }
EACH_OPERATION(OPERATE)

#define COMPARE(name, takes_pointers, result)                                                      \
    STEP(step_##name) {                                                                            \
        const datum a = places[in->args[0]], b = places[in->second];                               \
        const uint64_t x = a.word, y = b.word;                                                     \
        if (!are_comparable(a, b, takes_pointers)) return pcf_general_step(m, places, in);         \
        return step_with(m, places, in, word_datum(result));                                       \
    }
EACH_COMPARISON(COMPARE)

static __attribute__((noinline)) const instruction *pass_on(machine *m, datum *places,
                                                            const instruction *in, datum d) {
    assign(m, &places[in->result], d);
    return pcf_step_past(m, places, in);
}

// Most casts leave a value as it is.
ALWAYS_INLINE const instruction *cast(machine *m, datum *places, const instruction *in,
                                      bool has_sign) {
    const datum a = places[in->args[0]];
    if (!a.value) {
        const uint64_t extended = has_sign ? (uint64_t)signed_word(in, a.word) : a.word;
        return step_with(m, places, in, word_datum(extended & in->mask));
    }
    return reads_as(a.value->range, MIN(in->width, in->demand.width), cast_reading(in))
               ? pass_on(m, places, in, a)
               : pcf_general_step(m, places, in);
}

STEP(cast_unsigned) {
    return cast(m, places, in, false);
}

STEP(cast_signed) {
    return cast(m, places, in, true);
}

STEP(choose) {
    const datum flag = places[in->args[0]];
    return flag.value ? pcf_general_step(m, places, in)
                      : pass_on(m, places, in, places[in->args[flag.word ? 1 : 2]]);
}

// A comparison of two secret numbers that only chooses between them, as a minimum's does. Its flag
// never becomes a value.
static __attribute__((noinline)) const instruction *choose_extreme(machine *m, datum *places,
                                                                   const instruction *in) {
    const instruction *choice = in + 1;
    const datum a = places[in->args[0]], b = places[in->args[1]];
    if (is_opaque(a) || is_opaque(b) || m->is_watching) return pcf_general_step(m, places, in);
    m->instruction = in;
    const pcf_bit is_less = pcf_less(m, a, b, in->opcode == PCF_OP_SLT, in->width);
    drop_temporaries(m, 0);
    m->instruction = choice;
    const bool is_lesser = choice->args[1] == in->args[0];
    datum chosen = is_less == is_lesser ? a : b;
    clear_register(m, &places[choice->result]);
    if (!pcf_bit_is_public(is_less)) {
        value *x = as_either(m, a, in->width), *y = as_either(m, b, in->width);
        chosen =
            datum_of(pcf_select_values(m, is_less, is_lesser ? x : y, is_lesser ? y : x, in->width),
                     in->width);
    }
    assign(m, &places[choice->result], chosen);
    if (choice->last_uses & 2) clear_register(m, &places[choice->args[1]]);
    if (choice->last_uses & 4) clear_register(m, &places[choice->args[2]]);
    close_scope(m, 0);
    return choice + 1;
}

STEP(unsigned_extreme) {
    return (places[in->args[0]].value ? choose_extreme : step_ULT)(m, places, in);
}

STEP(signed_extreme) {
    return (places[in->args[0]].value ? choose_extreme : step_SLT)(m, places, in);
}

static bool is_extreme(const instruction *in) {
    const instruction *choice = in + 1;
    if ((in->opcode != PCF_OP_ULT && in->opcode != PCF_OP_SLT) || choice->opcode != PCF_OP_SELECT)
        return false;
    const uint32_t *arms = choice->args + 1;
    return choice->args[0] == in->result && choice->last_uses & 1 && !choice->demand.bits &&
           !choice->overwrites_operand &&
           ((arms[0] == in->args[0] && arms[1] == in->args[1]) ||
            (arms[0] == in->args[1] && arms[1] == in->args[0]));
}

stepper *pcf_word_step(const machine *m, const instruction *in) {
    if (is_extreme(in) && may_join_steps(m))
        return in->opcode == PCF_OP_SLT ? signed_extreme : unsigned_extreme;
#define CASE(name, condition, result)                                                              \
    case PCF_OP_##name: return step_##name;
    switch (in->opcode) {
        EACH_OPERATION(CASE)
        EACH_COMPARISON(CASE)
    case PCF_OP_TRUNC:
    case PCF_OP_ZEXT: return cast_unsigned;
    case PCF_OP_SEXT: return cast_signed;
    case PCF_OP_SELECT: return choose;
    default: return NULL;
    }
}
