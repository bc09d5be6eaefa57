#include "interpreter/run/loans.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/memory/tenants.h"
#include "interpreter/memory/tracking.h"
#include "interpreter/wires/known.h"
#include "interpreter/wires/numbers.h"

#include <stdio.h>

// After so many claims on one object, the next are on all of it, unless a cheat would gain by that.
enum { MOST_PARTS = 64 };

hosting *pcf_hosting(machine *m) {
    if (!m->hosting) {
        m->hosting = pcf_allocate_secrets(m, sizeof *m->hosting);
        m->hosting->mentions = pcf_allocate(m, item_count(program_of(m)) * sizeof(mentions));
    }
    return m->hosting;
}

// Ownership

// `o` is null for the argument itself.
static _Noreturn void refuse_loan(machine *m, const object *o, uint32_t parameter, origin source) {
    const pcf_function *function = m->hosting->function;
    char name[256] = "", subject[512], problem[768];
    if (o && (o->name || o->location != PCF_NONE)) pcf_name_object(m, o, name, sizeof name);
    if (parameter == PCF_NONE)
        (void)snprintf(subject, sizeof subject, "it may read %s, which", name);
    else
        (void)snprintf(subject, sizeof subject, "its parameter '%.100s'%s%s%s",
                       function->views[parameter].name, *name ? " leads to " : "", name,
                       *name ? ", which" : "");
    (void)snprintf(problem, sizeof problem, "'%.100s' runs at %s, but %s %s", function->name,
                   host_name(function->host), subject,
                   o && o->freed ? "may have been freed under a secret condition"
                                 : "holds a secret that is not that party's alone");
    // Joint work may bear the origin of either party's share in it.
    pcf_parties blamed = source == ORIGIN_AT_ALICE ? PCF_PARTY_ALICE
                         : source == ORIGIN_AT_BOB ? PCF_PARTY_BOB
                         : source == ORIGIN_UNKNOWN || source == ORIGIN_RANDOM
                             ? PCF_PARTY_NOBODY
                             : program_of(m)->parameters[source - 1].supply.owner;
    pcf_refuse_secret(m, blamed == function->host ? ORIGIN_UNKNOWN : source, problem,
                      "keep that party's data in an object or an array member of its own, and "
                      "clear a buffer with memset before it is used again");
}

static void check_bits(machine *m, const object *o, uint32_t parameter, pcf_number number) {
    // A count without some optimisation has wires that stand for nothing.
    if (checks_of(m)->is_tracing || arena_of(m)->disabled) return;
    for (uint32_t i = 0; i < number.count; i++)
        if (!(knowers_of(m, number.bits + i, 1) & m->hosting->function->host))
            refuse_loan(m, o, parameter, pcf_origin_of(m, number.bits + i, 1));
}

// Bytes `from` to `to` of a piece.
static void check_piece(machine *m, const loan *l, value *piece, uint32_t from, uint32_t to) {
    const object *o = object_numbered(m, l->object);
    if (is_opaque(value_datum(piece))) refuse_loan(m, o, l->parameter, ORIGIN_UNKNOWN);
    size_t scope = open_scope(m);
    pcf_bit bits[64];
    copy_number(bits, number_of(reduce(m, piece)), 8 * from, 8 * (to - from));
    check_bits(m, o, l->parameter, (pcf_number){bits, 8 * (to - from)});
    close_scope(m, scope);
}

// False unless the granule at `offset` is a pointer that lies whole, and aligned, in the bytes.
static bool pointer_at(const object *o, uint32_t offset, uint32_t start, uint32_t end, datum *d) {
    value *piece = existing_granule(o, offset)->pieces[0];
    if (!is_pointer(value_datum(piece)) || start % GRANULE_BYTES != 0 ||
        offset + GRANULE_BYTES > end)
        return false;
    uint64_t word = 0;
    memcpy(&word, o->bytes + offset, sizeof word);
    *d = piece_datum(piece, word);
    return true;
}

static void check_granule(machine *m, const loan *l, uint32_t offset) {
    hosting *h = m->hosting;
    const object *o = object_numbered(m, l->object);
    datum d;
    if (pointer_at(o, offset, l->part.start, l->part.end, &d)) {
        *ARRAY_ADD(m, h->pointers) = (lent_pointer){(uint32_t)(l - h->loans.items), offset, d};
        retain(d.value);
        return;
    }
    const granule *g = existing_granule(o, offset);
    for (uint32_t left = secret_starts(g); left; left &= left - 1) {
        uint32_t at = (uint32_t)__builtin_ctz(left), first = offset + at;
        uint32_t size = 1 + (uint32_t)__builtin_ctz((g->starts | 1U << GRANULE_BYTES) >> (at + 1));
        uint32_t from = MAX(first, l->part.start), to = MIN(first + size, l->part.end);
        if (from < to) check_piece(m, l, g->pieces[at], from - first, to - first);
    }
}

static void check_loan(machine *m, const loan *l) {
    const object *o = object_numbered(m, l->object);
    if (o->freed) refuse_loan(m, o, l->parameter, pcf_origin_of(m, o->freed->bits, 1));
    bool is_foreign = o->input && o->input->owner != m->hosting->function->host;
    if (!o->pages && !is_foreign) return;
    for (uint32_t at = l->part.start - l->part.start % GRANULE_BYTES; at < l->part.end;) {
        if (existing_granule(o, at)) {
            check_granule(m, l, at);
            at += GRANULE_BYTES;
            continue;
        }
        if (is_foreign) refuse_loan(m, o, l->parameter, input_of(o)->origin);
        at += PAGE_BYTES - at % PAGE_BYTES;
    }
}

// Claims

static void add_claim(machine *m, claim added) {
    hosting *h = m->hosting;
    uint32_t count = 0;
    added.next = h->firsts.items[added.object] - 1;
    for (uint32_t i = added.next; i != PCF_NONE; i = h->claims.items[i].next) {
        const claim *c = &h->claims.items[i];
        if (++count == MOST_PARTS && !emitter_of(m)->distrusts) {
            added.start = 0;
            added.end = object_numbered(m, added.object)->size;
        }
        if (c->start <= added.start && c->end >= added.end && c->view == added.view &&
            c->phase == added.phase)
            return;
    }
    *ARRAY_ADD(m, h->claims) = added;
    h->firsts.items[added.object] = (uint32_t)h->claims.count;
}

static void claim_mentions(machine *m, uint32_t item) {
    if (item == PCF_NONE) return;
    hosting *h = m->hosting;
    mentions *found = &h->mentions[item];
    if (!found->is_found) pcf_find_mentions(m, item, found);
    h->may_fail |= found->may_fail;
    h->calls_pointer |= found->calls_pointer;
    for (size_t i = 0; i < found->globals.count; i++) {
        uint32_t number = found->globals.items[i];
        add_claim(m, (claim){number, 0, object_numbered(m, number)->size, .parameter = PCF_NONE});
    }
}

static claim reach_of(const object *o, const target *t) {
    claim c = {.object = object_number(o->address), .end = o->size};
    int64_t start = t->confines.member_start;
    if (t->confines.member_size != 0 && t->outer_count == 0 && start >= 0 && start < o->size) {
        c.start = (uint32_t)start;
        c.end = (uint32_t)MIN(start + t->confines.member_size, o->size);
    }
    return c;
}

// Only the host knows which function a secret pointer is, so it may be any.
static void claim_any_function(machine *m, const pcf_view *view) {
    bool may_be_function = view && view->size == 0 && !view->is_writable;
    if (may_be_function) claim_mentions(m, any_function_item(program_of(m)));
}

static void claim_target(machine *m, const target *t, const pcf_view *view, uint32_t parameter) {
    const object *o = t->root ? live_object(m, t->root) : NULL;
    bool has_links = view && view->link_count > 0;
    if (!t->root && m->hosting->calls_pointer) {
        if (t->subscript_count > 0)
            claim_any_function(m, view);
        else
            claim_mentions(m, item_of_word(program_of(m), (uint64_t)t->offset));
    }
    if (!o) return;
    // The guest has its own constants, so one is claimed only for where its pointers lead.
    if (o->kind == OBJECT_CONSTANT) {
        claim_mentions(m, item_of_global(program_of(m), object_number(o->address)));
        if (!has_links) return;
    }
    claim c = reach_of(o, t);
    c.view = view;
    c.parameter = parameter;
    if (has_links)
        c.phase =
            (uint32_t)(view->size ? (t->offset % view->size + view->size) % view->size : t->offset);
    add_claim(m, c);
}

// `holder` is null for an argument.
static void claim_pointer(machine *m, datum d, const object *holder, const pcf_view *view,
                          uint32_t parameter) {
    size_t scope = open_scope(m);
    if (d.value && !is_pointer(d)) reduce(m, d.value); // the guest reads it as it is
    const pointer *p = pointer_of(pcf_targets(m, d));
    check_bits(m, holder, parameter, (pcf_number){&p->strayed, 1});
    FOR_TARGETS(t, p) {
        check_bits(m, holder, parameter, (pcf_number){&t->guard, 1});
        for (uint32_t k = 0; k < t->subscript_count; k++)
            check_bits(m, holder, parameter, number_of(t->subscripts[k].index));
        claim_target(m, t, view, parameter);
    }
    drop_temporaries(m, scope);
}

// What a pointer at `offset` leads to by the claim's `i`th link, or null if that lies elsewhere.
static const pcf_view *linked_view(const machine *m, const claim *c, uint32_t i, uint32_t offset) {
    const pcf_link *link = &c->view->links[i];
    int64_t size = c->view->size, at = (int64_t)offset - c->phase;
    at = (size ? (at + size) % size : at) - link->offset;
    if (at < 0 || at % link->step != 0 || at / link->step >= link->count) return NULL;
    return &m->hosting->function->views[link->view];
}

// A union may give the pointer several types, and a cast none: it is then only read through.
static void follow_links(machine *m, const claim *c, uint32_t offset, datum d) {
    const object *o = object_numbered(m, c->object);
    bool is_linked = false;
    for (uint32_t i = 0; c->view && i < c->view->link_count; i++) {
        const pcf_view *view = linked_view(m, c, i, offset);
        if (view) claim_pointer(m, d, o, view, c->parameter);
        is_linked |= view != NULL;
    }
    if (!is_linked) claim_pointer(m, d, o, NULL, c->parameter);
}

static void follow_claim(machine *m, claim c) {
    object *o = object_numbered(m, c.object);
    pcf_move_out(m, o);
    pcf_note_use(m, o, c.start, c.end - c.start,
                 c.view && c.view->is_writable ? USE_UPDATE : USE_READ);
    for (uint32_t page = c.start / PAGE_BYTES; has_stand_ins(o) && page * PAGE_BYTES < c.end;
         page++)
        pcf_granule(m, o, page * PAGE_BYTES);
    bool seeks_functions = m->hosting->calls_pointer;
    uint32_t link_count = c.view ? c.view->link_count : 0;
    if (!o->pages && !seeks_functions) return;
    for (uint32_t at = c.start - c.start % GRANULE_BYTES; at < c.end; at += GRANULE_BYTES) {
        const granule *g = existing_granule(o, at);
        bool is_secret = g ? g->secret != 0 : o->input != NULL;
        datum d = word_datum(0);
        if (g && pointer_at(o, at, c.start, c.end, &d)) {
            follow_links(m, &c, at, d);
        } else if (seeks_functions && !is_secret) {
            memcpy(&d.word, o->bytes + at, sizeof d.word);
            claim_mentions(m, item_of_word(program_of(m), d.word));
        } else if (seeks_functions && link_count > 0) {
            for (uint32_t i = 0; i < link_count; i++)
                claim_any_function(m, linked_view(m, &c, i, at));
        } else if (!g) {
            at |= PAGE_BYTES - GRANULE_BYTES;
        }
    }
}

// Loans

static bool is_writable(const claim *c) {
    return c->view && c->view->is_writable;
}

static loan loan_of(const claim *c) {
    uint32_t sizes = (c->view ? c->view->size : 0) | GRANULE_BYTES;
    return (loan){c->object, c->parameter,
                  .part = {c->start, c->end, is_writable(c), .word_size = sizes & -sizes}};
}

static void join_claims(machine *m, uint32_t first_claim) {
    hosting *h = m->hosting;
    size_t first = h->loans.count;
    for (uint32_t i = first_claim; i != PCF_NONE; i = h->claims.items[i].next) {
        loan added = loan_of(&h->claims.items[i]);
        added.claims = first_claim;
        for (size_t k = h->loans.count; k-- > first;) {
            const loan *other = &h->loans.items[k];
            if (other->part.start != added.part.start &&
                (other->part.end <= added.part.start || other->part.start >= added.part.end))
                continue;
            added.parameter = MIN(added.parameter, other->parameter);
            added.part.start = MIN(added.part.start, other->part.start);
            added.part.end = MAX(added.part.end, other->part.end);
            added.part.is_written |= other->part.is_written;
            h->loans.items[k] = h->loans.items[--h->loans.count];
        }
        *ARRAY_ADD(m, h->loans) = added;
    }
}

const loan *pcf_loan_for(const machine *m, const target *t) {
    const object *o = live_object(m, t->root);
    if (!o || o->kind == OBJECT_CONSTANT) return NULL;
    claim c = reach_of(o, t);
    const loan *l = &m->hosting->loans.items[m->hosting->firsts.items[c.object] - 1];
    while (l->part.start > c.start || l->part.end < c.end) l++;
    return l;
}

// Moves on from the claim at `*next` to a writable one within the loan, and gives its bounds.
static bool next_written(const machine *m, const loan *l, uint32_t *next, clear_part *written) {
    while (*next != PCF_NONE) {
        const claim *c = &m->hosting->claims.items[*next];
        *next = c->next;
        if (!is_writable(c) || c->start < l->part.start || c->end > l->part.end) continue;
        *written = loan_of(c).part;
        return true;
    }
    return false;
}

static bool is_all_written(const machine *m, const loan *l) {
    clear_part written;
    for (uint32_t next = l->claims; next_written(m, l, &next, &written);)
        if (written.start == l->part.start && written.end == l->part.end) return true;
    return false;
}

bool pcf_has_kept_constants(const machine *m, const loan *l) {
    if (!l->original) return true;
    clear_part written;
    for (uint32_t next = l->claims; next_written(m, l, &next, &written);) {
        uint32_t at = written.start - l->part.start;
        memcpy(l->original + at, l->part.bytes + at, written.end - written.start);
    }
    return memcmp(l->original, l->part.bytes, l->part.end - l->part.start) == 0;
}

// An image enters anew as a whole, and a cheat could then change what it was not given to write.
static void open_loan(machine *m, loan *l) {
    object *o = object_numbered(m, l->object);
    uint32_t size = l->part.end - l->part.start;
    bool is_guarded = emitter_of(m)->distrusts && l->part.is_written;
    bool has_constants = is_guarded && !is_all_written(m, l);
    l->part.is_copy = has_constants || (is_guarded && size < o->size);
    pcf_open_part(m, o, m->hosting->function->host, &l->part);
    if (has_constants) l->original = memcpy(pcf_allocate_secrets(m, size), l->part.bytes, size);
}

static void close_loan(machine *m, const loan *l) {
    object *o = object_numbered(m, l->object);
    pcf_parties host = m->hosting->function->host;
    clear_part rest = l->part, written;
    for (uint32_t next = l->claims; l->original && next_written(m, l, &next, &written);) {
        written.bytes = l->part.bytes + (written.start - l->part.start);
        pcf_store_part(m, o, host, written);
    }
    rest.is_written &= !l->original;
    pcf_close_part(m, o, host, &rest);
    pcf_deallocate(m, l->original);
}

// Written parts go first, since giving an object an image moves its other bytes.
static void open_parts(machine *m, bool is_written) {
    hosting *h = m->hosting;
    for (loan *l = h->loans.items; l != ARRAY_END(h->loans); l++)
        if (l->part.is_written == is_written) open_loan(m, l);
}

void pcf_open_loans(machine *m, uint32_t function, const uint32_t *arguments) {
    hosting *h = pcf_hosting(m);
    h->function = &program_of(m)->functions[function];
    h->arguments = arguments;
    h->may_fail = h->calls_pointer = false;
    ARRAY_RESERVE(m, h->firsts, store_of(m)->objects.count);

    claim_mentions(m, function);
    for (uint32_t i = 0; i < h->function->parameter_count; i++)
        claim_pointer(m, m->places[arguments[i]], NULL, &h->function->views[i], i);
    for (size_t i = 0; i < h->claims.count; i++) follow_claim(m, h->claims.items[i]);
    // An object's newest claim is the last to be met, and leads to all its others.
    for (uint32_t i = 0; i < h->claims.count; i++) {
        uint32_t *first = &h->firsts.items[h->claims.items[i].object];
        if (*first != i + 1) continue;
        bool is_constant = object_numbered(m, h->claims.items[i].object)->kind == OBJECT_CONSTANT;
        *first = is_constant ? 0 : (uint32_t)h->loans.count + 1;
        if (!is_constant) join_claims(m, i);
    }
    for (size_t i = 0; i < h->loans.count; i++) check_loan(m, &h->loans.items[i]);
    open_parts(m, true);
    open_parts(m, false);
}

void pcf_close_loans(machine *m) {
    hosting *h = m->hosting;
    for (const loan *l = h->loans.items; l != ARRAY_END(h->loans); l++) {
        close_loan(m, l);
        h->firsts.items[l->object] = 0;
    }
    for (size_t i = 0; i < h->pointers.count; i++) {
        const lent_pointer *p = &h->pointers.items[i];
        const loan *l = &h->loans.items[p->loan];
        size_t scope = open_scope(m);
        if (l->part.is_written)
            pcf_store(m, object_numbered(m, l->object), p->offset, p->pointer, 64);
        release(m, p->pointer.value);
        close_scope(m, scope);
    }
    h->claims.count = h->loans.count = h->pointers.count = 0;
}
