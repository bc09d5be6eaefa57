// Divided loops, one for each `kind`. crews.py reads the names.
#include <pcf.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LOOP(name) __attribute__((noinline)) static void name(int n, const uint16_t *a, const uint16_t *b, uint32_t *out)

static uint32_t mix(uint32_t x, uint32_t y) {
    for (int round = 0; round < 3; round++) x = (x ^ x >> 3) + (x < y ? y : x & y);
    return x;
}

// Each of these is divided in full.

LOOP(map) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) out[i] = mix(a[i], b[i]);
}

LOOP(reduce) {
    uint32_t sum = 5, least = UINT32_MAX, last = 0;
#pragma omp parallel for reduction(+ : sum) reduction(min : least) lastprivate(last)
    for (int i = 0; i < n; i++) {
        last = mix(a[i], b[i]);
        sum += (uint32_t)a[i] * b[i];
        least = last < least ? last : least;
    }
    out[n] = sum ^ least << 8 ^ last << 16;
}

// Joint values go both ways, in loop after loop, and shares meet inside a word.
LOOP(stencil) {
    int8_t cells[2][n + 2];
    memset(cells, 0, sizeof cells);
    for (int i = 0; i < n; i++) cells[0][i + 1] = (int8_t)(a[i] - b[i]);
    const int8_t bias = (int8_t)(n > 0 ? a[0] < b[0] : 0);
    for (int step = 0; step < 3; step++) {
        const int8_t *from = cells[step % 2];
        int8_t *to = cells[1 - step % 2];
#pragma omp parallel for
        for (int i = 1; i <= n; i++) to[i] = (int8_t)(from[i - 1] / 2 + from[i] - from[i + 1] + bias);
    }
    for (int i = 0; i < n; i++) out[i] = (uint32_t)cells[1][i + 1];
}

// Inputs are written in place, before the loop and in it.
LOOP(in_place) {
    uint16_t *own = (uint16_t *)a, *other = (uint16_t *)b;
    if (n > 1) other[n - 1] += own[0];
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        if (own[i] > other[i]) own[i] -= other[i];
        other[i] *= 3;
    }
    for (int i = 0; i < n; i++) out[i] = (uint32_t)own[i] << 16 | other[i];
}

static uint8_t squares[600];
static struct node {
    uint16_t value;
    struct node *next;
} head = {7, &head};
static const struct node *const first = &head;

// Secret indexes into a public table, a joint one, and each party's.
LOOP(tables) {
    uint8_t joint[8];
    for (int i = 0; i < 600; i++) squares[i] = (uint8_t)(i * i);
    for (int i = 0; i < 8; i++) joint[i] = (uint8_t)(n > 0 ? a[i % n] + b[i % n] : 0);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        out[i] = squares[(a[i] ^ b[i]) % 300U + (i % 2) * 300] + joint[b[i] & 7] +
                 a[b[i] % (unsigned)n] + b[a[i] % (unsigned)n];
}

static uint32_t twice(uint32_t x) {
    return 2 * x + head.value;
}
static uint32_t (*volatile chosen)(uint32_t) = twice;

// Public and secret pointers go both ways, and one goes by way of a number.
LOOP(pointers) {
    struct node nodes[3] = {{1, &nodes[1]}, {2, &nodes[2]}, {3, NULL}};
    const uint16_t *larger[n + 1];
    uint32_t *hidden = malloc(sizeof *hidden);
    *hidden = 11;
    volatile uintptr_t number = (uintptr_t)hidden ^ 1;
    head.next = nodes;
    const struct node *start = n > 0 && a[0] < b[0] ? first : &nodes[1];
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        uint32_t *scratch = calloc(2, sizeof *scratch);
        scratch[b[i] & 1] = start->next->value + *(uint32_t *)(number ^ 1);
        out[i] = chosen(scratch[0]);
        free(scratch);
        larger[i] = a[i] > b[i] ? &a[i] : &b[i];
    }
    for (int i = 0; i < n; i++) out[i] += *larger[i];
}

PCF_AT_ALICE static void root_of(uint32_t x, uint32_t *root) {
    for (*root = 0; (*root + 1) * (*root + 1) <= x;) ++*root;
}

PCF_AT_BOB static void spread(int n, const uint16_t *b, uint16_t *wide) {
    for (int i = 0; i < 200 * n; i++) wide[i] = (uint16_t)(b[i % n] + i);
}

PCF_AT_BOB static void largest_of(int n, const uint16_t *wide, uint32_t *largest) {
    *largest = 0;
    for (int i = 0; i < n; i++) *largest = wide[i] > *largest ? wide[i] : *largest;
}

// Each party's secrets stay its own, on the way out and back.
LOOP(hosted) {
    uint16_t wide[200 * n + 1];
    uint32_t roots[n + 1];
    spread(n, b, wide);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        uint32_t root = 0, largest = 0;
        root_of(a[i] * 3U, &root);
        largest_of(200, wide + 200 * i, &largest);
        roots[i] = root;
        out[i] = mix(root, largest + wide[200 * i]);
    }
    if (n > 0) root_of(roots[n - 1], &roots[n]), out[n] = roots[n];
}

static int compare(const void *x, const void *y) {
    return (*(const uint16_t *)x > *(const uint16_t *)y) - (*(const uint16_t *)x < *(const uint16_t *)y);
}

// A loop within a loop, and a sort of each row in place.
LOOP(nested) {
    uint16_t rows[n + 1][20];
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
#pragma omp parallel for
        for (int k = 0; k < 20; k++) rows[i][k] = (uint16_t)(a[i] * (k + 1) ^ (i % 2 ? b[i] : 0));
        qsort(rows[i], 20, sizeof **rows, compare);
    }
    for (int i = 0; i < n; i++) out[i] = (uint32_t)rows[i][3] << 16 | rows[i][19];
}

// Sums of products cross as additive shares, and are then added to, compared and opened.
LOOP(products) {
    uint32_t dots[n + 1];
    int64_t total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < n; i++) {
        dots[i] = 0;
        for (int k = 0; k < 6 * n; k++) dots[i] += (uint32_t)a[(i + k) % n] * (uint32_t)(b[k % n] + k);
        for (int k = 0; k < n; k++) total += (int16_t)a[k] * (int64_t)(int16_t)b[(i + k) % n];
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) out[i] = i % 2 ? 3 * dots[n - 1 - i] + dots[0] : mix(dots[i], dots[n - 1]);
    out[n] = (uint32_t)(total >> 7);
}

// The leader must repeat shares of these.

LOOP(histogram) {
    uint32_t counts[4] = {0};
#pragma omp parallel for
    for (int i = 0; i < n; i++) counts[i < 4 ? (a[0] + b[0] + i) & 3 : i & 3] += i < 4;
    out[n] = counts[0] + 4 * counts[1] + 16 * counts[2] + 64 * counts[3];
}

LOOP(chain) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) out[i + 1] = mix(out[i] + a[i], b[i]);
}

// The address looks secret, so the update loads nothing. Only its store finds that it is public.
LOOP(hidden_update) {
    uint32_t cell = 0;
    volatile uintptr_t address = (uintptr_t)&cell;
    uintptr_t number = 0;
    for (int k = 0; k < 64; k++) number |= (address >> k & 1) << k;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        const uintptr_t x = a[i];
        *(uint32_t *)(number + x + (x ^ 0xffff) - 0xffff) += b[i];
    }
    out[n] = cell;
}

// A worker that reads a stale zero stops at a public fault, which one worker never meets.
LOOP(stale_fault) {
    int divisors[n + 1];
    memset(divisors, 0, sizeof divisors);
    divisors[0] = 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        out[i] = mix(a[i], b[i]);
        divisors[i + 1] = 1 + 7 / divisors[i];
    }
    out[n] = (uint32_t)divisors[n];
}

LOOP(escaping) {
    uint32_t *made[n + 1];
#pragma omp parallel for
    for (int i = 0; i < n; i++) *(made[i] = malloc(sizeof **made)) = mix(a[i], b[i]);
    for (int i = 0; i < n; i++) out[i] = *made[i];
}

LOOP(freeing) {
    uint32_t *made[n + 1];
    for (int i = 0; i < n; i++) *(made[i] = malloc(sizeof **made)) = a[i];
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        out[i] = mix(*made[i], b[i]);
        free(made[i]);
    }
}

// Others

LOOP(drawing) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) pcf_random(&out[i], sizeof *out);
}

LOOP(undivided) {
    for (int i = 0; i < n; i++) out[i] = mix(a[i], b[i]);
}

LOOP(public_fault) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) out[i] = mix(a[i], b[i + (i == n - 2) * 9]);
}

LOOP(greedy) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        volatile uint8_t *room = malloc(i == n - 1 ? 64 << 20 : 1);
        *room = (uint8_t)a[i];
        out[i] = *room + b[i];
        free((void *)room);
    }
}

// Only the last share never ends.
LOOP(endless) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (uint64_t k = 0; k < (uint64_t)(i == n - 1) << 60; k++) out[i] = mix(out[i] + a[i], b[i]);
}

#define KINDS(X) X(map) X(reduce) X(stencil) X(in_place) X(tables) X(pointers) X(hosted) X(nested) X(products) X(histogram) X(chain) X(hidden_update) X(stale_fault) X(escaping) X(freeing) X(drawing) X(undivided) X(public_fault) X(greedy) X(endless)

void loops(PCF_PUBLIC int kind, PCF_PUBLIC int n, PCF_ALICE uint16_t a[n], PCF_BOB uint16_t b[n],
           PCF_TO_BOTH uint32_t out[n + 1]) {
#define RUN(name) if (kind-- == 0) name(n, a, b, out);
    KINDS(RUN)
}
