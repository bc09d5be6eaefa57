#include "interpreter/io/outputs.h"

#include "interpreter/io/clients.h"
#include "interpreter/io/layout.h"
#include "interpreter/io/ports.h"
#include "interpreter/io/state.h"
#include "interpreter/io/verdict.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/values/shares.h"

#include <inttypes.h>
#include <stdio.h>

// Where a sum that is opened as shares goes.
typedef struct sum_place {
    uint8_t *image;
    uint64_t first_bit;
    uint32_t bits;
    bool may_be_negative;
} sum_place;

// The secret bits of the outputs of one set of recipients, which are opened together.
typedef struct opening {
    ARRAY(pcf_bit) bits;
    ARRAY(opened_sum) sums;
    ARRAY(sum_place) places;
    pcf_bit is_hidden; // by a fault, so that they must all be opened as 0
    const uint8_t *values;
    size_t next_value;
    object *object;
    uint32_t start;     // of the image, in the object
    uint8_t *image;     // null if no recipient is here
    uint8_t *is_secret; // a bit for each of the image's
} opening;

static _Noreturn void stop_at_reveal(machine *m) {
    ports_of(m)->has_stopped_at_reveal = true;
    if (ports_of(m)->is_rehearsing) pcf_stop(m, "what follows pcf_reveal cannot be rehearsed");
    if (ports_of(m)->wiring)
        pcf_refuse(m, "a circuit cannot hold pcf_reveal, since it opens nothing before its end; "
                      "keep the value secret, or split the program here");
    pcf_refuse(m, "cannot count past pcf_reveal, since the costs from here on may depend on the "
                  "revealed value");
}

datum pcf_reveal(machine *m, datum d, uint32_t width) {
    if (is_under_secret(m))
        pcf_refuse_secret(m, pcf_condition_origin(m),
                          "pcf_reveal cannot run under a secret condition",
                          "reveal the condition first, or move the call out of it");
    pcf_open_checks(m);
    pcf_bit *bits = scratch(m, width * sizeof *bits), *secrets = scratch(m, width * sizeof *bits);
    pcf_copy_bits(m, d, width, bits);
    size_t count = 0;
    for (uint32_t i = 0; i < width; i++)
        if (!pcf_bit_is_public(bits[i])) secrets[count++] = bits[i];
    const bool can_open = emitter_of(m)->backend || ports_of(m)->is_rehearsing;
    if (count > 0 && (!can_open || ports_of(m)->wiring)) stop_at_reveal(m);
    if (count > 0) pcf_bind_all_inputs(m);

    uint8_t *values = scratch(m, count / 8 + 1);
    pcf_open(m, PCF_PARTY_BOTH, secrets, count, values);
    if (count > 0 && ports_of(m)->is_rehearsing) stop_at_reveal(m);
    for (uint32_t i = 0, next = 0; i < width; i++)
        if (!pcf_bit_is_public(bits[i])) bits[i] = bit_at(values, next++);
    return pcf_datum_of_bits(m, bits, width);
}

size_t pcf_open_output_size(machine *m, const pcf_parameter *parameter, uint64_t address) {
    size_t scope = open_scope(m);
    datum stored = pcf_load(m, object_at(m, address), 0, 8 * OPEN_WORD_BYTES);
    const value *v = reduce(m, as_unsigned(m, stored, 8 * OPEN_WORD_BYTES));
    if (!v->is_public) {
        char problem[160];
        (void)snprintf(problem, sizeof problem, "the number of words in '%.100s' must be public",
                       parameter->name);
        pcf_refuse_secret(m, pcf_origin_of(m, v->bits, v->range.count), problem,
                          "both sides of a secret branch must output equally often");
    }
    uint64_t count = pcf_public_word(v);
    if (count > PCF_MAX_OPEN_WORDS)
        pcf_refuse(m, "the output '%s' has %" PRIu64 " words, and may have at most %d",
                   parameter->name, count, PCF_MAX_OPEN_WORDS);
    drop_temporaries(m, scope);
    return OPEN_WORD_BYTES * count;
}

static bool gather_sum(machine *m, opening *out, scalar s, value *v) {
    opened_sum opened;
    if (!v || s.first_bit % 8 != 0 || out->is_hidden != 0 ||
        !pcf_share_output(m, v, s.bits, &opened))
        return false;
    *ARRAY_ADD(m, out->sums) = opened;
    *ARRAY_ADD(m, out->places) = (sum_place){out->image, s.first_bit, s.bits, v->range.low < 0};
    return true;
}

static void gather_bits(machine *m, opening *out, scalar s, datum d) {
    uint32_t skipped = s.first_bit % 8, width = skipped + s.bits;
    pcf_bit *bits = scratch(m, width * sizeof *bits);
    pcf_copy_bits(m, d, width, bits);
    bits += skipped;
    for (uint32_t i = 0; i < s.bits; i++) {
        pcf_bit bit = bits[i];
        if (!pcf_bit_is_public(bit)) bit = pcf_and(m, bit, out->is_hidden ^ 1);
        if (!pcf_bit_is_public(bit) || ports_of(m)->wiring) *ARRAY_ADD(m, out->bits) = bit;
        if (out->image)
            set_bit_at(pcf_bit_is_public(bit) ? out->image : out->is_secret, s.first_bit + i,
                       bit != 0);
    }
}

static void gather_scalar(machine *m, void *context, scalar s) {
    opening *out = context;
    size_t scope = open_scope(m);
    datum d = pcf_load(m, out->object, out->start + (uint32_t)(s.first_bit / 8),
                       8 * bytes_for(s.first_bit % 8 + s.bits));
    if (!gather_sum(m, out, s, d.value)) gather_bits(m, out, s, d);
    drop_temporaries(m, scope);
}

static void open_sums(machine *m, pcf_parties recipients, const opening *out) {
    if (out->sums.count == 0) return;
    uint8_t *values = pcf_allocate_secrets(m, out->sums.count * sizeof(uint64_t));
    pcf_end_readahead(m);
    pcf_open_sums(m, recipients, out->sums.items, out->sums.count, values);
    for (size_t i = 0, first = 0; i < out->sums.count; first += out->sums.items[i++].width) {
        sum_place place = out->places.items[i];
        uint32_t width = out->sums.items[i].width;
        for (uint32_t k = 0; place.image && k < (place.may_be_negative ? place.bits : width); k++)
            set_bit_at(place.image, place.first_bit + k, bit_at(values, first + MIN(k, width - 1)));
    }
    pcf_deallocate(m, values);
}

static void fill_scalar(machine *m, void *context, scalar s) {
    (void)m;
    opening *out = context;
    uint64_t end = s.first_bit + s.bits;
    for (uint64_t i = s.first_bit; i < end; i++)
        if (bit_at(out->is_secret, i))
            set_bit_at(out->image, i, bit_at(out->values, out->next_value++));
    for (uint64_t i = end; s.is_signed && i < s.first_bit + s.stored_bits; i++)
        set_bit_at(out->image, i, bit_at(out->image, end - 1));
}

static void hand_to_wiring(machine *m, uint32_t parameter, opening *out) {
    pcf_flush(m);
    check_callback(m, ports_of(m)->wiring->output(ports_of(m)->wiring->state, parameter,
                                                  out->bits.items, out->bits.count,
                                                  arena_of(m)->error));
    out->bits.count = 0;
}

static void gather_output(machine *m, opening *out, uint32_t type, size_t size) {
    const bool *is_left_out = out->object->input ? input_of(out->object)->is_left_out : NULL;
    const size_t step = is_left_out ? PAGE_BYTES : size;
    for (size_t at = 0; at < size; at += step)
        if (!is_left_out || !is_left_out[at / PAGE_BYTES])
            pcf_visit_scalars(m, type, at, MIN(at + step, size), gather_scalar, out);
}

void pcf_open_to(machine *m, pcf_parties recipients, placed_parameters all, pcf_bit is_hidden) {
    const pcf_program *program = program_of(m);
    uint8_t **masks = (uint8_t **)pcf_allocate(m, program->parameter_count * sizeof *masks);
    opening out = {.is_hidden = is_hidden};
    for (uint32_t i = 0; i < program->parameter_count; i++) {
        if (program->parameters[i].recipients != recipients) continue;
        out.object = object_at(m, all.addresses[i]);
        out.start = pcf_parameter_is_open(&program->parameters[i]) ? OPEN_WORD_BYTES : 0;
        out.image = all.images[i];
        out.is_secret = masks[i] = out.image ? pcf_allocate(m, all.sizes[i]) : NULL;
        gather_output(m, &out, program->parameters[i].type, all.sizes[i]);
        if (ports_of(m)->wiring) hand_to_wiring(m, i, &out);
    }

    uint8_t *values = pcf_allocate_secrets(m, out.bits.count / 8 + 1);
    pcf_open(m, recipients, out.bits.items, out.bits.count, values);
    open_sums(m, recipients, &out);
    out.values = values;
    for (uint32_t i = 0; i < program->parameter_count; i++) {
        if (!masks[i]) continue;
        out.image = all.images[i];
        out.is_secret = masks[i];
        pcf_visit_scalars(m, program->parameters[i].type, 0, all.sizes[i], fill_scalar, &out);
    }
    pcf_deallocate(m, values);
    pcf_deallocate(m, out.bits.items);
}

void pcf_open_outputs(machine *m, placed_parameters all, pcf_bit has_faulted) {
    for (uint32_t i = 0; i < program_of(m)->parameter_count; i++)
        if (program_of(m)->parameters[i].recipients)
            pcf_bind_output(m, object_at(m, all.addresses[i]));
    pcf_answer_clients(m, all, has_faulted);
    // What Bob alone learns goes first, as it needs no answer from him.
    pcf_open_to(m, PCF_PARTY_BOB, all, has_faulted);
    pcf_open_to(m, PCF_PARTY_BOTH, all, has_faulted);
    pcf_open_to(m, PCF_PARTY_ALICE, all, has_faulted);
    pcf_open_fault(m, pcf_all_recipients(program_of(m)), has_faulted);
    pcf_end_readahead(m);
    pcf_flush(m); // so that every gate counted has been run
}

// Comparing a trace with the run before it

typedef struct traced_output {
    const uint8_t *traced, *opened;
    bool differs;
} traced_output;

static void compare_scalar(machine *m, void *context, scalar s) {
    (void)m;
    traced_output *output = context;
    for (uint64_t i = s.first_bit; i < s.first_bit + s.bits; i++)
        output->differs |= bit_at(output->traced, i) != bit_at(output->opened, i);
}

static bool has_same_output(machine *m, const pcf_parameter *parameter, uint64_t address,
                            const uint8_t *image, size_t size) {
    bool is_open = pcf_parameter_is_open(parameter);
    if (is_open && pcf_open_output_size(m, parameter, address) != size) return false;
    object *o = object_at(m, address);
    uint32_t start = is_open ? OPEN_WORD_BYTES : 0;
    // Not every public number lies flat in memory: one that is wider than a word is a value.
    uint8_t *traced = o->is_plain ? o->bytes + start : scratch(m, size);
    for (uint32_t i = 0; !o->is_plain && i < size; i++) {
        size_t scope = open_scope(m);
        traced[i] = (uint8_t)pcf_require_public(m, pcf_load(m, o, start + i, 8), "a traced output");
        drop_temporaries(m, scope);
    }
    traced_output output = {traced, image, false};
    pcf_visit_scalars(m, parameter->type, 0, size, compare_scalar, &output);
    return !output.differs;
}

#define OUR_BUG "; this is a bug in pcf, so please report it with the program and its inputs"

void pcf_compare_outputs(machine *m, placed_parameters all) {
    // The two runs make different objects, which so lie at different addresses.
    if (checks_of(m)->simulation->has_shown_addresses) return;
    if (checks_of(m)->simulation->has_stopped)
        pcf_refuse(m, "the gates fail, though the path really taken does not" OUR_BUG);
    for (uint32_t i = 0; i < program_of(m)->parameter_count; i++) {
        const pcf_parameter *parameter = &program_of(m)->parameters[i];
        if (all.images[i] &&
            !has_same_output(m, parameter, all.addresses[i], all.images[i], all.sizes[i]))
            pcf_refuse(m, "the gates and the path really taken disagree on '%s'" OUR_BUG,
                       parameter->name);
    }
    if (!pcf_has_same_state(m, all) || !pcf_has_same_answers(m, all))
        pcf_refuse(m, "the gates and the path really taken disagree on the state or on a client's "
                      "outputs" OUR_BUG);
}
