// AND number n hashes its left label with the tweak 2n, and its right with 2n + 1. Figure 18 gives
// both the same one, which would leak the offset at an AND of a wire with itself.
//
// For each slice of the chunk's ANDs, Alice sends two blocks for each, and then the lowest bits of
// their labels for 0.
#include "runtime/backends/malicious/garbling.h"

#include "runtime/base/parallel.h"

#include <openssl/crypto.h>

// In small slices, so that Bob ends soon after Alice.
enum { MOST_ROWS = 2 * PCF_MOST_STEP_ANDS, SLICE_ANDS = 2048 };

// Some ANDs of a step, all in one slice.
typedef struct and_step {
    const pcf_gate *gates;
    size_t first, count;
    pcf_block128 operands[MOST_ROWS + PCF_HASH_SPILL], hashes[2][MOST_ROWS + PCF_HASH_SPILL];
    pcf_key_stock stock;
    pcf_block128 *tables; // the slice's message
    uint8_t colours[SLICE_ANDS];
} and_step;

static size_t message_size(size_t and_count) {
    return 2 * and_count * sizeof(pcf_block128) + pcf_packed_size(and_count);
}

static uint8_t masked_bit(const uint8_t *masked, pcf_bit bit) {
    return masked[pcf_bit_wire(bit)] ^ (bit & 1);
}

// Alice's label for 0 changes with a negation, and Bob's label does not.
static pcf_block128 negation_of(const pcf_dialogue *dialogue) {
    return pcf_is_alice(dialogue) ? dialogue->offset : (pcf_block128){0, 0};
}

static pcf_status hash_operands(const pcf_masked_circuit *self, and_step *step, pcf_error *error) {
    const pcf_dialogue *dialogue = &self->dialogue;
    const pcf_block128 *labels = self->labels.bytes, added[] = {{0, 0}, negation_of(dialogue)};
    for (size_t i = 0; i < step->count; i++) {
        pcf_gate gate = step->gates[i];
        step->operands[2 * i] = labels[pcf_bit_wire(gate.left)] ^ added[gate.left & 1];
        step->operands[2 * i + 1] = labels[pcf_bit_wire(gate.right)] ^ added[gate.right & 1];
    }
    pcf_hashing work = {.first_tweak = 2 * (self->and_count + step->first),
                        .rows = step->operands,
                        .count = 2 * step->count,
                        .offset = pcf_is_alice(dialogue) ? &dialogue->offset : NULL,
                        .pads = {step->hashes[0], step->hashes[1]},
                        .stock = &step->stock};
    return pcf_dialogue_hash(dialogue, PCF_TWEAKS_OF_GATES, work, error);
}

// Steps 6 and 7.
static void garble(pcf_masked_circuit *self, and_step *step) {
    const pcf_dialogue *dialogue = &self->dialogue;
    const pcf_shares left = self->operand_masks.all, products = self->triples.c;
    const pcf_shares right = pcf_shares_from(left, self->chunk.and_count);
    pcf_block128 *labels = self->labels.bytes, *gate_labels = self->gate_labels.bytes;
    pcf_block128 *table = step->tables + 2 * (step->first % SLICE_ANDS);
    const pcf_gate *gates = step->gates;
    for (size_t i = 0, number = step->first, count = step->count; i < count; i++, number++) {
        const pcf_block128 *zero = step->hashes[0] + 2 * i, *one = step->hashes[1] + 2 * i;
        *table++ = zero[0] ^ one[0] ^ pcf_times_offset(dialogue, pcf_share_at(right, number));
        *table++ = zero[1] ^ one[1] ^ step->operands[2 * i] ^
                   pcf_times_offset(dialogue, pcf_share_at(left, number));
        pcf_block128 label =
            zero[0] ^ zero[1] ^ pcf_times_offset(dialogue, pcf_share_at(products, number));
        labels[pcf_bit_wire(gates[i].out)] = gate_labels[number] = label;
        step->colours[number % SLICE_ANDS] = label[0] & 1;
    }
}

// Step 10.
static void evaluate(pcf_masked_circuit *self, const and_step *step) {
    const size_t total = self->chunk.and_count;
    const pcf_block128 *macs = self->operand_masks.all.macs, *products = self->triples.c.macs;
    pcf_block128 *labels = self->labels.bytes, *gate_labels = self->gate_labels.bytes;
    uint8_t *masked = self->masked.bytes, *operand_bits = self->operand_bits.bytes;
    uint8_t *outputs = self->masked_gates.bytes;
    const pcf_block128 *table = step->tables + 2 * (step->first % SLICE_ANDS);
    const pcf_gate *gates = step->gates;
    for (size_t i = 0, number = step->first, count = step->count; i < count; i++, number++) {
        const pcf_gate gate = gates[i];
        uint8_t left = operand_bits[number] = masked_bit(masked, gate.left);
        uint8_t right = operand_bits[total + number] = masked_bit(masked, gate.right);
        pcf_block128 label =
            step->hashes[0][2 * i] ^ step->hashes[0][2 * i + 1] ^ products[number] ^
            pcf_block_if(left, table[2 * i] ^ macs[total + number]) ^
            pcf_block_if(right, table[2 * i + 1] ^ macs[number] ^ step->operands[2 * i]);
        labels[pcf_bit_wire(gate.out)] = gate_labels[number] = label;
        masked[pcf_bit_wire(gate.out)] = outputs[number] =
            step->colours[number % SLICE_ANDS] ^ (label[0] & 1);
    }
}

// Runs as many of the next `count` ANDs as lie in one slice.
static pcf_status run_ands(pcf_masked_circuit *self, and_step *step, size_t count,
                           pcf_error *error) {
    pcf_dialogue *dialogue = &self->dialogue;
    size_t done = step->first % SLICE_ANDS;
    size_t slice = pcf_smaller(self->chunk.and_count - (step->first - done), SLICE_ANDS);
    uint8_t *packed_colours = (uint8_t *)(step->tables + 2 * slice);
    step->count = pcf_smaller(count, slice - done);
    PCF_TRY(hash_operands(self, step, error));
    if (pcf_is_alice(dialogue)) {
        garble(self, step);
        if (done + step->count < slice) return PCF_OK;
        pcf_pack_bits(step->colours, slice, packed_colours);
        PCF_TRY(pcf_dialogue_send(dialogue, PCF_MESSAGE_GATE_TABLES, step->tables,
                                  message_size(slice), error));
        return pcf_channel_flush(dialogue->channel, error);
    }
    if (done == 0) {
        PCF_TRY(pcf_channel_read(dialogue->channel, step->tables, message_size(slice), error));
        pcf_unpack_bits(packed_colours, slice, step->colours);
    }
    evaluate(self, step);
    return PCF_OK;
}

// These two take the inputs and XORs of a step, and return its first AND.

static const pcf_gate *spread_labels(pcf_masked_circuit *self, const pcf_chunk_step *step,
                                     const pcf_gate *gate) {
    pcf_block128 *labels = self->labels.bytes;
    const pcf_block128 *inputs = self->input_labels.bytes;
    const pcf_block128 added[] = {{0, 0}, negation_of(&self->dialogue)};
    for (const pcf_gate *end = gate + step->input_count; gate < end; gate++)
        labels[pcf_bit_wire(gate->out)] = inputs[pcf_input_number(&self->chunk, *gate)];
    for (const pcf_gate *end = gate + step->xor_count; gate < end; gate++)
        labels[pcf_bit_wire(gate->out)] = labels[pcf_bit_wire(gate->left)] ^
                                          labels[pcf_bit_wire(gate->right)] ^ added[gate->left & 1];
    return gate;
}

static const pcf_gate *spread_masked_bits(pcf_masked_circuit *self, const pcf_chunk_step *step,
                                          const pcf_gate *gate) {
    uint8_t *masked = self->masked.bytes;
    const uint8_t *inputs = self->masked_inputs.bytes;
    for (const pcf_gate *end = gate + step->input_count; gate < end; gate++)
        masked[pcf_bit_wire(gate->out)] = inputs[pcf_input_number(&self->chunk, *gate)];
    for (const pcf_gate *end = gate + step->xor_count; gate < end; gate++)
        masked[pcf_bit_wire(gate->out)] =
            masked_bit(masked, gate->left) ^ masked[pcf_bit_wire(gate->right)];
    return gate;
}

static pcf_status run_steps(pcf_masked_circuit *self, and_step *ands, pcf_error *error) {
    const pcf_chunk *chunk = &self->chunk;
    bool is_alice = pcf_is_alice(&self->dialogue);
    ands->gates = chunk->gates;
    for (const pcf_chunk_step *step = chunk->steps; step < chunk->steps + chunk->step_count;
         step++) {
        if (!is_alice) spread_masked_bits(self, step, ands->gates);
        ands->gates = spread_labels(self, step, ands->gates);
        for (size_t left = step->and_count; left > 0; left -= ands->count) {
            PCF_TRY(run_ands(self, ands, left, error));
            ands->gates += ands->count;
            ands->first += ands->count;
        }
    }
    return PCF_OK;
}

// Checks

// Alice finds every masked bit from those of the inputs and the ANDs.
static void follow_bob(pcf_masked_circuit *self) {
    const pcf_chunk *chunk = &self->chunk;
    uint8_t *masked = self->masked.bytes, *operand_bits = self->operand_bits.bytes;
    const uint8_t *outputs = self->masked_gates.bytes;
    const pcf_gate *gate = chunk->gates;
    size_t number = 0, count = chunk->and_count;
    for (const pcf_chunk_step *step = chunk->steps; step < chunk->steps + chunk->step_count;
         step++) {
        gate = spread_masked_bits(self, step, gate);
        for (const pcf_gate *end = gate + step->and_count; gate < end; number++) {
            const pcf_gate copy = *gate++;
            operand_bits[number] = masked_bit(masked, copy.left);
            operand_bits[count + number] = masked_bit(masked, copy.right);
            masked[pcf_bit_wire(copy.out)] = outputs[number];
        }
    }
}

static pcf_status hash_labels(const pcf_masked_circuit *self, uint8_t *hash, pcf_error *error) {
    return pcf_oracle(self->dialogue.id, PCF_ORACLE_LABELS, self->gate_labels.bytes,
                      self->chunk.and_count * sizeof(pcf_block128), hash, error);
}

// Step 13. At an AND that is right, the operands' product XOR the output is 0. Alice's MAC on her
// share of that is then equal to Bob's share of it times his offset.
static pcf_status hash_errors(pcf_masked_circuit *self, const pcf_block128 *challenge,
                              pcf_block128 *hash, pcf_error *error) {
    const pcf_dialogue *dialogue = &self->dialogue;
    size_t count = self->chunk.and_count;
    const uint8_t *left = self->operand_bits.bytes, *right = left + count;
    const pcf_shares lefts = self->operand_masks.all, rights = pcf_shares_from(lefts, count);
    const pcf_shares products = self->triples.c;
    pcf_block128 *rows = self->gate_labels.bytes; // which have been hashed
    if (pcf_is_alice(dialogue)) {
        PCF_SUM_ROWS(dialogue, rows, count, {rights.macs, left}, {lefts.macs, right},
                     {.rows = products.macs});
    } else {
        // His bit of the sum, and the bits that both know.
        pcf_flip_bits(products.bits, count, rights.bits, left);
        pcf_flip_bits(products.bits, count, lefts.bits, right);
        pcf_flip_bits(products.bits, count, left, right);
        pcf_flip_bits(products.bits, count, self->masked_gates.bytes, NULL);
        PCF_SUM_ROWS(dialogue, rows, count, {rights.keys, left}, {lefts.keys, right},
                     {.rows = products.keys}, {.bits = products.bits});
    }
    return pcf_universal_hash(challenge, rows, count * sizeof *rows, hash, error);
}

// Bob sends a challenge and his bits, and then the hash of his labels, so that both hash at once.
static size_t claim_size(const pcf_masked_circuit *self) {
    return sizeof(pcf_block128) + pcf_packed_size(self->chunk.and_count);
}

// Her proof would tell him of her masks unless his bits are right, so it waits for step 12.
static pcf_status check_as_alice(pcf_masked_circuit *self, pcf_error *error) {
    pcf_dialogue *dialogue = &self->dialogue;
    PCF_TRY(pcf_room_reserve(&dialogue->peers, claim_size(self), error));
    pcf_block128 *challenge = dialogue->peers.bytes, *labels = self->gate_labels.bytes, proof;
    PCF_TRY(pcf_dialogue_trade(dialogue, PCF_MESSAGE_MASKED_GATES, NULL, 0, challenge,
                               claim_size(self), error));
    uint8_t *outputs = self->masked_gates.bytes, expected[PCF_SHA256_SIZE], hash[PCF_SHA256_SIZE];
    pcf_unpack_bits((const uint8_t *)(challenge + 1), self->chunk.and_count, outputs);
    PCF_SUM_ROWS(dialogue, labels, self->chunk.and_count, {.rows = labels}, {.bits = outputs});
    PCF_TRY(hash_labels(self, expected, error));
    PCF_TRY(pcf_channel_read(dialogue->channel, hash, sizeof hash, error));
    bool is_right = CRYPTO_memcmp(expected, hash, sizeof hash) == 0;
    PCF_TRY(pcf_dialogue_require(dialogue, PCF_CHECK_LABELS, is_right, error));
    follow_bob(self);
    PCF_TRY(hash_errors(self, challenge, &proof, error));
    return pcf_dialogue_trade(dialogue, PCF_MESSAGE_GATE_PROOF, &proof, sizeof proof, NULL, 0,
                              error);
}

static pcf_status check_as_bob(pcf_masked_circuit *self, pcf_error *error) {
    pcf_dialogue *dialogue = &self->dialogue;
    PCF_TRY(pcf_room_reserve(&dialogue->own, claim_size(self), error));
    pcf_block128 *challenge = dialogue->own.bytes, expected, proof;
    PCF_TRY(pcf_random_bytes(challenge, sizeof *challenge, error));
    pcf_pack_bits(self->masked_gates.bytes, self->chunk.and_count, (uint8_t *)(challenge + 1));
    PCF_TRY(pcf_dialogue_trade(dialogue, PCF_MESSAGE_MASKED_GATES, challenge, claim_size(self),
                               NULL, 0, error));
    uint8_t hash[PCF_SHA256_SIZE];
    PCF_TRY(hash_labels(self, hash, error));
    PCF_TRY(pcf_dialogue_send(dialogue, PCF_MESSAGE_LABEL_HASH, hash, sizeof hash, error));
    PCF_TRY(pcf_channel_flush(dialogue->channel, error));
    PCF_TRY(hash_errors(self, challenge, &expected, error));
    PCF_TRY(
        pcf_dialogue_trade(dialogue, PCF_MESSAGE_GATE_PROOF, NULL, 0, &proof, sizeof proof, error));
    bool is_right = CRYPTO_memcmp(&expected, &proof, sizeof proof) == 0;
    OPENSSL_cleanse(&expected, sizeof expected); // a wrong gate puts the offset in it
    return pcf_dialogue_require(dialogue, PCF_CHECK_GATES, is_right, error);
}

pcf_status pcf_run_gates(pcf_masked_circuit *self, pcf_error *error) {
    size_t count = self->chunk.and_count;
    PCF_TRY(pcf_room_reserve(&self->gate_labels, count * sizeof(pcf_block128), error));
    PCF_TRY(pcf_room_reserve(&self->masked_gates, count, error));
    PCF_TRY(pcf_room_reserve(&self->dialogue.rows, message_size(pcf_smaller(count, SLICE_ANDS)),
                             error));
    and_step ands = {.tables = self->dialogue.rows.bytes};
    pcf_status status = run_steps(self, &ands, error);
    OPENSSL_cleanse(&ands, sizeof ands);
    PCF_TRY(status);
    self->and_count += count;
    if (count == 0) {
        if (pcf_is_alice(&self->dialogue)) follow_bob(self);
        return PCF_OK;
    }
    self->dialogue.flights++; // the tables'
    return (pcf_is_alice(&self->dialogue) ? check_as_alice : check_as_bob)(self, error);
}
