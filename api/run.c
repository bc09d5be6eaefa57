// The ways to run an instance. Each run has a job of its own.
#include "api/run.h"

#include "api/message.h"
#include "api/prediction.h"
#include "api/workers.h"
#include "runtime/backends/protocol.h"
#include "runtime/base/crypto.h"
#include "runtime/session/local.h"
#include "runtime/session/prediction.h"

static pcf_status draw_random(void *state, uint8_t *out, size_t size, pcf_error *error) {
    (void)state;
    return pcf_random_bytes(out, size, error);
}

static const pcf_host silent_host = {.random = draw_random};

static pcf_status check_run(const pcf_instance *self, pcf_error *error) {
    const pcf_program *program = self->module->program;
    if (self->here == PCF_PARTY_CLIENT)
        return pcf_fail(error, PCF_BAD_INPUT, "a client's instance makes tickets, and not runs");
    if (pcf_has_clients(program) && self->here != PCF_PARTY_BOTH && !self->guests)
        return pcf_fail(error, PCF_BAD_INPUT, "'%s' has clients, so give --request or --serve",
                        program->name);
    PCF_TRY(pcf_check_workers(self, self->protocol, error));
    PCF_TRY(pcf_instance_check_inputs(self, error));
    PCF_TRY(pcf_check_state(self, self->protocol->security, error));
    return pcf_check_prepared(self, self->protocol, error);
}

static pcf_status add_job(pcf_instance *self, pcf_parties parties, const pcf_host *host,
                          pcf_job **job, pcf_error *error) {
    PCF_TRY(pcf_instance_new_job(self, parties, host, job, error));
    pcf_job_set_parcels(*job, &self->parcels);
    return PCF_OK;
}

// A null `protocol` means the default, whose security a caller's backend is taken to have.
static pcf_status begin(pcf_instance *self, const pcf_protocol *protocol, pcf_parties parties,
                        const pcf_host *host, pcf_error *error) {
    pcf_instance_reset(self);
    pcf_instance_forget_taken(self);
    PCF_TRY(pcf_choose_protocol(&protocol, error));
    self->protocol = protocol;
    PCF_TRY(pcf_escape_failure(check_run(self, error), error));
    return add_job(self, parties, host, &self->job, error);
}

static pcf_status spend_requests(void *state, pcf_error *error) {
    const pcf_guests *guests = ((const pcf_instance *)state)->guests;
    return guests->spend(guests->state, error);
}

// The last step before secrets are used. `channel` is null if there is no peer.
static pcf_status settle(void *state, pcf_channel *channel, pcf_error *error) {
    pcf_instance *self = state;
    if (self->takes_inputs) PCF_TRY(pcf_check_prepared(self, self->protocol, error));
    if (self->vetter) PCF_TRY(self->vetter(self->vetter_state, error));
    self->parcels.state = self;
    PCF_TRY(pcf_lend_state(self, channel, error));
    if (!self->guests) return pcf_pack_own_clients(self, error);
    self->parcels.clients = self->guests->parcels;
    self->parcels.client_count = self->guests->count;
    self->parcels.on_admitted = spend_requests;
    return PCF_OK;
}

bool pcf_instance_withholds_outputs(const pcf_instance *instance) {
    return instance->job && pcf_job_withholds_outputs(instance->job);
}

// Withheld outputs are wiped only later, or the peer could time it before the channel closes.
pcf_status pcf_instance_fail(pcf_instance *self, pcf_status status, pcf_error *error) {
    self->has_results = false;
    pcf_tell_of_state(self, error);
    if (!pcf_instance_withholds_outputs(self)) pcf_instance_reset(self);
    return pcf_escape_failure(status, error);
}

static pcf_status refuse(pcf_instance *self, const char *reason, pcf_error *error) {
    pcf_instance_reset(self);
    return pcf_fail(error, PCF_BAD_INPUT, "%s", reason);
}

pcf_status pcf_instance_end(pcf_instance *self, pcf_status status, const pcf_traffic *traffic,
                            pcf_error *error) {
    if (status != PCF_OK) return pcf_instance_fail(self, status, error);
    self->costs = pcf_job_costs(self->job);
    self->traffic = traffic ? *traffic : pcf_traffic_without_peer(&self->costs);
    self->forecast = (pcf_forecast){0};
    self->results[0].usage = (pcf_worker_usage){0};
    self->has_results = true;
    return PCF_OK;
}

static pcf_status end_run(pcf_instance *self, pcf_status status, const pcf_run *run,
                          pcf_error *error) {
    PCF_TRY(pcf_instance_end(self, status, &run->traffic, error));
    self->results[0].usage.processor_seconds = run->processor_seconds;
    pcf_add_up_workers(self);
    pcf_forecast_time(self, run->protocol, run->counting_time);
    return PCF_OK;
}

// Runs with a peer

static pcf_run run_of(const pcf_instance *self) {
    return (pcf_run){.job = self->job,
                     .file = self->module->file.data,
                     .file_size = self->module->file.size,
                     .progress = self->progress,
                     .workers = pcf_has_workers(self) ? &self->workers : NULL,
                     .results = self->results};
}

static pcf_status begin_with_peer(pcf_instance *self, const pcf_protocol *protocol,
                                  pcf_error *error) {
    const pcf_workers *workers = &self->workers;
    if (pcf_has_workers(self) && !workers->ranks && !workers->tcp && !workers->meet)
        return refuse(self, "workers need `tcp` or `meet`, to reach the peer's", error);
    return begin(self, protocol, self->here, &silent_host, error);
}

// `online` is room for the phase.
static pcf_run run_with_peer(pcf_instance *self, pcf_phase *online) {
    pcf_run run = run_of(self);
    run.taker = pcf_instance_taker(self);
    run.requests = self->guests ? self->guests->ids : NULL;
    run.on_agreed = settle;
    run.state = self;
    if (self->prepared) {
        *online = pcf_online_phase(self->prepared);
        run.phase = online;
    }
    return run;
}

// `session` may be null.
static pcf_status end_with_peer(pcf_instance *self, pcf_session *session, pcf_status status,
                                pcf_run *run, pcf_error *error) {
    const bool is_altered = self->parcels.is_state_altered[self->here == PCF_PARTY_BOB];
    if (is_altered)
        status = pcf_fail(error, PCF_PEER_FAULT,
                          "the peer has cheated: its share of the state in '%s' has been changed",
                          self->state->name.text);
    if (session && (is_altered || self->state_use.saving.has_caught_cheat))
        pcf_session_end(session, true);
    run->traffic.round_trips += self->state_use.saving.round_trips;
    return end_run(self, status, run, error);
}

pcf_status pcf_instance_run_in(pcf_instance *instance, pcf_session *session, bool serves,
                               bool *has_been_left, pcf_error *error) {
    *has_been_left = false;
    if (instance->here != pcf_session_role(session))
        return refuse(instance, "the instance must have the session's role", error);
    PCF_TRY(begin_with_peer(instance, pcf_session_protocol(session), error));
    pcf_phase online;
    pcf_run run = run_with_peer(instance, &online);
    run.serves = serves;
    pcf_status status = pcf_session_run_job(session, &run, error);
    *has_been_left = run.has_been_left;
    return end_with_peer(instance, session, status, &run, error);
}

pcf_status pcf_session_run(pcf_session *session, pcf_instance *instance, pcf_error *error) {
    return pcf_instance_run_in(instance, session, false, &(bool){false}, error);
}

pcf_status pcf_session_serve(pcf_session *session, pcf_instance *instance, bool *was_asked,
                             pcf_error *error) {
    bool has_been_left = false;
    pcf_status status = pcf_instance_run_in(instance, session, true, &has_been_left, error);
    *was_asked = !has_been_left;
    return has_been_left ? PCF_OK : status;
}

pcf_status pcf_instance_run(pcf_instance *instance, const pcf_protocol *protocol,
                            pcf_channel *channel, pcf_error *error) {
    PCF_TRY(begin_with_peer(instance, protocol, error));
    pcf_phase online;
    pcf_run run = run_with_peer(instance, &online);
    return end_with_peer(instance, NULL,
                         pcf_run_once(instance->here, protocol, channel, &run, error), &run, error);
}

pcf_status pcf_instance_run_setup(pcf_instance *instance, const pcf_protocol *protocol,
                                  pcf_channel *channel, const pcf_phase *phase, pcf_error *error) {
    PCF_TRY(pcf_instance_new_job(instance, PCF_PARTY_NOBODY, NULL, &instance->job, error));
    pcf_run run = run_of(instance);
    run.phase = phase;
    return pcf_instance_end(instance, pcf_run_once(instance->here, protocol, channel, &run, error),
                            &run.traffic, error);
}

// Runs without one

static pcf_status begin_alone(pcf_instance *self, const pcf_protocol *protocol, pcf_parties parties,
                              const pcf_host *host, pcf_error *error) {
    if (self->here != PCF_PARTY_BOTH && (self->prepared || pcf_has_state(self->module->program)))
        return refuse(self, "one party's state or prepared file needs a run over a channel", error);
    PCF_TRY(begin(self, protocol, parties, host, error));
    pcf_status status = settle(self, NULL, error);
    return status == PCF_OK ? PCF_OK : pcf_instance_fail(self, status, error);
}

// Does what the parties and the clients would do apart, once the job has ended with `status`.
static pcf_status conclude_alone(pcf_instance *self, pcf_status status, pcf_error *error) {
    if (self->parcels.is_state_altered[0])
        return pcf_fail_damaged(PCF_FILE_STATE, self->state->name.text, error);
    if (status == PCF_OK || self->parcels.has_failed[0]) PCF_TRY(pcf_keep_state(self, error));
    return status == PCF_OK ? pcf_unpack_own_clients(self, error) : status;
}

pcf_status pcf_instance_run_local(pcf_instance *instance, const pcf_protocol *protocol,
                                  pcf_error *error) {
    if (instance->here != PCF_PARTY_BOTH)
        return refuse(instance, "a local run needs an instance that is both parties", error);
    PCF_TRY(begin_alone(instance, protocol, PCF_PARTY_ALICE, &silent_host, error));
    PCF_TRY(add_job(instance, PCF_PARTY_BOB, &silent_host, &instance->bobs_job, error));
    pcf_run alice = run_of(instance);
    pcf_run bob = {.job = instance->bobs_job, .file = alice.file, .file_size = alice.file_size};
    pcf_status status = pcf_run_local(protocol, &alice, &bob, error);
    return end_run(instance, conclude_alone(instance, status, error), &alice, error);
}

static pcf_status simulate(pcf_instance *instance, const pcf_host *host, pcf_error *error) {
    if (instance->here != PCF_PARTY_BOTH)
        return refuse(instance, "a simulation needs an instance that is both parties", error);
    PCF_TRY(begin_alone(instance, instance->stands_for, PCF_PARTY_BOTH, host, error));
    const pcf_plan plan = pcf_make_plan(instance->stands_for, instance->job);
    pcf_fit_job(instance->job, pcf_chosen(&plan)->protocol);
    pcf_status status = pcf_job_simulate(instance->job, error);
    PCF_TRY(pcf_instance_end(instance, conclude_alone(instance, status, error), NULL, error));
    pcf_stand_in(instance, &plan);
    return PCF_OK;
}

pcf_status pcf_instance_simulate(pcf_instance *instance, pcf_printer print, void *state,
                                 pcf_error *error) {
    return simulate(instance, &(pcf_host){state, draw_random, print}, error);
}

typedef struct seeded_host {
    pcf_prg generator;
    pcf_printer print;
    void *print_state;
} seeded_host;

static pcf_status draw_seeded(void *state, uint8_t *out, size_t size, pcf_error *error) {
    return pcf_prg_fill(&((seeded_host *)state)->generator, out, size, error);
}

static void print_seeded(void *state, const char *text, size_t size) {
    const seeded_host *host = state;
    if (host->print) host->print(host->print_state, text, size);
}

pcf_status pcf_instance_simulate_seeded(pcf_instance *instance, uint64_t seed, pcf_printer print,
                                        void *state, pcf_error *error) {
    pcf_instance_reset(instance);
    seeded_host host = {.print = print, .print_state = state};
    pcf_status status = pcf_prg_seed(&host.generator, &(pcf_block128){seed, 0}, 0, error);
    if (status == PCF_OK)
        status = simulate(instance, &(pcf_host){&host, draw_seeded, print_seeded}, error);
    pcf_prg_free(&host.generator);
    return status;
}

pcf_status pcf_instance_drive(pcf_instance *instance, const pcf_backend *backend,
                              pcf_error *error) {
    pcf_instance_reset(instance);
    PCF_TRY(pcf_refuse_workers(instance, "pcf_instance_drive", error));
    PCF_TRY(pcf_check_backend(backend, error));
    PCF_TRY(begin_alone(instance, NULL, instance->here, &silent_host, error));
    pcf_relay relay = {.inner = backend};
    const pcf_backend watched = pcf_relay_begin(&relay, instance->progress);
    error->message[0] = '\0';
    pcf_status status = pcf_job_run(instance->job, instance->here, &watched, error);
    return pcf_instance_end(instance,
                            conclude_alone(instance, pcf_complete_failure(status, error), error),
                            NULL, error);
}

pcf_status pcf_instance_start_pull(pcf_instance *instance, pcf_error *error) {
    pcf_instance_reset(instance);
    PCF_TRY(pcf_refuse_workers(instance, "pcf_instance_start_pull", error));
    PCF_TRY(begin_alone(instance, NULL, instance->here, &silent_host, error));
    pcf_status status = pcf_pull_new(instance->job, instance->here, &instance->pull, error);
    return status == PCF_OK ? PCF_OK : pcf_instance_fail(instance, status, error);
}

pcf_status pcf_instance_pull(pcf_instance *instance, const pcf_event **event, pcf_error *error) {
    *event = NULL;
    if (!instance->pull)
        return pcf_fail(error, PCF_BAD_INPUT,
                        "no run is being pulled: call pcf_instance_start_pull first");
    pcf_status status = pcf_pull_next(instance->pull, event, error);
    if (*event) return PCF_OK;
    pcf_pull_free(instance->pull);
    instance->pull = NULL;
    return pcf_instance_end(instance, conclude_alone(instance, status, error), NULL, error);
}
