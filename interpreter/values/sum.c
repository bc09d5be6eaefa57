// Sums stay unreduced until their bits are read. Then all the terms go through one set of column
// adders, so a counting loop costs what a hand-built popcount does.
//
// A sum is a node with two terms, which may be sums themselves. A node with no other user is
// absorbed by its parent; one that has another is reduced first, and so only once. A node that has
// grown large is compressed to two numbers, which takes only the full adders that it would have
// needed anyway.
#include "interpreter/values/sum.h"

#include "interpreter/values/leaves.h"
#include "interpreter/values/shares.h"
#include "interpreter/values/sum_node.h"
#include "interpreter/values/sum_tree.h"
#include "interpreter/wires/tally.h"

#include <string.h>

enum {
    MAX_NODES = 64,
    MAX_WEIGHT_RATIO = 4, // of the bits that a sum holds on to, to its own
    // The same for a sum that is kept as a tree.
    MAX_TREE_NODES = 256,
    MAX_TREE_WEIGHT_RATIO = 8,
    // A sum of products grows longer, since its final range tells how wide its shares must be.
    MAX_PRODUCT_NODES = 2048,
    NODES_PER_PRODUCT = 8,
};

// Bits sorted by weight. They are placed twice: first to count them, while `bits` is null.
typedef struct columns {
    uint32_t width;
    uint32_t *heights, *next;
    int64_t *constants;
    pcf_bit *bits;
    uint32_t bit_count;
    bool has_overflowed; // some bits lay beyond the width
} columns;

void pcf_sum_release(machine *m, value *v) {
    release(m, sum_of(v)->terms[0].value);
    release(m, sum_of(v)->terms[1].value);
}

// Sorting their bits into columns

// A bit of negative weight goes in complemented, since -b = NOT b - 1.
static void place_bit(columns *c, pcf_bit bit, uint32_t column, bool is_negative) {
    if (bit == 0) return;

    if (c->bits) {
        if (bit != 1) c->bits[c->next[column]++] = bit ^ is_negative;
        return;
    }
    c->heights[column] += bit != 1;
    c->constants[column] += is_negative ? -1 : bit == 1;
}

static void place_number(columns *c, const value *v, uint32_t shift, bool is_negated) {
    c->has_overflowed |= shift + v->range.count > c->width;
    for (uint32_t i = 0; i < v->range.count && shift + i < c->width; i++)
        place_bit(c, v->bits[i], shift + i, is_negated != (i + 1 == v->range.count));
}

static void place_leaf(columns *c, const leaf *l) {
    if (l->scale == POPCOUNT_SCALE) {
        c->has_overflowed |= l->shift >= c->width;
        for (uint32_t i = 0; l->shift < c->width && i < l->value->range.count; i++)
            place_bit(c, l->value->bits[i], l->shift, l->is_negated);
        return;
    }
    // The scale's non-adjacent form, if that has fewer digits than its binary one.
    uint64_t size = magnitude(l->scale);
    uint64_t triple = size + size / 2, digits = triple ^ size / 2;
    uint64_t negative_digits = digits & ~triple;
    if (__builtin_popcountll(digits) >= __builtin_popcountll(size)) {
        digits = size;
        negative_digits = 0;
    }
    for (; digits; digits &= digits - 1) {
        uint32_t place = (uint32_t)__builtin_ctzll(digits);
        bool is_negated = (l->is_negated != (l->scale < 0)) != (negative_digits >> place & 1);
        place_number(c, l->value, l->shift + place, is_negated);
    }
}

static columns count_columns(machine *m, const leaves *all, uint32_t width) {
    columns c = {.width = width};
    c.heights = memset(scratch(m, width * sizeof *c.heights), 0, width * sizeof *c.heights);
    c.constants = memset(scratch(m, width * sizeof *c.constants), 0, width * sizeof *c.constants);
    for (uint32_t i = 0; i < all->count; i++) place_leaf(&c, &all->items[i]);
    return c;
}

static void fill_columns(machine *m, const leaves *all, columns *c) {
    c->next = scratch(m, c->width * sizeof *c->next);
    int64_t carry = 0;
    for (uint32_t column = 0; column < c->width; column++) {
        carry += c->constants[column];
        c->constants[column] = carry & 1;
        carry >>= 1;
        c->heights[column] += (uint32_t)c->constants[column];
        c->next[column] = c->bit_count;
        c->bit_count += c->heights[column];
    }
    c->bits = scratch(m, c->bit_count * sizeof(pcf_bit));
    for (uint32_t column = 0; column < c->width; column++)
        if (c->constants[column]) c->bits[c->next[column]++] = 1;
    for (uint32_t i = 0; i < all->count; i++) place_leaf(c, &all->items[i]);
}

// Takes the constants out, and narrows the columns to one more than their greatest sum fills. Then
// a pair's sum is exact, and not negative. False if the numbers are too large for this.
static bool take_constant(columns *c, int64_t *constant) {
    int128 greatest = 0, total = 0;
    for (uint32_t column = 0; column < c->width; column++) {
        greatest += c->heights[column] * ((int128)1 << column);
        total += c->constants[column] * ((int128)1 << column);
        c->constants[column] = 0;
    }
    if (c->has_overflowed || !is_bounded(range_between(MIN(total, 0), MAX(total, greatest))))
        return false;
    c->width = bit_length((uint64_t)greatest) + 1;
    *constant = (int64_t)total;
    return true;
}

// Adding them up

static void build_columns(pcf_builder *builder, const recipe *self, const pcf_bit *operands,
                          pcf_bit *results) {
    uint32_t width = (uint32_t)self->parameter_count;
    if (self->kind == RECIPE_COLUMN_SUM)
        pcf_build_column_sum(builder, operands, self->parameters, width, results);
    else
        pcf_build_column_pair(builder, operands, self->parameters, width, results, results + width);
}

static void add_columns(machine *m, const columns *c, recipe_kind kind, pcf_bit *results) {
    uint32_t result_count = kind == RECIPE_COLUMN_PAIR ? 2 * c->width : c->width;
    recipe r = {kind, c->heights, c->width, c->bit_count, result_count, build_columns, NULL};
    pcf_call_recipe(m, &r, c->bits, results);
}

static bool is_plain(const leaf *l) {
    return l->scale == 1 && l->shift == 0;
}

// The commonest sums, a + b and a - b, need no gadget of their own.
static bool add_by_ripple(machine *m, const leaves *all, pcf_bit *bits) {
    leaf a = {pcf_integer(m, 0), 1, 0, false}, b = all->items[0];
    if (all->count > 2 || !is_plain(&b)) return false;
    if (all->count == 2) {
        a = all->items[!all->items[1].is_negated];
        b = all->items[all->items[1].is_negated];
        if (!is_plain(&a) || !is_plain(&b) || a.is_negated) return false;
    }
    pcf_add_bits(m, number_of(a.value), number_of(b.value), b.is_negated, b.is_negated, all->width,
                 bits);
    return true;
}

// `old` is what `v` held before its bits took that place.
static inline void finish_reducing(machine *m, value *v, const term old[2]) {
    pcf_seal(v);
    release(m, old[0].value);
    release(m, old[1].value);
}

static void reduce_leaves(machine *m, value *v, const leaves *all) {
    const sum old = *sum_of(v);
    if (all->width > 0 && !add_by_ripple(m, all, v->bits)) {
        columns c = count_columns(m, all, all->width);
        fill_columns(m, all, &c);
        add_columns(m, &c, RECIPE_COLUMN_SUM, v->bits);
    }
    finish_reducing(m, v, old.terms);
}

// These need no search for their leaves.
static bool is_sum_of_two_numbers(const sum *s) {
    return s->terms[1].value && s->terms[0].scale == 1 && magnitude(s->terms[1].scale) == 1 &&
           s->terms[0].value->kind == VALUE_BITS && s->terms[1].value->kind == VALUE_BITS;
}

void pcf_sum_reduce(machine *m, value *v) {
    uint32_t charged = charge_to(m, sum_of(v)->site);
    if (is_sum_of_two_numbers(sum_of(v))) {
        const sum old = *sum_of(v);
        const bool subtracts = old.terms[1].scale < 0;
        pcf_add_bits(m, number_of(old.terms[0].value), number_of(old.terms[1].value), subtracts,
                     subtracts, range_width(v->range), v->bits);
        finish_reducing(m, v, old.terms);
    } else if (sum_of(v)->words == 0 || !pcf_reduce_by_shares(m, v)) {
        leaves all = pcf_leaves_of(m, v, false);
        reduce_leaves(m, v, &all);
    }
    charge_to(m, charged);
}

ALWAYS_INLINE void set_terms(machine *m, value *v, term first, term second) {
    sum *s = sum_of(v);
    s->terms[0] = first;
    s->terms[1] = second;
    s->weight = s->words = 0;
    s->nodes = 1;
    for (int i = 0; i < 2 && s->terms[i].value; i++) {
        const value *child = retain(s->terms[i].value);
        s->weight += child->kind == VALUE_SUM ? sum_of(child)->weight : leaf_weight(m, child);
        if (!is_unreduced(child)) continue;
        s->nodes += child->kind == VALUE_SUM ? sum_of(child)->nodes : 1;
        s->words += child->kind == VALUE_SUM ? sum_of(child)->words : 1;
    }
    if (range_width(v->range) > 64) s->words = 0;
}

bool pcf_pair_leaves(machine *m, const leaves *all, number_pair *pair) {
    columns c = count_columns(m, all, all->needs_exact_terms ? 64 : all->width);
    pair->constant = 0;
    if (all->needs_exact_terms && !take_constant(&c, &pair->constant)) return false;
    fill_columns(m, all, &c);
    pcf_bit *bits = scratch(m, (size_t)2 * c.width * sizeof *bits);
    add_columns(m, &c, RECIPE_COLUMN_PAIR, bits);
    for (size_t i = 0; i < 2; i++)
        pair->numbers[i] = pcf_value_of_bits(m, bits + i * c.width, c.width, false);
    return true;
}

static range added_range(range a, range b) {
    if (is_bounded(a) && is_bounded(b))
        return range_between((int128)a.low + b.low, (int128)a.high + b.high);
    bool is_signed = a.low < 0 || b.low < 0;
    return range_of_width(MAX(a.count, b.count) + is_signed, is_signed);
}

// Each of these two sets the terms of a sum with the same leaves, or returns false.

static bool find_pair(machine *m, const leaves *all, value *terms[2]) {
    number_pair pair;
    if (!pcf_pair_leaves(m, all, &pair)) return false;
    terms[0] = pair.numbers[0];
    terms[1] = pair.numbers[1];
    if (pair.constant != 0)
        terms[1] = pcf_sum(m, terms[1], 1, pcf_integer(m, pair.constant), 1, UINT32_MAX);
    return true;
}

static bool find_tree(machine *m, leaves *all, value *terms[2]) {
    if (!pcf_thin_leaves(m, all)) return false;
    terms[0] = all->items[0].value;
    terms[1] = all->items[1].value;
    for (uint32_t i = 2; i < all->count; i++) {
        range r = added_range(terms[0]->range, terms[1]->range);
        value *both = new_node(m, VALUE_SUM, r, UINT32_MAX);
        set_terms(m, both, (term){terms[0], 1}, (term){terms[1], 1});
        terms[0] = both;
        terms[1] = all->items[i].value;
    }
    return true;
}

static void compress(machine *m, value *v) {
    sum old = *sum_of(v);
    leaves all = pcf_leaves_of(m, v, old.modulus == EXACT);
    // With so few leaves, a term had another user; this sum probably has one too.
    bool is_shared = all.count <= 2 && all.items[0].scale != POPCOUNT_SCALE;
    // The new terms must have no user but `v`, so no temporary of theirs may stay.
    size_t scope = open_scope(m);
    value *terms[2];
    if (is_shared ||
        !(emitter_of(m)->shares_wires ? find_tree(m, &all, terms) : find_pair(m, &all, terms))) {
        reduce_leaves(m, v, &all);
        return;
    }
    set_terms(m, v, (term){terms[0], 1}, (term){terms[1], 1});
    drop_temporaries(m, scope);
    release(m, old.terms[0].value);
    release(m, old.terms[1].value);
}

// Making sums

static __attribute__((noinline)) void keep_small(machine *m, value *v) {
    const sum *s = sum_of(v);
    bool is_tree = emitter_of(m)->shares_wires;
    uint32_t most_nodes = is_tree ? MAX_TREE_NODES : MAX_NODES;
    uint32_t ratio = is_tree ? MAX_TREE_WEIGHT_RATIO : MAX_WEIGHT_RATIO;
    bool is_small = s->words * NODES_PER_PRODUCT >= s->nodes
                        ? s->nodes < MAX_PRODUCT_NODES
                        : s->nodes < most_nodes && s->weight <= ratio * MAX(v->range.count, 16);
    if (is_small || (s->words > 0 && pcf_turn_to_shares(m, v))) return;
    uint32_t charged = charge_to(m, s->site);
    compress(m, v);
    charge_to(m, charged);
}

ALWAYS_INLINE value *new_sum(machine *m, range exact, term first, term second, uint32_t width) {
    if (first.value->kind == VALUE_SUM) keep_small(m, first.value);
    if (second.value && second.value->kind == VALUE_SUM) keep_small(m, second.value);
    value *v = new_node(m, VALUE_SUM, exact, width);
    set_terms(m, v, first, second);
    bool is_public = first.value->is_public && (!second.value || second.value->is_public);
    return is_public || !uses(m, PCF_UNREDUCED_SUMS) ? reduce(m, v) : v;
}

static range scaled_range(range r, int64_t scale) {
    if (scale == 1) return r;
    if (!is_bounded(r))
        return range_of_width(range_width(r) + bit_length(magnitude(scale)) + (scale < 0),
                              r.low < 0 || scale < 0);
    int128 a = (int128)r.low * scale, b = (int128)r.high * scale;
    return range_between(MIN(a, b), MAX(a, b));
}

static bool is_nothing(const value *v, int64_t scale) {
    return !v || scale == 0 || (v->range.low == 0 && v->range.high == 0);
}

static __attribute__((noinline)) value *any_sum(machine *m, value *a, int64_t a_scale, value *b,
                                                int64_t b_scale, uint32_t width) {
    if (is_nothing(a, a_scale))
        return is_nothing(b, b_scale) ? pcf_integer(m, 0) : pcf_sum(m, b, b_scale, NULL, 0, width);
    range r = scaled_range(a->range, a_scale);
    if (!is_nothing(b, b_scale))
        return new_sum(m, added_range(r, scaled_range(b->range, b_scale)), (term){a, a_scale},
                       (term){b, b_scale}, width);
    if (a_scale == 1) return as_either(m, value_datum(a), width);
    return new_sum(m, r, (term){a, a_scale}, (term){NULL, 0}, width);
}

static bool is_small_number(const value *v) {
    return v->kind == VALUE_BITS && v->range.count < MAX_BOUNDED_COUNT - 1 && !is_nothing(v, 1);
}

// The commonest sum has its own copy of the code, in which most tests fold.
value *pcf_sum(machine *m, value *a, int64_t a_scale, value *b, int64_t b_scale, uint32_t width) {
    if (a_scale != 1 || b_scale != 1 || !a || !b || !is_small_number(a) || !is_small_number(b))
        return any_sum(m, a, a_scale, b, b_scale, width);
    const range r = range_between(a->range.low + b->range.low, a->range.high + b->range.high);
    return new_sum(m, r, (term){a, 1}, (term){b, 1}, width);
}

value *pcf_sum_wrapped(machine *m, value *v, uint32_t width) {
    return new_sum(m, range_of_width(width + 1, false), (term){v, 1}, (term){NULL, 0}, width);
}

value *pcf_popcount(machine *m, value *v) {
    reduce(m, v);
    int64_t ones = 0, most = 0;
    for (uint32_t i = 0; i < v->range.count; i++) {
        ones += v->bits[i] == 1;
        most += v->bits[i] != 0;
    }
    if (ones == most) return pcf_integer(m, ones);
    return new_sum(m, range_between(ones, most), (term){v, POPCOUNT_SCALE}, (term){NULL, 0},
                   UINT32_MAX);
}

bool pcf_sum_terms(const value *v, uint32_t width, term terms[2]) {
    if (v->kind != VALUE_SUM) return false;
    const sum *s = sum_of(v);
    if (!is_congruent(s, width) || s->terms[0].scale == POPCOUNT_SCALE) return false;
    if (!s->terms[1].value && s->terms[0].scale == 1)
        return pcf_sum_terms(s->terms[0].value, width, terms);
    terms[0] = s->terms[0];
    terms[1] = s->terms[1];
    return true;
}
