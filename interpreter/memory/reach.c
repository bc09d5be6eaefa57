#include "interpreter/memory/reach.h"

#include "interpreter/base/places.h"
#include "interpreter/memory/exposure.h"
#include "interpreter/memory/store.h"
#include "interpreter/memory/tenants.h"
#include "interpreter/memory/tracking.h"
#include "interpreter/wires/tally.h"

#include <inttypes.h>
#include <stdio.h>

// Public pointers

static void fault_without_object(machine *m, const target *t, const char *access) {
    if (t->root == store_of(m)->nowhere)
        pcf_fault(m, "%s through a %s", access,
                  t->offset < PCF_ADDRESS_BIAS && t->offset > -(int128)PCF_ADDRESS_BIAS
                      ? "null pointer"
                      : "pointer that is not to any object");
    else if (region_of(t->root)->is_on_heap)
        pcf_fault(m, "%s of memory that has been freed", access);
    else
        pcf_fault(m, "%s of a local variable that no longer exists", access);
}

void pcf_name_object(const machine *m, const object *o, char *name, size_t size) {
    const pcf_location *place = users_place(program_of(m), o->location);
    bool is_heap = o->kind == OBJECT_HEAP;
    if (o->name && o->name[0] != '\0' && o->name[0] != '.')
        (void)snprintf(name, size, "'%s'", o->name);
    else if (place)
        (void)snprintf(name, size, "the %s at %s:%" PRIu32,
                       is_heap ? "memory allocated" : "local variable declared",
                       program_of(m)->sources[place->source].name, place->line);
    else
        (void)snprintf(name, size, "%s",
                       is_heap                   ? "an allocation"
                       : o->kind == OBJECT_STACK ? "a local variable"
                                                 : "an object");
}

static void fault_in_object(machine *m, const object *o, int128 offset, uint64_t size,
                            bool has_strayed, const char *access) {
    char name[256];
    pcf_name_object(m, o, name, sizeof name);
    bool is_near = offset == (int64_t)offset;
    if (is_near && !is_inside(o, (int64_t)offset, size))
        pcf_fault(m,
                  "out-of-bounds %s of %" PRIu64 " byte%s at offset %" PRId64
                  " of %s, which has %" PRIu32 "; check the index first",
                  access, size, size == 1 ? "" : "s", (int64_t)offset, name, o->size);
    else if (!is_near || has_strayed)
        pcf_fault(m, "out-of-bounds %s in %s: an index is outside its array; check it first",
                  access, name);
    else
        pcf_fault(m, "write to %s, which %s", name,
                  o->is_lent ? "this function may only read" : "is constant");
}

static bool is_in_member(const target *t, uint64_t size) {
    int128 position = t->offset - t->confines.member_start;
    return t->confines.member_size == 0 ||
           (position >= 0 && position + size <= t->confines.member_size);
}

static bool reach_publicly(machine *m, const pointer *p, uint64_t size, bool writes, reach *out) {
    const target *t = p->targets;
    const char *access = writes ? "write" : "read";
    object *o = live_object(m, t->root);
    if (!o) {
        fault_without_object(m, t, access);
        return false;
    }
    bool has_strayed =
        p->strayed || p->is_at_end || (store_of(m)->acts_as_secret && !is_in_member(t, size));
    if (has_strayed || t->offset < 0 || t->offset + size > o->size ||
        (writes && o->kind == OBJECT_CONSTANT)) {
        fault_in_object(m, o, t->offset, size, has_strayed, access);
        return false;
    }
    pcf_add_fault(m, freed_bit(o));
    pcf_add_fault(m, pcf_passes_length(m, t, size, o));
    *out = (reach){storage_of(m, o), (uint32_t)t->offset, NULL};
    return true;
}

// Secret pointers

// Whether an access would fault if `t` were chosen. Unless that is certain, `t` is cut down,
// and leads to where its bytes are.
static pcf_bit target_faults(machine *m, target *t, uint64_t size, bool writes) {
    const object *o = live_object(m, t->root);
    if (!o || (writes && o->kind == OBJECT_CONSTANT)) return 1;
    if (is_held_to_member(t)) note_confinement(m);
    pcf_bit is_outside = pcf_confine_to_object(m, t, size, o);
    if (o->storage) t->root = o->storage;
    return or_gate(m, is_outside, pcf_bit_on_path(m, freed_bit(o)));
}

static bool reach_secretly(machine *m, value *v, uint64_t size, bool writes, reach *out) {
    pointer *p = pointer_of(v);
    pcf_bit faults = 0;
    size_t kept = 0;
    count_visit(m);
    FOR_TARGETS(t, p) {
        pcf_bit guard = pcf_bit_on_path(m, t->guard);
        if (guard == 0) continue;
        pcf_bit own = target_faults(m, t, size, writes);
        faults = pcf_xor(m, faults, pcf_and(m, guard, own));
        if (own != 1) p->targets[kept++] = *t;
    }
    p->target_count = kept;
    bool is_certain = kept == 0 || p->strayed == 1;
    pcf_add_fault(m, is_certain ? 1 : p->strayed);
    if (is_certain) return false;
    pcf_add_fault(m, p->is_at_end);
    pcf_add_fault(m, faults);
    if (kept == 1) p->targets[0].guard = 1;
    *out = (reach){NULL, 0, pointer_of(pcf_seal_pointer(v))};
    return true;
}

bool pcf_reach(machine *m, datum address, uint32_t offset, uint64_t size, bool writes, reach *out) {
    out->choices = NULL;
    out->object = plainly_reached(m, address, offset, size, &out->offset);
    if (out->object && !(writes && out->object->kind == OBJECT_CONSTANT) &&
        !store_of(m)->acts_as_secret)
        return true;
    if (store_of(m)->tracker) {
        out->object = pcf_reach_tracked(m, address, offset, size, writes ? USE_WRITE : USE_READ,
                                        &out->offset);
        if (out->object) return true;
    }

    value *v = pcf_rooted_targets(m, address);
    FOR_TARGETS(t, pointer_of(v)) t->offset += offset;
    const bool is_reached = v->is_public ? reach_publicly(m, pointer_of(v), size, writes, out)
                                         : reach_secretly(m, v, size, writes, out);
    if (!is_reached || !store_of(m)->tracker) return is_reached;
    // An update skips its load at such an address, even one that now proves public.
    if (writes && !out->choices && !is_word(address)) pcf_note_reach(m, out, (uint32_t)size, false);
    pcf_note_reach(m, out, (uint32_t)size, writes);
    return true;
}

bool pcf_target_within(machine *m, datum base, value *index, uint64_t stride, uint32_t offset,
                       uint32_t size, target *found) {
    if (index->kind != VALUE_BITS || index->is_public || index->range.low < 0 ||
        index->range.high > INT32_MAX || stride == 0 || stride > INT32_MAX)
        return false;
    uint32_t start = 0;
    if (!plainly_reached(m, base, offset, (uint64_t)index->range.high * stride + size, &start))
        return false;
    const region *r = region_of(base.value);
    if (r->confines.member_size != 0) return false;
    found->offset = start;
    found->root = r->root;
    found->confines = r->confines;
    found->guard = found->subscript_count = 1;
    found->outer_count = found->is_chosen_in_member = 0;
    found->subscripts[0] = subscript_of(index, (int64_t)stride);
    return true;
}
