// RUN: %{after} %s lower-calls | FileCheck %s --implicit-check-not=byval --implicit-check-not=noundef
// RUN: %{same} %s %t
#include <stdarg.h>

struct big {
    long a, b, c;
};
struct mixed {
    double real;
    int whole;
};

// CHECK-LABEL: @changeCopy(
// CHECK: %s.copy = alloca %struct.big
// CHECK: @llvm.memcpy{{.*}}(ptr %s.copy, ptr %s, i64 24,
long changeCopy(struct big s) { return s.a += s.c; }

// CHECK-LABEL: @total(
// CHECK: call ptr @pcf.extra_arguments()
long total(int rounds, ...) {
    va_list list, again;
    va_start(list, rounds);
    va_copy(again, list);
    long sum = va_arg(again, int);
    while (rounds-- > 0) {
        sum = sum * 3 + va_arg(list, int);
        sum += va_arg(list, __int128) >> 64;
        sum += va_arg(list, double);
        sum += va_arg(list, struct big).c;
        sum += va_arg(list, struct mixed).whole;
    }
    va_end(again);
    va_end(list);
    return sum;
}

// CHECK-LABEL: @callTotal(
// CHECK: %stack = alloca [24 x i8]
// CHECK: @total(i32 1, ptr %list)
long callTotal(int a, int b) {
    return total(1, a, (__int128)b << 64, 2.0, (struct big){1, 2, b}, (struct mixed){1.5, a});
}

#ifndef SHAPE
#include "Inputs/same.h"
static void run(void) {
    FOR_PAIRS(struct big s = {a, 0, b}; SHOW(changeCopy(s)); SHOW(s.a); SHOW(callTotal(a, b)))
}
#endif
