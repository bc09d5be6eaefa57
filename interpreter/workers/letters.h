// Writes and reads what workers send each other.
//
// A value keeps its range and its public bits. A bit that one party knows stays that party's, and
// a joint one goes as XOR shares: Alice draws hers, and Bob's is opened to him. A sum of products
// goes as its additive shares. Each party's letter holds only its own side.
#ifndef PCF_INTERPRETER_WORKERS_LETTERS_H
#define PCF_INTERPRETER_WORKERS_LETTERS_H

#include "interpreter/memory/tracking.h"
#include "interpreter/workers/crew.h"

typedef ARRAY(uint8_t) draft;

typedef struct draft_place {
    draft *draft;
    size_t at;
    uint32_t sum; // if it is for additive shares
} draft_place;

// Zeroed but for the first three, it is ready.
typedef struct writer {
    draft *draft; // may be changed, but none may move before pcf_end_writing
    // Told of each live object that a pointer leads to.
    void (*on_pointer)(machine *m, void *context, const object *o);
    void *context;

    // The joint bits, and the sums, whose shares are still to be filled in.
    value *joint;
    ARRAY(draft_place) places, sums;
} writer;

void pcf_put(machine *m, writer *w, const void *bytes, size_t size);
#define PUT(m, w, item) pcf_put(m, w, &(item), sizeof(item))

// These two have safe points. They reduce what they write, or turn it to shares.
void pcf_put_datum(machine *m, writer *w, datum d);
void pcf_put_memory(machine *m, writer *w, object *o, byte_run run);

// Putting a sum settles every product that waits. Call this first on all that is to be put, so that
// a matrix goes in one piece.
void pcf_ready_sums(machine *m, object *o, byte_run run);

void pcf_put_exposure(machine *m, writer *w, const object *o);
void pcf_end_writing(machine *m, writer *w);

// None of its functions has a safe point, unless it `collects`.
typedef struct reader {
    const uint8_t *next, *end;
    bool collects;
} reader;

static inline reader reader_of(pcf_letter letter) {
    return (reader){letter.bytes, letter.bytes + letter.size, false};
}

_Noreturn void pcf_refuse_letter(machine *m);

static inline void check_letter(machine *m, bool holds) {
    if (!holds) pcf_refuse_letter(m);
}

const uint8_t *pcf_skip(machine *m, reader *r, size_t size);
#define TAKE(m, r, item) memcpy(&(item), pcf_skip(m, r, sizeof(item)), sizeof(item))

// A pointer to an object that does not exist here dangles.
datum pcf_take_datum(machine *m, reader *r);
void pcf_take_memory(machine *m, reader *r, object *o, byte_run run);

// Adds to what the object has exposed.
void pcf_take_exposure(machine *m, reader *r, object *o);

#endif
