// The leader's side of a divided loop. It runs share 0 itself, and then takes the others' reports
// in order. A share that read what an earlier one wrote, or that could not be finished elsewhere,
// is left for the program to run here. So the results are always those of one worker.
#include "interpreter/run/workers.h"

#include "interpreter/base/places.h"
#include "interpreter/run/extrapolation.h"
#include "interpreter/run/orders.h"
#include "interpreter/run/stand_in_letters.h"
#include "interpreter/workers/report.h"
#include "interpreter/workers/snapshot.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct leader {
    tracker tracker; // first, as the machine's leads to it
    pcf_snapshot snapshot;
    pcf_letter report; // that is being read
    bool has_warned;
    bool *is_futile; // by share function: every share had to be repeated

    // Of the loop that is being divided.
    size_t frame_count; // or 0 if there is none
    uint32_t function, location;
    uint32_t next, repeats; // the worker whose report is due, and those that were of no use
    bool has_freed;
} leader;

// Only public facts decide, so both parties agree.
static bool can_divide(const machine *m) {
    return m->team && !is_under_secret(m) && !(m->leader && m->leader->frame_count > 0);
}

static bool is_dividing_here(const machine *m) {
    return m->leader && m->leader->frame_count == m->frames.count;
}

static void note_free(machine *m) {
    m->leader->has_freed = true;
}

// The peer may need all of this before its own workers can go on.
static void flush(machine *m) {
    pcf_end_readahead(m);
    pcf_flush(m);
}

static void send_order(machine *m, datum context) {
    const emitter *e = emitter_of(m);
    leader *l = m->leader;
    const order_heading heading = {.limits = arena_of(m)->limits,
                                   .link = e->link,
                                   .mode = e->mode,
                                   .shares_wires = e->shares_wires,
                                   .has_tasks = e->outliner != NULL,
                                   .function = l->function,
                                   .share_count = m->team->count,
                                   .object_count = (uint32_t)store_of(m)->objects.count,
                                   .stopped_hosts = stopped_hosts(m)};
    draft order = {0};
    PUT(m, &(writer){.draft = &order}, heading);
    l->tracker = (tracker){.on_free = note_free};
    pcf_start_tracking(m, &l->tracker);
    pcf_freeze(m, &l->snapshot, l->function, context, &order);
    pcf_put_stand_ins(m, &order);
    flush(m);
    const pcf_crew *crew = m->team->crew;
    check_callback(m, crew->order(crew->state, &l->snapshot, (pcf_letter){order.items, order.count},
                                  arena_of(m)->error));
    pcf_deallocate(m, order.items);
}

static bool is_share_function(const pcf_program *program, uint32_t index) {
    if (index == PCF_NONE) return false;
    const pcf_function *f = &program->functions[index];
    return f->host == PCF_PARTY_NOBODY && f->parameter_count == 3 && f->register_widths[0] == 64 &&
           f->register_widths[1] == 64 && f->register_widths[2] == 64;
}

// The compiler's own code around a fork has no place, but the loop's control has.
static uint32_t location_of_loop(machine *m, const instruction *in) {
    const pcf_function *forker = top_frame(m)->code->function;
    uint32_t location = in->source->location;
    for (uint32_t i = 0; location == PCF_NONE && i < forker->instruction_count; i++)
        location = forker->instructions[i].location;
    const instruction *call = m->frames.count > 1 ? (top_frame(m) - 1)->call : NULL;
    return location == PCF_NONE && call ? call->source->location : location;
}

static uint32_t fork_loop(machine *m, const instruction *in, datum address, datum context) {
    const pcf_program *program = program_of(m);
    const uint32_t function = address.value ? PCF_NONE : item_of_word(program, address.word);
    if (!can_divide(m) || !is_share_function(program, function)) return 1;
    if (!m->leader) {
        m->leader = pcf_allocate(m, sizeof *m->leader);
        m->leader->is_futile = pcf_allocate(m, program->function_count * sizeof(bool));
    }
    leader *l = m->leader;
    if (l->is_futile[function]) return 1;
    if (pcf_keeps_loops_whole(m)) {
        m->has_extrapolated = true;
        return 1;
    }
    l->frame_count = m->frames.count;
    l->function = function;
    l->location = location_of_loop(m, in);
    l->next = 1;
    l->repeats = 0;
    l->has_freed = false;
    send_order(m, context);
    return m->team->count;
}

// Null if the user needs no telling.
static const char *reason_for(share_ending ending) {
    switch (ending) {
    case SHARE_FREES: return "it frees or resizes memory that is older than the loop";
    case SHARE_FOLLOWS_FREE:
        return "an earlier one frees or resizes memory that is older than the loop";
    case SHARE_MEETS_FREED:
        return "it uses memory that may have been freed under a secret condition";
    case SHARE_LEAVES_ALLOCATION: return "it leaves a pointer to memory that it allocates";
    case SHARE_DEPENDS:
        return "it reads what an earlier one writes (a secret index reads and writes all that it "
               "can reach, and a write under a secret condition reads too)";
    case SHARE_USES_REDUCED: return "it may reach a reduction's variable by another name";
    case SHARE_MAY_FAULT_NEEDLESSLY:
        return "it may fault or fail on secrets, and a reduction's value decides what it runs; "
               "work out each operand of the update beforehand";
    case SHARE_MAY_LEAVE_SECTION:
        return "it may fault on secrets, and reduces only a part of an array; mask its secret "
               "indexes, or reduce a whole array";
    case SHARE_IS_DECLINED: return "the variable of an && or || reduction may be neither 0 nor 1";
    default: return NULL;
    }
}

static void warn_of_repeat(machine *m, share_ending ending) {
    leader *l = m->leader;
    const char *reason = reason_for(ending);
    if (l->has_warned || !m->team->warn || !reason) return;
    l->has_warned = true;
    const pcf_location *place = users_place(program_of(m), l->location);
    char where[256] = "", message[640];
    if (place)
        (void)snprintf(where, sizeof where, "%.200s:%" PRIu32 ": ",
                       program_of(m)->sources[place->source].name, place->line);
    (void)snprintf(message, sizeof message,
                   "%swarning: worker 0 has to repeat another's share of this loop, as %s", where,
                   reason);
    m->team->warn(m->team->state, message);
}

// Takes the next report if it is wanted and holds good, and says whether it did.
static bool collect(machine *m, bool is_wanted, bool is_declined) {
    leader *l = m->leader;
    simulation *log = checks_of(m)->simulation;
    const simulation before = log ? *log : (simulation){0};
    if (l->next == 1) flush(m);
    const pcf_crew *crew = m->team->crew;
    check_callback(m, crew->collect(crew->state, l->next++, &l->report, arena_of(m)->error));

    reader report = reader_of(l->report);
    report_heading heading;
    TAKE(m, &report, heading);
    share_ending ending = (share_ending)heading.ending;
    const reader fills = ending == SHARE_DONE ? pcf_pass_stand_ins(m, &report) : report;
    if (ending == SHARE_DONE && l->has_freed) ending = SHARE_FOLLOWS_FREE;
    if (ending == SHARE_DONE && is_declined) ending = SHARE_IS_DECLINED;
    if (ending == SHARE_DONE && is_wanted && pcf_has_read_stale_bytes(m, &report))
        ending = SHARE_DEPENDS;
    const bool is_taken = is_wanted && ending == SHARE_DONE;
    if (is_taken) {
        pcf_take_stand_ins(m, fills);
        pcf_take_report(m, &report);
        add_stopped_hosts(m, heading.stopped_hosts);
    } else {
        if (log) pcf_rewind_simulation(log, &before);
        if (is_wanted) warn_of_repeat(m, ending);
        l->repeats++;
    }
    pcf_letter_free(&l->report);
    return is_taken;
}

static void join_loop(machine *m) {
    leader *l = m->leader;
    while (l->next < m->team->count) collect(m, false, false);
    l->is_futile[l->function] = l->repeats == m->team->count - 1;
    l->frame_count = 0;
    pcf_end_tracking(m);
}

void pcf_end_divisions(machine *m) {
    if (m->leader && m->leader->frame_count > 0) join_loop(m);
    if (!m->leader && m->team && m->team->warn)
        m->team->warn(m->team->state,
                      "warning: this run has divided no loop, so only worker 0 had work; mark one "
                      "with #pragma omp parallel for, outside any secret condition");
}

void pcf_dismiss_crew(machine *m) {
    if (!m->leader) return;
    m->team->crew->withdraw(m->team->crew->state);
    pcf_letter_free(&m->leader->report);
}

datum pcf_direct_workers(machine *m, const instruction *in, datum a, datum b) {
    switch (in->source->opcode) {
    case PCF_OP_WORKERS: return word_datum(can_divide(m) ? m->team->count : 1);
    case PCF_OP_FORK: return word_datum(fork_loop(m, in, a, b));
    case PCF_OP_GATHER:
        return word_datum(is_dividing_here(m) && !a.value && a.word == m->leader->next &&
                          a.word < m->team->count &&
                          collect(m, !is_under_secret(m), b.value || b.word == 0));
    default:
        if (is_dividing_here(m)) join_loop(m);
        return word_datum(0);
    }
}
