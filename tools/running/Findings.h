// What a party can find out about its inputs alone.
#pragma once

#include "tools/running/Party.h"

#include <functional>
#include <optional>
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

// The early check of a run, before any peer is met. It gives the message of an assert that fails,
// and the caller must then withdraw. Any failure that the peer is not told of is thrown.
std::optional<std::string> checkBeforeMeeting(const Party &party);

// Tries briefly to tell the peer that it has failed, and returns what to say of that.
std::string withdraw(const Party &party, PeerOptions options,
                     const std::function<void(const pcf_channel *)> &onMeeting);

// The early check of a run, for a peer that is already there. If that fails it throws, and has told
// him, unless the party has clients.
void checkInSession(const Party &party, pcf_session *session);

} // namespace pcf
