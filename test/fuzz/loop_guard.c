// A valid program may loop for ever on public values. The program target therefore has its own copy
// of the dispatch loop and of the steps that repeat, built with -finstrument-functions, and this
// stops it after enough work.
#include "interpreter/base/escape.h"
#include "interpreter/run/execute.h"
#include "interpreter/wires/emitter.h"

enum { MOST_CALLS = 300000, MOST_GATES = 100000 };

datum unguarded_execute(machine *m, uint32_t function, const uint64_t *arguments);

static machine *running;
static uint64_t calls;

datum pcf_execute(machine *m, uint32_t function, const uint64_t *arguments) {
    running = m;
    calls = 0;
    return unguarded_execute(m, function, arguments);
}

void __cyg_profile_func_enter(void *function, void *caller) {
    (void)function, (void)caller;
    if (++calls > MOST_CALLS ||
        emitter_of(running)->costs.and_gates + emitter_of(running)->costs.xor_gates > MOST_GATES)
        pcf_stop(running, "the program has run for long enough");
}

void __cyg_profile_func_exit(void *function, void *caller) {
    (void)function, (void)caller;
}
