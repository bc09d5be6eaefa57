#include "interpreter/run/calls.h"

#include "interpreter/run/compute.h"
#include "interpreter/run/steps.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static uint64_t checked_secret_depth(machine *m) {
    if (m->frames.count == 0) return 0;
    if (m->frames.count > arena_of(m)->limits.call_depth)
        pcf_refuse_excess(
            m, "calls are nested over %" PRIu64 " deep; --max-call-depth raises the limit",
            arena_of(m)->limits.call_depth);
    uint64_t depth = top_frame(m)->secret_depth + (top_frame(m)->first_waiting != PCF_NONE);
    if (depth > arena_of(m)->limits.secret_depth) {
        arena_of(m)->is_over_limit = true;
        pcf_refuse_secret(m, pcf_condition_origin(m),
                          "only a secret can end this recursion, so far as has been seen",
                          "pass down a public count that ends it, or raise --max-secret-depth");
    }
    return depth;
}

frame *pcf_push_frame(machine *m, uint32_t function, const uint32_t *arguments) {
    heed_alarm(m);
    const code *callee = pcf_code(m, function, pcf_computation, pcf_choose_step);
    frame f = {.code = callee,
               .register_base = m->registers.count,
               .loop_base = m->loops.count,
               .stack_base = store_of(m)->stack.count,
               .waiting_base = m->paths.queue.count,
               .serial_at_entry = store_of(m)->serial,
               .secret_depth = checked_secret_depth(m),
               .condition = checks_of(m)->conditions.running,
               .first_waiting = PCF_NONE,
               .context = emitter_of(m)->is_profiling ? pcf_called_context(m, function) : 0};

    emitter_of(m)->costs.instructions += callee->function->instruction_count;
    if (is_under_secret(m)) m->secret_steps += callee->function->instruction_count;
    ARRAY_RESERVE(m, m->loops, f.loop_base + callee->loop_depth + 1);
    m->loops.count += callee->loop_depth + 1;
    memset(m->loops.items + f.loop_base, 0, (callee->loop_depth + 1) * sizeof(loop));
    uint32_t register_count = callee->function->register_count;
    ARRAY_RESERVE(m, m->registers, f.register_base + register_count + callee->constants.count + 1);
    m->registers.count += register_count + callee->constants.count;
    datum *places =
        memset(m->registers.items + f.register_base, 0, register_count * sizeof *places);
    for (size_t i = 0; i < callee->constants.count; i++)
        places[register_count + i] = callee->constants.items[i];
    if (m->frames.count > 0) {
        const datum *callers = m->registers.items + top_frame(m)->register_base;
        for (uint32_t i = 0; i < callee->function->parameter_count; i++)
            assign(m, &places[i], callers[arguments[i]]);
        top_frame(m)->call = m->instruction;
    }
    *ARRAY_ADD(m, m->frames) = f;
    m->places = places;
    return top_frame(m);
}

void pcf_pop_frame(machine *m) {
    const frame *f = top_frame(m);
    assert(m->paths.queue.count == f->waiting_base && "its paths have all met");
    pcf_release_stack(m, f->stack_base, 0);
    for (uint32_t i = 0; i < f->code->function->register_count; i++) release(m, m->places[i].value);
    m->registers.count = f->register_base;
    m->loops.count = f->loop_base;
    m->frames.count--;
    m->places = m->frames.count > 0 ? m->registers.items + top_frame(m)->register_base : NULL;
    m->instruction = m->frames.count > 0 ? top_frame(m)->call : NULL;
}

static bool fits_call(machine *m, const pcf_function *callee, const instruction *in) {
    if (callee->parameter_count != in->source->list_count ||
        (in->result_width != 0 && callee->result_width != in->result_width))
        return false;
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        if (callee->register_widths[i] !=
            pcf_operand_width(program_of(m), top_frame(m)->code->function, in->source->list[i]))
            return false;
    return true;
}

uint32_t pcf_pointed_function(machine *m, const instruction *in) {
    uint64_t address = pcf_require_public(m, m->places[in->args[0]], "a function pointer");
    uint64_t function = address - pcf_function_address(0);
    if (function >= program_of(m)->function_count)
        pcf_fault(m, "call through a %s",
                  address ? "pointer that is not to a function" : "null pointer");
    else if (!fits_call(m, &program_of(m)->functions[function], in))
        pcf_fault(m, "'%s' is called through a pointer of another type",
                  program_of(m)->functions[function].name);
    else
        return (uint32_t)function;
    return PCF_NONE;
}

const instruction *pcf_take_edge(machine *m, const edge *e) {
    // All are read before any is written, as a loop may pass its own parameters in another order.
    ARRAY_RESERVE(m, m->arguments, e->count);
    datum *arguments = m->arguments.items;
    for (uint32_t i = 0; i < e->count; i++) {
        arguments[i] = m->places[e->arguments[i]];
        retain(arguments[i].value);
    }
    for (uint32_t i = 0; i < e->count; i++) {
        datum *parameter = &m->places[e->parameters[i]];
        release(m, parameter->value);
        *parameter = arguments[i];
    }
    return e->start;
}
