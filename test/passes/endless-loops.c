// A loop under a secret condition that is not nearing its end is stopped after a fixed amount of
// work, however few iterations that takes. The limit is lowered, and the work allowed with it.
// RUN: pcfcc -O0 %s -o %t.O0.pcf
// RUN: pcfcc %s -o %t.pcf
// DEFINE: %{count} = pcfrun --count --max-secret-iterations 20000
// RUN: not %{count} %t.pcf --set shape=0 2>&1 | FileCheck %s --check-prefix=NO-EXIT
// RUN: not %{count} %t.pcf --set shape=1 2>&1 | FileCheck %s --check-prefix=MISSES
// RUN: not %{count} %t.pcf --set shape=2 2>&1 | FileCheck %s --check-prefix=TOO-FAR
// RUN: not %{count} %t.pcf --set shape=3 2>&1 | FileCheck %s --check-prefix=NO-GATES
// RUN: not %{count} %t.pcf --set shape=4 2>&1 | FileCheck %s --check-prefix=CYCLES
// RUN: not %{count} %t.pcf --set shape=6 2>&1 | FileCheck %s --check-prefix=FILLS
//
// Loops that will end may do far more work than that.
// RUN: %{count} %t.O0.pcf --set shape=5
// RUN: %{count} %t.pcf --set shape=5
//
// Given --unwind, such a loop is cut if a secret may have ended it.
// RUN: pcfcc --unwind 9 %s -o %t.unwound.pcf
// RUN: pcfrun --local --max-secret-iterations 20000 %t.unwound.pcf --set shape=4 --set x=0 \
// RUN:   | FileCheck %s --check-prefix=CUT
// CUT: {"return": 0}
#include <pcf.h>

enum { ROWS = 2000 };

typedef struct Row {
    struct Row *next;
} Row;

static Row rows[ROWS];
static unsigned kept;
static char marks[4] = "abc";

static int hasMore(const int *at) {
    int limits[2] = {ROWS, ROWS};
    return *at < limits[*at & 1];
}

static unsigned longJobs(unsigned x) {
    for (int i = 0; i < ROWS; i++) {
        if (x == 3) break;
        x *= x | 1;
    }
    for (int i = 1; i < ROWS; i++) rows[i - 1].next = &rows[i];
    if (x & 1) {
        for (float t = 0; t < 1; t += 1.0f / ROWS) x *= x | 1;
        for (const Row *row = rows; row; row = row->next) x *= x | 1;
        for (int at = 0; hasMore(&at); at++) x *= x | 1;
        for (unsigned _BitInt(500) bit = 1; bit != 0; bit <<= 1) x *= x | 1;
        for (unsigned bit = 1; bit != 0; bit <<= 1)
            for (int i = 0; i < 50; i++) x *= x | 1;
    }
    return x;
}

PCF_TO_BOTH unsigned loops(PCF_PUBLIC int shape, PCF_ALICE unsigned x) {
    unsigned sum = 0;
    if (shape == 0 && x == 1)
        // NO-EXIT: :[[#@LINE+1]]:9: error: this loop has run {{[0-9]{1,2} }}times{{.*}} pcf_bound
        for (;;) kept = x *= x | 1;
    if (shape == 1 && x == 1)
        // MISSES: :[[#@LINE+1]]:9: error: this loop has run {{[0-9]{1,3} }}times
        for (int i = 0; i != 7; i += 2 * shape) kept = x *= x | 1;
    if (shape == 2)
        // TOO-FAR: :[[#@LINE+1]]:9: error: this loop has run {{[0-9]{1,3} }}times
        for (unsigned long i = 0; i < 1UL << 40 && x != 0; i++) x *= x | 1;
    if (shape == 3 && x == 1)
        // NO-GATES: :[[#@LINE+1]]:9: error: this loop has run {{[0-9]{1,2} }}times
        for (;;)
            for (int i = 0; i < 1000; i++) sum += i;
    if (shape == 4)
        // CYCLES: :[[#@LINE+1]]:9: error: this loop has run {{1?[0-9]{1,4} }}times
        for (int i = 0; marks[i & 3] != '!' && x != 0; i++) x = x << 1 | x >> 31;
    if (shape == 6 && x == 1)
        // FILLS: :[[#@LINE+1]]:9: error: this loop has run {{[0-9]{1,2} }}times
        for (;;) __builtin_memset(rows, 0, sizeof rows);
    return shape == 5 ? longJobs(x) : x + sum;
}
