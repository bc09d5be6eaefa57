// Counts, and the traffic and time that a run is predicted to take.
#include "api/prediction.h"

#include "api/run.h"
#include "api/workers.h"
#include "runtime/backends/protocol.h"
#include "runtime/session/link.h"
#include "runtime/session/prediction.h"

void pcf_forecast_time(pcf_instance *self, const pcf_protocol *protocol, uint64_t counting_time) {
    if (!pcf_is_link_given(self->link)) return;
    uint64_t longest = 0;
    for (uint32_t i = 0; i < self->workers.count; i++) {
        const pcf_worker_result *own = &self->results[i];
        const uint64_t time = pcf_time_run(protocol, &own->costs, &own->traffic, self->link).total;
        if (time > longest) longest = time;
    }
    self->forecast = (pcf_forecast){protocol->name, pcf_name_transfers(protocol),
                                    self->traffic.bytes_sent > 0 ? counting_time + longest : 0};
}

// A plan's figures are those of a single worker, and take no account of --max-exact-steps.
static bool has_figures(const pcf_instance *self, const pcf_plan *plan) {
    return pcf_chosen(plan)->ending == PCF_COUNTED && !pcf_has_workers(self) &&
           !plan->is_extrapolated;
}

// Completes what has been predicted for each worker, as Alice's.
static void end_prediction(pcf_instance *self, const pcf_plan *plan) {
    const pcf_candidate *chosen = pcf_chosen(plan);
    if (!has_figures(self, plan) && chosen->ending != PCF_NOT_COUNTED &&
        self->traffic.bytes_sent > 0)
        pcf_add_choices(&self->traffic);
    for (uint32_t i = 0; pcf_has_workers(self) && i < self->workers.count; i++)
        pcf_add_seats(i == 0 ? &self->traffic : &self->results[i].traffic);
    pcf_add_up_workers(self);
    pcf_forecast_time(self, chosen->protocol, plan->counting_time);
}

static void change_traffic(pcf_instance *self, void (*change)(pcf_traffic *traffic)) {
    change(&self->traffic);
    for (uint32_t i = 0; i < self->workers.count; i++) change(&self->results[i].traffic);
}

static void send_nothing(pcf_traffic *traffic) {
    traffic->bytes_sent = traffic->bytes_received = 0;
}

static void turn_round(pcf_traffic *traffic) {
    const uint64_t sent = traffic->bytes_sent;
    traffic->bytes_sent = traffic->bytes_received;
    traffic->bytes_received = sent;
}

void pcf_stand_in(pcf_instance *self, const pcf_plan *plan) {
    const pcf_candidate *chosen = pcf_chosen(plan);
    self->traffic = has_figures(self, plan)
                        ? chosen->traffic
                        : pcf_predict_from_totals(chosen->protocol, &self->costs, self->link);
    pcf_predict_workers(self, chosen->protocol, NULL);
    end_prediction(self, plan);
    change_traffic(self, send_nothing);
}

// The job is not counted again if the plan has its costs.
static pcf_status count_job(pcf_instance *self, const pcf_protocol *protocol, pcf_plan *plan,
                            pcf_error *error) {
    pcf_instance_reset(self);
    pcf_instance_forget_taken(self);
    if (protocol) PCF_TRY(pcf_check_protocol(protocol, error));
    PCF_TRY(pcf_check_workers(self, protocol, error));
    const pcf_parties samples = self->here == PCF_PARTY_BOTH ? PCF_PARTY_BOTH : PCF_PARTY_NOBODY;
    PCF_TRY(pcf_instance_new_job(self, samples, NULL, &self->job, error));
    pcf_job_allow_estimates(self->job);
    *plan = pcf_make_plan(protocol, self->job);
    const pcf_candidate *chosen = pcf_chosen(plan);
    pcf_fit_job(self->job, chosen->protocol);
    return has_figures(self, plan) ? PCF_OK : pcf_job_count(self->job, error);
}

static pcf_status count(pcf_instance *self, const pcf_protocol *protocol, pcf_plan *plan,
                        pcf_error *error) {
    const pcf_status status = count_job(self, protocol, plan, error);
    pcf_instance_end(self, status, NULL, error);
    PCF_TRY(status);
    if (has_figures(self, plan)) self->costs = pcf_chosen(plan)->costs;
    return PCF_OK;
}

pcf_status pcf_instance_count(pcf_instance *instance, pcf_error *error) {
    pcf_plan plan = {0};
    PCF_TRY(count(instance, instance->stands_for, &plan, error));
    pcf_stand_in(instance, &plan);
    return PCF_OK;
}

pcf_status pcf_instance_predict(pcf_instance *instance, const pcf_protocol *protocol,
                                pcf_error *error) {
    pcf_plan plan = {0};
    PCF_TRY(count(instance, protocol, &plan, error));
    const pcf_candidate *chosen = pcf_chosen(&plan);
    const bool can_replay = !pcf_job_estimate(instance->job).uses_samples;
    instance->traffic =
        can_replay ? chosen->traffic
                   : pcf_predict_from_totals(chosen->protocol, &instance->costs, instance->link);
    pcf_status status = pcf_predict_workers(instance, chosen->protocol, can_replay ? error : NULL);
    if (status == PCF_OK && can_replay && !has_figures(instance, &plan))
        status = pcf_predict(chosen->protocol, instance->job, 0, &instance->costs,
                             &instance->traffic, error);
    if (status != PCF_OK) return pcf_instance_fail(instance, status, error);
    end_prediction(instance, &plan);
    if (instance->here == PCF_PARTY_BOB) change_traffic(instance, turn_round);
    return PCF_OK;
}
