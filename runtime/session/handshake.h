// The first and last messages of a run, which check that both parties run the same thing.
#ifndef PCF_RUNTIME_SESSION_HANDSHAKE_H
#define PCF_RUNTIME_SESSION_HANDSHAKE_H

#include "interpreter/job.h"
#include "libpcf/protocol.h"
#include "runtime/base/crypto.h"
#include "runtime/session/peer_inputs.h"

enum { PCF_PROTOCOL_VERSION = 2, PCF_HELLO_BYTES = 272, PCF_GOODBYE_BYTES = 16 };
enum { PCF_LINK_BYTES = 16 }; // more in a hello that has a link
enum { PCF_CHOICE_BYTES = 1 + PCF_GREETING_SIZE };

enum { PCF_NONCE_SIZE = 16, PCF_SEAT_BYTES = 40 }; // more in a hello of one of several workers

// Which worker a connection is for, and of which run. Each leader draws its own nonce for each run,
// and leaves the other zero. The other workers have both, as a key that they never send: in
// their hellos, a proof of it takes its place.
typedef struct pcf_seat {
    uint32_t count, number;
    uint8_t nonces[2][PCF_NONCE_SIZE]; // Alice's and Bob's
} pcf_seat;

// What the parties must agree on.
typedef struct pcf_terms {
    pcf_parties role;
    const pcf_protocol *protocol;
    bool chooses_backend; // so `protocol` is only the default
    const pcf_job *job;   // for its public inputs, its link, and whether it is gates only
    const uint8_t *file;  // that the job's program was read from
    size_t file_size;
    const pcf_taker *taker; // may be null
    bool serves;            // it runs only because the peer does
    bool prepares, is_prepared;
    const uint8_t *requests; // a hash of the ids of those that it answers, or null
    const pcf_seat *seat;    // null for a single worker
} pcf_terms;

typedef struct pcf_agreement {
    uint8_t peer_greeting[PCF_GREETING_SIZE];
    uint8_t run_hash[PCF_SHA256_SIZE]; // of all that a plan follows from
    pcf_seat peer_seat;
    unsigned added_round_trips; // to trade inputs and choices
    bool peer_has_left;         // in place of its hello, which is a failure too
} pcf_agreement;

// Of all the public inputs. One that is not set counts as empty.
PCF_MUST_CHECK pcf_status pcf_hash_public_inputs(const pcf_job *job, uint8_t *hash,
                                                 pcf_error *error);

// Exchanges hellos, with the greetings inside. `greeting` is null after a party's first run. A
// mismatch is a PCF_PEER_FAULT that both sides name.
PCF_MUST_CHECK pcf_status pcf_shake_hands(const pcf_terms *terms, pcf_channel *channel,
                                          const uint8_t *greeting, pcf_agreement *agreement,
                                          pcf_error *error);

// Says, in place of a hello, that this party's inputs fail a check.
void pcf_withdraw(pcf_channel *channel);

// Exchanges the numbers of the candidates that the parties have chosen. A greeting goes with each,
// or zeros if `greeting` is null.
PCF_MUST_CHECK pcf_status pcf_trade_choices(pcf_channel *channel, uint8_t choice,
                                            const uint8_t *greeting, uint8_t *peer_choice,
                                            uint8_t *peer_greeting, pcf_error *error);

// Succeeds only if the peer has also finished the job, at the same cost.
PCF_MUST_CHECK pcf_status pcf_say_goodbye(const pcf_job *job, pcf_channel *channel,
                                          pcf_error *error);

#endif
