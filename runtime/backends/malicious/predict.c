#include "runtime/backends/malicious/predict.h"

#include "runtime/backends/malicious/chunk.h"
#include "runtime/backends/malicious/commitment.h"
#include "runtime/backends/malicious/history.h"
#include "runtime/backends/malicious/opening.h"
#include "runtime/backends/malicious/triples.h"

enum {
    AND_BYTES = 263,
    INPUT_BYTES = 24,
    INPUT_FLIGHTS = PCF_MINT_FLIGHTS + 3,
    GATE_FLIGHTS = 4,
    BLOCK = sizeof(pcf_block128),
};

static uint64_t inputs_of(const pcf_workload *workload) {
    return workload->alice_input_bits + workload->bob_input_bits;
}

// What each party sends again. On average a recall touches one strip more than it fills.
static uint64_t recalled_choices(const pcf_workload *workload) {
    return (workload->recalled_bits + workload->recalls * PCF_STRIP_BITS) * (PCF_TREES - 1) / 8;
}

void pcf_malicious_itemize(const pcf_workload *workload, pcf_traffic *traffic) {
    uint64_t *kinds = traffic->bytes_by_kind;
    kinds[PCF_WORK_GATES] = AND_BYTES * workload->and_gates;
    kinds[PCF_WORK_INPUTS] = INPUT_BYTES * inputs_of(workload) + 2 * recalled_choices(workload) +
                             BLOCK * workload->recalled_bits;
    kinds[PCF_WORK_OUTPUTS] =
        pcf_opening_size(workload->alice_output_bits) + pcf_opening_size(workload->bob_output_bits);
}

typedef struct estimate {
    uint64_t each, alices, bobs; // bytes that each party sends, and that only one does
    uint64_t shares, flights;
} estimate;

static uint64_t parts_of(uint64_t total, uint64_t size) {
    return (total + size - 1) / size;
}

static void add_batches(estimate *sum, pcf_batch_plan plan, uint64_t count) {
    sum->each += count * pcf_batch_bytes(plan);
    sum->shares += count * pcf_shares_in_batch(plan);
    sum->flights += count * (PCF_BATCH_FLIGHTS + (plan.count == PCF_LARGEST_BATCH ? 2 : 0));
}

static void add_ands(estimate *sum, uint64_t count, uint64_t chunks) {
    uint64_t rest = count % PCF_LARGEST_BATCH;
    add_batches(sum, pcf_plan_batch(PCF_LARGEST_BATCH, 0), count / PCF_LARGEST_BATCH);
    add_batches(sum, pcf_plan_batch(rest, count - rest), rest > 0);
    sum->each += count / 4 + chunks * PCF_SHA256_SIZE;
    sum->alices += (2 * count + chunks) * BLOCK + count / 8;
    sum->bobs += count / 8 + chunks * (BLOCK + PCF_SHA256_SIZE);
    sum->flights += chunks * (GATE_FLIGHTS + (2 * count / chunks >= PCF_LONG_OPENING ? 2 : 0));
}

static void add_inputs(estimate *sum, uint64_t count, uint64_t chunks) {
    size_t each_chunk = parts_of(count, chunks);
    sum->each += chunks * (pcf_mint_bytes(each_chunk) + pcf_opening_size(each_chunk));
    sum->alices += count * BLOCK;
    sum->shares += chunks * pcf_mint_count(each_chunk);
    sum->flights += chunks * INPUT_FLIGHTS;
}

pcf_status pcf_malicious_predict(const pcf_workload *workload, pcf_traffic *traffic,
                                 pcf_error *error) {
    (void)error;
    uint64_t inputs = inputs_of(workload);
    uint64_t ands = workload->and_gates;
    // A call's outputs are copied, which takes about as many gates as it has ANDs.
    uint64_t chunks = parts_of(2 * ands + workload->xor_gates + inputs, PCF_CHUNK_GATES);
    if (chunks < parts_of(ands, PCF_LARGEST_BATCH)) chunks = parts_of(ands, PCF_LARGEST_BATCH);
    estimate sum = {.each = PCF_COMMITMENT_BYTES + pcf_mint_start_bytes(),
                    .alices = pcf_opening_size(workload->bob_output_bits),
                    .bobs = pcf_opening_size(workload->alice_output_bits),
                    .flights = 2 + PCF_MINT_START_FLIGHTS + 1};
    if (ands > 0) add_ands(&sum, ands, chunks);
    if (inputs > 0) add_inputs(&sum, inputs, parts_of(inputs, PCF_CHUNK_INPUTS));
    sum.each += recalled_choices(workload);
    sum.alices += BLOCK * workload->recalled_bits;
    sum.flights += 2 * (parts_of(workload->recalled_bits, PCF_CHUNK_INPUTS) +
                        workload->recalls / PCF_CHUNK_RECALLS);
    *traffic = (pcf_traffic){.ots = 2 * sum.shares,
                             .bytes_sent = sum.each + sum.alices,
                             .bytes_received = sum.each + sum.bobs,
                             .round_trips = sum.flights / 2};
    pcf_malicious_itemize(workload, traffic);
    return PCF_OK;
}
