// Counts what gmw sends and how long it waits, alike for a real run and for a prediction.
#ifndef PCF_RUNTIME_BACKENDS_GMW_TALLY_H
#define PCF_RUNTIME_BACKENDS_GMW_TALLY_H

#include "libpcf/protocol.h"
#include "runtime/backends/gmw/layer.h"

// Zeroed, it is ready. The arrays have Alice's figure and then Bob's.
typedef struct pcf_tally {
    bool uses_ferret, has_started;
    uint64_t triples_made, triples_taken, triples_expected;
    uint64_t chosen[2]; // transfers that the extension has made
    size_t stocks[2];   // Ferret's, by sender
    uint64_t sent[2];

    // These are the current run's.
    uint64_t gate_bytes, transfer_bytes;
    uint64_t flights[2]; // the longest chain to have arrived, each message waiting for the last
} pcf_tally;

void pcf_tally_message(pcf_tally *tally, pcf_parties sender, uint64_t size);
void pcf_tally_reveal(pcf_tally *tally, pcf_parties recipients, size_t count);

// Counts the base OTs and the bases of Ferret, the first time.
void pcf_tally_start(pcf_tally *tally);

void pcf_tally_transfers(pcf_tally *tally, pcf_parties chooser, uint64_t count);
void pcf_tally_expect(pcf_tally *tally, uint64_t and_count);

// Counts the layer, and whatever must be made for its triples.
void pcf_tally_layer(pcf_tally *tally, const pcf_layer *layer);

// What a count has extrapolated, and so not given to the backend.
typedef struct pcf_skipped_work {
    uint64_t and_gates, layer_bytes;
    uint64_t choices[2], message_bytes[2];
} pcf_skipped_work;

// Counts its bytes, and not its rounds.
void pcf_tally_skipped(pcf_tally *tally, const pcf_skipped_work *work);

// Sets the round trips and the bytes by kind of the run that has ended, and starts the next.
void pcf_tally_itemize(pcf_tally *tally, const pcf_workload *workload, pcf_traffic *traffic);

#endif
