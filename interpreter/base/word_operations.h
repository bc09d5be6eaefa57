// Arithmetic on public words, for both interpreters.
#ifndef PCF_INTERPRETER_BASE_WORD_OPERATIONS_H
#define PCF_INTERPRETER_BASE_WORD_OPERATIONS_H

#include "interpreter/base/integers.h"

static inline uint64_t rotated_word(uint64_t word, uint64_t places, uint32_t width) {
    return places == 0 ? word : word << places | word >> (width - places);
}

// Each operation on words x and y of `width` bits, or sx and sy as signed, and where it applies.
// clang-format off
#define EACH_OPERATION(macro)                                                                      \
    macro(ADD, true, x + y)                                                                        \
    macro(SUB, true, x - y)                                                                        \
    macro(MUL, true, x * y)                                                                        \
    macro(UDIV, y != 0, x / y)                                                                     \
    macro(UREM, y != 0, x % y)                                                                     \
    macro(SDIV, y != 0, sy == -1 ? -x : (uint64_t)(sx / sy))                                       \
    macro(SREM, y != 0, sy == -1 ? 0 : sx % sy)                                                    \
    macro(AND, true, x & y)                                                                        \
    macro(OR, true, x | y)                                                                         \
    macro(XOR, true, x ^ y)                                                                        \
    macro(SHL, y < width, x << y)                                                                  \
    macro(LSHR, y < width, x >> y)                                                                 \
    macro(ASHR, y < width, sx >> y)                                                                \
    macro(ROTL, true, rotated_word(x, y % width, width))                                           \
    macro(ROTR, true, rotated_word(x, (width - y % width) % width, width))                         \
    macro(POPCOUNT, true, __builtin_popcountll(x))                                                 \
    macro(CLZ, true, width - bit_length(x))                                                        \
    macro(CTZ, true, x ? (uint32_t)__builtin_ctzll(x) : width)
// clang-format on

#endif
