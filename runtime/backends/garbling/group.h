// Moves and XORs labels for the kernel: between wires and slots, and from slot to slot.
#ifndef PCF_RUNTIME_BACKENDS_GARBLING_GROUP_H
#define PCF_RUNTIME_BACKENDS_GARBLING_GROUP_H

#include "runtime/backends/garbling/gate.h"

enum {
    CACHE_LINE = 64,
    MAX_PREFETCHED_BITS = 256, // of one call; more would crowd the cache
};

// Calls that run together. Each slot has `lanes` labels, a constant, of which `count` are used.
typedef struct group {
    const pcf_bit *const *calls;
    size_t count, lanes;
    pcf_block128 *slots;
} group;

INLINE size_t at_most(size_t count, size_t limit) {
    return count < limit ? count : limit;
}

INLINE pcf_block128 negation_of(const pcf_engine *engine, pcf_bit bit) {
    return engine->offsets[bit & 1];
}

// The label of a bit that is not negated, where each wire or slot has `lanes` labels. Leaving the
// bit doubled saves a shift.
INLINE pcf_block128 *plain_label(pcf_block128 *labels, size_t lanes, pcf_bit bit) {
    return (pcf_block128 *)((uint8_t *)labels + bit * lanes * (sizeof *labels / 2));
}

INLINE pcf_block128 input_label(const pcf_engine *engine, mode how, pcf_block128 *labels,
                                pcf_bit bit) {
    pcf_block128 label = *plain_label(labels, 1, bit & ~1U);
    return how.garbles ? label ^ negation_of(engine, bit) : label;
}

// A vector of a slot's labels, from `lane` on. The bit is not negated.
INLINE vector read_slot(group calls, pcf_bit bit, size_t lane) {
    return load_blocks(plain_label(calls.slots, calls.lanes, bit) + lane,
                       at_most(calls.lanes, WIDTH));
}

INLINE void write_slot(group calls, pcf_bit bit, size_t lane, vector labels) {
    store_blocks(plain_label(calls.slots, calls.lanes, bit) + lane, at_most(calls.lanes, WIDTH),
                 labels);
}

INLINE void xor_lanes(group calls, pcf_gate gate) {
    UNROLL for (size_t lane = 0; lane < calls.lanes; lane += WIDTH)
        write_slot(calls, gate.out, lane,
                   read_slot(calls, gate.left, lane) ^ read_slot(calls, gate.right, lane));
}

INLINE size_t prefetched_bits(const pcf_gadget *gadget) {
    return at_most(gadget->input_count + gadget->output_count, MAX_PREFETCHED_BITS);
}

// Sends for the lists of a group of calls. They were written long ago, and not in this order.
INLINE void prefetch_lists(const pcf_batch *batch, size_t first) {
    size_t size = prefetched_bits(batch->gadget) * sizeof(pcf_bit);
    for (size_t i = first; i < at_most(batch->call_count, first + PCF_MAX_LANES); i++) {
        const uint8_t *list = (const uint8_t *)batch->calls[i];
        for (size_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch(list + at);
        __builtin_prefetch(list + size);
    }
}

// Sends for their labels. A list's wires are mostly consecutive, so a sample finds most lines.
INLINE void prefetch_labels(const pcf_engine *engine, const pcf_batch *batch, size_t first) {
    size_t count = prefetched_bits(batch->gadget);
    for (size_t i = first; i < at_most(batch->call_count, first + PCF_MAX_LANES); i++)
        for (size_t at = 0; at < count; at += CACHE_LINE / sizeof *engine->labels)
            __builtin_prefetch(plain_label(engine->labels, 1, batch->calls[i][at]));
}

// The labels of one input of each listed call.
INLINE vector gather_plain(const pcf_engine *engine, const pcf_bit *const *listed, size_t width,
                           size_t input) {
    pcf_block128 labels[WIDTH] = {0};
    UNROLL for (size_t i = 0; i < width; i++) labels[i] =
        *plain_label(engine->labels, 1, listed[i][input] & ~1U);
    return join(labels);
}

// Gathers four inputs of each call, whose negations then fill one vector.
INLINE void gather_four(const pcf_engine *engine, mode how, group calls,
                        const pcf_bit *const *listed, size_t first, size_t input) {
    const size_t width = at_most(calls.lanes, WIDTH);
    pcf_block128 bits[WIDTH] = {0};
    UNROLL for (size_t i = 0; i < width; i++) bits[i] = pcf_block_load(listed[i] + input);
    vector negations[4];
    spread_words(-((word_vector)join(bits) & 1), negations);
    const vector offset = repeat(engine->offsets[1]);
    vector labels[4];
    UNROLL for (size_t k = 0; k < 4; k++) labels[k] =
        gather_plain(engine, listed, width, input + k);
    UNROLL for (size_t k = 0; k < 4; k++)
        store_blocks(calls.slots + (input + k) * calls.lanes + first, width,
                     how.garbles ? labels[k] ^ (negations[k] & offset) : labels[k]);
}

// Spare lanes repeat the last call.
INLINE void gather_inputs(pcf_engine *engine, mode how, pcf_gadget gadget, group calls) {
    pcf_block128 *wires = engine->labels;
    size_t width = at_most(calls.lanes, WIDTH);
    for (size_t first = 0; first < calls.count; first += WIDTH) {
        const pcf_bit *listed[WIDTH];
        UNROLL for (size_t i = 0; i < width; i++) listed[i] =
            calls.calls[at_most(first + i, calls.count - 1)];
        size_t input = 0;
        for (; input + 4 <= gadget.input_count; input += 4)
            gather_four(engine, how, calls, listed, first, input);
        for (; input < gadget.input_count; input++) {
            pcf_block128 labels[WIDTH] = {0};
            UNROLL for (size_t i = 0; i < width; i++) labels[i] =
                input_label(engine, how, wires, listed[i][input]);
            store_blocks(calls.slots + input * calls.lanes + first, width, join(labels));
        }
    }
}

INLINE void scatter_outputs(pcf_engine *engine, pcf_gadget gadget, group calls) {
    pcf_block128 *wires = engine->labels;
    for (size_t lane = 0; lane < calls.count; lane++) {
        const pcf_bit *outputs = calls.calls[lane] + gadget.input_count;
        for (size_t i = 0; i < gadget.output_count; i++)
            *plain_label(wires, 1, outputs[i]) =
                calls.slots[gadget.output_slots[i] * calls.lanes + lane];
    }
}

// Whether output i is just input i XOR input n + i, as the builder lays that out.
INLINE bool is_xor_row(const pcf_gadget *gadget) {
    uint32_t length = gadget->xor_count;
    if (gadget->and_count > 0 || gadget->output_count != length) return false;
    for (uint32_t i = 0; i < length; i++) {
        pcf_gate gate = gadget->gates[i];
        if (gate.left != 2 * (length + i) || gate.right != 2 * i || gate.out != 2 * i ||
            gadget->output_slots[i] != i)
            return false;
    }
    return gadget->input_count == 2 * length;
}

// Runs calls of such a gadget from wires to wires, with no slots.
INLINE void xor_rows(pcf_engine *engine, mode how, size_t length, const pcf_bit *const *calls,
                     size_t count) {
    pcf_block128 *wires = engine->labels;
    for (size_t call = 0; call < count; call++) {
        const pcf_bit *left = calls[call], *right = left + length, *out = right + length;
        for (size_t i = 0; i < length; i++)
            *plain_label(wires, 1, out[i]) =
                *plain_label(wires, 1, left[i] & ~1U) ^
                input_label(engine, how, wires, right[i] ^ (left[i] & 1));
    }
}

#endif
