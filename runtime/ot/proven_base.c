#include "runtime/ot/proven_base.h"

#include <openssl/err.h>

// The domains of the paper's H1 to H4. The first two are numbered in their upper halves.
enum { TO_CURVE = 1, TO_KEY, SHORT_HASH, TO_ANSWER };

typedef struct workspace {
    EC_GROUP *group;
    pcf_curve curve;
    const uint8_t *id;
    uint8_t scalar[PCF_SCALAR_SIZE], point[PCF_POINT_SIZE], digest[PCF_SHA256_SIZE];
    pcf_base_keys hashes; // H3 of each key for 0
} workspace;

// `finish` must follow, after a failure too.
static pcf_status begin(workspace *self, const uint8_t *id) {
    self->id = id;
    self->group = pcf_curve_new_group();
    return pcf_curve_open(&self->curve, self->group);
}

static pcf_status finish(workspace *self, pcf_status status, pcf_error *error) {
    if (status != PCF_OK) *error = self->curve.error;
    pcf_curve_close(&self->curve);
    EC_GROUP_free(self->group);
    OPENSSL_cleanse(self, sizeof *self);
    return status;
}

static pcf_status hash(workspace *self, uint64_t domain, const void *data, size_t size,
                       pcf_block128 *out) {
    PCF_TRY(pcf_oracle(self->id, domain, data, size, self->digest, &self->curve.error));
    *out = pcf_block_load(self->digest);
    return PCF_OK;
}

// Sets `other` to T. Half of all numbers are the x of a point. The seed is public, so the tries may
// take any time.
static pcf_status hash_to_curve(workspace *self, const pcf_proven_request *request) {
    pcf_curve *curve = &self->curve;
    for (uint64_t tries = 0; tries < 256; tries++) {
        uint8_t compressed[1 + PCF_SHA256_SIZE] = {POINT_CONVERSION_COMPRESSED};
        PCF_TRY(pcf_oracle(self->id, TO_CURVE | tries << 32, request->seed, sizeof request->seed,
                           compressed + 1, &curve->error));
        if (EC_POINT_oct2point(self->group, curve->other, compressed, sizeof compressed,
                               curve->numbers) == 1)
            return PCF_OK;
        ERR_clear_error();
    }
    return pcf_curve_check(curve, false);
}

// Hashes the curve's `point`.
static pcf_status derive_key(workspace *self, uint64_t index, pcf_block128 *key) {
    PCF_TRY(pcf_curve_encode(&self->curve, self->curve.point, self->point));
    return hash(self, TO_KEY | index << 32, self->point, sizeof self->point, key);
}

static pcf_status add_other(pcf_curve *curve) {
    return pcf_curve_check(curve, EC_POINT_add(curve->group, curve->point, curve->point,
                                               curve->other, curve->numbers) == 1);
}

static pcf_status find_answer(workspace *self, pcf_block128 *answer, pcf_block128 *proof) {
    PCF_TRY(hash(self, TO_ANSWER, &self->hashes, sizeof self->hashes, answer));
    return hash(self, SHORT_HASH, answer, sizeof *answer, proof);
}

// Works out both candidates for B, so that the choice only selects between their bytes.
static pcf_status ask(workspace *self, pcf_proven_receiver *receiver, pcf_proven_request *request) {
    pcf_curve *curve = &self->curve;
    PCF_TRY(begin(self, receiver->id));
    PCF_TRY(pcf_random_bytes(request->seed, sizeof request->seed, &curve->error));
    PCF_TRY(hash_to_curve(self, request));
    for (size_t i = 0; i < PCF_BASE_OTS; i++) {
        PCF_TRY(pcf_curve_pick(curve, receiver->scalars[i]));
        PCF_TRY(pcf_curve_encode(curve, curve->point, request->points[i]));
        PCF_TRY(add_other(curve));
        PCF_TRY(pcf_curve_encode_if(curve, (uint8_t)pcf_block_mask(&receiver->choices, i)[0],
                                    request->points[i]));
    }
    return PCF_OK;
}

static pcf_status reply(workspace *self, pcf_proven_sender *sender,
                        const pcf_proven_request *request, pcf_proven_challenge *challenge) {
    pcf_curve *curve = &self->curve;
    PCF_TRY(begin(self, sender->id));
    PCF_TRY(pcf_curve_pick(curve, self->scalar));
    PCF_TRY(pcf_curve_encode(curve, curve->point, challenge->point));
    PCF_TRY(hash_to_curve(self, request));
    PCF_TRY(pcf_curve_multiply(curve, self->scalar, curve->other, curve->other));
    PCF_TRY(
        pcf_curve_check(curve, EC_POINT_invert(self->group, curve->other, curve->numbers) == 1));
    for (size_t i = 0; i < PCF_BASE_OTS; i++) {
        pcf_block128 *zero = &sender->keys[0].at[i], *one = &sender->keys[1].at[i], difference;
        PCF_TRY(pcf_curve_decode(curve, request->points[i], curve->point));
        PCF_TRY(pcf_curve_multiply(curve, self->scalar, curve->point, curve->point));
        PCF_TRY(derive_key(self, i, zero));
        PCF_TRY(add_other(curve));
        PCF_TRY(derive_key(self, i, one));
        PCF_TRY(hash(self, SHORT_HASH, zero, sizeof *zero, &self->hashes.at[i]));
        PCF_TRY(hash(self, SHORT_HASH, one, sizeof *one, &difference));
        pcf_block_store(challenge->differences[i], difference ^ self->hashes.at[i]);
    }
    pcf_block128 proof;
    PCF_TRY(find_answer(self, &sender->answer, &proof));
    pcf_block_store(challenge->proof, proof);
    return PCF_OK;
}

static pcf_status answer(workspace *self, pcf_proven_receiver *receiver,
                         const pcf_proven_challenge *challenge) {
    pcf_curve *curve = &self->curve;
    PCF_TRY(begin(self, receiver->id));
    PCF_TRY(pcf_curve_decode(curve, challenge->point, curve->other));
    for (size_t i = 0; i < PCF_BASE_OTS; i++) {
        pcf_block128 *key = &receiver->keys.at[i];
        PCF_TRY(pcf_curve_multiply(curve, receiver->scalars[i], curve->other, curve->point));
        PCF_TRY(derive_key(self, i, key));
        PCF_TRY(hash(self, SHORT_HASH, key, sizeof *key, &self->hashes.at[i]));
        self->hashes.at[i] ^=
            pcf_block_mask(&receiver->choices, i) & pcf_block_load(challenge->differences[i]);
    }
    pcf_block128 proof;
    PCF_TRY(find_answer(self, &receiver->answer, &proof));
    receiver->is_proven = CRYPTO_memcmp(&proof, challenge->proof, sizeof proof) == 0;
    return PCF_OK;
}

pcf_status pcf_proven_ask(pcf_proven_receiver *receiver, pcf_proven_request *request,
                          pcf_error *error) {
    workspace self;
    return finish(&self, ask(&self, receiver, request), error);
}

pcf_status pcf_proven_reply(pcf_proven_sender *sender, const pcf_proven_request *request,
                            pcf_proven_challenge *challenge, pcf_error *error) {
    workspace self;
    return finish(&self, reply(&self, sender, request, challenge), error);
}

pcf_status pcf_proven_answer(pcf_proven_receiver *receiver, const pcf_proven_challenge *challenge,
                             pcf_error *error) {
    workspace self;
    return finish(&self, answer(&self, receiver, challenge), error);
}
