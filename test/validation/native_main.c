// Usage: native PROGRAM ROWS P A B OUT STEPS
// Runs one program of a batch. The words of p, a and b come on standard input, and those of out go
// to standard output, after what the program prints. P, A, B and OUT count those of one row. Exits
// with 3 after STEPS branches. At a fault it exits with 4, and gives the row and the line.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// native.py appends the programs, and this.
static void run(unsigned long program, void *p, void *a, void *b, void *out);

static unsigned long steps_left, current_row;

// Clang calls this at each branch. Unlike a time-out, it stops the same programs on every machine.
__attribute__((no_sanitize("coverage"))) void __sanitizer_cov_trace_pc(void) {
    if (steps_left-- == 0) _Exit(3);
}

static void report_fault(int line) {
    fprintf(stderr, "%lu %d\n", current_row, line);
    _Exit(4);
}

__attribute__((no_sanitize("coverage"))) int main(int argc, char **argv) {
    unsigned long numbers[7];
    uint64_t *words[4];
    if (argc != 8) return 2;
    for (int i = 0; i < 7; i++) numbers[i] = strtoul(argv[i + 1], NULL, 10);
    const unsigned long rows = numbers[1], *widths = numbers + 2;
    for (int i = 0; i < 4; i++) {
        words[i] = calloc(rows, 8 * widths[i]);
        if (!words[i] || (i < 3 && fread(words[i], 8 * widths[i], rows, stdin) != rows)) return 2;
    }
    steps_left = numbers[6];
    for (; current_row < rows; current_row++) {
        uint64_t *row[4];
        for (int i = 0; i < 4; i++) row[i] = words[i] + current_row * widths[i];
        run(numbers[0], row[0], row[1], row[2], row[3]);
    }
    _Exit(fwrite(words[3], 8 * widths[3], rows, stdout) == rows && fflush(stdout) == 0 ? 0 : 2);
}
