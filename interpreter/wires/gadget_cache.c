#include "interpreter/wires/gadget_cache.h"

#include "interpreter/wires/emitter.h"
#include "interpreter/wires/halves.h"
#include "interpreter/wires/shallow.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_BYTES = 4 << 20, MOST_EXTRA_BYTES = 1 << 30 };

#define TAG_IS_INPUT UINT32_C(0x80000000)

typedef struct cached_gadget {
    gadget gadget;
    struct cached_gadget *next;
    uint64_t hash;
    size_t key_length;
    uint32_t key[];
} cached_gadget;

// Never null, though `count` may be 0.
#define ROOM(m, array, count)                                                                      \
    (ARRAY_RESERVE(m, emitter_of(m)->gadgets.array, (count) + 1),                                  \
     emitter_of(m)->gadgets.array.items)

// The recipe, followed by its operands as the builder will see them.
typedef struct gadget_key {
    uint32_t *words;
    size_t length;
    pcf_bit *shape;
    bool is_shallow;
} gadget_key;

static gadget_key start_key(machine *m, const recipe *r, bool is_shallow) {
    size_t length = 3 + r->parameter_count + r->operand_count;
    uint32_t *words = ROOM(m, key, length);
    words[0] = r->kind | (uint32_t)is_shallow << 16;
    words[1] = r->operand_count;
    words[2] = r->result_count;
    for (size_t i = 0; i < r->parameter_count; i++) words[3 + i] = r->parameters[i];
    return (gadget_key){words, length, words + 3 + r->parameter_count, is_shallow};
}

static uint64_t hash_key(gadget_key key) {
    uint64_t hash = key.words[key.length - 1];
    for (size_t i = 0; i + 1 < key.length; i += 2)
        hash = (hash << 7 | hash >> 57) * 5 + (key.words[i] | (uint64_t)key.words[i + 1] << 32);
    return hash * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

void pcf_gadget_cache_free(gadget_cache *cache) {
    for (size_t i = 0; i < CACHE_BUCKETS; i++)
        for (cached_gadget *entry = cache->buckets[i]; entry; entry = entry->next)
            free(entry->gadget.circuit);
}

static void empty_cache(machine *m) {
    gadget_cache *cache = &emitter_of(m)->gadgets;
    pcf_flush(m); // waiting calls refer to these gadgets
    pcf_gadget_cache_free(cache);
    for (size_t i = 0; i < CACHE_BUCKETS; i++) {
        while (cache->buckets[i]) {
            cached_gadget *entry = cache->buckets[i];
            cache->buckets[i] = entry->next;
            cache->dropped[i] = entry->hash;
            pcf_free_variants(m, &entry->gadget);
            pcf_deallocate(m, entry);
        }
    }
    cache->bytes = 0;
    cache->generation++;
}

static void build(machine *m, const recipe *r, gadget_key key, uint32_t input_count, gadget *made) {
    pcf_bit *results = ROOM(m, results, r->result_count);
    pcf_builder *builder = pcf_builder_new(input_count);
    if (!builder) pcf_out_of_memory(m);
    if (key.is_shallow) pcf_builder_keep_shallow(builder);
    r->build(builder, r, key.shape, results);
    pcf_make_gadget(m, builder, results, r->result_count, made);
}

static gadget *find_gadget(machine *m, const recipe *r, gadget_key key, uint32_t input_count) {
    gadget_cache *cache = &emitter_of(m)->gadgets;
    size_t key_bytes = key.length * sizeof *key.words;
    uint64_t hash = hash_key(key);
    cached_gadget **bucket = &cache->buckets[hash % CACHE_BUCKETS];
    for (cached_gadget *entry = *bucket; entry; entry = entry->next)
        if (entry->hash == hash && entry->key_length == key.length &&
            memcmp(entry->key, key.words, key_bytes) == 0)
            return &entry->gadget;

    if (cache->bytes > USUAL_BYTES + cache->extra_room) empty_cache(m);
    cached_gadget *entry = pcf_allocate(m, sizeof *entry + key_bytes);
    build(m, r, key, input_count, &entry->gadget);
    entry->next = *bucket;
    entry->hash = hash;
    entry->key_length = key.length;
    memcpy(entry->key, key.words, key_bytes);
    *bucket = entry;
    size_t bytes = key_bytes + entry->gadget.circuit->size;
    cache->bytes += bytes;
    // Having to build one again shows that a loop needs more room.
    if (cache->dropped[hash % CACHE_BUCKETS] == hash)
        cache->extra_room = MIN(cache->extra_room + bytes, MOST_EXTRA_BYTES);
    return &entry->gadget;
}

uint32_t pcf_find_shape(machine *m, const pcf_bit *bits, uint32_t count, pcf_bit *shape,
                        pcf_bit *inputs) {
    // For the moment, the tag of a wire that has been seen says which input it became.
    uint32_t *tags = emitter_of(m)->wires.tags.items, *saved_tags = ROOM(m, saved_tags, count);
    uint32_t input_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        pcf_bit bit = bits[i];
        if (pcf_bit_is_public(bit)) {
            shape[i] = bit;
            continue;
        }
        uint32_t *tag = &tags[pcf_bit_wire(bit)];
        if (!(*tag & TAG_IS_INPUT)) {
            saved_tags[input_count] = *tag;
            inputs[input_count] = bit;
            *tag = TAG_IS_INPUT | input_count++;
        }
        uint32_t input = *tag & ~TAG_IS_INPUT;
        shape[i] = pcf_builder_input(input) ^ inputs[input] ^ bit;
    }
    for (uint32_t i = 0; i < input_count; i++) tags[pcf_bit_wire(inputs[i])] = saved_tags[i];
    return input_count;
}

void pcf_call_recipe(machine *m, const recipe *r, const pcf_bit *operands, pcf_bit *results) {
    pcf_number all = {operands, r->operand_count}, none = {operands, 0};
    gadget_key key = start_key(m, r, wants_shallow(m, all, none));
    pcf_bit *inputs = ROOM(m, inputs, r->operand_count);
    uint32_t input_count = pcf_find_shape(m, operands, r->operand_count, key.shape, inputs);
    pcf_call(m, find_gadget(m, r, key, input_count), inputs, results);
}

gadget *pcf_general_gadget(machine *m, const recipe *r) {
    gadget_key key = start_key(m, r, emitter_of(m)->shares_wires);
    for (uint32_t i = 0; i < r->operand_count; i++) key.shape[i] = pcf_builder_input(i);
    return find_gadget(m, r, key, r->operand_count);
}
