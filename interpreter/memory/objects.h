// Objects, and their lives.
#ifndef PCF_INTERPRETER_MEMORY_OBJECTS_H
#define PCF_INTERPRETER_MEMORY_OBJECTS_H

#include "interpreter/memory/granule.h"
#include "interpreter/memory/region.h"
#include "pcf/address.h"

typedef enum object_kind {
    OBJECT_GLOBAL,
    OBJECT_CONSTANT,
    OBJECT_PARAMETER,
    OBJECT_STACK,
    OBJECT_HEAP
} object_kind;

// The start of whatever gives an object its pages on demand, and may take back those not kept.
typedef struct page_source {
    bool keeps_all;
    bool *is_kept; // for each page

    // A page that is not in memory is as in the image, which is zero past its size.
    pcf_parties owner;
    const uint8_t *image; // null unless the owner is here
    size_t size;          // a secret, if the input is open
    uint32_t period;      // after which the places of its secret bits repeat
} page_source;

// An object that may since have ended.
typedef struct listed_object {
    uint64_t serial;
    uint32_t number;
} listed_object;

typedef struct object {
    uint64_t address; // 0 once it has ended
    uint8_t *bytes;   // padded to whole granules
    uint32_t size;
    uint32_t certain_size; // 0 once it may have been freed, and while it is tracked
    uint32_t capacity;     // that it can grow to
    uint8_t kind, generation;
    bool is_retired;
    bool is_lent;                    // to a hosted function, by the machine that called it
    bool is_exposed;                 // the program has read its address as a number
    bool is_mixed;                   // and has combined that with another object's
    bool is_plain;                   // it has no pages, and no inputs still to fetch
    uint64_t serial;                 // never reused
    uint64_t born;                   // the time, as journal.h keeps it
    uint64_t version;                // rises at every write
    uint64_t last_choice;            // between pointers, in which it was a target
    size_t saved_granules;           // that waiting paths hold
    ARRAY(confines) exposed_members; // in order, if those are all that is exposed
    value *root;
    value *freed; // a secret flag, or null
    granule **pages;
    page_source *input; // null unless its pages are fetched
    const char *name;   // or null
    uint32_t location;  // of the instruction that made it, or PCF_NONE

    // See tenants.h.
    value *storage;           // its root, if this is a tenant
    value *length;            // a secret, at most `size`, if it stands for several tenants; or null
    value *made;              // a flag for the paths on which the tenant was made
    ARRAY(value *) referrers; // some of the secret pointers that lead to it, which it does not own
    value *vacancy;           // of a storage: the root of that pointer's object, or null
    listed_object heir;       // the storage that last took over its bytes on some path
} object;

static inline uint32_t object_number(uint64_t address) {
    return (uint32_t)(address >> 32) % PCF_MAX_OBJECTS;
}

static inline listed_object listing_of(const object *o) {
    return (listed_object){o->serial, object_number(o->address)};
}

static inline datum address_of(const object *o) {
    return (datum){o->address, o->root};
}

static inline pcf_bit freed_bit(const object *o) {
    return o->freed ? o->freed->bits[0] : 0;
}

static inline bool is_inside(const object *o, int64_t offset, uint64_t size) {
    return (uint64_t)offset <= o->size && size <= o->size - (uint64_t)offset;
}

static inline size_t padded_size(uint64_t size) {
    return (size + GRANULE_BYTES - 1) / GRANULE_BYTES * GRANULE_BYTES;
}

// Whether its pages come from a count's stand-ins, and not from an image.
static inline bool has_stand_ins(const object *o) {
    return o->input && !o->input->owner;
}

static inline uint32_t page_count(const object *o) {
    return (o->capacity + PAGE_BYTES - 1) / PAGE_BYTES;
}

static inline uint32_t page_size(const object *o, uint32_t page) {
    return MIN(PAGE_BYTES, o->capacity - page * PAGE_BYTES);
}

// Null if the object has no page there yet.
static inline granule *existing_granule(const object *o, uint32_t offset) {
    granule *page = o->pages ? o->pages[offset / PAGE_BYTES] : NULL;
    return page ? page + offset % PAGE_BYTES / GRANULE_BYTES : NULL;
}

void pcf_memory_start(machine *m);

// Null, after a fault, if it is too large.
object *pcf_object_new(machine *m, object_kind kind, uint64_t size, uint64_t capacity,
                       const char *name, uint32_t location);
void pcf_end_object(machine *m, object *o);

// Makes pointers to its first byte read as `address`. There must be none yet.
void pcf_place_object(machine *m, object *o, uint64_t address);

// Makes it a new object of another size, with the same bytes. Pointers to the old one dangle.
void pcf_renew_object(machine *m, object *o, uint32_t size, uint32_t location);

// A 64-bit constant that was derived from the address of `object`, as a program numbers them.
datum pcf_global_pointer(machine *m, uint32_t number, uint64_t address);

// Notes that the running path has no more use for it, though another may.
void pcf_retire_object(machine *m, object *o);

// Ends the stack objects from the `mark`th on that were born at `since` or later, and retires the
// others.
void pcf_release_stack(machine *m, size_t mark, uint64_t since);

void pcf_drop_page(machine *m, object *o, uint32_t page);
void pcf_drop_pages(machine *m, object *o);

// Gives back what the objects hold outside the heap.
void pcf_memory_end(machine *m);

#endif
