// While the party computes, a thread finishes its offer, sends empty frames as a pulse, and raises
// an alarm if they find the peer dead. While the party waits for the peer it holds the lock, so two
// parties that wait for each other fall silent, and time out.
#include "runtime/net/connection.h"

#include "interpreter/base/interrupt.h"
#include "runtime/base/failure.h"
#include "runtime/base/thread.h"
#include "runtime/channel/channel.h"
#include "runtime/net/address.h"
#include "runtime/net/frames.h"
#include "runtime/net/liveness.h"
#include "runtime/net/peer_user.h"
#include "runtime/net/tls_stream.h"

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PULSES_PER_TIMEOUT = 4 };

// In seconds.
static const double shortest_pulse = 0.01, longest_pulse = 5; // whatever the peer asks for
static const double early_pulse = 0.5;   // from a caller that has not yet read the preface
static const double longest_sleep = 0.2; // between looks at the peer
static const double stream_gap = 0.0004; // between the full frames of a fast stream, at most

typedef enum offer_state { NO_OFFER, OFFER_WAITS, OFFER_IS_GOING, OFFER_HAS_GONE } offer_state;

struct pcf_connection {
    pcf_frames frames;
    bool listens, is_secured;
    bool must_check_user;
    bool is_never_timed_out; // by the peer
    double timeout;

    offer_state offer;
    const uint8_t *offered;
    size_t offered_size;
    double last_send, last_full_frame;
    // Kept until the party must send: what the peer sent before it left may still be enough.
    pcf_error send_error;
    pcf_error alarm; // read without the lock

    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t pulse;
    bool has_pulse, is_closing;
};

static bool can_send(const pcf_connection *self) {
    return self->send_error.status == PCF_OK;
}

// Sends all that the socket takes now.
static void push(pcf_connection *self) {
    while (can_send(self)) {
        if (pcf_frames_push(&self->frames, &self->send_error) != PCF_OK) return;
        if (self->frames.is_sending) return;
        if (self->offer == OFFER_IS_GOING) self->offer = OFFER_HAS_GONE;
        if (self->offer != OFFER_WAITS) return;
        pcf_frames_start(&self->frames, self->offered, self->offered_size);
        self->offer = OFFER_IS_GOING;
        self->last_send = pcf_now();
    }
}

static double pulse_interval(const pcf_connection *self) {
    if (self->frames.peer_timeout_ms == 0) return early_pulse;
    double interval = self->frames.peer_timeout_ms / 1e3 / PULSES_PER_TIMEOUT;
    if (interval < shortest_pulse) return shortest_pulse;
    return interval < longest_pulse ? interval : longest_pulse;
}

static void show_life(pcf_connection *self, double interval) {
    if (self->has_pulse && !self->frames.is_sending && pcf_now() - self->last_send >= interval) {
        pcf_frames_start(&self->frames, NULL, 0);
        self->last_send = pcf_now();
    }
    push(self);
}

// A peer that has stopped sending may be dead, or may be waiting for this party to reach the same
// fault of the program. Only a dead one's host refuses a pulse.
static void watch_peer(pcf_connection *self) {
    int descriptor = self->frames.descriptor;
    bool may_be_dead = self->frames.peer_timeout_ms > 0 && pcf_peer_has_stopped_sending(descriptor);
    show_life(self, may_be_dead ? 0 : pulse_interval(self));
    if (can_send(self) && pcf_peer_is_unreachable(descriptor, self->timeout))
        pcf_fail(&self->send_error, PCF_PEER_FAULT,
                 "timed out: the peer's host answered nothing for %g s (see --timeout)",
                 self->timeout);
    if (can_send(self) || self->alarm.status != PCF_OK) return;
    memcpy(self->alarm.message, self->send_error.message, sizeof self->alarm.message);
    __atomic_store_n(&self->alarm.status, PCF_PEER_FAULT, __ATOMIC_RELEASE);
}

static void *run_pulse(void *state) {
    pcf_connection *self = state;
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing) {
        double sleep = pulse_interval(self) / 2;
        pcf_wait_until(&self->changed, &self->lock,
                       pcf_now() + (sleep < longest_sleep ? sleep : longest_sleep));
        if (!self->is_closing) watch_peer(self);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static pcf_status start_pulse(pcf_connection *self, pcf_error *error) {
    pthread_mutex_lock(&self->lock);
    pcf_status status = pcf_start_thread(&self->pulse, run_pulse, self, error);
    self->has_pulse = status == PCF_OK;
    pthread_mutex_unlock(&self->lock);
    return status;
}

// Waits for room if there is something to send, and for bytes if `reads`.
static bool await_socket(const pcf_connection *self, bool reads, double deadline) {
    bool writes = self->frames.is_sending && can_send(self);
    struct pollfd wanted = {.fd = self->frames.descriptor,
                            .events = (short)((reads ? POLLIN : 0) | (writes ? POLLOUT : 0))};
    return pcf_poll_until(&wanted, 1, deadline);
}

static pcf_status fail_wait(const char *verb, double timeout, pcf_error *error) {
    if (errno != ETIMEDOUT) return pcf_fail_connection(errno, error);
    return pcf_fail(error, PCF_PEER_FAULT,
                    "timed out: the peer %s nothing for %g s (see --timeout)", verb, timeout);
}

// Returns whether the bytes have gone.
static bool put_on_offer(pcf_connection *self, const uint8_t *data, size_t size) {
    if (self->offer == NO_OFFER) {
        self->offer = OFFER_WAITS;
        self->offered = data;
        self->offered_size = size;
    }
    push(self);
    if (self->offer != OFFER_HAS_GONE) return false;
    self->offer = NO_OFFER;
    return true;
}

// A peer that reads nothing may only be busy. Its pulse may be behind bytes that are not wanted
// yet, so after a while they are all taken in.
static pcf_status send_all(pcf_connection *self, const uint8_t *data, size_t size, double timeout,
                           pcf_error *error) {
    bool listens_for_pulse = false;
    double quiet_since = pcf_now();
    while (!put_on_offer(self, data, size)) {
        if (!can_send(self)) {
            // The peer's last words, such as a TLS alert, may give the reason.
            PCF_TRY(pcf_frames_absorb(&self->frames, error));
            *error = self->send_error;
            return error->status;
        }
        if (listens_for_pulse) PCF_TRY(pcf_frames_absorb(&self->frames, error));
        double patience = listens_for_pulse ? timeout : timeout / PULSES_PER_TIMEOUT;
        if (await_socket(self, listens_for_pulse, quiet_since + patience))
            quiet_since = pcf_now();
        else if (listens_for_pulse)
            return fail_wait("read", timeout, error);
        else
            listens_for_pulse = true;
    }
    return PCF_OK;
}

// Waking a reader is dear for the sender of a fast stream, so there it stays awake.
static bool catch_stream(const pcf_connection *self) {
    struct pollfd wanted = {.fd = self->frames.descriptor, .events = POLLIN};
    while (!self->frames.is_sending && pcf_now() < self->last_full_frame + stream_gap) {
        if (poll(&wanted, 1, 0) > 0) return true;
        sched_yield();
    }
    return false;
}

static pcf_status receive_frame(pcf_connection *self, uint8_t *data, size_t *size, double timeout,
                                pcf_error *error) {
    for (;;) {
        PCF_TRY(pcf_frames_pull(&self->frames, data, size, error));
        // Taking in a slow link's data is work too, while the peer may be waiting for an answer.
        bool is_under_way = self->frames.frame_size > 0;
        if (*size > 0 || is_under_way)
            show_life(self, pulse_interval(self));
        else
            push(self);
        if (*size > PCF_CHANNEL_BUFFER_SIZE - PCF_WINDOW_SLACK) self->last_full_frame = pcf_now();
        if (*size > 0 || (self->offer == OFFER_HAS_GONE && !is_under_way)) return PCF_OK;
        if (!catch_stream(self) && !await_socket(self, true, pcf_now() + timeout))
            return fail_wait("sent", timeout, error);
    }
}

static pcf_status unlock(pcf_connection *self, pcf_status status, pcf_error *error) {
    if (status != PCF_OK && !self->is_secured && self->frames.peer_timeout_ms == 0)
        pcf_explain_early_close(self->frames.is_for_clients, error);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static pcf_status locked_offer(void *state, const uint8_t *data, size_t size, bool *is_sent,
                               pcf_error *error) {
    pcf_connection *self = state;
    pthread_mutex_lock(&self->lock);
    *is_sent = put_on_offer(self, data, size);
    return unlock(self, PCF_OK, error);
}

static pcf_status locked_send(void *state, const uint8_t *data, size_t size, double timeout,
                              pcf_error *error) {
    pcf_connection *self = state;
    pthread_mutex_lock(&self->lock);
    return unlock(self, send_all(self, data, size, timeout, error), error);
}

static pcf_status locked_receive(void *state, uint8_t *data, size_t capacity, size_t *size,
                                 double timeout, pcf_error *error) {
    assert(capacity >= PCF_CHANNEL_BUFFER_SIZE);
    (void)capacity;
    pcf_connection *self = state;
    pthread_mutex_lock(&self->lock);
    return unlock(self, receive_frame(self, data, size, timeout, error), error);
}

// Closing a socket with unread bytes resets it, which would lose what is still on its way out.
static void hang_up(void *state, double timeout) {
    pcf_connection *self = state;
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    double deadline = pcf_now() + timeout;
    pcf_error ending;
    do {
        push(self);
        if (!self->frames.is_sending) shutdown(self->frames.descriptor, SHUT_WR);
        uint8_t bytes[16 << 10];
        pcf_parts discarded = {{{bytes, sizeof bytes}}};
        if (pcf_socket_receive(self->frames.descriptor, &discarded, &ending) != PCF_OK) break;
    } while (pcf_now() < deadline && await_socket(self, true, deadline));
    pthread_mutex_unlock(&self->lock);
}

static void cut(void *state) {
    shutdown(((const pcf_connection *)state)->frames.descriptor, SHUT_RDWR);
}

void pcf_connection_free(pcf_connection *self) {
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    if (self->has_pulse) pthread_join(self->pulse, NULL);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    pcf_frames_close(&self->frames);
    free(self);
}

static void close_transport(void *state) {
    pcf_connection_free(state);
}

pcf_status pcf_connection_new(int descriptor, const pcf_tcp_options *options,
                              pcf_connection **connection, pcf_error *error) {
    pcf_connection *self = *connection = calloc(1, sizeof *self);
    if (!self) {
        close(descriptor);
        return pcf_fail_memory(error);
    }
    self->frames = (pcf_frames){.descriptor = descriptor,
                                .has_checksums = !options->tls,
                                .is_for_clients = options->for_clients};
    self->listens = options->listens;
    self->must_check_user = pcf_needs_local_peer(options);
    self->timeout = options->timeout;
    pcf_init_condition(&self->changed);
    pthread_mutex_init(&self->lock, NULL);
    if (!options->tls) return PCF_OK;
    pcf_status status = pcf_tls_stream_new(options, descriptor, &self->frames.tls, error);
    if (status == PCF_OK) return PCF_OK;
    pcf_connection_free(self);
    *connection = NULL;
    return status;
}

static void send_preface(pcf_connection *self) {
    pcf_frames_start_preface(&self->frames, self->timeout);
    self->last_send = pcf_now();
    push(self);
}

pcf_status pcf_connection_open(pcf_connection *self, short *awaited, pcf_error *error) {
    if (self->must_check_user) {
        bool is_settled = false;
        PCF_TRY(pcf_check_peer_user(self->frames.descriptor, &is_settled, error));
        self->must_check_user = !is_settled;
        *awaited = POLLIN;
        if (!is_settled) return PCF_OK;
    }
    if (self->frames.tls && !self->is_secured) {
        PCF_TRY(pcf_tls_shake_hands(self->frames.tls, awaited, error));
        if (*awaited) return PCF_OK;
        self->is_secured = true;
    }
    if (self->listens) PCF_TRY(pcf_frames_read_preface(&self->frames, error));
    *awaited = self->listens && self->frames.peer_timeout_ms == 0 ? POLLIN : 0;
    if (!*awaited) send_preface(self);
    return PCF_OK;
}

static pcf_status await_opening(pcf_connection *self, pcf_error *error) {
    double start = pcf_now(), deadline = start + self->timeout;
    for (struct pollfd wanted = {.fd = self->frames.descriptor};;) {
        PCF_TRY(pcf_connection_open(self, &wanted.events, error));
        if (!wanted.events) return PCF_OK;
        // No event tells that the listener has accepted the connection.
        if (self->must_check_user) pcf_pause_after(pcf_now() - start);
        bool is_late =
            self->must_check_user ? pcf_now() >= deadline : !pcf_poll_until(&wanted, 1, deadline);
        PCF_TRY(pcf_check_interrupt(error));
        if (is_late)
            return pcf_fail(error, PCF_PEER_FAULT,
                            "timed out: the peer did not %s within %g s (see --timeout)",
                            self->frames.tls ? "finish the TLS handshake" : "speak", self->timeout);
    }
}

pcf_status pcf_connection_meet(int descriptor, const pcf_tcp_options *options,
                               pcf_connection **connection, pcf_error *error) {
    pcf_status status = pcf_connection_new(descriptor, options, connection, error);
    if (!*connection) return status;
    if (await_opening(*connection, error) == PCF_OK) return PCF_OK;
    pcf_connection_free(*connection);
    return pcf_explain_early_close(options->for_clients, error);
}

pcf_status pcf_connection_channel(pcf_connection *self, pcf_channel **channel, pcf_error *error) {
    *channel = NULL;
    pcf_channel_binding binding = {0};
    pcf_status status =
        self->frames.tls ? pcf_tls_export_binding(self->frames.tls, &binding, error) : PCF_OK;
    if (status == PCF_OK && !self->is_never_timed_out) status = start_pulse(self, error);
    if (status != PCF_OK) {
        pcf_connection_free(self);
        return status;
    }
    const pcf_transport transport = {.state = self,
                                     .send = locked_send,
                                     .receive = locked_receive,
                                     .close = close_transport,
                                     .offer = locked_offer,
                                     .hang_up = hang_up,
                                     .cut = cut};
    PCF_TRY(pcf_channel_new(&transport, self->timeout, channel, error));
    pcf_channel_set_alarm(*channel, &self->alarm);
    pcf_channel_bind(*channel, &binding);
    pcf_endpoint peer = {0};
    socklen_t size = sizeof peer;
    if (getpeername(self->frames.descriptor, &peer.any, &size) == 0 &&
        (peer.any.sa_family == AF_INET || peer.any.sa_family == AF_INET6))
        pcf_channel_set_peer_address(*channel, pcf_name_endpoint(peer).text);
    return PCF_OK;
}

static pcf_status open_pair_end(int descriptor, double timeout, pcf_channel **channel,
                                pcf_error *error) {
    pcf_connection *self = NULL;
    PCF_TRY(pcf_connection_new(descriptor, &(pcf_tcp_options){.timeout = timeout}, &self, error));
    self->frames.has_checksums = false;
    self->is_never_timed_out = isinf(timeout);
    send_preface(self);
    return pcf_connection_channel(self, channel, error);
}

pcf_status pcf_channel_new_pair(double timeout, pcf_channel **first, pcf_channel **second,
                                pcf_error *error) {
    *first = *second = NULL;
    PCF_TRY(pcf_check_tcp_options(&(pcf_tcp_options){.timeout = timeout}, error));
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return pcf_fail(error, PCF_PEER_FAULT, "cannot join the two parties: %s",
                        pcf_reason_for(errno).text);
    pcf_status status = open_pair_end(ends[0], timeout, first, error);
    if (status != PCF_OK) {
        close(ends[1]);
        return status;
    }
    status = open_pair_end(ends[1], timeout, second, error);
    if (status != PCF_OK) {
        pcf_channel_free(*first);
        *first = NULL;
    }
    return status;
}
