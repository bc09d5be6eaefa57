// Correlated OTs from the leaves of trees.h: SoftSpoken (Roy, Crypto 2022) with k = 4.
//
// The planter, who *chooses*, gets a random bit and a row for each transfer. The *holder* of the
// offset gets that row XOR the bit times the offset. She sends 31 bits a transfer, and then proves
// that she used the same bits with every tree. The caller carries the messages.
//
// This is the rest of figure 9, and figure 10, of the specification that docs/security.md names.
#ifndef PCF_RUNTIME_OT_SOFT_SPOKEN_H
#define PCF_RUNTIME_OT_SOFT_SPOKEN_H

#include "runtime/ot/transpose.h"
#include "runtime/ot/trees.h"

#ifdef __cplusplus
extern "C" {
#endif

// The caller sets the first two, and wipes it.
typedef struct pcf_soft_side {
    pcf_leaves leaves;
    pcf_stream_adder add_streams;
    uint64_t used; // blocks of each stream
} pcf_soft_side;

// The bytes of a string with a bit for each of `count` transfers, a multiple of PCF_TILE_ROWS. It
// ends with 128 more, which only mask the proof.
static inline size_t pcf_soft_string_size(size_t count) {
    return count / 8 + sizeof(pcf_block128);
}

// Some transfers, as one party sees them.
typedef struct pcf_soft_batch {
    size_t count;
    pcf_block128
        *strings; // the chooser's bits, and then her message; or, for the holder, just that
    pcf_block128 *columns; // room for the rows before they are transposed
    pcf_block128 *rows;
    pcf_block128 challenge; // the holder picks it at random, and shows it once he has her message
} pcf_soft_batch;

// How many blocks the chooser needs for `columns`, and how many the holder does.
size_t pcf_soft_chooser_room(size_t count);
size_t pcf_soft_holder_room(size_t count);

typedef struct pcf_soft_proof {
    pcf_block128 bits;
    uint8_t columns[PCF_SHA256_SIZE];
} pcf_soft_proof;

// The chooser's two steps. The first fills PCF_TREES strings, and the second her rows.
PCF_MUST_CHECK pcf_status pcf_soft_choose(pcf_soft_side *side, const pcf_soft_batch *batch,
                                          pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_soft_prove(const pcf_soft_batch *batch, pcf_soft_proof *proof,
                                         pcf_error *error);

// Fills the holder's rows, which he must not use unless her proof `is_valid`.
PCF_MUST_CHECK pcf_status pcf_soft_hold(pcf_soft_side *side, const pcf_block128 *offset,
                                        const pcf_soft_batch *batch, const pcf_soft_proof *proof,
                                        bool *is_valid, pcf_error *error);

#ifdef __cplusplus
}
#endif
#endif
