#include "interpreter/run/sample.h"

void pcf_begin_sample(machine *m, sample *s) {
    const emitter *e = emitter_of(m);
    s->costs = e->costs;
    s->sites.count = 0;
    for (size_t i = 0; i < e->sites.count; i++) *ARRAY_ADD(m, s->sites) = e->sites.items[i];
    for (size_t i = 0; m->meter && i < PCF_METER_COUNTERS; i++)
        s->readings[i] = *m->meter->counters[i];
}

// Adds to each number `times` what it has gained.
static void multiply_gains(machine *m, void *now, const void *before, size_t size, int64_t times) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t total = 0, earlier = 0;
        memcpy(&total, (uint8_t *)now + at, sizeof total);
        memcpy(&earlier, (const uint8_t *)before + at, sizeof earlier);
        const int128 sum = total + ((int128)total - earlier) * (int128)times;
        if (sum >> 58 != 0) pcf_refuse(m, "the costs are too large to count");
        total = (uint64_t)sum;
        memcpy((uint8_t *)now + at, &total, sizeof total);
    }
}

void pcf_repeat_sample(machine *m, const sample *s, int64_t times) {
    emitter *e = emitter_of(m);
    m->has_extrapolated = true;
    // Whether Bob streams follows the latest work, which the skipped work is like.
    e->prices.reviewed_ands += (e->costs.and_gates - s->costs.and_gates) * (uint64_t)times;
    multiply_gains(m, &e->costs, &s->costs, offsetof(pcf_costs, fingerprint), times);
    for (size_t i = 0; i < e->sites.count; i++) {
        pcf_site *site = &e->sites.items[i];
        const pcf_site before = i < s->sites.count ? s->sites.items[i] : (pcf_site){0};
        multiply_gains(m, &site->and_gates, &before.and_gates,
                       offsetof(pcf_site, reasons) - offsetof(pcf_site, and_gates), times);
        multiply_gains(m, &site->visits, &before.visits, sizeof before - offsetof(pcf_site, visits),
                       times);
    }
    for (size_t i = 0; m->meter && i < PCF_METER_COUNTERS; i++)
        multiply_gains(m, m->meter->counters[i], &s->readings[i], sizeof s->readings[i], times);
}
