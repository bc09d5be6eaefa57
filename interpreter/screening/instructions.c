// Every instruction that does not end a block.
#include "interpreter/screening/screener.h"
#include "pcf/address.h"

#include <stdlib.h>

// Memory

static fact allocate_on_stack(screener *s, fact size) {
    call *c = s->top;
    if (c->stack_count == c->stack_capacity) {
        const size_t capacity = (2 * c->stack_capacity) + 8;
        uint32_t *larger = realloc(c->stack, capacity * sizeof *larger);
        if (!larger) return unknown_fact(0);
        c->stack = larger;
        c->stack_capacity = capacity;
    }
    const fact made = pcf_sketch_add(&s->memory, size, 0);
    c->stack[c->stack_count++] = made.object;
    return made;
}

static void free_object(screener *s, fact pointer) {
    if (s->waiting == 0 && !is_unknown(pointer) && pointer.object > s->program->global_count)
        pcf_sketch_end(&s->memory, pointer.object);
}

static fact reallocate(screener *s, fact old, fact size) {
    const fact made = pcf_sketch_add(&s->memory, size, 0);
    if (is_number(old)) return made;
    fact kept = pcf_sketch_extent(&s->memory, old, false);
    if (is_number(kept) && (!is_number(size) || size.word < kept.word)) kept = size;
    pcf_sketch_copy(&s->memory, made, old, kept);
    free_object(s, old);
    return made;
}

static fact step_pointer(fact pointer, fact distance) {
    return pcf_compute_fact(PCF_OP_ADD, pointer, distance, 64, 64);
}

static fact index_pointer(screener *s, const pcf_instruction *in) {
    const uint32_t width = width_of(s, in->args[1]);
    const fact index = steering(s, in->args[1]);
    pcf_sketch_escape(&s->memory, index);
    const fact wide = pcf_compute_fact(PCF_OP_SEXT, index, index, width, 64);
    return step_pointer(steering(s, in->args[0]),
                        pcf_compute_fact(PCF_OP_MUL, wide, steering(s, in->args[2]), 64, 64));
}

static fact confine(fact pointer, part_kind part, fact size) {
    if (!pointer.object || is_unknown(pointer)) return pointer;
    const bool is_sound = is_number(size) && size.word > 0 && size.word <= PCF_MAX_OBJECT_BYTES &&
                          pointer.word <= PCF_MAX_OBJECT_BYTES;
    pointer.part = is_sound ? part : PART_UNKNOWN;
    pointer.part_start = is_sound ? (uint32_t)pointer.word : 0;
    pointer.part_size = is_sound ? (uint32_t)size.word : 0;
    return pointer;
}

// Instructions

static fact choose(screener *s, fact flag, fact if_set, fact if_clear) {
    if (s->task->is_even && flag.marks & FROM_OWN) {
        if (!is_number(if_set) || !is_number(if_clear)) flag = veiled(flag);
        flag.marks |= (if_set.marks | if_clear.marks) & FROM_BOTH;
    }
    fact chosen = is_number(flag) ? (flag.word ? if_set : if_clear)
                                  : pcf_sketch_either(&s->memory, if_set, if_clear);
    chosen.marks |= flag.marks & FROM_BOTH;
    return chosen;
}

// Whether its last operand decides if it has a result at all.
static bool is_partial(pcf_opcode opcode) {
    switch (opcode) {
    case PCF_OP_UDIV:
    case PCF_OP_SDIV:
    case PCF_OP_UREM:
    case PCF_OP_SREM:
    case PCF_OP_SHL:
    case PCF_OP_LSHR:
    case PCF_OP_ASHR:
    case PCF_OP_FTOI: return true;
    default: return false;
    }
}

static fact compute(screener *s, const pcf_instruction *in, uint32_t width) {
    const pcf_operand last = in->args[pcf_opcodes[in->opcode].arguments[1] != '\0'];
    fact a = operand(s, in->args[0]), b = (is_partial(in->opcode) ? steering : operand)(s, last);
    if (!is_number(a) || !is_number(b)) {
        a = steering(s, in->args[0]);
        b = steering(s, last);
    }
    const fact result = pcf_compute_fact(in->opcode, a, b, width_of(s, in->args[0]), width);
    if (is_unknown(result) && !result.object &&
        pcf_opcodes[in->opcode].widths != PCF_WIDTHS_COMPARE) {
        pcf_sketch_escape(&s->memory, a);
        pcf_sketch_escape(&s->memory, b);
    }
    return result;
}

fact pcf_screen_instruction(screener *s, const pcf_instruction *in) {
#define ARG(index) steering(s, in->args[index])
#define DATA(index) operand(s, in->args[index])
    sketch *memory = &s->memory;
    const uint32_t width =
        in->result == PCF_NONE ? 0 : s->top->function->register_widths[in->result];
    switch (in->opcode) {
    case PCF_OP_SELECT: return choose(s, DATA(0), DATA(1), DATA(2));
    case PCF_OP_INDEX:
    case PCF_OP_ELEMENT: return index_pointer(s, in);
    case PCF_OP_LOAD:
        return pcf_sketch_load(memory, step_pointer(ARG(0), number_fact(in->args[1], 0)), width);
    case PCF_OP_STORE:
        pcf_sketch_store(memory, step_pointer(ARG(0), number_fact(in->args[1], 0)), DATA(2),
                         width_of(s, in->args[2]));
        break;
    case PCF_OP_COPY: pcf_sketch_copy(memory, ARG(0), ARG(1), ARG(2)); break;
    case PCF_OP_FILL: pcf_sketch_fill(memory, ARG(0), ARG(1), ARG(2)); break;
    case PCF_OP_RANDOM: pcf_sketch_fill(memory, ARG(0), unknown_fact(FROM_BOTH), ARG(1)); break;
    case PCF_OP_ALLOCA: return allocate_on_stack(s, ARG(0));
    case PCF_OP_STACK_MARK: return number_fact(s->top->stack_count, 0);
    case PCF_OP_STACK_RELEASE:
        if (s->top->waiting == 0 && is_number(ARG(0)))
            pcf_release_screened_stack(s, s->top, ARG(0).word);
        break;
    case PCF_OP_MALLOC: return pcf_sketch_add(memory, ARG(0), 0);
    case PCF_OP_REALLOC: return reallocate(s, ARG(0), ARG(1));
    case PCF_OP_FREE: free_object(s, ARG(0)); break;
    case PCF_OP_EXTENT:
    case PCF_OP_SPAN: return pcf_sketch_extent(memory, ARG(0), false);
    case PCF_OP_ROOM: return pcf_sketch_extent(memory, ARG(0), true);
    case PCF_OP_MEMBER: return confine(ARG(0), PART_MEMBER, ARG(1));
    case PCF_OP_ROW: return confine(ARG(0), PART_ROWS, ARG(1));
    case PCF_OP_ENCLOSING:
        return ARG(0).part == PART_WHOLE ? ARG(0) : confine(ARG(0), PART_UNKNOWN, unknown_fact(0));
    case PCF_OP_MOST:
    case PCF_OP_REVEAL: return DATA(0);
    case PCF_OP_CALL: return pcf_screen_call(s, in->args[0], in);
    case PCF_OP_CALL_POINTER: return pcf_screen_call(s, pcf_screened_callee(s, ARG(0)), in);
    case PCF_OP_CALL_CIRCUIT: return unknown_fact(pcf_let_go_of_arguments(s, in));
    case PCF_OP_ASSERT: pcf_screen_assertion(s, DATA(0)); break;
    case PCF_OP_BOUND: pcf_screen_bound(s, ARG(0), width_of(s, in->args[0]), in->args[1]); break;
    case PCF_OP_ENTER: s->top->loops[in->args[0]] = (turn){.idle_at_entry = s->idle_steps}; break;
    case PCF_OP_HOSTED: return number_fact(s->hosted_depth > 0, 0);
    case PCF_OP_FORMAT:
        if (!is_number(ARG(0))) pcf_sketch_forget(memory, ARG(0), 0);
        return unknown_fact(0);
    case PCF_OP_SHUFFLE:
        pcf_sketch_forget(memory, ARG(0), FROM_BOTH);
        return number_fact(1, FROM_BOTH);
    case PCF_OP_MATCH: // joint work, though the library would first sort each table
        s->has_stopped |= s->task->is_brief;
        break;
    case PCF_OP_WORKERS:
    case PCF_OP_FORK: return number_fact(1, 0);
    default:
        if (in->opcode > PCF_OP_FTOI) break;
        return compute(s, in, width);
    }
    return number_fact(0, 0);
#undef ARG
#undef DATA
}
