#include "interpreter/run/stand_ins.h"

#include "interpreter/io/outputs.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/memory/pointer.h"
#include "interpreter/memory/tracking.h"
#include "interpreter/run/sample.h"
#include "interpreter/values/sum_node.h"
#include "interpreter/wires/known.h"

enum {
    LEAST_DEFERRED_BYTES = 1 << 11,
    LEAST_DEFERRED_PUBLIC_BYTES = 1 << 20, // as such an object no longer serves as a public table
    SAMPLED_PAGES = 256,
};

typedef struct stand_ins {
    ARRAY(fills) deferred; // by the object's number
    void (*fetch_input_page)(machine *m, object *o, uint32_t page);
} stand_ins;

// Making them

static pcf_parties owner_of(const machine *m, const value *v) {
    if (emitter_of(m)->mode == WORK_GATES || v->kind != VALUE_BITS) return PCF_PARTY_NOBODY;
    return knowers_of(m, v->bits, v->range.count);
}

target *pcf_indexed_target(const value *v) {
    if (!v || v->kind != VALUE_POINTER) return NULL;
    target *found = NULL;
    FOR_TARGETS(t, pointer_of(v)) {
        if (t->subscript_count == 0) continue;
        if (found || !t->root || t->subscript_count > 1 || t->subscripts->stride < 0) return NULL;
        found = t;
    }
    return found;
}

range pcf_spread_of(const value *v) {
    const target *t = pcf_indexed_target(v);
    int128 least = 0, greatest = 0;
    if (t && pcf_offset_bounds(t, 0, &least, &greatest)) return range_between(least, greatest);
    return v && v->kind < VALUE_REGION ? v->range : pointer_range();
}

static datum widened_pointer(machine *m, datum model, growth by) {
    value *made = pcf_targets(m, model);
    subscript *s = pointer_of(made)
                       ->targets[pcf_indexed_target(model.value) - pointer_of(model.value)->targets]
                       .subscripts;
    by = (growth){by.low / s->stride, by.high / s->stride};
    s->index = pcf_widened(m, value_datum(s->index), by, OFFSET_WIDTH).value;
    s->low += (int64_t)by.low;
    s->high += (int64_t)by.high;
    return value_datum(pcf_seal_pointer(made));
}

datum pcf_widened(machine *m, datum model, growth by, uint32_t width) {
    if (by.low == 0 && by.high == 0) return model;
    if (pcf_indexed_target(model.value)) return widened_pointer(m, model, by);
    if (!model.value || is_opaque(model)) return model;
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

datum pcf_stand_in_for(machine *m, datum model) {
    return !model.value || is_opaque(model) ? model : value_datum(like_value(m, model.value));
}

// Storing them

static void store_stand_in(machine *m, void *context, uint32_t at, uint64_t gain) {
    const fill *f = context;
    const size_t scope = open_scope(m);
    pcf_store(m, object_listed(m, f->places.object), at,
              with_gain(pcf_stand_in_for(m, f->model), gain, f->places.width), f->places.width);
    drop_temporaries(m, scope);
}

static void write_stand_in(machine *m, void *context, uint32_t at, uint64_t gain) {
    const sweep *places = &((const fill *)context)->places;
    pcf_note_use(m, object_listed(m, places->object), at, bytes_for(places->width), USE_WRITE);
    store_stand_in(m, context, at, gain);
}

// A share that `writes` them has to say so.
static void fill_page(machine *m, fill *f, const object *o, uint32_t page, bool writes) {
    const int64_t from = (int64_t)page * PAGE_BYTES;
    const int64_t to = MIN(from + PAGE_BYTES, (int64_t)o->size - bytes_for(f->places.width) + 1);
    pcf_visit_places(m, &f->places, from, to, writes ? write_stand_in : store_stand_in, f);
}

fills *pcf_fills_of(const machine *m, const object *o) {
    return has_stand_ins(o) ? &m->stand_ins->deferred.items[object_number(o->address)] : NULL;
}

// The page has held these since the skip, so nothing may take them for new.
static void fetch_page(machine *m, object *o, uint32_t page) {
    const fills *own = pcf_fills_of(m, o);
    if (!own) {
        m->stand_ins->fetch_input_page(m, o, page);
        return;
    }
    pcf_bring_page(m, o, page);
    if (existing_granule(o, page * PAGE_BYTES)) return;
    const uint64_t born = o->born, version = o->version;
    o->born = UINT64_MAX;
    pcf_add_page(m, o, page);
    for (fill *f = own->all.items; f != ARRAY_END(own->all); f++)
        fill_page(m, f, o, page, checks_of(m)->faults.is_share && !f->sent.bytes);
    o->born = born;
    o->version = version;
}

uint32_t pcf_foresee_stand_in(const machine *m, const object *o, uint32_t offset, uint32_t end,
                              datum *found) {
    const fills *own = existing_granule(o, offset) ? NULL : pcf_fills_of(m, o);
    for (size_t i = own ? own->all.count : 0; i-- > 0;) {
        const fill *f = &own->all.items[i];
        const uint32_t size = bytes_for(f->places.width);
        uint64_t gain = 0;
        if (!pcf_has_place(&f->places, (int64_t)offset + 1 - size, end, NULL)) continue;
        if (size != end - offset || !pcf_has_place(&f->places, offset, offset + 1, &gain)) break;
        *found = with_gain(f->model, gain, f->places.width);
        return size;
    }
    return 0;
}

// No place may straddle two pages. Products that workers send are priced all together.
static bool may_defer(const machine *m, const object *o, const fill *f) {
    const sweep *s = &f->places;
    const uint32_t size = bytes_for(s->width);
    int64_t grain = s->at | PAGE_BYTES;
    for (uint32_t i = 0; i < s->rank; i++) grain |= s->axes[i].stride;
    const int64_t least =
        f->model.value || has_stand_ins(o) ? LEAST_DEFERRED_BYTES : LEAST_DEFERRED_PUBLIC_BYTES;
    const bool has_workers = m->team || store_of(m)->tracker;
    return size <= MIN(grain & -grain, GRANULE_BYTES) && pcf_last_place(s) - s->at >= least &&
           !is_opaque(f->model) && (!o->input || has_stand_ins(o)) && !is_watched(m, o) &&
           !(has_workers && f->model.value && has_products(f->model.value));
}

static fills *start_fills(machine *m, object *o) {
    if (!m->stand_ins) {
        m->stand_ins = pcf_allocate(m, sizeof *m->stand_ins);
        m->stand_ins->fetch_input_page = store_of(m)->fetch_page;
        store_of(m)->fetch_page = fetch_page;
    }
    while (m->stand_ins->deferred.count <= object_number(o->address))
        *ARRAY_ADD(m, m->stand_ins->deferred) = (fills){0};
    secret_input *source = pcf_add_input(m, o, PCF_PARTY_NOBODY);
    source->source.period = 1;
    source->is_bound = true;
    fills *own = pcf_fills_of(m, o);
    while (own->all.count > 0) release(m, own->all.items[--own->all.count].model.value);
    own->sent_version = 0;
    return own;
}

void pcf_defer_fill(machine *m, object *o, const fill *f) {
    fills *own = o->input ? pcf_fills_of(m, o) : start_fills(m, o);
    o->version++;
    *ARRAY_ADD(m, own->all) = *f;
    retain(f->model.value);
}

void pcf_fill_sweep(machine *m, const sweep *places, datum model) {
    object *o = object_listed(m, places->object);
    fill f = {*places, .model = pcf_stand_in_for(m, model)}; // the program may yet reduce its own
    const bool defers = may_defer(m, o, &f);
    const int64_t first = MAX(places->at, 0), last = MIN(pcf_last_place(places), o->size - 1LL);
    if (defers) pcf_bring_bytes(m, o, (byte_run){(uint32_t)first, (uint32_t)last + 1});
    for (int64_t page = first / PAGE_BYTES; page <= last / PAGE_BYTES; page++) {
        if (defers && !existing_granule(o, (uint32_t)page * PAGE_BYTES)) continue;
        fill_page(m, &f, o, (uint32_t)page, store_of(m)->tracker != NULL);
        safe_point(m);
        heed_alarm(m);
    }
    if (defers) pcf_defer_fill(m, o, &f);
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
    pcf_repeat_side_by_side(m, &s, weight - 1);
    input_of(o)->is_left_out = is_counted;
}

void pcf_sample_outputs(machine *m, placed_parameters all, pcf_bit has_faulted) {
    for (uint32_t i = 0; m->stand_ins && i < program_of(m)->parameter_count; i++) {
        const object *o = object_at(m, all.addresses[i]);
        if (program_of(m)->parameters[i].recipients && has_stand_ins(o))
            sample_output(m, all, i, has_faulted);
    }
}
