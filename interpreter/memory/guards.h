// Gates on the guards of pointers. Once there are tenants the latest are remembered, so that
// pointers which are chosen alike get the very same guards, and can be seen to be in step.
#ifndef PCF_INTERPRETER_MEMORY_GUARDS_H
#define PCF_INTERPRETER_MEMORY_GUARDS_H

#include "interpreter/wires/wires.h"

enum { RECENT_GUARDS = 64 };

typedef struct recent_guards {
    struct guard_gate {
        pcf_bit a, b, result;
        bool is_and;
    } gates[RECENT_GUARDS];
    uint32_t next;
} recent_guards;

pcf_bit pcf_guard_and(machine *m, pcf_bit a, pcf_bit b);
pcf_bit pcf_guard_xor(machine *m, pcf_bit a, pcf_bit b);

void pcf_guards_mark(machine *m);

#endif
