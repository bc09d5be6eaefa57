#include "interpreter/memory/fusion.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/memory/pointer_choice.h"
#include "interpreter/memory/tenants.h"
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

static void choose_flag(machine *m, pcf_bit is_ended, value *ended, value **kept) {
    const datum chosen = pcf_select(m, is_ended, value_datum(ended), value_datum(*kept), 1);
    assign_value(m, kept, as_unsigned(m, chosen, 1));
}

static void fuse_contents(machine *m, object *kept, object *ended, pcf_bit is_ended) {
    if (kept->storage) {
        const datum length = pcf_select(m, is_ended, length_of(ended), length_of(kept), 32);
        assign_value(m, &kept->length, reduce(m, as_unsigned(m, length, 32)));
        kept->size = MAX(kept->size, ended->size);
        choose_flag(m, is_ended, ended->made, &kept->made);
        return;
    }
    // These writes are for the waiting paths too, so they must not see them as a change.
    uint64_t born = kept->born;
    kept->born = store_of(m)->time;
    pcf_move_if(m, kept, ended, kept->size, is_ended);
    kept->born = born;
}

// Makes `kept` what `ended` was, if `is_ended` holds.
static void fuse_objects(machine *m, object *kept, object *ended, pcf_bit is_ended) {
    fuse_contents(m, kept, ended, is_ended);
    choose_flag(m, is_ended, ended->freed, &kept->freed);
    pcf_end_object(m, ended);
}

// Objects that one pointer leads to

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
    into->root = kept->root;
    into->guard = pcf_guard_xor(m, into->guard, t->guard);
    release(m, ended->root);
    fuse_objects(m, kept, ended, is_ended);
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

void pcf_fuse_allocations(machine *m, pointer *p) {
    if (p->target_count > FEW_TARGETS || has_tenants(m)) fuse(m, p, p->target_count > FEW_TARGETS);
}

// Tenants that several pointers lead to
//
// At most one of the two is alive, and they become that one. A pointer that led to the other must
// stay invalid, and unequal to those that are valid, so it gets a target that dangles.

typedef struct joint_fusion {
    object *kept, *ended;
    value *referrers[2 * MOST_REFERRERS];
    size_t count;
} joint_fusion;

static bool is_affected(const machine *m, const joint_fusion *f, const target *t) {
    return t->root == f->kept->root || t->root == f->ended->root ||
           t->root == store_of(m)->dangling;
}

// Whether its affected targets can become two, which take their places.
static bool can_redirect(const machine *m, const joint_fusion *f, const pointer *p) {
    const target *first = NULL;
    bool has_two = false;
    FOR_TARGETS(t, p) {
        if (!is_affected(m, f, t)) continue;
        if (first && !pcf_are_alike(first, t)) return false;
        has_two = first != NULL;
        if (!first) first = t;
    }
    return has_two;
}

// False unless they are all that lead to `o`, and can be redirected.
static bool add_referrers(const machine *m, joint_fusion *f, const object *o) {
    size_t references = 1;
    for (size_t i = 0; i < o->referrers.count; i++) {
        value *v = o->referrers.items[i];
        if (!can_redirect(m, f, pointer_of(v))) return false;
        FOR_TARGETS(t, pointer_of(v)) references += t->root == o->root;
        size_t at = 0;
        while (at < f->count && f->referrers[at] != v) at++;
        if (at == f->count) f->referrers[f->count++] = v;
    }
    return references == o->root->references;
}

static void redirect(machine *m, const joint_fusion *f, value *v, pcf_bit is_ended) {
    pointer *p = pointer_of(v);
    // A copy owns the old targets until the new ones are sealed.
    pcf_seal_pointer(pcf_targets(m, value_datum(v)));
    pcf_pointer_release(m, v);
    p->number = NULL;
    target all = {0};
    pcf_bit is_valid = 0;
    size_t others = 0;
    FOR_TARGETS(t, p) {
        if (!is_affected(m, f, t)) {
            p->targets[others++] = *t;
            continue;
        }
        if (t->root != store_of(m)->dangling) {
            const pcf_bit is_chosen = is_ended ^ (t->root == f->kept->root);
            is_valid = pcf_guard_xor(m, is_valid, pcf_guard_and(m, t->guard, is_chosen));
        }
        if (all.root)
            pcf_combine_targets(m, &all, t);
        else
            all = *t;
    }
    p->target_count = others;
    target valid = all;
    valid.root = f->kept->root;
    valid.guard = is_valid;
    add_target(v, valid);
    all.root = store_of(m)->dangling;
    all.guard = pcf_guard_xor(m, all.guard, is_valid);
    add_target(v, all);
    pcf_list_referrer(m, pcf_seal_pointer(v));
}

static object *tenant_to_fuse(const machine *m, const target *t) {
    object *o = tenant_at(m, t);
    return o && !o->is_exposed ? o : NULL;
}

static bool fuse_jointly(machine *m, object *a, object *b) {
    if (!a || !b || a == b || a->storage != b->storage) return false;
    joint_fusion f = {.kept = a->born <= b->born ? a : b};
    f.ended = f.kept == a ? b : a;
    if (!add_referrers(m, &f, a) || !add_referrers(m, &f, b)) return false;
    const size_t scope = open_scope(m);
    const pcf_bit is_ended = pcf_and(m, bit_of(f.ended->made, 0), freed_bit(f.ended) ^ 1);
    for (size_t i = 0; i < f.count; i++) redirect(m, &f, f.referrers[i], is_ended);
    fuse_objects(m, f.kept, f.ended, is_ended);
    drop_temporaries(m, scope);
    return true;
}

// Whether it has fused the `at`th target with one of the few before it.
static bool fuse_with_earlier(machine *m, const pointer *p, size_t at) {
    object *o = tenant_to_fuse(m, &p->targets[at]);
    for (size_t other = at - MIN(at, 2 * (size_t)FEW_TARGETS); o && other < at; other++)
        if (fuse_jointly(m, tenant_to_fuse(m, &p->targets[other]), o)) return true;
    return false;
}

void pcf_fuse_tenants(machine *m, datum d) {
    if (!has_tenants(m) || is_word(d) || !is_pointer(d)) return;
    pointer *p = pointer_of(d.value);
    fuse(m, p, false);
    for (size_t at = 1; p->target_count > FEW_TARGETS && at < p->target_count; at++)
        if (fuse_with_earlier(m, p, at)) at = 0;
}
