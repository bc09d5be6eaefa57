// What the making of a dividend tells of its quotient.
#ifndef PCF_INTERPRETER_VALUES_QUOTIENT_LENGTH_H
#define PCF_INTERPRETER_VALUES_QUOTIENT_LENGTH_H

#include "interpreter/values/value.h"

// A k for which |dividend| < |divisor| * 2^k, unless the divisor is 0. Ask before the dividend is
// reduced, since that loses its terms.
uint32_t pcf_quotient_length(const machine *m, const value *dividend, const value *divisor);

#endif
