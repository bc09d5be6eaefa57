// Finds the ANDs of a call that have an operand which one party knows.
#ifndef PCF_INTERPRETER_WIRES_HALVES_H
#define PCF_INTERPRETER_WIRES_HALVES_H

#include "interpreter/wires/window.h"

// A copy of `callee` that lists them in its `halves`, or else `callee`. The inputs have been fed,
// and `may_have_halves` is set.
gadget *pcf_with_halves(machine *m, gadget *callee, const pcf_bit *inputs);

void pcf_free_variants(machine *m, gadget *callee);

#endif
