#include "interpreter/workers/report.h"

#include "interpreter/io/ports.h"

typedef struct used_run {
    uint32_t object; // 0 ends a list
    byte_run bytes;
} used_run;

static object *numbered(machine *m, uint32_t number) {
    check_letter(m, number < store_of(m)->tracker->count &&
                        store_of(m)->objects.items[number].address != 0);
    return &store_of(m)->objects.items[number];
}

static bool is_leaders(const machine *m, const object *o) {
    return object_number(o->address) < store_of(m)->tracker->count;
}

static void check_pointer(machine *m, void *context, const object *o) {
    (void)context;
    if (!is_leaders(m, o)) pcf_give_up(m, SHARE_LEAVES_ALLOCATION);
}

static void put_runs(machine *m, writer *w, byte_use use) {
    const tracker *all = store_of(m)->tracker;
    for (uint32_t number = 1; number < all->count; number++) {
        for (used_run run = {.object = number};
             pcf_next_used(&all->objects[number], use, &run.bytes);) {
            PUT(m, w, run);
            if (use == USE_WRITE) pcf_put_memory(m, w, numbered(m, number), run.bytes);
        }
    }
    PUT(m, w, (used_run){0});
}

static void ready_sums(machine *m) {
    const tracker *all = store_of(m)->tracker;
    for (uint32_t number = 1; number < all->count; number++)
        for (byte_run run = {0}; pcf_next_used(&all->objects[number], USE_WRITE, &run);)
            pcf_ready_sums(m, numbered(m, number), run);
}

static void put_exposures(machine *m, writer *w) {
    for (uint32_t number = 1; number < store_of(m)->objects.count; number++) {
        const object *o = &store_of(m)->objects.items[number];
        if (!o->is_exposed && !o->is_mixed) continue;
        if (is_leaders(m, o)) {
            PUT(m, w, number);
            pcf_put_exposure(m, w, o);
        } else if (o->is_exposed && !o->is_retired) { // a number may lead to it
            pcf_give_up(m, SHARE_LEAVES_ALLOCATION);
        }
    }
    PUT(m, w, (uint32_t){0});
    PUT(m, w, store_of(m)->has_shown_addresses);
}

static void put_flag(machine *m, writer *w, pcf_bit bit) {
    pcf_put_datum(m, w, pcf_flag(m, bit));
}

void pcf_put_report(machine *m, draft *report) {
    const faults *c = &checks_of(m)->faults;
    pcf_gather_faults(m);
    if (c->has_lost_path || c->has_stopped == 1 || c->has_failed == 1 || c->has_failed_alone == 1)
        pcf_give_up(m, SHARE_STOPPED);
    writer w = {report, .on_pointer = check_pointer};
    ready_sums(m);
    put_runs(m, &w, USE_READ);
    put_runs(m, &w, USE_WRITE);
    put_exposures(m, &w);
    put_flag(m, &w, c->has_failed);
    put_flag(m, &w, c->has_failed_alone);
    put_flag(m, &w, c->may_have_faulted ? c->has_stopped : 0);
    pcf_end_writing(m, &w);
}

bool pcf_has_read_stale_bytes(machine *m, reader *report) {
    used_run run;
    for (TAKE(m, report, run); run.object != 0; TAKE(m, report, run)) {
        check_letter(m, run.object < store_of(m)->tracker->count);
        const tracked *t = pcf_tracked(m, &store_of(m)->objects.items[run.object]);
        if (!t || pcf_is_any_written(t, run.bytes)) return true;
    }
    return false;
}

static void take_flag(machine *m, reader *report, void (*add)(machine *m, pcf_bit bit)) {
    const size_t scope = open_scope(m);
    const pcf_bit bit = pcf_bit_of(m, pcf_take_datum(m, report));
    if (bit != 0) add(m, bit);
    close_scope(m, scope);
}

void pcf_take_report(machine *m, reader *report) {
    used_run run;
    report->collects = true;
    for (TAKE(m, report, run); run.object != 0; TAKE(m, report, run)) {
        object *o = numbered(m, run.object);
        pcf_take_memory(m, report, o, run.bytes);
        pcf_note_use(m, o, run.bytes.start, run.bytes.end - run.bytes.start, USE_WRITE);
    }
    uint32_t number = 0;
    for (TAKE(m, report, number); number != 0; TAKE(m, report, number)) {
        // One that might have been freed may have gone since.
        object gone = {.root = store_of(m)->nowhere};
        const bool is_live =
            number < store_of(m)->objects.count && store_of(m)->objects.items[number].address != 0;
        pcf_take_exposure(m, report, is_live ? numbered(m, number) : &gone);
    }
    store_of(m)->has_shown_addresses |= *pcf_skip(m, report, 1) != 0;
    // The share's first stop was a failure or else a fault, and counts unless an earlier one does.
    take_flag(m, report, pcf_add_failure);
    take_flag(m, report, pcf_add_independent_failure);
    take_flag(m, report, pcf_add_fault);
}
