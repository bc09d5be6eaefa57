#include "tools/pcfrun/Check.h"

#include "support/Error.h"
#include "support/Files.h"
#include "tools/running/Client.h"
#include "tools/running/EachLines.h"
#include "tools/running/Findings.h"

namespace pcf {
namespace {

void printFindings(pcf_instance *instance) {
    const Findings findings = checkInputs(instance);
    for (const std::string &line : findings.unchecked)
        printMessage(line + ": note: not checked, as it may depend on more than these inputs\n");
    writeStandardOutput(findings.format());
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
    const std::optional<std::string> failure = checkBeforeMeeting(runner);
    if (!failure) return;
    printMessage(*failure + "\n");
    const auto notePeer = [&](const pcf_channel *channel) { runner.notePeer(channel); };
    throw Error(withdraw(runner, options.peer, notePeer), PCF_PROGRAM_FAULT);
}

} // namespace pcf
