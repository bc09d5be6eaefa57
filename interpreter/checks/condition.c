#include "interpreter/checks/condition.h"

#include "interpreter/checks/checks.h"
#include "interpreter/wires/opening.h"

pcf_bit pcf_whole_condition(machine *m, path_condition c) {
    conditions *p = &checks_of(m)->conditions;
    if (c.outer == 1) return c.local;
    if (pcf_bit_is_public(c.outer) || pcf_bit_is_public(c.local))
        return pcf_and(m, c.outer, c.local);
    // The two sides of a branch share one AND.
    pcf_bit other_side = 0;
    for (int i = 0; i < RECENT_CONDITIONS; i++) {
        if (p->recent[i].parts.outer != c.outer) continue;
        if (p->recent[i].parts.local == c.local) return p->recent[i].whole;
        if (p->recent[i].parts.local == (c.local ^ 1)) other_side = p->recent[i].whole;
    }
    pcf_bit whole = other_side ? pcf_xor(m, c.outer, other_side) : pcf_and(m, c.outer, c.local);
    p->recent[p->next_recent % RECENT_CONDITIONS].parts = c;
    p->recent[p->next_recent++ % RECENT_CONDITIONS].whole = whole;
    return whole;
}

pcf_bit pcf_condition_to_split(machine *m) {
    path_condition c = checks_of(m)->conditions.running;
    return emitter_of(m)->shares_wires ? pcf_and_link(m, c.outer, c.local)
                                       : pcf_whole_condition(m, c);
}

void pcf_mark_condition(machine *m, path_condition c) {
    pcf_mark(m, &c.outer, 1);
    pcf_mark(m, &c.local, 1);
}

void pcf_conditions_mark(machine *m) {
    const conditions *p = &checks_of(m)->conditions;
    pcf_mark_condition(m, p->running);
    for (int i = 0; i < RECENT_CONDITIONS; i++) {
        pcf_mark_condition(m, p->recent[i].parts);
        pcf_mark(m, &p->recent[i].whole, 1);
    }
}

pcf_bit pcf_bit_on_path(const machine *m, pcf_bit bit) {
    path_condition c = checks_of(m)->conditions.running;
    if (pcf_bit_is_public(bit)) return bit;
    if (pcf_bit_wire(bit) == pcf_bit_wire(c.local)) return bit == c.local;
    if (pcf_bit_wire(bit) == pcf_bit_wire(c.outer)) return bit == c.outer;
    return bit;
}

pcf_bit pcf_path_condition(machine *m) {
    return pcf_whole_condition(m, checks_of(m)->conditions.running);
}

bool pcf_is_really_taken(machine *m) {
    return pcf_peek(m, checks_of(m)->conditions.running.outer) &&
           pcf_peek(m, checks_of(m)->conditions.running.local);
}

origin pcf_condition_origin(const machine *m) {
    pcf_bit bits[] = {checks_of(m)->conditions.running.local,
                      checks_of(m)->conditions.running.outer};
    return pcf_origin_of(m, bits, 2);
}
