#include "interpreter/memory/guards.h"

#include "interpreter/memory/store.h"
#include "interpreter/wires/gates.h"

static pcf_bit guard_gate(machine *m, bool is_and, pcf_bit a, pcf_bit b) {
    recent_guards *recent = &store_of(m)->recent_guards;
    const bool is_kept = has_tenants(m) && !pcf_bit_is_public(a) && !pcf_bit_is_public(b);
    for (uint32_t i = 0; is_kept && i < RECENT_GUARDS; i++) {
        const struct guard_gate *g = &recent->gates[i];
        if (g->is_and == is_and && ((g->a == a && g->b == b) || (g->a == b && g->b == a)))
            return g->result;
    }
    const pcf_bit result = is_and ? pcf_and(m, a, b) : pcf_xor(m, a, b);
    if (is_kept)
        recent->gates[recent->next++ % RECENT_GUARDS] = (struct guard_gate){a, b, result, is_and};
    return result;
}

pcf_bit pcf_guard_and(machine *m, pcf_bit a, pcf_bit b) {
    return guard_gate(m, true, a, b);
}

pcf_bit pcf_guard_xor(machine *m, pcf_bit a, pcf_bit b) {
    return guard_gate(m, false, a, b);
}

void pcf_guards_mark(machine *m) {
    for (uint32_t i = 0; has_tenants(m) && i < RECENT_GUARDS; i++) {
        const struct guard_gate *g = &store_of(m)->recent_guards.gates[i];
        pcf_mark(m, (pcf_bit[]){g->a, g->b, g->result}, 3);
    }
}
