// RUN: pcfcc %s -emit-llvm -o - | FileCheck %s
#include <limits.h>
#include <pcf.h>

// CHECK-LABEL: define internal i32 @nearest(
// CHECK: call void @nearest.share.fork(
PCF_TO_BOTH int nearest(PCF_PUBLIC int n, PCF_ALICE const int a[n], PCF_BOB const int b[n]) {
    int best = INT_MAX;
#pragma omp parallel for reduction(min : best)
    for (int i = 0; i < n; i++) {
        const int distance = a[i] ^ b[i];
        if (distance < best) best = distance;
    }
    return best;
}

// The body is optimised as the plain loop's is: its `if` is a select, with eight accumulators.
// One starts from the variable.
// CHECK-LABEL: define internal void @nearest.share(
// CHECK-COUNT-7: phi i32 {{.*}}[ 2147483647, %
// CHECK: call void @pcf.iteration()
// CHECK: select i1
// CHECK-NOT: call void @pcf.body_end()

// CHECK-LABEL: define internal void @nearest.share.fork(
// CHECK: [[N:%[0-9]+]] = call i64 @pcf.fork(ptr @nearest.share.worker, ptr %context)
// CHECK: call void @nearest.share({{.*}}, i64 [[N]], i64 [[N]])
// CHECK: call i64 @pcf.gather(i64 [[R:%[a-z0-9.]+]], i64 1)
// CHECK: [[AGAIN:%[0-9]+]] = add i64 [[N]], [[R]]
// CHECK: call void @nearest.share({{.*}}, i64 [[AGAIN]], i64 [[N]])
// CHECK: call void @pcf.join()

// CHECK-LABEL: define internal void @nearest.share.worker(
// CHECK: call void @nearest.share({{.*}}, i64 %1, i64 %2)
