// Comparisons and multiplexers. They belong together because a multiplexer on a recent comparison
// knows more of its result: min(a, b) is no larger than either.
#include "interpreter/values/select.h"

#include "interpreter/values/masking.h"
#include "interpreter/values/pool.h"
#include "interpreter/values/sum.h"
#include "interpreter/wires/chains.h"
#include "interpreter/wires/known.h"
#include "interpreter/wires/numbers.h"
#include "interpreter/wires/shallow.h"

static const kind_operations *opaque_kind(const machine *m, datum a, datum b) {
    return operations_of(m, is_opaque(a) ? a.value : b.value);
}

// Above this width both only repeat their signs, which changes no equality or unsigned order.
static uint32_t significant_width(const value *a, const value *b, uint32_t width) {
    uint32_t count = MAX(a->range.count, b->range.count);
    return MIN(count, width);
}

ALWAYS_INLINE const comparison *recent_less(const machine *m, const value *x, const value *y) {
    const comparison *recent = pool_of(m)->sharing.comparisons;
    if (!uses(m, PCF_SHARING)) return NULL;
    for (const comparison *c = recent; c < recent + RECENT_COMPARISONS; c++)
        if (c->first_bit == x->bits[0] && c->compared[0] && same_value(c->compared[0], x) &&
            same_value(c->compared[1], y))
            return c;
    return NULL;
}

pcf_bit pcf_less(machine *m, datum a, datum b, bool is_signed, uint32_t width) {
    if (is_opaque(a) || is_opaque(b)) return opaque_kind(m, a, b)->less(m, a, b, is_signed);
    if (!is_signed) {
        const value *first = as_either(m, a, width);
        width = significant_width(first, as_either(m, b, width), width);
    }
    value *x = is_signed ? as_signed(m, a, width) : as_unsigned(m, a, width);
    value *y = is_signed ? as_signed(m, b, width) : as_unsigned(m, b, width);
    if (x->range.high < y->range.low) return 1;
    if (x->range.low >= y->range.high) return 0;
    reduce(m, x);
    reduce(m, y);
    const comparison *same = recent_less(m, x, y);
    if (same) return same->is_less;
    pcf_bit is_less = pcf_less_bits(m, number_of(x), number_of(y));

    comparison *c =
        &pool_of(m)
             ->sharing.comparisons[pool_of(m)->sharing.next_comparison++ % RECENT_COMPARISONS];
    c->is_less = is_less;
    c->width = width;
    c->first_bit = x->bits[0];
    assign_value(m, &c->given[0], a.value);
    assign_value(m, &c->given[1], b.value);
    assign_value(m, &c->compared[0], x);
    assign_value(m, &c->compared[1], y);
    return is_less;
}

static pcf_bit test_for_zero(machine *m, value *v) {
    const zero_test *same = pcf_recent_zero_test(m, v);
    if (same) return same->is_zero;
    pcf_bit zero = 0, is_zero = pcf_equal_bits(m, number_of(v), repeated(&zero), v->range.count);
    return pcf_remember_zero_test(m, v, is_zero);
}

pcf_bit pcf_equal(machine *m, datum a, datum b, uint32_t width) {
    if (is_opaque(a) || is_opaque(b)) return opaque_kind(m, a, b)->equal(m, a, b);
    value *x = as_either(m, a, width), *y = as_either(m, b, width);
    if (x == y) return 1;
    bool reads_alike = range_width(range_hull(x->range, y->range)) <= width;
    if (reads_alike && (x->range.high < y->range.low || y->range.high < x->range.low)) return 0;
    reduce(m, x);
    reduce(m, y);
    const comparison *below = reads_alike ? recent_less(m, x, y) : NULL;
    const comparison *above = below ? recent_less(m, y, x) : NULL;
    if (above) return pcf_xor(m, below->is_less, above->is_less) ^ 1;
    if (y->is_public && range_width(y->range) == 0) return test_for_zero(m, x);
    return pcf_equal_bits(m, number_of(x), number_of(y), significant_width(x, y, width));
}

static const comparison *comparison_behind(const machine *m, pcf_bit condition) {
    for (int i = 0; i < RECENT_COMPARISONS; i++)
        if (pcf_bit_wire(pool_of(m)->sharing.comparisons[i].is_less) == pcf_bit_wire(condition))
            return &pool_of(m)->sharing.comparisons[i];
    return NULL;
}

// The range that `*arm` has when it is chosen, given how the comparison then came out. The arm may
// be swapped for the same bits at the comparison's signedness.
static range range_when_chosen(const comparison *c, bool is_less, value **arm, uint32_t width) {
    for (int side = 0; c && side < 2; side++) {
        value *own = c->compared[side];
        if (!same_value(*arm, own) && (*arm != c->given[side] || width != c->width)) continue;
        range r = own->range, other = c->compared[!side]->range;
        if (!is_bounded(other)) break;
        if (is_less == (side == 0))
            r.high = MIN(r.high, other.high - is_less);
        else
            r.low = MAX(r.low, other.low + is_less);
        if (r.low > r.high || r.low == INT64_MIN || r.high == INT64_MAX) break;
        *arm = own;
        return range_between(r.low, r.high);
    }
    return (*arm)->range;
}

static bool is_zero(const value *v) {
    return v->range.low == 0 && v->range.high == 0;
}

// Null unless one arm is 0, and the other is better multiplied by the condition.
static value *select_by_product(machine *m, pcf_bit condition, value *if_set, value *if_clear,
                                uint32_t width) {
    if (!mixes(m) || is_zero(if_set) == is_zero(if_clear)) return NULL;
    value *kept = is_zero(if_clear) ? if_set : if_clear, *same = kept;
    condition ^= kept == if_clear;
    const comparison *c = comparison_behind(m, condition);
    if (c && range_when_chosen(c, c->is_less == condition, &same, width).count < kept->range.count)
        return NULL;
    return pcf_masked_product(m, condition, kept, width);
}

// c ? s + x : s + y becomes s + (c ? x : y), which selects fewer bits and leaves s unreduced. Where
// depth matters, the last is worth having even if x and y have unlike scales.
static value *select_addend(machine *m, pcf_bit condition, value *if_set, value *if_clear,
                            uint32_t width) {
    value *zero = pcf_integer(m, 0);
    term set[2] = {{if_set, 1}, {zero, 0}}, clear[2] = {{if_clear, 1}, {zero, 0}};
    // Each arm is tried as a sum, and as the other's common term.
    for (int as_sums = 1; as_sums <= 3; as_sums++) {
        term a[2] = {set[0], set[1]}, b[2] = {clear[0], clear[1]};
        if ((as_sums & 1 && !pcf_sum_terms(if_set, width, a)) ||
            (as_sums & 2 && !pcf_sum_terms(if_clear, width, b)) || !a[1].value || !b[1].value)
            continue;
        for (int pairing = 0; pairing < 4; pairing++) {
            term common = a[pairing & 1], x = a[~pairing & 1];
            term also_common = b[pairing >> 1], y = b[~pairing >> 1 & 1];
            bool are_unlike = x.scale != y.scale && x.scale != 0 && y.scale != 0;
            if (common.scale == 0 || common.scale != also_common.scale ||
                !same_value(common.value, also_common.value) ||
                (are_unlike && !emitter_of(m)->shares_wires))
                continue;
            hold(m, common.value);
            if (are_unlike) {
                x = (term){pcf_sum(m, x.value, x.scale, NULL, 0, width), 1};
                y = (term){pcf_sum(m, y.value, y.scale, NULL, 0, width), 1};
            }
            value *addend = select_by_product(m, condition, x.value, y.value, width);
            if (!addend) { // selecting may reduce an arm, which lets go of its terms
                hold(m, y.value);
                x.value = as_either(m, value_datum(hold(m, x.value)), width);
                y.value = as_either(m, value_datum(y.value), width);
                addend = pcf_select_values(m, condition, x.value, y.value, width);
            }
            return pcf_sum(m, common.value, common.scale, addend, x.scale ? x.scale : y.scale,
                           width);
        }
    }
    return NULL;
}

// s - x if `subtracts`, else s + x, within the range of the two sums that it chooses between.
static value *add_or_subtract(machine *m, pcf_bit subtracts, value *s, value *x, range r,
                              uint32_t width) {
    hold(m, x); // reducing one may end the sum that owns the other
    reduce(m, hold(m, s));
    reduce(m, x);
    value *result = new_value(m, range_within(r, width));
    pcf_add_or_subtract_bits(m, number_of(s), number_of(x), subtracts, range_width(result->range),
                             result->bits);
    return pcf_seal(result);
}

static bool are_opposite(term a, term b) {
    return magnitude(a.scale) == 1 && b.scale == -a.scale && same_value(a.value, b.value);
}

// c ? s - x : s + x is one adder, and so is c ? -x : x. The second covers c ? a - b : b - a.
static value *select_sign(machine *m, pcf_bit condition, value *if_set, value *if_clear,
                          uint32_t width) {
    term a[2] = {{if_set, 1}, {NULL, 0}}, b[2] = {{if_clear, 1}, {NULL, 0}};
    range r = range_hull(if_set->range, if_clear->range);
    value *zero = pcf_integer(m, 0);
    if (pcf_sum_terms(if_set, width, a) && !a[1].value && are_opposite(a[0], b[0]))
        return add_or_subtract(m, condition, zero, if_clear, r, width);
    if (pcf_sum_terms(if_clear, width, b) && !b[1].value && are_opposite(b[0], (term){if_set, 1}))
        return add_or_subtract(m, condition ^ 1, zero, if_set, r, width);
    if (!a[1].value || !b[1].value) return NULL;
    // That adder needs the bits of s, and so would put those of a running total in a row.
    if (a[0].scale == 1 && b[0].scale == 1 && same_value(a[0].value, b[0].value) &&
        are_opposite(a[1], b[1]) && !emitter_of(m)->shares_wires)
        return add_or_subtract(m, condition ^ (a[1].scale == 1), a[0].value, a[1].value, r, width);
    if (are_opposite(a[0], b[1]) && are_opposite(a[1], b[0]))
        return add_or_subtract(m, condition, zero, if_clear, r, width);
    return NULL;
}

// The same for a condition and its negation, and for the arms in either order.
static uint32_t select_print(pcf_bit condition, const value *a, const value *b) {
    return (pcf_bit_wire(condition) * 0x9e3779b1U + a->bits[0] + b->bits[0]) | 1;
}

// A recent select between the same arms, on the same wire. `is_same` says if it chose alike.
static const selection *recent_select(const machine *m, pcf_bit condition, const value *if_set,
                                      const value *if_clear, uint32_t width, bool *is_same) {
    lanes print = all_lanes(select_print(condition, if_set, if_clear)), matches = {0};
    for (int i = 0; i < RECENT_SELECTS; i += LANES)
        matches |= (lanes)(load_lanes(pool_of(m)->sharing.select_prints + i) == print);

    for (uint32_t age = 1; zero_lanes(matches) != ALL_LANES && age <= RECENT_SELECTS; age++) {
        uint32_t index = (pool_of(m)->sharing.next_select - age) % RECENT_SELECTS;
        const selection *s = &pool_of(m)->sharing.selects[index];
        if (pool_of(m)->sharing.select_prints[index] != print[0] || s->width < width ||
            pcf_bit_wire(s->condition) != pcf_bit_wire(condition))
            continue;
        bool is_swapped = same_value(s->if_set, if_clear) && same_value(s->if_clear, if_set);
        if (!is_swapped && !(same_value(s->if_set, if_set) && same_value(s->if_clear, if_clear)))
            continue;
        *is_same = is_swapped != (s->condition == condition);
        return s;
    }
    return NULL;
}

// A swap costs one multiplexer: the other choice is the first XOR both arms.
static void choose_otherwise(machine *m, const selection *first, value *result) {
    uint32_t count = range_width(result->range);
    pcf_bit *difference = scratch(m, count * sizeof *difference);
    pcf_xor_bits(m, number_of(first->if_set), number_of(first->if_clear), count, difference);
    pcf_xor_bits(m, number_of(first->result), (pcf_number){difference, count}, count, result->bits);
}

void pcf_note_replacement(machine *m, value *old, value *stored) {
    sharing *s = &pool_of(m)->sharing;
    s->is_swap = s->replaced[0] == stored && s->replaced[1] == old;
    // Holding a sum would make it look shared.
    bool are_reduced = old->kind == VALUE_BITS && stored->kind == VALUE_BITS;
    assign_value(m, &s->replaced[0], are_reduced ? old : NULL);
    assign_value(m, &s->replaced[1], are_reduced ? stored : NULL);
}

static bool is_being_swapped(const machine *m, const value *a, const value *b) {
    value *const *replaced = pool_of(m)->sharing.replaced;
    return pool_of(m)->sharing.is_swap &&
           ((replaced[0] == a && replaced[1] == b) || (replaced[0] == b && replaced[1] == a));
}

static void remember_select(machine *m, pcf_bit condition, value *if_set, value *if_clear,
                            uint32_t width, value *result) {
    uint32_t index = pool_of(m)->sharing.next_select++ % RECENT_SELECTS;
    selection *s = &pool_of(m)->sharing.selects[index];
    pool_of(m)->sharing.select_prints[index] = select_print(condition, if_set, if_clear);
    s->condition = condition;
    s->width = width;
    assign_value(m, &s->if_set, if_set);
    assign_value(m, &s->if_clear, if_clear);
    assign_value(m, &s->result, result);
}

// Makes the result, with its range but no bits yet. The arms may be swapped for equal ones.
static value *start_select(machine *m, pcf_bit condition, value **if_set, value **if_clear,
                           uint32_t width) {
    range a = (*if_set)->range, b = (*if_clear)->range;
    // Between arms of one range, no comparison can tell more.
    if (a.low == b.low && a.high == b.high && a.count == b.count)
        return new_value(m, range_within(a, width));
    const comparison *c = comparison_behind(m, condition);
    bool means_less = c && c->is_less == condition;
    range set_range = range_when_chosen(c, means_less, if_set, width);
    range clear_range = range_when_chosen(c, !means_less, if_clear, width);
    return new_value(m, range_within(range_hull(set_range, clear_range), width));
}

// A choice between two numbers that have just been compared is part of the comparison's call. It
// fills in `result`, and `other` too unless that is null.
static bool choose_with_comparison(machine *m, pcf_bit condition, const value *if_set,
                                   const value *if_clear, value *result, value *other) {
    const sharing *s = &pool_of(m)->sharing;
    const comparison *c = &s->comparisons[(s->next_comparison - 1) % RECENT_COMPARISONS];
    const bool means_less = condition == c->is_less, sets_first = if_set == c->compared[0];
    if (!same_wire(condition, c->is_less) || if_set != c->compared[!sets_first] ||
        if_clear != c->compared[sets_first])
        return false;
    pcf_bit *bits[] = {result->bits, other ? other->bits : NULL};
    const bool is_lesser = means_less == sets_first;
    return pcf_choose_with_comparison(m, c->is_less, number_of(if_set), range_width(result->range),
                                      bits[!is_lesser], bits[is_lesser]);
}

// Fills in `result` and remembers the other choice, if one call can make both.
static bool select_both_ways(machine *m, pcf_bit condition, value *if_set, value *if_clear,
                             uint32_t width, value *result) {
    value *set = if_set, *clear = if_clear,
          *other = start_select(m, condition ^ 1, &set, &clear, width);
    uint32_t count = range_width(result->range);
    pcf_bit both[2 * ROW_BITS];
    if (range_width(other->range) != count) return false;
    if (!choose_with_comparison(m, condition, set, clear, result, other)) {
        if (!pcf_swap_bits(m, condition, number_of(if_set), number_of(if_clear), count, both))
            return false;
        copy_items(result->bits, both, count);
        copy_items(other->bits, both + count, count);
    }
    remember_select(m, condition ^ 1, if_set, if_clear, width, pcf_seal(other));
    return true;
}

// A chain gains nothing where each condition waits for the result before, as in a running maximum.
static bool may_chain(const machine *m, pcf_bit condition, const value *if_set,
                      const value *if_clear, uint32_t count) {
    if (!emitter_of(m)->shares_wires || count == 0 || count > ROW_BITS) return false;
    const comparison *c = comparison_behind(m, condition);
    const bool is_extreme = c && (c->given[0] == if_set || c->given[0] == if_clear) &&
                            (c->given[1] == if_set || c->given[1] == if_clear);
    return !is_extreme && (pcf_takes_rounds(m, repeated(&condition), number_of(if_set)) ||
                           pcf_takes_rounds(m, repeated(&condition), number_of(if_clear)));
}

value *pcf_multiplex(machine *m, pcf_bit condition, value *if_set, value *if_clear,
                     uint32_t width) {
    bool shares = uses(m, PCF_SHARING) && !(if_set->is_public && if_clear->is_public),
         is_same = false;
    const selection *first =
        shares ? recent_select(m, condition, if_set, if_clear, width, &is_same) : NULL;
    if (first && is_same) return as_either(m, value_datum(hold(m, first->result)), width);

    value *set = if_set, *clear = if_clear,
          *result = start_select(m, condition, &set, &clear, width);
    if (first) {
        choose_otherwise(m, first, result);
    } else if (!shares || !is_being_swapped(m, if_set, if_clear) ||
               !select_both_ways(m, condition, if_set, if_clear, width, result)) {
        uint32_t count = range_width(result->range);
        if (may_chain(m, condition, if_set, if_clear, count))
            pcf_select_in_chain(m, condition, number_of(set), number_of(clear), count,
                                result->bits);
        else if (!choose_with_comparison(m, condition, set, clear, result, NULL))
            pcf_select_bits(m, condition, number_of(set), number_of(clear), count, result->bits);
        if (shares) remember_select(m, condition, if_set, if_clear, width, result);
    }
    return pcf_seal(result);
}

value *pcf_select_values(machine *m, pcf_bit condition, value *if_set, value *if_clear,
                         uint32_t width) {
    if (condition == 1 || same_value(if_set, if_clear)) return if_set;
    if (condition == 0) return if_clear;
    value *product = select_by_product(m, condition, if_set, if_clear, width);
    if (product) return product;
    if (is_unreduced(if_set) || is_unreduced(if_clear)) {
        value *sum = select_sign(m, condition, if_set, if_clear, width);
        if (!sum) sum = select_addend(m, condition, if_set, if_clear, width);
        if (sum) return sum;
        reduce(m, if_set);
        reduce(m, if_clear);
    }
    return pcf_multiplex(m, condition, if_set, if_clear, width);
}

datum pcf_select(machine *m, pcf_bit condition, datum if_set, datum if_clear, uint32_t width) {
    if (width == 64 && pcf_bit_is_public(condition)) return condition ? if_set : if_clear;
    if (is_opaque(if_set) || is_opaque(if_clear))
        return opaque_kind(m, if_set, if_clear)->select(m, condition, if_set, if_clear);
    if (!uses(m, PCF_FOLDING) && !pcf_bit_is_public(condition) && !same_datum(if_set, if_clear)) {
        if_set = pcf_unfolded(m, if_set, width);
        if_clear = pcf_unfolded(m, if_clear, width);
    }
    value *x = as_either(m, if_set, width), *y = as_either(m, if_clear, width);
    return datum_of(pcf_select_values(m, condition, x, y, width), width);
}
