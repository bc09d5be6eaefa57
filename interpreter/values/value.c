// Making values, and reading them at a width and a signedness.
#include "interpreter/values/value.h"

#include "interpreter/values/pool.h"
#include "interpreter/values/sum.h"
#include "interpreter/wires/numbers.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static uint32_t trimmed_count(const pcf_bit *bits, uint32_t count) {
    while (count > 1 && bits[count - 1] == bits[count - 2]) count--;
    return count;
}

static value *seal_unbounded(value *v, uint32_t count) {
    bool may_be_negative = v->bits[count - 1] != 0;
    v->range = range_of_width(count - !may_be_negative, may_be_negative);
    v->is_public = true;
    for (uint32_t i = 0; i < count && v->is_public; i++)
        v->is_public = pcf_bit_is_public(v->bits[i]);
    return v;
}

// Whether the bits are all secret and the range spans them, so that neither can tighten the other.
static inline bool is_unknown(const value *v) {
    return spans_its_bits(v->range) && are_secret(v->bits, v->range.count - 1);
}

value *pcf_seal(value *v) {
    pcf_bit *bits = v->bits;
    assert(v->range.low <= v->range.high && v->range.count <= size_class_bits(v->size_class));
    v->kind = VALUE_BITS;
    if (v->range.low >= 0) bits[v->range.count - 1] = 0;
    if (is_unknown(v)) return v;
    uint32_t count = trimmed_count(bits, v->range.count);
    if (count > MAX_BOUNDED_COUNT) return seal_unbounded(v, count);

    uint64_t ones = 0, zeros = 0;
#pragma GCC unroll 1
    for (uint32_t i = 0; i < count; i += LANES) { // a value's room is a multiple of that
        ones |= (uint64_t)zero_lanes(load_lanes(bits + i) ^ 1) << i;
        zeros |= (uint64_t)zero_lanes(load_lanes(bits + i)) << i;
    }
    uint64_t sign = UINT64_C(1) << count >> 1;
    int64_t least = sign_extend(ones | (sign & ~zeros), count);
    int64_t most = sign_extend(~zeros & ~(sign & ~ones), count);
    int64_t low = MAX(least, v->range.low), high = MIN(most, v->range.high);
    if (low > high) { // only the unspecified result of a fault contradicts its range
        low = least;
        high = most;
    }
    if (low != least || high != most) {
        for (uint32_t i = bit_length((uint64_t)(low ^ high)); i < count; i++)
            bits[i] = (pcf_bit)((uint64_t)low >> i & 1);
        uint32_t needed = MAX(signed_length(low), signed_length(high));
        count = MIN(count, needed);
    }
    v->range = (range){low, high, count};
    v->is_public = low == high;
    return v;
}

static value *constant_value(machine *m, uint64_t word, range r) {
    value *v = new_value(m, r);
    for (uint32_t i = 0; i < r.count; i++) v->bits[i] = i < 64 ? (pcf_bit)(word >> i & 1) : 0;
    v->kind = VALUE_BITS;
    v->is_public = true;
    return v;
}

value *pcf_integer(machine *m, int64_t number) {
    if (number < -1 || number >= SMALL_CONSTANTS - 1)
        return constant_value(m, (uint64_t)number, range_between(number, number));
    value **known = &pool_of(m)->small_constants[number + 1];
    if (!*known)
        *known = retain(constant_value(m, (uint64_t)number, range_between(number, number)));
    return *known;
}

value *pcf_value_of_bits(machine *m, const pcf_bit *bits, uint32_t width, bool is_signed) {
    while (!is_signed && width > 1 && bits[width - 1] == 0) width--;
    value *v = new_value(m, range_of_width(width, is_signed));
    copy_items(v->bits, bits, width);
    return pcf_seal(v);
}

datum pcf_flag(machine *m, pcf_bit bit) {
    if (pcf_bit_is_public(bit)) return word_datum(bit);
    value *v = new_value(m, (range){0, 1, 2});
    v->bits[0] = bit;
    v->bits[1] = 0;
    v->kind = VALUE_BITS;
    return value_datum(v);
}

datum pcf_datum_of_bits(machine *m, const pcf_bit *bits, uint32_t width) {
    if (width == 1) return pcf_flag(m, bits[0]);
    bool is_signed = bits[width - 1] == bits[width - 2];
    return datum_of(pcf_value_of_bits(m, bits, width, is_signed), width);
}

uint64_t pcf_public_word(const value *v) {
    if (is_bounded(v->range)) return (uint64_t)v->range.low;
    uint64_t word = 0;
    for (uint32_t i = 0; i < 64; i++) word |= (uint64_t)bit_of(v, i) << i;
    return word;
}

static value *word_value(machine *m, uint64_t word, uint32_t width, bool is_signed) {
    if (is_signed && width <= 64) return pcf_integer(m, sign_extend(word, width));
    word &= low_mask(width);
    if (word <= INT64_MAX) return pcf_integer(m, (int64_t)word);
    return constant_value(m, word, range_of_width(64, false));
}

// Where the whole of a range moves by one multiple of 2^width, it survives the wrap.
static range wrapped_range(range r, uint32_t width, bool is_signed) {
    range all = range_of_width(width, is_signed);
    if (!is_bounded(r) || !is_bounded(all)) return all;
    int64_t low = is_signed ? sign_extend((uint64_t)r.low, width)
                            : (int64_t)((uint64_t)r.low & low_mask(width));
    int128 high = (int128)low + r.high - r.low;
    return high <= all.high ? range_between(low, high) : all;
}

static value *wrap(machine *m, value *v, uint32_t width, bool is_signed) {
    if (is_unreduced(v) && !is_signed) return pcf_sum_wrapped(m, v, width);
    reduce(m, v);
    value *wrapped = new_value(m, wrapped_range(v->range, width, is_signed));
    copy_number(wrapped->bits, number_of(v), 0, range_width(wrapped->range));
    return pcf_seal(wrapped);
}

static value *integer_of(machine *m, datum d) {
    return is_opaque(d) ? operations_of(m, d.value)->number(m, d) : d.value;
}

value *pcf_reread(machine *m, datum d, uint32_t width, reading as) {
    if (!d.value)
        return word_value(m, d.word, width, as == AS_SIGNED || (as == AS_EITHER && width > 1));
    value *v = integer_of(m, d);
    return reads_as(v->range, width, as) ? v : wrap(m, v, width, as == AS_SIGNED);
}

pcf_bit pcf_bit_of(machine *m, datum flag) {
    return flag.value ? reduce(m, flag.value)->bits[0] : (pcf_bit)flag.word;
}

uint64_t pcf_require_public(machine *m, datum d, const char *what) {
    if (!d.value) return d.word;
    const value *v = reduce(m, as_unsigned(m, d, 64));
    if (v->is_public) return pcf_public_word(v);
    char problem[128];
    (void)snprintf(problem, sizeof problem, "%s must be public", what);
    pcf_refuse_secret(m, pcf_origin_of(m, v->bits, v->range.count), problem,
                      "work it out from public inputs, or pass it through pcf_reveal");
}

void pcf_copy_bits(machine *m, datum d, uint32_t width, pcf_bit *bits) {
    if (!d.value) {
        for (uint32_t i = 0; i < width; i++) bits[i] = i < 64 ? (pcf_bit)(d.word >> i & 1) : 0;
        return;
    }
    copy_number(bits, number_of(reduce(m, integer_of(m, d))), 0, width);
}

datum pcf_slice(machine *m, const value *v, uint32_t from, uint32_t width) {
    bool is_signed = from + width >= v->range.count && width > 1;
    value *slice = new_value(m, range_of_width(width, is_signed));
    copy_number(slice->bits, number_of(v), from, width);
    return datum_of(pcf_seal(slice), width);
}

datum pcf_unfolded(machine *m, datum d, uint32_t width) {
    if (d.value) reduce(m, d.value); // its own gates still count
    value *v = new_value(m, range_of_width(width, false));
    pcf_new_wires(m, v->bits, width, ORIGIN_UNKNOWN);
    return value_datum(pcf_seal(v));
}
