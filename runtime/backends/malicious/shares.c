#include "runtime/backends/malicious/shares.h"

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
