// Secret choices between pointers.
#ifndef PCF_INTERPRETER_MEMORY_POINTER_CHOICE_H
#define PCF_INTERPRETER_MEMORY_POINTER_CHOICE_H

#include "interpreter/memory/target.h"

datum pcf_pointer_select(machine *m, pcf_bit condition, datum if_set, datum if_clear);

// Whether any number of targets that are like this with each other can become one, in one object.
bool pcf_are_alike(const target *a, const target *b);

// Makes `into` stand for `t` as well.
void pcf_combine_targets(machine *m, target *into, const target *t);

#endif
