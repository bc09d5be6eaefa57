// A party that spans runs lives as long as the session. So its tweaks, label streams and OT rows go
// on from run to run; starting any of them again under the same offset would leak it.
#include "runtime/session/session.h"

#include "runtime/backends/prepared/prepared.h"
#include "runtime/backends/protocol.h"
#include "runtime/base/failure.h"
#include "runtime/base/thread.h"
#include "runtime/channel/channel.h"
#include "runtime/session/handshake.h"
#include "runtime/session/plan.h"
#include "runtime/session/prediction.h"
#include "runtime/session/roster.h"

#include <assert.h>
#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>

struct pcf_session {
    pcf_parties role;
    const pcf_protocol *given;    // null if a run with a link is to choose its backend
    const pcf_protocol *protocol; // the party's
    pcf_channel *channel;         // null once the session has ended
    bool owns_channel;
    bool has_started; // the party's first handshake has passed
    bool is_spent;    // the party cannot make another run
    bool has_caught_cheat;
    uint8_t chosen_for[PCF_SHA256_SIZE]; // the run for which `protocol` was chosen, or zeros
    uint64_t earlier_ots;                // the party's, before this run
    pcf_party party;
    pcf_relay relay;
    pcf_roster *roster; // null until a run has several workers
};

// `phase` may be null.
static pcf_status open_party(pcf_session *self, const pcf_phase *phase, pcf_error *error) {
    if (!self->channel) return pcf_fail(error, PCF_BAD_INPUT, "the channel is null");
    if (self->role != PCF_PARTY_ALICE && self->role != PCF_PARTY_BOB)
        return pcf_fail(error, PCF_BAD_INPUT, "a party's role must be Alice or Bob");
    PCF_TRY(pcf_choose_protocol(&self->protocol, error));
    error->message[0] = '\0';
    pcf_status status = phase
                            ? phase->open(phase->file, self->channel, &self->party, error)
                            : self->protocol->open(self->role, self->channel, &self->party, error);
    if (status != PCF_OK) {
        self->party.close = NULL; // there is nothing to close
        return pcf_complete_failure(status, error);
    }
    self->relay.inner = &self->party.backend;
    return pcf_check_backend(&self->party.backend, error);
}

static void close_party(pcf_session *self) {
    if (self->party.close) self->party.close(self->party.backend.state);
    OPENSSL_cleanse(&self->party, sizeof self->party); // its greeting holds seeds
    self->relay = (pcf_relay){0};
    self->has_started = self->is_spent = false;
    self->earlier_ots = 0;
    memset(self->chosen_for, 0, sizeof self->chosen_for);
}

static pcf_status reopen_party(pcf_session *self, const pcf_protocol *protocol,
                               const pcf_phase *phase, pcf_error *error) {
    close_party(self);
    self->protocol = protocol;
    return open_party(self, phase, error);
}

static void end(pcf_session *self) {
    if (pcf_session_has_ended(self)) return;
    pcf_roster_free(self->roster, NULL);
    self->roster = NULL;
    close_party(self);
    if (self->owns_channel) pcf_channel_free(self->channel);
    self->channel = NULL;
}

pcf_status pcf_session_on(pcf_parties role, const pcf_protocol *protocol, pcf_channel *channel,
                          pcf_session **session, pcf_error *error) {
    pcf_session *made = *session = malloc(sizeof *made);
    if (!made) return pcf_fail_memory(error);
    *made =
        (pcf_session){.role = role, .given = protocol, .protocol = protocol, .channel = channel};
    pcf_status status = open_party(made, NULL, error);
    if (status == PCF_OK) return status;
    pcf_session_free(made);
    *session = NULL;
    return status;
}

pcf_status pcf_session_new(pcf_parties role, const pcf_protocol *protocol, pcf_channel *channel,
                           pcf_session **session, pcf_error *error) {
    const pcf_status status = pcf_session_on(role, protocol, channel, session, error);
    if (*session)
        (*session)->owns_channel = true;
    else
        pcf_channel_free(channel);
    return status;
}

void pcf_session_give_protocol(pcf_session *session, const pcf_protocol *protocol) {
    session->given = protocol;
}

void pcf_session_free(pcf_session *session) {
    if (session) end(session);
    free(session);
}

bool pcf_session_has_ended(const pcf_session *session) {
    return !session->channel;
}

bool pcf_session_caught_cheat(const pcf_session *session) {
    return session->has_caught_cheat;
}

pcf_parties pcf_session_role(const pcf_session *session) {
    return session->role;
}

const pcf_protocol *pcf_session_protocol(const pcf_session *session) {
    return session->given ? session->given : pcf_protocol_at(0);
}

pcf_status pcf_session_channel(const pcf_session *session, pcf_channel **channel,
                               pcf_error *error) {
    *channel = session->channel;
    if (*channel) return PCF_OK;
    return pcf_fail(error, PCF_BAD_INPUT,
                    "the session has ended, as an earlier run failed or the peer left");
}

void pcf_session_end(pcf_session *session, bool has_caught_cheat) {
    session->has_caught_cheat |= has_caught_cheat;
    end(session);
}

void pcf_fit_job(pcf_job *job, const pcf_protocol *protocol) {
    bool distrusts = protocol->security == PCF_MALICIOUS;
    if (!protocol->has_words || distrusts) pcf_job_set_gates_only(job, true);
    pcf_job_set_traits(job, (pcf_traits){protocol->shares_wires, distrusts, protocol->outline});
}

static pcf_status start_party(pcf_session *self, const pcf_agreement *agreement, pcf_error *error) {
    const pcf_party *party = &self->party;
    if (self->has_started) return PCF_OK;
    self->has_started = true;
    return party->start ? party->start(party->backend.state, agreement->peer_greeting, error)
                        : PCF_OK;
}

static bool has_choice(const pcf_session *self, const pcf_run *run) {
    return !run->phase && pcf_has_choice(self->given, pcf_job_link(run->job));
}

// A party that is opened here sends its greeting with the choice, in place of that in the hello.
static pcf_status propose(pcf_session *self, const pcf_plan *plan, bool must_reopen,
                          pcf_agreement *agreement, bool *is_agreed, pcf_error *error) {
    const pcf_protocol *protocol = pcf_chosen(plan)->protocol;
    const bool reopens = must_reopen || protocol != self->protocol;
    if (reopens) PCF_TRY(reopen_party(self, protocol, NULL, error));
    uint8_t peer_choice = 0, unused[PCF_GREETING_SIZE];
    PCF_TRY(pcf_trade_choices(self->channel, (uint8_t)plan->chosen,
                              reopens ? self->party.greeting : NULL, &peer_choice,
                              reopens ? agreement->peer_greeting : unused, error));
    agreement->added_round_trips++;
    *is_agreed = peer_choice == plan->chosen;
    return PCF_OK;
}

// Each party has its own limits, so a count may fail for one alone. Both then take the first
// candidate, and it is the run that names the limit.
static pcf_status choose(pcf_session *self, pcf_run *run, pcf_agreement *agreement,
                         pcf_error *error) {
    if (memcmp(self->chosen_for, agreement->run_hash, sizeof self->chosen_for) == 0) return PCF_OK;
    PCF_TRY(pcf_channel_flush(self->channel, error)); // so that the peer counts meanwhile
    // Every candidate but the first needs offers.
    pcf_plan plan = pcf_channel_takes_offers(self->channel)
                        ? pcf_make_plan(self->given, run->job)
                        : pcf_list_candidates(self->given, pcf_job_link(run->job));
    run->counting_time = plan.counting_time;
    bool is_agreed = false;
    PCF_TRY(propose(self, &plan, false, agreement, &is_agreed, error));
    plan.chosen = 0;
    if (!is_agreed) PCF_TRY(propose(self, &plan, true, agreement, &is_agreed, error));
    if (!is_agreed)
        return pcf_fail(error, PCF_PEER_FAULT, "the peer has chosen another protocol for the link");
    memcpy(self->chosen_for, agreement->run_hash, sizeof self->chosen_for);
    return PCF_OK;
}

static pcf_status shake_hands(pcf_session *self, pcf_run *run, const pcf_seat *seat,
                              pcf_agreement *agreement, pcf_error *error) {
    const pcf_party *party = &self->party;
    const pcf_terms terms = {.role = self->role,
                             .protocol = pcf_session_protocol(self),
                             .chooses_backend = !self->given && !run->phase,
                             .job = run->job,
                             .file = run->file,
                             .file_size = run->file_size,
                             .taker = run->taker,
                             .serves = run->serves,
                             .prepares = run->phase && run->phase->is_setup,
                             .is_prepared = run->phase && !run->phase->is_setup,
                             .requests = run->requests,
                             .seat = seat};
    pcf_status status = pcf_shake_hands(
        &terms, self->channel, self->has_started ? NULL : party->greeting, agreement, error);
    run->has_been_left = agreement->peer_has_left;
    PCF_TRY(status);
    // A phase's start may refuse the peer, and sends nothing. Another's may leave a message unread.
    if (run->phase) PCF_TRY(start_party(self, agreement, error));
    if (run->on_agreed) PCF_TRY(run->on_agreed(run->state, self->channel, error));
    if (has_choice(self, run)) PCF_TRY(choose(self, run, agreement, error));
    return start_party(self, agreement, error);
}

// The others meet their peers only now, so that it is the leaders who name any difference.
static pcf_status start_workers(pcf_session *self, pcf_run *run, pcf_seat seat,
                                const pcf_agreement *agreement, pcf_error *error) {
    const bool peer_is_bob = self->role == PCF_PARTY_ALICE;
    memcpy(seat.nonces[peer_is_bob], agreement->peer_seat.nonces[peer_is_bob], PCF_NONCE_SIZE);
    const pcf_workers *workers = run->workers;
    const pcf_assignment task = {self->role, self->protocol, pcf_job_program(run->job),
                                 run->file,  run->file_size, *workers,
                                 seat};
    PCF_TRY(pcf_roster_start(&self->roster, &task, self->channel, run->progress, error));
    pcf_job_set_team(run->job, (pcf_team){workers->count, pcf_roster_crew(self->roster),
                                          workers->warn, workers->state});
    return PCF_OK;
}

static pcf_status open_run(pcf_session *self, pcf_run *run, pcf_agreement *agreement,
                           pcf_error *error) {
    if (!run->workers) return shake_hands(self, run, run->seat, agreement, error);
    pcf_seat seat = {.count = run->workers->count};
    PCF_TRY(pcf_random_bytes(seat.nonces[self->role == PCF_PARTY_BOB], PCF_NONCE_SIZE, error));
    PCF_TRY(shake_hands(self, run, &seat, agreement, error));
    return start_workers(self, run, seat, agreement, error);
}

static pcf_status perform(pcf_session *self, pcf_run *run, pcf_error *error) {
    const pcf_backend backend = pcf_relay_begin(
        &self->relay, run->workers ? pcf_roster_progress(self->roster) : run->progress);
    if (run->perform) return run->perform(run->state, run->job, &backend, error);
    if (run->phase)
        return run->phase->perform(self->party.backend.state, run->job, &backend, error);
    return pcf_job_run(run->job, self->role, &backend, error);
}

// Sets `is_in_step` if both parties have said goodbye, which a withheld fault does not prevent.
static pcf_status converse(pcf_session *self, pcf_run *run, pcf_agreement *agreement,
                           bool *is_in_step, pcf_error *error) {
    pcf_fit_job(run->job, self->protocol);
    if (run->phase) pcf_job_set_gates_only(run->job, true);
    PCF_TRY(open_run(self, run, agreement, error));
    pcf_fit_job(run->job, self->protocol); // which may be another by now
    pcf_status status = perform(self, run, error);
    if (status == PCF_OK || pcf_job_withholds_outputs(run->job)) {
        if (run->workers) PCF_TRY(pcf_roster_finish(self->roster, run->results, error));
        PCF_TRY(pcf_say_goodbye(run->job, self->channel, error));
        *is_in_step = true;
    } else if (status != PCF_PEER_FAULT) {
        // The peer needs the rest of the stream to reach the same fault.
        pcf_channel_hang_up(self->channel);
    }
    return status;
}

static pcf_traffic traffic_so_far(const pcf_session *self) {
    const pcf_party *party = &self->party;
    bool can_count = party->count_ots && self->has_started; // `start` may make what it reads
    return (pcf_traffic){.ots = can_count ? party->count_ots(party->backend.state) : 0,
                         .bytes_sent = pcf_channel_bytes_sent(self->channel),
                         .bytes_received = pcf_channel_bytes_received(self->channel)};
}

static pcf_traffic traffic_since(const pcf_session *self, pcf_traffic before) {
    const pcf_traffic now = traffic_so_far(self);
    return (pcf_traffic){.ots = now.ots - self->earlier_ots,
                         .bytes_sent = now.bytes_sent - before.bytes_sent,
                         .bytes_received = now.bytes_received - before.bytes_received};
}

pcf_status pcf_session_run_job(pcf_session *session, pcf_run *run, pcf_error *error) {
    run->traffic = (pcf_traffic){0};
    run->counting_time = 0;
    PCF_TRY(pcf_session_channel(session, &(pcf_channel *){NULL}, error));
    const pcf_protocol *usual = pcf_session_protocol(session);
    if (session->is_spent || run->phase ||
        (session->protocol != usual && !has_choice(session, run))) {
        pcf_status status = reopen_party(session, usual, run->phase, error);
        if (status != PCF_OK) end(session);
        PCF_TRY(status);
    }
    if (session->has_started && session->party.forget_run)
        session->party.forget_run(session->party.backend.state);
    assert(session->relay.inner == &session->party.backend); // a session never moves
    const pcf_traffic before = traffic_so_far(session);
    session->earlier_ots = before.ots;
    bool is_in_step = false;
    error->message[0] = '\0';
    pcf_agreement agreement = {0};
    pcf_job_set_alarm(run->job, pcf_channel_alarm(session->channel));
    const double start = pcf_thread_seconds();
    pcf_status status = converse(session, run, &agreement, &is_in_step, error);
    run->processor_seconds = pcf_thread_seconds() - start;
    pcf_job_set_alarm(run->job, NULL);
    run->protocol = session->protocol;
    OPENSSL_cleanse(agreement.peer_greeting, sizeof agreement.peer_greeting);
    assert(is_in_step || status != PCF_OK);
    run->traffic = traffic_since(session, before);
    if (session->has_started) pcf_itemize_traffic(&session->party, run->job, &run->traffic);
    run->traffic.round_trips += agreement.added_round_trips;
    const pcf_party *party = &session->party;
    session->has_caught_cheat =
        !is_in_step && party->has_caught_cheat && party->has_caught_cheat(party->backend.state);
    session->is_spent = run->phase || !session->protocol->spans_runs;
    status = pcf_complete_failure(status, error);
    if (is_in_step) return status;
    pcf_roster_free(session->roster, error);
    session->roster = NULL;
    end(session);
    return error->status;
}

pcf_status pcf_run_once(pcf_parties role, const pcf_protocol *protocol, pcf_channel *channel,
                        pcf_run *run, pcf_error *error) {
    pcf_session session = {
        .role = role, .given = protocol, .protocol = protocol, .channel = channel};
    run->traffic = (pcf_traffic){0};
    pcf_status status = open_party(&session, NULL, error);
    if (status == PCF_OK) status = pcf_session_run_job(&session, run, error);
    end(&session);
    return status;
}
