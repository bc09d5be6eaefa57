#include "interpreter/memory/objects.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/memory/store.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

enum { QUARANTINE = 1024 }; // ended objects that wait before their numbers are reused

// Keeps a guest's own objects apart from those that it borrows.
#define GUEST_TAG_BIT (UINT64_C(1) << 60)

static uint32_t take_object_number(machine *m) {
    store *all = store_of(m);
    size_t waiting = all->ended.count - all->next_ended;
    if (waiting <= QUARANTINE) {
        if (all->objects.count == PCF_MAX_OBJECTS)
            pcf_refuse(m, "the program has over %" PRIu32 " objects at once", PCF_MAX_OBJECTS - 1);
        (void)ARRAY_ADD(m, all->objects);
        return (uint32_t)all->objects.count - 1;
    }
    if (all->next_ended > waiting) {
        memcpy(all->ended.items, all->ended.items + all->next_ended, waiting * sizeof(uint32_t));
        all->ended.count = waiting;
        all->next_ended = 0;
    }
    return all->ended.items[all->next_ended++];
}

// Little of an open parameter is ever touched. Its zeros come straight from the system, since
// calloc may reuse memory, and then has to write them all.
static bool is_mapped(object_kind kind, uint64_t size) {
    return kind == OBJECT_PARAMETER && size >= sizeof(uint32_t) * PCF_MAX_OPEN_WORDS;
}

static uint8_t *map_zeros(machine *m, size_t size) {
    pcf_account(m, (int64_t)size);
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED) pcf_out_of_memory(m);
    return bytes;
}

void pcf_place_object(machine *m, object *o, uint64_t address) {
    size_t scope = open_scope(m);
    assign_value(m, &o->root, pcf_root_region(m, address, o->serial, o->kind == OBJECT_HEAP));
    region_of(o->root)->object = object_number(o->address);
    drop_temporaries(m, scope);
}

// Gives it an address, a serial number and a region.
static void begin_life(machine *m, object *o, uint32_t size, uint32_t location) {
    uint32_t number = (uint32_t)(o - store_of(m)->objects.items);
    o->address = pcf_object_address(number, o->generation);
    if (store_of(m)->is_guest && number > program_of(m)->global_count) o->address ^= GUEST_TAG_BIT;
    o->size = o->certain_size = size;
    o->serial = ++store_of(m)->serial;
    o->is_exposed = o->is_mixed = false;
    o->exposed_members.count = 0;
    o->location = location;
    pcf_place_object(m, o, o->address);
}

object *pcf_object_new(machine *m, object_kind kind, uint64_t size, uint64_t capacity,
                       const char *name, uint32_t location) {
    if (size > PCF_MAX_OBJECT_BYTES) {
        pcf_fault(m, "cannot allocate %" PRId64 " bytes: a size must be from 0 to 2 GiB",
                  (int64_t)size);
        return NULL;
    }
    uint32_t number = take_object_number(m);
    uint8_t *bytes = is_mapped(kind, size) ? map_zeros(m, padded_size(size))
                                           : pcf_allocate(m, padded_size(capacity));
    object *o = &store_of(m)->objects.items[number];
    *o = (object){.bytes = bytes,
                  .capacity = (uint32_t)capacity,
                  .kind = (uint8_t)kind,
                  .generation = o->generation,
                  .is_plain = true,
                  .born = store_of(m)->time,
                  .name = name};
    begin_life(m, o, (uint32_t)size, location);
    if (kind == OBJECT_STACK) *ARRAY_ADD(m, store_of(m)->stack) = listing_of(o);
    return o;
}

void pcf_renew_object(machine *m, object *o, uint32_t size, uint32_t location) {
    assert(size <= o->capacity && !is_watched(m, o));
    o->generation++;
    begin_life(m, o, size, location);
}

datum pcf_global_pointer(machine *m, uint32_t number, uint64_t address) {
    return (datum){address, store_of(m)->objects.items[number].root};
}

static void place_stored_pointers(machine *m, object *o, const pcf_global *global) {
    for (uint32_t i = 0; i < global->pointer_count; i++) {
        pcf_stored_pointer stored = global->pointers[i];
        uint64_t address = 0;
        memcpy(&address, o->bytes + stored.offset, sizeof address);
        pcf_store(m, o, stored.offset, pcf_global_pointer(m, stored.object, address), 64);
        drop_temporaries(m, 0);
    }
}

void pcf_memory_start(machine *m) {
    (void)ARRAY_ADD(m, store_of(m)->objects); // the functions' number
    store_of(m)->nowhere = retain(pcf_root_region(m, 0, UINT64_MAX, false));
    const pcf_global *globals = program_of(m)->globals;
    if (!globals) return;
    for (const pcf_global *global = globals; global < globals + program_of(m)->global_count;
         global++) {
        object *o = pcf_object_new(m, global->is_constant ? OBJECT_CONSTANT : OBJECT_GLOBAL,
                                   global->size, global->size, global->name, PCF_NONE);
        if (global->initial_size > 0) memcpy(o->bytes, global->initial, global->initial_size);
        o->is_exposed = global->is_exposed;
    }
    for (uint32_t i = 0; i < program_of(m)->global_count; i++)
        place_stored_pointers(m, &store_of(m)->objects.items[i + 1], &globals[i]);
}

void pcf_memory_end(machine *m) {
    // The parameters are the objects after the globals.
    size_t first = (size_t)1 + program_of(m)->global_count;
    for (size_t i = first;
         i < MIN(first + program_of(m)->parameter_count, store_of(m)->objects.count); i++) {
        const object *o = &store_of(m)->objects.items[i];
        if (is_mapped(o->kind, o->size)) (void)munmap(o->bytes, padded_size(o->size));
    }
}

void pcf_drop_page(machine *m, object *o, uint32_t page) {
    granule *granules = o->pages[page];
    uint32_t size = page_size(o, page);
    for (uint32_t i = 0; granules && i * GRANULE_BYTES < size; i++)
        for (uint32_t starts = secret_starts(&granules[i]); starts; starts &= starts - 1)
            release(m, granules[i].pieces[__builtin_ctz(starts)]);
    pcf_deallocate(m, granules);
    o->pages[page] = NULL;
}

void pcf_drop_pages(machine *m, object *o) {
    for (uint32_t page = 0; o->pages && page < page_count(o); page++) pcf_drop_page(m, o, page);
    pcf_deallocate(m, (void *)o->pages);
    o->pages = NULL;
}

void pcf_end_object(machine *m, object *o) {
    if (o->input) store_of(m)->end_input(m, o);
    pcf_drop_pages(m, o);
    pcf_deallocate(m, o->bytes);
    pcf_deallocate(m, o->exposed_members.items);
    release(m, o->root);
    release(m, o->freed);
    release(m, o->storage);
    release(m, o->length);
    release(m, o->made);
    release(m, o->vacancy);
    pcf_deallocate(m, (void *)o->referrers.items);
    *ARRAY_ADD(m, store_of(m)->ended) = object_number(o->address);
    *o = (object){.generation = (uint8_t)(o->generation + 1)};
}

void pcf_retire_object(machine *m, object *o) {
    if (!o->is_retired) *ARRAY_ADD(m, store_of(m)->retired) = listing_of(o);
    o->is_retired = true;
}

void pcf_release_stack(machine *m, size_t mark, uint64_t since) {
    store *all = store_of(m);
    for (size_t i = all->stack.count; i-- > mark;) {
        object *o = object_listed(m, all->stack.items[i]);
        if (o && o->born < since) {
            pcf_retire_object(m, o);
            continue;
        }
        if (o) pcf_end_object(m, o);
        if (i + 1 == all->stack.count) all->stack.count--;
    }
}
