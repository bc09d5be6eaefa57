// The opcode enum and what is known of each opcode, both made from opcodes.def.
#ifndef PCF_OPCODE_H
#define PCF_OPCODE_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pcf_opcode {
#define PCF_OPCODE(name, mnemonic, arguments, widths) PCF_OP_##name,
#include "pcf/opcodes.def"
    PCF_OPCODE_COUNT
} pcf_opcode;

// The widths of a result r and of operands a, b, c. A rule that does not name r has no result.
// A float is 32 or 64 bits wide.
typedef enum pcf_width_rule {
    PCF_WIDTHS_SAME,          // r and every operand alike
    PCF_WIDTHS_COMPARE,       // r = 1; a = b
    PCF_WIDTHS_SELECT,        // a = 1; r = b = c
    PCF_WIDTHS_NARROW,        // r < a
    PCF_WIDTHS_WIDEN,         // r > a
    PCF_WIDTHS_FLOAT,         // r and every operand the same float
    PCF_WIDTHS_FLOAT_COMPARE, // r = 1; a and b the same float
    PCF_WIDTHS_FLOAT_RESIZE,  // r and a different floats
    PCF_WIDTHS_TO_FLOAT,      // r a float; any a
    PCF_WIDTHS_FROM_FLOAT,    // any r; a a float
    PCF_WIDTHS_INDEX,         // b <= 64; r and any other operand 64
    PCF_WIDTHS_LOAD,          // any r; a = 64
    PCF_WIDTHS_STORE,         // a = 64; any c
    PCF_WIDTHS_FILL,          // a = c = 64; b = 8
    PCF_WIDTHS_WORDS,         // every operand 64
    PCF_WIDTHS_WORD_RESULT,   // r and every operand 64
    PCF_WIDTHS_FLAG_RESULT,   // r = 1
    PCF_WIDTHS_CONDITION,     // a = 1
    PCF_WIDTHS_CHECK,         // a = 1; b = 64
    PCF_WIDTHS_CALL,          // r, if the callee has a result, and the list as the callee declares
    PCF_WIDTHS_CALL_POINTER,  // a = 64; r, if any, and the list are checked when the call runs
    PCF_WIDTHS_PRINT,         // a = 64; each in the list <= 64
    PCF_WIDTHS_LOOP,          // a is a loop depth
    PCF_WIDTHS_BOUND,         // a = 64; b is a loop depth or 0
    PCF_WIDTHS_JUMP,          // the list as the target's parameters
    PCF_WIDTHS_BRANCH,        // a = 1; the list as b's parameters, then c's
    PCF_WIDTHS_REPEAT,        // b is a loop depth; the list as the target's parameters
    PCF_WIDTHS_RETURN,        // the list as the function's result
    PCF_WIDTHS_NOTHING,
    PCF_WIDTHS_CIRCUIT, // r = the circuit's outputs; the list adds up to its inputs
} pcf_width_rule;

typedef struct pcf_opcode_info {
    const char *mnemonic;
    const char *arguments; // as described in opcodes.def
    pcf_width_rule widths;
} pcf_opcode_info;

extern const pcf_opcode_info pcf_opcodes[PCF_OPCODE_COUNT];

#ifdef __cplusplus
}
#endif
#endif
