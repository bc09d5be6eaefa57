// Chooses the protocol that takes the least time on a job's link, by counting the job under each.
// A plan follows from the program, the public inputs and the options alone.
#ifndef PCF_RUNTIME_SESSION_PLAN_H
#define PCF_RUNTIME_SESSION_PLAN_H

#include "interpreter/job.h"
#include "runtime/session/timing.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PCF_MAX_CANDIDATES = 3 };

typedef enum pcf_count_ending {
    PCF_NOT_COUNTED, // it could not have won, or an earlier count failed
    PCF_COUNTED,
    PCF_COUNTED_TO_REVEAL,
    PCF_COUNTED_TO_LOSS, // until it took longer than an earlier one does in all
    PCF_COUNT_FAILED,
} pcf_count_ending;

// Its figures are those of the part that was counted.
typedef struct pcf_candidate {
    const pcf_protocol *protocol;
    pcf_count_ending ending;
    pcf_costs costs;
    pcf_traffic traffic; // Alice's
    pcf_timing time;
} pcf_candidate;

// The first candidate is the one to take if nothing better is known.
typedef struct pcf_plan {
    pcf_candidate candidates[PCF_MAX_CANDIDATES];
    size_t count, chosen;
    uint64_t counting_time; // predicted, in microseconds
    bool is_extrapolated;   // some of the figures
} pcf_plan;

// Whether there is more than one candidate. `given` is null if the backend is to be chosen too.
bool pcf_has_choice(const pcf_protocol *given, pcf_link_speed link);

// A plan that has counted nothing, and so takes the first.
pcf_plan pcf_list_candidates(const pcf_protocol *given, pcf_link_speed link);

// It leaves the job alone. A count that fails is left for the run to report.
pcf_plan pcf_make_plan(const pcf_protocol *given, const pcf_job *job);

static inline const pcf_candidate *pcf_chosen(const pcf_plan *plan) {
    return &plan->candidates[plan->chosen];
}

// "ferret" or "softspoken", or null for a plug-in.
const char *pcf_name_transfers(const pcf_protocol *protocol);

#ifdef __cplusplus
}
#endif
#endif
