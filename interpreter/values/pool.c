// Where values live: slabs of a few sizes, which the wire collector walks in place of tracing.
#include "interpreter/values/pool.h"

enum { SLAB_BYTES = 16384 };

typedef struct slab {
    struct slab *next;
    size_t count, stride;
} slab;

static value *slab_item(slab *s, size_t index) {
    return (value *)((char *)(s + 1) + index * s->stride);
}

value *pcf_add_slab(machine *m, uint32_t size_class) {
    if (size_class >= SIZE_CLASSES) pcf_out_of_memory(m);
    size_t stride = sizeof(value) + size_class_bits(size_class) * sizeof(pcf_bit);
    size_t count = MAX(SLAB_BYTES / stride, 1);
    slab *s = pcf_allocate(m, sizeof *s + count * stride);
    *s = (slab){pool_of(m)->slabs, count, stride};
    pool_of(m)->slabs = s;
    pool_of(m)->capacity += count;
    for (size_t i = 0; i < count; i++) {
        slab_item(s, i)->size_class = (uint8_t)size_class;
        slab_item(s, i)->next_free = i + 1 < count ? slab_item(s, i + 1) : NULL;
    }
    return slab_item(s, 0);
}

void pcf_value_destroy(machine *m, value *v) {
    if (v->kind != VALUE_BITS && operations_of(m, v)->release) operations_of(m, v)->release(m, v);
    v->next_free = pool_of(m)->free[v->size_class];
    pool_of(m)->free[v->size_class] = v;
}

void pcf_mark_bits(machine *m, const value *v) {
    pcf_mark(m, v->bits, v->range.count);
}

void pcf_values_mark(machine *m) {
    for (slab *s = pool_of(m)->slabs; s; s = s->next) {
        for (size_t i = 0; i < s->count; i++) {
            value *v = slab_item(s, i);
            if (v->references > 0 && operations_of(m, v)->mark) operations_of(m, v)->mark(m, v);
        }
    }
}
