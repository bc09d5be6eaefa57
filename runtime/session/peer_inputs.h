// Public inputs that one party takes from the other, in the handshake.
#ifndef PCF_RUNTIME_SESSION_PEER_INPUTS_H
#define PCF_RUNTIME_SESSION_PEER_INPUTS_H

#include "interpreter/job.h"
#include "libpcf/channel.h"

// A party that takes some.
typedef struct pcf_taker {
    void *state;
    bool (*wants)(void *state, uint32_t parameter);
    // Checks a value, and gives the job a copy. They come in the order of the parameters. The alarm
    // is the channel's.
    pcf_status (*take)(void *state, uint32_t parameter, const uint8_t *image, size_t size,
                       const pcf_error *alarm, pcf_error *error);
} pcf_taker;

PCF_MUST_CHECK pcf_status pcf_ask_for_inputs(const pcf_job *job, const pcf_taker *taker,
                                             pcf_channel *channel, pcf_error *error);

// Reads what the peer has asked for, if it has, and then gives and takes. `taker` may be null.
PCF_MUST_CHECK pcf_status pcf_trade_inputs(const pcf_job *job, pcf_parties role,
                                           const pcf_taker *taker, bool peer_asks,
                                           pcf_channel *channel, pcf_error *error);

#endif
