// free and realloc. Under a secret condition, or at a secret pointer, an object may be freed on
// some paths alone. It then keeps a secret bit that says so, and lasts until no pointer leads to
// it.
#include "interpreter/memory/allocations.h"

#include "interpreter/memory/access.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/memory/exposure.h"
#include "interpreter/memory/store.h"
#include "interpreter/memory/tenants.h"
#include "interpreter/memory/tracking.h"
#include "interpreter/values/select.h"

// Ends those that nothing can reach any more. Waiting until their number has doubled keeps the work
// for each constant.
static void sweep_retired_objects(machine *m) {
    store *all = store_of(m);
    if (all->retired.count <= 2 * all->survivors) return;
    all->survivors = 0;
    for (size_t i = 0; i < all->retired.count; i++) {
        object *o = object_listed(m, all->retired.items[i]);
        if (o && o->root->references == 1 && !o->is_exposed)
            pcf_end_object(m, o);
        else if (o)
            all->retired.items[all->survivors++] = all->retired.items[i];
    }
    all->retired.count = all->survivors;
}

datum pcf_allocate_object(machine *m, object_kind kind, uint64_t size, uint64_t capacity,
                          uint32_t location) {
    sweep_retired_objects(m);
    const object *o = pcf_object_new(m, kind, size, capacity, NULL, location);
    return o ? address_of(o) : word_datum(0);
}

static void free_if(machine *m, object *o, pcf_bit is_chosen) {
    // No other path knows an object that is younger than they are.
    pcf_bit condition = is_watched(m, o) ? pcf_path_condition(m) : 1;
    pcf_bit is_freed = or_gate(m, freed_bit(o), pcf_and(m, condition, is_chosen));
    if (is_freed == 1) {
        pcf_end_object(m, o);
    } else if (is_freed != 0) {
        pcf_retire_object(m, o);
        assign_value(m, &o->freed, pcf_flag(m, is_freed).value);
        o->certain_size = 0;
    }
}

static bool is_null(const machine *m, const target *t) {
    return t->root == store_of(m)->nowhere && t->subscript_count == 0 && t->offset == 0;
}

static void fault_publicly(machine *m, const target *t) {
    if (!live_object(m, t->root) && region_of(t->root)->is_on_heap)
        pcf_fault(m, "this memory has already been freed");
    else
        pcf_fault(m, "free() is given a pointer that did not come from malloc()");
}

// Whether `t` is not the start of an allocation that still exists.
static pcf_bit is_invalid(machine *m, target *t) {
    const object *o = live_object(m, t->root);
    if (t->root == store_of(m)->nowhere && t->subscript_count > 0)
        return pcf_equal(m, datum_of(pcf_offset_value(m, t, 0, t->offset, 64), 64), word_datum(0),
                         64) ^
               1;
    if (!o || o->kind != OBJECT_HEAP) return !is_null(m, t);
    return or_gate(m, pcf_confine(m, t, 0, 0, 0), pcf_bit_on_path(m, freed_bit(o)));
}

// The allocations and nulls that a pointer may be, after the faults of freeing anything else.
static const pointer *allocations_at(machine *m, datum address) {
    value *v = pcf_rooted_targets(m, address);
    pointer *p = pointer_of(v);
    pcf_bit faults = 0;
    size_t kept = 0;
    FOR_TARGETS(t, p) {
        t->guard = pcf_bit_on_path(m, t->guard);
        pcf_bit own = t->guard == 0 ? 1 : is_invalid(m, t);
        if (own == 1 && v->is_public) fault_publicly(m, t);
        faults = pcf_xor(m, faults, pcf_and(m, t->guard, own));
        if (own != 1) p->targets[kept++] = *t;
    }
    p->target_count = kept;
    FOR_TARGETS(t, p)
    if (t->root != store_of(m)->nowhere) pcf_note_free(m, live_object(m, t->root));
    pcf_add_fault(m, or_gate(m, faults, p->strayed));
    return pointer_of(pcf_seal_pointer(v));
}

static void free_allocations(machine *m, const pointer *p) {
    FOR_TARGETS(t, p) {
        object *o = live_object(m, t->root);
        if (o) free_if(m, o, t->guard);
    }
}

void pcf_free(machine *m, datum address) {
    free_allocations(m, allocations_at(m, address));
}

// Room is kept for growth, so that an array that grows or shrinks by steps is seldom copied.
static datum copy_of(machine *m, const pointer *p, const object *o, uint64_t size,
                     uint32_t location) {
    uint64_t capacity = o && size > o->size ? MIN(2 * (uint64_t)o->size, PCF_MAX_OBJECT_BYTES) : 0;
    datum moved = pcf_allocate_object(m, OBJECT_HEAP, size, MAX(size, capacity), location);
    if (!moved.value) return moved;
    FOR_TARGETS(t, p) pcf_inherit(m, live_object(m, moved.value), t, (uint32_t)size);
    return moved;
}

static datum tenant_after(machine *m, const pointer *p, datum address, uint64_t size,
                          uint32_t location) {
    datum moved = pcf_allocate_object(m, OBJECT_HEAP, size, 0, location);
    if (moved.value) pcf_move_in(m, listing_of(live_object(m, moved.value)), p, address);
    return moved;
}

// Whether it may be a tenant already, or an allocation that another path will go on using.
static bool needs_tenant(const machine *m, const pointer *p) {
    FOR_TARGETS(t, p) {
        const object *o = live_object(m, t->root);
        if (o && (o->storage || is_watched(m, o))) return true;
    }
    return false;
}

datum pcf_reallocate(machine *m, datum address, uint64_t size, uint32_t location) {
    const pointer *p = allocations_at(m, address);
    bool is_certain = p->target_count == 1 && p->targets[0].guard == 1;
    object *o = is_certain ? live_object(m, p->targets[0].root) : NULL;
    bool is_step = o && !o->input && size <= o->capacity && size >= o->capacity / 4;
    if (is_step && !o->freed && !is_watched(m, o)) {
        if (size < o->size)
            pcf_fill(m, &(reach){o, (uint32_t)size, NULL}, word_datum(0), o->size - (uint32_t)size);
        pcf_renew_object(m, o, (uint32_t)size, location);
        return address_of(o);
    }
    datum moved = needs_tenant(m, p) ? tenant_after(m, p, address, size, location)
                                     : copy_of(m, p, o, size, location);
    if (moved.value) free_allocations(m, p);
    return moved;
}
