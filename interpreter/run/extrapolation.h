// Lets a long count skip the iterations of a loop that cost the same. No other run does.
//
// A loop is watched for two iterations, which tells how many more are alike (horizon.h). Most of
// those are then skipped (stretch.h). A loop within is skipped in the same way meanwhile.
#ifndef PCF_INTERPRETER_RUN_EXTRAPOLATION_H
#define PCF_INTERPRETER_RUN_EXTRAPOLATION_H

#include "interpreter/run/machine.h"

static inline bool may_extrapolate(const machine *m) {
    return pcf_count_steps(&emitter_of(m)->costs, emitter_of(m)->shares_wires) > m->exact_steps;
}

// Runs a `repeat`, and gives the next instruction.
const instruction *pcf_end_iteration(machine *m, const instruction *repeat);

// Whether a loop that workers could divide must stay with this one, to be watched.
bool pcf_keeps_loops_whole(machine *m);

// Runs until an instruction that the dispatch loop must do, while `m->is_watching`.
const instruction *pcf_watch_frame(machine *m, const instruction *in);

#endif
