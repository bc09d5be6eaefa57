#include "interpreter/values/sharing.h"

#include "interpreter/values/pool.h"

void pcf_sharing_mark(machine *m) {
    const sharing *s = &pool_of(m)->sharing;
    for (int i = 0; i < RECENT_COMPARISONS; i++) pcf_mark(m, &s->comparisons[i].is_less, 1);
    for (int i = 0; i < RECENT_COMPARISONS; i++) pcf_mark(m, &s->zero_tests[i].is_zero, 1);
    for (int i = 0; i < RECENT_SELECTS; i++) pcf_mark(m, &s->selects[i].condition, 1);
    for (int i = 0; i < RECENT_DIVISIONS; i++) pcf_mark(m, &s->divisions[i].is_short, 1);
}

const zero_test *pcf_recent_zero_test(const machine *m, const value *v) {
    const zero_test *recent = pool_of(m)->sharing.zero_tests;
    for (const zero_test *t = recent; t < recent + RECENT_COMPARISONS && uses(m, PCF_SHARING); t++)
        if (t->tested && same_value(t->tested, v)) return t;
    return NULL;
}

pcf_bit pcf_remember_zero_test(machine *m, value *v, pcf_bit is_zero) {
    zero_test *test =
        &pool_of(m)->sharing.zero_tests[pool_of(m)->sharing.next_zero_test++ % RECENT_COMPARISONS];
    assign_value(m, &test->tested, v);
    return test->is_zero = is_zero;
}

void pcf_remember_product(machine *m, value *a, value *b, value *result) {
    exact_product *latest = &pool_of(m)->sharing.product;
    assign_value(m, &latest->a, a);
    assign_value(m, &latest->b, b);
    assign_value(m, &latest->result, result);
}
