// What the values that are not yet reduced hold: sums, products and shares.
#ifndef PCF_INTERPRETER_VALUES_SUM_NODE_H
#define PCF_INTERPRETER_VALUES_SUM_NODE_H

#include "interpreter/values/pool.h"
#include "interpreter/values/sum.h"
#include "interpreter/wires/tally.h"

enum {
    EXACT = 0,
    POPCOUNT_SCALE = 0, // the term adds up its value's bits
};

// Additive shares, modulo 2^width.
typedef struct shares {
    uint32_t sum, width;
    uint32_t stage;    // after which they are complete,
    uint64_t restarts; // unless the stages have since started again
    origin origin;
} shares;

typedef struct sum {
    union {
        term terms[2]; // of a sum, or the two factors of a product
        shares shares;
    };
    uint32_t modulus : 24; // it is taken modulo 2^modulus, unless EXACT
    uint32_t widest : 8;   // that shares of it could need to be, up to 64
    uint32_t site;         // if profiling
    // Each of these is a most.
    uint32_t weight; // bits in the leaves; of a product, its ANDs at the least
    uint16_t nodes;
    uint16_t words; // leaves that are products or shares
} sum;

_Static_assert(PCF_MAX_WIDTH < 1 << 24, "a modulus fits");

static inline sum *sum_of(const value *v) {
    return (sum *)v->bits;
}

static inline bool is_congruent(const sum *s, uint32_t width) {
    return s->modulus == EXACT || s->modulus >= width;
}

// A node with no terms yet, for a number in `exact` modulo 2^width.
ALWAYS_INLINE value *new_node(machine *m, value_kind kind, range exact, uint32_t width) {
    range r = kept_range(m, range_within(exact, width));
    value *v = scratch_value(m, MAX(sizeof(sum), r.count * sizeof(pcf_bit)));
    v->range = r;
    v->kind = (uint8_t)kind;
    sum_of(v)->modulus = range_width(exact) > width ? width & 0xffffff : EXACT;
    sum_of(v)->widest = (uint8_t)MIN(width, 64);
    sum_of(v)->site = charged_site_number(m);
    return v;
}

static inline bool has_products(const value *v) {
    return is_unreduced(v) && (v->kind != VALUE_SUM || sum_of(v)->words > 0);
}

#endif
