// A vector of WIDTH blocks, where WIDTH is 1, 2 or 4 and is defined by the path that includes this.
#ifndef PCF_RUNTIME_BACKENDS_GARBLING_VECTOR_H
#define PCF_RUNTIME_BACKENDS_GARBLING_VECTOR_H

#include "runtime/base/block.h"

#if defined(__SANITIZE_ADDRESS__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif

// The kernel's speed relies on constant arguments being folded, and on short loops being unrolled.
// With a sanitizer's checks in every copy, that would take minutes to compile.
#ifdef SANITIZED
#define INLINE static inline
#define UNROLL
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")
#endif

typedef uint64_t vector __attribute__((vector_size(16 * WIDTH)));
typedef uint32_t word_vector __attribute__((vector_size(sizeof(vector))));

// Lists a macro's value for each block of a vector. SELECT picks 64-bit halves from two vectors.
#if WIDTH == 1
#define EACH_BLOCK(macro) macro(0)
#elif WIDTH == 2
#define EACH_BLOCK(macro) macro(0), macro(1)
#else
#define EACH_BLOCK(macro) macro(0), macro(1), macro(2), macro(3)
#endif
#define SELECT(a, b, macro) __builtin_shufflevector(a, b, EACH_BLOCK(macro))
#define HALVES_OF(block) 2 * (block), 2 * (block) + 1

INLINE vector load(const void *bytes) {
    vector value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

INLINE void store(void *bytes, vector value) {
    memcpy(bytes, &value, sizeof value);
}

// Stops the compiler from regrouping the sum that made `value`, which would put work that can be
// done early behind work that cannot.
INLINE vector settled(vector value) {
#ifdef __x86_64__
    __asm__("" : "+v"(value));
#elif defined(__aarch64__)
    __asm__("" : "+w"(value));
#endif
    return value;
}

INLINE vector repeat(pcf_block128 block) {
#define FIRST(i) 0, 1
    return SELECT(block, block, FIRST);
}

INLINE vector swap_halves(vector value) {
#define SWAPPED(i) 2 * (i) + 1, 2 * (i)
    return SELECT(value, value, SWAPPED);
}

// Sends each block (low, high) to (high, low XOR high). As a linear map, w^2 = w + 1.
INLINE vector times_w(vector x) {
    return swap_halves(x) ^ (x & repeat((pcf_block128){0, UINT64_MAX}));
}

// In each block, a half of `a` and then a half of `b`.
INLINE vector low_halves(vector a, vector b) {
#define BOTH_LOW(i) 2 * (i), 2 * ((i) + WIDTH)
    return SELECT(a, b, BOTH_LOW);
}

INLINE vector high_halves(vector a, vector b) {
#define BOTH_HIGH(i) 2 * (i) + 1, 2 * ((i) + WIDTH) + 1
    return SELECT(a, b, BOTH_HIGH);
}

INLINE vector low_and_high(vector a, vector b) {
#define LOW_AND_HIGH(i) 2 * (i), 2 * ((i) + WIDTH) + 1
    return SELECT(a, b, LOW_AND_HIGH);
}

// Fills each half with its lowest bit. Hiding that there are only two values keeps the compiler
// from branching on it.
INLINE vector spread_low_bits(vector value) {
    return settled(-(value & 1));
}

// All ones in each block whose lowest bit, its colour, is set.
INLINE vector colour_mask(vector labels) {
    return spread_low_bits(low_halves(labels, labels));
}

// Fills each block of spread[k] with that block's word k.
INLINE void spread_words(word_vector words, vector spread[4]) {
#define ALL_OF(word) (word), (word), (word), (word)
#define WORD_0(i) ALL_OF(4 * (i))
#define WORD_1(i) ALL_OF(4 * (i) + 1)
#define WORD_2(i) ALL_OF(4 * (i) + 2)
#define WORD_3(i) ALL_OF(4 * (i) + 3)
    spread[0] = (vector)SELECT(words, words, WORD_0);
    spread[1] = (vector)SELECT(words, words, WORD_1);
    spread[2] = (vector)SELECT(words, words, WORD_2);
    spread[3] = (vector)SELECT(words, words, WORD_3);
}

INLINE pcf_block128 first_block(vector value) {
    return __builtin_shufflevector(value, value, 0, 1);
}

// The block, followed by zeros.
INLINE vector widen(pcf_block128 block) {
#define ONLY_FIRST(i) (i) ? 2 : 0, (i) ? 3 : 1
    return SELECT(block, ((pcf_block128){0, 0}), ONLY_FIRST);
}

INLINE vector join(const pcf_block128 blocks[WIDTH]) {
#if WIDTH == 1
    return blocks[0];
#elif WIDTH == 2
    return SELECT(blocks[0], blocks[1], HALVES_OF);
#else
    return SELECT(__builtin_shufflevector(blocks[0], blocks[1], 0, 1, 2, 3),
                  __builtin_shufflevector(blocks[2], blocks[3], 0, 1, 2, 3), HALVES_OF);
#endif
}

INLINE void split(vector value, pcf_block128 blocks[WIDTH]) {
#define BLOCK(i) __builtin_shufflevector(value, value, HALVES_OF(i))
    const pcf_block128 parts[WIDTH] = {EACH_BLOCK(BLOCK)};
    UNROLL for (size_t i = 0; i < WIDTH; i++) blocks[i] = parts[i];
}

// `count` is 1 or WIDTH, here and below. Moving less than a vector splits fewer cache lines.
INLINE vector load_blocks(const pcf_block128 *blocks, size_t count) {
    return count == 1 ? widen(*blocks) : load(blocks);
}

INLINE void store_blocks(pcf_block128 *blocks, size_t count, vector value) {
    if (count == 1)
        *blocks = first_block(value);
    else
        store(blocks, value);
}

// A table is a block of `first` and then the same block of `second`, cut to `size` bytes. What is
// cut from the last one is written all the same.
INLINE void store_tables(uint8_t *bytes, size_t size, size_t count, vector first, vector second) {
#define EARLY_PAIRS(i) HALVES_OF((i) / 2 + (i) % 2 * WIDTH)
#define LATE_PAIRS(i) EARLY_PAIRS((i) + WIDTH)
    if (count == WIDTH && size == 2 * sizeof(pcf_block128)) {
        store(bytes, SELECT(first, second, EARLY_PAIRS));
        store(bytes + sizeof first, SELECT(first, second, LATE_PAIRS));
        return;
    }
    pcf_block128 firsts[WIDTH], seconds[WIDTH];
    split(first, firsts);
    split(second, seconds);
    UNROLL for (size_t i = 0; i < count; i++) {
        pcf_block_store(bytes + i * size, firsts[i]);
        pcf_block_store(bytes + i * size + sizeof *firsts, seconds[i]);
    }
}

INLINE void load_tables(const uint8_t *bytes, size_t size, size_t count, vector *first,
                        vector *second) {
#define EVEN(i) HALVES_OF(2 * (i))
#define ODD(i) HALVES_OF(2 * (i) + 1)
    if (count == WIDTH && size == 2 * sizeof(pcf_block128)) {
        vector early = load(bytes), late = load(bytes + sizeof early);
        *first = SELECT(early, late, EVEN);
        *second = SELECT(early, late, ODD);
        return;
    }
    pcf_block128 firsts[WIDTH] = {0}, seconds[WIDTH] = {0};
    UNROLL for (size_t i = 0; i < count; i++) {
        firsts[i] = pcf_block_load(bytes + i * size);
        seconds[i] = pcf_block_load(bytes + i * size + sizeof *firsts);
    }
    *first = join(firsts);
    *second = join(seconds);
}

#endif
