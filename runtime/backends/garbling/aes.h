// The cipher on a processor's AES instructions, with a different key in each block of a vector.
#ifndef PCF_RUNTIME_BACKENDS_GARBLING_AES_H
#define PCF_RUNTIME_BACKENDS_GARBLING_AES_H

#include "runtime/backends/garbling/gate.h"

// Each processor supplies these two.

// The part of an encryption that takes round key number `round`, on the first `width` blocks. The
// last part ends by adding its key.
INLINE vector aes_step(size_t round, size_t width, vector state, vector key);

// Reorders the bytes of each block, then applies ShiftRows and SubBytes, and adds `addend`.
INLINE vector shuffle_and_substitute(vector value, vector order, vector addend);

static const uint8_t round_constants[PCF_ROUND_KEYS] = {0, 1, 2, 4, 8, 16, 32, 64, 128, 27, 54};

// Transposes the 32-bit words of four vectors, within each block.
INLINE void transpose_words(const vector in[4], vector out[4]) {
#define ZIPPED(word) (word), (word) + 4 * WIDTH, (word) + 1, (word) + 1 + 4 * WIDTH
#define LOW_WORDS(i) ZIPPED(4 * (i))
#define HIGH_WORDS(i) ZIPPED(4 * (i) + 2)
    vector low[2], high[2];
    UNROLL for (size_t i = 0; i < 2; i++) {
        word_vector even = (word_vector)in[2 * i], odd = (word_vector)in[2 * i + 1];
        low[i] = (vector)SELECT(even, odd, LOW_WORDS);
        high[i] = (vector)SELECT(even, odd, HIGH_WORDS);
    }
    out[0] = low_halves(low[0], low[1]);
    out[1] = high_halves(low[0], low[1]);
    out[2] = low_halves(high[0], high[1]);
    out[3] = high_halves(high[0], high[1]);
}

// One round of the key schedule, where words[j] holds word j of four keys in each block. A last
// round of AES then applies the S-box for all four, once a shuffle has cancelled its ShiftRows.
INLINE void advance_words(vector words[4], uint32_t round_constant) {
    static const uint8_t rotate_and_unshift[16] = {1, 14, 11, 4,  5,  2,  15, 8,
                                                   9, 6,  3,  12, 13, 10, 7,  0};
    vector mixed = shuffle_and_substitute(words[3], repeat(pcf_block_load(rotate_and_unshift)),
                                          (vector)((word_vector){0} + round_constant));
    vector pair = settled(words[0] ^ words[1]);
    words[3] = settled(pair ^ words[2] ^ words[3]) ^ mixed;
    words[2] ^= pair ^ mixed;
    words[1] = pair ^ mixed;
    words[0] ^= mixed;
}

_Static_assert(4 * WIDTH <= PCF_HASH_SPILL, "spare pads must fit their arrays");

// Hashes 4 * WIDTH rows, for one or both choices. Their keys are used once, so are never stored.
INLINE void hash_some_rows(pcf_hashing work, size_t first, size_t choices, vector flip) {
#define OWN_TWEAK(i) (i), 0
    const vector tweaks =
        repeat((pcf_block128){work.first_tweak + first, 0}) + (vector){EACH_BLOCK(OWN_TWEAK)};
    vector keys[4], words[4], blocks[2][4], states[2][4];
    UNROLL for (size_t j = 0; j < 4; j++) {
        keys[j] = repeat(work.key) ^ (tweaks + repeat((pcf_block128){j * WIDTH, 0}));
        states[0][j] = blocks[0][j] = times_w(load(work.rows + first + j * WIDTH));
        states[1][j] = blocks[1][j] = blocks[0][j] ^ flip;
    }
    transpose_words(keys, words);
    UNROLL for (size_t round = 0; round < PCF_ROUND_KEYS; round++) {
        if (round > 0) {
            advance_words(words, round_constants[round]);
            transpose_words(words, keys);
        }
        UNROLL for (size_t i = 0; i < 4 * choices; i++) states[i / 4][i % 4] =
            aes_step(round, WIDTH, states[i / 4][i % 4], keys[i % 4]);
    }
    UNROLL for (size_t i = 0; i < 4 * choices; i++) store(
        work.pads[i / 4] + first + i % 4 * WIDTH, states[i / 4][i % 4] ^ blocks[i / 4][i % 4]);
}

static void expand_given_keys(const pcf_block128 *given, pcf_round_keys *expanded) {
    for (size_t first = 0; first < PCF_KEYS_AT_ONCE; first += (size_t)4 * WIDTH) {
        vector keys[4], words[4];
        UNROLL for (size_t j = 0; j < 4; j++) keys[j] = load(given + first + j * WIDTH);
        transpose_words(keys, words);
        for (size_t round = 0; round < PCF_ROUND_KEYS; round++) {
            if (round > 0) advance_words(words, round_constants[round]);
            transpose_words(words, keys);
            UNROLL for (size_t j = 0; j < 4; j++)
                store(&expanded->at[round][first + j * WIDTH], keys[j]);
        }
    }
}

// The gates' keys
//
// Call a round key's words a, b, c and d. All four are sums of the d of that round and of the three
// before, and byte j of d follows d[r][j] = d[r - 4][j] + sbox(d[r - 1][j + 1]) + a constant. So
// r + j splits the schedule into four parts that never mix. Each byte of the first word of a key
// enters just one of them, and each a different one. What the lowest byte of a tweak changes in the
// round keys is therefore the same whatever the next three are, and is worked out only once.

static void expand_tweaks(pcf_block128 key, uint64_t first, uint64_t step, size_t hash,
                          pcf_round_keys *expanded) {
    for (size_t i = 0; i < PCF_KEYS_AT_ONCE; i++)
        expanded->at[0][i] = key ^ (pcf_block128) { pcf_gate_tweak(first + i * step, hash), 0 };
    expand_given_keys(expanded->at[0], expanded);
}

static void expand_keys(pcf_engine *engine, uint64_t first) {
    expand_tweaks(engine->hash_key, first, PCF_KEY_PLACES, 0, &engine->base_keys);
    if (engine->keys_end > 0 &&
        pcf_gate_tweak(first, 0) >> 32 == pcf_gate_tweak(engine->keys_end - 1, 0) >> 32)
        return;
    for (size_t hash = 0; hash < pcf_key_count(engine->scheme); hash++) {
        for (size_t place = 0; place < PCF_KEY_PLACES; place += PCF_KEYS_AT_ONCE) {
            pcf_round_keys keys;
            expand_tweaks(engine->hash_key, first + place, 1, hash, &keys);
            for (size_t round = 0; round < PCF_ROUND_KEYS; round++)
                for (size_t i = 0; i < PCF_KEYS_AT_ONCE; i++)
                    engine->place_keys[round][hash][place + i] =
                        keys.at[round][i] ^ engine->base_keys.at[round][0];
        }
    }
}

INLINE vector round_key_of(const pcf_engine *engine, mode how, uint64_t number, size_t round,
                           size_t hash) {
    const size_t index = number % PCF_KEYS_AHEAD;
    const pcf_block128 base = engine->base_keys.at[round][index / PCF_KEY_PLACES];
    const pcf_block128 *own = &engine->place_keys[round][hash][index % PCF_KEY_PLACES];
    return how.width == 1 ? widen(base ^ *own) : repeat(base) ^ load(own);
}

INLINE bool add_encryptions(pcf_engine *engine, mode how, const vector *blocks, vector late,
                            vector *sums, size_t count) {
    vector states[MAX_HASHES];
    UNROLL for (size_t round = 0; round < PCF_ROUND_KEYS; round++) {
        UNROLL for (size_t i = 0; i < count; i++) {
            const uint64_t number = engine->and_number + i / (count / how.vectors) * WIDTH;
            vector key = round_key_of(engine, how, number, round, i % key_count(how));
            if (round == 0 && how.is_link)
                states[i] = aes_step(round, how.width, late, settled(blocks[i] ^ key));
            else if (round < PCF_ROUND_KEYS - 1)
                states[i] = aes_step(round, how.width, round == 0 ? blocks[i] : states[i], key);
            else
                sums[i] = aes_step(round, how.width, states[i], key ^ sums[i]);
        }
    }
    return true;
}

// Keys for many blocks, or for a few rows

INLINE void fill_key_ring(key_ring *ring, const pcf_block128 *keys) {
    ring->cipher = NULL;
    expand_given_keys(keys, &ring->expanded);
}

INLINE bool encrypt_vectors(key_ring *ring, size_t key, vector *blocks, size_t count) {
    UNROLL for (size_t round = 0; round < PCF_ROUND_KEYS; round++) {
        const vector round_key = repeat(ring->expanded.at[round][key]);
        UNROLL for (size_t i = 0; i < count; i++) blocks[i] =
            aes_step(round, WIDTH, blocks[i], round_key);
    }
    return true;
}

// One row at a time, which is the quickest way through a chain of carries.
INLINE void hash_few_rows(pcf_hashing work, size_t choices, vector flip) {
    pcf_key_stock *stock = work.stock;
    if (work.first_tweak + work.count > stock->end) {
        pcf_block128 *keys = stock->keys.at[0];
        for (size_t i = 0; i < PCF_KEYS_AT_ONCE; i++)
            keys[i] = work.key ^ (pcf_block128) { work.first_tweak + i, 0 };
        expand_given_keys(keys, &stock->keys);
        stock->end = work.first_tweak + PCF_KEYS_AT_ONCE;
    }
    const size_t first_place = work.first_tweak + PCF_KEYS_AT_ONCE - stock->end;
    for (size_t i = 0; i < work.count; i++) {
        const vector row = times_w(widen(work.rows[i]));
        UNROLL for (size_t choice = 0; choice < choices; choice++) {
            const vector block = choice ? row ^ flip : row;
            vector state = block;
            UNROLL for (size_t round = 0; round < PCF_ROUND_KEYS; round++) state =
                aes_step(round, 1, state, widen(stock->keys.at[round][first_place + i]));
            work.pads[choice][i] = first_block(state ^ block);
        }
    }
}

static bool hash_rows(const pcf_hashing *work) {
    const pcf_hashing local = *work;
    const vector flip = local.offset ? times_w(repeat(*local.offset)) : (vector){0};
    if (local.stock && local.count <= PCF_KEYS_AT_ONCE / 4) {
        hash_few_rows(local, local.offset ? 2 : 1, flip);
        return true;
    }
    for (size_t first = 0; first < local.count; first += (size_t)4 * WIDTH) {
        if (local.offset)
            hash_some_rows(local, first, 2, flip);
        else
            hash_some_rows(local, first, 1, flip);
    }
    return true;
}

// SoftSpoken's streams

enum { STREAM_VECTORS = WIDTH < 4 ? 8 : 4 };

_Static_assert(PCF_STREAM_STEP % (STREAM_VECTORS * WIDTH) == 0, "a step must be whole vectors");
_Static_assert((int)PCF_LEAVES == PCF_KEYS_AT_ONCE, "a tree's keys are expanded together");

// The leaves go in the order of a Gray code, so one bit of their number changes at each step. A
// column is then the total of the partial sums at which its bit does.
INLINE void add_some_streams(const pcf_streaming *work, const pcf_round_keys *keys, size_t first) {
    const vector counters =
        repeat(work->first_counter + (pcf_block128){first, 0}) + (vector){EACH_BLOCK(OWN_TWEAK)};
    vector blocks[STREAM_VECTORS], sums[STREAM_VECTORS] = {{0}}, states[STREAM_VECTORS];
    vector columns[PCF_TREE_DEPTH][STREAM_VECTORS];
    UNROLL for (size_t i = 0; i < (size_t)PCF_TREE_DEPTH * STREAM_VECTORS; i++)
        columns[i / STREAM_VECTORS][i % STREAM_VECTORS] =
            first_of_column(work, i / STREAM_VECTORS, first + i % STREAM_VECTORS * WIDTH);
    UNROLL for (size_t j = 0; j < STREAM_VECTORS; j++) blocks[j] =
        counters + repeat((pcf_block128){j * WIDTH, 0});
#pragma GCC unroll 1
    for (unsigned step = 0; step < PCF_LEAVES; step++) {
        size_t ahead = PCF_TREE_DEPTH * (first + step * STREAM_VECTORS * WIDTH / PCF_LEAVES);
        UNROLL for (size_t i = 0; i < 2; i++) __builtin_prefetch(work->upcoming[i] + ahead, 0, 2);
        UNROLL for (size_t round = 0; round < PCF_ROUND_KEYS; round++) {
            vector key = repeat(keys->at[round][step ^ step >> 1]);
            UNROLL for (size_t j = 0; j < STREAM_VECTORS; j++) states[j] =
                aes_step(round, WIDTH, round == 0 ? blocks[j] : states[j], key);
        }
        vector *column = columns[__builtin_ctz((step + 1) | PCF_LEAVES / 2)];
        UNROLL for (size_t j = 0; j < STREAM_VECTORS; j++) column[j] ^= sums[j] ^= states[j];
    }
    UNROLL for (size_t j = 0; j < STREAM_VECTORS; j++) {
        store(work->sum + first + j * WIDTH, sums[j]);
        UNROLL for (size_t bit = 0; bit < PCF_TREE_DEPTH; bit++)
            store(work->columns[bit] + first + j * WIDTH, columns[bit][j]);
    }
}

static bool add_streams(const pcf_streaming *work) {
    const pcf_streaming local = *work;
    pcf_round_keys keys;
    expand_given_keys(local.leaves, &keys);
    for (size_t first = 0; first < local.count; first += (size_t)STREAM_VECTORS * WIDTH)
        add_some_streams(&local, &keys, first);
    explicit_bzero(&keys, sizeof keys);
    return true;
}

#endif
