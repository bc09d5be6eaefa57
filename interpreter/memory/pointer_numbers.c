// Pointers as numbers: comparisons, and the arithmetic of uintptr_t. Every result is exactly that
// of the addresses. A sum or a mask of a pointer still belongs to its object.
#include "interpreter/memory/pointer_numbers.h"

#include "interpreter/memory/exposure.h"
#include "interpreter/memory/pointer.h"
#include "interpreter/memory/pointer_steps.h"
#include "interpreter/memory/store.h"
#include "interpreter/values/bitwise.h"
#include "interpreter/values/select.h"
#include "interpreter/values/sum.h"

enum { SHORT_STEP_BITS = 30 };

// The address of a target, less `origin`.
static value *target_number(machine *m, const target *t, uint64_t origin) {
    uint64_t start = address_of_target(t) - origin;
    value *secret = pcf_offset_value(m, t, 0, 0, 64);
    range r = secret->range;
    // Unless it can carry into the bits that name the object, those cost nothing.
    int64_t low_half = (uint32_t)start;
    if (t->subscript_count == 0 || start == (uint64_t)sign_extend(start, 40) || !is_bounded(r) ||
        r.low + low_half < 0 || r.high + low_half > UINT32_MAX)
        return pcf_sum(m, secret, 1, pcf_integer(m, (int64_t)start), 1, 64);
    value *low = pcf_sum(m, secret, 1, pcf_integer(m, low_half), 1, 64);
    return pcf_exclusive_or(m, pcf_integer(m, (int64_t)(start >> 32 << 32)), low, 64);
}

// With `is_offset`, each target counts from the start of its own object.
static value *number_from(machine *m, const pointer *p, bool is_offset) {
    value *number = NULL;
    FOR_TARGETS(t, p) {
        value *own = target_number(m, t, is_offset ? origin_of_target(t) : 0);
        number = number ? pcf_select_values(m, t->guard, own, number, 64) : own;
    }
    return number;
}

// As a plain number, which exposes nothing.
static datum hidden_number(machine *m, datum d) {
    if (!is_pointer(d)) return d;
    if (is_word(d)) return word_datum(d.word);
    pointer *p = pointer_of(d.value);
    if (!p->number) p->number = retain(reduce(m, number_from(m, p, false)));
    return datum_of(p->number, 64);
}

value *pcf_pointer_number(machine *m, datum d) {
    const pointer *p = pointer_of(pcf_targets(m, d));
    FOR_TARGETS(t, p) if (t->root) pcf_expose(m, t);
    return as_unsigned(m, hidden_number(m, d), 64);
}

// The root of every target of both, or null.
static const value *common_root(const pointer *a, const pointer *b) {
    const value *root = a->targets[0].root;
    FOR_TARGETS(t, a) if (t->root != root) return NULL;
    FOR_TARGETS(t, b) if (t->root != root) return NULL;
    return root;
}

// Whether both are in the same object, whichever that is.
static bool have_same_objects(const pointer *a, const pointer *b) {
    if (a->target_count != b->target_count) return false;
    for (size_t i = 0; i < a->target_count; i++)
        if (a->targets[i].root != b->targets[i].root || a->targets[i].guard != b->targets[i].guard)
            return false;
    return true;
}

// Comparisons

static pcf_bit target_is_at(machine *m, const target *t, uint64_t address) {
    if (t->subscript_count == 0) return address_of_target(t) == address;
    datum distance = word_datum(address - address_of_target(t));
    return pcf_equal(m, datum_of(pcf_offset_value(m, t, 0, 0, 64), 64), distance, 64);
}

pcf_bit pcf_pointer_equal(machine *m, datum a, datum b) {
    if (is_word(a) && is_word(b)) return a.word == b.word;
    if (is_word(a)) return pcf_pointer_equal(m, b, a);
    if (a.value == b.value) return 1;
    if (!is_pointer(a) || !(is_pointer(b) || is_word(b))) {
        datum x = hidden_number(m, a);
        return pcf_equal(m, x, hidden_number(m, b), 64);
    }
    const pointer *p = pointer_of(a.value);
    if (is_word(b)) {
        pcf_bit is_equal = 0;
        FOR_TARGETS(t, p) {
            pcf_bit is_here = target_is_at(m, t, b.word);
            is_equal = pcf_xor(m, is_equal, pcf_and(m, t->guard, is_here));
        }
        return is_equal;
    }
    const value *root = common_root(p, pointer_of(b.value));
    datum x = root ? datum_of(number_from(m, p, true), 64) : hidden_number(m, a);
    datum y = root ? datum_of(number_from(m, pointer_of(b.value), true), 64) : hidden_number(m, b);
    return pcf_equal(m, x, y, 64);
}

// Whether adding it to any object's address wraps neither as signed nor as unsigned.
static bool is_near(range r) {
    return r.count <= 56;
}

static bool are_words_in_one_object(datum a, datum b) {
    return is_region(a.value) && is_region(b.value) &&
           region_of(a.value)->root == region_of(b.value)->root;
}

pcf_bit pcf_pointer_less(machine *m, datum a, datum b, bool is_signed) {
    if (are_words_in_one_object(a, b))
        return is_signed ? (int64_t)a.word < (int64_t)b.word : a.word < b.word;
    const pointer *p = pointer_of(pcf_targets(m, a)), *q = pointer_of(pcf_targets(m, b));
    const value *root = common_root(p, q);
    if (root && root != store_of(m)->nowhere) {
        value *x = number_from(m, p, true);
        value *y = number_from(m, q, true);
        if (is_near(x->range) && is_near(y->range))
            return pcf_less(m, datum_of(x, 64), datum_of(y, 64), true, 64);
    } else {
        store_of(m)->has_shown_addresses = true;
    }
    datum x = hidden_number(m, a);
    return pcf_less(m, x, hidden_number(m, b), is_signed, 64);
}

// Arithmetic

// After `y - x`, the sum `x + (y - x) * flag` may rightly be in either object.
static void mix_objects(machine *m, const pointer *p) {
    FOR_TARGETS(t, p) {
        object *o = t->root ? live_object(m, t->root) : NULL;
        if (o) o->is_mixed = true;
    }
}

static bool has_mixed_object(machine *m, const pointer *p) {
    FOR_TARGETS(t, p) {
        const object *o = t->root ? live_object(m, t->root) : NULL;
        if (o && o->is_mixed) return true;
    }
    return false;
}

// Puts every target at `number`, each in its own object.
static datum placed_at(machine *m, value *v, datum number) {
    value *bits = reduce(m, as_unsigned(m, number, 64));
    FOR_TARGETS(t, pointer_of(v)) {
        t->subscript_count = t->outer_count;
        value *origin = pcf_offset_value(m, t, 0, origin_of_target(t), 64);
        value *offset = as_signed(m, value_datum(pcf_sum(m, bits, 1, origin, -1, 64)), 64);
        t->offset = 0;
        pcf_add_subscript(m, t, subscript_of(reduce(m, offset), 1));
    }
    v->is_public &= bits->is_public;
    pointer_of(v)->is_at_end = 0;
    datum placed = pcf_finish_pointer(m, v);
    if (v->kind == VALUE_POINTER) pointer_of(v)->number = retain(bits);
    return placed;
}

static bool has_near_offsets(const pointer *p) {
    FOR_TARGETS(t, p) {
        if (t->offset < -FAR_OFFSET || t->offset > FAR_OFFSET) return false;
        for (uint32_t k = 0; k < t->subscript_count; k++)
            if (t->subscripts[k].index->range.count +
                    bit_length(magnitude(t->subscripts[k].stride)) >
                60)
                return false;
    }
    return true;
}

// These sums wrap at 64 bits, as a pointer's own do not. That can matter only from far away.
static datum stepped(machine *m, datum d, value *v, datum step, int64_t scale) {
    if (is_word(d) && !step.value) return (datum){d.word + step.word * (uint64_t)scale, d.value};
    value *distance = as_signed(m, step, 64);
    if (!has_near_offsets(pointer_of(v))) {
        value *start = as_either(m, hidden_number(m, d), 64);
        return placed_at(m, v, datum_of(pcf_sum(m, start, 1, distance, scale, 64), 64));
    }
    pcf_move_targets(m, v, distance, scale);
    return pcf_finish_pointer(m, v);
}

// A short step cannot be the distance to another object, so only a long one gives a plain number.
static datum stepped_or_moved(machine *m, datum d, value *v, datum step, int64_t scale) {
    datum short_step = datum_of(as_signed(m, step, SHORT_STEP_BITS), 64);
    pcf_bit is_short = pcf_equal(m, short_step, step, 64);
    value *start = as_either(m, d, 64);
    datum moved = datum_of(pcf_sum(m, start, 1, as_either(m, step, 64), scale, 64), 64);
    return pcf_select(m, is_short, stepped(m, d, v, short_step, scale), moved, 64);
}

// Aligning an address, or putting a tag in its low bits, leaves it in its object.
static bool masked(machine *m, pcf_opcode opcode, datum d, value *v, datum mask, datum *result) {
    value *other = as_either(m, mask, 64);
    bool is_short = other->range.low >= 0 && other->range.high <= UINT32_MAX;
    if (is_short != (opcode == PCF_OP_OR)) return false;
    store_of(m)->has_shown_addresses = true;
    value *number = as_unsigned(m, hidden_number(m, d), 64);
    *result = placed_at(m, v, datum_of(pcf_bitwise(m, opcode, number, other, 64), 64));
    return true;
}

bool pcf_pointer_arithmetic(machine *m, pcf_opcode opcode, datum a, datum b, datum *result) {
    if (!is_pointer(a) && opcode != PCF_OP_SUB)
        return pcf_pointer_arithmetic(m, opcode, b, a, result);
    if (opcode == PCF_OP_SUB && are_words_in_one_object(a, b)) {
        *result = word_datum(a.word - b.word);
        return true;
    }
    value *v = pcf_targets(m, is_pointer(a) ? a : b);
    const pointer *p = pointer_of(v);
    if (!is_pointer(a)) {
        mix_objects(m, p);
        return false;
    }
    if (is_pointer(b)) {
        const pointer *q = pointer_of(pcf_targets(m, b));
        const bool is_one_object = common_root(p, q) || have_same_objects(p, q);
        if (!is_one_object) {
            mix_objects(m, p);
            mix_objects(m, q);
        }
        if (!is_one_object || opcode != PCF_OP_SUB) return false;
        value *x = number_from(m, p, true);
        value *y = number_from(m, q, true);
        *result = datum_of(pcf_sum(m, x, 1, y, -1, 64), 64);
        return true;
    }
    if (opcode == PCF_OP_XOR) return false;
    bool may_change_object =
        as_either(m, b, 64)->range.count > SHORT_STEP_BITS && has_mixed_object(m, p);
    if (opcode == PCF_OP_AND || opcode == PCF_OP_OR)
        return !may_change_object && masked(m, opcode, a, v, b, result);
    int64_t scale = opcode == PCF_OP_ADD ? 1 : -1;
    *result = may_change_object ? stepped_or_moved(m, a, v, b, scale) : stepped(m, a, v, b, scale);
    return true;
}
