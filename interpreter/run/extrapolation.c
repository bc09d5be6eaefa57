#include "interpreter/run/extrapolation.h"

#include "interpreter/run/steps.h"
#include "interpreter/run/stretch.h"

enum {
    MOST_SIGHTINGS = 1 << 19,
    LEAST_LOOP = 1 << 11, // in instructions
};

typedef enum phase { RESTING, WATCHING_FIRST, WATCHING_SECOND, IN_STRETCH } phase;

typedef struct watched_loop {
    const instruction *repeat;
    uint64_t iterations; // at its last `repeat`
    uint64_t next;       // the iteration at which the phase ends
    phase phase;
    size_t starts[3]; // in the log: of the two iterations, and of what follows them
    // Before them.
    uint64_t newest, lumpy_work;
    uint64_t instructions; // or else as the loop began
    bool is_long;
    stretch stretch;
} watched_loop;

typedef struct extrapolation {
    ARRAY(watched_loop) loops; // as the machine's
    size_t active;             // the rest have ended
    sightings log;
} extrapolation;

static void rest(watched_loop *w, uint64_t iterations) {
    w->phase = RESTING;
    w->next = w->iterations + iterations;
}

static bool is_watching(const watched_loop *w) {
    return w->phase == WATCHING_FIRST || w->phase == WATCHING_SECOND;
}

// The iterations of a stretch are not written down for the loops around it.
static void update_watching(machine *m, extrapolation *x) {
    size_t depth = x->active;
    while (depth > 0 && x->loops.items[depth - 1].phase == RESTING) depth--;
    const watched_loop *innermost = depth > 0 ? &x->loops.items[depth - 1] : NULL;
    m->is_watching = innermost && is_watching(innermost);
    if (!m->is_watching) x->log.count = innermost ? innermost->starts[2] : 0;
}

const instruction *pcf_watch_frame(machine *m, const instruction *in) {
    extrapolation *x = m->extrapolation;
    for (const instruction *next = in; next;) {
        in = next;
        next = m->is_watching ? pcf_watch_step(m, &x->log, in) : in->step(m, m->places, in);
        if (x->log.count < MOST_SIGHTINGS || !m->is_watching) continue;
        for (watched_loop *w = x->loops.items; w < x->loops.items + x->active; w++) {
            if (is_watching(w)) rest(w, w->iterations / 8 + 1);
            w->starts[2] = 0;
        }
        update_watching(m, x);
    }
    return in;
}

static uint32_t width_of_register(machine *m, uint32_t place) {
    return top_frame(m)->code->function->register_widths[place];
}

// Returns where they start.
static size_t sight_parameters(machine *m, sightings *log, const instruction *repeat) {
    const size_t start = log->count;
    for (uint32_t i = 0; i < repeat->edges->count; i++) {
        const uint32_t place = repeat->edges->parameters[i];
        const datum d = m->places[place];
        const sighting kind = {.in = repeat,
                               .width = (uint16_t)MIN(width_of_register(m, place), 64),
                               .role = is_pointer(d) && !is_word(d) ? ROLE_BARRIER : ROLE_LINEAR};
        sight(m, log, kind, d);
    }
    return start;
}

// Then they do for ever, as each is a linear function of them all.
static bool move_evenly(const sighting *a, const sighting *b, const sighting *c, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (b[i].form != c[i].form || b[i].serial != c[i].serial || a[i].serial != b[i].serial ||
            c[i].role == ROLE_BARRIER ||
            (int128)b[i].low - a[i].low != (int128)c[i].low - b[i].low ||
            (int128)b[i].high - a[i].high != (int128)c[i].high - b[i].high)
            return false;
    return true;
}

// For the loops around it: how long it is, and where it stores.
static void sight_stretch(machine *m, sightings *log, const watched_loop *w) {
    const stretch *s = &w->stretch;
    sight(m, log, (sighting){.width = 64}, word_datum(s->end - s->start));
    for (const loop_store *store = s->stores.items; store != ARRAY_END(s->stores); store++) {
        if (store->stride == 0) continue;
        sweep places = store->places;
        places.at += store->stride;
        pcf_extend_sweep(&places, (axis){store->stride, (int64_t)(s->end - s->start)});
        sighting place = log->items[w->starts[1] + store->index];
        const sighting stored = log->items[w->starts[1] + store->last_index + 1];
        place.low = place.high = places.at;
        *ARRAY_ADD(m, *log) = place;
        *ARRAY_ADD(m, *log) = stored;
        for (const axis *a = places.axes; a < places.axes + places.rank; a++)
            *ARRAY_ADD(m, *log) =
                (sighting){.low = a->stride, .high = a->count, .role = ROLE_SWEPT};
    }
}

static void end_watching(machine *m, extrapolation *x, watched_loop *w) {
    const size_t end = sight_parameters(m, &x->log, w->repeat);
    const two_iterations seen = {x->log.items + w->starts[0], x->log.items + w->starts[1],
                                 w->starts[1] - w->starts[0], w->newest};
    stretch *s = &w->stretch;
    horizon h = {0};
    if (seen.count > 0 && end - w->starts[1] == seen.count &&
        move_evenly(seen.first, seen.second, seen.second + seen.count, w->repeat->edges->count))
        h = pcf_find_horizon(m, &seen, &s->stores);
    s->start = w->iterations;
    s->length = MAX((emitter_of(m)->costs.instructions - w->instructions) / 2, 1);
    s->has_lumps = pcf_lumpy_work(m) != w->lumpy_work;
    if (!pcf_begin_stretch(m, s, w->repeat, &seen, h)) {
        rest(w, h.iterations > 0 ? h.iterations + 1 : w->iterations / 2 + 1);
        return;
    }
    sight_stretch(m, &x->log, w);
    w->starts[2] = x->log.count;
    w->phase = IN_STRETCH;
}

static watched_loop *watched(machine *m, extrapolation *x, size_t index) {
    while (x->loops.count <= index) *ARRAY_ADD(m, x->loops) = (watched_loop){0};
    for (; x->active <= index; x->active++) {
        x->loops.items[x->active].repeat = NULL;
        x->loops.items[x->active].phase = RESTING;
    }
    x->active = index + 1;
    return &x->loops.items[index];
}

static void advance(machine *m, extrapolation *x, watched_loop *w, loop *l) {
    const uint64_t instructions = emitter_of(m)->costs.instructions;
    switch (w->phase) {
    case RESTING:
        w->is_long |= instructions - w->instructions >= LEAST_LOOP;
        if (!w->is_long) break;
        w->phase = WATCHING_FIRST;
        w->starts[0] = sight_parameters(m, &x->log, w->repeat);
        w->newest = store_of(m)->serial;
        w->instructions = instructions;
        w->lumpy_work = pcf_lumpy_work(m);
        break;
    case WATCHING_FIRST:
        w->phase = WATCHING_SECOND;
        w->starts[1] = sight_parameters(m, &x->log, w->repeat);
        break;
    case WATCHING_SECOND: end_watching(m, x, w); break;
    case IN_STRETCH:
        w->iterations = l->iterations += pcf_continue_stretch(m, &w->stretch, w->iterations);
        if (w->iterations >= w->stretch.end) rest(w, 1);
        break;
    }
}

const instruction *pcf_end_iteration(machine *m, const instruction *repeat) {
    const instruction *next = pcf_repeat(m, m->places, repeat);
    if (!m->extrapolation) m->extrapolation = pcf_allocate(m, sizeof *m->extrapolation);
    extrapolation *x = m->extrapolation;
    const size_t index = top_frame(m)->loop_base + repeat->args[1];
    loop *l = &m->loops.items[index];
    watched_loop *w = watched(m, x, index);
    const bool is_same = w->repeat == repeat && w->iterations + 1 == l->iterations;
    w->iterations = l->iterations;
    if (!is_same || next != repeat->edges->start) {
        w->repeat = repeat;
        w->instructions = emitter_of(m)->costs.instructions;
        w->is_long = false;
        rest(w, 1);
    } else if (w->iterations >= w->next) {
        advance(m, x, w, l);
    }
    update_watching(m, x);
    return next;
}
