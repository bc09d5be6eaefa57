// pcf_random: bits that neither party knows or chooses.
#include "interpreter/machine.h"

static uint64_t random_share(machine *m, pcf_parties party, pcf_bit *bits, uint32_t width) {
    uint64_t share = 0;
    bool is_here = m->backend && m->here & party;
    if (is_here) {
        if (!m->host.random) pcf_refuse(m, "pcf_random needs a host that gives random bytes");
        check_callback(m, m->host.random(m->host.state, (uint8_t *)&share, sizeof share, m->error));
    }
    input_bits drawn = {party, is_here ? (const uint8_t *)&share : NULL, 0, width};
    if (party == PCF_PARTY_BOB) {
        pcf_end_readahead(m);
        pcf_announce(m, drawn);
    }
    pcf_new_wires(m, bits, width, m->window.ready_tag + ORIGIN_RANDOM);
    if (m->wiring)
        check_callback(m, m->wiring->random(m->wiring->state, party, bits, width, m->error));
    pcf_input(m, drawn, bits);
    return share;
}

static datum random_word(machine *m, uint32_t width, bool is_logged) {
    if (m->is_tracing) return word_datum(pcf_replay_random(m->simulation) & low_mask(width));
    pcf_bit alice[64], bob[64], bits[64];
    uint64_t word = random_share(m, PCF_PARTY_ALICE, alice, width);
    word ^= random_share(m, PCF_PARTY_BOB, bob, width);
    if (is_logged && !pcf_log_random(m->simulation, word)) pcf_out_of_memory(m);
    pcf_wipe(&word, sizeof word);
    pcf_xor_bits(m, (pcf_number){alice, width}, (pcf_number){bob, width}, width, bits);
    return pcf_datum_of_bits(m, bits, width);
}

void pcf_fill_random(machine *m, datum address, uint64_t size) {
    reach destination;
    if (size == 0 || !pcf_reach(m, address, 0, size, true, &destination)) return;
    // The trace replays the draws of the path really taken.
    path_condition c = m->paths.condition;
    bool is_logged =
        m->simulation && !m->is_tracing && pcf_peek(m, c.outer) && pcf_peek(m, c.local);
    for (uint32_t done = 0; done < size; done += GRANULE_BYTES) {
        size_t scope = open_scope(m);
        uint32_t width = 8 * MIN(GRANULE_BYTES, (uint32_t)size - done);
        pcf_write_at(m, &destination, done, random_word(m, width, is_logged), width);
        close_scope(m, scope);
    }
}
