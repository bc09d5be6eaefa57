// Lets the workers of a count send each other stand-ins that are still to be made, as their fills.
// Each side pays what sending them one by one would have cost it.
#ifndef PCF_INTERPRETER_RUN_STAND_IN_LETTERS_H
#define PCF_INTERPRETER_RUN_STAND_IN_LETTERS_H

#include "interpreter/workers/letters.h"

// Those in the tracked objects, but for what a worker has had from the leader.
void pcf_put_stand_ins(machine *m, draft *letter);

// Moves past them, and gives a reader of them alone.
reader pcf_pass_stand_ins(machine *m, reader *r);

void pcf_take_stand_ins(machine *m, reader r);

#endif
