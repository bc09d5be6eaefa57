// Format 1 did not say which numbers are addresses: any 64 bits whose top half was that of a
// global's address named that global. An address might also be folded into a constant beyond
// recognition, so every global counts as exposed.
#include "pcf/migrate.h"

#include "pcf/address.h"
#include "pcf/shape.h"

// The object that 8 bytes named, or 0.
static uint32_t object_named(const pcf_program *program, const uint8_t *bytes) {
    uint64_t global = (pcf_word_at(bytes) >> 32) - (pcf_global_address(0) >> 32);
    return global < program->global_count ? (uint32_t)global + 1 : 0;
}

// A packed struct may hold a pointer at any offset.
static void migrate_global(pcf_task *task, pcf_program *program, pcf_global *global) {
    pcf_stored_pointer *pointers = NULL;
    for (uint32_t offset = 0; offset + 8 <= global->initial_size; offset++) {
        uint32_t object = object_named(program, global->initial + offset);
        if (object == 0) continue;
        pointers = pcf_task_grow(task, pointers, global->pointer_count, sizeof *pointers);
        pointers[global->pointer_count++] = (pcf_stored_pointer){offset, object};
        offset += 7;
    }
    global->is_exposed = true;
    global->pointers = pointers;
}

void pcf_migrate_from_format_1(pcf_task *task, pcf_program *program) {
    for (uint32_t i = 0; i < program->constant_count; i++) {
        pcf_constant *constant = (pcf_constant *)&program->constants[i];
        if (constant->width == 64) constant->object = object_named(program, constant->bytes);
    }
    for (uint32_t i = 0; i < program->global_count; i++)
        migrate_global(task, program, (pcf_global *)&program->globals[i]);
}
