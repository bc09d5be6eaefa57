// Binds a party that might cheat to its inputs, although their pages enter only as they are read.
//
// It could give a page new values when it is fetched again. So a page enters once, and after that
// the backend recalls it. It could also choose a page after it has seen something opened. So
// whatever might still be read enters before that.
#ifndef PCF_INTERPRETER_IO_BINDING_H
#define PCF_INTERPRETER_IO_BINDING_H

#include "interpreter/io/inputs.h"

typedef struct binding {
    bool has_revealed;
    uint64_t kept_bits; // of pages that stay because they were read again
    uint64_t rereading; // what it has cost to recall pages that had been read, in bits
} binding;

// Loads a page, as pcf_load_input_page does, and says whether it should now stay.
bool pcf_load_bound_page(machine *m, object *o, uint32_t page);

// Before a pcf_reveal opens anything, and before the outputs are opened. They do nothing unless a
// party might cheat.
void pcf_bind_all_inputs(machine *m);
void pcf_bind_output(machine *m, object *o);

#endif
