// Lets SIGTERM end a service with status 0, once the run that is under way has printed its outputs.
// A second one ends it at once.
#pragma once

#include <functional>
#include <mutex>
#include <thread>

namespace pcf {

class Termination {
public:
    // It must be made before any other thread. `finish` is called on its own, between runs.
    explicit Termination(std::function<void()> finish);
    Termination(const Termination &) = delete;
    Termination &operator=(const Termination &) = delete;
    ~Termination();

    // The process lives for as long as the result does. If it is ending, this does not return.
    std::unique_lock<std::mutex> postpone();

private:
    void awaitSignal();

    std::function<void()> lastWords;
    std::mutex turnstile, running; // with both, the signal cannot be overtaken by a further run
    bool isUnwanted = false;
    std::thread waiter;
};

} // namespace pcf
