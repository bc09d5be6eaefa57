// Loads and stores at public places, which are inside their object. A value that is stored and
// loaded whole comes back as itself, range and all. Memory always shows the path being run: see
// journal.h.
#ifndef PCF_INTERPRETER_MEMORY_BYTES_H
#define PCF_INTERPRETER_MEMORY_BYTES_H

#include "interpreter/memory/objects.h"

void pcf_add_page(machine *m, object *o, uint32_t page);

granule *pcf_fetch_granule(machine *m, object *o, uint32_t offset);

// The granule at `offset`, with its page made or fetched if need be.
static inline granule *pcf_granule(machine *m, object *o, uint32_t offset) {
    granule *g = existing_granule(o, offset);
    return g ? g : pcf_fetch_granule(m, o, offset);
}

datum pcf_load(machine *m, object *o, uint32_t offset, uint32_t width);
void pcf_store(machine *m, object *o, uint32_t offset, datum d, uint32_t width);

// Gives the secret piece that the byte at `offset` is in, as it lies, or else the public bytes from
// there, up to eight. Returns how many bytes that is, from `offset` and before `end`.
uint32_t pcf_find_piece(machine *m, object *o, uint32_t offset, uint32_t end, datum *found);

// Copies piece by piece, so that values keep their ranges and pointers stay pointers. They may
// overlap.
void pcf_move(machine *m, object *to, uint32_t to_offset, object *from, uint32_t from_offset,
              uint32_t size);

// Gives `to` the first bytes of `from` if `condition` holds. It has safe points.
void pcf_move_if(machine *m, object *to, object *from, uint32_t size, pcf_bit condition);

void pcf_take_snapshot(machine *m, object *o, uint32_t offset, snapshot *out);
void pcf_restore_snapshot(machine *m, object *o, uint32_t offset, const snapshot *s);
void pcf_release_snapshot(machine *m, snapshot *s);

// Makes `s` what it is if `condition` holds, and otherwise what memory now holds. That is so
// already where memory is still as in `latest`, which may be `s` itself.
void pcf_merge_snapshot(machine *m, pcf_bit condition, snapshot *s, const snapshot *latest,
                        object *o, uint32_t offset);

#endif
