// Which bytes one share of a divided loop uses, of the objects that are older than the loop.
//
// Such an object has no `certain_size`, so that every access to it leaves the quick paths and
// comes here. Other runs pay nothing.
#ifndef PCF_INTERPRETER_MEMORY_TRACKING_H
#define PCF_INTERPRETER_MEMORY_TRACKING_H

#include "interpreter/memory/reach.h"

// A write that may not happen leaves the old value in the new, and so is an update.
typedef enum byte_use { USE_READ = 1, USE_WRITE = 2, USE_UPDATE = 3 } byte_use;

// A bit for each of 64 bytes.
typedef struct byte_marks {
    uint64_t read; // before the share wrote it
    uint64_t written;
} byte_marks;

typedef struct tracked {
    uint64_t serial;     // of its object, or 0
    byte_marks *marks;   // null until it is used
    uint32_t first, end; // the marks that may be set
} tracked;

typedef struct tracker {
    tracked *objects; // by number
    size_t count;
    // Given bytes before their first use. If it is null, reads are not noted.
    void (*bring)(machine *m, object *o, uint32_t start, uint32_t end);
    // Called before a tracked object is freed or resized, on any path.
    void (*on_free)(machine *m);
} tracker;

typedef struct byte_run {
    uint32_t start, end;
} byte_run;

// For the objects that exist now. `t` has its hooks, and must last until tracking ends.
void pcf_start_tracking(machine *m, tracker *t);
void pcf_track(machine *m, object *o);
void pcf_end_tracking(machine *m);

// Null unless it is tracked.
tracked *pcf_tracked(const machine *m, const object *o);

// These do nothing for an object that is not.
void pcf_note_use(machine *m, object *o, uint32_t start, uint32_t size, byte_use use);
void pcf_note_reach(machine *m, const reach *r, uint32_t size, bool writes);
void pcf_note_free(machine *m, const object *o);

// For what reads ahead of the program, and so uses nothing.
void pcf_bring_bytes(machine *m, const object *o, byte_run run);

static inline void pcf_bring_page(machine *m, const object *o, uint32_t page) {
    pcf_bring_bytes(m, o, (byte_run){page * PAGE_BYTES, page * PAGE_BYTES + 1});
}

// As plainly_reached, for a tracked object. It notes the use.
object *pcf_reach_tracked(machine *m, datum address, uint32_t offset, uint64_t size, byte_use use,
                          uint32_t *start);

// Moves on to the next bytes that have been read, or written. `run` starts as zeros.
bool pcf_next_used(const tracked *t, byte_use use, byte_run *run);

bool pcf_is_any_written(const tracked *t, byte_run run);

#endif
