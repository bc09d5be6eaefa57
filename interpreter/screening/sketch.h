// What one party can know of memory. Whatever it has no room for becomes unknown, so nothing fails.
#ifndef PCF_INTERPRETER_SCREENING_SKETCH_H
#define PCF_INTERPRETER_SCREENING_SKETCH_H

#include "interpreter/screening/fact.h"

typedef struct sketched_object {
    uint8_t *bytes;
    uint8_t *marks; // for each byte, or null while they all have `mark`
    fact *pointers; // for each eight bytes, or null
    uint32_t size;
    uint32_t next_free;
    uint8_t mark;
    bool is_live, is_constant;
    bool has_size;
    bool has_escaped;       // so an unknown value may point to it
    bool leaks;             // so whatever it points to has escaped
    uint64_t born, changed; // by the clock
} sketched_object;

// Starts as zeros, but for `room` and `is_even`.
typedef struct sketch {
    sketched_object *objects; // from 1
    uint32_t count, capacity, first_free;
    uint64_t room; // in bytes
    uint64_t clock;
    // While a path may not be the real one, its writes to older objects may not have happened.
    uint64_t doubted_before;
    bool have_all_escaped;
    bool is_even;  // whether a fact is known must not depend on a secret
    uint64_t work; // in words moved
} sketch;

// Gives a pointer to zeros, or to unknown bytes if `mark` says so or `size` is no number.
fact pcf_sketch_add(sketch *s, fact size, unsigned mark);
void pcf_sketch_end(sketch *s, uint32_t object);
void pcf_sketch_free(sketch *s);

fact pcf_sketch_load(sketch *s, fact address, uint32_t width);
void pcf_sketch_store(sketch *s, fact address, fact stored, uint32_t width);
void pcf_sketch_copy(sketch *s, fact to, fact from, fact size);
void pcf_sketch_fill(sketch *s, fact to, fact byte, fact size);

// Must be told of every pointer that goes into an unknown value with no object.
void pcf_sketch_escape(sketch *s, fact pointer);

// As pcf_either_fact, and tells of that.
fact pcf_sketch_either(sketch *s, fact a, fact b);

// Makes unknown all that a pointer may reach.
void pcf_sketch_forget(sketch *s, fact pointer, unsigned marks);

// The bytes from a pointer to the end of its object, or of its part.
fact pcf_sketch_extent(const sketch *s, fact pointer, bool is_of_part);

// Whether an object that existed at that time has changed since.
bool pcf_sketch_has_changed(sketch *s, uint64_t time);

#endif
