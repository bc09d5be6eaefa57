#include "tools/pcfrun/Runner.h"

#include "support/Error.h"
#include "support/Text.h"
#include "tools/common/Parties.h"
#include "tools/values/JsonWriter.h"

#include <utility>

namespace pcf {
namespace {

// Passes on what printf prints a line at a time, so that no UTF-8 character is cut in two.
class LinePrinter {
public:
    static void print(void *state, const char *text, size_t size) {
        std::string &pending = static_cast<LinePrinter *>(state)->pending;
        for (const char byte : std::string_view(text, size)) {
            pending += byte;
            if (byte == '\n' || pending.size() == longestLine)
                printMessage(std::exchange(pending, ""));
        }
    }

    void finish() {
        if (!pending.empty()) printMessage(std::exchange(pending, "") + "\n");
    }

private:
    static constexpr size_t longestLine = size_t{1} << 20;
    std::string pending;
};

// The parties whose inputs may be given.
pcf_parties partiesOf(Mode mode) {
    if (mode == Mode::Alice) return PCF_PARTY_ALICE;
    return mode == Mode::Bob ? PCF_PARTY_BOB : PCF_PARTY_BOTH;
}

} // namespace

Runner::Runner(const RunOptions &given, const pcf_protocol *chosen)
    : options(given), protocol(chosen), here(partiesOf(given.mode)),
      module(readProgramFile(given.program)), owned(newTakingInstance()),
      inputs(*module, instance(), here, given.inputs,
             given.mode == Mode::Count ? PCF_PARTY_NOBODY : here, given.eachFile) {}

// Arrays of empty arrays take no memory, so their text needs a limit of its own.
void Runner::checkOutputSize() const {
    double size = 0;
    for (const pcf_parameter *parameter : parametersOf(*module)) {
        if (pcf_parameter_recipients(parameter) == PCF_PARTY_NOBODY) continue;
        const Shape shape = shapeOf(instance(), parameter);
        size += leastJsonSize(Slot(*module, *parameter, shape.counts.data()));
        if (size > 0x1p30)
            throw Error("with " + quote(pcf_parameter_name(parameter)) +
                            ", the outputs take more than 1 GiB as JSON",
                        PCF_PROGRAM_FAULT);
    }
}

Instance Runner::newLimitedInstance() const {
    Instance made = newInstance(*module, here);
    pcf_instance_set_gates_only(made.get(), options.isGatesOnly);
    call(pcf_instance_stand_for, made.get(), protocol);
    for (const auto &[limit, value] : options.limits)
        if (value != pcf_limit_default(limit))
            call(pcf_instance_set_limit, made.get(), limit, value);
    return made;
}

Instance Runner::newTakingInstance() const {
    Instance made = newLimitedInstance();
    for (const std::string &name : options.peerSets)
        if (pcf_error error;
            pcf_instance_take_from_peer(made.get(), name.c_str(), &error) != PCF_OK)
            throw Error(std::string("--peer-sets: ") + error.message);
    return made;
}

// It has copies of the public inputs, as it may outlive this object.
Counter Runner::newCounter() const {
    Counter counter{module, newLimitedInstance()};
    for (size_t index = 0; index < inputs.shared().size(); index++) {
        const pcf_parameter *parameter = pcf_module_parameter(module.get(), index);
        const std::unique_ptr<Image> &image = inputs.shared()[index];
        if (image && pcf_parameter_owner(parameter) == PCF_PARTY_BOTH)
            call(pcf_instance_set, counter.instance.get(), pcf_parameter_name(parameter),
                 image->data(), image->size());
    }
    return counter;
}

std::optional<Progress> Runner::showProgress() const {
    if (options.hasManyRuns() || !options.peerSets.empty()) return std::nullopt;
    return std::optional<Progress>(std::in_place, instance(), [this] { return newCounter(); });
}

std::string Runner::peersName() const {
    return nameOf(here == PCF_PARTY_ALICE ? PCF_PARTY_BOB : PCF_PARTY_ALICE);
}

void Runner::runAlone() {
    if (options.mode == Mode::Count) {
        call(pcf_instance_predict, instance(), protocol);
    } else if (options.mode == Mode::Simulate) {
        simulate();
    } else {
        std::optional<Progress> progress = showProgress();
        call(pcf_instance_run_local, instance(), protocol);
    }
}

void Runner::simulate() {
    LinePrinter printer;
    pcf_error error;
    const pcf_status status =
        options.seed ? pcf_instance_simulate_seeded(instance(), *options.seed, LinePrinter::print,
                                                    &printer, &error)
                     : pcf_instance_simulate(instance(), LinePrinter::print, &printer, &error);
    printer.finish();
    if (status != PCF_OK) throw Error(error.message, status);
}

SecretText Runner::formatOutputs() const {
    SecretText json;
    json += '{';
    for (const pcf_parameter *parameter : parametersOf(*module)) {
        if ((pcf_parameter_recipients(parameter) & here) == 0) continue;
        const char *name = pcf_parameter_name(parameter);
        const Shape shape = shapeOf(instance(), parameter);
        const void *image = nullptr;
        size_t size = 0;
        call(pcf_instance_view, instance(), name, &image, &size);
        assert(size == shape.size);
        if (json.size() > 1) json += ", ";
        appendJsonString(json, name);
        json += ": ";
        appendJson(json, Slot(*module, *parameter, shape.counts.data()),
                   static_cast<const uint8_t *>(image), options.inHex);
    }
    json += "}\n";
    return json;
}

} // namespace pcf
