#include "interpreter/memory/tracking.h"

#include "interpreter/memory/store.h"

enum { MARKED_BYTES = 64 };

void pcf_start_tracking(machine *m, tracker *t) {
    t->count = store_of(m)->objects.count;
    t->objects = pcf_allocate(m, t->count * sizeof *t->objects);
    store_of(m)->tracker = t;
}

void pcf_track(machine *m, object *o) {
    store_of(m)->tracker->objects[object_number(o->address)].serial = o->serial;
    o->certain_size = 0;
}

void pcf_end_tracking(machine *m) {
    tracker *t = store_of(m)->tracker;
    for (uint32_t number = 1; number < t->count; number++) {
        object *o = &store_of(m)->objects.items[number];
        if (pcf_tracked(m, o) && !o->freed) o->certain_size = o->size;
        pcf_deallocate(m, t->objects[number].marks);
    }
    pcf_deallocate(m, t->objects);
    store_of(m)->tracker = NULL;
}

tracked *pcf_tracked(const machine *m, const object *o) {
    const tracker *t = store_of(m)->tracker;
    const uint32_t number = object_number(o->address);
    return t && number != 0 && number < t->count && t->objects[number].serial == o->serial
               ? &t->objects[number]
               : NULL;
}

// The part of `run` that lies in one of the marks.
static inline uint64_t mask_of(byte_run run, uint32_t mark) {
    const uint32_t base = mark * MARKED_BYTES;
    return low_mask(run.end - base) & ~low_mask(run.start - MIN(run.start, base));
}

static void note(machine *m, object *o, tracked *t, byte_run run, byte_use use) {
    const tracker *all = store_of(m)->tracker;
    if (run.start >= run.end || (use == USE_READ && !all->bring)) return;
    const uint32_t first = run.start / MARKED_BYTES, end = (run.end - 1) / MARKED_BYTES + 1;
    if (!t->marks) {
        t->marks = pcf_allocate(m, (o->size / MARKED_BYTES + 1) * sizeof *t->marks);
        t->first = first;
    }
    t->first = MIN(t->first, first);
    t->end = MAX(t->end, end);
    uint64_t fresh = 0;
    for (uint32_t i = first; i < end; i++) {
        byte_marks *marks = &t->marks[i];
        const uint64_t mask = mask_of(run, i);
        fresh |= mask & ~(marks->read | marks->written);
        if (use & USE_READ) marks->read |= mask & ~marks->written;
        if (use & USE_WRITE) marks->written |= mask;
    }
    if (fresh && all->bring) all->bring(m, o, run.start, run.end);
}

void pcf_note_use(machine *m, object *o, uint32_t start, uint32_t size, byte_use use) {
    tracked *t = pcf_tracked(m, o);
    if (t) note(m, o, t, (byte_run){start, start + size}, use);
}

static byte_use on_this_path(const machine *m, byte_use use) {
    return use == USE_WRITE && is_under_secret(m) ? USE_UPDATE : use;
}

object *pcf_reach_tracked(machine *m, datum address, uint32_t offset, uint64_t size, byte_use use,
                          uint32_t *start) {
    object *o = is_region(address.value) ? live_object(m, address.value) : NULL;
    tracked *t = o && !o->freed ? pcf_tracked(m, o) : NULL;
    if (!t) return NULL;
    const uint64_t at = address.word - region_of(address.value)->origin + offset;
    if (at >= o->size || size > o->size - at) return NULL;
    *start = (uint32_t)at;
    note(m, o, t, (byte_run){*start, *start + (uint32_t)size}, on_this_path(m, use));
    return o;
}

// Every element that the subscripts from the `k`th on can reach.
static void note_elements(machine *m, const target *t, uint32_t k, int128 offset, uint32_t size,
                          byte_use use) {
    const subscript *s = k < t->subscript_count ? &t->subscripts[k] : NULL;
    if (s && (k + 1 < t->subscript_count || magnitude(s->stride) > size)) {
        for (int128 index = s->low; index <= s->high; index++)
            note_elements(m, t, k + 1, offset + index * s->stride, size, use);
        return;
    }
    object *o = live_object(m, t->root);
    const int128 one = offset + (s ? (int128)s->low * s->stride : 0);
    const int128 other = offset + (s ? (int128)s->high * s->stride : 0);
    const int128 start = MAX(MIN(one, other), 0), end = MIN(MAX(one, other) + size, o->size);
    if (start < end) pcf_note_use(m, o, (uint32_t)start, (uint32_t)(end - start), use);
}

void pcf_note_reach(machine *m, const reach *r, uint32_t size, bool writes) {
    if (!r->choices) {
        pcf_note_use(m, r->object, r->offset, size, on_this_path(m, writes ? USE_WRITE : USE_READ));
        return;
    }
    if (!writes && !store_of(m)->tracker->bring) return;
    FOR_TARGETS(t, r->choices) {
        if (pcf_tracked(m, live_object(m, t->root)))
            note_elements(m, t, 0, t->offset, size, writes ? USE_UPDATE : USE_READ);
    }
}

void pcf_note_free(machine *m, const object *o) {
    if (pcf_tracked(m, o)) store_of(m)->tracker->on_free(m);
}

void pcf_bring_bytes(machine *m, const object *o, byte_run run) {
    if (pcf_tracked(m, o) && store_of(m)->tracker->bring)
        store_of(m)->tracker->bring(m, object_at(m, o->address), run.start, run.end);
}

// The first byte from `at` on whose mark is `is_set`, or else the end of the marks.
static uint32_t find_mark(const tracked *t, byte_use use, uint32_t at, bool is_set) {
    for (uint32_t i = at / MARKED_BYTES; i < t->end; i++) {
        const uint64_t marks = use == USE_READ ? t->marks[i].read : t->marks[i].written;
        const uint64_t found = (is_set ? marks : ~marks) & mask_of((byte_run){at, UINT32_MAX}, i);
        if (found) return i * MARKED_BYTES + (uint32_t)__builtin_ctzll(found);
    }
    return t->end * MARKED_BYTES;
}

bool pcf_next_used(const tracked *t, byte_use use, byte_run *run) {
    run->start = find_mark(t, use, MAX(run->end, t->first * MARKED_BYTES), true);
    run->end = find_mark(t, use, run->start, false);
    return run->start < run->end;
}

bool pcf_is_any_written(const tracked *t, byte_run run) {
    for (uint32_t i = MAX(run.start / MARKED_BYTES, t->first);
         i < t->end && i * MARKED_BYTES < run.end; i++)
        if (t->marks[i].written & mask_of(run, i)) return true;
    return false;
}
