// The top layer, and so the whole state of one run.
#ifndef PCF_INTERPRETER_RUN_MACHINE_H
#define PCF_INTERPRETER_RUN_MACHINE_H

#include "interpreter/base/interrupt.h"
#include "interpreter/code/code_cache.h"
#include "interpreter/run/loops.h"
#include "interpreter/run/paths.h"
#include "interpreter/run/sites.h"

typedef struct frame {
    const code *code;
    const instruction *call; // that it is making
    size_t register_base, loop_base, stack_base, waiting_base;
    uint64_t serial_at_entry; // later objects are its own, or its callees'
    uint64_t secret_depth;
    path_condition condition; // at its entry
    uint32_t first_waiting;   // block, or PCF_NONE
    exit_marks exits;
    uint32_t context; // if profiling
} frame;

struct machine {
    code_cache code_cache;
    datum *places; // of the running frame
    const instruction *instruction;
    ARRAY(frame) frames;
    ARRAY(datum) registers;
    ARRAY(datum) arguments; // on their way along an edge
    ARRAY(loop) loops;
    uint64_t secret_steps; // roughly, the instructions run under secret conditions
    paths paths;
    profile profile;
    const pcf_error *alarm;         // or null
    const pcf_interrupt *interrupt; // or null
    bool *has_warned;               // the trace's: see overflows.h

    uint64_t exact_steps;                // 0 unless it may extrapolate: see extrapolation.h
    struct extrapolation *extrapolation; // null until then
    struct stand_ins *stand_ins;         // null until some are put off: see stand_ins.h
    const pcf_meter *meter;              // the backend's, or null
    uint64_t skipped_steps;              // in its costs, and in those of the seated workers
    bool is_watching, has_extrapolated;

    const struct pcf_team *team; // null unless this is the leader of several workers
    struct pcf_worker *seated;   // by number, if they take turns on this thread; or null
    struct leader *leader;       // null until it divides a loop: see workers.c

    struct dependences *dependences; // the trace's; null outside a divided loop

    struct probing *probing; // null until a sort's comparison is looked at: see probe.c
    struct hosting *hosting; // null until a hosted function is called: see loans.h
    machine *guest;          // that runs them here, or null
    // Of a guest.
    const machine *caller;
    pcf_parties host;
};

// Null if memory runs out. The caller then fills in what differs from run to run.
machine *pcf_machine_new(const pcf_program *program, pcf_error *error);

// Makes the globals. It may leave by the arena's `escape`.
void pcf_machine_start(machine *m);

// Wipes its secrets too.
void pcf_machine_free(machine *m);

static inline frame *top_frame(machine *m) {
    return &m->frames.items[m->frames.count - 1];
}

// Whether each instruction is looked at before it runs.
static inline bool is_observed(const machine *m) {
    return checks_of(m)->is_tracing || arena_of(m)->limits.steps;
}

static inline bool is_alarmed(const machine *m) {
    return pcf_is_raised(m->interrupt) ||
           (m->alarm && __atomic_load_n(&m->alarm->status, __ATOMIC_ACQUIRE) != PCF_OK);
}

static inline void heed_alarm(machine *m) {
    if (!is_alarmed(m)) return;
    if (pcf_is_raised(m->interrupt)) pcf_abandon(m, pcf_check_interrupt(arena_of(m)->error));
    *arena_of(m)->error = *m->alarm;
    pcf_abandon(m, arena_of(m)->error->status);
}

#endif
