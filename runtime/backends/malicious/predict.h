// What authenticated garbling sends, from a run's totals.
#ifndef PCF_RUNTIME_BACKENDS_MALICIOUS_PREDICT_H
#define PCF_RUNTIME_BACKENDS_MALICIOUS_PREDICT_H

#include "libpcf/protocol.h"

// Totals do not show where chunks end, so this is an estimate.
PCF_MUST_CHECK pcf_status pcf_malicious_predict(const pcf_workload *workload, pcf_traffic *traffic,
                                                pcf_error *error);

// Gives each gate, input and output its price in a long run. What a short one sends beyond that,
// and the triples that are left over, count as setup.
void pcf_malicious_itemize(const pcf_workload *workload, pcf_traffic *traffic);

#endif
