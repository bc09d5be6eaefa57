// Stands in for chance in a count. It is not for secrets.
#ifndef PCF_INTERPRETER_BASE_SCRAMBLE_H
#define PCF_INTERPRETER_BASE_SCRAMBLE_H

#include <stdint.h>

static inline uint64_t scrambled(uint64_t number) {
    for (int round = 0; round < 3; round++)
        number = (number ^ number >> 29) * UINT64_C(0xbf58476d1ce4e5b9) + 1;
    return number;
}

#endif
