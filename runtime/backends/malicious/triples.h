// A bank of authenticated triples, with c = a AND b, and a random mask to go with each. They are
// made in batches: leaky triples (figure 15), which are then combined in buckets (figure 16).
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_TRIPLES_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_TRIPLES_H

#include "runtime/backends/malicious/mint.h"

enum { PCF_LARGEST_BATCH = 1 << 15, PCF_BATCH_FLIGHTS = PCF_MINT_FLIGHTS + 6 };

typedef struct pcf_batch_plan {
    size_t count, bucket_size;
} pcf_batch_plan;

// For `needed` more triples, when `made` have been used up.
pcf_batch_plan pcf_plan_batch(uint64_t needed, uint64_t made);

static inline size_t pcf_shares_in_batch(pcf_batch_plan plan) {
    return (3 * plan.bucket_size + 1) * plan.count;
}

// What each party sends.
size_t pcf_batch_bytes(pcf_batch_plan plan);

typedef struct pcf_triple_run {
    pcf_shares a, b, c, masks;
} pcf_triple_run;

// Zeroed, it is empty.
typedef struct pcf_bank {
    pcf_share_store store;
    pcf_batch_plan plan;
    size_t left;
    uint64_t made, leaky_made;
    pcf_room sums, corrections, packed, differences;
} pcf_bank;

// Gives `count` triples that no other call gives. It makes a batch if none is left, so `count` must
// be at most those that are, or else PCF_LARGEST_BATCH. They last until the next call.
PCF_MUST_CHECK pcf_status pcf_bank_take(pcf_bank *bank, pcf_mint *mint, pcf_dialogue *dialogue,
                                        size_t count, pcf_triple_run *taken, pcf_error *error);

void pcf_bank_free(pcf_bank *bank);

#endif
