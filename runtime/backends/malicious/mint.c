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

size_t pcf_mint_bytes(size_t count) {
    const pcf_soft_span span = {0, pcf_mint_count(count), true};
    return pcf_soft_message_size(span) + sizeof(pcf_block128) + sizeof(pcf_soft_proof);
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
        pcf_trees_plant(b->sender.id, b->sender.keys, &mint->party.planted, b->trees[0], error));
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_TREES, b->trees[0], b->trees[1], sizeof *b->trees,
                        error));
    bool are_consistent = false;
    PCF_TRY(pcf_trees_regrow(b->receiver.id, &b->receiver.keys, &dialogue->offset, b->trees[1],
                             &mint->party.regrown, &are_consistent, error));
    return pcf_dialogue_require(dialogue, PCF_CHECK_TREES, are_consistent, error);
}

pcf_status pcf_mint_start(pcf_mint *mint, pcf_dialogue *dialogue, pcf_error *error) {
    mint->party.add_streams = dialogue->path->add_streams;
    mint->party.offset = dialogue->offset;
    beginning *b = calloc(1, sizeof *b);
    if (!b) return pcf_fail_memory(error);
    pcf_status status = run_base_transfers(b, dialogue, error);
    if (status == PCF_OK) status = trade_trees(b, mint, dialogue, error);
    pcf_wipe_and_free(b, sizeof *b);
    return status;
}

static pcf_status choose(const pcf_mint *mint, pcf_dialogue *dialogue, pcf_share_store *store,
                         pcf_soft_batch *batch, pcf_error *error) {
    const size_t block = sizeof(pcf_block128);
    const pcf_soft_span span = batch->span;
    PCF_TRY(pcf_room_reserve(&store->keys, pcf_soft_key_room(span) * block, error));
    PCF_TRY(pcf_shares_reserve(store, span.count, error));
    PCF_TRY(
        pcf_room_reserve(&dialogue->own, PCF_TREES * pcf_soft_string_blocks(span) * block, error));
    PCF_TRY(pcf_room_reserve(&dialogue->rows, pcf_soft_scratch_room(span) * block, error));
    batch->strings = dialogue->own.bytes;
    batch->macs = store->all.macs;
    batch->keys = store->all.keys;
    batch->scratch = dialogue->rows.bytes;
    PCF_TRY(pcf_soft_choose(&mint->party, batch, error));
    pcf_unpack_bits(dialogue->own.bytes, span.count, store->all.bits);
    return PCF_OK;
}

static const void *choices_in(const pcf_soft_batch *batch) {
    return batch->strings + pcf_soft_string_blocks(batch->span);
}

static pcf_status extend_with_check(const pcf_mint *mint, pcf_dialogue *dialogue,
                                    const pcf_soft_batch *batch, pcf_soft_check *check,
                                    pcf_error *error) {
    PCF_TRY(pcf_random_bytes(&check->own_challenge, sizeof check->own_challenge, error));
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_CHOICE_CHALLENGE, &check->own_challenge,
                        &check->peers_challenge, sizeof check->own_challenge, error));
    PCF_TRY(pcf_soft_extend(&mint->party, batch, check, error));
    pcf_soft_proof proof;
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_CHOICE_PROOF, &check->proof, &proof, sizeof proof,
                        error));
    bool is_valid = false;
    PCF_TRY(pcf_soft_verify(&mint->party, check, &proof, &is_valid, error));
    return pcf_dialogue_require(dialogue, PCF_CHECK_CHOICES, is_valid, error);
}

pcf_status pcf_mint_shares(pcf_mint *mint, pcf_dialogue *dialogue, size_t count,
                           pcf_share_store *store, pcf_error *error) {
    pcf_soft_batch batch = {.span = pcf_mint_span(mint, count)};
    mint->made += batch.span.count;
    mint->used_blocks += pcf_soft_string_blocks(batch.span);
    size_t size = pcf_soft_message_size(batch.span);
    PCF_TRY(
        pcf_room_reserve(&dialogue->peers, size + PCF_STREAM_STEP * sizeof *batch.peers, error));
    batch.peers = dialogue->peers.bytes;
    PCF_TRY(choose(mint, dialogue, store, &batch, error));
    PCF_TRY(trade_alike(dialogue, PCF_MESSAGE_CHOICES, choices_in(&batch), dialogue->peers.bytes,
                        size, error));
    pcf_soft_check check;
    pcf_status status = extend_with_check(mint, dialogue, &batch, &check, error);
    OPENSSL_cleanse(&check, sizeof check);
    return status;
}

pcf_status pcf_mint_choices_again(const pcf_mint *mint, pcf_dialogue *dialogue, pcf_soft_span span,
                                  pcf_share_store *store, const void **choices, pcf_error *error) {
    pcf_soft_batch batch = {.span = span};
    PCF_TRY(choose(mint, dialogue, store, &batch, error));
    *choices = choices_in(&batch);
    return PCF_OK;
}

pcf_status pcf_mint_shares_again(const pcf_mint *mint, pcf_dialogue *dialogue, pcf_soft_span span,
                                 const void *peers_choices, pcf_share_store *store,
                                 pcf_error *error) {
    pcf_soft_batch batch = {.span = span, .peers = peers_choices};
    PCF_TRY(choose(mint, dialogue, store, &batch, error));
    return pcf_soft_extend(&mint->party, &batch, NULL, error);
}
