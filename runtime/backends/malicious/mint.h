// Makes authenticated shares of random bits, by a correlated OT in each direction. With two parties
// that is all of figure 13, whose checks only compare what a party has done with different peers.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_MINT_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_MINT_H

#include "runtime/backends/malicious/shares.h"
#include "runtime/ot/soft_spoken.h"

// Zeroed, it is ready to be started. The caller wipes it.
typedef struct pcf_mint {
    pcf_soft_side chooser, holder;
    uint64_t made;
} pcf_mint;

// What each party sends, and in how many flights.
enum { PCF_MINT_START_FLIGHTS = 4, PCF_MINT_FLIGHTS = 3 };
size_t pcf_mint_start_bytes(void);
size_t pcf_mint_bytes(size_t count);

// How many it makes when asked for `count`.
static inline size_t pcf_mint_count(size_t count) {
    return (count + PCF_TILE_ROWS - 1) / PCF_TILE_ROWS * PCF_TILE_ROWS;
}

PCF_MUST_CHECK pcf_status pcf_mint_start(pcf_mint *mint, pcf_stream_adder add_streams,
                                         pcf_dialogue *dialogue, pcf_error *error);

// Replaces what `store` holds.
PCF_MUST_CHECK pcf_status pcf_mint_shares(pcf_mint *mint, pcf_dialogue *dialogue, size_t count,
                                          pcf_share_store *store, pcf_error *error);

#endif
