// Copies inputs and gadget calls into one straight list of gates, so that a chunk of any depth
// takes the same few round trips. Its gates are over *places*: the wires, and then the gadgets'
// slots.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_CHUNK_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_CHUNK_H

#include "libpcf/backend.h"
#include "runtime/base/crypto.h"

enum { PCF_CHUNK_GATES = 1 << 18, PCF_CHUNK_INPUTS = 1 << 16, PCF_MOST_STEP_ANDS = 64 };

// As a pcf_step, after some inputs. An input's gate has 0 for Alice or 1 for Bob on the left, and
// on the right its number among that party's. An XOR may have its left operand negated.
typedef struct pcf_chunk_step {
    uint32_t input_count, xor_count, and_count;
} pcf_chunk_step;

typedef struct pcf_chunk {
    // Runs the chunk when it is full. It must then call pcf_chunk_clear.
    pcf_status (*run)(void *state, pcf_error *error);
    void *state;
    size_t most_ands;

    size_t wire_count, place_count;
    pcf_gate *gates;
    pcf_chunk_step *steps;
    size_t gate_count, step_count, and_count;
    size_t input_counts[2]; // Alice's and Bob's
    uint8_t *own_inputs;    // a byte for each
    bool step_takes_ands;   // the next AND is independent of those in the last step
    pcf_buffer slots;       // the bit that each slot of the calls being copied stands for
} pcf_chunk;

// Sets all but the first three fields of a zeroed chunk. It must be closed after a failure too.
PCF_MUST_CHECK pcf_status pcf_chunk_open(pcf_chunk *chunk, pcf_error *error);
void pcf_chunk_close(pcf_chunk *chunk);

void pcf_chunk_clear(pcf_chunk *chunk, size_t most_ands);

// These take the arguments of a pcf_backend's `reserve`, `input` and `run`.
void pcf_chunk_reserve(pcf_chunk *chunk, size_t wire_count);
PCF_MUST_CHECK pcf_status pcf_chunk_add_inputs(pcf_chunk *chunk, pcf_parties owner,
                                               const pcf_bit *bits, size_t count,
                                               const uint8_t *values, pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_chunk_add_batch(pcf_chunk *chunk, const pcf_batch *batch,
                                              pcf_error *error);

#endif
