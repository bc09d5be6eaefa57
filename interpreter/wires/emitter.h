// The layer that turns operations on bits into calls of the backend.
//
// Both parties must make their gates in the same order, whichever compiler built them. C leaves the
// order of a call's arguments open, so at most one argument of any call may make gates or wires.
#ifndef PCF_INTERPRETER_WIRES_EMITTER_H
#define PCF_INTERPRETER_WIRES_EMITTER_H

#include "interpreter/base/arena.h"
#include "interpreter/base/integers.h"
#include "interpreter/base/lanes.h"
#include "interpreter/wires/costs.h"
#include "interpreter/wires/flush.h"
#include "interpreter/wires/gadget_cache.h"
#include "interpreter/wires/gates.h"
#include "interpreter/wires/input_queue.h"
#include "interpreter/wires/prices.h"
#include "interpreter/wires/wires.h"
#include "interpreter/wires/words.h"
#include "libpcf/link.h"
#include "libpcf/tasks.h"

#include <assert.h>

typedef enum work_mode {
    WORK_GATES,
    WORK_SHADOWED, // the same gates, but a party also works out what it alone could
    WORK_MIXED,
} work_mode;

typedef struct emitter {
    arena arena;
    const pcf_backend *backend; // null when counting or tracing
    pcf_parties here;
    work_mode mode;
    bool shares_wires;      // inputs are free, and each layer of ANDs takes a round
    bool distrusts;         // a party might cheat
    pcf_outliner *outliner; // null if the backend takes no tasks
    pcf_link_speed link;
    wires wires;
    window window;
    input_queue input_queue;
    pcf_costs costs;
    uint64_t other_work; // in gates, roughly: what is not among the costs' own
    bool bob_spoke_last;
    bool is_profiling;
    uint32_t charged; // in place of the running instruction's site, unless PCF_NONE
    ARRAY(pcf_site) sites;
    gadget_cache gadgets;
    row_gadgets rows;
    words words;
    prices prices;

    // Marks every live bit, and returns how many places it had to look in.
    size_t (*mark_roots)(machine *m);
    // Leaves none of Bob's bits announced and not yet input.
    void (*settle_readahead)(machine *m);
    // While profiling. It may add to `sites`.
    uint32_t (*running_site)(machine *m);
} emitter;

static inline emitter *emitter_of(const machine *m) {
    return (emitter *)m;
}

// Wires may be collected here: a bit that is in no value, and that no module marks, dies.
static inline void safe_point(machine *m) {
    if (emitter_of(m)->wires.allowance < 0) pcf_collect_wires(m);
}

// Sets both `bits` and `copy`, which may be the same.
ALWAYS_INLINE void take_wires(machine *m, wire_run *run, pcf_bit *bits, pcf_bit *copy, size_t count,
                              uint32_t tag) {
    wires *w = &emitter_of(m)->wires;
    assert(count > 0 && count <= run->count);
    const uint32_t first = run->first;
    *run = (wire_run){first + (uint32_t)count, run->count - (uint32_t)count};
    w->allowance -= (int64_t)count;
    uint32_t *tags = w->tags.items + first;
    if (count < LANES) {
#pragma GCC unroll 1
        for (uint32_t i = 0; i < count; i++) {
            tags[i] = tag;
            bits[i] = copy[i] = (first + i) << 1;
        }
        return;
    }
    const lanes start = (lanes){0, 2, 4, 6} + (first << 1);
    lanes next = start;
    const size_t last = count - LANES;
#pragma GCC unroll 1
    for (size_t i = 0; i < last; i += LANES, next += 2 * LANES) {
        store_lanes(tags + i, all_lanes(tag));
        store_lanes(bits + i, next);
        store_lanes(copy + i, next);
    }
    store_lanes(tags + last, all_lanes(tag));
    store_lanes(bits + last, start + (uint32_t)(2 * last));
    store_lanes(copy + last, start + (uint32_t)(2 * last));
}

// Whether these, at least LANES, are neighbouring wires with one tag, as a call's outputs are.
ALWAYS_INLINE bool is_run(const machine *m, const pcf_bit *bits, size_t count) {
    const uint32_t first = pcf_bit_wire(bits[0]);
    if (pcf_bit_wire(bits[count - 1]) - first != count - 1) return false;
    const uint32_t *tags = emitter_of(m)->wires.tags.items + first;
    const size_t last = count - LANES;
    lanes wanted = (lanes){0, 1, 2, 3} + first;
    lanes strays = (load_lanes(bits + last) >> 1 ^ (wanted + (uint32_t)last)) |
                   (load_lanes(tags + last) ^ tags[0]);
#pragma GCC unroll 1
    for (size_t i = 0; i < last; i += LANES, wanted += LANES)
        strays |= (load_lanes(bits + i) >> 1 ^ wanted) | (load_lanes(tags + i) ^ tags[0]);
    return zero_lanes(strays) == ALL_LANES;
}

// Where to put a call's inputs. There is room for one more.
static inline pcf_bit *begin_call(machine *m, const gadget *callee) {
    window *w = &emitter_of(m)->window;
    if (w->calls.count >= w->most_calls ||
        w->operands.count + callee->input_count + callee->output_count >= w->next_look)
        pcf_make_room(m, callee);
    return w->operands.items + w->operands.count;
}

#endif
