// Each leaf x gives a stream r[x]. Of a tree's four columns, column j is the sum of the r[x] whose
// x has bit j, and the chooser's bits are the sum of them all. The holder's leaves are renumbered
// by his offset, and the missing one is in no column. So the same sums give him her columns plus
// her bits times the offset.
#include "runtime/ot/soft_spoken.h"

#include "runtime/base/failure.h"

#include <assert.h>
#include <openssl/crypto.h>

enum {
    PIECE_BLOCKS =
        64,          // so that a piece of each party's columns, and its rows, fit the second cache
    LINE_BLOCKS = 4, // in a cache line
};

// Pieces

// Some blocks of every column.
typedef struct piece {
    size_t first, count;
    pcf_block128 *columns;
    size_t stride;
} piece;

static size_t whole_steps(size_t blocks) {
    return (blocks + PCF_STREAM_STEP - 1) / PCF_STREAM_STEP * PCF_STREAM_STEP;
}

// With a line to spare, so that the columns do not compete for the same ones.
static size_t stride_for(pcf_soft_span span) {
    assert(span.count % PCF_TILE_ROWS == 0);
    return whole_steps(pcf_smaller(pcf_soft_string_blocks(span), PIECE_BLOCKS)) + LINE_BLOCKS;
}

size_t pcf_soft_scratch_room(pcf_soft_span span) {
    return PCF_BASE_OTS * stride_for(span);
}

size_t pcf_soft_key_room(pcf_soft_span span) {
    size_t pieces = (pcf_soft_string_blocks(span) + PIECE_BLOCKS - 1) / PIECE_BLOCKS;
    return pieces * pcf_soft_scratch_room(span);
}

// The chooser's columns all wait for the challenge, each piece a little past where its keys will
// go.
static piece chosen_piece(const pcf_soft_batch *batch, size_t first) {
    const pcf_soft_span span = batch->span;
    return (piece){first, pcf_smaller(pcf_soft_string_blocks(span) - first, PIECE_BLOCKS),
                   batch->keys + first / PIECE_BLOCKS * pcf_soft_scratch_room(span),
                   stride_for(span)};
}

static pcf_block128 *columns_of(piece p, size_t tree) {
    return p.columns + tree * PCF_TREE_DEPTH * p.stride;
}

typedef struct workspace {
    const pcf_soft_party *party;
    const pcf_soft_batch *batch;
    pcf_block128 sum[PIECE_BLOCKS], chosen[PCF_BASE_OTS];
    pcf_universal choosing[PCF_BASE_OTS], holding[PCF_BASE_OTS];
} workspace;

static pcf_status wipe_workspace(workspace *self, pcf_status status) {
    for (size_t i = 0; i < PCF_BASE_OTS; i++) {
        pcf_universal_free(&self->choosing[i]);
        pcf_universal_free(&self->holding[i]);
    }
    explicit_bzero(self, sizeof *self);
    return status;
}

static pcf_status expand(workspace *self, pcf_streaming work, size_t tree, piece p,
                         pcf_error *error) {
    work.first_counter = (pcf_block128){self->batch->span.first_block + p.first, tree};
    work.count = whole_steps(p.count);
    work.sum = self->sum;
    for (size_t bit = 0; bit < PCF_TREE_DEPTH; bit++)
        work.columns[bit] = columns_of(p, tree) + bit * p.stride;
    return self->party->add_streams(&work) ? PCF_OK : pcf_fail_openssl(error, "run AES");
}

// Choosing

// The first tree's sum is her bits. Of each other's she sends the difference from those.
static pcf_status choose(workspace *self, pcf_error *error) {
    size_t blocks = pcf_soft_string_blocks(self->batch->span);
    for (size_t first = 0; first < blocks; first += PIECE_BLOCKS) {
        const piece p = chosen_piece(self->batch, first);
        pcf_block128 *bits = self->batch->strings + first;
        for (size_t tree = 0; tree < PCF_TREES; tree++) {
            pcf_block128 *string = bits + tree * blocks;
            const pcf_streaming work = {.leaves = self->party->planted.at[tree],
                                        .upcoming = {columns_of(p, tree + 1), columns_of(p, tree)}};
            PCF_TRY(expand(self, work, tree, p, error));
            if (tree == 0) memcpy(bits, self->sum, p.count * sizeof *bits);
            for (size_t i = 0; tree > 0 && i < p.count; i++) string[i] = self->sum[i] ^ bits[i];
        }
    }
    return PCF_OK;
}

pcf_status pcf_soft_choose(const pcf_soft_party *party, const pcf_soft_batch *batch,
                           pcf_error *error) {
    workspace self = {.party = party, .batch = batch};
    return wipe_workspace(&self, choose(&self, error));
}

// Extending. The hash of a string is the universal hash of all but its last block, XOR that block.

static pcf_status hold(workspace *self, piece held, piece chosen, pcf_error *error) {
    const pcf_soft_batch *batch = self->batch;
    const uint8_t *offset = (const uint8_t *)&self->party->offset;
    const pcf_block128 *macs = batch->macs + held.first * PCF_SOFT_BLOCK_ROWS;
    for (size_t tree = 0; tree < PCF_TREES; tree++) {
        size_t column = tree * PCF_TREE_DEPTH, blocks = pcf_soft_string_blocks(batch->span);
        const pcf_streaming work = {
            .leaves = self->party->regrown.at[tree],
            .difference = tree > 0 ? batch->peers + (tree - 1) * blocks + held.first : NULL,
            .secret = (uint8_t)(offset[column / 8] >> column % 8),
            .upcoming = {columns_of(chosen, tree), macs + column * held.count}};
        PCF_TRY(expand(self, work, tree, held, error));
    }
    return PCF_OK;
}

// The blocks of a piece that stand for real transfers.
static size_t used_blocks(const workspace *self, piece p) {
    return pcf_smaller(self->batch->span.count / PCF_SOFT_BLOCK_ROWS - p.first, p.count);
}

static pcf_status hash_piece(const workspace *self, piece p, const pcf_block128 *challenge,
                             pcf_universal *hashing, pcf_block128 *hashes, pcf_error *error) {
    size_t blocks = used_blocks(self, p);
    for (size_t i = 0; i < PCF_BASE_OTS; i++) {
        const pcf_block128 *column = p.columns + i * p.stride;
        if (p.first == 0) PCF_TRY(pcf_universal_start(&hashing[i], challenge, error));
        PCF_TRY(pcf_universal_add(&hashing[i], column, blocks * sizeof *column, error));
        if (blocks == p.count) continue;
        PCF_TRY(pcf_universal_finish(&hashing[i], &hashes[i], error));
        hashes[i] ^= column[blocks];
    }
    return PCF_OK;
}

static void make_rows(const workspace *self, piece p, pcf_block128 *rows) {
    const pcf_transposer *transposer = pcf_transposer_at(0);
    for (size_t block = 0; block < used_blocks(self, p);
         block += PCF_TILE_ROWS / PCF_SOFT_BLOCK_ROWS)
        transposer->run((const uint8_t *)(p.columns + block), p.stride * sizeof *p.columns,
                        rows + (p.first + block) * PCF_SOFT_BLOCK_ROWS);
}

// The hash's constant is the same in both parties' columns, so only that of the bits must go. It is
// the hash of zeros.
static pcf_status prove(const workspace *self, pcf_soft_check *check, pcf_error *error) {
    const pcf_soft_batch *batch = self->batch;
    const pcf_block128 *challenge = &check->peers_challenge;
    size_t size = batch->span.count / 8;
    assert(size <= pcf_soft_scratch_room(batch->span) * sizeof *batch->scratch);
    PCF_TRY(pcf_sha256(self->chosen, sizeof self->chosen, check->proof.columns, error));
    pcf_block128 constant;
    PCF_TRY(pcf_universal_hash(challenge, memset(batch->scratch, 0, size), size, &constant, error));
    PCF_TRY(pcf_universal_hash(challenge, batch->strings, size, &check->proof.bits, error));
    check->proof.bits ^= constant ^ batch->strings[size / sizeof *batch->strings];
    return PCF_OK;
}

static pcf_status extend(workspace *self, pcf_soft_check *check, pcf_error *error) {
    const pcf_soft_batch *batch = self->batch;
    const bool is_checked = batch->span.is_checked;
    for (size_t first = 0; first < pcf_soft_string_blocks(batch->span); first += PIECE_BLOCKS) {
        const piece chosen = chosen_piece(batch, first);
        const piece held = {first, chosen.count, batch->scratch, chosen.stride};
        PCF_TRY(hold(self, held, chosen, error));
        if (is_checked)
            PCF_TRY(hash_piece(self, chosen, &check->peers_challenge, self->choosing, self->chosen,
                               error));
        make_rows(self, chosen, batch->macs);
        if (is_checked)
            PCF_TRY(
                hash_piece(self, held, &check->own_challenge, self->holding, check->held, error));
        make_rows(self, held, batch->keys);
    }
    return is_checked ? prove(self, check, error) : PCF_OK;
}

pcf_status pcf_soft_extend(const pcf_soft_party *party, const pcf_soft_batch *batch,
                           pcf_soft_check *check, pcf_error *error) {
    workspace self = {.party = party, .batch = batch};
    return wipe_workspace(&self, extend(&self, check, error));
}

pcf_status pcf_soft_verify(const pcf_soft_party *party, pcf_soft_check *check,
                           const pcf_soft_proof *proof, bool *is_valid, pcf_error *error) {
    for (size_t i = 0; i < PCF_BASE_OTS; i++)
        check->held[i] ^= pcf_block_mask(&party->offset, i) & proof->bits;
    uint8_t *hash = check->proof.columns;
    PCF_TRY(pcf_sha256(check->held, sizeof check->held, hash, error));
    *is_valid = CRYPTO_memcmp(hash, proof->columns, sizeof proof->columns) == 0;
    return PCF_OK;
}
