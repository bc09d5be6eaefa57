// The other workers of a job that is simulated, counted or replayed.
#include "interpreter/job_task.h"

#include <stdlib.h>

pcf_status pcf_seat_workers(pcf_job *job, const task *t, pcf_error *error) {
    free(job->workers);
    job->workers = calloc(job->team.count, sizeof *job->workers);
    if (!job->workers) return out_of_memory(error);
    for (uint32_t i = 1; i < job->team.count; i++)
        job->workers[i] = (pcf_worker){.program = job->program,
                                       .number = i,
                                       .here = t->here,
                                       .host = job->host,
                                       .backend = i == t->replayed ? t->replaying : NULL,
                                       .outliner = job->traits.outliner,
                                       .simulation = t->simulation,
                                       .exact_steps = pcf_exact_steps(job, t, job->team.count),
                                       .meter = i == t->replayed ? job->meter : NULL};
    return PCF_OK;
}

const pcf_worker *pcf_job_worker(const pcf_job *job, uint32_t number) {
    return job->workers ? &job->workers[number] : NULL;
}

pcf_status pcf_job_replay(pcf_job *job, uint32_t worker, const pcf_backend *backend,
                          pcf_error *error) {
    job->team.warn = NULL; // the count has said it all
    const bool stops = job->estimate.stops_at_reveal;
    if (worker == 0)
        return (stops ? pcf_job_rehearse : pcf_job_run)(job, PCF_PARTY_NOBODY, backend, error);
    PCF_TRY(pcf_run_entry(
        job, &(task){.replayed = worker, .replaying = backend, .is_rehearsing = stops}, error));
    return pcf_worker_finish(&job->workers[worker], error);
}
