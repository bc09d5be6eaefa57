// Checks that the online phase follows the setup phase gate for gate, whatever the versions say.
//
// Each phase keeps a digest of its calls, and the XOR of the labels that its ANDs lead to. The
// evaluator's XOR is the garbler's, or that plus the offset, only if both numbered and hashed the
// gates alike. So for each opening Alice makes a seal of the digest with each of the two, and Bob
// opens nothing until he has matched one. This is against mistakes, and not against a cheat.
#ifndef PCF_RUNTIME_BACKENDS_PREPARED_GUARD_H
#define PCF_RUNTIME_BACKENDS_PREPARED_GUARD_H

#include "runtime/backends/garbling/engine.h"

// By the colour of the XOR.
typedef struct pcf_seals {
    uint64_t of[2];
} pcf_seals;

typedef struct pcf_guard {
    struct XXH3_state_s *calls;
    pcf_block128 label_sum;
} pcf_guard;

// Zeroed, it is ready to be started or freed.
PCF_MUST_CHECK pcf_status pcf_guard_start(pcf_guard *self, pcf_error *error);
void pcf_guard_free(pcf_guard *self);

// For an input or an opening.
void pcf_guard_note_bits(pcf_guard *self, pcf_parties parties, const pcf_bit *bits, size_t count);

// Once the engine has run them.
void pcf_guard_note_batches(pcf_guard *self, const pcf_engine *engine, const pcf_batch *batches,
                            size_t count);

// Sets the seal for the XOR, or for that plus the offset, and leaves the other.
PCF_MUST_CHECK pcf_status pcf_guard_seal(const pcf_guard *self, const pcf_engine *engine,
                                         bool is_offset, pcf_seals *seals, pcf_error *error);

#endif
