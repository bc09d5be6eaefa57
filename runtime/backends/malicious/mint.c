#include "runtime/backends/malicious/mint.h"

#include "runtime/base/failure.h"
#include "runtime/ot/proven_base.h"

#include <openssl/crypto.h>
#include <stdlib.h>

// Each pair of messages is this party's, and then the peer's.
typedef struct beginning {
    pcf_proven_receiver receiver;
    pcf_proven_sender sender;
    pcf_proven_request requests[2];
    pcf_proven_challenge challenges[2];
    pcf_block128 peer_answer;
    pcf_tree_message trees[2][PCF_TREES];
} beginning;

size_t pcf_mint_start_bytes(void) {
    return sizeof(pcf_proven_request) + sizeof(pcf_proven_challenge) + sizeof(pcf_block128) +
           PCF_TREES * sizeof(pcf_tree_message);
}

static size_t choices_size(size_t count) {
    return (PCF_TREES - 1) * pcf_soft_string_size(count);
}

size_t pcf_mint_bytes(size_t count) {
    return choices_size(pcf_mint_count(count)) + sizeof(pcf_block128) + sizeof(pcf_soft_proof);
}

static pcf_status trade_alike(pcf_dialogue *dialogue, pcf_message message, const void *own,
                              void *peers, size_t size, pcf_error *error) {
    return pcf_dialogue_trade(dialogue, message, own, size, peers, size, error);
}

// The transfers of each direction are named for the holder of their offset.
static pcf_status name_transfers(const pcf_dialogue *dialogue, pcf_parties holder, uint8_t *id,
                                 pcf_error *error) {
    const uint8_t name = (uint8_t)holder;
    return pcf_oracle(dialogue->id, PCF_ORACLE_TRANSFERS, &name, sizeof name, id, error);
}

static pcf_status run_base_transfers(beginning *b, pcf_dialogue *dialogue, pcf_error *error) {
    PCF_TRY(name_transfers(dialogue, dialogue->role, b->receiver.id, error));
    PCF_TRY(name_transfers(dialogue, dialogue->role ^ PCF_PARTY_BOTH, b->sender.id, error));
    b->receiver.choices = ~dialogue->offset;
    PCF_TRY(pcf_proven_ask(&b->receiver, &b->requests[0], error));
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_BASE_REQUEST, &b->requests[0], &b->requests[1],
                        sizeof *b->requests, error));
    PCF_TRY(pcf_proven_reply(&b->sender, &b->requests[1], &b->challenges[0], error));
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_BASE_CHALLENGE, &b->challenges[0], &b->challenges[1],
                        sizeof *b->challenges, error));
    PCF_TRY(pcf_proven_answer(&b->receiver, &b->challenges[1], error));
    PCF_TRY(pcf_dialogue_require(dialogue, PCF_CHECK_BASE_PROOF, b->receiver.is_proven, error));
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_BASE_ANSWER, &b->receiver.answer, &b->peer_answer,
                        sizeof b->peer_answer, error));
    bool is_right = CRYPTO_memcmp(&b->peer_answer, &b->sender.answer, sizeof b->peer_answer) == 0;
    return pcf_dialogue_require(dialogue, PCF_CHECK_BASE_ANSWER, is_right, error);
}

static pcf_status trade_trees(beginning *b, pcf_mint *mint, pcf_dialogue *dialogue,
                              pcf_error *error) {
    PCF_TRY(
        pcf_trees_plant(b->sender.id, b->sender.keys, &mint->chooser.leaves, b->trees[0], error));
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_TREES, b->trees[0], b->trees[1], sizeof *b->trees,
                        error));
    bool are_consistent = false;
    PCF_TRY(pcf_trees_regrow(b->receiver.id, &b->receiver.keys, &dialogue->offset, b->trees[1],
                             &mint->holder.leaves, &are_consistent, error));
    return pcf_dialogue_require(dialogue, PCF_CHECK_TREES, are_consistent, error);
}

pcf_status pcf_mint_start(pcf_mint *mint, pcf_stream_adder add_streams, pcf_dialogue *dialogue,
                          pcf_error *error) {
    mint->chooser.add_streams = mint->holder.add_streams = add_streams;
    beginning *b = calloc(1, sizeof *b);
    if (!b) return pcf_fail_memory(error);
    pcf_status status = run_base_transfers(b, dialogue, error);
    if (status == PCF_OK) status = trade_trees(b, mint, dialogue, error);
    pcf_wipe_and_free(b, sizeof *b);
    return status;
}

// Its own columns wait where its keys will go.
pcf_status pcf_mint_shares(pcf_mint *mint, pcf_dialogue *dialogue, size_t count,
                           pcf_share_store *store, pcf_error *error) {
    count = pcf_mint_count(count);
    size_t string_size = pcf_soft_string_size(count);
    PCF_TRY(pcf_buffer_reserve(&store->keys, pcf_soft_chooser_room(count) * sizeof(pcf_block128),
                               error));
    PCF_TRY(pcf_shares_reserve(store, count, error));
    PCF_TRY(pcf_buffer_reserve(&dialogue->own, string_size + choices_size(count), error));
    PCF_TRY(pcf_buffer_reserve(&dialogue->peers, choices_size(count), error));
    PCF_TRY(pcf_buffer_reserve(&dialogue->rows, pcf_soft_holder_room(count) * sizeof(pcf_block128),
                               error));
    pcf_soft_batch chosen = {count, dialogue->own.bytes, store->all.keys, store->all.macs, {0, 0}};
    pcf_soft_batch held = {
        count, dialogue->peers.bytes, dialogue->rows.bytes, store->all.keys, {0, 0}};
    const uint8_t *bits = dialogue->own.bytes;
    mint->made += count;

    PCF_TRY(pcf_soft_choose(&mint->chooser, &chosen, error));
    pcf_unpack_bits(bits, count, store->all.bits);
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_CHOICES, bits + string_size, held.strings,
                        choices_size(count), error));
    PCF_TRY(pcf_random_bytes(&held.challenge, sizeof held.challenge, error));
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_CHOICE_CHALLENGE, &held.challenge, &chosen.challenge,
                        sizeof held.challenge, error));
    pcf_soft_proof proofs[2];
    PCF_TRY(pcf_soft_prove(&chosen, &proofs[0], error));
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_CHOICE_PROOF, &proofs[0], &proofs[1], sizeof *proofs,
                        error));
    bool is_valid = false;
    PCF_TRY(pcf_soft_hold(&mint->holder, &dialogue->offset, &held, &proofs[1], &is_valid, error));
    return pcf_dialogue_require(dialogue, PCF_CHECK_CHOICES, is_valid, error);
}
