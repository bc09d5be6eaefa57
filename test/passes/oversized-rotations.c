// A secret count that is too large gives the machine's result, with or without find-rotations.
// RUN: pcfcc --print-include-dir | xargs clang %s -o %t.native -I && %t.native > %t.expected
// RUN: pcfcc -O0 %s -o %t.pcf && pcfrun %t.pcf --local --set first=-3 | diff %t.expected -
// RUN: pcfcc -O2 %s -o %t.pcf && pcfrun %t.pcf --local --set first=-3 | diff %t.expected -
#include <pcf.h>
#include <stdint.h>
#include <stdio.h>

enum { COUNTS = 72, FORMS = 6 };

void rotate(PCF_ALICE int first, PCF_TO_BOTH uint32_t out[COUNTS * FORMS]) {
    for (int i = 0; i < COUNTS; i++) {
        const int k = first + i;
        const uint32_t word = 0x9e3779b9U * (first + 4);
        const uint16_t half = word;
        const uint8_t byte = word;
        *out++ = word << k | word >> (32 - k);
        *out++ = word << k ^ word >> (32 - k);
        *out++ = word >> k | word << (-k & 31);
        *out++ = (uint16_t)((half >> k) + (half << (16 - k)));
        *out++ = (uint8_t)(byte << k | byte >> (8 - k));
        *out++ = (uint8_t)(byte << k | byte >> (-k & 7));
    }
}

#ifndef __PCF__
int main(void) {
    uint32_t out[COUNTS * FORMS];
    rotate(-3, out);
    for (int i = 0; i < COUNTS * FORMS; i++) printf("%s%u", i ? ", " : "{\"out\": [", out[i]);
    puts("]}");
}
#endif
