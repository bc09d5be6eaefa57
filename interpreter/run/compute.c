// The general form of each instruction: it reads the operands at the signedness that the opcode
// asks for, makes the checks, and picks the operation.
#include "interpreter/run/compute.h"

#include "interpreter/io/outputs.h"
#include "interpreter/io/random.h"
#include "interpreter/memory/access.h"
#include "interpreter/memory/allocations.h"
#include "interpreter/memory/pointer_numbers.h"
#include "interpreter/memory/pointer_steps.h"
#include "interpreter/rows/join.h"
#include "interpreter/rows/shuffle.h"
#include "interpreter/run/circuit.h"
#include "interpreter/run/machine.h"
#include "interpreter/run/print.h"
#include "interpreter/run/sorting.h"
#include "interpreter/run/workers.h"
#include "interpreter/values/divide.h"
#include "interpreter/values/floats.h"
#include "interpreter/values/multiply.h"
#include "interpreter/values/select.h"
#include "interpreter/values/sum.h"
#include "interpreter/wires/tally.h"

#include <inttypes.h>
#include <stdio.h>

#define COMPUTATION(name)                                                                          \
    static datum name(machine *m, const instruction *in __attribute__((unused)), datum a,          \
                      datum b __attribute__((unused)))

// Arithmetic

static inline value *low_bits(machine *m, const instruction *in, datum d) {
    return as_either(m, d, in->demand.width);
}

static inline datum result_of(machine *m, const instruction *in, value *v) {
    return datum_of(as_either(m, value_datum(v), in->result_width), in->result_width);
}

// Only a result whose top is demanded can be a pointer, but any part of a difference will do.
static bool works_on_pointers(machine *m, const instruction *in, datum a, datum b, datum *result) {
    if (!is_pointer(a) && !is_pointer(b)) return false;
    return (in->demand.width == 64 || (is_pointer(a) && is_pointer(b))) &&
           pcf_pointer_arithmetic(m, in->source->opcode, a, b, result);
}

COMPUTATION(add_or_subtract) {
    int64_t scale = in->source->opcode == PCF_OP_ADD ? 1 : -1;
    datum result;
    if (works_on_pointers(m, in, a, b, &result)) return result;
    value *x = low_bits(m, in, a), *y = low_bits(m, in, b);
    return result_of(m, in, pcf_sum(m, x, 1, y, scale, in->demand.width));
}

COMPUTATION(multiply) {
    value *x = low_bits(m, in, a), *y = low_bits(m, in, b);
    return result_of(m, in, pcf_multiply(m, x, y, in->demand.width));
}

COMPUTATION(divide) {
    pcf_opcode opcode = in->source->opcode;
    reading as = opcode == PCF_OP_SDIV || opcode == PCF_OP_SREM ? AS_SIGNED : AS_UNSIGNED;
    value *x = read_as(m, a, in->width, as), *y = reduce(m, read_as(m, b, in->width, as));
    if (range_width(y->range) == 0) pcf_fault(m, "division by zero; test the divisor first");
    value *result = pcf_divide(m, x, y, opcode == PCF_OP_UREM || opcode == PCF_OP_SREM);
    pcf_add_fault(m, pcf_equal(m, value_datum(y), word_datum(0), in->width));
    return result_of(m, in, result);
}

COMPUTATION(exclusive_or) {
    datum result;
    if (works_on_pointers(m, in, a, b, &result)) return result;
    value *x = low_bits(m, in, a), *y = low_bits(m, in, b);
    return datum_of(pcf_exclusive_or(m, x, y, in->demand.width), in->result_width);
}

COMPUTATION(and_or) {
    datum result;
    if (works_on_pointers(m, in, a, b, &result)) return result;
    value *x = demanded(m, &in->demand, a), *y = demanded(m, &in->demand, b);
    return result_of(m, in, pcf_bitwise(m, in->source->opcode, x, y, in->demand.width));
}

// x86-64 looks at five bits of a count, or at as many as a wider operand needs.
static uint32_t counted_bits(uint32_t width) {
    return bit_length(MAX(width, 32) - 1);
}

COMPUTATION(shift) {
    bool is_left = in->source->opcode == PCF_OP_SHL;
    uint32_t width = in->demand.width;
    value *places = reduce(m, as_unsigned(m, b, in->width));
    value *v = is_left ? low_bits(m, in, a)
                       : read_as(m, a, in->width,
                                 in->source->opcode == PCF_OP_ASHR ? AS_SIGNED : AS_UNSIGNED);
    bool is_oversized = !is_bounded(places->range) || places->range.low >= in->width;
    if (places->is_public && is_oversized && !is_under_secret(m))
        pcf_fault(m,
                  "a shift of %" PRIu32 " bits needs a count from 0 to %" PRIu32 ", not %" PRId64,
                  in->width, in->width - 1,
                  sign_extend(pcf_public_word(places), in->width == 32 ? 32 : 64));
    places = as_unsigned(m, value_datum(places), counted_bits(in->width));
    if (!places->is_public)
        return result_of(m, in,
                         is_left ? pcf_secret_shift_left(m, v, places, width)
                                 : pcf_secret_shift_right(m, v, places, width));
    uint32_t count = (uint32_t)places->range.low;
    return result_of(m, in,
                     is_left ? pcf_public_shift_left(m, v, count, width)
                             : pcf_public_shift_right(m, v, count));
}

COMPUTATION(rotate) {
    return pcf_rotate(m, a, as_unsigned(m, b, in->width), in->source->opcode == PCF_OP_ROTL,
                      in->width);
}

COMPUTATION(count_ones) {
    return result_of(m, in, pcf_popcount(m, as_unsigned(m, a, in->width)));
}

COMPUTATION(count_zeros) {
    return result_of(m, in, pcf_count_zeros(m, a, in->source->opcode == PCF_OP_CLZ, in->width));
}

COMPUTATION(equal) {
    return pcf_flag(m, pcf_equal(m, a, b, in->width) ^ (in->source->opcode == PCF_OP_NE));
}

COMPUTATION(less) {
    return pcf_flag(m, pcf_less(m, a, b, in->source->opcode == PCF_OP_SLT, in->width));
}

COMPUTATION(at_most) {
    return pcf_flag(m, pcf_less(m, b, a, in->source->opcode == PCF_OP_SLE, in->width) ^ 1);
}

COMPUTATION(choose) {
    pcf_bit bit = pcf_bit_of(m, a);
    datum if_clear = m->places[in->args[2]];
    if (pcf_bit_is_public(bit)) return bit ? b : if_clear;
    count_visit(m);
    count_multiplexer(m);
    bool keeps_pointer = in->demand.width == 64 && (is_pointer(b) || is_pointer(if_clear));
    if (!in->demand.bits || keeps_pointer || !uses(m, PCF_FOLDING))
        return pcf_select(m, bit, b, if_clear, in->width);
    value *x = demanded(m, &in->demand, b), *y = demanded(m, &in->demand, if_clear);
    return datum_of(pcf_select_values(m, bit, x, y, in->demand.width), in->width);
}

COMPUTATION(cast) {
    return datum_of(read_as(m, a, MIN(in->width, in->demand.width), cast_reading(in)),
                    in->result_width);
}

COMPUTATION(floating) {
    return pcf_float(m, in->source->opcode, a, b, in->width, in->result_width,
                     in->source->flags & PCF_FLAG_SIGNED);
}

static datum call_circuit(machine *m, const instruction *in, datum a __attribute__((unused)),
                          datum b __attribute__((unused))) {
    return pcf_call_circuit(m, in);
}

// Memory and checks

static uint64_t public_length(machine *m, datum length) {
    uint64_t bytes =
        pcf_require_public(m, length, "the length given to memcpy, memmove, memset or pcf_random");
    if (is_under_secret(m)) m->secret_steps += MIN(bytes, PCF_MAX_OBJECT_BYTES) / sizeof(uint64_t);
    return bytes;
}

static uint64_t public_size(machine *m, datum size) {
    return pcf_require_public(m, size, "the size of an array or an allocation");
}

COMPUTATION(index_pointer) {
    uint64_t stride =
        pcf_require_public(m, m->places[in->args[2]], "the size of an array's element");
    uint64_t count = in->args[3] != 0 ? in->args[3] : UINT64_MAX;
    if (in->source->opcode == PCF_OP_ELEMENT)
        count = stride != 0 ? public_size(m, m->places[in->args[3]]) / stride : UINT64_MAX;
    return pcf_pointer_index(m, a, as_signed(m, b, in->width), (int64_t)stride, count,
                             in->source->opcode == PCF_OP_ELEMENT && in->args[4] != 0);
}

COMPUTATION(enter_member) {
    return pcf_pointer_member(m, a, public_size(m, b), in->args[2] != 0);
}

COMPUTATION(enter_row) {
    return pcf_pointer_row(m, a, public_size(m, b));
}

COMPUTATION(leave_member) {
    uint64_t longest = public_size(m, b);
    return pcf_pointer_enclosing(m, a, longest, public_size(m, m->places[in->args[2]]));
}

COMPUTATION(load) {
    reach source;
    if (in->is_update && !is_word(a) && !checks_of(m)->is_tracing) return word_datum(0);
    if (!pcf_reach(m, a, in->args[1], bytes_for(in->result_width), false, &source))
        return word_datum(0);
    return pcf_read_at(m, &source, 0, in->result_width, in->demand.bits ? &in->demand : NULL);
}

COMPUTATION(store_datum) {
    datum stored = m->places[in->args[2]];
    reach destination;
    if (!pcf_reach(m, a, in->args[1], bytes_for(in->width), true, &destination))
        return word_datum(0);
    if (in->is_update && !is_word(a) && !checks_of(m)->is_tracing)
        pcf_add_at(m, &destination, stored, in->width);
    else
        pcf_write_at(m, &destination, 0, stored, in->width);
    return word_datum(0);
}

COMPUTATION(copy) {
    pcf_copy(m, a, b, public_length(m, m->places[in->args[2]]));
    return word_datum(0);
}

COMPUTATION(fill) {
    uint64_t size = public_length(m, m->places[in->args[2]]);
    reach destination;
    if (size > 0 && pcf_reach(m, a, 0, size, true, &destination))
        pcf_fill(m, &destination, b, (uint32_t)size);
    return word_datum(0);
}

COMPUTATION(fill_randomly) {
    if (m->caller) pcf_fault(m, "a function that runs on one host cannot use pcf_random");
    pcf_fill_random(m, a, public_length(m, b));
    return word_datum(0);
}

COMPUTATION(allocate) {
    uint64_t size = public_size(m, a);
    return pcf_allocate_object(m, in->source->opcode == PCF_OP_ALLOCA ? OBJECT_STACK : OBJECT_HEAP,
                               size, size, in->source->location);
}

COMPUTATION(reallocate) {
    return pcf_reallocate(m, a, public_size(m, b), in->source->location);
}

// A waiting path may still need what is older than its arrival.
COMPUTATION(release_stack) {
    if (!a.value)
        pcf_release_stack(m, MAX(a.word, top_frame(m)->stack_base),
                          checks_of(m)->conditions.newest_arrival);
    return word_datum(0);
}

COMPUTATION(free_object) {
    pcf_free(m, a);
    return word_datum(0);
}

COMPUTATION(extent) {
    return word_datum(pcf_pointer_extent(m, a));
}

COMPUTATION(span) {
    return word_datum(pcf_pointer_span(m, a, b));
}

COMPUTATION(room) {
    return datum_of(pcf_pointer_room(m, a), 64);
}

COMPUTATION(most) {
    const value *v = as_unsigned(m, a, 64);
    if (v->is_public) return word_datum(pcf_public_word(v));
    return word_datum(is_bounded(v->range) ? (uint64_t)v->range.high : UINT64_MAX);
}

COMPUTATION(check_assertion) {
    pcf_bit holds = pcf_bit_on_path(m, pcf_bit_of(m, a));
    if (holds == 0)
        pcf_fail_check(m, "assertion failed");
    else if (in->source->flags & PCF_FLAG_CANNOT_FAULT)
        pcf_add_independent_failure(m, holds ^ 1);
    else
        pcf_add_failure(m, holds ^ 1);
    return word_datum(0);
}

static void copy_constant_text(machine *m, datum address, char *text, size_t size) {
    uint32_t offset = 0;
    const object *o = plainly_reached(m, address, 0, 1, &offset);
    if (o && o->kind == OBJECT_CONSTANT)
        (void)snprintf(text, size, "%.*s", (int)(o->size - offset), (char *)o->bytes + offset);
}

COMPUTATION(check) {
    pcf_bit holds = pcf_bit_of(m, a);
    if (holds != 0) {
        pcf_add_fault(m, holds ^ 1);
        return word_datum(0);
    }
    char problem[128] = "a check failed";
    copy_constant_text(m, b, problem, sizeof problem);
    pcf_fault(m, "%s", problem);
    return word_datum(0);
}

COMPUTATION(require_public) {
    const value *v = a.value ? reduce(m, as_unsigned(m, a, 64)) : NULL;
    if (!v || v->is_public) return word_datum(0);
    char problem[128] = "a value must be public", mend[128] = "work it out from public inputs";
    copy_constant_text(m, b, problem, sizeof problem);
    copy_constant_text(m, m->places[in->args[2]], mend, sizeof mend);
    pcf_refuse_secret(m, pcf_origin_of(m, v->bits, v->range.count), problem, mend);
}

COMPUTATION(reveal) {
    if (m->caller) pcf_fault(m, "a function that runs on one host cannot use pcf_reveal");
    return pcf_reveal(m, a, in->width);
}

COMPUTATION(print) {
    if (checks_of(m)->is_tracing) pcf_print(m, in, a);
    return word_datum(0);
}

COMPUTATION(format) {
    uint64_t size = pcf_require_public(m, b, "the size given to snprintf");
    uint64_t length = pcf_format_text(m, a, size, m->places[in->args[2]], m->places[in->args[3]]);
    if (is_under_secret(m)) m->secret_steps += length;
    return word_datum(length);
}

// Rows

static datum rearrange(machine *m, const instruction *in, datum a, datum b) {
    if (in->source->opcode == PCF_OP_SHUFFLE)
        return word_datum(pcf_shuffle_rows(m, a, b, m->places[in->args[2]]));
    datum operands[PCF_MAX_ARGS];
    for (size_t i = 0; i < PCF_MAX_ARGS; i++) operands[i] = m->places[in->args[i]];
    return word_datum(in->source->opcode == PCF_OP_SORT ? pcf_sort_rows(m, operands)
                                                        : pcf_match_rows(m, operands));
}

// The trace's observer reads these: they change nothing.
static datum pass_over(machine *m __attribute__((unused)),
                       const instruction *in __attribute__((unused)),
                       datum a __attribute__((unused)), datum b __attribute__((unused))) {
    return word_datum(0);
}

// clang-format off
static computation *const computations[PCF_OPCODE_COUNT] = {
    [PCF_OP_ADD] = add_or_subtract, [PCF_OP_SUB] = add_or_subtract, [PCF_OP_MUL] = multiply,
    [PCF_OP_UDIV] = divide, [PCF_OP_SDIV] = divide, [PCF_OP_UREM] = divide, [PCF_OP_SREM] = divide,
    [PCF_OP_AND] = and_or, [PCF_OP_OR] = and_or, [PCF_OP_XOR] = exclusive_or,
    [PCF_OP_SHL] = shift, [PCF_OP_LSHR] = shift, [PCF_OP_ASHR] = shift,
    [PCF_OP_ROTL] = rotate, [PCF_OP_ROTR] = rotate,
    [PCF_OP_POPCOUNT] = count_ones, [PCF_OP_CLZ] = count_zeros, [PCF_OP_CTZ] = count_zeros,
    [PCF_OP_EQ] = equal, [PCF_OP_NE] = equal, [PCF_OP_ULT] = less, [PCF_OP_SLT] = less,
    [PCF_OP_ULE] = at_most, [PCF_OP_SLE] = at_most, [PCF_OP_SELECT] = choose,
    [PCF_OP_TRUNC] = cast, [PCF_OP_ZEXT] = cast, [PCF_OP_SEXT] = cast,
    [PCF_OP_FADD] = floating, [PCF_OP_FSUB] = floating, [PCF_OP_FMUL] = floating,
    [PCF_OP_FDIV] = floating, [PCF_OP_FSQRT] = floating, [PCF_OP_FEQ] = floating,
    [PCF_OP_FLT] = floating, [PCF_OP_FLE] = floating, [PCF_OP_FUNORDERED] = floating,
    [PCF_OP_FRESIZE] = floating, [PCF_OP_UTOF] = floating, [PCF_OP_STOF] = floating,
    [PCF_OP_FTOI] = floating, [PCF_OP_CALL_CIRCUIT] = call_circuit,
    [PCF_OP_INDEX] = index_pointer, [PCF_OP_LOAD] = load, [PCF_OP_STORE] = store_datum,
    [PCF_OP_COPY] = copy, [PCF_OP_FILL] = fill, [PCF_OP_RANDOM] = fill_randomly,
    [PCF_OP_ALLOCA] = allocate, [PCF_OP_MALLOC] = allocate, [PCF_OP_EXTENT] = extent,
    [PCF_OP_STACK_RELEASE] = release_stack, [PCF_OP_FREE] = free_object,
    [PCF_OP_ASSERT] = check_assertion, [PCF_OP_REVEAL] = reveal, [PCF_OP_PRINT] = print,
    [PCF_OP_REQUIRE_PUBLIC] = require_public, [PCF_OP_CHECK] = check,
    [PCF_OP_ELEMENT] = index_pointer, [PCF_OP_MEMBER] = enter_member, [PCF_OP_ROW] = enter_row,
    [PCF_OP_ENCLOSING] = leave_member, [PCF_OP_ROOM] = room, [PCF_OP_MOST] = most,
    [PCF_OP_REALLOC] = reallocate, [PCF_OP_SPAN] = span, [PCF_OP_FORMAT] = format,
    [PCF_OP_SORT] = rearrange, [PCF_OP_SHUFFLE] = rearrange, [PCF_OP_MATCH] = rearrange,
    [PCF_OP_WORKERS] = pcf_direct_workers, [PCF_OP_FORK] = pcf_direct_workers,
    [PCF_OP_GATHER] = pcf_direct_workers, [PCF_OP_JOIN] = pcf_direct_workers,
    [PCF_OP_ITERATION] = pass_over, [PCF_OP_VARIABLE] = pass_over, [PCF_OP_PRIVATE] = pass_over,
    [PCF_OP_UNDIVIDED] = pass_over, [PCF_OP_REDUCED] = pcf_check_reduction,
};
// clang-format on

static bool is_secret(datum d) {
    return d.value && !d.value->is_public;
}

// Shifts by public counts only move wires, folding or not.
COMPUTATION(without_folding) {
    pcf_opcode opcode = in->source->opcode;
    bool moves_wires = opcode >= PCF_OP_SHL && opcode <= PCF_OP_ROTR;
    if ((is_secret(b) || (is_secret(a) && !moves_wires)) && !is_pointer(a) && !is_pointer(b)) {
        a = pcf_unfolded(m, a, in->width);
        b = pcf_unfolded(m, b, in->width);
    }
    return computations[opcode](m, in, a, b);
}

// Both runs of a simulation, which tell memory of the instruction that it works for.
COMPUTATION(simulated) {
    store *all = store_of(m);
    bool *is_confined = was_confined(m, top_frame(m)->code, in);
    all->was_confined = checks_of(m)->is_tracing ? NULL : is_confined;
    all->acts_as_secret =
        checks_of(m)->is_tracing && checks_of(m)->simulation->has_faulted && *is_confined;
    datum result = computations[in->source->opcode](m, in, a, b);
    all->was_confined = NULL;
    all->acts_as_secret = false;
    return result;
}

computation *pcf_computation(const machine *m, pcf_opcode opcode) {
    if (checks_of(m)->simulation && computations[opcode]) return simulated;
    bool is_arithmetic = opcode < PCF_OP_SELECT || computations[opcode] == floating;
    return is_arithmetic && !uses(m, PCF_FOLDING) ? without_folding : computations[opcode];
}
