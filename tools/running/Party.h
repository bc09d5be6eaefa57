// A program with this process's inputs and files, ready to run: what pcfrun and Python share.
#pragma once

#include "libpcf/ledger.h"
#include "libpcf/session.h"
#include "libpcf/state.h"
#include "tools/running/Costs.h"
#include "tools/running/Inputs.h"
#include "tools/running/Peer.h"

#include <atomic>
#include <set>

namespace pcf {

enum class Mode : uint8_t { Alice, Bob, Client, Local, Simulate, Count };

using Session = std::unique_ptr<pcf_session, decltype(&pcf_session_free)>;

struct PartyOptions {
    Mode mode = Mode::Simulate;
    InputSources inputs;
    std::optional<std::string> eachFile;
    std::optional<uint64_t> seed; // only for a simulation
    bool isGatesOnly = false;
    pcf_link_speed link{};
    std::map<pcf_limit, uint64_t> limits; // 0 where one is off
    std::vector<std::string> peerSets;
    uint32_t workers = 0;             // 0 if none were asked for, which is one
    const pcf_ranks *ranks = nullptr; // null for threads

    std::optional<std::string> stateFile, prepareFile, preparedFile, ledger;
    bool isNewState = false;
    bool hasClients = false;
    bool onlyChecks = false; // its inputs, so it needs no state and no requests

    [[nodiscard]] bool hasPeer() const { return mode == Mode::Alice || mode == Mode::Bob; }
};

// Whether a backend is named by the path of a plug-in.
bool isPlugIn(const std::string &backend);
// Null if nothing is asked for, which leaves the choice to the library.
const pcf_protocol *findProtocol(const std::optional<std::string> &backend, pcf_security security);

Session newSession(pcf_parties role, const pcf_protocol *protocol, Channel channel);

class Party {
public:
    // Reads the inputs that every run shares, and any state or prepared file. The options must
    // outlive it.
    Party(std::shared_ptr<const pcf_module> program, const PartyOptions &given,
          const pcf_protocol *chosen);
    Party(const Party &) = delete;
    Party &operator=(const Party &) = delete;

    // Called as each run begins, once any peer has agreed to it. It may throw an Error.
    std::function<void()> onStart = [] {};

    // Given each different warning of wasted work.
    std::function<void(const std::string &)> warn = [](const std::string &) {};

    // Lets the other workers meet theirs in the same way. It must outlive the runs.
    void connectWorkers(Peer &peer);

    // Adds a line of --each to the inputs, in place of the last one.
    void readLine(TextStream &line) { inputs.readLine(line); }

    // Under --local, --sim or --count. `print` is given the lines of printf.
    void runAlone(const std::function<void(const std::string &)> &print);

    // One run, which closes the channel.
    void runOver(Channel channel);
    // The setup phase.
    void prepareOver(pcf_channel *channel);

    // An instance with copies of the public inputs, which are all there once the run has begun.
    [[nodiscard]] Instance newCounter() const;
    std::atomic<bool> hasBegun = false;

    // Of the last run.
    [[nodiscard]] Costs costs(double seconds) const;
    [[nodiscard]] std::vector<Length> lengths() const { return inputs.lengths(); }

    [[nodiscard]] const Inputs &sharedInputs() const { return inputs.sharedImages(); }
    [[nodiscard]] const pcf_module &program() const { return *module; }
    [[nodiscard]] const pcf_protocol *chosenProtocol() const { return protocol; }
    [[nodiscard]] pcf_security security() const {
        return protocol != nullptr ? protocol->security : PCF_SEMI_HONEST;
    }
    [[nodiscard]] pcf_instance *instance() const { return owned.get(); }
    [[nodiscard]] const pcf_ledger *ledger() const { return ownLedger.get(); }
    [[nodiscard]] pcf_parties role() const { return here; }
    [[nodiscard]] std::string peersName() const;
    [[nodiscard]] pcf_parties clients() const; // nobody, one or many

private:
    [[nodiscard]] Instance newLimitedInstance() const;
    [[nodiscard]] Instance newTakingInstance() const;
    void simulate(const std::function<void(const std::string &)> &print);
    void openFiles();
    void setWorkers(const pcf_tcp_options *tcp);
    static void passWarning(void *self, const char *message);
    static pcf_status vet(void *self, pcf_error *error);

    const PartyOptions &options;
    const pcf_protocol *protocol; // may be null
    pcf_parties here;
    std::shared_ptr<const pcf_module> module;
    std::unique_ptr<pcf_ledger, decltype(&pcf_ledger_free)> ownLedger{nullptr, pcf_ledger_free};
    std::unique_ptr<pcf_state, decltype(&pcf_state_free)> state{nullptr, pcf_state_free};
    Instance owned;
    RunInputs inputs; // lent to the instance
    std::set<std::string> warnings;
};

} // namespace pcf
