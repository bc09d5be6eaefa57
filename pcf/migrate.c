// Format 1 did not say which numbers are addresses: any 64 bits whose top half was that of a
// global's address named that global. It had no flags either, and an instruction with none claims
// nothing.
#include "pcf/migrate.h"

#include "pcf/address.h"
#include "pcf/shape.h"

// The object that 8 bytes named, or 0.
static uint32_t object_named(const pcf_program *program, const uint8_t *bytes) {
    uint64_t global = (pcf_word_at(bytes) >> 32) - (pcf_global_address(0) >> 32);
    return global < program->global_count ? (uint32_t)global + 1 : 0;
}

static void expose(pcf_program *program, uint32_t object) {
    if (object != 0) ((pcf_global *)program->globals)[object - 1].is_exposed = true;
}

static void migrate_constant(pcf_program *program, pcf_constant *constant) {
    if (constant->width == 64) {
        constant->object = object_named(program, constant->bytes);
        return;
    }
    for (uint32_t offset = 0; offset + 8 <= pcf_width_bytes(constant->width); offset++)
        expose(program, object_named(program, constant->bytes + offset));
}

// A packed struct may hold a pointer at any offset.
static void migrate_global(pcf_task *task, pcf_program *program, pcf_global *global) {
    pcf_stored_pointer *pointers = NULL;
    uint32_t end = 0; // of the latest pointer
    for (uint32_t offset = 0; offset + 8 <= global->initial_size; offset++) {
        uint32_t object = object_named(program, global->initial + offset);
        if (object == 0) continue;
        if (offset < end) {
            expose(program, object);
            continue;
        }
        pointers = pcf_task_grow(task, pointers, global->pointer_count, sizeof *pointers);
        pointers[global->pointer_count++] = (pcf_stored_pointer){offset, object};
        end = offset + 8;
    }
    global->pointers = pointers;
}

void pcf_migrate_from_format_1(pcf_task *task, pcf_program *program) {
    for (uint32_t i = 0; i < program->constant_count; i++)
        migrate_constant(program, (pcf_constant *)&program->constants[i]);
    for (uint32_t i = 0; i < program->global_count; i++)
        migrate_global(task, program, (pcf_global *)&program->globals[i]);
}
