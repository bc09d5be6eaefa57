// Commitments and coins (figures 3 and 4), from a random oracle.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_COMMITMENT_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_COMMITMENT_H

#include "runtime/backends/malicious/dialogue.h"

#ifdef __cplusplus
extern "C" {
#endif

// What each party sends beside the data: a commitment, a nonce and its share of the coin.
enum { PCF_COMMITMENT_BYTES = PCF_SHA256_SIZE + 2 * sizeof(pcf_block128) };

// Trades `size` bytes, which may be none, so that neither party sees the other's until it is bound
// to its own. `coin` gets random bits that neither could foresee until then. It takes two flights.
PCF_MUST_CHECK pcf_status pcf_trade_committed(pcf_dialogue *dialogue, pcf_message message,
                                              const void *own, void *peers, size_t size,
                                              pcf_block128 *coin, pcf_error *error);

#ifdef __cplusplus
}
#endif
#endif
