// Wires.
//
// Wires carry no reference counts, which would cost as much as garbling. They are collected
// instead, at safe points: places where every live bit is in a value or is marked by its module.
// When that happens depends on public data alone, so both parties stay in step.
#ifndef PCF_INTERPRETER_WIRES_WIRES_H
#define PCF_INTERPRETER_WIRES_WIRES_H

#include "interpreter/base/heap.h"
#include "libpcf/backend.h"

// Where a secret came from: the index of a parameter plus one, or one of these.
typedef uint8_t origin;
enum { ORIGIN_UNKNOWN = 0, ORIGIN_AT_ALICE = 253, ORIGIN_AT_BOB = 254, ORIGIN_RANDOM = 255 };

// A wire's tag holds, from the top: whether a party knows it, its stage, its level and its origin.
// So one maximum over a call's inputs finds whether it needs care, when it can run, and an input to
// blame. The top bit is free for short-lived use.
enum { TAG_LEVEL = 1 << 8, TAG_STAGE = 1 << 24, TAG_KNOWN = 1 << 30, MAX_STAGE = 63 };

// A wire's state is the pcf_parties that know it, and these. It is all public.
enum {
    WIRE_FED = 1 << 2,             // a party knows it, and the backend has it too,
    WIRE_INPUT = 1 << 3,           // as an input
    WIRE_READY_FOR_ALICE = 1 << 4, // to choose by
    WIRE_READY_FOR_BOB = 1 << 5,
    WIRE_WAS_FACTOR = 1 << 6,
};

static inline bool is_unfed(unsigned state, pcf_parties owner) {
    return (state & (PCF_PARTY_BOTH | WIRE_FED)) == owner;
}

typedef struct wire_run {
    uint32_t first, count;
} wire_run;

typedef struct wires {
    ARRAY(uint32_t) tags; // one for each wire number in use or free
    wire_run current;     // being handed out
    wire_run singles;     // for lone bits, which would put the runs of words out of step
    ARRAY(wire_run) free;
    size_t next_free;
    uint8_t *marks;            // during a collection
    int64_t allowance;         // wires to hand out before the next collection
    int64_t allowance_at_loop; // when a loop last started

    // Unless the mode is WORK_GATES.
    ARRAY(uint8_t) states;
    ARRAY(uint8_t) clear;  // the values of those that a party here knows
    ARRAY(uint64_t) slots; // of a private call
} wires;

void pcf_wires_start(machine *m);
void pcf_new_wires(machine *m, pcf_bit *bits, size_t count, uint32_t tag);
void pcf_mark(machine *m, const pcf_bit *bits, size_t count);
void pcf_collect_wires(machine *m);

// At a safe point where a loop starts. Collects now if the loop would otherwise be cut short, going
// by the last one. The rows of a table then lie side by side in a window, and run together.
void pcf_collect_before_loop(machine *m);

// `marks` lasts from the first of these to the second. The first returns how many places it had to
// look in. Away from a safe point it misses the bits that an instruction is working on.
size_t pcf_mark_live_wires(machine *m);
void pcf_drop_marks(machine *m);

// Clears the `field` of every tag.
void pcf_clear_tags(machine *m, uint32_t field);

origin pcf_origin_of(const machine *m, const pcf_bit *bits, size_t count);

#endif
