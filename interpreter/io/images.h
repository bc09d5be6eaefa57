// Moves part of an object to the clear bytes that a hosted function works on, and back again as its
// host's secrets. A large part lies in an image, as an input does, and becomes wires only as its
// pages are read. The function then works on that image in place.
//
// Both parties take the same steps and allocate the same. Only the host's bytes mean anything.
#ifndef PCF_INTERPRETER_IO_IMAGES_H
#define PCF_INTERPRETER_IO_IMAGES_H

#include "interpreter/io/inputs.h"

typedef struct clear_part {
    uint32_t start, end; // in the object
    bool is_written;
    uint32_t word_size; // 1, 2, 4 or 8: of the values that it is likely to hold

    uint8_t *bytes; // from `start`, padded to whole granules
    bool is_copy;
} clear_part;

// Sets `bytes`, to a copy if `is_copy` or if it suits, which it then sets.
// The host must know every number in the part, and each must be reduced.
// The bytes of a pointer are unspecified.
void pcf_open_part(machine *m, object *o, pcf_parties host, clear_part *part);

// If it is written, every byte becomes a secret of the host's. It has safe points.
void pcf_close_part(machine *m, object *o, pcf_parties host, const clear_part *part);

// Makes just these bytes of a copy the host's secrets.
void pcf_store_part(machine *m, object *o, pcf_parties host, clear_part from);

// A value for the low `width` bits of the host's `word`. In the trace it is public.
datum pcf_hosted_word(machine *m, pcf_parties host, uint64_t word, uint32_t width);

// The low 64 bits of a reduced number that a party here knows.
uint64_t pcf_clear_word(const machine *m, const value *v);

void pcf_end_input(machine *m, object *o);

#endif
