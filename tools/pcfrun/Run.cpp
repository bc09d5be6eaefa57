#include "tools/pcfrun/Run.h"

#include "support/Error.h"
#include "support/Files.h"
#include "support/Text.h"
#include "tools/common/Parties.h"
#include "tools/pcfrun/Costs.h"
#include "tools/pcfrun/Progress.h"
#include "tools/values/JsonWriter.h"

#include <chrono>
#include <utility>

namespace pcf {
namespace {

using Clock = std::chrono::steady_clock;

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

class Runner {
public:
    Runner(const RunOptions &given, const pcf_protocol *chosen)
        : options(given), protocol(chosen), here(partiesOf(given.mode)), peer(given.peer),
          module(readProgramFile(given.program)), instance(newLimitedInstance()),
          inputs(readInputs(*module, instance.get(), here, given.inputs,
                            given.mode == Mode::Count ? PCF_PARTY_NOBODY : here)) {}

    void run() {
        const bool sharesOutput = options.statsFile && isStandardOutput(*options.statsFile);
        const bool counts = options.mode == Mode::Count;
        if (!counts) checkOutputSize();
        start = Clock::now();
        switch (options.mode) {
        case Mode::Alice:
        case Mode::Bob: runWithPeer(); break;
        case Mode::Local: runBothParties(); break;
        case Mode::Simulate: simulate(); break;
        case Mode::Count: call(pcf_instance_predict, instance.get(), protocol); break;
        }
        const std::chrono::duration<double> taken = Clock::now() - start;
        const std::string costs = formatCosts(instance.get(), !counts, taken.count());
        const SecretText outputs = counts ? SecretText() : formatOutputs();
        // The outputs cannot be had again, so they do not wait for another file, which may fail.
        if (sharesOutput) writeStandardOutput(costs);
        writeStandardOutput(counts ? std::string_view(costs) : outputs);
        if (options.statsFile && !sharesOutput) writeFile(*options.statsFile, costs);
    }

private:
    // It goes by public facts, so both parties refuse alike, and no run is wasted. Arrays of empty
    // arrays take no memory, so their text needs a limit of its own.
    void checkOutputSize() const {
        double size = 0;
        for (const pcf_parameter *parameter : parametersOf(*module)) {
            if (pcf_parameter_recipients(parameter) == PCF_PARTY_NOBODY) continue;
            const Shape shape = shapeOf(instance.get(), parameter);
            size += leastJsonSize(Slot(*module, *parameter, shape.counts.data()));
            if (size > 0x1p30)
                throw Error("with " + quote(pcf_parameter_name(parameter)) +
                                ", the outputs take more than 1 GiB as JSON",
                            PCF_PROGRAM_FAULT);
        }
    }

    [[nodiscard]] Instance newLimitedInstance() const {
        Instance made = newInstance(*module, here);
        pcf_instance_set_gates_only(made.get(), options.isGatesOnly);
        call(pcf_instance_stand_for, made.get(), protocol);
        for (const auto &[limit, value] : options.limits)
            if (value != pcf_limit_default(limit))
                call(pcf_instance_set_limit, made.get(), limit, value);
        return made;
    }

    // It has copies of the public inputs, as it may outlive this object.
    [[nodiscard]] Counter newCounter() const {
        Counter counter{module, newLimitedInstance()};
        for (size_t index = 0; index < inputs.size(); index++) {
            const pcf_parameter *parameter = pcf_module_parameter(module.get(), index);
            if (inputs[index] && pcf_parameter_owner(parameter) == PCF_PARTY_BOTH)
                call(pcf_instance_set, counter.instance.get(), pcf_parameter_name(parameter),
                     inputs[index]->data(), inputs[index]->size());
        }
        return counter;
    }

    [[nodiscard]] Progress showProgress() const {
        return {instance.get(), [this] { return newCounter(); }};
    }

    void runWithPeer() {
        Channel channel =
            peer.meet(nameOf(here == PCF_PARTY_ALICE ? PCF_PARTY_BOB : PCF_PARTY_ALICE));
        start = Clock::now();
        Progress progress = showProgress();
        pcf_error error;
        const pcf_status status = pcf_instance_run(instance.get(), protocol, channel.get(), &error);
        channel.reset(); // first, or the time that a throw takes would show a withheld fault
        if (status != PCF_OK) throw Error(error.message, status);
    }

    void runBothParties() {
        Progress progress = showProgress();
        call(pcf_instance_run_local, instance.get(), protocol);
    }

    void simulate() {
        LinePrinter printer;
        pcf_error error;
        const pcf_status status =
            options.seed
                ? pcf_instance_simulate_seeded(instance.get(), *options.seed, LinePrinter::print,
                                               &printer, &error)
                : pcf_instance_simulate(instance.get(), LinePrinter::print, &printer, &error);
        printer.finish();
        if (status != PCF_OK) throw Error(error.message, status);
    }

    [[nodiscard]] SecretText formatOutputs() const {
        SecretText json;
        json += '{';
        for (const pcf_parameter *parameter : parametersOf(*module)) {
            if ((pcf_parameter_recipients(parameter) & here) == 0) continue;
            const char *name = pcf_parameter_name(parameter);
            const Shape shape = shapeOf(instance.get(), parameter);
            const void *image = nullptr;
            size_t size = 0;
            call(pcf_instance_view, instance.get(), name, &image, &size);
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

    const RunOptions &options;
    const pcf_protocol *protocol;
    pcf_parties here;
    Peer peer;
    std::shared_ptr<const pcf_module> module;
    Instance instance;
    Inputs inputs; // lent to the instance
    Clock::time_point start;
};

bool isPath(const std::string &backend) {
    return backend.find_first_of("/.") != std::string::npos;
}

const pcf_protocol *findProtocol(const std::string &backend) {
    const pcf_protocol *protocol = nullptr;
    call(isPath(backend) ? pcf_protocol_load : pcf_protocol_find, backend.c_str(), &protocol);
    return protocol;
}

// A run may take hours and need the peer, so whatever can be found wrong first is.
void checkDestinations(const RunOptions &options) {
    checkWritable("-");
    if (!options.statsFile) return;
    std::vector<std::string> sources = filesOf(options.inputs);
    const PeerOptions &peer = options.peer;
    sources.insert(sources.end(), {options.program, peer.sharedKey, peer.certificate,
                                   peer.privateKey, peer.authority});
    if (isPath(options.backend)) sources.push_back(options.backend);
    if (!isStandardOutput(*options.statsFile)) sources.emplace_back("/dev/stdout");
    checkDestination("--stats", *options.statsFile, sources);
}

} // namespace

void run(const RunOptions &options) {
    const pcf_protocol *protocol = findProtocol(options.backend);
    call(pcf_protocol_secure, &protocol, options.security);
    checkDestinations(options);
    Runner(options, protocol).run();
}

} // namespace pcf
