#include "tools/pcfrun/ManyRuns.h"

#include "support/Error.h"
#include "tools/pcfrun/Check.h"
#include "tools/pcfrun/Runs.h"
#include "tools/running/EachLines.h"
#include "tools/running/Findings.h"

namespace pcf {
namespace {

void runLine(Runs &runs, pcf_session *session, const std::string &place) {
    if (session == nullptr) {
        runs.runner.runOnce();
        runs.printResults();
        return;
    }
    pcf_error ending;
    ending.status = pcf_session_run(session, runs.runner.instance(), &ending);
    runs.printResults(place, ending);
}

// Whoever writes to a pipe may wait until the parties have met, but a file is tried before.
void runLines(Runs &runs, const std::string &path) {
    EachLines lines(path);
    Session session(nullptr, pcf_session_free);
    const auto meet = [&] {
        if (runs.options.hasPeer() && !session)
            session = runs.newSession(runs.peer.meet(runs.runner.peersName()));
    };
    const auto stoppingAt = [&](const TextStream &line, const std::function<void()> &work) {
        try {
            work();
        } catch (const Error &) {
            session.reset();
            printMessage("pcfrun: stopped at " + line.name() + "\n");
            throw;
        }
    };
    if (!lines.isRegularFile()) meet();
    while (runs.wantsMore()) {
        RunLog &log = runs.runner.log;
        log.drop(); // waiting for a line is no run
        log.setPublicInputs(runs.runner.program(), nullptr);
        const std::unique_ptr<TextStream> line = lines.next();
        if (!line) break;
        log.open();
        runs.runner.readLine(*line);
        log.setPublicInputs(runs.runner.program(), runs.runner.instance());
        stoppingAt(*line, [&] {
            if (!session)
                checkFirst(runs.options, runs.runner);
            else if (!runs.options.skipsCheck)
                checkInSession(runs.runner, session.get());
        });
        meet();
        stoppingAt(*line, [&] { runLine(runs, session.get(), line->name()); });
    }
    meet(); // so that the peer is not left waiting
}

void repeat(Runs &runs) {
    checkFirst(runs.options, runs.runner);
    Termination &termination = runs.heedTermination();
    const auto serve = [&](pcf_session *session) {
        for (bool wasAsked = true; wasAsked && runs.wantsMore(); termination.allow()) {
            pcf_error ending;
            ending.status = pcf_session_serve(session, runs.runner.instance(), &wasAsked, &ending);
            if (wasAsked) runs.printResults("run " + std::to_string(runs.count()), ending);
        }
    };
    if (runs.options.peer.listens)
        runs.serveEachPeer(serve);
    else
        serve(runs.newSession(runs.peer.meet(runs.runner.peersName())).get());
}

} // namespace

void runMany(const RunOptions &options, const pcf_protocol *protocol, RunLog &log) {
    Runs runs(options, protocol, log);
    runs.perform([&] { options.eachFile ? runLines(runs, *options.eachFile) : repeat(runs); });
}

} // namespace pcf
