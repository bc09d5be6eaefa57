#include "interpreter/rows/rows.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/memory/tenants.h"
#include "interpreter/wires/known.h"
#include "interpreter/wires/tally.h"

static bool is_small_number(datum d) {
    return !d.value && d.word <= PCF_MAX_OBJECT_BYTES;
}

bool pcf_find_stretch(machine *m, datum address, datum count, datum size, byte_use use,
                      stretch *found) {
    if (!is_small_number(count) || !is_small_number(size)) return false;
    *found = (stretch){.count = (uint32_t)count.word, .size = (uint32_t)size.word};
    found->object = plainly_reached(m, address, 0, count.word * size.word, &found->start);
    if (!found->object)
        found->object =
            pcf_reach_tracked(m, address, 0, count.word * size.word, use, &found->start);
    if (!found->object)
        found->object = pcf_reach_tenant(m, address, count.word * size.word, &found->start);
    return found->object && count.word * size.word > 0;
}

bool pcf_holds_pointers(stretch s) {
    const uint32_t end = s.start + s.count * s.size;
    for (uint32_t at = s.start - s.start % GRANULE_BYTES; s.object->pages && at < end;
         at += GRANULE_BYTES) {
        const granule *g = existing_granule(s.object, at);
        if (g && is_opaque(value_datum(g->pieces[0]))) return true;
    }
    return false;
}

uint32_t pcf_word_size_of(stretch s) {
    return 1U << __builtin_ctz(s.start | s.size | GRANULE_BYTES);
}

static void load_row(machine *m, const rows *r, uint32_t row) {
    const size_t scope = open_scope(m);
    const uint32_t word_size = pcf_word_size_of(r->at);
    object *o = r->at.object;
    for (uint32_t done = 0; done < r->at.size; done += word_size) {
        const uint32_t offset = r->at.start + row * r->at.size + done;
        pcf_copy_bits(m, pcf_load(m, o, offset, 8 * word_size), 8 * word_size,
                      r->bits + (size_t)8 * done);
        if (o->input) o->input->is_kept[offset / PAGE_BYTES] = true; // as it will be read again
    }
    drop_temporaries(m, scope);
}

// What has been seen of one bit of the rows.
enum { SEEN_ZERO = 1, SEEN_ONE = 2, SEEN_SECRET = 4, SEEN_ALONE = 8 };

static void survey_row(machine *m, rows *r, uint32_t row, uint8_t *seen) {
    const uint32_t width = 8 * r->at.size;
    load_row(m, r, row);
    for (uint32_t i = 0; i < width; i++) {
        seen[i] |= 1 << MIN(r->bits[i], 2);
        if (i == 0 || r->bits[i] != r->bits[i - 1]) seen[i] |= SEEN_ALONE;
    }
    r->knowers[row] = mixes(m) ? knowers_of(m, r->bits, width) : PCF_PARTY_BOTH;
    if (r->origin == ORIGIN_UNKNOWN) r->origin = pcf_origin_of(m, r->bits, width);
    safe_point(m);
}

static void find_columns(rows *r, const uint8_t *seen) {
    for (uint32_t i = 0; i < 8 * r->at.size; i++) {
        const unsigned kinds = seen[i] & ~SEEN_ALONE;
        if (kinds == SEEN_ZERO || kinds == SEEN_ONE) {
            r->shape[i] = kinds == SEEN_ONE;
            continue;
        }
        if (seen[i] & SEEN_ALONE) r->is_secret[r->column_count++] = kinds & SEEN_SECRET;
        r->shape[i] = r->column_count << 1;
    }
}

bool pcf_survey_rows(machine *m, stretch s, rows *found) {
    const bool is_public = s.object->is_plain || checks_of(m)->is_tracing || store_of(m)->is_guest;
    if (s.count < LEAST_ROWS || s.size > MOST_ROW_BYTES || s.object->kind == OBJECT_CONSTANT ||
        !(mixes(m) || is_public))
        return false;
    if (pcf_holds_pointers(s)) {
        note_reason(m, PCF_HOLDS_POINTERS);
        return false;
    }
    const size_t width = (size_t)8 * s.size;
    *found = (rows){.at = s,
                    .shape = pcf_allocate(m, width * sizeof(pcf_bit)),
                    .is_secret = pcf_allocate(m, width * sizeof(bool)),
                    .knowers = pcf_allocate(m, s.count),
                    .bits = pcf_allocate(m, width * sizeof(pcf_bit))};
    uint8_t *seen = pcf_allocate(m, width);
    for (uint32_t row = 0; row < s.count; row++) survey_row(m, found, row, seen);
    find_columns(found, seen);
    pcf_deallocate(m, seen);
    return true;
}

void pcf_end_rows(machine *m, const rows *r) {
    pcf_deallocate(m, r->shape);
    pcf_deallocate(m, r->is_secret);
    pcf_deallocate(m, r->knowers);
    pcf_deallocate(m, r->bits);
}

bool pcf_has_secrets(const rows *r) {
    return memchr(r->is_secret, true, r->column_count) != NULL;
}

packing pcf_plain_packing(machine *m, const rows *r) {
    const packing p = {.width = r->column_count,
                       .places = pcf_allocate(m, r->column_count * sizeof(pcf_bit))};
    for (uint32_t column = 0; column < r->column_count; column++) p.places[column] = column << 1;
    return p;
}

static pcf_bit place_of(const packing *p, pcf_bit column) {
    return p->places[pcf_bit_wire(column) - 1];
}

void pcf_read_row(machine *m, const rows *r, const packing *p, uint32_t row, pcf_bit *packed) {
    load_row(m, r, row);
    for (uint32_t i = 0; i < p->number_bits; i++) packed[i] = row >> i & 1;
    for (uint32_t i = 0; i < 8 * r->at.size; i++) {
        if (pcf_bit_is_public(r->shape[i])) continue;
        const pcf_bit place = place_of(p, r->shape[i]);
        packed[place >> 1] = r->bits[i] ^ (place & 1);
    }
}

void pcf_write_row(machine *m, const rows *r, const packing *p, uint32_t row,
                   const pcf_bit *packed) {
    for (uint32_t i = 0; i < 8 * r->at.size; i++) {
        r->bits[i] = r->shape[i];
        if (pcf_bit_is_public(r->shape[i])) continue;
        const pcf_bit place = place_of(p, r->shape[i]);
        r->bits[i] = packed[place >> 1] ^ (place & 1);
    }
    const size_t scope = open_scope(m);
    const uint32_t word_size = pcf_word_size_of(r->at);
    for (uint32_t done = 0; done < r->at.size; done += word_size)
        pcf_store(m, r->at.object, r->at.start + row * r->at.size + done,
                  pcf_datum_of_bits(m, r->bits + (size_t)8 * done, 8 * word_size), 8 * word_size);
    close_scope(m, scope);
}
