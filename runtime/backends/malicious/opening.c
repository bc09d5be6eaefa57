// A party sends its bits, and a hash of their MACs. In a short opening that is the oracle's, and
// goes first. In a long one it is a random combination that the peer picks once it has the bits:
// the batch check of Damgard, Pastro, Smart and Zakarias (Crypto 2012).
#include "runtime/backends/malicious/opening.h"

#include "runtime/base/parallel.h"

#include <openssl/crypto.h>

typedef struct share_list {
    const pcf_share_run *runs;
    size_t run_count, count;
    const uint8_t *peer_bits; // null for this party's MACs, and otherwise for the peer's
} share_list;

static share_list list_of(const pcf_share_run *runs, size_t run_count, const uint8_t *peer_bits) {
    share_list list = {runs, run_count, 0, peer_bits};
    for (size_t i = 0; i < run_count; i++) list.count += runs[i].count;
    return list;
}

static void add_own_bits(share_list list, uint8_t *bits) {
    for (const pcf_share_run *run = list.runs; run < list.runs + list.run_count; run++) {
        pcf_flip_bits(bits, run->count, run->shares.bits, NULL);
        if (run->added.bits) pcf_flip_bits(bits, run->count, run->added.bits, NULL);
        bits += run->count;
    }
}

static void find_macs(const pcf_dialogue *dialogue, pcf_share_run run, size_t first, size_t count,
                      const uint8_t *peer_bits, pcf_block128 *macs) {
    const pcf_block128 *added = peer_bits ? run.added.keys : run.added.macs;
    pcf_term terms[3] = {{.rows = (peer_bits ? run.shares.keys : run.shares.macs) + first}};
    size_t term_count = 1;
    if (added) terms[term_count++].rows = added + first;
    if (peer_bits) terms[term_count++].bits = peer_bits;
    dialogue->path->add_rows(&(pcf_row_sum){macs, count, &dialogue->offset, terms, term_count});
}

// Gives `combination` the MACs a piece at a time, or else leaves them all in the dialogue's rows.
static pcf_status list_macs(pcf_dialogue *dialogue, share_list list, pcf_universal *combination,
                            pcf_error *error) {
    size_t room = combination ? PCF_PIECE : list.count, done = 0;
    PCF_TRY(pcf_room_reserve(&dialogue->rows, room * sizeof(pcf_block128), error));
    for (const pcf_share_run *run = list.runs; run < list.runs + list.run_count; run++) {
        for (size_t first = 0, count = 0; first < run->count; first += count, done += count) {
            pcf_block128 *macs = (pcf_block128 *)dialogue->rows.bytes + (combination ? 0 : done);
            count = pcf_smaller(run->count - first, PCF_PIECE);
            find_macs(dialogue, *run, first, count, list.peer_bits ? list.peer_bits + done : NULL,
                      macs);
            if (combination)
                PCF_TRY(pcf_universal_add(combination, macs, count * sizeof *macs, error));
        }
    }
    return PCF_OK;
}

static pcf_status hash_macs(pcf_dialogue *dialogue, share_list list, uint8_t hash[PCF_SHA256_SIZE],
                            pcf_error *error) {
    PCF_TRY(list_macs(dialogue, list, NULL, error));
    return pcf_oracle(dialogue->id, PCF_ORACLE_OPENING, dialogue->rows.bytes,
                      list.count * sizeof(pcf_block128), hash, error);
}

static pcf_status combine_macs(pcf_dialogue *dialogue, share_list list,
                               const pcf_block128 *challenge, pcf_block128 *sum, pcf_error *error) {
    pcf_universal combination = {0};
    pcf_status status = pcf_universal_start(&combination, challenge, error);
    if (status == PCF_OK) status = list_macs(dialogue, list, &combination, error);
    if (status == PCF_OK) status = pcf_universal_finish(&combination, sum, error);
    pcf_universal_free(&combination);
    return status;
}

static pcf_status verify_short(pcf_dialogue *dialogue, share_list taken, bool *is_proven,
                               pcf_error *error) {
    uint8_t hash[PCF_SHA256_SIZE];
    PCF_TRY(hash_macs(dialogue, taken, hash, error));
    *is_proven = CRYPTO_memcmp(hash, dialogue->peers.bytes, sizeof hash) == 0;
    return PCF_OK;
}

static pcf_status verify_long(pcf_dialogue *dialogue, share_list given, share_list taken,
                              bool *is_proven, pcf_error *error) {
    pcf_block128 challenges[2], proofs[2], expected;
    const size_t size = sizeof expected;
    PCF_TRY(pcf_random_bytes(&challenges[0], size, error));
    PCF_TRY(pcf_dialogue_trade(dialogue, PCF_MESSAGE_MAC_CHALLENGE, &challenges[0], size,
                               &challenges[1], size, error));
    PCF_TRY(combine_macs(dialogue, given, &challenges[1], &proofs[0], error));
    PCF_TRY(pcf_dialogue_trade(dialogue, PCF_MESSAGE_MAC_PROOF, &proofs[0], size, &proofs[1], size,
                               error));
    PCF_TRY(combine_macs(dialogue, taken, &challenges[0], &expected, error));
    *is_proven = CRYPTO_memcmp(&expected, &proofs[1], size) == 0;
    OPENSSL_cleanse(&expected, size); // a false bit puts the offset in it
    return PCF_OK;
}

pcf_status pcf_open_shares(pcf_dialogue *dialogue, pcf_message message, const pcf_share_run *given,
                           const pcf_share_run *taken, size_t run_count, uint8_t *secrets,
                           pcf_error *error) {
    const share_list out = list_of(given, run_count, NULL), in = list_of(taken, run_count, secrets);
    bool is_long = out.count >= PCF_LONG_OPENING && in.count >= PCF_LONG_OPENING;
    size_t hash_size = is_long ? 0 : PCF_SHA256_SIZE;
    size_t own_size = out.count > 0 ? hash_size + pcf_packed_size(out.count) : 0;
    size_t peer_size = in.count > 0 ? hash_size + pcf_packed_size(in.count) : 0;
    PCF_TRY(pcf_room_reserve(&dialogue->own, PCF_SHA256_SIZE + own_size + out.count, error));
    PCF_TRY(pcf_room_reserve(&dialogue->peers, PCF_SHA256_SIZE + peer_size, error));
    uint8_t *own = dialogue->own.bytes, *peers = dialogue->peers.bytes;
    uint8_t *own_bits = memset(own + own_size, 0, out.count);
    add_own_bits(out, own_bits);
    pcf_pack_bits(own_bits, out.count, own + hash_size);
    if (!is_long && out.count > 0) PCF_TRY(hash_macs(dialogue, out, own, error));
    PCF_TRY(pcf_dialogue_trade(dialogue, message, own, own_size, peers, peer_size, error));
    if (in.count == 0) return PCF_OK;

    bool is_proven = false;
    pcf_unpack_bits(peers + hash_size, in.count, secrets);
    PCF_TRY(is_long ? verify_long(dialogue, out, in, &is_proven, error)
                    : verify_short(dialogue, in, &is_proven, error));
    add_own_bits(in, secrets);
    return pcf_dialogue_require(dialogue, PCF_CHECK_OPENING, is_proven, error);
}
