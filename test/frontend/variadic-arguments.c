// RUN: sh %S/Inputs/compare.sh %{cc} %s %t
// Each kind of argument, with every number of registers left, between others that must not move.
#include "Inputs/compare.h"

#include <stdarg.h>

typedef struct { _Alignas(16) int x; } padded;
typedef struct { _Alignas(16) double x; } padded_real;
typedef struct { _Alignas(32) char x; } aligned32;
typedef struct { char before; _Alignas(64) short x; } aligned64;
typedef struct { int x; long : 64; } padded_by_bits;
typedef struct { char before[2], x; } three_bytes;
typedef struct { int before[2], x; } three_ints;
typedef struct { float before[2], x; } three_floats;
typedef struct { double before, x; } two_doubles;
typedef struct { double before; int x; } real_first;
typedef struct { char before; float more, x; } real_last;
typedef struct { long before[2], x; } large;
typedef struct { __int128 x; } wide;
typedef struct __attribute__((packed)) { char before; int x; } packed;
typedef union { float other; long x; } either;
typedef struct {} empty;
typedef struct { int none[0]; empty nor; } hollow;

// Reads `skipped` pairs of an int and a double, and then a TYPE, an int, a TYPE and a double.
#define DEFINE(name, TYPE, MAKE, VALUE)                                                            \
    static void read_##name(int skipped, ...) {                                                    \
        va_list list;                                                                              \
        va_start(list, skipped);                                                                   \
        long sum = 0;                                                                              \
        for (int i = 0; i < skipped; i++) {                                                        \
            sum = 3 * sum + va_arg(list, int);                                                     \
            sum += (long)va_arg(list, double);                                                     \
        }                                                                                          \
        TYPE got = va_arg(list, TYPE);                                                             \
        sum = 100 * sum + (long)(VALUE);                                                           \
        sum = 100 * sum + va_arg(list, int);                                                       \
        got = va_arg(list, TYPE);                                                                  \
        sum = 100 * sum + (long)(VALUE);                                                           \
        sum = 100 * sum + (long)va_arg(list, double);                                              \
        va_end(list);                                                                              \
        printf(#name " after %d: %ld\n", skipped, pcf_reveal(sum));                                \
    }                                                                                              \
    static TYPE make_##name(int value) { return MAKE; }                                            \
    static void test_##name(void) {                                                                \
        const TYPE a = make_##name(secret(11)), b = make_##name(secret(33));                       \
        read_##name(0, REST);                                                                      \
        read_##name(2, TWO, REST);                                                                 \
        read_##name(3, TWO, 5, 6.0, REST);                                                         \
        read_##name(4, TWO, TWO, REST);                                                            \
        read_##name(5, TWO, TWO, 5, 6.0, REST);                                                    \
        read_##name(6, TWO, TWO, TWO, REST);                                                       \
        read_##name(7, TWO, TWO, TWO, 5, 6.0, REST);                                               \
        read_##name(9, TWO, TWO, TWO, TWO, 5, 6.0, REST);                                          \
    }
#define TWO 1, 2.0, 3, 4.0
#define REST a, 22, b, 44.0

#define RECORD(DO, type) DO(type, type, (type){.x = value}, got.x)
#define KINDS(DO)                                                                                  \
    RECORD(DO, padded) RECORD(DO, padded_real) RECORD(DO, aligned32) RECORD(DO, aligned64)         \
    RECORD(DO, padded_by_bits) RECORD(DO, three_bytes) RECORD(DO, three_ints)                      \
    RECORD(DO, three_floats) RECORD(DO, two_doubles) RECORD(DO, real_first) RECORD(DO, real_last)  \
    RECORD(DO, large) RECORD(DO, packed) RECORD(DO, either)                                        \
    DO(wide, wide, (wide){(__int128)value << 70}, got.x >> 70)                                     \
    DO(empty, empty, (empty){}, sizeof got)                                                        \
    DO(hollow, hollow, (hollow){}, sizeof got)                                                     \
    DO(complex, _Complex double, __builtin_complex(1.0, (double)value), __imag__ got)              \
    DO(bits7, _BitInt(7), -value, got)                                                             \
    DO(bits37, _BitInt(37), -value, got)                                                           \
    DO(bits100, _BitInt(100), (_BitInt(100))value << 70, got >> 70)                                \
    DO(bits200, _BitInt(200), (_BitInt(200))value << 150, got >> 150)
#define CALL(name, ...) test_##name();

KINDS(DEFINE)

static long sum_wide(int count, ...) {
    va_list list;
    va_start(list, count);
    long sum = 0;
    for (int i = 0; i < count; i++) sum = 10 * sum + (long)(va_arg(list, __int128) >> 64);
    va_end(list);
    return sum;
}

// The place in the list is secret after a secret branch.
static long after_choice(int takes_first, ...) {
    va_list list;
    va_start(list, takes_first);
    if (takes_first) va_arg(list, padded);
    const long next = va_arg(list, padded).x;
    va_end(list);
    return next;
}

static void run(void) {
    KINDS(CALL)
    const __int128 unit = (__int128)secret(1) << 64;
    SHOW(sum_wide(4, unit, 2 * unit, 3 * unit, 4 * unit));
    for (int i = 0; i < 2; i++) SHOW(after_choice(secret(i), (padded){5}, (padded){6}));
}
