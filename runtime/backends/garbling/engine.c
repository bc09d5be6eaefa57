#include "runtime/backends/garbling/engine.h"

#include "runtime/base/failure.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <sys/mman.h>

// Labels are mapped and unmapped in pieces of this many, a whole number of pages on any system.
enum { LABEL_PIECE = 1 << 14 };

extern const pcf_path pcf_path_portable;

#ifdef __x86_64__
#include <cpuid.h>

extern const pcf_path pcf_path_vaes512, pcf_path_vaes256, pcf_path_aesni;

static bool has_vaes(void) {
    unsigned a = 0, b = 0, c = 0, d = 0;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (c & bit_VAES);
}
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>

extern const pcf_path pcf_path_arm;
#endif

const pcf_path *pcf_path_at(size_t index) {
    const pcf_path *paths[4];
    size_t count = 0;
#ifdef __x86_64__
    bool runs_128 = __builtin_cpu_supports("aes") && __builtin_cpu_supports("ssse3");
    bool runs_256 = runs_128 && __builtin_cpu_supports("avx2") && has_vaes();
    bool runs_512 = runs_256 && __builtin_cpu_supports("avx512f") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    if (runs_512) paths[count++] = &pcf_path_vaes512;
    if (runs_256) paths[count++] = &pcf_path_vaes256;
    if (runs_128) paths[count++] = &pcf_path_aesni;
#elif defined(__aarch64__) && defined(__linux__)
    if (getauxval(AT_HWCAP) & HWCAP_AES) paths[count++] = &pcf_path_arm;
#endif
    paths[count++] = &pcf_path_portable;
    return index < count ? paths[index] : NULL;
}

pcf_status pcf_engine_new(pcf_scheme scheme, const pcf_path *path, bool garbles,
                          pcf_channel *channel, pcf_engine **engine, pcf_error *error) {
    pcf_block128 coin_seed = {0, 0};
    if (garbles && scheme == PCF_THREE_HALVES)
        PCF_TRY(pcf_random_bytes(&coin_seed, sizeof coin_seed, error));
    pcf_engine *made = aligned_alloc(alignof(pcf_engine), sizeof *made);
    *engine = made;
    if (!made) return pcf_fail_memory(error);
    memset(made, 0, sizeof *made);
    made->scheme = scheme;
    made->run = garbles ? path->garble[scheme] : path->evaluate[scheme];
    made->path = path;
    made->coins.seed = coin_seed;
    pcf_engine_use_channel(made, garbles, channel);
    return PCF_OK;
}

void pcf_engine_use_channel(pcf_engine *engine, bool garbles, pcf_channel *channel) {
    engine->channel = channel;
    engine->tables = garbles ? pcf_channel_outgoing(channel) : pcf_channel_incoming(channel);
}

// Wipes and unmaps the labels, after copying them to `heir` unless that is null. Going piece by
// piece means that two whole copies are never resident.
static void release_labels(pcf_engine *engine, pcf_block128 *heir) {
    for (size_t first = 0; first < engine->label_capacity; first += LABEL_PIECE) {
        pcf_block128 *piece = engine->labels + first;
        if (first < engine->label_count) {
            size_t left = engine->label_count - first;
            size_t size = (left < LABEL_PIECE ? left : LABEL_PIECE) * sizeof *piece;
            if (heir) memcpy(heir + first, piece, size);
            OPENSSL_cleanse(piece, size);
        }
        (void)munmap(piece, LABEL_PIECE * sizeof *piece);
    }
}

void pcf_engine_free(pcf_engine *engine) {
    if (!engine) return;
    release_labels(engine, NULL);
    pcf_prg_free(&engine->coins.source);
    pcf_wipe_and_free(engine->slots, engine->slot_capacity * sizeof *engine->slots);
    EVP_CIPHER_CTX_free(engine->cipher);
    pcf_wipe_and_free(engine, sizeof *engine);
}

pcf_status pcf_engine_reserve(pcf_engine *engine, size_t count, pcf_error *error) {
    if (count <= engine->label_count) return PCF_OK;
    if (count > engine->label_capacity) {
        // Spare capacity is zero and untouched, so costs nothing.
        size_t capacity = (2 * count / LABEL_PIECE + 1) * LABEL_PIECE;
        pcf_block128 *labels = mmap(NULL, capacity * sizeof *labels, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (labels == MAP_FAILED) return pcf_fail_memory(error);
        release_labels(engine, labels);
        engine->labels = labels;
        engine->label_capacity = capacity;
    }
    engine->label_count = count;
#ifdef MADV_HUGEPAGE
    (void)madvise(engine->labels, count * sizeof *engine->labels, MADV_HUGEPAGE);
#endif
    return PCF_OK;
}

pcf_status pcf_engine_grow_slots(pcf_engine *engine, size_t count, pcf_error *error) {
    size_t capacity = 1024;
    while (capacity < count) capacity *= 2;
    pcf_block128 *slots = aligned_alloc(alignof(pcf_engine), capacity * sizeof *slots);
    if (!slots) return pcf_fail_memory(error);
    memset(slots, 0, capacity * sizeof *slots);
    pcf_wipe_and_free(engine->slots, engine->slot_capacity * sizeof *slots);
    engine->slots = slots;
    engine->slot_capacity = capacity;
    return PCF_OK;
}
