// The setup phase. Both parties rehearse the job, with no secret inputs.
#include "interpreter/base/integers.h"
#include "runtime/backends/prepared/party.h"
#include "runtime/base/failure.h"

#include <openssl/crypto.h>
#include <stdlib.h>

// Alice's tables leave only under the key.
static pcf_status send_encrypted(void *state, const uint8_t *data, size_t size, double timeout,
                                 pcf_error *error) {
    (void)timeout;
    pcf_phase_party *self = state;
    pcf_window *window = pcf_channel_outgoing(self->channel);
    for (size_t done = 0, part = 0; done < size; done += part) {
        PCF_TRY(pcf_channel_flush(self->channel, error));
        part = pcf_smaller(size - done, pcf_window_size(window));
        window->next += part;
        PCF_TRY(pcf_prg_xor(&self->table_pads, data + done, window->next - part, part, error));
    }
    return pcf_channel_flush(self->channel, error);
}

static pcf_status store_received(pcf_phase_party *self, uint64_t size, pcf_error *error) {
    pcf_window *window = pcf_channel_incoming(self->channel);
    for (size_t part = 0; size > 0; size -= part) {
        PCF_TRY(pcf_channel_fill(self->channel, 1, error));
        part = pcf_smaller(size, pcf_window_size(window));
        window->next += part;
        PCF_TRY(pcf_prepared_append(self->file, window->next - part, part, error));
    }
    return PCF_OK;
}

static pcf_status run(void *state, const pcf_batch *batches, size_t count, pcf_error *error) {
    pcf_phase_party *self = state;
    uint64_t ands = pcf_ands_in(batches, count), size = ands * pcf_table_size(self->engine->scheme);
    self->header->and_count += ands;
    pcf_phase_count(self, PCF_PARTY_ALICE, PCF_WORK_GATES, size);
    if (!self->is_alice) return store_received(self, size, error);
    PCF_TRY(self->engine->run(self->engine, batches, count, error));
    pcf_guard_note_batches(&self->guard, self->engine, batches, count);
    return PCF_OK;
}

static pcf_status send_tables(void *state, pcf_error *error) {
    return pcf_channel_flush(((pcf_phase_party *)state)->tape, error);
}

static pcf_status input(void *state, pcf_parties owner, const pcf_bit *bits, size_t count,
                        const uint8_t *values, pcf_error *error) {
    (void)values;
    pcf_phase_party *self = state;
    if (owner == PCF_PARTY_BOB) self->header->bob_bits += count;
    if (self->is_alice) pcf_guard_note_bits(&self->guard, owner, bits, count);
    for (size_t first = 0; self->is_alice && first < count; first += PCF_ROWS_AT_ONCE)
        PCF_TRY(pcf_phase_draw_labels(self, bits + first,
                                      pcf_smaller(count - first, PCF_ROWS_AT_ONCE), error));
    return PCF_OK;
}

static pcf_status make_room(pcf_bytes *bytes, size_t size, pcf_error *error) {
    if (size <= bytes->size) return PCF_OK;
    const pcf_bytes larger = {calloc(2, size), 2 * size};
    if (!larger.data) return pcf_fail_memory(error);
    if (bytes->data) memcpy(larger.data, bytes->data, bytes->size);
    pcf_wipe_bytes(bytes);
    *bytes = larger;
    return PCF_OK;
}

static pcf_status add_seals(pcf_phase_party *self, pcf_error *error) {
    const size_t size = self->header->opening_count * sizeof(pcf_seals);
    PCF_TRY(make_room(&self->seals, size, error));
    pcf_seals *seals = (pcf_seals *)(self->seals.data + size) - 1;
    PCF_TRY(pcf_guard_seal(&self->guard, self->engine, false, seals, error));
    return pcf_guard_seal(&self->guard, self->engine, true, seals, error);
}

// Alice notes the colours that will decode these wires, which spares her garbling them again.
static pcf_status reveal(void *state, pcf_parties recipients, const pcf_bit *bits, size_t count,
                         uint8_t *values, pcf_error *error) {
    (void)values;
    pcf_phase_party *self = state;
    const uint64_t first = self->header->opened_bits;
    self->header->opened_bits += count;
    self->header->opening_count++;
    if (!self->is_alice) return PCF_OK;
    pcf_guard_note_bits(&self->guard, recipients, bits, count);
    PCF_TRY(add_seals(self, error));
    PCF_TRY(make_room(&self->colours, (first + count) / 8 + 1, error));
    for (size_t i = 0; i < count; i++)
        set_bit_at(self->colours.data, first + i,
                   self->engine->labels[pcf_bit_wire(bits[i])][0] & 1);
    return PCF_OK;
}

// Alice moves each row of hers onto a pad from her seed, so that she need not store it.
static pcf_status make_rows(pcf_phase_party *self, size_t count, pcf_error *error) {
    const size_t size = count * sizeof(pcf_block128);
    uint8_t choices[PCF_ROWS_AT_ONCE / 8];
    if (!self->is_alice) PCF_TRY(pcf_random_bytes(choices, sizeof choices, error));
    pcf_status status = pcf_phase_transfer(self, self->is_alice ? NULL : choices, count, error);
    OPENSSL_cleanse(choices, sizeof choices);
    PCF_TRY(status);
    pcf_phase_count(self, PCF_PARTY_ALICE, PCF_WORK_INPUTS, size);
    PCF_TRY(self->is_alice ? pcf_phase_draw_pads(self, count, error)
                           : pcf_channel_read(self->channel, self->rows[1], size, error));
    for (size_t i = 0; i < count; i++) self->rows[0][i] ^= self->rows[1][i];
    return self->is_alice ? pcf_channel_write(self->channel, self->rows[0], size, error)
                          : pcf_prepared_append(self->file, self->rows[0], size, error);
}

static pcf_status perform(void *state, pcf_job *job, const pcf_backend *backend, pcf_error *error) {
    pcf_phase_party *self = state;
    pcf_prepared_header *header = self->header;
    pcf_status status = pcf_job_rehearse(job, PCF_PARTY_NOBODY, backend, error);
    // After a fault Bob still needs the tables, to reach it too.
    if (status != PCF_PEER_FAULT) PCF_TRY(send_tables(self, error));
    PCF_TRY(status);
    header->is_whole = !pcf_job_stopped_at_reveal(job);
    for (uint64_t done = 0; done < header->bob_bits; done += PCF_ROWS_AT_ONCE)
        PCF_TRY(make_rows(self, pcf_smaller(header->bob_bits - done, PCF_ROWS_AT_ONCE), error));
    const size_t seal_bytes = header->opening_count * sizeof(pcf_seals);
    pcf_phase_count(self, PCF_PARTY_ALICE, PCF_WORK_SETUP, seal_bytes);
    if (!self->is_alice) return store_received(self, seal_bytes, error);
    if (seal_bytes > 0)
        PCF_TRY(pcf_channel_write(self->channel, self->seals.data, seal_bytes, error));
    if (!header->is_whole) return PCF_OK;
    return pcf_prepared_append(self->file, self->colours.data, (header->opened_bits + 7) / 8,
                               error);
}

static pcf_status start(void *state, const uint8_t *peer_greeting, pcf_error *error) {
    pcf_phase_party *self = state;
    pcf_prepared_greeting peers;
    memcpy(&peers, peer_greeting, sizeof peers);
    for (size_t i = 0; i < PCF_ID_SIZE; i++) self->header->id[i] ^= peers.id[i];
    if (!self->is_alice) return PCF_OK;
    self->base.offer = peers.offer;
    PCF_TRY(pcf_random_bytes(self->header->seed, sizeof self->header->seed, error));
    PCF_TRY(pcf_phase_expand_seed(self, error));
    return pcf_prg_seed(&self->table_pads, &self->release.table_key, 0, error);
}

static pcf_status open_party(pcf_prepared_file *file, pcf_channel *channel, pcf_party *party,
                             pcf_error *error) {
    PCF_TRY(pcf_random_bytes(file->header.id, sizeof file->header.id, error));
    PCF_TRY(pcf_phase_open(file, channel, send_encrypted, true, party, error));
    party->start = start;
    party->backend.input = input;
    party->backend.run = run;
    party->backend.reveal = reveal;
    party->backend.pause = send_tables;
    return PCF_OK;
}

pcf_phase pcf_setup_phase(pcf_prepared_file *file) {
    return (pcf_phase){file, true, open_party, perform};
}
