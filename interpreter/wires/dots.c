#include "interpreter/wires/dots.h"

#include "interpreter/wires/known.h"
#include "interpreter/wires/matrices.h"
#include "interpreter/wires/tally.h"

enum {
    // These bound memory, and so the pieces that a larger matrix goes in.
    MOST_DOTS = 1 << 17,
    MOST_TERMS = 1 << 21,
    MOST_FACTORS = 1 << 18,
    MOST_BITS = 1 << 22,
    MOST_KEPT_BITS = 1 << 21,
    MOST_UNSHARED_BITS = 1 << 19, // kept for factors that are in one product each
    MOST_READ_TERMS = 1 << 18,    // since they may all be queued in one window

    MANY_TERMS = 1 << 15, // too many to make transfers for, just in case
    BUCKET_BITS = 16,

    // In products.
    MOST_CREDIT = 1 << 20,
    MOST_DEBT = 1 << 15,
    FAILURE_DEBT = 1 << 13,
    MOST_FAILURES = 10,
};

static dots *dots_of(const machine *m) {
    return &emitter_of(m)->words.dots;
}

// Factors

static uint32_t *bucket_of(const dots *all, pcf_number number) {
    uint32_t key = number.bits[0] + 3 * number.bits[number.count / 2];
    return &all->buckets.items[key * 0x9e3779b1U >> (32 - BUCKET_BITS)];
}

static void enlist(dots *all, uint32_t index) {
    dot_factor *factor = &all->factors.items[index];
    uint32_t *bucket = bucket_of(all, bits_of_factor(all, factor));
    factor->next = *bucket;
    *bucket = index + 1;
}

static void empty_buckets(dots *all) {
    memset(all->buckets.items, 0, all->buckets.capacity * sizeof *all->buckets.items);
}

// Only the bits below `width` are kept, since those above may belong to a later stage.
static uint32_t find_factor(machine *m, pcf_number number, uint64_t scale, uint32_t width) {
    dots *all = dots_of(m);
    const pcf_parties knowers = knowers_of(m, number.bits, number.count);
    number.count = MIN(number.count, width);
    ARRAY_RESERVE(m, all->buckets, (size_t)1 << BUCKET_BITS);
    for (uint32_t next = *bucket_of(all, number); next > 0;) {
        const dot_factor *same = &all->factors.items[next - 1];
        if (same->bit_count == number.count && same->scale == scale && same->knowers == knowers &&
            memcmp(bits_of_factor(all, same).bits, number.bits, number.count * sizeof(pcf_bit)) ==
                0)
            return next - 1;
        next = same->next;
    }
    uint32_t index = (uint32_t)all->factors.count;
    SECRETS_RESERVE(m, all->factors, (size_t)index + 1);
    all->factors.items[all->factors.count++] =
        (dot_factor){.word = emitter_of(m)->here & knowers ? pcf_known_word(m, number) : 0,
                     .scale = scale,
                     .first_bit = (uint32_t)all->bits.count,
                     .bit_count = (uint8_t)number.count,
                     .knowers = (uint8_t)knowers};
    ARRAY_RESERVE(m, all->bits, all->bits.count + number.count);
    copy_items(all->bits.items + all->bits.count, number.bits, number.count);
    all->bits.count += number.count;
    enlist(all, index);
    return index;
}

static bool is_marked(const machine *m, pcf_number number) {
    for (uint32_t i = 0; i < number.count; i++)
        if (!pcf_bit_is_public(number.bits[i]) &&
            !emitter_of(m)->wires.marks[pcf_bit_wire(number.bits[i])])
            return false;
    return true;
}

// A factor with a dead wire cannot come again, so it makes no difference when it is forgotten.
void pcf_dots_mark(machine *m) {
    dots *all = dots_of(m);
    if (all->factors.count == 0) return;
    for (size_t i = 0; i < all->factors.count; i++) {
        const dot_factor *factor = &all->factors.items[i];
        if (factor->is_kept) pcf_mark(m, bits_of_factor(all, factor).bits, factor->bit_count);
    }
    empty_buckets(all);
    for (uint32_t i = 0; i < all->factors.count; i++) {
        dot_factor *factor = &all->factors.items[i];
        factor->has_died = factor->has_died || !is_marked(m, bits_of_factor(all, factor));
        if (!factor->has_died) enlist(all, i);
    }
}

// Adding products

bool pcf_should_wait(machine *m, transfer_work work) {
    dots *all = dots_of(m);
    if (work.products == 0) return false;
    if (all->sent_at_once >= (int64_t)LEAST_MATRIX_PRICE << 2 * all->failures)
        return pcf_encryption_may_pay(m, work);
    all->sent_at_once += pcf_transfer_work_price(work);
    return false;
}

bool pcf_has_open_dot(const machine *m, uint32_t sum) {
    return sum < dots_of(m)->open.capacity && dots_of(m)->open.items[sum] > 0;
}

static dot *open_dot(machine *m, uint32_t sum) {
    dots *all = dots_of(m);
    ARRAY_RESERVE(m, all->open, (size_t)sum + 1);
    if (all->open.items[sum] == 0) {
        *ARRAY_ADD(m, all->all) = (dot){.sum = sum, .site = charged_site_number(m)};
        all->open.items[sum] = (uint32_t)all->all.count;
    }
    return &all->all.items[all->open.items[sum] - 1];
}

static uint32_t scaled_size(pcf_number number, uint64_t scale) {
    return MIN(number.count + (scale == 1 ? 0 : bit_length(magnitude((int64_t)scale))), 64);
}

void pcf_add_to_dot(machine *m, uint32_t sum, const dot_product *product) {
    dots *all = dots_of(m);
    dot *d = open_dot(m, sum);
    dot_term term = {.previous = d->last_term & INT32_MAX,
                     .multiplicand = product->sender == PCF_PARTY_ALICE};
    bool is_joint = true;
    for (int side = 0; side < 2; side++) {
        const pcf_number number = product->factors[side];
        const uint64_t scale = side == 0 ? product->scale : 1;
        term.factors[side] = find_factor(m, number, scale, product->width);
        d->hashes[side] = (d->hashes[side] + term.factors[side] + 1) * 0x9e3779b1U;
        d->signed_bits[side] = (uint8_t)MAX(d->signed_bits[side], scaled_size(number, scale));
        dot_factor *factor = &all->factors.items[term.factors[side]];
        if (factor->knowers)
            is_joint = false;
        else
            d->has_joint[side] = true;
        if (factor->is_kept || (factor->knowers && side != term.multiplicand)) continue;
        factor->is_kept = true;
        all->kept_bits += factor->bit_count;
        // A joint factor takes transfers however the product is done.
        if (factor->knowers)
            d->work.transfers +=
                pcf_unready_count(m, factor->knowers, number.bits, factor->bit_count);
    }
    d->last_term = (uint32_t)all->terms.count;
    *ARRAY_ADD(m, all->terms) = term;
    all->open_terms++;
    d->width = (uint8_t)product->width;
    d->stage = (uint8_t)MAX(d->stage, product->stage);
    add_work(&d->work, pcf_transfer_work(product, is_joint));
}

void pcf_limit_dots(machine *m) {
    const dots *all = dots_of(m);
    bool shares_factors = 2 * all->factors.count < 3 * all->terms.count;
    if (all->all.count >= MOST_DOTS || all->terms.count >= MOST_TERMS ||
        all->factors.count >= MOST_FACTORS || all->bits.count >= MOST_BITS ||
        all->kept_bits >= (shares_factors ? MOST_KEPT_BITS : MOST_UNSHARED_BITS))
        pcf_settle_dots(m);
}

// Settling them

static void clear_if_idle(dots *all) {
    if (all->open_terms > 0 || all->read_terms > 0 || all->all.count == 0) return;
    for (size_t i = 0; i < all->factors.count; i++)
        *bucket_of(all, bits_of_factor(all, &all->factors.items[i])) = 0;
    all->all.count = all->terms.count = all->factors.count = all->bits.count = all->kept_bits = 0;
}

// Waiting takes time and memory, so after it has been in vain it is tried ever more seldom.
static void settle(machine *m, const uint32_t *indexes, size_t count, size_t terms) {
    dots *all = dots_of(m);
    int64_t encrypted = (int64_t)pcf_queue_dots(m, indexes, count);
    for (size_t i = 0; i < count; i++) all->all.items[indexes[i]].sum = PCF_NONE;
    all->credit += encrypted > 0 ? 2 * encrypted - (int64_t)terms : -(int64_t)terms - FAILURE_DEBT;
    all->credit = MIN(all->credit, MOST_CREDIT);
    if (all->credit > -MOST_DEBT) return;
    all->credit = all->sent_at_once = 0;
    all->failures = MIN(all->failures + 1, MOST_FAILURES);
}

void pcf_settle_read_dots(machine *m) {
    dots *all = dots_of(m);
    if (all->read.count == 0) return;
    emitter_of(m)->words.is_held_open = true;
    settle(m, all->read.items, all->read.count, all->read_terms);
    emitter_of(m)->words.is_held_open = false;
    all->read.count = all->read_terms = 0;
    clear_if_idle(all);
}

void pcf_settle_dots(machine *m) {
    dots *all = dots_of(m);
    pcf_settle_read_dots(m);
    if (all->open_terms == 0) return;
    uint32_t *indexes = pcf_allocate(m, all->all.count * sizeof *indexes);
    size_t count = 0;
    for (uint32_t i = 0; i < all->all.count; i++) {
        if (all->all.items[i].sum == PCF_NONE) continue;
        all->open.items[all->all.items[i].sum] = 0;
        indexes[count++] = i;
    }
    settle(m, indexes, count, all->open_terms);
    pcf_deallocate(m, indexes);
    all->open_terms = 0;
    all->settlements++;
    clear_if_idle(all);
}

static dot *close_dot(dots *all, uint32_t sum) {
    dot *d = &all->all.items[all->open.items[sum] - 1];
    all->open.items[sum] = 0;
    all->open_terms -= d->work.products;
    return d;
}

void pcf_drop_dot(machine *m, uint32_t sum) {
    if (!pcf_has_open_dot(m, sum)) return;
    close_dot(dots_of(m), sum)->sum = PCF_NONE;
    clear_if_idle(dots_of(m));
}

// No wire can be fed once the window is being given, so all that transfers may need are fed now.
static void feed_factors(machine *m, dot *d) {
    const dots *all = dots_of(m);
    uint32_t charged = charge_to(m, d->site);
    for (uint32_t left = (uint32_t)d->work.products, next = d->last_term; left > 0; left--) {
        const dot_term term = all->terms.items[next];
        for (int side = 0; side < 2; side++) {
            dot_factor *factor = &all->factors.items[term.factors[side]];
            if (factor->is_fed || (factor->knowers && side != term.multiplicand)) continue;
            factor->is_fed = true;
            pcf_feed(m, bits_of_factor(all, factor).bits, factor->bit_count);
        }
        next = term.previous;
    }
    d->work.transfers = 0; // encryption can no longer be sure to save them
    charge_to(m, charged);
}

void pcf_read_dot(machine *m, uint32_t sum) {
    dots *all = dots_of(m);
    if (!pcf_has_open_dot(m, sum)) return;
    if (all->open_terms >= MANY_TERMS) {
        pcf_settle_dots(m);
        return;
    }
    uint32_t index = all->open.items[sum] - 1;
    if (all->read.count == 0 ? all->windows_may_differ : all->read_terms >= MOST_READ_TERMS)
        pcf_flush(m);
    feed_factors(m, &all->all.items[index]);
    all->read_terms += close_dot(all, sum)->work.products;
    *ARRAY_ADD(m, all->read) = index;
}

void pcf_restart_dots(machine *m) {
    for (size_t i = 0; i < dots_of(m)->all.count; i++) dots_of(m)->all.items[i].stage = 0;
}

void pcf_allow_peek(machine *m) {
    pcf_settle_read_dots(m);
    dots_of(m)->windows_may_differ = true;
}

bool pcf_allow_skip(machine *m) {
    if (dots_of(m)->read.count > 0) return false;
    dots_of(m)->windows_may_differ = true;
    return true;
}
