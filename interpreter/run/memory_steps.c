// Moves whole values between registers and public places. An index that only the next access uses
// is one step with it, and never becomes a pointer.
#include "interpreter/memory/access.h"
#include "interpreter/memory/bytes.h"
#include "interpreter/run/steps.h"
#include "interpreter/values/select.h"
#include "interpreter/values/shares.h"
#include "interpreter/wires/tally.h"

ALWAYS_INLINE bool find_address(const datum *places, const instruction *in, datum *address) {
    return step_address(in, places[in->args[0]], places[in->args[1]], places[in->args[2]], address);
}

static __attribute__((noinline)) const instruction *index_alone(machine *m, datum *places,
                                                                const instruction *in) {
    datum address;
    if (!find_address(places, in, &address)) return pcf_general_step(m, places, in);
    if (places[in->result].value != address.value) return step_with(m, places, in, address);
    places[in->result].word = address.word; // as it mostly is in a loop
    return in + 1;
}

// Whether they are certainly a public number.
ALWAYS_INLINE bool are_plain_bytes(const object *o, uint32_t offset, uint32_t width) {
    if (o->is_plain) return true;
    const granule *g = existing_granule(o, offset);
    const uint32_t mask = byte_mask(offset % GRANULE_BYTES, bytes_for(width));
    return g && mask < 1U << GRANULE_BYTES && !(g->secret & mask);
}

// Loops mostly walk up an array, and in a long one each value, and then its wires' tags, would miss
// the cache in turn.
ALWAYS_INLINE void prefetch_next(const machine *m, const object *o, uint32_t offset) {
    enum { LONG_BYTES = 1 << 13, AHEAD = 2 * GRANULE_BYTES, LINE_ITEMS = 16, LINES = 3 };
    if (o->size < LONG_BYTES || offset + AHEAD >= o->size || (offset + AHEAD) % PAGE_BYTES < AHEAD)
        return;
    const granule *g = existing_granule(o, offset);
    const value *next = g[1].pieces[offset % GRANULE_BYTES],
                *later = g[2].pieces[offset % GRANULE_BYTES];
    if (!next || !later || next->kind != VALUE_BITS) return;
    const uint32_t *tags = emitter_of(m)->wires.tags.items + pcf_bit_wire(next->bits[0]);
    for (size_t line = 0; line < LINES; line++) {
        __builtin_prefetch((const uint32_t *)later + line * LINE_ITEMS);
        __builtin_prefetch(tags + line * LINE_ITEMS);
    }
}

// False unless the bytes are there, and are one value or a public number.
ALWAYS_INLINE bool find_loaded(const machine *m, const instruction *load, datum address,
                               uint32_t width, datum *loaded) {
    uint32_t offset = 0;
    const object *o = plainly_reached(m, address, load->args[1], bytes_for(width), &offset);
    if (!o) return false;
    value **piece = piece_reached(o, offset, width);
    *loaded = value_datum(piece ? *piece : NULL);
    if (piece && width >= 32) prefetch_next(m, o, offset);
    if (!piece && !are_plain_bytes(o, offset, width)) return false;
    if (!piece || (width == 64 && is_region(*piece)))
        memcpy(&loaded->word, o->bytes + offset, bytes_for(width));
    if (width % 8 != 0) loaded->word &= load->mask;
    return true;
}

static __attribute__((noinline)) const instruction *replace_piece(machine *m, datum *places,
                                                                  const instruction *in, object *o,
                                                                  uint32_t offset, value **piece) {
    const datum stored = places[in->args[2]];
    if (is_watched(m, o)) {
        m->instruction = in;
        pcf_note_write(m, o, offset, existing_granule(o, offset));
        pcf_note_replacement(m, *piece, stored.value);
    }
    if (in->width == 64 && (is_region(*piece) || is_region(stored.value)))
        memcpy(o->bytes + offset, &stored.word, sizeof stored.word);
    assign_value(m, piece, stored.value);
    o->version++;
    clear_operands(m, places, in);
    return in + 1;
}

static __attribute__((noinline)) const instruction *
store_piece(machine *m, datum *places, const instruction *in, object *o, uint32_t offset) {
    m->instruction = in;
    pcf_store(m, o, offset, places[in->args[2]], in->width);
    clear_operands(m, places, in);
    close_scope(m, 0);
    return in + 1;
}

// If it cannot, it goes on with `otherwise` at `first`.
ALWAYS_INLINE const instruction *store_at(machine *m, datum *places, const instruction *in,
                                          datum address, uint32_t width, stepper *otherwise,
                                          const instruction *first) {
    uint32_t offset = 0;
    object *o = plainly_reached(m, address, in->args[1], bytes_for(width), &offset);
    if (!o || o->kind == OBJECT_CONSTANT) return otherwise(m, places, first);
    const datum stored = places[in->args[2]];
    if (stored.value) {
        value **piece = piece_reached(o, offset, width);
        if (!piece || has_too_many_products(m) ||
            (o->input && !o->input->is_kept[offset / PAGE_BYTES]))
            return store_piece(m, places, in, o, offset);
        if (width == 64 || is_watched(m, o) || !(in->last_uses & 4))
            return replace_piece(m, places, in, o, offset, piece);
        // The register's reference moves into memory.
        value *old = *piece;
        *piece = stored.value;
        places[in->args[2]] = word_datum(0);
        o->version++;
        return release_and_go_to(m, old, in + 1);
    }
    if (is_watched(m, o) || o->input || !are_plain_bytes(o, offset, width))
        return otherwise(m, places, first);
    memcpy(o->bytes + offset, &stored.word, bytes_for(width));
    o->version++;
    return in + 1;
}

// An element of a table, at a secret index that cannot leave it.
static __attribute__((noinline)) const instruction *look_up(machine *m, datum *places,
                                                            const instruction *in) {
    const instruction *load = in + 1;
    const datum index = places[in->args[1]], stride = places[in->args[2]];
    if (!index.value || stride.value || in->opcode != PCF_OP_INDEX || load->is_update ||
        load->result == in->args[0] || load->result == in->args[1] ||
        !reads_as(index.value->range, in->width, AS_SIGNED) ||
        (in->args[3] != 0 && index.value->range.high >= in->args[3]))
        return index_alone(m, places, in);
    target t;
    if (!pcf_target_within(m, places[in->args[0]], index.value, stride.word, load->args[1],
                           bytes_for(load->result_width), &t))
        return index_alone(m, places, in);
    m->instruction = load;
    count_visit(m);
    clear_register(m, &places[load->result]);
    assign(m, &places[load->result],
           pcf_read_target(m, &t, load->result_width, load->demand.bits ? &load->demand : NULL));
    pcf_step_past(m, places, in);
    close_scope(m, 0);
    return load + 1;
}

// The steps for accesses of `bits`, or with 0 for those of any width.
#define DEFINE_ACCESSES(bits)                                                                      \
    STEP(load_##bits) {                                                                            \
        datum loaded;                                                                              \
        return find_loaded(m, in, places[in->args[0]], (bits) ? (bits) : in->result_width,         \
                           &loaded)                                                                \
                   ? step_with(m, places, in, loaded)                                              \
                   : pcf_general_step(m, places, in);                                              \
    }                                                                                              \
    STEP(index_and_load_##bits) {                                                                  \
        datum address, loaded;                                                                     \
        if (!find_address(places, in, &address)) return look_up(m, places, in);                    \
        return find_loaded(m, in + 1, address, (bits) ? (bits) : in[1].result_width, &loaded)      \
                   ? step_with(m, places, in + 1, loaded)                                          \
                   : index_alone(m, places, in);                                                   \
    }                                                                                              \
    STEP(store_##bits) {                                                                           \
        return store_at(m, places, in, places[in->args[0]], (bits) ? (bits) : in->width,           \
                        pcf_general_step, in);                                                     \
    }                                                                                              \
    STEP(index_and_store_##bits) {                                                                 \
        datum address;                                                                             \
        if (!find_address(places, in, &address)) return index_alone(m, places, in);                \
        return store_at(m, places, in + 1, address, (bits) ? (bits) : in[1].width, index_alone,    \
                        in);                                                                       \
    }
DEFINE_ACCESSES(0)
DEFINE_ACCESSES(8)
DEFINE_ACCESSES(16)
DEFINE_ACCESSES(32)
DEFINE_ACCESSES(64)

static stepper *access_step(const instruction *access, bool has_index) {
#define STEPS_FOR(bits)                                                                            \
    {                                                                                              \
        {load_##bits, index_and_load_##bits}, {                                                    \
            store_##bits, index_and_store_##bits                                                   \
        }                                                                                          \
    }
    static stepper *const steps[][2][2] = {STEPS_FOR(0), STEPS_FOR(8), STEPS_FOR(16), STEPS_FOR(32),
                                           STEPS_FOR(64)};
    const uint32_t width = accessed_width(access);
    const uint32_t size = __builtin_popcount(width) == 1 ? bit_length(width / 8) : 0;
    return steps[size][access->opcode == PCF_OP_STORE][has_index];
}

static bool is_access(const instruction *in) {
    return in->opcode == PCF_OP_LOAD || in->opcode == PCF_OP_STORE;
}

static bool only_gives_address(const instruction *index, const instruction *next) {
    return is_access(next) && next->args[0] == index->result && next->last_uses & 1 &&
           (next->opcode == PCF_OP_LOAD || next->args[2] != index->result);
}

stepper *pcf_memory_step(const machine *m, const instruction *in) {
    if (is_access(in)) return access_step(in, false);
    if (!is_index(in)) return NULL;
    return only_gives_address(in, in + 1) && !checks_of(m)->is_tracing ? access_step(in + 1, true)
                                                                       : index_alone;
}
