// The messages of authenticated garbling, and its checks. docs/protocol.md lists both.
//
// Figures and steps, here and in the rest of this folder, are those of the specification that
// docs/security.md names. Its evaluator P1 is Bob, and its garbler P2 is Alice.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_DIALOGUE_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_DIALOGUE_H

#include "libpcf/types.h"
#include "runtime/backends/garbling/engine.h"
#include "runtime/backends/malicious/room.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pcf_message {
    PCF_MESSAGE_COMMITMENT,
    PCF_MESSAGE_COMMITTED, // what a commitment was to, which is one of the next three
    PCF_MESSAGE_HASH_KEY,
    PCF_MESSAGE_TRIPLE_BITS,
    PCF_MESSAGE_TRIPLE_DIGEST,
    PCF_MESSAGE_MAC_CHALLENGE, // these two follow the bits of a long opening
    PCF_MESSAGE_MAC_PROOF,
    PCF_MESSAGE_BASE_REQUEST,
    PCF_MESSAGE_BASE_CHALLENGE,
    PCF_MESSAGE_BASE_ANSWER,
    PCF_MESSAGE_TREES,
    PCF_MESSAGE_CHOICES,
    PCF_MESSAGE_CHOICE_CHALLENGE,
    PCF_MESSAGE_CHOICE_PROOF,
    PCF_MESSAGE_TRIPLE_TABLES,
    PCF_MESSAGE_BUCKETS,
    PCF_MESSAGE_INPUT_MASKS,
    PCF_MESSAGE_MASKED_INPUTS,
    PCF_MESSAGE_CHOICES_AGAIN,
    PCF_MESSAGE_INPUT_LABELS,
    PCF_MESSAGE_OPERAND_MASKS,
    PCF_MESSAGE_GATE_TABLES,
    PCF_MESSAGE_MASKED_GATES,
    PCF_MESSAGE_LABEL_HASH,
    PCF_MESSAGE_GATE_PROOF,
    PCF_MESSAGE_OUTPUT_MASKS,
    PCF_MESSAGES
} pcf_message;

typedef enum pcf_check {
    PCF_CHECK_COMMITMENT,
    PCF_CHECK_BASE_PROOF,
    PCF_CHECK_BASE_ANSWER,
    PCF_CHECK_TREES,
    PCF_CHECK_CHOICES,
    PCF_CHECK_TRIPLES,
    PCF_CHECK_OPENING,
    PCF_CHECK_RECALL,
    PCF_CHECK_LABELS,
    PCF_CHECK_GATES,
    PCF_CHECKS
} pcf_check;

// The domains of pcf_oracle under a dialogue's id. A number may fill the bits above the lowest 8.
enum {
    PCF_ORACLE_TRANSFERS = 1,
    PCF_ORACLE_COMMITMENT,
    PCF_ORACLE_OPENING,
    PCF_ORACLE_TRIPLES,
    PCF_ORACLE_LABELS,
};

// The upper halves of the tweaks of the hash, which has a series for each use.
enum { PCF_TWEAKS_OF_GATES, PCF_TWEAKS_OF_ALICES_KEYS, PCF_TWEAKS_OF_BOBS_KEYS };

typedef struct pcf_dialogue {
    pcf_parties role;
    pcf_channel *channel;
    uint8_t id[PCF_SHA256_SIZE]; // of both greetings
    pcf_block128 offset;         // this party's global key. Its lowest bit is set only for Alice
    const pcf_path *path;
    pcf_block128 hash_key;
    uint64_t commitments;
    bool has_caught_cheat;
    uint64_t flights;          // each is half a round trip
    pcf_room own, peers, rows; // room for the messages and the work of one step
} pcf_dialogue;

static inline bool pcf_is_alice(const pcf_dialogue *self) {
    return self->role == PCF_PARTY_ALICE;
}

// One flight, in which either party or both send.
PCF_MUST_CHECK pcf_status pcf_dialogue_trade(pcf_dialogue *self, pcf_message message,
                                             const void *own, size_t own_size, void *peers,
                                             size_t peer_size, pcf_error *error);

// Part of a flight, which the peer reads from the channel. It waits for a flush.
PCF_MUST_CHECK pcf_status pcf_dialogue_send(pcf_dialogue *self, pcf_message message,
                                            const void *own, size_t size, pcf_error *error);

// A PCF_PEER_FAULT unless the check `holds`. The party must then never be used again.
PCF_MUST_CHECK pcf_status pcf_dialogue_require(pcf_dialogue *self, pcf_check check, bool holds,
                                               pcf_error *error);

// Runs the hash, with the key of a series of tweaks.
PCF_MUST_CHECK pcf_status pcf_dialogue_hash(const pcf_dialogue *self, uint64_t series,
                                            pcf_hashing work, pcf_error *error);

// Sets `count` sums to those of the terms that follow, each a pcf_term, with this party's offset.
#define PCF_SUM_ROWS(dialogue, sums, count, ...)                                                   \
    (dialogue)->path->add_rows(                                                                    \
        &(pcf_row_sum){(sums), (count), &(dialogue)->offset, (const pcf_term[]){__VA_ARGS__},      \
                       sizeof((const pcf_term[]){__VA_ARGS__}) / sizeof(pcf_term)})

void pcf_dialogue_close(pcf_dialogue *self);

#ifdef __cplusplus
}
#endif
#endif
