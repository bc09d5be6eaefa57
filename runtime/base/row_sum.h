// Sums of arrays of blocks, on which all arithmetic with MACs and keys is built. Each processor
// path has its own code for them.
#ifndef PCF_RUNTIME_BASE_ROW_SUM_H
#define PCF_RUNTIME_BASE_ROW_SUM_H

#include "runtime/base/block.h"

// Adds to each place its row, or without `rows` the offset. With `bits`, which has a byte for each
// place, it does so only where that is 1. No branch or address depends on them.
typedef struct pcf_term {
    const pcf_block128 *rows;
    const uint8_t *bits;
} pcf_term;

typedef struct pcf_row_sum {
    pcf_block128 *sums; // may be the rows of a term
    size_t count;
    const pcf_block128 *offset;
    const pcf_term *terms;
    size_t term_count;
} pcf_row_sum;

typedef void (*pcf_row_adder)(const pcf_row_sum *work);

#endif
