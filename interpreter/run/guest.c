// `m` is the joint machine and `g` the guest. A guest lasts from call to call, so that its code is
// decoded once, but its objects do not.
#include "interpreter/run/guest.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/memory/reach.h"
#include "interpreter/run/calls.h"
#include "interpreter/run/execute.h"
#include "interpreter/run/loans.h"
#include "interpreter/wires/known.h"

enum { MOST_OBJECTS_KEPT = 4096 }; // each call ends by looking at them all

static bool is_lent_global(const pcf_program *program, uint32_t number) {
    return number <= program->global_count && !program->globals[number - 1].is_constant &&
           !program->globals[number - 1].is_scratch;
}

static void drop_pages(machine *g, object *o) {
    for (uint32_t page = 0; o->pages && page < page_count(o); page++) pcf_drop_page(g, o, page);
    pcf_deallocate(g, (void *)o->pages);
    o->pages = NULL;
    o->is_plain = true;
}

// Any access then faults.
static void empty_object(machine *g, object *o) {
    drop_pages(g, o);
    if (!o->is_lent) pcf_deallocate(g, o->bytes);
    o->bytes = NULL;
    o->size = o->certain_size = o->capacity = 0;
    o->is_lent = true;
}

static machine *new_guest(machine *m) {
    machine *g = pcf_machine_new(program_of(m), &m->hosting->error);
    if (!g) return NULL;
    arena_of(g)->limits = arena_of(m)->limits;
    arena_of(g)->heap.is_secret = true;
    ports_of(g)->host = ports_of(m)->host;
    g->alarm = m->alarm;
    g->interrupt = m->interrupt;
    g->caller = m;
    store_of(g)->is_guest = true;
    if (checks_of(m)->is_tracing) {
        m->hosting->simulation.was_confined = checks_of(m)->simulation->was_confined;
        checks_of(g)->simulation = &m->hosting->simulation;
        checks_of(g)->is_tracing = true;
    }
    return g;
}

static void start_guest(machine *g) {
    pcf_machine_start(g);
    for (uint32_t number = 1; number <= program_of(g)->global_count; number++)
        if (is_lent_global(program_of(g), number)) empty_object(g, object_numbered(g, number));
}

// Going in

static void borrow(machine *m, machine *g, loan *l) {
    const object *lent = object_numbered(m, l->object);
    uint32_t size = l->part.end - l->part.start;
    bool is_unnamed = !lent->name && l->parameter != PCF_NONE;
    bool is_whole_global = size == lent->size && is_lent_global(program_of(m), l->object);
    object *o = is_whole_global
                    ? object_numbered(g, l->object)
                    : pcf_object_new(g, OBJECT_GLOBAL, 0, 0,
                                     is_unnamed && lent->location == PCF_NONE
                                         ? m->hosting->function->views[l->parameter].name
                                         : lent->name,
                                     lent->location);
    empty_object(g, o);
    o->kind = l->part.is_written ? OBJECT_GLOBAL : OBJECT_CONSTANT;
    o->bytes = l->part.bytes;
    o->size = o->certain_size = o->capacity = size;
    o->is_exposed |= lent->is_exposed;
    l->borrower = object_number(o->address);
    if (!is_whole_global) pcf_place_object(g, o, lent->address + l->part.start);
}

// The one that the host knows it to be. Unlike pcf_targets, this takes no memory of `m`'s.
static target chosen_target(const machine *m, datum d) {
    if (!d.value) return (target){.offset = d.word};
    if (!is_pointer(d)) return (target){.offset = pcf_clear_word(m, d.value)};
    if (is_word(d)) {
        const region *r = region_of(d.value);
        return (target){.offset = d.word - r->origin, .root = r->root, .confines = r->confines};
    }
    const pointer *p = pointer_of(d.value);
    target chosen = p->targets[0];
    FOR_TARGETS(t, p) if (t->guard == 1 || (t->guard != 0 && known_bit(m, t->guard))) chosen = *t;
    return chosen;
}

static bool has_strayed(const machine *m, datum d) {
    if (is_word(d) || !is_pointer(d)) return false;
    pcf_bit strayed = pointer_of(d.value)->strayed;
    return pcf_bit_is_public(strayed) ? strayed : known_bit(m, strayed);
}

static datum borrowed_pointer(const machine *m, machine *g, datum d) {
    target t = chosen_target(m, d);
    uint64_t offset = (uint64_t)t.offset;
    confines within = t.confines;
    for (uint32_t k = 0; k < t.subscript_count; k++) {
        uint64_t step = pcf_clear_word(m, t.subscripts[k].index) * (uint64_t)t.subscripts[k].stride;
        offset += step;
        if (k < t.outer_count)
            within.member_start = (int64_t)((uint64_t)within.member_start + step);
    }
    if (!t.root) return word_datum(offset);
    uint64_t address = origin_of_target(&t) + offset;
    if (!live_object(m, t.root) || has_strayed(m, d)) return (datum){address, store_of(g)->nowhere};
    const loan *l = pcf_loan_for(m, &t);
    const object *o = object_numbered(g, l ? l->borrower : region_of(t.root)->object);
    if (l) within.member_start -= l->part.start;
    return (datum){address, pcf_confined_region(g, o->root, within)};
}

// Coming out

static _Noreturn void fault_in(machine *g, const object *o, const char *deed) {
    char name[256];
    pcf_name_object(g, o, name, sizeof name);
    pcf_refuse(g, "'%s' runs at %s, so it cannot %s %s; use an index",
               g->caller->hosting->function->name, host_name(g->host), deed, name);
}

// Not every public number lies flat in memory: one that was wider than a word is a value.
static void flatten(machine *g, object *o) {
    for (uint32_t at = 0; o->pages && at < o->size; at += GRANULE_BYTES) {
        const granule *found = existing_granule(o, at);
        if (!found) at |= PAGE_BYTES - GRANULE_BYTES;
        if (!found || !found->secret) continue;
        uint32_t size = MIN(GRANULE_BYTES, o->size - at);
        datum d = pcf_load(g, o, at, 8 * size);
        if (is_pointer(d) && d.value != store_of(g)->nowhere) fault_in(g, o, "leave a pointer in");
        uint64_t word = is_word(d) ? d.word : pcf_require_public(g, d, "a result");
        memcpy(o->bytes + at, &word, size);
        drop_temporaries(g, 0);
    }
}

static void check_results(machine *m, machine *g, const datum *pointers) {
    const hosting *h = m->hosting;
    for (size_t i = 0; i < h->pointers.count; i++) {
        const loan *l = &h->loans.items[h->pointers.items[i].loan];
        if (!l->part.is_written) continue;
        object *o = object_numbered(g, l->borrower);
        uint32_t offset = h->pointers.items[i].offset - l->part.start;
        datum now = pcf_load(g, o, offset, 64);
        if (!is_word(now)) now = word_datum(pcf_require_public(g, now, "a result"));
        if (now.word != pointers[i].word) fault_in(g, o, "change a pointer in");
        pcf_store(g, o, offset, word_datum(0), 64);
        drop_temporaries(g, 0);
    }
    for (const loan *l = h->loans.items; l != ARRAY_END(h->loans); l++) {
        if (l->part.is_written) flatten(g, object_numbered(g, l->borrower));
        if (!pcf_has_kept_constants(m, l))
            pcf_refuse(g, "'%s' wrote to memory that it was given only as const",
                       h->function->name);
    }
}

static void clear_guest(machine *g) {
    const pcf_program *program = program_of(g);
    for (uint32_t number = 1; number < store_of(g)->objects.count; number++) {
        object *o = object_numbered(g, number);
        if (o->is_lent) empty_object(g, o);
        if (number > program->global_count) {
            if (o->address != 0) pcf_end_object(g, o);
        } else if (program->globals[number - 1].is_scratch) {
            drop_pages(g, o);
            memset(o->bytes, 0, o->size);
        }
    }
}

static void run_call(machine *m, machine *g) {
    hosting *h = m->hosting;
    if (!code_cache_of(g)->code) start_guest(g);
    for (size_t i = 0; i < h->loans.count; i++) borrow(m, g, &h->loans.items[i]);
    datum *pointers = pcf_allocate(g, h->pointers.count * sizeof *pointers);
    for (size_t i = 0; i < h->pointers.count; i++) {
        const lent_pointer *p = &h->pointers.items[i];
        const loan *l = &h->loans.items[p->loan];
        pointers[i] = borrowed_pointer(m, g, p->pointer);
        pcf_store(g, object_numbered(g, l->borrower), p->offset - l->part.start, pointers[i], 64);
        drop_temporaries(g, 0);
    }
    pcf_push_frame(g, (uint32_t)(h->function - program_of(g)->functions), NULL);
    for (uint32_t i = 0; i < h->function->parameter_count; i++)
        assign(g, &g->places[i], borrowed_pointer(m, g, m->places[h->arguments[i]]));
    pcf_execute_frame(g);
    check_results(m, g, pointers);
    pcf_deallocate(g, pointers);
    clear_guest(g);
}

// Apart from its caller, so that no local variable lives across the setjmp.
static bool guard_call(machine *m) {
    if (setjmp(arena_of(m->guest)->escape) != 0) return false;
    run_call(m, m->guest);
    return true;
}

static bool has_failed_check(const machine *g) {
    if (!arena_of(g)->has_faulted || !g->instruction) return false;
    return g->instruction->opcode == PCF_OP_ASSERT || g->instruction->opcode == PCF_OP_BOUND;
}

guest_ending pcf_run_guest(machine *m) {
    if (!m->guest) m->guest = new_guest(m);
    machine *g = m->guest;
    if (!g) {
        (void)pcf_fail(&m->hosting->error, PCF_PROGRAM_FAULT,
                       "error: the host has no more memory to give");
        return GUEST_FAULTED;
    }
    g->host = m->hosting->function->host;
    guest_ending ending = GUEST_RETURNED;
    if (!guard_call(m)) ending = has_failed_check(g) ? GUEST_FAILED : GUEST_FAULTED;
    store_of(m)->has_shown_addresses |= store_of(g)->has_shown_addresses;
    if (ending != GUEST_RETURNED ||
        store_of(g)->objects.count > MOST_OBJECTS_KEPT + program_of(g)->global_count) {
        pcf_machine_free(g);
        m->guest = NULL;
    }
    return ending;
}
