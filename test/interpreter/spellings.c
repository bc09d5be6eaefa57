// The same few computations in the ways that people write them. spellings_test.py checks each
// against native execution, and against the AND count in its heading.
#include <pcf.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    int32_t word, words[100];
    uint8_t bytes[200];
    bool bits[1600];
} inputs;

#define SPELLING(name, and_gates)                                                                  \
    void name(PCF_ALICE const inputs *a, PCF_BOB const inputs *b, PCF_TO_BOTH int32_t out[100])

// Counting

SPELLING(count_with_a_branch, 1597) {
    for (int i = 0; i < 200; i++)
        for (int k = 0; k < 8; k++)
            if ((a->bytes[i] >> k & 1) != (b->bytes[i] >> k & 1)) ++*out;
}

static int ones(uint32_t x) {
    int count = 0;
    for (int i = 0; i < 32; i++, x >>= 1) count += x & 1;
    return count;
}

SPELLING(count_in_a_function, 1597) {
    for (int i = 0; i < 50; i++) *out += ones(a->words[i] ^ b->words[i]);
}

SPELLING(count_down, 1599) {
    *out = 1600;
    for (int i = 0; i < 1600; i++)
        if (a->bits[i] == b->bits[i]) --*out;
}

SPELLING(count_up_and_down, 1597) {
    for (int i = 0; i < 1600; i++) *out += a->bits[i] == b->bits[i] ? 1 : -1;
}

SPELLING(count_in_a_byte, 197) {
    uint8_t count = 0;
    for (int i = 0; i < 200; i++)
        if (a->bits[i] ^ b->bits[i]) count++;
    *out = count;
}

SPELLING(histogram, 5952) {
    for (int i = 0; i < 200; i++) out[a->bytes[i] & 15]++;
}

SPELLING(balances, 3068) {
    int16_t balance[8] = {0};
    for (int i = 0; i < 20; i++) balance[a->bytes[i] % 8] -= b->bytes[i];
    for (int i = 0; i < 8; i++) out[i] = balance[i];
}

// Linear code

SPELLING(crc_with_a_branch, 0) {
    uint32_t crc = ~0U;
    for (int i = 0; i < 64; i++) {
        crc ^= a->bytes[i];
        for (int k = 0; k < 8; k++)
            if (crc & 1)
                crc = crc >> 1 ^ 0xedb88320;
            else
                crc >>= 1;
    }
    *out = ~crc;
}

SPELLING(crc_with_a_table_made_at_run_time, 0) {
    uint32_t table[256], crc = ~0U;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int k = 0; k < 8; k++) table[i] = table[i] >> 1 ^ (0xedb88320 & -(table[i] & 1));
    }
    for (int i = 0; i < 64; i++) crc = table[(crc ^ a->bytes[i]) & 255] ^ crc >> 8;
    *out = crc;
}

SPELLING(doubling_in_a_field, 0) {
    int doubled = a->bytes[0] * 2;
    if (doubled >= 256) doubled ^= 0x11b;
    *out = doubled;
}

// Shared work

SPELLING(quotient_and_remainder, 708) {
    out[0] = a->word / (b->word | 1);
    out[1] = a->word % (b->word | 1);
}

SPELLING(squared_difference, 285) {
    *out = (a->word - b->word) * (a->word - b->word);
}

SPELLING(all_comparisons, 64) {
    int32_t x = a->word, y = b->word;
    *out = (x < y) | (x <= y) << 1 | (x == y) << 2 | (x != y) << 3 | (x >= y) << 4 | (x > y) << 5;
}

SPELLING(swap_in_memory, 64) {
    out[0] = a->word;
    out[1] = b->word;
    if (out[0] > out[1]) {
        int32_t held = out[0];
        out[0] = out[1];
        out[1] = held;
    }
}

SPELLING(absolute_value, 31) {
    *out = a->word < 0 ? -a->word : a->word;
}

SPELLING(absolute_difference, 94) {
    *out = a->word > b->word ? a->word - b->word : b->word - a->word;
}

SPELLING(add_or_subtract, 31) {
    *out = b->bits[0] ? a->word + b->word : a->word - b->word;
}

// Secret exits

SPELLING(nested_ifs, 34) {
    *out = a->word;
    if (b->bits[0])
        if (b->bits[1])
            if (b->bits[2]) *out = b->word;
}

SPELLING(copy_until_a_break, 3799) {
    for (int i = 0; i < 100; i++) {
        if (a->bytes[i] < 4) break;
        out[i] = b->words[i];
    }
}

SPELLING(copy_a_string, 487) {
    char text[32];
    memcpy(text, a->bytes, 31);
    text[31] = '\0';
    strcpy((char *)out, text);
}

// Ranges

SPELLING(edit_distance_in_longs, 46879) {
    long d[41][41];
    for (int i = 0; i <= 40; i++) d[i][0] = d[0][i] = i;
    for (int i = 1; i <= 40; i++) {
        for (int j = 1; j <= 40; j++) {
            long least = d[i - 1][j - 1] + ((a->bytes[i] & 3) != (b->bytes[j] & 3));
            if (d[i - 1][j] + 1 < least) least = d[i - 1][j] + 1;
            if (d[i][j - 1] + 1 < least) least = d[i][j - 1] + 1;
            d[i][j] = least;
        }
    }
    *out = (int32_t)d[40][40];
}

// Chains that run side by side

SPELLING(least_of_many, 6336) {
    int32_t least = a->words[0];
    for (int i = 1; i < 100; i++)
        if (b->words[i] < least) least = b->words[i];
    *out = least;
}

SPELLING(greatest_of_few, 32) {
    uint8_t greatest = 0;
    for (int i = 0; i < 3; i++) greatest = a->bytes[i] > greatest ? a->bytes[i] : greatest;
    *out = greatest;
}

// Linear code

SPELLING(linear_layer, 0) {
    uint8_t x = a->bytes[0], y = b->bytes[0];
    int8_t doubled = x << 1 ^ (x & 0x80 ? 0x1b : 0) ^ y;
    out[0] = doubled;
    out[1] = doubled >> 2 ^ __builtin_rotateleft8(y, 3) ^ (x | 0x105) ^ !(y & 4);
}

// The first and last wires lie as far apart as a plain byte's do.
SPELLING(equal_with_repeated_bits, 1) {
    const uint8_t x = a->bytes[0], y = b->bytes[0];
    *out = (uint8_t)((x & 1) | ((int8_t)x >> 7 & 0xfe)) ==
           (uint8_t)((y & 1) | ((int8_t)y >> 7 & 0xfe));
}

// Conditional moves

SPELLING(sort_by_swaps, 1792) {
    for (int i = 0; i < 8; i++) out[i] = i % 2 ? a->words[i] : b->words[i];
    for (int i = 0; i < 8; i++)
        for (int j = i; j < 8; j++)
            if (i < 4 ? out[j] < out[i] : out[j] >= out[i]) {
                int32_t held = out[i];
                out[i] = out[j];
                out[j] = held;
            }
}

SPELLING(moves_that_meet, 2304) {
    for (int i = 0; i < 4; i++) out[i] = a->words[i] ^ b->words[i];
    for (int k = 0; k < 64; k++) {
        int32_t *x = out + k % 4, *y = out + k / 4 % 4, *z = out + k / 16;
        if (!b->bits[k]) {
            int32_t first = *x, second = *y;
            *y = first;
            *z = second;
        }
        out[4 + k] = out[0] ^ out[1] >> 1 ^ out[2] >> 2 ^ out[3] >> 3;
        out[k % 4] ^= a->words[k];
    }
}

SPELLING(move_that_gives_a_constant, 0) {
    uint8_t flags[8][2];
    for (int i = 0; i < 8; i++) flags[i][0] = (flags[i][1] = a->bits[i] ^ b->bits[i]) ^ 1;
    for (int i = 0; i < 8; i++) {
        const int to = i * 9 % 8, from = i * 17 % 8; // both are i
        out[8 + i] = to + from;
        if (flags[i][1]) flags[to][0] = flags[from][1];
    }
    for (int i = 0; i < 8; i++) out[i] = a->words[flags[i][0] + i];
}

// Public divisors

SPELLING(product_modulo_a_prime, 1582) {
    *out = (uint64_t)(uint32_t)a->word * (uint32_t)b->word % 1000000007;
}

SPELLING(signed_quotient_and_remainder, 3753) {
    __int128 x = (__int128)((int64_t)a->word * b->word) * b->words[0];
    __int128 parts[] = {x / -0x123456789abcd, x % -0x123456789abcd};
    memcpy(out, parts, sizeof parts);
}

// Secret divisors

SPELLING(powers_modulo_a_secret, 25788) {
    uint32_t modulus = a->word | 1, power = 1;
    for (int i = 0; i < 8; i++) {
        power = (uint64_t)power * power % modulus;
        if (b->bits[i]) power = (uint64_t)power * (uint32_t)b->word % modulus;
    }
    *out = power;
}

SPELLING(signed_sums_modulo_a_secret, 38054) {
    int32_t modulus = a->word | 1;
    for (int i = 0; i < 100; i++) *out = ((int64_t)*out * 31 + b->bytes[i]) % modulus;
}
