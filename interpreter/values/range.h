// Ranges: what is publicly known of integers.
#ifndef PCF_INTERPRETER_VALUES_RANGE_H
#define PCF_INTERPRETER_VALUES_RANGE_H

#include "interpreter/base/integers.h"

enum { MAX_BOUNDED_COUNT = 63 };

// Above MAX_BOUNDED_COUNT bits only the sign is
// tracked: `high` is INT64_MAX, and `low` is 0 or INT64_MIN.
typedef struct range {
    int64_t low, high;
    uint32_t count; // bits in two's complement, with the sign
} range;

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

// Whether it has no negative number, and fixes none of its bits.
static inline bool spans_its_bits(range r) {
    return r.low >= 0 && r.count > 1 && (uint64_t)(r.low ^ r.high) >> MIN(r.count - 2, 62) != 0;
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

#endif
