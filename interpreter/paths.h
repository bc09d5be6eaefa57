// Secret control flow. A secret branch queues one target and runs the other. The earliest queued
// block always runs next, and paths that reach the same block merge there.
//
// Memory shows the running path alone, so what is public on a path stays public on it. Each waiting
// path keeps its own copy of the granules written since it began to wait. A merge multiplexes only
// those written since the last merge into that path, so a loop with a secret exit stays linear.
#ifndef PCF_INTERPRETER_PATHS_H
#define PCF_INTERPRETER_PATHS_H

#include "interpreter/code.h"
#include "interpreter/memory.h"

enum { RECENT_CONDITIONS = 8 };

// When a path is taken: outer AND local. The AND is only spent if it is needed.
typedef struct path_condition {
    pcf_bit outer, local;
    uint32_t branch; // the site of the innermost, if profiling
} path_condition;

typedef struct saved_granule {
    snapshot contents;
    snapshot latest; // what the running path held at the latest arrival, if `has_latest`
    bool has_latest; // it is stale, and was merged before, so `contents` does not tell
    uint64_t serial; // of its object
    uint32_t object, offset;
} saved_granule;

typedef struct merged_argument {
    datum merged, latest;
} merged_argument;

// The paths that have reached a block, as one.
typedef struct waiting_path {
    uint32_t block;
    path_condition condition;
    uint32_t public_tests; // see loops.h
    uint64_t arrival;      // the time of the latest
    ARRAY(merged_argument) arguments;
    ARRAY(saved_granule) saved;
    ARRAY(uint32_t) stale; // indexes into `saved`: those written since the latest arrival
    ARRAY(uint32_t) index; // a hash table of them plus one, kept from the second arrival on
    size_t survivors;      // of the last sweep of `saved`
} waiting_path;

typedef struct paths {
    ARRAY(waiting_path *) waiting; // of every frame, by arrival
    ARRAY(waiting_path *) queue;   // the same by frame, and then from the last block to the first
    ARRAY(waiting_path *) spare;
    path_condition condition;
    uint64_t time;           // rises at each arrival
    uint64_t newest_arrival; // 0 if no path waits
    struct {
        path_condition parts;
        pcf_bit whole;
    } recent[RECENT_CONDITIONS];
    uint32_t next_recent;
} paths;

// Each of these returns the start of the block to run next, with its parameters set.

// For an edge to the frame's first waiting block or beyond.
const instruction *pcf_wait_at(machine *m, const edge *e);
const instruction *pcf_secret_branch(machine *m, pcf_bit bit, const edge *if_set,
                                     const edge *if_clear);

// Ends the running path. Null if no other waits in this frame.
const instruction *pcf_end_path(machine *m);

// What the running path's condition says of `bit`: the bit itself, 0 or 1.
pcf_bit pcf_bit_on_path(const machine *m, pcf_bit bit);

// Whether the running path is really taken.
pcf_bit pcf_path_condition(machine *m);

// Saves granule `g`, about to be written, for the paths that wait.
void pcf_note_write(machine *m, object *o, uint32_t offset, granule *g);

void pcf_paths_mark(machine *m);

#endif
