// RUN: pcfcc -O0 -emit-llvm -DSHAPE %s -o - | FileCheck %s
// RUN: %{same} %s %t
#include <pcf.h>

struct queue {
    int length;
    short items[8];
    int grid[2][3];
    char rest[1];
};

// CHECK-LABEL: @member(
// CHECK: %[[ITEM:.*]] = call ptr @pcf.index.32(ptr %{{.*}}, i32 %i, i64 2, i32 8)
// CHECK: store i16 1, ptr %[[ITEM]]
void member(struct queue *q, int i) {
    q->items[i] = 1;
}

// CHECK-LABEL: @rows(
// CHECK: i32 %i, i64 12, i32 2)
// CHECK: i32 %j, i64 4, i32 3)
int rows(struct queue *q, int i, int j) {
    return q->grid[i][j];
}

// CHECK-LABEL: @flattened(
// CHECK: @__pcf_member(ptr %{{.*}}, i64 24, i32 1)
// CHECK: i32 %i, i64 4, i32 0)
void flattened(struct queue *q, int i) {
    int *cells = q->grid[0];
    cells[i] = 2;
}

// CHECK-LABEL: @mayBePastEnd(
// CHECK: @pcf.element.32({{.*}}, i32 %i, i64 4, i64 12, i32 1)
int mayBePastEnd(struct queue *q, int i) {
    return (&q->grid[1][i])[-1];
}

// CHECK-LABEL: @trailing(
// CHECK: i32 %i, i64 1, i32 -2147483648)
char trailing(struct queue *q, int i) {
    return q->rest[i];
}

// CHECK-LABEL: @publicIndex(
// CHECK: i32 %n, i64 2, i32 0)
short publicIndex(struct queue *q, int n) {
    return q->items[n];
}

// CHECK-LABEL: @variableRows(
// CHECK: %[[STRIDE:.*]] = mul i64 %{{.*}}, 4
// CHECK: @pcf.index.32({{.*}}, i64 %[[STRIDE]], i32 0)
// CHECK: @pcf.element.32({{.*}}, i64 4, i64 %
int variableRows(int n, int (*table)[n], int i) {
    return table[i][i];
}

#ifdef SHAPE
PCF_TO_BOTH int entry(PCF_PUBLIC int n, PCF_ALICE int a) {
    struct queue q;
    member(&q, a);
    flattened(&q, a);
    return rows(&q, a, a) + mayBePastEnd(&q, a) + trailing(&q, a) + publicIndex(&q, n) +
           variableRows(n, q.grid, a);
}
#else
#include "Inputs/same.h"
static void run(void) {
    FOR_PAIRS(struct queue q = {.length = 8}; member(&q, a % 8); flattened(&q, b % 6);
              SHOW(rows(&q, a % 2, a % 3)); SHOW(mayBePastEnd(&q, b % 3 + 1));
              SHOW(variableRows(3, q.grid, b % 2)); for (int i = 0; i < q.length; i++)
                  SHOW(publicIndex(&q, i))) // the length is still public
}
#endif
