#include "interpreter/io/binding.h"

#include "interpreter/io/ports.h"
#include "interpreter/memory/bytes.h"

enum {
    OPEN_BOUND_KIB = 16, // how much of an open input enters before a reveal
    FREELY_KEPT_BITS = 1 << 17,
    STRETCH_PRICE = 660, // of a recall, beyond its bits, as so many more
};

static bool has_entered(const object *o, uint32_t page) {
    return input_of(o)->entries[page] != 0;
}

// Bob's pages are not read ahead: a backend that distrusts him gathers inputs in any case.
static void note_entry(machine *m, const object *o, uint32_t page) {
    const pcf_costs *costs = &emitter_of(m)->costs;
    bool is_bobs = o->input->owner == PCF_PARTY_BOB;
    if (is_bobs) {
        pcf_end_announcements(m);
        pcf_announce_page(m, o, page);
    }
    input_of(o)->entries[page] = 1 + (is_bobs ? costs->bob_input_bits : costs->alice_input_bits);
}

static uint64_t price_of_recalls(const machine *m) {
    return emitter_of(m)->costs.recalled_bits + STRETCH_PRICE * emitter_of(m)->costs.recalls;
}

// A recalled bit sends a tenth of what an AND does. So that memory stays flat, pages are dropped
// again for as long as reading them again adds little: thrice the inputs, and 3% of the gates.
static bool should_stay(const machine *m) {
    const pcf_costs *costs = &emitter_of(m)->costs;
    const binding *state = &ports_of(m)->binding;
    uint64_t entered = costs->alice_input_bits + costs->bob_input_bits;
    return state->kept_bits < FREELY_KEPT_BITS ||
           state->rereading > 3 * entered + costs->and_gates / 4;
}

bool pcf_load_bound_page(machine *m, object *o, uint32_t page) {
    binding *state = &ports_of(m)->binding;
    bool is_recalled = has_entered(o, page);
    if (!is_recalled && state->has_revealed && is_open_input(input_of(o)))
        pcf_refuse(m,
                   "'%s' has no fixed length, so a cheat could choose this part of it after seeing "
                   "a pcf_reveal; with --security malicious, read all but its first %d KiB before "
                   "the reveal",
                   o->name, OPEN_BOUND_KIB);
    if (!is_recalled) note_entry(m, o, page);
    uint64_t price = price_of_recalls(m);
    input_page loaded = pcf_load_input_page(m, o, page, is_recalled ? PAGE_RECALLED : PAGE_FED);
    pcf_pass_page(m, loaded);
    if (!(input_of(o)->page_states[page] & PAGE_READ)) return false;
    state->rereading += price_of_recalls(m) - price;
    bool stays = should_stay(m);
    if (stays) state->kept_bits += loaded.wires;
    return stays;
}

static bool is_unread(const object *o, uint32_t page) {
    return !has_entered(o, page) && !existing_granule(o, page * PAGE_BYTES);
}

static void enter_unread_pages(machine *m, const object *o) {
    secret_input *input = input_of(o);
    if (!input || input->is_bound) return;
    uint64_t size = is_open_input(input) ? OPEN_BOUND_KIB << 10 : o->size;
    for (uint32_t page = 0; (uint64_t)page * PAGE_BYTES < size; page++) {
        if (!is_unread(o, page)) continue;
        note_entry(m, o, page);
        pcf_discard_page(m, o, page);
    }
    input->is_bound = true;
}

void pcf_bind_all_inputs(machine *m) {
    if (!emitter_of(m)->distrusts) return;
    for (size_t i = 1; i < store_of(m)->objects.count; i++)
        enter_unread_pages(m, &store_of(m)->objects.items[i]);
    ports_of(m)->binding.has_revealed = true;
}

// All its wires are about to be needed.
void pcf_bind_output(machine *m, object *o) {
    if (!emitter_of(m)->distrusts || !o->input || !o->input->owner) return;
    o->input->keeps_all = true;
    for (uint32_t page = 0; (uint64_t)page * PAGE_BYTES < o->size; page++)
        pcf_granule(m, o, page * PAGE_BYTES);
}
