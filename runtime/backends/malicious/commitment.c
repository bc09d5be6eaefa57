#include "runtime/backends/malicious/commitment.h"

typedef struct opening {
    pcf_block128 nonce, coin;
    uint8_t data[];
} opening;

// Its number and its maker are part of it, so that it cannot be replayed or sent back.
static pcf_status commit(const pcf_dialogue *dialogue, pcf_parties maker, const opening *opened,
                         size_t size, uint8_t commitment[PCF_SHA256_SIZE], pcf_error *error) {
    uint64_t domain = PCF_ORACLE_COMMITMENT | (uint64_t)maker << 8 | dialogue->commitments << 16;
    return pcf_oracle(dialogue->id, domain, opened, size, commitment, error);
}

pcf_status pcf_trade_committed(pcf_dialogue *dialogue, pcf_message message, const void *own,
                               void *peers, size_t size, pcf_block128 *coin, pcf_error *error) {
    (void)message;
    size_t whole = sizeof(opening) + size;
    PCF_TRY(pcf_room_reserve(&dialogue->own, whole, error));
    PCF_TRY(pcf_room_reserve(&dialogue->peers, whole, error));
    opening *given = dialogue->own.bytes, *taken = dialogue->peers.bytes;
    PCF_TRY(pcf_random_bytes(given, sizeof *given, error));
    if (size > 0) memcpy(given->data, own, size);

    uint8_t made[PCF_SHA256_SIZE], promised[PCF_SHA256_SIZE];
    dialogue->commitments++;
    PCF_TRY(commit(dialogue, dialogue->role, given, whole, made, error));
    PCF_TRY(pcf_dialogue_trade(dialogue, PCF_MESSAGE_COMMITMENT, made, sizeof made, promised,
                               sizeof promised, error));
    PCF_TRY(pcf_dialogue_trade(dialogue, PCF_MESSAGE_COMMITTED, given, whole, taken, whole, error));
    PCF_TRY(commit(dialogue, dialogue->role ^ PCF_PARTY_BOTH, taken, whole, made, error));
    if (size > 0) memcpy(peers, taken->data, size);
    *coin = given->coin ^ taken->coin;
    return pcf_dialogue_require(dialogue, PCF_CHECK_COMMITMENT,
                                memcmp(made, promised, sizeof made) == 0, error);
}
