// The lowest layer of a machine: its memory, its limits and its way out.
//
// Each layer's state starts with that of the layer below. So one pointer serves them all, at
// constant offsets, and a file can reach only the layers whose headers it includes.
#ifndef PCF_INTERPRETER_BASE_ARENA_H
#define PCF_INTERPRETER_BASE_ARENA_H

#include "interpreter/base/heap.h"
#include "interpreter/base/settings.h"
#include "libpcf/backend.h"
#include "pcf/program.h"

#include <setjmp.h>
#include <stdarg.h>

typedef struct arena {
    const pcf_program *program;
    pcf_limits limits;
    unsigned disabled; // a set of pcf_optimisation
    heap heap;
    pcf_error *error;
    bool has_faulted;   // rather than been refused
    bool is_over_limit; // one of this host's, which the peer need not share
    jmp_buf escape;

    // Writes the message of `error`, with the place in the user's C and the calls that led there.
    void (*describe)(machine *m, const char *format, va_list arguments);
} arena;

static inline arena *arena_of(const machine *m) {
    return (arena *)m;
}

static inline const pcf_program *program_of(const machine *m) {
    return arena_of(m)->program;
}

static inline bool uses(const machine *m, pcf_optimisation optimisation) {
    return !(arena_of(m)->disabled & optimisation);
}

#endif
