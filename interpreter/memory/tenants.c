#include "interpreter/memory/tenants.h"

#include "interpreter/memory/access.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/memory/vacancy.h"
#include "interpreter/values/select.h"
#include "interpreter/wires/gates.h"

#include <assert.h>

static void *enlarged(machine *m, void *block, size_t size, size_t new_size) {
    void *larger = memcpy(pcf_allocate(m, new_size), block, size);
    pcf_deallocate(m, block);
    return larger;
}

// Its pages are whole, so none of them has to change.
static void make_room(machine *m, object *storage, uint32_t size) {
    if (size <= storage->size) return;
    const uint32_t capacity = (uint32_t)MAX(PAGE_BYTES, UINT64_C(1) << bit_length(size - 1));
    storage->bytes = enlarged(m, storage->bytes, storage->capacity, capacity);
    if (storage->pages)
        storage->pages =
            (granule **)enlarged(m, (void *)storage->pages, page_count(storage) * sizeof(granule *),
                                 capacity / PAGE_BYTES * sizeof(granule *));
    storage->size = storage->certain_size = storage->capacity = capacity;
}

static object *new_storage(machine *m) {
    if (!has_tenants(m)) store_of(m)->dangling = retain(pcf_dangling_root(m));
    object *storage = pcf_object_new(m, OBJECT_HEAP, 0, 0, NULL, PCF_NONE);
    pcf_retire_object(m, storage); // so it ends after its last tenant
    return storage;
}

static void make_tenant(machine *m, object *o, object *storage, pcf_bit is_made) {
    make_room(m, storage, o->size);
    o->storage = retain(storage->root);
    o->made = retain(as_unsigned(m, pcf_flag(m, is_made), 1));
    if (!o->freed) o->freed = retain(pcf_integer(m, 0));
    o->certain_size = 0;
}

// Makes an allocation the first tenant of a storage. Every path must see the same in it.
static object *adopt(machine *m, const value *root) {
    object *storage = new_storage(m), *o = live_object(m, root);
    make_tenant(m, o, storage, 1);
    pcf_move(m, storage, 0, o, 0, o->size);
    storage->born = o->born;
    pcf_drop_pages(m, o);
    o->capacity = 0;
    return storage;
}

// The newest storage that `old` has to do with, if it is vacant wherever `old` is not its tenant.
static object *storage_to_share(machine *m, const pointer *old) {
    object *newest = NULL;
    FOR_TARGETS(t, old) {
        object *o = live_object(m, t->root);
        if (!o) continue;
        object *own = o->storage ? storage_of(m, o) : NULL;
        object *heir = o->heir.serial && old->target_count > 1 ? object_listed(m, o->heir) : NULL;
        if (heir) own = heir;
        if (own && (!newest || own->serial > newest->serial)) newest = own;
    }
    if (!newest) return NULL;
    FOR_TARGETS(t, old) {
        const object *o = live_object(m, t->root);
        if (!(o && o->storage == newest->root) && !pcf_is_vacant(m, newest, t->guard)) return NULL;
    }
    return newest;
}

static object *storage_for(machine *m, const pointer *old, datum address) {
    object *shared = storage_to_share(m, old);
    if (shared) return shared;
    const object *only = old->target_count == 1 ? live_object(m, old->targets[0].root) : NULL;
    if (only && only->saved_granules == 0 && !only->input) return adopt(m, only->root);
    const listed_object storage = listing_of(new_storage(m));
    pcf_start_vacancy(m, storage, pointer_of(pcf_targets(m, address)));
    return object_listed(m, storage);
}

void pcf_inherit(machine *m, object *to, const target *t, uint32_t size) {
    object *from = live_object(m, t->root);
    if (from) pcf_move_if(m, to, storage_of(m, from), MIN(size, from->size), t->guard);
}

void pcf_move_in(machine *m, listed_object tenant, const pointer *old, datum address) {
    object *storage = storage_for(m, old, address), *o = object_listed(m, tenant);
    make_tenant(m, o, storage, pcf_path_condition(m));
    pcf_end_vacancy(m, storage);
    uint32_t used = 0;
    FOR_TARGETS(t, old) {
        object *from = live_object(m, t->root);
        if (from && from->storage == storage->root) {
            used = MAX(used, from->size);
        } else if (from) {
            from->heir = listing_of(storage);
            pcf_inherit(m, storage, t, o->size);
        }
    }
    if (o->size < used)
        pcf_fill(m, &(reach){storage, o->size, NULL}, word_datum(0), used - o->size);
}

static bool is_certain_tenant(const object *o) {
    return o->storage && freed_bit(o) == 0 && !o->length;
}

void pcf_move_out(machine *m, object *o) {
    if (!is_certain_tenant(o)) return;
    assert(!is_under_secret(m));
    o->bytes = enlarged(m, o->bytes, 0, padded_size(o->size));
    o->capacity = o->certain_size = o->size;
    pcf_move(m, o, 0, storage_of(m, o), 0, o->size);
    assign_value(m, &o->storage, NULL);
    assign_value(m, &o->freed, NULL);
    assign_value(m, &o->made, NULL);
    o->referrers.count = 0;
}

object *pcf_reach_tenant(const machine *m, datum address, uint64_t size, uint32_t *start) {
    object *o = is_region(address.value) ? live_object(m, address.value) : NULL;
    if (!o || !is_certain_tenant(o)) return NULL;
    const uint64_t at = address.word - region_of(address.value)->origin;
    *start = (uint32_t)at;
    return at < o->size && size <= o->size - at ? storage_of(m, o) : NULL;
}

pcf_bit pcf_passes_length(machine *m, const target *t, uint64_t size, const object *o) {
    if (!o->length) return 0;
    const datum end = datum_of(pcf_offset_value(m, t, 0, t->offset + size, 32), 32);
    return pcf_less(m, datum_of(o->length, 32), end, false, 32);
}

pcf_bit pcf_confine_to_object(machine *m, target *t, uint64_t size, const object *o) {
    const pcf_bit is_outside = pcf_confine_bytes(m, t, size, o->size);
    return is_outside == 1 ? 1 : or_gate(m, is_outside, pcf_passes_length(m, t, size, o));
}
