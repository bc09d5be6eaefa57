// A long function is threaded a section at a time, and values and jumps still get across.
// RUN: %{same} %s %t
#include "Inputs/same.h"

#define FOUR(STEP, n) STEP(n) STEP(n + 1) STEP(n + 2) STEP(n + 3)
#define SIXTEEN(STEP, n) FOUR(STEP, n) FOUR(STEP, n + 4) FOUR(STEP, n + 8) FOUR(STEP, n + 12)
#define MANY(STEP) SIXTEEN(STEP, 0) SIXTEEN(STEP, 16) SIXTEEN(STEP, 32) SIXTEEN(STEP, 48)

#define MIX(n)                                                                                     \
    if (found && a > n)                                                                            \
        sum += n;                                                                                  \
    else                                                                                           \
        sum ^= finds;

// Only the flag's threading keeps `i` public, and so lets the loop end.
#define SEARCH(n)                                                                                  \
    for (i = 0, found = 0; i < 2 && !found; sum = 3 * sum + i)                                     \
        if (a == i + n)                                                                            \
            found = 1;                                                                             \
        else                                                                                       \
            i++;                                                                                   \
    finds += found;

static uint32_t straight(uint32_t a) {
    uint32_t i, found, sum = 1, finds = 0;
    SEARCH(0)
    MANY(MIX)
    const uint32_t early = sum;
    if (a == 7) goto last;
    SEARCH(6)
    MANY(MIX)
last:
    SEARCH(14)
    MANY(MIX)
    return early ^ sum ^ finds << 8 ^ i;
}

// A section turns out to have no way to its end.
static uint32_t endless(uint32_t a) {
    uint32_t i, found, sum = 1, finds = 0, always = 1;
    SEARCH(20)
    MANY(MIX)
    while (always) sum++;
    SEARCH(1)
    MANY(MIX)
    return sum + finds;
}

static void run(void) {
    for (uint32_t a = 0; a < 22; a += 7) {
        SHOW(straight(secret(a)));
        if (a == 50) SHOW(endless(secret(a)));
    }
}
