#include "interpreter/run/stand_ins.h"

#include "interpreter/io/outputs.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/memory/tracking.h"
#include "interpreter/run/sample.h"
#include "interpreter/values/sum_node.h"
#include "interpreter/wires/known.h"

enum { LEAST_DEFERRED_BYTES = 1 << 16, SAMPLED_PAGES = 256 };

typedef struct fill {
    sweep places;
    datum model; // which it owns
} fill;

typedef struct stand_ins {
    ARRAY(fill) deferred; // oldest first
    void (*fetch_input_page)(machine *m, object *o, uint32_t page);
} stand_ins;

// Making them

static pcf_parties owner_of(const machine *m, const value *v) {
    if (emitter_of(m)->mode == WORK_GATES || v->kind != VALUE_BITS) return PCF_PARTY_NOBODY;
    return knowers_of(m, v->bits, v->range.count);
}

datum pcf_widened(machine *m, datum model, growth by, uint32_t width) {
    if (!model.value || is_opaque(model) || (by.low == 0 && by.high == 0)) return model;
    const value *v = reduce(m, model.value);
    const int128 low = v->range.low + by.low, high = v->range.high + by.high;
    if (!is_bounded(v->range) || v->is_public || low >= high) return model;
    const range wider = range_within(range_between(low, high), width);
    const origin source = pcf_origin_of(m, v->bits, v->range.count);
    const input_bits secrets = {owner_of(m, v), NULL, 0, range_width(wider)};
    value *made = new_value(m, wider);
    if (secrets.owner)
        pcf_new_private_wires(m, secrets, source, made->bits);
    else
        pcf_new_wires(m, made->bits, secrets.count, source);
    return datum_of(pcf_seal(made), width);
}

static pcf_bit like_bit(machine *m, pcf_bit model) {
    if (pcf_bit_is_public(model)) return model;
    pcf_bit made = 0;
    pcf_new_wires(m, &made, 1, emitter_of(m)->wires.tags.items[pcf_bit_wire(model)]);
    if (emitter_of(m)->mode != WORK_GATES) *state_of(m, made) = *state_of(m, model);
    return made;
}

static value *like_value(machine *m, const value *model) {
    const size_t bits_size = model->range.count * sizeof(pcf_bit);
    value *made = scratch_value(m, is_unreduced(model) ? MAX(sizeof(sum), bits_size) : bits_size);
    made->range = model->range;
    made->rank = model->rank;
    made->kind = model->kind;
    if (!is_unreduced(model)) {
        for (uint32_t i = 0; i < model->range.count; i++)
            made->bits[i] = i > 0 && model->bits[i] == model->bits[i - 1]
                                ? made->bits[i - 1]
                                : like_bit(m, model->bits[i]);
        made->is_public = model->is_public;
        return made;
    }
    sum *node = sum_of(made);
    *node = *sum_of(model);
    if (model->kind == VALUE_SHARES) {
        node->shares.sum = pcf_new_sum(m);
        return made;
    }
    pool_of(m)->product_count += model->kind == VALUE_PRODUCT;
    // A term that has another user, such as an input, would have been paid for only once.
    for (term *t = node->terms; t < node->terms + 2 && t->value; t++)
        t->value = retain(t->value->references > 1 ? t->value : like_value(m, t->value));
    return made;
}

static datum like(machine *m, datum model) {
    return !model.value || is_opaque(model) ? model : value_datum(like_value(m, model.value));
}

// Storing them

static void store_stand_in(machine *m, void *context, uint32_t at) {
    const fill *f = context;
    const size_t scope = open_scope(m);
    object *o = object_listed(m, f->places.object);
    if (store_of(m)->tracker) pcf_note_use(m, o, at, bytes_for(f->places.width), USE_WRITE);
    pcf_store(m, o, at, like(m, f->model), f->places.width);
    drop_temporaries(m, scope);
}

static void fill_page(machine *m, fill *f, const object *o, uint32_t page) {
    const int64_t from = (int64_t)page * PAGE_BYTES;
    const int64_t to = MIN(from + PAGE_BYTES, (int64_t)o->size - bytes_for(f->places.width) + 1);
    pcf_visit_places(m, &f->places, from, to, store_stand_in, f);
}

// The page has held these since the skip, so nothing may take them for new.
static void fetch_page(machine *m, object *o, uint32_t page) {
    stand_ins *all = m->stand_ins;
    if (o->input->owner) {
        all->fetch_input_page(m, o, page);
        return;
    }
    const uint64_t born = o->born, version = o->version;
    o->born = UINT64_MAX;
    pcf_add_page(m, o, page);
    for (fill *f = all->deferred.items; f != ARRAY_END(all->deferred); f++)
        if (f->places.object.serial == o->serial) fill_page(m, f, o, page);
    o->born = born;
    o->version = version;
}

// Workers and hosted functions take whole objects, and who knows a table decides how it is read.
static bool may_defer(const machine *m, const object *o, const fill *f) {
    const sweep *s = &f->places;
    const uint32_t size = bytes_for(s->width);
    bool is_aligned = PAGE_BYTES % size == 0 && s->at % size == 0;
    for (uint32_t i = 0; i < s->rank; i++) is_aligned &= s->axes[i].stride % size == 0;
    return is_aligned && pcf_last_place(s) - s->at >= LEAST_DEFERRED_BYTES && f->model.value &&
           !owner_of(m, f->model.value) && !(o->input && o->input->owner) && !is_watched(m, o) &&
           !m->team && !store_of(m)->tracker && !pcf_has_hosted_functions(program_of(m));
}

static void defer(machine *m, object *o, const fill *f) {
    if (!m->stand_ins) {
        m->stand_ins = pcf_allocate(m, sizeof *m->stand_ins);
        m->stand_ins->fetch_input_page = store_of(m)->fetch_page;
        store_of(m)->fetch_page = fetch_page;
    }
    if (!o->input) {
        secret_input *source = pcf_add_input(m, o, PCF_PARTY_NOBODY);
        source->source.period = 1;
        source->is_bound = true;
    }
    o->version++;
    *ARRAY_ADD(m, m->stand_ins->deferred) = *f;
    retain(f->model.value);
}

void pcf_fill_sweep(machine *m, const sweep *places, datum model) {
    object *o = object_listed(m, places->object);
    fill f = {*places, like(m, model)}; // the program may yet reduce its own
    const bool defers = may_defer(m, o, &f);
    const int64_t last = MIN(pcf_last_place(places), (int64_t)o->size - 1);
    for (int64_t page = MAX(places->at, 0) / PAGE_BYTES; page <= last / PAGE_BYTES; page++) {
        if (defers && !existing_granule(o, (uint32_t)page * PAGE_BYTES)) continue;
        fill_page(m, &f, o, (uint32_t)page);
        safe_point(m);
        heed_alarm(m);
    }
    if (defers) defer(m, o, &f);
}

// Outputs

static void sample_output(machine *m, placed_parameters all, uint32_t parameter,
                          pcf_bit has_faulted) {
    const object *o = object_at(m, all.addresses[parameter]);
    uint32_t unmade = 0;
    for (uint32_t page = 0; page < page_count(o); page++)
        unmade += !existing_granule(o, page * PAGE_BYTES);
    const uint32_t weight = unmade / SAMPLED_PAGES;
    if (weight < 2) return;

    // One of each group is opened now. Those that are over are left for later, with the rest.
    bool *is_left_out = input_of(o)->is_left_out = pcf_allocate(m, page_count(o) * sizeof(bool));
    bool *is_counted = pcf_allocate(m, page_count(o) * sizeof(bool));
    for (uint32_t page = 0, seen = 0; page < page_count(o); page++) {
        is_counted[page] = !existing_granule(o, page * PAGE_BYTES) && seen < weight * SAMPLED_PAGES;
        is_left_out[page] = !is_counted[page] || seen++ % weight != weight / 2;
    }
    size_t *sizes = pcf_allocate(m, program_of(m)->parameter_count * sizeof *sizes);
    sizes[parameter] = all.sizes[parameter];
    sample s = {0};
    pcf_settle_dots(m);
    pcf_flush(m);
    pcf_begin_sample(m, &s);
    pcf_open_to(m, program_of(m)->parameters[parameter].recipients,
                (placed_parameters){all.addresses, sizes, all.images}, has_faulted);
    // They would all have been opened in one exchange.
    emitter_of(m)->costs.waits = s.costs.waits;
    for (size_t i = 0; i < s.sites.count; i++)
        emitter_of(m)->sites.items[i].waits = s.sites.items[i].waits;
    pcf_repeat_sample(m, &s, weight - 1);
    input_of(o)->is_left_out = is_counted;
}

void pcf_sample_outputs(machine *m, placed_parameters all, pcf_bit has_faulted) {
    for (uint32_t i = 0; m->stand_ins && i < program_of(m)->parameter_count; i++) {
        const object *o = object_at(m, all.addresses[i]);
        if (program_of(m)->parameters[i].recipients && o->input && !o->input->owner)
            sample_output(m, all, i, has_faulted);
    }
}
