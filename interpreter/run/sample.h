// Measures some of a count's work, and then adds its costs again for the like work that is skipped.
#ifndef PCF_INTERPRETER_RUN_SAMPLE_H
#define PCF_INTERPRETER_RUN_SAMPLE_H

#include "interpreter/run/machine.h"

// All as it was at the start.
typedef struct sample {
    pcf_costs costs;
    ARRAY(pcf_site) sites;
    uint64_t readings[PCF_METER_COUNTERS];
} sample;

void pcf_begin_sample(machine *m, sample *s);

// With -1 it takes them back.
void pcf_repeat_sample(machine *m, const sample *s, int64_t times);

#endif
