#include "runtime/backends/malicious/masks.h"

#include "runtime/backends/malicious/opening.h"
#include "runtime/base/parallel.h"

// Each mask is opened to its owner alone, who then shows her input under it.
pcf_status pcf_mask_inputs(pcf_masked_circuit *self, pcf_error *error) {
    pcf_dialogue *dialogue = &self->dialogue;
    const size_t *counts = self->chunk.input_counts, firsts[] = {0, counts[0]};
    size_t own = !pcf_is_alice(dialogue), peer = !own;
    uint8_t *masked = self->masked_inputs.bytes, *own_bits = masked + firsts[own];
    const pcf_share_run masks[] = {
        {.shares = self->input_masks.all, .count = counts[0]},
        {.shares = pcf_shares_from(self->input_masks.all, counts[0]), .count = counts[1]}};
    PCF_TRY(pcf_open_shares(dialogue, PCF_MESSAGE_INPUT_MASKS, &masks[peer], &masks[own], 1,
                            own_bits, error));
    pcf_flip_bits(own_bits, counts[own], self->chunk.own_inputs, NULL);

    size_t own_size = pcf_packed_size(counts[own]), peer_size = pcf_packed_size(counts[peer]);
    PCF_TRY(pcf_room_reserve(&dialogue->own, own_size, error));
    PCF_TRY(pcf_room_reserve(&dialogue->peers, peer_size, error));
    pcf_pack_bits(own_bits, counts[own], dialogue->own.bytes);
    PCF_TRY(pcf_dialogue_trade(dialogue, PCF_MESSAGE_MASKED_INPUTS, dialogue->own.bytes, own_size,
                               dialogue->peers.bytes, peer_size, error));
    pcf_unpack_bits(dialogue->peers.bytes, counts[peer], masked + firsts[peer]);
    return PCF_OK;
}

// Alice draws the labels that she sends, and so those for 0 are random too.
pcf_status pcf_label_inputs(pcf_masked_circuit *self, pcf_error *error) {
    pcf_dialogue *dialogue = &self->dialogue;
    size_t count = pcf_input_count(&self->chunk), size = count * sizeof(pcf_block128);
    PCF_TRY(pcf_room_reserve(&self->input_labels, size, error));
    pcf_block128 *labels = self->input_labels.bytes;
    if (!pcf_is_alice(dialogue))
        return pcf_dialogue_trade(dialogue, PCF_MESSAGE_INPUT_LABELS, NULL, 0, labels, size, error);
    PCF_TRY(pcf_random_bytes(labels, size, error));
    PCF_TRY(pcf_dialogue_trade(dialogue, PCF_MESSAGE_INPUT_LABELS, labels, size, NULL, 0, error));
    PCF_SUM_ROWS(dialogue, labels, count, {.rows = labels}, {.bits = self->masked_inputs.bytes});
    return PCF_OK;
}

// Gates and arrays are copied to locals, as a store of a byte might otherwise change any of them.
static void spread_masks(pcf_masked_circuit *self) {
    const pcf_chunk *chunk = &self->chunk;
    const pcf_shares masks = self->masks.all, operands = self->operand_masks.all;
    const pcf_shares outputs = self->triples.masks;
    const pcf_gate *next = chunk->gates;
    size_t number = 0, count = chunk->and_count;
    for (const pcf_chunk_step *step = chunk->steps, *last = step + chunk->step_count; step < last;
         step++) {
        for (const pcf_gate *end = next + step->input_count; next < end; next++)
            pcf_set_share(masks, pcf_bit_wire(next->out),
                          pcf_share_at(self->input_masks.all, pcf_input_number(chunk, *next)));
        for (const pcf_gate *end = next + step->xor_count; next < end; next++)
            pcf_set_share(masks, pcf_bit_wire(next->out),
                          pcf_share_xor(pcf_share_at(masks, pcf_bit_wire(next->left)),
                                        pcf_share_at(masks, pcf_bit_wire(next->right))));
        for (const pcf_gate *end = next + step->and_count; next < end; number++) {
            const pcf_gate gate = *next++;
            pcf_set_share(operands, number, pcf_share_at(masks, pcf_bit_wire(gate.left)));
            pcf_set_share(operands, count + number, pcf_share_at(masks, pcf_bit_wire(gate.right)));
            pcf_set_share(masks, pcf_bit_wire(gate.out), pcf_share_at(outputs, number));
        }
    }
}

static pcf_status multiply_masks(pcf_masked_circuit *self, pcf_error *error) {
    size_t count = self->chunk.and_count;
    PCF_TRY(pcf_room_reserve(&self->operand_bits, 2 * count, error));
    const pcf_triple_run t = self->triples;
    const pcf_shares operands = self->operand_masks.all;
    const pcf_share_run differences[] = {{operands, t.a, count},
                                         {pcf_shares_from(operands, count), t.b, count}};
    uint8_t *opened = self->operand_bits.bytes;
    PCF_TRY(pcf_open_shares(&self->dialogue, PCF_MESSAGE_OPERAND_MASKS, differences, differences, 2,
                            opened, error));
    for (size_t first = 0; first < count; first += PCF_PIECE) {
        size_t part = pcf_smaller(count - first, PCF_PIECE);
        const uint8_t *d = opened + first, *e = d + count;
        uint8_t both[PCF_PIECE] = {0};
        pcf_flip_bits(both, part, d, e);
        const pcf_share_term terms[] = {{pcf_shares_from(t.b, first), d},
                                        {pcf_shares_from(t.a, first), e},
                                        {.shares = pcf_shares_from(t.masks, first)}};
        pcf_add_shares(&self->dialogue, pcf_shares_from(t.c, first), part, terms, 3, both);
    }
    return PCF_OK;
}

pcf_status pcf_mask_gates(pcf_masked_circuit *self, pcf_error *error) {
    PCF_TRY(pcf_shares_reserve(&self->operand_masks, 2 * self->chunk.and_count, error));
    spread_masks(self);
    return self->chunk.and_count > 0 ? multiply_masks(self, error) : PCF_OK;
}

pcf_status pcf_unmask(pcf_masked_circuit *self, pcf_parties recipients, const pcf_bit *bits,
                      size_t count, uint8_t *values, pcf_error *error) {
    const pcf_parties role = self->dialogue.role;
    const uint8_t *masked = self->masked.bytes;
    for (size_t part = 0; count > 0; count -= part, bits += part) {
        part = pcf_smaller(count, PCF_CHUNK_INPUTS);
        PCF_TRY(pcf_shares_reserve(&self->operand_masks, part, error));
        PCF_TRY(pcf_room_reserve(&self->operand_bits, part, error));
        const pcf_shares masks = self->operand_masks.all;
        uint8_t *opened = self->operand_bits.bytes;
        for (size_t i = 0; i < part; i++)
            pcf_set_share(masks, i, pcf_share_at(self->masks.all, pcf_bit_wire(bits[i])));
        const pcf_share_run given = {.shares = masks, .count = recipients & ~role ? part : 0};
        const pcf_share_run taken = {.shares = masks, .count = recipients & role ? part : 0};
        PCF_TRY(pcf_open_shares(&self->dialogue, PCF_MESSAGE_OUTPUT_MASKS, &given, &taken, 1,
                                opened, error));
        if (!(recipients & role)) continue;
        for (size_t i = 0; i < part; i++)
            opened[i] ^= masked[pcf_bit_wire(bits[i])] ^ pcf_bit_is_negated(bits[i]);
        pcf_pack_bits(opened, part, values);
        values += part / 8;
    }
    return PCF_OK;
}
