#include "interpreter/run/extrapolation.h"

#include "interpreter/run/sieve.h"
#include "interpreter/run/steps.h"
#include "interpreter/run/stretch.h"

enum {
    LEAST_LOOP = 1 << 11,       // in instructions
    LEAST_HEAVY_LOOP = 1 << 17, // in effort
    // Only one worker's work can be watched, so a loop within is not divided meanwhile. That moves
    // costs between the workers, but few after so many iterations.
    LEAST_BEFORE_UNDIVIDING = 128,
};

typedef enum phase { RESTING, DIGESTING, WATCHING_FIRST, WATCHING_SECOND, IN_STRETCH } phase;

typedef struct watched_loop {
    const instruction *repeat;
    size_t frame;
    uint64_t iterations; // at its last `repeat`
    uint64_t next;       // the iteration at which the phase ends
    uint64_t last_end;   // of a stretch. It is watched ever more seldom after that
    phase phase;
    size_t starts[3]; // in the log: of the two iterations, and of what follows them
    // Before them.
    uint64_t newest, lumpy_work, private_gates, bobs_bits;
    uint64_t effort;       // or else as the loop began
    uint64_t instructions; // then
    bool is_long;
    bool is_sifted; // since its iterations have not fitted the log
    sieve sieve;
    stretch stretch;
} watched_loop;

typedef struct extrapolation {
    ARRAY(watched_loop) loops; // as the machine's
    size_t active;             // the rest have ended
    sightings log;
    ARRAY(feeding *) feedings;
    sieve *sieve; // of the innermost loop that is watched, or null
} extrapolation;

static void rest(watched_loop *w, uint64_t iterations) {
    w->phase = RESTING;
    w->next = w->iterations + iterations;
}

static bool is_watching(const watched_loop *w) {
    return w->phase != RESTING && w->phase != IN_STRETCH;
}

// Null if they all rest.
static watched_loop *innermost_of(const extrapolation *x) {
    size_t depth = x->active;
    while (depth > 0 && x->loops.items[depth - 1].phase == RESTING) depth--;
    return depth > 0 ? &x->loops.items[depth - 1] : NULL;
}

// The iterations of a stretch are not written down for the loops around it.
static void update_watching(machine *m, extrapolation *x) {
    watched_loop *innermost = innermost_of(x);
    m->is_watching = innermost && is_watching(innermost);
    x->sieve = m->is_watching && innermost->is_sifted ? &innermost->sieve : NULL;
    if (!m->is_watching) x->log.count = innermost ? innermost->starts[2] : 0;
}

// The outermost of the first `count` loops that are watched tries again, with a sieve.
static void stop_watching(extrapolation *x, size_t count) {
    bool is_outermost = true;
    for (watched_loop *w = x->loops.items; w < x->loops.items + count; w++) {
        w->starts[2] = 0;
        if (!is_watching(w)) continue;
        rest(w, w->is_sifted ? w->iterations / 2 + 1 : 1);
        w->is_sifted |= is_outermost;
        is_outermost = false;
    }
}

// Nothing says when a loop has ended.
static bool is_running(machine *m, const watched_loop *w, size_t index) {
    if (w->frame >= m->frames.count || index >= m->loops.count) return false;
    const frame *f = &m->frames.items[w->frame];
    const uintptr_t at = (uintptr_t)(f == top_frame(m) ? m->instruction : f->call);
    return at >= (uintptr_t)w->repeat->edges->start && at <= (uintptr_t)w->repeat &&
           m->loops.items[index].iterations == w->iterations;
}

bool pcf_keeps_loops_whole(machine *m) {
    for (size_t i = m->is_watching ? m->extrapolation->active : 0; i-- > 0;) {
        const watched_loop *w = &m->extrapolation->loops.items[i];
        if (w->phase != RESTING && is_running(m, w, i))
            return is_watching(w) && w->iterations >= LEAST_BEFORE_UNDIVIDING;
    }
    return false;
}

const instruction *pcf_watch_frame(machine *m, const instruction *in) {
    extrapolation *x = m->extrapolation;
    for (const instruction *next = in; next;) {
        in = next;
        next = m->is_watching ? pcf_watch_step(m, &x->log, in) : in->step(m, m->places, in);
        if (!m->is_watching) continue;
        if ((!x->sieve || pcf_sift(m, x->sieve, &x->log)) && x->log.count < MOST_SIGHTINGS)
            continue;
        stop_watching(x, x->active);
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
        const bool may_move = is_word(d) || !is_opaque(d) || pcf_indexed_target(d.value);
        const sighting kind = {.in = repeat,
                               .width = (uint16_t)MIN(width_of_register(m, place), 64),
                               .role = may_move ? ROLE_LINEAR : ROLE_BARRIER};
        sight(m, log, kind, d);
    }
    return start;
}

// Then they do for ever, as each is a linear function of them all. On a slope, sums gain ever more.
static bool move_evenly(const two_iterations *seen, size_t count, bool is_sloped) {
    const sighting *a = seen->first, *b = seen->second, *c = seen->second + seen->count;
    for (size_t i = 0; i < count; i++) {
        if (b[i].form != c[i].form || b[i].serial != c[i].serial || a[i].serial != b[i].serial ||
            b[i].shape != c[i].shape || c[i].role == ROLE_BARRIER)
            return false;
        if (is_sloped && c[i].form == FORM_SECRET) continue;
        if ((int128)b[i].low - a[i].low != (int128)c[i].low - b[i].low ||
            (int128)b[i].high - a[i].high != (int128)c[i].high - b[i].high)
            return false;
    }
    return true;
}

// For the loops around it: how long it is, and where it stores.
static void sight_stretch(machine *m, extrapolation *x, const watched_loop *w) {
    sightings *log = &x->log;
    const stretch *s = &w->stretch;
    const sighting length = {
        .object = (uint32_t)(w - x->loops.items), .width = 64, .role = ROLE_LENGTH};
    sight(m, log, length, word_datum(s->end - s->start));
    for (const loop_store *store = s->stores.items; store != ARRAY_END(s->stores); store++) {
        if (store->stride == 0) continue;
        sweep places = store->places;
        places.at += store->stride;
        pcf_extend_sweep(&places,
                         (axis){store->stride, (int64_t)(s->end - s->start), gain_of(store)});
        sighting place = log->items[w->starts[1] + store->index];
        sighting stored = log->items[w->starts[1] + store->last_index + 1];
        place.is_conditional |= log->items[w->starts[1] + store->last_index].is_conditional;
        if (store->is_certain)
            stored.low = stored.high = (int64_t)(store->word + gain_of(store) + places.gain);
        place.low = place.high = places.at;
        *ARRAY_ADD(m, *log) = place;
        *ARRAY_ADD(m, *log) = stored;
        for (uint32_t i = 0; i < places.rank; i++) sight_axis(m, log, places.axes[i]);
    }
}

static feeding *feeding_of(machine *m, extrapolation *x, const instruction *repeat) {
    for (size_t i = 0; i < x->feedings.count; i++)
        if (x->feedings.items[i]->repeat == repeat) return x->feedings.items[i];
    feeding *made = *ARRAY_ADD(m, x->feedings) = pcf_allocate(m, sizeof *made);
    made->repeat = repeat;
    return made;
}

static void end_watching(machine *m, extrapolation *x, watched_loop *w) {
    const size_t end = sight_parameters(m, &x->log, w->repeat);
    const two_iterations seen = {x->log.items + w->starts[0], x->log.items + w->starts[1],
                                 w->starts[1] - w->starts[0], w->newest};
    stretch *s = &w->stretch;
    horizon h = {0};
    if (seen.count > 0 && end - w->starts[1] == seen.count)
        h = pcf_find_horizon(m, &seen, &s->stores);
    if (h.iterations > 0 && !move_evenly(&seen, w->repeat->edges->count, h.is_sloped))
        h = (horizon){0};
    s->start = w->iterations;
    s->length = MAX((effort_of(&emitter_of(m)->costs) - w->effort) / 2, 1);
    s->has_lumps = pcf_lumpy_work(m) != w->lumpy_work;
    const pcf_costs *costs = &emitter_of(m)->costs;
    const bool feeds =
        costs->private_and_gates != w->private_gates && costs->bob_input_bits != w->bobs_bits;
    s->feeding = feeds ? feeding_of(m, x, w->repeat) : NULL;
    if (!pcf_begin_stretch(m, s, w->repeat, &seen, h)) {
        rest(w, h.iterations > 0 ? h.iterations + 1 : (w->iterations - w->last_end) / 2 + 1);
        return;
    }
    sight_stretch(m, x, w);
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
    const uint64_t effort = effort_of(&emitter_of(m)->costs);
    switch (w->phase) {
    case RESTING:
        // Instructions alone end it at the same place each time, as a loop around it needs.
        w->is_long |= emitter_of(m)->costs.instructions - w->instructions >= LEAST_LOOP ||
                      effort - w->effort >= LEAST_HEAVY_LOOP;
        if (!w->is_long) break;
        if (w->is_sifted) {
            stop_watching(x, (size_t)(w - x->loops.items)); // as they would miss what it drops
            w->phase = DIGESTING;
            w->starts[0] = x->log.count;
            break;
        }
        __attribute__((fallthrough));
    case DIGESTING:
        if (w->is_sifted) x->log.count = w->starts[0];
        w->phase = WATCHING_FIRST;
        w->starts[0] = sight_parameters(m, &x->log, w->repeat);
        w->newest = store_of(m)->serial;
        w->effort = effort;
        w->lumpy_work = pcf_lumpy_work(m);
        w->private_gates = emitter_of(m)->costs.private_and_gates;
        w->bobs_bits = emitter_of(m)->costs.bob_input_bits;
        break;
    case WATCHING_FIRST:
        w->phase = WATCHING_SECOND;
        w->starts[1] = sight_parameters(m, &x->log, w->repeat);
        break;
    case WATCHING_SECOND: end_watching(m, x, w); break;
    case IN_STRETCH:
        w->iterations = l->iterations += pcf_continue_stretch(m, &w->stretch, w->iterations);
        w->last_end = w->stretch.end;
        if (w->iterations >= w->stretch.end) rest(w, 1);
        break;
    }
    if (w->is_sifted) pcf_start_sifting(m, &w->sieve, &x->log, w->phase == DIGESTING);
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
        w->frame = m->frames.count - 1;
        w->instructions = emitter_of(m)->costs.instructions;
        w->effort = effort_of(&emitter_of(m)->costs);
        w->is_long = w->is_sifted = false;
        w->last_end = 0;
        rest(w, 1);
    } else if (w->iterations >= w->next) {
        advance(m, x, w, l);
    }
    update_watching(m, x);
    return next;
}
