// Branches and loops, and the paths that wait.
#include "interpreter/base/interrupt.h"
#include "interpreter/screening/screener.h"

enum { IDLE_STEPS_IN_A_LOOP = 512 }; // on unknowns, once the allowance has run out

// Says whether any parameter has changed.
static bool pass_arguments(screener *s, uint32_t block, const pcf_operand *list, bool joins) {
    call *c = s->top;
    const pcf_block *target = &c->function->blocks[block];
    const uint32_t count = MIN(target->parameter_count, c->function->register_count);
    bool has_changed = false;
    for (uint32_t i = 0; i < count; i++) c->arguments[i] = operand(s, list[i]);
    for (uint32_t i = 0; i < count; i++) {
        fact *parameter = &c->registers[target->parameters[i]];
        const fact next =
            joins ? pcf_sketch_either(&s->memory, *parameter, c->arguments[i]) : c->arguments[i];
        has_changed |= !same_fact(*parameter, next);
        *parameter = next;
    }
    return has_changed;
}

static void wait_at(screener *s, uint32_t block, const pcf_operand *list) {
    call *c = s->top;
    pass_arguments(s, block, list, c->is_waiting[block]);
    if (c->is_waiting[block]) return;
    c->is_waiting[block] = true;
    c->waiting++;
    s->waiting++;
}

static uint32_t take_earliest(screener *s) {
    call *c = s->top;
    if (c->waiting == 0) return PCF_NONE;
    uint32_t block = 0;
    while (!c->is_waiting[block]) block++;
    c->is_waiting[block] = false;
    c->waiting--;
    if (--s->waiting == 0) s->memory.doubted_before = 0;
    return block;
}

static uint32_t go_to(screener *s, uint32_t block, const pcf_operand *list) {
    if (s->top->waiting == 0) {
        pass_arguments(s, block, list, false);
        return block;
    }
    wait_at(s, block, list);
    return take_earliest(s);
}

static uint32_t branch(screener *s, const pcf_instruction *in) {
    const fact flag = steering(s, in->args[0]);
    const pcf_operand *second = in->list + s->top->function->blocks[in->args[1]].parameter_count;
    if (is_number(flag))
        return flag.word ? go_to(s, in->args[1], in->list) : go_to(s, in->args[2], second);
    s->memory.doubted_before = s->memory.clock;
    wait_at(s, in->args[1], in->list);
    wait_at(s, in->args[2], second);
    return take_earliest(s);
}

static bool is_idling(const screener *s, const turn *t) {
    return s->idle_steps > s->allowance && t->iterations > 1 && t->checks == s->checks &&
           s->idle_steps - MAX(t->idle_at_entry, s->idle_at_last_check) > IDLE_STEPS_IN_A_LOOP;
}

static uint32_t repeat(screener *s, const pcf_instruction *in) {
    turn *t = &s->top->loops[in->args[1]];
    t->iterations++;
    if (s->waiting == 0) {
        t->started = 0;
        pass_arguments(s, in->args[0], in->list, is_idling(s, t));
        t->checks = s->checks;
        return in->args[0];
    }
    const bool has_changed = pass_arguments(s, in->args[0], in->list, true);
    if (!has_changed && t->started && !pcf_sketch_has_changed(&s->memory, t->started))
        return take_earliest(s);
    t->started = s->memory.doubted_before = ++s->memory.clock;
    return in->args[0];
}

// Gives the next block, or PCF_NONE.
static uint32_t run_block(screener *s, call *c) {
    for (c->in = c->function->instructions + c->function->blocks[c->block].first_instruction;
         !s->has_stopped; c->in++) {
        const pcf_instruction *in = c->in;
        s->steps++;
        switch (in->opcode) {
        case PCF_OP_JUMP: return go_to(s, in->args[0], in->list);
        case PCF_OP_BRANCH: return branch(s, in);
        case PCF_OP_REPEAT: return repeat(s, in);
        case PCF_OP_UNREACHABLE: return take_earliest(s);
        case PCF_OP_RETURN:
            c->result = in->list_count > 0 ? operand(s, in->list[0]) : number_fact(0, 0);
            c->has_returned = true;
            return PCF_NONE;
        default: break;
        }
        const fact result = pcf_screen_instruction(s, in);
        if (in->result != PCF_NONE) c->registers[in->result] = result;
        s->idle_steps += is_unknown(result);
        s->has_stopped |= s->task->is_brief && (result.marks & FROM_BOTH) == FROM_BOTH;
    }
    return PCF_NONE;
}

void pcf_screen_blocks(screener *s, call *c) {
    const uint64_t limit = s->task->limits.steps;
    while ((c->block = run_block(s, c)) != PCF_NONE) {
        if (pcf_is_raised(pcf_heeded_interrupt()))
            stop(s, pcf_check_interrupt(s->error));
        else if (s->task->is_brief)
            s->has_stopped |=
                s->steps + s->memory.work > s->allowance || (limit && s->steps > limit);
        else if (limit && s->steps > limit)
            pcf_fail_screening(
                s, "the check has run all its instructions; --max-steps raises the limit");
    }
}
