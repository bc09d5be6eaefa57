#include "interpreter/run/sieve.h"

#include "interpreter/base/scramble.h"
#include "interpreter/memory/store.h"

enum { LEAST_BATCH = 32, MOST_BATCHES = 1 << 24 };

void pcf_start_sifting(machine *m, sieve *s, const sightings *log, bool is_first) {
    if (is_first) s->digests.count = 0;
    s->is_digesting = is_first;
    s->batch = 0;
    s->start = log->count;
    s->newest = store_of(m)->serial;
}

// 0 if they matter even when they repeat. An iteration's own objects go by the order of their
// making.
static uint32_t digest_of(const sieve *s, const sighting *first, const sighting *end) {
    uint64_t digest = 0;
    for (const sighting *one = first; one < end; one++) {
        const bool is_new = one->serial > s->newest;
        if (one->role == ROLE_BARRIER ||
            (one->role == ROLE_STORED && !is_new && one[1].is_unreduced))
            return 0;
        const uint64_t fields[] = {one->in ? one->in->source->opcode : 0, one->form,
                                   (uint64_t)one->low, (uint64_t)one->high,
                                   is_new ? s->newest - one->serial : one->serial};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
            digest = (digest + fields[i]) * UINT64_C(0x9e3779b97f4a7c15) + (digest >> 32);
    }
    return (uint32_t)scrambled(digest) | 1;
}

bool pcf_sift(machine *m, sieve *s, sightings *log) {
    if (log->count < s->start + LEAST_BATCH) return true;
    const uint32_t digest = digest_of(s, log->items + s->start, log->items + log->count);
    if (s->is_digesting) *ARRAY_ADD(m, s->digests) = digest;
    if (s->is_digesting ||
        (digest != 0 && s->batch < s->digests.count && s->digests.items[s->batch] == digest))
        log->count = s->start;
    s->start = log->count;
    return ++s->batch < MOST_BATCHES;
}
