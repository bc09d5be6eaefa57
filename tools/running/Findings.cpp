#include "tools/running/Findings.h"

#include "libpcf/screening.h"
#include "support/Error.h"
#include "support/JsonText.h"

#include <set>

namespace pcf {
namespace {

constexpr double secondsToTellPeer = 3;

struct Gathered {
    std::set<std::tuple<std::string, uint32_t, bool>> lines;
    bool isWhole = true;
};

// Nothing may be thrown through the library.
void gather(void *state, const char *file, uint32_t line, bool isDecided) {
    auto &gathered = *static_cast<Gathered *>(state);
    try {
        gathered.lines.emplace(file, line, isDecided);
    } catch (const std::bad_alloc &) {
        gathered.isWhole = false;
    }
}

void addList(JsonText &json, const char *name, const std::vector<std::string> &lines) {
    json.string(name);
    json.startArray();
    for (const std::string &line : lines) json.string(line);
    json.endArray();
}

std::optional<std::string> failureOf(pcf_status (*screen)(pcf_instance *, pcf_error *),
                                     const Party &party) {
    pcf_error error;
    const pcf_status status = screen(party.instance(), &error);
    if (status == PCF_OK) return std::nullopt;
    if (status != PCF_PROGRAM_FAULT || party.clients() != PCF_PARTY_NOBODY)
        throw Error(error.message, status);
    return error.message;
}

std::string describeWithdrawal(const Party &party, bool isTold) {
    return "these inputs fail that check, so the run was not started; " + party.peersName() +
           (isTold ? " has been told that one failed" : " was not there to be told");
}

} // namespace

std::string Findings::format() const {
    SecretText line;
    JsonText json(line);
    json.startObject();
    addList(json, "checked", checked);
    addList(json, "unchecked", unchecked);
    json.endObject();
    return std::string(line) + "\n";
}

Findings checkInputs(pcf_instance *instance) {
    Gathered gathered;
    call(pcf_instance_screen, instance, gather, static_cast<void *>(&gathered));
    if (!gathered.isWhole) throw std::bad_alloc();
    Findings findings;
    for (const auto &[file, line, isDecided] : gathered.lines)
        (isDecided ? findings.checked : findings.unchecked)
            .push_back(file.empty() ? "(no line)" : file + ":" + std::to_string(line));
    return findings;
}

std::optional<std::string> checkBeforeMeeting(const Party &party) {
    return failureOf(pcf_instance_screen_briefly, party);
}

// Or one that is already there would wait out its --timeout, and blame the network.
std::string withdraw(const Party &party, PeerOptions options,
                     const std::function<void(const pcf_channel *)> &onMeeting) {
    options.timeout = std::min(options.timeout, secondsToTellPeer);
    try {
        Peer peer(options);
        Channel channel = peer.meet(party.peersName());
        onMeeting(channel.get());
        pcf_session_withdraw(newSession(party.role(), nullptr, std::move(channel)).get());
        return describeWithdrawal(party, true);
    } catch (const Error &) {
        return describeWithdrawal(party, false);
    }
}

void checkInSession(const Party &party, pcf_session *session) {
    const std::optional<std::string> failure = failureOf(pcf_instance_screen_evenly, party);
    if (!failure) return;
    pcf_session_withdraw(session);
    throw Error(*failure + "\n" + describeWithdrawal(party, true), PCF_PROGRAM_FAULT);
}

} // namespace pcf
