// A run of instructions that only move bits and XOR them, such as a cipher's linear layer. On
// secret operands the whole run is one gadget call, where each instruction would have made its own.
#ifndef PCF_INTERPRETER_CODE_XOR_RUN_H
#define PCF_INTERPRETER_CODE_XOR_RUN_H

#include "interpreter/code/code.h"

typedef struct run_register {
    uint32_t place, width;
    bool dies; // within the run
} run_register;

// Stores may lie among its instructions. They are left to the caller, to run afterwards.
typedef struct xor_run {
    const code *code;
    const instruction *first, *end;
    stepper *first_alone; // for when an input is public
    uint32_t key[2];      // the function, and the position in it
    uint32_t input_bits, output_bits;
    ARRAY(run_register) inputs, outputs;
    ARRAY(const instruction *) stores;
    struct gadget *general; // for inputs whose bits are all different wires, or null
    uint64_t generation;    // of the cache that has it
} xor_run;

// Gives the first instruction of each run OP_XOR_RUN.
void pcf_find_xor_runs(machine *m, code *c, const uint32_t *use_counts);

// Sets the registers that are used beyond the run's own arithmetic. False, having done nothing,
// unless every input is secret.
bool pcf_call_xor_run(machine *m, datum *places, xor_run *run);

// Clears the registers that die in the run, after its stores.
void pcf_end_xor_run(machine *m, datum *places, const xor_run *run);

#endif
