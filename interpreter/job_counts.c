// Counts and profiles, and the estimates that they fall back on.
#include "interpreter/base/scramble.h"
#include "interpreter/job_task.h"
#include "interpreter/profile.h"
#include "interpreter/wires/clear_backend.h"

#include <stdlib.h>

void pcf_job_allow_estimates(pcf_job *job) {
    job->may_estimate = job->may_extrapolate = true;
}

void pcf_job_extrapolate_by_default(pcf_job *job) {
    if (job->limits.steps &&
        (pcf_job_count(job, &(pcf_error){0}) == PCF_OK || job->has_stopped_at_reveal))
        job->limits.steps = 0;
    job->may_extrapolate = true;
    job->limits.exact_steps = pcf_default_limits().exact_steps;
}

void pcf_job_set_meter(pcf_job *job, const pcf_meter *meter) {
    job->meter = meter;
}

uint64_t pcf_exact_steps(const pcf_job *job, const task *t, uint32_t workers) {
    const bool only_measures =
        !t->here && !t->dimension && (job->meter || !(t->backend || t->replaying));
    if (!job->may_extrapolate || job->limits.steps || !only_measures) return 0;
    return (job->limits.exact_steps + workers - 1) / workers;
}

pcf_estimate pcf_job_estimate(const pcf_job *job) {
    return job->estimate;
}

static bool has_samples(const pcf_job *job) {
    const pcf_program *program = job->program;
    for (uint32_t i = 0; i < program->parameter_count; i++)
        if (!job->inputs[i].is_set && pcf_job_needs_input(job, i)) return false;
    return !pcf_has_state(program) && !pcf_has_clients(program);
}

// Nothing is secret in a count, and it should come out the same each time.
static pcf_status draw_for_count(void *state, uint8_t *out, size_t size, pcf_error *error) {
    (void)error;
    uint64_t *drawn = state;
    for (size_t i = 0; i < size; i++) out[i] = (uint8_t)(scrambled((*drawn)++) >> 56);
    return PCF_OK;
}

static pcf_status count_on_samples(pcf_job *job, const task *count, pcf_error *error) {
    pcf_backend clear;
    PCF_TRY(pcf_clear_backend_new(&clear, job->traits.distrusts, error));
    simulation s;
    uint64_t generator = 0;
    const pcf_host host = job->host;
    job->host = (pcf_host){.state = &generator, .random = draw_for_count};
    task t = {.backend = &clear,
              .here = PCF_PARTY_BOTH,
              .simulation = &s,
              .sites = count->sites,
              .site_count = count->site_count};
    pcf_status status = pcf_simulation_start(&s, job->program) ? pcf_run_entry(job, &t, error)
                                                               : out_of_memory(error);
    job->host = host;
    job->estimate = (pcf_estimate){.uses_samples = true};
    pcf_drop_outputs(job);
    pcf_simulation_free(&s);
    pcf_clear_backend_free(&clear);
    return status;
}

static pcf_status run_count(pcf_job *job, task *t, pcf_error *error) {
    job->estimate = (pcf_estimate){0};
    t->is_rehearsing = job->may_estimate;
    PCF_TRY(pcf_run_entry(job, t, error));
    job->estimate.stops_at_reveal = job->has_stopped_at_reveal;
    if (!job->has_stopped_at_reveal || t->disabled || !has_samples(job)) return PCF_OK;
    if (t->sites) {
        free(*t->sites);
        *t->sites = NULL;
    }
    return count_on_samples(job, t, error);
}

pcf_status pcf_job_count(pcf_job *job, pcf_error *error) {
    return pcf_job_count_without(job, 0, error);
}

pcf_status pcf_job_count_without(pcf_job *job, unsigned optimisations, pcf_error *error) {
    return run_count(job, &(task){.disabled = optimisations}, error);
}

pcf_status pcf_job_profile(pcf_job *job, pcf_site **sites, size_t *count, pcf_error *error) {
    *sites = NULL;
    *count = 0;
    return run_count(job, &(task){.sites = sites, .site_count = count}, error);
}
