// If the owner knows the index too, she scans the rows in the clear. Otherwise the peer gets a
// share of one by a 1-of-N transfer. An input's rows come straight from its image, and never become
// wires.
#include "interpreter/memory/owned_table.h"

#include "interpreter/base/wipe.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/memory/store.h"
#include "interpreter/values/knowledge.h"
#include "interpreter/wires/known.h"
#include "interpreter/wires/tally.h"

typedef struct table {
    object *object;
    table_use use;
    pcf_bit index[PCF_MAX_INDEX_BITS];
    uint32_t index_bits;
    uint64_t *rows; // secrets, if their owner is here

    // What is public of them.
    unsigned knowers;
    uint64_t varying, ones; // bits that may differ between them, and what the others are
    range range;
    uint64_t row_count, new_secrets; // the bits that are not those of the row before
    const value *last;

    // The secret bits of a whole row of the image, if it starts at `phase` within an element.
    uint32_t phase;
    uint64_t phase_bits;
} table;

// A row, or the part of one that lies in a page.
typedef struct cell {
    uint64_t word; // a secret, which means nothing unless the owner is here
    uint64_t secret, ones;
    range range;
    bool is_repeat;
} cell;

static cell cell_in_image(machine *m, table *t, uint32_t offset, uint32_t width) {
    const page_source *source = t->object->input;
    uint32_t phase = width == t->use.width ? offset % source->period : PCF_NONE;
    if (phase != t->phase || phase == PCF_NONE)
        t->phase_bits = store_of(m)->secret_bits(m, t->object, offset, bytes_for(width));
    t->phase = phase;
    cell c = {.secret = t->phase_bits & low_mask(width)};
    c.range = range_of_width(bit_length(c.secret), false);
    if (c.secret) t->knowers &= source->owner;
    if (offset < source->size)
        memcpy(&c.word, source->image + offset, MIN(bytes_for(width), source->size - offset));
    c.word &= c.secret;
    return c;
}

static cell cell_in_memory(machine *m, table *t, uint32_t offset, uint32_t width) {
    size_t scope = open_scope(m);
    datum element = pcf_load(m, t->object, offset, width);
    t->knowers &= element.value ? pcf_knowers(m, element.value) : PCF_PARTY_BOTH;
    cell c = {.range = range_between(0, 0)};
    if (t->knowers) {
        const value *v = reduce(m, as_either(m, element, width));
        for (uint32_t i = 0; i < width; i++) {
            c.secret |= (uint64_t)!pcf_bit_is_public(bit_of(v, i)) << i;
            c.ones |= (uint64_t)(bit_of(v, i) == 1) << i;
        }
        c.word = pcf_known_word(m, number_of(v)) & low_mask(width);
        c.range = v->range;
        // A value that was made for the occasion may lie where the last one did.
        c.is_repeat = v == t->last && v->references > 1;
        t->last = v;
    }
    drop_temporaries(m, scope);
    return c;
}

static bool is_in_image(const table *t, uint32_t offset) {
    return t->object->input && !has_stand_ins(t->object) && !existing_granule(t->object, offset);
}

// It fetches no page.
static cell cell_at(machine *m, table *t, uint32_t offset, uint32_t width) {
    uint32_t low_width = 8 * (PAGE_BYTES - offset % PAGE_BYTES);
    if (low_width >= width || is_in_image(t, offset) == is_in_image(t, offset + low_width / 8))
        return (is_in_image(t, offset) ? cell_in_image : cell_in_memory)(m, t, offset, width);
    cell low = cell_at(m, t, offset, low_width);
    cell high = cell_at(m, t, offset + low_width / 8, width - low_width);
    cell both = {.word = low.word | high.word << low_width,
                 .secret = low.secret | high.secret << low_width,
                 .ones = low.ones | high.ones << low_width};
    both.range = range_of_width(bit_length(both.secret | both.ones), false);
    return both;
}

static void note_row(table *t, cell c) {
    t->range = t->row_count == 0 ? c.range : range_hull(t->range, c.range);
    t->varying |= c.secret | (t->row_count == 0 ? 0 : c.ones ^ t->ones);
    t->ones = c.ones;
    t->row_count++;
    uint64_t selected = c.secret & t->use.demand & low_mask(range_width(c.range));
    if (!c.is_repeat) t->new_secrets += (uint64_t)__builtin_popcountll(selected);
}

// Both parties go through the rows alike, since reading one may make wires.
static void read_rows(machine *m, table *t) {
    for (uint32_t row = 0; row < 1U << t->index_bits && t->knowers; row++) {
        int64_t offset = pcf_row_offset(&t->use, row);
        if (!is_inside(t->object, offset, bytes_for(t->use.width))) continue;
        cell c = cell_at(m, t, (uint32_t)offset, t->use.width);
        note_row(t, c);
        if (!(emitter_of(m)->here & t->knowers)) continue;
        if (!t->rows) t->rows = pcf_allocate_secrets(m, sizeof *t->rows << t->index_bits);
        t->rows[row] = c.word;
    }
}

// Leaves only the bits that are needed, and that differ.
static void pack_rows(table *t) {
    t->range = range_within(t->range, t->use.width);
    uint64_t needed = low_mask(range_width(t->range));
    if (needed & ~t->use.demand) {
        needed = t->use.demand & low_mask(t->use.width);
        t->range = range_of_width(bit_length(needed), false);
    }
    t->varying &= needed;
    t->ones &= needed & ~t->varying;
    for (size_t row = 0; t->rows && row < (size_t)1 << t->index_bits; row++) {
        uint64_t packed = 0;
        uint32_t count = 0;
        for (uint64_t left = t->varying; left;) {
            bit_run run = take_run(&left);
            packed |= (t->rows[row] >> run.first & low_mask(run.count)) << count;
            count += run.count;
        }
        t->rows[row] = packed;
    }
}

// Each of these two sets `width` bits, or declines.

static bool read_privately(machine *m, table *t, uint32_t width, uint64_t ands, pcf_bit *bits) {
    pcf_parties owner = (pcf_parties)t->knowers;
    if (!pcf_suits_owner(m, owner, ands, width)) return false;
    uint64_t wanted = pcf_known_word(m, (pcf_number){t->index, t->index_bits}), found = 0;
    for (uint32_t row = 0; t->rows && row < 1U << t->index_bits; row++)
        found |= t->rows[row] & mask_if_zero((wanted ^ row) & low_mask(t->index_bits));
    pcf_new_private_wires(m, (input_bits){owner, (const uint8_t *)&found, 0, width},
                          pcf_origin_of(m, t->index, t->index_bits), bits);
    wipe(&found, sizeof found);
    count_private_gates(m, ands, 0);
    return true;
}

static bool read_by_transfer(machine *m, table *t, uint32_t width, uint64_t ands, pcf_bit *bits) {
    pcf_parties owner = (pcf_parties)t->knowers, chooser = owner ^ PCF_PARTY_BOTH;
    int64_t price = ((int64_t)width << t->index_bits) / 8 + TRANSFER_PRICE * (int64_t)width +
                    pcf_choosing_price(m, chooser, t->index, t->index_bits);
    pcf_prepare_stages(m);
    uint32_t stage = pcf_stage_of(m, t->index, t->index_bits);
    if (!pcf_suits_words(m, stage, chooser == PCF_PARTY_ALICE, AND_PRICE * (int64_t)ands - price))
        return false;

    pcf_bit shares[2 * 64];
    uint32_t sum = pcf_new_sum(m);
    pcf_queue_read(m, owner, stage, (pcf_table_read){t->index, t->index_bits, width, t->rows, 0},
                   sum);
    t->rows = NULL;
    pcf_enter_sum(m, sum, stage, width, pcf_origin_of(m, t->index, t->index_bits), shares);
    pcf_end_sum(m, sum);
    pcf_xor_bits(m, (pcf_number){shares, width}, (pcf_number){shares + width, width}, width, bits);
    emitter_of(m)->other_work += ands;
    return true;
}

static value *read_row(machine *m, table *t) {
    read_rows(m, t);
    if (!t->knowers) note_reason(m, PCF_HAS_NO_OWNER);
    if (!t->knowers || t->knowers == PCF_PARTY_BOTH) return NULL;
    if (!(emitter_of(m)->here &
          t->knowers)) { // it has only the public rows before the first secret
        pcf_deallocate(m, t->rows);
        t->rows = NULL;
    }
    pack_rows(t);
    uint32_t width = (uint32_t)__builtin_popcountll(t->varying);
    uint64_t ands = t->new_secrets - MIN(t->new_secrets, width); // as multiplexers
    pcf_bit bits[64];
    bool knows_index = knowers_of(m, t->index, t->index_bits) == t->knowers;
    if (width == 0 || !(knows_index ? read_privately : read_by_transfer)(m, t, width, ands, bits))
        return NULL;
    value *row = new_value(m, t->range);
    for (uint32_t i = 0, next = 0; i < range_width(t->range); i++)
        row->bits[i] = t->varying >> i & 1 ? bits[next++] : t->ones >> i & 1;
    return pcf_seal(row);
}

static value *recent_read(machine *m, const table *t) {
    const recent_reads *recent = &store_of(m)->recent_reads;
    for (int i = 0; i < RECENT_READS; i++)
        if (memcmp(&recent->reads[i].use, &t->use, sizeof t->use) == 0 &&
            memcmp(recent->reads[i].index->bits, t->index, t->index_bits * sizeof *t->index) == 0)
            return hold(m, recent->reads[i].element);
    return NULL;
}

static void remember_read(machine *m, const table *t, value *element) {
    recent_reads *recent = &store_of(m)->recent_reads;
    __typeof__(&recent->reads[0]) read = &recent->reads[recent->next++ % RECENT_READS];
    value *index = lasting_value(m, t->index_bits);
    memcpy(index->bits, t->index, t->index_bits * sizeof *t->index);
    read->use = t->use;
    assign_value(m, &read->index, index);
    assign_value(m, &read->element, element);
}

bool pcf_read_owned(machine *m, const target *at, uint32_t width, uint64_t demand, datum *element) {
    if (!mixes(m) || at->subscript_count == 0 || width > 64) return false;
    object *o = live_object(m, at->root);
    table t = {.object = o,
               .use = {o->serial, o->version, 0, (uint64_t)at->offset, demand, width, 0, {{0}}},
               .knowers = PCF_PARTY_BOTH,
               .phase = PCF_NONE};
    t.index_bits = pcf_describe_index(at, PCF_MAX_INDEX_BITS, &t.use, t.index);
    if (t.index_bits == 0) return false;
    value *row = recent_read(m, &t);
    if (!row && (row = read_row(m, &t))) remember_read(m, &t, row);
    pcf_deallocate(m, t.rows);
    if (row) *element = datum_of(row, width);
    return row != NULL;
}
