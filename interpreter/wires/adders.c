// Operations whose positions are linked by carries.
#include "interpreter/wires/gates.h"

#include "interpreter/wires/row_calls.h"
#include "interpreter/wires/shallow.h"

ALWAYS_INLINE bool is_free_position(row_pair rows, uint32_t i) {
    return same_wire(pcf_number_bit(rows.a, i), pcf_number_bit(rows.b, i));
}

// Adds the positions from `first` up to `end`, or to one that folds, and returns where it stopped.
// The carry out takes that place in `sum`, unless it is `count`.
ALWAYS_INLINE uint32_t call_adders(machine *m, row_kind inner, row_kind top, row_pair rows,
                                   pcf_bit carry, uint32_t first, uint32_t end, uint32_t count,
                                   pcf_bit *sum) {
    for (uint32_t length = MIN(end - first, ROW_BITS);;) {
        gadget *callee = row_gadget(m, first + length == count ? top : inner, length);
        const uint32_t whole = write_rows(begin_call(m, callee), inner, rows, first, length, carry);
        if (whole == length) {
            pcf_finish_row_call(m, callee, sum + first);
            return first + length;
        }
        length = whole;
    }
}

ALWAYS_INLINE void add_from(machine *m, row_pair rows, pcf_bit carry, uint32_t first,
                            uint32_t count, pcf_bit *sum) {
    if (first == count) return;
    const bool ends_in_zeros = rows.b.bits[rows.b.count - 1] == rows.invert_b;
    uint32_t end = count; // ranges often fix the top bits of both
    while (end > first && is_free_position(rows, end - 1)) end--;
    for (uint32_t i = first; i < count;) {
        const pcf_bit x = pcf_number_bit(rows.a, i), y = pcf_number_bit(rows.b, i) ^ rows.invert_b;
        if (adds_freely(x, y, carry)) {
            sum[i++] = x ^ y ^ carry;
            carry = free_carry(x, y, carry);
            continue;
        }
        i = ends_in_zeros && i + 1 >= rows.b.count
                ? call_adders(m, ROW_INCREMENT, ROW_INCREMENT_TOP, rows, carry, i, end, count, sum)
                : call_adders(m, ROW_ADD, ROW_ADD_TOP, rows, carry, i, end, count, sum);
        if (i < count) carry = sum[i];
    }
}

void pcf_add_bits(machine *m, pcf_number a, pcf_number b, pcf_bit invert, pcf_bit carry,
                  uint32_t count, pcf_bit *sum) {
    if (wants_shallow(m, a, b)) {
        pcf_shallow_add(m, a, b, invert, carry, count, sum);
        return;
    }
    row_pair rows = {a, b, invert};
    if (!invert && a.count < b.count) rows = (row_pair){b, a, 0};
    // A bit that is added is a carry.
    if (carry == 0 && !invert && rows.b.count == 2 && rows.b.bits[1] == 0) {
        carry = rows.b.bits[0];
        rows.b = repeated(&rows.b.bits[1]);
    }
    add_from(m, rows, carry, 0, count, sum);
}

void pcf_add_or_subtract_bits(machine *m, pcf_number a, pcf_number b, pcf_bit subtracts,
                              uint32_t count, pcf_bit *sum) {
    ARRAY_RESERVE(m, emitter_of(m)->rows.flipped, count);
    pcf_bit *flipped = emitter_of(m)->rows.flipped.items;
    if (wants_shallow(m, a, b) || wants_shallow(m, b, repeated(&subtracts)) ||
        wants_shallow(m, a, repeated(&subtracts))) {
        pcf_xor_bits(m, b, repeated(&subtracts), count, flipped);
        pcf_shallow_add(m, a, (pcf_number){flipped, count}, 0, subtracts, count, sum);
        return;
    }
    // While nothing can fold, as in most of a wide divider, the gadget flips `b` itself.
    pcf_bit carry = subtracts;
    uint32_t done = 0, end = pcf_bit_is_public(subtracts) || count == 0 ? 0 : count - 1;
    while (done < end) {
        const size_t length = MIN(end - done, ROW_BITS);
        gadget *callee = row_gadget(m, ROW_ADD_OR_SUBTRACT, length);
        pcf_bit *inputs = begin_call(m, callee);
        const uint32_t whole =
            write_rows(inputs, ROW_ADD_OR_SUBTRACT, (row_pair){a, b, 0}, done, length, subtracts);
        if (whole < length) {
            end = done + whole;
            continue;
        }
        inputs[2 * length] = carry;
        inputs[2 * length + 1] = subtracts;
        pcf_finish_row_call(m, callee, sum + done);
        done += length;
        carry = sum[done];
    }
    uint32_t from = MIN(done, b.count - 1);
    pcf_xor_bits(m, (pcf_number){b.bits + from, b.count - from}, repeated(&subtracts), count - done,
                 flipped + done);
    add_from(m, (row_pair){a, {flipped, count}, 0}, carry, done, count, sum);
}

// The highest position below `end` where they are known to differ, or else 0.
static uint32_t last_difference(pcf_number a, pcf_number b, uint32_t end) {
    uint32_t last = 0;
    for (uint32_t i = 0; i < end; i += LANES) {
        uint32_t differs = zero_lanes(number_lanes(a, i) ^ number_lanes(b, i) ^ 1);
        differs &= (uint32_t)low_mask(MIN(end - i, LANES));
        if (differs) last = i + bit_length(differs) - 1;
    }
    return last;
}

// Carries through `length` positions, and returns that. If one of them may fold it does nothing,
// and returns how many come before that one.
ALWAYS_INLINE uint32_t call_carries(machine *m, row_pair rows, uint32_t first, uint32_t length,
                                    pcf_bit *carry) {
    gadget *callee = row_gadget(m, ROW_LESS, length);
    pcf_bit *inputs = begin_call(m, callee);
    const uint32_t whole = write_rows(inputs, ROW_LESS, rows, first, length, *carry);
    if (whole < length) return whole;
    if (first + length == MAX(rows.a.count, rows.b.count)) {
        inputs[length - 1] ^= 1;
        inputs[2 * length - 1] ^= 1;
    }
    pcf_finish_row_call(m, callee, carry);
    return length;
}

static __attribute__((noinline)) pcf_bit carry_with_folds(machine *m, pcf_number a, pcf_number b,
                                                          uint32_t end) {
    const uint32_t top = MAX(a.count, b.count) - 1;
    pcf_bit carry = 0;
    for (uint32_t i = last_difference(a, b, end), stop = end; i < end;) {
        const pcf_bit x = pcf_number_bit(a, i) ^ (i != top), y = pcf_number_bit(b, i) ^ (i == top);
        if (adds_freely(x, y, carry)) {
            carry = free_carry(x, y, carry);
            i++;
            continue;
        }
        const uint32_t length = MIN(stop - i, ROW_BITS);
        const uint32_t whole = call_carries(m, (row_pair){a, b, 0}, i, length, &carry);
        stop = whole < length ? i + whole : end;
        if (whole == length) i += length;
    }
    return carry;
}

// It is the carry out of NOT a + b, with the signs flipped.
pcf_bit pcf_less_bits(machine *m, pcf_number a, pcf_number b) {
    if (wants_shallow(m, a, b)) return pcf_shallow_less(m, a, b);
    uint32_t end = MAX(a.count, b.count);
    while (end > 0 && pcf_number_bit(a, end - 1) == pcf_number_bit(b, end - 1)) end--;
    whole_comparison *whole = &emitter_of(m)->rows.compared;
    *whole = (whole_comparison){0, end, end == MAX(a.count, b.count)};
    if (end == 0 || end > ROW_BITS || pcf_bit_is_public(MIN(a.bits[0], b.bits[0])))
        return carry_with_folds(m, a, b, end);
    const bool is_whole = (!whole->has_signs && call_on_runs(m, row_gadget(m, ROW_LESS, end), a, b,
                                                             end, 0, &whole->is_less)) ||
                          call_carries(m, (row_pair){a, b, 0}, 0, end, &whole->is_less) == end;
    return is_whole ? whole->is_less : carry_with_folds(m, a, b, end);
}

// Above the compared positions the two rows are the same.
static void finish_choice(whole_comparison compared, const pcf_bit *chosen, pcf_number either,
                          uint32_t count, pcf_bit *out) {
    copy_items(out, chosen, compared.length);
    out[compared.length - 1] ^= compared.has_signs;
    for (uint32_t i = compared.length; i < count; i++) out[i] = pcf_number_bit(either, i);
}

bool pcf_choose_with_comparison(machine *m, pcf_bit is_less, pcf_number either, uint32_t count,
                                pcf_bit *lesser, pcf_bit *greater) {
    const whole_comparison compared = emitter_of(m)->rows.compared;
    if (compared.is_less != is_less || compared.length > count) return false;
    // The gates must be the same when it is too late, and pcf_swap_bits takes no other rows.
    if (lesser && greater && (compared.length < count || count < 2)) return false;
    const row_kind kind = !greater ? ROW_LESSER : !lesser ? ROW_GREATER : ROW_ORDERED;
    const pcf_bit *chosen = pcf_extend_last_call(
        m, is_less, row_gadget(m, ROW_LESS, compared.length), row_gadget(m, kind, compared.length));
    if (!chosen) return false;
    if (lesser) finish_choice(compared, chosen, either, count, lesser);
    if (greater)
        finish_choice(compared, lesser ? chosen + compared.length : chosen, either, count, greater);
    return true;
}
