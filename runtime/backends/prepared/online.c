// The online phase.
#include "interpreter/base/integers.h"
#include "runtime/backends/prepared/party.h"
#include "runtime/backends/reveal.h"
#include "runtime/base/failure.h"

#include <stdlib.h>

static pcf_status fail_calls(const pcf_phase_party *self, pcf_error *error) {
    return pcf_fail(error, PCF_BAD_INPUT,
                    "the run does not follow the prepared file '%s', which another release must "
                    "have made; run --prepare again",
                    self->file->draft.path.text);
}

static bool is_guarding(const pcf_phase_party *self) {
    return !self->is_alice && self->opening_count < self->header->opening_count;
}

static pcf_status check_seal(pcf_phase_party *self, pcf_error *error) {
    pcf_seals stored;
    PCF_TRY(pcf_prepared_read(
        self->file, &stored, sizeof stored,
        pcf_prepared_seals_offset(self->header) + self->opening_count++ * sizeof stored, error));
    pcf_seals found = stored;
    PCF_TRY(pcf_guard_seal(&self->guard, self->engine, false, &found, error));
    return memcmp(&found, &stored, sizeof found) == 0 ? PCF_OK : fail_calls(self, error);
}

// Bob has the tables already that Alice makes again on her way to a pcf_reveal.
static pcf_status drop_tables(void *state, const uint8_t *data, size_t size, double timeout,
                              pcf_error *error) {
    (void)state, (void)data, (void)size, (void)timeout, (void)error;
    return PCF_OK;
}

static pcf_status read_rows(pcf_phase_party *self, uint64_t first, size_t count, pcf_error *error) {
    return pcf_prepared_read(self->file, self->rows[1], count * sizeof(pcf_block128),
                             pcf_prepared_table_bytes(self->header) + first * sizeof(pcf_block128),
                             error);
}

static pcf_status run(void *state, const pcf_batch *batches, size_t count, pcf_error *error) {
    pcf_phase_party *self = state;
    const uint64_t ands = pcf_ands_in(batches, count), prepared = self->header->and_count;
    const bool is_live = self->and_count + ands > prepared;
    if (is_live && (self->header->is_whole || self->and_count < prepared))
        return fail_calls(self, error);
    self->and_count += ands;
    if (is_live) {
        pcf_engine_use_channel(self->engine, self->is_alice, self->channel);
        pcf_phase_count(self, PCF_PARTY_ALICE, PCF_WORK_GATES,
                        ands * pcf_table_size(self->engine->scheme));
    }
    if (self->is_alice && self->header->is_whole) return PCF_OK;
    PCF_TRY(self->engine->run(self->engine, batches, count, error));
    if (is_guarding(self)) pcf_guard_note_batches(&self->guard, self->engine, batches, count);
    return PCF_OK;
}

// For a bit of Bob's, Alice adds the pad of his row, and the offset if he has corrected that row.
static pcf_status send_labels(pcf_phase_party *self, const pcf_bit *bits, size_t count,
                              const uint8_t *values, pcf_error *error) {
    const pcf_block128 *offset = &self->engine->offsets[1];
    PCF_TRY(pcf_phase_draw_labels(self, bits, count, error));
    if (!values) PCF_TRY(pcf_phase_draw_pads(self, count, error));
    for (size_t i = 0; i < count; i++)
        self->rows[0][i] ^=
            values ? pcf_block_mask(values, i) & *offset
                   : self->rows[1][i] ^
                         (pcf_block_mask(self->corrections.data, self->bob_bits + i) & *offset);
    return pcf_channel_write(self->channel, self->rows[0], count * sizeof *offset, error);
}

static void place_rows(pcf_phase_party *self, const pcf_bit *bits, size_t count) {
    for (size_t i = 0; i < count; i++)
        self->engine->labels[pcf_bit_wire(bits[i])] = self->rows[0][i];
}

static pcf_status receive_labels(pcf_phase_party *self, const pcf_bit *bits, size_t count,
                                 bool are_own, pcf_error *error) {
    PCF_TRY(pcf_channel_read(self->channel, self->rows[0], count * sizeof(pcf_block128), error));
    if (are_own) PCF_TRY(read_rows(self, self->bob_bits, count, error));
    for (size_t i = 0; are_own && i < count; i++) self->rows[0][i] ^= self->rows[1][i];
    place_rows(self, bits, count);
    return PCF_OK;
}

static pcf_status input_some(pcf_phase_party *self, pcf_parties owner, const pcf_bit *bits,
                             size_t count, const uint8_t *values, pcf_error *error) {
    const bool is_bobs = owner == PCF_PARTY_BOB;
    if (is_bobs && self->bob_bits + count > self->header->bob_bits) {
        if (self->header->is_whole || self->bob_bits < self->header->bob_bits)
            return fail_calls(self, error);
        PCF_TRY(pcf_phase_transfer(self, values, count, error));
        place_rows(self, bits, count);
        return PCF_OK;
    }
    pcf_phase_count(self, PCF_PARTY_ALICE, PCF_WORK_INPUTS, count * sizeof(pcf_block128));
    PCF_TRY(self->is_alice ? send_labels(self, bits, count, values, error)
                           : receive_labels(self, bits, count, is_bobs, error));
    if (is_bobs) self->bob_bits += count;
    return PCF_OK;
}

static pcf_status input(void *state, pcf_parties owner, const pcf_bit *bits, size_t count,
                        const uint8_t *values, pcf_error *error) {
    pcf_phase_party *self = state;
    if (is_guarding(self)) pcf_guard_note_bits(&self->guard, owner, bits, count);
    for (size_t first = 0; first < count; first += PCF_ROWS_AT_ONCE)
        PCF_TRY(input_some(self, owner, bits + first, pcf_smaller(count - first, PCF_ROWS_AT_ONCE),
                           values ? values + first / 8 : NULL, error));
    return PCF_OK;
}

static unsigned colour_of(const void *engine, pcf_bit bit) {
    return pcf_engine_colour(engine, bit);
}

static pcf_status reveal(void *state, pcf_parties recipients, const pcf_bit *bits, size_t count,
                         uint8_t *values, pcf_error *error) {
    pcf_phase_party *self = state;
    const uint64_t first = self->opened_bits;
    self->opened_bits += count;
    if (self->header->is_whole && self->opened_bits > self->header->opened_bits)
        return fail_calls(self, error);
    if (is_guarding(self)) {
        pcf_guard_note_bits(&self->guard, recipients, bits, count);
        PCF_TRY(check_seal(self, error));
    }
    // Alice has not garbled, so only an input's wire has its label.
    for (size_t i = 0; self->colours.data && i < count; i++)
        self->engine->labels[pcf_bit_wire(bits[i])] =
            (pcf_block128){bit_at(self->colours.data, first + i), 0};
    const pcf_parties senders[] = {PCF_PARTY_ALICE, PCF_PARTY_BOB};
    for (size_t i = 0; i < 2; i++)
        if (recipients != senders[i])
            pcf_phase_count(self, senders[i], PCF_WORK_OUTPUTS, pcf_share_bytes(count));
    const pcf_shareholder holder = {senders[!self->is_alice], self->channel, self->engine,
                                    colour_of};
    return pcf_reveal_shares(&holder, recipients, bits, count, values, error);
}

// Bob finds his input bits by a rehearsal, which he gives up once he has them all.

static pcf_status skip_reserve(void *state, uint32_t count, pcf_error *error) {
    (void)state, (void)count, (void)error;
    return PCF_OK;
}

static pcf_status skip_run(void *state, const pcf_batch *batches, size_t count, pcf_error *error) {
    (void)state, (void)batches, (void)count, (void)error;
    return PCF_OK;
}

static pcf_status open_as_zeros(void *state, pcf_parties recipients, const pcf_bit *bits,
                                size_t count, uint8_t *values, pcf_error *error) {
    (void)state, (void)recipients, (void)bits, (void)error;
    if (values) memset(values, 0, pcf_share_bytes(count));
    return PCF_OK;
}

static pcf_status collect(void *state, pcf_parties owner, const pcf_bit *bits, size_t count,
                          const uint8_t *values, pcf_error *error) {
    (void)bits;
    pcf_phase_party *self = state;
    for (size_t i = 0; owner == PCF_PARTY_BOB && i < count; i++) {
        set_bit_at(self->corrections.data, self->bob_bits++, bit_at(values, i));
        if (self->bob_bits == self->header->bob_bits)
            return pcf_fail(error, PCF_BAD_INPUT, "the rehearsal has gone far enough");
    }
    return PCF_OK;
}

static pcf_status find_corrections(pcf_phase_party *self, pcf_job *job, pcf_error *error) {
    const uint64_t total = self->header->bob_bits;
    const pcf_backend collector = {.state = self,
                                   .reserve = skip_reserve,
                                   .input = collect,
                                   .run = skip_run,
                                   .reveal = open_as_zeros};
    pcf_status status =
        total > 0 ? pcf_job_rehearse(job, PCF_PARTY_BOB, &collector, error) : PCF_OK;
    if (self->bob_bits < total) return status != PCF_OK ? status : fail_calls(self, error);
    self->bob_bits = 0;
    for (uint64_t first = 0; first < total; first += PCF_ROWS_AT_ONCE) {
        size_t count = pcf_smaller(total - first, PCF_ROWS_AT_ONCE);
        PCF_TRY(read_rows(self, first, count, error));
        for (size_t i = 0; i < count; i++)
            self->corrections.data[(first + i) / 8] ^=
                (uint8_t)((self->rows[1][i][0] & 1) << i % 8);
    }
    return PCF_OK;
}

static pcf_status allocate_bits(pcf_bytes *bytes, uint64_t count, pcf_error *error) {
    bytes->data = calloc(pcf_share_bytes(count) + 1, 1);
    bytes->size = pcf_share_bytes(count);
    return bytes->data ? PCF_OK : pcf_fail_memory(error);
}

// Two uses of one row would show the XOR of two inputs.
static pcf_status begin_as_bob(pcf_phase_party *self, pcf_job *job, pcf_error *error) {
    PCF_TRY(find_corrections(self, job, error));
    PCF_TRY(pcf_prepared_spend(self->file, error));
    PCF_TRY(
        pcf_channel_write(self->channel, self->corrections.data, self->corrections.size, error));
    PCF_TRY(pcf_channel_read(self->channel, &self->release, sizeof self->release, error));
    self->engine->hash_key = self->release.hash_key;
    return pcf_prg_seed(&self->table_pads, &self->release.table_key, 0, error);
}

// Two labels of one wire would show the offset.
static pcf_status begin_as_alice(pcf_phase_party *self, pcf_error *error) {
    if (self->header->is_whole) {
        PCF_TRY(allocate_bits(&self->colours, self->header->opened_bits, error));
        PCF_TRY(pcf_prepared_read(self->file, self->colours.data, self->colours.size, 0, error));
    }
    PCF_TRY(pcf_prepared_spend(self->file, error));
    PCF_TRY(pcf_phase_expand_seed(self, error));
    PCF_TRY(pcf_channel_read(self->channel, self->corrections.data, self->corrections.size, error));
    return pcf_channel_write(self->channel, &self->release, sizeof self->release, error);
}

static pcf_status perform(void *state, pcf_job *job, const pcf_backend *backend, pcf_error *error) {
    pcf_phase_party *self = state;
    PCF_TRY(allocate_bits(&self->corrections, self->header->bob_bits, error));
    pcf_phase_count(self, PCF_PARTY_BOB, PCF_WORK_INPUTS, self->corrections.size);
    pcf_phase_count(self, PCF_PARTY_ALICE, PCF_WORK_SETUP, sizeof self->release);
    PCF_TRY(self->is_alice ? begin_as_alice(self, error) : begin_as_bob(self, job, error));
    return pcf_job_run(job, (pcf_parties)self->header->binding.role, backend, error);
}

static pcf_status start(void *state, const uint8_t *peer_greeting, pcf_error *error) {
    pcf_phase_party *self = state;
    pcf_prepared_greeting peers;
    memcpy(&peers, peer_greeting, sizeof peers);
    if (self->is_alice) self->base.offer = peers.offer;
    if (memcmp(peers.id, self->header->id, sizeof peers.id) == 0) return PCF_OK;
    return pcf_fail(error, PCF_PEER_FAULT,
                    "the prepared file '%s' and the peer's are from different runs of --prepare",
                    self->file->draft.path.text);
}

static pcf_status open_party(pcf_prepared_file *file, pcf_channel *channel, pcf_party *party,
                             pcf_error *error) {
    PCF_TRY(pcf_phase_open(file, channel, drop_tables, !file->header.is_whole, party, error));
    party->start = start;
    party->backend.input = input;
    party->backend.run = run;
    party->backend.reveal = reveal;
    return PCF_OK;
}

pcf_phase pcf_online_phase(pcf_prepared_file *file) {
    return (pcf_phase){file, false, open_party, perform};
}
