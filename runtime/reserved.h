// The room at the end of each struct that the library's callers fill (see libpcf/version.h).
#ifndef PCF_RUNTIME_RESERVED_H
#define PCF_RUNTIME_RESERVED_H

#include "libpcf/status.h"

#include <stddef.h>

// A later release's field may ask for a protection, so it must not be passed over in silence.
PCF_MUST_CHECK static inline pcf_status
pcf_check_reserved_fields(void *const *reserved, size_t count, const char *type, pcf_error *error) {
    for (size_t i = 0; i < count; i++)
        if (reserved[i])
            return pcf_fail(error, PCF_BAD_INPUT,
                            "a %s has a reserved field set: it was not zeroed, or it needs a newer "
                            "release",
                            type);
    return PCF_OK;
}

#define PCF_CHECK_RESERVED(reserved, type, error)                                                  \
    pcf_check_reserved_fields(reserved, sizeof(reserved) / sizeof(void *), type, error)

#endif
