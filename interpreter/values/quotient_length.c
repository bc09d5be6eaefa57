// A remainder is below its divisor, which no range can say of a secret divisor. So modular
// arithmetic is traced back, through sums, products and selects, to recent remainders.
#include "interpreter/values/quotient_length.h"

#include "interpreter/values/pool.h"
#include "interpreter/values/sum_node.h"

enum { MOST_STEPS_BACK = 4 };

typedef struct tracing {
    const sharing *recent;
    const value *divisor;
} tracing;

static uint32_t length_of(tracing t, const value *v, uint32_t steps);

static bool is_remainder(tracing t, const value *v) {
    for (const division *d = t.recent->divisions; d < t.recent->divisions + RECENT_DIVISIONS; d++)
        if (d->remainder && same_value(d->remainder, v) && same_value(d->divisor, t.divisor))
            return true;
    return false;
}

static uint32_t product_length(tracing t, const value *a, const value *b, uint32_t steps) {
    const uint32_t by_a = length_of(t, a, steps) + range_width(b->range);
    const uint32_t by_b = length_of(t, b, steps) + range_width(a->range);
    return MIN(by_a, by_b);
}

static uint32_t term_length(tracing t, term part, uint32_t steps) {
    if (!part.value) return 0;
    if (part.scale == POPCOUNT_SCALE) return range_width(part.value->range);
    return length_of(t, part.value, steps) + bit_length(magnitude(part.scale) - 1);
}

static uint32_t node_length(tracing t, const value *v, uint32_t steps) {
    const term *terms = sum_of(v)->terms;
    if (v->kind == VALUE_PRODUCT) return product_length(t, terms[0].value, terms[1].value, steps);
    const uint32_t first = term_length(t, terms[0], steps),
                   second = term_length(t, terms[1], steps);
    return MAX(first, second) + (terms[1].value != NULL);
}

// A select's result only equals an arm modulo 2^width, unless all three lie so close together.
static bool gives_an_arm(const selection *s) {
    const range arms = range_hull(s->if_set->range, s->if_clear->range);
    return range_width(range_hull(arms, s->result->range)) <= s->width;
}

// UINT32_MAX if it is not known how it was made.
static uint32_t length_by_making(tracing t, const value *v, uint32_t steps) {
    if (v->kind == VALUE_SUM || v->kind == VALUE_PRODUCT)
        return sum_of(v)->modulus == EXACT ? node_length(t, v, steps) : UINT32_MAX;
    const exact_product *p = &t.recent->product;
    if (p->result && same_value(p->result, v)) return product_length(t, p->a, p->b, steps);
    for (const selection *s = t.recent->selects; s < t.recent->selects + RECENT_SELECTS; s++) {
        if (s->result != v || !gives_an_arm(s)) continue;
        const uint32_t if_set = length_of(t, s->if_set, steps);
        const uint32_t if_clear = length_of(t, s->if_clear, steps);
        return MAX(if_set, if_clear);
    }
    return UINT32_MAX;
}

static uint32_t length_of(tracing t, const value *v, uint32_t steps) {
    if (is_remainder(t, v)) return 0;
    const uint32_t traced = steps > 0 ? length_by_making(t, v, steps - 1) : UINT32_MAX;
    return MIN(traced, range_width(v->range));
}

uint32_t pcf_quotient_length(const machine *m, const value *dividend, const value *divisor) {
    if (divisor->is_public || !uses(m, PCF_SHARING)) return range_width(dividend->range);
    return length_of((tracing){&pool_of(m)->sharing, divisor}, dividend, MOST_STEPS_BACK);
}
