// Opens secrets: pcf_reveal and the outputs, each after the checks.
#ifndef PCF_INTERPRETER_IO_OUTPUTS_H
#define PCF_INTERPRETER_IO_OUTPUTS_H

#include "interpreter/io/layout.h"
#include "interpreter/values/value.h"

datum pcf_reveal(machine *m, datum d, uint32_t width);

// The bytes that an open output's count asks for. Refuses one that is secret or too large.
size_t pcf_open_output_size(machine *m, const pcf_parameter *parameter, uint64_t address);

// Opens every output to its recipients. `has_faulted` is from pcf_open_checks_for.
void pcf_open_outputs(machine *m, placed_parameters all, pcf_bit has_faulted);

// One step of that: those of just these recipients.
void pcf_open_to(machine *m, pcf_parties recipients, placed_parameters all, pcf_bit is_hidden);

// At the end of a trace: stops it unless the first run gave these same outputs.
void pcf_compare_outputs(machine *m, placed_parameters all);

#endif
