// What runs need of predictions.
#ifndef PCF_API_PREDICTION_H
#define PCF_API_PREDICTION_H

#include "api/instance.h"
#include "runtime/session/plan.h"

// From the results, each on a link of its own. `counting_time` is that of the plan.
void pcf_forecast_time(pcf_instance *self, const pcf_protocol *protocol, uint64_t counting_time);

// Ends a simulation or a count, with the traffic of a session's first run.
void pcf_stand_in(pcf_instance *self, const pcf_plan *plan);

#endif
