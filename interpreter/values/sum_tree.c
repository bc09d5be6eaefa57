// Compressing all of a growing sum each time would put the compressions in a row. So each leaf has
// a rank, the number of compressions behind it, and is compressed only with others of its rank,
// like the digits of a counter. Ranks follow from the terms alone, never from the window.
#include "interpreter/values/sum_tree.h"

enum { FAN_IN = 16, RANKS = 24 }; // each rank stands for eight times the terms of the last

static bool is_bare(const leaf *l) {
    return l->scale == 1 && l->shift == 0 && !l->is_negated;
}

static uint32_t rank_of(const leaf *l) {
    return is_bare(l) ? l->value->rank : 0;
}

// Two leaves of rank 0 may wait: they are often each party's own total.
static bool is_due(const leaves *all, uint32_t rank) {
    uint32_t count = 0;
    for (const leaf *l = all->items; l != ARRAY_END(*all); l++) {
        if (rank == 0 && !is_bare(l)) return true;
        count += rank_of(l) == rank;
    }
    return count >= (rank == 0 ? 3 : FAN_IN);
}

// Moves the leaves of a rank to the end, and gives those.
static leaves take_rank(leaves *all, uint32_t rank) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        const leaf next = all->items[i];
        if (rank_of(&next) == rank) continue;
        all->items[i] = all->items[kept];
        all->items[kept++] = next;
    }
    return (leaves){all->items + kept, all->count - kept, all->width, all->needs_exact_terms};
}

static void add_leaf(leaves *all, value *v) {
    all->items[all->count++] = (leaf){v, 1, 0, false};
}

bool pcf_thin_leaves(machine *m, leaves *all) {
    // Only rank 0 can give more leaves than it takes.
    leaf *room = scratch(m, (all->count + 2) * sizeof *room);
    all->items = memcpy(room, all->items, all->count * sizeof *room);
    uint32_t highest = 0;
    for (uint32_t i = 0; i < all->count; i++) highest = MAX(highest, rank_of(&all->items[i]));
    for (uint32_t rank = 0; rank <= highest; rank++) {
        if (!is_due(all, rank)) continue;
        const leaves group = take_rank(all, rank);
        number_pair pair;
        if (!pcf_pair_leaves(m, &group, &pair)) return false;
        all->count -= group.count;
        for (int i = 0; i < 2; i++) {
            pair.numbers[i]->rank = (uint8_t)MIN(rank + 1, RANKS);
            add_leaf(all, pair.numbers[i]);
        }
        if (pair.constant != 0) add_leaf(all, pcf_integer(m, pair.constant));
        highest = MAX(highest, pair.numbers[0]->rank);
    }
    return true;
}
