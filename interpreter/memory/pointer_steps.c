#include "interpreter/memory/pointer_steps.h"

#include "interpreter/memory/exposure.h"
#include "interpreter/memory/pointer.h"
#include "interpreter/memory/store.h"
#include "interpreter/memory/tenants.h"
#include "interpreter/values/divide.h"
#include "interpreter/values/select.h"
#include "interpreter/values/sum.h"

// Indexes

// Takes the public terms and factors out of an unreduced index such as i * n + j.
static value *peel_index(value *index, int64_t *stride, int128 *distance) {
    term terms[2];
    while (pcf_sum_terms(index, UINT32_MAX, terms)) {
        bool is_swapped = terms[0].value->is_public;
        term secret = terms[is_swapped], other = terms[!is_swapped];
        int128 scaled = (int128)*stride * secret.scale;
        if (!secret.value || (other.value && !other.value->is_public) || scaled > FAR_OFFSET ||
            scaled < -FAR_OFFSET)
            break;
        if (other.value) {
            int128 moved = (int128)other.value->range.low * other.scale;
            if (!is_bounded(other.value->range) || moved != (int64_t)moved) break;
            *distance += moved * *stride;
        }
        *stride = (int64_t)scaled;
        index = secret.value;
    }
    return index;
}

static int128 wrapped_offset(uint128 offset) {
    return (int128)(offset << (128 - OFFSET_WIDTH)) >> (128 - OFFSET_WIDTH);
}

static void add_to_targets(machine *m, value *v, int128 distance, subscript s) {
    v->is_public &= s.index->is_public;
    pointer_of(v)->is_at_end = 0;
    FOR_TARGETS(t, pointer_of(v)) {
        t->offset = wrapped_offset((uint128)t->offset + (uint128)distance);
        if (s.stride != 0) pcf_add_subscript(m, t, s);
    }
}

void pcf_move_targets(machine *m, value *v, value *index, int64_t stride) {
    int128 distance = 0;
    index = reduce(m, hold(m, peel_index(index, &stride, &distance)));
    if (index->is_public && index->range.count <= 64) {
        distance += (int128)(int64_t)pcf_public_word(index) * stride;
        stride = 0;
    }
    add_to_targets(m, v, distance, subscript_of(index, stride));
}

// The trace takes a public index for a secret one where the run before it did.
static bool acts_as_secret(const machine *m, const value *v) {
    return !v->is_public || store_of(m)->acts_as_secret;
}

static void add_straying(machine *m, value *v, pcf_bit strays) {
    if (strays == 0) return;
    note_confinement(m);
    pointer_of(v)->strayed = or_gate(m, pointer_of(v)->strayed, strays);
}

datum pcf_pointer_index(machine *m, datum base, value *index, int64_t stride, uint64_t count,
                        bool may_be_end) {
    value *v = pcf_rooted_targets(m, base);
    range r = index->range;
    bool may_stray = count != UINT64_MAX && (r.low < 0 || (uint64_t)r.high >= count);
    if (may_stray && acts_as_secret(m, reduce(m, index))) {
        subscript s = subscript_of(index, stride);
        add_straying(m, v, pcf_confine_subscript(m, &s, 0, (int128)count - !may_be_end));
        add_to_targets(m, v, 0, s);
        if (may_be_end) {
            note_confinement(m);
            pointer_of(v)->is_at_end = pcf_equal(m, value_datum(index), word_datum(count), 64);
        }
    } else {
        pcf_move_targets(m, v, index, stride);
    }
    return pcf_finish_pointer(m, v);
}

// Members and rows

// Whether a secret step has taken `t` out of what it may reach.
static pcf_bit has_left_confines(machine *m, target *t) {
    const object *o = live_object(m, t->root);
    if (!o || (t->subscript_count == 0 && !is_held_to_member(t))) return 0;
    return pcf_confine_to_object(m, t, 1, o);
}

// A struct that is laid over a member may run past its end, and a flexible one always does.
static bool may_overhang_member(const target *t, uint64_t size) {
    int128 least = 0, greatest = 0;
    if (t->confines.member_size == 0) return false;
    if (!is_held_to_member(t)) return size == PCF_MAX_OBJECT_BYTES;
    return !pcf_offset_bounds(t, t->outer_count, &least, &greatest) ||
           greatest + size > (int128)t->confines.member_start + t->confines.member_size;
}

datum pcf_pointer_member(machine *m, datum d, uint64_t size, bool is_in_larger) {
    value *v = pcf_rooted_targets(m, d);
    size = MIN(size, PCF_MAX_OBJECT_BYTES);
    pcf_bit strays = 0;
    FOR_TARGETS(t, pointer_of(v)) {
        t->is_chosen_in_member |= store_of(m)->acts_as_secret;
        pcf_bit has_left = has_left_confines(m, t);
        strays = pcf_xor(m, strays, pcf_and(m, t->guard, has_left));
        if (is_held_to_member(t)) note_confinement(m);
        if (may_overhang_member(t, size)) continue;
        pcf_move_subscripts_out(m, t);
        t->is_chosen_in_member = false;
        if (t->offset == (int64_t)t->offset)
            t->confines = (confines){(int64_t)t->offset, (uint32_t)size, 0, 0, is_in_larger};
        else
            leave_confines(t);
    }
    add_straying(m, v, strays);
    return pcf_finish_pointer(m, v);
}

static uint32_t modulo(int128 number, uint32_t divisor) {
    return (uint32_t)((number % divisor + divisor) % divisor);
}

datum pcf_pointer_row(machine *m, datum d, uint64_t size) {
    if (size == 0 || size > PCF_MAX_OBJECT_BYTES) return d;
    value *v = pcf_rooted_targets(m, d);
    FOR_TARGETS(t, pointer_of(v)) {
        // Where rows start must be public.
        bool is_in_step = true;
        for (uint32_t k = t->outer_count; k < t->subscript_count; k++)
            is_in_step &= t->subscripts[k].stride % (int64_t)size == 0;
        t->confines.row_size = is_in_step ? (uint32_t)size : 0;
        t->confines.row_phase =
            is_in_step ? modulo(t->offset - t->confines.member_start, (uint32_t)size) : 0;
    }
    return pcf_finish_pointer(m, v);
}

// Whether a struct at `t` could be one that its member is part of.
static bool is_enclosed(const target *t, uint64_t longest, uint64_t size) {
    confines c = t->confines;
    if (longest >= PCF_MAX_OBJECT_BYTES) return c.member_size == PCF_MAX_OBJECT_BYTES;
    if (c.member_size == 0 || c.member_size > longest) return false;
    if (c.is_in_larger && size <= c.member_size) return false; // it is only laid over the member
    return t->subscript_count > t->outer_count
               ? size > c.member_size
               : t->offset <= c.member_start &&
                     t->offset + size >= (int128)c.member_start + c.member_size;
}

datum pcf_pointer_enclosing(machine *m, datum d, uint64_t longest, uint64_t size) {
    bool may_adopt_member = store_of(m)->has_exposed_members;
    if (is_region(d.value) ? region_of(d.value)->confines.member_size == 0
                           : !is_pointer(d) && !may_adopt_member)
        return d;
    value *v = may_adopt_member ? pcf_rooted_targets(m, d) : pcf_targets(m, d);
    FOR_TARGETS(t, pointer_of(v)) if (is_enclosed(t, longest, size)) leave_confines(t);
    return pcf_finish_pointer(m, v);
}

// Distances to the end

uint64_t pcf_pointer_extent(machine *m, datum d) {
    int128 extent = 0;
    const pointer *p = pointer_of(pcf_rooted_targets(m, d));
    FOR_TARGETS(t, p) {
        const object *o = live_object(m, t->root);
        int128 least = 0, greatest = 0;
        if (!pcf_offset_bounds(t, 0, &least, &greatest)) least = greatest = 0;
        if (o && greatest >= 0) extent = MAX(extent, o->size - MAX(least, 0));
    }
    return (uint64_t)extent;
}

uint64_t pcf_pointer_span(machine *m, datum d, datum length) {
    uint64_t span = pcf_pointer_extent(m, d);
    bool is_secret = length.value && !as_unsigned(m, length, 64)->is_public;
    if (!is_secret && !store_of(m)->acts_as_secret) return span;
    note_confinement(m);
    int128 longest = 0;
    const pointer *p = pointer_of(pcf_rooted_targets(m, d));
    FOR_TARGETS(t, p) {
        int128 size = t->confines.member_size, position = t->offset - t->confines.member_start;
        if (size == 0) return span;
        longest = MAX(longest, t->subscript_count > t->outer_count ? size : size - position);
    }
    return (uint64_t)MIN(longest, span);
}

static value *taken_to_be_in(machine *m, value *number, range r) {
    value *v = new_value(m, r);
    pcf_copy_bits(m, value_datum(number), range_width(r), v->bits);
    return pcf_seal(v);
}

// `constant` plus the subscripts from the `first`th on, if that is from `low` to `high`. Otherwise
// it is anything: no byte is then read without a fault.
static value *offset_within(machine *m, const target *t, uint32_t first, int128 constant,
                            int128 low, int128 high) {
    int128 least = 0, greatest = 0;
    if (pcf_offset_bounds(t, first, &least, &greatest)) {
        low = MAX(low, least - t->offset + constant);
        high = MIN(high, greatest - t->offset + constant);
    }
    if (low >= high) return pcf_integer(m, (int64_t)MAX(high, 0));
    range r = range_between(low, high);
    return taken_to_be_in(m, pcf_offset_value(m, t, first, constant, range_width(r)), r);
}

static value *room_in_row(machine *m, const target *t, uint32_t object_size) {
    confines c = t->confines;
    target within = {.offset = modulo(t->offset - c.member_start - c.row_phase, c.row_size)};
    for (uint32_t k = t->outer_count; k < t->subscript_count; k++)
        if (t->subscripts[k].stride % c.row_size != 0)
            within.subscripts[within.subscript_count++] = t->subscripts[k];
    // Whole rows are added, so that a step back gives no negative number.
    int128 least = 0, greatest = 0;
    bool may_be_negative = !pcf_offset_bounds(&within, 0, &least, &greatest) || least < 0;
    int128 rows = may_be_negative ? ((int128)object_size / c.row_size + 1) * c.row_size : 0;
    value *position =
        offset_within(m, &within, 0, within.offset + rows, 0, rows + object_size + c.row_size);
    value *size = pcf_integer(m, c.row_size);
    return pcf_sum(m, size, 1, pcf_divide(m, position, size, true), -1, 64);
}

// A string at or past a secret end keeps its room, and so faults.
static value *cut_to_length(machine *m, value *room, const target *t, const object *o) {
    if (!o->length || room->range.high <= 1) return room;
    value *left = pcf_sum(m, o->length, 1, pcf_offset_value(m, t, 0, t->offset, 32), -1, 32);
    datum beyond = datum_of(pcf_sum(m, left, 1, pcf_integer(m, 1), -1, 32), 32);
    pcf_bit is_shorter = pcf_less(m, beyond, datum_of(room, 32), false, 32);
    value *shorter = taken_to_be_in(m, left, range_between(1, room->range.high));
    return pcf_select_values(m, is_shorter, shorter, room, 64);
}

static value *room_in_target(machine *m, target t, const object *o) {
    if (t.confines.row_size != 0) return room_in_row(m, &t, o->size);
    // A public step may leave a member, and then only the object's end counts.
    int128 position = t.offset - t.confines.member_start;
    if (!is_held_to_member(&t) && (position < 0 || position >= t.confines.member_size))
        leave_confines(&t);
    int128 start = t.confines.member_start, size = o->size - start, least = 0, greatest = 0;
    target member = t;
    member.offset = start;
    member.subscript_count = t.outer_count;
    if (t.outer_count > 0)
        size = o->size - (pcf_offset_bounds(&member, 0, &least, &greatest) ? MAX(least, 0) : 0);
    if (t.confines.member_size != 0) size = MIN(size, t.confines.member_size);
    if (size <= 0) return pcf_integer(m, 1);
    value *used = offset_within(m, &t, t.outer_count, t.offset - start, 0, size - 1);
    return cut_to_length(m, pcf_sum(m, pcf_integer(m, (int64_t)size), 1, used, -1, 64), &t, o);
}

value *pcf_pointer_room(machine *m, datum d) {
    const value *v = pcf_seal_pointer(pcf_rooted_targets(m, d)); // a division has safe points
    value *room = NULL;
    FOR_TARGETS(t, pointer_of(v)) {
        const object *o = live_object(m, t->root);
        if (!o) continue;
        value *own = room_in_target(m, *t, o);
        room = room ? pcf_select_values(m, t->guard, own, room, 64) : own;
    }
    // Only a range that leaves out 0 makes the library read, and so fault, at an invalid pointer.
    if (!room || reduce(m, room)->range.high <= 1) return pcf_integer(m, 1);
    return room->range.low >= 1 ? room
                                : taken_to_be_in(m, room, range_between(1, room->range.high));
}
