#include "interpreter/run/stand_in_letters.h"

#include "interpreter/base/scramble.h"
#include "interpreter/run/sample.h"
#include "interpreter/run/stand_ins.h"
#include "interpreter/workers/borrowing.h"

enum { SAMPLED_PAGES = 512, SAMPLED_COPIES = 8 }; // as bits are opened in whole bytes

// The letter of its model follows it.
typedef struct fill_heading {
    sweep places;
    uint64_t count; // of those that are still to be made
} fill_heading;

// Counting

static void mark_place(machine *m, void *is_marked, uint32_t at, uint64_t gain) {
    (void)m, (void)gain;
    ((bool *)is_marked)[at % PAGE_BYTES] = true;
}

// Its places there, but for those of a later fill from the same worker.
static uint64_t count_in_page(machine *m, const fills *own, const fill *f, int64_t start) {
    bool is_reached[PAGE_BYTES] = {0}, is_replaced[PAGE_BYTES] = {0};
    for (const fill *next = f; next != ARRAY_END(own->all); next++)
        if (!next->sent.bytes == !f->sent.bytes)
            pcf_visit_places(m, &next->places, start, start + PAGE_BYTES, mark_place,
                             next == f ? is_reached : is_replaced);
    uint64_t count = 0;
    for (size_t i = 0; i < PAGE_BYTES; i++) count += is_reached[i] && !is_replaced[i];
    return count;
}

// Roughly, the stand-ins that it will leave in those of the pages that are not yet there. The
// sample is irregular, so as not to fall in step with the rows.
static uint64_t count_unmade(machine *m, const object *o, const fill *f, byte_run pages) {
    const int64_t first = MAX(pages.start, f->places.at / PAGE_BYTES);
    const int64_t end = MIN(pages.end, pcf_last_place(&f->places) / PAGE_BYTES + 1);
    uint64_t reached = 0, sampled = 0, count = 0;
    for (int64_t at = first * PAGE_BYTES; at < end * PAGE_BYTES; at += PAGE_BYTES) {
        if (existing_granule(o, (uint32_t)at) ||
            !pcf_has_place(&f->places, at, at + PAGE_BYTES, NULL))
            continue;
        reached++;
        if (sampled > 0 && scrambled(reached) % (uint64_t)(end - first) >= SAMPLED_PAGES) continue;
        sampled++;
        count += count_in_page(m, pcf_fills_of(m, o), f, at);
    }
    return sampled > 0 ? count * reached / sampled : 0;
}

// Writing

static void put_copies(machine *m, draft *letter, datum model, uint64_t count) {
    writer w = {.draft = letter};
    for (uint64_t i = 0; i < count; i++) {
        pcf_put_datum(m, &w, pcf_stand_in_for(m, model));
        close_scope(m, 0);
    }
    pcf_end_writing(m, &w);
}

// A part of a letter starts with its size.
static void put_part(machine *m, draft *letter, draft part) {
    writer w = {.draft = letter};
    PUT(m, &w, part.count);
    pcf_put(m, &w, part.items, part.count);
    pcf_deallocate(m, part.items);
}

static void put_fill(machine *m, draft *letter, const object *o, const fill *f, bool pays) {
    const fill_heading heading = {f->places, count_unmade(m, o, f, (byte_run){0, page_count(o)})};
    PUT(m, &(writer){.draft = letter}, heading);
    draft copies = {0};
    sample s = {0};
    pcf_flush(m);
    pcf_begin_sample(m, &s);
    put_copies(m, &copies, f->model, SAMPLED_COPIES);
    const uint64_t times = pays ? (heading.count + SAMPLED_COPIES / 2) / SAMPLED_COPIES : 0;
    pcf_repeat_side_by_side(m, &s, (int64_t)times - 1);
    copies.count /= SAMPLED_COPIES;
    put_part(m, letter, copies);
}

void pcf_put_stand_ins(machine *m, draft *letter) {
    draft part = {0};
    for (size_t number = 1; m->stand_ins && number < store_of(m)->tracker->count; number++) {
        const object *o = &store_of(m)->objects.items[number];
        fills *own = pcf_tracked(m, o) ? pcf_fills_of(m, o) : NULL;
        if (!own) continue;
        for (const fill *f = own->all.items; f != ARRAY_END(own->all); f++)
            if (!f->sent.bytes) put_fill(m, &part, o, f, own->sent_version != o->version);
        own->sent_version = o->version;
    }
    put_part(m, letter, part);
}

// Reading

static pcf_letter take_part(machine *m, reader *r) {
    size_t size = 0;
    TAKE(m, r, size);
    return (pcf_letter){(uint8_t *)pcf_skip(m, r, size), size};
}

reader pcf_pass_stand_ins(machine *m, reader *r) {
    return reader_of(take_part(m, r));
}

static datum take_copies(machine *m, pcf_letter model, uint64_t count) {
    reader r = reader_of(model);
    sample s = {0};
    pcf_begin_sample(m, &s);
    const datum taken = pcf_take_datum(m, &r);
    pcf_repeat_side_by_side(m, &s, (int64_t)count - 1);
    return taken;
}

static void pay_for_pages(machine *m, object *o, byte_run pages) {
    const fills *own = pcf_fills_of(m, o);
    const size_t scope = open_scope(m);
    for (size_t i = 0; own && i < own->all.count && own->all.items[i].sent.bytes; i++) {
        const uint64_t count = count_unmade(m, o, &own->all.items[i], pages);
        if (count > 0) take_copies(m, own->all.items[i].sent, count);
    }
    drop_temporaries(m, scope);
}

void pcf_take_stand_ins(machine *m, reader r) {
    while (r.next < r.end) {
        check_letter(m, m->exact_steps); // only a count has any
        fill_heading heading;
        TAKE(m, &r, heading);
        const pcf_letter model = take_part(m, &r);
        object *o = &store_of(m)->objects.items[heading.places.object.number];
        heading.places.object = listing_of(o);
        if (m->team) {
            pcf_fill_sweep(m, &heading.places, take_copies(m, model, heading.count));
        } else { // a worker pays for each page as that comes
            pcf_defer_fill(m, o, &(fill){heading.places, take_copies(m, model, 0), model});
            ((borrowing *)store_of(m)->tracker)->on_first_use = pay_for_pages;
        }
        close_scope(m, 0);
    }
}
