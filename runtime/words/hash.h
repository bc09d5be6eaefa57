// The hash that turns rows into pads. It is that of half-gates, so each processor path has one:
//
//     H(x, i) = AES[S XOR i](s(x)) XOR s(x)
#ifndef PCF_RUNTIME_WORDS_HASH_H
#define PCF_RUNTIME_WORDS_HASH_H

#include "runtime/base/block.h"

#include <stdbool.h>

// Each array needs this many spare blocks at its end, which a vector may spill into.
enum { PCF_HASH_SPILL = 16 };

enum { PCF_ROUND_KEYS = 11, PCF_KEYS_AT_ONCE = 16 };

typedef struct pcf_round_keys {
    pcf_block128 at[PCF_ROUND_KEYS][PCF_KEYS_AT_ONCE];
} pcf_round_keys;

// The keys of the next few tweaks, for a caller that often has only a row or two. It serves one
// `key`, with tweaks that only rise. Zeroed, it is empty.
typedef struct pcf_key_stock {
    pcf_round_keys keys;
    uint64_t end; // the tweak after its last
} pcf_key_stock;

typedef struct pcf_hashing {
    pcf_block128 key;     // S, XOR the upper half of the tweaks
    uint64_t first_tweak; // the lower half, for the first row; each row takes the next
    const pcf_block128 *rows;
    size_t count;
    const pcf_block128 *offset; // may be null
    pcf_block128 *pads[2];      // for the rows' hashes, and those of the rows XOR any offset
    pcf_key_stock *stock;       // may be null
} pcf_hashing;

// False if OpenSSL fails.
typedef bool (*pcf_pad_hash)(const pcf_hashing *work);

#endif
