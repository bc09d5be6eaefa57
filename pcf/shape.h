// Private to pcf/: the width rules of opcode.h as a table, which the verifier checks and the
// assembler infers widths from.
#ifndef PCF_SHAPE_H
#define PCF_SHAPE_H

#include "pcf/program.h"

// Each is one of
//   =  as wide as every other = of the instruction    *  any width
//   F  the same, and a float                          f  a float
//   1  1 bit      8  8 bits      w  64 bits           n  at most 64 bits
//   -  absent, or not an operand                      ?  a result that may be absent
typedef struct pcf_width_shape {
    char result;
    char args[PCF_MAX_ARGS + 1];
} pcf_width_shape;

pcf_width_shape pcf_shape_of(pcf_opcode opcode);

// The width that a letter of a shape fixes, or 0.
uint32_t pcf_shape_width(char letter);

bool pcf_opcode_ends_block(pcf_opcode opcode);
bool pcf_opcode_has_list(pcf_opcode opcode);

// How many of an instruction's `args` are in use.
uint32_t pcf_opcode_arg_count(pcf_opcode opcode);

// The width that the callee, the target blocks or the function's result demand at `position` of
// the list, or 0 past their end. The instruction's functions and blocks must exist.
uint32_t pcf_list_width(const pcf_program *program, const pcf_function *function,
                        const pcf_instruction *instruction, uint32_t position);

// One past the last instruction of a block.
static inline uint32_t pcf_block_end(const pcf_function *function, uint32_t block) {
    return block + 1 < function->block_count ? function->blocks[block + 1].first_instruction
                                             : function->instruction_count;
}

static inline uint32_t pcf_width_bytes(uint32_t width) {
    return (width + 7) / 8;
}

// 8 little-endian bytes.
static inline uint64_t pcf_word_at(const uint8_t *bytes) {
    uint64_t word = 0;
    for (int i = 0; i < 8; i++) word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static inline void pcf_set_word_at(uint8_t *bytes, uint64_t word) {
    for (int i = 0; i < 8; i++) bytes[i] = (uint8_t)(word >> 8 * i);
}

// The low 64 bits.
uint64_t pcf_constant_word(const pcf_constant *constant);

#endif
