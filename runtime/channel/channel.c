#include "runtime/channel/channel.h"

#include "libpcf/tcp.h"
#include "runtime/base/crypto.h"
#include "runtime/base/failure.h"

#include <assert.h>
#include <openssl/crypto.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

// A transport is always given room for the largest send.
enum { IN_BUFFER_SIZE = PCF_LARGEST_FILL + PCF_CHANNEL_BUFFER_SIZE };

struct pcf_channel {
    pcf_transport transport;
    const pcf_error *alarm;
    double timeout;
    char peer_address[64];
    pcf_channel_binding binding;
    uint64_t bytes_sent, bytes_received;
    pcf_window outgoing, incoming; // `outgoing` is closed while its bytes are on offer
    size_t out_used;               // the most that `out` has held when it was sent
    size_t in_used;                // how much of `in` may have been written
    pcf_producer producer;
    void *producer_state;
    alignas(64) uint8_t out[PCF_CHANNEL_BUFFER_SIZE + PCF_WINDOW_SLACK];
    alignas(64) uint8_t in[IN_BUFFER_SIZE + PCF_WINDOW_SLACK];
};

pcf_status pcf_channel_new(const pcf_transport *transport, double timeout, pcf_channel **channel,
                           pcf_error *error) {
    assert(transport->send && transport->receive && transport->close);
    pcf_channel *made = aligned_alloc(alignof(pcf_channel), sizeof *made);
    *channel = made;
    if (!made) {
        transport->close(transport->state);
        return pcf_fail_memory(error);
    }
    made->transport = *transport;
    made->alarm = NULL;
    made->peer_address[0] = '\0';
    made->binding = (pcf_channel_binding){0};
    made->timeout = timeout;
    made->bytes_sent = made->bytes_received = 0;
    made->out_used = made->in_used = 0;
    made->outgoing = (pcf_window){made->out, made->out + PCF_CHANNEL_BUFFER_SIZE};
    pcf_channel_set_producer(made, NULL, NULL);
    made->incoming = (pcf_window){made->in, made->in};
    return PCF_OK;
}

void pcf_channel_set_peer_address(pcf_channel *channel, const char *address) {
    (void)snprintf(channel->peer_address, sizeof channel->peer_address, "%s", address);
}

const char *pcf_channel_peer_address(const pcf_channel *channel) {
    return channel->peer_address;
}

void pcf_channel_bind(pcf_channel *channel, const pcf_channel_binding *binding) {
    channel->binding = *binding;
}

const pcf_channel_binding *pcf_channel_binding_of(const pcf_channel *channel) {
    return &channel->binding;
}

static size_t unsent(const pcf_channel *channel) {
    assert(channel->outgoing.next <= channel->out + PCF_CHANNEL_BUFFER_SIZE);
    return (size_t)(channel->outgoing.next - channel->out);
}

static size_t most_written(const pcf_channel *channel) {
    return unsent(channel) > channel->out_used ? unsent(channel) : channel->out_used;
}

void pcf_channel_free(pcf_channel *channel) {
    if (!channel) return;
    channel->transport.close(channel->transport.state);
    // Touching the pages that a short run never used would slow it.
    OPENSSL_cleanse(channel->in, channel->in_used + PCF_WINDOW_SLACK);
    pcf_wipe_and_free(channel,
                      offsetof(pcf_channel, out) + most_written(channel) + PCF_WINDOW_SLACK);
}

void pcf_channel_set_alarm(pcf_channel *channel, const pcf_error *alarm) {
    channel->alarm = alarm;
}

const pcf_error *pcf_channel_alarm(const pcf_channel *channel) {
    return channel->alarm;
}

static void mark_sent(pcf_channel *channel) {
    channel->bytes_sent += unsent(channel);
    channel->out_used = most_written(channel);
    channel->outgoing = (pcf_window){channel->out, channel->out + PCF_CHANNEL_BUFFER_SIZE};
}

pcf_status pcf_channel_flush(pcf_channel *channel, pcf_error *error) {
    if (unsent(channel) == 0) return PCF_OK;
    const pcf_transport *transport = &channel->transport;
    PCF_TRY(
        transport->send(transport->state, channel->out, unsent(channel), channel->timeout, error));
    mark_sent(channel);
    return PCF_OK;
}

pcf_status pcf_channel_try_flush(pcf_channel *channel, bool *is_idle, pcf_error *error) {
    const pcf_transport *transport = &channel->transport;
    *is_idle = transport->offer && unsent(channel) == 0;
    if (*is_idle || !transport->offer) return PCF_OK;
    channel->outgoing.end = channel->outgoing.next;
    PCF_TRY(transport->offer(transport->state, channel->out, unsent(channel), is_idle, error));
    if (*is_idle) mark_sent(channel);
    return PCF_OK;
}

void pcf_channel_set_producer(pcf_channel *channel, pcf_producer producer, void *state) {
    channel->producer = producer;
    channel->producer_state = state;
}

static pcf_status flush_to_read(pcf_channel *channel, pcf_error *error) {
    if (!channel->producer || !channel->transport.offer) return pcf_channel_flush(channel, error);
    bool is_idle = false;
    return pcf_channel_try_flush(channel, &is_idle, error);
}

void pcf_channel_hang_up(pcf_channel *channel) {
    const pcf_transport *transport = &channel->transport;
    pcf_error unreported;
    if (flush_to_read(channel, &unreported) == PCF_OK && transport->hang_up)
        transport->hang_up(transport->state, channel->timeout);
}

void pcf_channel_limit_waits(pcf_channel *channel, double seconds) {
    if (seconds < channel->timeout) channel->timeout = seconds;
}

void pcf_channel_cut(const pcf_channel *channel) {
    if (channel->transport.cut) channel->transport.cut(channel->transport.state);
}

pcf_status pcf_channel_produce(pcf_channel *channel, pcf_error *error) {
    PCF_TRY(flush_to_read(channel, error));
    while (channel->producer && channel->transport.offer && unsent(channel) == 0) {
        PCF_TRY(channel->producer(channel->producer_state, error));
        if (unsent(channel) == 0) break;
        PCF_TRY(flush_to_read(channel, error));
    }
    return PCF_OK;
}

pcf_status pcf_channel_send_until(pcf_channel *channel, uint64_t total, pcf_error *error) {
    while (channel->bytes_sent < total) {
        if (unsent(channel) == 0) PCF_TRY(channel->producer(channel->producer_state, error));
        assert(unsent(channel) > 0);
        PCF_TRY(pcf_channel_flush(channel, error));
    }
    return PCF_OK;
}

typedef struct message {
    pcf_channel *channel;
    const pcf_swap *swap, *end;
    size_t written; // of that swap
} message;

static pcf_status write_piece(void *state, pcf_error *error) {
    message *self = state;
    for (size_t room = PCF_CHANNEL_BUFFER_SIZE; room > 0 && self->swap < self->end;) {
        const size_t left = self->swap->own_size - self->written, size = left < room ? left : room;
        if (size > 0)
            PCF_TRY(pcf_channel_write(
                self->channel, (const uint8_t *)self->swap->own + self->written, size, error));
        room -= size;
        self->written = size == left ? 0 : self->written + size;
        self->swap += size == left;
    }
    return PCF_OK;
}

pcf_status pcf_channel_swap(pcf_channel *channel, const pcf_swap *swaps, size_t count,
                            pcf_error *error) {
    assert(unsent(channel) == 0);
    message outgoing = {channel, swaps, swaps + count, 0};
    uint64_t total = channel->bytes_sent;
    for (size_t i = 0; i < count; i++) total += swaps[i].own_size;
    pcf_channel_set_producer(channel, write_piece, &outgoing);
    pcf_status status = PCF_OK;
    for (size_t i = 0; i < count && status == PCF_OK; i++)
        status = pcf_channel_read(channel, swaps[i].peers, swaps[i].peer_size, error);
    if (status == PCF_OK) status = pcf_channel_send_until(channel, total, error);
    pcf_channel_set_producer(channel, NULL, NULL);
    return status;
}

pcf_status pcf_channel_exchange(pcf_channel *channel, const void *own, size_t own_size, void *peers,
                                size_t peer_size, pcf_error *error) {
    return pcf_channel_swap(channel, &(pcf_swap){own, own_size, peers, peer_size}, 1, error);
}

bool pcf_channel_takes_offers(const pcf_channel *channel) {
    return channel->transport.offer != NULL;
}

pcf_status pcf_channel_check_offers(const pcf_channel *channel, const char *user,
                                    pcf_error *error) {
    if (pcf_channel_takes_offers(channel)) return PCF_OK;
    return pcf_fail(error, PCF_BAD_INPUT, "%s needs a transport that can send without waiting",
                    user);
}

pcf_status pcf_channel_fill(pcf_channel *channel, size_t size, pcf_error *error) {
    assert(size <= PCF_LARGEST_FILL);
    pcf_window *window = &channel->incoming;
    assert(window->next <= window->end);
    size_t held = pcf_window_size(window);
    if (held >= size) return flush_to_read(channel, error);
    memmove(channel->in, window->next, held);
    *window = (pcf_window){channel->in, channel->in + held};
    const pcf_transport *transport = &channel->transport;
    while (pcf_window_size(window) < size) {
        PCF_TRY(pcf_channel_produce(channel, error));
        size_t room = IN_BUFFER_SIZE - pcf_window_size(window);
        size_t received = 0, used = channel->in_used;
        channel->in_used = IN_BUFFER_SIZE; // a failure may leave part of a send
        PCF_TRY(transport->receive(transport->state, window->end, room, &received, channel->timeout,
                                   error));
        assert(received <= room);
        window->end += received;
        channel->in_used = used > pcf_window_size(window) ? used : pcf_window_size(window);
        channel->bytes_received += received;
    }
    return PCF_OK;
}

static size_t fitting(const pcf_window *window, size_t size) {
    return size < pcf_window_size(window) ? size : pcf_window_size(window);
}

pcf_status pcf_channel_write(pcf_channel *channel, const void *data, size_t size,
                             pcf_error *error) {
    pcf_window *window = &channel->outgoing;
    for (size_t done = 0; done < size;) {
        if (pcf_window_size(window) == 0) PCF_TRY(pcf_channel_flush(channel, error));
        size_t part = fitting(window, size - done);
        memcpy(window->next, (const uint8_t *)data + done, part);
        window->next += part;
        done += part;
    }
    return PCF_OK;
}

pcf_status pcf_channel_read(pcf_channel *channel, void *data, size_t size, pcf_error *error) {
    pcf_window *window = &channel->incoming;
    PCF_TRY(flush_to_read(channel, error));
    for (size_t done = 0; done < size;) {
        if (pcf_window_size(window) == 0) PCF_TRY(pcf_channel_fill(channel, 1, error));
        size_t part = fitting(window, size - done);
        memcpy((uint8_t *)data + done, window->next, part);
        window->next += part;
        done += part;
    }
    return PCF_OK;
}

pcf_window *pcf_channel_outgoing(pcf_channel *channel) {
    return &channel->outgoing;
}

pcf_window *pcf_channel_incoming(pcf_channel *channel) {
    return &channel->incoming;
}

uint64_t pcf_channel_bytes_sent(const pcf_channel *channel) {
    return channel->bytes_sent;
}

uint64_t pcf_channel_bytes_received(const pcf_channel *channel) {
    return channel->bytes_received;
}
