// The parts of pcf._core. pcf/_core.pyi describes them.
#pragma once

#include "python/native/Waiting.h"
#include "tools/running/RunLog.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace pcf::python {

using Path = std::filesystem::path;

// From a pcf._options.Options.
template <typename Value> Value optionOf(nb::handle options, const char *name) {
    return nb::cast<Value>(options.attr(name));
}
std::optional<std::string> pathOf(nb::handle options, const char *name);
pcf_security securityOf(nb::handle options);
PeerOptions peerOptionsOf(nb::handle options);

struct Program {
    std::shared_ptr<const pcf_module> module;
};

// A party, with what it borrows.
class Run {
public:
    // The log must outlive it.
    Run(const Program &program, Mode mode, const InputSources &inputs, nb::handle given,
        RunLog &log);

    [[nodiscard]] Party &party() { return held.value(); }

    // Waits for a run of the party's, and times it.
    void perform(const std::function<void()> &work, nb::handle hear, nb::handle progress);
    [[nodiscard]] Costs costs() { return party().costs(seconds); }

    // Wipes the inputs and unlocks the files, without waiting for Python to drop it.
    void close() { held.reset(); }

    Waiter waiter;

private:
    PartyOptions options;
    std::optional<Party> held;
    Clock::time_point start; // of its last run
    double seconds = 0;
};

// The way to the peer, and the session once there has been a run.
class Link {
public:
    Link(bool listens, const std::string &address, std::string peersName, nb::handle given);

    void meet(nb::handle hear);
    pcf_session *sessionFor(Party &party);
    // The early check, in the form that suits whether the peer has been met.
    void check(Run &run, nb::handle hear);
    void prepare(Run &run, nb::handle hear, nb::handle progress);
    // Returns false if it serves, and the peer has left.
    bool run(Run &run, bool serves, nb::handle hear, nb::handle progress);
    [[nodiscard]] bool hasEnded() const {
        return session ? pcf_session_has_ended(session.get()) : !channel;
    }
    void close();

    std::string peersAddress; // as he was last met
    bool hasMet = false;

private:
    void checkOpen() const;

    Waiter waiter;
    PeerOptions options;
    std::string awaited;
    std::optional<Peer> peer;
    Channel channel{nullptr, pcf_channel_free};
    Session session{nullptr, pcf_session_free};
    const pcf_protocol *protocol = nullptr; // of the session
};

void bindPrograms(nb::module_ &core);
void bindLogs(nb::module_ &core);
void bindLinks(nb::module_ &core);
void bindClients(nb::module_ &core);

} // namespace pcf::python
