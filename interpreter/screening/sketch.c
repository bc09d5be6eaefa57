#include "interpreter/screening/sketch.h"

#include "interpreter/base/integers.h"
#include "interpreter/base/wipe.h"
#include "pcf/address.h"

#include <stdlib.h>
#include <string.h>

enum {
    IN_POINTER = 8,  // a byte's mark
    MOST_LINKS = 64, // that are followed on the host's stack
    BYTES_HELD = 5,  // for each of an object's, at the most
};

static uint32_t new_number(sketch *s) {
    const uint32_t reused = s->first_free;
    if (reused) {
        s->first_free = s->objects[reused].next_free;
        return reused;
    }
    if (s->count + 1 >= s->capacity) {
        const uint32_t capacity = 2 * s->capacity + 64;
        sketched_object *larger =
            capacity < PCF_MAX_OBJECTS ? realloc(s->objects, capacity * sizeof *larger) : NULL;
        if (!larger) return 0;
        s->objects = larger;
        s->capacity = capacity;
    }
    return ++s->count;
}

fact pcf_sketch_add(sketch *s, fact size, unsigned mark) {
    const uint32_t number = new_number(s);
    if (number == 0) return unknown_fact(0);
    sketched_object *o = &s->objects[number];
    *o = (sketched_object){.mark = (uint8_t)mark, .is_live = true, .born = ++s->clock};
    o->has_size = is_number(size) && size.word <= PCF_MAX_OBJECT_BYTES;
    o->size = o->has_size ? (uint32_t)size.word : 0;
    if (o->has_size && !(mark & UNKNOWN) && (uint64_t)o->size * BYTES_HELD <= s->room)
        o->bytes = calloc((size_t)o->size + 1, 1);
    if (o->bytes)
        s->room -= (uint64_t)o->size * BYTES_HELD;
    else
        o->mark |= UNKNOWN;
    return (fact){.object = number};
}

static void leak(sketch *s, uint32_t object, uint32_t links) {
    sketched_object *o = object ? &s->objects[object] : NULL;
    s->have_all_escaped |= links > MOST_LINKS;
    if (!o || o->leaks || s->have_all_escaped) return;
    o->leaks = true;
    for (uint32_t i = 0; o->pointers && i < o->size / 8; i++) {
        const uint32_t target = o->pointers[i].object;
        if (!target || target > s->count) continue;
        s->objects[target].has_escaped = true;
        leak(s, target, links + 1);
    }
}

void pcf_sketch_escape(sketch *s, fact pointer) {
    if (!pointer.object || pointer.object > s->count) return; // a global that is yet to be placed
    s->objects[pointer.object].has_escaped = true;
    leak(s, pointer.object, 0);
}

fact pcf_sketch_either(sketch *s, fact a, fact b) {
    const fact either = s->is_even ? pcf_either_fact(veiled(a), veiled(b)) : pcf_either_fact(a, b);
    if (!either.object) {
        pcf_sketch_escape(s, a);
        pcf_sketch_escape(s, b);
    }
    return either;
}

static void drop_contents(sketch *s, sketched_object *o) {
    if (!o->bytes) return;
    wipe(o->bytes, o->size);
    if (o->pointers) wipe(o->pointers, o->size / 8 * sizeof *o->pointers);
    free(o->bytes);
    free(o->marks);
    free(o->pointers);
    o->bytes = o->marks = NULL;
    o->pointers = NULL;
    s->room += (uint64_t)o->size * BYTES_HELD;
}

static void lose(sketch *s, sketched_object *o, unsigned marks) {
    if (!o->is_live || o->is_constant || !o->bytes) return;
    leak(s, (uint32_t)(o - s->objects), 0);
    drop_contents(s, o);
    o->mark |= (uint8_t)(marks | UNKNOWN);
    o->changed = ++s->clock;
}

void pcf_sketch_end(sketch *s, uint32_t object) {
    sketched_object *o = object ? &s->objects[object] : NULL;
    if (!o || !o->is_live) return;
    drop_contents(s, o);
    *o = (sketched_object){.mark = UNKNOWN, .next_free = s->first_free};
    s->first_free = object;
}

void pcf_sketch_free(sketch *s) {
    for (uint32_t i = 1; i <= s->count; i++) drop_contents(s, &s->objects[i]);
    free(s->objects);
}

void pcf_sketch_forget(sketch *s, fact pointer, unsigned marks) {
    if (pointer.object) {
        lose(s, &s->objects[pointer.object], marks);
    } else if (!is_number(pointer) || pointer.word != 0) {
        for (uint32_t i = 1; i <= s->count; i++)
            if (s->objects[i].has_escaped || s->have_all_escaped) lose(s, &s->objects[i], marks);
        s->work += s->count;
    }
}

// Null unless it holds those bytes.
static sketched_object *holder(const sketch *s, fact address, uint64_t size) {
    if (is_unknown(address) || !address.object) return NULL;
    sketched_object *o = &s->objects[address.object];
    return o->bytes && address.word <= o->size && size <= o->size - address.word ? o : NULL;
}

static unsigned mark_at(const sketched_object *o, uint64_t offset) {
    return o->marks ? o->marks[offset] : o->mark;
}

fact pcf_sketch_load(sketch *s, fact address, uint32_t width) {
    const uint32_t size = (width + 7) / 8;
    const sketched_object *o = holder(s, address, size);
    if (!o || width > 64) leak(s, address.object, 0);
    if (!o || width > 64)
        return unknown_fact(address.marks | (address.object ? s->objects[address.object].mark : 0));
    unsigned any = o->marks ? 0 : o->mark, all = any;
    for (uint32_t i = 0; o->marks && i < size; i++) {
        any |= o->marks[address.word + i];
        all = i == 0 ? any : all & o->marks[address.word + i];
    }
    if (all & IN_POINTER && width == 64 && address.word % 8 == 0)
        return o->pointers[address.word / 8];
    if (any & IN_POINTER) leak(s, address.object, 0);
    if (any & (UNKNOWN | IN_POINTER)) return unknown_fact((any & FROM_BOTH) | address.marks);
    uint64_t word = 0;
    memcpy(&word, o->bytes + address.word, size);
    return number_fact(word & low_mask(width), any | address.marks);
}

static bool set_marks(sketched_object *o, uint64_t offset, uint32_t size, unsigned mark) {
    if (!o->marks && mark == o->mark) return true;
    if (!o->marks) {
        o->marks = malloc((size_t)o->size + 1);
        if (!o->marks) return false;
        memset(o->marks, o->mark, o->size);
    }
    memset(o->marks + offset, (int)mark, size);
    return true;
}

static bool write_fact(sketched_object *o, uint64_t offset, uint32_t size, fact f) {
    if (f.object && size == 8 && offset % 8 == 0) {
        if (!o->pointers) o->pointers = calloc(o->size / 8, sizeof *o->pointers);
        if (o->pointers) o->pointers[offset / 8] = f;
        return o->pointers && set_marks(o, offset, size, IN_POINTER);
    }
    if (is_number(f)) memcpy(o->bytes + offset, &f.word, size);
    return set_marks(o, offset, size, f.marks | (f.object ? UNKNOWN : 0));
}

static bool is_all_unknown(const sketched_object *o, uint64_t offset, uint32_t size) {
    for (uint32_t i = 0; i < size; i++)
        if (!(mark_at(o, offset + i) & UNKNOWN)) return false;
    return true;
}

void pcf_sketch_store(sketch *s, fact address, fact stored, uint32_t width) {
    const uint32_t size = (width + 7) / 8;
    sketched_object *o = holder(s, address, size);
    if (!o || o->leaks || size != 8 || address.word % 8 != 0) pcf_sketch_escape(s, stored);
    if (!o || o->is_constant) {
        pcf_sketch_forget(s, address, stored.marks);
        return;
    }
    if (width > 64) stored = unknown_fact(stored.marks);
    if (o->born <= s->doubted_before) {
        if (is_all_unknown(o, address.word, size)) {
            pcf_sketch_escape(s, stored);
            return;
        }
        const fact old = pcf_sketch_load(s, address, 8 * size);
        stored = pcf_sketch_either(s, old, stored);
        if (same_fact(old, stored) && (!is_unknown(old) || old.object)) return;
    }
    o->changed = ++s->clock;
    if (write_fact(o, address.word, size, stored)) return;
    pcf_sketch_escape(s, stored);
    lose(s, o, stored.marks);
}

static fact moved(fact pointer, uint64_t distance) {
    pointer.word += distance;
    return pointer;
}

// Whole pointers go as such, and the rest byte by byte, as only some bytes may be known.
void pcf_sketch_copy(sketch *s, fact to, fact from, fact size) {
    if (is_number(size) && size.word == 0) return;
    if (!is_number(size) || !holder(s, to, size.word)) {
        leak(s, from.object, 0);
        pcf_sketch_forget(s, to, pcf_sketch_load(s, from, 8).marks);
        return;
    }
    const bool goes_down = to.object == from.object && to.word > from.word;
    s->work += size.word;
    for (uint64_t done = 0; done < size.word;) {
        const uint64_t left = size.word - done;
        const fact word = left >= 8
                              ? pcf_sketch_load(s, moved(from, goes_down ? left - 8 : done), 64)
                              : unknown_fact(0);
        const uint32_t step = word.object || !is_unknown(word) ? 8 : 1;
        const uint64_t at = goes_down ? left - step : done;
        pcf_sketch_store(s, moved(to, at),
                         step == 8 ? word : pcf_sketch_load(s, moved(from, at), 8), 8 * step);
        done += step;
    }
}

void pcf_sketch_fill(sketch *s, fact to, fact byte, fact size) {
    if (is_number(size) && size.word == 0) return;
    if (!is_number(size) || !holder(s, to, size.word)) {
        pcf_sketch_forget(s, to, byte.marks);
        return;
    }
    s->work += size.word;
    for (uint64_t at = 0; at < size.word; at++) pcf_sketch_store(s, moved(to, at), byte, 8);
}

fact pcf_sketch_extent(const sketch *s, fact pointer, bool is_of_part) {
    const sketched_object *o = pointer.object ? &s->objects[pointer.object] : NULL;
    if (!o || is_unknown(pointer) || !o->has_size || pointer.word > o->size)
        return unknown_fact(pointer.marks);
    const uint64_t left = o->size - pointer.word, used = pointer.word - pointer.part_start;
    if (!is_of_part) return number_fact(left, pointer.marks);
    if (left == 0 || pointer.part == PART_UNKNOWN || pointer.word < pointer.part_start ||
        (pointer.part == PART_MEMBER && used >= pointer.part_size))
        return unknown_fact(pointer.marks);
    if (pointer.part == PART_WHOLE) return number_fact(left, pointer.marks);
    return number_fact(MIN(left, pointer.part_size - used % pointer.part_size), pointer.marks);
}

bool pcf_sketch_has_changed(sketch *s, uint64_t time) {
    s->work += s->count;
    for (uint32_t i = 1; i <= s->count; i++)
        if (s->objects[i].is_live && s->objects[i].born <= time && s->objects[i].changed > time)
            return true;
    return false;
}
