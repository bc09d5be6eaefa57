// What a run costs, in all and at each place.
#ifndef PCF_INTERPRETER_WIRES_COSTS_H
#define PCF_INTERPRETER_WIRES_COSTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct pcf_costs {
    uint64_t and_gates, xor_gates;
    uint64_t alice_input_bits, bob_input_bits;   // given to the backend; Bob's take one OT each
    uint64_t alice_output_bits, bob_output_bits; // opened to each
    uint64_t peak_wires;

    uint64_t half_gates;                 // those of the ANDs with an operand that a party knows
    uint64_t private_and_gates;          // run in the clear by one party, and not among `and_gates`
    uint64_t alice_choices, bob_choices; // wires given to `choose`
    // Sent by each party, without padding.
    uint64_t alice_product_bits, bob_product_bits;
    uint64_t alice_table_bits, bob_table_bits;
    uint64_t alice_told_bytes, bob_told_bytes;
    // The times that Alice, if she garbles, waits for a message that Bob can send only after one of
    // hers: his inputs, words, and her outputs.
    uint64_t waits;
    // Inputs that were needed again, and did not enter again; and in how many stretches.
    uint64_t recalled_bits, recalls;
    // The messages of tasks. Their transfers are among the choices, and these are Bob's.
    uint64_t alice_shuffle_bytes, bob_shuffle_bytes;
    uint64_t alice_join_bytes, bob_join_bytes;
    uint64_t alice_matrix_bytes, bob_matrix_bytes;
    uint64_t bob_task_choices;
    // The interpreter's own effort, from which its time is predicted. It differs between modes.
    uint64_t instructions; // roughly: the length of each loop that repeats, and function called
    uint64_t values;       // made, for secrets and their working
    uint64_t windows, operands; // of the calls in them all
    uint64_t private_xor_gates;
    uint64_t encrypted_bits; // in products of matrices: the left factor's, for each multiplication
    uint64_t fingerprint;    // of every window's size and wires, which parties in step agree on
} pcf_costs;

// In proportion to the time that a count takes. Tables are read row by row, and shared wires are
// measured gate by gate.
static inline uint64_t pcf_count_steps(const pcf_costs *costs, bool shares_wires) {
    const uint64_t gates = shares_wires ? costs->and_gates + costs->xor_gates : 0;
    return costs->instructions + costs->values + costs->recalled_bits / 2 +
           (costs->alice_table_bits + costs->bob_table_bits + gates) / 16;
}

enum { PCF_METER_COUNTERS = 5 };

// What a backend that only measures has added up, and that does not follow from the costs. A count
// that skips iterations raises these as it does the costs.
typedef struct pcf_meter {
    uint64_t *counters[PCF_METER_COUNTERS];
} pcf_meter;

// Why work that might have been something cheaper was left to gates.
typedef enum pcf_gate_reason {
    PCF_SAVES_TOO_LITTLE = 1 << 0, // for what its transfers and conversions would send
    PCF_NEEDS_ROUND_TRIP = 1 << 1, // of its own, which it does not save enough to pay for
    PCF_IS_TOO_WIDE = 1 << 2,      // a product of over 64 bits
    PCF_HAS_NO_OWNER = 1 << 3,     // a table that neither party knows all of
    PCF_HAS_NO_PLAIN_KEY = 1 << 4, // a sort whose comparison is not of integer fields alone
    PCF_HOLDS_POINTERS = 1 << 5,   // rows to sort, shuffle or join
} pcf_gate_reason;

// How a sort, a shuffle, a join or a product was done, where that was not gate by gate.
typedef enum pcf_strategy {
    PCF_BY_OWNER = 1 << 0,        // a party sorted rows that it knows, in the clear
    PCF_BY_MERGING = 1 << 1,      // sorted runs
    PCF_BY_SWITCHING = 1 << 2,    // a shuffle
    PCF_BY_REVEALING = 1 << 3,    // comparisons, after a shuffle
    PCF_BY_INTERSECTING = 1 << 4, // a join by circuit PSI
    PCF_BY_ENCRYPTING = 1 << 5,   // homomorphic products
} pcf_strategy;

// An instruction, as reached through one chain of calls. A recursive call is folded into the
// call of the same function that it is nested in.
//
// Every gate is charged to one site. An unreduced sum is charged to the last addition that went
// into it, and the multiplexers where paths meet to the branch that divided them.
typedef struct pcf_site {
    uint32_t caller; // an earlier site, whose instruction is a call; PCF_NONE in the entry
    uint32_t function, instruction;
    uint64_t and_gates, xor_gates;
    // As in pcf_costs, for both parties together. A round trip is charged to the first work in it.
    uint64_t half_gates, private_and_gates, bob_input_bits, alice_choices, bob_choices;
    uint64_t product_bits, table_bits, waits;
    uint64_t shuffle_bytes, join_bytes, matrix_bytes, bob_task_choices;
    unsigned reasons;    // a set of pcf_gate_reason
    unsigned strategies; // a set of pcf_strategy
    // Counted for calls, `enter` and `repeat`, and for a `branch`, `select` or memory access each
    // time that its condition or pointer is secret. 0 for other instructions.
    uint64_t visits;
    uint64_t multiplexers;     // values chosen between, by a secret `branch` or `select`
    uint64_t scanned_elements; // multiplexed by a secret access; a table's lookup scans none
} pcf_site;

#endif
