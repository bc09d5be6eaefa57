// Writes the inputs of a row gadget's call, and finds on the way where they would fold.
#ifndef PCF_INTERPRETER_WIRES_ROW_CALLS_H
#define PCF_INTERPRETER_WIRES_ROW_CALLS_H

#include "interpreter/wires/emitter.h"
#include "interpreter/wires/numbers.h"

ALWAYS_INLINE gadget *row_gadget(machine *m, row_kind kind, uint32_t length) {
    gadget *callee = &emitter_of(m)->rows.by_length[kind][length];
    if (!callee->circuit) pcf_make_row_gadget(m, kind, length, callee);
    return callee;
}

ALWAYS_INLINE uint32_t public_lanes(lanes bits) {
    return zero_lanes(bits >> 1);
}

ALWAYS_INLINE uint32_t same_wire_lanes(lanes a, lanes b) {
    return public_lanes(a ^ b);
}

typedef struct row_pair {
    pcf_number a, b;
    pcf_bit invert_b; // 0 or 1
} row_pair;

ALWAYS_INLINE uint32_t folding_lanes(row_kind kind, lanes x, lanes y, pcf_bit extra) {
    const lanes x_wires = x >> 1, y_wires = y >> 1, extra_wire = all_lanes(pcf_bit_wire(extra));
    if (kind == ROW_ADD_OR_SUBTRACT)
        return set_lanes((lanes)((y_wires == 0) | (y_wires == extra_wire)));
    lanes folds = (lanes)(x_wires == y_wires);
    if (kind == ROW_XOR || kind == ROW_SELECT || kind == ROW_SWAP)
        folds |= (lanes)((x_wires == extra_wire) | (y_wires == extra_wire));
    return set_lanes(folds);
}

// Writes the positions from `first` on, and returns how many come before the first that may fold.
// Lanes spill past the end of each row, so the last go first.
ALWAYS_INLINE uint32_t write_rows(pcf_bit *inputs, row_kind kind, row_pair rows, uint32_t first,
                                  uint32_t length, pcf_bit extra) {
    uint64_t folds = 0;
#pragma GCC unroll 1
    for (size_t end = (length + LANES - 1) / LANES * LANES; end > 0; end -= LANES) {
        const size_t i = end - LANES;
        const lanes x = number_lanes(rows.a, first + i);
        const lanes y =
            has_one_row(kind) ? (lanes){0} : number_lanes(rows.b, first + i) ^ rows.invert_b;
        store_lanes(inputs + i, x);
        if (!has_one_row(kind)) store_lanes(inputs + length + i, y);
        folds = folds << LANES | folding_lanes(kind, x, y, extra);
    }
    inputs[has_one_row(kind) ? length : 2 * length] = extra;
    return folds ? MIN((uint32_t)__builtin_ctzll(folds), length) : length;
}

// Calls a gadget of two rows, if each is a run and so nothing can fold. False otherwise.
ALWAYS_INLINE bool call_on_runs(machine *m, gadget *callee, pcf_number a, pcf_number b,
                                size_t length, pcf_bit extra, pcf_bit *results) {
    const uint32_t x = pcf_bit_wire(a.bits[0]), y = pcf_bit_wire(b.bits[0]),
                   z = pcf_bit_wire(extra);
    if (length < LANES || length > MIN(a.count, b.count) || x == 0 || y == 0 || x == y ||
        z - x < length || z - y < length || !is_run(m, a.bits, length) ||
        !is_run(m, b.bits, length))
        return false;
    pcf_bit *inputs = begin_call(m, callee);
    copy_items(inputs, a.bits, length);
    copy_items(inputs + length, b.bits, length);
    inputs[2 * length] = extra;
    const uint32_t *tags = emitter_of(m)->wires.tags.items;
    pcf_finish_tagged_call(m, callee, MAX(MAX(tags[x], tags[y]), tags[z]), results);
    return true;
}

#endif
