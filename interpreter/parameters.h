// Inputs and outputs. A secret input stays in the clear with its owner until a page of it is read.
// Pages read once are dropped again, oldest first, so a long input streams through in flat memory;
// a page that is needed a second time stays.
#ifndef PCF_INTERPRETER_PARAMETERS_H
#define PCF_INTERPRETER_PARAMETERS_H

#include "interpreter/fault.h"
#include "interpreter/memory.h"
#include "interpreter/wiring.h"

enum {
    OPEN_WORD_BYTES = 4,
    OPEN_INPUT_BYTES = OPEN_WORD_BYTES * PCF_MAX_OPEN_WORDS,
    OPEN_OUTPUT_BYTES = OPEN_WORD_BYTES + OPEN_INPUT_BYTES, // with its count
    PAGE_BITS = 8 * PAGE_BYTES,
};

// An open input's size is a secret, which decides nothing but where its zeros start.
typedef struct given_input {
    const uint8_t *image;
    size_t size;
    bool is_set;
} given_input;

// What is known of a page of an input.
enum {
    PAGE_READ = 1,      // the program has asked for it
    PAGE_KEPT = 2,      // it is never dropped
    PAGE_ANNOUNCED = 4, // it is in the read-ahead queue
};

typedef struct secret_input {
    const pcf_parameter *parameter;
    given_input given;     // empty unless its owner is here
    granule **early_pages; // loaded, but hidden from the object until they are asked for
    uint32_t next_page;    // to read ahead
    origin origin;
    bool is_here, keeps_all;
    uint8_t page_states[];
} secret_input;

typedef struct input_page {
    uint64_t address; // of its object
    uint32_t page, wires;
} input_page;

// The pages that will be dropped, as a ring.
enum { PASSING_PAGES = 1024 };
typedef struct input_cache {
    input_page pages[PASSING_PAGES];
    uint32_t oldest, count, wires;
} input_cache;

// Bob's pages that have been announced, from `next` on.
typedef struct readahead {
    ARRAY(input_page) pages;
    size_t next;
    uint32_t wires;
    bool has_started;
} readahead;

// Stops the run if a call of the host or of the wiring has failed.
static inline void check_callback(machine *m, pcf_status status) {
    if (status != PCF_OK) pcf_abandon(m, status);
}

// objects.c

// Gives back what the objects hold outside the heap.
void pcf_memory_end(machine *m);

// layout.c

typedef struct scalar {
    uint64_t first_bit;
    uint32_t bits;
    uint32_t stored_bits; // with the extension, and so whole bytes unless it is a bit-field
    bool is_signed;
} scalar;

typedef void scalar_visitor(machine *m, void *context, scalar s);

// Visits, in order, the scalars of an array of `type` that lie even partly in bytes `from` to `to`.
void pcf_visit_scalars(machine *m, uint32_t type, uint64_t from, uint64_t to, scalar_visitor *visit,
                       void *context);

// inputs.c

// Makes a parameter's object. `given` is set only for an input whose owner is here.
uint64_t pcf_place_parameter(machine *m, uint32_t index, size_t size, given_input given);

// Returns how many bits the page has.
uint32_t pcf_announce_page(machine *m, const object *o, uint32_t page);

// These two take a page's bits from the backend. A loaded page starts as an early one.
void pcf_load_input_page(machine *m, object *o, uint32_t page);
void pcf_discard_page(machine *m, const object *o, uint32_t page);

static inline void keep_input_page(object *o, uint32_t page) {
    o->input->page_states[page] |= PAGE_KEPT;
}

static inline bool is_kept_input_page(const object *o, uint32_t page) {
    return o->input->page_states[page] & PAGE_KEPT;
}

// readahead.c

void pcf_fetch_input_page(machine *m, object *o, uint32_t page);

// Empties the queue, as must be done before Bob sends anything else.
void pcf_end_readahead(machine *m);

// random.c

// pcf_random: the XOR of a random input from each party.
void pcf_fill_random(machine *m, datum address, uint64_t size);

// outputs.c

datum pcf_reveal(machine *m, datum d, uint32_t width);

// Whoever gets some output.
pcf_parties pcf_all_recipients(const pcf_program *program);

// The bytes that an open output's count asks for. Refuses one that is secret or too large.
size_t pcf_open_output_size(machine *m, const pcf_parameter *parameter, uint64_t address);

// Lists with an item for each parameter, once the entry has returned.
typedef struct final_parameters {
    const uint64_t *addresses;
    const size_t *sizes;    // of the images
    uint8_t *const *images; // zeroed, or null if no recipient is here
} final_parameters;

// Opens every output to its recipients. `has_faulted` is from pcf_open_checks_for.
void pcf_open_outputs(machine *m, final_parameters all, pcf_bit has_faulted);

// At the end of a trace: stops it unless the first run gave these same outputs.
void pcf_compare_outputs(machine *m, final_parameters all);

#endif
