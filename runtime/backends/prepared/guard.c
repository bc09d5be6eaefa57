#include "runtime/backends/prepared/guard.h"

#include "runtime/base/failure.h"

#include <openssl/crypto.h>
#include <xxhash.h>

pcf_status pcf_guard_start(pcf_guard *self, pcf_error *error) {
    self->calls = XXH3_createState();
    if (!self->calls) return pcf_fail_memory(error);
    XXH3_128bits_reset(self->calls);
    return PCF_OK;
}

void pcf_guard_free(pcf_guard *self) {
    XXH3_freeState(self->calls);
}

static void note(pcf_guard *self, const void *data, size_t size) {
    XXH3_128bits_update(self->calls, data, size);
}

void pcf_guard_note_bits(pcf_guard *self, pcf_parties parties, const pcf_bit *bits, size_t count) {
    const uint64_t heading[] = {parties, count};
    note(self, heading, sizeof heading);
    note(self, bits, count * sizeof *bits);
}

static void note_gadget(pcf_guard *self, const pcf_gadget *gadget, size_t call_count) {
    const uint64_t heading[] = {call_count, gadget->input_count, gadget->output_count,
                                gadget->step_count};
    note(self, heading, sizeof heading);
    note(self, gadget->steps, gadget->step_count * sizeof *gadget->steps);
    note(self, gadget->gates, ((size_t)gadget->and_count + gadget->xor_count) * sizeof(pcf_gate));
    note(self, gadget->output_slots, gadget->output_count * sizeof *gadget->output_slots);
    if (gadget->halves) note(self, gadget->halves, gadget->step_count * sizeof *gadget->halves);
}

void pcf_guard_note_batches(pcf_guard *self, const pcf_engine *engine, const pcf_batch *batches,
                            size_t count) {
    pcf_block128 sum = self->label_sum;
    for (const pcf_batch *batch = batches; batch < batches + count; batch++) {
        const pcf_gadget *gadget = batch->gadget;
        const size_t end = (size_t)gadget->input_count + gadget->output_count;
        note_gadget(self, gadget, batch->call_count);
        for (size_t call = 0; call < batch->call_count; call++) {
            const pcf_bit *bits = batch->calls[call];
            note(self, bits, end * sizeof *bits);
            for (size_t i = gadget->input_count; gadget->and_count > 0 && i < end; i++)
                sum ^= engine->labels[pcf_bit_wire(bits[i])];
        }
    }
    self->label_sum = sum;
}

pcf_status pcf_guard_seal(const pcf_guard *self, const pcf_engine *engine, bool is_offset,
                          pcf_seals *seals, pcf_error *error) {
    struct {
        pcf_block128 sum, salt; // so that a guess at the offset tries just one run's seals
        XXH128_canonical_t digest;
    } text = {.sum = self->label_sum ^ engine->offsets[is_offset], .salt = engine->hash_key};
    XXH128_canonicalFromHash(&text.digest, XXH3_128bits_digest(self->calls));
    uint8_t hash[PCF_SHA256_SIZE] = {0};
    const pcf_status status = pcf_sha256(&text, sizeof text, hash, error);
    uint64_t seal = 0;
    memcpy(&seal, hash, sizeof seal);
    const uint64_t is_second = -(text.sum[0] & 1); // a colour is Alice's secret
    seals->of[0] ^= (seals->of[0] ^ seal) & ~is_second;
    seals->of[1] ^= (seals->of[1] ^ seal) & is_second;
    OPENSSL_cleanse(&text, sizeof text);
    return status;
}
