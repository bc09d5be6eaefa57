// New secrets that stand in for those which a count's skipped iterations would have made.
//
// Each is made like a model, with any work that the model has put off, so whatever uses it later
// costs the same. A long stretch of memory gets them only as its pages are used: its object then
// fetches pages as an input does, but has no owner.
#ifndef PCF_INTERPRETER_RUN_STAND_INS_H
#define PCF_INTERPRETER_RUN_STAND_INS_H

#include "interpreter/io/layout.h"
#include "interpreter/memory/target.h"
#include "interpreter/run/sweep.h"
#include "interpreter/workers/crew.h"

// Of the ends of a range.
typedef struct growth {
    int128 low, high;
} growth;

// Of a secret pointer that has one secret index, the target with that. Null for any other value.
target *pcf_indexed_target(const value *v);

// The range of a secret number, or the offsets of such a target. Unbounded for anything else.
range pcf_spread_of(const value *v);

// A secret that whoever knows `model` knows, or `model` itself if it does not grow. It is reduced.
datum pcf_widened(machine *m, datum model, growth by, uint32_t width);

static inline datum with_gain(datum d, uint64_t gain, uint32_t width) {
    return is_word(d) ? (datum){(d.word + gain) & low_mask(MIN(width, 64)), d.value} : d;
}

// A new secret like `model`, or else `model` itself.
datum pcf_stand_in_for(machine *m, datum model);

// Gives each place one, or a public model with the place's gain. It has safe points.
void pcf_fill_sweep(machine *m, const sweep *places, datum model);

// One that has been put off.
typedef struct fill {
    sweep places;
    datum model;     // which it owns
    pcf_letter sent; // the model as a worker got it from the leader, or else empty
} fill;

// Those of an object, oldest first.
typedef struct fills {
    uint64_t sent_version; // of the object, when the leader last paid for sending them
    ARRAY(fill) all;
} fills;

// Null if it has none. They move when another is put off.
fills *pcf_fills_of(const machine *m, const object *o);

// Puts it off, whatever its size, and leaves the pages that are there alone.
void pcf_defer_fill(machine *m, object *o, const fill *f);

// As pcf_find_piece, for the model of a stand-in that is still to be made. 0 unless one starts
// there.
uint32_t pcf_foresee_stand_in(const machine *m, const object *o, uint32_t offset, uint32_t end,
                              datum *found);

// Of each large output whose pages have not all been made, opens some of those and counts the rest
// as alike. pcf_open_outputs then leaves them all out.
void pcf_sample_outputs(machine *m, placed_parameters all, pcf_bit has_faulted);

#endif
