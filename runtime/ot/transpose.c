// Each 64-bit lane of 64 vectors holds a square, and all the squares are transposed at once. That
// exchanges the six bits of a row's number with those of a column's. Each is exchanged alone, by
// swapping bits between pairs of vectors, and three at a time stay in registers.
#include "runtime/ot/transpose.h"

#define INLINE static inline __attribute__((always_inline))

enum { LANES = 4 }; // with more, eight vectors would not fit the registers of AVX2

// The compiler splits this to suit the instructions that each caller may use.
typedef uint64_t lanes __attribute__((vector_size(8 * LANES)));

// Swaps the upper half of each group of `2 * span` bits in `low` with the lower half in `high`.
INLINE void exchange(lanes *low, lanes *high, unsigned span) {
    uint64_t lower_halves = UINT64_MAX / ((UINT64_C(1) << span) + 1);
    lanes difference = ((*low >> span) ^ *high) & lower_halves;
    *high ^= difference;
    *low ^= difference << span;
}

// Does the exchanges for `span`, twice that and four times that, on eight vectors `span` apart.
INLINE void exchange_eight(const void *from, size_t stride, lanes *to, unsigned span) {
    lanes held[8];
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        memcpy(&held[i], (const uint8_t *)from + i * span * stride, sizeof *held);
#pragma GCC unroll 3
    for (unsigned level = 0; level < 3; level++) {
        unsigned gap = 1U << level;
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            if (!(i & gap)) exchange(&held[i], &held[i + gap], span * gap);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) to[i * span] = held[i];
}

INLINE void transpose_part(const uint8_t *columns, size_t stride, pcf_block128 *rows) {
    lanes tile[128];
    for (size_t i = 0; i < 16; i++) {
        size_t first = i / 8 * 64 + i % 8;
        exchange_eight(columns + first * stride, stride, tile + first, 8);
    }
    for (size_t i = 0; i < 128; i += 8) exchange_eight(tile + i, sizeof *tile, tile + i, 1);
    for (size_t i = 0; i < 64; i += 2) {
        const lanes *low = tile + i, *high = tile + 64 + i;
        lanes even[2], odd[2];
#pragma GCC unroll 2
        for (size_t k = 0; k < 2; k++) {
            even[k] = __builtin_shufflevector(low[k], high[k], 0, 4, 2, 6);
            odd[k] = __builtin_shufflevector(low[k], high[k], 1, 5, 3, 7);
        }
        const lanes pairs[LANES] = {__builtin_shufflevector(even[0], even[1], 0, 1, 4, 5),
                                    __builtin_shufflevector(odd[0], odd[1], 0, 1, 4, 5),
                                    __builtin_shufflevector(even[0], even[1], 2, 3, 6, 7),
                                    __builtin_shufflevector(odd[0], odd[1], 2, 3, 6, 7)};
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++)
            memcpy(rows + 64 * lane + i, &pairs[lane], sizeof *pairs);
    }
}

INLINE void transpose(const uint8_t *columns, size_t stride, pcf_block128 *rows) {
#pragma GCC unroll 1
    for (size_t first = 0; first < PCF_TILE_ROWS; first += (size_t)64 * LANES)
        transpose_part(columns + first / 8, stride, rows + first);
}

static void on_any(const uint8_t *columns, size_t stride, pcf_block128 *rows) {
    transpose(columns, stride, rows);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void on_avx2(const uint8_t *columns, size_t stride,
                                                    pcf_block128 *rows) {
    transpose(columns, stride, rows);
}

__attribute__((target("avx512vl"))) static void on_avx512(const uint8_t *columns, size_t stride,
                                                          pcf_block128 *rows) {
    transpose(columns, stride, rows);
}
#endif

const pcf_transposer *pcf_transposer_at(size_t index) {
    static const pcf_transposer all[] = {
#ifdef __x86_64__
        {"AVX-512", on_avx512},
        {"AVX2", on_avx2},
#endif
        {"portable", on_any},
    };
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx512vl")) index += __builtin_cpu_supports("avx2") ? 1 : 2;
#endif
    return index < sizeof all / sizeof *all ? &all[index] : NULL;
}
