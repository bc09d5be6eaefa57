// The symmetric primitives that the runtime takes from OpenSSL.
#ifndef PCF_RUNTIME_BASE_CRYPTO_H
#define PCF_RUNTIME_BASE_CRYPTO_H

#include "libpcf/status.h"
#include "runtime/base/block.h"

#include <openssl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PCF_SHA256_SIZE = 32 };

// Wipes `size` bytes and frees them. Null is allowed.
void pcf_wipe_and_free(void *memory, size_t size);

PCF_MUST_CHECK pcf_status pcf_random_bytes(void *out, size_t size, pcf_error *error);

PCF_MUST_CHECK pcf_status pcf_sha256(const void *data, size_t size, uint8_t hash[PCF_SHA256_SIZE],
                                     pcf_error *error);

PCF_MUST_CHECK pcf_status pcf_hmac_sha256(const void *key, size_t key_size, const void *data,
                                          size_t size, uint8_t tag[PCF_SHA256_SIZE],
                                          pcf_error *error);

// A random oracle: the SHA-256 of `id`, `domain` and the SHA-256 of the data.
PCF_MUST_CHECK pcf_status pcf_oracle(const uint8_t id[PCF_SHA256_SIZE], uint64_t domain,
                                     const void *data, size_t size, uint8_t hash[PCF_SHA256_SIZE],
                                     pcf_error *error);

// A universal hash: AES-128 GMAC with a nonce of zeros. It is linear in the data but for a constant
// that follows from the key and the size. Under a key that is drawn afterwards, two strings of n
// blocks have a given difference with chance (n + 1) / 2^128 at most. The size is under 2 GiB.
PCF_MUST_CHECK pcf_status pcf_universal_hash(const pcf_block128 *key, const void *data, size_t size,
                                             pcf_block128 *hash, pcf_error *error);

// The same, for data that comes in parts. Zeroed, it is ready to be started or freed.
typedef struct pcf_universal {
    EVP_CIPHER_CTX *cipher;
} pcf_universal;

PCF_MUST_CHECK pcf_status pcf_universal_start(pcf_universal *self, const pcf_block128 *key,
                                              pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_universal_add(pcf_universal *self, const void *data, size_t size,
                                            pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_universal_finish(pcf_universal *self, pcf_block128 *hash,
                                               pcf_error *error);
void pcf_universal_free(pcf_universal *self);

// A pseudorandom generator: AES-128 in counter mode. Zeroed, it is ready to be seeded or freed.
typedef struct pcf_prg {
    EVP_CIPHER_CTX *cipher;
} pcf_prg;

// `stream` is the first byte of the counter. Seeds with different streams cannot be searched for
// together.
PCF_MUST_CHECK pcf_status pcf_prg_seed(pcf_prg *prg, const pcf_block128 *seed, uint8_t stream,
                                       pcf_error *error);

// XORs the next `size` bytes, under 2 GiB, with `in`, which may be `out`.
PCF_MUST_CHECK pcf_status pcf_prg_xor(pcf_prg *prg, const void *in, void *out, size_t size,
                                      pcf_error *error);

PCF_MUST_CHECK pcf_status pcf_prg_fill(pcf_prg *prg, void *out, size_t size, pcf_error *error);

void pcf_prg_free(pcf_prg *prg);

#ifdef __cplusplus
}
#endif
#endif
