// Secret pointers. One is a public list of targets, of which secret guards choose exactly one, so
// an access touches only the elements that the pointer can reach. As a number it is the same 64
// bits that a public pointer would be.
#ifndef PCF_INTERPRETER_MEMORY_POINTER_H
#define PCF_INTERPRETER_MEMORY_POINTER_H

#include "interpreter/memory/target.h"

// Its value is public if no secret went into it, and it is only too far out to be a word.
typedef struct pointer {
    value *number;     // once it has been needed
    pcf_bit strayed;   // whether an index has left its row or its member, so that any access faults
    pcf_bit is_at_end; // of a row, so that an access faults unless a step comes first
    size_t target_count;
    target targets[];
} pointer;

static inline pointer *pointer_of(const value *v) {
    return (pointer *)v->bits;
}

#define FOR_TARGETS(t, p)                                                                          \
    for (__typeof__ (&(p)->targets[0])(t) = (p)->targets; (t) < (p)->targets + (p)->target_count;  \
         (t)++)

// An unfinished pointer, with room for so many targets.
value *pcf_new_pointer(machine *m, size_t capacity);

static inline void add_target(value *v, target t) {
    pointer_of(v)->targets[pointer_of(v)->target_count++] = t;
}

// Any 64 bits, as an unfinished pointer. A plain number is a target with no root.
value *pcf_targets(machine *m, datum d);

// Lets it own its targets, and outlast a safe point.
value *pcf_seal_pointer(value *v);

// The same, but gives a word if one will do.
datum pcf_finish_pointer(machine *m, value *v);

// A finished pointer is listed by each tenant that it leads to and that has room, so that fusion
// can find it. Whatever changes its roots must take it off those lists first.
enum { MOST_REFERRERS = 32 };
void pcf_list_referrer(machine *m, value *v);
void pcf_unlist_referrer(machine *m, const value *v);

void pcf_pointer_release(machine *m, value *v);
void pcf_pointer_mark(machine *m, const value *v);

#endif
