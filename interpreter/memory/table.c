// A secret index into public numbers is a function of the index's bits, and gets a gadget made from
// its truth table. That holds for any memory that is public at the time, constant or not.
#include "interpreter/memory/table.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/memory/store.h"

#include <string.h>

enum { MAX_INDEX_BITS = 20 };

// False unless every row is a public number.
static bool read_rows(machine *m, object *o, const table_use *use, pcf_table *table) {
    size_t count = (size_t)1 << table->index_bits;
    uint64_t *rows = scratch(m, count * (sizeof *rows + sizeof(bool)) + sizeof(uint32_t));
    bool *is_used = (bool *)(rows + count);
    memset(is_used, 0, count + sizeof(uint32_t));
    for (uint32_t row = 0; row < count; row++) {
        int64_t offset = pcf_row_offset(use, row);
        is_used[row] = is_inside(o, offset, bytes_for(use->width));
        datum element = is_used[row] ? pcf_load(m, o, (uint32_t)offset, use->width) : word_datum(0);
        if (element.value) return false;
        rows[row] = element.word & use->demand;
    }
    table->rows = rows;
    table->is_used = is_used;
    return true;
}

// As signed or as unsigned, whichever is narrower.
static range range_of_rows(const pcf_table *table) {
    int128 lows[2] = {INT64_MAX, UINT64_MAX}, highs[2] = {INT64_MIN, 0};
    for (size_t row = 0; row < (size_t)1 << table->index_bits; row++) {
        int128 readings[2] = {sign_extend(table->rows[row], table->width), table->rows[row]};
        for (int i = 0; table->is_used[row] && i < 2; i++) {
            lows[i] = MIN(lows[i], readings[i]);
            highs[i] = MAX(highs[i], readings[i]);
        }
    }
    if (lows[0] > highs[0]) return range_between(0, 0);
    range signed_range = range_between(lows[0], highs[0]);
    range unsigned_range = range_between(lows[1], highs[1]);
    return range_width(signed_range) < range_width(unsigned_range) ? signed_range : unsigned_range;
}

static void build_lookup(pcf_builder *builder, const recipe *self, const pcf_bit *operands,
                         pcf_bit *results) {
    pcf_build_lookup(builder, self->context, operands, results);
}

static bool fill_memo(machine *m, object *o, table_use *use, uint32_t index_bits,
                      table_memo *memo) {
    pcf_table table = {.index_bits = index_bits, .width = use->width};
    if (!read_rows(m, o, use, &table)) return false;
    memo->range = range_of_rows(&table);
    table.width = MAX(range_width(memo->range), 1);
    size_t count = (size_t)1 << index_bits;
    uint64_t *rows = (uint64_t *)table.rows;
    for (size_t row = 0; row < count; row++) rows[row] &= low_mask(table.width);

    // The rows and their flags lie together, and are the cache's key.
    size_t key_words = (count * (sizeof *rows + sizeof(bool)) + 3) / sizeof(uint32_t);
    uint32_t *key = memcpy(scratch(m, key_words * sizeof *key), rows, key_words * sizeof *key);
    recipe r = {RECIPE_LOOKUP, key, key_words, index_bits, table.width, build_lookup, &table};
    memo->gadget = pcf_general_gadget(m, &r);
    use->generation = emitter_of(m)->gadgets.generation;
    memo->use = *use;
    return true;
}

bool pcf_look_up(machine *m, const target *t, uint32_t width, uint64_t demand, datum *element) {
    object *o = live_object(m, t->root);
    if (width > 64 || o->input || t->subscript_count == 0 || !uses(m, PCF_TABLE_SYNTHESIS))
        return false;
    table_use use = {.serial = o->serial,
                     .version = o->version,
                     .generation = emitter_of(m)->gadgets.generation,
                     .offset = (uint64_t)t->offset,
                     .demand = demand,
                     .width = width};
    table_memo *memo = &store_of(m)->tables[(use.serial + (use.offset >> 6) * 5) % TABLE_MEMOS];
    pcf_bit index[MAX_INDEX_BITS];
    const uint32_t index_bits = pcf_describe_index(t, MAX_INDEX_BITS, &use, index);
    if (index_bits == 0) return false;
    if (memcmp(&memo->use, &use, sizeof use) != 0 && !fill_memo(m, o, &use, index_bits, memo))
        return false;
    value *row = new_value(m, memo->range);
    pcf_call(m, memo->gadget, index, row->bits);
    *element = datum_of(memo->gadget->is_direct ? seal_new_wires(row) : pcf_seal(row), width);
    return true;
}
