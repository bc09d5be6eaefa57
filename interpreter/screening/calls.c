// Calls: those that are followed, and those that can only be allowed for.
#include "interpreter/base/wipe.h"
#include "interpreter/screening/screener.h"
#include "pcf/address.h"

#include <stdlib.h>

enum { MOST_CALL_DEPTH = 500 }; // on the host's stack

unsigned pcf_let_go_of_arguments(screener *s, const pcf_instruction *in) {
    unsigned marks = 0;
    for (uint32_t i = 0; i < in->list_count; i++) {
        marks |= operand(s, in->list[i]).marks;
        pcf_sketch_escape(&s->memory, operand(s, in->list[i]));
    }
    return marks;
}

static fact skip_call(screener *s, uint32_t function) {
    pcf_let_go_of_arguments(s, s->top->in);
    pcf_skip_asserts(s, function);
    pcf_sketch_forget(&s->memory, unknown_fact(0), 0);
    return unknown_fact(0);
}

static fact skip_peers_call(screener *s, uint32_t function, const pcf_instruction *in) {
    const pcf_function *f = &s->program->functions[function];
    pcf_skip_asserts(s, function);
    for (uint32_t i = 0; i < f->parameter_count; i++) {
        if (f->views[i].link_count > 0) pcf_sketch_escape(&s->memory, operand(s, in->list[i]));
        if (f->views[i].link_count > 0)
            pcf_sketch_forget(&s->memory, unknown_fact(0), FROM_OTHERS);
        else if (f->views[i].is_writable)
            pcf_sketch_forget(&s->memory, operand(s, in->list[i]), FROM_OTHERS);
    }
    return unknown_fact(FROM_OTHERS);
}

static void clear_scratch(screener *s) {
    for (uint32_t i = 0; i < s->program->global_count; i++) {
        const pcf_global *global = &s->program->globals[i];
        if (global->is_scratch)
            pcf_sketch_fill(&s->memory, (fact){.object = i + 1}, number_fact(0, 0),
                            number_fact(global->size, 0));
    }
}

static bool is_running(const screener *s, const pcf_function *f) {
    for (const call *c = s->top; c; c = c->caller)
        if (c->function == f) return true;
    return false;
}

// One block holds the registers, as many places for arguments, and the flags.
static size_t size_of_call(const pcf_function *f) {
    return sizeof(call) + (2 * (size_t)f->register_count * sizeof(fact)) + f->block_count;
}

call *pcf_new_screened_call(screener *s, const pcf_function *f) {
    call *c = calloc(1, size_of_call(f));
    if (!c) {
        run_out_of_memory(s);
        return NULL;
    }
    c->caller = s->top;
    c->function = f;
    c->registers = (fact *)(c + 1);
    c->arguments = c->registers + f->register_count;
    c->is_waiting = (bool *)(c->arguments + f->register_count);
    return c;
}

void pcf_release_screened_stack(screener *s, call *c, uint64_t mark) {
    while (c->stack_count > mark) pcf_sketch_end(&s->memory, c->stack[--c->stack_count]);
}

fact pcf_finish_screened_call(screener *s, call *c) {
    const bool is_hosted = c->function->host != PCF_PARTY_NOBODY;
    if (is_hosted && s->hosted_depth++ == 0) clear_scratch(s);
    s->top = c;
    s->depth++;
    pcf_screen_blocks(s, c);
    s->depth--;
    s->top = c->caller;
    s->hosted_depth -= is_hosted;
    pcf_release_screened_stack(s, c, 0);
    const fact result = c->has_returned ? c->result : unknown_fact(0);
    free(c->stack);
    wipe(c, size_of_call(c->function));
    free(c);
    return result;
}

fact pcf_screen_call(screener *s, uint32_t function, const pcf_instruction *in) {
    if (function == PCF_NONE) return skip_call(s, function);
    const pcf_function *f = &s->program->functions[function];
    if (f->parameter_count != in->list_count || s->depth >= MOST_CALL_DEPTH ||
        (s->waiting > 0 && is_running(s, f)))
        return skip_call(s, function);
    if (f->host != PCF_PARTY_NOBODY && !(f->host & s->task->here))
        return skip_peers_call(s, function, in);
    call *c = pcf_new_screened_call(s, f);
    if (!c) return unknown_fact(0);
    for (uint32_t i = 0; i < f->parameter_count; i++) c->registers[i] = operand(s, in->list[i]);
    return pcf_finish_screened_call(s, c);
}

uint32_t pcf_screened_callee(const screener *s, fact pointer) {
    const uint64_t function = pointer.word - pcf_function_address(0);
    return is_number(pointer) && function < s->program->function_count ? (uint32_t)function
                                                                       : PCF_NONE;
}
