// Each leaf x gives a stream r[x]. Of a tree's four columns, column j is the sum of the r[x] whose
// x has bit j, and the chooser's bits are the sum of them all. The holder's leaves are renumbered
// by his offset, so the same sums give him her columns plus her bits times the offset.
#include "runtime/ot/soft_spoken.h"

#include "runtime/base/failure.h"

#include <assert.h>
#include <openssl/crypto.h>
#include <stdlib.h>

enum { PIECE_BLOCKS = 256, CACHE_LINE = 64 }; // the pieces of a tree's strings fit the first cache

pcf_status pcf_soft_seed(pcf_soft_side *side, const pcf_leaves *leaves, pcf_error *error) {
    for (size_t tree = 0; tree < PCF_TREES; tree++)
        for (size_t leaf = 0; leaf < PCF_LEAVES; leaf++)
            PCF_TRY(pcf_prg_seed(&side->streams[tree][leaf], &leaves->at[tree][leaf], (uint8_t)tree,
                                 error));
    return PCF_OK;
}

void pcf_soft_free(pcf_soft_side *side) {
    for (size_t tree = 0; tree < PCF_TREES; tree++)
        for (size_t leaf = 0; leaf < PCF_LEAVES; leaf++) pcf_prg_free(&side->streams[tree][leaf]);
}

// Columns

static size_t blocks_in(const pcf_columns *columns) {
    return pcf_soft_string_size(columns->count) / sizeof(pcf_block128);
}

// An odd number of cache lines, so that the columns do not compete for the same ones.
static size_t stride_of(const pcf_columns *columns) {
    return ((columns->count / 8 / CACHE_LINE + 1) | 1) * CACHE_LINE;
}

static pcf_block128 *column_at(const pcf_columns *columns, size_t index) {
    uint8_t *bytes = columns->buffer.bytes;
    return (pcf_block128 *)(bytes + -(uintptr_t)bytes % CACHE_LINE + index * stride_of(columns));
}

pcf_status pcf_columns_resize(pcf_columns *columns, size_t count, pcf_error *error) {
    assert(count % PCF_TILE_ROWS == 0);
    columns->count = count;
    return pcf_buffer_reserve(&columns->buffer, PCF_BASE_OTS * stride_of(columns) + CACHE_LINE,
                              error);
}

void pcf_columns_to_rows(const pcf_columns *columns, pcf_block128 *rows) {
    const pcf_transposer *transposer = pcf_transposer_at(0);
    const uint8_t *first = (const uint8_t *)column_at(columns, 0);
    for (size_t row = 0; row < columns->count; row += PCF_TILE_ROWS)
        transposer->run(first + row / 8, stride_of(columns), rows + row);
}

// Extension

static void add_blocks(pcf_block128 *restrict sum, const pcf_block128 *restrict added,
                       size_t count) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) sum[i] ^= added[i];
}

// Adds a piece of a tree's streams to `sum`, and sets that piece of its columns from the partial
// sums. In the order of a Gray code, one bit of the leaf's number changes at each step, and a
// column is the total of the partial sums at which its bit does. So what `sum` starts with cancels.
static pcf_status add_streams(pcf_prg *streams, size_t first_leaf, pcf_block128 *sum,
                              pcf_block128 *columns[PCF_TREE_DEPTH], size_t count,
                              pcf_error *error) {
    for (unsigned step = 0; step < PCF_LEAVES; step++) {
        if (step >= first_leaf)
            PCF_TRY(pcf_prg_xor(&streams[step ^ step >> 1], sum, sum, count * sizeof *sum, error));
        unsigned bit = (unsigned)__builtin_ctz((step + 1) | PCF_LEAVES / 2);
        if (step + 1 == 1U << bit)
            memcpy(columns[bit], sum, count * sizeof *sum);
        else
            add_blocks(columns[bit], sum, count);
    }
    return PCF_OK;
}

static size_t find_pieces(const pcf_columns *columns, size_t tree, size_t first,
                          pcf_block128 *pieces[PCF_TREE_DEPTH]) {
    for (size_t bit = 0; bit < PCF_TREE_DEPTH; bit++)
        pieces[bit] = column_at(columns, tree * PCF_TREE_DEPTH + bit) + first;
    return pcf_smaller(blocks_in(columns) - first, PIECE_BLOCKS);
}

pcf_status pcf_soft_choose(pcf_soft_side *side, const pcf_columns *columns, void *strings,
                           pcf_error *error) {
    const pcf_block128 *bits = strings;
    for (size_t tree = 0; tree < PCF_TREES; tree++) {
        for (size_t first = 0; first < blocks_in(columns); first += PIECE_BLOCKS) {
            pcf_block128 *pieces[PCF_TREE_DEPTH];
            pcf_block128 *sum = (pcf_block128 *)strings + tree * blocks_in(columns) + first;
            size_t count = find_pieces(columns, tree, first, pieces);
            if (tree == 0)
                memset(sum, 0, count * sizeof *sum);
            else
                memcpy(sum, bits + first, count * sizeof *sum);
            PCF_TRY(add_streams(side->streams[tree], 0, sum, pieces, count, error));
        }
    }
    return PCF_OK;
}

static pcf_status hold_tree(pcf_soft_side *side, size_t tree, const pcf_block128 *offset,
                            const pcf_block128 *correction, const pcf_columns *columns,
                            pcf_block128 *sum, pcf_error *error) {
    for (size_t first = 0; first < blocks_in(columns); first += PIECE_BLOCKS) {
        pcf_block128 *pieces[PCF_TREE_DEPTH];
        size_t count = find_pieces(columns, tree, first, pieces);
        PCF_TRY(add_streams(side->streams[tree], 1, sum, pieces, count, error));
        for (size_t bit = 0; correction && bit < PCF_TREE_DEPTH; bit++) {
            pcf_block128 is_set = pcf_block_mask(offset, tree * PCF_TREE_DEPTH + bit);
#pragma GCC unroll 4
            for (size_t i = 0; i < count; i++) pieces[bit][i] ^= is_set & correction[first + i];
        }
    }
    return PCF_OK;
}

pcf_status pcf_soft_hold(pcf_soft_side *side, const pcf_block128 *offset, const void *message,
                         const pcf_columns *columns, pcf_error *error) {
    const pcf_block128 *corrections = message;
    pcf_block128 sum[PIECE_BLOCKS] = {0};
    pcf_status status = hold_tree(side, 0, offset, NULL, columns, sum, error);
    for (size_t tree = 1; tree < PCF_TREES && status == PCF_OK; tree++)
        status = hold_tree(side, tree, offset, corrections + (tree - 1) * blocks_in(columns),
                           columns, sum, error);
    OPENSSL_cleanse(sum, sizeof sum);
    return status;
}

// The proof

static pcf_status hash_string(const pcf_block128 *challenge, const pcf_block128 *string,
                              size_t count, pcf_block128 *hash, pcf_error *error) {
    PCF_TRY(pcf_universal_hash(challenge, string, count / 8, hash, error));
    *hash ^= string[count / 8 / sizeof *string];
    return PCF_OK;
}

// Adds `bits` to the hash of each column that `offset` has a bit for.
static pcf_status hash_columns(const pcf_block128 *challenge, const pcf_columns *columns,
                               const pcf_block128 *offset, pcf_block128 bits,
                               uint8_t digest[PCF_SHA256_SIZE], pcf_error *error) {
    pcf_block128 hashes[PCF_BASE_OTS] = {0};
    pcf_status status = PCF_OK;
    for (size_t i = 0; i < PCF_BASE_OTS && status == PCF_OK; i++) {
        status = hash_string(challenge, column_at(columns, i), columns->count, &hashes[i], error);
        hashes[i] ^= pcf_block_mask(offset, i) & bits;
    }
    if (status == PCF_OK) status = pcf_sha256(hashes, sizeof hashes, digest, error);
    OPENSSL_cleanse(hashes, sizeof hashes);
    return status;
}

// The hash's constant is the same in both parties' columns, so only that of the bits must go.
pcf_status pcf_soft_prove(const pcf_block128 *challenge, const void *bits,
                          const pcf_columns *columns, pcf_soft_proof *proof, pcf_error *error) {
    pcf_block128 constant = {0, 0}, *zeros = calloc(blocks_in(columns), sizeof *zeros);
    if (!zeros) return pcf_fail_memory(error);
    pcf_status status = hash_string(challenge, zeros, columns->count, &constant, error);
    free(zeros);
    PCF_TRY(status);
    PCF_TRY(hash_string(challenge, bits, columns->count, &proof->bits, error));
    proof->bits ^= constant;
    const pcf_block128 nothing = {0, 0};
    return hash_columns(challenge, columns, &nothing, nothing, proof->columns, error);
}

pcf_status pcf_soft_verify(const pcf_block128 *challenge, const pcf_block128 *offset,
                           const pcf_columns *columns, const pcf_soft_proof *proof, bool *is_valid,
                           pcf_error *error) {
    uint8_t expected[PCF_SHA256_SIZE];
    PCF_TRY(hash_columns(challenge, columns, offset, proof->bits, expected, error));
    *is_valid = CRYPTO_memcmp(expected, proof->columns, sizeof expected) == 0;
    return PCF_OK;
}
