#include "interpreter/screening/fact.h"

#include "interpreter/base/word_operations.h"

#include <math.h>
#include <string.h>

static bool is_null(fact f) {
    return is_number(f) && f.word == 0;
}

fact pcf_either_fact(fact a, fact b) {
    a.marks = b.marks = a.marks | b.marks;
    if (same_fact(a, b)) return a;
    fact either = unknown_fact(a.marks);
    if (a.object == b.object) either.object = a.object;
    return either;
}

static double real_of(uint64_t word, uint32_t width) {
    float single = 0;
    double real = 0;
    memcpy(&single, &word, sizeof single);
    memcpy(&real, &word, sizeof real);
    return width == 32 ? single : real;
}

// A double has over twice a float's digits, so rounding the result of an operation twice is exact.
static uint64_t word_of(double real, uint32_t width) {
    if (isnan(real)) return width == 32 ? 0x7fc00000 : UINT64_C(0x7ff8000000000000);
    const float single = (float)real;
    uint64_t word = 0;
    if (width == 32)
        memcpy(&word, &single, sizeof single);
    else
        memcpy(&word, &real, sizeof real);
    return word;
}

static bool compute_real(pcf_opcode opcode, uint64_t a, uint64_t b, uint32_t width, uint32_t to,
                         uint64_t *out) {
    const double x = real_of(a, width), y = real_of(b, width);
    const int64_t whole = sign_extend(a, width);
    switch (opcode) {
    case PCF_OP_FADD: *out = word_of(x + y, to); return true;
    case PCF_OP_FSUB: *out = word_of(x - y, to); return true;
    case PCF_OP_FMUL: *out = word_of(x * y, to); return true;
    case PCF_OP_FDIV: *out = word_of(x / y, to); return true;
    case PCF_OP_FSQRT: *out = word_of(__builtin_sqrt(x), to); return true;
    case PCF_OP_FEQ: *out = x == y; return true;
    case PCF_OP_FLT: *out = x < y; return true;
    case PCF_OP_FLE: *out = x <= y; return true;
    case PCF_OP_FUNORDERED: *out = isnan(x) || isnan(y); return true;
    case PCF_OP_FRESIZE: *out = word_of(x, to); return true;
    case PCF_OP_UTOF: *out = word_of(to == 32 ? (float)a : (double)a, to); return true;
    case PCF_OP_STOF: *out = word_of(to == 32 ? (float)whole : (double)whole, to); return true;
    default: break;
    }
    const double half = (double)(UINT64_C(1) << (to - 1));
    if (!(x >= -half && x < 2 * half)) return false;
    *out = x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x;
    return true;
}

static bool compute_word(pcf_opcode opcode, uint64_t x, uint64_t y, uint32_t width, uint32_t to,
                         uint64_t *out) {
#define CASE(name, applies, result)                                                                \
    case PCF_OP_##name: *out = (applies) ? (uint64_t)(result) : 0; return applies;
    const int64_t sx = sign_extend(x, width), sy = sign_extend(y, width);
    switch (opcode) {
        EACH_OPERATION(CASE)
    case PCF_OP_EQ: *out = x == y; return true;
    case PCF_OP_NE: *out = x != y; return true;
    case PCF_OP_ULT: *out = x < y; return true;
    case PCF_OP_ULE: *out = x <= y; return true;
    case PCF_OP_SLT: *out = sx < sy; return true;
    case PCF_OP_SLE: *out = sx <= sy; return true;
    case PCF_OP_TRUNC:
    case PCF_OP_ZEXT: *out = x; return true;
    case PCF_OP_SEXT: *out = (uint64_t)sx; return true;
    default: return compute_real(opcode, x, y, width, to, out);
    }
#undef CASE
}

// An address itself is not known, but distances within an object are.
static fact compute_on_pointer(pcf_opcode opcode, fact a, fact b, unsigned marks) {
    if (opcode == PCF_OP_ADD && b.object) {
        const fact first = b;
        b = a;
        a = first;
    }
    if ((opcode == PCF_OP_ADD || opcode == PCF_OP_SUB) && !b.object) {
        if (marks & UNKNOWN) return (fact){.object = a.object, .marks = (uint8_t)marks};
        a.word += opcode == PCF_OP_ADD ? b.word : -b.word;
        a.marks = (uint8_t)marks;
        return a;
    }
    if (marks & UNKNOWN) return unknown_fact(marks);
    if ((opcode == PCF_OP_EQ || opcode == PCF_OP_NE) && (is_null(a) || is_null(b)))
        return number_fact(opcode == PCF_OP_NE, marks);
    const int64_t distance = (int64_t)(a.word - b.word);
    if (a.object != b.object) return unknown_fact(marks);
    switch (opcode) {
    case PCF_OP_SUB: return number_fact((uint64_t)distance, marks);
    case PCF_OP_EQ: return number_fact(distance == 0, marks);
    case PCF_OP_NE: return number_fact(distance != 0, marks);
    case PCF_OP_ULT: return number_fact(distance < 0, marks);
    case PCF_OP_ULE: return number_fact(distance <= 0, marks);
    default: return unknown_fact(marks);
    }
}

static bool decides(pcf_opcode opcode, fact f, uint32_t width) {
    return is_number(f) &&
           (opcode == PCF_OP_AND ? f.word == 0 : opcode == PCF_OP_OR && f.word == low_mask(width));
}

fact pcf_compute_fact(pcf_opcode opcode, fact a, fact b, uint32_t width, uint32_t result_width) {
    const unsigned marks = a.marks | b.marks;
    if (width > 64 || result_width > 64) return unknown_fact(marks);
    if (a.object || b.object) return compute_on_pointer(opcode, a, b, marks);
    // So that half of `own && theirs` can fail alone.
    if (marks & UNKNOWN)
        return decides(opcode, a, width) ? a : decides(opcode, b, width) ? b : unknown_fact(marks);
    uint64_t word = 0;
    return compute_word(opcode, a.word, b.word, width, result_width, &word)
               ? number_fact(word & low_mask(result_width), marks)
               : unknown_fact(marks);
}
