// RUN: %{after} %s mark-loops promote-locals simplify mark-tests order-blocks | FileCheck %s
// RUN: %{same} %s %t

// CHECK-LABEL: @oneLatch(
// CHECK: call void @pcf.enter(i32 1)
// CHECK: br i1 %cmp, {{.*}} !pcf.tests ![[#FIRST:]]
// CHECK: br i1 %tobool, label %{{.*}}, !dbg ![[#]]{{$}}
// CHECK: br label %while.cond, {{.*}} !pcf.repeat
// CHECK-NOT: !pcf.repeat
// CHECK: while.end:
// CHECK-NEXT: phi i32
// CHECK-NEXT: ret
unsigned oneLatch(unsigned a) {
    unsigned i = 0, sum = 0;
    while (i++ < 8) {
        if (a >> i & 1) continue;
        sum = sum * 3 + i;
    }
    return sum;
}

// What precedes a `break` stays in the loop, where `i` is public.
// CHECK-LABEL: @beforeBreak(
// CHECK: call void @pcf.enter(i32 1)
// CHECK: call void @llvm.memset
// CHECK: call void @pcf.enter(i32 2)
// CHECK-COUNT-2: !pcf.repeat
// CHECK: add i32 %{{.*}}, 77
int beforeBreak(unsigned a, char *out) {
    int i;
    for (i = 0; i < 8; i++) {
        if (a >> i & 1) {
            __builtin_memset(out, 1, i);
            for (int k = 0; k < i; k++) out[0] += k;
            break;
        }
    }
    return i + 77;
}

// CHECK-LABEL: @returnsLast(
// CHECK: mul
// CHECK: ret
// CHECK-NEXT: }
unsigned returnsLast(unsigned a) {
    if (a > 1) goto later;
done:
    return a + 1;
later:
    a *= a;
    goto done;
}

// CHECK: ![[#FIRST]] = !{i32 1}

#ifndef SHAPE
#include "Inputs/same.h"
static void run(void) {
    FOR_PAIRS(char out[8] = {}; SHOW(oneLatch(a + b)); SHOW(beforeBreak(a ^ b, out)); SHOW(out[0]);
              SHOW(returnsLast(a)))
}
#endif
