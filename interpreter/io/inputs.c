// Brings the parties' inputs into memory, a page at a time.
#include "interpreter/io/inputs.h"

#include "interpreter/base/wipe.h"
#include "interpreter/io/layout.h"
#include "interpreter/io/ports.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/memory/tracking.h"
#include "interpreter/wires/known.h"

#include <string.h>

// A page's bits, and where its scalars lie.
typedef struct page_contents {
    pcf_bit bits[PAGE_BITS];
    bool starts_piece[PAGE_BYTES + 1], ends_signed[PAGE_BYTES + 1];
} page_contents;

typedef struct page_walk {
    const secret_input *input;
    uint64_t first_bit;
    uint32_t wires; // so far
    page_contents *contents;
    page_route route;
    bool is_here, distrusts;
    uint8_t clear[PAGE_BYTES]; // during the walk, if the owner is here
} page_walk;

secret_input *pcf_add_input(machine *m, object *o, pcf_parties owner) {
    secret_input *input = pcf_allocate(m, sizeof *input + page_count(o));
    input->source.is_kept = pcf_allocate(m, page_count(o) * sizeof(bool));
    input->source.owner = owner;
    input->early_pages = (granule **)pcf_allocate(m, page_count(o) * sizeof(granule *));
    if (emitter_of(m)->distrusts)
        input->entries = pcf_allocate(m, page_count(o) * sizeof *input->entries);
    o->is_plain = false;
    o->input = &input->source;
    return input;
}

static void visit_input(machine *m, const object *o, uint64_t from, uint64_t to,
                        scalar_visitor *visit, void *context) {
    if (input_of(o)->parameter) {
        pcf_visit_scalars(m, input_of(o)->parameter->type, from, to, visit, context);
        return;
    }
    uint32_t size = o->input->period;
    for (uint64_t at = from - from % size; at < to; at += size)
        visit(m, context, (scalar){8 * at, 8 * size, 8 * size, false});
}

uint64_t pcf_place_parameter(machine *m, uint32_t index, size_t size, given_input given) {
    const pcf_parameter *parameter = &program_of(m)->parameters[index];
    object *o = pcf_object_new(m, OBJECT_PARAMETER, size, size, parameter->name, PCF_NONE);
    if (parameter->supply.kind == PCF_PARAMETER_OUTPUT || pcf_is_shared(parameter->supply) ||
        size == 0)
        return o->address;
    if (parameter->supply.kind == PCF_PARAMETER_PUBLIC || checks_of(m)->is_tracing) {
        if (given.size > 0) memcpy(o->bytes, given.image, given.size);
        return o->address;
    }
    secret_input *input = pcf_add_input(m, o, parameter->supply.owner);
    input->source.image = given.image;
    input->source.size = given.size;
    input->source.period = program_of(m)->types[parameter->type].size;
    input->parameter = parameter;
    input->origin = index + 1 < ORIGIN_AT_ALICE ? (origin)(index + 1) : ORIGIN_UNKNOWN;
    return o->address;
}

// The bits of a page that are secrets of the scalar's owner. Its extension only repeats the sign,
// unless that lies in another page. Its owner then gives it, but one who might cheat gets zeros.
static input_bits bits_in_page(const page_walk *walk, scalar s) {
    uint64_t first = MAX(s.first_bit, walk->first_bit);
    uint64_t end = MIN(s.first_bit + s.stored_bits, walk->first_bit + PAGE_BITS);
    uint64_t sign = s.first_bit + s.bits - 1;
    uint64_t secret_end = sign >= first                     ? MIN(sign + 1, end)
                          : s.is_signed && !walk->distrusts ? end
                                                            : first;
    return (input_bits){walk->input->source.owner, walk->is_here ? walk->clear : NULL,
                        first - walk->first_bit, secret_end - first};
}

static void visit_page(machine *m, const object *o, uint32_t page, scalar_visitor *visit,
                       page_walk *walk) {
    uint64_t first = (uint64_t)page * PAGE_BYTES;
    const page_source *source = o->input;
    pcf_bring_page(m, o, page);
    *walk = (page_walk){.input = input_of(o),
                        .first_bit = 8 * first,
                        .contents = walk->contents,
                        .is_here = emitter_of(m)->here & source->owner,
                        .route = walk->route,
                        .distrusts = emitter_of(m)->distrusts};
    if (first < source->size)
        memcpy(walk->clear, source->image + first, MIN(PAGE_BYTES, source->size - first));
    visit_input(m, o, first, MIN(first + PAGE_BYTES, o->size), visit, walk);
    wipe(walk->clear, sizeof walk->clear);
}

static void announce_scalar(machine *m, void *context, scalar s) {
    page_walk *walk = context;
    input_bits secrets = bits_in_page(walk, s);
    pcf_announce(m, secrets);
    walk->wires += (uint32_t)secrets.count;
}

uint32_t pcf_announce_page(machine *m, const object *o, uint32_t page) {
    page_walk walk = {0};
    visit_page(m, o, page, announce_scalar, &walk);
    return walk.wires;
}

static void discard_scalar(machine *m, void *context, scalar s) {
    const page_walk *walk = context;
    pcf_input(m, bits_in_page(walk, s), walk->contents->bits);
}

void pcf_discard_page(machine *m, const object *o, uint32_t page) {
    page_contents contents;
    pcf_new_wires(m, contents.bits, 1, 0); // one wire takes them all
    fill_items(contents.bits, PAGE_BITS, contents.bits[0]);
    visit_page(m, o, page, discard_scalar, &(page_walk){.contents = &contents});
}

static void fetch_scalar(machine *m, void *context, scalar s) {
    page_walk *walk = context;
    page_contents *contents = walk->contents;
    input_bits secrets = bits_in_page(walk, s);
    size_t first = secrets.first;
    size_t end = MIN(s.first_bit + s.stored_bits - walk->first_bit, PAGE_BITS);
    pcf_bit *bits = contents->bits + first;
    (walk->route == PAGE_PRIVATE ? pcf_new_known_wires
                                 : pcf_new_input_wires)(m, secrets, walk->input->origin, bits);
    if (ports_of(m)->wiring && secrets.count > 0) {
        uint32_t index = (uint32_t)(walk->input->parameter - program_of(m)->parameters);
        check_callback(m, ports_of(m)->wiring->input(ports_of(m)->wiring->state, index,
                                                     walk->first_bit + first, bits, secrets.count,
                                                     arena_of(m)->error));
    }
    if (walk->route == PAGE_FED) pcf_input(m, secrets, bits);
    if (walk->route == PAGE_RECALLED) {
        uint64_t entry = walk->input->entries[walk->first_bit / PAGE_BITS] - 1;
        pcf_recall(m, (recalled_inputs){secrets.owner, entry + walk->wires, secrets.count}, bits);
    }
    bool extends = s.is_signed && secrets.count > 0;
    for (size_t i = secrets.count; extends && i < end - first; i++) bits[i] = bits[i - 1];
    walk->wires += (uint32_t)secrets.count;
    if (first % 8 == 0 && end % 8 == 0) {
        contents->starts_piece[first / 8] = contents->starts_piece[end / 8] = true;
        contents->ends_signed[end / 8] = s.is_signed;
    }
}

static void drop_oldest_page(machine *m) {
    input_cache *cache = &ports_of(m)->input_cache;
    input_page oldest = cache->pages[cache->oldest];
    cache->oldest = (cache->oldest + 1) % PASSING_PAGES;
    cache->count--;
    cache->wires -= oldest.wires;
    object *o = object_at(m, oldest.address);
    granule **early = &input_of(o)->early_pages[oldest.page];
    if (*early) {
        o->pages[oldest.page] = *early;
        *early = NULL;
    } else if (o->input->keeps_all || o->input->is_kept[oldest.page]) {
        return;
    }
    pcf_drop_page(m, o, oldest.page);
}

void pcf_settle_pages(machine *m, const object *o) {
    input_cache *cache = &ports_of(m)->input_cache;
    for (uint32_t page = 0; o->input->owner == PCF_PARTY_BOB && page < page_count(o); page++)
        if (input_of(o)->page_states[page] & PAGE_ANNOUNCED) pcf_end_readahead(m);
    // The ring turns once, and the other objects' pages come round again.
    for (uint32_t left = cache->count; left > 0; left--) {
        if (cache->pages[cache->oldest].address == o->address) {
            drop_oldest_page(m);
            continue;
        }
        cache->pages[(cache->oldest + cache->count) % PASSING_PAGES] = cache->pages[cache->oldest];
        cache->oldest = (cache->oldest + 1) % PASSING_PAGES;
    }
}

void pcf_pass_page(machine *m, input_page page) {
    input_cache *cache = &ports_of(m)->input_cache;
    while (cache->count == PASSING_PAGES || cache->wires > PASSING_WIRES) drop_oldest_page(m);
    cache->pages[(cache->oldest + cache->count++) % PASSING_PAGES] = page;
    cache->wires += page.wires;
}

input_page pcf_load_input_page(machine *m, object *o, uint32_t page, page_route route) {
    uint32_t size = MIN(PAGE_BYTES, o->size - page * PAGE_BYTES);
    page_contents fetched = {0};
    page_walk walk = {.contents = &fetched, .route = route};
    visit_page(m, o, page, fetch_scalar, &walk);
    pcf_add_page(m, o, page);

    size_t scope = open_scope(m);
    for (uint32_t at = 0, end = 1; at < size; at = end++) {
        while (end < size && end % GRANULE_BYTES != 0 && !fetched.starts_piece[end]) end++;
        value *piece = pcf_value_of_bits(m, fetched.bits + (size_t)8 * at, 8 * (end - at),
                                         fetched.ends_signed[end]);
        granule *g = &o->pages[page][at / GRANULE_BYTES];
        g->starts |= (uint8_t)(1U << at % GRANULE_BYTES | 1U << (at % GRANULE_BYTES + end - at));
        if (piece->is_public) continue; // padding
        g->pieces[at % GRANULE_BYTES] = retain(piece);
        g->secret |= (uint8_t)(low_mask(end - at) << at % GRANULE_BYTES);
    }
    drop_temporaries(m, scope);

    input_of(o)->early_pages[page] = o->pages[page];
    o->pages[page] = NULL;
    return (input_page){o->address, page, walk.wires};
}

typedef struct bit_search {
    uint64_t first_bit, found;
} bit_search;

// A signed scalar's extension is as secret as its sign.
static void find_secret_bits(machine *m, void *context, scalar s) {
    (void)m;
    bit_search *search = context;
    int64_t first = (int64_t)(s.first_bit - search->first_bit);
    int64_t end = first + (s.is_signed ? s.stored_bits : s.bits);
    search->found |= low_mask((uint32_t)MAX(end, 0)) & ~low_mask((uint32_t)MAX(first, 0));
}

uint64_t pcf_secret_input_bits(machine *m, const object *o, uint32_t offset, uint32_t size) {
    bit_search search = {8 * (uint64_t)offset, 0};
    visit_input(m, o, offset, (uint64_t)offset + size, find_secret_bits, &search);
    return search.found & low_mask(8 * size);
}
