#include "interpreter/run/steps.h"

#include "interpreter/code/xor_run.h"

const instruction *pcf_destroy_and_go_to(machine *m, value *unused, const instruction *next) {
    pcf_value_destroy(m, unused);
    return next;
}

const instruction *pcf_step_past(machine *m, datum *places, const instruction *in) {
    clear_operands(m, places, in);
    return in + 1;
}

const instruction *pcf_general_step(machine *m, datum *places, const instruction *in) {
    m->instruction = in;
    const datum a = places[in->args[0]], b = places[in->second];
    if (in->result == PCF_NONE) {
        in->compute(m, in, a, b);
    } else {
        datum *result = &places[in->result];
        if (!in->overwrites_operand) clear_register(m, result);
        assign(m, result, in->compute(m, in, a, b));
    }
    clear_operands(m, places, in);
    close_scope(m, 0);
    return checks_of(m)->faults.has_lost_path ? NULL : in + 1;
}

STEP(run_xors) {
    xor_run *run = in->run;
    if (!places[in->args[0]].value) return run->first_alone(m, places, in);
    m->instruction = in;
    if (!pcf_call_xor_run(m, places, run)) return run->first_alone(m, places, in);
    const instruction *next = run->end;
    for (size_t i = 0; i < run->stores.count && next; i++)
        if (!run->stores.items[i]->step(m, places, run->stores.items[i])) next = NULL;
    pcf_end_xor_run(m, places, run);
    return next;
}

STEP(skip) {
    return step_with(m, places, in, word_datum(0));
}

STEP(say_if_tracing) {
    return step_with(m, places, in, word_datum(checks_of(m)->is_tracing));
}

STEP(say_if_hosted) {
    return step_with(m, places, in, word_datum(m->caller != NULL));
}

STEP(mark_stack) {
    return step_with(m, places, in, word_datum(store_of(m)->stack.count));
}

stepper *pcf_choose_step(const machine *m, const instruction *in) {
    switch (in->opcode) {
    case OP_XOR_RUN: return run_xors;
    case OP_SKIP: return skip;
    case PCF_OP_TRACING: return say_if_tracing;
    case PCF_OP_HOSTED: return say_if_hosted;
    case PCF_OP_STACK_MARK: return mark_stack;
    default: break;
    }
    stepper *step = pcf_flow_step(m, in);
    if (!step) step = pcf_memory_step(m, in);
    if (!step) step = pcf_secret_step(m, in);
    if (!step) step = pcf_word_step(in);
    return step ? step : pcf_general_step;
}
