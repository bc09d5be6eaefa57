// What a party can find out about its inputs alone.
#pragma once

#include "tools/running/Party.h"

#include <string>
#include <vector>

namespace pcf {

// Lines with asserts, each as "FILE:LINE".
struct Findings {
    std::vector<std::string> checked, unchecked;

    // A line of JSON.
    [[nodiscard]] std::string format() const;
};

// Throws an Error that names the line of the first assert that fails.
Findings checkInputs(pcf_instance *instance);

// What to say once the early check of a run has failed.
std::string describeWithdrawal(const std::string &peersName, bool isTold);

// The early check of a run, for a peer that is already there. If that fails it throws, and has told
// him, unless the party has clients.
void checkInSession(const Party &party, pcf_session *session);

} // namespace pcf
