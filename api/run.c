// The ways to run an instance. Each run has a job of its own.
#include "api/instance.h"
#include "api/message.h"
#include "runtime/backends/protocol.h"
#include "runtime/base/crypto.h"
#include "runtime/session/local.h"
#include "runtime/session/prediction.h"

static pcf_status draw_random(void *state, uint8_t *out, size_t size, pcf_error *error) {
    (void)state;
    return pcf_random_bytes(out, size, error);
}

static const pcf_host silent_host = {.random = draw_random};

static pcf_status begin(pcf_instance *self, pcf_parties parties, const pcf_host *host,
                        pcf_error *error) {
    pcf_instance_reset(self);
    pcf_instance_forget_taken(self);
    PCF_TRY(pcf_instance_check(self, error));
    return pcf_instance_new_job(self, parties, host, &self->job, error);
}

bool pcf_instance_withholds_outputs(const pcf_instance *instance) {
    return instance->job && pcf_job_withholds_outputs(instance->job);
}

// Withheld outputs are wiped only later, or the peer could time it before the channel closes.
static pcf_status fail(pcf_instance *self, pcf_status status, pcf_error *error) {
    self->has_results = false;
    if (!pcf_instance_withholds_outputs(self)) pcf_instance_reset(self);
    return pcf_escape_failure(status, error);
}

static pcf_status refuse(pcf_instance *self, const char *reason, pcf_error *error) {
    pcf_instance_reset(self);
    return pcf_fail(error, PCF_BAD_INPUT, "%s", reason);
}

// `traffic` is null if there was no peer.
static pcf_status end(pcf_instance *self, pcf_status status, const pcf_traffic *traffic,
                      pcf_error *error) {
    if (status != PCF_OK) return fail(self, status, error);
    self->costs = pcf_job_costs(self->job);
    self->traffic = traffic ? *traffic : pcf_traffic_without_peer(&self->costs);
    self->has_results = true;
    return PCF_OK;
}

static pcf_run run_of(pcf_instance *self) {
    return (pcf_run){.job = self->job,
                     .file = self->module->file.data,
                     .file_size = self->module->file.size,
                     .progress = self->progress,
                     .taker = self->here == PCF_PARTY_BOTH ? NULL : pcf_instance_taker(self)};
}

static pcf_status run_in(pcf_session *session, pcf_instance *self, pcf_service *service,
                         pcf_error *error) {
    if (self->here != pcf_session_role(session))
        return refuse(self, "the instance must have the session's role", error);
    PCF_TRY(begin(self, self->here, &silent_host, error));
    pcf_run run = run_of(self);
    run.service = service;
    return end(self, pcf_session_run_job(session, &run, error), &run.traffic, error);
}

pcf_status pcf_session_run(pcf_session *session, pcf_instance *instance, pcf_error *error) {
    return run_in(session, instance, NULL, error);
}

pcf_status pcf_session_serve(pcf_session *session, pcf_instance *instance, pcf_run_notice on_start,
                             void *state, bool *was_asked, pcf_error *error) {
    pcf_service service = {on_start, state, false};
    pcf_status status = run_in(session, instance, &service, error);
    *was_asked = !service.has_been_left;
    return service.has_been_left ? PCF_OK : status;
}

pcf_status pcf_instance_run(pcf_instance *instance, const pcf_protocol *protocol,
                            pcf_channel *channel, pcf_error *error) {
    PCF_TRY(begin(instance, instance->here, &silent_host, error));
    pcf_run run = run_of(instance);
    return end(instance, pcf_run_once(instance->here, protocol, channel, &run, error), &run.traffic,
               error);
}

pcf_status pcf_instance_run_local(pcf_instance *instance, const pcf_protocol *protocol,
                                  pcf_error *error) {
    if (instance->here != PCF_PARTY_BOTH)
        return refuse(instance, "a local run needs an instance that is both parties", error);
    PCF_TRY(begin(instance, PCF_PARTY_ALICE, &silent_host, error));
    PCF_TRY(
        pcf_instance_new_job(instance, PCF_PARTY_BOB, &silent_host, &instance->bobs_job, error));
    pcf_run alice = run_of(instance);
    pcf_run bob = {.job = instance->bobs_job, .file = alice.file, .file_size = alice.file_size};
    return end(instance, pcf_run_local(protocol, &alice, &bob, error), &alice.traffic, error);
}

// Ends a simulation or a count, which has sent nothing.
static pcf_status end_standing_in(pcf_instance *self, pcf_status status, pcf_error *error) {
    if (status != PCF_OK) return fail(self, status, error);
    const pcf_costs costs = pcf_job_costs(self->job);
    pcf_traffic traffic = pcf_predict_from_totals(self->stands_for, &costs);
    traffic.bytes_sent = traffic.bytes_received = 0;
    return end(self, PCF_OK, &traffic, error);
}

static pcf_status simulate(pcf_instance *instance, const pcf_host *host, pcf_error *error) {
    if (instance->here != PCF_PARTY_BOTH)
        return refuse(instance, "a simulation needs an instance that is both parties", error);
    PCF_TRY(begin(instance, PCF_PARTY_BOTH, host, error));
    pcf_fit_job(instance->job, instance->stands_for);
    return end_standing_in(instance, pcf_job_simulate(instance->job, error), error);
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

static pcf_status count(pcf_instance *self, const pcf_protocol *protocol, pcf_error *error) {
    pcf_instance_reset(self);
    pcf_instance_forget_taken(self);
    PCF_TRY(pcf_choose_protocol(&protocol, error));
    PCF_TRY(pcf_instance_new_job(self, PCF_PARTY_NOBODY, NULL, &self->job, error));
    pcf_fit_job(self->job, protocol);
    return pcf_job_count(self->job, error);
}

pcf_status pcf_instance_count(pcf_instance *instance, pcf_error *error) {
    return end_standing_in(instance, count(instance, instance->stands_for, error), error);
}

pcf_status pcf_instance_predict(pcf_instance *instance, const pcf_protocol *protocol,
                                pcf_error *error) {
    PCF_TRY(end(instance, count(instance, protocol, error), NULL, error));
    pcf_traffic alices;
    pcf_status status = pcf_predict(protocol, instance->job, &alices, error);
    if (status != PCF_OK) return fail(instance, status, error);
    instance->traffic = alices;
    if (instance->here == PCF_PARTY_BOB) {
        instance->traffic.bytes_sent = alices.bytes_received;
        instance->traffic.bytes_received = alices.bytes_sent;
    }
    return PCF_OK;
}

pcf_status pcf_instance_drive(pcf_instance *instance, const pcf_backend *backend,
                              pcf_error *error) {
    pcf_instance_reset(instance);
    PCF_TRY(pcf_check_backend(backend, error));
    PCF_TRY(begin(instance, instance->here, &silent_host, error));
    pcf_relay relay = {.inner = backend};
    const pcf_backend watched = pcf_relay_begin(&relay, instance->progress);
    error->message[0] = '\0';
    pcf_status status = pcf_job_run(instance->job, instance->here, &watched, error);
    return end(instance, pcf_complete_failure(status, error), NULL, error);
}

pcf_status pcf_instance_start_pull(pcf_instance *instance, pcf_error *error) {
    PCF_TRY(begin(instance, instance->here, &silent_host, error));
    pcf_status status = pcf_pull_new(instance->job, instance->here, &instance->pull, error);
    return status == PCF_OK ? PCF_OK : fail(instance, status, error);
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
    return end(instance, status, NULL, error);
}
