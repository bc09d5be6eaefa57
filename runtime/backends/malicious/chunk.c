#include "runtime/backends/malicious/chunk.h"

#include "runtime/base/failure.h"
#include "runtime/base/parallel.h"

#include <stdlib.h>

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
    pcf_buffer_free(&chunk->slots);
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
    chunk->gate_count = chunk->step_count = chunk->and_count = 0;
    chunk->input_counts[0] = chunk->input_counts[1] = 0;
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

pcf_status pcf_chunk_add_inputs(pcf_chunk *chunk, pcf_parties owner, const pcf_bit *bits,
                                size_t count, const uint8_t *values, pcf_error *error) {
    size_t *counts = chunk->input_counts, party = owner == PCF_PARTY_BOB;
    for (size_t i = 0; i < count; i++) {
        PCF_TRY(make_room(chunk, counts[0] + counts[1] == PCF_CHUNK_INPUTS, error));
        pcf_chunk_step *step = last_step(chunk);
        (step->xor_count + step->and_count > 0 ? start_step(chunk) : step)->input_count++;
        if (values) chunk->own_inputs[counts[party]] = values[i / 8] >> i % 8 & 1;
        chunk->gates[chunk->gate_count++] =
            (pcf_gate){(pcf_bit)party, (pcf_bit)counts[party]++, bits[i]};
    }
    return PCF_OK;
}

static inline pcf_status add_xor(pcf_chunk *chunk, pcf_gate gate, pcf_error *error) {
    PCF_TRY(make_room(chunk, false, error));
    pcf_chunk_step *step = last_step(chunk);
    (step->and_count > 0 ? start_step(chunk) : step)->xor_count++;
    chunk->gates[chunk->gate_count++] =
        (pcf_gate){gate.left ^ (gate.right & 1), gate.right & ~1U, gate.out};
    return PCF_OK;
}

static inline pcf_status add_and(pcf_chunk *chunk, pcf_gate gate, pcf_error *error) {
    PCF_TRY(make_room(chunk, chunk->and_count == chunk->most_ands, error));
    pcf_chunk_step *step = last_step(chunk);
    bool joins =
        step->and_count == 0 || (chunk->step_takes_ands && step->and_count < PCF_MOST_STEP_ANDS);
    (joins ? step : start_step(chunk))->and_count++;
    chunk->step_takes_ands = true;
    chunk->and_count++;
    chunk->gates[chunk->gate_count++] = gate;
    return PCF_OK;
}

// One call of a gadget. An input is read from its wire until its slot is written.
typedef struct lane {
    pcf_bit *slots;
    pcf_bit first_place;
} lane;

static inline pcf_gate rename_gate(lane call, pcf_gate gate) {
    pcf_gate renamed = {call.slots[pcf_bit_wire(gate.left)] ^ (gate.left & 1),
                        call.slots[pcf_bit_wire(gate.right)] ^ (gate.right & 1),
                        call.first_place + gate.out};
    call.slots[pcf_bit_wire(gate.out)] = renamed.out;
    return renamed;
}

static pcf_status add_calls(pcf_chunk *chunk, const pcf_gadget *gadget, const pcf_bit *const *calls,
                            size_t count, pcf_error *error) {
    lane lanes[MOST_LANES];
    for (size_t i = 0; i < count; i++) {
        size_t first = i * gadget->slot_count;
        lanes[i] = (lane){(pcf_bit *)chunk->slots.bytes + first,
                          (pcf_bit)(chunk->wire_count + first) << 1};
        memcpy(lanes[i].slots, calls[i], gadget->input_count * sizeof(pcf_bit));
    }
    const pcf_gate *gates = gadget->gates;
    for (const pcf_step *step = gadget->steps; step < gadget->steps + gadget->step_count; step++) {
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < step->xor_count; k++)
                PCF_TRY(add_xor(chunk, rename_gate(lanes[i], gates[k]), error));
        gates += step->xor_count;
        chunk->step_takes_ands = false;
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < step->and_count; k++)
                PCF_TRY(add_and(chunk, rename_gate(lanes[i], gates[k]), error));
        gates += step->and_count;
    }
    for (size_t i = 0; i < count; i++) {
        const pcf_bit *outputs = calls[i] + gadget->input_count;
        for (size_t k = 0; k < gadget->output_count; k++)
            PCF_TRY(add_xor(
                chunk, (pcf_gate){lanes[i].slots[gadget->output_slots[k]], 0, outputs[k]}, error));
    }
    return PCF_OK;
}

pcf_status pcf_chunk_add_batch(pcf_chunk *chunk, const pcf_batch *batch, pcf_error *error) {
    const pcf_gadget *gadget = batch->gadget;
    size_t lanes = pcf_smaller(SLOT_BUDGET / (gadget->slot_count + 1) + 1, MOST_LANES);
    size_t slot_count = pcf_smaller(lanes, batch->call_count) * gadget->slot_count;
    PCF_TRY(pcf_buffer_reserve(&chunk->slots, (slot_count + 1) * sizeof(pcf_bit), error));
    need_places(chunk, chunk->wire_count + slot_count);
    for (size_t first = 0; first < batch->call_count; first += lanes)
        PCF_TRY(add_calls(chunk, gadget, batch->calls + first,
                          pcf_smaller(batch->call_count - first, lanes), error));
    return PCF_OK;
}
