// A backend that holds both parties' bits in the clear, and so protects nothing.
#ifndef PCF_INTERPRETER_WIRES_CLEAR_BACKEND_H
#define PCF_INTERPRETER_WIRES_CLEAR_BACKEND_H

#include "libpcf/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

// If it `recalls`, it keeps every input bit.
PCF_MUST_CHECK pcf_status pcf_clear_backend_new(pcf_backend *backend, bool recalls,
                                                pcf_error *error);
void pcf_clear_backend_free(pcf_backend *backend);

#ifdef __cplusplus
}
#endif
#endif
