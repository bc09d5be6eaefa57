// Takes any 64 bits apart into targets, and puts a pointer together from them.
#include "interpreter/memory/pointer.h"

#include "interpreter/memory/tenants.h"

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

value *pcf_seal_pointer(value *v) {
    FOR_TARGETS(t, pointer_of(v)) {
        retain(t->root);
        for (uint32_t k = 0; k < t->subscript_count; k++) retain(t->subscripts[k].index);
    }
    v->kind = VALUE_POINTER;
    return v;
}

void pcf_list_referrer(machine *m, value *v) {
    FOR_TARGETS(t, pointer_of(v)) {
        object *o = tenant_at(m, t);
        if (o && o->referrers.count < MOST_REFERRERS &&
            (o->referrers.count == 0 || o->referrers.items[o->referrers.count - 1] != v))
            *ARRAY_ADD(m, o->referrers) = v;
    }
}

void pcf_unlist_referrer(machine *m, const value *v) {
    FOR_TARGETS(t, pointer_of(v)) {
        object *o = tenant_at(m, t);
        for (size_t i = 0; o && i < o->referrers.count; i++)
            if (o->referrers.items[i] == v)
                o->referrers.items[i] = o->referrers.items[--o->referrers.count];
    }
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
    if (has_tenants(m)) pcf_list_referrer(m, v);
    return value_datum(pcf_seal_pointer(v));
}

void pcf_pointer_release(machine *m, value *v) {
    const pointer *p = pointer_of(v);
    if (has_tenants(m)) pcf_unlist_referrer(m, v);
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
