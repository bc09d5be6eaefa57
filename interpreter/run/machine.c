// Joins the layers: each is given the few things that it needs from above.
#include "interpreter/run/machine.h"

#include "interpreter/base/wipe.h"
#include "interpreter/io/images.h"
#include "interpreter/run/kinds.h"
#include "interpreter/run/stack_trace.h"

#include <assert.h>
#include <stdlib.h>

static_assert(offsetof(emitter, arena) == 0 && offsetof(checks, emitter) == 0 &&
                  offsetof(pool, checks) == 0 && offsetof(store, pool) == 0 &&
                  offsetof(ports, store) == 0 && offsetof(code_cache, ports) == 0 &&
                  offsetof(machine, code_cache) == 0,
              "one pointer serves every layer");

static size_t mark_roots(machine *m) {
    pcf_values_mark(m);
    pcf_sharing_mark(m);
    pcf_conditions_mark(m);
    pcf_faults_mark(m);
    pcf_guards_mark(m);
    pcf_random_stock_mark(m);
    pcf_paths_mark(m);
    pcf_dots_mark(m); // last
    return pool_of(m)->capacity;
}

machine *pcf_machine_new(const pcf_program *program, pcf_error *error) {
    machine *m = calloc(1, sizeof *m);
    if (!m) return NULL;
    arena_of(m)->program = program;
    arena_of(m)->error = error;
    arena_of(m)->describe = pcf_describe;
    emitter_of(m)->charged = PCF_NONE;
    emitter_of(m)->mark_roots = mark_roots;
    emitter_of(m)->settle_readahead = pcf_settle_readahead;
    emitter_of(m)->running_site = pcf_running_site;
    checks_of(m)->conditions.running = (path_condition){1, 1, PCF_NONE};
    pool_of(m)->kinds = pcf_kinds;
    store_of(m)->fetch_page = pcf_fetch_input_page;
    store_of(m)->end_input = pcf_end_input;
    store_of(m)->secret_bits = pcf_secret_input_bits;
    return m;
}

void pcf_machine_start(machine *m) {
    code_cache_of(m)->code = pcf_allocate(m, program_of(m)->function_count * sizeof(code));
    pcf_wires_start(m);
    pcf_memory_start(m);
}

void pcf_machine_free(machine *m) {
    if (m->guest) pcf_machine_free(m->guest);
    pcf_random_stock_wipe(m);
    pcf_memory_end(m);
    pcf_gadget_cache_free(&emitter_of(m)->gadgets);
    pcf_row_gadgets_free(&emitter_of(m)->rows);
    pcf_heap_free(&arena_of(m)->heap);
    if (arena_of(m)->heap.is_secret) wipe(m, sizeof *m);
    free(m);
}
