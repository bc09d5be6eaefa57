// What the trace needs of floats.c.
#ifndef PCF_INTERPRETER_FLOATS_H
#define PCF_INTERPRETER_FLOATS_H

#include <stdbool.h>
#include <stdint.h>

// Whether an integer of `width` bits can hold the float, once its fraction is gone.
bool pcf_float_fits(uint64_t word, uint32_t float_width, uint32_t width, bool is_signed);

#endif
