// Works out for how long a loop's iterations will go on doing the same.
//
// Two iterations are written down as the operands that their instructions had. Whatever differs
// between them may only be added, scaled, compared or used as a place. It then moves by the same
// stride in each iteration, so it can be told when a comparison will turn, a number will wrap, or
// a read will meet data of another kind.
#ifndef PCF_INTERPRETER_RUN_HORIZON_H
#define PCF_INTERPRETER_RUN_HORIZON_H

#include "interpreter/run/sighting.h"
#include "interpreter/run/stand_ins.h"

// `count` sightings of each. Objects with serials over `newest` were made by the iterations.
typedef struct two_iterations {
    const sighting *first, *second;
    size_t count;
    uint64_t newest;
} two_iterations;

// What each iteration writes to an object that is older than the loop.
typedef struct loop_store {
    sweep places;             // in the second
    int64_t stride;           // from one to the next
    growth growth;            // of its value, likewise
    size_t index, last_index; // of its first and last sightings in the second
    bool is_unreduced;
    bool is_certain; // a public number, under no secret condition
    uint64_t word;   // which is this at its lowest place
} loop_store;

// It counts only where what is stored is public.
static inline uint64_t gain_of(const loop_store *store) {
    return (uint64_t)store->growth.low;
}

typedef ARRAY(loop_store) loop_stores;

typedef struct horizon {
    uint64_t iterations; // that follow the second, and are like it
    bool reads_new_input;
    bool is_sloped; // a loop within gets longer or shorter, and so the cost changes evenly
} horizon;

// It also lists the stores, those to the same places as one, in the order of their last sightings.
horizon pcf_find_horizon(machine *m, const two_iterations *seen, loop_stores *stores);

#endif
