// The second count wraps in four bits, so this is no rotation.
#include <pcf.h>
#include <stdint.h>

PCF_TO_BOTH int turn(PCF_ALICE int count, PCF_BOB uint8_t x) {
    unsigned _BitInt(4) left = count, right = (unsigned _BitInt(4))8 - left;
    return (uint8_t)(x << left | x >> right);
}

//> {"alice":{"count":9},"bob":{"x":4},"to_both":{"return":0}}
//> {"alice":{"count":3},"bob":{"x":129},"to_both":{"return":12}}
