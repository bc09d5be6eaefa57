#include "interpreter/memory/vacancy.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/memory/store.h"

void pcf_start_vacancy(machine *m, listed_object storage, const pointer *p) {
    value *v = pcf_new_pointer(m, p->target_count);
    // Each has a root of its own, so that merges keep them apart.
    FOR_TARGETS(t, p) add_target(v, (target){.root = pcf_dangling_root(m), .guard = t->guard});
    object *cell =
        pcf_object_new(m, OBJECT_HEAP, sizeof(uint64_t), sizeof(uint64_t), NULL, PCF_NONE);
    pcf_store(m, cell, 0, pcf_finish_pointer(m, v), 64);
    pcf_retire_object(m, cell);
    object *o = object_listed(m, storage);
    o->vacancy = retain(cell->root);
    o->born = cell->born = 0; // so every waiting path keeps both as they are now
}

bool pcf_is_vacant(machine *m, const object *storage, pcf_bit guard) {
    if (!storage->vacancy) return false;
    const datum vacancy = pcf_load(m, live_object(m, storage->vacancy), 0, 64);
    const pointer *p = pointer_of(pcf_targets(m, vacancy));
    FOR_TARGETS(t, p)
    if (t->root != store_of(m)->dangling && pcf_bit_on_path(m, t->guard) == guard) return true;
    return false;
}

void pcf_end_vacancy(machine *m, const object *storage) {
    if (!storage->vacancy) return;
    // A new region each time, as the program's pointer has, since a merge skips what is unchanged.
    value *used = pcf_confined_region(m, store_of(m)->dangling, (confines){.member_size = 1});
    pcf_store(m, live_object(m, storage->vacancy), 0, (datum){region_of(used)->origin, used}, 64);
}
