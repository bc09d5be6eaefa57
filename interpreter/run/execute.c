// The dispatch loop. It runs each instruction's step, and changes frames.
#include "interpreter/run/execute.h"

#include "interpreter/run/calls.h"
#include "interpreter/run/dependences.h"
#include "interpreter/run/extrapolation.h"
#include "interpreter/run/hosted.h"
#include "interpreter/run/machine.h"
#include "interpreter/run/overflows.h"

#include <inttypes.h>

// Null if it was the last, which only a certain fault on secrets can make it.
static const instruction *end_path(machine *m) {
    const instruction *next = NULL;
    while (!(next = pcf_end_path(m))) {
        pcf_pop_frame(m);
        if (m->frames.count == 0) return NULL;
    }
    checks_of(m)->faults.has_lost_path = false;
    close_scope(m, 0);
    return next;
}

static const instruction *call(machine *m, const instruction *in) {
    uint32_t function = in->opcode == PCF_OP_CALL ? in->args[0] : pcf_pointed_function(m, in);
    if (function == PCF_NONE) return end_path(m);
    pcf_parties host = program_of(m)->functions[function].host;
    if (host != PCF_PARTY_NOBODY && host != m->host) {
        pcf_call_hosted(m, function, in->list);
        return in + 1;
    }
    return pcf_push_frame(m, function, in->list)->code->instructions;
}

// Null when the outermost function returns.
static const instruction *leave(machine *m, const instruction *in, datum *result) {
    *result = in->source->list_count > 0 ? m->places[in->list[0]] : word_datum(0);
    retain(result->value);
    pcf_pop_frame(m);
    const instruction *caller = m->instruction;
    if (!caller) return NULL;
    if (caller->result != PCF_NONE) assign(m, &m->places[caller->result], *result);
    release(m, result->value);
    return caller + 1;
}

// Runs an instruction that may change the frame, and returns the next.
static const instruction *change_frame(machine *m, const instruction *in, datum *result) {
    m->instruction = in;
    if (checks_of(m)->faults.has_lost_path) return end_path(m);
    switch (in->opcode) {
    case PCF_OP_BOUND:
        return pcf_is_within_bound(m, m->places[in->args[0]], in->args[1]) ? in + 1 : end_path(m);
    case PCF_OP_UNWIND: return pcf_is_within_unwind(m, in) ? in + 1 : end_path(m);
    case PCF_OP_UNREACHABLE:
        pcf_fault(m, "the program reached a place that it says is unreachable");
        return end_path(m);
    case PCF_OP_REPEAT: return pcf_end_iteration(m, in);
    case PCF_OP_RETURN: return leave(m, in, result);
    default: return call(m, in);
    }
}

// What the trace, or a limit on steps, keeps from one instruction to the next.
typedef struct observer {
    uint64_t steps;
    overflows overflows;
} observer;

static bool has_edges(const instruction *in) {
    return in->opcode == PCF_OP_JUMP || in->opcode == PCF_OP_REPEAT || in->opcode == PCF_OP_BRANCH;
}

static _Noreturn void refuse_step(machine *m, const instruction *in) {
    if (in->source->location != PCF_NONE) m->instruction = in;
    pcf_refuse_excess(
        m, "the program has run its %" PRIu64 " instructions; --max-steps raises the limit",
        arena_of(m)->limits.steps);
}

// Runs until an instruction that may change frames. It is apart so that other runs pay nothing.
__attribute__((noinline)) static const instruction *observe_frame(machine *m, observer *o,
                                                                  const instruction *in) {
    const uint64_t limit = arena_of(m)->limits.steps ? arena_of(m)->limits.steps : UINT64_MAX;
    for (;;) {
        if (o->steps >= limit) refuse_step(m, in);
        if (checks_of(m)->is_tracing) {
            watch_overflows(m, &o->overflows, in);
            watch_dependences(m, in);
        }
        const instruction *next = in->step(m, m->places, in);
        o->steps += next && !has_edges(in) ? (uint64_t)(next - in) : 1;
        if (!next) return in;
        in = next;
    }
}

datum pcf_execute(machine *m, uint32_t function, const uint64_t *arguments) {
    const code *entry = pcf_push_frame(m, function, NULL)->code;
    for (uint32_t i = 0; i < entry->function->parameter_count; i++)
        if (arguments[i] != 0) assign(m, &m->places[i], address_of(object_at(m, arguments[i])));
    return pcf_execute_frame(m);
}

datum pcf_execute_frame(machine *m) {
    const code *entry = top_frame(m)->code;
    datum result = word_datum(0);
    observer o = {.overflows.has_warned = m->has_warned};
    for (const instruction *in = entry->instructions; in; in = change_frame(m, in, &result)) {
        if (is_observed(m) || m->is_watching) {
            in = m->is_watching ? pcf_watch_frame(m, in) : observe_frame(m, &o, in);
            continue;
        }
        datum *places = m->places;
        for (const instruction *next = in; next; next = in->step(m, places, in)) in = next;
    }
    m->has_warned = o.overflows.has_warned;
    pcf_deallocate(m, o.overflows.marks.items);
    return result;
}
