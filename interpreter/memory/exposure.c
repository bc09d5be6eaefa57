// Numbers as pointers. A number has no region, whatever its bits, so it may reach only what some
// pointer could that the program has taken apart: a member, or a whole object.
#include "interpreter/memory/exposure.h"

#include "interpreter/memory/fusion.h"
#include "interpreter/memory/store.h"
#include "interpreter/values/bitwise.h"
#include "interpreter/values/select.h"

#include <string.h>

static int64_t end_of(confines member) {
    return member.member_start + member.member_size;
}

// The first of the object's exposed members that ends after `offset`.
static size_t member_from(const object *o, int64_t offset) {
    size_t low = 0, high = o->exposed_members.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (end_of(o->exposed_members.items[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// False if it overlaps another in part, as the members of a union may. Of nested ones the outer
// stays.
static bool add_exposed_member(machine *m, object *o, confines member) {
    size_t first = member_from(o, member.member_start), last = first;
    for (; last < o->exposed_members.count; last++) {
        confines other = o->exposed_members.items[last];
        if (other.member_start >= end_of(member)) break;
        if (other.member_start <= member.member_start && end_of(other) >= end_of(member))
            return true;
        if (other.member_start < member.member_start || end_of(other) > end_of(member))
            return false;
    }
    size_t later = o->exposed_members.count - last;
    ARRAY_RESERVE(m, o->exposed_members, first + 1 + later);
    confines *items = o->exposed_members.items;
    memmove(items + first + 1, items + last, later * sizeof *items);
    items[first] =
        (confines){.member_start = member.member_start, .member_size = member.member_size};
    o->exposed_members.count = first + 1 + later;
    store_of(m)->has_exposed_members = true;
    return true;
}

// Only then does its address alone tell which member it belongs to.
static bool is_inside_known_member(const target *t) {
    int128 least = 0, greatest = 0;
    return t->outer_count == 0 && pcf_offset_bounds(t, 0, &least, &greatest) &&
           t->confines.member_start >= 0 && least >= t->confines.member_start &&
           greatest < end_of(t->confines);
}

void pcf_expose(machine *m, const target *t) {
    store_of(m)->has_shown_addresses |= t->root != store_of(m)->nowhere;
    object *o = live_object(m, t->root);
    if (!o || (o->is_exposed && o->exposed_members.count == 0)) return;
    o->is_exposed = true;
    if (!is_inside_known_member(t) || !add_exposed_member(m, o, t->confines))
        o->exposed_members.count = 0;
}

// A borrowed part is not where its number says. An address between two belongs to the second.
static const object *object_around(const machine *m, uint64_t address) {
    const object *found = object_at(m, address);
    if (!store_of(m)->is_guest || (found && !found->is_lent)) return found;
    for (size_t i = 1; i < store_of(m)->objects.count; i++) {
        const object *o = &store_of(m)->objects.items[i];
        if (!o->is_lent || o->size == 0) continue;
        uint64_t offset = address - region_of(o->root)->origin;
        if (offset < o->size) return o;
        if (offset == o->size) found = o;
    }
    return found;
}

static void adopt_public_number(machine *m, value *v, target loose) {
    uint64_t address = (uint64_t)loose.offset;
    const object *o = object_around(m, address);
    loose.root = o && o->is_exposed ? o->root : store_of(m)->nowhere;
    loose.offset = (int64_t)(address - origin_of_target(&loose));
    size_t at = o ? member_from(o, (int64_t)loose.offset) : 0;
    if (o && at < o->exposed_members.count &&
        o->exposed_members.items[at].member_start <= loose.offset)
        loose.confines = o->exposed_members.items[at];
    add_target(v, loose);
}

// Not if a public bit differs, or if one wire would have to be both 0 and 1.
static bool may_equal(const value *v, uint64_t word) {
    pcf_bit differences[32];
    for (uint32_t i = 0; i < 32; i++) {
        differences[i] = bit_of(v, i) ^ (word >> i & 1);
        if (differences[i] == 1) return false;
        for (uint32_t k = 0; k < i && differences[i] != 0; k++)
            if (differences[k] == (differences[i] ^ 1)) return false;
    }
    return true;
}

// Shares `whole` out among the object's exposed members, and what lies between them.
static void add_exposed_targets(machine *m, value *v, const object *o, target whole) {
    pcf_bit is_between = whole.guard;
    for (size_t i = 0; i < o->exposed_members.count; i++) {
        target t = whole;
        t.confines = o->exposed_members.items[i];
        pcf_bit is_outside = pcf_confine(m, &t, 0, t.confines.member_start, end_of(t.confines) - 1);
        t.guard = pcf_and(m, whole.guard, is_outside ^ 1);
        if (t.guard != 0) add_target(v, t);
        is_between = pcf_xor(m, is_between, t.guard);
    }
    whole.guard = is_between;
    if (whole.guard != 0) add_target(v, whole);
}

// It may be in any exposed object that its public bits allow, or in none.
static void adopt_secret_number(machine *m, value *v, target loose) {
    value *sum = pcf_offset_value(m, &loose, 0, loose.offset, 64);
    value *number = reduce(m, as_unsigned(m, value_datum(sum), 64));
    value *high = pcf_public_shift_right(m, number, 32);
    value *low = as_unsigned(m, value_datum(number), 32);
    pcf_bit is_in_some = 0;
    for (size_t i = 1; i < store_of(m)->objects.count; i++) {
        const object *o = &store_of(m)->objects.items[i];
        if (!o->is_exposed || !may_equal(high, o->address >> 32)) continue;
        pcf_bit is_here = pcf_equal(m, value_datum(high), word_datum(o->address >> 32), 32);
        target t = {.offset = -(int128)PCF_ADDRESS_BIAS,
                    .root = o->root,
                    .guard = pcf_and(m, loose.guard, is_here)};
        pcf_add_subscript(m, &t, subscript_of(low, 1));
        add_exposed_targets(m, v, o, t);
        is_in_some = pcf_xor(m, is_in_some, t.guard);
    }
    loose.root = store_of(m)->nowhere;
    loose.guard = pcf_xor(m, loose.guard, is_in_some);
    if (loose.guard != 0) add_target(v, loose);
}

static size_t most_targets_of_a_number(const store *all) {
    size_t count = all->objects.count;
    for (size_t i = 1; i < all->objects.count; i++)
        count += all->objects.items[i].exposed_members.count;
    return count;
}

value *pcf_rooted_targets(machine *m, datum d) {
    if (!is_word(d) && is_pointer(d)) pcf_fuse_allocations(m, pointer_of(d.value));
    value *v = pcf_targets(m, d);
    const pointer *p = pointer_of(v);
    size_t numbers = 0, capacity = p->target_count;
    FOR_TARGETS(t, p) {
        numbers += !t->root;
        if (!t->root && t->subscript_count > 0) capacity += most_targets_of_a_number(store_of(m));
    }
    if (numbers == 0) return v;

    value *rooted = pcf_new_pointer(m, capacity);
    rooted->is_public = v->is_public;
    pointer_of(rooted)->strayed = p->strayed;
    pointer_of(rooted)->is_at_end = p->is_at_end;
    FOR_TARGETS(t, p) {
        if (t->root)
            add_target(rooted, *t);
        else if (t->subscript_count == 0)
            adopt_public_number(m, rooted, *t);
        else
            adopt_secret_number(m, rooted, *t);
    }
    return rooted;
}
