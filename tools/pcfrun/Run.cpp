#include "tools/pcfrun/Run.h"

#include "support/Error.h"
#include "support/Files.h"
#include "tools/pcfrun/Costs.h"
#include "tools/pcfrun/ManyRuns.h"
#include "tools/pcfrun/Runner.h"

namespace pcf {
namespace {

void runOver(Channel channel, const Runner &runner, const pcf_protocol *protocol) {
    std::optional<Progress> progress = runner.showProgress();
    pcf_error error;
    const pcf_status status = pcf_instance_run(runner.instance(), protocol, channel.get(), &error);
    channel.reset(); // first, or the time that a throw takes would show a withheld fault
    if (status != PCF_OK) throw Error(error.message, status);
}

void runOnce(const RunOptions &options, const pcf_protocol *protocol) {
    Peer peer(options.peer);
    Runner runner(options, protocol);
    const bool sharesOutput = options.statsFile && isStandardOutput(*options.statsFile);
    const bool counts = options.mode == Mode::Count;
    if (!counts && options.peerSets.empty()) runner.checkOutputSize();
    Channel channel =
        options.hasPeer() ? peer.meet(runner.peersName()) : Channel(nullptr, pcf_channel_free);
    const Clock::time_point start = Clock::now();
    if (channel)
        runOver(std::move(channel), runner, protocol);
    else
        runner.runAlone();
    const std::string costs = Costs(runner.instance(), !counts, secondsSince(start)).format();
    if (!options.peerSets.empty()) runner.checkOutputSize();
    const SecretText outputs = counts ? SecretText() : runner.formatOutputs();
    // The outputs cannot be had again, so they do not wait for another file, which may fail.
    if (sharesOutput) writeStandardOutput(costs);
    writeStandardOutput(counts ? std::string_view(costs) : outputs);
    if (options.statsFile && !sharesOutput) writeFile(*options.statsFile, costs);
}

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
    if (options.eachFile) sources.push_back(*options.eachFile);
    if (isPath(options.backend)) sources.push_back(options.backend);
    if (!isStandardOutput(*options.statsFile)) sources.emplace_back("/dev/stdout");
    checkDestination("--stats", *options.statsFile, sources);
}

} // namespace

void run(const RunOptions &options) {
    const pcf_protocol *protocol = findProtocol(options.backend);
    call(pcf_protocol_secure, &protocol, options.security);
    checkDestinations(options);
    (options.hasManyRuns() ? runMany : runOnce)(options, protocol);
}

} // namespace pcf
