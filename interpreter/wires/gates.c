// A row gadget's inputs are one row of bits, then another, and then perhaps one extra bit (a
// condition or a carry). A public bit that saves no AND goes in as the constant wire, where it only
// meets XORs, so one gadget of each length serves every pattern of public bits.
#include "interpreter/wires/gates.h"

#include "interpreter/wires/chains.h"
#include "interpreter/wires/emitter.h"
#include "interpreter/wires/numbers.h"
#include "interpreter/wires/shallow.h"

#include <stdlib.h>

// The positions that could not be folded.
typedef struct row {
    row_kind kind;
    uint32_t length;
    pcf_bit extra;
    pcf_bit a[ROW_BITS + LANES], b[ROW_BITS + LANES];
    uint32_t positions[ROW_BITS + LANES];
} row;

static pcf_bit build_all(pcf_builder *builder, const pcf_bit *bits, uint32_t count) {
    if (count == 1) return bits[0];
    pcf_bit low = build_all(builder, bits, count / 2);
    return pcf_build_and(builder, low, build_all(builder, bits + count / 2, count - count / 2));
}

// Returns how many results there are.
static uint32_t build_row(pcf_builder *builder, row_kind kind, uint32_t length, pcf_bit *results) {
    pcf_bit extra = pcf_builder_input(2 * length), subtracts = pcf_builder_input(2 * length + 1);
    for (uint32_t i = 0; i < length; i++) {
        pcf_bit a = pcf_builder_input(i), b = pcf_builder_input(length + i);
        switch (kind) {
        case ROW_XOR: results[i] = pcf_build_xor(builder, a, b); break;
        case ROW_AND: results[i] = pcf_build_and(builder, a, b); break;
        case ROW_SELECT: results[i] = pcf_build_select(builder, extra, a, b); break;
        case ROW_SWAP: {
            pcf_bit change = pcf_build_and(builder, extra, pcf_build_xor(builder, a, b));
            results[i] = pcf_build_xor(builder, b, change);
            results[length + i] = pcf_build_xor(builder, a, change);
            break;
        }
        case ROW_EQUAL: results[i] = pcf_build_xor(builder, a, b) ^ 1; break;
        default: {
            if (kind == ROW_ADD_OR_SUBTRACT) b = pcf_build_xor(builder, b, subtracts);
            pcf_bit a_differs = pcf_build_xor(builder, a, extra);
            pcf_bit both_differ =
                pcf_build_and(builder, a_differs, pcf_build_xor(builder, b, extra));
            results[i] = pcf_build_xor(builder, a_differs, b);
            extra = pcf_build_xor(builder, extra, both_differ);
        }
        }
    }
    switch (kind) {
    case ROW_EQUAL: results[0] = build_all(builder, results, length); return 1;
    case ROW_SWAP: return 2 * length;
    case ROW_CARRY: results[0] = extra; return 1;
    case ROW_ADD:
    case ROW_ADD_OR_SUBTRACT: results[length] = extra; return length + 1;
    default: return length;
    }
}

static void make_row_gadget(machine *m, row_kind kind, uint32_t length, gadget *made) {
    bool has_extra = kind != ROW_XOR && kind != ROW_AND && kind != ROW_EQUAL;
    pcf_builder *builder = pcf_builder_new(2 * length + has_extra + (kind == ROW_ADD_OR_SUBTRACT));
    if (!builder) pcf_out_of_memory(m);
    pcf_bit results[2 * ROW_BITS];
    pcf_make_gadget(m, builder, results, build_row(builder, kind, length, results), made);
    made->row_length = length;
    // In the others each operand of an AND has met a carry, or the other row.
    made->may_have_halves = kind == ROW_AND || kind == ROW_SELECT || kind == ROW_SWAP;
}

void pcf_row_gadgets_free(row_gadgets *rows) {
    for (int kind = 0; kind < ROW_KINDS; kind++)
        for (int length = 1; length <= ROW_BITS; length++)
            free(rows->by_length[kind][length].circuit);
}

ALWAYS_INLINE gadget *row_gadget(machine *m, row_kind kind, uint32_t length) {
    gadget *callee = &emitter_of(m)->rows.by_length[kind][length];
    if (!callee->circuit) make_row_gadget(m, kind, length, callee);
    return callee;
}

static void call_row(machine *m, row *r, pcf_bit *results) {
    size_t length = r->length;
    gadget *callee = row_gadget(m, r->kind, r->length);
    pcf_bit *inputs = begin_call(m, callee);
    copy_items(inputs, r->a, length);
    copy_items(inputs + length, r->b, length);
    inputs[2 * length] = r->extra;
    r->length = 0;
    pcf_finish_call(m, callee, results);
}

ALWAYS_INLINE void start_row(row *r, row_kind kind, pcf_bit extra) {
    r->kind = kind;
    r->length = 0;
    r->extra = extra;
}

ALWAYS_INLINE void extend_row(row *r, pcf_bit a, pcf_bit b, uint32_t position) {
    uint32_t length = r->length++;
    r->a[length] = a;
    r->b[length] = b;
    r->positions[length] = position;
}

// Adds the positions from `first` on, up to the first that `folds` has a bit for. Returns how many.
ALWAYS_INLINE uint32_t extend_row_by_lanes(row *r, lanes a, lanes b, uint32_t first, uint32_t count,
                                           uint32_t folds) {
    uint32_t room = MIN(count - first, ROW_BITS - r->length);
    uint32_t added = (uint32_t)__builtin_ctz(folds | 1U << MIN(room, LANES));
    store_lanes(r->a + r->length, a);
    store_lanes(r->b + r->length, b);
    store_lanes(r->positions + r->length, (lanes){0, 1, 2, 3} + first);
    r->length += added;
    return added;
}

// For the kinds with one result in each position.
ALWAYS_INLINE void finish_row(machine *m, row *r, pcf_bit invert, pcf_bit *out) {
    uint32_t length = r->length;
    if (length == 0) return;
    if (!invert && r->positions[length - 1] - r->positions[0] == length - 1) {
        call_row(m, r, out + r->positions[0]);
        return;
    }
    pcf_bit results[ROW_BITS];
    call_row(m, r, results);
    for (uint32_t i = 0; i < length; i++) out[r->positions[i]] = results[i] ^ invert;
}

ALWAYS_INLINE uint32_t public_lanes(lanes bits) {
    return zero_lanes(bits >> 1);
}

ALWAYS_INLINE uint32_t same_wire_lanes(lanes a, lanes b) {
    return public_lanes(a ^ b);
}

static bool may_fold(pcf_number a, pcf_number b, pcf_bit extra, uint32_t count) {
    lanes folds = {0};
#pragma GCC unroll 1
    for (size_t next = 0; next < count; next += LANES) {
        const size_t i = lanes_at(next, count);
        const lanes x = load_lanes(a.bits + i) | 1, y = load_lanes(b.bits + i) | 1;
        folds |= (lanes)((x == y) | (x == 1) | (y == 1) | (x == (extra | 1)) | (y == (extra | 1)));
    }
    return zero_lanes(folds) != ALL_LANES;
}

// The commonest rows are wholly secret, and one call takes them as they stand, with `a` negated if
// `invert` is 1. False, having done nothing, if some position may fold.
ALWAYS_INLINE bool call_whole_row(machine *m, row_kind kind, pcf_number a, pcf_number b,
                                  pcf_bit invert, pcf_bit extra, uint32_t count, pcf_bit *results) {
    if (count < LANES || count > ROW_BITS || count > a.count || count > b.count ||
        pcf_bit_is_public(b.bits[0]))
        return false;
    // The inputs are written as they are checked, and are simply left if the call is not made.
    gadget *callee = row_gadget(m, kind, count);
    pcf_bit *inputs = begin_call(m, callee);
    const lanes a_start = all_lanes(a.bits[0] | 1), b_start = all_lanes(b.bits[0] | 1);
    lanes strays = {0};
#pragma GCC unroll 1
    for (size_t next = 0; next < count; next += LANES) {
        const size_t i = lanes_at(next, count);
        const lanes steps = (lanes){0, 2, 4, 6} + (uint32_t)(2 * i);
        const lanes x = load_lanes(a.bits + i), y = load_lanes(b.bits + i);
        store_lanes(inputs + i, x ^ invert);
        store_lanes(inputs + count + i, y);
        strays |= (((x | 1) - steps) ^ a_start) | (((y | 1) - steps) ^ b_start);
    }
    inputs[(size_t)2 * count] = extra;
    if (zero_lanes(strays) != ALL_LANES) {
        if (may_fold(a, b, extra, count)) return false;
        pcf_finish_call(m, callee, results);
        return true;
    }
    // Most rows are runs of neighbouring wires from one call, and so have one tag.
    const uint32_t x = pcf_bit_wire(a.bits[0]), y = pcf_bit_wire(b.bits[0]),
                   z = pcf_bit_wire(extra);
    if (x == 0 || x == y || z - x < count || z - y < count) return false;
    const uint32_t *tags = emitter_of(m)->wires.tags.items;
    if (are_alike(tags + x, count) && are_alike(tags + y, count))
        pcf_finish_tagged_call(m, callee, MAX(MAX(tags[x], tags[y]), tags[z]), results);
    else
        pcf_finish_call(m, callee, results);
    return true;
}

bool pcf_swap_bits(machine *m, pcf_bit condition, pcf_number if_set, pcf_number if_clear,
                   uint32_t count, pcf_bit *out) {
    return call_whole_row(m, ROW_SWAP, if_set, if_clear, 0, condition, count, out);
}

void pcf_xor_bits(machine *m, pcf_number a, pcf_number b, uint32_t count, pcf_bit *out) {
    if (call_whole_row(m, ROW_XOR, a, b, 0, 0, count, out)) return;
    row r;
    start_row(&r, ROW_XOR, 0);
    for (uint32_t i = 0; i < count;) {
        if (r.length == ROW_BITS) finish_row(m, &r, 0, out);
        lanes x = number_lanes(a, i), y = number_lanes(b, i);
        uint32_t folds = public_lanes(x) | public_lanes(y) | same_wire_lanes(x, y);
        if (folds == ALL_LANES && i + LANES <= count) {
            store_lanes(out + i, x ^ y);
            i += LANES;
        } else if (folds & 1) {
            out[i++] = x[0] ^ y[0];
        } else {
            i += extend_row_by_lanes(&r, x, y, i, count, folds);
        }
    }
    finish_row(m, &r, 0, out);
}

void pcf_and_each(machine *m, pcf_number a, pcf_number b, pcf_bit invert, uint32_t count,
                  pcf_bit *out) {
    row r;
    start_row(&r, ROW_AND, 0);
    for (uint32_t i = 0; i < count;) {
        if (r.length == ROW_BITS) finish_row(m, &r, invert, out);
        lanes x = number_lanes(a, i) ^ invert, y = number_lanes(b, i) ^ invert;
        if (public_lanes(y) == ALL_LANES && i + LANES <= count) { // a mask
            store_lanes(out + i, (x & -y) ^ invert);
            i += LANES;
            continue;
        }
        uint32_t folds = public_lanes(x) | public_lanes(y) | same_wire_lanes(x, y);
        if (!(folds & 1))
            i += extend_row_by_lanes(&r, x, y, i, count, folds);
        else
            out[i++] = pcf_and(m, x[0], y[0]) ^ invert;
    }
    finish_row(m, &r, invert, out);
}

void pcf_and_bits(machine *m, pcf_number a, pcf_number b, pcf_bit invert, uint32_t count,
                  pcf_bit *out) {
    bool may_chain = emitter_of(m)->shares_wires && count > 0 && count <= ROW_BITS &&
                     !pcf_bit_is_public(a.bits[0]) && !pcf_bit_is_public(b.bits[0]) &&
                     !same_wire(a.bits[0], b.bits[0]) && pcf_takes_rounds(m, a, b);
    (may_chain ? pcf_and_in_chain : pcf_and_each)(m, a, b, invert, count, out);
}

void pcf_select_bits(machine *m, pcf_bit condition, pcf_number if_set, pcf_number if_clear,
                     uint32_t count, pcf_bit *out) {
    if (pcf_bit_is_public(condition)) {
        copy_number(out, condition ? if_set : if_clear, 0, count);
        return;
    }
    if (call_whole_row(m, ROW_SELECT, if_set, if_clear, 0, condition, count, out)) return;
    row selects, flips;
    start_row(&selects, ROW_SELECT, condition);
    start_row(&flips, ROW_XOR, 0);
    for (uint32_t i = 0; i < count;) {
        if (selects.length == ROW_BITS) finish_row(m, &selects, 0, out);
        lanes set = number_lanes(if_set, i), clear = number_lanes(if_clear, i);
        if (public_lanes(set | clear) == ALL_LANES && i + LANES <= count) {
            store_lanes(out + i, (-(set ^ clear) & condition) ^ clear);
            i += LANES;
            continue;
        }
        uint32_t folds = same_wire_lanes(set, clear) | same_wire_lanes(set, all_lanes(condition)) |
                         same_wire_lanes(clear, all_lanes(condition));
        if (!(folds & 1)) {
            i += extend_row_by_lanes(&selects, set, clear, i, count, folds);
            continue;
        }
        pcf_bit x = same_wire(set[0], condition) ? set[0] == condition : set[0];
        pcf_bit y = same_wire(clear[0], condition) ? clear[0] != condition : clear[0];
        if (x == y)
            out[i] = x;
        else if (!same_wire(x, y))
            extend_row(&selects, x, y, i);
        else if (pcf_bit_is_public(y))
            out[i] = condition ^ y;
        else
            extend_row(&flips, condition, y, i);
        if (flips.length == ROW_BITS) finish_row(m, &flips, 0, out);
        i++;
    }
    finish_row(m, &selects, 0, out);
    finish_row(m, &flips, 0, out);
}

// Runs the adders gathered so far, which are neighbours. Their carry out becomes the extra input.
ALWAYS_INLINE void finish_adders(machine *m, row *r, pcf_bit *sum) {
    uint32_t length = r->length;
    if (length == 0) return;
    pcf_bit results[ROW_BITS + 1];
    call_row(m, r, results);
    if (sum) copy_items(sum + r->positions[0], results, length);
    if (r->kind != ROW_ADD_TOP) r->extra = results[sum ? length : 0];
}

// Adds at `position`, and perhaps beyond it up to `end`; returns how many positions it took.
ALWAYS_INLINE uint32_t add_positions(machine *m, row *r, lanes a, lanes b, uint32_t position,
                                     uint32_t end, pcf_bit *sum) {
    pcf_bit x = a[0], y = b[0];
    if (r->length == ROW_BITS || same_wire(x, y)) finish_adders(m, r, sum);
    pcf_bit carry = r->extra;
    if (r->length > 0 || !adds_freely(x, y, carry))
        return extend_row_by_lanes(r, a, b, position, end, same_wire_lanes(a, b));
    if (sum) sum[position] = x ^ y ^ carry;
    r->extra = free_carry(x, y, carry);
    return 1;
}

static void add_from(machine *m, pcf_number a, pcf_number b, pcf_bit invert, pcf_bit carry,
                     uint32_t first, uint32_t count, pcf_bit *sum) {
    row r;
    start_row(&r, ROW_ADD, carry);
    for (uint32_t i = first; i < count;)
        i += add_positions(m, &r, number_lanes(a, i), number_lanes(b, i) ^ invert, i, count, sum);
    r.kind = ROW_ADD_TOP;
    finish_adders(m, &r, sum);
}

void pcf_add_bits(machine *m, pcf_number a, pcf_number b, pcf_bit invert, pcf_bit carry,
                  uint32_t count, pcf_bit *sum) {
    if (wants_shallow(m, a, b))
        pcf_shallow_add(m, a, b, invert, carry, count, sum);
    else
        add_from(m, a, b, invert, carry, 0, count, sum);
}

// How many positions from `first` on, up to a row, have a secret bit of `b` that is not
// `subtracts`.
static uint32_t unfoldable_run(pcf_number b, pcf_bit subtracts, uint32_t first, uint32_t end) {
    uint32_t length = 0, most = MIN(end - first, ROW_BITS);
    while (length < most) {
        lanes y = number_lanes(b, first + length);
        uint32_t folds = public_lanes(y) | same_wire_lanes(y, all_lanes(subtracts));
        length += (uint32_t)__builtin_ctz(folds | 1U << LANES);
        if (folds) break;
    }
    return MIN(length, most);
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
    uint32_t done = 0;
    while (!pcf_bit_is_public(subtracts) && done + 1 < count) {
        uint32_t length = unfoldable_run(b, subtracts, done, count - 1);
        if (length == 0) break;
        gadget *callee = row_gadget(m, ROW_ADD_OR_SUBTRACT, length);
        pcf_bit *inputs = begin_call(m, callee);
        copy_number(inputs, a, done, length);
        copy_number(inputs + length, b, done, length);
        inputs[(size_t)2 * length] = carry;
        inputs[2 * length + 1] = subtracts;
        pcf_finish_call(m, callee, sum + done);
        done += length;
        carry = sum[done];
    }
    uint32_t from = MIN(done, b.count - 1);
    pcf_xor_bits(m, (pcf_number){b.bits + from, b.count - from}, repeated(&subtracts), count - done,
                 flipped + done);
    add_from(m, a, (pcf_number){flipped, count}, 0, carry, done, count, sum);
}

// The highest position below `end` where they are known to differ, or else 0.
static uint32_t last_difference(pcf_number a, pcf_number b, uint32_t end) {
    uint32_t last = 0;
    for (uint32_t i = 0; i < end; i += LANES) {
        uint32_t differs = zero_lanes(number_lanes(a, i) ^ number_lanes(b, i) ^ 1);
        if (differs) last = i + bit_length(differs) - 1;
    }
    return MIN(last, end - 1);
}

// It is the carry out of NOT a + b, with the signs flipped.
pcf_bit pcf_less_bits(machine *m, pcf_number a, pcf_number b) {
    if (wants_shallow(m, a, b)) return pcf_shallow_less(m, a, b);
    uint32_t top = MAX(a.count, b.count) - 1;
    pcf_bit is_less = 0;
    if (a.count == b.count && a.bits[top] == 0 && b.bits[top] == 0 &&
        call_whole_row(m, ROW_CARRY, a, b, 1, 0, top, &is_less))
        return is_less;
    row r;
    start_row(&r, ROW_CARRY, 0);
    for (uint32_t i = last_difference(a, b, top + 1); i < top;)
        i += add_positions(m, &r, number_lanes(a, i) ^ 1, number_lanes(b, i), i, top, NULL);
    add_positions(m, &r, number_lanes(a, top), number_lanes(b, top) ^ 1, top, top + 1, NULL);
    finish_adders(m, &r, NULL);
    return r.extra;
}

static pcf_bit finish_equal(machine *m, row *r, pcf_bit equal) {
    if (r->length == 0) return equal;
    pcf_bit also = 0;
    if (r->length == 1)
        also = pcf_xor(m, r->a[0], r->b[0]) ^ 1;
    else
        call_row(m, r, &also);
    return pcf_and_link(m, equal, also);
}

pcf_bit pcf_equal_bits(machine *m, pcf_number a, pcf_number b, uint32_t count) {
    while (count > 0 && pcf_number_bit(a, count - 1) == pcf_number_bit(b, count - 1)) count--;
    pcf_bit equal = 1;
    // A sign that repeats needs testing only once, so such a row is taken apart.
    if (count > 0 && pcf_number_bit(a, count - 1) - a.bits[0] == 2 * (count - 1) &&
        call_whole_row(m, ROW_EQUAL, a, b, 0, 0, count, &equal))
        return equal;
    uint32_t first = count; // that may differ
    for (uint32_t i = 0; i < count; i += LANES) {
        lanes differences = number_lanes(a, i) ^ number_lanes(b, i);
        if (zero_lanes(differences ^ 1) & low_mask(count - i)) return 0;
        if (first == count && zero_lanes(differences) != ALL_LANES) first = i;
    }
    row r;
    start_row(&r, ROW_EQUAL, 0);
    pcf_bit last_x = 0, last_y = 0;
    for (uint32_t i = first; i < count; i++) {
        pcf_bit x = pcf_number_bit(a, i), y = pcf_number_bit(b, i);
        if (x == y || (x == last_x && y == last_y)) continue;
        last_x = x;
        last_y = y;
        extend_row(&r, x, y, i);
        if (r.length == ROW_BITS) equal = finish_equal(m, &r, equal);
    }
    return finish_equal(m, &r, equal);
}

static pcf_bit call_gate(machine *m, row_kind kind, pcf_bit a, pcf_bit b) {
    gadget *callee = row_gadget(m, kind, 1);
    pcf_bit *inputs = begin_call(m, callee), out = 0;
    inputs[0] = a;
    inputs[1] = b;
    const uint32_t *tags = emitter_of(m)->wires.tags.items;
    pcf_finish_tagged_call(m, callee, MAX(tags[pcf_bit_wire(a)], tags[pcf_bit_wire(b)]), &out);
    return out;
}

pcf_bit pcf_xor(machine *m, pcf_bit a, pcf_bit b) {
    if (pcf_bit_is_public(a) || pcf_bit_is_public(b) || same_wire(a, b)) return a ^ b;
    return call_gate(m, ROW_XOR, a, b);
}

pcf_bit pcf_and(machine *m, pcf_bit a, pcf_bit b) {
    if (a == 0 || b == 0 || a == (b ^ 1)) return 0;
    return a == 1 || b == 1 || a == b ? MAX(a, b) : call_gate(m, ROW_AND, a, b);
}

pcf_bit pcf_and_link(machine *m, pcf_bit a, pcf_bit b) {
    if (!emitter_of(m)->shares_wires) return pcf_and(m, a, b);
    pcf_bit out = 0;
    pcf_and_bits(m, repeated(&a), repeated(&b), 0, 1, &out);
    return out;
}
