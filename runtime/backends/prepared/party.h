// What the two phases share. Both must draw the same labels for the same calls.
#ifndef PCF_RUNTIME_BACKENDS_PREPARED_PARTY_H
#define PCF_RUNTIME_BACKENDS_PREPARED_PARTY_H

#include "runtime/backends/prepared/guard.h"
#include "runtime/backends/prepared/prepared.h"
#include "runtime/backends/relay.h"
#include "runtime/ot/extension.h"

enum { PCF_ROWS_AT_ONCE = 4096 };

typedef struct pcf_prepared_greeting {
    uint8_t id[PCF_ID_SIZE]; // online the pair's, and before that a share of it
    pcf_base_offer offer;    // Bob's, if there may be transfers to make
} pcf_prepared_greeting;

// What Alice releases online.
typedef struct pcf_release {
    pcf_block128 table_key, hash_key;
} pcf_release;

typedef struct pcf_phase_party {
    pcf_prepared_file *file;
    pcf_prepared_header *header; // the file's
    bool is_alice;
    pcf_channel *channel;
    pcf_channel *tape; // which the engine has in its place, for the prepared tables
    pcf_engine *engine;
    pcf_release release;
    pcf_prg table_pads, labels, row_pads;
    pcf_base_sender base; // Alice has only the offer
    pcf_extension *extension;
    pcf_traffic traffic; // of this phase, but for the totals of bytes

    uint64_t and_count, bob_bits, opened_bits, opening_count; // so far
    uint64_t tape_offset;
    pcf_bytes corrections; // online: each of Bob's bits, plus the random one of its row
    pcf_bytes colours;     // Alice's, of the wires that are opened
    pcf_guard guard;       // Alice's in the setup phase, and Bob's online
    pcf_bytes seals;       // that Alice has made
    bool bob_spoke_last;
    pcf_block128 rows[2][PCF_ROWS_AT_ONCE];
} pcf_phase_party;

// Takes the tables that Alice's engine has made.
typedef pcf_status (*pcf_table_sink)(void *state, const uint8_t *data, size_t size, double timeout,
                                     pcf_error *error);

// Gives `party` a new state, and what both phases do alike.
PCF_MUST_CHECK pcf_status pcf_phase_open(pcf_prepared_file *file, pcf_channel *channel,
                                         pcf_table_sink sink, bool makes_transfers,
                                         pcf_party *party, pcf_error *error);

// Alice works out her secrets from the header's seed.
PCF_MUST_CHECK pcf_status pcf_phase_expand_seed(pcf_phase_party *self, pcf_error *error);

// Sets the wires' labels for 0 to the next of Alice's, which are left in the first rows too.
PCF_MUST_CHECK pcf_status pcf_phase_draw_labels(pcf_phase_party *self, const pcf_bit *bits,
                                                size_t count, pcf_error *error);

// Sets the second rows to Alice's next pads. Their lowest bits are 0, so that the lowest bit of a
// row of Bob's, which is a pad plus the offset if his random bit is 1, is that bit.
PCF_MUST_CHECK pcf_status pcf_phase_draw_pads(pcf_phase_party *self, size_t count,
                                              pcf_error *error);

// Fills the first rows by transfers under the free-XOR offset. `choices` is null at Alice.
PCF_MUST_CHECK pcf_status pcf_phase_transfer(pcf_phase_party *self, const uint8_t *choices,
                                             size_t count, pcf_error *error);

// Counts a message, and Alice's wait for one of Bob's.
void pcf_phase_count(pcf_phase_party *self, pcf_parties sender, pcf_work_kind kind, uint64_t size);

#endif
