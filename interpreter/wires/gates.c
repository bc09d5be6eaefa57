// Operations that treat each position of a row apart, and tests for equality.
#include "interpreter/wires/gates.h"

#include "interpreter/wires/chains.h"
#include "interpreter/wires/row_calls.h"
#include "interpreter/wires/shallow.h"

// The positions that could not be folded.
typedef struct row {
    row_kind kind;
    uint32_t length;
    pcf_bit extra;
    pcf_bit a[ROW_BITS + LANES], b[ROW_BITS + LANES];
    uint32_t positions[ROW_BITS + LANES];
} row;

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

// Most rows have nothing to fold, and one call takes them as they stand. False, having done
// nothing, if some position may fold.
ALWAYS_INLINE bool call_whole_row(machine *m, row_kind kind, pcf_number a, pcf_number b,
                                  pcf_bit extra, uint32_t count, pcf_bit *results) {
    if (count < 2 || count > ROW_BITS) return false;
    gadget *callee = row_gadget(m, kind, count);
    if (call_on_runs(m, callee, a, b, count, extra, results)) return true;
    if (write_rows(begin_call(m, callee), kind, (row_pair){a, b, 0}, 0, count, extra) < count)
        return false;
    pcf_finish_row_call(m, callee, results);
    return true;
}

bool pcf_swap_bits(machine *m, pcf_bit condition, pcf_number if_set, pcf_number if_clear,
                   uint32_t count, pcf_bit *out) {
    return call_whole_row(m, ROW_SWAP, if_set, if_clear, condition, count, out);
}

static __attribute__((noinline)) bool xor_any_rows(machine *m, pcf_number a, pcf_number b,
                                                   uint32_t count, pcf_bit *out) {
    if (!pcf_bit_is_public(b.bits[0]) && call_whole_row(m, ROW_XOR, a, b, 0, count, out))
        return true;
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
    return false;
}

bool pcf_xor_bits(machine *m, pcf_number a, pcf_number b, uint32_t count, pcf_bit *out) {
    enum { BYTE = 8 }; // which ciphers XOR most, and for which the loops fold
    return (count == BYTE && call_on_runs(m, row_gadget(m, ROW_XOR, BYTE), a, b, BYTE, 0, out)) ||
           xor_any_rows(m, a, b, count, out);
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

static __attribute__((noinline)) void select_with_folds(machine *m, pcf_bit condition,
                                                        pcf_number if_set, pcf_number if_clear,
                                                        uint32_t count, pcf_bit *out) {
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

void pcf_select_bits(machine *m, pcf_bit condition, pcf_number if_set, pcf_number if_clear,
                     uint32_t count, pcf_bit *out) {
    if (pcf_bit_is_public(condition)) {
        copy_number(out, condition ? if_set : if_clear, 0, count);
        return;
    }
    // Ranges often fix the top bits of both.
    for (; count > 0; count--) {
        const pcf_bit x = pcf_number_bit(if_set, count - 1),
                      y = pcf_number_bit(if_clear, count - 1);
        if (!pcf_bit_is_public(x | y)) break;
        out[count - 1] = x == y ? x : condition ^ y;
    }
    if (!call_whole_row(m, ROW_SELECT, if_set, if_clear, condition, count, out))
        select_with_folds(m, condition, if_set, if_clear, count, out);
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
    // Any other row may repeat a position, such as its sign, which needs testing only once.
    if (count >= LANES && count <= ROW_BITS &&
        call_on_runs(m, row_gadget(m, ROW_EQUAL, count), a, b, count, 0, &equal))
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
