// Products that wait across windows until their sums are read. Those of one sum are its *dot*.
// matrices.h finds the matrices among them.
//
// Which dots are settled together must not depend on the mode. An open dot is settled only by the
// rules here. One that has been read is settled when the window ends, so meanwhile windows must end
// at the same places in every mode.
#ifndef PCF_INTERPRETER_WIRES_DOTS_H
#define PCF_INTERPRETER_WIRES_DOTS_H

#include "interpreter/base/heap.h"
#include "interpreter/gadgets/gadgets.h"
#include "libpcf/backend.h"

// A product's factors are on two *sides*, Alice's and Bob's, and every pair here is in that order.
// A factor that a party knows is on that party's side, and a joint one is on either.

// It is the same as another just if it has the same bits, scale and knowers.
typedef struct dot_factor {
    uint64_t word; // its owner's secret, before it is scaled
    uint64_t scale;
    uint32_t first_bit, next; // in its bucket, plus 1
    uint32_t shares;          // the sum that a joint one is converted to, while a matrix is queued
    uint8_t bit_count;
    uint8_t knowers; // nobody, if it is joint
    bool is_fed : 1;
    bool is_listed : 1; // among those to convert
    bool is_kept : 1;   // its wires stay alive, in case transfers need them
    bool has_died : 1;  // so its wires' numbers may be another's
} dot_factor;

typedef struct dot_term {
    uint32_t factors[2];
    uint32_t previous : 31;    // in its dot
    uint32_t multiplicand : 1; // the side whose bits would choose
} dot_term;

// What products by transfers take.
typedef struct transfer_work {
    uint64_t products, sent_bits, pads, transfers;
} transfer_work;

typedef struct dot {
    uint32_t sum; // or PCF_NONE, once it has been settled or is not wanted
    uint32_t site, last_term;
    uint32_t hashes[2];     // of each side's factors, in order
    uint8_t signed_bits[2]; // that those fit, when scaled
    bool has_joint[2];
    uint8_t width, stage;
    transfer_work work;
} dot;

typedef struct dots {
    ARRAY(dot) all;
    ARRAY(dot_term) terms;
    ARRAY(dot_factor) factors;
    ARRAY(pcf_bit) bits;
    ARRAY(uint32_t) buckets; // a factor, plus 1
    ARRAY(uint32_t) open;    // by sum: a dot, plus 1
    ARRAY(uint32_t) read;    // dots
    ARRAY(uint32_t) listed;  // factors
    size_t open_terms, read_terms, kept_bits;
    uint64_t settlements; // of all the open ones
    bool windows_may_differ;

    // Products wait only once transfers have sent enough that encryption might have paid.
    int64_t sent_at_once;
    int64_t credit; // products that were then encrypted, less those that were not
    uint32_t failures;
} dots;

typedef struct dot_product {
    pcf_number factors[2];
    uint64_t scale;
    pcf_parties sender; // if transfers do it; the multiplicand is on the other side
    uint32_t width, stage;
} dot_product;

static inline pcf_number bits_of_factor(const dots *all, const dot_factor *factor) {
    return (pcf_number){all->bits.items + factor->first_bit, factor->bit_count};
}

// Whether these products of one sum should wait. If not, the caller queues them.
bool pcf_should_wait(machine *m, transfer_work work);

// The sum must not have been read. Call the second after its last product.
void pcf_add_to_dot(machine *m, uint32_t sum, const dot_product *product);
void pcf_limit_dots(machine *m);

bool pcf_has_open_dot(const machine *m, uint32_t sum);

// Before a word that reads the sum is queued, and when the sum ends.
void pcf_read_dot(machine *m, uint32_t sum);
void pcf_drop_dot(machine *m, uint32_t sum);

// Each queues the products. The first never flushes the window.
void pcf_settle_read_dots(machine *m);
void pcf_settle_dots(machine *m);

// Call these in every mode: the first where a simulation may give the window by itself, and the
// second where a count would leave out calls, which it may only if this says so.
void pcf_allow_peek(machine *m);
bool pcf_allow_skip(machine *m);

// When the stages start again.
void pcf_restart_dots(machine *m);

// After all other live wires have been marked.
void pcf_dots_mark(machine *m);

#endif
