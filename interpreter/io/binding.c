#include "interpreter/io/binding.h"

#include "interpreter/io/ports.h"
#include "interpreter/memory/bytes.h"

// The parameters are the objects after the globals.
static bool *keeps(const machine *m, const object *o) {
    uint32_t index = object_number(o->address) - 1 - program_of(m)->global_count;
    return &ports_of(m)->binding->keeps[MIN(index, program_of(m)->parameter_count)];
}

bool pcf_must_keep_pages(const machine *m, const object *o) {
    return ports_of(m)->binding && *keeps(m, o);
}

void pcf_check_fetch(machine *m, const object *o, bool was_read) {
    binding *plan = ports_of(m)->binding;
    if (!plan) return;
    if (plan->has_revealed && is_open_input(input_of(o)))
        pcf_refuse(m,
                   "'%s' has no fixed length, so a cheat could choose this part of it after seeing "
                   "a pcf_reveal; with --security malicious, read it before the reveal",
                   o->name);
    if (!was_read) return;
    if (!plan->is_rehearsal)
        pcf_refuse(m, "an input would enter twice, though its count did not; this is a bug in pcf");
    plan->has_grown |= !*keeps(m, o);
    *keeps(m, o) = true;
}

static void fetch_unread_pages(machine *m, object *o) {
    secret_input *input = input_of(o);
    if (!input || input->is_bound || is_open_input(input)) return;
    for (uint32_t page = 0; (uint64_t)page * PAGE_BYTES < o->size; page++)
        pcf_granule(m, o, page * PAGE_BYTES);
    input->is_bound = true;
}

// No rehearsal gets past a reveal, so every page is kept.
void pcf_bind_all_inputs(machine *m) {
    if (!ports_of(m)->binding) return;
    for (size_t i = 1; i < store_of(m)->objects.count; i++)
        fetch_unread_pages(m, &store_of(m)->objects.items[i]);
    ports_of(m)->binding->has_revealed = true;
}

void pcf_bind_output(machine *m, object *o) {
    if (ports_of(m)->binding) fetch_unread_pages(m, o);
}
