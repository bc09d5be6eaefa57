// What the asserts and bounds come to.
#include "interpreter/base/places.h"
#include "interpreter/screening/screener.h"

#include <inttypes.h>

// Null if neither it nor a call that led to it is in the user's source.
static const pcf_location *running_place(const screener *s) {
    const pcf_location *place = NULL;
    for (const call *c = s->top; c && !place; c = c->caller)
        place = users_place(s->program, c->in->location);
    return place;
}

static void note(screener *s, const pcf_location *place, unsigned finding) {
    s->task->findings[place ? place - s->program->locations : s->program->location_count] |=
        (uint8_t)finding;
}

// The turns tell which row of the data is at fault.
static void describe_loops(const screener *s, const call *c) {
    const pcf_function *f = c->function;
    uint32_t deepest = PCF_MAX_LOOP_DEPTH;
    for (const pcf_instruction *in = c->in; in < f->instructions + f->instruction_count; in++) {
        if (in->opcode != PCF_OP_REPEAT || in->args[0] > c->block || in->args[1] > deepest)
            continue;
        deepest = in->args[1] - 1;
        const pcf_location *place = users_place(s->program, in->location);
        if (!place) continue;
        pcf_add_text(s->error,
                     "\n%s:%" PRIu32 ": note: in iteration %" PRIu64 " of this loop, from 1",
                     s->program->sources[place->source].name, place->line,
                     c->loops[in->args[1]].iterations + 1);
    }
}

void pcf_fail_screening(screener *s, const char *problem) {
    if (s->error->status != PCF_OK) return;
    const pcf_location *place = running_place(s);
    s->error->message[0] = '\0';
    if (place) pcf_add_place(s->program, place, s->error);
    pcf_add_text(s->error, "error: %s", problem);
    if (place) pcf_add_source_line(s->program, place, s->error);
    for (const call *c = s->top; c; c = c->caller) describe_loops(s, c);
    s->error->status = PCF_PROGRAM_FAULT;
    s->has_stopped |= !s->task->is_even;
}

void pcf_screen_assertion(screener *s, fact holds) {
    if (is_number(holds) && !holds.word && s->waiting == 0)
        pcf_fail_screening(s, "assertion failed");
    const bool is_decided = is_number(holds) && (holds.word || s->task->is_even);
    if (is_decided) s->idle_at_last_check = s->idle_steps;
    s->checks += is_decided;
    note(s, running_place(s), is_decided ? ASSERT_HELD : ASSERT_UNDECIDED);
}

void pcf_screen_bound(screener *s, fact bound, uint32_t width, uint32_t depth) {
    if (!is_number(bound) || s->waiting > 0 || width > 64) return;
    const int64_t limit = sign_extend(bound.word, width);
    if (limit <= 0 || s->top->loops[depth].iterations >= (uint64_t)limit)
        pcf_fail_screening(s, "the loop runs more times than its pcf_bound allows");
}

void pcf_skip_asserts(screener *s, uint32_t function) {
    const pcf_program *program = s->program;
    for (uint32_t i = 0; i < program->function_count; i++) {
        if ((function != PCF_NONE && i != function) || s->is_skipped[i]) continue;
        s->is_skipped[i] = true;
        const pcf_function *f = &program->functions[i];
        for (const pcf_instruction *in = f->instructions;
             in < f->instructions + f->instruction_count; in++) {
            const pcf_location *place = users_place(program, in->location);
            if (in->opcode == PCF_OP_ASSERT)
                note(s, place ? place : running_place(s), ASSERT_UNDECIDED);
            if (in->opcode == PCF_OP_CALL) pcf_skip_asserts(s, in->args[0]);
            if (in->opcode == PCF_OP_CALL_POINTER) pcf_skip_asserts(s, PCF_NONE);
        }
    }
}
