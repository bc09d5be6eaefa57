#include "runtime/net/lobby.h"

#include "runtime/base/failure.h"
#include "runtime/net/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

typedef struct caller {
    pcf_connection *connection;
    pcf_endpoint address;
    bool has_spoken;
} caller;

struct pcf_lobby {
    const pcf_tcp_options *options;
    size_t listener_count, caller_count;
    struct pollfd sockets[PCF_MAX_ENDPOINTS + PCF_LOBBY_SIZE]; // the listeners, then the callers
    caller callers[PCF_LOBBY_SIZE];                            // the oldest first
    bool has_refused;
    pcf_endpoint_name name;
};

static struct pollfd *socket_of(pcf_lobby *self, size_t index) {
    return &self->sockets[self->listener_count + index];
}

static pcf_connection *remove_caller(pcf_lobby *self, size_t index) {
    pcf_connection *connection = self->callers[index].connection;
    size_t later = --self->caller_count - index;
    memmove(&self->callers[index], &self->callers[index + 1], later * sizeof(caller));
    memmove(socket_of(self, index), socket_of(self, index + 1), later * sizeof(struct pollfd));
    return connection;
}

static void refuse(pcf_lobby *self, size_t index, const char *reason) {
    const pcf_tcp_options *options = self->options;
    if (options->on_refusal)
        options->on_refusal(options->state, pcf_name_endpoint(self->callers[index].address).text,
                            reason);
    pcf_connection_free(remove_caller(self, index));
    self->has_refused = true;
}

static void refuse_for_slowness(pcf_lobby *self, size_t index) {
    refuse(self, index,
           self->callers[index].has_spoken ? "it did not finish its handshake" : "it sent nothing");
}

static void make_room(pcf_lobby *self) {
    size_t silent = 0;
    while (silent < self->caller_count && self->callers[silent].has_spoken) silent++;
    refuse_for_slowness(self, silent < self->caller_count ? silent : 0);
}

static pcf_status accept_caller(pcf_lobby *self, int listener, pcf_error *error) {
    caller next = {0};
    socklen_t size = sizeof next.address;
    int descriptor = accept(listener, &next.address.any, &size);
    if (descriptor < 0) {
        // Any other failure is that of one caller, who has gone.
        if (errno != EMFILE && errno != ENFILE && errno != ENOBUFS && errno != ENOMEM)
            return PCF_OK;
        if (self->caller_count == 0)
            return pcf_fail(error, PCF_PEER_FAULT, "cannot accept a peer: %s",
                            pcf_reason_for(errno).text);
        make_room(self);
        return PCF_OK;
    }
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    PCF_TRY(pcf_connection_new(descriptor, self->options, &next.connection, error));
    if (self->caller_count == PCF_LOBBY_SIZE) make_room(self);
    *socket_of(self, self->caller_count) = (struct pollfd){.fd = descriptor, .events = POLLIN};
    self->callers[self->caller_count++] = next;
    return PCF_OK;
}

// Returns the peer, or null.
static pcf_connection *hear_callers(pcf_lobby *self) {
    for (size_t i = 0; i < self->caller_count;) {
        struct pollfd *socket = socket_of(self, i);
        pcf_error error;
        self->callers[i].has_spoken |= socket->revents != 0;
        if (socket->revents &&
            pcf_connection_open(self->callers[i].connection, &socket->events, &error) != PCF_OK)
            refuse(self, i, error.message);
        else if (socket->events == 0)
            return remove_caller(self, i);
        else
            i++;
    }
    return NULL;
}

pcf_status pcf_admit_peer(pcf_lobby *self, double start, double seconds, pcf_connection **peer,
                          pcf_error *error) {
    const double deadline = start + seconds;
    do {
        if (!pcf_poll_until(self->sockets, self->listener_count + self->caller_count, deadline)) {
            if (errno == ETIMEDOUT) break;
            return pcf_fail_connection(errno, error);
        }
        *peer = hear_callers(self);
        if (*peer) return PCF_OK;
        for (size_t i = 0; i < self->listener_count; i++)
            if (self->sockets[i].revents) PCF_TRY(accept_caller(self, self->sockets[i].fd, error));
    } while (pcf_now() < deadline);
    bool had_callers = self->has_refused || self->caller_count > 0;
    return pcf_fail(error, PCF_PEER_FAULT,
                    "timed out: no peer connected to %s within %g s (see --timeout)%s",
                    self->name.text, seconds, had_callers ? ", and every caller was refused" : "");
}

pcf_status pcf_lobby_new(const pcf_tcp_options *options, const pcf_endpoints *endpoints,
                         const int *listeners, pcf_lobby **lobby, pcf_error *error) {
    pcf_lobby *self = *lobby = calloc(1, sizeof *self);
    if (!self) return pcf_fail_memory(error);
    self->options = options;
    self->listener_count = endpoints->count;
    for (size_t i = 0; i < endpoints->count; i++)
        self->sockets[i] = (struct pollfd){.fd = listeners[i], .events = POLLIN};
    self->name = pcf_name_endpoint(endpoints->list[0]);
    if (options->on_waiting) options->on_waiting(options->state, self->name.text);
    return PCF_OK;
}

void pcf_lobby_free(pcf_lobby *self) {
    while (self && self->caller_count > 0) refuse_for_slowness(self, 0);
    free(self);
}
