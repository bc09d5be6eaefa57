// Authenticated half-gates (Katz, Ranellucci, Rosulek and Wang, Crypto 2018): figures 18 to 20.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_GARBLING_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_GARBLING_H

#include "runtime/backends/malicious/circuit.h"

// Garbles or evaluates a chunk whose masks are ready, and checks every AND. Both parties then have
// the right masked bit of each place.
PCF_MUST_CHECK pcf_status pcf_run_gates(pcf_masked_circuit *self, pcf_error *error);

#endif
