// Arithmetic on public words, and the casts and selects that pass a value on.
#include "interpreter/base/word_operations.h"
#include "interpreter/run/steps.h"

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

stepper *pcf_word_step(const instruction *in) {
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
