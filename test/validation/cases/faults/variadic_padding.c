// A variadic struct whose second half is all padding.
#include <pcf.h>
#include <stdarg.h>

struct Padded { _Alignas(16) int x; };

static int second(int count, ...) {
    va_list list;
    va_start(list, count);
    struct Padded first = va_arg(list, struct Padded);
    int next = va_arg(list, int);
    va_end(list);
    return first.x * 100 + next;
}

PCF_TO_BOTH int f(PCF_ALICE int a, PCF_BOB int b) { return second(3, (struct Padded){a}, b, 9); }

//> {"alice":{"a":4},"bob":{"b":7},"to_both":{"return":407}}
