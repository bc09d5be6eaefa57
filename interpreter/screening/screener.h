// An abstract interpretation. What follows from this party's inputs is computed exactly, and the
// rest is unknown. While every branch has been known, the running path is the real one. An unknown
// branch makes both sides wait, the earliest block runs next, and paths keep only what they agree
// on where they meet. A loop that a doubtful path repeats runs until nothing more becomes unknown,
// which takes a few turns however long it really is. That also ends a long loop of joint work.
#ifndef PCF_INTERPRETER_SCREENING_SCREENER_H
#define PCF_INTERPRETER_SCREENING_SCREENER_H

#include "interpreter/base/integers.h"
#include "interpreter/screening/screening.h"
#include "interpreter/screening/sketch.h"

typedef struct turn {
    uint64_t iterations;
    uint64_t idle_at_entry;
    uint64_t checks;  // as the last turn ended
    uint64_t started; // by the sketch's clock, if the last turn was doubtful
} turn;

typedef struct call {
    struct call *caller;
    const pcf_function *function;
    const pcf_instruction *in;
    fact *registers, *arguments;
    bool *is_waiting; // by block
    uint32_t block, waiting;
    uint32_t *stack; // objects
    size_t stack_count, stack_capacity;
    turn loops[PCF_MAX_LOOP_DEPTH + 1];
    fact result;
    bool has_returned;
} call;

typedef struct screener {
    const pcf_screening *task;
    const pcf_program *program;
    pcf_error *error;
    sketch memory;
    fact *constants;
    bool *is_skipped; // by function
    call *top;
    uint32_t depth, hosted_depth;
    uint64_t waiting; // paths, in all the calls
    uint64_t steps, allowance;
    uint64_t idle_steps, idle_at_last_check;
    uint64_t checks; // asserts that have held
    bool has_stopped;
} screener;

static inline void stop(screener *s, pcf_status status) {
    s->has_stopped = true;
    s->error->status = status;
}

static inline void run_out_of_memory(screener *s) {
    stop(s, pcf_fail(s->error, PCF_PROGRAM_FAULT, "error: the host has no more memory to give"));
}

static inline fact operand(const screener *s, pcf_operand o) {
    return (pcf_operand_is_constant(o) ? s->constants : s->top->registers)[pcf_operand_index(o)];
}

// One that decides what the check does next.
static inline fact steering(const screener *s, pcf_operand o) {
    return s->task->is_even ? veiled(operand(s, o)) : operand(s, o);
}

static inline uint32_t width_of(const screener *s, pcf_operand o) {
    return pcf_operand_width(s->program, s->top->function, o);
}

// findings.c
void pcf_fail_screening(screener *s, const char *problem);
void pcf_screen_assertion(screener *s, fact holds);
void pcf_screen_bound(screener *s, fact bound, uint32_t width, uint32_t depth);

// Notes every assert that a function may reach. PCF_NONE stands for any function.
void pcf_skip_asserts(screener *s, uint32_t function);

// calls.c

// Returns their marks.
unsigned pcf_let_go_of_arguments(screener *s, const pcf_instruction *in);

call *pcf_new_screened_call(screener *s, const pcf_function *f);
void pcf_release_screened_stack(screener *s, call *c, uint64_t mark);
fact pcf_finish_screened_call(screener *s, call *c);
fact pcf_screen_call(screener *s, uint32_t function, const pcf_instruction *in);
uint32_t pcf_screened_callee(const screener *s, fact pointer);

// instructions.c

// Sorts, joins and divided loops take the way that the library has for when they do nothing.
fact pcf_screen_instruction(screener *s, const pcf_instruction *in);

// paths.c
void pcf_screen_blocks(screener *s, call *c);

#endif
