// Programs to and from the binary and text forms that docs/format.md specifies. On failure these
// return PCF_BAD_INPUT, say where the fault is, and leave nothing to free.
#ifndef PCF_FORMAT_H
#define PCF_FORMAT_H

#include "libpcf/status.h"
#include "pcf/program.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PCF_FORMAT_VERSION = 2 };

// Bytes from malloc, which the caller frees.
typedef struct pcf_bytes {
    uint8_t *data;
    size_t size;
} pcf_bytes;

// Checks every rule of program.h and opcodes.def that does not depend on running the program.
PCF_MUST_CHECK pcf_status pcf_verify(const pcf_program *program, pcf_error *error);

// Both return a verified program that does not refer to the input. A file of any earlier version
// gives a program of the current one.
PCF_MUST_CHECK pcf_status pcf_read(const uint8_t *data, size_t size, pcf_program **program,
                                   pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_assemble(const char *text, size_t size, pcf_program **program,
                                       pcf_error *error);

// Frees a program from pcf_read or pcf_assemble. Null is allowed.
void pcf_program_free(pcf_program *program);

// Both verify the program first. Equal programs give equal bytes.
PCF_MUST_CHECK pcf_status pcf_write(const pcf_program *program, pcf_bytes *out, pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_disassemble(const pcf_program *program, pcf_bytes *out,
                                          pcf_error *error);

#ifdef __cplusplus
}
#endif
#endif
