// Garbling is counted first, which needs no backend. Its time then bounds one dry run of gmw, which
// measures both sources of transfers.
#include "runtime/session/plan.h"

#include "interpreter/base/integers.h"
#include "runtime/backends/gmw/predict.h"
#include "runtime/backends/protocol.h"
#include "runtime/session/link.h"
#include "runtime/session/prediction.h"
#include "runtime/session/session.h"

static const pcf_protocol *sharing_protocol(void) {
    size_t index = 0;
    while (!pcf_with_ferret(pcf_protocol_at(index))) index++;
    return pcf_protocol_at(index);
}

static void add_candidate(pcf_plan *plan, const pcf_protocol *protocol) {
    plan->candidates[plan->count++].protocol = protocol;
}

pcf_plan pcf_list_candidates(const pcf_protocol *given, pcf_link_speed link) {
    pcf_plan plan = {0};
    add_candidate(&plan, given ? given : pcf_protocol_at(0));
    if (!pcf_is_link_given(link)) return plan;
    if (!given) add_candidate(&plan, sharing_protocol());
    const pcf_protocol *last = plan.candidates[plan.count - 1].protocol;
    if (pcf_with_ferret(last) && !pcf_uses_ferret(last))
        add_candidate(&plan, pcf_with_ferret(last));
    return plan;
}

// On a fast enough link the first is the best even for wide gates, where the others do best.
static bool is_worth_counting(const pcf_plan *plan, pcf_link_speed link) {
    for (size_t i = 1; i < plan->count; i++)
        if (pcf_time_wide_gates(plan->candidates[i].protocol, link) <
            pcf_time_wide_gates(plan->candidates[0].protocol, link))
            return true;
    return false;
}

bool pcf_has_choice(const pcf_protocol *given, pcf_link_speed link) {
    const pcf_plan plan = pcf_list_candidates(given, link);
    return is_worth_counting(&plan, link);
}

static pcf_count_ending ending_of(const pcf_job *job, pcf_status status) {
    if (pcf_job_stopped_at_reveal(job)) return PCF_COUNTED_TO_REVEAL;
    return status == PCF_OK ? PCF_COUNTED : PCF_COUNT_FAILED;
}

// A count that extrapolates takes about as long as its exact steps do.
static void note_count(pcf_plan *plan, const pcf_job *job, const pcf_protocol *protocol) {
    const pcf_costs costs = pcf_job_costs(job);
    const uint64_t steps = pcf_count_steps(&costs, protocol->shares_wires);
    const uint64_t exact_steps = pcf_default_limits().exact_steps;
    const uint64_t time = pcf_time_count(protocol, &costs);
    const bool is_extrapolated = pcf_job_estimate(job).is_extrapolated;
    plan->counting_time +=
        is_extrapolated ? (uint64_t)((uint128)time * exact_steps / MAX(steps, exact_steps)) : time;
    plan->is_extrapolated |= is_extrapolated;
}

static void count_garbling(pcf_plan *plan, pcf_job *job) {
    pcf_candidate *self = &plan->candidates[0];
    self->ending = ending_of(job, pcf_job_count(job, &(pcf_error){0}));
    self->costs = pcf_job_costs(job);
    self->traffic = pcf_predict_from_totals(self->protocol, &self->costs, pcf_job_link(job));
    pcf_add_choices(&self->traffic);
    self->time = pcf_time_run(self->protocol, &self->costs, &self->traffic, pcf_job_link(job));
    note_count(plan, job, self->protocol);
}

// Whether gmw would win back twice the time of counting it, if its gates and transfers were free.
// They are not, and it often loses by its rounds.
static bool may_be_beaten(const pcf_candidate *garbling, pcf_link_speed link) {
    pcf_traffic rest = {.ots = garbling->traffic.ots, .round_trips = garbling->traffic.round_trips};
    for (size_t kind = 0; kind < PCF_WORK_KINDS; kind++)
        if (kind != PCF_WORK_GATES && kind != PCF_WORK_INPUTS && kind != PCF_WORK_TRANSFERS)
            rest.bytes_sent += garbling->traffic.bytes_by_kind[kind];
    const pcf_protocol *sharing = sharing_protocol();
    return pcf_time_run(sharing, &garbling->costs, &rest, link).total +
               2 * pcf_time_count(sharing, &garbling->costs) <
           garbling->time.total;
}

typedef struct race {
    pcf_dry_run dry_run;
    pcf_candidate *runners; // gmw over SoftSpoken, and over Ferret
    pcf_link_speed link;
    uint64_t time_to_beat;
    bool is_lost;
} race;

static void time_runners(race *self, const pcf_costs *costs) {
    const pcf_workload workload = pcf_workload_of(costs);
    for (size_t i = 0; i < 2; i++) {
        pcf_candidate *runner = &self->runners[i];
        runner->traffic =
            pcf_dry_run_traffic(&self->dry_run, pcf_uses_ferret(runner->protocol), &workload);
        pcf_add_framing(&runner->traffic, self->link);
        pcf_add_choices(&runner->traffic);
        runner->time = pcf_time_run(runner->protocol, costs, &runner->traffic, self->link);
    }
}

static pcf_status stop_if_lost(void *state, pcf_error *error) {
    race *self = state;
    time_runners(self, &(pcf_costs){0});
    self->is_lost = self->runners[0].time.total >= self->time_to_beat &&
                    self->runners[1].time.total >= self->time_to_beat;
    return self->is_lost ? pcf_fail(error, PCF_BAD_INPUT, "gmw has lost") : PCF_OK;
}

static void count_sharing(pcf_plan *plan, pcf_job *job, uint64_t time_to_beat) {
    race self = {.runners = &plan->candidates[plan->count - 2],
                 .link = pcf_job_link(job),
                 .time_to_beat = time_to_beat};
    const pcf_backend backend = pcf_dry_run_begin(&self.dry_run, stop_if_lost, &self);
    pcf_fit_job(job, self.runners[0].protocol);
    pcf_job_set_meter(job, &self.dry_run.meter);
    const pcf_status status = pcf_job_rehearse(job, PCF_PARTY_NOBODY, &backend, &(pcf_error){0});
    pcf_job_set_meter(job, NULL);
    const pcf_costs costs = pcf_job_costs(job);
    time_runners(&self, &costs);
    pcf_dry_run_end(&self.dry_run);
    for (size_t i = 0; i < 2; i++) {
        self.runners[i].costs = costs;
        self.runners[i].ending = self.is_lost ? PCF_COUNTED_TO_LOSS : ending_of(job, status);
    }
    note_count(plan, job, self.runners[0].protocol);
}

// What follows a pcf_reveal may be of any depth. So garbling is kept for such a program, but the
// part before it does choose between gmw's transfers.
static void count_candidates(pcf_plan *plan, pcf_job *job) {
    const pcf_candidate *first = &plan->candidates[0];
    pcf_fit_job(job, first->protocol);
    pcf_job_extrapolate_by_default(job);
    if (first->protocol->shares_wires) {
        count_sharing(plan, job, UINT64_MAX);
    } else {
        count_garbling(plan, job);
        if (first->ending == PCF_COUNTED && may_be_beaten(first, pcf_job_link(job)))
            count_sharing(plan, job, first->time.total);
    }
    for (size_t i = 1; i < plan->count && first->ending != PCF_COUNT_FAILED; i++)
        if (plan->candidates[i].ending == first->ending &&
            plan->candidates[i].time.total < pcf_chosen(plan)->time.total)
            plan->chosen = i;
}

pcf_plan pcf_make_plan(const pcf_protocol *given, const pcf_job *job) {
    pcf_plan plan = pcf_list_candidates(given, pcf_job_link(job));
    pcf_job *copy = NULL;
    if (is_worth_counting(&plan, pcf_job_link(job)) &&
        pcf_job_copy_public(job, &copy, &(pcf_error){0}) == PCF_OK)
        count_candidates(&plan, copy);
    pcf_job_free(copy);
    return plan;
}

const char *pcf_name_transfers(const pcf_protocol *protocol) {
    if (pcf_uses_ferret(protocol)) return "ferret";
    const pcf_protocol *built_in = NULL;
    if (pcf_protocol_find(protocol->name, &built_in, &(pcf_error){0}) != PCF_OK) return NULL;
    return "softspoken";
}
