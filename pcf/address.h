// The layout of a pointer. Globals and functions have fixed addresses, so initialisers and
// constants need no relocation. The program says which of them are pointers: see program.h.
//
//   63   60 59        56 55        32 31                 0
//   |  7  | generation |   object   | offset + 2^30      |
//
// Object 0 holds the functions, one byte each, and global n is object n + 1. The bias lets a
// pointer step a little before its object and back. Null is 0.
#ifndef PCF_ADDRESS_H
#define PCF_ADDRESS_H

#include <stdint.h>

#define PCF_ADDRESS_TAG UINT64_C(0x7000000000000000)
#define PCF_ADDRESS_BIAS UINT64_C(0x40000000)
#define PCF_MAX_OBJECTS (UINT32_C(1) << 24)
#define PCF_MAX_OBJECT_BYTES (UINT32_C(1) << 31)

static inline uint64_t pcf_object_address(uint32_t object, uint32_t generation) {
    return PCF_ADDRESS_TAG | (uint64_t)(generation % 16) << 56 | (uint64_t)object << 32 |
           PCF_ADDRESS_BIAS;
}

static inline uint64_t pcf_function_address(uint32_t function) {
    return pcf_object_address(0, 0) + function;
}

static inline uint64_t pcf_global_address(uint32_t global) {
    return pcf_object_address(global + 1, 0);
}

#endif
