// Loads and stores within an object: the pieces of granules.
#include "interpreter/memory/bytes.h"

#include "interpreter/memory/store.h"
#include "interpreter/values/select.h"
#include "interpreter/values/shares.h"
#include "interpreter/wires/tally.h"

#include <assert.h>
#include <string.h>

static uint32_t piece_start(const granule *g, uint32_t at) {
    return bit_length((g->starts & byte_mask(0, at + 1)) >> 1);
}

static uint32_t piece_end(uint32_t starts, uint32_t at) {
    return at + 1 + (uint32_t)__builtin_ctz((starts | 1U << GRANULE_BYTES) >> (at + 1));
}

static uint64_t word_at(const object *o, uint32_t offset) {
    uint64_t word = 0;
    memcpy(&word, o->bytes + (offset - offset % GRANULE_BYTES), sizeof word);
    return word;
}

// Leaves an unchanged page alone, so that a large input's zeros take no memory.
static void set_word_at(object *o, uint32_t offset, uint64_t word) {
    if (word != word_at(o, offset))
        memcpy(o->bytes + (offset - offset % GRANULE_BYTES), &word, sizeof word);
}

void pcf_add_page(machine *m, object *o, uint32_t page) {
    if (!o->pages) o->pages = (granule **)pcf_allocate(m, page_count(o) * sizeof *o->pages);
    uint32_t size = page_size(o, page);
    o->is_plain = false;
    o->pages[page] = pcf_allocate(m, (size + GRANULE_BYTES - 1) / GRANULE_BYTES * sizeof(granule));
}

granule *pcf_fetch_granule(machine *m, object *o, uint32_t offset) {
    if (o->input)
        store_of(m)->fetch_page(m, o, offset / PAGE_BYTES);
    else
        pcf_add_page(m, o, offset / PAGE_BYTES);
    return existing_granule(o, offset);
}

static const granule *granule_to_read(machine *m, object *o, uint32_t offset) {
    static const granule all_public;
    return o->input || existing_granule(o, offset) ? pcf_granule(m, o, offset) : &all_public;
}

static datum read_bytes(machine *m, const granule *g, uint64_t word, uint32_t at, uint32_t size) {
    if (!(g->secret & byte_mask(at, size))) return word_datum(word >> 8 * at & low_mask(8 * size));
    if (g->pieces[at] && piece_end(g->starts, at) >= at + size) {
        datum whole = piece_datum(hold(m, g->pieces[at]), word);
        if (piece_end(g->starts, at) == at + size) return whole;
        return datum_of(as_either(m, whole, 8 * size), 8 * size);
    }
    pcf_bit bits[8 * GRANULE_BYTES];
    for (uint32_t start = piece_start(g, at), end = 0; start < at + size; start = end) {
        end = piece_end(g->starts, start);
        pcf_copy_bits(m, (datum){word >> 8 * start, g->pieces[start]}, 8 * (end - start),
                      bits + (size_t)8 * start);
    }
    return pcf_datum_of_bits(m, bits + (size_t)8 * at, 8 * size);
}

// No secret piece may lie partly in the bytes.
ALWAYS_INLINE void set_piece(machine *m, granule *g, uint64_t *word, uint32_t at, uint32_t size,
                             datum d) {
    uint32_t mask = byte_mask(at, size);
    retain(d.value);
    for (uint32_t old = secret_starts(g) & mask; old; old &= old - 1)
        assign_value(m, &g->pieces[__builtin_ctz(old)], NULL);
    g->pieces[at] = d.value;
    g->starts = (uint8_t)((g->starts & ~mask) | 1U << at | 1U << (at + size));
    g->secret = (uint8_t)(d.value ? g->secret | mask : g->secret & ~mask);
    *word = (*word & ~(low_mask(8 * size) << 8 * at)) | d.word << 8 * at;
}

// `at` is inside a secret piece.
static void split_piece(machine *m, granule *g, uint64_t *word, uint32_t at) {
    uint32_t start = piece_start(g, at), end = piece_end(g->starts, at);
    datum low = read_bytes(m, g, *word, start, at - start);
    datum high = read_bytes(m, g, *word, at, end - at);
    set_piece(m, g, word, start, at - start, low);
    set_piece(m, g, word, at, end - at, high);
}

static bool is_inside_piece(const granule *g, uint32_t at) {
    return at < GRANULE_BYTES && (g->secret & ~secret_starts(g)) >> at & 1;
}

static inline void split_around(machine *m, granule *g, uint64_t *word, uint32_t at,
                                uint32_t size) {
    if (is_inside_piece(g, at)) split_piece(m, g, word, at);
    if (is_inside_piece(g, at + size)) split_piece(m, g, word, at + size);
}

static void write_bytes(machine *m, granule *g, uint64_t *word, uint32_t at, uint32_t size,
                        datum d) {
    value **piece = whole_piece(g, at, size);
    if (piece && d.value) {
        assign_value(m, piece, d.value);
        if (size == GRANULE_BYTES) *word = d.word;
        return;
    }
    split_around(m, g, word, at, size);
    set_piece(m, g, word, at, size, d);
}

static uint32_t size_in_granule(uint32_t offset, uint32_t size) {
    return MIN(size, GRANULE_BYTES - offset % GRANULE_BYTES);
}

static datum load_bytes(machine *m, object *o, uint32_t offset, uint32_t size) {
    const granule *g = granule_to_read(m, o, offset);
    return read_bytes(m, g, word_at(o, offset), offset % GRANULE_BYTES, size);
}

datum pcf_load(machine *m, object *o, uint32_t offset, uint32_t width) {
    uint32_t size = bytes_for(width);
    assert(is_inside(o, offset, size));
    if (size_in_granule(offset, size) == size) {
        datum d = load_bytes(m, o, offset, size);
        return width % 8 == 0 ? d : datum_of(as_either(m, d, width), width);
    }
    pcf_bit *bits = scratch(m, (size_t)8 * size * sizeof *bits);
    for (uint32_t done = 0, part = 0; done < size; done += part) {
        part = size_in_granule(offset + done, size - done);
        pcf_copy_bits(m, load_bytes(m, o, offset + done, part), 8 * part, bits + (size_t)8 * done);
    }
    return pcf_datum_of_bits(m, bits, width);
}

static bool is_secret_byte(machine *m, object *o, uint32_t offset) {
    return granule_to_read(m, o, offset)->secret >> offset % GRANULE_BYTES & 1;
}

uint32_t pcf_find_piece(machine *m, object *o, uint32_t offset, uint32_t end, datum *found) {
    if (is_secret_byte(m, o, offset)) {
        const granule *g = existing_granule(o, offset);
        const uint32_t at = offset % GRANULE_BYTES;
        *found = piece_datum(g->pieces[piece_start(g, at)], word_at(o, offset));
        return MIN(piece_end(g->starts, at) - at, end - offset);
    }
    uint32_t size = 1;
    while (size < MIN(GRANULE_BYTES, end - offset) && !is_secret_byte(m, o, offset + size)) size++;
    *found = word_datum(0);
    memcpy(&found->word, o->bytes + offset, size);
    return size;
}

ALWAYS_INLINE granule *granule_to_write(machine *m, object *o, uint32_t offset) {
    granule *g = pcf_granule(m, o, offset);
    if (o->input) o->input->is_kept[offset / PAGE_BYTES] = true;
    if (is_watched(m, o) && g->stamp < checks_of(m)->conditions.newest_arrival)
        pcf_note_write(m, o, offset, g);
    o->version++;
    return g;
}

static void store_bytes(machine *m, object *o, uint32_t offset, uint32_t size, datum d) {
    if (o->is_plain && !d.value && !is_watched(m, o)) {
        memcpy(o->bytes + offset, &d.word, size);
        o->version++;
        return;
    }
    granule *g = granule_to_write(m, o, offset);
    uint64_t word = word_at(o, offset);
    if (g->secret & byte_mask(offset % GRANULE_BYTES, size))
        write_bytes(m, g, &word, offset % GRANULE_BYTES, size, d);
    else
        set_piece(m, g, &word, offset % GRANULE_BYTES, size, d);
    set_word_at(o, offset, word);
}

void pcf_store(machine *m, object *o, uint32_t offset, datum d, uint32_t width) {
    uint32_t size = bytes_for(width);
    assert(is_inside(o, offset, size));
    if (width % 8 != 0) d = datum_of(as_unsigned(m, d, width), width);
    if (size_in_granule(offset, size) == size) {
        store_bytes(m, o, offset, size, d);
        // Only now has memory let go of the sum that this one may have grown from.
        if (d.value && has_too_many_products(m)) pcf_limit_products(m, d.value);
        return;
    }
    const value *whole = reduce(m, as_either(m, d, 8 * size));
    for (uint32_t done = 0, part = 0; done < size; done += part) {
        part = size_in_granule(offset + done, size - done);
        store_bytes(m, o, offset + done, part, pcf_slice(m, whole, 8 * done, 8 * part));
    }
}

// The bytes lie within one granule of each. False, having done nothing, unless those of the source
// are whole secret pieces.
static bool move_pieces(machine *m, object *to, uint32_t to_offset, object *from,
                        uint32_t from_offset, uint32_t size) {
    const uint32_t from_at = from_offset % GRANULE_BYTES, at = to_offset % GRANULE_BYTES;
    const granule *source = existing_granule(from, from_offset);
    if (!source || ~source->secret & byte_mask(from_at, size) || is_inside_piece(source, from_at) ||
        is_inside_piece(source, from_at + size) || has_too_many_products(m))
        return false;
    const uint32_t starts = secret_starts(source) >> from_at & byte_mask(0, size);
    // Only a pointer's is not zero, and that fills its granule.
    const datum cleared = word_datum(size == GRANULE_BYTES ? word_at(from, from_offset) : 0);
    value *pieces[GRANULE_BYTES];
    for (uint32_t left = starts; left; left &= left - 1)
        pieces[__builtin_ctz(left)] = retain(source->pieces[from_at + __builtin_ctz(left)]);

    granule *g = granule_to_write(m, to, to_offset);
    uint64_t word = word_at(to, to_offset);
    split_around(m, g, &word, at, size);
    set_piece(m, g, &word, at, size, cleared);
    for (uint32_t left = starts; left; left &= left - 1)
        g->pieces[at + __builtin_ctz(left)] = pieces[__builtin_ctz(left)];
    g->starts |= (uint8_t)(starts << at);
    g->secret |= (uint8_t)byte_mask(at, size);
    set_word_at(to, to_offset, word);
    return true;
}

void pcf_move(machine *m, object *to, uint32_t to_offset, object *from, uint32_t from_offset,
              uint32_t size) {
    assert(is_inside(to, to_offset, size) && is_inside(from, from_offset, size));
    if (from->is_plain && to->is_plain && !is_watched(m, to)) {
        memmove(to->bytes + to_offset, from->bytes + from_offset, size);
        to->version++;
        return;
    }
    bool goes_down = to == from && to_offset > from_offset;
    for (uint32_t done = 0, part = 0; done < size; done += part) {
        size_t scope = open_scope(m);
        part = size_in_granule(to_offset + done, size_in_granule(from_offset + done, size - done));
        if (!goes_down && move_pieces(m, to, to_offset + done, from, from_offset + done, part)) {
            drop_temporaries(m, scope);
            continue;
        }
        uint32_t next = goes_down ? size - 1 - done : done,
                 at = (from_offset + next) % GRANULE_BYTES;
        const granule *g = granule_to_read(m, from, from_offset + next);
        part = goes_down ? at + 1 - piece_start(g, at) : piece_end(g->starts, at) - at;
        part = MIN(part, size - done);
        uint32_t first = goes_down ? next + 1 - part : next;
        datum d = read_bytes(m, g, word_at(from, from_offset + first),
                             (from_offset + first) % GRANULE_BYTES, part);
        pcf_store(m, to, to_offset + first, d, 8 * part);
        drop_temporaries(m, scope);
    }
}

void pcf_move_if(machine *m, object *to, object *from, uint32_t size, pcf_bit condition) {
    if (condition == 1) {
        pcf_move(m, to, 0, from, 0, size);
        return;
    }
    for (uint32_t done = 0; done < size; done += GRANULE_BYTES) {
        size_t scope = open_scope(m);
        uint32_t width = 8 * MIN(GRANULE_BYTES, size - done);
        datum old = pcf_load(m, to, done, width), copied = pcf_load(m, from, done, width);
        pcf_store(m, to, done, pcf_select(m, condition, copied, old, width), width);
        close_scope(m, scope);
    }
}

void pcf_take_snapshot(machine *m, object *o, uint32_t offset, snapshot *out) {
    *out = (snapshot){*pcf_granule(m, o, offset), word_at(o, offset)};
    for (uint32_t left = secret_starts(&out->granule); left; left &= left - 1)
        retain(out->granule.pieces[__builtin_ctz(left)]);
}

void pcf_restore_snapshot(machine *m, object *o, uint32_t offset, const snapshot *s) {
    granule *g = pcf_granule(m, o, offset);
    if (s->word == word_at(o, offset) && s->granule.starts == g->starts &&
        memcmp((const void *)s->granule.pieces, (const void *)g->pieces, sizeof g->pieces) == 0)
        return;
    granule_to_write(m, o, offset);
    for (uint32_t left = secret_starts(g) | secret_starts(&s->granule); left; left &= left - 1)
        assign_value(m, &g->pieces[__builtin_ctz(left)], s->granule.pieces[__builtin_ctz(left)]);
    g->starts = s->granule.starts;
    g->secret = s->granule.secret;
    set_word_at(o, offset, s->word);
}

void pcf_release_snapshot(machine *m, snapshot *s) {
    for (uint32_t left = secret_starts(&s->granule); left; left &= left - 1)
        release(m, s->granule.pieces[__builtin_ctz(left)]);
}

void pcf_merge_snapshot(machine *m, pcf_bit condition, snapshot *s, const snapshot *latest,
                        object *o, uint32_t offset) {
    granule *g = pcf_granule(m, o, offset);
    uint64_t word = word_at(o, offset);
    uint32_t starts = s->granule.starts | g->starts;
    for (uint32_t at = 0, size = 0; at < GRANULE_BYTES; at += size) {
        size = piece_end(starts, at) - at;
        value **piece = whole_piece(g, at, size), **kept_piece = whole_piece(&s->granule, at, size);
        if (piece && *piece == latest->granule.pieces[at] &&
            (word == latest->word || !is_region(*piece)) &&
            piece_end(latest->granule.starts, at) == at + size)
            continue;
        datum current = piece ? piece_datum(*piece, word) : read_bytes(m, g, word, at, size);
        datum kept = kept_piece ? piece_datum(*kept_piece, s->word)
                                : read_bytes(m, &s->granule, s->word, at, size);
        if (same_datum(current, latest == s
                                    ? kept
                                    : read_bytes(m, &latest->granule, latest->word, at, size)))
            continue;
        count_multiplexer(m);
        write_bytes(m, &s->granule, &s->word, at, size,
                    pcf_select(m, condition, kept, current, 8 * size));
    }
}
