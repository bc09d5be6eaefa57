// Runs a program in the clear on what one party has, to find the asserts that its inputs fail.
#ifndef PCF_INTERPRETER_SCREENING_SCREENING_H
#define PCF_INTERPRETER_SCREENING_SCREENING_H

#include "interpreter/base/settings.h"
#include "libpcf/status.h"
#include "pcf/program.h"

typedef struct screened_parameter {
    const uint8_t *image; // null unless this party has it
    size_t size;
    bool has_size;
} screened_parameter;

// What has been found of the asserts at a location.
enum { ASSERT_HELD = 1, ASSERT_UNDECIDED = 2 };

typedef struct pcf_screening {
    const pcf_program *program;
    pcf_parties here;
    const screened_parameter *parameters;
    pcf_limits limits;
    // It stops at the first joint work, or after work in proportion to the size of the inputs.
    bool is_brief;
    // No secret decides a path or a place, even by failing, so the peer may see its time.
    bool is_even;
    uint8_t *findings; // for each location, and one more for those with none
} pcf_screening;

// PCF_PROGRAM_FAULT, with the line, at the first assert or pcf_bound that fails whatever the
// unknown inputs are.
PCF_MUST_CHECK pcf_status pcf_screen(const pcf_screening *task, pcf_error *error);

// Whether the program has an assert or a pcf_bound.
bool pcf_has_checks(const pcf_program *program);

#endif
