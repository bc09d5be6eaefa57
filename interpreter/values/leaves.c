#include "interpreter/values/leaves.h"

#include "interpreter/values/knowledge.h"
#include "interpreter/values/sum_node.h"

static void gather(machine *m, const sum *s, uint32_t shift, bool is_negated, leaves *out) {
    for (int i = 0; i < 2 && s->terms[i].value; i++) {
        value *v = s->terms[i].value;
        int64_t scale = s->terms[i].scale;
        uint64_t size = magnitude(scale);
        if (size == 0 || (size & (size - 1)) != 0) {
            out->items[out->count++] = (leaf){reduce(m, v), scale, shift, is_negated};
            continue;
        }
        uint32_t inner_shift = shift + bit_length(size) - 1;
        bool inner_negated = is_negated != (scale < 0);
        // Products in a sum too wide for shares are first added up among themselves.
        if (v->kind == VALUE_SUM && v->references == 1 &&
            (sum_of(v)->words == 0 || out->width <= 64) &&
            is_congruent(sum_of(v), out->needs_exact_terms ? UINT32_MAX : out->width))
            gather(m, sum_of(v), inner_shift, inner_negated, out);
        else
            out->items[out->count++] = (leaf){reduce(m, v), 1, inner_shift, inner_negated};
    }
}

static bool is_own_leaf(const machine *m, const leaf *l, pcf_parties owner) {
    return l->shift + bit_length(magnitude(l->scale)) < 62 && pcf_knowers(m, l->value) == owner;
}

// Lets a party add up its own leaves first, unless that would leave more bits to add.
static void join_own_leaves(machine *m, leaves *all, pcf_parties owner) {
    uint32_t count = 0, bits = 0, width = all->needs_exact_terms ? UINT32_MAX : all->width;
    for (const leaf *l = all->items; l != ARRAY_END(*all); l++) {
        if (!is_own_leaf(m, l, owner)) continue;
        count++;
        bits += range_width(l->value->range);
    }
    if (count < 2) return;
    value *total = pcf_integer(m, 0);
    const size_t scope = open_scope(m);
    for (const leaf *l = all->items; l != ARRAY_END(*all); l++) {
        if (!is_own_leaf(m, l, owner)) continue;
        bool counts_bits = l->scale == POPCOUNT_SCALE;
        int64_t scale = (counts_bits ? 1 : l->scale) * (INT64_C(1) << l->shift);
        total = pcf_sum(m, total, 1, counts_bits ? pcf_popcount(m, l->value) : l->value,
                        l->is_negated ? -scale : scale, width);
        keep_only(m, scope, total);
    }
    if (range_width(total->range) > bits) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->count; i++)
        if (!is_own_leaf(m, &all->items[i], owner)) all->items[kept++] = all->items[i];
    all->items[kept] = (leaf){reduce(m, total), 1, 0, false};
    all->count = kept + 1;
}

static void join_known_leaves(machine *m, leaves *all) {
    unsigned common = PCF_PARTY_BOTH, any = PCF_PARTY_NOBODY;
    for (const leaf *l = all->items; l != ARRAY_END(*all); l++) {
        pcf_parties knowers = pcf_knowers(m, l->value);
        common &= knowers;
        if (knowers != PCF_PARTY_BOTH) any |= knowers;
    }
    for (pcf_parties party = PCF_PARTY_ALICE; party <= PCF_PARTY_BOB && !common; party++)
        if (any & party && works_alone(m, party)) join_own_leaves(m, all, party);
}

leaves pcf_leaves_of(machine *m, const value *v, bool needs_exact_terms) {
    leaves all = {scratch(m, sizeof(leaf) * (sum_of(v)->nodes + 1)), 0, range_width(v->range),
                  needs_exact_terms};
    gather(m, sum_of(v), 0, false, &all);
    if (all.count > 2 && mixes(m)) join_known_leaves(m, &all);
    return all;
}
