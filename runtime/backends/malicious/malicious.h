// The protocol against a party that cheats: authenticated garbling (Wang, Ranellucci and Katz, CCS
// 2017), one chunk of the circuit at a time.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_MALICIOUS_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_MALICIOUS_H

#include "libpcf/protocol.h"

#ifdef __cplusplus
extern "C" {
#endif

PCF_MUST_CHECK pcf_status pcf_malicious_open(pcf_parties role, pcf_channel *channel,
                                             pcf_party *party, pcf_error *error);

#ifdef __cplusplus
}
#endif
#endif
