// Measures some of a count's work, and then adds its costs again for the like work that is skipped.
#ifndef PCF_INTERPRETER_RUN_SAMPLE_H
#define PCF_INTERPRETER_RUN_SAMPLE_H

#include "interpreter/run/machine.h"

// All as it was at the start.
typedef struct sample {
    pcf_costs costs;
    ARRAY(pcf_site) sites;
    ARRAY(pcf_costs) workers; // the others'
    uint64_t readings[PCF_METER_COUNTERS];
} sample;

void pcf_begin_sample(machine *m, sample *s);

// With -1 it takes them back.
void pcf_repeat_sample(machine *m, const sample *s, int64_t times);

// Leaves its round trips out of what is repeated.
void pcf_ignore_waits(machine *m, sample *s);

// Repeats work that would all have been in one exchange. It frees the sample.
void pcf_repeat_side_by_side(machine *m, sample *s, int64_t times);

#endif
