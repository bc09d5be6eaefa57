#include "tools/running/Findings.h"

#include "libpcf/screening.h"
#include "support/Error.h"
#include "support/JsonText.h"

#include <set>

namespace pcf {
namespace {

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

std::string describeWithdrawal(const std::string &peersName, bool isTold) {
    return "these inputs fail that check, so the run was not started; " + peersName +
           (isTold ? " has been told that one failed" : " was not there to be told");
}

void checkInSession(const Party &party, pcf_session *session) {
    pcf_error error;
    const pcf_status status = pcf_instance_screen_evenly(party.instance(), &error);
    if (status == PCF_OK) return;
    if (status != PCF_PROGRAM_FAULT || party.clients() != PCF_PARTY_NOBODY)
        throw Error(error.message, status);
    pcf_session_withdraw(session);
    throw Error(error.message + ("\n" + describeWithdrawal(party.peersName(), true)), status);
}

} // namespace pcf
