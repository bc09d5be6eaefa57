#include "runtime/backends/malicious/chunk.h"

#include "runtime/base/crypto.h"
#include "runtime/base/failure.h"
#include "runtime/base/parallel.h"

#include <stdlib.h>

#define INLINE static inline __attribute__((always_inline))

// Calls are copied side by side, so that their ANDs can be hashed together.
enum { MOST_LANES = 16, SLOT_BUDGET = 1 << 12 };

pcf_status pcf_chunk_open(pcf_chunk *chunk, pcf_error *error) {
    // Memory that is never touched costs nothing.
    chunk->gates = malloc(PCF_CHUNK_GATES * sizeof *chunk->gates);
    chunk->steps = malloc((PCF_CHUNK_GATES + 1) * sizeof *chunk->steps);
    chunk->own_inputs = malloc(PCF_CHUNK_INPUTS);
    if (!chunk->gates || !chunk->steps || !chunk->own_inputs) return pcf_fail_memory(error);
    pcf_chunk_clear(chunk, chunk->most_ands);
    return PCF_OK;
}

void pcf_chunk_close(pcf_chunk *chunk) {
    free(chunk->gates);
    free(chunk->steps);
    pcf_wipe_and_free(chunk->own_inputs, PCF_CHUNK_INPUTS);
    pcf_room_free(&chunk->slots);
}

static pcf_chunk_step *start_step(pcf_chunk *chunk) {
    chunk->steps[chunk->step_count] = (pcf_chunk_step){0};
    return &chunk->steps[chunk->step_count++];
}

static pcf_chunk_step *last_step(const pcf_chunk *chunk) {
    return &chunk->steps[chunk->step_count - 1];
}

void pcf_chunk_clear(pcf_chunk *chunk, size_t most_ands) {
    chunk->most_ands = most_ands;
    chunk->gate_count = chunk->step_count = chunk->and_count = chunk->recall_count = 0;
    for (size_t party = 0; party < 2; party++)
        chunk->earlier_inputs[party] += chunk->input_counts[party];
    memset(chunk->input_counts, 0, sizeof chunk->input_counts);
    start_step(chunk);
}

static void need_places(pcf_chunk *chunk, size_t count) {
    if (count > chunk->place_count) chunk->place_count = count;
}

// Slots are dead between calls, and a new wire is set before it is read. So it may take their
// place.
void pcf_chunk_reserve(pcf_chunk *chunk, size_t wire_count) {
    chunk->wire_count = wire_count;
    need_places(chunk, wire_count);
}

static pcf_status make_room(pcf_chunk *chunk, bool is_full, pcf_error *error) {
    return is_full || chunk->gate_count == PCF_CHUNK_GATES ? chunk->run(chunk->state, error)
                                                           : PCF_OK;
}

// Says how many of `count` inputs then fit.
static pcf_status make_room_for_inputs(pcf_chunk *chunk, size_t count, size_t *part,
                                       pcf_error *error) {
    PCF_TRY(make_room(chunk, pcf_input_count(chunk) == PCF_CHUNK_INPUTS, error));
    *part = pcf_smaller(pcf_smaller(count, PCF_CHUNK_INPUTS - pcf_input_count(chunk)),
                        PCF_CHUNK_GATES - chunk->gate_count);
    return PCF_OK;
}

static void add_input_gates(pcf_chunk *chunk, size_t source, const pcf_bit *bits, size_t count) {
    pcf_chunk_step *step = last_step(chunk);
    (step->xor_count + step->and_count > 0 ? start_step(chunk) : step)->input_count += count;
    pcf_gate *gates = chunk->gates + chunk->gate_count;
    const size_t first = chunk->input_counts[source];
    for (size_t i = 0; i < count; i++)
        gates[i] = (pcf_gate){(pcf_bit)source, (pcf_bit)(first + i), bits[i]};
    chunk->gate_count += count;
    chunk->input_counts[source] += count;
}

pcf_status pcf_chunk_add_inputs(pcf_chunk *chunk, pcf_parties owner, const pcf_bit *bits,
                                size_t count, const uint8_t *values, pcf_error *error) {
    const size_t party = owner == PCF_PARTY_BOB;
    for (size_t first = 0, part = 0; first < count; first += part) {
        PCF_TRY(make_room_for_inputs(chunk, count - first, &part, error));
        uint8_t *own = chunk->own_inputs + chunk->input_counts[party];
        for (size_t i = first; values && i < first + part; i++) *own++ = values[i / 8] >> i % 8 & 1;
        add_input_gates(chunk, party, bits + first, part);
    }
    return PCF_OK;
}

pcf_status pcf_chunk_add_recall(pcf_chunk *chunk, pcf_parties owner, uint64_t first,
                                const pcf_bit *bits, size_t count, pcf_error *error) {
    const size_t party = owner == PCF_PARTY_BOB;
    if (count > chunk->earlier_inputs[party] + chunk->input_counts[party] ||
        first > chunk->earlier_inputs[party] + chunk->input_counts[party] - count)
        return pcf_fail(error, PCF_BAD_INPUT, "an input is recalled before it has entered");
    for (size_t done = 0, part = 0; done < count; done += part) {
        bool is_too_new = first + count > chunk->earlier_inputs[party];
        PCF_TRY(make_room(chunk, is_too_new || chunk->recall_count == PCF_CHUNK_RECALLS, error));
        PCF_TRY(make_room_for_inputs(chunk, count - done, &part, error));
        chunk->recalls[chunk->recall_count++] = (pcf_recall){party, part, first + done};
        add_input_gates(chunk, PCF_RECALLED, bits + done, part);
    }
    return PCF_OK;
}

// Calls that are copied together. An input is read from its wire until its slot is written.
typedef struct lanes {
    pcf_bit *slots; // by slot and then lane
    size_t count;
    pcf_bit first_place;
} lanes;

// An XOR has its negation on the left.
INLINE pcf_gate rename_gate(lanes calls, pcf_gate gate, size_t lane, bool is_xor) {
    pcf_bit *slots = calls.slots + lane;
    pcf_bit left = slots[pcf_bit_wire(gate.left) * calls.count] ^ (gate.left & 1);
    pcf_bit right = slots[pcf_bit_wire(gate.right) * calls.count] ^ (gate.right & 1);
    size_t slot = pcf_bit_wire(gate.out) * calls.count;
    slots[slot] = calls.first_place + 2 * (pcf_bit)(slot + lane);
    pcf_bit moved = right & is_xor;
    return (pcf_gate){left ^ moved, right ^ moved, slots[slot]};
}

// Starts a step if need be, and says how many of `count` gates of one kind it then takes.
INLINE size_t add_to_step(pcf_chunk *chunk, bool are_xors, size_t count) {
    pcf_chunk_step *step = last_step(chunk);
    bool takes_more = !are_xors && chunk->step_takes_ands && step->and_count < PCF_MOST_STEP_ANDS;
    if (step->and_count > 0 && !takes_more) step = start_step(chunk);
    count = pcf_smaller(count, PCF_CHUNK_GATES - chunk->gate_count);
    if (are_xors) {
        step->xor_count += count;
    } else {
        count = pcf_smaller(pcf_smaller(count, PCF_MOST_STEP_ANDS - step->and_count),
                            chunk->most_ands - chunk->and_count);
        step->and_count += count;
        chunk->and_count += count;
        chunk->step_takes_ands = true;
    }
    chunk->gate_count += count;
    return count;
}

// Copies gates of one kind, each for every lane in turn. A step may end anywhere among them.
INLINE pcf_status add_gates(pcf_chunk *chunk, lanes calls, const pcf_gate *gates, size_t count,
                            bool are_xors, pcf_error *error) {
    for (size_t lane = 0, left = count * calls.count; left > 0;) {
        PCF_TRY(make_room(chunk, !are_xors && chunk->and_count == chunk->most_ands, error));
        pcf_gate *renamed = chunk->gates + chunk->gate_count;
        size_t taken = add_to_step(chunk, are_xors, left);
        for (left -= taken; taken > 0;) {
            const pcf_gate gate = *gates;
            size_t end = calls.count == 1 ? 1 : pcf_smaller(calls.count, lane + taken);
            taken -= end - lane;
#pragma GCC unroll 1
            for (; lane < end; lane++) *renamed++ = rename_gate(calls, gate, lane, are_xors);
            if (lane < calls.count) break;
            lane = 0;
            gates++;
        }
    }
    return PCF_OK;
}

// Each output is copied to its wire by an XOR with 0.
static pcf_status add_outputs(pcf_chunk *chunk, const pcf_gadget *gadget, const pcf_bit *slots,
                              size_t stride, const pcf_bit *outputs, pcf_error *error) {
    for (size_t k = 0; k < gadget->output_count;) {
        PCF_TRY(make_room(chunk, false, error));
        pcf_gate *copy = chunk->gates + chunk->gate_count;
        for (size_t end = k + add_to_step(chunk, true, gadget->output_count - k); k < end; k++)
            *copy++ = (pcf_gate){slots[gadget->output_slots[k] * stride], 0, outputs[k]};
    }
    return PCF_OK;
}

INLINE pcf_status add_calls(pcf_chunk *chunk, const pcf_gadget *gadget, const pcf_bit *const *calls,
                            size_t count, pcf_error *error) {
    const lanes all = {chunk->slots.bytes, count, (pcf_bit)chunk->wire_count << 1};
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < gadget->input_count; k++) all.slots[k * count + i] = calls[i][k];
    const pcf_gate *gates = gadget->gates;
    for (const pcf_step *step = gadget->steps; step < gadget->steps + gadget->step_count; step++) {
        PCF_TRY(add_gates(chunk, all, gates, step->xor_count, true, error));
        gates += step->xor_count;
        chunk->step_takes_ands = false;
        PCF_TRY(add_gates(chunk, all, gates, step->and_count, false, error));
        gates += step->and_count;
    }
    for (size_t i = 0; i < count; i++)
        PCF_TRY(add_outputs(chunk, gadget, all.slots + i, count, calls[i] + gadget->input_count,
                            error));
    return PCF_OK;
}

pcf_status pcf_chunk_add_batch(pcf_chunk *chunk, const pcf_batch *batch, pcf_error *error) {
    const pcf_gadget *gadget = batch->gadget;
    size_t most = pcf_smaller(SLOT_BUDGET / (gadget->slot_count + 1) + 1, MOST_LANES);
    size_t slot_count = pcf_smaller(most, batch->call_count) * gadget->slot_count;
    PCF_TRY(pcf_room_reserve(&chunk->slots, (slot_count + 1) * sizeof(pcf_bit), error));
    need_places(chunk, chunk->wire_count + slot_count);
    for (size_t first = 0; first < batch->call_count; first += most) {
        size_t count = pcf_smaller(batch->call_count - first, most);
        // A lone call is common, and its copy of the code has no lanes.
        PCF_TRY(count == 1 ? add_calls(chunk, gadget, batch->calls + first, 1, error)
                           : add_calls(chunk, gadget, batch->calls + first, count, error));
    }
    return PCF_OK;
}
