// Authenticated shares. A secret bit is the XOR of a bit of each party's. Each has a MAC on its own
// bit, and a key to the peer's: MAC = key XOR bit * the offset of the key's holder.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_SHARES_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_SHARES_H

#include "runtime/backends/malicious/dialogue.h"

#ifdef __cplusplus
extern "C" {
#endif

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
    pcf_buffer macs, keys, bits;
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

// The `bit` of these three is known to both parties.
static inline pcf_signed_share pcf_share_if(uint8_t bit, pcf_signed_share share) {
    return (pcf_signed_share){pcf_block_if(bit, share.mac), pcf_block_if(bit, share.key),
                              (uint8_t)(share.bit & bit)};
}

static inline void pcf_add_to_share(const pcf_dialogue *dialogue, pcf_shares shares, size_t index,
                                    uint8_t bit) {
    if (pcf_is_alice(dialogue))
        shares.bits[index] ^= bit;
    else
        shares.keys[index] ^= pcf_block_if(bit, dialogue->offset);
}

static inline pcf_signed_share pcf_share_plus(const pcf_dialogue *dialogue, pcf_signed_share share,
                                              uint8_t bit) {
    pcf_add_to_share(dialogue, (pcf_shares){&share.mac, &share.key, &share.bit}, 0, bit);
    return share;
}

// This and the peer's MAC add up to the secret times this party's offset.
static inline pcf_block128 pcf_times_offset(const pcf_dialogue *dialogue, pcf_signed_share share) {
    return share.key ^ pcf_block_if(share.bit, dialogue->offset);
}

static inline size_t pcf_packed_size(size_t bit_count) {
    return (bit_count + 7) / 8;
}

void pcf_pack_bits(const uint8_t *bits, size_t count, uint8_t *packed);
void pcf_unpack_bits(const uint8_t *packed, size_t count, uint8_t *bits);

#ifdef __cplusplus
}
#endif
#endif
