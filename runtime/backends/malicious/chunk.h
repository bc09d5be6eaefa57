// Copies inputs and gadget calls into one straight list of gates, so that a chunk of any depth
// takes the same few round trips. Its gates are over *places*: the wires, and then the gadgets'
// slots.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_CHUNK_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_CHUNK_H

#include "libpcf/backend.h"
#include "runtime/backends/malicious/room.h"

enum {
    PCF_CHUNK_GATES = 1 << 18,
    PCF_CHUNK_INPUTS = 1 << 16,
    PCF_CHUNK_RECALLS = 256,
    PCF_MOST_STEP_ANDS = 64,
    PCF_RECALLED = 2, // the source of an input that is neither Alice's new one, 0, nor Bob's, 1
};

// Some input bits of earlier chunks, by their numbers among all of that party's.
typedef struct pcf_recall {
    size_t party, count;
    uint64_t first;
} pcf_recall;

// As a pcf_step, after some inputs. An input's gate has its source on the left, and on the right
// its number among the chunk's from that source. An XOR may have its left operand negated.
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
    size_t input_counts[3];     // by source
    uint64_t earlier_inputs[2]; // each party's, in the chunks before
    uint8_t *own_inputs;        // a byte for each
    pcf_recall recalls[PCF_CHUNK_RECALLS];
    size_t recall_count;
    bool step_takes_ands; // the next AND is independent of those in the last step
    pcf_room slots;       // the bit that each slot of the calls being copied stands for
} pcf_chunk;

static inline size_t pcf_new_input_count(const pcf_chunk *chunk) {
    return chunk->input_counts[0] + chunk->input_counts[1];
}

static inline size_t pcf_input_count(const pcf_chunk *chunk) {
    return pcf_new_input_count(chunk) + chunk->input_counts[PCF_RECALLED];
}

// Sets all but the first three fields of a zeroed chunk. It must be closed after a failure too.
PCF_MUST_CHECK pcf_status pcf_chunk_open(pcf_chunk *chunk, pcf_error *error);
void pcf_chunk_close(pcf_chunk *chunk);

void pcf_chunk_clear(pcf_chunk *chunk, size_t most_ands);

// These take the arguments of a pcf_backend's `reserve`, `input`, `recall` and `run`.
void pcf_chunk_reserve(pcf_chunk *chunk, size_t wire_count);
PCF_MUST_CHECK pcf_status pcf_chunk_add_inputs(pcf_chunk *chunk, pcf_parties owner,
                                               const pcf_bit *bits, size_t count,
                                               const uint8_t *values, pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_chunk_add_recall(pcf_chunk *chunk, pcf_parties owner, uint64_t first,
                                               const pcf_bit *bits, size_t count, pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_chunk_add_batch(pcf_chunk *chunk, const pcf_batch *batch,
                                              pcf_error *error);

#endif
