// A program with this process's inputs: runs it without a peer, and shows what any run has given.
#pragma once

#include "tools/pcfrun/Progress.h"
#include "tools/pcfrun/Run.h"

namespace pcf {

class Runner {
public:
    // Reads the program, and the inputs that every run shares.
    Runner(const RunOptions &given, const pcf_protocol *chosen);

    // Adds a line of --each to the inputs, in place of the last one.
    void readLine(TextStream &line) { inputs.readLine(line); }

    // It goes by public facts, so both parties refuse alike, and no run is wasted.
    void checkOutputSize() const;

    // Under --local, --sim or --count.
    void runAlone();

    // It shows nothing where there are many runs, or where the peer sets inputs.
    [[nodiscard]] std::optional<Progress> showProgress() const;

    // A line of JSON.
    [[nodiscard]] SecretText formatOutputs() const;

    [[nodiscard]] pcf_instance *instance() const { return owned.get(); }
    [[nodiscard]] pcf_parties role() const { return here; }
    [[nodiscard]] std::string peersName() const;

private:
    [[nodiscard]] Instance newLimitedInstance() const;
    [[nodiscard]] Instance newTakingInstance() const;
    [[nodiscard]] Counter newCounter() const;
    void simulate();

    const RunOptions &options;
    const pcf_protocol *protocol;
    pcf_parties here;
    std::shared_ptr<const pcf_module> module;
    Instance owned;
    RunInputs inputs; // lent to the instance
};

} // namespace pcf
