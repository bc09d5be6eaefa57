// Steps from one pointer to another, and how far a pointer is from the end of what it may reach.
#ifndef PCF_INTERPRETER_MEMORY_POINTER_STEPS_H
#define PCF_INTERPRETER_MEMORY_POINTER_STEPS_H

#include "interpreter/values/value.h"

// Adds index * stride to each target of an unfinished pointer.
void pcf_move_targets(machine *m, value *v, value *index, int64_t stride);

// base + index * stride. A secret index strays unless it is less than `count`, and not negative.
// UINT64_MAX sets no limit. With `may_be_end` it may equal `count`.
datum pcf_pointer_index(machine *m, datum base, value *index, int64_t stride, uint64_t count,
                        bool may_be_end);

// As the opcodes of these names.
datum pcf_pointer_member(machine *m, datum d, uint64_t size, bool is_in_larger);
datum pcf_pointer_row(machine *m, datum d, uint64_t size);
datum pcf_pointer_enclosing(machine *m, datum d, uint64_t longest, uint64_t size);
uint64_t pcf_pointer_span(machine *m, datum d, datum length);
uint64_t pcf_pointer_extent(machine *m, datum d);
value *pcf_pointer_room(machine *m, datum d);

#endif
