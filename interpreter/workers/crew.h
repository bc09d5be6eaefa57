// How one party's interpreters talk. docs/workers.md has the whole design.
//
// Worker 0, the leader, runs the program. At a divided loop it freezes what the loop can reach and
// sends the others an order. Each runs its share on a machine of its own, with its own peer,
// fetches what it uses from that snapshot, and sends back a report. Letters hold this party's
// secrets and shares, and never go to the peer.
#ifndef PCF_INTERPRETER_WORKERS_CREW_H
#define PCF_INTERPRETER_WORKERS_CREW_H

#include "interpreter/io/host.h"
#include "interpreter/wires/costs.h"
#include "libpcf/tasks.h"
#include "pcf/program.h"

#ifdef __cplusplus
extern "C" {
#endif

// A function borrows those that it is given, and its caller frees those that it makes.
typedef struct pcf_letter {
    uint8_t *bytes;
    size_t size;
} pcf_letter;

// `bytes` may be null, for zeros.
PCF_MUST_CHECK pcf_status pcf_letter_new(const void *bytes, size_t size, pcf_letter *letter,
                                         pcf_error *error);

// Wipes it, and leaves it empty.
void pcf_letter_free(pcf_letter *letter);

typedef struct pcf_snapshot pcf_snapshot;

// Any thread may call this, while the leader goes on.
PCF_MUST_CHECK pcf_status pcf_snapshot_answer(const pcf_snapshot *frozen_memory, pcf_letter request,
                                              pcf_letter *answer, pcf_error *error);

// The others, as the leader sees them. It has flushed its backend before each order, and before it
// first waits for a report on one.
typedef struct pcf_crew {
    void *state;
    // To each of them.
    pcf_status (*order)(void *state, const pcf_snapshot *snapshot, pcf_letter order,
                        pcf_error *error);
    // Called for each in turn, unless the run fails.
    pcf_status (*collect)(void *state, uint32_t worker, pcf_letter *report, pcf_error *error);
    // The snapshot is about to go.
    void (*withdraw)(void *state);
} pcf_crew;

typedef struct pcf_team {
    uint32_t count;       // with the leader
    const pcf_crew *crew; // null if the others take turns on the leader's thread
    void (*warn)(void *state, const char *message); // may be null
    void *state;
} pcf_team;

// One of the others, for one run.
typedef struct pcf_worker {
    const pcf_program *program;
    uint32_t number;
    pcf_parties here;
    pcf_host host;
    const pcf_backend *backend;    // null when counting
    pcf_outliner *outliner;        // as in pcf_traits
    const pcf_error *alarm;        // or null
    struct simulation *simulation; // or null
    uint64_t exact_steps;          // of all its shares, or 0 unless it may extrapolate
    const pcf_meter *meter;        // or null
    pcf_status (*fetch)(void *state, pcf_letter request, pcf_letter *answer, pcf_error *error);
    void *state;

    // These start as zeros, and go on from share to share.
    pcf_costs costs;
    uint64_t fetched_bytes; // of the leader's memory
    uint64_t skipped_steps; // in its costs
    uint32_t reserved_wires;
    bool bob_spoke_last, has_extrapolated;
} pcf_worker;

// Runs a share. One that goes wrong in the same way at both parties is only reported, so that the
// leader repeats it. A failure, such as a limit that has been passed, must end the run.
PCF_MUST_CHECK pcf_status pcf_worker_run(pcf_worker *worker, pcf_letter order, pcf_letter *report,
                                         pcf_error *error);

// Ends its run, in which it may have had no share.
PCF_MUST_CHECK pcf_status pcf_worker_finish(pcf_worker *worker, pcf_error *error);

// The peak is the greater, and the rest are sums.
void pcf_add_costs(pcf_costs *total, const pcf_costs *more);

#ifdef __cplusplus
}
#endif
#endif
