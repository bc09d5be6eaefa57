#include "runtime/backends/malicious/malicious.h"

#include "runtime/backends/malicious/commitment.h"
#include "runtime/backends/malicious/garbling.h"
#include "runtime/backends/malicious/history.h"
#include "runtime/backends/malicious/masks.h"
#include "runtime/backends/malicious/predict.h"
#include "runtime/base/failure.h"

#include <stdlib.h>

enum { NONCE_SIZE = 32 };

typedef struct malicious {
    uint8_t nonces[2][NONCE_SIZE]; // Alice's greeting and Bob's
    bool has_keys;
    bool has_failed; // going on would give a cheat another guess at the offset
    pcf_mint mint;
    pcf_bank bank;
    pcf_history history;
    pcf_masked_circuit circuit;
} malicious;

static pcf_status make_keys(malicious *self, pcf_error *error) {
    pcf_dialogue *dialogue = &self->circuit.dialogue;
    self->has_keys = true;
    PCF_TRY(pcf_random_bytes(&dialogue->offset, sizeof dialogue->offset, error));
    dialogue->offset &= (pcf_block128){~UINT64_C(1), UINT64_MAX};
    dialogue->offset |= (pcf_block128){pcf_is_alice(dialogue), 0};
    PCF_TRY(pcf_trade_committed(dialogue, PCF_MESSAGE_HASH_KEY, NULL, NULL, 0, &dialogue->hash_key,
                                error));
    return pcf_mint_start(&self->mint, dialogue, error);
}

static pcf_status reserve_places(pcf_masked_circuit *circuit, pcf_error *error) {
    size_t count = circuit->chunk.place_count;
    if (count <= circuit->place_capacity) return PCF_OK;
    count = circuit->place_capacity = count + count / 8;
    PCF_TRY(pcf_shares_reserve(&circuit->masks, count, error));
    PCF_TRY(pcf_room_reserve(&circuit->labels, count * sizeof(pcf_block128), error));
    return pcf_room_reserve(&circuit->masked, count, error);
}

static pcf_status run_inputs(malicious *self, pcf_error *error) {
    pcf_masked_circuit *circuit = &self->circuit;
    size_t count = pcf_new_input_count(&circuit->chunk);
    PCF_TRY(pcf_room_reserve(&circuit->masked_inputs, pcf_input_count(&circuit->chunk), error));
    if (count > 0) {
        const pcf_soft_span span = pcf_mint_span(&self->mint, count);
        PCF_TRY(
            pcf_mint_shares(&self->mint, &circuit->dialogue, count, &circuit->input_masks, error));
        PCF_TRY(pcf_note_choices(&self->history, circuit, span, error));
        PCF_TRY(pcf_mask_inputs(circuit, error));
        pcf_note_masked_inputs(&self->history, circuit);
    }
    if (circuit->chunk.recall_count > 0)
        PCF_TRY(pcf_recall_inputs(&self->history, &self->mint, circuit, error));
    return pcf_label_inputs(circuit, error);
}

// A chunk ends where the bank does, so that its triples are all of one batch.
static pcf_status run_chunk(void *state, pcf_error *error) {
    malicious *self = state;
    pcf_masked_circuit *circuit = &self->circuit;
    pcf_chunk *chunk = &circuit->chunk;
    if (self->has_failed)
        return pcf_fail(error, PCF_BAD_INPUT, "this party has failed, and must not be used again");
    self->has_failed = true; // until the last check has passed
    if (!self->has_keys) PCF_TRY(make_keys(self, error));
    PCF_TRY(reserve_places(circuit, error));
    if (chunk->and_count > 0)
        PCF_TRY(pcf_bank_take(&self->bank, &self->mint, &circuit->dialogue, chunk->and_count,
                              &circuit->triples, error));
    if (pcf_input_count(chunk) > 0) PCF_TRY(run_inputs(self, error));
    PCF_TRY(pcf_mask_gates(circuit, error));
    PCF_TRY(pcf_run_gates(circuit, error));
    pcf_chunk_clear(chunk, self->bank.left > 0 ? self->bank.left : PCF_LARGEST_BATCH);
    self->has_failed = false;
    return PCF_OK;
}

static pcf_chunk *chunk_of(void *state) {
    return &((malicious *)state)->circuit.chunk;
}

static pcf_status reserve(void *state, uint32_t count, pcf_error *error) {
    (void)error;
    pcf_chunk_reserve(chunk_of(state), count);
    return PCF_OK;
}

static pcf_status input(void *state, pcf_parties owner, const pcf_bit *bits, size_t count,
                        const uint8_t *values, pcf_error *error) {
    return pcf_chunk_add_inputs(chunk_of(state), owner, bits, count, values, error);
}

static pcf_status recall(void *state, pcf_parties owner, uint64_t first, const pcf_bit *bits,
                         size_t count, pcf_error *error) {
    return pcf_chunk_add_recall(chunk_of(state), owner, first, bits, count, error);
}

static pcf_status run(void *state, const pcf_batch *batches, size_t count, pcf_error *error) {
    for (size_t i = 0; i < count; i++)
        PCF_TRY(pcf_chunk_add_batch(chunk_of(state), &batches[i], error));
    return PCF_OK;
}

static pcf_status reveal(void *state, pcf_parties recipients, const pcf_bit *bits, size_t count,
                         uint8_t *values, pcf_error *error) {
    malicious *self = state;
    PCF_TRY(run_chunk(self, error));
    pcf_status status = pcf_unmask(&self->circuit, recipients, bits, count, values, error);
    self->has_failed = status != PCF_OK;
    return status;
}

static pcf_status start(void *state, const uint8_t *peer_greeting, pcf_error *error) {
    malicious *self = state;
    pcf_dialogue *dialogue = &self->circuit.dialogue;
    memcpy(self->nonces[pcf_is_alice(dialogue)], peer_greeting, NONCE_SIZE);
    return pcf_sha256(self->nonces, sizeof self->nonces, dialogue->id, error);
}

static uint64_t count_ots(const void *state) {
    return 2 * ((const malicious *)state)->mint.made;
}

static void itemize(void *state, const pcf_workload *workload, pcf_traffic *traffic) {
    pcf_malicious_itemize(workload, traffic);
    traffic->round_trips = ((malicious *)state)->circuit.dialogue.flights / 2;
}

// What still waits was to give no output.
static void forget_run(void *state) {
    malicious *self = state;
    pcf_chunk_clear(&self->circuit.chunk, self->circuit.chunk.most_ands);
    self->history.lot_count = self->history.strip_count = 0;
    self->circuit.dialogue.flights = 0;
}

static bool has_caught_cheat(const void *state) {
    return ((const malicious *)state)->circuit.dialogue.has_caught_cheat;
}

static void close_party(void *state) {
    malicious *self = state;
    pcf_masked_circuit *c = &self->circuit;
    pcf_bank_free(&self->bank);
    pcf_history_free(&self->history);
    pcf_dialogue_close(&c->dialogue);
    pcf_chunk_close(&c->chunk);
    pcf_share_store *stores[] = {&c->masks, &c->input_masks, &c->operand_masks};
    for (size_t i = 0; i < sizeof stores / sizeof(pcf_share_store *); i++)
        pcf_shares_free(stores[i]);
    pcf_room *rooms[] = {&c->labels,       &c->masked,      &c->input_labels, &c->masked_inputs,
                         &c->operand_bits, &c->gate_labels, &c->masked_gates};
    for (size_t i = 0; i < sizeof rooms / sizeof(pcf_room *); i++) pcf_room_free(rooms[i]);
    pcf_wipe_and_free(self, sizeof *self);
}

pcf_status pcf_malicious_open(pcf_parties role, pcf_channel *channel, pcf_party *party,
                              pcf_error *error) {
    PCF_TRY(pcf_channel_check_offers(channel, "malicious security", error));
    malicious *self = calloc(1, sizeof *self);
    if (!self) return pcf_fail_memory(error);
    self->circuit.dialogue =
        (pcf_dialogue){.role = role, .channel = channel, .path = pcf_path_at(0)};
    self->circuit.chunk =
        (pcf_chunk){.run = run_chunk, .state = self, .most_ands = PCF_LARGEST_BATCH};
    *party = (pcf_party){
        .backend = {.state = self,
                    .reserve = reserve,
                    .input = input,
                    .run = run,
                    .reveal = reveal,
                    .recall = recall},
        .start = start,
        .count_ots = count_ots,
        .close = close_party,
        .itemize = itemize,
        .forget_run = forget_run,
        .has_caught_cheat = has_caught_cheat,
    };
    pcf_status status = pcf_chunk_open(&self->circuit.chunk, error);
    if (status == PCF_OK) status = pcf_random_bytes(party->greeting, NONCE_SIZE, error);
    memcpy(self->nonces[role == PCF_PARTY_BOB], party->greeting, NONCE_SIZE);
    if (status != PCF_OK) close_party(self);
    return status;
}
