#include "interpreter/code/mentions.h"

#include "interpreter/code/code.h"

typedef struct search {
    machine *m;
    mentions *found;
    bool *is_seen; // by item
    ARRAY(uint32_t) pending;
} search;

static void add_item(search *s, uint32_t item) {
    if (item == PCF_NONE || s->is_seen[item]) return;
    s->is_seen[item] = true;
    *ARRAY_ADD(s->m, s->pending) = item;
}

// Trailing zeros may have been left out, but no function's address has any.
static void add_words(search *s, const uint8_t *bytes, size_t size) {
    for (uint64_t at = 0, word = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        add_item(s, item_of_word(program_of(s->m), word));
    }
}

static void add_operand(search *s, pcf_operand operand) {
    if (!pcf_operand_is_constant(operand)) return;
    const pcf_constant *constant = &program_of(s->m)->constants[pcf_operand_index(operand)];
    if (constant->object != 0)
        add_item(s, item_of_global(program_of(s->m), constant->object));
    else
        add_words(s, constant->bytes, constant->width / 8);
}

static void search_function(search *s, const pcf_function *function) {
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const pcf_instruction *in = &function->instructions[i];
        s->found->may_fail |= in->opcode == PCF_OP_ASSERT || in->opcode == PCF_OP_BOUND;
        s->found->calls_pointer |= in->opcode == PCF_OP_CALL_POINTER;
        if (in->opcode == PCF_OP_CALL) add_item(s, in->args[0]);
        for (size_t k = 0; k < PCF_MAX_ARGS; k++)
            if (is_operand(in, k)) add_operand(s, in->args[k]);
        for (uint32_t k = 0; k < in->list_count; k++) add_operand(s, in->list[k]);
    }
}

static void search_global(search *s, uint32_t index) {
    const pcf_global *global = &program_of(s->m)->globals[index];
    if (!global->is_constant) {
        if (!global->is_scratch) *ARRAY_ADD(s->m, s->found->globals) = index + 1;
        return;
    }
    add_words(s, global->initial, global->initial_size);
    for (uint32_t i = 0; i < global->pointer_count; i++)
        add_item(s, item_of_global(program_of(s->m), global->pointers[i].object));
}

static void search_addresses(search *s) {
    const pcf_program *program = program_of(s->m);
    for (uint32_t i = 0; i < program->constant_count; i++)
        if (program->constants[i].object == 0)
            add_words(s, program->constants[i].bytes, program->constants[i].width / 8);
    for (uint32_t i = 0; i < program->global_count; i++)
        add_words(s, program->globals[i].initial, program->globals[i].initial_size);
}

void pcf_find_mentions(machine *m, uint32_t item, mentions *found) {
    const pcf_program *program = program_of(m);
    search s = {.m = m, .found = found, .is_seen = pcf_allocate(m, item_count(program))};
    add_item(&s, item);
    while (s.pending.count > 0) {
        uint32_t next = s.pending.items[--s.pending.count];
        if (next < program->function_count)
            search_function(&s, &program->functions[next]);
        else if (next < any_function_item(program))
            search_global(&s, next - program->function_count);
        else
            search_addresses(&s);
    }
    pcf_deallocate(m, s.pending.items);
    pcf_deallocate(m, s.is_seen);
    found->is_found = true;
}
