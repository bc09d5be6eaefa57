// Makes room in the log for long iterations, such as those with a sorting network.
//
// One more iteration is watched first, and leaves only a digest of each batch of its sightings. The
// next two then drop the batches that are the same again, since nothing in those moves.
#ifndef PCF_INTERPRETER_RUN_SIEVE_H
#define PCF_INTERPRETER_RUN_SIEVE_H

#include "interpreter/run/sighting.h"

// Zeroed it is ready, and it can be used again.
typedef struct sieve {
    ARRAY(uint32_t) digests;
    bool is_digesting;
    size_t batch, start; // the next one's number, and its place in the log
    uint64_t newest;     // serial, before the iteration
} sieve;

// As each of the three starts.
void pcf_start_sifting(machine *m, sieve *s, const sightings *log, bool is_first);

// Between instructions. False if the iteration is too long even so.
bool pcf_sift(machine *m, sieve *s, sightings *log);

#endif
