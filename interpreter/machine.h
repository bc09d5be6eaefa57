// The state of one run, which every module of the interpreter shares.
//
// Both parties must make their gates in the same order, whichever compiler built them. C leaves the
// order of a call's arguments open, so at most one argument of any call may make gates or wires.
#ifndef PCF_INTERPRETER_MACHINE_H
#define PCF_INTERPRETER_MACHINE_H

#include "interpreter/access.h"
#include "interpreter/checks.h"
#include "interpreter/code.h"
#include "interpreter/fault.h"
#include "interpreter/gadget_cache.h"
#include "interpreter/gates.h"
#include "interpreter/job.h"
#include "interpreter/loops.h"
#include "interpreter/operations.h"
#include "interpreter/parameters.h"
#include "interpreter/paths.h"
#include "interpreter/pointer.h"
#include "interpreter/simulation.h"
#include "interpreter/sites.h"

#include <assert.h>
#include <setjmp.h>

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
    const pcf_program *program;
    pcf_limits limits;
    pcf_host host;
    const pcf_backend *backend; // null when counting or tracing
    const pcf_wiring *wiring;   // or null
    pcf_parties here;
    simulation *simulation; // or null
    bool is_tracing;
    unsigned disabled; // a set of pcf_optimisation

    datum *places; // of the running frame
    const instruction *instruction;
    code *code;
    ARRAY(frame) frames;
    ARRAY(datum) registers;
    ARRAY(datum) arguments; // on their way along an edge
    ARRAY(loop) loops;
    uint64_t secret_steps; // roughly, the instructions run under secret conditions

    heap heap;
    value_pool values;
    wires wires;
    window window;
    memory memory;
    paths paths;
    checks checks;
    sharing sharing;
    pcf_costs costs;
    profile profile;
    table_memo tables[TABLE_MEMOS];
    input_cache input_cache;
    readahead readahead;
    gadget_cache gadgets;
    row_gadgets rows;
    ARRAY(struct circuit_plan *) circuit_plans;

    const pcf_error *alarm; // or null
    pcf_error *error;
    bool has_faulted; // rather than been refused
    bool has_stopped_at_reveal;
    jmp_buf escape;
};

static inline frame *top_frame(machine *m) {
    return &m->frames.items[m->frames.count - 1];
}

static inline void heed_alarm(machine *m) {
    if (!m->alarm || __atomic_load_n(&m->alarm->status, __ATOMIC_ACQUIRE) == PCF_OK) return;
    *m->error = *m->alarm;
    pcf_abandon(m, m->error->status);
}

static inline bool is_under_secret(const machine *m) {
    return m->paths.newest_arrival != 0;
}

// Whether a waiting path can see the object, and must not see it change.
static inline bool is_watched(const machine *m, const object *o) {
    return o->born < m->paths.newest_arrival;
}

// Wires may be collected here: a bit that is in no value, and that no module marks, dies.
static inline void safe_point(machine *m) {
    if (m->wires.allowance < 0) pcf_collect_wires(m);
}

static inline void take_wires(machine *m, wire_run *run, pcf_bit *bits, uint32_t count,
                              uint32_t tag) {
    wires *w = &m->wires;
    uint32_t first = run->first;
    *run = (wire_run){first + count, run->count - count};
    w->allowance -= count;
    fill_series(w->tags.items + first, count, tag, 0);
    fill_series(bits, count, first << 1, 2);
}

// Where to put a call's inputs. There is room for one more.
static inline pcf_bit *begin_call(machine *m, const gadget *callee) {
    window *w = &m->window;
    if (w->calls.count == WINDOW_CALLS ||
        w->operands.count + callee->input_count + callee->output_count >=
            MIN(w->operands.capacity, WINDOW_OPERANDS))
        pcf_make_room(m, callee);
    return w->operands.items + w->operands.count;
}

// A temporary buffer, not zeroed, that the wire collector does not look into.
static inline value *scratch_value(machine *m, size_t bytes) {
    uint32_t size_class = size_class_for((bytes + sizeof(pcf_bit) - 1) / sizeof(pcf_bit));
    value *v = m->values.free[size_class];
    if (!v) v = pcf_add_slab(m, size_class);
    m->values.free[size_class] = v->next_free;
    v->references = 1;
    v->kind = VALUE_SCRATCH;
    v->is_public = false;
    *ARRAY_ADD(m, m->values.temporaries) = v;
    return v;
}

static inline void *scratch(machine *m, size_t bytes) {
    return scratch_value(m, bytes)->bits;
}

// Makes `v` a temporary, so that it outlasts its owner.
static inline value *hold(machine *m, value *v) {
    *ARRAY_ADD(m, m->values.temporaries) = retain(v);
    return v;
}

// Drops the temporaries made since the scope was opened.
static inline void drop_temporaries(machine *m, size_t scope) {
    while (m->values.temporaries.count > scope)
        release(m, m->values.temporaries.items[--m->values.temporaries.count]);
}

static inline size_t open_scope(const machine *m) {
    return m->values.temporaries.count;
}

// Drops the scope's temporaries, at a safe point.
static inline void close_scope(machine *m, size_t scope) {
    drop_temporaries(m, scope);
    safe_point(m);
}

// Drops the scope's temporaries, but for `result`, which may be null.
static inline void keep_only(machine *m, size_t scope, value *result) {
    retain(result);
    drop_temporaries(m, scope);
    if (result) *ARRAY_ADD(m, m->values.temporaries) = result;
}

static inline bool uses(const machine *m, pcf_optimisation optimisation) {
    return !(m->disabled & optimisation);
}

// Only a secret pointer is kept within its member or row. To find such a fault, the trace must
// know which instructions had one.
static inline void note_confinement(machine *m) {
    const code *c = top_frame(m)->code;
    if (m->simulation && !m->is_tracing)
        m->simulation->was_confined[c - m->code][m->instruction - c->instructions] = true;
}

// Null unless profiling.
static inline pcf_site *charged_site(machine *m) {
    if (!m->profile.is_on) return NULL;
    uint32_t site = pcf_charged_site(m);
    return &m->profile.sites.items[site];
}

static inline void count_visit(machine *m) {
    if (m->profile.is_on) charged_site(m)->visits++;
}

static inline void count_multiplexer(machine *m) {
    if (m->profile.is_on) charged_site(m)->multiplexers++;
}

// Charges gates to `site` from now on, or with PCF_NONE to each instruction. Returns the old one.
static inline uint32_t charge_to(machine *m, uint32_t site) {
    uint32_t old = m->profile.charged;
    m->profile.charged = site;
    return old;
}

static inline void count_gates(machine *m, uint64_t and_gates, uint64_t xor_gates) {
    m->costs.and_gates += and_gates;
    m->costs.xor_gates += xor_gates;
    pcf_site *site = charged_site(m);
    if (!site) return;
    site->and_gates += and_gates;
    site->xor_gates += xor_gates;
}

// What is kept of a result's range: without that optimisation, only its width.
static inline range kept_range(const machine *m, range r) {
    return uses(m, PCF_RANGES) || r.low == r.high ? r : range_of_width(range_width(r), r.low < 0);
}

// The caller fills in range_width(r) bits, and then seals it.
static inline value *new_value(machine *m, range r) {
    value *v = scratch_value(m, r.count * sizeof(pcf_bit));
    v->range = kept_range(m, r);
    return v;
}

// A buffer of zeros whose bits survive a collection.
static inline pcf_bit *lasting_bits(machine *m, uint32_t count) {
    value *buffer = new_value(m, range_of_width(count, true));
    buffer->kind = VALUE_BITS;
    return memset(buffer->bits, 0, count * sizeof(pcf_bit));
}

// execute.c

// Runs a function, given the addresses of live objects or 0, and returns its result.
datum pcf_execute(machine *m, uint32_t function, const uint64_t *arguments);

// calls.c

// Starts a call, with arguments from the running frame, if there is one.
frame *pcf_push_frame(machine *m, uint32_t function, const uint32_t *arguments);
void pcf_pop_frame(machine *m);

// The function that `call_pointer` calls. PCF_NONE, after a fault, if there is none that fits.
uint32_t pcf_pointed_function(machine *m, const instruction *in);

// Sets the block's parameters, and returns its start.
const instruction *pcf_take_edge(machine *m, const edge *e);

// compute.c

// Null for the opcodes that the dispatch loop does wholly by itself.
computation *pcf_computation(const machine *m, pcf_opcode opcode);

// `d`, of the result's width, with zeros for the bits that `in` does not demand.
value *pcf_demanded(machine *m, const instruction *in, datum d);

pcf_bit pcf_bit_of(machine *m, datum flag);

// Refuses a secret. `what` is the thing that must be public.
uint64_t pcf_require_public(machine *m, datum d, const char *what);

// circuit.c

datum pcf_call_circuit(machine *m, const instruction *in);

// print.c

void pcf_print(machine *m, const instruction *in, datum format_address);

#endif
