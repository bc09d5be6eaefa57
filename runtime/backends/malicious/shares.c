#include "runtime/backends/malicious/shares.h"

#include <openssl/crypto.h>

pcf_status pcf_shares_reserve(pcf_share_store *store, size_t count, pcf_error *error) {
    size_t size = (count + PCF_HASH_SPILL) * sizeof(pcf_block128);
    PCF_TRY(pcf_buffer_reserve(&store->macs, size, error));
    PCF_TRY(pcf_buffer_reserve(&store->keys, size, error));
    PCF_TRY(pcf_buffer_reserve(&store->bits, count + 1, error));
    store->all = (pcf_shares){store->macs.bytes, store->keys.bytes, store->bits.bytes};
    return PCF_OK;
}

void pcf_shares_free(pcf_share_store *store) {
    pcf_buffer_free(&store->macs);
    pcf_buffer_free(&store->keys);
    pcf_buffer_free(&store->bits);
}

// A product gathers or spreads eight bits at once.

void pcf_pack_bits(const uint8_t *bits, size_t count, uint8_t *packed) {
    for (size_t first = 0; first < count; first += 8) {
        uint64_t word = 0;
        if (count - first >= 8)
            memcpy(&word, bits + first, 8);
        else
            memcpy(&word, bits + first, count - first);
        packed[first / 8] = (uint8_t)(word * UINT64_C(0x0102040810204080) >> 56);
    }
}

void pcf_unpack_bits(const uint8_t *packed, size_t count, uint8_t *bits) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (size_t first = 0; first < count; first += 8) {
        uint64_t spread = packed[first / 8] * ones & UINT64_C(0x8040201008040201);
        uint64_t word = (spread + 0x7f * ones) >> 7 & ones;
        if (count - first >= 8)
            memcpy(bits + first, &word, 8);
        else
            memcpy(bits + first, &word, count - first);
    }
}

// A message is the hash of the MACs, and then the bits.
pcf_status pcf_open_shares(pcf_dialogue *dialogue, pcf_message message, pcf_shares given,
                           size_t given_count, pcf_shares taken, size_t taken_count,
                           uint8_t *secrets, pcf_error *error) {
    size_t own_size = pcf_opening_size(given_count), peer_size = pcf_opening_size(taken_count);
    PCF_TRY(pcf_buffer_reserve(&dialogue->own, own_size, error));
    PCF_TRY(pcf_buffer_reserve(&dialogue->peers, peer_size, error));
    PCF_TRY(pcf_buffer_reserve(&dialogue->rows, taken_count * sizeof(pcf_block128), error));
    uint8_t *own = dialogue->own.bytes, *peers = dialogue->peers.bytes;
    if (given_count > 0) {
        PCF_TRY(pcf_oracle(dialogue->id, PCF_ORACLE_OPENING, given.macs,
                           given_count * sizeof *given.macs, own, error));
        pcf_pack_bits(given.bits, given_count, own + PCF_SHA256_SIZE);
    }
    PCF_TRY(pcf_dialogue_trade(dialogue, message, own, own_size, peers, peer_size, error));
    if (taken_count == 0) return PCF_OK;

    pcf_block128 *macs = dialogue->rows.bytes;
    const pcf_block128 offset = dialogue->offset;
    pcf_unpack_bits(peers + PCF_SHA256_SIZE, taken_count, secrets);
    for (size_t i = 0; i < taken_count; i++) {
        macs[i] = taken.keys[i] ^ pcf_block_if(secrets[i], offset);
        secrets[i] ^= taken.bits[i];
    }
    uint8_t expected[PCF_SHA256_SIZE];
    PCF_TRY(pcf_oracle(dialogue->id, PCF_ORACLE_OPENING, macs, taken_count * sizeof *macs, expected,
                       error));
    return pcf_dialogue_require(dialogue, PCF_CHECK_OPENING,
                                CRYPTO_memcmp(expected, peers, sizeof expected) == 0, error);
}
