// Values: what registers and memory hold when a word of public bits will not do.
//
// A value stands for a mathematical integer, with no width of its own, and has a public range. A
// register of width w holds it modulo 2^w, and it always fits w bits, either as signed or as
// unsigned. So most casts pass a value on untouched, with its range and any unreduced sum.
//
// Values are counted references. Functions borrow their arguments and return temporaries, which
// live until the instruction (or an enclosing scope) ends; whoever stores one retains it.
#ifndef PCF_INTERPRETER_VALUES_VALUE_H
#define PCF_INTERPRETER_VALUES_VALUE_H

#include "interpreter/base/heap.h"
#include "interpreter/gadgets/gadgets.h"
#include "interpreter/values/range.h"

#include <assert.h>
#include <string.h>

typedef enum value_kind {
    VALUE_SCRATCH, // a buffer, or bits that are still being filled in
    VALUE_BITS,
    // Not yet reduced to bits: see sum.c and shares.h.
    VALUE_SUM,
    VALUE_PRODUCT,
    VALUE_SHARES,
    // From here on they are opaque: each is a number only as the table of kinds says.
    VALUE_REGION,  // of a public pointer
    VALUE_POINTER, // a secret choice of addresses
    VALUE_KINDS
} value_kind;

typedef struct value {
    union {
        range range;
        struct value *next_free;
    };
    uint32_t references;
    uint8_t kind, size_class;
    bool is_public;
    uint8_t rank;               // see sum_tree.c
    _Alignas(8) pcf_bit bits[]; // the last repeats for ever; other kinds keep their own data here
} value;

// The contents of a register: a public word, zero above its width, unless there is a value. Only a
// public pointer has both.
typedef struct datum {
    uint64_t word;
    value *value;
} datum;

// Lifetimes

void pcf_value_destroy(machine *m, value *v);

static inline value *retain(value *v) {
    assert(!v || v->references > 0);
    if (v) v->references++;
    return v;
}

static inline void release(machine *m, value *v) {
    assert(!v || v->references > 0);
    if (v && --v->references == 0) pcf_value_destroy(m, v);
}

// Stores `d` in a place that owns its value.
static inline void assign(machine *m, datum *place, datum d) {
    value *old = place->value;
    retain(d.value);
    *place = d;
    release(m, old);
}

static inline void assign_value(machine *m, value **place, value *v) {
    value *old = *place;
    *place = retain(v);
    release(m, old);
}

// Making values

// Trims the bits, and lets the range and the public bits tighten each other.
value *pcf_seal(value *v);

// The same for bits that are all new wires.
static inline value *seal_new_wires(value *v) {
    if (!spans_its_bits(v->range)) return pcf_seal(v);
    v->bits[v->range.count - 1] = 0;
    v->kind = VALUE_BITS;
    return v;
}

value *pcf_integer(machine *m, int64_t number);
value *pcf_value_of_bits(machine *m, const pcf_bit *bits, uint32_t width, bool is_signed);

// As signed if the top bits repeat, since that is shorter.
datum pcf_datum_of_bits(machine *m, const pcf_bit *bits, uint32_t width);

static inline datum word_datum(uint64_t word) {
    return (datum){word, NULL};
}

static inline datum value_datum(value *v) {
    return (datum){0, v};
}

datum pcf_flag(machine *m, pcf_bit bit);

// The low 64 bits of a public value.
uint64_t pcf_public_word(const value *v);

// For a register of `width` bits, which `v` fits.
static inline datum datum_of(value *v, uint32_t width) {
    if (v->is_public && width <= 64) return word_datum(pcf_public_word(v) & low_mask(width));
    return value_datum(v);
}

// Reading values. These take `d` modulo 2^width, where `d` has at least that width. Those that
// return a value may give an unreduced sum.

typedef enum reading { AS_UNSIGNED, AS_SIGNED, AS_EITHER } reading;

static inline bool reads_as(range r, uint32_t width, reading as) {
    return as == AS_SIGNED ? r.count <= width
                           : range_width(r) <= width && (as == AS_EITHER || r.low >= 0);
}

static inline bool is_unreduced(const value *v) {
    return v->kind >= VALUE_SUM && v->kind <= VALUE_SHARES;
}

static inline bool is_opaque(datum d) {
    return d.value && d.value->kind >= VALUE_REGION;
}

value *pcf_reread(machine *m, datum d, uint32_t width, reading as);

static inline value *read_as(machine *m, datum d, uint32_t width, reading as) {
    return d.value && reads_as(d.value->range, width, as) ? d.value : pcf_reread(m, d, width, as);
}

static inline value *as_unsigned(machine *m, datum d, uint32_t width) {
    return read_as(m, d, width, AS_UNSIGNED);
}

static inline value *as_signed(machine *m, datum d, uint32_t width) {
    return read_as(m, d, width, AS_SIGNED);
}

static inline value *as_either(machine *m, datum d, uint32_t width) {
    return read_as(m, d, width, AS_EITHER);
}

pcf_bit pcf_bit_of(machine *m, datum flag);

// Refuses a secret. `what` is the thing that must be public.
uint64_t pcf_require_public(machine *m, datum d, const char *what);

void pcf_copy_bits(machine *m, datum d, uint32_t width, pcf_bit *bits);

// Bits `from` up to `from + width` of a reduced value.
datum pcf_slice(machine *m, const value *v, uint32_t from, uint32_t width);

static inline pcf_number number_of(const value *v) {
    return (pcf_number){v->bits, v->range.count};
}

static inline pcf_bit bit_of(const value *v, uint32_t index) {
    return pcf_number_bit(number_of(v), index);
}

// For counting without PCF_FOLDING: `width` new secret bits that stand in for `d`.
datum pcf_unfolded(machine *m, datum d, uint32_t width);

// True only if they are certainly equal.
static inline bool same_value(const value *a, const value *b) {
    return a == b || (a->bits[0] == b->bits[0] && a->kind == VALUE_BITS && b->kind == VALUE_BITS &&
                      a->range.count == b->range.count &&
                      memcmp(a->bits, b->bits, a->range.count * sizeof *a->bits) == 0);
}

static inline bool same_datum(datum a, datum b) {
    return a.word == b.word &&
           (a.value && b.value ? same_value(a.value, b.value) : a.value == b.value);
}

#endif
