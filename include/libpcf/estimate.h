// How far the costs of a count can be trusted. With none of these, they are those of every run.
#ifndef LIBPCF_ESTIMATE_H
#define LIBPCF_ESTIMATE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct pcf_estimate {
    bool stops_at_reveal; // they leave out all that follows the first pcf_reveal of a secret
    bool uses_samples;    // they go past it, and so hold for the secret inputs that were given
    bool is_extrapolated; // from some of the iterations of long loops
    uint64_t steps_run;   // by all the workers, without those that were skipped; 0 unless it is
} pcf_estimate;

#endif
