#include "interpreter/memory/fusion.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/memory/store.h"
#include "interpreter/values/select.h"

enum { FEW_TARGETS = 4 };

// Null unless every path sees the same in it, and nothing but `t` can tell where it is.
static object *object_to_fuse(machine *m, const target *t) {
    object *o = t->root && t->subscript_count == 0 ? live_object(m, t->root) : NULL;
    return o && o->freed && !o->is_exposed && o->saved_granules == 0 && o->root->references == 2
               ? o
               : NULL;
}

static datum length_of(const object *o) {
    return o->length ? datum_of(o->length, 32) : word_datum(o->size);
}

static void fuse_contents(machine *m, object *kept, object *ended, pcf_bit is_ended) {
    if (kept->storage) {
        const datum length = pcf_select(m, is_ended, length_of(ended), length_of(kept), 32);
        assign_value(m, &kept->length, reduce(m, as_unsigned(m, length, 32)));
        kept->size = MAX(kept->size, ended->size);
        return;
    }
    // These writes are for the waiting paths too, so they must not see them as a change.
    uint64_t born = kept->born;
    kept->born = store_of(m)->time;
    pcf_move_if(m, kept, ended, kept->size, is_ended);
    kept->born = born;
}

// Makes `into` stand for `t` as well, if it can.
static bool fuse_targets(machine *m, target *into, const target *t, bool may_copy) {
    object *kept = object_to_fuse(m, into), *ended = object_to_fuse(m, t);
    if (!kept || !ended || kept->storage != ended->storage || into->offset != t->offset ||
        !same_confines(into->confines, t->confines) ||
        !(kept->storage || (may_copy && kept->size == ended->size)))
        return false;
    pcf_bit is_ended = t->guard;
    if (ended->born < kept->born) { // the older stays, as more paths watch it
        is_ended = into->guard;
        object *older = ended;
        ended = kept;
        kept = older;
    }
    fuse_contents(m, kept, ended, is_ended);
    datum freed = pcf_select(m, is_ended, value_datum(ended->freed), value_datum(kept->freed), 1);
    assign_value(m, &kept->freed, as_unsigned(m, freed, 1));
    into->root = kept->root;
    into->guard = pcf_xor(m, into->guard, t->guard);
    release(m, ended->root);
    pcf_end_object(m, ended);
    return true;
}

static void fuse(machine *m, pointer *p, bool may_copy) {
    if (p->number) return;
    size_t kept = 0;
    FOR_TARGETS(t, p) {
        size_t other = kept - MIN(kept, FEW_TARGETS);
        while (other < kept && !fuse_targets(m, &p->targets[other], t, may_copy)) other++;
        if (other == kept) p->targets[kept++] = *t;
    }
    p->target_count = kept;
}

void pcf_fuse_tenants(machine *m, pointer *p) {
    if (store_of(m)->has_tenants) fuse(m, p, false);
}

void pcf_fuse_allocations(machine *m, pointer *p) {
    if (p->target_count > FEW_TARGETS)
        fuse(m, p, true);
    else
        pcf_fuse_tenants(m, p);
}
