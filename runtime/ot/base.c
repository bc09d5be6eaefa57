#include "runtime/ot/base.h"

#include "runtime/base/crypto.h"
#include "runtime/base/failure.h"

#include <unistd.h>

enum { MOST_DEFAULT_THREADS = 4 };

typedef struct transfers transfers;
typedef pcf_status (*task)(pcf_curve *self, transfers *all, size_t index);

// One side of all the transfers. Threads share it, and each writes only its own transfers' places.
struct transfers {
    size_t threads;
    task run;
    EC_GROUP *curve;
    EC_POINT *c, *r;
    uint8_t answers[PCF_BASE_OTS][PCF_POINT_SIZE]; // each P[0]

    const pcf_block128 *choices; // the receiver's
    uint8_t scalars[PCF_BASE_OTS][PCF_SCALAR_SIZE];
    pcf_base_keys *chosen_keys;

    const uint8_t *secret; // the sender's
    EC_POINT *secret_times_c;
    pcf_base_keys *key_pairs;
};

// Hashes `point`.
static pcf_status derive_key(pcf_curve *self, size_t index, uint8_t choice, pcf_block128 *key) {
    struct {
        uint8_t text[PCF_POINT_SIZE + 2];
        uint8_t hash[PCF_SHA256_SIZE];
    } secret = {.text = {[PCF_POINT_SIZE] = (uint8_t)index, choice}};
    pcf_status status = pcf_curve_encode(self, self->point, secret.text);
    if (status == PCF_OK)
        status = pcf_sha256(secret.text, sizeof secret.text, secret.hash, &self->error);
    *key = pcf_block_load(secret.hash);
    OPENSSL_cleanse(&secret, sizeof secret);
    return status;
}

static uint8_t choice_mask(const transfers *all, size_t index) {
    return (uint8_t)pcf_block_mask(all->choices, index)[0];
}

// Works out both candidates for P[0], so that the choice only selects between their bytes.
static pcf_status answer(pcf_curve *self, transfers *all, size_t index) {
    uint8_t *chosen = all->answers[index];
    PCF_TRY(pcf_curve_pick(self, all->scalars[index]));
    PCF_TRY(pcf_curve_encode(self, self->point, chosen));
    PCF_TRY(pcf_curve_complement(self, all->c));
    return pcf_curve_encode_if(self, choice_mask(all, index), chosen);
}

static pcf_status derive_chosen_key(pcf_curve *self, transfers *all, size_t index) {
    PCF_TRY(pcf_curve_multiply(self, all->scalars[index], all->r, self->point));
    return derive_key(self, index, choice_mask(all, index) & 1, &all->chosen_keys->at[index]);
}

static pcf_status derive_key_pair(pcf_curve *self, transfers *all, size_t index) {
    PCF_TRY(pcf_curve_decode(self, all->answers[index], self->other));
    PCF_TRY(pcf_curve_multiply(self, all->secret, self->other, self->point));
    PCF_TRY(derive_key(self, index, 0, &all->key_pairs[0].at[index]));
    PCF_TRY(pcf_curve_complement(self, all->secret_times_c));
    return derive_key(self, index, 1, &all->key_pairs[1].at[index]);
}

static pcf_status work(void *state, pcf_share share, pcf_error *error) {
    transfers *all = state;
    pcf_curve self;
    pcf_status status = pcf_curve_open(&self, all->curve);
    for (size_t index = share.first; index < share.end && status == PCF_OK; index++)
        status = all->run(&self, all, index);
    pcf_curve_close(&self);
    if (status != PCF_OK) *error = self.error;
    return status;
}

static pcf_status run_all(pcf_curve *leader, transfers *all, task run) {
    if (all->threads == PCF_DEFAULT_THREADS) {
        long processors = sysconf(_SC_NPROCESSORS_ONLN);
        all->threads = processors > 1 ? pcf_smaller((size_t)processors, MOST_DEFAULT_THREADS) : 1;
    }
    all->run = run;
    return pcf_parallel(all->threads, PCF_BASE_OTS, work, all, &leader->error);
}

// The leader is the calling thread's. `finish` must follow, after a failure too.
static pcf_status begin(pcf_curve *leader, transfers *all) {
    all->curve = pcf_curve_new_group();
    all->c = EC_POINT_new(all->curve);
    all->r = EC_POINT_new(all->curve);
    all->secret_times_c = EC_POINT_new(all->curve);
    PCF_TRY(pcf_curve_open(leader, all->curve));
    return pcf_curve_check(leader, all->c && all->r && all->secret_times_c);
}

static pcf_status finish(pcf_curve *leader, transfers *all, pcf_status status, pcf_error *error) {
    pcf_curve_close(leader);
    EC_POINT_free(all->c);
    EC_POINT_free(all->r);
    EC_POINT_clear_free(all->secret_times_c);
    EC_GROUP_free(all->curve);
    OPENSSL_cleanse(all, sizeof *all);
    if (status != PCF_OK) *error = leader->error;
    return status;
}

static pcf_status offer_keys(pcf_curve *leader, transfers *all, pcf_base_sender *sender) {
    PCF_TRY(begin(leader, all));
    PCF_TRY(pcf_curve_pick(leader, sender->secret)); // the logarithm of C is not kept
    PCF_TRY(pcf_curve_encode(leader, leader->point, sender->offer.c));
    PCF_TRY(pcf_curve_pick(leader, sender->secret));
    return pcf_curve_encode(leader, leader->point, sender->offer.r);
}

static pcf_status send_keys(pcf_curve *leader, transfers *all, const pcf_base_offer *offer,
                            pcf_channel *channel) {
    PCF_TRY(begin(leader, all));
    PCF_TRY(pcf_curve_decode(leader, offer->c, all->c));
    PCF_TRY(pcf_curve_multiply(leader, all->secret, all->c, all->secret_times_c));
    PCF_TRY(pcf_channel_read(channel, all->answers, sizeof all->answers, &leader->error));
    return run_all(leader, all, derive_key_pair);
}

static pcf_status receive_keys(pcf_curve *leader, transfers *all, const pcf_base_offer *offer,
                               pcf_channel *channel) {
    PCF_TRY(begin(leader, all));
    PCF_TRY(pcf_curve_decode(leader, offer->c, all->c));
    PCF_TRY(pcf_curve_decode(leader, offer->r, all->r));
    PCF_TRY(run_all(leader, all, answer));
    PCF_TRY(pcf_channel_write(channel, all->answers, sizeof all->answers, &leader->error));
    // The slow half comes after the flush, so that both sides do theirs at once.
    PCF_TRY(pcf_channel_flush(channel, &leader->error));
    return run_all(leader, all, derive_chosen_key);
}

pcf_status pcf_base_make_offer(pcf_base_sender *sender, pcf_error *error) {
    transfers all = {0};
    pcf_curve leader;
    return finish(&leader, &all, offer_keys(&leader, &all, sender), error);
}

pcf_status pcf_base_send(const pcf_base_sender *sender, size_t threads, pcf_channel *channel,
                         pcf_base_keys keys[2], pcf_error *error) {
    transfers all = {.threads = threads, .secret = sender->secret, .key_pairs = keys};
    pcf_curve leader;
    return finish(&leader, &all, send_keys(&leader, &all, &sender->offer, channel), error);
}

pcf_status pcf_base_receive(const pcf_base_offer *offer, const pcf_block128 *choices,
                            size_t threads, pcf_channel *channel, pcf_base_keys *keys,
                            pcf_error *error) {
    transfers all = {.threads = threads, .choices = choices, .chosen_keys = keys};
    pcf_curve leader;
    return finish(&leader, &all, receive_keys(&leader, &all, offer, channel), error);
}
