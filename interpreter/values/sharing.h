// Recent results that later operations can build on. They are replaced in turn, never by a hash,
// so that gate counts do not depend on how wires are numbered.
#ifndef PCF_INTERPRETER_VALUES_SHARING_H
#define PCF_INTERPRETER_VALUES_SHARING_H

#include "interpreter/values/value.h"

enum { RECENT_COMPARISONS = 4, RECENT_SELECTS = 64, RECENT_DIVISIONS = 4 };

typedef struct comparison {
    pcf_bit is_less;
    uint32_t width;
    pcf_bit first_bit;  // of the first compared, which rules most searches out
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
    value *remainder; // null until it is wanted
} division;

typedef struct exact_product {
    value *a, *b, *result;
} exact_product;

// A wide secret divisor. Once it has come back often enough, it gets (2^width - 1) / divisor.
typedef struct wide_divisor {
    value *divisor, *reciprocal;
    uint64_t uses;
    uint32_t width;
} wide_divisor;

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
    wide_divisor divisors[RECENT_DIVISIONS];
    counted_division counted[RECENT_DIVISIONS];
    exact_product product; // the latest that gates made
    value *replaced[2];    // under a secret condition, most recently: the old value, and the new
    bool is_swap;          // the replacement before that was the reverse
    uint32_t next_comparison, next_zero_test, next_select, next_division, next_divisor,
        next_counted;
} sharing;

// A division that the program guards need not test its divisor again. `v` is reduced.
const zero_test *pcf_recent_zero_test(const machine *m, const value *v);
pcf_bit pcf_remember_zero_test(machine *m, value *v, pcf_bit is_zero);

void pcf_remember_product(machine *m, value *a, value *b, value *result);

void pcf_sharing_mark(machine *m);

#endif
