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
}

// False if one has too many axes.
static bool list_stores(machine *m, const two_iterations *seen, loop_stores *stores) {
    stores->count = 0;
    for (size_t i = 0; i < seen->count; i++) {
        const sighting *a = seen->first + i, *b = seen->second + i;
        if (b->role != ROLE_STORED || b->serial > seen->newest) continue;
        loop_store made = {{{b->serial, b->object}, .at = b->low, .width = b->in->width},
                           .stride = b->low - a->low,
                           .growth = {(int128)b[1].low - a[1].low, (int128)b[1].high - a[1].high},
                           .index = i,
                           .last_index = i,
                           .is_unreduced = b[1].is_unreduced};
        for (const sighting *s = b + 2; s < seen->second + seen->count && s->role == ROLE_SWEPT;
             s++)
            pcf_extend_sweep(&made.places, (axis){s->low, s->high});
        if (made.stride != 0 && made.places.rank == MOST_SWEEP_AXES) return false;
        *ARRAY_ADD(m, *stores) = made;
    }
    join_stores(stores);
    return true;
}

static void note_place(machine *m, void *is_found, uint32_t at) {
    (void)m, (void)at;
    *(bool *)is_found = true;
}

// Whether a load is of what the same iteration has stored, or the one before.
static bool is_own_work(machine *m, const two_iterations *seen, const loop_stores *stores,
                        size_t index) {
    const sighting *load = seen->second + index;
    const int64_t at = load->low, stride = at - seen->first[index].low;
    bool is_found = false;
    for (size_t i = 0; i < stores->count && !is_found; i++) {
        const loop_store *s = &stores->items[i];
        if (s->places.object.serial != load->serial || s->stride != stride ||
            s->places.width != load->in->result_width)
            continue;
        if (s->index < index) pcf_visit_places(m, &s->places, at, at + 1, note_place, &is_found);
        pcf_visit_places(m, &s->places, at + stride, at + stride + 1, note_place, &is_found);
    }
    return is_found;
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

static bool is_public_at(const object *o, uint32_t offset, uint32_t size) {
    for (uint32_t at = offset; !o->is_plain && at < offset + size; at++) {
        const granule *g = existing_granule(o, at);
        if (g ? g->secret >> at % GRANULE_BYTES & 1 : o->input != NULL) return false;
    }
    return true;
}

static value *piece_at(const object *o, uint32_t offset, uint32_t size) {
    granule *g =
        offset % GRANULE_BYTES + size <= GRANULE_BYTES ? existing_granule(o, offset) : NULL;
    value **piece = g ? whole_piece(g, offset % GRANULE_BYTES, size) : NULL;
    return piece ? *piece : NULL;
}

// The same public bytes, or secrets of one kind.
static bool hold_alike(machine *m, object *o, uint32_t first, uint32_t second, uint32_t size) {
    if (store_of(m)->tracker) pcf_bring_page(m, o, second / PAGE_BYTES);
    if (o->input && !o->input->owner) pcf_granule(m, o, second);
    const value *a = piece_at(o, first, size), *b = piece_at(o, second, size);
    if (a && b) return are_of_a_kind(m, a, b);
    return is_public_at(o, first, size) && is_public_at(o, second, size) &&
           memcmp(o->bytes + first, o->bytes + second, size) == 0;
}

static bool holds_as_seen(const object *o, uint32_t at, uint32_t size, const sighting *loaded) {
    value *piece = piece_at(o, at, size);
    uint64_t word = 0;
    memcpy(&word, o->bytes + at, MIN(size, sizeof word));
    const sighting there =
        pcf_sighting_of((sighting){.width = loaded->width}, (datum){word, piece});
    return there.form == loaded->form && !has_moved(&there, loaded);
}

// A worker's objects change as their pages come.
static bool is_pure_input(const machine *m, const object *o) {
    if (!o->input || !o->input->owner) return false;
    const tracked *t = store_of(m)->tracker && !m->team ? pcf_tracked(m, o) : NULL;
    return t ? !pcf_is_any_written(t, (byte_run){0, o->size}) : o->version == 0;
}

static object *object_of(const machine *m, const sighting *place) {
    return place->form == FORM_PLACE
               ? object_listed(m, (listed_object){place->serial, place->object})
               : NULL;
}

// Keeps a place that moves inside its object. Null if it is not there now.
static object *confine(machine *m, const sighting *a, const sighting *b, int64_t size, horizon *h) {
    object *o = object_of(m, b);
    if (!o || size < 0 || !is_inside(o, b->low, (uint64_t)size)) {
        h->iterations = 0;
        return NULL;
    }
    h->iterations =
        MIN(h->iterations, steps_to(b->low > a->low ? o->size - size + 1 : 0, a->low, b->low));
    return o;
}

// Ends where the places to come hold something else than the first of them does.
static void follow_contents(machine *m, object *o, const sighting *a, const sighting *b,
                            uint32_t size, horizon *h) {
    const int64_t stride = b->low - a->low;
    const bool is_input = is_pure_input(m, o);
    const uint64_t step = is_input ? MAX(PAGE_BYTES / MAX(magnitude(stride), 1), 1) : 1;
    for (uint64_t i = 1; i <= h->iterations; i += step) {
        const uint32_t at = (uint32_t)(b->low + (int64_t)i * stride);
        if (is_input)
            h->reads_new_input |= !existing_granule(o, at);
        else if (!hold_alike(m, o, (uint32_t)(b->low + stride), at, size))
            h->iterations = i - 1;
    }
}

static void follow_place(machine *m, const two_iterations *seen, const loop_stores *stores,
                         size_t index, horizon *h) {
    const sighting *a = seen->first + index, *b = seen->second + index;
    const int64_t size = b->role == ROLE_COPIED   ? b[1].low
                         : b->role == ROLE_STORED ? bytes_for(b->in->width)
                                                  : bytes_for(b->in->result_width);
    object *o = confine(m, a, b, size, h);
    if (!o || (b->role == ROLE_STORED && !b->is_conditional)) return;
    const bool is_input = is_pure_input(m, o);
    if (b->role == ROLE_COPIED && !is_input) h->iterations = 0;
    const bool loads_work = b->role == ROLE_LOADED && !is_input;
    if (loads_work && is_own_work(m, seen, stores, index)) return;
    follow_contents(m, o, a, b, (uint32_t)size, h);
    if (loads_work && h->iterations > 0 &&
        (has_moved(a + 1, b + 1) ||
         !holds_as_seen(o, (uint32_t)(2 * b->low - a->low), (uint32_t)size, b + 1)))
        h->iterations = 0;
}

// Looking ahead

static bool correspond(const sighting *a, const sighting *b, uint64_t newest) {
    return a->in == b->in && a->role == b->role && a->form == b->form && a->role != ROLE_BARRIER &&
           (a->serial == b->serial || (a->serial > newest && b->serial > newest));
}

static bool may_move(const sighting *a, const sighting *b) {
    if (a->form == FORM_OTHER || a->role == ROLE_FIXED || a->role == ROLE_SWEPT) return false;
    return a->role != ROLE_FACTOR || !has_moved(a + 1, b + 1);
}

static bool is_access(const sighting *s) {
    return s->role == ROLE_LOADED || s->role == ROLE_COPIED || s->role == ROLE_STORED;
}

horizon pcf_find_horizon(machine *m, const two_iterations *seen, loop_stores *stores) {
    horizon h = {.iterations = INT64_MAX};
    bool stores_growth = false, copies_work = false;
    for (const sighting *a = seen->first, *b = seen->second; a < seen->first + seen->count;
         a++, b++) {
        if (!correspond(a, b, seen->newest) || (has_moved(a, b) && !may_move(a, b)))
            return (horizon){0};
        if (has_moved(a, b)) h.iterations = MIN(h.iterations, steps_to_wrap(a, b));
        if (a->role == ROLE_COMPARED) h.iterations = MIN(h.iterations, steps_to_turn(a, b));
        stores_growth |= a->role == ROLE_STORED && has_moved(a + 1, b + 1);
        copies_work |=
            a->role == ROLE_COPIED && !(object_of(m, b) && is_pure_input(m, object_of(m, b)));
    }
    // A copy would not be widened.
    if ((stores_growth && copies_work) || !list_stores(m, seen, stores)) return (horizon){0};
    for (size_t i = 0; i < seen->count && h.iterations > 0; i++)
        if (is_access(seen->second + i) && has_moved(seen->first + i, seen->second + i))
            follow_place(m, seen, stores, i, &h);
    return h;
}
