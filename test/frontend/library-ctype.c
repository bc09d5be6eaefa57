// RUN: sh %S/Inputs/compare.sh %{cc} %s %t
#include "Inputs/compare.h"

#include <ctype.h>

static void run(void) {
    int (*const functions[])(int) = {isalnum, isalpha, isascii, isblank, iscntrl,
                                     isdigit, isgraph, islower, isprint, ispunct,
                                     isspace, isupper, isxdigit, tolower, toupper};
    for (int c = -128; c < 256; c++) {
        printf("%d:", c);
        for (size_t i = 0; i < COUNT(functions); i++)
            printf(" %d", pcf_reveal(functions[i](secret(c))));
        putchar('\n');
    }
    const int not_chars[] = {-129, 256, 'A' + 256, 'a' + 256, 'A' - 256, 'a' - 256, INT32_MIN};
    for (size_t i = 0; i < COUNT(not_chars); i++) {
        SHOW(tolower(secret(not_chars[i])));
        SHOW(toupper(secret(not_chars[i])));
        SHOW(isascii(secret(not_chars[i])));
    }
}
