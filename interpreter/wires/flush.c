// Gives the backend the window: stage by stage and level by level, with each level's calls grouped
// by gadget.
#include "interpreter/wires/flush.h"

#include "interpreter/base/escape.h"
#include "interpreter/wires/exchange.h"
#include "interpreter/wires/known.h"
#include "interpreter/wires/tally.h"

#include <assert.h>
#include <string.h>

typedef enum sort_key { BY_GROUP, BY_GROUP_UNLESS_SERIAL, BY_LEVEL, BY_STAGE } sort_key;

ALWAYS_INLINE uint32_t key_of(waiting_call call, sort_key key) {
    if (key == BY_GROUP_UNLESS_SERIAL) return is_serial_level(call.level) ? 0 : call.group;
    return key == BY_GROUP ? call.group : key == BY_LEVEL ? call.level : call.stage;
}

// One stable pass of a radix sort.
ALWAYS_INLINE void sort_pass(machine *m, sort_key key, size_t key_count) {
    window *w = &emitter_of(m)->window;
    ARRAY_RESERVE(m, w->starts, key_count + 1);
    uint32_t *starts = memset(w->starts.items, 0, (key_count + 1) * sizeof *starts);
    waiting_call *from = w->calls.items, *to = w->sorted.items;
    const size_t count = w->calls.count;
    for (size_t i = 0; i < count; i++) starts[key_of(from[i], key) + 1]++;
    for (size_t i = 1; i < key_count; i++) starts[i] += starts[i - 1];
    // Neighbours mostly share a key, whose next place then stays in a register.
    for (size_t i = 0; i < count;) {
        const uint32_t shared = key_of(from[i], key);
        uint32_t place = starts[shared];
        do to[place++] = from[i++];
        while (i < count && key_of(from[i], key) == shared);
        starts[shared] = place;
    }
    w->calls.items = to; // the two have the same capacity
    w->sorted.items = from;
}

static void sort_calls(machine *m) {
    window *w = &emitter_of(m)->window;
    ARRAY_RESERVE(m, w->sorted, w->calls.capacity);
    if (emitter_of(m)->backend) {
        ARRAY_RESERVE(m, w->batched_calls, w->calls.capacity);
        if (emitter_of(m)->shares_wires)
            sort_pass(m, BY_GROUP_UNLESS_SERIAL, w->groups.count);
        else
            sort_pass(m, BY_GROUP, w->groups.count);
        sort_pass(m, BY_LEVEL, w->level_count);
    }
    if (emitter_of(m)->words.stage_count > 0) sort_pass(m, BY_STAGE, MAX_STAGE + 1);
}

static bool share_run(const machine *m, waiting_call a, waiting_call b) {
    return a.stage == b.stage && (a.level == b.level || emitter_of(m)->shares_wires);
}

static bool share_batch(waiting_call a, waiting_call b) {
    return a.group == b.group && a.level == b.level && a.stage == b.stage;
}

// A narrow level is too short for the backend to send for its own operands, which were written long
// ago and in another order.
static void prefetch_calls(const window *w, size_t first, size_t end) {
    enum { CALLS_AHEAD = 16, LINE_BITS = 16, LINES = 3 };
    for (size_t i = MAX(first + CALLS_AHEAD, end); i < MIN(end + CALLS_AHEAD, w->calls.count); i++)
        for (size_t line = 0; line < LINES; line++)
            __builtin_prefetch(w->operands.items + w->calls.items[i].operands + line * LINE_BITS);
}

// Gives one level, or a whole stage if calls may overlap. Returns where the next starts.
static size_t run_calls(machine *m, size_t first) {
    window *w = &emitter_of(m)->window;
    const waiting_call *calls = w->calls.items;
    const pcf_bit *operands = w->operands.items, **listed = w->batched_calls.items;
    size_t next = first, count = w->calls.count;
    w->batches.count = 0;
    while (next < count && share_run(m, calls[next], calls[first])) {
        size_t start = next;
        bool is_serial = emitter_of(m)->shares_wires && is_serial_level(calls[start].level);
        for (size_t end = is_serial ? start + 1 : count;
             next < end && share_batch(calls[next], calls[start]); next++)
            listed[next] = operands + calls[next].operands;
        *ARRAY_ADD(m, w->batches) =
            (pcf_batch){w->groups.items[calls[start].group], next - start, listed + start};
    }
    prefetch_calls(w, first, next);
    const pcf_backend *backend = emitter_of(m)->backend;
    check_callback(
        m, backend->run(backend->state, w->batches.items, w->batches.count, arena_of(m)->error));
    return next;
}

static void run_gates(machine *m, uint32_t stage, size_t *next) {
    const window *w = &emitter_of(m)->window;
    const waiting_call *calls = w->calls.items;
    for (size_t i = *next; i < w->calls.count && calls[i].stage == stage; i++) {
        if (w->groups.items[calls[i].group]->and_count == 0) continue;
        note_message(m, PCF_PARTY_ALICE, PCF_NONE);
        break;
    }
    while (*next < w->calls.count && calls[*next].stage == stage)
        *next = emitter_of(m)->backend ? run_calls(m, *next) : *next + 1;
}

static void give_notice(machine *m) {
    const window *w = &emitter_of(m)->window;
    const pcf_backend *backend = emitter_of(m)->backend;
    uint64_t and_count = 0;
    for (size_t i = 0; i < w->calls.count; i++)
        and_count += w->groups.items[w->calls.items[i].group]->and_count;
    if (and_count > 0)
        check_callback(m, backend->expect(backend->state, and_count, arena_of(m)->error));
}

static void start_next_window(machine *m) {
    window *w = &emitter_of(m)->window;
    const wires *all = &emitter_of(m)->wires;
    const uint64_t facts[] = {w->operands.count, all->tags.count, (uint64_t)all->allowance};
    uint64_t *fingerprint = &emitter_of(m)->costs.fingerprint;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        *fingerprint = (*fingerprint + facts[i]) * UINT64_C(0x9e3779b97f4a7c15);
    w->ready_tag += w->level_count * TAG_LEVEL;
    if (w->ready_tag + WINDOW_LEVELS * TAG_LEVEL >= TAG_STAGE) {
        pcf_clear_tags(m, TAG_STAGE - TAG_LEVEL);
        w->ready_tag = 0;
    }
    emitter_of(m)->costs.windows += w->operands.count > 0;
    emitter_of(m)->costs.operands += w->operands.count;
    w->number++;
    w->level_count = 0;
    w->next_look = MIN(w->next_look, LOOK_OPERANDS);
    w->calls.count = w->operands.count = w->groups.count = 0;
}

void pcf_give_window(machine *m) {
    emitter *e = emitter_of(m);
    window *w = &e->window;
    if (e->backend && w->reserved_wires < e->wires.tags.count) {
        w->reserved_wires = (uint32_t)e->wires.tags.count;
        check_callback(
            m, e->backend->reserve(e->backend->state, w->reserved_wires, arena_of(m)->error));
    }
    bool has_words = e->words.waiting.count > 0;
    pcf_give_inputs(m, has_words);
    if (e->backend && e->backend->expect) give_notice(m);
    if (w->calls.count > 0) sort_calls(m);
    if (has_words) pcf_sort_words(m);
    size_t next_call = 0, next_word = 0;
    for (uint32_t stage = 0; stage <= e->words.stage_count; stage++) {
        run_gates(m, stage, &next_call);
        if (has_words) pcf_exchange_words(m, stage, &next_word);
    }
    assert(next_call == w->calls.count && next_word == e->words.waiting.count);
    pcf_forget_words(m);
    pcf_give_announcements(m);
    start_next_window(m);
}

void pcf_flush(machine *m) {
    const pcf_backend *backend = emitter_of(m)->backend;
    pcf_give_window(m);
    if (backend && backend->pause)
        check_callback(m, backend->pause(backend->state, arena_of(m)->error));
}

// Private work uses up wires without filling the window, and each flush may cost a round trip.
bool pcf_keeps_window(const machine *m) {
    const emitter *e = emitter_of(m);
    if (e->shares_wires) return true; // or the window's whole depth
    return mixes(m) &&
           (e->words.waiting.count > 0 || e->window.operands.count < WINDOW_OPERANDS / 8);
}

void pcf_window_mark(machine *m) {
    const emitter *e = emitter_of(m);
    pcf_mark(m, e->window.operands.items, e->window.operands.count);
    pcf_mark(m, e->words.bits.items, e->words.bits.count);
    pcf_mark(m, e->input_queue.recalled.items, e->input_queue.recalled.count);
    for (int party = 0; party < 2; party++)
        pcf_mark(m, e->input_queue.inputs[party].bits.items,
                 e->input_queue.inputs[party].bits.count);
}
