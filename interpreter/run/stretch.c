#include "interpreter/run/stretch.h"

#include "interpreter/memory/bytes.h"
#include "interpreter/wires/known.h"

enum {
    // In effort.
    LEAST_SAMPLE = 1 << 12,
    LARGE_SAMPLE = 1 << 19,
    SAMPLE_FOR_EACH_CARRIED = 1 << 10,
    LEAST_SAMPLE_ITERATIONS = 8,

    // A lump may end anywhere in an iteration, so a sample has many of one or the other.
    FINE_SAMPLE = 32,
    LEAST_WINDOWS = 4,
    LEAST_WAITS = 64,       // for their rate
    LONGEST_GAP = 1 << 17,  // in private gates
    LONGEST_LUMP = 1 << 26, // in steps, as work that is put off may never be done

    LONG_STREAM = 1 << 19, // in bytes
    RECENT_STREAMS = 8,
    // A skip is at most so many times the iterations before it, since wider sums cost more.
    GROWTH = 16,
    GROWTH_AFTER_DRIFT = 1,
    GROWTH_ON_SLOPE = 3,
    // One part in so many.
    DRIFT = 100,
    DRIFT_IN_LUMPS = 20,
};

// What a loop carries from one iteration to the next, if that changes or has work put off.
typedef struct carried {
    listed_object object; // with a serial of 0 for a register
    uint32_t at, width;   // the offset, or the register
    int64_t stride;       // of a public number or pointer
    range before;         // the measuring
} carried;

// A place in an input that each iteration reads, and that moves.
typedef struct stream {
    listed_object object;
    int64_t at, stride; // just before the stretch
} stream;

// What is carried

typedef struct carrying {
    stretch *stretch;
    carried next;
} carrying;

static void carry_place(machine *m, void *context, uint32_t at, uint64_t gain) {
    (void)gain;
    carrying *c = context;
    c->next.at = at;
    *ARRAY_ADD(m, c->stretch->carried) = c->next;
}

static void list_carried(machine *m, stretch *s, const edge *e, const two_iterations *seen) {
    s->carried.count = 0;
    for (uint32_t i = 0; i < e->count; i++) {
        const sighting *a = seen->first + i, *b = seen->second + i;
        if (has_moved(a, b) || b->is_unreduced)
            *ARRAY_ADD(m, s->carried) =
                (carried){.at = e->parameters[i],
                          .width = top_frame(m)->code->function->register_widths[e->parameters[i]],
                          .stride = (int64_t)((uint64_t)b->low - (uint64_t)a->low)};
    }
    for (const loop_store *store = s->stores.items; store != ARRAY_END(s->stores); store++) {
        const bool grows = store->growth.low != 0 || store->growth.high != 0;
        if (store->stride != 0 || !(grows || store->is_unreduced)) continue;
        carrying c = {s,
                      {store->places.object, .width = store->places.width,
                       .stride = (int64_t)gain_of(store)}};
        pcf_visit_places(m, &store->places, 0, INT64_MAX, carry_place, &c);
    }
}

// Null for a register, or if its place has gone.
static object *holder_of(machine *m, const carried *c) {
    object *o = c->object.serial ? object_listed(m, c->object) : NULL;
    return o && is_inside(o, c->at, bytes_for(c->width)) ? o : NULL;
}

static datum carried_datum(machine *m, const carried *c) {
    if (!c->object.serial) return m->places[c->at];
    return holder_of(m, c) ? pcf_load(m, holder_of(m, c), c->at, c->width) : word_datum(0);
}

// A short sample must pay for just its own terms of each sum.
static void settle_carried(machine *m, const stretch *s) {
    for (size_t i = 0; i < s->carried.count && !s->has_lumps; i++) {
        const datum d = carried_datum(m, &s->carried.items[i]);
        m->has_extrapolated = true; // reducing a sum early already changes the count
        if (d.value && !is_opaque(d)) reduce(m, d.value);
        close_scope(m, 0);
    }
}

static datum carried_on(machine *m, const carried *c, uint64_t times, uint64_t skipped) {
    const datum d = carried_datum(m, c);
    if (is_word(d)) return with_gain(d, (uint64_t)c->stride * skipped, c->width);
    const range now = pcf_spread_of(d.value);
    if (!is_bounded(now) || !is_bounded(c->before)) return d;
    const growth by = {((int128)now.low - c->before.low) * (int128)times,
                       ((int128)now.high - c->before.high) * (int128)times};
    return pcf_widened(m, d, by, c->width);
}

static void carry_forward(machine *m, const stretch *s, uint64_t times, uint64_t skipped) {
    for (const carried *c = s->carried.items; c != ARRAY_END(s->carried); c++) {
        const datum next = carried_on(m, c, times, skipped);
        if (!c->object.serial) assign(m, &m->places[c->at], next);
        if (holder_of(m, c)) pcf_store(m, holder_of(m, c), c->at, next, c->width);
        close_scope(m, 0);
    }
}

// Each gets the range of the last. `done` iterations of the stretch have been run or skipped.
static void store_stand_ins(machine *m, const stretch *s, uint64_t done, uint64_t skipped) {
    for (const loop_store *store = s->stores.items; store != ARRAY_END(s->stores); store++) {
        sweep places = store->places;
        object *o = object_listed(m, places.object);
        places.at += store->stride * (int64_t)done;
        const int64_t last = pcf_last_place(&places);
        if (store->stride == 0 || !o || !is_inside(o, last, bytes_for(places.width))) continue;
        const growth by = {store->growth.low * skipped, store->growth.high * skipped};
        // Another store may have gone over a part of what a memset left.
        const datum model =
            store->is_certain
                ? word_datum(store->word + gain_of(store) * done + pcf_last_gain(&places))
                : pcf_widened(m, pcf_load(m, o, (uint32_t)last, places.width), by, places.width);
        places.at += store->stride;
        places.gain += gain_of(store) - pcf_last_gain(&places);
        pcf_extend_sweep(&places, (axis){store->stride, (int64_t)skipped, gain_of(store)});
        pcf_fill_sweep(m, &places, model);
        close_scope(m, 0);
    }
}

// Inputs

static bool has_neighbour(const stretch *w, stream s) {
    for (size_t i = w->streams.count - MIN(w->streams.count, RECENT_STREAMS); i < w->streams.count;
         i++) {
        const stream *other = &w->streams.items[i];
        if (other->object.serial == s.object.serial && other->stride == s.stride &&
            magnitude(other->at - s.at) < PAGE_BYTES / 4)
            return true;
    }
    return false;
}

static void list_streams(machine *m, stretch *s, const two_iterations *seen) {
    for (size_t i = 0; i < seen->count; i++) {
        const sighting *a = seen->first + i, *b = seen->second + i;
        if (b->role != ROLE_LOADED || !has_moved(a, b)) continue;
        const stream found = {{b->serial, b->object}, b->low, b->low - a->low};
        const object *o = object_listed(m, found.object);
        if (o && o->input && o->input->owner && !has_neighbour(s, found))
            *ARRAY_ADD(m, s->streams) = found;
    }
}

// Pages enter in bursts, as they are read ahead, so a short sample must have none. Its own are
// fetched first, and those of the skipped iterations really are fetched. A sample that has many
// pages pays for all, and the others are only marked as read.
static void fetch_pages(machine *m, const stretch *s, uint64_t from, uint64_t to, bool is_sample) {
    const int64_t recent_gain = emitter_of(m)->prices.recent_gain;
    uint64_t step = PAGE_BYTES;
    for (size_t i = 0; i < s->streams.count; i++)
        step = MIN(step, MAX(PAGE_BYTES / magnitude(s->streams.items[i].stride), 1));
    for (uint64_t turn = from; s->streams.count > 0 && turn < to + step; turn += step) {
        for (const stream *in = s->streams.items; in != ARRAY_END(s->streams); in++) {
            object *o = object_listed(m, in->object);
            const int64_t at = in->at + (int64_t)MIN(turn, to) * in->stride;
            if (!o || !o->input || !is_inside(o, at, 1)) continue;
            if (!s->has_lumps && magnitude(in->stride) <= PAGE_BYTES) {
                pcf_granule(m, o, (uint32_t)at);
                o->input->is_kept[at / PAGE_BYTES] |= is_sample;
            } else if (!is_sample) {
                input_of(o)->page_states[at / PAGE_BYTES] |= PAGE_READ;
            }
        }
        close_scope(m, 0);
        heed_alarm(m);
    }
    if (!is_sample) emitter_of(m)->prices.recent_gain = recent_gain;
}

// The pages that were on their way have been paid for with the skipped iterations.
static void drop_readahead(machine *m, stretch *s) {
    pcf_begin_sample(m, &s->sample);
    pcf_end_readahead(m);
    pcf_repeat_sample(m, &s->sample, -1);
}

// Lumps

uint64_t pcf_lumpy_work(const machine *m) {
    const emitter *e = emitter_of(m);
    const pcf_costs *c = &e->costs;
    return c->alice_choices + c->bob_choices + c->alice_product_bits + c->bob_product_bits +
           c->encrypted_bits + e->words.dots.open_terms + (e->shares_wires ? c->and_gates : 0);
}

static lump_mark mark_of(const machine *m) {
    const emitter *e = emitter_of(m);
    return (lump_mark){e->window.number, e->words.dots.settlements, e->words.dots.open_terms,
                       pcf_count_steps(&e->costs, e->shares_wires)};
}

static void await_lump(machine *m, stretch *s) {
    s->phase = AWAITING_LUMP;
    s->has_lumps = true;
    s->last_lump = mark_of(m);
}

// While dots pile up, a lump lasts until they have been settled too. Returns its worth in windows,
// or 0 if it goes on.
static uint64_t end_lump(machine *m, stretch *s) {
    const lump_mark now = mark_of(m), last = s->last_lump;
    const bool has_settled = now.settlements != last.settlements;
    const bool is_overdue = now.steps - last.steps > LONGEST_LUMP;
    if (!has_settled && now.open_terms > last.open_terms) s->last_lump.window = now.window;
    if (!is_overdue && now.window == s->last_lump.window) return 0;
    s->last_lump = now;
    return has_settled || is_overdue ? LEAST_WINDOWS : now.window - last.window;
}

// Feeding

// A window tends to end where a loop starts, so a short gap between its stretches counts too.
static void note_feeding(const machine *m, feeding *f) {
    const pcf_costs *costs = &emitter_of(m)->costs;
    if (f->last_gates > 0 && f->waits < LEAST_WAITS &&
        costs->private_and_gates - f->last_gates < LONGEST_GAP) {
        f->waits += costs->waits - f->last_waits;
        f->gates += costs->private_and_gates - f->last_gates;
    }
    f->last_waits = costs->waits;
    f->last_gates = costs->private_and_gates;
}

// They go to the line that has had the most.
static void wait_at_rate(machine *m, stretch *s, uint64_t times) {
    emitter *e = emitter_of(m);
    feeding *f = s->feeding;
    const uint64_t gates = (e->costs.private_and_gates - s->sample.costs.private_and_gates) * times;
    const int128 due = (int128)gates * f->waits + f->spare;
    const uint64_t waits = (uint64_t)(due / MAX(f->gates, 1));
    f->spare = (uint64_t)(due % MAX(f->gates, 1));
    pcf_site *most = e->sites.items;
    for (pcf_site *site = most; site != ARRAY_END(e->sites); site++)
        if (site->waits > most->waits) most = site;
    if (e->sites.count > 0) most->waits += waits;
    e->costs.waits += waits;
    pcf_ignore_waits(m, &s->sample);
}

// Measuring

static uint64_t least_sample(const stretch *s, uint64_t iterations) {
    const uint64_t share = MIN(MIN(iterations, s->end - s->start) / 256, LARGE_SAMPLE / s->length);
    const uint64_t least = MAX(LEAST_SAMPLE, SAMPLE_FOR_EACH_CARRIED * s->carried.count);
    const uint64_t fewest = s->length >= LARGE_SAMPLE ? 2 : LEAST_SAMPLE_ITERATIONS;
    const uint64_t even = s->unpaid > 0 ? s->last_measured : 0; // the mean of two needs them alike
    return MAX(MAX(least / s->length, share), MAX(fewest, even));
}

static void start_measuring(machine *m, stretch *s, uint64_t iterations) {
    const uint64_t least = least_sample(s, iterations), done = iterations - s->start;
    s->phase = s->end - iterations >= 2 * least || s->unpaid > 0 ? MEASURING : PASSING;
    if (s->phase == PASSING) return;
    s->measured_from = iterations;
    settle_carried(m, s);
    for (carried *c = s->carried.items; c != ARRAY_END(s->carried); c++) {
        c->before = pcf_spread_of(carried_datum(m, c).value);
        close_scope(m, 0);
    }
    if (!s->has_lumps) fetch_pages(m, s, done + 1, done + least + 1, true);
    s->windows = 0;
    s->lumpy_work = pcf_lumpy_work(m);
    pcf_begin_sample(m, &s->sample);
}

static uint64_t gates_of(const pcf_costs *costs) {
    return costs->and_gates + costs->private_and_gates;
}

static void note_drift(stretch *s, uint64_t gates, uint64_t measured) {
    const int128 now = (int128)gates * s->last_measured, earlier = (int128)s->last_gates * measured;
    const int128 change = now > earlier ? now - earlier : earlier - now;
    const bool drifts = change * (s->has_lumps ? DRIFT_IN_LUMPS : DRIFT) > now;
    const bool is_untried = s->last_measured == 0 && !s->is_nested; // it can afford one more sample
    s->growth = drifts || is_untried ? GROWTH_AFTER_DRIFT : GROWTH;
    s->last_gates = gates;
    s->last_measured = measured;
}

// Returns how many times the sample is paid for.
static uint64_t pay_on_slope(stretch *s, uint64_t measured, uint64_t skipped) {
    const uint64_t times =
        (uint64_t)MAX(s->unpaid + (int64_t)(skipped + measured) / 2, 0) / measured;
    s->unpaid += (int64_t)skipped - (int64_t)(times * measured);
    return times;
}

static uint64_t skip(machine *m, stretch *s, uint64_t iterations) {
    const uint64_t measured = iterations - s->measured_from, done = iterations - s->start;
    settle_carried(m, s);
    note_drift(s, gates_of(&emitter_of(m)->costs) - gates_of(&s->sample.costs), measured);
    if (s->is_sloped)
        s->length =
            MAX((effort_of(&emitter_of(m)->costs) - effort_of(&s->sample.costs)) / measured, 1);
    const uint64_t left = s->end - iterations;
    const uint64_t most = s->is_sloped ? MIN(left - left / 8, GROWTH_ON_SLOPE * iterations)
                                       : (uint64_t)MIN(left, (int128)s->growth * iterations);
    const uint64_t skipped = most - most % measured;
    const uint64_t times = s->is_sloped ? pay_on_slope(s, measured, skipped) : skipped / measured;
    s->phase = PASSING;
    if (times == 0 && skipped == 0) return 0;
    if (s->feeding && !s->has_lumps) wait_at_rate(m, s, times);
    pcf_repeat_sample(m, &s->sample, (int64_t)times);
    carry_forward(m, s, times, skipped);
    if (skipped == 0) return 0;
    store_stand_ins(m, s, done, skipped);
    fetch_pages(m, s, done + 1, done + skipped, false);
    if (s->has_lumps && s->streams.count > 0) drop_readahead(m, s);
    if (s->has_lumps && !s->is_sloped)
        await_lump(m, s); // as widening has added to this one
    else
        start_measuring(m, s, iterations + skipped);
    return skipped;
}

static bool is_nested(machine *m, const instruction *repeat) {
    for (const frame *f = m->frames.items; f < top_frame(m); f++) {
        const instruction *end = f->code->instructions + f->code->function->instruction_count;
        for (const instruction *in = f->call; in < end; in++)
            if (in->opcode == PCF_OP_REPEAT && in->edges->start <= f->call) return true;
    }
    return repeat->args[1] > 1;
}

bool pcf_begin_stretch(machine *m, stretch *s, const instruction *repeat,
                       const two_iterations *seen, horizon h) {
    s->carried.count = s->streams.count = 0;
    s->unpaid = 0;
    s->end = s->start + h.iterations - 1; // the last is run, to give every register its value
    if (h.iterations <= 2 * least_sample(s, s->start)) return false;
    s->phase = PASSING;
    s->has_lumps |= s->feeding && s->feeding->waits < LEAST_WAITS;
    s->is_nested = is_nested(m, repeat);
    // A later pass would pay again for the inputs that a skip had paid for.
    if (h.reads_new_input && s->is_nested) return true;
    list_carried(m, s, repeat->edges, seen);
    if (h.reads_new_input) list_streams(m, s, seen);
    for (size_t i = 0; i < seen->count; i++) s->has_lumps |= seen->second[i].has_products;
    for (size_t i = 0; i < s->streams.count; i++) // its round trips follow the windows
        s->has_lumps |= h.iterations > LONG_STREAM / magnitude(s->streams.items[i].stride);
    s->is_second_try = false;
    s->first_and = emitter_of(m)->costs.and_gates;
    s->is_sloped = h.is_sloped;
    s->last_gates = s->last_measured = 0;
    if (s->has_lumps)
        await_lump(m, s);
    else if (s->streams.count > 0 && mixes(m))
        s->phase = AWAITING_REVIEW;
    else
        start_measuring(m, s, s->start);
    return true;
}

static uint64_t continue_in_lumps(machine *m, stretch *s, uint64_t iterations) {
    const uint64_t windows = end_lump(m, s);
    if (windows == 0) return 0;
    if (s->phase == AWAITING_LUMP) {
        start_measuring(m, s, iterations);
        return 0;
    }
    s->windows += windows;
    const uint64_t measured = iterations - s->measured_from;
    const bool is_enough = measured >= least_sample(s, s->measured_from) &&
                           s->windows >= LEAST_WINDOWS && MAX(measured, s->windows) >= FINE_SAMPLE;
    return is_enough ? skip(m, s, iterations) : 0;
}

// In a short sample these have most likely come by chance.
static uint64_t count_rarities(const pcf_costs *costs) {
    return costs->waits + costs->recalls;
}

// Whether Bob's pages enter whole follows from the latest gates, which must first be this loop's.
static bool is_reviewed(const machine *m, const stretch *s, uint64_t iterations) {
    const uint64_t ands = emitter_of(m)->costs.and_gates - s->first_and;
    return ands == 0 ? iterations >= s->start + least_sample(s, s->start)
                     : ands >= (uint64_t)2 * REVIEW_ANDS;
}

uint64_t pcf_continue_stretch(machine *m, stretch *s, uint64_t iterations) {
    if (s->feeding) note_feeding(m, s->feeding);
    if (s->phase == AWAITING_REVIEW && is_reviewed(m, s, iterations))
        start_measuring(m, s, iterations);
    if (s->phase == PASSING || s->phase == AWAITING_REVIEW) return 0;
    if (iterations >= s->end && s->unpaid > 0 && s->phase == MEASURING)
        return skip(m, s, iterations);
    if (s->has_lumps) return continue_in_lumps(m, s, iterations);
    if (iterations < s->measured_from + least_sample(s, s->measured_from)) return 0;
    if (pcf_lumpy_work(m) != s->lumpy_work) {
        await_lump(m, s);
        return 0;
    }
    s->is_second_try = !s->is_second_try &&
                       count_rarities(&emitter_of(m)->costs) != count_rarities(&s->sample.costs);
    if (!s->is_second_try) return skip(m, s, iterations);
    start_measuring(m, s, iterations);
    return 0;
}
