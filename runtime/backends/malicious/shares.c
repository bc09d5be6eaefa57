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

// Openings

typedef struct mac_lists {
    const pcf_block128 *given, *expected;
    size_t given_size, expected_size;
} mac_lists;

// The hash of the MACs has come with the bits.
static pcf_status verify_by_oracle(const pcf_dialogue *dialogue, mac_lists macs, bool *is_proven,
                                   pcf_error *error) {
    uint8_t hash[PCF_SHA256_SIZE];
    if (macs.expected_size == 0) return PCF_OK;
    PCF_TRY(pcf_oracle(dialogue->id, PCF_ORACLE_OPENING, macs.expected, macs.expected_size, hash,
                       error));
    *is_proven = CRYPTO_memcmp(hash, dialogue->peers.bytes, sizeof hash) == 0;
    return PCF_OK;
}

// The batch check of Damgård, Pastro, Smart and Zakarias (Crypto 2012), by a random combination.
static pcf_status verify_by_challenge(pcf_dialogue *dialogue, mac_lists macs, bool *is_proven,
                                      pcf_error *error) {
    pcf_block128 challenges[2], proofs[2], expected;
    const size_t size = sizeof expected;
    PCF_TRY(pcf_random_bytes(&challenges[0], size, error));
    PCF_TRY(pcf_dialogue_trade(dialogue, PCF_MESSAGE_MAC_CHALLENGE, &challenges[0], size,
                               &challenges[1], size, error));
    PCF_TRY(pcf_universal_hash(&challenges[1], macs.given, macs.given_size, &proofs[0], error));
    PCF_TRY(
        pcf_universal_hash(&challenges[0], macs.expected, macs.expected_size, &expected, error));
    PCF_TRY(pcf_dialogue_trade(dialogue, PCF_MESSAGE_MAC_PROOF, &proofs[0], size, &proofs[1], size,
                               error));
    *is_proven = CRYPTO_memcmp(&expected, &proofs[1], size) == 0;
    OPENSSL_cleanse(&expected, size); // a false bit puts the offset in it
    return PCF_OK;
}

pcf_status pcf_open_shares(pcf_dialogue *dialogue, pcf_message message, pcf_shares given,
                           size_t given_count, pcf_shares taken, size_t taken_count,
                           uint8_t *secrets, pcf_error *error) {
    bool is_long = given_count >= PCF_LONG_OPENING && taken_count >= PCF_LONG_OPENING;
    size_t hash_size = is_long ? 0 : PCF_SHA256_SIZE;
    size_t own_size = given_count > 0 ? hash_size + pcf_packed_size(given_count) : 0;
    size_t peer_size = taken_count > 0 ? hash_size + pcf_packed_size(taken_count) : 0;
    PCF_TRY(pcf_buffer_reserve(&dialogue->own, own_size + PCF_SHA256_SIZE, error));
    PCF_TRY(pcf_buffer_reserve(&dialogue->peers, peer_size + PCF_SHA256_SIZE, error));
    PCF_TRY(pcf_buffer_reserve(&dialogue->rows, taken_count * sizeof(pcf_block128), error));
    uint8_t *own = dialogue->own.bytes, *peers = dialogue->peers.bytes;
    pcf_block128 *expected = dialogue->rows.bytes;
    const mac_lists macs = {given.macs, expected, given_count * sizeof *expected,
                            taken_count * sizeof *expected};
    if (!is_long && given_count > 0)
        PCF_TRY(
            pcf_oracle(dialogue->id, PCF_ORACLE_OPENING, macs.given, macs.given_size, own, error));
    pcf_pack_bits(given.bits, given_count, own + hash_size);
    PCF_TRY(pcf_dialogue_trade(dialogue, message, own, own_size, peers, peer_size, error));

    const pcf_block128 offset = dialogue->offset;
    pcf_unpack_bits(peers + hash_size, taken_count, secrets);
    for (size_t i = 0; i < taken_count; i++) {
        expected[i] = taken.keys[i] ^ pcf_block_if(secrets[i], offset);
        secrets[i] ^= taken.bits[i];
    }
    bool is_proven = taken_count == 0;
    PCF_TRY(is_long ? verify_by_challenge(dialogue, macs, &is_proven, error)
                    : verify_by_oracle(dialogue, macs, &is_proven, error));
    return pcf_dialogue_require(dialogue, PCF_CHECK_OPENING, is_proven, error);
}
