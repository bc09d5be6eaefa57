// INT_MIN / -1 wraps, and what uses the quotient must see that.
#include <limits.h>
#include <pcf.h>

PCF_TO_BOTH int f(PCF_ALICE int a, PCF_BOB int b) {
    int q = (a | INT_MIN) / (b | INT_MIN);
    return (a / -1 == INT_MIN) + 2 * (q < 0) + 4 * (INT_MIN / b == INT_MIN);
}

//> {"alice":{"a":-2147483648},"bob":{"b":-1},"to_both":{"return":7}}
//> {"alice":{"a":-6},"bob":{"b":-2},"to_both":{"return":0}}
