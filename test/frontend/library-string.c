// RUN: sh %S/Inputs/compare.sh %{cc} %s %t
#include "Inputs/compare.h"

#include <string.h>

enum { SIZE = 6 };
static const char samples[][SIZE] = {"", "a", "ab", "abc", "abd", "ab\0x", "b\xe9", "abcab"};

static void hide(char *to, const char *from) {
    for (int i = 0; i < SIZE; i++) to[i] = (char)secret(from[i]);
}

static long offset(const char *found, const char *start) { return found ? found - start : -1; }

// C promises no more of a comparison, and the size of glibc's results varies with addresses.
static int sign(int order) { return (order > 0) - (order < 0); }

static void show_bytes(const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) printf(" %d", pcf_reveal(bytes[i]));
    puts("");
}

static void test_one(const char *a) {
    SHOW(strlen(a));
    SHOW(strnlen(a, 0));
    SHOW(strnlen(a, 2));
    SHOW(strnlen(a, secret(3)));
    SHOW(sign(strcmp(a, "abc")));
    for (const char *c = "ab\xe9";; c++) {
        SHOW(offset(strchr(a, *c), a));
        SHOW(offset(strrchr(a, *c), a));
        SHOW(offset(memchr(a, *c, SIZE), a));
        if (*c == 0) break;
    }
    SHOW(offset(strchr(a, 'a' + 256), a));
    SHOW(offset(memchr(a, 'a' - 256, SIZE), a));
    SHOW(offset(memchr(a, 'a', 0), a));
    char copy[8] = "#######";
    show_bytes(strncpy(copy, a, 4), sizeof copy);
    show_bytes(strcpy(copy, a), sizeof copy);
    show_bytes(memmove(copy + 1, copy, 4), 4);
    show_bytes(memset(copy, a[0], 3), sizeof copy);
}

static void test_pair(const char *a, const char *b) {
    SHOW(sign(strcmp(a, b)));
    SHOW(strcmp(a, b) == 0);
    SHOW(sign(strncmp(a, b, 2)));
    SHOW(!strncmp(a, b, 2));
    SHOW(sign(strncmp(a, b, 0)));
    SHOW(sign(memcmp(a, b, SIZE)));
    SHOW(memcmp(a, b, SIZE) != 0);
    SHOW(sign(memcmp(a, b, 0)));
    SHOW(strlen(secret(1) ? a : b));
    SHOW(strstr(a, b) ? strstr(a, b) - a : -1);
    SHOW(strstr(a, b + (b[0] != 0)) ? strstr(a, b + (b[0] != 0)) - a : -1);
    SHOW(strspn(a, b));
    SHOW(strcspn(a, b));
    char joined[2 * SIZE] = "";
    show_bytes(strcat(strcpy(joined, a), b), sizeof joined);
}

static void run(void) {
    char a[SIZE], b[SIZE];
    for (size_t i = 0; i < COUNT(samples); i++) {
        hide(a, samples[i]);
        test_one(a);
        for (size_t j = 0; j < COUNT(samples); j++) {
            hide(b, samples[j]);
            test_pair(a, b);
        }
    }
}
