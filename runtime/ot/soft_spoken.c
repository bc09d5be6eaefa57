// Each leaf x gives a stream r[x]. Of a tree's four columns, column j is the sum of the r[x] whose
// x has bit j, and the chooser's bits are the sum of them all. The holder's leaves are renumbered
// by his offset, and the missing one is in no column. So the same sums give him her columns plus
// her bits times the offset.
#include "runtime/ot/soft_spoken.h"

#include "runtime/base/failure.h"

#include <assert.h>
#include <openssl/crypto.h>

enum {
    BLOCK_ROWS = 128,   // for which a column has one block
    PIECE_BLOCKS = 128, // so that a piece of all the columns fits the second cache
    LINE_BLOCKS = 4,    // in a cache line
};

// Pieces

// Some blocks of every column.
typedef struct piece {
    size_t first, count;
    pcf_block128 *columns;
    size_t stride;
} piece;

static size_t string_blocks(size_t count) {
    assert(count % PCF_TILE_ROWS == 0);
    return pcf_soft_string_size(count) / sizeof(pcf_block128);
}

static size_t whole_steps(size_t blocks) {
    return (blocks + PCF_STREAM_STEP - 1) / PCF_STREAM_STEP * PCF_STREAM_STEP;
}

// With a line to spare, so that the columns do not compete for the same ones.
static size_t stride_for(size_t count) {
    return whole_steps(pcf_smaller(string_blocks(count), PIECE_BLOCKS)) + LINE_BLOCKS;
}

size_t pcf_soft_holder_room(size_t count) {
    return PCF_BASE_OTS * stride_for(count);
}

size_t pcf_soft_chooser_room(size_t count) {
    return (string_blocks(count) + PIECE_BLOCKS - 1) / PIECE_BLOCKS * pcf_soft_holder_room(count);
}

// The chooser keeps all her pieces until she has the challenge. The holder needs one at a time.
static piece piece_at(const pcf_soft_batch *batch, size_t first, bool keeps_all) {
    size_t earlier = keeps_all ? first / PIECE_BLOCKS * pcf_soft_holder_room(batch->count) : 0;
    return (piece){first, pcf_smaller(string_blocks(batch->count) - first, PIECE_BLOCKS),
                   batch->columns + earlier, stride_for(batch->count)};
}

static pcf_block128 *column_of(piece p, size_t index) {
    return p.columns + index * p.stride;
}

static pcf_status expand(const pcf_soft_side *side, size_t tree, piece p, pcf_block128 *sum,
                         pcf_error *error) {
    pcf_streaming work = {.leaves = side->leaves.at[tree],
                          .first_counter = {side->used + p.first, tree},
                          .count = whole_steps(p.count),
                          .sum = sum};
    for (size_t bit = 0; bit < PCF_TREE_DEPTH; bit++)
        work.columns[bit] = column_of(p, tree * PCF_TREE_DEPTH + bit);
    return side->add_streams(&work) ? PCF_OK : pcf_fail_openssl(error, "run AES");
}

// Hashes. That of a string is the universal hash of all but its last block, XOR that block.

typedef struct workspace {
    pcf_universal hashing[PCF_BASE_OTS];
    pcf_block128 hashes[PCF_BASE_OTS], sum[PIECE_BLOCKS];
} workspace;

static pcf_status wipe_workspace(workspace *self, pcf_status status) {
    for (size_t i = 0; i < PCF_BASE_OTS; i++) pcf_universal_free(&self->hashing[i]);
    OPENSSL_cleanse(self, sizeof *self);
    return status;
}

// Hashes a piece, and makes its rows.
static pcf_status use_piece(workspace *self, const pcf_soft_batch *batch, piece p,
                            pcf_error *error) {
    bool is_last = p.first + p.count == string_blocks(batch->count);
    size_t blocks = p.count - is_last;
    for (size_t i = 0; i < PCF_BASE_OTS; i++) {
        pcf_universal *hashing = &self->hashing[i];
        if (p.first == 0) PCF_TRY(pcf_universal_start(hashing, &batch->challenge, error));
        PCF_TRY(pcf_universal_add(hashing, column_of(p, i), blocks * sizeof *p.columns, error));
        // This column's share of the rows arrives while the next is hashed.
        const pcf_block128 *rows = batch->rows + p.first * BLOCK_ROWS + i * blocks;
        for (size_t row = 0; row < blocks; row += LINE_BLOCKS) __builtin_prefetch(rows + row, 1, 2);
        if (!is_last) continue;
        PCF_TRY(pcf_universal_finish(hashing, &self->hashes[i], error));
        self->hashes[i] ^= column_of(p, i)[blocks];
    }
    const pcf_transposer *transposer = pcf_transposer_at(0);
    for (size_t block = 0; block < blocks; block += PCF_TILE_ROWS / BLOCK_ROWS)
        transposer->run((const uint8_t *)(p.columns + block), p.stride * sizeof *p.columns,
                        batch->rows + (p.first + block) * BLOCK_ROWS);
    return PCF_OK;
}

// The chooser

// The first tree's sum is her bits. Of each other's she sends the difference from those.
static pcf_status choose(workspace *self, pcf_soft_side *side, const pcf_soft_batch *batch,
                         pcf_error *error) {
    size_t blocks = string_blocks(batch->count);
    for (size_t first = 0; first < blocks; first += PIECE_BLOCKS) {
        const piece p = piece_at(batch, first, true);
        pcf_block128 *bits = batch->strings + first;
        PCF_TRY(expand(side, 0, p, self->sum, error));
        memcpy(bits, self->sum, p.count * sizeof *bits);
        for (size_t tree = 1; tree < PCF_TREES; tree++) {
            PCF_TRY(expand(side, tree, p, self->sum, error));
            for (size_t i = 0; i < p.count; i++) bits[tree * blocks + i] = self->sum[i] ^ bits[i];
        }
    }
    side->used += whole_steps(blocks);
    return PCF_OK;
}

pcf_status pcf_soft_choose(pcf_soft_side *side, const pcf_soft_batch *batch, pcf_error *error) {
    workspace self = {0};
    return wipe_workspace(&self, choose(&self, side, batch, error));
}

// The hash's constant is the same in both parties' columns, so only that of the bits must go. It is
// the hash of zeros, for which the spent columns make room.
static pcf_status prove(workspace *self, const pcf_soft_batch *batch, pcf_soft_proof *proof,
                        pcf_error *error) {
    size_t blocks = string_blocks(batch->count), size = batch->count / 8;
    for (size_t first = 0; first < blocks; first += PIECE_BLOCKS)
        PCF_TRY(use_piece(self, batch, piece_at(batch, first, true), error));
    PCF_TRY(pcf_sha256(self->hashes, sizeof self->hashes, proof->columns, error));
    pcf_block128 constant;
    memset(batch->columns, 0, size);
    PCF_TRY(pcf_universal_hash(&batch->challenge, batch->columns, size, &constant, error));
    PCF_TRY(pcf_universal_hash(&batch->challenge, batch->strings, size, &proof->bits, error));
    proof->bits ^= constant ^ batch->strings[blocks - 1];
    return PCF_OK;
}

pcf_status pcf_soft_prove(const pcf_soft_batch *batch, pcf_soft_proof *proof, pcf_error *error) {
    workspace self = {0};
    return wipe_workspace(&self, prove(&self, batch, proof, error));
}

// The holder

static void add_difference(piece p, size_t tree, const pcf_block128 *offset,
                           const pcf_block128 *difference) {
    for (size_t index = tree * PCF_TREE_DEPTH; index < (tree + 1) * PCF_TREE_DEPTH; index++) {
        pcf_block128 is_set = pcf_block_mask(offset, index), *column = column_of(p, index);
#pragma GCC unroll 4
        for (size_t i = 0; i < p.count; i++) column[i] ^= is_set & difference[i];
    }
}

static pcf_status hold(workspace *self, pcf_soft_side *side, const pcf_block128 *offset,
                       const pcf_soft_batch *batch, const pcf_soft_proof *proof, bool *is_valid,
                       pcf_error *error) {
    size_t blocks = string_blocks(batch->count);
    for (size_t first = 0; first < blocks; first += PIECE_BLOCKS) {
        const piece p = piece_at(batch, first, false);
        for (size_t tree = 0; tree < PCF_TREES; tree++) {
            PCF_TRY(expand(side, tree, p, self->sum, error));
            if (tree > 0)
                add_difference(p, tree, offset, batch->strings + (tree - 1) * blocks + first);
        }
        PCF_TRY(use_piece(self, batch, p, error));
    }
    side->used += whole_steps(blocks);
    for (size_t i = 0; i < PCF_BASE_OTS; i++)
        self->hashes[i] ^= pcf_block_mask(offset, i) & proof->bits;
    PCF_TRY(pcf_sha256(self->hashes, sizeof self->hashes, (uint8_t *)self->sum, error));
    *is_valid = CRYPTO_memcmp(self->sum, proof->columns, sizeof proof->columns) == 0;
    return PCF_OK;
}

pcf_status pcf_soft_hold(pcf_soft_side *side, const pcf_block128 *offset,
                         const pcf_soft_batch *batch, const pcf_soft_proof *proof, bool *is_valid,
                         pcf_error *error) {
    workspace self = {0};
    return wipe_workspace(&self, hold(&self, side, offset, batch, proof, is_valid, error));
}
