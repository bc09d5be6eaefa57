// 128 oblivious transfers of random keys: Naor and Pinkas (SODA 2001, section 3.1) on P-256.
//
// The sender offers C and R = rG. For transfer i with choice s the receiver picks k, sets P[s] = kG
// and P[1-s] = C - kG, and sends P[0]. Key j is H(rP[j], i, j); the receiver finds its own from kR.
// The offer depends on nothing, so the caller carries it, as early as it likes.
#ifndef PCF_RUNTIME_OT_BASE_H
#define PCF_RUNTIME_OT_BASE_H

#include "runtime/base/block.h"
#include "runtime/base/parallel.h"
#include "runtime/channel/channel.h"
#include "runtime/ot/curve.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PCF_BASE_OTS = 128 };

// The receiver's one message.
enum { PCF_BASE_BYTES = (int)PCF_BASE_OTS * PCF_POINT_SIZE };

typedef struct pcf_base_offer {
    uint8_t c[PCF_POINT_SIZE], r[PCF_POINT_SIZE];
} pcf_base_offer;

typedef struct pcf_base_keys {
    pcf_block128 at[PCF_BASE_OTS];
} pcf_base_keys;

// Good for one pcf_base_send. The caller wipes it.
typedef struct pcf_base_sender {
    pcf_base_offer offer;
    uint8_t secret[PCF_SCALAR_SIZE];
} pcf_base_sender;

PCF_MUST_CHECK pcf_status pcf_base_make_offer(pcf_base_sender *sender, pcf_error *error);

// In both, a point from the peer that is not on the curve is a PCF_PEER_FAULT. `threads` may be
// PCF_DEFAULT_THREADS.
PCF_MUST_CHECK pcf_status pcf_base_send(const pcf_base_sender *sender, size_t threads,
                                        pcf_channel *channel, pcf_base_keys keys[2],
                                        pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_base_receive(const pcf_base_offer *offer, const pcf_block128 *choices,
                                           size_t threads, pcf_channel *channel,
                                           pcf_base_keys *keys, pcf_error *error);

#ifdef __cplusplus
}
#endif
#endif
