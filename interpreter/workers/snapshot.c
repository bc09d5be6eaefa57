#include "interpreter/workers/snapshot.h"

#include "interpreter/io/ports.h"
#include "interpreter/memory/tenants.h"

// Other threads read it, so nothing in it leads into the machine's memory.
typedef struct frozen {
    bool is_reached; // by the latest fork
    uint64_t serial, version;
    object_entry entry;
    const uint8_t *image; // null unless its owner is here
    size_t image_size;
    uint8_t *image_copy;
    draft pages;
    size_t *starts; // in `pages`, of each and of the end. Null if it has no contents
    ARRAY(listed_object) leads_to;
} frozen;

typedef struct freezing {
    pcf_snapshot *snapshot;
    frozen *holder; // of the pointers that are being written, or null
} freezing;

static void reach_object(machine *m, pcf_snapshot *s, uint32_t number) {
    if (!s->objects.items[number]) s->objects.items[number] = pcf_allocate(m, sizeof(frozen));
    if (s->objects.items[number]->is_reached) return;
    s->objects.items[number]->is_reached = true;
    *ARRAY_ADD(m, s->reached) = number;
}

static void reach_mentions(machine *m, pcf_snapshot *s, uint32_t item) {
    mentions *found = &s->mentions[item];
    if (!found->is_found) pcf_find_mentions(m, item, found);
    for (size_t i = 0; i < found->globals.count; i++) reach_object(m, s, found->globals.items[i]);
    if (!found->calls_pointer || s->calls_pointer) return;
    s->calls_pointer = true;
    reach_mentions(m, s, any_function_item(program_of(m)));
}

static void follow_pointer(machine *m, void *context, const object *o) {
    const freezing *state = context;
    frozen *holder = state->holder;
    reach_object(m, state->snapshot, object_number(o->address));
    if (holder && (holder->leads_to.count == 0 ||
                   holder->leads_to.items[holder->leads_to.count - 1].serial != o->serial))
        *ARRAY_ADD(m, holder->leads_to) = listing_of(o);
}

static void thaw(machine *m, frozen *f) {
    pcf_deallocate(m, f->image_copy);
    pcf_deallocate(m, f->pages.items);
    pcf_deallocate(m, f->starts);
    pcf_deallocate(m, f->leads_to.items);
    *f = (frozen){.is_reached = f->is_reached};
}

static bool is_current(const machine *m, const frozen *f, const object *o) {
    if (!o || f->serial != o->serial || f->version != o->version || o->freed) return false;
    for (size_t i = 0; i < f->leads_to.count; i++)
        if (!object_listed(m, f->leads_to.items[i])) return false;
    return true;
}

// A hosted function may change an image that is the machine's own.
static void freeze_image(machine *m, frozen *f, const object *o) {
    const secret_input *input = input_of(o);
    f->entry.owner = input->source.owner;
    f->entry.parameter =
        input->parameter ? (uint32_t)(input->parameter - program_of(m)->parameters) : PCF_NONE;
    f->entry.period = input->source.period;
    f->entry.origin = input->origin;
    f->image = input->source.image;
    f->image_size = input->source.size;
    if (!input->own_image) return;
    f->image_copy = pcf_allocate_secrets(m, o->size);
    if (f->image) f->image = memcpy(f->image_copy, f->image, f->image_size);
}

static bool needs_storing(const object *o, uint32_t page) {
    static const uint8_t zeros[PAGE_BYTES];
    const byte_run run = page_run(o->size, page);
    if (o->input && !has_stand_ins(o)) return o->input->is_kept[page];
    return existing_granule(o, run.start) ||
           memcmp(o->bytes + run.start, zeros, run.end - run.start) != 0;
}

static void freeze_object(machine *m, writer *w, frozen *f, object *o) {
    thaw(m, f);
    pcf_move_out(m, o);
    f->serial = o->serial;
    f->version = o->version;
    f->entry =
        (object_entry){o->address, o->size, o->location, o->kind, .is_withheld = o->freed != NULL};
    if (o->freed || o->kind == OBJECT_CONSTANT || is_workers_own(o)) return;
    if (o->input && !has_stand_ins(o)) freeze_image(m, f, o);
    f->starts = pcf_allocate(m, (pages_for(o->size) + 1) * sizeof *f->starts);
    w->draft = &f->pages;
    ((freezing *)w->context)->holder = f;
    for (uint32_t page = 0; page < pages_for(o->size); page++) {
        if (needs_storing(o, page)) pcf_put_memory(m, w, o, page_run(o->size, page));
        f->starts[page + 1] = f->pages.count;
    }
}

static void freeze_reached(machine *m, writer *w, pcf_snapshot *s) {
    for (size_t i = 0; i < s->reached.count; i++) {
        const uint32_t number = s->reached.items[i];
        object *o = &store_of(m)->objects.items[number];
        frozen *f = s->objects.items[number];
        if (!is_current(m, f, o)) freeze_object(m, w, f, o);
        for (size_t k = 0; k < f->leads_to.count; k++)
            reach_object(m, s, f->leads_to.items[k].number);
        if (o->kind == OBJECT_CONSTANT) reach_mentions(m, s, item_of_global(program_of(m), number));
        if (f->starts) pcf_track(m, o);
    }
}

static bool is_stored(const frozen *f, uint32_t page) {
    return f->starts[page + 1] > f->starts[page];
}

static void put_stored_runs(machine *m, writer *w, const frozen *f) {
    const uint32_t count = pages_for(f->entry.size);
    byte_run pages = {0, 0};
    do {
        for (pages.start = pages.end; pages.start < count && !is_stored(f, pages.start);)
            pages.start++;
        for (pages.end = pages.start; pages.end < count && is_stored(f, pages.end);) pages.end++;
        PUT(m, w, pages);
    } while (pages.start < pages.end);
}

static void put_list(machine *m, writer *w, const pcf_snapshot *s) {
    for (uint32_t number = 1; number < s->objects.count; number++) {
        const frozen *f = s->objects.items[number];
        if (!f || !f->is_reached) continue;
        PUT(m, w, f->entry);
        pcf_put_exposure(m, w, &store_of(m)->objects.items[number]);
        if (f->entry.owner) put_stored_runs(m, w, f);
    }
    PUT(m, w, (object_entry){0});
}

// A number may lead to any object that is exposed, and mentions leave out scratch.
static void find_roots(machine *m, pcf_snapshot *s, uint32_t function) {
    const pcf_program *program = program_of(m);
    if (!s->mentions) s->mentions = pcf_allocate(m, item_count(program) * sizeof *s->mentions);
    ARRAY_RESERVE(m, s->objects, store_of(m)->objects.count);
    s->objects.count = store_of(m)->objects.count;
    s->reached.count = 0;
    s->calls_pointer = false;
    for (uint32_t number = 1; number < s->objects.count; number++) {
        const object *o = &store_of(m)->objects.items[number];
        frozen *f = s->objects.items[number];
        if (f) f->is_reached = false;
        if (f && !is_current(m, f, o)) thaw(m, f);
        if (o->is_exposed ||
            (number <= program->global_count && program->globals[number - 1].is_scratch))
            reach_object(m, s, number);
    }
    reach_mentions(m, s, function);
}

void pcf_freeze(machine *m, pcf_snapshot *s, uint32_t function, datum context, draft *order) {
    draft argument = {0};
    writer w = {&argument, follow_pointer, .context = &(freezing){s, NULL}};
    find_roots(m, s, function);
    pcf_put_datum(m, &w, context);
    freeze_reached(m, &w, s);
    pcf_end_writing(m, &w);
    w.draft = order;
    put_list(m, &w, s);
    pcf_put(m, &w, argument.items, argument.count);
    pcf_deallocate(m, argument.items);
}

// Answering

static page_heading heading_of(const frozen *f, uint32_t page) {
    const byte_run run = page_run(f->entry.size, page);
    if (!f->entry.owner || is_stored(f, page))
        return (page_heading){false, (uint32_t)(f->starts[page + 1] - f->starts[page])};
    return (page_heading){true, f->image ? run.end - run.start : 0};
}

pcf_status pcf_snapshot_answer(const pcf_snapshot *frozen_memory, pcf_letter request,
                               pcf_letter *answer, pcf_error *error) {
    page_request wanted = {0};
    if (request.size == sizeof wanted) memcpy(&wanted, request.bytes, sizeof wanted);
    const frozen *f = wanted.object < frozen_memory->objects.count
                          ? frozen_memory->objects.items[wanted.object]
                          : NULL;
    if (!f || !f->is_reached || !f->starts ||
        (uint64_t)wanted.first + wanted.count > pages_for(f->entry.size))
        return pcf_fail(error, PCF_PEER_FAULT, "a worker asks for memory that it was not offered");
    size_t size = 0;
    for (uint32_t page = wanted.first; page < wanted.first + wanted.count; page++)
        size += sizeof(page_heading) + heading_of(f, page).size;
    PCF_TRY(pcf_letter_new(NULL, size, answer, error));

    uint8_t *next = answer->bytes;
    for (uint32_t page = wanted.first; page < wanted.first + wanted.count; page++) {
        const page_heading heading = heading_of(f, page);
        const size_t start = (size_t)page * PAGE_BYTES;
        next = (uint8_t *)memcpy(next, &heading, sizeof heading) + sizeof heading;
        if (!heading.is_image && heading.size > 0)
            memcpy(next, f->pages.items + f->starts[page], heading.size);
        else if (heading.size > 0 && start < f->image_size)
            memcpy(next, f->image + start, MIN(heading.size, f->image_size - start));
        next += heading.size;
    }
    return PCF_OK;
}
