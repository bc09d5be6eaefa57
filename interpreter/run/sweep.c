#include "interpreter/run/sweep.h"

#include "interpreter/base/integers.h"

void pcf_extend_sweep(sweep *s, axis more) {
    assert(s->rank < MOST_SWEEP_AXES && more.stride != 0);
    if (more.stride < 0) {
        s->at += more.stride * (more.count - 1);
        s->gain += more.gain * (uint64_t)(more.count - 1);
        more = (axis){-more.stride, more.count, -more.gain};
    }
    uint32_t i = s->rank++;
    for (; i > 0 && s->axes[i - 1].stride < more.stride; i--) s->axes[i] = s->axes[i - 1];
    s->axes[i] = more;
}

static int64_t span_from(const sweep *s, uint32_t first_axis) {
    int64_t span = 0;
    for (uint32_t i = first_axis; i < s->rank; i++)
        span += s->axes[i].stride * (s->axes[i].count - 1);
    return span;
}

int64_t pcf_last_place(const sweep *s) {
    return s->at + span_from(s, 0);
}

uint64_t pcf_last_gain(const sweep *s) {
    uint64_t gain = s->gain;
    for (uint32_t i = 0; i < s->rank; i++)
        gain += s->axes[i].gain * (uint64_t)(s->axes[i].count - 1);
    return gain;
}

typedef struct walk {
    const sweep *sweep;
    int64_t from, to;
    place_visitor *visit;
    void *context;
} walk;

static void walk_along(machine *m, const walk *w, uint32_t index, int64_t at, uint64_t gain) {
    if (index == w->sweep->rank) {
        if (at >= w->from && at < w->to) w->visit(m, w->context, (uint32_t)at, gain);
        return;
    }
    const axis a = w->sweep->axes[index];
    const int64_t short_by = w->from - at - span_from(w->sweep, index + 1);
    for (int64_t k = short_by > 0 ? (short_by + a.stride - 1) / a.stride : 0;
         k < a.count && at + k * a.stride < w->to; k++)
        walk_along(m, w, index + 1, at + k * a.stride, gain + (uint64_t)k * a.gain);
}

void pcf_visit_places(machine *m, const sweep *s, int64_t from, int64_t to, place_visitor *visit,
                      void *context) {
    walk_along(m, &(walk){s, from, to, visit, context}, 0, s->at, s->gain);
}

typedef struct finding {
    bool is_found;
    uint64_t gain;
} finding;

static void note_place(machine *m, void *context, uint32_t at, uint64_t gain) {
    (void)m, (void)at;
    *(finding *)context = (finding){true, gain};
}

bool pcf_has_place(const sweep *s, int64_t from, int64_t to, uint64_t *gain) {
    finding f = {0};
    if (to > s->at) pcf_visit_places(NULL, s, from, to, note_place, &f);
    if (gain) *gain = f.gain;
    return f.is_found;
}
