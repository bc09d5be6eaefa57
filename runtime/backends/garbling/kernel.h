// Runs batches of gadget calls, for each scheme and role. Each path includes this once.
//
// A batch is cut into groups of calls. A group runs its gadget gate by gate, and each gate call by
// call, which fixes the order of the tables and tweaks whatever the vector width. A group of
// several calls gives each one a lane of every slot. A lone call fills its vectors with the
// independent ANDs of a step instead.
//
// The spare blocks of a vector hold leftovers. Their tables land beyond the window's `next`, where
// they are overwritten or never sent.
#ifndef PCF_RUNTIME_BACKENDS_GARBLING_KERNEL_H
#define PCF_RUNTIME_BACKENDS_GARBLING_KERNEL_H

#include "runtime/backends/garbling/ferret_kernel.h"
#include "runtime/backends/garbling/group.h"
#include "runtime/backends/garbling/half_gates_and.h"
#include "runtime/backends/garbling/row_adder.h"
#include "runtime/backends/garbling/three_halves_and.h"
#include "runtime/base/failure.h"

_Static_assert(2 * sizeof(vector) <= PCF_WINDOW_SLACK, "spare tables must fit the buffer");
_Static_assert(PCF_RUN_ALIGNMENT % WIDTH == 0, "a vector's keys must lie together");

// A vector of ANDs

static __attribute__((noinline)) pcf_status prepare(pcf_engine *engine, bool garbles, size_t size,
                                                    pcf_error *error) {
    if (engine->and_number >= engine->keys_end) {
        const uint64_t first = engine->and_number / PCF_KEYS_AHEAD * PCF_KEYS_AHEAD;
        if (engine->scheme == PCF_THREE_HALVES && garbles) PCF_TRY(draw_coins(engine, error));
        expand_keys(engine, first);
        engine->keys_end = first + PCF_KEYS_AHEAD;
    }
    if (pcf_window_size(engine->tables) >= size) return PCF_OK;
    return garbles ? pcf_channel_flush(engine->channel, error)
                   : pcf_channel_fill(engine->channel, size, error);
}

// Whether the keys, and the room or the tables, are there for the next `count` ANDs.
INLINE bool is_ready(const pcf_engine *engine, mode how, size_t count) {
    return __builtin_expect(engine->and_number + (size_t)(how.vectors - 1) * WIDTH <
                                    engine->keys_end &&
                                pcf_window_size(engine->tables) >= count * table_size(how),
                            1);
}

INLINE pcf_status await_gates(pcf_engine *engine, mode how, size_t count, pcf_error *error) {
    return is_ready(engine, how, count)
               ? PCF_OK
               : prepare(engine, how.garbles, count * table_size(how), error);
}

// Whether two vectors of the `count` ANDs that are left can run together. The AES of one has too
// few blocks to hide the latency of its rounds, which costs the narrow paths a fifth of their
// speed.
INLINE bool can_pair(const pcf_engine *engine, mode how, size_t count) {
    return how.scheme == PCF_HALF_GATES && how.kind == WHOLE && count > WIDTH &&
           is_ready(engine, how, at_most(count, (size_t)2 * WIDTH));
}

// Runs the ANDs in the first `count` blocks of the mode's vectors, once they are ready.
INLINE pcf_status run_gates(pcf_engine *engine, mode how, size_t count, const operand *a,
                            const operand *b, vector *out, pcf_error *error) {
    bool has_run = false;
    if (how.kind != WHOLE)
        has_run = how.garbles ? garble_one_half(engine, how, *a, *b, out)
                              : evaluate_one_half(engine, how, a->labels, b->labels, out);
    else if (how.scheme == PCF_HALF_GATES)
        has_run = run_half_gates(engine, how, a, b, out);
    else
        has_run = how.garbles ? garble_three_halves(engine, how, *a, *b, out)
                              : evaluate_three_halves(engine, how, a->labels, b->labels, out);
    if (!has_run) return pcf_fail_openssl(error, "run AES");
    engine->and_number += (size_t)how.vectors * WIDTH;
    engine->tables->next += count * table_size(how);
    return PCF_OK;
}

// Skips numbers after a run of ANDs, so that every path has used as many as the widest.
INLINE void end_run(pcf_engine *engine) {
    if (WIDTH < PCF_RUN_ALIGNMENT) engine->and_number += -engine->and_number % PCF_RUN_ALIGNMENT;
}

// A step's ANDs

// Several gates of a lone call, or one gate of every call in a group.
typedef struct and_run {
    const pcf_gate *gates;
    size_t count;
} and_run;

// An input of the vector of ANDs from `first` on. A lone call's spare blocks repeat its last
// gate's.
INLINE operand read_input(const pcf_engine *engine, mode how, group calls, and_run run,
                          size_t first, bool is_right) {
    if (calls.lanes > 1) {
        const pcf_bit bit = is_right ? run.gates->right : run.gates->left;
        return (operand){.labels = read_slot(calls, bit & ~1U, first),
                         .negation = repeat(negation_of(engine, bit))};
    }
    pcf_block128 labels[WIDTH];
    UNROLL for (size_t i = 0; i < WIDTH; i++) {
        const pcf_gate *gate = &run.gates[at_most(first + i, run.count - 1)];
        labels[i] = input_label(engine, how, calls.slots, is_right ? gate->right : gate->left);
    }
    return (operand){.labels = join(labels)};
}

INLINE void write_output(group calls, and_run run, size_t first, vector out) {
    if (calls.lanes > 1) {
        write_slot(calls, run.gates->out, first, out);
        return;
    }
    pcf_block128 results[WIDTH];
    split(out, results);
    UNROLL for (size_t i = 0; i < WIDTH; i++) {
        if (first + i < run.count)
            *plain_label(calls.slots, 1, run.gates[first + i].out) = results[i];
    }
}

// As many of a run's ANDs, from `first` on, as the mode's vectors hold.
INLINE pcf_status and_some(pcf_engine *engine, mode how, group calls, and_run run, size_t first,
                           pcf_error *error) {
    operand a[MAX_VECTORS], b[MAX_VECTORS];
    vector out[MAX_VECTORS] = {{0}};
    UNROLL for (size_t i = 0; i < how.vectors; i++) {
        a[i] = read_input(engine, how, calls, run, first + i * WIDTH, false);
        b[i] = read_input(engine, how, calls, run, first + i * WIDTH, true);
    }
    const size_t count = at_most(run.count - first, (size_t)how.vectors * WIDTH);
    PCF_TRY(run_gates(engine, how, count, a, b, out, error));
    UNROLL for (size_t i = 0; i < how.vectors; i++)
        write_output(calls, run, first + i * WIDTH, out[i]);
    return PCF_OK;
}

INLINE pcf_status run_ands(pcf_engine *engine, mode how, group calls, const pcf_gate *gates,
                           size_t count, pcf_error *error) {
    mode paired = how;
    paired.vectors = 2;
    for (size_t i = 0; i < count; i += calls.lanes == 1 ? count : 1) {
        const pcf_gate gate = gates[i]; // a copy, which no store can change
        const and_run run = calls.lanes == 1 ? (and_run){gates, count}
                                             : (and_run){&gate, at_most(calls.count, calls.lanes)};
        for (size_t first = 0; first < run.count; first += WIDTH) {
            if (WIDTH < 4 && can_pair(engine, paired, run.count - first)) {
                PCF_TRY(and_some(engine, paired, calls, run, first, error));
                first += WIDTH;
            } else {
                PCF_TRY(await_gates(engine, how, at_most(run.count - first, WIDTH), error));
                PCF_TRY(and_some(engine, how, calls, run, first, error));
            }
        }
        end_run(engine);
    }
    return PCF_OK;
}

// The ANDs of a step, of which the last may be halves.
INLINE pcf_status run_each_kind(pcf_engine *engine, mode how, group calls, const pcf_gate *gates,
                                size_t count, pcf_halves halves, pcf_error *error) {
    const size_t counts[] = {count - halves.alice - halves.bob - halves.bob_negated, halves.alice,
                             halves.bob, halves.bob_negated};
    UNROLL for (and_kind kind = WHOLE; kind <= BOB_NEGATED_HALF; kind++) {
        how.kind = (uint8_t)kind;
        PCF_TRY(run_ands(engine, how, calls, gates, counts[kind], error));
        gates += counts[kind];
    }
    return PCF_OK;
}

// Carry chains, in a group that fits one vector
//
// A chain is bound by latency, and a label that goes through memory comes back only after several
// cycles. So the labels that lead from one AND to the next stay in registers too.

// The output of the last step's only AND.
typedef struct held_slot {
    pcf_bit bit; // PCF_NONE if none is held
    vector labels;
} held_slot;

INLINE bool reads(pcf_gate gate, pcf_bit bit) {
    return gate.left == bit || gate.right == bit;
}

// Runs a gate that reads `bit`, whose labels are `early` XOR `late`. Gives the early part of its
// own.
INLINE vector xor_held(group calls, pcf_gate gate, pcf_bit bit, vector early, vector late) {
    early = settled(early ^ read_slot(calls, gate.left ^ gate.right ^ bit, 0));
    write_slot(calls, gate.out, 0, early ^ late);
    return early;
}

// Whether a step starts as an adder's does: it makes a carry from `held`, and two labels from that.
INLINE bool starts_with_carry(const pcf_gate *xors, size_t count, pcf_bit held) {
    return count >= 3 && reads(xors[0], held) && reads(xors[1], xors[0].out) &&
           reads(xors[2], xors[0].out) && xors[1].out != xors[0].out && xors[1].out != xors[2].out;
}

INLINE bool is_link(mode how, pcf_gadget gadget, const pcf_step *step) {
    if (!how.has_halves) return step->and_count == 1;
    const pcf_halves halves = gadget.halves[step - gadget.steps];
    return step->and_count == 1 && halves.alice + halves.bob + halves.bob_negated == 0;
}

// A step with one whole AND, which follows its `count` XORs.
INLINE pcf_status run_link(pcf_engine *engine, mode how, group calls, const pcf_gate *xors,
                           size_t count, held_slot *held, pcf_error *error) {
    if (!is_ready(engine, how, calls.count)) {
        PCF_TRY(prepare(engine, how.garbles, calls.count * table_size(how), error));
        *held = (held_slot){.bit = PCF_NONE}; // or it would be saved around the call in every step
    }
    const pcf_gate *end = xors + count, gate = *end;
    vector left = {0}, right = {0}, late = held->labels;
    pcf_bit left_bit = PCF_NONE, right_bit = PCF_NONE;
    if (starts_with_carry(xors, count, held->bit)) {
        const vector carry = xor_held(calls, xors[0], held->bit, (vector){0}, late);
        left = xor_held(calls, xors[1], xors[0].out, carry, late);
        right = xor_held(calls, xors[2], xors[0].out, carry, late);
        left_bit = xors[1].out;
        right_bit = xors[2].out;
        xors += 3;
    }
    for (; xors < end; xors++) {
        if (__builtin_expect(xors->out == left_bit || xors->out == right_bit, 0))
            left_bit = PCF_NONE;
        xor_lanes(calls, *xors);
    }
    if (__builtin_expect(left_bit != (gate.left & ~1U) || right_bit != (gate.right & ~1U), 0)) {
        left = read_slot(calls, gate.left & ~1U, 0);
        right = read_slot(calls, gate.right & ~1U, 0);
        late = (vector){0};
    }
    how.width = calls.lanes;
    how.is_link = true;
    held->bit = gate.out;
    const operand a = {left ^ late, repeat(negation_of(engine, gate.left)), left, late};
    const operand b = {right ^ late, repeat(negation_of(engine, gate.right)), right, late};
    PCF_TRY(run_gates(engine, how, calls.count, &a, &b, &held->labels, error));
    write_slot(calls, gate.out, 0, held->labels);
    end_run(engine);
    return PCF_OK;
}

// Groups

INLINE pcf_status run_group(pcf_engine *engine, mode how, pcf_gadget gadget, group calls,
                            pcf_error *error) {
    gather_inputs(engine, how, gadget, calls);
    const pcf_gate *gate = gadget.gates;
    for (const pcf_step *step = gadget.steps, *end = step + gadget.step_count; step < end;) {
        if (calls.lanes <= WIDTH && is_link(how, gadget, step)) {
            held_slot held = {.bit = PCF_NONE};
            for (; step < end && is_link(how, gadget, step); gate += step++->xor_count + 1)
                PCF_TRY(run_link(engine, how, calls, gate, step->xor_count, &held, error));
            continue;
        }
        for (const pcf_gate *ands = gate + step->xor_count; gate < ands; gate++)
            xor_lanes(calls, *gate);
        PCF_TRY(how.has_halves ? run_each_kind(engine, how, calls, gate, step->and_count,
                                               gadget.halves[step - gadget.steps], error)
                               : run_ands(engine, how, calls, gate, step->and_count, error));
        gate += step++->and_count;
    }
    scatter_outputs(engine, gadget, calls);
    return PCF_OK;
}

INLINE size_t lanes_for(size_t call_count) {
    if (call_count == 1) return 1;
    if (call_count <= 4) return 4;
    return call_count <= 8 ? 8 : PCF_MAX_LANES;
}

INLINE pcf_status run_calls(pcf_engine *engine, mode how, const pcf_gadget *gadget,
                            const pcf_bit *const *calls, size_t count, pcf_error *error) {
    size_t lanes = lanes_for(count);
    if (gadget->slot_count * lanes > engine->slot_capacity)
        PCF_TRY(pcf_engine_grow_slots(engine, gadget->slot_count * lanes, error));
    pcf_block128 *slots = engine->slots;
    switch (lanes) {
    case 1: return run_group(engine, how, *gadget, (group){calls, 1, 1, slots}, error);
    case 4: return run_group(engine, how, *gadget, (group){calls, count, 4, slots}, error);
    case 8: return run_group(engine, how, *gadget, (group){calls, count, 8, slots}, error);
    default:
        return run_group(engine, how, *gadget, (group){calls, count, PCF_MAX_LANES, slots}, error);
    }
}

// Batches

// This is part of the protocol, because it decides the order of the tables.
INLINE size_t largest_group(const pcf_gadget *gadget) {
    for (size_t lanes = PCF_MAX_LANES; lanes >= 4; lanes /= 2)
        if (gadget->slot_count * lanes <= PCF_SLOT_BUDGET) return lanes;
    return 1;
}

INLINE pcf_status run_level(pcf_engine *engine, mode how, const pcf_batch *batches, size_t count,
                            pcf_error *error) {
    for (const pcf_batch *batch = batches; batch < batches + count; batch++) {
        size_t size = largest_group(batch->gadget);
        bool only_xors = is_xor_row(batch->gadget);
        for (size_t first = 0; first < batch->call_count; first += size) {
            size_t call_count = at_most(batch->call_count - first, size);
            if (first + size < batch->call_count) {
                prefetch_labels(engine, batch, first + size);
                prefetch_lists(batch, first + 2 * size);
            }
            if (only_xors)
                xor_rows(engine, how, batch->gadget->xor_count, batch->calls + first, call_count);
            else
                PCF_TRY(
                    run_calls(engine, how, batch->gadget, batch->calls + first, call_count, error));
        }
    }
    return PCF_OK;
}

#define DEFINE_KERNEL(name, scheme, garbles, has_halves)                                           \
    static __attribute__((noinline)) pcf_status name(pcf_engine *engine, const pcf_batch *batches, \
                                                     size_t count, pcf_error *error) {             \
        return run_level(engine, (mode){scheme, garbles, has_halves, false, WHOLE, 1, WIDTH},      \
                         batches, count, error);                                                   \
    }

DEFINE_KERNEL(garble_wholes, PCF_HALF_GATES, true, false)
DEFINE_KERNEL(evaluate_wholes, PCF_HALF_GATES, false, false)
DEFINE_KERNEL(garble_with_halves, PCF_HALF_GATES, true, true)
DEFINE_KERNEL(evaluate_with_halves, PCF_HALF_GATES, false, true)
DEFINE_KERNEL(three_halves_garbler, PCF_THREE_HALVES, true, false)
DEFINE_KERNEL(three_halves_evaluator, PCF_THREE_HALVES, false, false)

// Gadgets without halves run in code that knows nothing of them, and so pay nothing.
INLINE pcf_status run_stretches(pcf_engine *engine, pcf_kernel plain, pcf_kernel with_halves,
                                const pcf_batch *batches, size_t count, pcf_error *error) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool is_plain = !batches[end++].gadget->halves;
        while (end < count && (batches[end].gadget->halves == NULL) == is_plain) end++;
        PCF_TRY((is_plain ? plain : with_halves)(engine, batches + first, end - first, error));
    }
    return PCF_OK;
}

static pcf_status half_gates_garbler(pcf_engine *engine, const pcf_batch *batches, size_t count,
                                     pcf_error *error) {
    return run_stretches(engine, garble_wholes, garble_with_halves, batches, count, error);
}

static pcf_status half_gates_evaluator(pcf_engine *engine, const pcf_batch *batches, size_t count,
                                       pcf_error *error) {
    return run_stretches(engine, evaluate_wholes, evaluate_with_halves, batches, count, error);
}

// The rest of a pcf_path, after its name.
#define KERNELS                                                                                    \
    .garble = {half_gates_garbler, three_halves_garbler},                                          \
    .evaluate = {half_gates_evaluator, three_halves_evaluator}, .hash = hash_rows,                 \
    .add_streams = add_streams, .add_rows = add_rows, .ferret = {grow_half_tree, encode_leaves}

#endif
