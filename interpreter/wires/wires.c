// Hands out wire numbers, and takes back those that no value uses.
#include "interpreter/wires/wires.h"

#include "interpreter/base/escape.h"
#include "interpreter/wires/chains.h"
#include "interpreter/wires/emitter.h"

#include <assert.h>
#include <string.h>

// What a small live set leaves of these goes to longer windows. A build for validation may lower
// it, so that small programs collect often.
#ifndef PCF_USUAL_WIRES
#define PCF_USUAL_WIRES (3 << 16)
#endif

enum {
    USUAL_WIRES = PCF_USUAL_WIRES,
    FEWEST_WIRES = USUAL_WIRES / 6,
    WIRES_FOR_ROWS = USUAL_WIRES * 5 / 3,
    MAX_WIRES = 1 << 30,
    SINGLES = 64,
    BYTES_PER_WIRE = 16, // what a garbling backend holds; counted in every mode alike
    BYTES_PER_SIGNED_WIRE = 56,
};

static void reserve_states(machine *m) {
    wires *w = &emitter_of(m)->wires;
    if (emitter_of(m)->mode == WORK_GATES) return;
    ARRAY_RESERVE(m, w->states, w->tags.count);
    SECRETS_RESERVE(m, w->clear, w->tags.count);
    w->states.items[0] = UINT8_MAX; // both know the constant, and it needs nothing
}

void pcf_wires_start(machine *m) {
    *ARRAY_ADD(m, emitter_of(m)->wires.tags) = 0; // the constant
    reserve_states(m);
    emitter_of(m)->wires.allowance = USUAL_WIRES;
    emitter_of(m)->window.number = 1;
}

static wire_run next_run(machine *m, size_t wanted) {
    wires *w = &emitter_of(m)->wires;
    if (w->next_free < w->free.count) return w->free.items[w->next_free++];
    size_t first = w->tags.count;
    if (wanted == 1 && first / SINGLES > SINGLES)
        wanted = SINGLES; // a small run's peak stays exact
    if (first + wanted > MAX_WIRES) pcf_refuse(m, "the program needs over 2^30 wires at once");
    pcf_account(m, (int64_t)wanted *
                       (emitter_of(m)->distrusts ? BYTES_PER_SIGNED_WIRE : BYTES_PER_WIRE));
    ARRAY_RESERVE(m, w->tags, MAX(first + wanted, 2 * USUAL_WIRES));
    w->tags.count += wanted;
    reserve_states(m);
    return (wire_run){(uint32_t)first, (uint32_t)wanted};
}

static void set_aside_singles(machine *m) {
    wires *w = &emitter_of(m)->wires;
    if (w->current.count == 0) w->current = next_run(m, 1);
    w->singles = (wire_run){w->current.first, MIN(w->current.count, SINGLES)};
    w->current =
        (wire_run){w->current.first + w->singles.count, w->current.count - w->singles.count};
}

void pcf_new_wires(machine *m, pcf_bit *bits, size_t count, uint32_t tag) {
    wires *w = &emitter_of(m)->wires;
    if (count == 1) {
        if (w->singles.count == 0) set_aside_singles(m);
        take_wires(m, &w->singles, bits, bits, 1, tag);
        return;
    }
    while (count > 0) {
        if (w->current.count == 0) w->current = next_run(m, count);
        uint32_t taken = (uint32_t)MIN(count, w->current.count);
        take_wires(m, &w->current, bits, bits, taken, tag);
        bits += taken;
        count -= taken;
    }
}

void pcf_mark(machine *m, const pcf_bit *bits, size_t count) {
    uint8_t *marks = emitter_of(m)->wires.marks;
    assert(marks && "only a collection marks");
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) marks[pcf_bit_wire(bits[i])] = 1;
}

static uint32_t find_mark(const uint8_t *marks, uint32_t from, uint32_t count, int mark) {
    const uint8_t *found = memchr(marks + from, mark, count - from);
    return found ? (uint32_t)(found - marks) : count;
}

size_t pcf_mark_live_wires(machine *m) {
    emitter_of(m)->wires.marks = pcf_allocate(m, emitter_of(m)->wires.tags.count);
    pcf_chains_mark(m);
    return emitter_of(m)->mark_roots(m);
}

void pcf_drop_marks(machine *m) {
    pcf_deallocate(m, emitter_of(m)->wires.marks);
    emitter_of(m)->wires.marks = NULL;
}

// `wanted` is how many may be in use by the next time. Fewer will do where windows are run before
// they are full, and those stay in the cache.
static void collect(machine *m, size_t wanted) {
    wires *w = &emitter_of(m)->wires;
    if (emitter_of(m)->window.was_cut_short) wanted = 0;
    emitter_of(m)->window.was_cut_short = false;
    if (!pcf_keeps_window(m)) pcf_flush(m);
    uint32_t count = (uint32_t)w->tags.count;
    size_t holders = pcf_mark_live_wires(m);
    pcf_window_mark(m);
    const uint8_t *marks = w->marks;

    size_t live = count;
    w->free.count = w->next_free = w->current.count = w->singles.count = 0;
    for (uint32_t end = 1; end < count;) {
        uint32_t first = find_mark(marks, end, count, 0);
        end = find_mark(marks, first, count, 1);
        if (end > first) *ARRAY_ADD(m, w->free) = (wire_run){first, end - first};
        if (w->states.items) memset(w->states.items + first, 0, end - first);
        live -= end - first;
    }
    pcf_drop_marks(m);

    // A collection takes time in proportion to the wires and values there are, so wait as long.
    size_t work = live / 3 + count / 8 + MIN(holders, count);
    size_t least = MAX(work, MIN(MAX(live, FEWEST_WIRES), USUAL_WIRES * 2 / 3));
    w->allowance = w->allowance_at_loop = (int64_t)MAX(least, wanted - MIN(live, wanted));
}

void pcf_collect_wires(machine *m) {
    collect(m, USUAL_WIRES);
}

void pcf_collect_before_loop(machine *m) {
    emitter *e = emitter_of(m);
    wires *w = &e->wires;
    const int64_t used = w->allowance_at_loop - w->allowance;
    w->allowance_at_loop = w->allowance;
    if (used <= w->allowance || used >= USUAL_WIRES / 3 || e->words.waiting.count > 0) return;
    // Where some rows lie side by side, more will fill the backend's pipelines better.
    const size_t width = e->window.calls.count / MAX(e->window.level_count, 1);
    collect(m, width >= AMPLE_WIDTH / 4 && width < AMPLE_WIDTH ? WIRES_FOR_ROWS : USUAL_WIRES);
}

void pcf_clear_tags(machine *m, uint32_t field) {
    const wires *w = &emitter_of(m)->wires;
    for (size_t wire = 0; wire < w->tags.count; wire++) w->tags.items[wire] &= ~field;
}

origin pcf_origin_of(const machine *m, const pcf_bit *bits, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!pcf_bit_is_public(bits[i]))
            return (origin)emitter_of(m)->wires.tags.items[pcf_bit_wire(bits[i])];
    return ORIGIN_UNKNOWN;
}
