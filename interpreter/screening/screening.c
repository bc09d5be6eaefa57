// Places the globals and the parameters, and runs the entry.
#include "interpreter/screening/screener.h"
#include "pcf/address.h"

#include <stdlib.h>
#include <string.h>

enum {
    BASE_STEPS = 1 << 22,
    STEPS_PER_BYTE = 32, // of this party's secrets
};

static fact global_pointer(uint32_t object, uint64_t address) {
    return (fact){.word = address - pcf_global_address(object - 1), .object = object};
}

static fact constant_fact(const pcf_constant *constant) {
    uint64_t word = 0;
    if (constant->width > 64) return unknown_fact(0);
    memcpy(&word, constant->bytes, (constant->width + 7) / 8);
    return constant->object ? global_pointer(constant->object, word) : number_fact(word, 0);
}

// False if it has no object at all.
static bool place_global(screener *s, const pcf_global *global) {
    fact at = pcf_sketch_add(&s->memory, number_fact(global->size, 0), 0);
    if (!at.object) return false;
    sketched_object *o = &s->memory.objects[at.object];
    o->has_escaped = true; // any function may name it
    if (o->bytes && global->initial_size > 0)
        memcpy(o->bytes, global->initial, global->initial_size);
    for (uint32_t i = 0; i < global->pointer_count; i++) {
        uint64_t address = 0;
        at.word = global->pointers[i].offset;
        memcpy(&address, global->initial + at.word, sizeof address);
        pcf_sketch_store(&s->memory, at, global_pointer(global->pointers[i].object, address), 64);
    }
    o->leaks = true; // only now, as its own pointers may be to later globals
    o->is_constant = global->is_constant;
    return true;
}

static fact place_parameter(screener *s, const pcf_parameter *p, screened_parameter given) {
    const bool is_public = p->supply.kind == PCF_PARAMETER_PUBLIC;
    const bool is_output = p->supply.kind == PCF_PARAMETER_OUTPUT;
    const unsigned source = is_public || is_output ? 0 : given.image ? FROM_OWN : FROM_OTHERS;
    const fact at =
        pcf_sketch_add(&s->memory, given.has_size ? number_fact(given.size, 0) : unknown_fact(0),
                       given.image || is_output ? source : source | UNKNOWN);
    if (at.object && given.image && s->memory.objects[at.object].bytes) {
        memcpy(s->memory.objects[at.object].bytes, given.image, given.size);
        s->allowance += (uint64_t)STEPS_PER_BYTE * given.size;
    }
    return at;
}

static void run_entry(screener *s) {
    const pcf_program *program = s->program;
    for (uint32_t i = 0; i < program->constant_count; i++)
        s->constants[i] = constant_fact(&program->constants[i]);
    for (uint32_t i = 0; i < program->global_count && !s->has_stopped; i++)
        if (!place_global(s, &program->globals[i])) run_out_of_memory(s);
    call *c = s->has_stopped ? NULL : pcf_new_screened_call(s, &program->functions[program->entry]);
    if (!c) return;
    for (uint32_t i = 0; i < program->parameter_count; i++)
        c->registers[i] = place_parameter(s, &program->parameters[i], s->task->parameters[i]);
    pcf_finish_screened_call(s, c);
}

bool pcf_has_checks(const pcf_program *program) {
    for (uint32_t f = 0; f < program->function_count; f++)
        for (uint32_t i = 0; i < program->functions[f].instruction_count; i++) {
            const pcf_opcode opcode = program->functions[f].instructions[i].opcode;
            if (opcode == PCF_OP_ASSERT || opcode == PCF_OP_BOUND) return true;
        }
    return false;
}

pcf_status pcf_screen(const pcf_screening *task, pcf_error *error) {
    const pcf_program *program = task->program;
    if (!pcf_has_checks(program)) return PCF_OK;
    screener s = {.task = task,
                  .program = program,
                  .error = error,
                  .memory = {.room = task->limits.memory_mib << 20, .is_even = task->is_even},
                  .constants = calloc((size_t)program->constant_count + 1, sizeof(fact)),
                  .is_skipped = calloc(program->function_count, sizeof(bool)),
                  .allowance = BASE_STEPS};
    error->status = PCF_OK;
    if (s.constants && s.is_skipped)
        run_entry(&s);
    else
        run_out_of_memory(&s);
    pcf_sketch_free(&s.memory);
    free(s.constants);
    free(s.is_skipped);
    return error->status;
}
