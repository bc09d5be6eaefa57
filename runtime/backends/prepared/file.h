// A prepared file: a header in an envelope, and then a tail that may be far larger than memory.
// Bob's tail is the encrypted tables, a row for each of his input bits, and the seals of
// guard.h. Alice's has a bit for each wire that is opened, unless she must garble again in any
// case.
#ifndef PCF_RUNTIME_BACKENDS_PREPARED_FILE_H
#define PCF_RUNTIME_BACKENDS_PREPARED_FILE_H

#include "runtime/store/ledger.h"

// What the files are good for.
typedef struct pcf_binding {
    uint8_t program[PCF_SHA256_SIZE], inputs[PCF_SHA256_SIZE];
    uint32_t interpreter_version, protocol_version;
    uint8_t role, scheme;
    uint8_t zeros[6];
} pcf_binding;

typedef struct pcf_prepared_header {
    pcf_binding binding;
    uint8_t id[PCF_ID_SIZE];   // of the pair
    uint8_t seed[PCF_ID_SIZE]; // Alice's, from which all her secrets follow
    uint64_t and_count, bob_bits, opened_bits, opening_count;
    uint64_t is_whole; // no pcf_reveal ends it early
    uint8_t tail_checksum[16];
} pcf_prepared_header;

typedef struct pcf_prepared_file {
    pcf_prepared_header header;
    pcf_draft draft; // which has the descriptor and the path of a file that is read, too
    uint64_t tail_size;
    const pcf_ledger *ledger;
    bool is_spent, is_stub; // the second if this process has spent it
} pcf_prepared_file;

uint64_t pcf_prepared_table_bytes(const pcf_prepared_header *header);
uint64_t pcf_prepared_seals_offset(const pcf_prepared_header *header);

// Each of these two starts on a zeroed file, which must then be closed. The second locks it, and
// checks all of it.
PCF_MUST_CHECK pcf_status pcf_prepared_create(pcf_prepared_file *file, const char *path,
                                              pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_prepared_open(pcf_prepared_file *file, const char *path,
                                            const pcf_ledger *ledger, pcf_error *error);

PCF_MUST_CHECK pcf_status pcf_prepared_append(pcf_prepared_file *file, const void *data,
                                              size_t size, pcf_error *error);

// Writes the header, and gives the file its name.
PCF_MUST_CHECK pcf_status pcf_prepared_keep(pcf_prepared_file *file, pcf_error *error);

// PCF_BAD_INPUT if it is spent, or is for anything else. It compares the inputs only if asked to.
PCF_MUST_CHECK pcf_status pcf_prepared_check(const pcf_prepared_file *file,
                                             const pcf_binding *binding, bool has_inputs,
                                             pcf_error *error);

// Records it in the ledger, and writes over its header. Both outlast a crash. The tail
// can still be read.
PCF_MUST_CHECK pcf_status pcf_prepared_spend(pcf_prepared_file *file, pcf_error *error);

PCF_MUST_CHECK pcf_status pcf_prepared_read(const pcf_prepared_file *file, void *data, size_t size,
                                            uint64_t offset, pcf_error *error);

// Wipes it, and cuts the tail off one that it has spent.
void pcf_prepared_close(pcf_prepared_file *file);

#endif
