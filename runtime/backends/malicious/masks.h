// The part of authenticated garbling that works on masks, and is alike for both parties.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_MASKS_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_MASKS_H

#include "runtime/backends/malicious/circuit.h"

// Steps 3 and 8: gives the chunk's new inputs, whose masks are there, their masked bits.
PCF_MUST_CHECK pcf_status pcf_mask_inputs(pcf_masked_circuit *self, pcf_error *error);

// Step 9, for those and the recalled ones.
PCF_MUST_CHECK pcf_status pcf_label_inputs(pcf_masked_circuit *self, pcf_error *error);

// Steps 4a and 5: takes the masks through the chunk, and multiplies those of each AND's operands.
PCF_MUST_CHECK pcf_status pcf_mask_gates(pcf_masked_circuit *self, pcf_error *error);

// Step 14, with the arguments of a pcf_backend's `reveal`. Every chunk must have been checked.
PCF_MUST_CHECK pcf_status pcf_unmask(pcf_masked_circuit *self, pcf_parties recipients,
                                     const pcf_bit *bits, size_t count, uint8_t *values,
                                     pcf_error *error);

#endif
