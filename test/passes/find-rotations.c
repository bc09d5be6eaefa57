// RUN: %{after} %s promote-locals simplify find-rotations simplify | FileCheck %s
// RUN: %{same} %s %t
#include <stdint.h>

// A count of 0 must still fault.
// CHECK-LABEL: @plain(
// CHECK: lshr i32 0, %sub
// CHECK: @llvm.fshl.i32(i32 %x, i32 %x, i32 %k)
uint32_t plain(uint32_t x, int k) { return x << k | x >> (32 - k); }

// CHECK-LABEL: @masked(
// CHECK-NOT: shl i64
// CHECK: @llvm.fshr.i64(
uint64_t masked(uint64_t x, unsigned k) { return x >> k % 64 | x << (-k & 63); }

// CHECK-LABEL: @narrow(
// CHECK: @llvm.fshl.i8(
uint8_t narrow(uint8_t x, int k) { return x << k | x >> (8 - k); }

// Both counts are from 9 to 15 together.
// CHECK-LABEL: @wrapping(
// CHECK: @llvm.fshl.i8(
// CHECK: select
uint8_t wrapping(uint8_t x, unsigned _BitInt(4) k) {
    return x << k | x >> ((unsigned _BitInt(4))8 - k);
}

// With a count of 0 the machine would give 0.
// CHECK-LABEL: @notOred(
// CHECK-NOT: @llvm.fsh
// CHECK: ret
uint32_t notOred(uint32_t x, int k) { return x << k ^ x >> (32 - k); }

// CHECK-LABEL: @notRotations(
// CHECK-NOT: @llvm.fsh
// CHECK: ret
uint32_t notRotations(uint32_t x, int k) {
    uint32_t zeroForNoShift = x << (k & 31) ^ x >> (-k & 31);
    uint32_t fillsWithSign = x << 3 | (int32_t)x >> 29;
    uint8_t byte = x, shiftedOut = byte << (k & 15) | byte >> (-(k & 15) & 7);
    return zeroForNoShift + fillsWithSign + (x << 4 | x >> 27) + shiftedOut;
}

#ifndef SHAPE
#include "Inputs/same.h"
static void run(void) {
    FOR_PAIRS(SHOW(plain(a, b % 31 + 1)); SHOW(masked(a, b)); SHOW(narrow(a, b % 9));
              SHOW(wrapping(a, b)); SHOW(wrapping(a, b + 7)); SHOW(notRotations(a, b)))
}
#endif
