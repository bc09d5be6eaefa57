// Correlated OTs from the leaves of trees.h: SoftSpoken (Roy, Crypto 2022) with k = 4, in both
// directions at once.
//
// As the *chooser*, a party gets a random bit and a MAC for each transfer. Its peer, who *holds* an
// offset, gets a key: that MAC XOR the bit times the offset. The chooser sends 31 bits a transfer,
// and then proves that it used the same bits with every tree. The caller carries the messages.
//
// This is the rest of figure 9, and figure 10, of the specification that docs/security.md names.
#ifndef PCF_RUNTIME_OT_SOFT_SPOKEN_H
#define PCF_RUNTIME_OT_SOFT_SPOKEN_H

#include "runtime/ot/transpose.h"
#include "runtime/ot/trees.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pcf_soft_party {
    pcf_leaves planted, regrown;
    pcf_block128 offset;
    pcf_stream_adder add_streams;
} pcf_soft_party;

enum { PCF_SOFT_BLOCK_ROWS = 128 }; // the transfers that use one block of each stream

// Some transfers in each direction. They follow from where they lie in the streams and from the
// peer's message, so any whole tiles of them can be made again.
typedef struct pcf_soft_span {
    uint64_t first_block;
    size_t count;    // a multiple of PCF_TILE_ROWS
    bool is_checked; // it then ends with 128 more transfers, which only mask the proof
} pcf_soft_span;

// The blocks of a string with a bit for each transfer.
static inline size_t pcf_soft_string_blocks(pcf_soft_span span) {
    return span.count / PCF_SOFT_BLOCK_ROWS + span.is_checked;
}

// A chooser's message is a string for each tree but the first.
static inline size_t pcf_soft_message_size(pcf_soft_span span) {
    return (PCF_TREES - 1) * pcf_soft_string_blocks(span) * sizeof(pcf_block128);
}

typedef struct pcf_soft_batch {
    pcf_soft_span span;
    pcf_block128 *strings;     // this party's bits, and then its message
    const pcf_block128 *peers; // the peer's message, and PCF_STREAM_STEP blocks that are ignored
    pcf_block128 *macs, *keys, *scratch;
} pcf_soft_batch;

// How many blocks `keys` needs, as other work waits there, and how many `scratch` does.
size_t pcf_soft_key_room(pcf_soft_span span);
size_t pcf_soft_scratch_room(pcf_soft_span span);

typedef struct pcf_soft_proof {
    pcf_block128 bits;
    uint8_t columns[PCF_SHA256_SIZE];
} pcf_soft_proof;

// The caller wipes it.
typedef struct pcf_soft_check {
    // Each is random, and is shown only once the message that it is to test has arrived.
    pcf_block128 own_challenge, peers_challenge;
    pcf_soft_proof proof;            // for the peer
    pcf_block128 held[PCF_BASE_OTS]; // the hashes of the keys' columns
} pcf_soft_check;

// Fills `strings`.
PCF_MUST_CHECK pcf_status pcf_soft_choose(const pcf_soft_party *party, const pcf_soft_batch *batch,
                                          pcf_error *error);

// Then fills `macs` and `keys`. If the span is checked, it completes a `check` that has challenges.
PCF_MUST_CHECK pcf_status pcf_soft_extend(const pcf_soft_party *party, const pcf_soft_batch *batch,
                                          pcf_soft_check *check, pcf_error *error);

// The keys must not be used unless the peer's proof `is_valid`. It spoils `check`.
PCF_MUST_CHECK pcf_status pcf_soft_verify(const pcf_soft_party *party, pcf_soft_check *check,
                                          const pcf_soft_proof *proof, bool *is_valid,
                                          pcf_error *error);

#ifdef __cplusplus
}
#endif
#endif
