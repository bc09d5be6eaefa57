// What a party holds of the places, and of the chunk that is running.
//
// A place's value is a random *mask*, of which the parties have authenticated shares, XOR a *masked
// bit*, which both come to know. Alice has the label for a masked bit of 0, and Bob that for the
// real one. A negation flips the masked bit. Place 0 is all zeros.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_CIRCUIT_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_CIRCUIT_H

#include "runtime/backends/malicious/chunk.h"
#include "runtime/backends/malicious/triples.h"

typedef struct pcf_masked_circuit {
    pcf_dialogue dialogue;
    pcf_chunk chunk;
    uint64_t and_count; // before this chunk

    // By place.
    size_t place_capacity;
    pcf_share_store masks;
    pcf_room labels, masked;

    // By input of the chunk: Alice's, Bob's, and then the recalled ones.
    pcf_share_store input_masks;
    pcf_room input_labels, masked_inputs;

    // By AND of the chunk. Those of operands have all the left ones, and then the right.
    pcf_triple_run triples; // c becomes the product of the operands' masks, plus the output's
    pcf_share_store operand_masks;
    pcf_room operand_bits, gate_labels, masked_gates;
} pcf_masked_circuit;

static inline size_t pcf_input_number(const pcf_chunk *chunk, pcf_gate input) {
    const size_t firsts[] = {0, chunk->input_counts[0], pcf_new_input_count(chunk)};
    return firsts[input.left] + input.right;
}

#endif
