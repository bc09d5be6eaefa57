// What one party can know of a register, and the operations on such facts.
#ifndef PCF_INTERPRETER_SCREENING_FACT_H
#define PCF_INTERPRETER_SCREENING_FACT_H

#include "pcf/program.h"

// A fact's marks.
enum {
    FROM_OWN = 1,    // secrets
    FROM_OTHERS = 2, // secrets
    FROM_BOTH = 3,
    UNKNOWN = 4,
};

// The part of its object that a string may use.
typedef enum part_kind { PART_WHOLE, PART_MEMBER, PART_ROWS, PART_UNKNOWN } part_kind;

// A number of up to 64 bits, or an offset in an object. An unknown one with an object points there
// or nowhere, and one without may point to any object that has escaped.
typedef struct fact {
    uint64_t word;
    uint32_t object;
    uint32_t part_start, part_size;
    uint8_t part, marks;
} fact;

static inline bool is_unknown(fact f) {
    return f.marks & UNKNOWN;
}

static inline bool is_number(fact f) {
    return !is_unknown(f) && f.object == 0;
}

static inline fact number_fact(uint64_t word, unsigned marks) {
    return (fact){.word = word, .marks = (uint8_t)marks};
}

static inline fact unknown_fact(unsigned marks) {
    return number_fact(0, marks | UNKNOWN);
}

static inline bool same_fact(fact a, fact b) {
    return a.word == b.word && a.object == b.object && a.marks == b.marks && a.part == b.part &&
           a.part_start == b.part_start && a.part_size == b.part_size;
}

// All that may be known of it without looking at a secret.
static inline fact veiled(fact f) {
    return f.marks & FROM_OWN ? (fact){.object = f.object, .marks = f.marks | UNKNOWN} : f;
}

// What holds whichever of the two is true.
fact pcf_either_fact(fact a, fact b);

// For the opcodes up to PCF_OP_FTOI, other than a select. `width` is that of the operands. Whatever
// would fault, or is left open by the format, is unknown.
fact pcf_compute_fact(pcf_opcode opcode, fact a, fact b, uint32_t width, uint32_t result_width);

#endif
