// A function as the interpreter runs it: its instructions with their widths and demands looked up.
#ifndef PCF_INTERPRETER_CODE_CODE_H
#define PCF_INTERPRETER_CODE_CODE_H

#include "interpreter/values/demand.h"

#include <string.h>

// Opcodes of the interpreter's own.
enum {
    OP_SKIP = PCF_OPCODE_COUNT, // nothing demands the result
    OP_GENERAL,                 // only its computation will do, as for more than a word
    OP_XOR_RUN,                 // it starts a run: see xor_run.h
};

typedef struct instruction instruction;

// The general form of an instruction, given its first two operands.
typedef datum computation(machine *m, const instruction *in, datum a, datum b);

// Gives the next instruction. Null if the path is lost, or without running the instruction if it
// may change frames.
typedef const instruction *stepper(machine *m, datum *places, const instruction *in);

// Where a path goes: a block of the running function, and the arguments for its parameters.
typedef struct edge {
    const instruction *start;
    const uint32_t *parameters, *arguments;
    uint32_t block, count;
    bool overwrites_argument; // if the parameters are set one by one
} edge;

// Operands are places in the frame, where the function's constants follow its registers.
struct instruction {
    stepper *step;
    uint8_t opcode;
    uint8_t last_uses;  // a bit for each of `args` that is a register with no later use
    uint8_t spare_bits; // of a word, above `width`
    bool overwrites_operand;
    bool is_update; // of a load or a store: see updates.c
    uint32_t result;
    uint32_t args[PCF_MAX_ARGS];
    uint32_t second;         // the second operand, or else the first again
    uint32_t width;          // of the operands that are computed on
    uint32_t result_width;   // 0 for none
    uint32_t last_list_uses; // as `last_uses`, for the start of the list
    uint64_t mask;           // of the result's width; for a branch or a repeat, see loop_tests.h
    union {
        computation *compute;
        const edge *edges; // of a jump or a repeat, or a branch's two
    };
    union {
        const uint32_t *list;
        struct xor_run *run;
    };
    demand demand;
    const pcf_instruction *source;
};

typedef struct code {
    const pcf_function *function;
    instruction *instructions;
    ARRAY(datum) constants;
    uint32_t loop_depth;        // the deepest
    uint32_t bare_return_block; // one with nothing but a `return`, or PCF_NONE
} code;

static inline bool is_operand(const pcf_instruction *source, size_t arg) {
    const char *arguments = pcf_opcodes[source->opcode].arguments;
    return arg < strlen(arguments) && arguments[arg] == 'v';
}

// How a cast reads its operand. An extension that nothing demands is left out.
static inline reading cast_reading(const instruction *in) {
    if (in->demand.width <= in->width) return AS_EITHER;
    return in->source->opcode == PCF_OP_SEXT ? AS_SIGNED : AS_UNSIGNED;
}

#endif
