// After `if (secret) p = realloc(p, n)`, the pointer may be a tenant or what it was before, such as
// null. The next realloc may use the same storage in both cases only if nothing lives there in the
// second. So a storage that took over from such a pointer has a hidden one, its vacancy. That
// starts with the same guards, and is overwritten whenever a tenant moves in. Paths merge the two
// alike, so a guard that they still share is one under which the storage has never been used.
#ifndef PCF_INTERPRETER_MEMORY_VACANCY_H
#define PCF_INTERPRETER_MEMORY_VACANCY_H

#include "interpreter/memory/objects.h"
#include "interpreter/memory/pointer.h"

// For a storage that is unused on every path. It makes an object.
void pcf_start_vacancy(machine *m, listed_object storage, const pointer *p);

// Whether the storage is known to be unused if `guard` holds on the running path.
bool pcf_is_vacant(machine *m, const object *storage, pcf_bit guard);

// Notes that it is in use on the running path.
void pcf_end_vacancy(machine *m, const object *storage);

#endif
