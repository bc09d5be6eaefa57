#include "interpreter/memory/table_index.h"

#include "interpreter/wires/numbers.h"

static uint32_t index_width(int64_t low, int64_t high) {
    return bit_length((uint64_t)(high - low));
}

uint32_t pcf_describe_index(const target *t, uint32_t most, table_use *use, pcf_bit *index) {
    uint32_t count = 0;
    use->subscript_count = t->subscript_count;
    for (uint32_t k = 0; k < t->subscript_count; k++) {
        const subscript *s = &t->subscripts[k];
        use->subscripts[k].stride = s->stride;
        use->subscripts[k].low = s->low;
        use->subscripts[k].high = s->high;
        const uint32_t width = index_width(s->low, s->high);
        const pcf_number bits = number_of(s->index);
        uint32_t public_ones = 0, secret_bits = 0, i = 0;
        if (width <= MIN(bits.count, most - count) && are_secret(bits.bits, width)) {
            copy_items(index + count, bits.bits, width);
            secret_bits = (uint32_t)low_mask(width);
            count += width;
            i = width;
        }
        for (; i < width; i++) {
            const pcf_bit bit = pcf_number_bit(bits, i);
            if (pcf_bit_is_public(bit)) {
                public_ones |= bit << i;
                continue;
            }
            if (count == most) return 0;
            secret_bits |= 1U << i;
            index[count++] = bit;
        }
        use->subscripts[k].public_ones = public_ones;
        use->subscripts[k].secret_bits = secret_bits;
    }
    return count;
}

int64_t pcf_row_offset(const table_use *use, uint32_t row) {
    uint64_t offset = use->offset, rest = row;
    for (uint32_t k = 0; k < use->subscript_count; k++) {
        uint64_t low_bits = use->subscripts[k].public_ones;
        for (uint64_t left = use->subscripts[k].secret_bits; left;) {
            bit_run run = take_run(&left);
            low_bits |= (rest & low_mask(run.count)) << run.first;
            rest >>= run.count;
        }
        int64_t low = use->subscripts[k].low, high = use->subscripts[k].high;
        int64_t index =
            low + (int64_t)((low_bits - (uint64_t)low) & low_mask(index_width(low, high)));
        if (index > high) return -1;
        offset += (uint64_t)index * (uint64_t)use->subscripts[k].stride;
    }
    return (int64_t)offset;
}
