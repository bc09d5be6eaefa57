// The life of a machine, from a job's options to its outputs and costs.
#include "interpreter/job_task.h"

#include "interpreter/io/clients.h"
#include "interpreter/io/layout.h"
#include "interpreter/io/outputs.h"
#include "interpreter/io/state.h"
#include "interpreter/io/verdict.h"
#include "interpreter/run/execute.h"
#include "interpreter/run/machine.h"
#include "interpreter/run/stand_ins.h"
#include "interpreter/run/workers.h"
#include "interpreter/turns.h"

#include <setjmp.h>
#include <stdlib.h>

static void place_parameters(machine *m, pcf_job *job, const task *t) {
    for (uint32_t i = 0; i < t->parameter_count; i++) {
        const pcf_parameter *p = &job->program->parameters[i];
        bool is_public = p->supply.kind == PCF_PARAMETER_PUBLIC;
        given_input input =
            pcf_is_supplied_by(p->supply, t->here) ? job->inputs[i] : (given_input){0};
        if (t->dimension)
            job->addresses[i] = is_public ? pcf_place_parameter(m, i, input.size, input) : 0;
        else
            job->addresses[i] = pcf_place_parameter(
                m, i, is_open_output(p) ? OPEN_OUTPUT_BYTES : job->sizes[i], input);
    }
}

// Makes room for the outputs of the parties who are here, now that every size is known.
static void make_outputs(machine *m, pcf_job *job) {
    for (uint32_t i = 0; i < job->program->parameter_count; i++) {
        const pcf_parameter *p = &job->program->parameters[i];
        if (is_open_output(p)) job->sizes[i] = pcf_open_output_size(m, p, job->addresses[i]);
        if (!(p->recipients & emitter_of(m)->here)) continue;
        job->outputs[i] = calloc(job->sizes[i] + 1, 1);
        if (!job->outputs[i]) pcf_out_of_memory(m);
    }
}

// False if memory has run out.
static bool hand_over_costs(machine *m, pcf_job *job, const task *t) {
    job->costs = emitter_of(m)->costs;
    job->costs.peak_wires = emitter_of(m)->wires.tags.count - 1;
    if (!t->sites) return true;
    size_t count = *t->site_count = emitter_of(m)->sites.count;
    *t->sites = calloc(count + 1, sizeof(pcf_site));
    for (size_t i = 0; *t->sites && i < count; i++) (*t->sites)[i] = emitter_of(m)->sites.items[i];
    return *t->sites != NULL;
}

static void perform_task(machine *m, pcf_job *job, task *t) {
    pcf_machine_start(m);
    place_parameters(m, job, t);
    if (t->dimension) {
        datum bound = pcf_execute(m, t->dimension->function, job->addresses);
        t->bound = (int64_t)pcf_require_public(m, bound, "an array's bound");
        return;
    }
    const placed_parameters all = {job->addresses, job->sizes, job->outputs};
    if (!pcf_load_state(m, all) || !pcf_admit_clients(m, all)) {
        job->costs = emitter_of(m)->costs;
        return;
    }
    pcf_execute(m, job->program->entry, job->addresses);
    pcf_end_divisions(m);
    if (checks_of(m)->simulation)
        checks_of(m)->simulation->has_shown_addresses |= store_of(m)->has_shown_addresses;
    if (t->is_tracing) {
        pcf_compare_outputs(m, all);
        return;
    }
    pcf_save_state(m, all);
    pcf_bit has_faulted = pcf_open_checks_for(m, pcf_all_recipients(job->program));
    make_outputs(m, job);
    pcf_sample_outputs(m, all, has_faulted);
    pcf_open_outputs(m, all, has_faulted);
    if (!hand_over_costs(m, job, t)) pcf_out_of_memory(m);
    job->withholds_outputs = ports_of(m)->withholds;
    pcf_withhold(m);
}

// Apart from its caller, so that no local variable lives across the setjmp.
static pcf_status guard_task(machine *m, pcf_job *job, task *t) {
    if (setjmp(arena_of(m)->escape) != 0) return arena_of(m)->error->status;
    perform_task(m, job, t);
    return PCF_OK;
}

static work_mode mode_of(const pcf_job *job, const task *t) {
    if (t->wiring || t->is_tracing || t->dimension) return WORK_GATES;
    if (!job->is_gates_only && (!t->backend || t->backend->words)) return WORK_MIXED;
    return pcf_has_hosted_functions(job->program) ? WORK_SHADOWED : WORK_GATES;
}

static bool is_shared_out(const pcf_job *job, const task *t) {
    return job->team.count > 1 && !t->is_tracing && !t->dimension && !t->wiring && !t->sites &&
           !t->disabled;
}

static void note_extrapolation(pcf_job *job, const machine *m) {
    const bool shares_wires = emitter_of(m)->shares_wires;
    uint64_t steps = pcf_count_steps(&emitter_of(m)->costs, shares_wires) - m->skipped_steps;
    job->estimate.is_extrapolated |= m->has_extrapolated;
    for (uint32_t i = 1; m->seated && i < m->team->count; i++) {
        job->estimate.is_extrapolated |= m->seated[i].has_extrapolated;
        steps += pcf_count_steps(&m->seated[i].costs, shares_wires) - m->seated[i].skipped_steps;
    }
    if (job->estimate.is_extrapolated) job->estimate.steps_run += steps;
}

pcf_status pcf_do_task(pcf_job *job, task *t, pcf_error *error) {
    pcf_team team = job->team;
    const bool takes_turns = is_shared_out(job, t) && !team.crew;
    if (takes_turns) PCF_TRY(pcf_seat_workers(job, t, error));
    const pcf_crew turns = pcf_take_turns(&(pcf_turns){.workers = job->workers});
    if (!team.crew) team.crew = &turns;
    machine *m = pcf_machine_new(job->program, error);
    if (!m) return out_of_memory(error);
    m->team = is_shared_out(job, t) ? &team : NULL;
    m->seated = takes_turns ? job->workers : NULL;
    arena_of(m)->limits = job->limits;
    ports_of(m)->host = job->host;
    m->alarm = job->alarm;
    m->interrupt = pcf_heeded_interrupt();
    emitter_of(m)->backend = t->backend;
    ports_of(m)->wiring = t->wiring;
    ports_of(m)->parcels = t->here ? job->parcels : NULL;
    ports_of(m)->client_count = job->client_count;
    ports_of(m)->is_rehearsing = t->is_rehearsing;
    emitter_of(m)->here = t->here;
    emitter_of(m)->mode = mode_of(job, t);
    emitter_of(m)->shares_wires = job->traits.shares_wires;
    emitter_of(m)->distrusts = job->traits.distrusts;
    emitter_of(m)->outliner = job->traits.outliner;
    emitter_of(m)->link = job->link;
    checks_of(m)->simulation = t->simulation;
    checks_of(m)->is_tracing = t->is_tracing;
    arena_of(m)->disabled = t->disabled;
    emitter_of(m)->is_profiling = t->sites != NULL;
    m->exact_steps = pcf_exact_steps(job, t, m->team ? team.count : 1);
    m->meter = t->backend ? job->meter : NULL;
    pcf_status status = guard_task(m, job, t);
    if (m->exact_steps) note_extrapolation(job, m);
    t->has_faulted = arena_of(m)->has_faulted;
    if (!t->dimension) job->has_stopped_at_reveal = ports_of(m)->has_stopped_at_reveal;
    const bool is_count = !t->here && !t->dimension;
    if (status != PCF_OK && (is_count || t->is_rehearsing)) job->costs = emitter_of(m)->costs;
    if (job->may_estimate && t->is_rehearsing && job->has_stopped_at_reveal)
        status = hand_over_costs(m, job, t) ? PCF_OK : out_of_memory(error);
    pcf_dismiss_crew(m);
    pcf_machine_free(m);
    return status;
}
