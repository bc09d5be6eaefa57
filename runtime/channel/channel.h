// What the runtime needs of a channel beyond libpcf/channel.h: transports, writing ahead, and
// direct use of its buffers.
#ifndef PCF_RUNTIME_CHANNEL_CHANNEL_H
#define PCF_RUNTIME_CHANNEL_CHANNEL_H

#include "libpcf/channel.h"

#ifdef __cplusplus
extern "C" {
#endif

// A reliable, ordered stream. It must take 1 KiB without waiting for the peer to read. A call that
// makes no progress for `timeout` seconds fails. Failures are PCF_PEER_FAULT.
typedef struct pcf_transport {
    void *state;
    // Sends all of `data`, or what is left of it if it is on offer.
    pcf_status (*send)(void *state, const uint8_t *data, size_t size, double timeout,
                       pcf_error *error);
    // Receives from 1 to `capacity` bytes. The end of the stream is a failure. While it waits it
    // goes on with an offer, and may give 0 bytes when it has finished one. A receive that starts
    // on a send takes all of it, and has the capacity for that.
    pcf_status (*receive)(void *state, uint8_t *data, size_t capacity, size_t *size, double timeout,
                          pcf_error *error);
    // Ends the stream and frees `state`.
    void (*close)(void *state);
    // May be null. Sends what it can of `data` without waiting. The bytes stay on offer, and must
    // stay in place, until they are given again to `send`, or to `offer` and it says `is_sent`.
    pcf_status (*offer)(void *state, const uint8_t *data, size_t size, bool *is_sent,
                        pcf_error *error);
    // May be null. Finishes any offer, and waits for the peer to close too, dropping what it sends.
    void (*hang_up)(void *state, double timeout);
    // May be null. From any thread, makes every wait fail, now and later.
    void (*cut)(void *state);
} pcf_transport;

// Takes over the transport, and closes it on failure.
PCF_MUST_CHECK pcf_status pcf_channel_new(const pcf_transport *transport, double timeout,
                                          pcf_channel **channel, pcf_error *error);

// Where a transport that watches the peer tells of its death, in the way that pcf_job_set_alarm
// asks. It lasts as long as the channel, and is null unless it has been set.
void pcf_channel_set_alarm(pcf_channel *channel, const pcf_error *alarm);
const pcf_error *pcf_channel_alarm(const pcf_channel *channel);

// For a party that stops early: does what it can to get all that was written to the peer. The
// channel can then only be freed.
void pcf_channel_hang_up(pcf_channel *channel);

// Lowers its timeout to `seconds`, if it is above that.
void pcf_channel_limit_waits(pcf_channel *channel, double seconds);

// Lets another thread end the waits of the one that is using it, if the transport can.
void pcf_channel_cut(const pcf_channel *channel);

// Flushes as far as it can without waiting. If all has gone, `is_idle` is set, and a write of up
// to the buffer's size will not wait either. If not, the rest goes during later calls. A channel
// whose transport takes no offers is never idle.
PCF_MUST_CHECK pcf_status pcf_channel_try_flush(pcf_channel *channel, bool *is_idle,
                                                pcf_error *error);

// Writes ahead of need. It may write up to the buffer's size, or nothing, and must not read.
typedef pcf_status (*pcf_producer)(void *state, pcf_error *error);

void pcf_channel_set_peer_address(pcf_channel *channel, const char *address);

// What only the two ends of this very connection share, as in RFC 9266: zeros without TLS.
typedef struct pcf_channel_binding {
    uint8_t bytes[32];
} pcf_channel_binding;

void pcf_channel_bind(pcf_channel *channel, const pcf_channel_binding *binding);
const pcf_channel_binding *pcf_channel_binding_of(const pcf_channel *channel);

// While there is a producer, a read does not wait for its flush. The producer is called whenever
// the channel is idle and must get more bytes from the transport. Null removes it.
void pcf_channel_set_producer(pcf_channel *channel, pcf_producer producer, void *state);

// Sends until the producer has no more, or the transport is full. It waits only if the transport
// takes no offers, and then only to flush.
PCF_MUST_CHECK pcf_status pcf_channel_produce(pcf_channel *channel, pcf_error *error);

// Flushes, and calls the producer, until pcf_channel_bytes_sent reaches `total`.
PCF_MUST_CHECK pcf_status pcf_channel_send_until(pcf_channel *channel, uint64_t total,
                                                 pcf_error *error);

// Both parties send at once: neither waits to write until it has read all of the other's message.
// Every earlier write must have been flushed, and the transport must take offers.
PCF_MUST_CHECK pcf_status pcf_channel_exchange(pcf_channel *channel, const void *own,
                                               size_t own_size, void *peers, size_t peer_size,
                                               pcf_error *error);

typedef struct pcf_swap {
    const void *own;
    size_t own_size;
    void *peers;
    size_t peer_size;
} pcf_swap;

// Several exchanges in one flight.
PCF_MUST_CHECK pcf_status pcf_channel_swap(pcf_channel *channel, const pcf_swap *swaps,
                                           size_t count, pcf_error *error);

bool pcf_channel_takes_offers(const pcf_channel *channel);

// PCF_BAD_INPUT, saying that `user` needs them, if the transport takes no offers.
PCF_MUST_CHECK pcf_status pcf_channel_check_offers(const pcf_channel *channel, const char *user,
                                                   pcf_error *error);

// Direct use of the buffers, so that garbled tables are never copied

enum {
    // With its frame's header and TLS's, this fits four of the 64 KB packets that Linux makes of a
    // send. A few bytes more would need a fifth, and cost a tenth more to send.
    PCF_CHANNEL_BUFFER_SIZE = 254 << 10,
    PCF_LARGEST_FILL = 64 << 10,
    // Bytes past what it uses of a window that a vector may spill into. They are never sent.
    PCF_WINDOW_SLACK = 128,
};

// Room to write in, or bytes to read. The user moves `next` past what it has used, before anything
// can fail: only that much, and the slack, is wiped.
typedef struct pcf_window {
    uint8_t *next, *end;
} pcf_window;

static inline size_t pcf_window_size(const pcf_window *window) {
    return (size_t)(window->end - window->next);
}

// Both live as long as the channel. pcf_channel_flush opens the first to the whole buffer.
pcf_window *pcf_channel_outgoing(pcf_channel *channel);
pcf_window *pcf_channel_incoming(pcf_channel *channel);

// Flushes, then waits until the incoming window holds `size` bytes, at most PCF_LARGEST_FILL.
PCF_MUST_CHECK pcf_status pcf_channel_fill(pcf_channel *channel, size_t size, pcf_error *error);

#ifdef __cplusplus
}
#endif
#endif
