// Room for secret bytes, which grows and is wiped.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_ROOM_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_ROOM_H

#include "libpcf/status.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Zeroed, it is empty.
typedef struct pcf_room {
    void *bytes;
    size_t size;
} pcf_room;

// Keeps what it holds. New bytes are zero.
PCF_MUST_CHECK pcf_status pcf_room_reserve(pcf_room *room, size_t size, pcf_error *error);
void pcf_room_free(pcf_room *room);

// The same, for a list that grows a little at a time.
static inline pcf_status pcf_room_extend(pcf_room *room, size_t size, pcf_error *error) {
    return size <= room->size ? PCF_OK : pcf_room_reserve(room, size + size / 2, error);
}

#ifdef __cplusplus
}
#endif
#endif
