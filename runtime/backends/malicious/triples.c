// The store holds every leaky triple's a, then their b, then their r, which becomes c, and then the
// masks. Each of the first three has a row for each place in a bucket. The first row takes in the
// others.
#include "runtime/backends/malicious/triples.h"

#include "runtime/backends/malicious/commitment.h"
#include "runtime/backends/malicious/opening.h"
#include "runtime/base/parallel.h"

#include <assert.h>
#include <openssl/crypto.h>

enum { LARGEST_BUCKET = 7 };

_Static_assert(2 * (LARGEST_BUCKET - 1) <= PCF_MOST_SHARE_TERMS, "a bucket is added at once");

// With l buckets of B, a cheat learns of a triple with chance (2B + 1) / l^(B - 1) at most (theorem
// 5): 2^-44.0, 2^-40.5 and 2^-41.8. Each count is a power of two, up to 2^16.
static const pcf_batch_plan plans[] = {
    {1 << 8, LARGEST_BUCKET}, {1 << 11, 5}, {PCF_LARGEST_BATCH, 4}};

// A run that keeps coming back for a few soon gets the batches that cost least for each.
pcf_batch_plan pcf_plan_batch(uint64_t needed, uint64_t made) {
    const pcf_batch_plan *plan = plans;
    while (plan->count < PCF_LARGEST_BATCH && (plan->count < needed || plan->count < made / 4))
        plan++;
    return *plan;
}

static size_t leaky_count(pcf_batch_plan plan) {
    return plan.count * plan.bucket_size;
}

size_t pcf_batch_bytes(pcf_batch_plan plan) {
    size_t leaky = leaky_count(plan);
    return pcf_mint_bytes(pcf_shares_in_batch(plan)) + leaky * sizeof(pcf_block128) +
           pcf_packed_size(leaky) + PCF_SHA256_SIZE + (size_t)2 * PCF_COMMITMENT_BYTES +
           pcf_opening_size(leaky - plan.count);
}

static pcf_triple_run triples_from(const pcf_bank *bank, size_t first) {
    pcf_shares all = pcf_shares_from(bank->store.all, first);
    size_t leaky = leaky_count(bank->plan);
    return (pcf_triple_run){all, pcf_shares_from(all, leaky), pcf_shares_from(all, 2 * leaky),
                            pcf_shares_from(all, 3 * leaky)};
}

// Leaky triples. The two parties' `sums` add up to (ab XOR r) times the sum of their offsets, whose
// lowest bit is 1.

typedef struct pads {
    pcf_block128 at[3][PCF_PIECE + PCF_HASH_SPILL];
} pads;

static uint64_t series_of(pcf_parties key_holder) {
    return key_holder == PCF_PARTY_ALICE ? PCF_TWEAKS_OF_ALICES_KEYS : PCF_TWEAKS_OF_BOBS_KEYS;
}

// Steps 4 and 5, as far as they need nothing from the peer. Over both parties, a share's key, its
// MAC and its bit times the offset add up to the secret times the sum of the offsets.
static pcf_status make_tables(pcf_bank *bank, const pcf_dialogue *dialogue, pads *hashed,
                              pcf_block128 *tables, pcf_error *error) {
    pcf_block128 *zero = hashed->at[0], *one = hashed->at[1], *b = hashed->at[2];
    for (size_t first = 0; first < leaky_count(bank->plan); first += PCF_PIECE) {
        const pcf_triple_run t = triples_from(bank, first);
        pcf_hashing work = {.first_tweak = bank->leaky_made + first,
                            .rows = t.a.keys,
                            .count = PCF_PIECE,
                            .offset = &dialogue->offset,
                            .pads = {zero, one}};
        PCF_TRY(pcf_dialogue_hash(dialogue, series_of(dialogue->role), work, error));
        PCF_SUM_ROWS(dialogue, b, PCF_PIECE, {.rows = t.b.keys}, {.rows = t.b.macs},
                     {.bits = t.b.bits});
        PCF_SUM_ROWS(dialogue, tables + first, PCF_PIECE, {.rows = zero}, {.rows = one},
                     {.rows = b});
        PCF_SUM_ROWS(dialogue, (pcf_block128 *)bank->sums.bytes + first, PCF_PIECE, {.rows = zero},
                     {b, t.a.bits}, {.rows = t.c.keys}, {.rows = t.c.macs}, {.bits = t.c.bits});
    }
    return PCF_OK;
}

// The rest of step 5.
static pcf_status use_tables(pcf_bank *bank, const pcf_dialogue *dialogue, pads *hashed,
                             const pcf_block128 *tables, pcf_error *error) {
    for (size_t first = 0; first < leaky_count(bank->plan); first += PCF_PIECE) {
        const pcf_shares a = triples_from(bank, first).a;
        pcf_block128 *sums = (pcf_block128 *)bank->sums.bytes + first;
        uint8_t *bits = (uint8_t *)bank->corrections.bytes + first;
        pcf_hashing work = {.first_tweak = bank->leaky_made + first,
                            .rows = a.macs,
                            .count = PCF_PIECE,
                            .pads = {hashed->at[0]}};
        PCF_TRY(
            pcf_dialogue_hash(dialogue, series_of(dialogue->role ^ PCF_PARTY_BOTH), work, error));
        PCF_SUM_ROWS(dialogue, sums, PCF_PIECE, {.rows = sums}, {.rows = hashed->at[0]},
                     {tables + first, a.bits});
        for (size_t i = 0; i < PCF_PIECE; i++) bits[i] = sums[i][0] & 1;
    }
    return PCF_OK;
}

static pcf_status trade_tables(pcf_bank *bank, pcf_dialogue *dialogue, pcf_error *error) {
    size_t size = leaky_count(bank->plan) * sizeof(pcf_block128);
    PCF_TRY(pcf_room_reserve(&bank->sums, size, error));
    PCF_TRY(pcf_room_reserve(&bank->corrections, leaky_count(bank->plan), error));
    PCF_TRY(pcf_room_reserve(&dialogue->own, size, error));
    PCF_TRY(pcf_room_reserve(&dialogue->peers, size, error));
    void *own = dialogue->own.bytes, *peers = dialogue->peers.bytes;
    pads hashed;
    pcf_status status = make_tables(bank, dialogue, &hashed, own, error);
    if (status == PCF_OK)
        status =
            pcf_dialogue_trade(dialogue, PCF_MESSAGE_TRIPLE_TABLES, own, size, peers, size, error);
    if (status == PCF_OK) status = use_tables(bank, dialogue, &hashed, peers, error);
    OPENSSL_cleanse(&hashed, sizeof hashed);
    return status;
}

// Steps 6 and 7: the bits that r lacks to be the product.
static pcf_status trade_corrections(pcf_bank *bank, pcf_dialogue *dialogue, pcf_block128 *hash_key,
                                    pcf_error *error) {
    size_t count = leaky_count(bank->plan), size = pcf_packed_size(count);
    PCF_TRY(pcf_room_reserve(&bank->packed, 2 * size, error));
    uint8_t *own = bank->packed.bytes, *peers = own + size, *bits = bank->corrections.bytes;
    pcf_pack_bits(bits, count, own);
    PCF_TRY(
        pcf_trade_committed(dialogue, PCF_MESSAGE_TRIPLE_BITS, own, peers, size, hash_key, error));
    for (size_t i = 0; i < size; i++) own[i] ^= peers[i];
    pcf_unpack_bits(own, count, bits);
    return PCF_OK;
}

// Step 8, after which the two parties' are equal.
static pcf_status hash_corrected_sums(const pcf_bank *bank, const pcf_dialogue *dialogue,
                                      pcf_universal *hashing, pcf_block128 *hash,
                                      pcf_error *error) {
    pcf_block128 *corrected = bank->sums.bytes; // each piece takes the place of the first
    for (size_t first = 0; first < leaky_count(bank->plan); first += PCF_PIECE) {
        PCF_SUM_ROWS(dialogue, corrected, PCF_PIECE, {.rows = corrected + first},
                     {.bits = (const uint8_t *)bank->corrections.bytes + first});
        PCF_TRY(pcf_universal_add(hashing, corrected, PCF_PIECE * sizeof *corrected, error));
    }
    return pcf_universal_finish(hashing, hash, error);
}

// Steps 9 and 10, but the values go through the oracle. A false bit makes them differ by a known
// multiple of the honest party's offset, which would unlock all that earlier batches have hidden.
static pcf_status compare_sums(const pcf_bank *bank, pcf_dialogue *dialogue,
                               const pcf_block128 *hash_key, pcf_block128 *coin, pcf_error *error) {
    pcf_block128 hash = {0, 0};
    uint8_t own[PCF_SHA256_SIZE], peers[PCF_SHA256_SIZE];
    pcf_universal hashing = {0};
    pcf_status status = pcf_universal_start(&hashing, hash_key, error);
    if (status == PCF_OK) status = hash_corrected_sums(bank, dialogue, &hashing, &hash, error);
    pcf_universal_free(&hashing);
    if (status == PCF_OK)
        status = pcf_oracle(dialogue->id, PCF_ORACLE_TRIPLES | bank->made << 8, &hash, sizeof hash,
                            own, error);
    OPENSSL_cleanse(&hash, sizeof hash);
    PCF_TRY(status);
    PCF_TRY(pcf_trade_committed(dialogue, PCF_MESSAGE_TRIPLE_DIGEST, own, peers, sizeof own, coin,
                                error));
    return pcf_dialogue_require(dialogue, PCF_CHECK_TRIPLES,
                                CRYPTO_memcmp(own, peers, sizeof own) == 0, error);
}

// Buckets

// Each row after the first is turned by 16 bits of the coin.
static size_t member_of(pcf_batch_plan plan, const pcf_block128 *coin, size_t row, size_t bucket) {
    size_t turn = (*coin)[row / 4] >> row % 4 * 16;
    return row * plan.count + ((bucket - turn) & (plan.count - 1));
}

// Combines a piece of the buckets from `first`, up to where a row wraps round, and says how many.
// The corrections of step 11 of the leaky triples go in too.
static size_t combine_some(const pcf_bank *bank, const pcf_dialogue *dialogue,
                           const pcf_block128 *coin, size_t first) {
    const pcf_batch_plan plan = bank->plan;
    size_t count = pcf_smaller(plan.count - first, PCF_PIECE), others = plan.bucket_size - 1;
    for (size_t row = 1; row < plan.bucket_size; row++)
        count = pcf_smaller(count, (row + 1) * plan.count - member_of(plan, coin, row, first));
    pcf_share_term to_a[LARGEST_BUCKET], to_c[2 * LARGEST_BUCKET];
    uint8_t *corrections = bank->corrections.bytes;
    const uint8_t *differences = bank->differences.bytes;
    for (size_t i = 0; i < others; i++) {
        size_t member = member_of(plan, coin, i + 1, first);
        const pcf_triple_run t = triples_from(bank, member);
        to_a[i] = (pcf_share_term){.shares = t.a};
        to_c[2 * i] = (pcf_share_term){.shares = t.c};
        to_c[2 * i + 1] = (pcf_share_term){t.a, differences + i * plan.count + first};
        pcf_flip_bits(corrections + first, count, corrections + member, NULL);
    }
    const pcf_triple_run heads = triples_from(bank, first);
    pcf_add_shares(dialogue, heads.c, count, to_c, 2 * others, corrections + first);
    pcf_add_shares(dialogue, heads.a, count, to_a, others, NULL);
    return count;
}

static pcf_status combine(pcf_bank *bank, pcf_dialogue *dialogue, const pcf_block128 *coin,
                          pcf_error *error) {
    const pcf_batch_plan plan = bank->plan;
    const pcf_triple_run t = triples_from(bank, 0);
    pcf_share_run differences[2 * LARGEST_BUCKET]; // each row, before and after it wraps round
    for (size_t row = 1; row < plan.bucket_size; row++) {
        size_t first = member_of(plan, coin, row, 0), ahead = (row + 1) * plan.count - first;
        differences[2 * row - 2] = (pcf_share_run){pcf_shares_from(t.b, first), t.b, ahead};
        differences[2 * row - 1] = (pcf_share_run){pcf_shares_from(t.b, row * plan.count),
                                                   pcf_shares_from(t.b, ahead), plan.count - ahead};
    }
    PCF_TRY(pcf_room_reserve(&bank->differences, leaky_count(plan) - plan.count, error));
    PCF_TRY(pcf_open_shares(dialogue, PCF_MESSAGE_BUCKETS, differences, differences,
                            2 * (plan.bucket_size - 1), bank->differences.bytes, error));
    for (size_t first = 0; first < plan.count;) first += combine_some(bank, dialogue, coin, first);
    return PCF_OK;
}

static pcf_status make_batch(pcf_bank *bank, pcf_mint *mint, pcf_dialogue *dialogue,
                             pcf_error *error) {
    pcf_block128 hash_key, coin;
    PCF_TRY(pcf_mint_shares(mint, dialogue, pcf_shares_in_batch(bank->plan), &bank->store, error));
    PCF_TRY(trade_tables(bank, dialogue, error));
    PCF_TRY(trade_corrections(bank, dialogue, &hash_key, error));
    PCF_TRY(compare_sums(bank, dialogue, &hash_key, &coin, error));
    PCF_TRY(combine(bank, dialogue, &coin, error));
    bank->leaky_made += leaky_count(bank->plan);
    bank->made += bank->left = bank->plan.count;
    return PCF_OK;
}

pcf_status pcf_bank_take(pcf_bank *bank, pcf_mint *mint, pcf_dialogue *dialogue, size_t count,
                         pcf_triple_run *taken, pcf_error *error) {
    if (bank->left == 0) {
        bank->plan = pcf_plan_batch(count, bank->made);
        PCF_TRY(make_batch(bank, mint, dialogue, error));
    }
    assert(count <= bank->left);
    *taken = triples_from(bank, bank->plan.count - bank->left);
    bank->left -= count;
    return PCF_OK;
}

void pcf_bank_free(pcf_bank *bank) {
    pcf_shares_free(&bank->store);
    pcf_room_free(&bank->sums);
    pcf_room_free(&bank->corrections);
    pcf_room_free(&bank->differences);
    pcf_room_free(&bank->packed);
}
