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

// One party's streams. Zeroed, it is ready to be seeded or freed.
typedef struct pcf_soft_side {
    pcf_prg streams[PCF_TREES][PCF_LEAVES];
} pcf_soft_side;

PCF_MUST_CHECK pcf_status pcf_soft_seed(pcf_soft_side *side, const pcf_leaves *leaves,
                                        pcf_error *error);
void pcf_soft_free(pcf_soft_side *side);

// The bytes of a string with a bit for each of `count` transfers, a multiple of PCF_TILE_ROWS. It
// ends with 128 more, which only mask the proof.
static inline size_t pcf_soft_string_size(size_t count) {
    return count / 8 + sizeof(pcf_block128);
}

// The rows of some transfers, as 128 such strings.
typedef struct pcf_columns {
    size_t count;
    pcf_buffer buffer;
} pcf_columns;

PCF_MUST_CHECK pcf_status pcf_columns_resize(pcf_columns *columns, size_t count, pcf_error *error);
void pcf_columns_to_rows(const pcf_columns *columns, pcf_block128 *rows);

// Fills PCF_TREES strings. The first has her bits, and the others are her message.
PCF_MUST_CHECK pcf_status pcf_soft_choose(pcf_soft_side *side, const pcf_columns *columns,
                                          void *strings, pcf_error *error);

PCF_MUST_CHECK pcf_status pcf_soft_hold(pcf_soft_side *side, const pcf_block128 *offset,
                                        const void *message, const pcf_columns *columns,
                                        pcf_error *error);

typedef struct pcf_soft_proof {
    pcf_block128 bits;
    uint8_t columns[PCF_SHA256_SIZE];
} pcf_soft_proof;

// The holder picks the `challenge` at random, and shows it only once he has her message.
PCF_MUST_CHECK pcf_status pcf_soft_prove(const pcf_block128 *challenge, const void *bits,
                                         const pcf_columns *columns, pcf_soft_proof *proof,
                                         pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_soft_verify(const pcf_block128 *challenge, const pcf_block128 *offset,
                                          const pcf_columns *columns, const pcf_soft_proof *proof,
                                          bool *is_valid, pcf_error *error);

#ifdef __cplusplus
}
#endif
#endif
