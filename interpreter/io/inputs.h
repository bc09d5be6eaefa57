// Inputs. A secret input stays in the clear with its owner until a page of it is read. Pages read
// once are dropped again, oldest first, so a long input streams through in flat memory; a page that
// is needed a second time stays.
#ifndef PCF_INTERPRETER_IO_INPUTS_H
#define PCF_INTERPRETER_IO_INPUTS_H

#include "interpreter/memory/objects.h"
#include "interpreter/wires/wires.h"

enum { PAGE_BITS = 8 * PAGE_BYTES };

// An open input's size is a secret, which decides nothing but where its zeros start.
typedef struct given_input {
    const uint8_t *image;
    size_t size;
    bool is_set;
} given_input;

// What is known of a page of an input.
enum {
    PAGE_READ = 1,      // the program has asked for it
    PAGE_ANNOUNCED = 2, // it is in the read-ahead queue
};

typedef struct secret_input {
    page_source source;
    // Null once a hosted function has written it. Every bit is then a secret, in unsigned words of
    // the source's period.
    const pcf_parameter *parameter;
    uint8_t *own_image;    // or null: see images.h
    granule **early_pages; // loaded, but hidden from the object until they are asked for
    uint32_t next_page;    // to read ahead
    origin origin;
    uint64_t image_version; // of its object, when that last held nothing but the image
    // Only if a party might cheat: see binding.h. For each page that has entered, 1 + the number of
    // its first bit among its owner's.
    uint64_t *entries;
    bool is_bound;     // no page is left to enter before a reveal
    bool *is_left_out; // by page, of an output that a count only samples; otherwise null
    uint8_t page_states[];
} secret_input;

static inline secret_input *input_of(const object *o) {
    return (secret_input *)o->input;
}

static inline bool is_open_input(const secret_input *input) {
    return input->parameter && pcf_parameter_is_open(input->parameter);
}

typedef struct input_page {
    uint64_t address; // of its object
    uint32_t page, wires;
} input_page;

// The pages that will be dropped, as a ring.
enum { PASSING_PAGES = 1024, PASSING_WIRES = 1 << 16 };
typedef struct input_cache {
    input_page pages[PASSING_PAGES];
    uint32_t oldest, count, wires;
} input_cache;

// Makes a parameter's object. `given` is set only for an input whose owner is here.
uint64_t pcf_place_parameter(machine *m, uint32_t index, size_t size, given_input given);

// Lets an object fetch its pages. The caller says what they hold.
secret_input *pcf_add_input(machine *m, object *o, pcf_parties owner);

// Leaves none of its pages announced, early, or in line to be dropped.
void pcf_settle_pages(machine *m, const object *o);

// Returns how many bits the page has.
uint32_t pcf_announce_page(machine *m, const object *o, uint32_t page);

typedef enum page_route {
    PAGE_PRIVATE, // its owner alone has it
    PAGE_FED,     // to the backend
    PAGE_RECALLED,
} page_route;

// A loaded page starts as an early one.
input_page pcf_load_input_page(machine *m, object *o, uint32_t page, page_route route);

// Takes an announced page's bits from the backend, and forgets them.
void pcf_discard_page(machine *m, const object *o, uint32_t page);

uint64_t pcf_secret_input_bits(machine *m, const object *o, uint32_t offset, uint32_t size);

// Puts a loaded page in line to be dropped.
void pcf_pass_page(machine *m, input_page page);

#endif
