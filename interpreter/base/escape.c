#include "interpreter/base/escape.h"

#include "interpreter/base/arena.h"

#include <setjmp.h>
#include <stdarg.h>

void pcf_abandon(machine *m, pcf_status status) {
    arena_of(m)->error->status = status;
    longjmp(arena_of(m)->escape, 1);
}

void pcf_stop(machine *m, const char *message) {
    arena_of(m)->has_faulted = true;
    pcf_abandon(m, pcf_fail(arena_of(m)->error, PCF_PROGRAM_FAULT, "error: %s", message));
}

void pcf_refuse(machine *m, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    arena_of(m)->describe(m, format, arguments);
    va_end(arguments);
    pcf_abandon(m, PCF_PROGRAM_FAULT);
}

void pcf_refuse_excess(machine *m, const char *format, ...) {
    arena_of(m)->is_over_limit = true;
    va_list arguments;
    va_start(arguments, format);
    arena_of(m)->describe(m, format, arguments);
    va_end(arguments);
    pcf_abandon(m, PCF_PROGRAM_FAULT);
}
