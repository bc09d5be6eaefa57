// RUN: sh %S/Inputs/compare.sh %{cc} %s %t
#include "Inputs/compare.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

static void run(void) {
    const long values[] = {0, 1, -1, INT_MAX, INT_MIN, LONG_MAX, -LONG_MAX};
    for (size_t i = 0; i < COUNT(values); i++) {
        SHOW(abs((int)secret(values[i])));
        SHOW(labs((long)secret(values[i])));
        SHOW(llabs((long long)secret(values[i])));
        SHOW(imaxabs((intmax_t)secret(values[i])));
    }

    int *numbers = calloc(2, sizeof *numbers);
    numbers[secret(1)] = 7;
    numbers = realloc(numbers, 4 * sizeof *numbers);
    SHOW(numbers[0] + numbers[1]);
    SHOW(realloc(numbers, 0) == NULL);
    void *const empty[] = {malloc(0), calloc(0, 4), calloc(4, 0), realloc(NULL, 0)};
    for (size_t i = 0; i < COUNT(empty); i++) SHOW(empty[i] != NULL && empty[i] != empty[i ^ 1]);
    for (size_t i = 0; i < COUNT(empty); i++) free(empty[i]);
    free(NULL);
    if (secret(0)) abort();
    if (secret(0)) {
        perror("never");
        exit(1);
    }
    errno = secret(1) ? EINVAL : ERANGE;
    SHOW(errno);

    SHOW(sizeof(int_fast8_t) + 10 * sizeof(int_fast16_t) + 100 * sizeof(uint_fast32_t));
    SHOW(INT_FAST16_MIN);
    SHOW(UINT32_C(1) - 2);
    SHOW(_Generic(INT64_C(1), int64_t: 1, default: 0));
    fprintf(stdout, "%" PRId64 " %" PRIx32 " %" PRIuFAST16 "\n", INT64_MIN, UINT32_MAX,
            UINT_FAST16_MAX);
}
