// Per-gate callbacks and pulled events, against native answers and the counted gates.
#include "test/library/harness.h"

// A wire is a byte in which no value is all zeros, so that one that was never set is noticed.
enum { LOW = 0x50, HIGH = 0x51 };

typedef struct tally {
    uint64_t ands, xors, inputs[3], failing_and;
    unsigned closes;
} tally;

static uint8_t value_of(uint8_t wire) {
    CHECK(wire == LOW || wire == HIGH);
    return wire & 1;
}

static uint8_t packed_bit(const uint8_t *values, size_t index) {
    return values[index / 8] >> index % 8 & 1;
}

static void check_tally(const pcf_instance *instance, const tally *seen) {
    CHECK(seen->ands == pcf_instance_cost(instance, PCF_COST_AND_GATES));
    CHECK(seen->xors == pcf_instance_cost(instance, PCF_COST_XOR_GATES));
    CHECK(seen->inputs[PCF_PARTY_ALICE] == pcf_instance_cost(instance, PCF_COST_ALICE_INPUT_BITS));
    CHECK(seen->inputs[PCF_PARTY_BOB] == pcf_instance_cost(instance, PCF_COST_BOB_INPUT_BITS));
}

// The callbacks' wires have an odd size, and hold that byte at both ends.

enum { WIRE_SIZE = 7 };

static uint8_t get(const void *wires, size_t index) {
    const uint8_t *wire = (const uint8_t *)wires + index * WIRE_SIZE;
    CHECK(wire[0] == wire[WIRE_SIZE - 1]);
    return value_of(wire[0]);
}

static pcf_status put(void *wires, size_t index, int value) {
    memset((uint8_t *)wires + index * WIRE_SIZE, LOW + value, WIRE_SIZE);
    return PCF_OK;
}

static pcf_status input(void *state, pcf_parties owner, void *wires, size_t count,
                        const uint8_t *values, pcf_error *error) {
    (void)error;
    ((tally *)state)->inputs[owner] += count;
    for (size_t i = 0; i < count; i++) put(wires, i, packed_bit(values, i));
    return PCF_OK;
}

static pcf_status and_gate(void *state, void *out, const void *left, const void *right,
                           pcf_error *error) {
    (void)error;
    tally *seen = state;
    CHECK(out != left && out != right);
    if (++seen->ands == seen->failing_and) return PCF_PEER_FAULT;
    return put(out, 0, get(left, 0) & get(right, 0));
}

static pcf_status xor_gate(void *state, void *out, const void *left, const void *right,
                           pcf_error *error) {
    (void)error;
    ((tally *)state)->xors++;
    CHECK(out != left && out != right);
    return put(out, 0, get(left, 0) ^ get(right, 0));
}

static pcf_status not_gate(void *state, void *out, const void *in, pcf_error *error) {
    (void)state, (void)error;
    CHECK(out != in);
    return put(out, 0, !get(in, 0));
}

static pcf_status zero(void *state, void *out, pcf_error *error) {
    (void)state, (void)error;
    return put(out, 0, 0);
}

static pcf_status reveal(void *state, pcf_parties recipients, const void *wires, size_t count,
                         uint8_t *values, pcf_error *error) {
    (void)state, (void)recipients, (void)error;
    for (size_t i = 0; i < count; i++) values[i / 8] |= (uint8_t)(get(wires, i) << i % 8);
    return PCF_OK;
}

static void count_close(void *state) {
    ((tally *)state)->closes++;
}

static pcf_gate_callbacks callbacks_for(tally *seen) {
    return (pcf_gate_callbacks){.state = seen,
                                .wire_size = WIRE_SIZE,
                                .input = input,
                                .and_gate = and_gate,
                                .xor_gate = xor_gate,
                                .not_gate = not_gate,
                                .reveal = reveal,
                                .zero = zero,
                                .close = count_close};
}

static pcf_status call_back(pcf_instance *instance, tally *seen, pcf_error *error) {
    const pcf_gate_callbacks callbacks = callbacks_for(seen);
    pcf_party party;
    PCF_TRY(pcf_party_from_gates(&callbacks, &party, error));
    pcf_status status = pcf_instance_drive(instance, &party.backend, error);
    party.close(party.backend.state);
    CHECK(seen->closes == 1);
    return status;
}

static void apply(const pcf_event *event, uint8_t *wires, size_t count, tally *seen) {
    CHECK(event->out < count && event->left < count && event->right < count);
    for (size_t i = 0; event->wires && i < event->count; i++) {
        CHECK(event->wires[i] < count);
        uint8_t *wire = &wires[event->wires[i]];
        if (event->kind == PCF_EVENT_INPUT) *wire = LOW + packed_bit(event->values, i);
        if (event->revealed) event->revealed[i / 8] |= (uint8_t)(value_of(*wire) << i % 8);
    }
    uint8_t *out = &wires[event->out], left = wires[event->left], right = wires[event->right];
    if (event->kind == PCF_EVENT_ZERO) *out = LOW;
    if (event->kind == PCF_EVENT_NOT) *out = LOW + !value_of(left);
    if (event->kind == PCF_EVENT_AND) *out = LOW + (value_of(left) & value_of(right));
    if (event->kind == PCF_EVENT_XOR) *out = LOW + (value_of(left) ^ value_of(right));
    seen->ands += event->kind == PCF_EVENT_AND;
    seen->xors += event->kind == PCF_EVENT_XOR;
    if (event->kind == PCF_EVENT_INPUT) seen->inputs[event->parties] += event->count;
}

// Takes at most `limit` events. However long the run, the wires must fit a fixed array.
static pcf_status pull_some(pcf_instance *instance, tally *seen, uint64_t limit, pcf_error *error) {
    static uint8_t wires[1 << 20];
    size_t count = 0;
    PCF_TRY(pcf_instance_start_pull(instance, error));
    for (const pcf_event *event = NULL; limit > 0; limit--) {
        PCF_TRY(pcf_instance_pull(instance, &event, error));
        if (!event) break;
        if (event->kind == PCF_EVENT_WIRES) {
            CHECK(event->count > count && event->count <= sizeof wires);
            memset(wires + count, 0, event->count - count);
            count = event->count;
        }
        apply(event, wires, count, seen);
    }
    return PCF_OK;
}

static pcf_status pull_all(pcf_instance *instance, tally *seen, pcf_error *error) {
    return pull_some(instance, seen, UINT64_MAX, error);
}

typedef pcf_status runner(pcf_instance *instance, tally *seen, pcf_error *error);

// The longer case has more bits of input, and of output, than one call takes.
static void gives_native_answers(const pcf_module *module, runner *run) {
    static ledger_case c;
    for (uint32_t n = 2; n < 3000; n += 2500) {
        make_ledger(&c, n, n);
        pcf_instance *both = new_ledger(module, PCF_PARTY_BOTH, &c);
        tally seen = {0};
        MUST(run(both, &seen, error));
        check_ledger(module, both, PCF_PARTY_BOTH, &c, NULL, true);
        check_tally(both, &seen);
        pcf_instance_free(both);
    }
    c.n = 2;
    c.prices[0] = c.counts[0];
    pcf_instance *both = new_ledger(module, PCF_PARTY_BOTH, &c);
    FAILS(run(both, &(tally){0}, error), PCF_PROGRAM_FAULT, "an assert failed");
    pcf_instance_free(both);
}

static pcf_instance *new_steps(const pcf_module *module, uint32_t a, uint32_t b) {
    pcf_instance *both = new_instance(module, PCF_PARTY_BOTH);
    MUST(pcf_instance_set(both, "a", &a, sizeof a, error));
    MUST(pcf_instance_set(both, "b", &b, sizeof b, error));
    MUST(pcf_instance_set(both, "narrow", &(int16_t){0}, 2, error));
    return both;
}

static void follows_a_reveal(const pcf_module *module, runner *run) {
    const uint32_t b = 0xdeadbeef, rounds = 1200; // with more gates than the array has wires
    uint32_t a = b ^ rounds, found = 0;
    pcf_instance *both = new_steps(module, a, b);
    for (uint32_t i = 0; i < rounds; i++) a = a * b + 1;
    tally seen = {0};
    MUST(run(both, &seen, error));
    MUST(pcf_instance_get(both, "return", &found, sizeof found, error));
    CHECK(found == a && seen.ands + seen.xors > 1 << 21);
    check_tally(both, &seen);
    pcf_instance_free(both);
}

static void takes_hosted_results_as_inputs(runner *run) {
    pcf_module *module = load("hosted.pcf");
    pcf_instance *both = new_instance(module, PCF_PARTY_BOTH);
    uint32_t found = 0;
    MUST(pcf_instance_set(both, "a", &(uint32_t){1000}, sizeof found, error));
    MUST(pcf_instance_set(both, "b", &(uint32_t){50}, sizeof found, error));
    tally seen = {0};
    MUST(run(both, &seen, error));
    MUST(pcf_instance_get(both, "return", &found, sizeof found, error));
    CHECK(found == 31 * 7 && seen.inputs[PCF_PARTY_ALICE] > 0 && seen.inputs[PCF_PARTY_BOB] > 0);
    check_tally(both, &seen);
    pcf_instance_free(both);
    pcf_module_free(module);
}

// The whole run has trillions of gates. The sanitizers find what an abandoned one leaks.
static void abandons_a_pull(const pcf_module *module) {
    const uint64_t stops[] = {0, 1, 3, 4, 5, 6, 7, 8, 50, 8200, 100000};
    const pcf_event *event = NULL;
    uint32_t found = 0;
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
        pcf_instance *both = new_steps(module, 7, UINT32_MAX);
        MUST(pull_some(both, &(tally){0}, stops[i], error));
        REFUSES(pcf_instance_get(both, "return", &found, 4, error), "needs a run that succeeds");
        if (i % 2) {
            MUST(pcf_instance_set(both, "b", &(uint32_t){6}, 4, error));
            REFUSES(pcf_instance_pull(both, &event, error), "no run is being pulled");
            MUST(pull_all(both, &(tally){0}, error));
            MUST(pcf_instance_get(both, "return", &found, 4, error));
            CHECK(found == 7 * 6 + 1);
        }
        pcf_instance_free(both);
    }
}

static void refuses_bad_callbacks(const pcf_module *module) {
    pcf_instance *both = new_steps(module, 7, 2);
    tally seen = {.failing_and = 100};
    FAILS(call_back(both, &seen, error), PCF_PEER_FAULT, "the backend failed, and gave no reason");
    CHECK(seen.ands == 100);
    REFUSES(pcf_instance_drive(both, &(pcf_backend){0}, error), "needs reserve, input, run and");
    pcf_instance_free(both);

    pcf_party party;
    pcf_gate_callbacks callbacks = callbacks_for(&seen);
    callbacks.wire_size = 0;
    REFUSES(pcf_party_from_gates(&callbacks, &party, error), "wire_size");
    callbacks.not_gate = NULL;
    REFUSES(pcf_party_from_gates(&callbacks, &party, error), "not_gate");
    CHECK(seen.closes == 3);
}

void test_gates(void) {
    pcf_module *ledger = load("ledger.pcf"), *steps = load("steps.pcf");
    gives_native_answers(ledger, call_back);
    gives_native_answers(ledger, pull_all);
    follows_a_reveal(steps, call_back);
    follows_a_reveal(steps, pull_all);
    takes_hosted_results_as_inputs(call_back);
    takes_hosted_results_as_inputs(pull_all);
    abandons_a_pull(steps);
    refuses_bad_callbacks(steps);
    pcf_module_free(ledger);
    pcf_module_free(steps);
}
