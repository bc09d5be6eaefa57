// Without this, `if (secret) { free(p); p = malloc(n); }` in a loop would add a target each time.
#ifndef PCF_INTERPRETER_MEMORY_FUSION_H
#define PCF_INTERPRETER_MEMORY_FUSION_H

#include "interpreter/memory/pointer.h"

// Makes one of equal allocations that may have been freed, and that only this pointer leads to.
void pcf_fuse_allocations(machine *m, pointer *p);

// The same for the tenants of one storage alone, to which other secret pointers may lead as well.
// That moves no bytes, and has no safe points. It changes those pointers, so no copy of any
// pointer's targets may be in use.
void pcf_fuse_tenants(machine *m, datum d);

#endif
