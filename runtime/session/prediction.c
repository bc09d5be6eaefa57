#include "runtime/session/prediction.h"

#include "runtime/backends/gmw/predict.h"
#include "runtime/backends/protocol.h"
#include "runtime/session/handshake.h"
#include "runtime/session/link.h"

typedef struct replayed {
    pcf_job *job;
    uint32_t worker;
} replayed;

// The count came to no pcf_reveal of a secret, so no value decides what follows.
static pcf_status replay(void *state, const pcf_backend *backend, pcf_error *error) {
    const replayed *self = state;
    PCF_TRY(pcf_check_backend(backend, error));
    return pcf_job_replay(self->job, self->worker, backend, error);
}

pcf_workload pcf_workload_of(const pcf_costs *costs) {
    return (pcf_workload){.and_gates = costs->and_gates,
                          .xor_gates = costs->xor_gates,
                          .alice_input_bits = costs->alice_input_bits,
                          .bob_input_bits = costs->bob_input_bits,
                          .alice_output_bits = costs->alice_output_bits,
                          .bob_output_bits = costs->bob_output_bits,
                          .half_gates = costs->half_gates,
                          .alice_choices = costs->alice_choices,
                          .bob_choices = costs->bob_choices,
                          .alice_product_bits = costs->alice_product_bits,
                          .bob_product_bits = costs->bob_product_bits,
                          .alice_table_bits = costs->alice_table_bits,
                          .bob_table_bits = costs->bob_table_bits,
                          .alice_told_bytes = costs->alice_told_bytes,
                          .bob_told_bytes = costs->bob_told_bytes,
                          .waits = costs->waits,
                          .recalled_bits = costs->recalled_bits,
                          .recalls = costs->recalls,
                          .alice_shuffle_bytes = costs->alice_shuffle_bytes,
                          .bob_shuffle_bytes = costs->bob_shuffle_bytes,
                          .alice_join_bytes = costs->alice_join_bytes,
                          .bob_join_bytes = costs->bob_join_bytes,
                          .alice_matrix_bytes = costs->alice_matrix_bytes,
                          .bob_matrix_bytes = costs->bob_matrix_bytes,
                          .bob_task_choices = costs->bob_task_choices};
}

// What each party sends for the library.
static uint64_t framing_on(pcf_link_speed link) {
    return PCF_HELLO_BYTES + (pcf_is_link_given(link) ? PCF_LINK_BYTES : 0) + PCF_GOODBYE_BYTES;
}

// Adds the library's own part to a protocol's figures, and makes the kinds add up to the bytes. A
// run that failed may have sent less than its totals say.
static void complete(pcf_traffic *traffic, pcf_link_speed link) {
    const uint64_t framing = 2 * framing_on(link);
    uint64_t *kinds = traffic->bytes_by_kind;
    bool has_kinds = false;
    for (size_t kind = 0; kind < PCF_WORK_KINDS; kind++) has_kinds |= kinds[kind] > 0;
    if (!has_kinds) kinds[PCF_WORK_GATES] = UINT64_MAX;
    const uint64_t total = traffic->bytes_sent + traffic->bytes_received;
    uint64_t left = total > framing ? total - framing : 0;
    kinds[PCF_WORK_SETUP] = total;
    for (size_t kind = 0; kind < PCF_WORK_KINDS; kind++) {
        if (kind == PCF_WORK_SETUP) continue;
        if (kinds[kind] > left) kinds[kind] = left;
        left -= kinds[kind];
        kinds[PCF_WORK_SETUP] -= kinds[kind];
    }
    traffic->round_trips++; // the hello and the goodbye each take half of one
}

void pcf_add_framing(pcf_traffic *traffic, pcf_link_speed link) {
    traffic->bytes_sent += framing_on(link);
    traffic->bytes_received += framing_on(link);
    complete(traffic, link);
}

void pcf_add_choices(pcf_traffic *traffic) {
    traffic->bytes_sent += PCF_CHOICE_BYTES;
    traffic->bytes_received += PCF_CHOICE_BYTES;
    traffic->bytes_by_kind[PCF_WORK_SETUP] += (uint64_t)2 * PCF_CHOICE_BYTES;
    traffic->round_trips++;
}

void pcf_add_seats(pcf_traffic *traffic) {
    if (traffic->bytes_sent == 0) return;
    traffic->bytes_sent += PCF_SEAT_BYTES;
    traffic->bytes_received += PCF_SEAT_BYTES;
    traffic->bytes_by_kind[PCF_WORK_SETUP] += (uint64_t)2 * PCF_SEAT_BYTES;
}

static pcf_status ask(const pcf_protocol *protocol, const pcf_workload *workload,
                      pcf_link_speed link, pcf_traffic *traffic, pcf_error *error) {
    *traffic = (pcf_traffic){0};
    error->message[0] = '\0';
    PCF_TRY(pcf_complete_failure(protocol->predict(workload, traffic, error), error));
    pcf_add_framing(traffic, link);
    return PCF_OK;
}

// A protocol's own `predict` has no meter to give, and so gets every call.
static pcf_status extrapolate_gmw(const pcf_protocol *protocol, replayed run,
                                  const pcf_workload *workload, pcf_traffic *traffic,
                                  pcf_error *error) {
    pcf_dry_run dry_run;
    const pcf_backend backend = pcf_dry_run_begin(&dry_run, NULL, NULL);
    pcf_job_set_meter(run.job, &dry_run.meter);
    const pcf_status status = replay(&run, &backend, error);
    pcf_job_set_meter(run.job, NULL);
    *traffic = pcf_dry_run_traffic(&dry_run, pcf_uses_ferret(protocol), workload);
    pcf_dry_run_end(&dry_run);
    return status;
}

// Only the leader's hello has the link.
pcf_status pcf_predict(const pcf_protocol *protocol, pcf_job *job, uint32_t worker,
                       const pcf_costs *costs, pcf_traffic *traffic, pcf_error *error) {
    PCF_TRY(pcf_choose_protocol(&protocol, error));
    if (!protocol->predict) {
        *traffic = pcf_traffic_without_peer(costs);
        return PCF_OK;
    }
    pcf_workload workload = pcf_workload_of(costs);
    workload.replay = replay;
    workload.state = &(replayed){job, worker};
    const pcf_link_speed link = worker == 0 ? pcf_job_link(job) : (pcf_link_speed){0};
    if (!pcf_job_estimate(job).is_extrapolated || !pcf_with_ferret(protocol))
        return ask(protocol, &workload, link, traffic, error);
    PCF_TRY(extrapolate_gmw(protocol, (replayed){job, worker}, &workload, traffic, error));
    pcf_add_framing(traffic, link);
    return PCF_OK;
}

static pcf_status decline_replay(void *state, const pcf_backend *backend, pcf_error *error) {
    (void)state, (void)backend;
    return pcf_fail(error, PCF_BAD_INPUT, "only the totals are known");
}

pcf_traffic pcf_predict_from_totals(const pcf_protocol *protocol, const pcf_costs *costs,
                                    pcf_link_speed link) {
    pcf_workload workload = pcf_workload_of(costs);
    workload.replay = decline_replay;
    pcf_traffic traffic;
    pcf_error error;
    bool is_known = protocol->predict && ask(protocol, &workload, link, &traffic, &error) == PCF_OK;
    return is_known ? traffic : pcf_traffic_without_peer(costs);
}

void pcf_itemize_traffic(const pcf_party *party, const pcf_job *job, pcf_traffic *traffic) {
    const pcf_costs costs = pcf_job_costs(job);
    const pcf_workload workload = pcf_workload_of(&costs);
    pcf_traffic items = {0};
    if (party->itemize) party->itemize(party->backend.state, &workload, &items);
    items.ots = traffic->ots;
    items.bytes_sent = traffic->bytes_sent;
    items.bytes_received = traffic->bytes_received;
    complete(&items, pcf_job_link(job));
    *traffic = items;
}
