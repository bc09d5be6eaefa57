#define LANES 8
#include "runtime/ot/transpose_tile.h"

static void on_avx512(const uint8_t *columns, size_t stride, pcf_block128 *rows) {
    transpose(columns, stride, rows);
}

const pcf_transposer pcf_transposer_avx512 = {"AVX-512", on_avx512};
