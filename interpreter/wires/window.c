// Puts calls in the window. Each gets a level, one above its inputs'. That finds the parallelism in
// ordinary loops, at the price of bookkeeping for each call and not for each gate.
//
// Where layers of ANDs take rounds, a call spans levels in proportion to its depth. Levels then
// order the calls by the round in which they can start, and the backend lets them overlap.
#include "interpreter/wires/window.h"

#include "interpreter/base/escape.h"
#include "interpreter/wires/known.h"
#include "interpreter/wires/tally.h"

#include <assert.h>
#include <string.h>

enum { MOST_TIMED_LAYERS = TIMED_LEVELS / 2 / LEVELS_PER_LAYER, MOST_GROUPS = UINT16_MAX };

static uint32_t layers_of(const pcf_gadget *gates) {
    if (gates->and_count == 0) return 0;
    return gates->step_count - (gates->steps[gates->step_count - 1].and_count == 0);
}

void pcf_make_gadget(machine *m, pcf_builder *builder, const pcf_bit *results, uint32_t count,
                     gadget *made) {
    pcf_circuit *circuit = pcf_builder_finish(builder, results, count);
    if (!circuit) pcf_out_of_memory(m);
    *made = (gadget){.circuit = circuit,
                     .input_count = circuit->gadget.input_count,
                     .output_count = circuit->gadget.output_count,
                     .layers = layers_of(&circuit->gadget),
                     .is_direct = count == circuit->gadget.output_count,
                     .may_have_halves = circuit->gadget.and_count > 0};
    for (uint32_t i = 0; i < count; i++) {
        const pcf_bit change = circuit->results[i] ^ pcf_builder_input(made->input_count + i);
        if (change == 1 && i < 32)
            made->negated_results |= 1U << i;
        else if (change != 0)
            made->is_direct = false;
    }
}

// Whether its levels already fill the backend's pipelines, and running it now costs no round trip.
// Its wires are then still in the cache.
static bool is_wide_enough(const emitter *e) {
    return e->window.calls.count >= (size_t)AMPLE_WIDTH * e->window.level_count &&
           !e->shares_wires && !e->distrusts && !e->bob_spoke_last && e->words.waiting.count == 0 &&
           e->input_queue.inputs[1].bits.count == 0 && e->input_queue.announced.count == 0;
}

static void flush_or_widen(machine *m, size_t wanted) {
    window *w = &emitter_of(m)->window;
    bool was_wide = w->most_operands == WIDE_WINDOW_OPERANDS;
    bool widens =
        emitter_of(m)->shares_wires && !was_wide && w->calls.count > 0 && w->most_calls > 0;
    if (w->calls.count > 0 && (!widens || w->operands.count + wanted > WIDE_WINDOW_OPERANDS))
        pcf_flush(m);
    w->most_calls = was_wide || widens ? WIDE_WINDOW_CALLS : WINDOW_CALLS;
    w->most_operands = was_wide || widens ? WIDE_WINDOW_OPERANDS : WINDOW_OPERANDS;
    // Whole at once, since memory that is never touched costs nothing, and growing leaves copies.
    ARRAY_RESERVE(m, w->calls, w->most_calls);
    ARRAY_RESERVE(m, w->leaders, WINDOW_LEVELS);
    ARRAY_RESERVE(m, w->operands, MAX(wanted, w->most_operands) + LANES); // which may spill
}

void pcf_make_room(machine *m, const gadget *callee) {
    window *w = &emitter_of(m)->window;
    const size_t wanted = (size_t)callee->input_count + callee->output_count + 1;
    if (w->calls.count >= w->most_calls || w->operands.count + wanted > w->most_operands) {
        flush_or_widen(m, wanted);
    } else if (is_wide_enough(emitter_of(m))) {
        pcf_give_window(m);
        w->was_cut_short = true;
    }
    w->next_look = (uint32_t)MIN(w->operands.count + wanted + LOOK_OPERANDS, w->most_operands);
}

static inline uint32_t highest_tag(const machine *m, const pcf_bit *bits, size_t count) {
    const uint32_t *tags = emitter_of(m)->wires.tags.items;
    uint32_t even = 0, odd = count % 2 ? tags[pcf_bit_wire(bits[count - 1])] : 0;
#pragma GCC unroll 2
    for (size_t i = 0; i + 1 < count; i += 2) {
        even = MAX(even, tags[pcf_bit_wire(bits[i])]);
        odd = MAX(odd, tags[pcf_bit_wire(bits[i + 1])]);
    }
    return MAX(even, odd);
}

uint32_t pcf_latest_tag(const machine *m, const pcf_bit *bits, size_t count) {
    const uint32_t *tags = emitter_of(m)->wires.tags.items;
    uint32_t latest = 0;
    for (size_t i = 0; i < count; i++)
        latest = MAX(latest, tags[pcf_bit_wire(bits[i])] % TAG_KNOWN);
    return latest;
}

// Rows of a table that have fallen out of step share no batches. So a call waits a level or two for
// one that its own gadget leads, and all that follows from it is then in step again.
ALWAYS_INLINE uint32_t join_leader(window *w, uint32_t level, uint16_t group) {
    uint16_t *leaders = w->leaders.items;
    if (level == w->level_count) leaders[level] = group;
    if (leaders[level] == group || level + 2 >= w->level_count) return level;
    return leaders[level + 1] == group   ? level + 1
           : leaders[level + 2] == group ? level + 2
                                         : level;
}

// Returns the tag of its outputs.
ALWAYS_INLINE uint32_t list_call(machine *m, const gadget *callee, uint32_t tag, bool is_timed) {
    window *w = &emitter_of(m)->window;
    uint32_t stage = tag / TAG_STAGE, level = 0;
    if (tag % TAG_STAGE < w->ready_tag)
        tag = stage * TAG_STAGE + w->ready_tag + tag % TAG_LEVEL;
    else
        level = (tag % TAG_STAGE - w->ready_tag) / TAG_LEVEL;
    uint32_t span = 1;
    if (is_timed && level < TIMED_LEVELS) {
        uint32_t start = callee->layers > 0 ? level | (LEVELS_PER_LAYER - 1) : level;
        if (callee->layers > 0)
            span += (MIN(callee->layers, MOST_TIMED_LAYERS) - 1) * LEVELS_PER_LAYER;
        else if (is_serial_level(level))
            span = 0;
        tag += (start - level) * TAG_LEVEL;
        level = start;
    } else if (!is_timed) {
        const uint32_t start = join_leader(w, level, (uint16_t)callee->group);
        tag += (start - level) * TAG_LEVEL;
        level = start;
    }
    const size_t first = w->operands.count;
    w->operands.count = first + callee->input_count + callee->output_count;
    w->calls.items[w->calls.count++] =
        (waiting_call){first & 0xffffff, stage & 0xff, (uint16_t)callee->group, (uint16_t)level};
    w->level_count = MAX(w->level_count, level + MAX(span, 1));
    if (level + span == WINDOW_LEVELS) w->most_calls = 0;
    return tag + span * TAG_LEVEL;
}

static void add_group(machine *m, gadget *callee) {
    window *w = &emitter_of(m)->window;
    callee->window = w->number;
    callee->group = (uint32_t)w->groups.count;
    *ARRAY_ADD(m, w->groups) = &callee->circuit->gadget;
    if (w->groups.count == MOST_GROUPS) w->most_calls = 0;
}

const pcf_bit *pcf_extend_last_call(machine *m, pcf_bit output, const gadget *old, gadget *longer) {
    emitter *e = emitter_of(m);
    window *w = &e->window;
    const uint32_t added = longer->output_count - 1,
                   tag = e->wires.tags.items[pcf_bit_wire(output)];
    pcf_bit *outputs = w->operands.items + w->operands.count;
    if (w->calls.count == 0 || outputs[-1] != output || tag >= TAG_KNOWN || e->shares_wires ||
        w->most_calls == 0 || w->operands.count + added >= w->most_operands)
        return NULL;
    assert(longer->is_direct && !longer->negated_results &&
           w->calls.items[w->calls.count - 1].group == old->group);
    if (longer->window != w->number) add_group(m, longer);
    w->calls.items[w->calls.count - 1].group = (uint16_t)longer->group;
    w->operands.count += added;
    pcf_new_wires(m, outputs, added, tag);
    count_gates(m, longer->circuit->gadget.and_count - old->circuit->gadget.and_count,
                longer->circuit->gadget.xor_count - old->circuit->gadget.xor_count);
    return outputs;
}

void pcf_queue_call(machine *m, gadget *callee, uint32_t tag) {
    window *w = &emitter_of(m)->window;
    if (callee->window != w->number) add_group(m, callee);
    pcf_bit *outputs = w->operands.items + w->operands.count + callee->input_count;
    tag = list_call(m, callee, tag, emitter_of(m)->shares_wires);
    pcf_new_wires(m, outputs, callee->output_count, tag);
    count_gates(m, callee->circuit->gadget.and_count, callee->circuit->gadget.xor_count);
}

ALWAYS_INLINE void negate_results(const gadget *callee, pcf_bit *results) {
    for (uint32_t left = callee->negated_results; left; left &= left - 1)
        results[__builtin_ctz(left)] ^= 1;
}

void pcf_copy_results(const gadget *callee, const pcf_bit *operands, pcf_bit *results) {
    if (callee->is_direct) {
        copy_items(results, operands + callee->input_count, callee->output_count);
        negate_results(callee, results);
        return;
    }
    for (uint32_t i = 0; i < callee->circuit->result_count; i++) {
        pcf_bit place = callee->circuit->results[i];
        results[i] =
            (pcf_bit_is_public(place) ? 0 : operands[pcf_bit_wire(place) - 1]) ^ (place & 1);
    }
}

static __attribute__((noinline)) void finish_any_call(machine *m, gadget *callee, uint32_t tag,
                                                      pcf_bit *results) {
    const window *w = &emitter_of(m)->window;
    const pcf_bit *operands = w->operands.items + w->operands.count;
    if (callee->output_count > 0 && tag >= TAG_KNOWN) {
        pcf_finish_known_call(m, callee, results);
        return;
    }
    if (callee->output_count > 0) pcf_queue_call(m, callee, tag);
    pcf_copy_results(callee, operands, results);
}

// Most calls need none of the rarer steps, and so this calls nothing, and saves no registers.
void pcf_finish_tagged_call(machine *m, gadget *callee, uint32_t tag, pcf_bit *results) {
    emitter *e = emitter_of(m);
    const window *w = &e->window;
    assert(tag / TAG_LEVEL ==
           highest_tag(m, w->operands.items + w->operands.count, callee->input_count) / TAG_LEVEL);
    const uint32_t count = callee->output_count;
    wire_run *run = count == 1 ? &e->wires.singles : &e->wires.current;
    if (callee->window != w->number || !callee->is_direct || tag >= TAG_KNOWN ||
        count > run->count || e->is_profiling || e->shares_wires) {
        finish_any_call(m, callee, tag, results);
        return;
    }
    e->costs.and_gates += callee->circuit->gadget.and_count;
    e->costs.xor_gates += callee->circuit->gadget.xor_count;
    pcf_bit *outputs = w->operands.items + w->operands.count + callee->input_count;
    tag = list_call(m, callee, tag, false);
    take_wires(m, run, outputs, results, count, tag);
    negate_results(callee, results);
}

void pcf_finish_call(machine *m, gadget *callee, pcf_bit *results) {
    const pcf_bit *inputs =
        emitter_of(m)->window.operands.items + emitter_of(m)->window.operands.count;
    pcf_finish_tagged_call(m, callee, highest_tag(m, inputs, callee->input_count), results);
}

// As highest_tag. A run has only one.
ALWAYS_INLINE uint32_t tag_of_row(const machine *m, const pcf_bit *bits, size_t count) {
    return count >= LANES && is_run(m, bits, count) ? highest_tag(m, bits, 1)
                                                    : highest_tag(m, bits, count);
}

void pcf_finish_row_call(machine *m, gadget *callee, pcf_bit *results) {
    enum { LONG_ROW = 16 }; // below which it is as quick to read every tag
    const pcf_bit *inputs =
        emitter_of(m)->window.operands.items + emitter_of(m)->window.operands.count;
    const size_t length = callee->row_length, count = callee->input_count;
    size_t done = 0;
    uint32_t tag = 0;
    for (; length >= LONG_ROW && done + length <= count; done += length) {
        const uint32_t of_row = tag_of_row(m, inputs + done, length);
        tag = MAX(tag, of_row);
    }
    const uint32_t rest = highest_tag(m, inputs + done, count - done);
    pcf_finish_tagged_call(m, callee, MAX(tag, rest), results);
}

void pcf_call(machine *m, gadget *callee, const pcf_bit *inputs, pcf_bit *results) {
    copy_items(begin_call(m, callee), inputs, callee->input_count);
    pcf_finish_tagged_call(m, callee, tag_of_row(m, inputs, callee->input_count), results);
}
