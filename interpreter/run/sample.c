#include "interpreter/run/sample.h"

#include "interpreter/workers/crew.h"

static uint32_t worker_count(const machine *m) {
    return m->seated ? m->team->count : 1;
}

// At most one worker has one.
static const pcf_meter *meter_of(const machine *m) {
    for (uint32_t i = 1; i < worker_count(m); i++)
        if (m->seated[i].meter) return m->seated[i].meter;
    return m->meter;
}

void pcf_begin_sample(machine *m, sample *s) {
    const emitter *e = emitter_of(m);
    s->costs = e->costs;
    s->sites.count = 0;
    for (size_t i = 0; i < e->sites.count; i++) *ARRAY_ADD(m, s->sites) = e->sites.items[i];
    s->workers.count = 0;
    for (uint32_t i = 1; i < worker_count(m); i++) *ARRAY_ADD(m, s->workers) = m->seated[i].costs;
    const pcf_meter *meter = meter_of(m);
    for (size_t i = 0; meter && i < PCF_METER_COUNTERS; i++) s->readings[i] = *meter->counters[i];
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

static void multiply_costs(machine *m, pcf_costs *now, const pcf_costs *before, int64_t times) {
    const bool shares_wires = emitter_of(m)->shares_wires;
    const uint64_t peak = now->peak_wires, steps = pcf_count_steps(now, shares_wires);
    multiply_gains(m, now, before, offsetof(pcf_costs, fingerprint), times);
    now->peak_wires = peak;
    m->skipped_steps += pcf_count_steps(now, shares_wires) - steps;
}

void pcf_repeat_sample(machine *m, const sample *s, int64_t times) {
    emitter *e = emitter_of(m);
    m->has_extrapolated = true;
    // Whether Bob streams follows the latest work, which the skipped work is like.
    e->prices.reviewed_ands += (e->costs.and_gates - s->costs.and_gates) * (uint64_t)times;
    multiply_costs(m, &e->costs, &s->costs, times);
    for (size_t i = 0; i < s->workers.count; i++)
        multiply_costs(m, &m->seated[i + 1].costs, &s->workers.items[i], times);
    for (size_t i = 0; i < e->sites.count; i++) {
        pcf_site *site = &e->sites.items[i];
        const pcf_site before = i < s->sites.count ? s->sites.items[i] : (pcf_site){0};
        multiply_gains(m, &site->and_gates, &before.and_gates,
                       offsetof(pcf_site, reasons) - offsetof(pcf_site, and_gates), times);
        multiply_gains(m, &site->visits, &before.visits, sizeof before - offsetof(pcf_site, visits),
                       times);
    }
    const pcf_meter *meter = meter_of(m);
    for (size_t i = 0; meter && i < PCF_METER_COUNTERS; i++)
        multiply_gains(m, meter->counters[i], &s->readings[i], sizeof s->readings[i], times);
}

void pcf_ignore_waits(machine *m, sample *s) {
    s->costs.waits = emitter_of(m)->costs.waits;
    for (size_t i = 0; i < s->sites.count; i++)
        s->sites.items[i].waits = emitter_of(m)->sites.items[i].waits;
}

void pcf_repeat_side_by_side(machine *m, sample *s, int64_t times) {
    emitter_of(m)->costs.waits = s->costs.waits;
    for (size_t i = 0; i < s->sites.count; i++)
        emitter_of(m)->sites.items[i].waits = s->sites.items[i].waits;
    pcf_repeat_sample(m, s, times);
    pcf_deallocate(m, s->sites.items);
    pcf_deallocate(m, s->workers.items);
}
