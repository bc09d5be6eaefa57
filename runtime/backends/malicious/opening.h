// Opens authenticated shares: OpenTo of section 9.1, in each direction at once.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_OPENING_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_OPENING_H

#include "runtime/backends/malicious/shares.h"

// From so many shares each way, an opening takes two more flights and a quarter of the time.
enum { PCF_LONG_OPENING = 1 << 14 };

// What a party sends for its shares, in an opening of either kind.
static inline size_t pcf_opening_size(size_t count) {
    return count > 0 ? PCF_SHA256_SIZE + pcf_packed_size(count) : 0;
}

// Some shares, each XOR its fellow in `added` unless that is all null.
typedef struct pcf_share_run {
    pcf_shares shares, added;
    size_t count;
} pcf_share_run;

// The peer learns the secrets of `given`. This party checks those of `taken`, and puts them in
// `secrets`. Each has `run_count` runs, which may be empty.
PCF_MUST_CHECK pcf_status pcf_open_shares(pcf_dialogue *dialogue, pcf_message message,
                                          const pcf_share_run *given, const pcf_share_run *taken,
                                          size_t run_count, uint8_t *secrets, pcf_error *error);

#endif
