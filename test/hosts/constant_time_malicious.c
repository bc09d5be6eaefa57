// What authenticated garbling makes public, for constant_time.c: a message once it has been sent,
// the seed of the base OTs, and whether a check has passed.
#include "runtime/backends/malicious/dialogue.h"
#include "runtime/ot/proven_base.h"

#include <valgrind/memcheck.h>

__typeof__(pcf_dialogue_trade) __real_pcf_dialogue_trade;
__typeof__(pcf_dialogue_require) __real_pcf_dialogue_require;
__typeof__(pcf_oracle) __real_pcf_oracle;
__typeof__(pcf_proven_ask) __real_pcf_proven_ask;

static _Thread_local const uint8_t *seed;

pcf_status __wrap_pcf_dialogue_trade(pcf_dialogue *self, pcf_message message, const void *own,
                                     size_t own_size, void *peers, size_t peer_size,
                                     pcf_error *error) {
    PCF_TRY(__real_pcf_dialogue_trade(self, message, own, own_size, peers, peer_size, error));
    VALGRIND_MAKE_MEM_DEFINED(own, own_size);
    VALGRIND_MAKE_MEM_DEFINED(self->id, sizeof self->id); // a hash of the greetings
    return PCF_OK;
}

pcf_status __wrap_pcf_dialogue_require(pcf_dialogue *self, pcf_check check, bool holds,
                                       pcf_error *error) {
    VALGRIND_MAKE_MEM_DEFINED(&holds, sizeof holds);
    return __real_pcf_dialogue_require(self, check, holds, error);
}

pcf_status __wrap_pcf_proven_ask(pcf_proven_receiver *receiver, pcf_proven_request *request,
                                 pcf_error *error) {
    seed = request->seed;
    pcf_status status = __real_pcf_proven_ask(receiver, request, error);
    seed = NULL;
    return status;
}

pcf_status __wrap_pcf_oracle(const uint8_t id[PCF_SHA256_SIZE], uint64_t domain, const void *data,
                             size_t size, uint8_t hash[PCF_SHA256_SIZE], pcf_error *error) {
    if (data == seed) VALGRIND_MAKE_MEM_DEFINED(data, size);
    return __real_pcf_oracle(id, domain, data, size, hash, error);
}
