// The guard reads memory that the loop might change, for all that the compiler can tell.
// RUN: sh %S/Inputs/unwound.sh %s %t 5
#include <pcf.h>
#include <stdio.h>

static int total, table[2] = {1, 2}, is_off;
static const int *setting;

static int lowered(int k, const int *step) {
    if (!step) return 0;
    total += *step;
    return k - 1;
}

static void run(int x) {
    int k = 1 + (x & 3);
    setting = &is_off;
    do total ^= x + 77;
    while ((k = lowered(k, *setting ? 0 : table)) != 0);
    printf("%d\n", total);
}

#ifdef __PCF__
PCF_TO_BOTH int entry(PCF_ALICE int zero) {
    run(zero + 2);
    return total * total;
}
#else
int main(void) {
    run(2);
}
#endif
