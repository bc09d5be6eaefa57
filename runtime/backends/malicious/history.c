#include "runtime/backends/malicious/history.h"

#include "runtime/base/parallel.h"

#include <openssl/crypto.h>

// The new inputs of one chunk, Alice's first.
typedef struct lot {
    uint64_t firsts[2]; // the number of each party's first
    size_t counts[2];
    size_t first_strip;
} lot;

// As many inputs of a lot as are made again together.
typedef struct strip {
    pcf_soft_span span;
    uint8_t digest[PCF_SHA256_SIZE]; // of the peer's choices
    uint8_t masked[PCF_STRIP_BITS / 8];
} strip;

static strip *strip_at(const pcf_history *history, size_t index) {
    return (strip *)history->strips.bytes + index;
}

// Noting

// A strip's choices are its part of each string of the lot's.
static pcf_status digest_choices(strip *self, const pcf_block128 *choices, pcf_soft_span whole,
                                 pcf_error *error) {
    pcf_block128 parts[(PCF_TREES - 1) * PCF_STRIP_BLOCKS];
    size_t blocks = pcf_soft_string_blocks(self->span);
    choices += self->span.first_block - whole.first_block;
    for (size_t i = 0; i < PCF_TREES - 1; i++)
        memcpy(parts + i * blocks, choices + i * pcf_soft_string_blocks(whole),
               blocks * sizeof *parts);
    return pcf_sha256(parts, pcf_soft_message_size(self->span), self->digest, error);
}

pcf_status pcf_note_choices(pcf_history *history, pcf_masked_circuit *circuit, pcf_soft_span span,
                            pcf_error *error) {
    const pcf_chunk *chunk = &circuit->chunk;
    PCF_TRY(pcf_room_extend(&history->lots, (history->lot_count + 1) * sizeof(lot), error));
    ((lot *)history->lots.bytes)[history->lot_count++] =
        (lot){{chunk->earlier_inputs[0], chunk->earlier_inputs[1]},
              {chunk->input_counts[0], chunk->input_counts[1]},
              history->strip_count};
    for (size_t first = 0; first < span.count; first += PCF_STRIP_BITS) {
        PCF_TRY(
            pcf_room_extend(&history->strips, (history->strip_count + 1) * sizeof(strip), error));
        strip *added = strip_at(history, history->strip_count++);
        added->span = (pcf_soft_span){span.first_block + first / PCF_SOFT_BLOCK_ROWS,
                                      pcf_smaller(span.count - first, PCF_STRIP_BITS), false};
        PCF_TRY(digest_choices(added, circuit->dialogue.peers.bytes, span, error));
    }
    return PCF_OK;
}

void pcf_note_masked_inputs(pcf_history *history, const pcf_masked_circuit *circuit) {
    const lot *last = (const lot *)history->lots.bytes + history->lot_count - 1;
    const uint8_t *masked = circuit->masked_inputs.bytes;
    size_t count = pcf_new_input_count(&circuit->chunk);
    for (size_t first = 0; first < count; first += PCF_STRIP_BITS)
        pcf_pack_bits(masked + first, pcf_smaller(count - first, PCF_STRIP_BITS),
                      strip_at(history, last->first_strip + first / PCF_STRIP_BITS)->masked);
}

// Recalling

// The chunk's recalled inputs, in stretches that each lie in one strip. Zeroed, it is before them.
typedef struct stretch {
    size_t recall, done; // which of the chunk's it is in, and how far that has come
    const strip *strip;
    size_t first, count; // in the strip
    bool starts_strip;   // the stretch before was in another
} stretch;

static const lot *lot_with(const pcf_history *history, size_t party, uint64_t number) {
    const lot *lots = history->lots.bytes;
    size_t low = 0;
    for (size_t high = history->lot_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(lots[middle].firsts[party] <= number ? &low : &high) = middle;
    }
    return &lots[low];
}

static bool next_stretch(const pcf_history *history, const pcf_chunk *chunk, stretch *self) {
    if (self->done == chunk->recalls[self->recall].count) {
        self->done = 0;
        if (++self->recall == chunk->recall_count) return false;
    }
    const pcf_recall wanted = chunk->recalls[self->recall];
    const lot *from = lot_with(history, wanted.party, wanted.first + self->done);
    size_t earlier = wanted.first + self->done - from->firsts[wanted.party];
    size_t place = wanted.party * from->counts[0] + earlier;
    const strip *found = strip_at(history, from->first_strip + place / PCF_STRIP_BITS);
    self->starts_strip = found != self->strip;
    self->strip = found;
    self->first = place % PCF_STRIP_BITS;
    self->count = pcf_smaller(pcf_smaller(wanted.count - self->done, PCF_STRIP_BITS - self->first),
                              from->counts[wanted.party] - earlier);
    self->done += self->count;
    return true;
}

// Leaves the peer's in the dialogue's `peers`.
static pcf_status trade_choices(pcf_history *history, const pcf_mint *mint,
                                pcf_masked_circuit *circuit, pcf_error *error) {
    pcf_dialogue *dialogue = &circuit->dialogue;
    size_t total = 0;
    for (stretch s = {0}; next_stretch(history, &circuit->chunk, &s);) {
        if (!s.starts_strip) continue;
        const void *choices = NULL;
        size_t size = pcf_soft_message_size(s.strip->span);
        PCF_TRY(pcf_mint_choices_again(mint, dialogue, s.strip->span, &history->remade, &choices,
                                       error));
        PCF_TRY(pcf_room_extend(&history->own_choices, total + size, error));
        memcpy((uint8_t *)history->own_choices.bytes + total, choices, size);
        total += size;
    }
    PCF_TRY(
        pcf_room_reserve(&dialogue->peers, total + PCF_STREAM_STEP * sizeof(pcf_block128), error));
    return pcf_dialogue_trade(dialogue, PCF_MESSAGE_CHOICES_AGAIN, history->own_choices.bytes,
                              total, dialogue->peers.bytes, total, error);
}

static pcf_status remake(pcf_history *history, const pcf_mint *mint, pcf_dialogue *dialogue,
                         const strip *wanted, const uint8_t *choices, pcf_error *error) {
    uint8_t digest[PCF_SHA256_SIZE];
    PCF_TRY(pcf_sha256(choices, pcf_soft_message_size(wanted->span), digest, error));
    bool is_same = CRYPTO_memcmp(digest, wanted->digest, sizeof digest) == 0;
    PCF_TRY(pcf_dialogue_require(dialogue, PCF_CHECK_RECALL, is_same, error));
    return pcf_mint_shares_again(mint, dialogue, wanted->span, choices, &history->remade, error);
}

pcf_status pcf_recall_inputs(pcf_history *history, const pcf_mint *mint,
                             pcf_masked_circuit *circuit, pcf_error *error) {
    PCF_TRY(pcf_shares_reserve(&circuit->input_masks, pcf_input_count(&circuit->chunk), error));
    PCF_TRY(trade_choices(history, mint, circuit, error));
    const uint8_t *choices = circuit->dialogue.peers.bytes;
    uint8_t *masked = circuit->masked_inputs.bytes;
    size_t number = pcf_new_input_count(&circuit->chunk);
    for (stretch s = {0}; next_stretch(history, &circuit->chunk, &s);) {
        if (s.starts_strip) {
            PCF_TRY(remake(history, mint, &circuit->dialogue, s.strip, choices, error));
            choices += pcf_soft_message_size(s.strip->span);
        }
        for (size_t i = s.first; i < s.first + s.count; i++, number++) {
            pcf_set_share(circuit->input_masks.all, number, pcf_share_at(history->remade.all, i));
            masked[number] = s.strip->masked[i / 8] >> i % 8 & 1;
        }
    }
    return PCF_OK;
}

void pcf_history_free(pcf_history *history) {
    pcf_room_free(&history->lots);
    pcf_room_free(&history->strips);
    pcf_room_free(&history->own_choices);
    pcf_shares_free(&history->remade);
}
