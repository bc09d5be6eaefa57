// Public work that outlasts any test: a loop if `depth` is 0, and else calls with no loop.
#include <pcf.h>
#include <stdint.h>

static uint64_t branch(uint64_t depth, uint64_t state) {
    if (depth == 0) return state * 1664525 + 1;
    return branch(depth - 1, branch(depth - 1, state)) + 1;
}

PCF_TO_BOTH uint64_t busy(PCF_PUBLIC uint64_t depth, PCF_ALICE uint32_t a, PCF_BOB uint32_t b) {
    uint64_t state = branch(depth, 1);
    for (uint64_t i = 0; i < UINT64_MAX - depth; i++) state = state * 1664525 + i;
    return state ^ a ^ b;
}
