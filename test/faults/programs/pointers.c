// Each entry follows its inputs (a, b): those on which it GIVES what it does natively, and those on
// which it FAULTS at the line marked HERE.
#include <pcf.h>
#include <pcf/oblivious.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY(name) PCF_TO_BOTH long name(PCF_ALICE long a, PCF_BOB long b)

typedef struct {
    int price[4], cost[4], count;
} Book;
typedef struct {
    char name[4];
    char tail[4];
} Row;
typedef struct {
    const int *items;
    long count;
} Slice;

static const int squares[6] = {0, 1, 4, 9, 16, 25};
static const int *const shifted[2] = {squares - 100, squares + 2};

// GIVES (3, 1) (1 << 40, (1 << 40) - 5) (-(1 << 62), -(1 << 62) - 2) (2**63 - 1, 2**63 - 3)
// FAULTS (6, 0) (0, 1) (1 << 30, 0) (1 << 32, 0) (1 << 62, 0) (-(1 << 63), 0)
ENTRY(far_and_back) {
    return *(squares + a - b); // HERE
}

// GIVES (0, 101) (1, 3) (1, -2)
// FAULTS (0, 3) (1, 4)
ENTRY(from_an_initialiser) {
    return shifted[a & 1][b]; // HERE
}

// GIVES (0, 0) (5, 5) (200, 1) (-200, 3) (1 << 33, 1 << 33) (1 << 33, 1)
ENTRY(compared_far_outside) {
    const int *p = squares + a, *q = squares + b;
    return (p < q) + 2 * (p == q) + 4 * (p > squares + 6) + 8 * (p - q) + 16 * (p != NULL);
}

// GIVES (1, 0) (2, 0)
ENTRY(public_steps_far_and_back) {
    volatile long far = 1L << 62;
    const int *p = squares + far;
    return (p - far)[a & 3] + b;
}

// GIVES (0, 1) (1, 1) (1, 1 << 32) (1, -1)
ENTRY(numbers_like_addresses) {
    uint64_t ids[2] = {0x7000000140000000, 0x7000000240000004};
    uint64_t id = (a ? ids[0] : ids[1]) + b;
    return id ^ ids[b & 1] >> 3 ^ (id < 0x7000000200000000);
}

// FAULTS (7, 0x7000000140000000) (7, 0x7000000240000000) (7, 0x7000000340000000) (7, 0)
ENTRY(an_input_is_no_pointer) {
    return *(const int *)b + squares[a & 3]; // HERE
}

// GIVES (0, 0) (1, 0) (0, 1)
// FAULTS (0, 1 << 30) (0, -(1 << 30)) (0, 4)
ENTRY(aligned_through_an_integer) {
    _Alignas(16) int one[4] = {1, 2, 3, 4}, other[4] = {5, 6, 7, (int)a};
    uintptr_t first = (uintptr_t)one & ~(uintptr_t)15, second = (uintptr_t)other & ~(uintptr_t)15;
    return *(int *)(first + b * sizeof(int)) + ((int *)second)[3]; // HERE
}

// GIVES (0, 1) (1, 1) (1, 0)
ENTRY(chosen_by_arithmetic) {
    int one[2] = {1, 2}, other[2] = {30, 40};
    uintptr_t x = (uintptr_t)one, y = (uintptr_t)other, mask = -(uintptr_t)(a & 1);
    int *sum = (int *)(x + (y - x) * (a & 1)), *mixed = (int *)((x & mask) | (y & ~mask));
    int *crossed = (int *)((uintptr_t)one ^ (((uintptr_t)one ^ (uintptr_t)other) & mask));
    sum[b & 1] += 100;
    return 10000 * mixed[b & 1] + crossed[1];
}

// GIVES (0, 1) (1, 1) (1, 0)
ENTRY(swapped_by_bytes) {
    int one[2] = {1, 2}, other[2] = {30, 40}, *p = one, *q = other;
    unsigned char *x = (unsigned char *)&p, *y = (unsigned char *)&q;
    for (size_t i = 0; i < sizeof p; i++) {
        unsigned char held = x[i];
        if (a) x[i] = y[i], y[i] = held;
    }
    return 100 * p[b & 1] + q[0];
}

static Book book(long a) {
    return (Book){{1, 2, 3, 4}, {(int)a, 60, 70, 80}, 3};
}

static Slice prices(const Book *b) {
    return (Slice){b->price, 4};
}

// GIVES (9, 0) (9, 3)
// FAULTS (9, 4) (9, -1) (9, 8)
ENTRY(member_returned_in_a_struct) {
    Book b2 = book(a);
    Slice slices[2] = {prices(&b2), prices(&b2)};
    return slices[a & 1].items[b]; // HERE
}

// GIVES (9, 0) (9, 3)
// FAULTS (9, 4)
ENTRY(member_stepped_under_conditions) {
    Book own = book(a);
    const int *p = own.price;
    for (int i = 0; i < 8; i++)
        if (i < b) p++;
    return *p; // HERE
}

// GIVES (9, 0) (9, 3)
// FAULTS (9, 4) (9, -1)
ENTRY(member_through_an_integer) {
    Book own = book(a);
    return *(int *)((uintptr_t)&own.price + b * 4); // HERE
}

// GIVES (1, 0) (1, 3) (0, 2)
// FAULTS (1, 4) (2, 0) (0, -1)
ENTRY(member_of_a_secret_element) {
    Book books[2] = {book(5), book(6)};
    int *p = books[a].cost;
    p[b] = -1; // HERE
    long sum = 0;
    for (int i = 0; i < books[1].count; i++) sum = 100 * sum + books[0].cost[i] + books[1].cost[i];
    return sum;
}

// GIVES (9, 0) (9, 5) (9, 8)
// FAULTS (9, 9)
ENTRY(converted_to_the_enclosing_struct) {
    Book own = book(a);
    void *member = own.cost;
    Book *whole = (Book *)((char *)member - offsetof(Book, cost));
    return ((int *)whole)[b]; // HERE
}

// GIVES (9, 0) (9, 1)
// FAULTS (9, 2)
ENTRY(converted_to_its_own_element) {
    struct {
        Row rows[2], hidden;
    } table = {{{"ab", "c"}, {"de", "f"}}, {{(char)a}, ""}};
    void *rows = table.rows;
    return ((Row *)rows)[b].name[0]; // HERE
}

typedef struct {
    int words[4];
} Block;

static int first_word(const void *blocks, long at) {
    return ((const Block *)blocks)[at].words[0]; // HERE converted_to_a_struct_of_its_own_size
}

// GIVES (9, 0)
// FAULTS (9, 1)
ENTRY(converted_to_a_struct_of_its_own_size) {
    Book own = book(a);
    return first_word(own.price, b);
}

// GIVES (9, 0) (9, 1) (9, 2)
ENTRY(converted_to_the_struct_that_it_fills) {
    Block blocks[3] = {{{1}}, {{(int)a}}, {{3}}};
    return first_word(blocks[0].words, b);
}

// GIVES (9, 0)
ENTRY(public_index_crosses_members) {
    Book own = book(a);
    int *p = own.price;
    long sum = b;
    for (int i = 0; i < 8; i++) sum += p[i];
    return sum;
}

// GIVES (9, 0) (9, 5)
// FAULTS (9, 6) (9, -1)
ENTRY(flexible_member) {
    struct Counted {
        int count, items[];
    } *list = calloc(1, sizeof *list + 6 * sizeof(int));
    list->count = 6;
    list->items[b] = (int)a; // HERE
    long sum = 0;
    for (int i = 0; i < list->count; i++) sum += (i + 1) * list->items[i];
    free(list);
    return sum;
}

static Book shelf[2] = {{{1, 2, 3, 4}, {5, 6, 7, 8}, 0}, {{9, 10, 11, 12}, {13, 14, 15, 16}, 0}};
static const struct {
    char tag;
    const int *at[2];
} columns = {1, {shelf[1].price + 1, &shelf[0].cost[0]}};

// GIVES (0, -1) (0, 2) (1, 3)
// FAULTS (0, 3) (0, -2) (1, 4)
ENTRY(member_in_a_static_initialiser) {
    static const int *whole = (const int *)(const Book *)shelf[0].price;
    return columns.at[a & 1][b] + whole[b + 5]; // HERE
}

// GIVES (0, 0) (0, 3) (1, 3) (2, 3)
// FAULTS (0, 4) (1, 4) (2, 4)
ENTRY(struct_laid_over_a_member_by_an_initialiser) {
    static const struct Pair {
        int x, y;
    } *pairs = (const struct Pair *)shelf[0].price;
    static const Block *block = (const Block *)shelf[0].price;
    static const void *start = shelf[0].price;
    const void *chosen = a == 0 ? (const void *)pairs : a == 1 ? block : (const Block *)start;
    return ((const int *)chosen)[b]; // HERE
}

// GIVES (0, 0) (0, 3)
// FAULTS (0, 4) (0, 1 << 30) (1, -(1 << 30))
ENTRY(chosen_and_then_aligned) {
    _Alignas(16) int one[4] = {1, 2, 3, 4}, other[4] = {5, 6, 7, 8};
    uintptr_t low = (uintptr_t)one & 15, high = (uintptr_t)other & 15;
    uintptr_t chosen = a ? (uintptr_t)other : (uintptr_t)one;
    return *(int *)((chosen + 4 * b + low + high + 1) & ~(uintptr_t)3); // HERE
}

static const int *const fixed = shelf[0].price;
static const struct {
    const char *texts[2];
} phrases = {{"a", "a text of more than sixteen bytes"}};

// GIVES (0, 0) (0, 3)
// FAULTS (0, 4)
ENTRY(member_in_a_constant_pointer) {
    return fixed[b] + a; // HERE
}

static const int *const *const *const nested =
    (const int *const *const[]){NULL, (const int *const[]){shelf[0].cost, shelf[1].price} + 1};
static const Slice *const view = &(Slice){shelf[0].price, 4};
static const uintptr_t viewed = (uintptr_t)&(Slice){shelf[0].price, 4};
static const Slice copied = (Slice){shelf[0].price, 4};

// GIVES (0, 0) (0, 3) (1, 3) (2, 3) (3, 3)
// FAULTS (0, 4) (1, 4) (2, 4) (3, 4)
ENTRY(member_in_a_static_compound_literal) {
    const int *other = a == 1 ? view->items : ((const Slice *)viewed)->items;
    return (a == 0 ? nested[1][0] : a == 3 ? copied.items : other)[b]; // HERE
}

typedef struct {
    int count, one[1];
} Short;

// GIVES (0, 0) (1, 0)
// FAULTS (0, 1) (1, 1)
ENTRY(last_member_of_one_element_that_more_follows) {
    struct {
        Short first;
        int hidden;
        Short rows[2];
    } all = {{1, {2}}, 70, {{3, {4}}, {5, {6}}}};
    const int *one = a ? all.first.one : all.rows[a].one;
    const Short *back = (const Short *)((const char *)one - offsetof(Short, one));
    return one[b] + back->count; // HERE
}

static int item(const int *items, long at) {
    return items[at]; // HERE member_of_a_result
}

// GIVES (9, 0) (9, 3)
// FAULTS (9, 4)
ENTRY(member_of_a_result) {
    return item(book(a).price, b);
}

// GIVES (0, 20)
ENTRY(pointer_read_by_an_initialiser) {
    static const char *text = phrases.texts[1];
    return (long)strlen(text) + text[b] + a;
}

typedef struct {
    int tag;
    union {
        long number;
        const int *items;
    };
} Tagged;

static Tagged tagged(const Book *b) {
    return (Tagged){1, {.items = b->price}};
}

// GIVES (9, 0) (9, 3)
// FAULTS (9, 4)
ENTRY(member_returned_in_a_union) {
    Book own = book(a);
    return tagged(&own).items[b]; // HERE
}

// GIVES (0, 0) (1, 0)
ENTRY(header_before_a_chosen_member) {
    Book one = book(5), other = book(6);
    other.price[3] = 44;
    const int *p = a ? one.cost : other.cost;
    return p[-1] + p[b];
}

// GIVES (0, 1) (9, 1)
// FAULTS (15, 1)
ENTRY(struct_laid_over_a_buffer) {
    struct {
        unsigned char bytes[16], hidden[16];
    } frame = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}};
    const struct {
        unsigned char kind, data[8];
    } *packet = (void *)(frame.bytes + a);
    const unsigned char *data = packet->data;
    return data[b]; // HERE
}

// GIVES (1, 0) (1, 4)
// FAULTS (1, 5)
ENTRY(secret_length_in_a_member) {
    Row row = {"abc", {(char)a}};
    return memcmp(row.name, "abc\0\1\0\0", b) == 0; // HERE
}

// GIVES (0, 0) (0, 3)
// FAULTS (0, 4) (0, 5)
ENTRY(end_of_a_row_is_kept_and_read) {
    int grid[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    int *kept[2] = {&grid[0][b], &grid[1][0]};
    return *kept[a & 1]; // HERE
}

// GIVES (1, 0) (0, 3)
// FAULTS (0, 4)
ENTRY(aligned_in_a_secret_element) {
    Book books[2] = {book(5), book(6)};
    return ((int *)(((uintptr_t)books[a].price + 3) & ~(uintptr_t)3))[b]; // HERE
}

static void swap(int *x, int *y) {
    int held = *x;
    *x = *y;
    *y = held;
}

static long rows_of(int m, long a, long b) {
    int grid[3][m];
    for (int i = 0; i < 3 * m; i++) ((int *)grid)[i] = i;
    swap(&grid[1][0], &grid[1][a]);
    return grid[1][b] + grid[1][0]; // HERE variable_rows
}

// GIVES (0, 0) (3, 3) (2, 1)
// FAULTS (0, 4) (0, -1)
ENTRY(variable_rows) {
    return rows_of(4, a, b);
}

// GIVES (0, 0) (11, 3) (5, 4)
ENTRY(flat_and_column_walks) {
    int grid[3][4];
    int *flat = &grid[0][0];
    for (int i = 0; i < 12; i++) flat[i] = i * i;
    int *column = &grid[0][b & 3], *end = &grid[1][b > 0 ? b : 1];
    return flat[a] + 100 * column[8] + 10000 * end[-1];
}

// GIVES (0, 0) (1, 2) (1, 1)
// FAULTS (2, 0) (-1, 0)
ENTRY(strings_in_chosen_rows) {
    char names[2][2][4] = {{"a", "bcd"}, {"ef", "ghi"}};
    return strlen(names[0][a] + (a & b)) + 10 * !strcmp(names[1][b & 1], "ghi"); // HERE
}

// GIVES (1, 0) (3, 0)
// FAULTS (4, 0) (6, 0)
ENTRY(copy_overruns_a_member) {
    char text[8] = "abcdefg";
    text[a & 7] = 0;
    Row row = {"", "xyz"};
    strcpy(row.name, text); // HERE
    return (long)strlen(row.name) + row.tail[b & 3];
}

// GIVES (1, 0) (1, 5)
// FAULTS (0, 0) (0, 2)
ENTRY(maybe_null) {
    const int *p = a ? squares : NULL;
    return p[b]; // HERE
}

// GIVES (0, 0) (0, 1) (1, 0)
// FAULTS (1, 1)
ENTRY(maybe_freed) {
    int *p = malloc(sizeof *p), result = 0;
    *p = 7;
    if (a) free(p);
    if (b) result = *p; // HERE
    return result;
}

// GIVES (0, 0) (0, 1) (1, 0)
// FAULTS (1, 1)
ENTRY(maybe_freed_twice) {
    int *p = malloc(4), *q = malloc(4);
    free(a ? p : q);
    if (b) free(p); // HERE
    return a;
}

// GIVES (0, 0) (1, 1) (0, 2)
// FAULTS (0, 3)
ENTRY(chosen_allocation_resized) {
    int *small = calloc(1, sizeof(int)), *large = calloc(5, sizeof(int));
    small[0] = 1, large[0] = 20, large[1] = 30;
    int *p = realloc(a ? large : small, 3 * sizeof(int));
    if (!a) p[1] = 0;
    p[2] = 400;
    return p[0] + p[b]; // HERE
}

// From 1 to 12 bytes, as `a` says. `*fourth` is where it was when it had 4.
static char *grown_until(long a, char **fourth) {
    char *p = NULL;
    for (int i = 0; i < 12; i++) {
        p = realloc(p, i + 1);
        p[i] = (char)(i + 1);
        if (i == 3) *fourth = p;
        if (i + 1 == a) break;
    }
    return p;
}

// GIVES (1, 0) (4, 3) (7, 2) (7, 6) (11, 10) (12, 11)
// FAULTS (1, 1) (6, 6) (7, 7) (7, -1) (11, 11) (12, 12) (7, 1 << 32)
ENTRY(grown_until_a_secret) {
    char *fourth, *p = grown_until(a, &fourth);
    p[b] += 20; // HERE
    const long sum = p[b] + 100 * p[0];
    free(p);
    return sum;
}

// GIVES (8, 0) (9, 0) (12, 0) (7, 1)
// FAULTS (7, 0) (6, 0) (2, 0)
ENTRY(grown_and_read_at_a_public_index) {
    char *fourth, *p = grown_until(a, &fourth);
    return b ? p[6] : p[7]; // HERE
}

// GIVES (4, 1) (9, 0)
// FAULTS (5, 1) (12, 1)
ENTRY(grown_and_read_where_it_was) {
    char *fourth = NULL, *p = grown_until(a, &fourth);
    return b ? fourth[0] : p[0]; // HERE
}

// GIVES (7, 0) (7, 8)
// FAULTS (7, 7) (10, 10)
ENTRY(grown_and_freed) {
    char *fourth, *p = grown_until(a, &fourth);
    if (a == b) free(p);
    return p[0]; // HERE
}

// GIVES (5, 9) (9, 9) (12, 3) (6, 6)
ENTRY(grown_and_resized_again) {
    char *fourth, *p = grown_until(a, &fourth);
    long sum = 0;
    for (int size = 14; size > 2; size--) {
        p = realloc(p, size);
        if (size <= a) sum = 3 * sum + p[size - 1]++;
        if (size == b) break;
    }
    for (int i = 0; i < 14; i++) sum = i < a && i < b ? 3 * sum + p[i] : sum;
    return sum;
}

// GIVES (0, 12) (1, 10)
// FAULTS (0, 13) (0, 29) (1, 11) (1, 13)
ENTRY(string_at_the_end_of_a_chosen_object) {
    char one[13] = "", other[11] = "";
    return (long)strlen((a ? other : one) + (uint8_t)b); // HERE
}

// FAULTS (0, 0) (0, 1) (0, -1)
ENTRY(string_in_steps_that_miss_its_object) {
    char text[13] = "";
    return (long)strlen(text + (16 * b | 13)) + a; // HERE
}

static int *local_of(long a) {
    int own = (int)a, *p = &own;
    return p;
}

// GIVES (0, 0)
// FAULTS (1, 0)
ENTRY(maybe_dangling) {
    int live = 5;
    int *p = a ? local_of(b) : &live;
    return *p; // HERE
}

// GIVES (0, 0)
// FAULTS (1, 0)
ENTRY(public_fault_under_a_secret) {
    volatile int beyond = 6;
    if (a) return squares[beyond]; // HERE
    return b;
}

// GIVES (0, 0)
// FAULTS (1, 0)
ENTRY(write_to_a_constant) {
    int own[6] = {0};
    int *p = a ? (int *)squares : own;
    p[b] = 1; // HERE
    return own[0];
}

// FAULTS (0, 0) (3, 0)
ENTRY(loop_after_a_certain_fault) {
    const int *p = squares + 300 + (unsigned char)a;
    long steps = b;
    while (*p == 0) steps++; // HERE
    return steps;
}

// GIVES (7, 2) (-7, 2)
// FAULTS (7, 0) (0, 0)
ENTRY(zero_divisor) {
    return a % b; // HERE
}

// GIVES (7, 2)
// FAULTS (7, 0)
ENTRY(zero_over_zero) {
    unsigned long nothing = 0;
    return a + nothing % b; // HERE
}

// GIVES (0, 0)
// FAULTS (1, 0)
ENTRY(public_zero_divisor_under_a_secret) {
    volatile long zero = 0;
    return a ? b / zero : 4; // HERE
}

static bool less(const void *x, const void *y) {
    return *(const long *)x < *(const long *)y;
}

// GIVES (1, 9) (5, 6)
// FAULTS (6, 9) (1, 5)
ENTRY(merge_of_unsorted_runs) {
    long all[4] = {a, 5, 6, b};
    pcf_merge(all, 2, 2, sizeof *all, less); // HERE
    return all[0] + 100 * all[3];
}

typedef struct __attribute__((packed)) {
    char tag;
    const int *items;
} Packed;

// GIVES (0, 3) (1, 0) (2, 1) (3, 3)
// FAULTS (0, 4) (1, -1) (1, 4) (2, 5) (3, -2)
ENTRY(through_a_packed_struct) {
    Book book = {{1, 2, 3, 4}, {5, 6, 7, 8}, 9}, other = book;
    Packed all[4] = {{1, book.price}, {2, book.cost}, {3, other.price}, {4, book.cost}};
    Packed chosen = all[a & 3];
    return chosen.items[b]; // HERE
}

static void copy_bytes(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];
}

// GIVES (1, 3) (1, 0)
// FAULTS (1, 4) (1, -1)
ENTRY(copied_byte_by_byte) {
    Book book = {{1, 2, 3, 4}, {5, a, 7, 8}, 9};
    const int *from = book.price, *to;
    copy_bytes(&to, &from, sizeof to);
    return to[b]; // HERE
}

// GIVES (0, 1) (1, 3) (1, 2)
ENTRY(taken_apart_and_back_to_its_struct) {
    Book books[2] = {{{1, 2, 3, 4}, {5, 6, 7, 8}, 9}, {{11, 12, 13, 14}, {15, 16, 17, 18}, 19}};
    volatile uintptr_t key = 0x55;
    uintptr_t hidden[2] = {(uintptr_t)books[0].price ^ key, (uintptr_t)books[1].cost ^ key};
    const Book *first = (const Book *)(hidden[0] ^ key);
    const Book *chosen = (const Book *)((hidden[a & 1] ^ key) - (a & 1) * offsetof(Book, cost));
    return first->cost[b] + 100 * chosen->cost[b] + 10000 * chosen->price[b];
}

// GIVES (0, 1) (0, 4) (1, 0)
ENTRY(the_end_of_a_member_taken_apart) {
    Book book = {{1, 2, 3, 4}, {5, 6, 7, 8}, 9};
    Packed both[2] = {{1, book.price + 4}, {2, book.cost}};
    return both[a & 1].items[-b];
}

// GIVES (1, 2) (1, 3)
// FAULTS (1, 5) (1, -1)
ENTRY(stepped_after_meeting_another_object) {
    Book book = {{1, 2, 3, 4}, {5, a, 7, 8}, 9};
    int other[4] = {0};
    long is_far = (uintptr_t)book.price - (uintptr_t)other >= 16;
    return *(int *)((uintptr_t)book.price + 4 * b) + is_far; // HERE
}

// GIVES (0, 0) (1, 2) (0x5a5a, 1) (0xffff, 3) (0x8001, 0) (0x1248, 2)
// FAULTS (5, 4)
ENTRY(replaced_again_and_again) {
    long *p = calloc(4, sizeof *p), *kept = NULL, sum = 0;
    for (int i = 0; i < 16; i++) {
        if (a >> i & 1) {
            long *fresh = calloc(i % 5 ? 4 : 3, sizeof *fresh);
            p[1] += i;
            fresh[0] = p[1] + p[2];
            free(p);
            p = fresh;
        }
        if (i == 3) kept = p;
        p[i % 3] += i;
        sum = 3 * sum + p[0] + (p == kept) * (a >> 4 == 0);
    }
    return sum + p[b == 3 ? 2 : b]; // HERE
}

// GIVES (0, 1) (0x3f, 1) (0xfff, 0)
// FAULTS (0x40, 1) (0xfff, 1)
ENTRY(used_after_being_replaced) {
    long *p = calloc(1, sizeof *p), *kept = NULL;
    for (int i = 0; i < 12; i++) {
        if (a >> i & 1) {
            free(p);
            p = calloc(1, sizeof *p);
        }
        *p += i;
        if (i == 5) kept = p;
    }
    return b ? *kept : *p; // HERE
}
