#include "interpreter/rows/join.h"

#include "interpreter/io/images.h"
#include "interpreter/io/readahead.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/rows/choices.h"
#include "interpreter/rows/networks.h"
#include "interpreter/rows/rows.h"
#include "interpreter/values/knowledge.h"
#include "interpreter/wires/clear_tasks.h"
#include "interpreter/wires/tally.h"
#include "interpreter/wires/tasks.h"

enum { LEFT, RIGHT };

// With the backend's own failures, a wrong result then has a chance below 2^-40.
enum { FALSE_MATCH_BITS = 41, JOIN_ROUND_TRIPS = 3 };

// What the opcode fills for one party: a flag, tags, rests, and for the right's owner its rows.
enum { FLAG_BYTES = 8, TAG_BYTES = 16 };

typedef struct join {
    stretch tables[2], results[2];
    pcf_parties owners[2];
    pcf_matching matching;
} join;

static size_t rest_size(const join *j) {
    return j->matching.left.row_size - j->matching.key_size;
}

static uint64_t rests_start(const join *j) {
    return FLAG_BYTES + (uint64_t)j->matching.right.count * TAG_BYTES;
}

static uint64_t rows_start(const join *j) {
    return (rests_start(j) + j->matching.right.count * rest_size(j) + 7) / 8 * 8;
}

// The results must be whole new objects, so that each can become an image.
static bool find_results(machine *m, datum address, uint64_t size, stretch *found) {
    return pcf_find_stretch(m, address, word_datum(1), word_datum(size), USE_UPDATE, found) &&
           found->object->kind == OBJECT_HEAP && found->object->size == size &&
           found->object->is_plain && !is_watched(m, found->object);
}

static bool read_operands(machine *m, const datum operands[5], join *j) {
    datum sizes[5];
    stretch listed;
    if (!pcf_find_stretch(m, operands[2], word_datum(5), word_datum(8), USE_READ, &listed))
        return false;
    for (uint32_t i = 0; i < 5; i++)
        sizes[i] = pcf_load(m, listed.object, listed.start + 8 * i, 64);
    if (!pcf_find_stretch(m, operands[0], sizes[0], sizes[1], USE_READ, &j->tables[LEFT]) ||
        !pcf_find_stretch(m, operands[1], sizes[2], sizes[3], USE_READ, &j->tables[RIGHT]))
        return false;
    const stretch left = j->tables[LEFT], right = j->tables[RIGHT];
    if (sizes[4].value || sizes[4].word == 0 || sizes[4].word > MIN(left.size, right.size))
        return false;
    j->matching = (pcf_matching){.left = {NULL, left.count, left.size},
                                 .right = {NULL, right.count, right.size},
                                 .key_size = (uint32_t)sizes[4].word,
                                 .tag_bits = FALSE_MATCH_BITS + bit_length(right.count - 1)};
    if (!find_results(m, operands[3], rows_start(j), &j->results[LEFT]) ||
        !find_results(m, operands[4], rows_start(j) + (uint64_t)right.count * right.size,
                      &j->results[RIGHT]))
        return false;
    for (size_t side = 0; side < 2; side++)
        if (j->results[side].object == left.object || j->results[side].object == right.object)
            return false;
    return true;
}

// It fetches no page of an input.
static pcf_parties knowers_of_stretch(machine *m, stretch s) {
    unsigned knowers = PCF_PARTY_BOTH;
    const uint32_t end = s.start + s.count * s.size;
    for (uint32_t at = s.start - s.start % GRANULE_BYTES; knowers && at < end;
         at += GRANULE_BYTES) {
        if (has_stand_ins(s.object)) pcf_granule(m, s.object, at);
        const granule *g = existing_granule(s.object, at);
        if (!g && s.object->input) knowers &= s.object->input->owner;
        for (uint32_t left = g ? secret_starts(g) : 0; left; left &= left - 1) {
            const size_t scope = open_scope(m);
            knowers &= pcf_knowers(m, reduce(m, g->pieces[__builtin_ctz(left)]));
            close_scope(m, scope);
        }
    }
    return (pcf_parties)knowers;
}

static bool is_cheaper_than_merging(const machine *m, const join *j) {
    const pcf_matching *task = &j->matching;
    const uint64_t pairs = merging_pairs(task->left.count, task->right.count);
    const int64_t merging = (int64_t)pairs * 16 * MIN(task->key_size, MOST_ROW_BYTES) * AND_PRICE;
    return merging > pcf_task_price(m, &(pcf_task){.kind = PCF_TASK_MATCHING, .matching = *task}) +
                         (int64_t)task->right.count * task->tag_bits * DEAR_AND_PRICE +
                         JOIN_ROUND_TRIPS * pcf_round_trip_price(m);
}

// Gives the left table's owner, or nobody.
static pcf_parties choose_owner(machine *m, join *j) {
    if (!has_tasks(m)) return PCF_PARTY_NOBODY;
    if (pcf_holds_pointers(j->tables[LEFT]) || pcf_holds_pointers(j->tables[RIGHT])) {
        note_reason(m, PCF_HOLDS_POINTERS);
        return PCF_PARTY_NOBODY;
    }
    const pcf_parties left = knowers_of_stretch(m, j->tables[LEFT]);
    const pcf_parties right = left ? knowers_of_stretch(m, j->tables[RIGHT]) : left;
    if (!right) note_reason(m, PCF_HAS_NO_OWNER);
    if (!right || left & right) return PCF_PARTY_NOBODY;
    j->matching.left_owner = left;
    if (is_cheaper_than_merging(m, j)) return left;
    note_reason(m, PCF_NEEDS_ROUND_TRIP);
    return PCF_PARTY_NOBODY;
}

static clear_part open_stretch(machine *m, stretch s, pcf_parties owner, bool is_written) {
    clear_part part = {s.start, s.start + s.count * s.size, is_written, GRANULE_BYTES, NULL, false};
    pcf_open_part(m, s.object, owner, &part);
    return part;
}

static void run_matching(machine *m, const pcf_task *task) {
    if (checks_of(m)->is_tracing) {
        if (!pcf_perform_in_the_clear(NULL, task)) pcf_out_of_memory(m);
        return;
    }
    pcf_end_readahead(m);
    pcf_give_window(m);
    pcf_run_task(m, task);
    note_strategy(m, PCF_BY_INTERSECTING);
}

static void match(machine *m, const join *j) {
    clear_part tables[2], results[2];
    for (size_t side = 0; side < 2; side++) {
        tables[side] = open_stretch(m, j->tables[side], j->owners[side], false);
        results[side] = open_stretch(m, j->results[side], j->owners[side], true);
    }
    const pcf_parties here = emitter_of(m)->here;
    const pcf_keyed_table right = j->matching.right;
    uint32_t *order = pcf_allocate_secrets(m, right.count * sizeof *order);
    pcf_task task = {.kind = PCF_TASK_MATCHING, .matching = j->matching};
    task.matching.left_owner = j->owners[LEFT];
    if (here) {
        uint8_t *shares = results[here == j->owners[RIGHT]].bytes;
        task.matching.tags = (uint64_t *)(shares + FLAG_BYTES);
        task.matching.rests = shares + rests_start(j);
    }
    if (here & j->owners[LEFT]) {
        task.matching.left.rows = tables[LEFT].bytes;
        task.matching.has_repeat = (bool *)results[LEFT].bytes;
    }
    if (here & j->owners[RIGHT]) {
        task.matching.right.rows = tables[RIGHT].bytes;
        task.matching.order = order;
    }
    run_matching(m, &task);
    for (size_t i = 0; task.matching.order && i < right.count; i++)
        memcpy(results[RIGHT].bytes + rows_start(j) + i * right.row_size,
               tables[RIGHT].bytes + (size_t)order[i] * right.row_size, right.row_size);
    pcf_deallocate(m, order);
    results[RIGHT].word_size = pcf_word_size_of((stretch){.size = right.row_size});
    for (size_t side = 0; side < 2; side++) {
        pcf_close_part(m, j->tables[side].object, j->owners[side], &tables[side]);
        pcf_close_part(m, j->results[side].object, j->owners[side], &results[side]);
    }
}

uint32_t pcf_match_rows(machine *m, const datum operands[5]) {
    join j = {0};
    const bool is_there =
        read_operands(m, operands, &j) && j.results[LEFT].object != j.results[RIGHT].object;
    if (pcf_replays_choices(m)) {
        // A program that tests `tracing` can put the log out of step.
        j.owners[LEFT] = (pcf_parties)(pcf_replayed_choice(m) % PCF_PARTY_BOTH);
    } else {
        j.owners[LEFT] = is_there ? choose_owner(m, &j) : PCF_PARTY_NOBODY;
        if (pcf_logs_choices(m)) pcf_log_choice(m, j.owners[LEFT]);
    }
    if (!is_there || !j.owners[LEFT]) return 0;
    j.owners[RIGHT] = j.owners[LEFT] ^ PCF_PARTY_BOTH;
    match(m, &j);
    return j.matching.tag_bits;
}
