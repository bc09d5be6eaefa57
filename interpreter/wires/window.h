// The window in which gadget calls wait for the backend.
#ifndef PCF_INTERPRETER_WIRES_WINDOW_H
#define PCF_INTERPRETER_WIRES_WINDOW_H

#include "interpreter/base/heap.h"
#include "interpreter/gadgets/builder.h"

enum { WINDOW_CALLS = 1 << 15, WINDOW_OPERANDS = 3 << 18, WINDOW_LEVELS = 1 << 15 };

// After each stretch of this many operands, a window may be run before it is full: if it has this
// many calls to a level, which fill the backend's pipelines.
enum { LOOK_OPERANDS = 1 << 15, AMPLE_WIDTH = 16 };

// Where layers of ANDs take rounds, each window costs its whole depth. So one that fills grows to
// this size, which the small wires of such a backend leave room for.
enum { WIDE_WINDOW_CALLS = 1 << 18, WIDE_WINDOW_OPERANDS = 1 << 22 };

// There levels also tell the time. Each layer has several: calls with no ANDs take the first in
// turn, and all stay in the last but one, in the order that they came. Calls with ANDs start in the
// last. Past TIMED_LEVELS every call takes one, so that a deep window can go on.
enum { LEVELS_PER_LAYER = 8, TIMED_LEVELS = WINDOW_LEVELS / 2 };

static inline bool is_serial_level(uint32_t level) {
    return level % LEVELS_PER_LAYER == LEVELS_PER_LAYER - 2 && level < TIMED_LEVELS;
}

// A circuit, with what the window needs to group its calls.
typedef struct gadget {
    pcf_circuit *circuit;
    uint64_t window; // the last that it was called in
    uint32_t group;  // in that window
    uint32_t input_count, output_count;
    uint32_t layers;          // of ANDs
    bool is_direct;           // its results are its outputs,
    uint32_t negated_results; // but for these

    // See halves.h.
    bool may_have_halves;
    uint32_t row_length; // of a row gadget, and otherwise 0
    uint32_t half_count;
    struct variant *variants;
} gadget;

typedef struct waiting_call {
    uint32_t operands : 24; // index of the first
    uint32_t stage : 8;
    uint16_t group, level;
} waiting_call;

typedef struct window {
    uint64_t number;
    uint32_t ready_tag; // wires of this level or below have been given to the backend
    uint32_t level_count;
    uint32_t reserved_wires;
    uint32_t most_calls; // 0 once it has run out of levels or groups
    uint32_t most_operands, next_look;
    bool was_cut_short; // one was, since wires were last collected
    ARRAY(waiting_call) calls;
    ARRAY(pcf_bit) operands;
    ARRAY(const pcf_gadget *) groups;
    ARRAY(uint16_t) leaders; // the group of each level's first call
    // For sorting.
    ARRAY(waiting_call) sorted;
    ARRAY(uint32_t) starts;
    ARRAY(const pcf_bit *) batched_calls;
    ARRAY(pcf_batch) batches;
} window;

// Finishes the builder.
void pcf_make_gadget(machine *m, pcf_builder *builder, const pcf_bit *results, uint32_t count,
                     gadget *made);

// Queues a call, and sets the circuit's results.
void pcf_call(machine *m, gadget *callee, const pcf_bit *inputs, pcf_bit *results);

// The same in two halves: begin_call, in emitter.h, says where to put the inputs.
void pcf_make_room(machine *m, const gadget *callee);
void pcf_finish_call(machine *m, gadget *callee, pcf_bit *results);

// The same for a row gadget, whose long rows mostly have one tag each.
void pcf_finish_row_call(machine *m, gadget *callee, pcf_bit *results);

// For a caller that knows the highest of its inputs' tags.
void pcf_finish_tagged_call(machine *m, gadget *callee, uint32_t tag, pcf_bit *results);

// If the last call is of `old` and gave `output`, which no party knows, it becomes one of `longer`:
// a direct gadget with the same inputs and that first output. Returns the others, or else null.
const pcf_bit *pcf_extend_last_call(machine *m, pcf_bit output, const gadget *old, gadget *longer);

// The parts of pcf_finish_call: the highest tag but for TAG_KNOWN, the call with its outputs, and
// its results.
uint32_t pcf_latest_tag(const machine *m, const pcf_bit *bits, size_t count);
void pcf_queue_call(machine *m, gadget *callee, uint32_t tag);
void pcf_copy_results(const gadget *callee, const pcf_bit *operands, pcf_bit *results);

#endif
