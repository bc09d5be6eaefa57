// Reads rows of bits whose last repeats for ever.
#ifndef PCF_INTERPRETER_WIRES_NUMBERS_H
#define PCF_INTERPRETER_WIRES_NUMBERS_H

#include "interpreter/base/lanes.h"
#include "interpreter/gadgets/gadgets.h"

ALWAYS_INLINE lanes number_lanes(pcf_number number, uint32_t first) {
    if (first + LANES <= number.count) return load_lanes(number.bits + first);
    pcf_bit top = number.bits[number.count - 1];
    if (first + 1 >= number.count) return all_lanes(top);
    return (lanes){number.bits[first], number.bits[first + 1], top, top};
}

// Sets `count` bits to those of `number` from `first` on.
ALWAYS_INLINE void copy_number(pcf_bit *to, pcf_number number, uint32_t first, uint32_t count) {
    uint32_t stored = first >= number.count ? 0 : number.count - first;
    if (stored > count) stored = count;
    if (stored > 0) copy_items(to, number.bits + first, stored);
    if (stored < count) fill_items(to + stored, count - stored, number.bits[number.count - 1]);
}

ALWAYS_INLINE bool are_secret(const pcf_bit *bits, size_t count) {
    if (count < LANES)
        return count == 0 ||
               !pcf_bit_is_public(MIN(MIN(bits[0], bits[count / 2]), bits[count - 1]));
    lanes is_public = (lanes)(load_lanes(bits + count - LANES) >> 1 == 0);
#pragma GCC unroll 1
    for (size_t i = 0; i + LANES < count; i += LANES)
        is_public |= (lanes)(load_lanes(bits + i) >> 1 == 0);
    return set_lanes(is_public) == 0;
}

ALWAYS_INLINE bool same_wire(pcf_bit a, pcf_bit b) {
    return (a ^ b) < 2;
}

// A full adder is free when two of its inputs are one wire, as any two public bits are. Its sum is
// then the XOR of the three.
ALWAYS_INLINE bool adds_freely(pcf_bit x, pcf_bit y, pcf_bit carry) {
    return same_wire(x, y) || same_wire(x, carry) || same_wire(y, carry);
}

ALWAYS_INLINE pcf_bit free_carry(pcf_bit x, pcf_bit y, pcf_bit carry) {
    if (x == y || x == carry || y == (carry ^ 1)) return x;
    return y == carry || x == (carry ^ 1) ? y : carry;
}

// One bit in every position.
static inline pcf_number repeated(const pcf_bit *bit) {
    return (pcf_number){bit, 1};
}

#endif
