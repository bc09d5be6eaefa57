// Gathers a run's inputs from --input and --set, and lends them to an instance.
#pragma once

#include "support/Secret.h"
#include "support/TextStream.h"
#include "tools/common/ProgramFile.h"

#include <array>

namespace pcf {

struct InputSources {
    std::vector<std::string> files;       // --input
    std::vector<std::string> assignments; // --set
};

// By parameter; null where no value was given.
using Inputs = std::vector<std::unique_ptr<Image>>;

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

    // Those of the sources.
    [[nodiscard]] const Inputs &shared() const & { return sharedImages; }
    [[nodiscard]] Inputs shared() && { return std::move(sharedImages); }

private:
    const pcf_module &module;
    pcf_instance *instance;
    pcf_parties here, needed;
    std::vector<std::string> sharedPlaces;
    Inputs sharedImages, lineImages;
};

// The inputs of a caller with no instance. Secret inputs are checked, if they are given.
Inputs readPublicInputs(const pcf_module &module, const InputSources &sources);

// The files that `sources` reads, with "-" for standard input.
std::vector<std::string> filesOf(const InputSources &sources);

struct Shape {
    std::array<uint32_t, PCF_MAX_RANK> counts{}; // one for each dimension
    size_t size = 0;
};

// Works out a parameter's bounds from the public inputs that the instance holds.
Shape shapeOf(const pcf_instance *instance, const pcf_parameter *parameter);

} // namespace pcf
