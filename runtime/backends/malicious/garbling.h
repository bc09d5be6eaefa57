// Authenticated half-gates (Katz, Ranellucci, Rosulek and Wang, Crypto 2018): figures 18 to 20.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_GARBLING_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_GARBLING_H

#include "runtime/backends/malicious/circuit.h"

// What Bob sends before his masked bits.
typedef struct pcf_gate_claim {
    uint8_t label_hash[PCF_SHA256_SIZE];
    pcf_block128 challenge;
} pcf_gate_claim;

// Garbles or evaluates a chunk whose masks are ready, and checks every AND. Both parties then have
// the right masked bit of each place.
PCF_MUST_CHECK pcf_status pcf_run_gates(pcf_masked_circuit *self, pcf_error *error);

#endif
