// 128 bits: a label, a key or a row of an OT matrix. Bit n is bit n % 8 of byte n / 8.
#ifndef PCF_RUNTIME_BASE_BLOCK_H
#define PCF_RUNTIME_BASE_BLOCK_H

#include "libpcf/ot.h"

#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The runtime sends blocks and numbers as they lie in memory, so it must be little-endian."
#endif

static inline pcf_block128 pcf_block_load(const void *bytes) {
    pcf_block128 block;
    memcpy(&block, bytes, sizeof block);
    return block;
}

static inline void pcf_block_store(void *bytes, pcf_block128 block) {
    memcpy(bytes, &block, sizeof block);
}

// All ones if bit `index` of `bits` is set, else zeros. It does not branch on the bit.
static inline pcf_block128 pcf_block_mask(const void *bits, size_t index) {
    uint64_t mask = -(uint64_t)(((const uint8_t *)bits)[index / 8] >> index % 8 & 1);
    // Hides that there are only two values, or the compiler may bring the branch back.
    __asm__("" : "+r"(mask));
    pcf_block128 block = {mask, mask};
    return block;
}

// The block if the lowest bit of `bit` is set, else zeros. It does not branch either.
static inline pcf_block128 pcf_block_if(uint8_t bit, pcf_block128 block) {
    return pcf_block_mask(&bit, 0) & block;
}

#endif
