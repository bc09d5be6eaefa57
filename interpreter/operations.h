// Arithmetic on values. A `width` is that of the result, which is taken modulo 2^width; it may be
// less than the operands' when only the low bits are demanded.
#ifndef PCF_INTERPRETER_OPERATIONS_H
#define PCF_INTERPRETER_OPERATIONS_H

#include "interpreter/value.h"

// sum.c

// a * a_scale + b * b_scale, unreduced. `b` may be null.
value *pcf_sum(machine *m, value *a, int64_t a_scale, value *b, int64_t b_scale, uint32_t width);
value *pcf_sum_wrapped(machine *m, value *v, uint32_t width);

// The ones in `v`, which is not negative, as an unreduced sum.
value *pcf_popcount(machine *m, value *v);

void pcf_sum_reduce(machine *m, value *v);
void pcf_sum_release(machine *m, value *v);

// Gives `v` its bits, in place, if it is a sum.
static inline value *reduce(machine *m, value *v) {
    if (v->kind == VALUE_SUM) pcf_sum_reduce(m, v);
    return v;
}

typedef struct term {
    value *value; // null if there is no such term
    int64_t scale;
} term;

// Finds the terms of an unreduced sum that equals `v` modulo 2^width, if there is one.
bool pcf_sum_terms(const value *v, uint32_t width, term terms[2]);

// bitwise.c

value *pcf_exclusive_or(machine *m, value *a, value *b, uint32_t width);

// AND or OR.
value *pcf_bitwise(machine *m, pcf_opcode opcode, value *a, value *b, uint32_t width);
value *pcf_public_shift_left(machine *m, value *v, uint32_t places, uint32_t width);
value *pcf_public_shift_right(machine *m, value *v, uint32_t places);

// By a secret count, which is reduced, and from 0 to 2^24.
value *pcf_secret_shift_left(machine *m, value *v, value *places, uint32_t width);
value *pcf_secret_shift_right(machine *m, value *v, value *places, uint32_t width);

datum pcf_rotate(machine *m, datum d, value *places, bool leftward, uint32_t width);
value *pcf_count_zeros(machine *m, datum d, bool from_top, uint32_t width);

// multiply.c and divide.c

value *pcf_multiply(machine *m, value *a, value *b, uint32_t width);

// Toward zero. If `b` is zero the result is unspecified.
value *pcf_divide(machine *m, value *a, value *b, bool wants_remainder);

// wide.c: the same for public values of any length.

value *pcf_public_product(machine *m, const value *a, const value *b, uint32_t width);

// Neither is negative.
void pcf_public_division(machine *m, const value *a, const value *b, value **quotient,
                         value **remainder);

// select.c

pcf_bit pcf_less(machine *m, datum a, datum b, bool is_signed, uint32_t width);
pcf_bit pcf_equal(machine *m, datum a, datum b, uint32_t width);
value *pcf_select_values(machine *m, pcf_bit condition, value *if_set, value *if_clear,
                         uint32_t width);

// Also keeps pointers as pointers.
datum pcf_select(machine *m, pcf_bit condition, datum if_set, datum if_clear, uint32_t width);

// Notes a store under a secret condition. If two of them swap, their merge can be one call.
void pcf_note_replacement(machine *m, value *old, value *stored);

// floats.c

datum pcf_float(machine *m, pcf_opcode opcode, datum a, datum b, uint32_t operand_width,
                uint32_t result_width);

// Recent results that later operations can build on. They are replaced in turn, never by a hash,
// so that gate counts do not depend on how wires are numbered.

enum { RECENT_COMPARISONS = 4, RECENT_SELECTS = 64, RECENT_DIVISIONS = 4 };

typedef struct comparison {
    pcf_bit is_less;
    uint32_t width;
    value *given[2];    // as the registers held them; null if public
    value *compared[2]; // at the comparison's signedness
} comparison;

typedef struct zero_test {
    value *tested;
    pcf_bit is_zero;
} zero_test;

typedef struct selection {
    pcf_bit condition;
    uint32_t width;
    value *if_set, *if_clear, *result;
} selection;

typedef struct division {
    value *dividend, *divisor;
    value *unsigned_divisor, *unsigned_quotient;
    value *partial_remainder; // modulo 2^remainder_width; still lacks the divisor if `is_short`
    uint32_t remainder_width;
    pcf_bit is_short;
} division;

typedef struct counted_division {
    uint32_t a_width, b_width, skipped;
    uint32_t wire_count;
    value *shape; // of the operands and then the results
    uint64_t and_gates, xor_gates;
} counted_division;

typedef struct sharing {
    comparison comparisons[RECENT_COMPARISONS];
    zero_test zero_tests[RECENT_COMPARISONS];
    uint32_t select_prints[RECENT_SELECTS];
    selection selects[RECENT_SELECTS];
    division divisions[RECENT_DIVISIONS];
    counted_division counted[RECENT_DIVISIONS];
    value *replaced[2]; // under a secret condition, most recently: the old value, and the new
    bool is_swap;       // the replacement before that was the reverse
    uint32_t next_comparison, next_zero_test, next_select, next_division, next_counted;
} sharing;

// A division that the program guards need not test its divisor again. `v` is reduced.
const zero_test *pcf_recent_zero_test(const machine *m, const value *v);
pcf_bit pcf_remember_zero_test(machine *m, value *v, pcf_bit is_zero);

void pcf_sharing_mark(machine *m);

#endif
