// New secrets that stand in for those which a count's skipped iterations would have made.
//
// Each is made like a model, with any work that the model has put off, so whatever uses it later
// costs the same. A long stretch of memory gets them only as its pages are used: its object then
// fetches pages as an input does, but has no owner.
#ifndef PCF_INTERPRETER_RUN_STAND_INS_H
#define PCF_INTERPRETER_RUN_STAND_INS_H

#include "interpreter/io/layout.h"
#include "interpreter/run/sweep.h"

// Of the ends of a range.
typedef struct growth {
    int128 low, high;
} growth;

// A secret that whoever knows `model` knows, or `model` itself if it does not grow. It is reduced.
datum pcf_widened(machine *m, datum model, growth by, uint32_t width);

// Gives each place one. It has safe points.
void pcf_fill_sweep(machine *m, const sweep *places, datum model);

// Of each large output whose pages have not all been made, opens some of those and counts the rest
// as alike. pcf_open_outputs then leaves them all out.
void pcf_sample_outputs(machine *m, placed_parameters all, pcf_bit has_faulted);

#endif
