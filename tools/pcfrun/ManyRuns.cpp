#include "tools/pcfrun/ManyRuns.h"

#include "libpcf/session.h"
#include "support/Error.h"
#include "support/Text.h"
#include "tools/pcfrun/Costs.h"
#include "tools/pcfrun/Runner.h"
#include "tools/pcfrun/Termination.h"
#include "tools/values/JsonLines.h"

namespace pcf {
namespace {

using Session = std::unique_ptr<pcf_session, decltype(&pcf_session_free)>;

class ManyRuns {
public:
    ManyRuns(const RunOptions &given, const pcf_protocol *chosen)
        : options(given), protocol(chosen), peer(given.peer), runner(given, chosen) {}

    void run() {
        try {
            if (options.eachFile)
                runLines(*options.eachFile);
            else
                serve();
        } catch (const Error &) {
            if (termination) termination->postpone();
            if (started > 0) writeStats();
            throw;
        }
        writeStats();
        if (withheld > 0 && !(options.repeats && options.peer.listens))
            throw Error(countOf(withheld, "run") + " gave no outputs", PCF_PROGRAM_FAULT);
    }

private:
    [[nodiscard]] bool wantsMore() const {
        return options.maxRuns == 0 || started < options.maxRuns;
    }

    void writeStats() const {
        if (options.statsFile) writeFile(*options.statsFile, totals.format(started));
    }

    [[nodiscard]] Session newSession(Channel channel) const {
        pcf_session *session = nullptr;
        call(pcf_session_new, runner.role(), protocol, channel.release(), &session);
        return {session, pcf_session_free};
    }

    void beginRun() {
        started++;
        start = Clock::now();
    }

    void printResults() {
        const bool counts = options.mode == Mode::Count;
        const Costs costs(runner.instance(), !counts, secondsSince(start));
        totals += costs;
        if (counts)
            writeStandardOutput(costs.format());
        else
            writeStandardOutput(runner.formatOutputs());
    }

    // The session goes on after a fault that the peer is not told of, since its end would tell him.
    // So nothing that may end it can depend on that.
    void printResults(const std::string &place, const pcf_error &ending) {
        const bool isWithheld = pcf_instance_withholds_outputs(runner.instance());
        if (ending.status != PCF_OK && (!isWithheld || ending.status != PCF_PROGRAM_FAULT))
            throw Error(ending.message, ending.status);
        if (!options.peerSets.empty()) runner.checkOutputSize();
        if (!isWithheld) {
            printResults();
            return;
        }
        withheld++;
        printMessage("pcfrun: " + place + " gave no outputs: " + ending.message + "\n");
        writeStandardOutput("null\n");
    }

    // --each

    void runLine(pcf_session *session, const std::string &place) {
        if (options.mode != Mode::Count && options.peerSets.empty()) runner.checkOutputSize();
        beginRun();
        if (session == nullptr) {
            runner.runAlone();
            printResults();
            return;
        }
        pcf_error ending;
        ending.status = pcf_session_run(session, runner.instance(), &ending);
        printResults(place, ending);
    }

    // Whoever writes to a pipe may wait until the parties have met, but a file is tried before.
    void runLines(const std::string &path) {
        JsonLines lines(path);
        Session session(nullptr, pcf_session_free);
        const auto meet = [&] {
            if (options.hasPeer() && !session) session = newSession(peer.meet(runner.peersName()));
        };
        if (!lines.isRegularFile()) meet();
        while (wantsMore()) {
            const std::unique_ptr<TextStream> line = lines.next();
            if (!line) break;
            runner.readLine(*line);
            meet();
            try {
                runLine(session.get(), line->name());
            } catch (const Error &) {
                session.reset();
                printMessage("pcfrun: stopped at " + line->name() + "\n");
                throw;
            }
        }
        meet(); // so that the peer is not left waiting
    }

    // --repeat

    static void noteStart(void *state) {
        ManyRuns &self = *static_cast<ManyRuns *>(state);
        self.termination->postpone();
        self.beginRun();
    }

    void serveSession(pcf_session *session) {
        for (bool wasAsked = true; wasAsked && wantsMore(); termination->allow()) {
            pcf_error ending;
            ending.status =
                pcf_session_serve(session, runner.instance(), noteStart, this, &wasAsked, &ending);
            if (wasAsked) printResults("run " + std::to_string(started), ending);
        }
    }

    void serveNextPeer() {
        const Session session = newSession(peer.awaitNext(runner.peersName()));
        try {
            serveSession(session.get());
        } catch (const Error &error) {
            // Each further try would give a cheat another chance. A bad file is this host's.
            if (pcf_session_caught_cheat(session.get()) || error.status() == PCF_BAD_INPUT) throw;
            printMessage("pcfrun: a session has failed: " + std::string(error.what()) + "\n");
        } catch (const std::bad_alloc &) {
            printMessage("pcfrun: a session has failed: out of memory\n");
        }
    }

    void serve() {
        if (options.peerSets.empty()) runner.checkOutputSize();
        termination = std::make_unique<Termination>([this] { writeStats(); });
        if (!options.peer.listens) serveSession(newSession(peer.meet(runner.peersName())).get());
        for (; options.peer.listens && wantsMore(); termination->allow()) serveNextPeer();
        termination->postpone();
    }

    const RunOptions &options;
    const pcf_protocol *protocol;
    Peer peer;
    Runner runner;
    Costs totals;
    uint64_t started = 0, withheld = 0;
    Clock::time_point start;
    std::unique_ptr<Termination> termination; // last, as its thread uses the others
};

} // namespace

void runMany(const RunOptions &options, const pcf_protocol *protocol) {
    ManyRuns(options, protocol).run();
}

} // namespace pcf
