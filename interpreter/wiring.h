// Runs a program as a circuit with loose ends. No party is here and nothing is opened: the backend
// gets the gates, and the caller is told which wires are the inputs and the outputs.
#ifndef PCF_INTERPRETER_WIRING_H
#define PCF_INTERPRETER_WIRING_H

#include "interpreter/job.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pcf_wiring {
    void *state;

    // `bits` are new wires, which the backend may not have reserved yet, for the bits of one scalar
    // from `first_bit` of the parameter's image. They may run on into its sign extension. A bit
    // comes as often as it is fetched, which may be never.
    pcf_status (*input)(void *state, uint32_t parameter, uint64_t first_bit, const pcf_bit *bits,
                        size_t count, pcf_error *error);

    // The same for the next bits of a party's share of pcf_random.
    pcf_status (*random)(void *state, pcf_parties party, const pcf_bit *bits, size_t count,
                         pcf_error *error);

    // A whole output: the bits of its scalars in order, with no padding or extension. They may be
    // public, negated or repeated. The backend has been given their gates, as for `failure`.
    pcf_status (*output)(void *state, uint32_t parameter, const pcf_bit *bits, size_t count,
                         pcf_error *error);

    // A secret bit that is 1 after a fault, or a failed assert or bound. A run would open it here.
    pcf_status (*failure)(void *state, pcf_bit bit, pcf_error *error);
} pcf_wiring;

// Makes the gates that pcf_job_count counts. It needs the same inputs, and fails where that does.
// The backend's `reveal` is never called.
PCF_MUST_CHECK pcf_status pcf_job_wire(pcf_job *job, const pcf_backend *backend,
                                       const pcf_wiring *wiring, pcf_error *error);

#ifdef __cplusplus
}
#endif
#endif
