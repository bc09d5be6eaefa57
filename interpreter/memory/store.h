// The layer of memory: its objects, and what waiting paths remember of them.
#ifndef PCF_INTERPRETER_MEMORY_STORE_H
#define PCF_INTERPRETER_MEMORY_STORE_H

#include "interpreter/memory/guards.h"
#include "interpreter/memory/journal.h"
#include "interpreter/memory/owned_table.h"
#include "interpreter/memory/table.h"
#include "interpreter/values/pool.h"

typedef struct store {
    pool pool;
    ARRAY(object) objects;
    ARRAY(uint32_t) ended; // a queue, so that a dangling pointer stays recognisable for long
    size_t next_ended;
    ARRAY(listed_object) stack;
    ARRAY(listed_object) retired; // on some paths, so that each lasts only while pointed to
    size_t survivors;             // of their last sweep
    value *nowhere;               // the root of pointers into no object
    uint64_t serial, choices;
    bool is_guest; // of a hosted function, where what is lent keeps its lender's addresses
    bool has_exposed_members;
    bool has_shown_addresses; // so the results may depend on where objects lie

    ARRAY(journal *) journals; // of the waiting paths, by arrival
    uint64_t time;             // rises at each arrival
    table_memo tables[TABLE_MEMOS];
    recent_reads recent_reads;

    value
        *dangling; // the root of pointers to tenants that fusion has ended; null before any tenant
    recent_guards recent_guards;

    // Only a secret pointer is kept within its member or row. To find such a fault, the trace must
    // treat as secret the instructions at which the run before it had one.
    bool *was_confined; // of the running instruction, in that run, and otherwise null
    bool acts_as_secret;

    struct tracker *tracker; // null outside a divided loop: see tracking.h

    // Fills in a page of an object that has an `input`.
    void (*fetch_page)(machine *m, object *o, uint32_t page);
    // Takes its `input` from it.
    void (*end_input)(machine *m, object *o);
    // Which bits of up to eight bytes of such an object's image may not be 0.
    uint64_t (*secret_bits)(machine *m, const object *o, uint32_t offset, uint32_t size);
} store;

static inline store *store_of(const machine *m) {
    return (store *)m;
}

// The live object whose addresses `address` is among, or null. It moves when an object is created.
static inline object *object_at(const machine *m, uint64_t address) {
    uint32_t number = object_number(address);
    if (number == 0 || number >= store_of(m)->objects.count) return NULL;
    object *o = &store_of(m)->objects.items[number];
    return o->address >> 32 == address >> 32 && o->address != 0 ? o : NULL;
}

// The object of a region, or null if that has ended.
static inline object *live_object(const machine *m, const value *v) {
    object *o = &store_of(m)->objects.items[region_of(v)->object];
    return o->serial == region_of(v)->serial ? o : NULL;
}

static inline object *object_listed(const machine *m, listed_object entry) {
    object *o = &store_of(m)->objects.items[entry.number];
    return o->serial == entry.serial ? o : NULL;
}

// The object that certainly has `size` bytes at a public pointer plus `offset`, or null.
static inline object *plainly_reached(const machine *m, datum address, uint32_t offset,
                                      uint64_t size, uint32_t *start) {
    if (!is_region(address.value)) return NULL;
    object *o = live_object(m, address.value);
    uint64_t at = address.word - region_of(address.value)->origin + offset;
    *start = (uint32_t)at;
    return o && at < o->certain_size && size <= o->certain_size - at ? o : NULL;
}

// Whether a waiting path can see the object, and must not see it change.
static inline bool is_watched(const machine *m, const object *o) {
    return o->born < checks_of(m)->conditions.newest_arrival;
}

static inline bool has_tenants(const machine *m) {
    return store_of(m)->dangling != NULL;
}

static inline void note_confinement(machine *m) {
    if (store_of(m)->was_confined) *store_of(m)->was_confined = true;
}

#endif
