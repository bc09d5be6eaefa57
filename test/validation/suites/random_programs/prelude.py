"""Macros that pcfcc sees as the plain operation, where native C needs more to be defined.

FAULT_UNLESS  reports to native_main.c that this line faults.
LOOSE         hides an array's bound from the sanitizer, for a pointer that may leave it.
QUOTIENT      and REMAINDER wrap for the least value over -1. The operands have one type.
TEXT          gives a char array the NUL that it may lack.
"""

PRELUDE = """\
#include <stdarg.h>
#include <stddef.h>
#ifdef __PCF__
#define FAULT_UNLESS(is_safe)
#define LOOSE(pointer) (pointer)
#define QUOTIENT(x, y) ((x) / (y))
#define REMAINDER(x, y) ((x) % (y))
#define TEXT(array) array
#else
#define FAULT_UNLESS(is_safe) ((is_safe) ? (void)0 : report_fault(__LINE__))
#define LOOSE(pointer) (&*(pointer))
#define QUOTIENT(x, y) ((y) < 0 && (y) == -1 ? -(x) : (x) / (y))
#define REMAINDER(x, y) ((y) < 0 && (y) == -1 ? (typeof(-(x)))0 : (x) % (y))
#define TEXT(array) (char *)memcpy((char[8]){}, array, sizeof array)
#endif
"""
