// Checks the blocks and instructions of one function. A register is safe to read even if nothing
// has assigned it, so there is no data flow to check.
#include "pcf/shape.h"
#include "pcf/verifier.h"

#include <inttypes.h>

// One instruction under inspection.
typedef struct subject {
    const pcf_verifier *verifier;
    const pcf_function *function;
    uint32_t block;
    const pcf_instruction *instruction;
    const char *mnemonic;
    uint32_t shared_width; // of the = and F of its shape, once one has been seen
} subject;

static uint32_t operand_width(const subject *s, pcf_operand operand) {
    const pcf_program *program = s->verifier->program;
    uint32_t index = pcf_operand_index(operand);
    if (pcf_operand_is_constant(operand))
        pcf_verify_index(s->verifier, "constant", index, program->constant_count);
    else
        pcf_verify_index(s->verifier, "register", index, s->function->register_count);
    return pcf_operand_width(program, s->function, operand);
}

static void check_letter(subject *s, const char *what, char letter, uint32_t width) {
    uint32_t wanted = pcf_shape_width(letter);
    if (letter == '=' || letter == 'F') {
        if (s->shared_width == 0) s->shared_width = width;
        wanted = s->shared_width;
    }
    if (wanted != 0 && width != wanted)
        pcf_verifier_fail(s->verifier, "%s of %s has width %u, not %u", what, s->mnemonic, width,
                          wanted);
    if ((letter == 'f' || letter == 'F') && width != 32 && width != 64)
        pcf_verifier_fail(s->verifier, "%s of %s has width %u, not 32 or 64", what, s->mnemonic,
                          width);
    if (letter == 'n' && width > 64)
        pcf_verifier_fail(s->verifier, "%s of %s has width %u, more than 64", what, s->mnemonic,
                          width);
}

// Returns the result's width, or 0 if there is none.
static uint32_t check_result(subject *s) {
    char letter = pcf_shape_of(s->instruction->opcode).result;
    uint32_t result = s->instruction->result;
    if (result == PCF_NONE) {
        if (letter == '-' || letter == '?') return 0;
        pcf_verifier_fail(s->verifier, "%s needs a result", s->mnemonic);
    }
    if (letter == '-') pcf_verifier_fail(s->verifier, "%s has no result", s->mnemonic);
    pcf_verify_index(s->verifier, "register", result, s->function->register_count);
    check_letter(s, "the result", letter, s->function->register_widths[result]);
    return s->function->register_widths[result];
}

static void check_target(const subject *s, uint32_t target) {
    pcf_verify_index(s->verifier, "block", target, s->function->block_count);
    bool repeats = s->instruction->opcode == PCF_OP_REPEAT;
    if (repeats != (target <= s->block))
        pcf_verifier_fail(s->verifier, "%s must go %s", s->mnemonic, repeats ? "back" : "forward");
}

static void check_args(subject *s) {
    static const char *const names[PCF_MAX_ARGS] = {"operand a", "operand b", "operand c",
                                                    "operand d", "operand e"};
    pcf_opcode opcode = s->instruction->opcode;
    pcf_width_shape shape = pcf_shape_of(opcode);
    for (uint32_t i = 0; i < PCF_MAX_ARGS && i < pcf_opcode_arg_count(opcode); i++) {
        uint32_t arg = s->instruction->args[i];
        char kind = pcf_opcodes[opcode].arguments[i];
        if (kind == 'v') check_letter(s, names[i], shape.args[i], operand_width(s, arg));
        if (kind == 'b') check_target(s, arg);
        if (kind == 'f')
            pcf_verify_index(s->verifier, "function", arg, s->verifier->program->function_count);
        if (kind == 'c')
            pcf_verify_index(s->verifier, "circuit", arg, s->verifier->program->circuit_count);
    }
}

static void check_list(subject *s) {
    const pcf_program *program = s->verifier->program;
    const pcf_instruction *instruction = s->instruction;
    pcf_opcode opcode = instruction->opcode;
    bool is_free =
        opcode == PCF_OP_PRINT || opcode == PCF_OP_CALL_POINTER || opcode == PCF_OP_CALL_CIRCUIT;
    for (uint32_t i = 0; i < instruction->list_count; i++) {
        uint32_t wanted = pcf_list_width(program, s->function, instruction, i);
        if (!is_free && wanted == 0)
            pcf_verifier_fail(s->verifier, "%s has too many arguments", s->mnemonic);
        uint32_t width = operand_width(s, instruction->list[i]);
        if (opcode == PCF_OP_PRINT) check_letter(s, "an argument", 'n', width);
        if (!is_free && width != wanted)
            pcf_verifier_fail(s->verifier, "argument %u of %s has width %u, not %u", i + 1,
                              s->mnemonic, width, wanted);
    }
    if (pcf_list_width(program, s->function, instruction, instruction->list_count) != 0)
        pcf_verifier_fail(s->verifier, "%s has too few arguments", s->mnemonic);
}

static void check_depth(const subject *s, uint32_t depth, uint32_t least) {
    if (depth < least || depth > PCF_MAX_LOOP_DEPTH)
        pcf_verifier_fail(s->verifier, "the loop depth of %s must be %u to %d, not %u", s->mnemonic,
                          least, PCF_MAX_LOOP_DEPTH, depth);
}

static void check_circuit_call(const subject *s, uint32_t result_width) {
    const pcf_gate_list *circuit = &s->verifier->program->circuits[s->instruction->args[0]];
    uint64_t bits = 0;
    for (uint32_t i = 0; i < s->instruction->list_count; i++)
        bits += operand_width(s, s->instruction->list[i]);
    if (bits != circuit->input_count)
        pcf_verifier_fail(s->verifier, "the arguments of %s have %" PRIu64 " bits, not %u",
                          s->mnemonic, bits, circuit->input_count);
    if (result_width != circuit->output_count)
        pcf_verifier_fail(s->verifier, "the result of %s has width %u, not %u", s->mnemonic,
                          result_width, circuit->output_count);
}

// The parts of a width rule that its shape cannot say.
static void check_rule(const subject *s, uint32_t result_width) {
    const uint32_t *args = s->instruction->args;
    const char *broken = NULL;
    switch (pcf_opcodes[s->instruction->opcode].widths) {
    case PCF_WIDTHS_NARROW:
        if (result_width >= operand_width(s, args[0])) broken = "be narrower than its operand";
        break;
    case PCF_WIDTHS_WIDEN:
        if (result_width <= operand_width(s, args[0])) broken = "be wider than its operand";
        break;
    case PCF_WIDTHS_FLOAT_RESIZE:
        if (result_width == operand_width(s, args[0])) broken = "differ in width from its operand";
        break;
    case PCF_WIDTHS_CALL:
        if (result_width != s->verifier->program->functions[args[0]].result_width)
            broken = "be as the callee declares";
        break;
    case PCF_WIDTHS_CIRCUIT: check_circuit_call(s, result_width); break;
    case PCF_WIDTHS_LOOP: check_depth(s, args[0], 1); break;
    case PCF_WIDTHS_BOUND: check_depth(s, args[1], 0); break;
    case PCF_WIDTHS_REPEAT: check_depth(s, args[1], 1); break;
    case PCF_WIDTHS_RETURN:
        if (s->block + 1 != s->function->block_count)
            pcf_verifier_fail(s->verifier, "only the last block may return");
        break;
    default: break;
    }
    if (broken) pcf_verifier_fail(s->verifier, "the result of %s must %s", s->mnemonic, broken);
}

static void check_demand(const subject *s, uint32_t result_width) {
    const pcf_program *program = s->verifier->program;
    pcf_opcode opcode = s->instruction->opcode;
    uint32_t demand = s->instruction->demand;
    if (demand == PCF_NONE) return;
    if (result_width == 0 || opcode == PCF_OP_CALL || opcode == PCF_OP_CALL_POINTER ||
        opcode == PCF_OP_REVEAL)
        pcf_verifier_fail(s->verifier, "%s takes no demand", s->mnemonic);
    pcf_verify_index(s->verifier, "constant", demand, program->constant_count);
    if (program->constants[demand].width != result_width)
        pcf_verifier_fail(s->verifier, "the demand has width %u, not %u",
                          program->constants[demand].width, result_width);
}

static void check_flags(const subject *s) {
    pcf_opcode opcode = s->instruction->opcode;
    uint32_t flags = s->instruction->flags;
    pcf_verify_index(s->verifier, "set of flags", flags, PCF_ALL_FLAGS + 1);
    if (opcode == PCF_OP_FTOI) return;
    if (flags & PCF_FLAG_SIGNED)
        pcf_verifier_fail(s->verifier, "only ftoi can be flagged as signed");
    if (flags & PCF_FLAG_WARNS && opcode > PCF_OP_MUL && opcode != PCF_OP_SDIV &&
        opcode != PCF_OP_SREM)
        pcf_verifier_fail(s->verifier, "%s has no overflow to warn of", s->mnemonic);
}

static void check_instruction(subject *s, bool is_last) {
    const pcf_instruction *instruction = s->instruction;
    pcf_verify_index(s->verifier, "opcode", instruction->opcode, PCF_OPCODE_COUNT);
    s->mnemonic = pcf_opcodes[instruction->opcode].mnemonic;
    if (is_last != pcf_opcode_ends_block(instruction->opcode))
        pcf_verifier_fail(s->verifier,
                          is_last ? "a block cannot end in %s" : "%s must end its block",
                          s->mnemonic);
    uint32_t result_width = check_result(s);
    check_args(s);
    check_list(s);
    check_rule(s, result_width);
    check_demand(s, result_width);
    check_flags(s);
    if (instruction->location != PCF_NONE)
        pcf_verify_index(s->verifier, "location", instruction->location,
                         s->verifier->program->location_count);
}

static void check_blocks(pcf_verifier *verifier, uint32_t index) {
    const pcf_function *function = &verifier->program->functions[index];
    if (function->block_count == 0) pcf_verifier_fail(verifier, "a function needs a block");
    // For each register, the latest block that has it as a parameter. The first block has none.
    uint32_t *users = pcf_task_allocate(verifier->task, function->register_count, sizeof *users);
    for (uint32_t b = 0; b < function->block_count; b++) {
        verifier->place = (pcf_place){PCF_PART_BLOCK, index, b};
        const pcf_block *block = &function->blocks[b];
        if (b == 0 && block->first_instruction != 0)
            pcf_verifier_fail(verifier, "the first block must start at the first instruction");
        if (b == 0 && block->parameter_count != 0)
            pcf_verifier_fail(verifier, "the first block cannot have parameters");
        if (block->first_instruction >= pcf_block_end(function, b))
            pcf_verifier_fail(verifier, "a block needs an instruction");
        for (uint32_t i = 0; i < block->parameter_count; i++) {
            uint32_t parameter = block->parameters[i];
            pcf_verify_index(verifier, "register", parameter, function->register_count);
            if (users[parameter] == b)
                pcf_verifier_fail(verifier, "a register is a parameter of this block twice");
            users[parameter] = b;
        }
    }
}

void pcf_verify_code(pcf_verifier *verifier, uint32_t function) {
    check_blocks(verifier, function);
    const pcf_function *code = &verifier->program->functions[function];
    for (uint32_t b = 0; b < code->block_count; b++) {
        uint32_t end = pcf_block_end(code, b);
        for (uint32_t i = code->blocks[b].first_instruction; i < end; i++) {
            verifier->place = (pcf_place){PCF_PART_INSTRUCTION, function, i};
            subject s = {verifier, code, b, &code->instructions[i], NULL, 0};
            check_instruction(&s, i + 1 == end);
        }
    }
}
