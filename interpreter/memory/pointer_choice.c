// Secret choices between pointers. Targets in one object become one where that costs little, so
// that a search through an array ends with one index and not with a target for each element.
#include "interpreter/memory/pointer_choice.h"

#include "interpreter/memory/fusion.h"
#include "interpreter/memory/pointer.h"
#include "interpreter/memory/store.h"
#include "interpreter/values/select.h"
#include "interpreter/wires/numbers.h"

enum { MAX_APART = 4 }; // targets in one object, before they become one

// A target is where its member is, and where it is in that member.
typedef struct part {
    int128 start;
    const subscript *subscripts;
    uint32_t count;
} part;

static part outer_part(const target *t) {
    return (part){t->confines.member_start, t->subscripts, t->outer_count};
}

static part inner_part(const target *t) {
    return (part){t->offset - t->confines.member_start, t->subscripts + t->outer_count,
                  (uint32_t)t->subscript_count - t->outer_count};
}

static bool have_same_strides(part a, part b) {
    if (a.start != b.start || a.count != b.count) return false;
    for (uint32_t k = 0; k < a.count; k++)
        if (a.subscripts[k].stride != b.subscripts[k].stride) return false;
    return true;
}

// Whether both step through the same elements, so that one subscript reaches no other bytes.
static bool are_in_step(part a, part b) {
    if (a.count < b.count) return are_in_step(b, a);
    if (a.count != 1) return have_same_strides(a, b);
    uint64_t stride = magnitude(a.subscripts[0].stride);
    return (b.count == 0 || magnitude(b.subscripts[0].stride) == stride) &&
           (a.start - b.start) % stride == 0;
}

static bool have_same_shape(const target *a, const target *b) {
    return a->confines.member_size == b->confines.member_size &&
           a->confines.row_size == b->confines.row_size &&
           a->confines.row_phase == b->confines.row_phase;
}

static bool can_combine(const target *a, const target *b) {
    return a->root == b->root && have_same_shape(a, b);
}

bool pcf_are_alike(const target *a, const target *b) {
    return have_same_shape(a, b) &&
           MAX(a->subscript_count, b->subscript_count) <= MAX_SUBSCRIPTS / 2;
}

static bool holds_for_parts(bool holds(part, part), const target *a, const target *b) {
    return can_combine(a, b) && holds(outer_part(a), outer_part(b)) &&
           holds(inner_part(a), inner_part(b));
}

static subscript chosen_subscript(machine *m, pcf_bit condition, subscript if_set,
                                  subscript if_clear) {
    value *index = pcf_select_values(m, condition, if_set.index, if_clear.index, OFFSET_WIDTH);
    return (subscript){reduce(m, as_signed(m, value_datum(index), OFFSET_WIDTH)), if_set.stride,
                       MIN(if_set.low, if_clear.low), MAX(if_set.high, if_clear.high)};
}

static int128 divisor_of_strides(int128 divisor, part p) {
    for (uint32_t k = 0; k < p.count; k++)
        divisor = pcf_common_divisor(divisor, p.subscripts[k].stride);
    return divisor;
}

// Adds the chosen part's subscripts to `t`, and returns its start.
static int128 choose_part(machine *m, pcf_bit condition, part if_set, part if_clear, target *t) {
    if (have_same_strides(if_set, if_clear)) {
        for (uint32_t k = 0; k < if_set.count; k++)
            t->subscripts[t->subscript_count++] =
                chosen_subscript(m, condition, if_set.subscripts[k], if_clear.subscripts[k]);
        return if_set.start;
    }
    int128 start = MIN(if_set.start, if_clear.start);
    int128 divisor = divisor_of_strides(if_set.start - if_clear.start, if_set);
    divisor = pcf_common_divisor(divisor_of_strides(divisor, if_clear), 0);
    int64_t stride = divisor <= UINT32_MAX ? (int64_t)divisor : 1;
    subscript set =
        pcf_joined_subscripts(m, if_set.start - start, if_set.subscripts, if_set.count, stride);
    subscript clear = pcf_joined_subscripts(m, if_clear.start - start, if_clear.subscripts,
                                            if_clear.count, stride);
    t->subscripts[t->subscript_count++] = chosen_subscript(m, condition, set, clear);
    return start;
}

// Whether the subscripts of the two as one would fit a target.
static bool has_room(const target *a, const target *b) {
    part parts[] = {outer_part(a), outer_part(b), inner_part(a), inner_part(b)};
    uint32_t outer = have_same_strides(parts[0], parts[1]) ? parts[0].count : 1;
    uint32_t inner = have_same_strides(parts[2], parts[3]) ? parts[2].count : 1;
    return outer + inner <= MAX_SUBSCRIPTS;
}

void pcf_combine_targets(machine *m, target *into, const target *t) {
    target both = {.root = t->root, .confines = t->confines};
    int128 member_start = choose_part(m, t->guard, outer_part(t), outer_part(into), &both);
    both.confines.member_start = (int64_t)member_start;
    both.confines.is_in_larger &= into->confines.is_in_larger;
    both.outer_count = both.subscript_count;
    both.offset = member_start + choose_part(m, t->guard, inner_part(t), inner_part(into), &both);
    both.is_chosen_in_member = into->is_chosen_in_member || t->is_chosen_in_member;
    both.guard = pcf_guard_xor(m, into->guard, t->guard);
    *into = both;
}

// Null stays apart, since a test for it is then free.
static bool is_neighbour(const target *a, const target *b) {
    bool has_null = (a->subscript_count == 0 && address_of_target(a) == 0) ||
                    (b->subscript_count == 0 && address_of_target(b) == 0);
    return can_combine(a, b) && !has_null && has_room(a, b);
}

// A few targets in an object stay apart, so that the bytes between them are not touched.
static void absorb_target(machine *m, value *v, target t) {
    pointer *p = pointer_of(v);
    object *o = t.root ? live_object(m, t.root) : NULL;
    if (o && o->last_choice != store_of(m)->choices) { // no need to search the others
        o->last_choice = store_of(m)->choices;
        add_target(v, t);
        return;
    }
    size_t neighbours = 0;
    FOR_TARGETS(other, p) {
        if (holds_for_parts(have_same_strides, other, &t)) {
            pcf_combine_targets(m, other, &t);
            return;
        }
        neighbours += is_neighbour(other, &t);
        if (can_combine(other, &t) && have_same_strides(outer_part(other), outer_part(&t)))
            other->is_chosen_in_member = t.is_chosen_in_member = true;
    }
    size_t kept = 0;
    FOR_TARGETS(other, p) {
        if (is_neighbour(other, &t) &&
            (neighbours >= MAX_APART || holds_for_parts(are_in_step, other, &t)))
            pcf_combine_targets(m, &t, other);
        else
            p->targets[kept++] = *other;
    }
    p->target_count = kept;
    add_target(v, t);
}

datum pcf_pointer_select(machine *m, pcf_bit condition, datum if_set, datum if_clear) {
    if (same_datum(if_set, if_clear)) return if_set;
    // The pointer that a loop's exits gather is not accessed meanwhile, so it is fused here.
    pcf_fuse_tenants(m, if_set);
    pcf_fuse_tenants(m, if_clear);
    const pointer *arms[] = {pointer_of(pcf_targets(m, if_set)), NULL};
    arms[1] = pointer_of(pcf_targets(m, if_clear));
    value *chosen = pcf_new_pointer(m, arms[0]->target_count + arms[1]->target_count);
    pcf_select_bits(m, condition, repeated(&arms[0]->strayed), repeated(&arms[1]->strayed), 1,
                    &pointer_of(chosen)->strayed);
    pcf_select_bits(m, condition, repeated(&arms[0]->is_at_end), repeated(&arms[1]->is_at_end), 1,
                    &pointer_of(chosen)->is_at_end);
    store_of(m)->choices++;
    for (pcf_bit arm = 0; arm < 2; arm++) {
        FOR_TARGETS(t, arms[arm]) {
            target guarded = *t;
            guarded.guard = pcf_guard_and(m, t->guard, condition ^ arm);
            if (guarded.guard != 0) absorb_target(m, chosen, guarded);
        }
    }
    // Guards that are all 0 belong to a path that is not taken.
    return pointer_of(chosen)->target_count == 0 ? if_set : pcf_finish_pointer(m, chosen);
}
