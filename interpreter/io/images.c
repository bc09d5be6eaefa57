#include "interpreter/io/images.h"

#include "interpreter/base/wipe.h"
#include "interpreter/io/ports.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/wires/known.h"

// An object gets an image for a part that is at least this share of it. The rest then needs pages.
enum { IMAGE_SHARE = 8 };

static bool is_here(const machine *m, pcf_parties host) {
    return emitter_of(m)->here & host;
}

static origin origin_at(pcf_parties host) {
    return host == PCF_PARTY_ALICE ? ORIGIN_AT_ALICE : ORIGIN_AT_BOB;
}

static uint8_t *new_bytes(machine *m, pcf_parties host, size_t size) {
    return (is_here(m, host) ? pcf_allocate_secrets : pcf_allocate)(m, size + GRANULE_BYTES);
}

uint64_t pcf_clear_word(const machine *m, const value *v) {
    return v->is_public ? pcf_public_word(v) : pcf_known_word(m, number_of(v));
}

datum pcf_hosted_word(machine *m, pcf_parties host, uint64_t word, uint32_t width) {
    if (checks_of(m)->is_tracing) return word_datum(word & low_mask(width));
    pcf_bit bits[64];
    pcf_new_known_wires(m, (input_bits){host, is_here(m, host) ? (uint8_t *)&word : NULL, 0, width},
                        origin_at(host), bits);
    wipe(&word, sizeof word);
    if (emitter_of(m)->distrusts) pcf_feed(m, bits, width); // before anything more is opened
    return value_datum(pcf_value_of_bits(m, bits, width, false));
}

// Pages

static uint32_t first_page(const clear_part *part) {
    return part->start / PAGE_BYTES;
}

static bool reaches_page(const clear_part *part, uint32_t page) {
    return (uint64_t)page * PAGE_BYTES < part->end;
}

// What the part has of a page.
static clear_part part_in_page(const clear_part *part, uint32_t page) {
    clear_part cut = *part;
    cut.start = MAX(part->start, page * PAGE_BYTES);
    cut.end = MIN(part->end, (page + 1) * PAGE_BYTES);
    cut.bytes += cut.start - part->start;
    return cut;
}

static bool covers_page(const object *o, const clear_part *part, uint32_t page) {
    return part->start <= page * PAGE_BYTES && part->end >= MIN(o->size, (page + 1) * PAGE_BYTES);
}

static bool has_page(const object *o, uint32_t page) {
    return o->pages && o->pages[page];
}

static void copy_from_memory(const machine *m, const object *o, clear_part to) {
    memcpy(to.bytes, o->bytes + to.start, to.end - to.start);
    if (!has_page(o, to.start / PAGE_BYTES)) return;
    for (uint32_t base = to.start - to.start % GRANULE_BYTES; base < to.end;
         base += GRANULE_BYTES) {
        const granule *g = existing_granule(o, base);
        uint64_t word = 0;
        for (uint32_t i = 0; i < GRANULE_BYTES; i++, word >>= 8) {
            if (g->pieces[i])
                word = g->pieces[i]->kind == VALUE_BITS ? pcf_clear_word(m, g->pieces[i]) : 0;
            if (g->secret >> i & 1 && base + i >= to.start && base + i < to.end)
                to.bytes[base + i - to.start] = (uint8_t)word;
        }
    }
}

static void copy_from_image(const page_source *source, clear_part to) {
    if (to.start < source->size)
        memcpy(to.bytes, source->image + to.start, MIN(to.end, source->size) - to.start);
}

void pcf_store_part(machine *m, object *o, pcf_parties host, clear_part from) {
    for (uint32_t at = from.start, size = 0; at < from.end; at += size) {
        size_t scope = open_scope(m);
        size = MIN(from.word_size - at % from.word_size, from.end - at);
        uint64_t word = 0;
        memcpy(&word, from.bytes + (at - from.start), size);
        pcf_store(m, o, at, pcf_hosted_word(m, host, word, 8 * size), 8 * size);
        wipe(&word, sizeof word);
        close_scope(m, scope);
    }
}

// Images

void pcf_end_input(machine *m, object *o) {
    pcf_settle_pages(m, o);
    secret_input *input = input_of(o);
    pcf_deallocate(m, input->own_image);
    pcf_deallocate(m, (void *)input->early_pages);
    pcf_deallocate(m, input->source.is_kept);
    pcf_deallocate(m, input->entries);
    pcf_deallocate(m, input);
    o->input = NULL;
}

// The caller's image of an input must not change.
static void own_image(machine *m, object *o) {
    secret_input *input = input_of(o);
    if (input->own_image) return;
    input->own_image = new_bytes(m, input->source.owner, o->size);
    copy_from_image(&input->source, (clear_part){.end = o->size, .bytes = input->own_image});
    if (!is_here(m, input->source.owner)) return;
    input->source.image = input->own_image;
    input->source.size = o->size;
}

// Whatever the part does not cover stays in memory, since the image is all secret.
static void add_image(machine *m, object *o, pcf_parties host, const clear_part *part) {
    if (o->input) pcf_end_input(m, o);
    for (uint32_t page = (o->size - 1) / PAGE_BYTES + 1; o->pages && page < page_count(o); page++)
        pcf_drop_page(m, o, page);
    o->capacity = o->size;
    secret_input *input = pcf_add_input(m, o, host);
    own_image(m, o);
    for (uint32_t page = 0; page < page_count(o); page++) {
        if (!has_page(o, page) && !covers_page(o, part, page)) pcf_add_page(m, o, page);
        input->source.is_kept[page] = has_page(o, page);
        if (has_page(o, page)) continue;
        uint8_t *flat = o->bytes + (size_t)page * PAGE_BYTES;
        // Zeros are left alone, as the system may not yet have given them any memory.
        static const uint8_t zeros[PAGE_BYTES];
        if (memcmp(flat, zeros, page_size(o, page)) == 0) continue;
        if (is_here(m, host))
            memcpy(input->own_image + (size_t)page * PAGE_BYTES, flat, page_size(o, page));
        memset(flat, 0, page_size(o, page));
    }
}

// Whether the input's own image serves as it is.
static bool is_untouched(const object *o, const clear_part *part) {
    uint64_t size = part->end - part->start;
    return !part->is_written && !is_open_input(input_of(o)) &&
           (size % GRANULE_BYTES == 0 || part->end + GRANULE_BYTES <= o->size) &&
           !memchr(o->input->is_kept + first_page(part), true,
                   (part->end - 1) / PAGE_BYTES + 1 - first_page(part));
}

// A kept page is never fetched again, so its place in the image is free for what it now holds.
static void open_image(machine *m, object *o, clear_part *part) {
    bool is_owner = is_here(m, o->input->owner);
    if (is_untouched(o, part)) {
        part->bytes = is_owner ? (uint8_t *)o->input->image + part->start : NULL;
        return;
    }
    if (part->is_written) pcf_settle_pages(m, o);
    own_image(m, o);
    part->bytes = input_of(o)->own_image + part->start;
    for (uint32_t page = first_page(part); is_owner && reaches_page(part, page); page++)
        if (o->input->is_kept[page]) copy_from_memory(m, o, part_in_page(part, page));
}

static void close_image(machine *m, object *o, pcf_parties host, const clear_part *part) {
    secret_input *input = input_of(o);
    pcf_settle_pages(m, o); // closing another part may have fetched some
    input->parameter = NULL;
    input->is_bound = false;
    if (input->entries) {
        assert(part->end - part->start == o->size); // or a cheat could change the rest
        memset(input->entries, 0, page_count(o) * sizeof *input->entries);
    }
    input->source.period = part->word_size;
    while (o->size % input->source.period != 0) input->source.period /= 2;
    input->source.keeps_all = false;
    input->origin = origin_at(host);
    input->next_page = first_page(part);
    o->version++;
    if (part->end - part->start == o->size) input->image_version = o->version;
    for (uint32_t page = first_page(part); o->pages && reaches_page(part, page); page++) {
        if (input->source.is_kept[page] && !covers_page(o, part, page)) {
            pcf_store_part(m, o, host, part_in_page(part, page));
            continue;
        }
        input->source.is_kept[page] = false;
        input->page_states[page] &= ~PAGE_READ;
        if (!has_page(o, page)) continue;
        pcf_drop_page(m, o, page);
        memset(o->bytes + (size_t)page * PAGE_BYTES, 0, page_size(o, page));
    }
}

// Parts

static bool gains_image(const machine *m, const object *o, const clear_part *part) {
    uint32_t size = part->end - part->start;
    return part->is_written && !checks_of(m)->is_tracing &&
           (o->input ? size == o->size : size >= o->size / IMAGE_SHARE);
}

void pcf_open_part(machine *m, object *o, pcf_parties host, clear_part *part) {
    if (part->end - part->start > PAGE_BYTES && !part->is_copy) {
        if (!(o->input && o->input->owner == host) && gains_image(m, o, part))
            add_image(m, o, host, part);
        if (o->input && o->input->owner == host) {
            open_image(m, o, part);
            return;
        }
        if (o->is_plain && part->start % GRANULE_BYTES == 0 &&
            (!part->is_written || checks_of(m)->is_tracing)) {
            part->bytes = o->bytes + part->start;
            return;
        }
    }
    part->is_copy = true;
    part->bytes = new_bytes(m, host, part->end - part->start);
    for (uint32_t page = first_page(part); is_here(m, host) && reaches_page(part, page); page++) {
        if (o->input && !has_page(o, page))
            copy_from_image(o->input, part_in_page(part, page));
        else
            copy_from_memory(m, o, part_in_page(part, page));
    }
}

void pcf_close_part(machine *m, object *o, pcf_parties host, const clear_part *part) {
    if (part->is_written && part->is_copy)
        pcf_store_part(m, o, host, *part);
    else if (part->is_written && o->input)
        close_image(m, o, host, part);
    if (part->is_copy) pcf_deallocate(m, part->bytes);
}
