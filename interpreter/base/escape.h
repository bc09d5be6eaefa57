// The ways that a run leaves at once. Its heap is then freed whole.
#ifndef PCF_INTERPRETER_BASE_ESCAPE_H
#define PCF_INTERPRETER_BASE_ESCAPE_H

#include "interpreter/base/heap.h"
#include "libpcf/backend.h"

#define PCF_FORMAT(index) __attribute__((format(printf, index, (index) + 1)))

// The program did something wrong, at a place that is not known.
_Noreturn void pcf_stop(machine *m, const char *message);

// The program cannot be run as a circuit, whichever path is really taken.
_Noreturn void pcf_refuse(machine *m, const char *format, ...) PCF_FORMAT(2);

// The same, for passing a limit of this host's.
_Noreturn void pcf_refuse_excess(machine *m, const char *format, ...) PCF_FORMAT(2);

// Leaves with an error that the backend or the host has filled in.
_Noreturn void pcf_abandon(machine *m, pcf_status status);

// Stops the run if a call of the backend, the host or the wiring has failed.
static inline void check_callback(machine *m, pcf_status status) {
    if (status != PCF_OK) pcf_abandon(m, status);
}

#endif
