// Bitwise operations, shifts and rotations. By public amounts, the last two only move wires.
#include "interpreter/values/bitwise.h"

#include "interpreter/values/pool.h"
#include "interpreter/values/select.h"
#include "interpreter/wires/numbers.h"

static inline range bitwise_range(pcf_opcode opcode, range a, range b) {
    if (opcode == PCF_OP_AND && (a.low >= 0 || b.low >= 0)) {
        bool a_is_tighter = b.low < 0 || (a.low >= 0 && a.count <= b.count && a.high <= b.high);
        range tighter = a_is_tighter ? a : b;
        tighter.low = 0;
        return tighter;
    }
    bool is_signed = a.low < 0 || b.low < 0;
    return range_of_width(MAX(a.count, b.count) - !is_signed, is_signed);
}

value *pcf_exclusive_or(machine *m, value *a, value *b, uint32_t width) {
    pcf_number x = number_of(reduce(m, a)), y = number_of(reduce(m, b));
    value *v = new_value(m, range_within(bitwise_range(PCF_OP_XOR, a->range, b->range), width));
    return pcf_xor_bits(m, x, y, range_width(v->range), v->bits) ? seal_new_wires(v) : pcf_seal(v);
}

value *pcf_bitwise(machine *m, pcf_opcode opcode, value *a, value *b, uint32_t width) {
    pcf_number x = number_of(reduce(m, a)), y = number_of(reduce(m, b));
    value *v = new_value(m, range_within(bitwise_range(opcode, a->range, b->range), width));
    pcf_and_bits(m, x, y, opcode == PCF_OP_OR, range_width(v->range), v->bits);
    // A mask that changes nothing should not lose the range.
    return same_value(pcf_seal(v), a) ? a : v;
}

value *pcf_public_shift_left(machine *m, value *v, uint32_t places, uint32_t width) {
    if (places == 0) return v;
    range r = reduce(m, v)->range;
    if (r.count + places <= MAX_BOUNDED_COUNT)
        r = range_between(r.low * ((int128)1 << places), r.high * ((int128)1 << places));
    else
        r = range_of_width(range_width(r) + places, r.low < 0);
    value *shifted = new_value(m, range_within(r, width));
    uint32_t count = range_width(shifted->range), zeros = MIN(places, count);
    fill_items(shifted->bits, zeros, 0);
    copy_number(shifted->bits + zeros, number_of(v), 0, count - zeros);
    return pcf_seal(shifted);
}

value *pcf_public_shift_right(machine *m, value *v, uint32_t places) {
    if (places == 0) return v;
    range r = reduce(m, v)->range;
    places = MIN(places, r.count - 1);
    if (is_bounded(r))
        r = range_between(r.low >> places, r.high >> places);
    else
        r = range_of_width(range_width(r) - places, r.low < 0);
    value *shifted = new_value(m, r);
    copy_number(shifted->bits, number_of(v), places, range_width(r));
    return pcf_seal(shifted);
}

// Short steps first, so that a narrow value stays narrow for longest.
value *pcf_secret_shift_left(machine *m, value *v, value *places, uint32_t width) {
    for (uint32_t i = 0; i < range_width(places->range); i++)
        if (bit_of(places, i) != 0)
            v = pcf_select_values(m, bit_of(places, i), pcf_public_shift_left(m, v, 1U << i, width),
                                  v, width);
    return v;
}

// Long steps first: each leaves fewer bits that can still reach the result.
value *pcf_secret_shift_right(machine *m, value *v, value *places, uint32_t width) {
    for (uint32_t i = range_width(places->range); i-- > 0;) {
        if (bit_of(places, i) == 0) continue;
        uint32_t reach = width + (1U << i) - 1;
        value *shifted = as_either(m, value_datum(pcf_public_shift_right(m, v, 1U << i)), reach);
        v = pcf_select_values(m, bit_of(places, i), shifted, as_either(m, value_datum(v), reach),
                              reach);
    }
    return v;
}

static pcf_bit *rotated_bits(machine *m, const pcf_bit *bits, uint32_t places, uint32_t width) {
    pcf_bit *rotated = scratch(m, width * sizeof *rotated);
    copy_items(rotated + places, bits, width - places);
    copy_items(rotated, bits + width - places, places);
    return rotated;
}

datum pcf_rotate(machine *m, datum d, value *places, bool leftward, uint32_t width) {
    pcf_bit *bits = scratch(m, width * sizeof *bits);
    pcf_copy_bits(m, d, width, bits);
    reduce(m, places);
    uint32_t public_places = 0;
    uint32_t step = (leftward ? 1 : width - 1) % width;
    for (uint32_t i = 0; i < places->range.count && step != 0; i++, step = 2 * step % width) {
        pcf_bit is_set = places->bits[i];
        if (pcf_bit_is_public(is_set)) {
            public_places = (public_places + is_set * step) % width;
            continue;
        }
        pcf_bit *chosen = scratch(m, width * sizeof *chosen);
        pcf_select_bits(m, is_set, (pcf_number){rotated_bits(m, bits, step, width), width},
                        (pcf_number){bits, width}, width, chosen);
        bits = chosen;
    }
    return pcf_datum_of_bits(m, rotated_bits(m, bits, public_places, width), width);
}

static void build_count_zeros(pcf_builder *builder, const recipe *self, const pcf_bit *operands,
                              pcf_bit *results) {
    pcf_build_count_zeros(builder, operands, self->operand_count, results);
}

value *pcf_count_zeros(machine *m, datum d, bool from_top, uint32_t width) {
    pcf_bit *given = scratch(m, width * sizeof *given), *bits = scratch(m, width * sizeof *bits);
    pcf_copy_bits(m, d, width, given);
    for (uint32_t i = 0; i < width; i++) bits[i] = given[from_top ? width - 1 - i : i];
    uint32_t least = 0;
    while (least < width && bits[least] == 0) least++;
    uint32_t most = least;
    while (most < width && bits[most] != 1) most++;
    if (least == most) return pcf_integer(m, least);

    pcf_bit zeros[32];
    recipe r = {RECIPE_COUNT_ZEROS, NULL, 0, most, 32, build_count_zeros, NULL};
    pcf_call_recipe(m, &r, bits, zeros);
    value *v = new_value(m, range_between(least, most));
    for (uint32_t i = 0; i < range_width(v->range); i++) v->bits[i] = zeros[i];
    return pcf_seal(v);
}
