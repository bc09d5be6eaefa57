// Four bits at a time. Rows of bits are short, so loops that the compiler vectorises spend longer
// getting started than working; these do not.
#ifndef PCF_INTERPRETER_BASE_LANES_H
#define PCF_INTERPRETER_BASE_LANES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { LANES = 4, ALL_LANES = (1 << LANES) - 1 };

typedef uint32_t lanes __attribute__((vector_size(LANES * sizeof(uint32_t))));

ALWAYS_INLINE lanes all_lanes(uint32_t item) {
    return (lanes){item, item, item, item};
}

ALWAYS_INLINE lanes load_lanes(const uint32_t *items) {
    lanes loaded;
    memcpy(&loaded, items, sizeof loaded);
    return loaded;
}

ALWAYS_INLINE void store_lanes(uint32_t *items, lanes stored) {
    memcpy(items, &stored, sizeof stored);
}

// A bit for each lane of a comparison that holds.
ALWAYS_INLINE uint32_t set_lanes(lanes holds) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((__m128)holds);
#else
    lanes bits = holds & (lanes){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

ALWAYS_INLINE uint32_t zero_lanes(lanes items) {
    return set_lanes((lanes)(items == 0));
}

// Sets exactly `count` items.
ALWAYS_INLINE void fill_items(uint32_t *items, size_t count, uint32_t item) {
    if (count < LANES) {
        if (count > 0) items[0] = items[count / 2] = items[count - 1] = item;
        return;
    }
#pragma GCC unroll 1
    for (size_t i = 0; i + LANES < count; i += LANES) store_lanes(items + i, all_lanes(item));
    store_lanes(items + count - LANES, all_lanes(item));
}

// Copies exactly `count` items.
ALWAYS_INLINE void copy_items(uint32_t *to, const uint32_t *from, size_t count) {
    if (count < LANES) {
        if (count == 0) return;
        to[0] = from[0];
        to[count / 2] = from[count / 2];
        to[count - 1] = from[count - 1];
        return;
    }
#pragma GCC unroll 1
    for (size_t i = 0; i + LANES < count; i += LANES) {
        store_lanes(to + i, load_lanes(from + i));
        __asm__(""); // or this becomes a call of memcpy
    }
    store_lanes(to + count - LANES, load_lanes(from + count - LANES));
}

#endif
