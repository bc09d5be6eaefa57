#include "runtime/backends/malicious/room.h"

#include "runtime/base/crypto.h"
#include "runtime/base/failure.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, LARGE_PAGE = 2 << 20 };

// A batch of triples walks megabytes in many places at once, which large pages speed up.
pcf_status pcf_room_reserve(pcf_room *room, size_t size, pcf_error *error) {
    if (size <= room->size) return PCF_OK;
    void *bytes = NULL; // not from realloc, which may leave a copy behind
    if (posix_memalign(&bytes, size < LARGE_PAGE ? CACHE_LINE : LARGE_PAGE, size) != 0)
        return pcf_fail_memory(error);
    if (size >= LARGE_PAGE) (void)madvise(bytes, size, MADV_HUGEPAGE);
    if (room->bytes) memcpy(bytes, room->bytes, room->size);
    memset((uint8_t *)bytes + room->size, 0, size - room->size);
    pcf_room_free(room);
    *room = (pcf_room){bytes, size};
    return PCF_OK;
}

void pcf_room_free(pcf_room *room) {
    pcf_wipe_and_free(room->bytes, room->size);
    *room = (pcf_room){0};
}
