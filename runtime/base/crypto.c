#include "runtime/base/crypto.h"

#include "runtime/base/failure.h"

#include <assert.h>
#include <limits.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

// Left to itself, OpenSSL looks an algorithm up at each use, which costs more than a short input.
// One that it lacks stays null, and using that fails.
static EVP_MD *sha256;
static EVP_CIPHER *aes_ctr, *aes_gcm;
static pthread_once_t fetched = PTHREAD_ONCE_INIT;

static void fetch_algorithms(void) {
    sha256 = EVP_MD_fetch(NULL, "SHA2-256", NULL);
    aes_ctr = EVP_CIPHER_fetch(NULL, "AES-128-CTR", NULL);
    aes_gcm = EVP_CIPHER_fetch(NULL, "AES-128-GCM", NULL);
}

void pcf_wipe_and_free(void *memory, size_t size) {
    if (memory) explicit_bzero(memory, size);
    free(memory);
}

pcf_status pcf_random_bytes(void *out, size_t size, pcf_error *error) {
    if (RAND_priv_bytes_ex(NULL, out, size, 128) != 1)
        return pcf_fail_openssl(error, "make random bytes");
    return PCF_OK;
}

pcf_status pcf_sha256(const void *data, size_t size, uint8_t hash[PCF_SHA256_SIZE],
                      pcf_error *error) {
    pthread_once(&fetched, fetch_algorithms);
    if (EVP_Digest(data, size, hash, NULL, sha256, NULL) != 1)
        return pcf_fail_openssl(error, "run SHA-256");
    return PCF_OK;
}

pcf_status pcf_hmac_sha256(const void *key, size_t key_size, const void *data, size_t size,
                           uint8_t tag[PCF_SHA256_SIZE], pcf_error *error) {
    pthread_once(&fetched, fetch_algorithms);
    if (!HMAC(sha256, key, (int)key_size, data, size, tag, NULL))
        return pcf_fail_openssl(error, "run HMAC");
    return PCF_OK;
}

pcf_status pcf_oracle(const uint8_t id[PCF_SHA256_SIZE], uint64_t domain, const void *data,
                      size_t size, uint8_t hash[PCF_SHA256_SIZE], pcf_error *error) {
    struct {
        uint8_t id[PCF_SHA256_SIZE];
        uint64_t domain;
        uint8_t digest[PCF_SHA256_SIZE];
    } text = {.domain = domain};
    memcpy(text.id, id, sizeof text.id);
    pcf_status status = pcf_sha256(data, size, text.digest, error);
    if (status == PCF_OK) status = pcf_sha256(&text, sizeof text, hash, error);
    OPENSSL_cleanse(&text, sizeof text);
    return status;
}

static pcf_status check_gmac(bool has_run, pcf_error *error) {
    return has_run ? PCF_OK : pcf_fail_openssl(error, "run GMAC");
}

pcf_status pcf_universal_start(pcf_universal *self, const pcf_block128 *key, pcf_error *error) {
    const uint8_t nonce[12] = {0};
    pthread_once(&fetched, fetch_algorithms);
    self->cipher = EVP_CIPHER_CTX_new();
    return check_gmac(self->cipher && EVP_EncryptInit_ex(self->cipher, aes_gcm, NULL,
                                                         (const uint8_t *)key, nonce) == 1,
                      error);
}

pcf_status pcf_universal_add(pcf_universal *self, const void *data, size_t size, pcf_error *error) {
    assert(size <= INT_MAX);
    int written = 0;
    return check_gmac(EVP_EncryptUpdate(self->cipher, NULL, &written, data, (int)size) == 1, error);
}

pcf_status pcf_universal_finish(pcf_universal *self, pcf_block128 *hash, pcf_error *error) {
    int written = 0;
    return check_gmac(
        EVP_EncryptFinal_ex(self->cipher, (uint8_t *)hash, &written) == 1 &&
            EVP_CIPHER_CTX_ctrl(self->cipher, EVP_CTRL_AEAD_GET_TAG, sizeof *hash, hash) == 1,
        error);
}

void pcf_universal_free(pcf_universal *self) {
    EVP_CIPHER_CTX_free(self->cipher);
    self->cipher = NULL;
}

pcf_status pcf_universal_hash(const pcf_block128 *key, const void *data, size_t size,
                              pcf_block128 *hash, pcf_error *error) {
    pcf_universal self = {0};
    pcf_status status = pcf_universal_start(&self, key, error);
    if (status == PCF_OK) status = pcf_universal_add(&self, data, size, error);
    if (status == PCF_OK) status = pcf_universal_finish(&self, hash, error);
    pcf_universal_free(&self);
    return status;
}

pcf_status pcf_prg_seed(pcf_prg *prg, const pcf_block128 *seed, uint8_t stream, pcf_error *error) {
    assert(!prg->cipher); // a stream never restarts
    const uint8_t counter[16] = {stream};
    pthread_once(&fetched, fetch_algorithms);
    prg->cipher = EVP_CIPHER_CTX_new();
    if (!prg->cipher ||
        EVP_EncryptInit_ex(prg->cipher, aes_ctr, NULL, (const uint8_t *)seed, counter) != 1)
        return pcf_fail_openssl(error, "start AES");
    return PCF_OK;
}

pcf_status pcf_prg_xor(pcf_prg *prg, const void *in, void *out, size_t size, pcf_error *error) {
    assert(prg->cipher && size <= INT_MAX);
    int written = 0;
    if (EVP_EncryptUpdate(prg->cipher, out, &written, in, (int)size) != 1)
        return pcf_fail_openssl(error, "run AES");
    return PCF_OK;
}

pcf_status pcf_prg_fill(pcf_prg *prg, void *out, size_t size, pcf_error *error) {
    memset(out, 0, size);
    return pcf_prg_xor(prg, out, out, size, error);
}

void pcf_prg_free(pcf_prg *prg) {
    EVP_CIPHER_CTX_free(prg->cipher);
    prg->cipher = NULL;
}
