// Each of these loops has a public exit, at every level, and so runs far past the count of --unwind.
// RUN: %{same} %s %t
// RUN: pcfcc -O0 --unwind 2 -DALONE %s -o %t.pcf && pcfrun %t.pcf --local --set n=30 | FileCheck %s
// RUN: pcfcc -O1 --unwind 2 -DALONE %s -o %t.pcf && pcfrun %t.pcf --local --set n=30 | FileCheck %s
// RUN: pcfcc -O2 --unwind 2 -DALONE %s -o %t.pcf && pcfrun %t.pcf --local --set n=30 | FileCheck %s
// CHECK: {"return": 220}
#include <pcf.h>

typedef struct Node {
    struct Node *next;
} Node;

typedef struct {
    int at, is_done;
} Cursor;

static int isBefore(const char *text, int at, int n) {
    if (text[at] == 0) return 0;
    return at != n;
}

static int goesOn(int at, int n) {
    if (at == 20) return 0;
    return at != n;
}

int stopsEarly = 1;

static int isZero(const char digits[3]) {
    int at = 0;
    do {
        if (digits[at] != 0) return 0;
    } while (++at < 3);
    return 1;
}

static void advance(Cursor *cursor, int n) {
    if (cursor->at >= 20)
        cursor->is_done = 1;
    else if (cursor->at == n)
        cursor->is_done = 1;
    else
        cursor->at++;
}

static int total(int n) {
    int sum = 0, i;
    Node nodes[20] = {0};
    for (i = 0; i < 19; i++) nodes[i].next = &nodes[i + 1];
    i = 0;
    for (const Node *node = nodes; node && i != n; node = node->next) i++;
    sum += i;

    for (i = 0; isBefore("twenty letters in it", i, n);) i++;
    sum += i;

    i = 0;
    for (int more = 1; more; more = goesOn(i, n)) i++;
    sum += i;

    Cursor cursor = {0};
    while (!cursor.is_done) advance(&cursor, n);
    sum += cursor.at;

    i = 0;
    for (int row = 0, column = 0; i++ != n;) {
        if (++column < 5) continue;
        column = 0;
        if (++row == 4) break;
    }
    sum += i;

    for (i = 0; i != n; i++) {
        if (n & 1) {
            if (i == 20) break;
            sum ^= n >> 8;
        } else if (i >= 20) {
            break;
        }
    }
    sum += i;

    int counts[2] = {0, 0};
    for (i = 0; (counts[i & 1] < 5 || i < 20) && i != n; i++) counts[i & 1]++;
    sum += i;

    char digits[3] = {5, 5, 10};
    for (i = 0; !isZero(digits) && i != n; i++) digits[i < 10 ? 2 : i & 1]--;
    sum += i;

    for (i = 0; i != n; i++)
        if (i >= 20 && stopsEarly) break;
    sum += i;

    int limit[2] = {20, 20};
    for (i = 0; i < limit[i & 1] && (i < 10 || i != n);) i++;
    sum += i;

    for (i = 0; i != n; i++)
        if (--limit[i / 100] < 0) break;
    return sum + i;
}

#ifdef ALONE
PCF_TO_BOTH int alone(PCF_ALICE int n) {
    return total(n);
}
#else
#include "Inputs/same.h"
static void run(void) {
    FOR_PAIRS(SHOW(total(a ^ b)))
}
#endif
