#include "tools/pcfrun/Termination.h"

#include "support/Error.h"

#include <csignal>
#include <cstdlib>

namespace pcf {
namespace {

sigset_t changeMask(int how) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(how, &signals, nullptr);
    return signals;
}

} // namespace

Termination::Termination(std::function<void()> finish) : lastWords(std::move(finish)) {
    changeMask(SIG_BLOCK);
    waiter = std::thread([this] { awaitSignal(); });
}

Termination::~Termination() {
    {
        const std::scoped_lock unlessEnding(turnstile);
        isUnwanted = true;
        // NOLINTNEXTLINE(bugprone-bad-signal-to-kill-thread,cert-pos44-c): the thread waits for it
        pthread_kill(waiter.native_handle(), SIGTERM);
    }
    waiter.join();
}

std::unique_lock<std::mutex> Termination::postpone() {
    const std::scoped_lock unlessEnding(turnstile);
    return std::unique_lock(running);
}

void Termination::awaitSignal() {
    const sigset_t signals = changeMask(SIG_BLOCK);
    int number = 0;
    sigwait(&signals, &number);
    const std::scoped_lock noFurtherRun(turnstile);
    if (isUnwanted) return;
    changeMask(SIG_UNBLOCK);
    const std::scoped_lock betweenRuns(running);
    std::_Exit(runCommand("pcfrun", [this] {
        lastWords();
        return 0;
    }));
}

} // namespace pcf
