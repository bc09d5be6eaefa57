#define LANES 4 // with more, eight vectors would not fit the registers of AVX2
#include "runtime/ot/transpose_tile.h"

static void on_any(const uint8_t *columns, size_t stride, pcf_block128 *rows) {
    transpose(columns, stride, rows);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void on_avx2(const uint8_t *columns, size_t stride,
                                                    pcf_block128 *rows) {
    transpose(columns, stride, rows);
}

static const pcf_transposer avx2 = {"AVX2", on_avx2};
extern const pcf_transposer pcf_transposer_avx512;
#endif

const pcf_transposer *pcf_transposer_at(size_t index) {
    static const pcf_transposer portable = {"portable", on_any};
    static const pcf_transposer *const all[] = {
#ifdef __x86_64__
        &pcf_transposer_avx512, &avx2,
#endif
        &portable};
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx512vl")) index += __builtin_cpu_supports("avx2") ? 1 : 2;
#endif
    return index < sizeof all / sizeof(pcf_transposer *) ? all[index] : NULL;
}
