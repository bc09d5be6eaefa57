// Runs with a peer.
#include "python/native/Bindings.h"
#include "support/Error.h"
#include "tools/running/Findings.h"

namespace pcf::python {

PeerOptions peerOptionsOf(nb::handle options) {
    PeerOptions peer;
    peer.timeout = optionOf<double>(options, "timeout");
    peer.isInsecure = optionOf<bool>(options, "insecure");
    peer.sharedKey = pathOf(options, "psk").value_or("");
    peer.certificate = pathOf(options, "cert").value_or("");
    peer.privateKey = pathOf(options, "key").value_or("");
    peer.authority = pathOf(options, "ca").value_or("");
    peer.name = pathOf(options, "peer_name").value_or("");
    return peer;
}

Link::Link(bool listens, const std::string &address, std::string peersName, nb::handle given)
    : options(waiter.heard(peerOptionsOf(given))), awaited(std::move(peersName)) {
    options.listens = listens;
    options.address = address;
    peer.emplace(options);
}

void Link::meet(nb::handle hear) {
    if (!peer) checkOpen();
    session.reset();
    waiter.wait(
        [this] { channel = options.listens ? peer->awaitNext(awaited) : peer->meet(awaited); },
        hear);
    peersAddress = pcf_channel_peer_address(channel.get());
    hasMet = true;
}

void Link::close() {
    session.reset();
    channel.reset();
    peer.reset();
}

void Link::checkOpen() const {
    if (!peer) throw Error("the connection has been closed");
    if (hasEnded())
        throw Error("the connection has ended, as a run failed or the peer left", PCF_PEER_FAULT);
}

pcf_session *Link::sessionFor(Party &party) {
    checkOpen();
    party.connectWorkers(peer.value());
    if (!session)
        session = newSession(party.role(), protocol = party.chosenProtocol(), std::move(channel));
    if (protocol != party.chosenProtocol())
        throw Error("every run on a connection has the backend and the security of the first");
    return session.get();
}

void Link::check(Run &run, nb::handle hear) {
    if (hasMet || !peer) {
        pcf_session *open = sessionFor(run.party());
        run.waiter.wait([&] { checkInSession(run.party(), open); }, hear);
        return;
    }
    const auto notePeer = [this](const pcf_channel *met) {
        peersAddress = pcf_channel_peer_address(met);
    };
    waiter.wait(
        [&] {
            if (const std::optional<std::string> failure = checkBeforeMeeting(run.party()))
                throw Error(*failure + "\n" + withdraw(run.party(), options, notePeer),
                            PCF_PROGRAM_FAULT);
        },
        hear);
}

void Link::prepare(Run &run, nb::handle hear, nb::handle progress) {
    checkOpen();
    if (session) throw Error("a setup phase must come before any run on its connection");
    Channel used = std::move(channel); // which a failure closes
    run.perform([&] { run.party().prepareOver(used.get()); }, hear, progress);
    channel = std::move(used);
}

bool Link::run(Run &run, bool serves, nb::handle hear, nb::handle progress) {
    pcf_session *open = sessionFor(run.party());
    bool wasAsked = true;
    run.perform(
        [&] {
            if (serves)
                call(pcf_session_serve, open, run.party().instance(), &wasAsked);
            else
                call(pcf_session_run, open, run.party().instance());
        },
        hear, progress);
    return wasAsked;
}

void bindLinks(nb::module_ &core) {
    using namespace nb::literals;
    nb::class_<Link>(core, "Link")
        .def(nb::init<bool, const std::string &, std::string, nb::handle>())
        .def("meet", &Link::meet)
        .def("check", &Link::check)
        .def_ro("peers_address", &Link::peersAddress)
        .def_ro("has_met", &Link::hasMet)
        .def("prepare", &Link::prepare, "run"_a, "hear"_a, "progress"_a.none())
        .def("run", &Link::run, "run"_a, "serves"_a, "hear"_a, "progress"_a.none())
        .def("close", &Link::close)
        .def_prop_ro("has_ended", &Link::hasEnded);
}

} // namespace pcf::python
