// Tells a long loop under a secret condition from one that will never end, by public facts alone.
//
// A loop is reviewed each time it has done a fixed amount of work. It may go on if the two sides of
// one of its tests are closing in on each other, fast enough to meet within the limit on
// iterations. It may also go on while it could still be walking over the data that its tests read.
#include "interpreter/run/progress.h"

#include "interpreter/memory/tenants.h"
#include "interpreter/run/machine.h"

enum {
    WORK_PER_ITERATION = 2, // between reviews, for each that --max-secret-iterations allows
    WORD_BITS = 64,         // a loop may always shift a word away
    MAX_BITS_WALKED = 4096, // of a number that is kept in memory
};

#define DIGEST_FACTOR UINT64_C(0x9e3779b97f4a7c15)

// What a register is worked out from, within the loop. Each includes the one before.
typedef enum source { FROM_REGISTERS, FROM_MEMORY, FROM_CALL } source;

static uint64_t work_done(const machine *m) {
    return emitter_of(m)->costs.and_gates + emitter_of(m)->costs.xor_gates +
           emitter_of(m)->other_work + m->secret_steps;
}

static bool is_watched_test(const loop *l, const instruction *in, uint32_t depth) {
    if (in->opcode == PCF_OP_WATCH) return in->args[1] & depth_bit(depth);
    return is_test_of(in, depth) && !(in->mask & l->secret_tests);
}

// Null if the branch tests anything but a comparison that the loop makes.
static const instruction *comparison_of(const instruction *branch, const instruction *start) {
    const instruction *in = branch;
    while (in > start && in->result != branch->args[0]) in--;
    bool compares = pcf_opcodes[in->source->opcode].widths == PCF_WIDTHS_COMPARE ||
                    pcf_opcodes[in->source->opcode].widths == PCF_WIDTHS_FLOAT_COMPARE;
    return compares && in->result == branch->args[0] ? in : NULL;
}

// How far apart the latest operands were, or 0 if they were not words.
static uint64_t gap_of(const machine *m, const instruction *comparison) {
    datum a = m->places[comparison->args[0]], b = m->places[comparison->second];
    if (!is_word(a) || !is_word(b) || comparison->width > WORD_BITS) return 0;
    uint64_t mask = low_mask(comparison->width);
    uint64_t up = (b.word - a.word) & mask, down = (a.word - b.word) & mask;
    return MIN(up, down);
}

static bool is_closing_in(const machine *m, loop *l, const instruction *repeat) {
    uint64_t taken = l->secret_iterations - l->reviewed_iterations;
    uint64_t allowed = arena_of(m)->limits.secret_iterations - l->secret_iterations;
    uint64_t *least = l->least_gaps;
    bool is_closing = false;
    for (const instruction *in = repeat->edges->start; in < repeat; in++) {
        if (!is_watched_test(l, in, repeat->args[1])) continue;
        const instruction *comparison = comparison_of(in, repeat->edges->start);
        uint64_t gap = comparison ? gap_of(m, comparison) : 0;
        if (gap == 0) continue;
        is_closing |= gap < *least && gap / (*least - gap) <= allowed / taken;
        if (*least == 0 || gap < *least) *least = gap;
        if (++least == l->least_gaps + WATCHED_TESTS) break;
    }
    return is_closing;
}

static bool spread(uint8_t *sources, uint32_t place, uint8_t from) {
    if (sources[place] >= from) return false;
    sources[place] = from;
    return true;
}

static uint32_t edge_count(const instruction *in) {
    pcf_opcode opcode = in->source->opcode;
    return opcode == PCF_OP_BRANCH ? 2 : opcode == PCF_OP_JUMP || opcode == PCF_OP_REPEAT;
}

// Says whether anything changed.
static bool spread_through(uint8_t *sources, const instruction *in) {
    pcf_opcode opcode = in->source->opcode;
    bool changed = false;
    for (uint32_t side = 0; side < edge_count(in); side++) {
        const edge *e = &in->edges[side];
        for (uint32_t i = 0; i < e->count; i++)
            changed |= spread(sources, e->parameters[i], sources[e->arguments[i]]);
    }
    if (in->result == PCF_NONE) return changed;
    if (opcode == PCF_OP_LOAD) changed |= spread(sources, in->result, FROM_MEMORY);
    if (opcode == PCF_OP_CALL || opcode == PCF_OP_CALL_POINTER)
        changed |= spread(sources, in->result, FROM_CALL);
    for (uint32_t k = 0; k < PCF_MAX_ARGS; k++)
        if (is_operand(in->source, k)) changed |= spread(sources, in->result, sources[in->args[k]]);
    return changed;
}

// A secret input cannot pass a public test, but a call may be counting its way along one.
static uint64_t bytes_to_walk(const machine *m, source read) {
    uint64_t bytes = 0;
    for (size_t i = 1; read != FROM_REGISTERS && i < store_of(m)->objects.count; i++) {
        const object *o = &store_of(m)->objects.items[i];
        if (o->address != 0 && (read == FROM_CALL || !o->input)) bytes += o->size;
    }
    return bytes;
}

// The iterations that the loop could take without its tests ever seeing the same thing twice.
static uint64_t longest_walk(machine *m, const loop *l, const instruction *repeat) {
    const code *c = top_frame(m)->code;
    const instruction *start = repeat->edges->start;
    uint8_t *sources = pcf_allocate(m, c->function->register_count + c->constants.count + 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (const instruction *in = start; in <= repeat; in++)
            changed |= spread_through(sources, in);
    }
    uint8_t read = FROM_REGISTERS;
    uint64_t bits = WORD_BITS;
    for (const instruction *in = start; in < repeat; in++) {
        if (!is_watched_test(l, in, repeat->args[1])) continue;
        const instruction *comparison = comparison_of(in, start);
        if (comparison) bits = MAX(bits, comparison->width);
        read = MAX(read, sources[in->args[0]]);
    }
    pcf_deallocate(m, sources);
    uint64_t bytes = bytes_to_walk(m, (source)read);
    return bits + MAX(bytes, MIN(8 * bytes, MAX_BITS_WALKED));
}

bool pcf_has_stalled(machine *m, loop *l, const instruction *repeat) {
    if (l->secret_iterations == 1) l->reviewed_work = work_done(m);
    if ((work_done(m) - l->reviewed_work) / WORK_PER_ITERATION <=
        arena_of(m)->limits.secret_iterations)
        return false;
    // The first review only takes the measures that the next compares with.
    bool may_end = is_closing_in(m, l, repeat) || l->reviewed_iterations == 0 ||
                   (l->had_public_exit && l->secret_iterations <= longest_walk(m, l, repeat));
    l->reviewed_work = work_done(m);
    l->reviewed_iterations = l->secret_iterations;
    return !may_end;
}

// Guard clauses

static uint32_t inlined_at(const machine *m, const instruction *in) {
    uint32_t location = in->source->location;
    return location == PCF_NONE ? PCF_NONE : program_of(m)->locations[location].inlined_at;
}

static bool is_guard_clause(const machine *m, const instruction *test, const instruction *repeat) {
    return comparison_of(test, repeat->edges->start) &&
           inlined_at(m, test) != inlined_at(m, repeat);
}

// Marks the operands of what is marked. Says whether anything changed.
static bool spread_back(uint8_t *is_read, const instruction *in) {
    bool changed = false;
    for (uint32_t side = 0; side < edge_count(in); side++) {
        const edge *e = &in->edges[side];
        for (uint32_t i = 0; i < e->count; i++)
            changed |= spread(is_read, e->arguments[i], is_read[e->parameters[i]]);
    }
    for (uint32_t k = 0; k < PCF_MAX_ARGS && in->result != PCF_NONE; k++)
        if (is_operand(in->source, k)) changed |= spread(is_read, in->args[k], is_read[in->result]);
    return changed;
}

bool pcf_has_only_idle_guards(machine *m, loop *l, const instruction *repeat) {
    const code *c = top_frame(m)->code;
    const instruction *start = repeat->edges->start;
    for (const instruction *in = start; in < repeat; in++)
        if (is_watched_test(l, in, repeat->args[1]) && !is_guard_clause(m, in, repeat))
            return false;

    uint8_t *is_read = pcf_allocate(m, c->function->register_count + c->constants.count + 1);
    for (const instruction *in = start; in < repeat; in++)
        if (is_watched_test(l, in, repeat->args[1])) is_read[in->args[0]] = 1;
    for (bool changed = true; changed;) {
        changed = false;
        for (const instruction *in = repeat + 1; in-- > start;) changed |= spread_back(is_read, in);
    }
    uint64_t before = l->guards_digest;
    l->guards_digest = 1;
    for (size_t i = 0; i < c->function->register_count + c->constants.count; i++) {
        if (!is_read[i]) continue;
        datum d = m->places[i];
        object *o = is_region(d.value) ? live_object(m, d.value) : NULL;
        l->guards_digest = (l->guards_digest * DIGEST_FACTOR + d.word) * DIGEST_FACTOR;
        if (o) l->guards_digest += storage_of(m, o)->version;
    }
    pcf_deallocate(m, is_read);
    return l->guards_digest == before;
}
