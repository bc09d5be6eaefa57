#include "interpreter/wires/row_gadgets.h"

#include "interpreter/base/escape.h"

#include <stdlib.h>

static pcf_bit build_all(pcf_builder *builder, const pcf_bit *bits, uint32_t count) {
    if (count == 1) return bits[0];
    pcf_bit low = build_all(builder, bits, count / 2);
    return pcf_build_and(builder, low, build_all(builder, bits + count / 2, count - count / 2));
}

// Returns how many results there are.
static uint32_t build_increment(pcf_builder *builder, row_kind kind, uint32_t length,
                                pcf_bit *results) {
    pcf_bit carry = pcf_builder_input(length);
    for (uint32_t i = 0; i < length; i++) {
        results[i] = pcf_build_xor(builder, pcf_builder_input(i), carry);
        carry = pcf_build_and(builder, pcf_builder_input(i), carry);
    }
    results[length] = carry;
    return length + (kind == ROW_INCREMENT);
}

// Returns how many results there are.
static uint32_t build_choice(pcf_builder *builder, row_kind kind, uint32_t length, pcf_bit is_less,
                             pcf_bit *results) {
    results[0] = is_less;
    for (uint32_t i = 0; i < length; i++) {
        const pcf_bit a = pcf_builder_input(i), b = pcf_builder_input(length + i);
        const pcf_bit change = pcf_build_and(builder, is_less, pcf_build_xor(builder, a, b));
        results[1 + i] = pcf_build_xor(builder, kind == ROW_GREATER ? a : b, change);
        if (kind == ROW_ORDERED) results[1 + length + i] = pcf_build_xor(builder, a, change);
    }
    return 1 + (kind == ROW_ORDERED ? 2 * length : length);
}

// Returns how many results there are.
static uint32_t build_row(pcf_builder *builder, row_kind kind, uint32_t length, pcf_bit *results) {
    if (has_one_row(kind)) return build_increment(builder, kind, length, results);
    pcf_bit extra = pcf_builder_input(2 * length), subtracts = pcf_builder_input(2 * length + 1);
    for (uint32_t i = 0; i < length; i++) {
        pcf_bit a = pcf_builder_input(i), b = pcf_builder_input(length + i);
        switch (kind) {
        case ROW_XOR: results[i] = pcf_build_xor(builder, a, b); break;
        case ROW_AND: results[i] = pcf_build_and(builder, a, b); break;
        case ROW_SELECT: results[i] = pcf_build_select(builder, extra, a, b); break;
        case ROW_SWAP: {
            pcf_bit change = pcf_build_and(builder, extra, pcf_build_xor(builder, a, b));
            results[i] = pcf_build_xor(builder, b, change);
            results[length + i] = pcf_build_xor(builder, a, change);
            break;
        }
        case ROW_EQUAL: results[i] = pcf_build_xor(builder, a, b) ^ 1; break;
        default: {
            if (kind >= ROW_LESS && kind <= ROW_ORDERED) a ^= 1;
            if (kind == ROW_ADD_OR_SUBTRACT) b = pcf_build_xor(builder, b, subtracts);
            pcf_bit a_differs = pcf_build_xor(builder, a, extra);
            pcf_bit both_differ =
                pcf_build_and(builder, a_differs, pcf_build_xor(builder, b, extra));
            results[i] = pcf_build_xor(builder, a_differs, b);
            extra = pcf_build_xor(builder, extra, both_differ);
        }
        }
    }
    switch (kind) {
    case ROW_EQUAL: results[0] = build_all(builder, results, length); return 1;
    case ROW_SWAP: return 2 * length;
    case ROW_LESS: results[0] = extra; return 1;
    case ROW_LESSER:
    case ROW_GREATER:
    case ROW_ORDERED: return build_choice(builder, kind, length, extra, results);
    case ROW_ADD:
    case ROW_ADD_OR_SUBTRACT: results[length] = extra; return length + 1;
    default: return length;
    }
}

void pcf_make_row_gadget(machine *m, row_kind kind, uint32_t length, gadget *made) {
    bool has_extra = kind != ROW_XOR && kind != ROW_AND && kind != ROW_EQUAL;
    uint32_t row_inputs = has_one_row(kind) ? length : 2 * length;
    pcf_builder *builder = pcf_builder_new(row_inputs + has_extra + (kind == ROW_ADD_OR_SUBTRACT));
    if (!builder) pcf_out_of_memory(m);
    pcf_bit results[2 * ROW_BITS + 1];
    pcf_make_gadget(m, builder, results, build_row(builder, kind, length, results), made);
    made->row_length = length;
    // In the others each operand of an AND has met a carry, or the other row.
    made->may_have_halves = kind == ROW_AND || kind == ROW_SELECT || kind == ROW_SWAP;
}

void pcf_row_gadgets_free(row_gadgets *rows) {
    for (int kind = 0; kind < ROW_KINDS; kind++)
        for (int length = 1; length <= ROW_BITS; length++)
            free(rows->by_length[kind][length].circuit);
}
