// Chooses between gates and other work, by what each would send.
//
// There is one price list, which errs toward gates wherever they are garbled. No choice may depend
// on a secret, on the numbers of wires or on where windows end: so each mode makes the same ones.
#ifndef PCF_INTERPRETER_WIRES_PRICES_H
#define PCF_INTERPRETER_WIRES_PRICES_H

#include "interpreter/base/heap.h"
#include "libpcf/backend.h"

// In bytes.
enum {
    AND_PRICE = 25,        // the least of any garbling
    DEAR_AND_PRICE = 32,   // the most
    TRANSFER_PRICE = 4,    // to feed a bit of Bob's, or to make a wire ready for words
    REVERSAL_PRICE = 3584, // before Alice first chooses, and a round trip too
};

// What the link carries in a round trip. Where none is given, it is 100 Mbit/s with 20 ms.
int64_t pcf_round_trip_price(const machine *m);

typedef struct prices {
    // What has been saved against gates, even if every unfed wire of Bob's still had to be fed.
    int64_t balance;
    uint64_t loaded;            // bits of his inputs that were not fed at once
    uint64_t unfed;             // Bob's, at most
    uint64_t made, next_census; // his outputs of private calls
    ARRAY(pcf_bit) unfed_bits;  // at the last census

    // Feeding Bob's wires only when they are needed costs a round trip for each window. Where that
    // saves little he *streams*: his pages are read ahead, and his work is also done as gates.
    bool streams;
    uint64_t reviewed_ands, next_feeding_all;
    int64_t recent_gain; // from not streaming, since the last review

    int64_t spent_on_trips; // beyond what words have saved
    uint32_t paid_stages;
    int64_t forgone;     // by not letting Alice choose, before she first has
    uint64_t next_trial; // in ANDs
} prices;

// Whether a call that `owner` could run alone is to be left to it. If so, it has been entered.
bool pcf_suits_owner(machine *m, pcf_parties owner, uint64_t and_count, uint64_t output_count);

// Bob's: bits that gates would have fed too, and bits that have now been fed.
void pcf_note_unfed_inputs(machine *m, size_t count);
void pcf_note_feeding(machine *m, size_t count);

enum { REVIEW_ANDS = 1 << 16 }; // after which the next is decided anew: about a window's

// Whether Bob's pages are read ahead and fed at once, as they always are without mixing.
bool pcf_bob_streams(machine *m);

// After feeding some of his wires: whether to feed the others too, which are then in `unfed_bits`.
bool pcf_should_feed_all(machine *m);

// Whether to do work on words in `stage` that would save `gain` bytes. If so, it has been entered,
// and if not, its site has the reason.
bool pcf_suits_words(machine *m, uint32_t stage, bool alice_chooses, int64_t gain);

// Whether Alice should choose, where Bob could for `saving` more bytes.
bool pcf_suits_reversal(machine *m, int64_t saving);

#endif
