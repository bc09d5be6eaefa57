// Public pointers. One is its address, as a word, together with a region: a value that says which
// object the program derived it from, and which part of that a secret index may reach. Steps change
// only the word, so they are exact, and can never lead into another object.
#ifndef PCF_INTERPRETER_MEMORY_REGION_H
#define PCF_INTERPRETER_MEMORY_REGION_H

#include "interpreter/values/value.h"

// The parts of its object that a pointer was taken from. A size of 0 means none.
typedef struct confines {
    int64_t member_start; // in the object
    uint32_t member_size; // of an array member, which secret indexes and strings stay within
    uint32_t row_size;    // of the rows that strings stay within
    uint32_t row_phase;   // the least start of a row, from that of the member
    bool is_in_larger;    // the member is known not to be the whole of its struct
} confines;

static inline bool same_confines(confines a, confines b) {
    return a.member_start == b.member_start && a.member_size == b.member_size &&
           a.row_size == b.row_size && a.row_phase == b.row_phase &&
           a.is_in_larger == b.is_in_larger;
}

typedef struct region {
    uint64_t origin; // the address of the object's first byte
    uint64_t serial;
    uint32_t object;
    bool is_on_heap;
    value *root; // the region of the whole object, which may be this one
    confines confines;
} region;

static inline bool is_region(const value *v) {
    return v && v->kind == VALUE_REGION;
}

static inline region *region_of(const value *v) {
    return (region *)v->bits;
}

// Whether the word is all that there is to know of the number.
static inline bool is_word(datum d) {
    return !d.value || d.value->kind == VALUE_REGION;
}

static inline bool is_pointer(datum d) {
    return d.value && (d.value->kind == VALUE_REGION || d.value->kind == VALUE_POINTER);
}

// Too wide ever to read as a number.
static inline range pointer_range(void) {
    return range_of_width(2 * PCF_MAX_WIDTH, true);
}

// These return temporaries.
value *pcf_root_region(machine *m, uint64_t origin, uint64_t serial, bool is_on_heap);
value *pcf_confined_region(machine *m, value *root, confines within);
value *pcf_dangling_root(machine *m); // of no object, as if that had been freed

void pcf_region_release(machine *m, value *v);

#endif
