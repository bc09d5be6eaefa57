// A row gadget's inputs are one row of bits, then another, and then perhaps one extra bit (a
// condition or a carry). A public bit that saves no AND goes in as the constant wire, where it only
// meets XORs, so one gadget of each length serves every pattern of public bits.
#ifndef PCF_INTERPRETER_WIRES_ROW_GADGETS_H
#define PCF_INTERPRETER_WIRES_ROW_GADGETS_H

#include "interpreter/wires/window.h"

// The most bit positions in one call. Longer rows take several, so gadgets stay in cache.
enum { ROW_BITS = 64 };

typedef enum row_kind {
    ROW_XOR,
    ROW_AND,
    ROW_SELECT,
    ROW_SWAP, // a select, and then the other choice

    ROW_EQUAL,
    ROW_ADD,             // with a carry out
    ROW_ADD_TOP,         // without
    ROW_ADD_OR_SUBTRACT, // with a carry out, and a further input that flips the second row
    ROW_LESS,            // nothing but the carry out of NOT a + b
    ROW_LESSER,          // that, and then the lesser of a and b,
    ROW_GREATER,         // or the greater,
    ROW_ORDERED,         // or both in that order
    ROW_INCREMENT,       // one row and a carry, with a carry out
    ROW_INCREMENT_TOP,   // without
    ROW_KINDS
} row_kind;

static inline bool has_one_row(row_kind kind) {
    return kind == ROW_INCREMENT || kind == ROW_INCREMENT_TOP;
}

// The latest comparison, if it was one call on whole rows.
typedef struct whole_comparison {
    pcf_bit is_less; // otherwise 0
    uint32_t length;
    bool has_signs;
} whole_comparison;

typedef struct row_gadgets {
    gadget by_length[ROW_KINDS][ROW_BITS + 1];
    ARRAY(pcf_bit) flipped, addends; // room for one operation
    whole_comparison compared;
    struct chains *chains; // see chains.c
} row_gadgets;

void pcf_make_row_gadget(machine *m, row_kind kind, uint32_t length, gadget *made);
void pcf_row_gadgets_free(row_gadgets *rows);

#endif
