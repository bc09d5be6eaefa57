// Floats of any IEEE-754 format, so that tiny ones can be tested exhaustively.
#ifndef PCF_INTERPRETER_GADGETS_FLOATS_H
#define PCF_INTERPRETER_GADGETS_FLOATS_H

#include "interpreter/gadgets/gadgets.h"

#ifdef __cplusplus
extern "C" {
#endif

// No wider than binary64, and with a bias of at least fraction_bits + 2, which is at least 4.
typedef struct pcf_float_format {
    uint32_t exponent_bits, fraction_bits;
} pcf_float_format;

// An operand or a result: its width and, if it is a float, its format.
typedef struct pcf_float_type {
    uint32_t width;
    pcf_float_format format;
} pcf_float_type;

// pcf_build_float with the formats spelled out.
void pcf_build_float_in(pcf_builder *builder, pcf_opcode opcode, const pcf_bit *a, const pcf_bit *b,
                        pcf_float_type operand_type, pcf_bit *result, pcf_float_type result_type);

// x86-64 converts a float to 32 or 64 bits, and cuts that down. A float that does not fit those
// gives just their top bit. A wider integer is taken to work alike.
static inline uint32_t pcf_converted_width(uint32_t width, bool is_signed) {
    if (width + !is_signed <= 32) return 32;
    return width < 64 ? 64 : width;
}

// PCF_OP_FTOI with the flag PCF_FLAG_SIGNED.
void pcf_build_float_to_signed(pcf_builder *builder, const pcf_bit *a, uint32_t operand_width,
                               pcf_bit *result, uint32_t result_width);

#ifdef __cplusplus
}
#endif
#endif
