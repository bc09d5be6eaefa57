// Long division on arrays of digits. The counts of the helpers' loops are public, and are no way out
// of the loops that call them.
// RUN: sh %S/Inputs/unwound.sh %s %t 40
// RUN: pcfcc %s -o %t.pcf && not pcfrun %t.pcf --count 2>&1 | FileCheck %s
// CHECK: only a secret can end this loop {{.*}} pcf_bound
#include "Inputs/same.h"
#include <assert.h>

enum { DIGITS = 3 };

typedef struct {
    uint8_t digits[DIGITS];
} Number;

static int order(const Number *a, const Number *b) {
    assert(a && b);
    int i = DIGITS;
    do {
        i--;
        if (a->digits[i] > b->digits[i]) return 1;
        if (a->digits[i] < b->digits[i]) return -1;
    } while (i != 0);
    return 0;
}

static int is_zero(const Number *a) {
    if (!a) return 1;
    for (int i = 0; i < DIGITS; i++)
        if (a->digits[i]) return 0;
    return 1;
}

static void twice(Number *a) {
    for (int i = DIGITS - 1; i >= 0; i--)
        a->digits[i] = a->digits[i] << 1 | (i > 0 ? a->digits[i - 1] >> 7 : 0);
}

static void halve(Number *a) {
    for (int i = 0; i < DIGITS; i++)
        a->digits[i] = a->digits[i] >> 1 | (i + 1 < DIGITS ? a->digits[i + 1] << 7 : 0);
}

static void subtract(Number *a, const Number *b) {
    for (int i = 0, borrow = 0; i < DIGITS; i++) {
        int difference = a->digits[i] - b->digits[i] - borrow;
        borrow = difference < 0;
        a->digits[i] = difference;
    }
}

static uint32_t divide(uint32_t dividend, uint16_t divisor) {
    Number rest = {{dividend, dividend >> 8, dividend >> 16}}, step = {{divisor, divisor >> 8}};
    Number place = {{1}};
    while (order(&step, &rest) < 0) {
        if (step.digits[DIGITS - 1] >= 128) break;
        twice(&step);
        twice(&place);
    }
    uint32_t quotient = 0;
    while (!is_zero(&place)) {
        if (order(&rest, &step) >= 0) {
            subtract(&rest, &step);
            quotient |= place.digits[0] | place.digits[1] << 8 | place.digits[2] << 16;
        }
        halve(&step);
        halve(&place);
    }
    return quotient;
}

static void run(void) {
    FOR_PAIRS(uint32_t quotient = divide(a, b | 1); SHOW(quotient))
}
