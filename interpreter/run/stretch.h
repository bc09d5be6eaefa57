// A stretch of a loop's iterations that are known to be alike. Some are measured, and then a
// multiple of those is skipped: their costs are added, counters move on, sums get the range that
// they would have had, and stand-ins go where they would have stored. That is repeated as sums
// widen.
//
// Gates cost the same wherever they run, so a few iterations will do. Words, and the layers of
// shared wires, come in *lumps*: their costs depend on what else is in the window, and arise when
// that ends. There the measuring disturbs nothing, and lasts from the end of one lump to another's.
//
// On a slope, half of a skip is paid at the cost of the sample before it, and half at the next
// one's.
#ifndef PCF_INTERPRETER_RUN_STRETCH_H
#define PCF_INTERPRETER_RUN_STRETCH_H

#include "interpreter/run/horizon.h"
#include "interpreter/run/sample.h"

typedef enum stretch_phase { PASSING, AWAITING_REVIEW, AWAITING_LUMP, MEASURING } stretch_phase;

typedef struct lump_mark {
    uint64_t window, settlements, open_terms, steps;
} lump_mark;

// What Bob works out alone enters with a round trip for each window. Once enough of those have been
// seen, their rate serves, and samples need not wait for windows.
typedef struct feeding {
    const instruction *repeat;       // of its loop
    uint64_t waits, gates;           // the private ones
    uint64_t last_waits, last_gates; // in the costs
    uint64_t spare;                  // what the last sum of waits left over, times the gates
} feeding;

// Zeroed it is ready, and it can be used again.
typedef struct stretch {
    stretch_phase phase;
    uint64_t start, end, measured_from; // iterations
    uint64_t length;                    // of one, in effort
    uint64_t growth;
    uint64_t first_and, last_gates, last_measured;
    sample sample;
    bool is_second_try, is_nested, is_sloped;
    int64_t unpaid; // iterations, of those that have been skipped
    loop_stores stores;
    ARRAY(struct carried) carried;
    ARRAY(struct stream) streams;

    feeding *feeding; // null unless it has such work

    bool has_lumps;
    lump_mark last_lump;
    uint64_t windows; // in the sample
    uint64_t lumpy_work;
} stretch;

// Instructions, and more for those such as a sort that do much.
static inline uint64_t effort_of(const pcf_costs *costs) {
    return costs->instructions + costs->values / 8;
}

// It changes whenever there is such work.
uint64_t pcf_lumpy_work(const machine *m);

// The caller has set `start`, `length`, `stores`, `feeding` and `has_lumps`. The sightings of each
// iteration begin with the parameters of `repeat`. False if the stretch would be too short.
bool pcf_begin_stretch(machine *m, stretch *s, const instruction *repeat,
                       const two_iterations *seen, horizon h);

// After each iteration of it. Returns how many more have been skipped.
uint64_t pcf_continue_stretch(machine *m, stretch *s, uint64_t iterations);

#endif
