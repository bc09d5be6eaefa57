// A long chain of && or || is regrouped, and must still stop at the first term that decides it.
// RUN: %{same} %s %t
#include "Inputs/same.h"

#define TERM(compare, n) (tried++, a compare n)
#define TWO(join, compare, n) TERM(compare, n) join TERM(compare, n + 1)
#define EIGHT(join, compare, n)                                                                    \
    TWO(join, compare, n) join TWO(join, compare, n + 2) join TWO(join, compare, n + 4)            \
    join TWO(join, compare, n + 6)
#define FORTY(join, compare, n)                                                                    \
    EIGHT(join, compare, n) join EIGHT(join, compare, n + 8) join EIGHT(join, compare, n + 16)     \
    join EIGHT(join, compare, n + 24) join EIGHT(join, compare, n + 32)

static int all(uint32_t a) {
    int tried = 0, holds = FORTY(&&, !=, 0) && FORTY(&&, !=, 40);
    return 2 * tried + holds;
}

static int any(uint32_t a) {
    int tried = 0;
    if (FORTY(||, ==, 0) || FORTY(||, ==, 40)) return tried;
    return -tried;
}

static void run(void) {
    for (uint32_t a = 0; a < 82; a++) {
        SHOW(all(secret(a)));
        SHOW(any(secret(a)));
    }
}
