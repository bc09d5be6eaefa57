#include "runtime/backends/prepared/party.h"

#include "runtime/backends/garbling/half_gates.h"
#include "runtime/backends/garbling/three_halves.h"
#include "runtime/base/failure.h"

#include <assert.h>
#include <openssl/crypto.h>
#include <stdlib.h>

_Static_assert(sizeof(pcf_prepared_greeting) <= PCF_GREETING_SIZE, "it travels with the hello");

enum { STREAM_KEYS, STREAM_LABELS, STREAM_ROW_PADS };

pcf_status pcf_find_scheme(const pcf_protocol *protocol, uint8_t *scheme, pcf_error *error) {
    *scheme = protocol->open == pcf_half_gates_open ? PCF_HALF_GATES : PCF_THREE_HALVES;
    if (protocol->open == pcf_half_gates_open || protocol->open == pcf_three_halves_open)
        return PCF_OK;
    if (protocol->security == PCF_MALICIOUS)
        return pcf_fail(error, PCF_BAD_INPUT,
                        "--security malicious has no setup phase, so it cannot go with --prepare "
                        "or --prepared");
    return pcf_fail(error, PCF_BAD_INPUT,
                    "the backend '%s' has no setup phase; half-gates and three-halves have",
                    protocol->name);
}

static pcf_status reserve(void *state, uint32_t count, pcf_error *error) {
    return pcf_engine_reserve(((pcf_phase_party *)state)->engine, count, error);
}

static pcf_status send_held_back(void *state, pcf_error *error) {
    return pcf_channel_flush(((pcf_phase_party *)state)->channel, error);
}

static uint64_t count_ots(const void *state) {
    return ((const pcf_phase_party *)state)->traffic.ots;
}

static void itemize(void *state, const pcf_workload *workload, pcf_traffic *traffic) {
    (void)workload;
    *traffic = ((pcf_phase_party *)state)->traffic;
}

static void close_party(void *state) {
    pcf_phase_party *self = state;
    pcf_engine_free(self->engine);
    pcf_channel_free(self->tape);
    pcf_prg_free(&self->table_pads);
    pcf_prg_free(&self->labels);
    pcf_prg_free(&self->row_pads);
    pcf_extension_free(self->extension);
    pcf_wipe_bytes(&self->corrections);
    pcf_wipe_bytes(&self->colours);
    pcf_wipe_bytes(&self->seals);
    pcf_guard_free(&self->guard);
    pcf_wipe_and_free(self, sizeof *self);
}

static void close_tape(void *state) {
    (void)state;
}

static pcf_status read_tables(void *state, uint8_t *data, size_t capacity, size_t *size,
                              double timeout, pcf_error *error) {
    (void)timeout;
    pcf_phase_party *self = state;
    *size = pcf_smaller(pcf_prepared_table_bytes(self->header) - self->tape_offset, capacity);
    assert(*size > 0); // the engine is never asked for more ANDs than were prepared
    PCF_TRY(pcf_prepared_read(self->file, data, *size, self->tape_offset, error));
    self->tape_offset += *size;
    return pcf_prg_xor(&self->table_pads, data, data, *size, error);
}

static pcf_status equip(pcf_phase_party *self, pcf_table_sink sink, bool makes_transfers,
                        uint8_t *greeting, pcf_error *error) {
    const pcf_transport tape = {
        .state = self, .send = sink, .receive = read_tables, .close = close_tape};
    PCF_TRY(pcf_guard_start(&self->guard, error));
    PCF_TRY(pcf_channel_new(&tape, 0, &self->tape, error));
    PCF_TRY(pcf_engine_new((pcf_scheme)self->header->binding.scheme, pcf_path_at(0), self->is_alice,
                           self->tape, &self->engine, error));
    if (makes_transfers && !self->is_alice) PCF_TRY(pcf_base_make_offer(&self->base, error));
    pcf_prepared_greeting own = {.offer = self->base.offer};
    memcpy(own.id, self->header->id, sizeof own.id);
    memcpy(greeting, &own, sizeof own);
    return PCF_OK;
}

pcf_status pcf_phase_open(pcf_prepared_file *file, pcf_channel *channel, pcf_table_sink sink,
                          bool makes_transfers, pcf_party *party, pcf_error *error) {
    pcf_phase_party *self = calloc(1, sizeof *self);
    if (!self) return pcf_fail_memory(error);
    *party = (pcf_party){.backend = {.state = self, .reserve = reserve, .pause = send_held_back},
                         .count_ots = count_ots,
                         .close = close_party,
                         .itemize = itemize};
    self->file = file;
    self->header = &file->header;
    self->is_alice = file->header.binding.role == PCF_PARTY_ALICE;
    self->channel = channel;
    pcf_status status = equip(self, sink, makes_transfers, party->greeting, error);
    if (status != PCF_OK) close_party(self);
    return status;
}

static pcf_status expand(pcf_phase_party *self, const pcf_block128 *seed, pcf_prg *keys,
                         pcf_error *error) {
    pcf_engine *engine = self->engine;
    PCF_TRY(pcf_prg_seed(keys, seed, STREAM_KEYS, error));
    PCF_TRY(pcf_prg_fill(keys, &self->release, sizeof self->release, error));
    PCF_TRY(pcf_prg_fill(keys, &engine->offsets[1], sizeof(pcf_block128), error));
    PCF_TRY(pcf_prg_fill(keys, &engine->coins.seed, sizeof(pcf_block128), error));
    engine->offsets[1] |= (pcf_block128){1, 0}; // a wire's two labels differ in colour
    engine->hash_key = self->release.hash_key;
    PCF_TRY(pcf_prg_seed(&self->labels, seed, STREAM_LABELS, error));
    return pcf_prg_seed(&self->row_pads, seed, STREAM_ROW_PADS, error);
}

pcf_status pcf_phase_expand_seed(pcf_phase_party *self, pcf_error *error) {
    pcf_block128 seed = pcf_block_load(self->header->seed);
    pcf_prg keys = {0};
    pcf_status status = expand(self, &seed, &keys, error);
    pcf_prg_free(&keys);
    OPENSSL_cleanse(&seed, sizeof seed);
    return status;
}

pcf_status pcf_phase_draw_labels(pcf_phase_party *self, const pcf_bit *bits, size_t count,
                                 pcf_error *error) {
    PCF_TRY(pcf_prg_fill(&self->labels, self->rows[0], count * sizeof(pcf_block128), error));
    for (size_t i = 0; i < count; i++)
        self->engine->labels[pcf_bit_wire(bits[i])] = self->rows[0][i];
    return PCF_OK;
}

pcf_status pcf_phase_draw_pads(pcf_phase_party *self, size_t count, pcf_error *error) {
    PCF_TRY(pcf_prg_fill(&self->row_pads, self->rows[1], count * sizeof(pcf_block128), error));
    for (size_t i = 0; i < count; i++) self->rows[1][i] &= (pcf_block128){~UINT64_C(1), UINT64_MAX};
    return PCF_OK;
}

pcf_status pcf_phase_transfer(pcf_phase_party *self, const uint8_t *choices, size_t count,
                              pcf_error *error) {
    if (!self->extension) {
        pcf_phase_count(self, PCF_PARTY_ALICE, PCF_WORK_SETUP, PCF_BASE_BYTES);
        pcf_phase_count(self, PCF_PARTY_BOB, PCF_WORK_SETUP, PCF_TREE_BYTES);
        const pcf_extension_means means = {self->channel, self->engine->path->add_streams,
                                           PCF_DEFAULT_THREADS};
        PCF_TRY(self->is_alice
                    ? pcf_extension_new_sender(&self->base.offer, &self->engine->offsets[1], means,
                                               &self->extension, error)
                    : pcf_extension_new_receiver(&self->base, means, &self->extension, error));
    }
    self->traffic.ots += count;
    pcf_phase_count(self, PCF_PARTY_BOB, PCF_WORK_INPUTS, PCF_BYTES_PER_OT * count);
    return pcf_extension_transfer(self->extension, choices, count, self->rows[0], error);
}

void pcf_phase_count(pcf_phase_party *self, pcf_parties sender, pcf_work_kind kind, uint64_t size) {
    if (size == 0) return;
    self->traffic.bytes_by_kind[kind] += size;
    self->traffic.round_trips += sender == PCF_PARTY_BOB && !self->bob_spoke_last;
    self->bob_spoke_last = sender == PCF_PARTY_BOB;
}
