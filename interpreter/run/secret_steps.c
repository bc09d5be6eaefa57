// The commonest work on secret numbers, without the general step's tests for all else.
#include "interpreter/run/steps.h"
#include "interpreter/values/bitwise.h"
#include "interpreter/values/select.h"
#include "interpreter/values/sum.h"

ALWAYS_INLINE bool fits_result(const instruction *in, const value *v) {
    return v && v->kind == VALUE_BITS && reads_as(v->range, in->demand.width, AS_EITHER);
}

ALWAYS_INLINE const instruction *finish(machine *m, datum *places, const instruction *in,
                                        datum result) {
    assign(m, &places[in->result], result);
    clear_operands(m, places, in);
    close_scope(m, 0);
    return in + 1;
}

static __attribute__((noinline)) const instruction *xor_numbers(machine *m, datum *places,
                                                                const instruction *in) {
    value *a = places[in->args[0]].value, *b = places[in->args[1]].value;
    if (!fits_result(in, a) || !fits_result(in, b)) return pcf_general_step(m, places, in);
    m->instruction = in;
    return finish(m, places, in,
                  datum_of(pcf_exclusive_or(m, a, b, in->demand.width), in->result_width));
}

STEP(exclusive_or) {
    const datum a = places[in->args[0]], b = places[in->args[1]];
    if (a.value || b.value) return xor_numbers(m, places, in);
    return step_with(m, places, in, word_datum(a.word ^ b.word));
}

static __attribute__((noinline)) const instruction *add_numbers(machine *m, datum *places,
                                                                const instruction *in) {
    value *a = places[in->args[0]].value;
    const datum b = places[in->args[1]];
    if (!fits_result(in, a) || is_opaque(b)) return pcf_general_step(m, places, in);
    m->instruction = in;
    if (!in->overwrites_operand) clear_register(m, &places[in->result]);
    const uint32_t width = in->demand.width;
    value *total = pcf_sum(m, a, 1, as_either(m, b, width), 1, width);
    return finish(m, places, in, datum_of(total, in->result_width));
}

STEP(add) {
    const datum a = places[in->args[0]], b = places[in->args[1]];
    if (a.value || b.value) return add_numbers(m, places, in);
    return step_with(m, places, in, word_datum((a.word + b.word) & in->mask));
}

// A comparison that only chooses between its operands, as a minimum's does. Its flag never becomes
// a value.
STEP(choose_extreme) {
    const instruction *choice = in + 1;
    const datum a = places[in->args[0]], b = places[in->args[1]];
    if ((!a.value && !b.value) || is_opaque(a) || is_opaque(b) || m->is_watching)
        return pcf_word_step(in)(m, places, in);
    m->instruction = in;
    const pcf_bit is_less = pcf_less(m, a, b, in->opcode == PCF_OP_SLT, in->width);
    drop_temporaries(m, 0);
    m->instruction = choice;
    const datum if_set = places[choice->args[1]], if_clear = places[choice->args[2]];
    datum chosen = is_less ? if_set : if_clear;
    clear_register(m, &places[choice->result]);
    if (!pcf_bit_is_public(is_less)) {
        value *x = as_either(m, if_set, in->width), *y = as_either(m, if_clear, in->width);
        chosen = datum_of(pcf_select_values(m, is_less, x, y, in->width), in->width);
    }
    return finish(m, places, choice, chosen);
}

static bool is_extreme(const instruction *in) {
    const instruction *choice = in + 1;
    const uint32_t *arms = choice->args + 1;
    return choice->opcode == PCF_OP_SELECT && choice->args[0] == in->result &&
           choice->last_uses & 1 && !choice->demand.bits && !choice->overwrites_operand &&
           ((arms[0] == in->args[0] && arms[1] == in->args[1]) ||
            (arms[0] == in->args[1] && arms[1] == in->args[0]));
}

stepper *pcf_secret_step(const machine *m, const instruction *in) {
    if (!may_join_steps(m)) return NULL;
    switch (in->opcode) {
    case PCF_OP_XOR: return exclusive_or;
    case PCF_OP_ADD: return add;
    case PCF_OP_ULT:
    case PCF_OP_SLT: return is_extreme(in) ? choose_extreme : NULL;
    default: return NULL;
    }
}
