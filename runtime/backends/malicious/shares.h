// Authenticated shares. A secret bit is the XOR of a bit of each party's. Each has a MAC on its own
// bit, and a key to the peer's: MAC = key XOR bit * the offset of the key's holder.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_SHARES_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_SHARES_H

#include "runtime/backends/malicious/dialogue.h"

// Long arrays are taken a piece at a time, so that each step finds the last one's in the cache.
enum { PCF_PIECE = 128 };

typedef struct pcf_signed_share {
    pcf_block128 mac, key;
    uint8_t bit;
} pcf_signed_share;

// An array of them. Here and in the rest of this folder, an array of bits has a byte for each.
typedef struct pcf_shares {
    pcf_block128 *macs, *keys;
    uint8_t *bits;
} pcf_shares;

// Zeroed, it is empty.
typedef struct pcf_share_store {
    pcf_shares all;
    pcf_room macs, keys, bits;
} pcf_share_store;

// Keeps what it holds. New shares are of a public 0. The hash may spill past their end.
PCF_MUST_CHECK pcf_status pcf_shares_reserve(pcf_share_store *store, size_t count,
                                             pcf_error *error);
void pcf_shares_free(pcf_share_store *store);

static inline pcf_shares pcf_shares_from(pcf_shares shares, size_t first) {
    return (pcf_shares){shares.macs + first, shares.keys + first, shares.bits + first};
}

static inline pcf_signed_share pcf_share_at(pcf_shares shares, size_t index) {
    return (pcf_signed_share){shares.macs[index], shares.keys[index], shares.bits[index]};
}

static inline void pcf_set_share(pcf_shares shares, size_t index, pcf_signed_share share) {
    shares.macs[index] = share.mac;
    shares.keys[index] = share.key;
    shares.bits[index] = share.bit;
}

static inline pcf_signed_share pcf_share_xor(pcf_signed_share a, pcf_signed_share b) {
    return (pcf_signed_share){a.mac ^ b.mac, a.key ^ b.key, (uint8_t)(a.bit ^ b.bit)};
}

// Some shares, each times its bit in `factors` unless that is null. Both parties know those.
typedef struct pcf_share_term {
    pcf_shares shares;
    const uint8_t *factors;
} pcf_share_term;

enum { PCF_MOST_SHARE_TERMS = 12 };

// Adds the terms to `count` shares, and then the bits of `known`, which both know, unless it is
// null.
void pcf_add_shares(const pcf_dialogue *dialogue, pcf_shares sums, size_t count,
                    const pcf_share_term *terms, size_t term_count, const uint8_t *known);

// Flips each of `sums` whose bit is set, and its factor too unless `factors` is null.
void pcf_flip_bits(uint8_t *restrict sums, size_t count, const uint8_t *bits,
                   const uint8_t *factors);

// This and the peer's MAC add up to the secret times this party's offset.
static inline pcf_block128 pcf_times_offset(const pcf_dialogue *dialogue, pcf_signed_share share) {
    return share.key ^ pcf_block_if(share.bit, dialogue->offset);
}

static inline size_t pcf_packed_size(size_t bit_count) {
    return (bit_count + 7) / 8;
}

void pcf_pack_bits(const uint8_t *bits, size_t count, uint8_t *packed);
void pcf_unpack_bits(const uint8_t *packed, size_t count, uint8_t *bits);

#endif
