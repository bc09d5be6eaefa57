#include "runtime/backends/gmw/tally.h"

#include "runtime/backends/reveal.h"
#include "runtime/ot/ferret.h"
#include "runtime/words/words.h"

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

void pcf_tally_message(pcf_tally *tally, pcf_parties sender, uint64_t size) {
    if (size == 0) return;
    size_t from = sender == PCF_PARTY_BOB, to = 1 - from;
    tally->sent[from] += size;
    tally->flights[to] = larger(tally->flights[to], tally->flights[from] + 1);
}

void pcf_tally_reveal(pcf_tally *tally, pcf_parties recipients, size_t count) {
    uint64_t size = pcf_share_bytes(count);
    if (recipients & PCF_PARTY_BOB) pcf_tally_message(tally, PCF_PARTY_ALICE, size);
    if (recipients & PCF_PARTY_ALICE) pcf_tally_message(tally, PCF_PARTY_BOB, size);
}

// What a party sends to choose in `count` more transfers of the extension.
static uint64_t extend(pcf_tally *tally, size_t side, uint64_t count) {
    const uint64_t before = pcf_extension_bytes(tally->chosen[side]);
    return pcf_extension_bytes(tally->chosen[side] += count) - before;
}

// Both parties send at once.
static void count_exchange(pcf_tally *tally, uint64_t alice_size, uint64_t bob_size) {
    const uint64_t before[2] = {tally->flights[0], tally->flights[1]};
    const uint64_t sizes[2] = {alice_size, bob_size};
    for (size_t from = 0; from < 2; from++) {
        if (sizes[from] == 0) continue;
        tally->sent[from] += sizes[from];
        tally->flights[1 - from] = larger(before[1 - from], before[from] + 1);
    }
}

// Both parties send `size` bytes and any refill of theirs. Returns the total.
static uint64_t count_swap(pcf_tally *tally, uint64_t size, const bool refills[2]) {
    const uint64_t alice_size = size + (refills[0] ? PCF_FERRET_REFILL_BYTES : 0),
                   bob_size = size + (refills[1] ? PCF_FERRET_REFILL_BYTES : 0);
    count_exchange(tally, alice_size, bob_size);
    return alice_size + bob_size;
}

// Returns the bytes of any refills.
static uint64_t reserve(pcf_tally *tally, size_t alice_sends, size_t bob_sends) {
    bool refills[2];
    pcf_ferret_draw(tally->stocks, (size_t[]){alice_sends, bob_sends}, refills);
    return count_swap(tally, 0, refills);
}

void pcf_tally_start(pcf_tally *tally) {
    if (tally->has_started) return;
    tally->has_started = true;
    pcf_tally_message(tally, PCF_PARTY_ALICE, PCF_BASE_BYTES);
    pcf_tally_message(tally, PCF_PARTY_BOB, PCF_BASE_BYTES);
    if (tally->uses_ferret)
        count_exchange(tally, extend(tally, 0, PCF_FERRET_BASE), extend(tally, 1, PCF_FERRET_BASE));
}

void pcf_tally_transfers(pcf_tally *tally, pcf_parties chooser, uint64_t count) {
    if (count == 0) return;
    pcf_tally_start(tally);
    const bool is_bob = chooser == PCF_PARTY_BOB;
    if (!tally->uses_ferret) {
        pcf_tally_message(tally, chooser, extend(tally, is_bob, count));
        tally->transfer_bytes += PCF_BYTES_PER_OT * count;
        return;
    }
    for (size_t part = 0; count > 0; count -= part) {
        part = count < PCF_FERRET_PART ? (size_t)count : PCF_FERRET_PART;
        tally->transfer_bytes += reserve(tally, is_bob ? part : 0, is_bob ? 0 : part);
        pcf_tally_message(tally, chooser, (part + 7) / 8);
        tally->transfer_bytes += (part + 7) / 8;
    }
}

static void count_lot(pcf_tally *tally, size_t size) {
    tally->triples_made += size;
    if (tally->uses_ferret) {
        tally->gate_bytes += reserve(tally, size, size);
    } else {
        count_exchange(tally, extend(tally, 0, size), extend(tally, 1, size));
        tally->gate_bytes += (uint64_t)2 * PCF_BYTES_PER_OT * size;
    }
}

void pcf_tally_expect(pcf_tally *tally, uint64_t and_count) {
    pcf_tally_start(tally);
    tally->triples_expected = tally->triples_taken + and_count;
}

void pcf_tally_layer(pcf_tally *tally, const pcf_layer *layer) {
    pcf_tally_start(tally);
    tally->triples_taken += layer->count;
    while (tally->triples_made < tally->triples_taken)
        count_lot(tally, pcf_next_lot_size(tally->triples_made, tally->triples_taken,
                                           tally->triples_expected));
    bool refills[2] = {false, false};
    if (tally->uses_ferret) pcf_ferret_top_up(tally->stocks, refills);
    tally->gate_bytes += count_swap(tally, pcf_layer_bytes(layer), refills);
}

// Ferret's refills are far apart, so its transfers are played out: all, or a large part.
void pcf_tally_skipped(pcf_tally *tally, const pcf_skipped_work *work) {
    const uint64_t parts = ((work->and_gates + work->choices[0] + work->choices[1]) >> 30) + 1;
    pcf_tally part = *tally;
    for (uint64_t left = work->and_gates / parts, size = 0; left > 0; left -= size) {
        size = pcf_next_lot_size(0, left, 0);
        count_lot(&part, size);
    }
    pcf_tally_transfers(&part, PCF_PARTY_ALICE, work->choices[0] / parts);
    pcf_tally_transfers(&part, PCF_PARTY_BOB, work->choices[1] / parts);
    tally->gate_bytes += (part.gate_bytes - tally->gate_bytes) * parts + 2 * work->layer_bytes;
    tally->transfer_bytes += (part.transfer_bytes - tally->transfer_bytes) * parts;
    for (size_t i = 0; i < 2; i++)
        tally->sent[i] +=
            (part.sent[i] - tally->sent[i]) * parts + work->layer_bytes + work->message_bytes[i];
}

void pcf_tally_itemize(pcf_tally *tally, const pcf_workload *workload, pcf_traffic *traffic) {
    pcf_add_word_traffic(traffic, workload);
    traffic->bytes_by_kind[PCF_WORK_GATES] = tally->gate_bytes;
    traffic->bytes_by_kind[PCF_WORK_TRANSFERS] = tally->transfer_bytes;
    traffic->round_trips = larger(tally->flights[0], tally->flights[1]) / 2;
    tally->gate_bytes = tally->transfer_bytes = tally->flights[0] = tally->flights[1] = 0;
}
