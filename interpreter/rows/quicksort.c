#include "interpreter/rows/quicksort.h"

#include "interpreter/base/scramble.h"
#include "interpreter/io/readahead.h"
#include "interpreter/rows/shuffle.h"
#include "interpreter/wires/tally.h"

typedef struct sorting {
    wire_table table;
    uint32_t *order, *spare; // of the table's rows
    bool *is_placed; // for each place. Between two that are lies a part, with its pivot first
    pcf_bit *comparisons;
    uint8_t *outcomes;
} sorting;

// It takes about 1.4 n lg n - 2.8 n comparisons, in 2.5 lg n levels.
int64_t pcf_quicksort_price(const machine *m, const rows *r, const packing *p) {
    const int64_t count = r->at.count, length = bit_length(r->at.count);
    return pcf_shuffling_price(m, r->at.count, p->width) +
           count * (14 * length - 35) / 10 * p->key_bits * AND_PRICE +
           (5 * length / 2 - 4) * pcf_round_trip_price(m);
}

// Compares each row with its part's pivot, all in one round trip. Returns how many there were.
static size_t compare_level(machine *m, const sorting *s) {
    size_t count = 0;
    for (uint32_t place = 1, pivot = 0; place < s->table.count; place++) {
        if (s->is_placed[place] || s->is_placed[place - 1]) {
            pivot = place;
            continue;
        }
        // With no party here there are no keys. The shuffle makes any order as likely.
        if (!emitter_of(m)->here)
            set_bit_at(s->outcomes, count, scrambled(s->order[place]) < scrambled(s->order[pivot]));
        s->comparisons[count++] = pcf_precedes(&s->table, s->order[place], s->order[pivot]);
        safe_point(m);
    }
    pcf_open(m, PCF_PARTY_BOTH, s->comparisons, count, s->outcomes);
    return count;
}

static void partition_level(const sorting *s) {
    size_t next = 0;
    for (uint32_t first = 0, end = 0; first < s->table.count; first = end) {
        end = first + 1;
        if (s->is_placed[first]) continue;
        uint32_t lower = first, upper_count = 1;
        s->spare[0] = s->order[first];
        for (; end < s->table.count && !s->is_placed[end]; end++) {
            if (bit_at(s->outcomes, next++))
                s->order[lower++] = s->order[end];
            else
                s->spare[upper_count++] = s->order[end];
        }
        memcpy(s->order + lower, s->spare, upper_count * sizeof *s->spare);
        s->is_placed[lower] = true;
    }
}

void pcf_quicksort(machine *m, const rows *r, const packing *p) {
    const size_t scope = open_scope(m);
    const uint32_t count = r->at.count;
    sorting s = {.order = pcf_allocate(m, (size_t)2 * count * sizeof *s.order),
                 .is_placed = pcf_allocate(m, count * sizeof(bool)),
                 .outcomes = pcf_allocate(m, bytes_for(count))};
    s.spare = s.order + count;
    s.table = pcf_new_table(m, r, p);
    s.comparisons = lasting_bits(m, count);
    pcf_read_shuffled(m, r, p, &s.table);
    for (uint32_t row = 0; row < count; row++) s.order[row] = row;
    while (compare_level(m, &s) > 0) partition_level(&s);
    for (uint32_t row = 0; row < count; row++)
        pcf_write_row(m, r, p, row, table_row(&s.table, s.order[row]));
    note_strategy(m, PCF_BY_REVEALING);
    pcf_deallocate(m, s.order);
    pcf_deallocate(m, s.is_placed);
    pcf_deallocate(m, s.outcomes);
    drop_temporaries(m, scope);
}
