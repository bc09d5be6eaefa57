// Expands the leaves of one of SoftSpoken's trees. That is most of its work, so each processor path
// has its own code for it.
#ifndef PCF_RUNTIME_OT_STREAMS_H
#define PCF_RUNTIME_OT_STREAMS_H

#include "runtime/base/block.h"

#include <stdbool.h>

enum {
    PCF_TREE_DEPTH = 4,
    PCF_LEAVES = 1 << PCF_TREE_DEPTH,
    PCF_STREAM_STEP = 16, // blocks
};

// A leaf's stream is AES-128 under that key, of a counter in a block's lower half.
typedef struct pcf_streaming {
    const pcf_block128 *leaves;
    pcf_block128 first_counter;
    size_t count;                          // of blocks: a multiple of PCF_STREAM_STEP
    pcf_block128 *sum;                     // gets the XOR of all the streams
    pcf_block128 *columns[PCF_TREE_DEPTH]; // each gets that of those whose number has its bit

    // Unless it is null, this is also added to each column whose bit is set in the secret.
    const pcf_block128 *difference;
    uint8_t secret;

    // Memory that is wanted next, each as large as the columns together. AES leaves the bus idle.
    const pcf_block128 *upcoming[2];
} pcf_streaming;

// False if OpenSSL fails.
typedef bool (*pcf_stream_adder)(const pcf_streaming *work);

#endif
