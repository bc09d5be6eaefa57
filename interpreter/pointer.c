// Takes any 64 bits apart into targets, and puts a pointer together from them.
#include "interpreter/machine.h"

value *pcf_new_pointer(machine *m, size_t capacity) {
    value *v = scratch_value(m, sizeof(pointer) + capacity * sizeof(target));
    v->range = pointer_range();
    *pointer_of(v) = (pointer){0};
    return v;
}

static target target_of_word(uint64_t word, const value *region_value) {
    if (!region_value) return (target){.offset = word, .guard = 1};
    const region *r = region_of(region_value);
    return (target){.offset = (int64_t)(word - r->origin),
                    .root = r->root,
                    .confines = r->confines,
                    .guard = 1};
}

value *pcf_targets(machine *m, datum d) {
    if (d.value && d.value->kind == VALUE_POINTER) {
        const pointer *p = pointer_of(d.value);
        value *v = pcf_new_pointer(m, p->target_count);
        v->is_public = d.value->is_public;
        pointer_of(v)->strayed = p->strayed;
        pointer_of(v)->is_at_end = p->is_at_end;
        FOR_TARGETS(t, p) add_target(v, *t);
        return v;
    }
    if (!is_word(d)) d = datum_of(reduce(m, as_unsigned(m, d, 64)), 64);
    value *v = pcf_new_pointer(m, 1);
    v->is_public = is_word(d);
    add_target(v, is_word(d) ? target_of_word(d.word, d.value)
                             : (target){.guard = 1,
                                        .subscript_count = 1,
                                        .subscripts = {subscript_of(d.value, 1)}});
    return v;
}

// Not if a public bit differs, or if one wire would have to be both 0 and 1.
static bool may_equal(const value *v, uint64_t word) {
    pcf_bit differences[32];
    for (uint32_t i = 0; i < 32; i++) {
        differences[i] = bit_of(v, i) ^ (word >> i & 1);
        if (differences[i] == 1) return false;
        for (uint32_t k = 0; k < i && differences[i] != 0; k++)
            if (differences[k] == (differences[i] ^ 1)) return false;
    }
    return true;
}

// A secret number may be in any exposed object that its public bits allow, or in none.
static void adopt_number(machine *m, value *v, target loose) {
    value *sum = pcf_offset_value(m, &loose, 0, loose.offset, 64);
    value *number = reduce(m, as_unsigned(m, value_datum(sum), 64));
    value *high = pcf_public_shift_right(m, number, 32);
    value *low = as_unsigned(m, value_datum(number), 32);
    pcf_bit is_in_some = 0;
    for (size_t i = 1; i < m->memory.objects.count; i++) {
        const object *o = &m->memory.objects.items[i];
        if (!o->is_exposed || !may_equal(high, o->address >> 32)) continue;
        pcf_bit is_here = pcf_equal(m, value_datum(high), word_datum(o->address >> 32), 32);
        target t = {.offset = -(int128)PCF_ADDRESS_BIAS,
                    .root = o->root,
                    .guard = pcf_and(m, loose.guard, is_here)};
        pcf_add_subscript(m, &t, subscript_of(low, 1));
        if (t.guard != 0) add_target(v, t);
        is_in_some = pcf_xor(m, is_in_some, t.guard);
    }
    loose.root = m->memory.nowhere;
    loose.guard = pcf_xor(m, loose.guard, is_in_some);
    if (loose.guard != 0) add_target(v, loose);
}

value *pcf_rooted_targets(machine *m, datum d) {
    value *v = pcf_targets(m, d);
    size_t secret_numbers = 0;
    FOR_TARGETS(t, pointer_of(v)) {
        if (t->root) continue;
        if (t->subscript_count > 0) {
            secret_numbers++;
            continue;
        }
        pcf_bit guard = t->guard;
        *t = target_of_word((uint64_t)t->offset, pcf_adopted_root(m, (uint64_t)t->offset));
        t->guard = guard;
    }
    if (secret_numbers == 0) return v;

    const pointer *p = pointer_of(v);
    value *rooted = pcf_new_pointer(m, p->target_count + secret_numbers * m->memory.objects.count);
    pointer_of(rooted)->strayed = p->strayed;
    pointer_of(rooted)->is_at_end = p->is_at_end;
    FOR_TARGETS(t, p) {
        if (t->root)
            add_target(rooted, *t);
        else
            adopt_number(m, rooted, *t);
    }
    return rooted;
}

value *pcf_seal_pointer(value *v) {
    FOR_TARGETS(t, pointer_of(v)) {
        retain(t->root);
        for (uint32_t k = 0; k < t->subscript_count; k++) retain(t->subscripts[k].index);
    }
    v->kind = VALUE_POINTER;
    return v;
}

datum pcf_finish_pointer(machine *m, value *v) {
    pointer *p = pointer_of(v);
    target *t = p->targets;
    if (p->target_count == 1) {
        t->guard = 1;
        if (!t->root) return datum_of(pcf_offset_value(m, t, 0, t->offset, 64), 64);
        if (t->subscript_count == 0 && p->strayed == 0 && p->is_at_end == 0 &&
            t->offset == (int64_t)t->offset)
            return (datum){address_of_target(t), pcf_confined_region(m, t->root, t->confines)};
    }
    return value_datum(pcf_seal_pointer(v));
}

void pcf_pointer_release(machine *m, value *v) {
    const pointer *p = pointer_of(v);
    release(m, p->number);
    FOR_TARGETS(t, p) {
        release(m, t->root);
        for (uint32_t k = 0; k < t->subscript_count; k++) release(m, t->subscripts[k].index);
    }
}

void pcf_pointer_mark(machine *m, const value *v) {
    const pointer *p = pointer_of(v);
    pcf_mark(m, &p->strayed, 1);
    pcf_mark(m, &p->is_at_end, 1);
    FOR_TARGETS(t, p) pcf_mark(m, &t->guard, 1);
}
