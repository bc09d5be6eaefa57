// Gathers a run's inputs, takes the lengths that were left out from them, and lends them to an
// instance.
#pragma once

#include "support/TextStream.h"
#include "tools/common/ProgramFile.h"
#include "tools/running/InputSources.h"

namespace pcf {

// By parameter; null where no value was given.
using Inputs = std::vector<std::unique_ptr<Image>>;

// A public integer that was left out.
struct Length {
    std::string name;
    uint64_t value;
    std::string source; // the input that has shown it, or nothing for the peer

    bool operator==(const Length &) const = default;
};

// The inputs of the flags, or of one line of --each.
struct InputBatch {
    // The counts that an input's data have, before its bounds are known.
    struct Unchecked {
        uint32_t parameter;
        Counts found;
    };

    std::vector<std::string> places; // where each input was given, if it was
    Inputs images;
    std::vector<Length> lengths;
    std::vector<Unchecked> unchecked;
};

// Reads and checks everything, or throws an Error. The instance is of `parties`, and this must
// outlive its runs. Public inputs are always needed, and secret ones for `neededParties`, but with
// an `eachFile` its lines may give them.
class RunInputs {
public:
    RunInputs(const pcf_module &program, pcf_instance *target, pcf_parties parties,
              const InputSources &sources, pcf_parties neededParties,
              const std::optional<std::string> &eachFile);

    // Takes back the last line's inputs, and lends those of this one.
    void readLine(TextStream &line);

    // Once the peer has set what it does: throws unless the data fit the bounds that follow.
    void checkBounds() const;

    // Those of this party's data, and then any that the peer has set.
    [[nodiscard]] std::vector<Length> lengths() const;

    // Those of the sources.
    [[nodiscard]] const Inputs &sharedImages() const { return shared.images; }
    [[nodiscard]] Inputs takeShared() { return std::move(shared.images); }

private:
    const pcf_module &module;
    pcf_instance *instance;
    pcf_parties here, needed;
    std::map<std::string, InputOptions> options;
    std::vector<const pcf_parameter *> lengthParameters;
    InputBatch shared, ofLine;
};

// The inputs of a caller with no instance. Secret inputs are checked, if they are given.
Inputs readPublicInputs(const pcf_module &module, const InputSources &sources);

// "n = 3, the length of 'prices'"
std::string describeLength(const Length &length);

} // namespace pcf
