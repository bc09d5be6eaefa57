// Values: what registers and memory hold when a word of public bits will not do.
//
// A value stands for a mathematical integer, with no width of its own, and has a public range. A
// register of width w holds it modulo 2^w, and it always fits w bits, either as signed or as
// unsigned. So most casts pass a value on untouched, with its range and any unreduced sum.
//
// Values are counted references. Functions borrow their arguments and return temporaries, which
// live until the instruction (or an enclosing scope) ends; whoever stores one retains it.
#ifndef PCF_INTERPRETER_VALUE_H
#define PCF_INTERPRETER_VALUE_H

#include "interpreter/gadgets/gadgets.h"
#include "interpreter/heap.h"
#include "interpreter/integers.h"
#include "interpreter/lanes.h"

enum {
    MAX_BOUNDED_COUNT = 63,
    SIZE_CLASSES = 30,
    SMALL_CONSTANTS = 257, // -1 to 255
};

// What is publicly known of an integer's size. Above MAX_BOUNDED_COUNT bits only the sign is
// tracked: `high` is INT64_MAX, and `low` is 0 or INT64_MIN.
typedef struct range {
    int64_t low, high;
    uint32_t count; // bits in two's complement, with the sign
} range;

typedef enum value_kind {
    VALUE_SCRATCH, // a buffer, or bits that are still being filled in
    VALUE_BITS,
    VALUE_SUM,     // not yet reduced to bits: see sum.c
    VALUE_REGION,  // of a public pointer: see region.h
    VALUE_POINTER, // a secret choice of addresses: see pointer.h
} value_kind;

typedef struct value {
    union {
        range range;
        struct value *next_free;
    };
    uint32_t references;
    uint8_t kind, size_class;
    bool is_public;
    _Alignas(8) pcf_bit bits[]; // the last repeats for ever; other kinds keep their own data here
} value;

// The contents of a register: a public word, zero above its width, unless there is a value. Only a
// public pointer has both.
typedef struct datum {
    uint64_t word;
    value *value;
} datum;

typedef struct value_pool {
    value *free[64]; // by size class
    struct slab *slabs;
    size_t capacity; // values in all the slabs
    ARRAY(value *) temporaries;
    value *small_constants[SMALL_CONSTANTS];
} value_pool;

// Ranges

static inline bool is_bounded(range r) {
    return r.count <= MAX_BOUNDED_COUNT;
}

// Every integer of `width` bits.
static inline range range_of_width(uint32_t width, bool is_signed) {
    uint32_t count = width + !is_signed;
    if (count > MAX_BOUNDED_COUNT) return (range){is_signed ? INT64_MIN : 0, INT64_MAX, count};
    int64_t high = (int64_t)low_mask(count - 1);
    return (range){is_signed ? ~high : 0, high, count};
}

// The bits that can vary: the sign of a range with no negative number cannot.
static inline uint32_t range_width(range r) {
    return r.count - (r.low >= 0);
}

// What is left of `r` modulo 2^width.
static inline range range_within(range r, uint32_t width) {
    return range_width(r) <= width ? r : range_of_width(width, false);
}

range pcf_wide_range(int128 low, int128 high);

static inline range range_between(int128 low, int128 high) {
    const int64_t limit = INT64_C(1) << (MAX_BOUNDED_COUNT - 1);
    if (low < -limit || high >= limit) return pcf_wide_range(low, high);
    int64_t least = (int64_t)low, most = (int64_t)high;
    return (range){least, most, signed_length((least < 0 ? ~least : 0) | (most < 0 ? 0 : most))};
}

static inline range range_hull(range a, range b) {
    range hull = {MIN(a.low, b.low), MAX(a.high, b.high), MAX(a.count, b.count)};
    return is_bounded(hull) ? hull : range_of_width(hull.count - (hull.low >= 0), hull.low < 0);
}

// Lifetimes

// Classes hold a little over a power of two bits, so that a word and its sign fit.
static inline size_t size_class_bits(uint32_t size_class) {
    return LANES + ((size_t)8 << size_class);
}

static inline uint32_t size_class_for(size_t bits) {
    return bits <= size_class_bits(0) ? 0 : bit_length((bits - LANES - 1) / 8);
}

void pcf_value_destroy(machine *m, value *v);

static inline value *retain(value *v) {
    if (v) v->references++;
    return v;
}

static inline void release(machine *m, value *v) {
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

value *pcf_add_slab(machine *m, uint32_t size_class);
void pcf_values_mark(machine *m);

// Making values

// Trims the bits, and lets the range and the public bits tighten each other.
value *pcf_seal(value *v);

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
