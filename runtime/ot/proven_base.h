// 128 oblivious transfers of random keys that withstand a cheat: Canetti, Sarkar and Wang, "Blazing
// Fast OT for Three-Round UC OT Extension" (PKC 2020), on P-256.
//
// With T = H1(seed), the receiver sends B = aG + choice * T for each transfer. The sender picks r,
// and sends Z = rG. His keys are H2(rB) and H2(rB - rT), and hers is H2(aZ). He then challenges her
// to show that she has one of each pair, and proves that he knows the answer.
//
// The caller carries the messages. `id` must be new for each set of transfers.
#ifndef PCF_RUNTIME_OT_PROVEN_BASE_H
#define PCF_RUNTIME_OT_PROVEN_BASE_H

#include "runtime/base/crypto.h"
#include "runtime/ot/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pcf_proven_request {
    uint8_t seed[sizeof(pcf_block128)];
    uint8_t points[PCF_BASE_OTS][PCF_POINT_SIZE];
} pcf_proven_request;

typedef struct pcf_proven_challenge {
    uint8_t differences[PCF_BASE_OTS][sizeof(pcf_block128)]; // of H3 of each pair of keys
    uint8_t proof[sizeof(pcf_block128)];                     // H3 of the answer
    uint8_t point[PCF_POINT_SIZE];
} pcf_proven_challenge;

// The caller sets the first two, and wipes it.
typedef struct pcf_proven_receiver {
    uint8_t id[PCF_SHA256_SIZE];
    pcf_block128 choices;
    uint8_t scalars[PCF_BASE_OTS][PCF_SCALAR_SIZE];
    pcf_base_keys keys;
    pcf_block128 answer;
    bool is_proven; // unless so, she must stop, and not send the answer
} pcf_proven_receiver;

// The caller sets the first, and wipes it.
typedef struct pcf_proven_sender {
    uint8_t id[PCF_SHA256_SIZE];
    pcf_base_keys keys[2];
    pcf_block128 answer; // unless hers is the same, he must stop
} pcf_proven_sender;

// A point from the peer that is not on the curve is a PCF_PEER_FAULT.
PCF_MUST_CHECK pcf_status pcf_proven_ask(pcf_proven_receiver *receiver, pcf_proven_request *request,
                                         pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_proven_reply(pcf_proven_sender *sender,
                                           const pcf_proven_request *request,
                                           pcf_proven_challenge *challenge, pcf_error *error);
PCF_MUST_CHECK pcf_status pcf_proven_answer(pcf_proven_receiver *receiver,
                                            const pcf_proven_challenge *challenge,
                                            pcf_error *error);

#ifdef __cplusplus
}
#endif
#endif
