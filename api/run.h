// How every run and count ends.
#ifndef PCF_API_RUN_H
#define PCF_API_RUN_H

#include "api/instance.h"

// Keeps the results, unless `status` is a failure, which it returns. `traffic` is null if there was
// no peer.
pcf_status pcf_instance_end(pcf_instance *self, pcf_status status, const pcf_traffic *traffic,
                            pcf_error *error);

pcf_status pcf_instance_fail(pcf_instance *self, pcf_status status, pcf_error *error);

#endif
