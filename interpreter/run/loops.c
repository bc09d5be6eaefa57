#include "interpreter/run/loops.h"

#include "interpreter/run/machine.h"
#include "interpreter/run/progress.h"
#include "interpreter/wires/tally.h"

#include <inttypes.h>

static loop *loop_at(machine *m, uint32_t depth) {
    return &m->loops.items[top_frame(m)->loop_base + depth];
}

void pcf_enter_loop(machine *m, uint32_t depth) {
    *loop_at(m, depth) = (loop){0};
    count_visit(m);
    start_iteration(&top_frame(m)->exits, depth);
    pcf_collect_before_loop(m);
}

void pcf_note_secret_exit(machine *m, uint32_t depths, uint64_t test, pcf_bit flag) {
    for (uint32_t depth = 1; depth <= top_frame(m)->code->loop_depth; depth++) {
        if (!(depths & depth_bit(depth))) continue;
        loop *l = loop_at(m, depth);
        l->has_secret_exit = true;
        l->exit_origin = pcf_origin_of(m, &flag, 1);
        l->secret_tests |= test & ~LATER_TESTS;
    }
}

static void judge_iteration(loop *l, const exit_marks *marks, const instruction *repeat) {
    bool has_passed = marks->public_tests & depth_bit(repeat->args[1]);
    bool has_other_test = repeat->mask & ~l->secret_tests;
    l->had_public_exit = has_passed && has_other_test;
    l->has_only_secret_exits |= l->has_secret_exit && !has_passed && !has_other_test;
    l->lacks_public_exit = l->has_only_secret_exits || (l->has_secret_exit && !l->had_public_exit);
}

void pcf_check_secret_iteration(machine *m, const instruction *repeat) {
    const exit_marks *marks = &top_frame(m)->exits;
    m->secret_steps += (uint64_t)(repeat - repeat->edges->start) + 1;
    if (marks->bounded & depth_bit(repeat->args[1])) return;
    loop *l = loop_at(m, repeat->args[1]);
    judge_iteration(l, marks, repeat);
    if (l->is_unwound && l->has_secret_exit && !l->lacks_public_exit)
        l->lacks_public_exit = pcf_has_only_idle_guards(m, l, repeat);
    if (l->is_unwound && l->lacks_public_exit) return;

    bool is_too_long = ++l->secret_iterations > arena_of(m)->limits.secret_iterations;
    if (!l->has_only_secret_exits && !is_too_long && !pcf_has_stalled(m, l, repeat)) return;
    if (l->lacks_public_exit) {
        arena_of(m)->is_over_limit = !l->has_only_secret_exits;
        pcf_refuse_secret(m, l->exit_origin, "only a secret can end this loop",
                          "start its body with pcf_bound(n), where n is the most times that it "
                          "may run, or also test a counter that no secret affects, or compile "
                          "with --unwind N");
    }
    if (l->is_unwound && l->has_secret_exit && !is_too_long) {
        l->has_only_secret_exits = l->lacks_public_exit = true;
        return;
    }
    pcf_refuse_excess(m,
                      "this loop has run %" PRIu64 " times under a secret condition with no public "
                      "end; start its body with pcf_bound(n), or raise --max-secret-iterations",
                      l->secret_iterations - 1);
}

bool pcf_is_within_bound(machine *m, datum bound, uint32_t depth) {
    int64_t limit = (int64_t)pcf_require_public(m, bound, "the count in pcf_bound");
    top_frame(m)->exits.bounded |= depth_bit(depth);
    if (limit > 0 && loop_at(m, depth)->iterations < (uint64_t)limit) return true;
    pcf_fail_check(
        m, "the loop runs more than the %" PRId64 " times of its pcf_bound; raise the bound",
        limit);
    return false;
}

// The trace sees no secret exits. So both runs number the loops that really pass the count, and
// the first tells the trace which of them it cut, and when.
static bool is_cut_in_simulation(machine *m, loop *l) {
    simulation *s = checks_of(m)->simulation;
    uint64_t *count = checks_of(m)->is_tracing ? &s->traced_overruns : &s->overruns;
    if (l->overrun == 0) l->overrun = pcf_is_really_taken(m) ? ++*count : UINT64_MAX;
    if (checks_of(m)->is_tracing)
        return l->overrun == s->cut_overrun && l->iterations == s->cut_iterations;
    if (!l->lacks_public_exit) return false;
    if (s->cut_overrun == 0 && pcf_is_really_taken(m)) {
        s->cut_overrun = l->overrun;
        s->cut_iterations = l->iterations;
    }
    return true;
}

bool pcf_is_within_unwind(machine *m, const instruction *in) {
    int64_t limit = (int64_t)pcf_require_public(m, m->places[in->args[0]], "the count of --unwind");
    loop *l = loop_at(m, in->args[1]);
    l->is_unwound = true;
    if (limit > 0 && l->iterations < (uint64_t)limit) return true;
    if (is_under_secret(m)) pcf_allow_peek(m);
    if (checks_of(m)->simulation ? !is_cut_in_simulation(m, l) : !l->lacks_public_exit) return true;
    pcf_fail_check(m, "the loop runs more than the %" PRId64 " times of --unwind; raise that",
                   limit);
    return false;
}
