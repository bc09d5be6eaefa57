// Control flow within a frame.
#include "interpreter/run/calls.h"
#include "interpreter/run/conditional_moves.h"
#include "interpreter/run/extrapolation.h"
#include "interpreter/run/steps.h"
#include "interpreter/wires/tally.h"

// Ends a step that may have merged paths.
static const instruction *go_on_at(machine *m, const instruction *next) {
    close_scope(m, 0);
    return next;
}

static const instruction *follow(machine *m, datum *places, const edge *e) {
    if (e->block >= top_frame(m)->first_waiting) return go_on_at(m, pcf_wait_at(m, e));
    if (e->overwrites_argument) return pcf_take_edge(m, e);
#pragma GCC unroll 1
    for (uint32_t i = 0; i < e->count; i++)
        assign(m, &places[e->parameters[i]], places[e->arguments[i]]);
    return e->start;
}

STEP(enter_loop) {
    m->instruction = in;
    pcf_enter_loop(m, in->args[0]);
    return in + 1;
}

STEP(watch) {
    m->instruction = in;
    const datum flag = places[in->args[0]];
    const pcf_bit bit = flag.value ? pcf_bit_of(m, flag) : 0;
    if (pcf_bit_is_public(bit))
        top_frame(m)->exits.public_tests |= in->args[1];
    else
        pcf_note_secret_exit(m, in->args[2], 0, bit);
    return in + 1;
}

STEP(jump) {
    m->instruction = in;
    const instruction *next = follow(m, places, in->edges);
    clear_registers(m, places, in->list, in->last_list_uses);
    return next;
}

STEP(jump_with_nothing) {
    m->instruction = in;
    return in->edges->block < top_frame(m)->first_waiting ? in->edges->start : jump(m, places, in);
}

ALWAYS_INLINE void count_iteration(machine *m, const frame *f, const instruction *in) {
    m->instruction = in;
    m->loops.items[f->loop_base + in->args[1]].iterations++;
    emitter_of(m)->costs.instructions += (uint64_t)(in - in->edges->start) + 1;
}

__attribute__((noinline)) const instruction *pcf_repeat(machine *m, datum *places,
                                                        const instruction *in) {
    frame *f = top_frame(m);
    count_iteration(m, f, in);
    count_visit(m);
    heed_alarm(m);
    if (is_under_secret(m)) pcf_check_secret_iteration(m, in);
    start_iteration(&f->exits, in->args[1]);
    return jump(m, places, in);
}

// Repeats a loop whose only parameter is a public counter, and sets that. False, having done
// nothing, unless all is plain: with no secret condition, no path waits.
ALWAYS_INLINE bool repeat_plainly(machine *m, datum *places, const instruction *repeat,
                                  uint64_t next) {
    datum *counter = &places[repeat->edges->parameters[0]];
    if (counter->value || is_under_secret(m) || is_alarmed(m)) return false;
    frame *f = top_frame(m);
    count_iteration(m, f, repeat);
    start_iteration(&f->exits, repeat->args[1]);
    counter->word = next;
    return true;
}

STEP(repeat_with_counter) {
    const datum next = places[in->edges->arguments[0]];
    return !next.value && repeat_plainly(m, places, in, next.word) ? in->edges->start
                                                                   : pcf_repeat(m, places, in);
}

static bool has_only_counter(const machine *m, const instruction *repeat) {
    return repeat->edges->count == 1 && !emitter_of(m)->is_profiling;
}

// Once the count is long, the dispatch loop does it.
STEP(repeat_in_count) {
    if (may_extrapolate(m)) return NULL;
    return (has_only_counter(m, in) ? repeat_with_counter : pcf_repeat)(m, places, in);
}

static __attribute__((noinline)) const instruction *branch_on_value(machine *m, datum *places,
                                                                    const instruction *in) {
    m->instruction = in;
    pcf_bit bit = pcf_bit_of(m, places[in->args[0]]);
    if (pcf_bit_is_public(bit)) {
        top_frame(m)->exits.public_tests |= in->args[bit ? 3 : 4];
    } else if (in->args[3] | in->args[4]) {
        pcf_note_secret_exit(m, in->args[3] | in->args[4], in->mask, bit);
    }
    bit = pcf_bit_on_path(m, bit);
    if (pcf_bit_is_public(bit)) return follow(m, places, &in->edges[!bit]);
    return go_on_at(m, pcf_secret_branch(m, bit, &in->edges[0], &in->edges[1]));
}

ALWAYS_INLINE const instruction *take_side(machine *m, datum *places, const instruction *in,
                                           size_t side) {
    frame *f = top_frame(m);
    const edge *e = &in->edges[side];
    m->instruction = in;
    f->exits.public_tests |= in->args[3 + side];
    return e->count == 0 && e->block < f->first_waiting ? e->start : follow(m, places, e);
}

// The barrier keeps the two sides apart, so that the processor predicts the edge and need not wait
// for the flag.
ALWAYS_INLINE const instruction *branch_on_word(machine *m, datum *places, const instruction *in,
                                                bool flag) {
    if (!flag) return take_side(m, places, in, 1);
    __asm__("");
    return take_side(m, places, in, 0);
}

STEP(branch) {
    const datum flag = places[in->args[0]];
    return flag.value ? branch_on_value(m, places, in) : branch_on_word(m, places, in, flag.word);
}

ALWAYS_INLINE const instruction *branch_around(machine *m, datum *places, const instruction *in,
                                               size_t side) {
    const value *flag = places[in->args[0]].value;
    if (!flag || flag->kind != VALUE_BITS || pcf_bit_is_public(flag->bits[0]) ||
        is_under_secret(m) || m->is_watching ||
        in->edges[!side].block == top_frame(m)->code->bare_return_block) // where locals are dropped
        return branch(m, places, in);
    m->instruction = in;
    return pcf_move_conditionally(m, in->edges[side].start, flag->bits[0] ^ (pcf_bit)side)
               ? go_on_at(m, in->edges[!side].start)
               : branch_on_value(m, places, in);
}

STEP(move_if_set) {
    return branch_around(m, places, in, 0);
}

STEP(move_if_clear) {
    return branch_around(m, places, in, 1);
}

// Only a true branch notes a loop's exits.
static stepper *branch_step(const machine *m, const instruction *in) {
    if (in->args[3] || in->args[4] || !may_join_steps(m)) return branch;
    if (pcf_only_moves(&in->edges[0], &in->edges[1])) return move_if_set;
    return pcf_only_moves(&in->edges[1], &in->edges[0]) ? move_if_clear : branch;
}

#define COMPARE_AND_BRANCH(name, takes_pointers, holds)                                            \
    STEP(branch_on_##name) {                                                                       \
        const datum a = places[in->args[0]], b = places[in->second];                               \
        const uint64_t x = a.word, y = b.word;                                                     \
        if (!are_comparable(a, b, takes_pointers)) return pcf_general_step(m, places, in);         \
        if (places[in->result].value) return step_with(m, places, in, word_datum(holds));          \
        places[in->result].word = (holds);                                                         \
        return branch_on_word(m, places, in + 1, holds);                                           \
    }
EACH_COMPARISON(COMPARE_AND_BRANCH)

// The end of a counted loop: it steps the counter, repeats, and runs the loop's test.
STEP(step_and_repeat) {
    const instruction *repeat = in + 1;
    const datum a = places[in->args[0]], b = places[in->args[1]];
    if (a.value || b.value || !repeat_plainly(m, places, repeat, (a.word + b.word) & in->mask))
        return pcf_word_step(in)(m, places, in);
    const instruction *test = repeat->edges->start;
    return test->step == branch_on_SLT ? branch_on_SLT(m, places, test) : test;
}

static bool ends_counted_loop(const machine *m, const instruction *add) {
    const instruction *repeat = add + 1;
    return repeat->opcode == PCF_OP_REPEAT && has_only_counter(m, repeat) && !m->exact_steps &&
           repeat->edges->arguments[0] == add->result && repeat->last_list_uses & 1 &&
           !is_observed(m);
}

// The dispatch loop does these.
STEP(leave_frame) {
    (void)in;
    return NULL;
}

stepper *pcf_flow_step(const machine *m, const instruction *in) {
#define CASE(name, takes_pointers, holds)                                                          \
    case PCF_OP_##name:                                                                            \
        return in[1].opcode == PCF_OP_BRANCH && in[1].args[0] == in->result && !is_observed(m)     \
                   ? branch_on_##name                                                              \
                   : NULL;
    switch (in->opcode) {
        EACH_COMPARISON(CASE)
    case PCF_OP_ADD: return ends_counted_loop(m, in) ? step_and_repeat : NULL;
    case PCF_OP_ENTER: return enter_loop;
    case PCF_OP_WATCH: return watch;
    case PCF_OP_JUMP: return in->edges->count == 0 ? jump_with_nothing : jump;
    case PCF_OP_REPEAT:
        if (m->exact_steps) return repeat_in_count;
        return has_only_counter(m, in) ? repeat_with_counter : pcf_repeat;
    case PCF_OP_BRANCH: return branch_step(m, in);
    case PCF_OP_BOUND:
    case PCF_OP_UNWIND:
    case PCF_OP_CALL:
    case PCF_OP_CALL_POINTER:
    case PCF_OP_RETURN:
    case PCF_OP_UNREACHABLE: return leave_frame;
    default: return NULL;
    }
}
