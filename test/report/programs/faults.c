// A line that may fault on a secret says so in its comment.
#include <pcf.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const uint8_t table[256] = {1, 2, 3};
static int counts[10];

struct record {
    int small[4], last;
};

static int pick(const int *items, unsigned place) {
    return items[place & 7];
}

static int after(const int *items, unsigned place) {
    return items[(place & 3) + 1]; // faults
}

static int first(const int *items) {
    return *items; // faults
}

static int quotient(int a, int b) {
    return a / b; // faults
}

static int one(void) {
    return 1;
}

static int two(void) {
    return 2;
}

static int *dangling(void) {
    int local[2] = {1, 2};
    return local;
}

void entry(PCF_PUBLIC int n, PCF_ALICE const int row[n], PCF_ALICE const int eight[8],
           PCF_BOB uint8_t byte, PCF_BOB unsigned index, PCF_BOB const char text[n],
           PCF_ALICE const struct record *record, PCF_TO_BOB int out[32]) {
    int local[8] = {0};
    for (int i = 0; i < n; i++) out[0] += row[i] / n;
    out[1] = table[byte];
    out[2] = table[byte + 1]; // faults
    out[3] = table[(int8_t)byte]; // faults
    out[4] = eight[index & 7] + eight[index % 5 + 3] + pick(eight, index);
    out[5] = eight[index & 15]; // faults
    out[6] = eight[(int)index % 8]; // faults
    out[7] = row[byte & 1]; // faults
    out[8] = record->small[index & 3];
    out[9] = record->small[index % 5]; // faults
    out[9] += after(record->small, byte);
    counts[byte % 10]++;
    counts[byte % 11]++; // faults
    local[index >> 29] = 1;
    out[10] = index / (byte | 1) + index % (byte + 1) + index / 3;
    out[11] = index / byte; // faults
    out[12] = quotient(n, byte);
    (void)(row[index] / byte);
    out[13] = first(byte & 1 ? eight : NULL);
    out[14] = *(byte & 2 ? eight + 7 : local);
    memcpy(out + 15, eight + (index & 3), 16);
    memcpy(out + 19, eight + (index & 7), 8); // faults
    memset(local + (index & 7), 0, 8); // faults
    pcf_random(local + (byte & 7), 8); // faults
    out[21] = strlen(text + byte); // faults
    out[22] = dangling()[byte & 1]; // faults
    int (*const choice)(void) = n > 2 ? one : two;
    int *heap = malloc(n);
    out[24] = heap[0]; // faults
    if (index == 77) {
        for (int i = 0; i < 8; i++) local[i] += eight[i];
        for (int i = 0; i < 9; i++) local[i]++; // faults
        out[25] = row[2]; // faults
        out[26] = 100 / n; // faults
        out[27] = choice(); // faults
        out[28] = malloc(n) != NULL; // faults
        out[29] = malloc(4) != NULL;
        *(uint8_t *)table = 1; // faults
        free(heap); // faults
        out[23] = realloc(heap, 8) != NULL; // faults
    }
    out[30] = row[1] + local[1] + counts[1];
    for (int i = 0; i < n; i++) {
        if (row[i] == 0) break; // faults
    }
    out[31] = row[3];
    if (index == 78) __builtin_unreachable(); // faults
}
