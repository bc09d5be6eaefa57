// The inside of a job, for the files that implement job.h.
#ifndef PCF_INTERPRETER_JOB_TASK_H
#define PCF_INTERPRETER_JOB_TASK_H

#include "interpreter/checks/simulation.h"
#include "interpreter/io/inputs.h"
#include "interpreter/job.h"
#include "interpreter/wiring.h"

struct pcf_job {
    const pcf_program *program;
    pcf_limits limits;
    pcf_host host;
    const pcf_error *alarm;
    pcf_parcels *parcels;
    uint32_t client_count;
    pcf_costs costs;
    pcf_traits traits;
    pcf_link_speed link;
    pcf_team team;
    pcf_worker *workers; // by number, if they have taken turns
    pcf_estimate estimate;
    const pcf_meter *meter;
    bool may_estimate, may_extrapolate;
    bool is_gates_only;
    bool has_one_client;
    bool has_stopped_at_reveal;
    bool withholds_outputs;
    // For each parameter.
    given_input *inputs;
    size_t *sizes;
    uint64_t *addresses;
    uint8_t **outputs;
};

// One use of a machine.
typedef struct task {
    const pcf_backend *backend;
    const pcf_wiring *wiring;
    pcf_parties here;
    simulation *simulation;
    bool is_tracing, is_rehearsing;
    unsigned disabled;
    pcf_site **sites; // where to leave a profile, or null
    size_t *site_count;
    const pcf_dimension *dimension; // to work out, in place of running the entry
    uint32_t parameter_count;       // to place in memory
    int64_t bound;                  // the dimension's value
    uint32_t replayed;              // a worker that has `replaying` for its backend, or 0
    const pcf_backend *replaying;
    bool has_faulted;
} task;

static inline pcf_status out_of_memory(pcf_error *error) {
    return pcf_fail(error, PCF_PROGRAM_FAULT, "error: the host has no more memory to give");
}

static inline bool is_open_output(const pcf_parameter *parameter) {
    return pcf_parameter_is_open(parameter) && parameter->supply.kind == PCF_PARAMETER_OUTPUT;
}

// job.c
void pcf_drop_outputs(pcf_job *job);

// Checks the inputs, and runs the entry.
PCF_MUST_CHECK pcf_status pcf_run_entry(pcf_job *job, task *t, pcf_error *error);

// job_task.c
PCF_MUST_CHECK pcf_status pcf_do_task(pcf_job *job, task *t, pcf_error *error);

// job_counts.c: the steps of one worker before it may extrapolate, or 0 if it never may.
uint64_t pcf_exact_steps(const pcf_job *job, const task *t, uint32_t workers);

// job_workers.c: makes the workers who take turns when the team has no crew.
PCF_MUST_CHECK pcf_status pcf_seat_workers(pcf_job *job, const task *t, pcf_error *error);

#endif
