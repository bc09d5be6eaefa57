#include "runtime/backends/malicious/shares.h"

#include <assert.h>

pcf_status pcf_shares_reserve(pcf_share_store *store, size_t count, pcf_error *error) {
    size_t size = (count + PCF_HASH_SPILL) * sizeof(pcf_block128);
    PCF_TRY(pcf_room_reserve(&store->macs, size, error));
    PCF_TRY(pcf_room_reserve(&store->keys, size, error));
    PCF_TRY(pcf_room_reserve(&store->bits, count + 1, error));
    store->all = (pcf_shares){store->macs.bytes, store->keys.bytes, store->bits.bytes};
    return PCF_OK;
}

void pcf_shares_free(pcf_share_store *store) {
    pcf_room_free(&store->macs);
    pcf_room_free(&store->keys);
    pcf_room_free(&store->bits);
}

void pcf_flip_bits(uint8_t *restrict sums, size_t count, const uint8_t *bits,
                   const uint8_t *factors) {
    if (factors)
        for (size_t i = 0; i < count; i++) sums[i] ^= bits[i] & factors[i];
    else
        for (size_t i = 0; i < count; i++) sums[i] ^= bits[i];
}

// A known bit goes into Alice's share, and so into Bob's key to it.
void pcf_add_shares(const pcf_dialogue *dialogue, pcf_shares sums, size_t count,
                    const pcf_share_term *terms, size_t term_count, const uint8_t *known) {
    assert(term_count <= PCF_MOST_SHARE_TERMS);
    pcf_term macs[1 + PCF_MOST_SHARE_TERMS] = {{.rows = sums.macs}};
    pcf_term keys[2 + PCF_MOST_SHARE_TERMS] = {{.rows = sums.keys}};
    for (size_t i = 0; i < term_count; i++) {
        macs[1 + i] = (pcf_term){terms[i].shares.macs, terms[i].factors};
        keys[1 + i] = (pcf_term){terms[i].shares.keys, terms[i].factors};
        pcf_flip_bits(sums.bits, count, terms[i].shares.bits, terms[i].factors);
    }
    size_t key_count = 1 + term_count;
    if (known && pcf_is_alice(dialogue))
        pcf_flip_bits(sums.bits, count, known, NULL);
    else if (known)
        keys[key_count++] = (pcf_term){.bits = known};
    const pcf_row_adder add_rows = dialogue->path->add_rows;
    add_rows(&(pcf_row_sum){sums.macs, count, &dialogue->offset, macs, 1 + term_count});
    add_rows(&(pcf_row_sum){sums.keys, count, &dialogue->offset, keys, key_count});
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
