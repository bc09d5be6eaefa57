// An array that realloc resizes under a secret condition is not copied. Each size is a tenant: an
// object with its own address, size and end, but with no bytes. Those are in a storage that the
// tenants share, and that no pointer of the program leads to. On any path at most one of them is
// alive, and the storage is zero past its end.
//
// A tenant always has a `freed` flag, so whatever is not ready for one leaves it alone.
#ifndef PCF_INTERPRETER_MEMORY_TENANTS_H
#define PCF_INTERPRETER_MEMORY_TENANTS_H

#include "interpreter/memory/pointer.h"
#include "interpreter/memory/store.h"

// The object that has the bytes of `o`.
static inline object *storage_of(const machine *m, object *o) {
    return o->storage ? live_object(m, o->storage) : o;
}

// Null unless the target is in one.
static inline object *tenant_at(const machine *m, const target *t) {
    object *o = t->root ? live_object(m, t->root) : NULL;
    return o && o->storage ? o : NULL;
}

// Gives `to` up to `size` bytes of the allocation at `t`, if that is chosen and is not null.
void pcf_inherit(machine *m, object *to, const target *t, uint32_t size);

// Gives a new object of no capacity the bytes at `old`, which the running path must then free.
// Those are the valid targets of `address`.
void pcf_move_in(machine *m, listed_object tenant, const pointer *old, datum address);

// Gives a tenant that is certainly alive its own bytes. No path may be waiting.
void pcf_move_out(machine *m, object *o);

// As plainly_reached, for such a tenant. It gives the storage.
object *pcf_reach_tenant(const machine *m, datum address, uint64_t size, uint32_t *start);

// As pcf_confine_bytes, for an object whose length may be secret.
pcf_bit pcf_confine_to_object(machine *m, target *t, uint64_t size, const object *o);

// Whether `size` bytes at `t`, which are within the object's size, end past its secret length.
pcf_bit pcf_passes_length(machine *m, const target *t, uint64_t size, const object *o);

#endif
