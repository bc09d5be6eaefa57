// The places that one store reaches over the iterations of some nested loops.
#ifndef PCF_INTERPRETER_RUN_SWEEP_H
#define PCF_INTERPRETER_RUN_SWEEP_H

#include "interpreter/memory/objects.h"

enum { MOST_SWEEP_AXES = 4 };

typedef struct axis {
    int64_t stride, count;
    uint64_t gain; // of a public number that is stored, from one place to the next
} axis;

typedef struct sweep {
    listed_object object;
    int64_t at;    // the lowest
    uint64_t gain; // there, over some model
    uint32_t width, rank;
    axis axes[MOST_SWEEP_AXES]; // with positive strides, the longest first
} sweep;

// Repeats all its places along one more axis, for which it has room. The stride may be negative.
void pcf_extend_sweep(sweep *s, axis more);

// The highest, and the gain there.
int64_t pcf_last_place(const sweep *s);
uint64_t pcf_last_gain(const sweep *s);

typedef void place_visitor(machine *m, void *context, uint32_t at, uint64_t gain);

// Those from `from` up to `to`.
void pcf_visit_places(machine *m, const sweep *s, int64_t from, int64_t to, place_visitor *visit,
                      void *context);

// Whether it has one from `from` up to `to`. `gain` may be null, or gets that of one such.
bool pcf_has_place(const sweep *s, int64_t from, int64_t to, uint64_t *gain);

#endif
