#include "interpreter/memory/tenants.h"

#include "interpreter/memory/access.h"
#include "interpreter/memory/bytes.h"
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

void pcf_move_in(machine *m, object *tenant, listed_object old) {
    const listed_object listed = listing_of(tenant);
    const uint32_t size = tenant->size;
    assign_value(m, &tenant->freed, pcf_integer(m, 0));
    tenant->certain_size = 0;
    store_of(m)->has_tenants = true;

    const value *shared = object_listed(m, old)->storage;
    object *storage = shared ? live_object(m, shared)
                             : pcf_object_new(m, OBJECT_HEAP, 0, 0, NULL, tenant->location);
    object_listed(m, listed)->storage = retain(storage->root);
    pcf_retire_object(m, storage); // so it ends after its last tenant
    make_room(m, storage, size);
    object *from = object_listed(m, old);
    if (!shared)
        pcf_move(m, storage, 0, from, 0, MIN(size, from->size));
    else if (size < from->size)
        pcf_fill(m, &(reach){storage, size, NULL}, word_datum(0), from->size - size);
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
