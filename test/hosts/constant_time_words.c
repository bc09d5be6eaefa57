// Gives the constant-time check halves, products and table reads, whatever the interpreter makes of
// its program: each party runs them on its backend just before the job.
#include "interpreter/job.h"
#include "libpcf/words.h"

#include <valgrind/memcheck.h>

// Alice's wires come first, then Bob's, and then the outputs of the calls.
enum { INPUTS = 64, CALLS = 19, WIRES = 2 * INPUTS + CALLS, FACTORS = 5, INDEX_BITS = 9 };

static pcf_status set_inputs(const pcf_backend *backend, pcf_parties role, const pcf_bit *bits,
                             pcf_error *error) {
    uint8_t secret[INPUTS / 8] = {0};
    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    const uint8_t *alices = role == PCF_PARTY_ALICE ? secret : NULL, *bobs = alices ? NULL : secret;
    PCF_TRY(backend->reserve(backend->state, 1 + WIRES, error));
    PCF_TRY(backend->input(backend->state, PCF_PARTY_ALICE, bits, INPUTS, alices, error));
    if (backend->announce) PCF_TRY(backend->announce(backend->state, INPUTS, bobs, error));
    return backend->input(backend->state, PCF_PARTY_BOB, bits + INPUTS, INPUTS, bobs, error);
}

static pcf_status run_halves(const pcf_backend *backend, const pcf_bit *bits, pcf_error *error) {
    static const pcf_step steps[] = {{0, 4}, {3, 0}};
    static const pcf_halves halves[] = {{1, 1, 1}, {0, 0, 0}};
    static const pcf_gate gates[] = {{0, 2, 4}, {2, 0, 6}, {0, 2, 8}, {0, 3, 10},
                                     {4, 6, 4}, {4, 8, 4}, {4, 10, 4}};
    static const uint32_t output = 2;
    static const pcf_gadget gadget = {2, 1, 6, 4, 3, 2, steps, gates, &output, halves};
    pcf_bit lists[CALLS][3];
    const pcf_bit *calls[CALLS];
    for (size_t i = 0; i < CALLS; i++) {
        for (size_t j = 0; j < 3; j++) lists[i][j] = bits[j * INPUTS + i];
        calls[i] = lists[i];
    }
    const pcf_batch batches[] = {{&gadget, 1, calls}, {&gadget, CALLS - 1, calls + 1}};
    return backend->run(backend->state, batches, 2, error);
}

static pcf_status run_words(const pcf_backend *backend, pcf_parties sender, bool sends,
                            const pcf_bit *bits, pcf_error *error) {
    const pcf_words *words = backend->words;
    PCF_TRY(words->choose(backend->state, PCF_PARTY_BOTH ^ sender, bits, WIRES, error));
    pcf_factor factors[FACTORS];
    uint64_t sums[FACTORS] = {0}, rows[1 << INDEX_BITS];
    for (uint32_t i = 0; i < FACTORS; i++) {
        factors[i] = (pcf_factor){.sum = i, .width = i < 3 ? 64 : 21};
        if (sends) VALGRIND_MAKE_MEM_UNDEFINED(&factors[i].word, sizeof factors[i].word);
    }
    const pcf_multiplicand multiplicands[] = {{bits + 32, 64, true, factors, FACTORS},
                                              {bits + WIRES - 8, 8, false, factors, FACTORS}};
    PCF_TRY(words->multiply(backend->state, sender, multiplicands, 2, sums, error));
    for (uint32_t width = 1; width <= 64; width += 21) {
        VALGRIND_MAKE_MEM_UNDEFINED(rows, sizeof rows);
        for (size_t i = 0; i < 1 << INDEX_BITS; i++) rows[i] >>= 64 - width;
        pcf_table_read read = {bits + WIRES - INDEX_BITS, INDEX_BITS, width, sends ? rows : NULL,
                               0};
        PCF_TRY(words->look_up(backend->state, sender, &read, 1, error));
    }
    return words->tell(backend->state, sender, (uint8_t *)sums, sizeof sums, error);
}

__typeof__(pcf_job_run) __real_pcf_job_run;

pcf_status __wrap_pcf_job_run(pcf_job *job, pcf_parties role, const pcf_backend *backend,
                              pcf_error *error) {
    if (!backend->words) return __real_pcf_job_run(job, role, backend, error);
    pcf_bit bits[WIRES];
    for (pcf_bit i = 0; i < WIRES; i++) bits[i] = 2 * (1 + i);
    PCF_TRY(set_inputs(backend, role, bits, error));
    PCF_TRY(run_halves(backend, bits, error));
    PCF_TRY(run_words(backend, PCF_PARTY_ALICE, role == PCF_PARTY_ALICE, bits, error));
    PCF_TRY(run_words(backend, PCF_PARTY_BOB, role == PCF_PARTY_BOB, bits, error));
    return __real_pcf_job_run(job, role, backend, error);
}
