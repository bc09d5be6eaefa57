// A worker's side of a divided loop. Each share has a new machine, and all have one backend.
#include "interpreter/run/calls.h"
#include "interpreter/run/execute.h"
#include "interpreter/run/orders.h"
#include "interpreter/run/stack_trace.h"
#include "interpreter/run/stand_in_letters.h"
#include "interpreter/run/workers.h"
#include "interpreter/workers/report.h"

typedef struct share {
    borrowing borrowing; // first, as the machine's tracker leads to it
    pcf_letter order;
    draft report;
} share;

static share *share_of(const machine *m) {
    return (share *)store_of(m)->tracker;
}

// Both parties meet a fault or a refusal at the same place, but each has its own limits.
static void describe(machine *m, const char *format, va_list arguments) {
    pcf_describe(m, format, arguments);
    if (share_of(m) && !arena_of(m)->is_over_limit) share_of(m)->borrowing.ending = SHARE_STOPPED;
}

static void adopt_settings(machine *m, const pcf_worker *worker, const order_heading *heading) {
    emitter *e = emitter_of(m);
    arena_of(m)->limits = heading->limits;
    arena_of(m)->describe = describe;
    e->backend = worker->backend;
    e->here = worker->here;
    e->mode = (work_mode)heading->mode;
    e->shares_wires = heading->shares_wires;
    e->outliner = heading->has_tasks ? worker->outliner : NULL;
    e->link = heading->link;
    e->bob_spoke_last = worker->bob_spoke_last;
    e->window.reserved_wires = worker->reserved_wires;
    checks_of(m)->simulation = worker->simulation;
    checks_of(m)->faults.is_share = true;
    ports_of(m)->host = worker->host;
    const uint64_t steps = pcf_count_steps(&worker->costs, e->shares_wires);
    if (worker->exact_steps) m->exact_steps = MAX(worker->exact_steps, steps + 1) - steps;
    m->meter = worker->meter;
    m->alarm = worker->alarm;
    m->interrupt = pcf_heeded_interrupt();
}

// A stand-in starts with another value than its variable, and ends where its section does. So it
// may cause a fault that the plain loop would not, and a secret one could never be taken back.
datum pcf_check_reduction(machine *m, const instruction *in, datum a, datum b) {
    const faults *c = &checks_of(m)->faults;
    if (!c->is_share || (!a.value && a.word == 0)) return word_datum(0);
    const object *o = is_region(a.value) ? live_object(m, a.value) : NULL;
    if (!o) pcf_give_up(m, SHARE_USES_REDUCED);
    const uint64_t start = a.word - o->address;
    pcf_require_unused(m, o, (byte_run){(uint32_t)start, (uint32_t)(start + b.word)});
    const bool has_steered = m->places[in->args[2]].word != 0;
    if (has_steered && (c->may_have_faulted || c->has_stopped || c->has_failed_alone))
        pcf_give_up(m, SHARE_MAY_FAULT_NEEDLESSLY);
    if (c->may_have_faulted && b.word < o->size) pcf_give_up(m, SHARE_MAY_LEAVE_SECTION);
    return word_datum(0);
}

// Leaves the backend with nothing under way.
static void settle(machine *m, share *s) {
    (void)s;
    pcf_end_readahead(m);
    pcf_flush(m);
}

static void perform(machine *m, share *s) {
    const pcf_worker *worker = s->borrowing.worker;
    reader order = reader_of(s->order);
    order_heading heading;
    TAKE(m, &order, heading);
    check_letter(m, heading.function < program_of(m)->function_count &&
                        program_of(m)->functions[heading.function].parameter_count == 3);
    adopt_settings(m, worker, &heading);
    pcf_machine_start(m);
    add_stopped_hosts(m, heading.stopped_hosts);
    pcf_borrow(m, &s->borrowing, &order, heading.object_count);

    pcf_push_frame(m, heading.function, NULL);
    assign(m, &m->places[0], pcf_take_datum(m, &order));
    pcf_take_stand_ins(m, pcf_pass_stand_ins(m, &order));
    m->places[1] = word_datum(worker->number);
    m->places[2] = word_datum(heading.share_count);
    pcf_execute_frame(m);

    const report_heading done = {SHARE_DONE, stopped_hosts(m)};
    PUT(m, &(writer){.draft = &s->report}, done);
    pcf_put_stand_ins(m, &s->report);
    pcf_put_report(m, &s->report);
    settle(m, s);
}

// Apart from its caller, so that no local variable lives across the setjmp.
static pcf_status guard(machine *m, share *s, void (*step)(machine *m, share *s)) {
    if (setjmp(arena_of(m)->escape) != 0) return arena_of(m)->error->status;
    step(m, s);
    return PCF_OK;
}

static pcf_status run_and_report(machine *m, share *s, pcf_letter *report, pcf_error *error) {
    if (guard(m, s, perform) == PCF_OK)
        return pcf_letter_new(s->report.items, s->report.count, report, error);
    const report_heading given_up = {.ending = s->borrowing.ending};
    if (given_up.ending == SHARE_DONE) return error->status;
    PCF_TRY(guard(m, s, settle));
    return pcf_letter_new(&given_up, sizeof given_up, report, error);
}

pcf_status pcf_worker_run(pcf_worker *worker, pcf_letter order, pcf_letter *report,
                          pcf_error *error) {
    machine *m = pcf_machine_new(worker->program, error);
    if (!m) return pcf_fail(error, PCF_PROGRAM_FAULT, "error: the host has no more memory to give");
    share s = {.borrowing.worker = worker, .order = order};
    const pcf_status status = run_and_report(m, &s, report, error);
    emitter *e = emitter_of(m);
    e->costs.peak_wires = MAX(e->wires.tags.count, 1) - 1;
    pcf_add_costs(&worker->costs, &e->costs);
    worker->skipped_steps += m->skipped_steps;
    worker->has_extrapolated |= m->has_extrapolated;
    worker->bob_spoke_last = e->bob_spoke_last;
    worker->reserved_wires = e->window.reserved_wires;
    pcf_end_borrowing(&s.borrowing);
    pcf_machine_free(m);
    return status;
}

pcf_status pcf_worker_finish(pcf_worker *worker, pcf_error *error) {
    const pcf_backend *backend = worker->backend;
    if (!backend || worker->reserved_wires > 0) return PCF_OK;
    worker->reserved_wires = 1;
    PCF_TRY(backend->reserve(backend->state, 1, error));
    return backend->pause ? backend->pause(backend->state, error) : PCF_OK;
}

void pcf_add_costs(pcf_costs *total, const pcf_costs *more) {
    const uint64_t peak = MAX(total->peak_wires, more->peak_wires);
    uint64_t sums[sizeof *total / sizeof(uint64_t)], terms[sizeof sums / sizeof *sums];
    memcpy(sums, total, sizeof sums);
    memcpy(terms, more, sizeof terms);
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++) sums[i] += terms[i];
    memcpy(total, sums, sizeof sums);
    total->peak_wires = peak;
}
