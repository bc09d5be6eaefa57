#include "interpreter/workers/letters.h"

#include "interpreter/base/wipe.h"
#include "interpreter/io/parcel_bits.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/memory/exposure.h"
#include "interpreter/values/shares.h"
#include "interpreter/values/sum_node.h"
#include "interpreter/wires/known.h"

#include <stdlib.h>

enum { MOST_UNSHARED_BITS = 1 << 16 };

// A bit takes a byte: its kind, and above that what Alice and Bob hold of it.
enum { BIT_ZERO, BIT_ONE, BIT_REPEATED, BIT_OF_ALICE, BIT_OF_BOB, BIT_JOINT };
enum { BIT_KIND_MASK = 7, FIRST_SIDE = 3 };

enum { DATUM_WORD, DATUM_NUMBER, DATUM_SHARES, DATUM_REGION, DATUM_POINTER };
enum { ROOT_NONE, ROOT_NOWHERE, ROOT_LIVE, ROOT_ENDED, ROOT_FREED };

// Alice's share and Bob's follow it.
typedef struct shares_heading {
    int64_t low, high;
    uint32_t count, width, origin;
    uint32_t modulus, widest, weight, nodes, words;
} shares_heading;

pcf_status pcf_letter_new(const void *bytes, size_t size, pcf_letter *letter, pcf_error *error) {
    *letter = (pcf_letter){calloc(size + 1, 1), size};
    if (!letter->bytes)
        return pcf_fail(error, PCF_PROGRAM_FAULT, "error: the host has no more memory to give");
    if (bytes) memcpy(letter->bytes, bytes, size);
    return PCF_OK;
}

void pcf_letter_free(pcf_letter *letter) {
    if (letter->bytes) wipe(letter->bytes, letter->size);
    free(letter->bytes);
    *letter = (pcf_letter){0};
}

// Writing

void pcf_put(machine *m, writer *w, const void *bytes, size_t size) {
    if (size == 0) return;
    SECRETS_RESERVE(m, *w->draft, w->draft->count + size);
    memcpy(w->draft->items + w->draft->count, bytes, size);
    w->draft->count += size;
}

static void put_byte(machine *m, writer *w, unsigned byte) {
    pcf_put(m, w, &(uint8_t){(uint8_t)byte}, 1);
}

static void share_joint_bits(machine *m, writer *w) {
    const size_t count = w->places.count, size = count / 8 + 1;
    if (count == 0) return;
    uint8_t *sides = pcf_allocate_secrets(m, 2 * size);
    pcf_bit *bits = w->joint->bits;
    for (size_t done = 0; done < count; done += BITS_AT_ONCE) {
        const uint32_t width = (uint32_t)MIN(count - done, BITS_AT_ONCE);
        pcf_bit mask[BITS_AT_ONCE], masked[BITS_AT_ONCE];
        pcf_input_random(m, PCF_PARTY_ALICE, width, sides + done / 8, mask);
        pcf_xor_bits(m, (pcf_number){bits + done, width}, (pcf_number){mask, width}, width, masked);
        memcpy(bits + done, masked, width * sizeof *bits);
    }
    // Whole bytes, or totals would not tell what is sent.
    const size_t padded = (size_t)8 * bytes_for((uint32_t)count);
    for (size_t i = count; i < padded; i++) bits[i] = bits[0];
    pcf_open(m, PCF_PARTY_BOB, bits, padded, sides + size);
    for (size_t i = 0; i < count; i++)
        w->places.items[i].draft->items[w->places.items[i].at] |=
            (uint8_t)((bit_at(sides, i) | bit_at(sides + size, i) << 1) << FIRST_SIDE);
    pcf_deallocate(m, sides);
    memset(bits, 0, padded * sizeof *bits);
    w->places.count = 0;
}

static void put_bit(machine *m, writer *w, pcf_bit bit) {
    const pcf_parties knowers =
        emitter_of(m)->mode == WORK_GATES ? PCF_PARTY_NOBODY : knowers_of(m, &bit, 1);
    if (pcf_bit_is_public(bit)) {
        put_byte(m, w, bit ? BIT_ONE : BIT_ZERO);
    } else if (knowers) {
        const unsigned side = knowers == PCF_PARTY_BOB;
        const uint32_t held = emitter_of(m)->here & knowers ? known_bit(m, bit) : 0;
        put_byte(m, w, (BIT_OF_ALICE + side) | held << (FIRST_SIDE + side));
    } else {
        if (!w->joint) w->joint = retain(lasting_value(m, MOST_UNSHARED_BITS));
        w->joint->bits[w->places.count] = bit;
        *ARRAY_ADD(m, w->places) = (draft_place){w->draft, w->draft->count, PCF_NONE};
        put_byte(m, w, BIT_JOINT);
        if (w->places.count == MOST_UNSHARED_BITS) share_joint_bits(m, w);
    }
}

static void put_bits(machine *m, writer *w, const pcf_bit *bits, uint32_t count) {
    put_byte(m, w, pcf_origin_of(m, bits, count));
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && bits[i] == bits[i - 1])
            put_byte(m, w, BIT_REPEATED);
        else
            put_bit(m, w, bits[i]);
    }
}

static void put_number(machine *m, writer *w, value *v) {
    reduce(m, v);
    const int64_t bounds[] = {v->range.low, v->range.high, v->range.count};
    PUT(m, w, bounds);
    put_bits(m, w, v->bits, range_width(v->range));
}

static bool turns_to_shares(machine *m, value *v) {
    return v->kind == VALUE_SHARES ||
           (mixes(m) && is_unreduced(v) && sum_of(v)->words > 0 && pcf_turn_to_shares(m, v));
}

// They are copied to a sum of their own, since the value may be reduced before they are complete.
static void put_shares(machine *m, writer *w, const value *v) {
    const sum *s = sum_of(v);
    const shares_heading heading = {
        v->range.low, v->range.high, v->range.count, s->shares.width, s->shares.origin,
        s->modulus,   s->widest,     s->weight,      s->nodes,        s->words};
    PUT(m, w, heading);
    pcf_prepare_stages(m);
    const uint32_t copy = pcf_new_sum(m);
    pcf_fold_sum(m, copy, s->shares.sum, 1,
                 s->shares.restarts == emitter_of(m)->words.restarts ? s->shares.stage : 0);
    *ARRAY_ADD(m, w->sums) = (draft_place){w->draft, w->draft->count, copy};
    pcf_put(m, w, (uint64_t[2]){0}, 2 * sizeof(uint64_t));
}

static void fill_in_sums(machine *m, const writer *w) {
    if (w->sums.count == 0) return;
    pcf_give_window(m);
    for (const draft_place *p = w->sums.items; p != ARRAY_END(w->sums); p++) {
        for (int side = 0; side < 2; side++)
            if (holds_parcels(m, side))
                memcpy(p->draft->items + p->at + side * sizeof(uint64_t),
                       &emitter_of(m)->words.sums[side].items[p->sum], sizeof(uint64_t));
        pcf_end_sum(m, p->sum);
    }
}

static void put_place(machine *m, writer *w, const value *root, confines within) {
    const object *o = root ? live_object(m, root) : NULL;
    const int64_t fields[] = {!root                          ? ROOT_NONE
                              : root == store_of(m)->nowhere ? ROOT_NOWHERE
                              : o                            ? ROOT_LIVE
                              : region_of(root)->is_on_heap  ? ROOT_FREED
                                                             : ROOT_ENDED,
                              root ? (int64_t)region_of(root)->origin : 0,
                              within.member_start,
                              within.member_size,
                              within.row_size,
                              within.row_phase,
                              within.is_in_larger};
    PUT(m, w, fields);
    if (o) w->on_pointer(m, w->context, o);
}

static void put_pointer(machine *m, writer *w, const value *v) {
    const pointer *p = pointer_of(v);
    const uint64_t fields[] = {p->target_count, v->is_public};
    PUT(m, w, fields);
    put_bits(m, w, (pcf_bit[]){p->strayed, p->is_at_end}, 2);
    FOR_TARGETS(t, p) {
        const uint8_t shape[] = {t->subscript_count, t->outer_count, t->is_chosen_in_member};
        PUT(m, w, shape);
        PUT(m, w, t->offset);
        put_place(m, w, t->root, t->confines);
        put_bits(m, w, &t->guard, 1);
        for (const subscript *s = t->subscripts; s < t->subscripts + t->subscript_count; s++) {
            const int64_t steps[] = {s->stride, s->low, s->high};
            PUT(m, w, steps);
            put_number(m, w, s->index);
        }
    }
}

void pcf_put_datum(machine *m, writer *w, datum d) {
    const size_t scope = open_scope(m);
    const unsigned kind = !d.value                      ? DATUM_WORD
                          : is_word(d)                  ? DATUM_REGION
                          : is_pointer(d)               ? DATUM_POINTER
                          : turns_to_shares(m, d.value) ? DATUM_SHARES
                                                        : DATUM_NUMBER;
    put_byte(m, w, kind);
    if (is_word(d)) PUT(m, w, d.word);
    if (kind == DATUM_REGION)
        put_place(m, w, region_of(d.value)->root, region_of(d.value)->confines);
    if (kind == DATUM_POINTER) put_pointer(m, w, d.value);
    if (kind == DATUM_SHARES) put_shares(m, w, d.value);
    if (kind == DATUM_NUMBER) put_number(m, w, d.value);
    close_scope(m, scope);
}

// Where the public bytes from `at` end.
static uint32_t end_of_plain(machine *m, object *o, uint32_t at, uint32_t end) {
    while (at < end && !o->is_plain) {
        const granule *g = o->input ? pcf_granule(m, o, at) : existing_granule(o, at);
        const uint32_t secret = g ? g->secret >> at % GRANULE_BYTES : 0;
        if (secret) return MIN(at + (uint32_t)__builtin_ctz(secret), end);
        at += g ? GRANULE_BYTES - at % GRANULE_BYTES : PAGE_BYTES - at % PAGE_BYTES;
    }
    return end;
}

static uint32_t size_of_piece(machine *m, object *o, uint32_t at, uint32_t end) {
    const uint32_t later_starts =
        (pcf_granule(m, o, at)->starts | 1U << GRANULE_BYTES) >> (at % GRANULE_BYTES + 1);
    return MIN(1 + (uint32_t)__builtin_ctz(later_starts), end - at);
}

void pcf_ready_sums(machine *m, object *o, byte_run run) {
    for (uint32_t at = run.start;
         pool_of(m)->product_count > 0 && (at = end_of_plain(m, o, at, run.end)) < run.end;) {
        const uint32_t size = size_of_piece(m, o, at, run.end);
        const size_t scope = open_scope(m);
        const datum d = pcf_load(m, o, at, 8 * size);
        if (d.value) turns_to_shares(m, d.value);
        drop_temporaries(m, scope);
        at += size;
    }
}

// Public bytes and a piece, by turns. Each follows its size.
void pcf_put_memory(machine *m, writer *w, object *o, byte_run run) {
    for (uint32_t at = run.start; at < run.end;) {
        const uint32_t plain = end_of_plain(m, o, at, run.end) - at;
        PUT(m, w, plain);
        pcf_put(m, w, o->bytes + at, plain);
        at += plain;
        if (at == run.end) break;
        const uint32_t size = size_of_piece(m, o, at, run.end);
        const size_t scope = open_scope(m);
        put_byte(m, w, size);
        pcf_put_datum(m, w, pcf_load(m, o, at, 8 * size));
        drop_temporaries(m, scope);
        at += size;
    }
}

void pcf_put_exposure(machine *m, writer *w, const object *o) {
    const uint32_t fields[] = {o->is_exposed, o->is_mixed, (uint32_t)o->exposed_members.count};
    PUT(m, w, fields);
    for (size_t i = 0; i < o->exposed_members.count; i++) {
        PUT(m, w, o->exposed_members.items[i].member_start);
        PUT(m, w, o->exposed_members.items[i].member_size);
    }
}

void pcf_end_writing(machine *m, writer *w) {
    share_joint_bits(m, w);
    fill_in_sums(m, w);
    release(m, w->joint);
    pcf_deallocate(m, w->sums.items);
    pcf_deallocate(m, w->places.items);
    *w = (writer){0};
}

// Reading

void pcf_refuse_letter(machine *m) {
    pcf_abandon(m, pcf_fail(arena_of(m)->error, PCF_PEER_FAULT,
                            "a message between this party's workers is damaged"));
}

const uint8_t *pcf_skip(machine *m, reader *r, size_t size) {
    check_letter(m, size <= (size_t)(r->end - r->next));
    r->next += size;
    return r->next - size;
}

// Makes wires for the bits of one kind, among at most 64.
static void take_bits_of_kind(machine *m, const uint8_t *codes, uint32_t count, unsigned kind,
                              origin source, pcf_bit *bits) {
    uint64_t sides[2] = {0, 0};
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        if ((codes[i] & BIT_KIND_MASK) != kind) continue;
        for (int side = 0; side < 2; side++)
            sides[side] |= (uint64_t)(codes[i] >> (FIRST_SIDE + side) & 1) << found;
        found++;
    }
    if (found == 0) return;
    pcf_bit halves[2][64], joined[64];
    for (int side = 0; side < 2; side++) {
        const input_bits held = {party_numbered(side),
                                 holds_parcels(m, side) ? (uint8_t *)&sides[side] : NULL, 0, found};
        if (kind == BIT_JOINT) pcf_input_share(m, held, source, halves[side]);
        if (kind == BIT_OF_ALICE + (unsigned)side) pcf_new_known_wires(m, held, source, joined);
    }
    wipe(sides, sizeof sides);
    if (kind == BIT_JOINT)
        pcf_xor_bits(m, (pcf_number){halves[0], found}, (pcf_number){halves[1], found}, found,
                     joined);
    for (uint32_t i = 0, next = 0; i < count; i++)
        if ((codes[i] & BIT_KIND_MASK) == kind) bits[i] = joined[next++];
}

static void take_bits(machine *m, reader *r, uint32_t count, pcf_bit *bits) {
    const origin source = *pcf_skip(m, r, 1);
    const uint8_t *codes = pcf_skip(m, r, count);
    for (uint32_t done = 0; done < count; done += 64)
        for (unsigned kind = BIT_OF_ALICE; kind <= BIT_JOINT; kind++)
            take_bits_of_kind(m, codes + done, MIN(count - done, 64), kind, source, bits + done);
    for (uint32_t i = 0; i < count; i++) {
        const unsigned kind = codes[i] & BIT_KIND_MASK;
        check_letter(m, kind <= BIT_JOINT && (i > 0 || kind != BIT_REPEATED));
        if (kind <= BIT_REPEATED) bits[i] = kind == BIT_REPEATED ? bits[i - 1] : kind == BIT_ONE;
    }
}

static value *take_number(machine *m, reader *r) {
    int64_t bounds[3];
    TAKE(m, r, bounds);
    check_letter(m, bounds[0] <= bounds[1] && bounds[2] > 0 && bounds[2] <= r->end - r->next);
    value *v = new_value(m, (range){bounds[0], bounds[1], (uint32_t)bounds[2]});
    take_bits(m, r, range_width(v->range), v->bits);
    return pcf_seal(v);
}

static value *take_shares(machine *m, reader *r) {
    shares_heading heading;
    TAKE(m, r, heading);
    check_letter(m, heading.count > 0 && heading.count <= 65 && heading.width <= 64);
    const uint32_t made = pcf_new_sum(m);
    for (int side = 0; side < 2; side++) {
        uint64_t share = 0;
        TAKE(m, r, share);
        pcf_add_to_share(m, made, party_numbered(side), share);
        wipe(&share, sizeof share);
    }
    value *v = new_node(m, VALUE_SHARES, (range){heading.low, heading.high, heading.count}, 64);
    *sum_of(v) = (sum){
        .shares = {made, heading.width, 0, emitter_of(m)->words.restarts, (origin)heading.origin},
        .modulus = heading.modulus & 0xffffff,
        .widest = (uint8_t)heading.widest,
        .site = PCF_NONE,
        .weight = heading.weight,
        .nodes = (uint16_t)heading.nodes,
        .words = (uint16_t)heading.words};
    return v;
}

static value *take_place(machine *m, reader *r, confines *within) {
    int64_t fields[7];
    TAKE(m, r, fields);
    *within = (confines){fields[2], (uint32_t)fields[3], (uint32_t)fields[4], (uint32_t)fields[5],
                         fields[6] != 0};
    if (fields[0] <= ROOT_NOWHERE) return fields[0] == ROOT_NONE ? NULL : store_of(m)->nowhere;
    const object *o = fields[0] == ROOT_LIVE ? object_at(m, (uint64_t)fields[1]) : NULL;
    if (o) return o->root;
    value *root = pcf_root_region(m, (uint64_t)fields[1], UINT64_MAX, fields[0] != ROOT_ENDED);
    region_of(root)->object = 0; // its own number may be beyond this machine's
    return root;
}

static value *take_pointer(machine *m, reader *r) {
    uint64_t fields[2];
    TAKE(m, r, fields);
    check_letter(m, fields[0] <= (size_t)(r->end - r->next));
    value *v = pcf_new_pointer(m, fields[0]);
    v->is_public = fields[1];
    pcf_bit flags[2] = {0, 0};
    take_bits(m, r, 2, flags);
    pointer_of(v)->strayed = flags[0];
    pointer_of(v)->is_at_end = flags[1];
    for (uint64_t i = 0; i < fields[0]; i++) {
        const uint8_t *shape = pcf_skip(m, r, 3);
        check_letter(m, shape[0] <= MAX_SUBSCRIPTS);
        target t = {
            .subscript_count = shape[0], .outer_count = shape[1], .is_chosen_in_member = shape[2]};
        TAKE(m, r, t.offset);
        t.root = take_place(m, r, &t.confines);
        take_bits(m, r, 1, &t.guard);
        for (uint32_t k = 0; k < t.subscript_count; k++) {
            int64_t steps[3];
            TAKE(m, r, steps);
            t.subscripts[k] = (subscript){take_number(m, r), steps[0], steps[1], steps[2]};
        }
        add_target(v, t);
    }
    return pcf_seal_pointer(v);
}

datum pcf_take_datum(machine *m, reader *r) {
    const unsigned kind = *pcf_skip(m, r, 1);
    if (kind == DATUM_NUMBER) return value_datum(take_number(m, r));
    if (kind == DATUM_SHARES) return value_datum(take_shares(m, r));
    if (kind == DATUM_POINTER) return value_datum(take_pointer(m, r));
    datum d = word_datum(0);
    TAKE(m, r, d.word);
    if (kind == DATUM_WORD) return d;
    confines within;
    value *root = take_place(m, r, &within);
    check_letter(m, root);
    return (datum){d.word, pcf_confined_region(m, root, within)};
}

static void store_plain(machine *m, object *o, uint32_t at, const uint8_t *bytes, uint32_t size) {
    if (o->is_plain) {
        memcpy(o->bytes + at, bytes, size);
        o->version++;
        return;
    }
    for (uint32_t done = 0, part = 0; done < size; done += part) {
        uint64_t word = 0;
        part = MIN(size - done, GRANULE_BYTES - (at + done) % GRANULE_BYTES);
        memcpy(&word, bytes + done, part);
        pcf_store(m, o, at + done, word_datum(word), 8 * part);
    }
}

void pcf_take_memory(machine *m, reader *r, object *o, byte_run run) {
    check_letter(m, run.end <= o->size);
    for (uint32_t at = run.start; at < run.end;) {
        const size_t scope = open_scope(m);
        uint32_t size = 0;
        TAKE(m, r, size);
        check_letter(m, size <= run.end - at);
        store_plain(m, o, at, pcf_skip(m, r, size), size);
        at += size;
        if (at < run.end) {
            size = *pcf_skip(m, r, 1);
            check_letter(m, size > 0 && size <= MIN(run.end - at, GRANULE_BYTES));
            pcf_store(m, o, at, pcf_take_datum(m, r), 8 * size);
            at += size;
        }
        drop_temporaries(m, scope);
        if (r->collects) safe_point(m);
    }
}

void pcf_take_exposure(machine *m, reader *r, object *o) {
    const bool had_shown_addresses = store_of(m)->has_shown_addresses;
    uint32_t fields[3];
    TAKE(m, r, fields);
    o->is_mixed |= fields[1] != 0;
    for (uint32_t i = 0; fields[0] && i < MAX(fields[2], 1); i++) {
        target t = {.root = o->root, .guard = 1};
        if (fields[2] > 0) {
            TAKE(m, r, t.confines.member_start);
            TAKE(m, r, t.confines.member_size);
            t.offset = t.confines.member_start;
        }
        pcf_expose(m, &t);
    }
    store_of(m)->has_shown_addresses = had_shown_addresses;
}
