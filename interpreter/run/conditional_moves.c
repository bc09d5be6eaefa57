#include "interpreter/run/conditional_moves.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/run/steps.h"
#include "interpreter/values/select.h"
#include "interpreter/values/shares.h"

enum { MOST_RESULTS = 16, MOST_STORES = 4 };

// Its registers must be numbered in a row, and no load may follow a store.
bool pcf_only_moves(const edge *guarded, const edge *other) {
    const instruction *in = guarded->start;
    uint32_t results = 0, stores = 0;
    for (; in->opcode != PCF_OP_JUMP; in++) {
        if (in->opcode == PCF_OP_STORE && results > 0 && ++stores <= MOST_STORES) continue;
        const bool is_early_load = in->opcode == PCF_OP_LOAD && stores == 0;
        if ((!is_index(in) && !is_early_load) || in->result != guarded->start->result + results ||
            results == MOST_RESULTS)
            return false;
        results++;
    }
    return stores > 0 && guarded->count == 0 && other->count == 0 &&
           in->edges->block == other->block;
}

// The block's own registers, which nothing outside it reads.
typedef struct trial {
    const datum *places;
    uint32_t first, count;
    datum results[MOST_RESULTS];
} trial;

static inline datum operand(const trial *t, uint32_t place) {
    return place - t->first < t->count ? t->results[place - t->first] : t->places[place];
}

static inline bool is_number(const value *v) {
    return v && v->kind == VALUE_BITS;
}

typedef struct move {
    object *to;
    value **piece, *stored;
    uint32_t offset, width;
} move;

// Sets all but `stored`. False unless the access is to a whole secret number that may be written.
static inline bool find_piece(machine *m, const trial *t, const instruction *access, move *found) {
    found->width = accessed_width(access);
    object *o = found->to = plainly_reached(m, operand(t, access->args[0]), access->args[1],
                                            bytes_for(found->width), &found->offset);
    if (!o || o->kind == OBJECT_CONSTANT ||
        (o->input && !o->input->is_kept[found->offset / PAGE_BYTES]))
        return false;
    found->piece = piece_reached(o, found->offset, found->width);
    return found->piece && is_number(*found->piece);
}

// Returns how many there are, or 0.
static size_t find_moves(machine *m, const instruction *in, move moves[MOST_STORES]) {
    trial t;
    t.places = m->places;
    t.first = in->result;
    t.count = 0;
    size_t count = 0;
    for (; in->opcode != PCF_OP_JUMP; in++) {
        if (is_index(in)) {
            if (!step_address(in, operand(&t, in->args[0]), operand(&t, in->args[1]),
                              operand(&t, in->args[2]), &t.results[t.count]))
                return 0;
            t.count++;
            continue;
        }
        move *next = &moves[count];
        if (!find_piece(m, &t, in, next)) return 0;
        if (in->opcode == PCF_OP_LOAD) {
            t.results[t.count++] = value_datum(*next->piece);
            continue;
        }
        next->stored = operand(&t, in->args[2]).value;
        if (!is_number(next->stored)) return 0;
        for (size_t i = 0; i < count; i++)
            if (moves[i].piece == next->piece) return 0;
        count++;
    }
    return count;
}

bool pcf_move_conditionally(machine *m, const instruction *block, pcf_bit condition) {
    move moves[MOST_STORES];
    const size_t count = has_too_many_products(m) ? 0 : find_moves(m, block, moves);
    for (const move *one = moves; one < moves + count; one++)
        pcf_note_replacement(m, *one->piece, hold(m, one->stored));
    for (const move *one = moves; one < moves + count; one++) {
        value *kept = as_either(m, value_datum(*one->piece), one->width);
        value *stored = as_either(m, value_datum(one->stored), one->width);
        value *chosen = pcf_select_values(m, condition ^ 1, kept, stored, one->width);
        if (chosen->is_public) {
            pcf_store(m, one->to, one->offset, datum_of(chosen, one->width), one->width);
            continue;
        }
        assign_value(m, one->piece, chosen);
        one->to->version++;
    }
    return count > 0;
}
