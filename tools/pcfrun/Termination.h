// Lets SIGTERM end a service with status 0, once the run that is under way has printed its outputs.
// A second one ends it at once.
#pragma once

#include <functional>
#include <mutex>
#include <thread>

namespace pcf {

class Termination {
public:
    // It must be made before any other thread. `finish` may be called on any, between runs.
    explicit Termination(std::function<void()> finish);
    Termination(const Termination &) = delete;
    Termination &operator=(const Termination &) = delete;
    ~Termination();

    // The process lives from the first of these to the second, which may not return. After a
    // failure that ends the service, leave out the second, so that its status stands.
    void postpone();
    void allow();

private:
    void awaitSignals();
    [[noreturn]] void end();

    std::function<void()> lastWords;
    std::mutex mutex;
    bool isPostponed = false, isRequested = false, isUnwanted = false;
    std::thread waiter;
};

} // namespace pcf
