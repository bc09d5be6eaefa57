// A pcf_row_adder, at the width of the path that includes this.
#ifndef PCF_RUNTIME_BACKENDS_GARBLING_ROW_ADDER_H
#define PCF_RUNTIME_BACKENDS_GARBLING_ROW_ADDER_H

#include "runtime/backends/garbling/vector.h"
#include "runtime/base/row_sum.h"

enum {
    SUM_VECTORS = 4,
    LINE_ROWS = 4,   // in a cache line
    ROWS_AHEAD = 64, // callers take long arrays in pieces, and the next arrives while they hash one
};

// All ones in each block whose byte is 1.
INLINE vector mask_of_bits(const uint8_t *bits) {
#define PLACE_OF_BYTE(i) UINT64_C(8) * (i), UINT64_C(8) * (i)
    uint64_t word = 0;
    memcpy(&word, bits, WIDTH);
    return spread_low_bits(((vector){0} + word) >> (vector){EACH_BLOCK(PLACE_OF_BYTE)});
}

INLINE void add_some_rows(const pcf_row_sum *work, vector offset, size_t first) {
    vector sums[SUM_VECTORS] = {{0}};
    for (const pcf_term *term = work->terms; term < work->terms + work->term_count; term++) {
        vector added[SUM_VECTORS];
        if (term->rows) {
            UNROLL for (size_t j = 0; j < SUM_VECTORS; j++) {
                const pcf_block128 *rows = term->rows + first + j * WIDTH;
                if (j * WIDTH % LINE_ROWS == 0) __builtin_prefetch(rows + ROWS_AHEAD, 0, 2);
                added[j] = load(rows);
            }
        } else {
            UNROLL for (size_t j = 0; j < SUM_VECTORS; j++) added[j] = offset;
        }
        if (term->bits) {
            UNROLL for (size_t j = 0; j < SUM_VECTORS; j++) added[j] &=
                mask_of_bits(term->bits + first + j * WIDTH);
        }
        UNROLL for (size_t j = 0; j < SUM_VECTORS; j++) sums[j] ^= added[j];
    }
    UNROLL for (size_t j = 0; j < SUM_VECTORS; j++) store(work->sums + first + j * WIDTH, sums[j]);
}

INLINE void add_one_row(const pcf_row_sum *work, size_t place) {
    pcf_block128 sum = {0, 0};
    for (const pcf_term *term = work->terms; term < work->terms + work->term_count; term++)
        sum ^= pcf_block_if(term->bits ? term->bits[place] : 1,
                            term->rows ? term->rows[place] : *work->offset);
    work->sums[place] = sum;
}

static void add_rows(const pcf_row_sum *work) {
    const pcf_row_sum local = *work;
    const vector offset = repeat(*local.offset);
    const size_t step = (size_t)SUM_VECTORS * WIDTH;
    size_t first = 0;
    for (; first + step <= local.count; first += step) add_some_rows(&local, offset, first);
    for (; first < local.count; first++) add_one_row(&local, first);
}

#endif
