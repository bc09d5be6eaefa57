// Access through any pointer, with its faults.
#ifndef PCF_INTERPRETER_ACCESS_H
#define PCF_INTERPRETER_ACCESS_H

#include "interpreter/memory.h"
#include "interpreter/pointer.h"

// Some bytes that have been checked: at a public place, or at the targets of a secret pointer.
typedef struct reach {
    object *object; // it moves when another is created
    uint32_t offset;
    const pointer *choices; // a temporary, with no target or index that would fault
} reach;

// Checks `size` bytes at `address + offset`. False, after a fault, if they are certainly not there.
bool pcf_reach(machine *m, datum address, uint32_t offset, uint64_t size, bool writes, reach *out);

// These two take an offset within the bytes that were checked. `load` is the instruction, if it
// demands only some of the bits, and is otherwise null.
datum pcf_read_at(machine *m, const reach *r, uint32_t offset, uint32_t width,
                  const instruction *load);
void pcf_write_at(machine *m, const reach *r, uint32_t offset, datum d, uint32_t width);

// Adds to what is there. At a secret pointer that takes no read.
void pcf_add_at(machine *m, const reach *r, datum change, uint32_t width);

void pcf_copy(machine *m, datum to, datum from, uint64_t size);
void pcf_fill(machine *m, const reach *r, datum byte, uint32_t size);

// The gadget for recent lookups in a public table, to save reading the table each time.
enum { TABLE_MEMOS = 16 };
typedef struct table_memo {
    struct table_use {
        uint64_t serial, version, generation, offset, demand;
        uint32_t width, subscript_count;
        struct {
            int64_t stride, low, high;
            uint32_t secret_bits, public_ones;
        } subscripts[MAX_SUBSCRIPTS];
    } use;
    struct gadget *gadget;
    range range;
} table_memo;

// The `demand`ed bits of an element, if `t` has been checked and can only reach public numbers.
bool pcf_look_up(machine *m, const target *t, uint32_t width, uint64_t demand, datum *element);

#endif
