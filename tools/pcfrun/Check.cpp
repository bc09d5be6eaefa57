#include "tools/pcfrun/Check.h"

#include "libpcf/screening.h"
#include "support/Error.h"
#include "support/Files.h"
#include "tools/running/Client.h"
#include "tools/running/EachLines.h"
#include "tools/running/Findings.h"

namespace pcf {
namespace {

constexpr double secondsToTellPeer = 3;

void printFindings(pcf_instance *instance) {
    const Findings findings = checkInputs(instance);
    for (const std::string &line : findings.unchecked)
        printMessage(line + ": note: not checked, as it may depend on more than these inputs\n");
    writeStandardOutput(findings.format());
}

// Or one that is already there would wait out its --timeout, and blame the network.
bool tellPeer(const RunOptions &options, const Runner &runner) {
    PeerOptions brief = options.peer;
    brief.timeout = std::min(brief.timeout, secondsToTellPeer);
    try {
        Peer peer(brief);
        Channel channel = peer.meet(runner.peersName());
        runner.notePeer(channel.get());
        pcf_session_withdraw(newSession(runner.role(), nullptr, std::move(channel)).get());
        return true;
    } catch (const Error &) {
        return false;
    }
}

} // namespace

void checkAlone(const RunOptions &options, const pcf_protocol *protocol, RunLog &log) {
    if (options.mode == Mode::Client) {
        printFindings(Client(readApprovedProgram(options, log), options.inputs).ownInstance());
        return;
    }
    Runner runner(options, protocol, log);
    if (!options.eachFile) {
        printFindings(runner.instance());
        return;
    }
    EachLines lines(*options.eachFile);
    while (const std::unique_ptr<TextStream> line = lines.next()) {
        runner.readLine(*line);
        try {
            printFindings(runner.instance());
        } catch (const Error &) {
            printMessage("pcfrun: stopped at " + line->name() + "\n");
            throw;
        }
    }
}

void checkFirst(const RunOptions &options, Runner &runner) {
    if (!options.hasPeer() || options.prepareFile || options.skipsCheck) return;
    pcf_error error;
    const pcf_status status = pcf_instance_screen_briefly(runner.instance(), &error);
    if (status == PCF_OK) return;
    if (status != PCF_PROGRAM_FAULT || options.hasClients) throw Error(error.message, status);
    printMessage(std::string(error.message) + "\n");
    throw Error(describeWithdrawal(runner.peersName(), tellPeer(options, runner)), status);
}

} // namespace pcf
