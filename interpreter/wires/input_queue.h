// The input bits that wait in the window.
#ifndef PCF_INTERPRETER_WIRES_INPUT_QUEUE_H
#define PCF_INTERPRETER_WIRES_INPUT_QUEUE_H

#include "interpreter/base/heap.h"
#include "libpcf/backend.h"

// Clear bits, if their owner is here.
typedef struct clear_bits {
    ARRAY(uint8_t) bytes;
    size_t count; // in bits
} clear_bits;

typedef struct waiting_inputs {
    ARRAY(pcf_bit) bits;
    clear_bits values;
} waiting_inputs;

// Bits that have been input, by their numbers among their owner's.
typedef struct recalled_inputs {
    pcf_parties owner;
    uint64_t first;
    size_t count;
} recalled_inputs;

typedef struct input_queue {
    waiting_inputs inputs[2]; // Alice's and Bob's
    ARRAY(recalled_inputs) recalls;
    ARRAY(pcf_bit) recalled; // the wires of each in turn
    clear_bits announced;
    size_t outstanding; // bits that Bob has announced, and not yet input
    size_t foreseen;    // those that the backend has been told of, and not yet given
    size_t arrived;     // those of them that he sent no later than the last message she waited for
    uint32_t site;      // of the first in the window beyond those, if profiling
} input_queue;

// Secrets of one party: `count` bits of `values`, which is null unless the owner is here.
typedef struct input_bits {
    pcf_parties owner;
    const uint8_t *values;
    uint64_t first;
    size_t count;
} input_bits;

// Bob's secrets must be announced, and then be input in the same order.
void pcf_announce(machine *m, input_bits secrets);

// Makes way for bits that were not announced with the others, or for any other message of his.
void pcf_end_announcements(machine *m);

// Gives the secrets to `bits`, which the backend does not have yet.
void pcf_input(machine *m, input_bits secrets, const pcf_bit *bits);

// Gives secrets that have been input to further `bits`.
void pcf_recall(machine *m, recalled_inputs secrets, const pcf_bit *bits);

// Does what pcf_input does while the window is being run, with no announcement and no count.
void pcf_input_at_once(machine *m, input_bits secrets, const pcf_bit *bits);

// Gives the backend what waits. With `holds_back`, announcements for later windows are left to the
// second of these.
void pcf_give_inputs(machine *m, bool holds_back);
void pcf_give_announcements(machine *m);

#endif
