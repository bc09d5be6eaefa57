// Rounds and padding follow the sizes of the layers, which totals do not show. So the run's calls
// go through a wave, on shares that are all zero, and each layer is only measured.
#include "runtime/backends/gmw/predict.h"

#include "runtime/backends/gmw/bit_string.h"
#include "runtime/backends/reveal.h"
#include "runtime/backends/tasks.h"
#include "runtime/base/failure.h"
#include "runtime/base/parallel.h"
#include "runtime/words/products.h"
#include "runtime/words/tables.h"
#include "runtime/words/words.h"

#include <stdlib.h>
#include <string.h>

static pcf_status reserve(void *state, uint32_t count, pcf_error *error) {
    pcf_dry_run *self = state;
    free(self->shares);
    self->shares = calloc(count, 1);
    return self->shares ? PCF_OK : pcf_fail_memory(error);
}

static pcf_status input(void *state, pcf_parties owner, const pcf_bit *bits, size_t count,
                        const uint8_t *values, pcf_error *error) {
    (void)state, (void)owner, (void)bits, (void)count, (void)values, (void)error;
    return PCF_OK;
}

static pcf_status expect(void *state, uint64_t and_count, pcf_error *error) {
    (void)error;
    pcf_dry_run *self = state;
    for (size_t i = 0; i < 2; i++) pcf_tally_expect(&self->tallies[i], and_count);
    return PCF_OK;
}

static pcf_status measure(void *state, pcf_layer *layer, pcf_error *error) {
    pcf_dry_run *self = state;
    for (size_t i = 0; i < 2; i++) pcf_tally_layer(&self->tallies[i], layer);
    self->layer_bytes += pcf_layer_bytes(layer);
    self->metered_layer_bytes += pcf_layer_bytes(layer);
    memset(layer->products, 0, pcf_words_for(layer->count) * sizeof *layer->products);
    return self->watcher ? self->watcher(self->watcher_state, error) : PCF_OK;
}

static pcf_status run(void *state, const pcf_batch *batches, size_t count, pcf_error *error) {
    pcf_dry_run *self = state;
    return pcf_wave_run(&self->wave, self->shares, batches, count, error);
}

static pcf_status reveal(void *state, pcf_parties recipients, const pcf_bit *bits, size_t count,
                         uint8_t *values, pcf_error *error) {
    (void)bits, (void)values, (void)error;
    pcf_dry_run *self = state;
    for (size_t i = 0; i < 2; i++) pcf_tally_reveal(&self->tallies[i], recipients, count);
    if (recipients & PCF_PARTY_BOB) self->message_bytes[0] += pcf_share_bytes(count);
    if (recipients & PCF_PARTY_ALICE) self->message_bytes[1] += pcf_share_bytes(count);
    return PCF_OK;
}

static void count_transfers(void *state, pcf_parties chooser, uint64_t count) {
    pcf_dry_run *self = state;
    for (size_t i = 0; i < 2; i++) pcf_tally_transfers(&self->tallies[i], chooser, count);
    self->choices[chooser == PCF_PARTY_BOB] += count;
}

static void count_message(void *state, pcf_parties sender, uint64_t size) {
    pcf_dry_run *self = state;
    for (size_t i = 0; i < 2; i++) pcf_tally_message(&self->tallies[i], sender, size);
    self->message_bytes[sender == PCF_PARTY_BOB] += size;
}

static pcf_status perform(void *state, const pcf_task *task, pcf_error *error) {
    (void)error;
    pcf_outline_task(task, &(pcf_outline){state, count_transfers, count_message});
    return PCF_OK;
}

static pcf_status choose(void *state, pcf_parties chooser, const pcf_bit *bits, size_t count,
                         pcf_error *error) {
    (void)bits, (void)error;
    for (size_t first = 0; first < count; first += PCF_CHOICES_AT_ONCE)
        count_transfers(state, chooser, pcf_smaller(count - first, PCF_CHOICES_AT_ONCE));
    return PCF_OK;
}

static pcf_status multiply(void *state, pcf_parties sender, const pcf_multiplicand *multiplicands,
                           size_t count, uint64_t *sums, pcf_error *error) {
    (void)sums, (void)error;
    count_message(state, sender, pcf_product_bytes(multiplicands, count));
    return PCF_OK;
}

static pcf_status look_up(void *state, pcf_parties owner, pcf_table_read *reads, size_t count,
                          pcf_error *error) {
    (void)error;
    count_message(state, owner, pcf_table_read_bytes(reads, count));
    for (size_t i = 0; i < count; i++) reads[i].share = 0;
    return PCF_OK;
}

static pcf_status tell(void *state, pcf_parties sender, uint8_t *bytes, size_t size,
                       pcf_error *error) {
    (void)bytes, (void)error;
    count_message(state, sender, size);
    return PCF_OK;
}

pcf_backend pcf_dry_run_begin(pcf_dry_run *dry_run, pcf_layer_watcher watcher, void *state) {
    static const pcf_words words = {
        .choose = choose, .multiply = multiply, .look_up = look_up, .tell = tell};
    *dry_run =
        (pcf_dry_run){.wave = {.multiply = measure, .state = dry_run},
                      .tallies[1].uses_ferret = true,
                      .meter = {{&dry_run->metered_layer_bytes, dry_run->tallies[0].flights,
                                 dry_run->tallies[0].flights + 1, dry_run->tallies[1].flights,
                                 dry_run->tallies[1].flights + 1}},
                      .watcher = watcher,
                      .watcher_state = state};
    return (pcf_backend){.state = dry_run,
                         .reserve = reserve,
                         .input = input,
                         .run = run,
                         .reveal = reveal,
                         .expect = expect,
                         .words = &words,
                         .perform = perform};
}

void pcf_dry_run_end(pcf_dry_run *dry_run) {
    pcf_wave_free(&dry_run->wave);
    free(dry_run->shares);
}

static uint64_t excess(uint64_t total, uint64_t seen) {
    return total > seen ? total - seen : 0;
}

// The meter has the rounds and the layers of skipped iterations. The rest follows from the totals.
static pcf_skipped_work skipped_work(const pcf_dry_run *self, const pcf_workload *workload) {
    pcf_traffic words = {0};
    pcf_add_word_traffic(&words, workload);
    return (pcf_skipped_work){
        .and_gates = excess(workload->and_gates, self->tallies[0].triples_taken),
        .layer_bytes = self->metered_layer_bytes - self->layer_bytes,
        .choices = {excess(workload->alice_choices, self->choices[0]),
                    excess(workload->bob_choices, self->choices[1])},
        .message_bytes = {excess(words.bytes_sent, self->message_bytes[0]),
                          excess(words.bytes_received, self->message_bytes[1])}};
}

pcf_traffic pcf_dry_run_traffic(const pcf_dry_run *dry_run, bool uses_ferret,
                                const pcf_workload *workload) {
    pcf_tally tally = dry_run->tallies[uses_ferret];
    const pcf_skipped_work skipped = skipped_work(dry_run, workload);
    pcf_traffic traffic = {.ots = 2 * (tally.triples_made + skipped.and_gates) +
                                  dry_run->choices[0] + dry_run->choices[1] + skipped.choices[0] +
                                  skipped.choices[1]};
    pcf_tally_skipped(&tally, &skipped);
    pcf_tally_itemize(&tally, workload, &traffic);
    traffic.bytes_sent = tally.sent[0];
    traffic.bytes_received = tally.sent[1];
    return traffic;
}

static pcf_status predict(bool uses_ferret, const pcf_workload *workload, pcf_traffic *traffic,
                          pcf_error *error) {
    pcf_dry_run self;
    const pcf_backend backend = pcf_dry_run_begin(&self, NULL, NULL);
    pcf_status status = workload->replay(workload->state, &backend, error);
    *traffic = pcf_dry_run_traffic(&self, uses_ferret, workload);
    pcf_dry_run_end(&self);
    return status;
}

pcf_status pcf_gmw_predict(const pcf_workload *workload, pcf_traffic *traffic, pcf_error *error) {
    return predict(false, workload, traffic, error);
}

pcf_status pcf_gmw_predict_with_ferret(const pcf_workload *workload, pcf_traffic *traffic,
                                       pcf_error *error) {
    return predict(true, workload, traffic, error);
}
