// Binds a party that might cheat to its inputs, although their pages enter only as they are read.
//
// It could give a page new values when it is fetched again. So an object keeps all its pages if a
// rehearsal has shown that it needs any of them back. It could also choose a page after it has seen
// something opened. So whatever might still be read enters before that.
#ifndef PCF_INTERPRETER_IO_BINDING_H
#define PCF_INTERPRETER_IO_BINDING_H

#include "interpreter/memory/objects.h"

typedef struct binding {
    bool *keeps; // for each parameter, and then one for all that hosted functions write elsewhere
    bool is_rehearsal, has_grown;
    bool has_revealed;
} binding;

// Each of these does nothing unless the machine has a binding.

bool pcf_must_keep_pages(const machine *m, const object *o);

// Before a page is fetched that has or has not been read before.
void pcf_check_fetch(machine *m, const object *o, bool was_read);

// Before a pcf_reveal opens anything, and before the outputs are opened.
void pcf_bind_all_inputs(machine *m);
void pcf_bind_output(machine *m, object *o);

#endif
