// Writes down the operands that instructions have, while a count watches a loop.
#ifndef PCF_INTERPRETER_RUN_SIGHTING_H
#define PCF_INTERPRETER_RUN_SIGHTING_H

#include "interpreter/code/code.h"
#include "interpreter/run/sweep.h"

enum { MOST_SIGHTINGS = 1 << 20 };

// What an instruction does with an operand.
typedef enum operand_role {
    ROLE_FIXED,    // anything, so it must not move
    ROLE_LINEAR,   // it may
    ROLE_FACTOR,   // with the next: one may
    ROLE_COMPARED, // with the next
    ROLE_LOADED,   // from, with the next as what was there
    ROLE_STORED,   // at, with the next as the value
    ROLE_SWEPT,    // after those two, for each axis of a sweep: its stride and count, and then its
                   // gain
    ROLE_LENGTH,   // of a stretch within, with its loop's depth as the object
    ROLE_BARRIER,  // its costs or effects cannot be multiplied
} operand_role;

typedef enum operand_form {
    FORM_WORD,
    FORM_PLACE,
    FORM_SECRET,
    FORM_INDEXED, // a pointer with one secret index, as its offsets
    FORM_OTHER,
} operand_form;

typedef struct sighting {
    const instruction *in;
    int64_t low, high; // of a secret; both the word, or the offset, if it is public
    uint64_t serial;   // of a place's object
    uint32_t object;
    uint32_t accessed_width; // at a place
    uint32_t shape;          // a secret pointer's targets, or where a public one's member starts
    uint16_t width;
    uint8_t role;
    uint8_t form : 3, is_unreduced : 1, has_products : 1;
    uint8_t is_conditional : 1; // a store, which may leave the old value
} sighting;

typedef ARRAY(sighting) sightings;

// Completes `kind` with what `d` is.
sighting pcf_sighting_of(sighting kind, datum d);

static inline void sight(machine *m, sightings *log, sighting kind, datum d) {
    *ARRAY_ADD(m, *log) = pcf_sighting_of(kind, d);
}

static inline void sight_axis(machine *m, sightings *log, axis a) {
    *ARRAY_ADD(m, *log) = (sighting){.low = a.stride, .high = a.count, .role = ROLE_SWEPT};
    *ARRAY_ADD(m, *log) = (sighting){.low = (int64_t)a.gain, .role = ROLE_SWEPT};
}

// Notes its operands, runs it, and gives what its step does.
const instruction *pcf_watch_step(machine *m, sightings *log, const instruction *in);

static inline bool has_moved(const sighting *a, const sighting *b) {
    return a->low != b->low || a->high != b->high;
}

#endif
