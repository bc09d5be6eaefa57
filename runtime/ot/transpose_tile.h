// Transposes a tile on vectors of LANES 64-bit lanes, which is 4 or 8 and is defined by the file
// that includes this.
//
// Each lane of 64 vectors holds a square, and all the squares are transposed at once. That
// exchanges the six bits of a row's number with those of a column's. Each is exchanged alone, by
// swapping bits between pairs of vectors, and three at a time stay in registers. The bits of a
// lane's number are then exchanged likewise, so that a vector has whole rows in order.
#ifndef PCF_RUNTIME_OT_TRANSPOSE_TILE_H
#define PCF_RUNTIME_OT_TRANSPOSE_TILE_H

#include "runtime/ot/transpose.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 8")

// The compiler splits this to suit the instructions that each caller may use.
typedef uint64_t lanes __attribute__((vector_size(8 * LANES)));

enum { VECTOR_ROWS = LANES / 2 };

// Swaps the upper half of each group of `2 * span` bits in `low` with the lower half in `high`.
INLINE void exchange(lanes *low, lanes *high, unsigned span) {
    const uint64_t lower = UINT64_MAX / ((UINT64_C(1) << span) + 1);
#if LANES == 8 // which selects bits in one instruction
    const lanes raised = *high << span, lowered = *low >> span;
    *low = (*low & lower) | (raised & ~lower);
    *high = (lowered & lower) | (*high & ~lower);
#else
    const lanes difference = ((*low >> span) ^ *high) & lower;
    *high ^= difference;
    *low ^= difference << span;
#endif
}

// Does the exchanges for `span`, twice that and four times that, on eight vectors `span` apart.
INLINE void exchange_eight(const void *from, size_t stride, lanes *to, unsigned span) {
    lanes held[8];
    UNROLL for (size_t i = 0; i < 8; i++)
        memcpy(&held[i], (const uint8_t *)from + i * span * stride, sizeof *held);
    UNROLL for (unsigned level = 0; level < 3; level++) {
        unsigned gap = 1U << level;
        UNROLL for (size_t i = 0; i < 8; i++) if (!(i & gap))
            exchange(&held[i], &held[i + gap], span * gap);
    }
    UNROLL for (size_t i = 0; i < 8; i++) to[i * span] = held[i];
}

// The same for groups of `2 * span` lanes.
#if LANES == 4
#define EACH_LANE(macro, span) macro(0, span), macro(1, span), macro(2, span), macro(3, span)
#else
#define EACH_LANE(macro, span)                                                                     \
    macro(0, span), macro(1, span), macro(2, span), macro(3, span), macro(4, span),                \
        macro(5, span), macro(6, span), macro(7, span)
#endif
#define NEW_LOW(lane, span) ((lane) & (span) ? LANES + (lane) - (span) : (lane))
#define NEW_HIGH(lane, span) ((lane) & (span) ? LANES + (lane) : (lane) + (span))
#define EXCHANGE_LANES(held, span)                                                                 \
    UNROLL for (size_t k = 0; k < LANES; k++) {                                                    \
        if (k & (span)) continue;                                                                  \
        const lanes low = (held)[k], high = (held)[k + (span)];                                    \
        (held)[k] = __builtin_shufflevector(low, high, EACH_LANE(NEW_LOW, span));                  \
        (held)[k + (span)] = __builtin_shufflevector(low, high, EACH_LANE(NEW_HIGH, span));        \
    }

INLINE void transpose_part(const uint8_t *columns, size_t stride, pcf_block128 *rows) {
    lanes tile[128];
    for (size_t i = 0; i < 16; i++) {
        size_t first = i / 8 * 64 + i % 8;
        exchange_eight(columns + first * stride, stride, tile + first, 8);
    }
    for (size_t first = 0; first < 64; first += 8) {
        lanes halves[2][8];
        UNROLL for (size_t half = 0; half < 2; half++)
            exchange_eight(tile + 64 * half + first, sizeof *tile, halves[half], 1);
        UNROLL for (size_t i = 0; i < 8; i += VECTOR_ROWS) {
            lanes held[LANES];
            UNROLL for (size_t k = 0; k < LANES; k++) held[k] = halves[k % 2][i + k / 2];
            EXCHANGE_LANES(held, 1)
            EXCHANGE_LANES(held, 2)
#if LANES == 8
            EXCHANGE_LANES(held, 4)
#endif
            UNROLL for (size_t lane = 0; lane < LANES; lane++)
                memcpy(rows + 64 * lane + first + i, &held[lane], sizeof *held);
        }
    }
}

INLINE void transpose(const uint8_t *columns, size_t stride, pcf_block128 *rows) {
#pragma GCC unroll 1
    for (size_t first = 0; first < PCF_TILE_ROWS; first += (size_t)64 * LANES)
        transpose_part(columns + first / 8, stride, rows + first);
}

#endif
