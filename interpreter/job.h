// Runs a program: set its inputs, run it in one of three ways, read its outputs and costs.
//
// Inputs and outputs are images: a parameter's bytes as they would lie in memory on x86-64.
// Parameters are named by their index in the program. A job may be run more than once. Jobs share
// nothing but their program, so different threads may run different jobs.
//
// The image of an open input is an unsigned little-endian integer, of any size up to its shape's.
// That of an open output is just its words, and its shape is the one that the last run gave it.
#ifndef PCF_INTERPRETER_JOB_H
#define PCF_INTERPRETER_JOB_H

#include "interpreter/base/settings.h"
#include "interpreter/io/host.h"
#include "interpreter/io/parcels.h"
#include "interpreter/wires/costs.h"
#include "interpreter/workers/crew.h"
#include "libpcf/backend.h"
#include "libpcf/estimate.h"
#include "libpcf/link.h"
#include "libpcf/tasks.h"
#include "pcf/program.h"

#ifdef __cplusplus
extern "C" {
#endif

// Rises whenever the same program and public inputs may give a backend different calls. Two
// parties must have the same.
enum { PCF_INTERPRETER_VERSION = 4 };

typedef struct pcf_job pcf_job;

pcf_limits pcf_default_limits(void);

typedef struct pcf_shape {
    uint32_t counts[PCF_MAX_RANK]; // one for each dimension
    size_t size;                   // of the image
    bool is_open;
} pcf_shape;

// `program` must be verified, and must outlive the job.
PCF_MUST_CHECK pcf_status pcf_job_new(const pcf_program *program, const pcf_limits *limits,
                                      const pcf_host *host, pcf_job **job, pcf_error *error);

// A job with the same options, alarm and public inputs, which it borrows, and no secret or host.
PCF_MUST_CHECK pcf_status pcf_job_copy_public(const pcf_job *job, pcf_job **copy, pcf_error *error);

// Wipes the outputs too. Null is allowed.
void pcf_job_free(pcf_job *job);

const pcf_program *pcf_job_program(const pcf_job *job);

// The first public input that a parameter's bounds use and that is not set, or PCF_NONE.
uint32_t pcf_job_lacked_input(const pcf_job *job, uint32_t parameter);
uint32_t pcf_job_lacked_by_bound(const pcf_job *job, uint32_t parameter, uint32_t dimension);

// From now on, the shape of an array with an element for each client is that for one client. Such a
// job is not run.
void pcf_job_take_one_client(pcf_job *job);

// Works out a parameter's bounds. PCF_BAD_INPUT if such an input is not set, or if a bound is
// negative or too large.
PCF_MUST_CHECK pcf_status pcf_job_shape(pcf_job *job, uint32_t parameter, pcf_shape *shape,
                                        pcf_error *error);

// One step of that, for a bound that lacks nothing: sets its count, and multiplies the size by it.
PCF_MUST_CHECK pcf_status pcf_job_apply_bound(pcf_job *job, uint32_t parameter, uint32_t dimension,
                                              pcf_shape *shape, pcf_error *error);

// How many clients the bounds give a run: 0 for a program that has none.
PCF_MUST_CHECK pcf_status pcf_job_count_clients(pcf_job *job, uint32_t *count, pcf_error *error);

// Whether the parameter is an input that its owner must set. Only an open one that the entry never
// uses may be left out.
bool pcf_job_needs_input(const pcf_job *job, uint32_t parameter);

// The image is not copied: it must outlive every run. Its size is checked when a run starts.
void pcf_job_set_input(pcf_job *job, uint32_t parameter, const uint8_t *image, size_t size);
void pcf_job_unset_input(pcf_job *job, uint32_t parameter);

// What pcf_job_set_input was given, or null.
const uint8_t *pcf_job_input(const pcf_job *job, uint32_t parameter, size_t *size);

// The shares of the state and of the clients' values, which a run with a party here needs if the
// program has any. They are not copied.
void pcf_job_set_parcels(pcf_job *job, pcf_parcels *parcels);

// Lets another thread end a run: it writes the message of `alarm`, and then stores a status other
// than PCF_OK, with release order. The run fails with that at its next iteration or call. Null
// removes the alarm.
void pcf_job_set_alarm(pcf_job *job, const pcf_error *alarm);

// From now on, everything but PCF_AT_* functions is gates, or else each kind of work is done in the
// cheapest way, as it is at first. A backend with no `words` always gets gates.
void pcf_job_set_gates_only(pcf_job *job, bool gates_only);
bool pcf_job_is_gates_only(const pcf_job *job);

// What the gates must allow for in a protocol. At first, nothing.
typedef struct pcf_traits {
    bool shares_wires;      // inputs are free, and each layer of ANDs takes a round
    bool distrusts;         // a party might cheat: see io/binding.h
    pcf_outliner *outliner; // null if its backends take no tasks
} pcf_traits;

void pcf_job_set_traits(pcf_job *job, pcf_traits traits);

// The link for which each kind of work is chosen. At first, none.
void pcf_job_set_link(pcf_job *job, pcf_link_speed link);
pcf_link_speed pcf_job_link(const pcf_job *job);

// Divides loops among the team from now on. At first there is one worker. Without a crew, the job
// can only be simulated, counted or replayed.
void pcf_job_set_team(pcf_job *job, pcf_team team);

// Makes one worker's calls of a run that has been counted, with nobody here.
PCF_MUST_CHECK pcf_status pcf_job_replay(pcf_job *job, uint32_t worker, const pcf_backend *backend,
                                         pcf_error *error);

// One of the others as the last run left it, or null unless they took turns.
const pcf_worker *pcf_job_worker(const pcf_job *job, uint32_t number);

// Runs as `here`: one party, or both with a backend that holds both sides. Needs the public inputs
// and those of `here`. With nobody here, the backend gets every call and no secret. If a parcel
// proves altered, it succeeds at once, with no outputs.
PCF_MUST_CHECK pcf_status pcf_job_run(pcf_job *job, pcf_parties here, const pcf_backend *backend,
                                      pcf_error *error);

// Makes the calls of a run that succeeds, to its end or through its first pcf_reveal of a secret.
// The backend must open everything as zeros. Nothing is saved, and there are no outputs.
PCF_MUST_CHECK pcf_status pcf_job_rehearse(pcf_job *job, pcf_parties here,
                                           const pcf_backend *backend, pcf_error *error);

// Runs the gates in the clear, and then traces the path really taken, to print and to find where
// a fault is. It fails if the two runs disagree. Needs every input.
PCF_MUST_CHECK pcf_status pcf_job_simulate(pcf_job *job, pcf_error *error);

// Finds the costs alone. Needs the public inputs, and fails at a pcf_reveal of a secret.
PCF_MUST_CHECK pcf_status pcf_job_count(pcf_job *job, pcf_error *error);

// From now on a count does not fail there. It goes on in the clear if every secret input is set,
// and otherwise succeeds with the costs so far. A long one may also extrapolate. A copy does none
// of this.
void pcf_job_allow_estimates(pcf_job *job);

// From now on a long count may extrapolate, at the default limit. So it does the same on any host.
// To that end it lifts a limit on steps, if a count shows that the run is within it.
void pcf_job_extrapolate_by_default(pcf_job *job);

// While it has one, a replay or a rehearsal with nobody here extrapolates as a count does. The
// meter is not copied, and null removes it.
void pcf_job_set_meter(pcf_job *job, const pcf_meter *meter);

// Of the last count.
pcf_estimate pcf_job_estimate(const pcf_job *job);

// Whether the last count or rehearsal ended early only because it came to a pcf_reveal of a secret.
bool pcf_job_stopped_at_reveal(const pcf_job *job);

// Whether the last run failed at its very end, with a fault that only the parties who get outputs
// are told of. The peer must then see the run end as any other does.
bool pcf_job_withholds_outputs(const pcf_job *job);

// An output of the last run, with zeros for padding. Null if that run failed, or if the parameter
// is not an output for a party that was here.
const uint8_t *pcf_job_output(const pcf_job *job, uint32_t parameter, size_t *size);

// The leader's, in the last run. A count or a rehearsal that ended early has those up to there.
pcf_costs pcf_job_costs(const pcf_job *job);

// For the job that stands for another worker's shares.
void pcf_job_set_costs(pcf_job *job, pcf_costs costs);

#ifdef __cplusplus
}
#endif
#endif
