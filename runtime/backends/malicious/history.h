// Brings back input bits that have entered, from little more than a bit of memory for each.
//
// A mask follows from this party's seeds and from the choices that the peer sent for it. Those are
// long, so only their SHA-256 is kept, and the peer sends them again. The masked bit is kept
// itself.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_HISTORY_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_HISTORY_H

#include "runtime/backends/malicious/circuit.h"

// Inputs are recalled in whole strips.
enum {
    PCF_STRIP_BLOCKS = PCF_STREAM_STEP,
    PCF_STRIP_BITS = PCF_STRIP_BLOCKS * PCF_SOFT_BLOCK_ROWS
};

// Zeroed, it is empty.
typedef struct pcf_history {
    pcf_room lots, strips;
    size_t lot_count, strip_count;
    pcf_room own_choices; // for the strips being recalled
    pcf_share_store remade;
} pcf_history;

// For a chunk's new inputs: as soon as their masks have been made from `span`, and then once they
// have their masked bits.
PCF_MUST_CHECK pcf_status pcf_note_choices(pcf_history *history, pcf_masked_circuit *circuit,
                                           pcf_soft_span span, pcf_error *error);
void pcf_note_masked_inputs(pcf_history *history, const pcf_masked_circuit *circuit);

// Gives the chunk's recalled inputs the masks and masked bits that they had, in one flight.
PCF_MUST_CHECK pcf_status pcf_recall_inputs(pcf_history *history, const pcf_mint *mint,
                                            pcf_masked_circuit *circuit, pcf_error *error);

void pcf_history_free(pcf_history *history);

#endif
