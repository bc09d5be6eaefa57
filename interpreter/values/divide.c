// Non-restoring division, one row of adders for each bit of the quotient.
//
// After j bits of the dividend the remainder is below 2^j, so that row works modulo 2^(j+1), and a
// divisor of 2^j or more is simply known not to go in. That halves the rows of an n-bit division,
// to about n^2 / 2 ANDs. The last row is kept, so a quotient and a remainder share one divider.
#include "interpreter/values/divide.h"

#include "interpreter/values/bitwise.h"
#include "interpreter/values/multiply.h"
#include "interpreter/values/pool.h"
#include "interpreter/values/quotient_length.h"
#include "interpreter/values/select.h"
#include "interpreter/values/sum.h"
#include "interpreter/values/wide.h"
#include "interpreter/wires/known.h"
#include "interpreter/wires/numbers.h"
#include "interpreter/wires/tally.h"

#include <string.h>

static pcf_bit sign_of(const value *v) {
    return v->bits[v->range.count - 1];
}

// `r` is the range of the result.
static value *negate_if(machine *m, value *v, pcf_bit condition, range r) {
    if (condition == 0) return v;
    uint32_t width = range_width(r);
    pcf_bit zero = 0;
    value *result = new_value(m, r);
    pcf_add_or_subtract_bits(m, repeated(&zero), number_of(v), condition, width, result->bits);
    return pcf_seal(result);
}

static value *absolute(machine *m, value *v) {
    range r = v->range;
    r = is_bounded(r) ? range_between(r.high < 0 ? -r.high : 0, MAX(-r.low, r.high))
                      : range_of_width(r.count, false);
    return negate_if(m, v, sign_of(v), r);
}

static value *with_sign(machine *m, value *size, pcf_bit sign) {
    range r = size->range;
    r = is_bounded(r) ? range_between(-r.high, sign == 1 ? -r.low : r.high)
                      : range_of_width(r.count, true);
    return negate_if(m, size, sign, r);
}

// How many bits a value certainly has.
static uint32_t least_length(const value *v) {
    uint32_t length = v->range.count;
    while (length > 0 && v->bits[length - 1] != 1) length--;
    return MAX(length, bit_length((uint64_t)v->range.low));
}

static range quotient_range(range a, range b, uint32_t width) {
    if (!is_bounded(a) || !is_bounded(b) || b.low == 0) return range_of_width(width, false);
    return range_between(a.low / b.high, a.high / b.low);
}

// The divisor cannot go into the dividend's top `skipped` bits, so they need no rows.
typedef struct divider {
    const value *a, *b;
    uint32_t a_width, b_width, skipped, rows;
} divider;

// Sets rows + 1 bits of `quotient`, and b_width + 1 of `partial`. Both start as lasting zeros. The
// bit after `partial` says whether the divisor is over 1, unless rows are skipped.
static void run_rows(machine *m, const divider *d, pcf_bit *quotient, pcf_bit *partial) {
    // is_above[k]: the divisor is at least 2^k.
    pcf_bit *is_above = lasting_bits(m, d->b_width + 1);
    for (uint32_t k = d->b_width; k-- > d->skipped + 1;)
        is_above[k] = or_gate(m, is_above[k + 1], d->b->bits[k]);
    partial[d->b_width + 1] = is_above[1];

    pcf_bit *doubled = scratch(m, (d->b_width + 1) * sizeof *doubled);
    for (uint32_t i = 0; i < d->skipped; i++) partial[i] = d->a->bits[d->rows + i];
    quotient[d->rows] = 1; // the first row subtracts
    for (uint32_t row = d->rows; row-- > 0;) {
        uint32_t top = MIN(d->a_width - row, d->b_width);
        size_t scope = open_scope(m);
        doubled[0] = d->a->bits[row];
        memcpy(doubled + 1, partial, top * sizeof *doubled);
        pcf_add_or_subtract_bits(m, (pcf_number){doubled, top + 1}, number_of(d->b),
                                 quotient[row + 1], top + 1, partial);
        quotient[row] = or_gate(m, partial[top], is_above[top]) ^ 1;
        close_scope(m, scope);
    }
}

// Counting need not walk the rows of a division whose shape it has met: the costs and the shape
// of the results will be the same. `bits` holds the operands, and has room for the results.
static void count_rows(machine *m, const divider *d, pcf_bit *bits, uint32_t operand_count,
                       uint32_t count) {
    pcf_bit *shape = scratch(m, count * sizeof *shape),
            *inputs = scratch(m, count * sizeof *inputs);
    uint32_t input_count = pcf_find_shape(m, bits, operand_count, shape, inputs);
    sharing *s = &pool_of(m)->sharing;
    for (const counted_division *c = s->counted; c < s->counted + RECENT_DIVISIONS; c++) {
        if (c->a_width != d->a_width || c->b_width != d->b_width || c->skipped != d->skipped ||
            memcmp(c->shape->bits, shape, operand_count * sizeof *shape) != 0)
            continue;
        count_gates(m, c->and_gates, c->xor_gates);
        pcf_new_wires(m, inputs + input_count, c->wire_count - input_count,
                      pcf_origin_of(m, bits, operand_count));
        for (uint32_t i = operand_count; i < count; i++) {
            pcf_bit place = c->shape->bits[i];
            bits[i] =
                pcf_bit_is_public(place) ? place : inputs[pcf_bit_wire(place) - 1] ^ (place & 1);
        }
        return;
    }
    pcf_costs before = emitter_of(m)->costs;
    run_rows(m, d, bits + operand_count, bits + operand_count + d->rows + 1);
    counted_division *c = &s->counted[s->next_counted++ % RECENT_DIVISIONS];
    assign_value(m, &c->shape, scratch_value(m, count * sizeof *shape));
    *c = (counted_division){d->a_width,
                            d->b_width,
                            d->skipped,
                            pcf_find_shape(m, bits, count, c->shape->bits, inputs),
                            c->shape,
                            emitter_of(m)->costs.and_gates - before.and_gates,
                            emitter_of(m)->costs.xor_gates - before.xor_gates};
}

// Deep rows make no choices, and their results all get one stage. So skipping them changes nothing.
static void divide_jointly(machine *m, const divider *d, pcf_bit *bits, uint32_t operand_count,
                           uint32_t count) {
    pcf_bit *results = bits + operand_count;
    pcf_hide_knowledge(m, bits, operand_count);
    // The choice of a shallow adder follows who knows its operands, which a shape does not show.
    if (emitter_of(m)->shares_wires || !pcf_allow_skip(m) || emitter_of(m)->backend)
        run_rows(m, d, results, results + d->rows + 1);
    else
        count_rows(m, d, bits, operand_count, count);
    pcf_show_knowledge(m, bits, operand_count);
    pcf_delay_wires(m, results, count - operand_count, pcf_stage_of(m, bits, operand_count));
}

// The quotient has at most `length` bits.
static void divide_unsigned(machine *m, value *a, value *b, uint32_t length, division *out) {
    divider d = {a, b, range_width(a->range), range_width(b->range), 0, 0};
    uint32_t certain = least_length(b);
    d.skipped = MIN(certain > 0 ? certain - 1 : 0, d.a_width);
    if (length < d.a_width - d.skipped) d.skipped = MIN(d.a_width - length, d.b_width);
    d.rows = d.a_width - d.skipped;

    uint32_t operand_count = d.a_width + d.b_width, count = operand_count + d.rows + d.b_width + 3;
    pcf_bit *bits = lasting_bits(m, count);
    pcf_bit *quotient = bits + operand_count, *partial = quotient + d.rows + 1;
    memcpy(bits, a->bits, d.a_width * sizeof *bits);
    memcpy(bits + d.a_width, b->bits, d.b_width * sizeof *bits);
    if (emitter_of(m)->mode != WORK_GATES && knowers_of(m, bits, operand_count))
        run_rows(m, &d, quotient, partial);
    else
        divide_jointly(m, &d, bits, operand_count, count);

    value *q = new_value(m, range_within(quotient_range(a->range, b->range, d.rows), d.rows));
    for (uint32_t i = 0; i < range_width(q->range); i++) q->bits[i] = quotient[i];
    assign_value(m, &out->unsigned_quotient, pcf_seal(q));
    out->remainder_width = MIN(d.a_width, d.b_width);
    assign_value(m, &out->partial_remainder,
                 pcf_value_of_bits(m, partial, out->remainder_width, false));
    out->is_short = quotient[0] ^ 1;
    // The rows have done nearly all the work of testing the divisor.
    if (certain == 0 && d.skipped == 0 && !pcf_recent_zero_test(m, out->divisor))
        pcf_remember_zero_test(m, out->divisor, or_gate(m, partial[d.b_width + 1], b->bits[0]) ^ 1);
}

static value *product_within(machine *m, value *a, value *b, uint32_t width) {
    return as_unsigned(m, value_datum(pcf_multiply(m, a, b, width)), width);
}

// a - estimate * b, which is known to fit in `width` bits.
static value *rest_after(machine *m, value *a, value *estimate, value *b, uint32_t width) {
    value *taken = product_within(m, as_unsigned(m, value_datum(estimate), width), b, width);
    value *rest = pcf_sum(m, as_unsigned(m, value_datum(a), width), 1, taken, -1, width);
    return reduce(m, as_unsigned(m, value_datum(rest), width));
}

static void set_quotient(machine *m, value *estimate, value *shortfall, uint32_t width,
                         division *out) {
    value *quotient = pcf_sum(m, estimate, 1, shortfall, 1, width);
    assign_value(m, &out->unsigned_quotient, as_unsigned(m, value_datum(quotient), width));
}

// Barrett's reduction (CRYPTO 1986). Two products with public numbers find a quotient that is short
// by at most two, and the rows finish the job.
static void divide_by_reciprocal(machine *m, value *a, value *b, division *out) {
    uint32_t a_width = range_width(a->range), b_width = range_width(b->range);
    uint32_t rows = a_width - b_width + 1;
    value *power = pcf_public_shift_left(m, pcf_integer(m, 1), a_width, a_width + 1);
    value *reciprocal = NULL, *unused = NULL;
    pcf_public_division(m, power, b, &reciprocal, &unused);
    value *top = pcf_public_shift_right(m, a, b_width - 1);
    value *estimate = pcf_public_shift_right(m, product_within(m, top, reciprocal, 2 * rows), rows);
    divide_unsigned(m, rest_after(m, a, estimate, b, b_width + 2), b, UINT32_MAX, out);
    set_quotient(m, estimate, out->unsigned_quotient, rows, out);
}

// A divisor that is short, or nearly as long as the dividend, makes the rows cheaper.
static bool suits_reciprocal(const value *a, const value *b) {
    uint32_t a_width = range_width(a->range), b_width = range_width(b->range);
    return b->is_public && b_width >= 20 && 4 * b_width >= a_width && a_width >= b_width + 5;
}

// The record of a secret divisor that has come back often enough to pay for its reciprocal, or else
// null. With other widths, the products would take over half as many ANDs again as the rows.
static wide_divisor *repeated_divisor(machine *m, const value *a, value *b) {
    enum { LEAST_WIDTH = 128, USES_WITHOUT_RECIPROCAL = 3 };
    uint32_t a_width = range_width(a->range), b_width = range_width(b->range);
    if (!emitter_of(m)->shares_wires || b->is_public || b_width < LEAST_WIDTH ||
        a_width < b_width + LEAST_WIDTH || a_width > 2 * b_width + 1)
        return NULL;
    sharing *s = &pool_of(m)->sharing;
    for (wide_divisor *w = s->divisors; w < s->divisors + RECENT_DIVISIONS; w++)
        if (w->divisor && same_value(w->divisor, b))
            return w->uses++ < USES_WITHOUT_RECIPROCAL ? NULL : w;
    wide_divisor *w = &s->divisors[s->next_divisor++ % RECENT_DIVISIONS];
    assign_value(m, &w->divisor, b);
    w->uses = 1;
    w->width = 0;
    return NULL;
}

// The rows are an adder deep each, and a product is little deeper than one. With the whole dividend
// in the product, the quotient is short by at most one.
static void divide_shallowly(machine *m, value *a, wide_divisor *w, division *out) {
    value *b = w->divisor;
    uint32_t a_width = range_width(a->range), b_width = range_width(b->range);
    if (w->width < a_width) {
        divide_unsigned(m, as_unsigned(m, value_datum(pcf_integer(m, -1)), a_width), b, UINT32_MAX,
                        out);
        assign_value(m, &w->reciprocal, out->unsigned_quotient);
        w->width = a_width;
    }
    value *reciprocal = pcf_public_shift_right(m, w->reciprocal, w->width - a_width);
    value *estimate =
        pcf_public_shift_right(m, product_within(m, a, reciprocal, 2 * a_width), a_width);
    value *rest = rest_after(m, a, estimate, b, b_width + 1);
    value *excess = reduce(m, pcf_sum(m, rest, 1, b, -1, b_width + 2));
    out->is_short = bit_of(excess, b_width + 1);
    out->remainder_width = b_width;
    assign_value(m, &out->partial_remainder, as_unsigned(m, value_datum(excess), b_width));
    pcf_bit goes_in = out->is_short ^ 1;
    set_quotient(m, estimate, pcf_value_of_bits(m, &goes_in, 1, false), a_width, out);
}

static division *find_division(machine *m, value *a, value *b, uint32_t length) {
    sharing *s = &pool_of(m)->sharing;
    for (int i = 0; i < RECENT_DIVISIONS && uses(m, PCF_SHARING); i++)
        if (s->divisions[i].dividend && same_value(s->divisions[i].dividend, a) &&
            same_value(s->divisions[i].divisor, b))
            return &s->divisions[i];

    division *d = &s->divisions[s->next_division++ % RECENT_DIVISIONS];
    assign_value(m, &d->dividend, a);
    assign_value(m, &d->divisor, b);
    assign_value(m, &d->remainder, NULL);
    value *dividend = absolute(m, a), *divisor = absolute(m, b);
    assign_value(m, &d->unsigned_divisor, divisor);
    wide_divisor *recurring = repeated_divisor(m, dividend, divisor);
    if (recurring) {
        divide_shallowly(m, dividend, recurring, d);
    } else if (dividend->is_public && divisor->is_public) {
        value *quotient = NULL, *remainder = NULL;
        pcf_public_division(m, dividend, divisor, &quotient, &remainder);
        assign_value(m, &d->unsigned_quotient, quotient);
        assign_value(m, &d->partial_remainder, remainder);
        d->is_short = 0;
    } else if (suits_reciprocal(dividend, divisor)) {
        divide_by_reciprocal(m, dividend, divisor, d);
    } else {
        divide_unsigned(m, dividend, divisor, length, d);
    }
    return d;
}

static value *unsigned_remainder(machine *m, const division *d) {
    if (d->is_short == 0) return d->partial_remainder;
    range divisor = d->unsigned_divisor->range;
    range r = range_of_width(d->remainder_width, false);
    if (is_bounded(divisor) && divisor.high <= r.high) r = range_between(0, divisor.high - 1);
    uint32_t width = range_width(r);
    pcf_bit *addend = scratch(m, width * sizeof *addend);
    pcf_and_bits(m, number_of(d->unsigned_divisor), repeated(&d->is_short), 0, width, addend);
    value *remainder = new_value(m, r);
    pcf_add_bits(m, number_of(d->partial_remainder), (pcf_number){addend, width}, 0, 0, width,
                 remainder->bits);
    return pcf_seal(remainder);
}

// The exponent, if `v` is a public power of two; otherwise PCF_NONE.
static uint32_t exponent_of(const value *v) {
    if (!v->is_public || v->range.low < 0 || v->range.count < 2) return PCF_NONE;
    for (uint32_t i = 0; i + 2 < v->range.count; i++)
        if (v->bits[i] != 0) return PCF_NONE;
    return v->range.count - 2;
}

// A shift rounds down, so a negative dividend is first raised by the divisor less one.
static value *divide_by_power(machine *m, value *a, uint32_t exponent, bool wants_remainder) {
    if (exponent == 0) return wants_remainder ? pcf_integer(m, 0) : a;
    value *bias = new_value(m, range_of_width(exponent, false));
    for (uint32_t i = 0; i < exponent; i++) bias->bits[i] = sign_of(a);
    pcf_seal(bias);
    if (!wants_remainder) {
        value *raised = pcf_sum(m, a, 1, bias, 1, MAX(a->range.count, exponent + 1) + 1);
        return pcf_public_shift_right(m, raised, exponent);
    }
    value *low = as_unsigned(m, value_datum(a), exponent);
    value *remainder = new_value(m, range_of_width(exponent + 1, true));
    memcpy(remainder->bits, low->bits, low->range.count * sizeof(pcf_bit));
    for (uint32_t i = low->range.count; i < exponent; i++) remainder->bits[i] = 0;
    // The low bits are right as they are; the result is negative unless they are all zero.
    pcf_bit is_negative = sign_of(a);
    if (is_negative != 0)
        is_negative =
            pcf_and(m, is_negative, pcf_equal(m, value_datum(low), word_datum(0), exponent) ^ 1);
    remainder->bits[exponent] = is_negative;
    pcf_seal(remainder);
    return same_value(remainder, low) ? low : remainder;
}

value *pcf_divide(machine *m, value *a, value *b, bool wants_remainder) {
    const uint32_t length = pcf_quotient_length(m, a, reduce(m, b));
    reduce(m, a);
    if (range_width(a->range) == 0 || range_width(b->range) == 0) return pcf_integer(m, 0);
    uint32_t exponent = exponent_of(b);
    if (exponent != PCF_NONE) return divide_by_power(m, a, exponent, wants_remainder);
    if (length == 0 || (a->range.low >= 0 && a->range.high < b->range.low))
        return wants_remainder ? a : pcf_integer(m, 0);

    division *d = find_division(m, a, b, length);
    if (wants_remainder) {
        value *remainder = with_sign(m, hold(m, unsigned_remainder(m, d)), sign_of(a));
        assign_value(m, &d->remainder, remainder);
        return remainder;
    }
    value *size = reduce(m, hold(m, d->unsigned_quotient));
    return with_sign(m, size, pcf_xor(m, sign_of(a), sign_of(b)));
}
