// Ways to use a hosted function. Each gives one output, which a native build prints too.
#include "parties.h"

enum { N = 300, USES = 19 };

// Joint code uses this too, on public values.
static int steps(uint32_t x) {
    int count = 0;
    for (uint64_t y = x; y > 1; count++) y = y % 2 ? 3 * y + 1 : y / 2;
    return count;
}

HERE static int loops(uint32_t x) {
    return steps(x);
}

HERE static int recurses(int x) {
    return x < 2 ? x : recurses(x - 1) + recurses(x - 2);
}

static int ascending(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

HERE static void sort(int n, int items[n]) {
    qsort(items, n, sizeof *items, ascending);
}

// Ties keep their order, as they do in glibc.
HERE static int sorts_rows(const int *keys, int count) {
    struct {
        int key;
        const int *place;
    } rows[count];
    for (int i = 0; i < count; i++) rows[i].key = keys[i] % 5, rows[i].place = &keys[i];
    qsort(rows, count, sizeof *rows, ascending);
    int hash = 0;
    for (int i = 0; i < count; i++) hash = (hash * 31 + *rows[i].place) % 1000003;
    return hash;
}

THERE static void sums(int n, const int items[n], int64_t out[n]) {
    for (int i = 0; i < n; i++) out[i] = items[i] + (i ? out[i - 1] : 0);
}

typedef struct {
    bool is_odd;
    signed char low;
    int field : 5;
    double half;
    __int128 cube;
    _BitInt(11) narrow;
} Parts;

typedef struct {
    short a;
    float b;
} Pair;

HERE static Parts split(int x, Pair pair, bool negates) {
    if (negates) x = -x;
    return (Parts){x & 1, (signed char)x, x % 16, pair.b / 2, (__int128)x * x * x << 40, pair.a};
}

HERE static bool is_even(int x) {
    return x % 2 == 0;
}

HERE static Pair pair_of(signed char x) {
    return (Pair){x, x * 0.25F};
}

static int64_t types(int x) {
    Parts p = split(x, pair_of((signed char)(x >> 1)), is_even(x));
    return p.is_odd + p.low * 3 + p.field * 5 + (int)(p.half * 8) + (int64_t)(p.cube >> 50) +
           p.narrow;
}

HERE static int uses_library(int x) {
    int count = x % 50 + 1;
    char *text = malloc(count + 32), *end = NULL;
    memset(text, '0', count);
    snprintf(text + count, 32, "%d!", x);
    errno = 0;
    long back = strtol(text, &end, 10);
    assert(back == x && *end == '!' && errno == 0);
    return (int)strlen(text); // it is freed on return
}

typedef struct Node {
    const struct Node *next;
    int value;
} Node;

typedef struct {
    const Node *list;
    const int *scale;
    int *totals[2];
} Job;

HERE static void follow(const Job *job) {
    for (const Node *node = job->list; node; node = node->next)
        *job->totals[node->value & 1] += node->value * *job->scale;
}

HERE static void advance(Node *node) {
    node->value += node->next->value;
}

static int64_t links(const int *mine) {
    Node last = {NULL, mine[0]}, middle = {&last, mine[1] / 3}, first = {&middle, 7};
    int scale = 3, even = 1, odd = 2;
    follow(&(Job){&first, &scale, {&even, &odd}});
    advance(&middle);
    int64_t total = even - odd;
    for (int i = 0; i < scale; i++) total += first.next->value + middle.next->value;
    return total;
}

typedef struct {
    int *count;
    bool flags[N];
    __int128 wide;
    char names[2][4];
} Large;

HERE static void fill(Large *large, const char *name) {
    large->flags[++*large->count % N] = true;
    large->wide -= (__int128)*large->count << 100;
    strcpy(large->names[*large->count & 1], name);
}

// An image, with a pointer in one of its pages.
static int64_t large(int count) {
    Large both = {&count};
    fill(&both, "abc");
    fill(&both, "d");
    return *both.count + both.flags[count % N] + (int64_t)(both.wide >> 99) + strlen(both.names[0]);
}

HERE static void squares(int n, const int *from, int *to) {
    for (int i = 0; i < n; i++) to[i] = from[i] * from[i];
}

THERE static void negate(int n, int *items) {
    for (int i = 0; i < n; i++) items[i] = -items[i];
}

// Each party has a member, and the count stays public.
static int64_t members(const int *mine, const int *theirs) {
    struct {
        int count;
        int mine[N], theirs[N], few[3];
    } both = {N};
    memcpy(both.theirs, theirs, sizeof both.theirs);
    squares(N, mine, both.mine);
    negate(N, both.theirs);
    squares(2, both.mine + 70, both.few + 1);
    squares(N - 1, both.mine + 1, both.mine);
    int64_t total = both.few[0] + both.few[2];
    for (int i = 0; i < both.count; i += 13) total += both.mine[i] ^ both.theirs[i];
    return total;
}

static int bias = 5, table[N];
static const int *const places[] = {&bias, &table[4]};

static int biased(int x) {
    return x + *places[x & 1];
}

static int doubled(int x) {
    return 2 * x;
}

HERE static int apply(int (*function)(int), int x) {
    return function(x) + recurses(5);
}

static int64_t globals(const int *mine) {
    bias = mine[3] * mine[4];
    squares(N, mine, table);
    int (*volatile through)(int (*)(int), int) = apply;
    return apply(biased, mine[5]) + through(biased, mine[5] + 1) + apply(doubled, table[9]);
}

HERE static int at(const int *p) {
    return p ? *p : -1;
}

HERE static void increment(int *p) {
    ++*p;
}

static int64_t own_pointers(const int *mine) {
    int x = 1, y = 2;
    increment(mine[0] & 1 ? &x : &y);
    return at(&mine[mine[1] & 255]) + at(mine[2] & 1 ? NULL : &x) + 10 * y;
}

// Joint reads and writes come between calls, and objects end while their pages are on the way.
static int64_t in_turns(const int *mine, const int *theirs) {
    int64_t total = 0;
    for (int turn = 0; turn < 3; turn++) {
        int *items = realloc(calloc(N - 20, sizeof *items), N * sizeof *items);
        items[200] = turn;
        squares(100, mine + turn, items);
        for (int i = 0; i < N; i += 50) {
            total += items[i] & theirs[i];
            items[i + 1] = mine[i] + 4;
            increment(&items[i + 50 < N ? i + 50 : 0]);
            total += at(items + i + 1) + items[200];
        }
        if (turn == 1) items = realloc(items, 200 * sizeof *items);
        total += items[199];
        free(items);
    }
    return total;
}

typedef struct __attribute__((packed)) {
    char tag;
    const int *items;
} Packed;

HERE static int64_t relates(const int *low, const int *high, const Packed *packed) {
    int own[4] = {0};
    const int *again = (const int *)(~(uintptr_t)high ^ (uintptr_t)-(low != own));
    return (low < high) + 2 * (low + 4 == high) + 4 * (packed->items == high) +
           8 * ((const char *)high - (const char *)low) + 1000 * (packed->items[1] + again[2]);
}

// Each member is lent apart.
static int64_t addresses(const int *mine, const int *theirs) {
    struct {
        int joint[2], low[4], high[4];
    } s = {{theirs[0]}, {0}, {1, mine[0], mine[1]}};
    return relates(s.low, s.high, &(Packed){'p', s.high}) + s.joint[0];
}

static int factor, filled[4];

static int scaled(int x) {
    return x * factor;
}

typedef struct {
    int (*step)(int);
    int total;
} Machine;

HERE static void turn(Machine *machine, int x) {
    machine->total += machine->step(x);
}

HERE static int calls(int (*step)(int), int x) {
    return step(x);
}

static int secret_functions(const int *mine) {
    factor = mine[0] % 7;
    Machine machine = {scaled, 0};
    turn(&machine, mine[1]);
    turn(&machine, mine[2]);
    return machine.total + calls(mine[3] % 2 ? scaled : abs, mine[4]);
}

static const struct Span {
    int count, *items;
} constant_span = {4, filled};

HERE static void fill_span(const struct Span *span, int x) {
    for (int i = 0; i < span->count; i++) span->items[i] = x + i;
}

void uses(MINE int mine[N], THEIRS const int theirs[N], PCF_TO_BOTH int64_t out[USES],
          PCF_TO_BOTH int64_t running[N]) {
    out[0] = loops(mine[0]) + steps(27) + theirs[0];
    out[1] = recurses(mine[1] % 12);
    out[2] = types(mine[2]);
    out[3] = types(-mine[2] - 1);
    out[4] = uses_library(mine[3]);
    out[5] = links(mine);
    out[6] = members(mine, theirs);
    out[7] = globals(mine);
    out[8] = own_pointers(mine);
    out[9] = in_turns(mine, theirs);
    for (int i = 0; i < 4; i++) out[10] += loops(mine[i] / (mine[i + 1] | 1) + table[mine[i] & 63]);
    int few[4] = {theirs[0], mine[0], theirs[1], mine[1]};
    qsort(few, 4, sizeof *few, ascending);
    out[14] = sorts_rows(mine, mine[8] % 99 + 1) + few[1];
    out[15] = large(mine[9]);
    out[16] = addresses(mine, theirs);
    out[17] = secret_functions(mine);
    fill_span(&constant_span, mine[5]);
    out[18] = filled[2];
    sort(N, mine);
    out[11] = mine[N / 2] - theirs[1];
    out[12] = mine[theirs[2] & 255];
    sums(N, theirs, running);
    out[13] = running[mine[7] & 255];
}

#ifndef __PCF__
int main(void) {
    static int mine[N], theirs[N];
    static int64_t out[USES], running[N];
    for (int i = 0; i < 2 * N; i++)
        if (scanf("%d", i < N ? &mine[i] : &theirs[i - N]) != 1) return 1;
    uses(mine, theirs, out, running);
    for (int i = 0; i < USES + N; i++) printf("%ld\n", i < USES ? out[i] : running[i - USES]);
}
#endif
