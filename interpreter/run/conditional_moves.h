// A secret branch around a block that only moves values between public places, as a swap does,
// needs no waiting path. Each store becomes the select that merging the paths would have made.
#ifndef PCF_INTERPRETER_RUN_CONDITIONAL_MOVES_H
#define PCF_INTERPRETER_RUN_CONDITIONAL_MOVES_H

#include "interpreter/run/machine.h"

// Whether `guarded` leads to such a block, which then goes where `other` does.
bool pcf_only_moves(const edge *guarded, const edge *other);

// Runs that block's stores where `condition` holds. False, having done nothing, unless each access
// is to a whole secret number. No path may be waiting.
bool pcf_move_conditionally(machine *m, const instruction *block, pcf_bit condition);

#endif
