// Every allocation of a run. They count toward the memory limit and are freed together at the end,
// so a fault can leave from anywhere. These stop the run rather than return null.
#ifndef PCF_INTERPRETER_BASE_HEAP_H
#define PCF_INTERPRETER_BASE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The state of one run. Only run/ sees all of it: see arena.h.
typedef struct machine machine;

typedef struct heap {
    struct allocation *newest;
    uint64_t bytes;
    bool is_secret;    // all of it
    bool is_exhausted; // the host has refused it more
} heap;

// Zeroed.
void *pcf_allocate(machine *m, size_t size);

// The same for secrets in the clear, which are wiped when they are freed or moved.
void *pcf_allocate_secrets(machine *m, size_t size);

// Null is allowed.
void pcf_deallocate(machine *m, void *block);

// Moves `block` to one with room for `needed` items, and updates `capacity`. New items are zero.
void *pcf_enlarge(machine *m, void *block, size_t *capacity, size_t needed, size_t item_size);

// The same for secrets.
void *pcf_enlarge_secrets(machine *m, void *block, size_t *capacity, size_t needed,
                          size_t item_size);

// Counts memory that is held elsewhere on the run's behalf.
void pcf_account(machine *m, int64_t bytes);

_Noreturn void pcf_out_of_memory(machine *m);

void pcf_heap_free(heap *all);

// A growable array. Its items move when it grows.
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define RESERVE_WITH(enlarge, m, array, needed)                                                    \
    ((needed) > (array).capacity                                                                   \
         ? (void)((array).items = (__typeof__((array).items))enlarge(                              \
                      m, (void *)(array).items, &(array).capacity, needed, sizeof *(array).items)) \
         : (void)0)
#define ARRAY_RESERVE(m, array, needed) RESERVE_WITH(pcf_enlarge, m, array, needed)
#define SECRETS_RESERVE(m, array, needed) RESERVE_WITH(pcf_enlarge_secrets, m, array, needed)

// Adds an item, and gives its address.
#define ARRAY_ADD(m, array)                                                                        \
    (ARRAY_RESERVE(m, array, (array).count + 1), &(array).items[(array).count++])

// Its items are null until it has had one, and nothing may be added to null.
#define ARRAY_END(array) ((array).count > 0 ? (array).items + (array).count : (array).items)

// Keeps the order of the others.
#define ARRAY_REMOVE(array, at)                                                                    \
    ((at) < --(array).count                                                                        \
         ? (void)memmove((void *)((array).items + (at)), (const void *)((array).items + (at) + 1), \
                         ((array).count - (at)) * sizeof *(array).items)                           \
         : (void)0)

#endif
