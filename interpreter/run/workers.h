// The instructions by which a loop is divided among workers.
#ifndef PCF_INTERPRETER_RUN_WORKERS_H
#define PCF_INTERPRETER_RUN_WORKERS_H

#include "interpreter/code/decode.h"

// Runs `workers`, `fork`, `gather` or `join`.
computation pcf_direct_workers;

// Runs `reduced`: a worker gives up its share if the stand-in may have made a difference.
computation pcf_check_reduction;

// Once the entry has ended. If its last path was lost in a share, the others are still out.
void pcf_end_divisions(machine *m);

// Must come before the machine is freed, however its run has ended.
void pcf_dismiss_crew(machine *m);

#endif
