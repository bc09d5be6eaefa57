#include "runtime/net/frames.h"

#include "runtime/base/crypto.h"
#include "runtime/base/failure.h"
#include "runtime/channel/channel.h"
#include "runtime/net/tls_stream.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>
#ifdef PCF_XXHASH_DISPATCHES
#include <immintrin.h>
#include <xxh_x86dispatch.h> // gives the same calls the widest vectors, and thrice the speed
#endif

enum {
    FIRST_BACKLOG = 4 << 10, // so that a small frame comes in one read with its header
    LARGEST_BACKLOG = 128 << 20,
    LARGEST_CLIENT_BACKLOG = 64 << 10,
    TLS_HANDSHAKE_BYTE = 0x16,
    TLS_ALERT_BYTE = 0x15,
};

typedef struct preface {
    uint8_t magic[4];
    uint32_t timeout_ms;
} preface;

typedef struct header {
    uint32_t guarded_size;
    uint32_t checksum;
} header;

static const uint8_t magic[4] = {'P', 'C', 'F', 'F'};

// The top byte checks the other three, so that a damaged size is not waited for.
static uint32_t guard_size(uint32_t size) {
    return size | ~(size ^ size >> 8 ^ size >> 16) << 24;
}

// Seeds start from the preface and count the frames, so neither can be changed unnoticed.
static uint64_t first_seed(uint32_t timeout_ms) {
    return (uint64_t)timeout_ms << 32;
}

#ifdef PCF_XXHASH_DISPATCHES
// xxHash 0.8.1 leaves them in use, which halves the speed of the SSE code that follows.
__attribute__((target("avx"))) static void clear_wide_registers(void) {
    _mm256_zeroupper();
}
#endif

static uint32_t next_checksum(const pcf_frames *frames, uint64_t *seed, const uint8_t *data,
                              size_t size) {
    if (!frames->has_checksums) return 0;
    const uint32_t checksum = (uint32_t)XXH3_64bits_withSeed(data, size, (*seed)++);
#ifdef PCF_XXHASH_DISPATCHES
    if (__builtin_cpu_supports("avx")) clear_wide_registers();
#endif
    return checksum;
}

static void start(pcf_frames *frames, const void *head, const uint8_t *data, size_t size) {
    assert(!frames->is_sending && size <= PCF_CHANNEL_BUFFER_SIZE);
    memcpy(frames->header, head, sizeof frames->header);
    frames->unsent = (pcf_parts){{{frames->header, sizeof frames->header}, {(void *)data, size}}};
    frames->is_sending = true;
}

void pcf_frames_start_preface(pcf_frames *frames, double timeout) {
    double milliseconds = timeout * 1e3 + 1;
    preface own = {.timeout_ms = milliseconds < UINT32_MAX ? (uint32_t)milliseconds : UINT32_MAX};
    memcpy(own.magic, magic, sizeof magic);
    frames->send_seed = first_seed(own.timeout_ms);
    start(frames, &own, NULL, 0);
}

void pcf_frames_start(pcf_frames *frames, const uint8_t *data, size_t size) {
    header own = {guard_size((uint32_t)size),
                  next_checksum(frames, &frames->send_seed, data, size)};
    start(frames, &own, data, size);
}

pcf_status pcf_frames_push(pcf_frames *frames, pcf_error *error) {
    if (!frames->is_sending) return PCF_OK;
    bool is_sent = false;
    if (frames->tls) {
        PCF_TRY(pcf_tls_send(frames->tls, &frames->unsent, &is_sent, error));
    } else {
        PCF_TRY(pcf_socket_send(frames->descriptor, &frames->unsent, error));
        is_sent = pcf_parts_size(&frames->unsent) == 0;
    }
    frames->is_sending = !is_sent;
    return PCF_OK;
}

static size_t held(const pcf_backlog *backlog) {
    return backlog->end - backlog->start;
}

static void take(pcf_backlog *backlog, void *out, size_t size) {
    assert(size <= held(backlog));
    memcpy(out, backlog->bytes + backlog->start, size);
    backlog->start += size;
}

static pcf_status make_room(pcf_frames *frames, pcf_error *error) {
    pcf_backlog *backlog = &frames->backlog;
    size_t size = held(backlog);
    if (backlog->start > 0) memmove(backlog->bytes, backlog->bytes + backlog->start, size);
    backlog->start = 0;
    backlog->end = size;
    if (size < backlog->capacity) return PCF_OK;
    if (size >= (frames->is_for_clients ? LARGEST_CLIENT_BACKLOG : LARGEST_BACKLOG))
        return pcf_fail(error, PCF_PEER_FAULT, "the peer keeps sending, and reads nothing");
    size_t capacity = size > 0 ? 2 * size : FIRST_BACKLOG;
    uint8_t *bytes = malloc(capacity);
    if (!bytes) return pcf_fail_memory(error);
    if (size > 0) memcpy(bytes, backlog->bytes, size);
    pcf_wipe_and_free(backlog->bytes, backlog->capacity);
    *backlog = (pcf_backlog){bytes, 0, size, capacity};
    return PCF_OK;
}

// Reads once: into `wanted`, which it moves on, and then into the backlog.
static pcf_status read_some(pcf_frames *frames, struct iovec *wanted, bool *has_read,
                            pcf_error *error) {
    pcf_backlog *backlog = &frames->backlog;
    PCF_TRY(make_room(frames, error));
    pcf_parts parts = {
        {*wanted, {backlog->bytes + backlog->end, backlog->capacity - backlog->end}}};
    size_t room = pcf_parts_size(&parts);
    PCF_TRY(frames->tls ? pcf_tls_receive(frames->tls, &parts, error)
                        : pcf_socket_receive(frames->descriptor, &parts, error));
    *wanted = parts.list[0];
    backlog->end = backlog->capacity - parts.list[1].iov_len;
    *has_read = pcf_parts_size(&parts) < room;
    return PCF_OK;
}

pcf_status pcf_frames_absorb(pcf_frames *frames, pcf_error *error) {
    for (bool has_read = true; has_read;)
        PCF_TRY(read_some(frames, &(struct iovec){0}, &has_read, error));
    return PCF_OK;
}

static pcf_status gather_header(pcf_frames *frames, bool *is_whole, pcf_error *error) {
    for (bool has_read = true; has_read && held(&frames->backlog) < PCF_HEADER_BYTES;)
        PCF_TRY(read_some(frames, &(struct iovec){0}, &has_read, error));
    *is_whole = held(&frames->backlog) >= PCF_HEADER_BYTES;
    return PCF_OK;
}

static pcf_status fail_stranger(uint8_t first_byte, pcf_error *error) {
    return pcf_fail(error, PCF_PEER_FAULT,
                    first_byte == TLS_HANDSHAKE_BYTE || first_byte == TLS_ALERT_BYTE
                        ? "the peer uses TLS, and this party has neither --psk nor --cert"
                        : "the peer does not speak pcfrun's protocol");
}

pcf_status pcf_frames_read_preface(pcf_frames *frames, pcf_error *error) {
    if (frames->peer_timeout_ms > 0) return PCF_OK;
    bool is_whole = false;
    pcf_status status = gather_header(frames, &is_whole, error);
    const pcf_backlog *backlog = &frames->backlog;
    for (size_t i = 0; i < sizeof magic && i < held(backlog); i++)
        if (backlog->bytes[backlog->start + i] != magic[i])
            return fail_stranger(backlog->bytes[backlog->start], error);
    if (!is_whole) return status;
    preface peer;
    take(&frames->backlog, &peer, sizeof peer);
    if (peer.timeout_ms == 0) return fail_stranger(0, error);
    frames->peer_timeout_ms = peer.timeout_ms;
    frames->receive_seed = first_seed(peer.timeout_ms);
    return PCF_OK;
}

static pcf_status fail_damaged(pcf_error *error) {
    return pcf_fail(error, PCF_PEER_FAULT, "the peer's data was damaged on its way");
}

static pcf_status check_frame(pcf_frames *frames, const uint8_t *data, pcf_error *error) {
    uint32_t found = next_checksum(frames, &frames->receive_seed, data, frames->frame_size);
    if (found == frames->frame_checksum) return PCF_OK;
    // The hello, which gives the version, comes in a frame.
    bool is_first = frames->receive_seed == first_seed(frames->peer_timeout_ms) + 1;
    if (!is_first) return fail_damaged(error);
    return pcf_fail(error, PCF_PEER_FAULT,
                    "the peer's data was damaged on its way, or the peer has a different release");
}

// Leaves `frame_size` at 0 if only empty frames have come.
static pcf_status read_headers(pcf_frames *frames, pcf_error *error) {
    while (frames->frame_size == 0) {
        bool is_whole = false;
        PCF_TRY(gather_header(frames, &is_whole, error));
        if (!is_whole) break;
        header peer;
        take(&frames->backlog, &peer, sizeof peer);
        uint32_t size = peer.guarded_size & 0xffffff;
        if (guard_size(size) != peer.guarded_size || size > PCF_CHANNEL_BUFFER_SIZE)
            return fail_damaged(error);
        frames->frame_size = size;
        frames->frame_checksum = peer.checksum;
        if (size == 0) PCF_TRY(check_frame(frames, frames->header, error));
    }
    return PCF_OK;
}

pcf_status pcf_frames_pull(pcf_frames *frames, uint8_t *data, size_t *size, pcf_error *error) {
    *size = 0;
    PCF_TRY(pcf_frames_read_preface(frames, error));
    if (frames->peer_timeout_ms > 0) PCF_TRY(read_headers(frames, error));
    if (frames->frame_size == 0) return PCF_OK;

    size_t missing = frames->frame_size - frames->frame_received;
    size_t early = held(&frames->backlog) < missing ? held(&frames->backlog) : missing;
    take(&frames->backlog, data + frames->frame_received, early);
    struct iovec rest = {data + frames->frame_received + early, missing - early};
    for (bool has_read = true; has_read && rest.iov_len > 0;)
        PCF_TRY(read_some(frames, &rest, &has_read, error));
    frames->frame_received = frames->frame_size - rest.iov_len;
    if (rest.iov_len > 0) return PCF_OK;

    PCF_TRY(check_frame(frames, data, error));
    *size = frames->frame_size;
    frames->frame_size = frames->frame_received = 0;
    return PCF_OK;
}

void pcf_frames_close(pcf_frames *frames) {
    pcf_tls_stream_free(frames->tls);
    close(frames->descriptor);
    pcf_wipe_and_free(frames->backlog.bytes, frames->backlog.capacity);
}
