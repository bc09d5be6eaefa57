#include "interpreter/base/heap.h"

#include "interpreter/base/arena.h"
#include "interpreter/base/escape.h"
#include "interpreter/base/wipe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct allocation {
    _Alignas(max_align_t) struct allocation *older;
    struct allocation *newer;
    size_t size;
    bool is_secret;
} allocation;

void pcf_out_of_memory(machine *m) {
    arena_of(m)->heap.is_exhausted = true;
    pcf_refuse_excess(m, "the host has no more memory to give");
}

void pcf_account(machine *m, int64_t bytes) {
    arena_of(m)->heap.bytes += (uint64_t)bytes;
    if (bytes > 0 && arena_of(m)->heap.bytes >> 20 >= arena_of(m)->limits.memory_mib)
        pcf_refuse_excess(
            m, "the program needs more than %" PRIu64 " MiB; --max-memory raises the limit",
            arena_of(m)->limits.memory_mib);
}

void *pcf_allocate(machine *m, size_t size) {
    pcf_account(m, (int64_t)size);
    allocation *block = calloc(1, sizeof *block + size);
    if (!block) pcf_out_of_memory(m);
    block->size = size;
    block->is_secret = arena_of(m)->heap.is_secret;
    block->older = arena_of(m)->heap.newest;
    if (block->older) block->older->newer = block;
    arena_of(m)->heap.newest = block;
    return block + 1;
}

static void *as_secrets(void *block) {
    ((allocation *)block - 1)->is_secret = true;
    return block;
}

void *pcf_allocate_secrets(machine *m, size_t size) {
    return as_secrets(pcf_allocate(m, size));
}

static void free_allocation(allocation *block) {
    if (block->is_secret) wipe(block + 1, block->size);
    free(block);
}

void pcf_deallocate(machine *m, void *block) {
    if (!block) return;
    allocation *header = (allocation *)block - 1;
    if (header->older) header->older->newer = header->newer;
    if (header->newer)
        header->newer->older = header->older;
    else
        arena_of(m)->heap.newest = header->older;
    arena_of(m)->heap.bytes -= header->size;
    free_allocation(header);
}

void *pcf_enlarge(machine *m, void *block, size_t *capacity, size_t needed, size_t item_size) {
    size_t larger = needed > 2 * *capacity ? needed : 2 * *capacity;
    if (larger < 4) larger = 4;
    void *moved = pcf_allocate(m, larger * item_size);
    if (block) memcpy(moved, block, *capacity * item_size);
    pcf_deallocate(m, block);
    *capacity = larger;
    return moved;
}

void *pcf_enlarge_secrets(machine *m, void *block, size_t *capacity, size_t needed,
                          size_t item_size) {
    return as_secrets(pcf_enlarge(m, block, capacity, needed, item_size));
}

void pcf_heap_free(heap *all) {
    while (all->newest) {
        allocation *block = all->newest;
        all->newest = block->older;
        free_allocation(block);
    }
}
