// Operations on rows of bits. Each folds what it can, bit by bit, and gathers the rest into calls
// of a few plain gadgets, whatever the public bits were. Outputs must not overlap inputs.
#ifndef PCF_INTERPRETER_WIRES_GATES_H
#define PCF_INTERPRETER_WIRES_GATES_H

#include "interpreter/gadgets/gadgets.h"
#include "interpreter/wires/row_gadgets.h"

// True only if every bit of `out` is a new wire.
bool pcf_xor_bits(machine *m, pcf_number a, pcf_number b, uint32_t count, pcf_bit *out);

// With `invert` 1, the inputs and the output are negated, which makes it an OR.
void pcf_and_bits(machine *m, pcf_number a, pcf_number b, pcf_bit invert, uint32_t count,
                  pcf_bit *out);

// The same, but never as part of a chain.
void pcf_and_each(machine *m, pcf_number a, pcf_number b, pcf_bit invert, uint32_t count,
                  pcf_bit *out);

void pcf_select_bits(machine *m, pcf_bit condition, pcf_number if_set, pcf_number if_clear,
                     uint32_t count, pcf_bit *out);

// Sets `count` bits to one choice and `count` more to the other, in one call. False, having done
// nothing, unless that costs no more ANDs than a select.
bool pcf_swap_bits(machine *m, pcf_bit condition, pcf_number if_set, pcf_number if_clear,
                   uint32_t count, pcf_bit *out);

// a + (b XOR invert) + carry, modulo 2^count, where `invert` is 0 or 1.
void pcf_add_bits(machine *m, pcf_number a, pcf_number b, pcf_bit invert, pcf_bit carry,
                  uint32_t count, pcf_bit *sum);

// a - b if `subtracts`, else a + b, modulo 2^count.
void pcf_add_or_subtract_bits(machine *m, pcf_number a, pcf_number b, pcf_bit subtracts,
                              uint32_t count, pcf_bit *sum);

pcf_bit pcf_equal_bits(machine *m, pcf_number a, pcf_number b, uint32_t count);

// a < b, as integers of any length.
pcf_bit pcf_less_bits(machine *m, pcf_number a, pcf_number b);

// Lets the call that has just compared two rows also choose between them, which costs the ANDs of a
// select. `either` is one of the rows, and `lesser` or `greater` may be null. False, having done
// nothing, if it is too late.
bool pcf_choose_with_comparison(machine *m, pcf_bit is_less, pcf_number either, uint32_t count,
                                pcf_bit *lesser, pcf_bit *greater);

pcf_bit pcf_xor(machine *m, pcf_bit a, pcf_bit b);
pcf_bit pcf_and(machine *m, pcf_bit a, pcf_bit b);

// The same, for what may be one link of a long chain.
pcf_bit pcf_and_link(machine *m, pcf_bit a, pcf_bit b);

static inline pcf_bit or_gate(machine *m, pcf_bit a, pcf_bit b) {
    return pcf_and(m, a ^ 1, b ^ 1) ^ 1;
}

#endif
