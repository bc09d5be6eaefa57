#include "interpreter/run/horizon.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/memory/tracking.h"
#include "interpreter/run/machine.h"
#include "interpreter/values/sum_node.h"

#include <stdlib.h>

// Numbers

// How often a number that went from `before` to `now` can do so again, and stay on its side of the
// gap between `edge` - 1 and `edge`.
static uint64_t steps_to(int128 edge, int128 before, int128 now) {
    const int128 stride = now - before;
    if ((before < edge) != (now < edge)) return 0;
    if (stride == 0 || (stride > 0) != (now < edge)) return UINT64_MAX;
    return (uint64_t)MIN(stride > 0 ? (edge - 1 - now) / stride : (now - edge) / -stride,
                         (int128)UINT64_MAX);
}

static uint64_t steps_to_wrap(const sighting *a, const sighting *b) {
    const int128 half = (int128)1 << (a->width - 1);
    const int128 edges[] = {-half, 0, half, 2 * half};
    uint64_t steps = UINT64_MAX;
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) {
        steps = MIN(steps, steps_to(edges[i], a->low, b->low));
        steps = MIN(steps, steps_to(edges[i], a->high, b->high));
    }
    return steps;
}

// Until the ends of the two sides meet or part.
static uint64_t steps_to_turn(const sighting *a, const sighting *b) {
    uint64_t steps = UINT64_MAX;
    for (int edge = 0; edge <= 1; edge++) {
        steps =
            MIN(steps, steps_to(edge, (int128)a[0].low - a[1].high, (int128)b[0].low - b[1].high));
        steps =
            MIN(steps, steps_to(edge, (int128)a[0].high - a[1].low, (int128)b[0].high - b[1].low));
    }
    return steps;
}

// Stores

static int compare_stores(const void *first, const void *second) {
    const loop_store *a = first, *b = second;
    const int64_t keys[2][5] = {{(int64_t)a->places.object.serial, a->places.at, a->places.rank,
                                 a->places.width, (int64_t)a->index},
                                {(int64_t)b->places.object.serial, b->places.at, b->places.rank,
                                 b->places.width, (int64_t)b->index}};
    for (size_t i = 0; i < sizeof *keys / sizeof **keys; i++)
        if (keys[0][i] != keys[1][i]) return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

static int compare_turns(const void *first, const void *second) {
    const loop_store *a = first, *b = second;
    return (a->last_index > b->last_index) - (a->last_index < b->last_index);
}

static bool have_same_places(const loop_store *a, const loop_store *b) {
    const sweep *x = &a->places, *y = &b->places;
    return a->stride == b->stride && x->object.serial == y->object.serial && x->at == y->at &&
           x->width == y->width && memcmp(x->axes, y->axes, sizeof x->axes) == 0;
}

// The last of them leaves its value.
static void join_stores(loop_stores *stores) {
    if (stores->count > 1) qsort(stores->items, stores->count, sizeof(loop_store), compare_stores);
    size_t kept = 0;
    for (size_t i = 0; i < stores->count; i++) {
        loop_store next = stores->items[i];
        if (kept > 0 && have_same_places(&stores->items[kept - 1], &next))
            next.index = stores->items[--kept].index;
        stores->items[kept++] = next;
    }
    stores->count = kept;
    if (kept > 1) qsort(stores->items, kept, sizeof(loop_store), compare_turns);
}

// False if one has too many axes, or if each iteration leaves a pointer to an object or a member of
// its own.
static bool list_stores(machine *m, const two_iterations *seen, loop_stores *stores) {
    stores->count = 0;
    for (size_t i = 0; i < seen->count; i++) {
        const sighting *a = seen->first + i, *b = seen->second + i;
        if (b->role != ROLE_STORED || b->serial > seen->newest) continue;
        loop_store made = {{{b->serial, b->object}, .at = b->low, .width = b->accessed_width},
                           .stride = b->low - a->low,
                           .growth = {(int128)b[1].low - a[1].low, (int128)b[1].high - a[1].high},
                           .index = i,
                           .last_index = i,
                           .is_unreduced = b[1].is_unreduced,
                           .is_certain =
                               b[1].form == FORM_WORD && !b->is_conditional && !b[1].is_unreduced,
                           .word = (uint64_t)b[1].low};
        for (const sighting *s = b + 2; s < seen->second + seen->count && s->role == ROLE_SWEPT;
             s += 2)
            pcf_extend_sweep(&made.places, (axis){s->low, s->high, (uint64_t)s[1].low});
        if (made.stride != 0 && made.places.rank == MOST_SWEEP_AXES) return false;
        if (b[1].form == FORM_PLACE && b[1].serial > seen->newest) {
            if (made.stride != 0) return false;
            made.growth = (growth){0};
        }
        if (a[1].shape != b[1].shape) return false;
        *ARRAY_ADD(m, *stores) = made;
    }
    join_stores(stores);
    return true;
}

// Whether a store that moves as the load does reaches the byte, before the `before`th sighting.
static bool is_stored(const loop_stores *stores, uint64_t serial, int64_t stride, int64_t at,
                      size_t before) {
    for (const loop_store *s = stores->items; s != ARRAY_END(*stores); s++)
        if (s->places.object.serial == serial && s->stride == stride && s->index < before &&
            pcf_has_place(&s->places, at + 1 - bytes_for(s->places.width), at + 1, NULL))
            return true;
    return false;
}

// Whether a load is of what the same iteration has stored, or else of what the one before did.
static bool is_own_work(const two_iterations *seen, const loop_stores *stores, size_t index,
                        bool is_same_iteration) {
    const sighting *load = seen->second + index;
    const int64_t stride = load->low - seen->first[index].low;
    const int64_t at = is_same_iteration ? load->low : load->low + stride;
    const size_t before = is_same_iteration ? index : seen->count;
    return is_stored(stores, load->serial, stride, at, before) &&
           is_stored(stores, load->serial, stride, at + bytes_for(load->accessed_width) - 1,
                     before);
}

// What lies ahead in memory

static bool are_of_a_kind(const machine *m, const value *a, const value *b) {
    if (a->kind != b->kind || a->kind >= VALUE_REGION || a->is_public || b->is_public ||
        a->range.low != b->range.low || a->range.high != b->range.high ||
        a->range.count != b->range.count)
        return false;
    if (is_unreduced(a)) return a->kind != VALUE_SUM || sum_of(a)->nodes == sum_of(b)->nodes;
    return emitter_of(m)->mode == WORK_GATES ||
           emitter_of(m)->wires.states.items[pcf_bit_wire(a->bits[0])] % 4 ==
               emitter_of(m)->wires.states.items[pcf_bit_wire(b->bits[0])] % 4;
}

// It makes no page of stand-ins, if it can help it.
static uint32_t look_at(machine *m, object *o, uint32_t at, uint32_t end, datum *found) {
    pcf_bring_page(m, o, at / PAGE_BYTES);
    const uint32_t size = pcf_foresee_stand_in(m, o, at, end, found);
    if (size > 0) return size;
    const bool is_image = o->input && !has_stand_ins(o) && !existing_granule(o, at);
    return is_image ? 0 : pcf_find_piece(m, o, at, end, found);
}

// Or none, as numbers have.
static bool have_one_object(datum a, datum b) {
    return a.value && b.value ? region_of(a.value)->serial == region_of(b.value)->serial
                              : a.value == b.value;
}

// Secrets of one kind, or public numbers or pointers that differ by `gain`.
static bool hold_alike(machine *m, object *o, uint32_t first, uint32_t second, uint32_t size,
                       uint64_t gain) {
    for (uint32_t done = 0, part = 0; done < size; done += part) {
        datum a, b;
        part = look_at(m, o, first + done, first + size, &a);
        if (part == 0 || look_at(m, o, second + done, second + size, &b) != part) return false;
        const bool are_alike =
            is_word(a) && is_word(b)
                ? have_one_object(a, b) && ((a.word + gain - b.word) & low_mask(8 * part)) == 0
                : a.value && b.value && are_of_a_kind(m, a.value, b.value);
        if (!are_alike) return false;
    }
    return true;
}

// Whether the next iteration will load what the two lead one to expect. Only a number that is
// public may go on changing. Several pieces pass for any secret.
static bool goes_on(machine *m, object *o, const sighting *a, const sighting *b) {
    const uint32_t at = (uint32_t)(2 * b->low - a->low), size = bytes_for(b->accessed_width);
    datum next = word_datum(0);
    const uint32_t part = look_at(m, o, at, at + size, &next);
    if (part < size) return part > 0 && b[1].form == FORM_SECRET && !has_moved(a + 1, b + 1);
    const sighting there = pcf_sighting_of((sighting){.width = b[1].width}, next);
    if (there.form != b[1].form || there.serial != b[1].serial) return false;
    if (there.form == FORM_SECRET) return !has_moved(a + 1, b + 1) && !has_moved(b + 1, &there);
    return (int128)there.low - b[1].low == (int128)b[1].low - a[1].low;
}

// A worker's objects change as their pages come.
static bool is_pure_input(const machine *m, const object *o) {
    if (!o->input || !o->input->owner) return false;
    const tracked *t = store_of(m)->tracker && !m->team ? pcf_tracked(m, o) : NULL;
    return t ? !pcf_is_any_written(t, (byte_run){0, o->size})
             : o->version == input_of(o)->image_version;
}

static object *object_of(const machine *m, const sighting *place) {
    return place->form == FORM_PLACE
               ? object_listed(m, (listed_object){place->serial, place->object})
               : NULL;
}

// Keeps a place that moves inside its object. Null if it is not there now.
static object *confine(machine *m, const sighting *a, const sighting *b, uint32_t size,
                       horizon *h) {
    object *o = object_of(m, b);
    if (!o || !is_inside(o, b->low, size)) {
        h->iterations = 0;
        return NULL;
    }
    h->iterations = MIN(
        h->iterations, steps_to(b->low > a->low ? (int64_t)o->size - size + 1 : 0, a->low, b->low));
    return o;
}

static uint64_t steps_in_page(int64_t stride) {
    return MAX(PAGE_BYTES / MAX(magnitude(stride), 1), 1);
}

// How many iterations on from `at` the next look may be. Stand-ins that are still to be made lie in
// long runs, so it strides over those ever faster, up to a page that is there.
static uint64_t leap_from(machine *m, object *o, uint32_t at, int64_t stride, uint64_t most) {
    if (!has_stand_ins(o) || existing_granule(o, at)) return 1;
    const uint64_t step = steps_in_page(stride);
    uint64_t leap = 0;
    uint32_t end = at;
    while (leap + step <= most) {
        leap += step;
        end = (uint32_t)(at + (int64_t)leap * stride);
        if (magnitude(stride) > PAGE_BYTES) pcf_bring_page(m, o, end / PAGE_BYTES);
        if (existing_granule(o, end)) {
            leap -= step;
            break;
        }
    }
    if (magnitude(stride) <= PAGE_BYTES)
        pcf_bring_bytes(m, o, (byte_run){MIN(at, end), MAX(at, end) + 1});
    return MAX(leap, 1);
}

// Ends where the places to come hold something else than the first of them does.
static void follow_contents(machine *m, object *o, const sighting *a, const sighting *b,
                            horizon *h) {
    const int64_t stride = b->low - a->low;
    const uint32_t first = (uint32_t)(b->low + stride), size = bytes_for(b->accessed_width);
    const bool is_public = b->role == ROLE_LOADED && b[1].form <= FORM_PLACE;
    const uint64_t gain = is_public ? (uint64_t)b[1].low - (uint64_t)a[1].low : 0;
    for (uint64_t i = 0, checked = 0; i < h->iterations;) {
        const uint32_t at = (uint32_t)(first + (int64_t)i * stride);
        if (!hold_alike(m, o, first, at, size, gain * i)) h->iterations = checked;
        checked = i + 1;
        if (checked >= h->iterations) break;
        i += leap_from(m, o, at, stride, MIN(i / 4 + PAGE_BYTES, h->iterations - checked));
    }
}

static void follow_input(const object *o, const sighting *a, const sighting *b, horizon *h) {
    const int64_t stride = b->low - a->low;
    for (uint64_t i = 1; i <= h->iterations; i += steps_in_page(stride))
        h->reads_new_input |= !existing_granule(o, (uint32_t)(b->low + (int64_t)i * stride));
}

// A public number that changes in memory must do so evenly, as one in a register does.
static void follow_access(machine *m, const two_iterations *seen, const loop_stores *stores,
                          size_t index, horizon *h) {
    const sighting *a = seen->first + index, *b = seen->second + index;
    const bool loads = b->role == ROLE_LOADED, moves = has_moved(a, b);
    const bool loads_counter = loads && b[1].form != FORM_SECRET && has_moved(a + 1, b + 1);
    if (!moves && (!loads_counter || b->serial > seen->newest)) return;
    object *o = confine(m, a, b, bytes_for(b->accessed_width), h);
    if (!o || h->iterations == 0 || (!loads && !b->is_conditional)) return;
    if (is_pure_input(m, o)) {
        follow_input(o, a, b, h);
    } else if (!loads) {
        follow_contents(m, o, a, b, h);
    } else if (!is_own_work(seen, stores, index, true)) {
        const bool is_carried = !moves || is_own_work(seen, stores, index, false);
        if ((!is_carried || loads_counter) && !goes_on(m, o, a, b)) h->iterations = 0;
        if (!is_carried) follow_contents(m, o, a, b, h);
    }
}

// Looking ahead

static bool correspond(const sighting *a, const sighting *b, uint64_t newest) {
    return a->in == b->in && a->role == b->role && a->form == b->form && a->role != ROLE_BARRIER &&
           (a->shape == b->shape || a->form == FORM_PLACE) &&
           (a->serial == b->serial || (a->serial > newest && b->serial > newest));
}

static bool may_move(const sighting *a, const sighting *b) {
    if (a->form == FORM_OTHER || a->role == ROLE_FIXED || a->role == ROLE_SWEPT) return false;
    return a->role != ROLE_FACTOR || !has_moved(a + 1, b + 1);
}

static bool is_access(const sighting *s) {
    return s->role == ROLE_LOADED || s->role == ROLE_STORED;
}

horizon pcf_find_horizon(machine *m, const two_iterations *seen, loop_stores *stores) {
    horizon h = {.iterations = INT64_MAX};
    uint64_t sloped_depth = 0;
    for (const sighting *a = seen->first, *b = seen->second; a < seen->first + seen->count;
         a++, b++) {
        if (!correspond(a, b, seen->newest) || (has_moved(a, b) && !may_move(a, b)))
            return (horizon){0};
        if (has_moved(a, b)) h.iterations = MIN(h.iterations, steps_to_wrap(a, b));
        if (a->role == ROLE_COMPARED) h.iterations = MIN(h.iterations, steps_to_turn(a, b));
        if (a->role != ROLE_LENGTH || !has_moved(a, b)) continue;
        if (h.is_sloped && b->object != sloped_depth) return (horizon){0}; // it would be curved
        h.is_sloped = true;
        sloped_depth = b->object;
    }
    if (!list_stores(m, seen, stores)) return (horizon){0};
    for (size_t i = 0; i < seen->count && h.iterations > 0; i++)
        if (is_access(seen->second + i)) follow_access(m, seen, stores, i, &h);
    return h;
}
