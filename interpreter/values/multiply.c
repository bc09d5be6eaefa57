// Products: by a public word as a term of a sum, by a gadget up to a size, and in parts beyond it.
// One that transfers might do for less waits: see shares.h.
#include "interpreter/values/multiply.h"

#include "interpreter/values/bitwise.h"
#include "interpreter/values/knowledge.h"
#include "interpreter/values/select.h"
#include "interpreter/values/share_plan.h"
#include "interpreter/values/shares.h"
#include "interpreter/values/wide.h"
#include "interpreter/wires/known.h"
#include "interpreter/wires/numbers.h"
#include "interpreter/wires/tally.h"

#include <string.h>

enum {
    MAX_GADGET_COUNT = 1025, // 1,024 bits and a sign
    LEAST_WAITING_ANDS = 4,
};

static range product_range(const value *a, const value *b) {
    range x = a->range, y = b->range;
    bool is_square = same_value(a, b);
    if (!is_bounded(x) || !is_bounded(y))
        return range_of_width(range_width(x) + range_width(y),
                              !is_square && (x.low < 0 || y.low < 0));
    int128 corners[] = {(int128)x.low * y.low, (int128)x.low * y.high, (int128)x.high * y.low,
                        (int128)x.high * y.high};
    int128 low = corners[0], high = corners[0];
    for (int i = 1; i < 4; i++) {
        low = MIN(low, corners[i]);
        high = MAX(high, corners[i]);
    }
    return range_between(is_square ? MAX(low, 0) : low, high);
}

static void build_product(pcf_builder *builder, const recipe *self, const pcf_bit *operands,
                          pcf_bit *results) {
    uint32_t a_count = self->parameters[0];
    pcf_build_multiply(builder, (pcf_number){operands, a_count},
                       (pcf_number){operands + a_count, self->operand_count - a_count},
                       self->result_count, results);
}

// Sets the bits of `product`, which has its range.
static value *multiply_by_gadget(machine *m, const value *a, const value *b, value *product) {
    if (a->range.count < b->range.count) return multiply_by_gadget(m, b, a, product);
    uint32_t a_count = a->range.count, b_count = b->range.count;
    pcf_bit *operands = scratch(m, (a_count + b_count) * sizeof *operands);
    memcpy(operands, a->bits, a_count * sizeof *operands);
    memcpy(operands + a_count, b->bits, b_count * sizeof *operands);
    recipe r = {RECIPE_MULTIPLY, &a_count, 1, a_count + b_count, range_width(product->range),
                build_product,   NULL};
    pcf_call_recipe(m, &r, operands, product->bits);
    return pcf_seal(product);
}

// The same for a product with one bit, whose multiplexer another select may share.
static void mask_by_multiplexer(machine *m, pcf_bit condition, value *x, value *product) {
    uint32_t width = range_width(product->range);
    x = reduce(m, as_either(m, value_datum(x), width));
    const value *chosen = pcf_multiplex(m, condition, x, pcf_integer(m, 0), width);
    copy_number(product->bits, number_of(chosen), 0, width);
    pcf_seal(product);
}

void pcf_product_release(machine *m, value *v) {
    pool_of(m)->product_count--;
    pcf_sum_release(m, v);
}

void pcf_product_reduce(machine *m, value *v) {
    uint32_t charged = charge_to(m, sum_of(v)->site);
    if (!pcf_reduce_by_shares(m, v)) {
        value *a = reduce(m, hold(m, sum_of(v)->terms[0].value));
        value *b = reduce(m, hold(m, sum_of(v)->terms[1].value));
        pcf_product_release(m, v);
        v->kind = VALUE_SCRATCH;
        if (a->range.low == 0 && a->range.high == 1)
            mask_by_multiplexer(m, a->bits[0], b, v);
        else
            multiply_by_gadget(m, a, b, v);
    }
    charge_to(m, charged);
}

value *pcf_waiting_product(machine *m, value *a, value *b, uint32_t width) {
    term unused[2];
    if (!pcf_split_factor(m, a, width, unused)) reduce(m, a);
    if (!pcf_split_factor(m, b, width, unused)) reduce(m, b);
    if (pcf_knowers(m, a) & pcf_knowers(m, b) || a->is_public || b->is_public) return NULL;
    range exact = product_range(a, b);
    uint32_t needed = range_width(range_within(exact, width));
    uint64_t ands = needed > 64 ? 0 : pcf_product_ands(a, b, needed);
    if (ands < LEAST_WAITING_ANDS) {
        note_reason(m, needed > 64 ? PCF_IS_TOO_WIDE : PCF_SAVES_TOO_LITTLE);
        return NULL;
    }
    value *product = new_node(m, VALUE_PRODUCT, exact, width);
    sum *node = sum_of(product);
    node->terms[0] = (term){retain(a), 1};
    node->terms[1] = (term){retain(b), 1};
    node->words = 1;
    node->weight = (uint32_t)ands;
    pool_of(m)->product_count++;
    return product;
}

// low + high * 2^places
static value *join(machine *m, value *low, value *high, uint32_t places, uint32_t width) {
    return reduce(m, pcf_sum(m, low, 1, pcf_public_shift_left(m, high, places, width), 1, width));
}

static value *multiply_part(machine *m, value *a, value *b, uint32_t width) {
    size_t scope = open_scope(m);
    value *x = as_either(m, value_datum(a), width), *y = as_either(m, value_datum(b), width);
    value *product = pcf_multiply(m, x, y, width);
    keep_only(m, scope, reduce(m, product));
    safe_point(m);
    return product;
}

// Karatsuba's three products, where both split and all of the result is wanted.
static value *multiply_in_parts(machine *m, value *a, value *b, uint32_t width) {
    if (a->range.count < b->range.count) return multiply_in_parts(m, b, a, width);
    uint32_t half = a->range.count / 2;
    value *a_low = as_unsigned(m, value_datum(a), half),
          *a_high = pcf_public_shift_right(m, a, half);
    if (b->range.count <= half + half / 2 || width < 3 * half + half / 2) {
        value *low = multiply_part(m, a_low, b, width);
        return join(m, low, multiply_part(m, a_high, b, width - half), half, width);
    }
    value *b_low = as_unsigned(m, value_datum(b), half),
          *b_high = pcf_public_shift_right(m, b, half);
    value *low = multiply_part(m, a_low, b_low, width);
    value *high = multiply_part(m, a_high, b_high, width);
    value *a_sum = pcf_sum(m, a_low, 1, a_high, 1, width);
    value *b_sum = same_value(a, b) ? a_sum : pcf_sum(m, b_low, 1, b_high, 1, width);
    value *cross = multiply_part(m, a_sum, b_sum, width);
    value *middle = pcf_sum(m, pcf_sum(m, cross, 1, low, -1, width), 1, high, -1, width);
    return join(m, join(m, low, high, 2 * half, width), middle, half, width);
}

value *pcf_multiply(machine *m, value *a, value *b, uint32_t width) {
    if (a->is_public && b->is_public) return pcf_public_product(m, a, b, width);
    if (a->is_public && a->range.count <= 64)
        return pcf_sum(m, b, (int64_t)pcf_public_word(a), NULL, 0, width);
    if (b->is_public && b->range.count <= 64)
        return pcf_sum(m, a, (int64_t)pcf_public_word(b), NULL, 0, width);
    value *waiting = mixes(m) ? pcf_waiting_product(m, a, b, width) : NULL;
    if (waiting) return waiting;
    reduce(m, a);
    reduce(m, b);
    const range exact = product_range(a, b);
    value *product = MAX(a->range.count, b->range.count) <= MAX_GADGET_COUNT
                         ? multiply_by_gadget(m, a, b, new_value(m, range_within(exact, width)))
                         : multiply_in_parts(m, a, b, width);
    if (range_width(range_hull(exact, product->range)) <= width)
        pcf_remember_product(m, a, b, product);
    return product;
}
