// What the gmw backend would send: exactly, unless the count skips iterations.
#ifndef PCF_RUNTIME_BACKENDS_GMW_PREDICT_H
#define PCF_RUNTIME_BACKENDS_GMW_PREDICT_H

#include "interpreter/wires/costs.h"
#include "runtime/backends/gmw/tally.h"
#include "runtime/backends/gmw/wave.h"

PCF_MUST_CHECK pcf_status pcf_gmw_predict(const pcf_workload *workload, pcf_traffic *traffic,
                                          pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_gmw_predict_with_ferret(const pcf_workload *workload,
                                                      pcf_traffic *traffic, pcf_error *error);

// Called after each layer. A failure ends the dry run.
typedef pcf_status (*pcf_layer_watcher)(void *state, pcf_error *error);

// A backend with no party, which measures a run over SoftSpoken and over Ferret at once.
typedef struct pcf_dry_run {
    pcf_wave wave;
    uint8_t *shares;
    pcf_tally tallies[2];                      // by `uses_ferret`
    uint64_t choices[2], message_bytes[2];     // Alice's and Bob's
    uint64_t layer_bytes, metered_layer_bytes; // that each party sends
    pcf_meter meter;
    pcf_layer_watcher watcher;
    void *watcher_state;
} pcf_dry_run;

// `watcher` may be null. The dry run must not move until it has been ended.
pcf_backend pcf_dry_run_begin(pcf_dry_run *dry_run, pcf_layer_watcher watcher, void *state);
void pcf_dry_run_end(pcf_dry_run *dry_run);

// Alice's so far. The workload gives the bytes by kind, and any work that a count has skipped.
pcf_traffic pcf_dry_run_traffic(const pcf_dry_run *dry_run, bool uses_ferret,
                                const pcf_workload *workload);

#endif
