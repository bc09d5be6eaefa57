#include "interpreter/workers/borrowing.h"

#include "interpreter/base/wipe.h"
#include "interpreter/io/ports.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/workers/snapshot.h"

#include <stdlib.h>

// A request is for a share of the pages that have come so far, so that few come in vain.
enum { LEAST_PAGES = 4, MOST_PAGES = 1024, AHEAD_SHARE = 16 };

enum { PAGE_MISSING, PAGE_FETCHED, PAGE_EMPTY, PAGE_IN_PLACE };

typedef struct borrowed {
    bool is_offered;
    uint32_t size, fetched_pages;
    uint8_t *states;     // by page; null until it is used
    pcf_letter *waiting; // by page: those that are fetched, on the heap
    // It is off the heap, so that wiping it need not touch the pages that never came.
    uint8_t *image;
} borrowed;

static borrowing *borrowing_of(const machine *m) {
    return (borrowing *)store_of(m)->tracker;
}

void pcf_give_up(machine *m, share_ending reason) {
    borrowing_of(m)->ending = reason;
    pcf_abandon(m, PCF_PROGRAM_FAULT);
}

void pcf_require_unused(machine *m, const object *o, byte_run bytes) {
    const tracked *t = pcf_tracked(m, o);
    if (!t || pcf_is_any_written(t, bytes)) pcf_give_up(m, SHARE_USES_REDUCED);
    for (byte_run run = {0}; pcf_next_used(t, USE_READ, &run);)
        if (run.start < bytes.end && bytes.start < run.end) pcf_give_up(m, SHARE_USES_REDUCED);
    if (!borrowing_of(m)->borrowed[object_number(o->address)].is_offered)
        pcf_give_up(m, SHARE_MEETS_FREED);
}

// Pages

static void take_page(machine *m, reader *r, const object *o, borrowed *b, uint32_t page) {
    const byte_run run = page_run(b->size, page);
    page_heading heading;
    TAKE(m, r, heading);
    const uint8_t *bytes = pcf_skip(m, r, heading.size);
    borrowing_of(m)->worker->fetched_bytes += run.end - run.start;
    b->states[page] = heading.is_image    ? PAGE_IN_PLACE
                      : heading.size == 0 ? PAGE_EMPTY
                                          : PAGE_FETCHED;
    if (heading.size == 0) return;
    if (!heading.is_image) {
        b->waiting[page] = (pcf_letter){
            memcpy(pcf_allocate_secrets(m, heading.size), bytes, heading.size), heading.size};
        return;
    }
    check_letter(m, b->image && o->input && heading.size == run.end - run.start);
    memcpy(b->image + run.start, bytes, heading.size);
    if (input_of(o)->own_image) memcpy(input_of(o)->own_image + run.start, bytes, heading.size);
}

static void fetch(machine *m, const object *o, borrowed *b, uint32_t first, uint32_t needed) {
    borrowing *all = borrowing_of(m);
    const uint32_t ahead = MAX(LEAST_PAGES, b->fetched_pages / AHEAD_SHARE);
    const uint32_t most = MIN(MIN(MAX(needed, ahead), MOST_PAGES), pages_for(b->size) - first);
    page_request wanted = {object_number(o->address), first, 1};
    while (wanted.count < most && b->states[first + wanted.count] == PAGE_MISSING) wanted.count++;
    check_callback(m, all->worker->fetch(all->worker->state,
                                         (pcf_letter){(uint8_t *)&wanted, sizeof wanted},
                                         &all->answer, arena_of(m)->error));
    reader r = reader_of(all->answer);
    for (uint32_t i = 0; i < wanted.count; i++) take_page(m, &r, o, b, first + i);
    b->fetched_pages += wanted.count;
    pcf_letter_free(&all->answer);
}

// The page has always held this, so the paths that wait must not see a change.
static void put_in_place(machine *m, object *o, borrowed *b, uint32_t page) {
    const uint64_t born = o->born;
    reader r = reader_of(b->waiting[page]);
    b->states[page] = PAGE_IN_PLACE;
    if (o->input && !existing_granule(o, page * PAGE_BYTES)) pcf_add_page(m, o, page);
    o->born = UINT64_MAX;
    pcf_take_memory(m, &r, o, page_run(b->size, page));
    o->born = born;
    pcf_deallocate(m, b->waiting[page].bytes);
}

static void report_first_uses(machine *m, object *o, borrowed *b, byte_run pages) {
    for (byte_run run = {pages.start, pages.start}; run.end < pages.end; run.start = ++run.end) {
        while (run.end < pages.end && b->states[run.end] == PAGE_EMPTY)
            b->states[run.end++] = PAGE_IN_PLACE;
        if (run.start < run.end) borrowing_of(m)->on_first_use(m, o, run);
    }
}

static void bring(machine *m, object *o, uint32_t start, uint32_t end) {
    borrowed *b = &borrowing_of(m)->borrowed[object_number(o->address)];
    if (!b->is_offered) pcf_give_up(m, SHARE_MEETS_FREED);
    if (!b->states) {
        b->waiting = pcf_allocate(m, pages_for(b->size) * sizeof *b->waiting);
        b->states = pcf_allocate(m, pages_for(b->size));
    }
    for (uint32_t page = start / PAGE_BYTES; page < pages_for(end); page++) {
        if (b->states[page] >= PAGE_EMPTY) continue;
        if (b->states[page] == PAGE_MISSING) fetch(m, o, b, page, pages_for(end) - page);
        if (b->states[page] == PAGE_FETCHED) put_in_place(m, o, b, page);
        o->version++; // a table may have been made of rows that were not yet there
    }
    if (borrowing_of(m)->on_first_use && has_stand_ins(o))
        report_first_uses(m, o, b, (byte_run){start / PAGE_BYTES, pages_for(end)});
}

// A table's circuit may load rows that its index cannot reach, and so that nothing has brought.
static void fetch_page(machine *m, object *o, uint32_t page) {
    pcf_bring_page(m, o, page);
    if (!existing_granule(o, page * PAGE_BYTES)) pcf_fetch_input_page(m, o, page);
}

static void refuse_free(machine *m) {
    pcf_give_up(m, SHARE_FREES);
}

// Objects

static object *new_object_at(machine *m, const object_entry *entry) {
    store *all = store_of(m);
    const uint32_t number = object_number(entry->address);
    check_letter(m, number >= all->objects.count && entry->size <= PCF_MAX_OBJECT_BYTES);
    all->objects.count = number;
    all->objects.items[number].generation = (uint8_t)(entry->address >> 56);
    object *o = pcf_object_new(m, (object_kind)entry->kind, entry->size, entry->size, NULL,
                               entry->location);
    all->stack.count = 0; // no frame here may end it
    return o;
}

static void empty_global(machine *m, object *o) {
    const pcf_global *global = &program_of(m)->globals[object_number(o->address) - 1];
    for (uint32_t page = 0; o->pages && page < page_count(o); page++) pcf_drop_page(m, o, page);
    pcf_deallocate(m, (void *)o->pages);
    o->pages = NULL;
    o->is_plain = true;
    memset(o->bytes, 0, global->pointer_count > 0 ? o->size : global->initial_size);
}

static void add_image(machine *m, reader *order, object *o, borrowed *b,
                      const object_entry *entry) {
    const pcf_program *program = program_of(m);
    secret_input *input = pcf_add_input(m, o, (pcf_parties)entry->owner);
    if (entry->parameter < program->parameter_count)
        input->parameter = &program->parameters[entry->parameter];
    input->source.period = entry->period;
    input->origin = (origin)entry->origin;
    if (emitter_of(m)->here & entry->owner) {
        input->source.image = b->image = calloc((size_t)o->size + GRANULE_BYTES, 1);
        input->source.size = o->size;
        if (!b->image) pcf_out_of_memory(m);
    }
    byte_run pages;
    do {
        TAKE(m, order, pages);
        check_letter(m, pages.start <= pages.end && pages.end <= pages_for(o->size));
        memset(input->source.is_kept + pages.start, true, pages.end - pages.start);
    } while (pages.start < pages.end);
}

void pcf_borrow(machine *m, borrowing *b, reader *order, uint32_t object_count) {
    store *all = store_of(m);
    const size_t first_made = all->objects.count;
    check_letter(m, object_count >= first_made && object_count <= PCF_MAX_OBJECTS);
    ARRAY_RESERVE(m, all->objects, object_count);
    all->objects.count = object_count;
    b->tracker = (tracker){.bring = bring, .on_free = refuse_free};
    pcf_start_tracking(m, &b->tracker);
    b->borrowed = pcf_allocate(m, object_count * sizeof *b->borrowed);
    all->objects.count = first_made;
    all->fetch_page = fetch_page;

    for (object *o = all->objects.items + 1; o < all->objects.items + first_made; o++) {
        if (o->kind == OBJECT_CONSTANT || is_workers_own(o)) continue;
        empty_global(m, o);
        pcf_track(m, o);
    }
    object_entry entry;
    for (TAKE(m, order, entry); entry.address != 0; TAKE(m, order, entry)) {
        const uint32_t number = object_number(entry.address);
        check_letter(m, number > 0 && number < object_count);
        object *o = number < first_made ? &all->objects.items[number] : new_object_at(m, &entry);
        if (number >= first_made) pcf_track(m, o);
        b->borrowed[number] = (borrowed){.is_offered = !entry.is_withheld, .size = o->size};
        pcf_take_exposure(m, order, o);
        if (entry.owner) add_image(m, order, o, &b->borrowed[number], &entry);
    }
    all->objects.count = object_count;
}

void pcf_end_borrowing(borrowing *b) {
    pcf_letter_free(&b->answer);
    for (size_t number = 0; b->borrowed && number < b->tracker.count; number++) {
        const borrowed *own = &b->borrowed[number];
        for (uint32_t page = 0; own->image && own->states && page < pages_for(own->size); page++) {
            const byte_run run = page_run(own->size, page);
            if (own->states[page] != PAGE_MISSING)
                wipe(own->image + run.start, run.end - run.start);
        }
        free(own->image);
    }
}
