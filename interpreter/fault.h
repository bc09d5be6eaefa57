// The ways that a run stops. Messages point at the user's C, as Clang's do, with the call stack.
#ifndef PCF_INTERPRETER_FAULT_H
#define PCF_INTERPRETER_FAULT_H

#include "interpreter/wires.h"

#define PCF_FORMAT(index) __attribute__((format(printf, index, (index) + 1)))

// The program did something wrong. Under a secret condition stopping would leak, so this notes the
// fault and returns, and the path ends with the running instruction.
void pcf_fault(machine *m, const char *format, ...) PCF_FORMAT(2);

// The same for an assert or a bound that fails.
void pcf_fail_check(machine *m, const char *format, ...) PCF_FORMAT(2);

// The same, where the place is not known.
_Noreturn void pcf_stop(machine *m, const char *message);

// The program cannot be run as a circuit, whichever path is really taken.
_Noreturn void pcf_refuse(machine *m, const char *format, ...) PCF_FORMAT(2);

// A refusal that names the input behind a secret.
_Noreturn void pcf_refuse_secret(machine *m, origin source, const char *problem, const char *mend);

// Leaves with an error that the backend or the host has filled in.
_Noreturn void pcf_abandon(machine *m, pcf_status status);

// The location, or the call that it was inlined at if it is in the C library. May be null.
const pcf_location *pcf_users_place(const machine *m, uint32_t location);

origin pcf_condition_origin(const machine *m);

#endif
