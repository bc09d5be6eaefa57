#include "tools/pcfrun/Termination.h"

#include "support/Error.h"

#include <csignal>
#include <cstdlib>
#include <utility>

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
    waiter = std::thread([this] { awaitSignals(); });
}

Termination::~Termination() {
    {
        const std::scoped_lock lock(mutex);
        isUnwanted = true;
        // NOLINTNEXTLINE(bugprone-bad-signal-to-kill-thread,cert-pos44-c): the thread waits for it
        pthread_kill(waiter.native_handle(), SIGTERM);
    }
    waiter.join();
}

void Termination::postpone() {
    const std::scoped_lock lock(mutex);
    isPostponed = true;
}

void Termination::allow() {
    const std::scoped_lock lock(mutex);
    isPostponed = false;
    if (isRequested) end();
}

void Termination::awaitSignals() {
    const sigset_t signals = changeMask(SIG_BLOCK);
    for (int number = 0; sigwait(&signals, &number) == 0;) {
        const std::scoped_lock lock(mutex);
        if (isUnwanted) return;
        if (!isPostponed) end();
        if (!std::exchange(isRequested, true)) continue;
        changeMask(SIG_UNBLOCK);
        (void)std::raise(SIGTERM);
    }
}

void Termination::end() {
    std::_Exit(runCommand("pcfrun", [this] {
        lastWords();
        return 0;
    }));
}

} // namespace pcf
