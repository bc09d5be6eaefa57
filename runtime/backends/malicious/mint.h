// Makes authenticated shares of random bits, by a correlated OT in each direction. With two parties
// that is all of figure 13, whose checks only compare what a party has done with different peers.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_MINT_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_MINT_H

#include "runtime/backends/malicious/shares.h"
#include "runtime/ot/soft_spoken.h"

// Zeroed, it is ready to be started. The caller wipes it.
typedef struct pcf_mint {
    pcf_soft_party party;
    uint64_t made, used_blocks;
} pcf_mint;

// What each party sends, and in how many flights.
enum { PCF_MINT_START_FLIGHTS = 4, PCF_MINT_FLIGHTS = 3 };
size_t pcf_mint_start_bytes(void);
size_t pcf_mint_bytes(size_t count);

// How many it makes when asked for `count`.
static inline size_t pcf_mint_count(size_t count) {
    return (count + PCF_TILE_ROWS - 1) / PCF_TILE_ROWS * PCF_TILE_ROWS;
}

PCF_MUST_CHECK pcf_status pcf_mint_start(pcf_mint *mint, pcf_dialogue *dialogue, pcf_error *error);

// Where the next `count` will come from.
static inline pcf_soft_span pcf_mint_span(const pcf_mint *mint, size_t count) {
    return (pcf_soft_span){mint->used_blocks, pcf_mint_count(count), true};
}

// Replaces what `store` holds. It leaves the peer's choices in the dialogue's `peers`.
PCF_MUST_CHECK pcf_status pcf_mint_shares(pcf_mint *mint, pcf_dialogue *dialogue, size_t count,
                                          pcf_share_store *store, pcf_error *error);

// These two make part of an earlier span again, with no check. The first gives this party's choices
// for it, which last until the dialogue's next step. The second needs the very choices that the
// peer sent for it then, and PCF_STREAM_STEP blocks of room after them. Both overwrite `store`.
PCF_MUST_CHECK pcf_status pcf_mint_choices_again(const pcf_mint *mint, pcf_dialogue *dialogue,
                                                 pcf_soft_span span, pcf_share_store *store,
                                                 const void **choices, pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_mint_shares_again(const pcf_mint *mint, pcf_dialogue *dialogue,
                                                pcf_soft_span span, const void *peers_choices,
                                                pcf_share_store *store, pcf_error *error);

#endif
