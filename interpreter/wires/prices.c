#include "interpreter/wires/prices.h"

#include "interpreter/wires/known.h"
#include "interpreter/wires/tally.h"

enum {
    WORTHY_SHARE = 8, // a gain is small if the gates beside it send this many times as much
    SHORT_INPUT_BITS = 1 << 13,
    MOST_OVERDRAWN_BITS = 1 << 16,
    LONG_QUEUE_BITS = 1 << 17,
    FREE_TRIPS = 2,
    // Where layers take rounds, a new stage also parts gates that could have shared theirs.
    LEAST_GAIN_FOR_LAYERS = 1 << 12,
    MOST_SAVED_TRIPS = 16, // so that one large gain does not pay for a long chain of small ones
};

int64_t pcf_round_trip_price(const machine *m) {
    const pcf_link_speed link = emitter_of(m)->link;
    if (link.bits_per_second == 0) return 250000;
    return (int64_t)(link.bits_per_second / 8000 * link.round_trip_microseconds / 1000);
}

// Finds Bob's unfed wires that are still alive. The dead ones will cost nothing.
static void take_census(machine *m) {
    prices *p = &emitter_of(m)->prices;
    wires *w = &emitter_of(m)->wires;
    pcf_mark_live_wires(m);
    p->unfed_bits.count = 0;
    for (uint32_t wire = 1; wire < w->tags.count; wire++)
        if (w->marks[wire] && is_unfed(w->states.items[wire], PCF_PARTY_BOB))
            *ARRAY_ADD(m, p->unfed_bits) = wire << 1;
    pcf_drop_marks(m);
    p->balance += TRANSFER_PRICE * ((int64_t)p->unfed - (int64_t)p->unfed_bits.count);
    p->unfed = p->unfed_bits.count;
    p->next_census = p->made + MAX(MIN(p->made / 8, 4096), MAX(p->unfed / 16, 256));
}

bool pcf_bob_streams(machine *m) {
    prices *p = &emitter_of(m)->prices;
    if (!mixes(m)) return true;
    uint64_t ands = emitter_of(m)->costs.and_gates - p->reviewed_ands;
    if (ands >= REVIEW_ANDS) {
        p->streams = p->recent_gain < (int64_t)(ands * AND_PRICE / WORTHY_SHARE);
        p->reviewed_ands += ands;
        p->recent_gain = 0;
    }
    return p->streams;
}

// A long input that he only XORs saves nothing until its first pages are dropped.
static bool can_afford(const prices *p, int64_t gain) {
    int64_t overdraft =
        (int64_t)MIN(p->loaded - MIN(p->loaded, SHORT_INPUT_BITS), MOST_OVERDRAWN_BITS) *
        TRANSFER_PRICE / WORTHY_SHARE;
    return gain >= 0 || p->balance + overdraft + gain >= 0;
}

// XORs are free as gates, but their outputs may each have to be fed. So Bob does those alone only
// out of what has been saved.
static bool suits_bob(machine *m, int64_t saving, uint64_t output_count) {
    prices *p = &emitter_of(m)->prices;
    int64_t gain = saving - TRANSFER_PRICE * (int64_t)output_count;
    p->recent_gain += saving;
    // Streaming runs no gates while he alone has work, so no review would come.
    if (p->recent_gain >= (int64_t)REVIEW_ANDS * AND_PRICE / WORTHY_SHARE) p->streams = false;
    if (pcf_bob_streams(m)) return false;
    if (!can_afford(p, gain) && p->made > p->next_census) take_census(m);
    if (!can_afford(p, gain)) return false;
    p->balance += gain;
    p->unfed += output_count;
    p->made += output_count;
    return true;
}

bool pcf_suits_owner(machine *m, pcf_parties owner, uint64_t and_count, uint64_t output_count) {
    if (!mixes(m)) return false;
    int64_t saving = AND_PRICE * (int64_t)and_count;
    if (owner == PCF_PARTY_BOB) return suits_bob(m, saving, output_count);
    emitter_of(m)->prices.balance += saving;
    return true;
}

void pcf_note_unfed_inputs(machine *m, size_t count) {
    emitter_of(m)->prices.loaded += count;
    emitter_of(m)->prices.unfed += count;
    emitter_of(m)->prices.recent_gain += TRANSFER_PRICE * (int64_t)count;
}

void pcf_note_feeding(machine *m, size_t count) {
    prices *p = &emitter_of(m)->prices;
    p->unfed -= MIN(count, p->unfed); // a census misses what an instruction is still working on
    p->recent_gain -= TRANSFER_PRICE * (int64_t)count;
}

bool pcf_should_feed_all(machine *m) {
    prices *p = &emitter_of(m)->prices;
    uint64_t ands = emitter_of(m)->costs.and_gates;
    if (!mixes(m) || !pcf_bob_streams(m) || ands < p->next_feeding_all) return false;
    p->next_feeding_all = 2 * ands;
    take_census(m);
    return p->unfed * TRANSFER_PRICE <= ands * AND_PRICE / WORTHY_SHARE;
}

// Work that is too small to pay for a round trip may have many neighbours that could share it. So
// one is tried now and then, ever more seldom.
static bool pays_for_trips(machine *m, int64_t count, int64_t gain) {
    prices *p = &emitter_of(m)->prices;
    uint64_t ands = emitter_of(m)->costs.and_gates;
    bool is_trifle = emitter_of(m)->shares_wires && gain < LEAST_GAIN_FOR_LAYERS;
    if (count == 0 ||
        (!is_trifle &&
         p->spent_on_trips + (count - FREE_TRIPS) * pcf_round_trip_price(m) <= gain)) {
        p->spent_on_trips += count * pcf_round_trip_price(m);
        return true;
    }
    if (ands < MAX(p->next_trial, REVIEW_ANDS)) return false;
    p->next_trial = 8 * ands;
    return true;
}

static bool has_reversed(const machine *m) {
    return emitter_of(m)->costs.alice_choices > 0;
}

bool pcf_suits_reversal(machine *m, int64_t saving) {
    if (saving <= 0 || has_reversed(m)) return saving > 0;
    emitter_of(m)->prices.forgone += saving;
    return emitter_of(m)->prices.forgone >= pcf_round_trip_price(m) / WORTHY_SHARE;
}

bool pcf_suits_words(machine *m, uint32_t stage, bool alice_chooses, int64_t gain) {
    prices *p = &emitter_of(m)->prices;
    bool reverses = alice_chooses && !has_reversed(m);
    if (reverses) gain -= REVERSAL_PRICE;
    // Alice must first wait for all that Bob has sent ahead.
    bool drains = emitter_of(m)->input_queue.outstanding > LONG_QUEUE_BITS;
    if (gain <= 0 || !pays_for_trips(m, (stage >= p->paid_stages) + reverses + 2 * drains, gain)) {
        note_reason(m, gain <= 0 ? PCF_SAVES_TOO_LITTLE : PCF_NEEDS_ROUND_TRIP);
        return false;
    }
    p->paid_stages = MAX(p->paid_stages, stage + 1);
    p->spent_on_trips =
        MAX(p->spent_on_trips - gain, -(int64_t)MOST_SAVED_TRIPS * pcf_round_trip_price(m));
    p->recent_gain += gain;
    p->balance += gain;
    return true;
}
