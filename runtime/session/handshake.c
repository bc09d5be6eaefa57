#include "runtime/session/handshake.h"

#include "interpreter/screening/screening.h"
#include "runtime/base/crypto.h"
#include "runtime/base/failure.h"
#include "runtime/channel/channel.h"
#include "runtime/net/socket.h"
#include "runtime/session/link.h"
#include "runtime/session/origin.h"

#include <assert.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>

enum { BACKEND_NAME_SIZE = PCF_MAX_PROTOCOL_NAME + 1, SHOWN_HASH_SIZE = 8 };

// Every version of the protocol starts with this.
typedef struct preamble {
    uint8_t magic[4];
    uint32_t protocol_version;
} preamble;

enum {
    IS_GATES_ONLY = 1,
    SERVES = 2,
    ASKS = 4, // for public inputs, and will send a whole hello once it has them
    PREPARES = 8,
    IS_PREPARED = 16,
    HAS_LINK = 32,
    CHOOSES_BACKEND = 64,
    HAS_SEAT = 128,
};

typedef struct hello {
    uint32_t interpreter_version;
    uint8_t role;
    uint8_t security;
    uint8_t is_later_run; // of its session
    uint8_t flags;
    uint8_t program_hash[PCF_SHA256_SIZE];
    char backend[BACKEND_NAME_SIZE];
    uint32_t backend_version;
    uint8_t inputs_hash[PCF_SHA256_SIZE];
    uint8_t greeting[PCF_GREETING_SIZE];
    pcf_link_speed link; // sent only with HAS_LINK
    pcf_seat seat;       // and with HAS_SEAT
} hello;

_Static_assert(sizeof(preamble) + offsetof(hello, link) == PCF_HELLO_BYTES &&
                   sizeof(pcf_link_speed) == PCF_LINK_BYTES && sizeof(pcf_seat) == PCF_SEAT_BYTES,
               "docs/protocol.md gives the layout");

// A hash of each parameter's image: zeros unless it is a public input.
typedef struct input_hashes {
    uint8_t (*list)[PCF_SHA256_SIZE];
    size_t size;
} input_hashes;

// The list has room for one more.
static pcf_status new_hashes(const pcf_job *job, input_hashes *hashes, pcf_error *error) {
    size_t count = pcf_job_program(job)->parameter_count;
    *hashes = (input_hashes){calloc(count + 1, PCF_SHA256_SIZE), count * PCF_SHA256_SIZE};
    return hashes->list ? PCF_OK : pcf_fail_memory(error);
}

// `requests` may be null.
static pcf_status hash_inputs(const pcf_job *job, const input_hashes *hashes,
                              const uint8_t *requests, uint8_t *hash, pcf_error *error) {
    const pcf_program *program = pcf_job_program(job);
    for (uint32_t i = 0; i < program->parameter_count; i++) {
        if (program->parameters[i].supply.kind != PCF_PARAMETER_PUBLIC) continue;
        size_t size = 0;
        const uint8_t *image = pcf_job_input(job, i, &size);
        PCF_TRY(pcf_sha256(image, image ? size : 0, hashes->list[i], error));
    }
    if (requests) memcpy(hashes->list[program->parameter_count], requests, PCF_SHA256_SIZE);
    return pcf_sha256(hashes->list, hashes->size + (requests ? PCF_SHA256_SIZE : 0), hash, error);
}

pcf_status pcf_hash_public_inputs(const pcf_job *job, uint8_t *hash, pcf_error *error) {
    input_hashes hashes;
    PCF_TRY(new_hashes(job, &hashes, error));
    pcf_status status = hash_inputs(job, &hashes, NULL, hash, error);
    free(hashes.list);
    return status;
}

static const preamble expected = {{'P', 'C', 'F', '2'}, PCF_PROTOCOL_VERSION};

static const preamble withdrawal = {{'P', 'C', 'F', '!'}, PCF_PROTOCOL_VERSION};

void pcf_withdraw(pcf_channel *channel) {
    pcf_error error;
    if (pcf_channel_write(channel, &withdrawal, sizeof withdrawal, &error) == PCF_OK &&
        pcf_channel_flush(channel, &error) == PCF_OK)
        pcf_channel_hang_up(channel);
}

static pcf_status send_hello(pcf_channel *channel, const hello *own, pcf_error *error) {
    PCF_TRY(pcf_channel_write(channel, &expected, sizeof expected, error));
    PCF_TRY(pcf_channel_write(channel, own, offsetof(hello, link), error));
    if (own->flags & HAS_LINK)
        PCF_TRY(pcf_channel_write(channel, &own->link, PCF_LINK_BYTES, error));
    return own->flags & HAS_SEAT ? pcf_channel_write(channel, &own->seat, PCF_SEAT_BYTES, error)
                                 : PCF_OK;
}

static pcf_status read_hello(const pcf_program *program, pcf_channel *channel, hello *peer,
                             pcf_error *error) {
    preamble found;
    PCF_TRY(pcf_channel_read(channel, &found, sizeof found, error));
    if (memcmp(&found, &withdrawal, sizeof found) == 0)
        return pcf_fail(error, pcf_has_checks(program) ? PCF_PROGRAM_FAULT : PCF_PEER_FAULT,
                        "the peer has withdrawn: on its own inputs, an assert failed or a loop "
                        "overran its pcf_bound, so nothing is revealed");
    if (memcmp(found.magic, expected.magic, sizeof found.magic) != 0)
        return pcf_fail(error, PCF_PEER_FAULT, "the peer does not speak pcfrun's protocol");
    if (found.protocol_version != expected.protocol_version)
        return pcf_fail(error, PCF_PEER_FAULT,
                        "the peer has a different protocol version (%u there, %u here): both "
                        "parties need the same release",
                        found.protocol_version, expected.protocol_version);
    PCF_TRY(pcf_channel_read(channel, peer, offsetof(hello, link), error));
    if (peer->flags & HAS_LINK)
        PCF_TRY(pcf_channel_read(channel, &peer->link, PCF_LINK_BYTES, error));
    peer->seat = (pcf_seat){.count = 1};
    return peer->flags & HAS_SEAT ? pcf_channel_read(channel, &peer->seat, PCF_SEAT_BYTES, error)
                                  : PCF_OK;
}

// A hello that asks is followed by other things, so it holds the tags in place of the inputs' hash.
_Static_assert(sizeof(pcf_origin_tags) <= PCF_SHA256_SIZE, "the tags must fit there");

static pcf_status trade_origins(const pcf_program *program, const hello *own, const hello *peer,
                                pcf_channel *channel, const char **difference, pcf_error *error) {
    pcf_origin_tags here;
    pcf_origin_tags there;
    PCF_TRY(pcf_tag_origin(program, &here, error));
    if (!(own->flags & ASKS)) PCF_TRY(pcf_channel_write(channel, &here, sizeof here, error));
    PCF_TRY(pcf_channel_flush(channel, error));
    if (peer->flags & ASKS) {
        memcpy(&there, peer->inputs_hash, sizeof there);
    } else {
        PCF_TRY(pcf_channel_read(channel, &there, sizeof there, error));
    }
    *difference = pcf_explain_origins(&here, &there);
    return PCF_OK;
}

static pcf_status fail_program(const pcf_program *program, const hello *own, const hello *peer,
                               pcf_channel *channel, pcf_error *error) {
    const char *difference = NULL;
    if (trade_origins(program, own, peer, channel, &difference, error) != PCF_OK)
        difference = "it left before saying how";
    char shown[2][2 * SHOWN_HASH_SIZE + 1];
    for (size_t i = 0; i < SHOWN_HASH_SIZE; i++) {
        (void)snprintf(&shown[0][2 * i], 3, "%02x", peer->program_hash[i]);
        (void)snprintf(&shown[1][2 * i], 3, "%02x", own->program_hash[i]);
    }
    return pcf_fail(error, PCF_PEER_FAULT,
                    "the peer has a different program (hash %s... there, %s... here): %s", shown[0],
                    shown[1], difference);
}

static pcf_status fail_backend(const hello *own, const hello *peer, pcf_error *error) {
    // The peer's bytes must not reach a terminal as they are.
    char name[BACKEND_NAME_SIZE + 1] = "";
    memcpy(name, peer->backend, BACKEND_NAME_SIZE);
    for (char *letter = name; *letter; letter++)
        if (*letter < ' ' || *letter > '~') *letter = '?';
    return pcf_fail(error, PCF_PEER_FAULT,
                    "the peer has a different backend ('%s' there, '%s' here)", name, own->backend);
}

static pcf_status compare_option(bool own, bool peers, const char *option, pcf_error *error) {
    if (own == peers) return PCF_OK;
    return pcf_fail(error, PCF_PEER_FAULT,
                    "%s has %s and %s does not: give it to both or to neither",
                    own ? "this party" : "the peer", option, own ? "the peer" : "this party");
}

static pcf_status compare_links(const hello *own, const hello *peer, pcf_error *error) {
    PCF_TRY(compare_option(own->flags & HAS_LINK, peer->flags & HAS_LINK, "--link", error));
    if (memcmp(&own->link, &peer->link, sizeof own->link) == 0) return PCF_OK;
    return pcf_fail(error, PCF_PEER_FAULT,
                    "the peer has a different --link (%s there, %s here): both must give the same",
                    pcf_link_format(peer->link).text, pcf_link_format(own->link).text);
}

static pcf_status compare_seats(const pcf_seat *own, const pcf_seat *peer, pcf_error *error) {
    if (peer->number != own->number)
        return pcf_fail(error, PCF_PEER_FAULT,
                        "the connection for worker %u has reached the peer's worker %u: each "
                        "needs the given port plus its number",
                        own->number, peer->number);
    if (peer->count == own->count) return PCF_OK;
    return pcf_fail(error, PCF_PEER_FAULT,
                    "the peer has a different number of workers (%u there, %u here): both need as "
                    "many --threads, or ranks with --mpi",
                    peer->count, own->count);
}

static pcf_status compare_hellos(const pcf_program *program, const hello *own, const hello *peer,
                                 pcf_channel *channel, pcf_error *error) {
    if (peer->interpreter_version != own->interpreter_version)
        return pcf_fail(error, PCF_PEER_FAULT,
                        "the peer has a different interpreter version (%u there, %u here): both "
                        "parties need the same release",
                        peer->interpreter_version, own->interpreter_version);
    if (peer->role == own->role)
        return pcf_fail(error, PCF_PEER_FAULT,
                        "both parties have the role of %s: one must be --alice and the other --bob",
                        own->role == PCF_PARTY_ALICE ? "Alice" : "Bob");
    if (peer->role != (own->role ^ PCF_PARTY_BOTH))
        return pcf_fail(error, PCF_PEER_FAULT, "the peer's role is neither Alice nor Bob");
    PCF_TRY(compare_seats(&own->seat, &peer->seat, error));
    if (peer->is_later_run != own->is_later_run)
        return pcf_fail(error, PCF_PEER_FAULT,
                        "one party starts a session while the other goes on with an earlier one");
    if (memcmp(peer->program_hash, own->program_hash, sizeof own->program_hash) != 0)
        return fail_program(program, own, peer, channel, error);
    if (peer->security != own->security)
        return compare_option(own->security == PCF_MALICIOUS, own->security != PCF_MALICIOUS,
                              "--security malicious", error);
    PCF_TRY(compare_option(own->flags & PREPARES, peer->flags & PREPARES, "--prepare", error));
    PCF_TRY(
        compare_option(own->flags & IS_PREPARED, peer->flags & IS_PREPARED, "--prepared", error));
    if (memcmp(peer->backend, own->backend, sizeof own->backend) != 0)
        return fail_backend(own, peer, error);
    if (peer->backend_version != own->backend_version)
        return pcf_fail(error, PCF_PEER_FAULT,
                        "the peer has a different version of the backend '%s' (%u there, %u here)",
                        own->backend, peer->backend_version, own->backend_version);
    PCF_TRY(compare_links(own, peer, error));
    PCF_TRY(compare_option(!(own->flags & CHOOSES_BACKEND), !(peer->flags & CHOOSES_BACKEND),
                           "--backend beside --link", error));
    if (peer->flags & own->flags & SERVES)
        return pcf_fail(error, PCF_PEER_FAULT,
                        "both parties have --repeat, so neither asks for a run");
    return compare_option(own->flags & IS_GATES_ONLY, peer->flags & IS_GATES_ONLY, "--gates-only",
                          error);
}

// The programs are equal by now, so the lists are equally long. They may be long enough to block
// a write, so the parties take turns.
static pcf_status fail_inputs(const pcf_program *program, const input_hashes *hashes,
                              pcf_parties role, pcf_channel *channel, pcf_error *error) {
    if (role == PCF_PARTY_ALICE)
        PCF_TRY(pcf_channel_write(channel, hashes->list, hashes->size, error));
    char names[1024] = "";
    size_t count = 0;
    for (uint32_t i = 0; i < program->parameter_count; i++) {
        uint8_t peer[PCF_SHA256_SIZE];
        PCF_TRY(pcf_channel_read(channel, peer, sizeof peer, error));
        if (memcmp(peer, hashes->list[i], sizeof peer) == 0) continue;
        size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, "%s '%s'", count > 0 ? "," : "",
                       program->parameters[i].name);
        count++;
    }
    if (role == PCF_PARTY_BOB)
        PCF_TRY(pcf_channel_write(channel, hashes->list, hashes->size, error));
    PCF_TRY(pcf_channel_flush(channel, error));
    if (count == 0) return pcf_fail(error, PCF_PEER_FAULT, "the peer has picked other requests");
    return pcf_fail(error, PCF_PEER_FAULT, "the peer has %s%s",
                    count == 1 ? "a different value for the public input"
                               : "different values for the public inputs",
                    names);
}

typedef struct handshake {
    const pcf_terms *terms;
    pcf_channel *channel;
    const uint8_t *greeting;
    input_hashes hashes;
    hello own, peer;
} handshake;

// A greeting goes only with the public inputs, as some protocols need the circuit to be fixed
// first.
static pcf_status send_whole_hello(handshake *self, pcf_error *error) {
    hello *own = &self->own;
    own->flags &= (uint8_t)~ASKS;
    if (self->greeting) memcpy(own->greeting, self->greeting, sizeof own->greeting);
    PCF_TRY(hash_inputs(self->terms->job, &self->hashes, self->terms->requests, own->inputs_hash,
                        error));
    return send_hello(self->channel, own, error);
}

// It holds for one run, role, worker and connection, so it cannot be replayed, reflected or
// relayed.
static pcf_status prove_seat(const handshake *self, pcf_parties role, pcf_seat *shown,
                             pcf_error *error) {
    const pcf_seat *seat = self->terms->seat;
    const struct {
        char label[8];
        uint32_t role, count, number;
        pcf_channel_binding binding;
    } text = {{'P', 'C', 'F', ' ', 's', 'e', 'a', 't'},
              role,
              seat->count,
              seat->number,
              *pcf_channel_binding_of(self->channel)};
    _Static_assert(sizeof shown->nonces == PCF_SHA256_SIZE, "a proof takes their place");
    return pcf_hmac_sha256(seat->nonces, sizeof seat->nonces, &text, sizeof text,
                           (uint8_t *)shown->nonces, error);
}

static pcf_status check_proof(const handshake *self, pcf_error *error) {
    pcf_seat wanted;
    PCF_TRY(prove_seat(self, self->terms->role ^ PCF_PARTY_BOTH, &wanted, error));
    if (CRYPTO_memcmp(wanted.nonces, self->peer.seat.nonces, sizeof wanted.nonces) == 0)
        return PCF_OK;
    return pcf_fail(error, PCF_PEER_FAULT,
                    "the peer's worker belongs to another session, or something between the "
                    "parties ends its TLS");
}

static pcf_status hear_hello(handshake *self, pcf_error *error) {
    const pcf_program *program = pcf_job_program(self->terms->job);
    PCF_TRY(read_hello(program, self->channel, &self->peer, error));
    if (self->own.seat.number > 0 && self->peer.seat.number == self->own.seat.number)
        PCF_TRY(check_proof(self, error));
    return compare_hellos(program, &self->own, &self->peer, self->channel, error);
}

static pcf_status await_peer(const handshake *self, pcf_agreement *agreement, pcf_error *error) {
    pcf_status status = pcf_channel_fill(self->channel, 1, error);
    agreement->peer_has_left = status != PCF_OK && pcf_says_peer_closed(error);
    if (!agreement->peer_has_left || !self->own.is_later_run) return status;
    return pcf_fail(error, PCF_PEER_FAULT,
                    "the peer takes no more runs: it has no --repeat, has reached its --max-runs "
                    "or its last line, or has stopped");
}

static pcf_status agree(handshake *self, pcf_agreement *agreement, pcf_error *error) {
    const pcf_terms *terms = self->terms;
    if (terms->taker) {
        pcf_origin_tags tags;
        PCF_TRY(pcf_tag_origin(pcf_job_program(terms->job), &tags, error));
        memcpy(self->own.inputs_hash, &tags, sizeof tags);
        self->own.flags |= ASKS;
        PCF_TRY(send_hello(self->channel, &self->own, error));
        PCF_TRY(pcf_ask_for_inputs(terms->job, terms->taker, self->channel, error));
    } else {
        PCF_TRY(send_whole_hello(self, error));
    }
    PCF_TRY(await_peer(self, agreement, error));
    PCF_TRY(hear_hello(self, error));

    bool peer_asks = self->peer.flags & ASKS;
    agreement->added_round_trips = peer_asks || terms->taker;
    if (peer_asks || terms->taker)
        PCF_TRY(pcf_trade_inputs(terms->job, terms->role, terms->taker, peer_asks, self->channel,
                                 error));
    if (terms->taker) PCF_TRY(send_whole_hello(self, error));
    PCF_TRY(peer_asks ? hear_hello(self, error) : pcf_channel_flush(self->channel, error));
    if (memcmp(self->peer.inputs_hash, self->own.inputs_hash, sizeof self->own.inputs_hash) == 0)
        return PCF_OK;
    return fail_inputs(pcf_job_program(terms->job), &self->hashes, terms->role, self->channel,
                       error);
}

static pcf_status hash_run(const pcf_terms *terms, hello own, uint8_t *hash, pcf_error *error) {
    if (terms->requests) PCF_TRY(pcf_hash_public_inputs(terms->job, own.inputs_hash, error));
    own.is_later_run = 0;
    memset(own.seat.nonces, 0, sizeof own.seat.nonces);
    own.flags &= (uint8_t)~SERVES;
    memset(own.greeting, 0, sizeof own.greeting);
    return pcf_sha256(&own, sizeof own, hash, error);
}

pcf_status pcf_shake_hands(const pcf_terms *terms, pcf_channel *channel, const uint8_t *greeting,
                           pcf_agreement *agreement, pcf_error *error) {
    assert(terms->role == PCF_PARTY_ALICE || terms->role == PCF_PARTY_BOB);
    const pcf_job *job = terms->job;
    const bool has_link = pcf_is_link_given(pcf_job_link(job));
    *agreement = (pcf_agreement){0};
    handshake self = {.terms = terms, .channel = channel, .greeting = greeting};
    self.own = (hello){.interpreter_version = PCF_INTERPRETER_VERSION,
                       .role = (uint8_t)terms->role,
                       .security = (uint8_t)terms->protocol->security,
                       .is_later_run = !greeting,
                       .flags = (pcf_job_is_gates_only(job) ? IS_GATES_ONLY : 0) |
                                (terms->serves ? SERVES : 0) | (terms->prepares ? PREPARES : 0) |
                                (terms->is_prepared ? IS_PREPARED : 0) | (has_link ? HAS_LINK : 0) |
                                (has_link && terms->chooses_backend ? CHOOSES_BACKEND : 0) |
                                (terms->seat ? HAS_SEAT : 0),
                       .backend_version = terms->protocol->version,
                       .link = pcf_job_link(job),
                       .seat = terms->seat ? *terms->seat : (pcf_seat){.count = 1}};
    (void)snprintf(self.own.backend, sizeof self.own.backend, "%s", terms->protocol->name);
    PCF_TRY(pcf_sha256(terms->file, terms->file_size, self.own.program_hash, error));
    if (self.own.seat.number > 0) PCF_TRY(prove_seat(&self, terms->role, &self.own.seat, error));

    PCF_TRY(new_hashes(job, &self.hashes, error));
    void *list = self.hashes.list; // the static analyser loses sight of the member
    pcf_status status = agree(&self, agreement, error);
    free(list);
    memcpy(agreement->peer_greeting, self.peer.greeting, sizeof self.peer.greeting);
    agreement->peer_seat = self.peer.seat;
    PCF_TRY(status);
    return has_link ? hash_run(terms, self.own, agreement->run_hash, error) : PCF_OK;
}

pcf_status pcf_trade_choices(pcf_channel *channel, uint8_t choice, const uint8_t *greeting,
                             uint8_t *peer_choice, uint8_t *peer_greeting, pcf_error *error) {
    static const uint8_t none[PCF_GREETING_SIZE];
    PCF_TRY(pcf_channel_write(channel, &choice, 1, error));
    PCF_TRY(pcf_channel_write(channel, greeting ? greeting : none, PCF_GREETING_SIZE, error));
    PCF_TRY(pcf_channel_flush(channel, error));
    PCF_TRY(pcf_channel_read(channel, peer_choice, 1, error));
    return pcf_channel_read(channel, peer_greeting, PCF_GREETING_SIZE, error);
}

pcf_status pcf_say_goodbye(const pcf_job *job, pcf_channel *channel, pcf_error *error) {
    const struct {
        uint8_t magic[8];
        uint64_t check;
    } own = {{'F', 'I', 'N', 'I', 'S', 'H', 'E', 'D'},
             pcf_job_costs(job).and_gates ^ pcf_job_costs(job).fingerprint};
    _Static_assert(sizeof own == PCF_GOODBYE_BYTES, "predictions count it");
    uint8_t peer[sizeof own];
    PCF_TRY(pcf_channel_write(channel, &own, sizeof own, error));
    PCF_TRY(pcf_channel_flush(channel, error));
    PCF_TRY(pcf_channel_read(channel, peer, sizeof peer, error));
    if (memcmp(peer, &own, sizeof own) != 0)
        return pcf_fail(error, PCF_PEER_FAULT,
                        "the peer did not finish in step with this party, so there is no result");
    return PCF_OK;
}
