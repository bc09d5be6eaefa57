// Runs authenticated garbling between an honest party and one that cheats.
//
// The linker's --wrap puts this code between each party and its dialogue. The cheat can thus change
// what it is about to send or commit to, and it ignores every check of its own.
#pragma once

#include "runtime/backends/malicious/dialogue.h"
#include "test/runtime/Link.h"

#include <map>
#include <optional>
#include <span>

namespace pcf::test {

struct SentMessage {
    pcf_message kind;
    size_t start, size; // in the cheat's stream
};

struct Cheating {
    // Its parameters are Alice's input, Bob's, and then outputs, all of 32-bit words.
    std::string program;
    pcf_parties cheat = PCF_PARTY_ALICE;
    std::vector<uint32_t> honestInput{}, cheatsInput{};

    // Gets each message with how many of its kind came before. A change is also what the cheat then
    // believes that it sent.
    std::function<void(pcf_message, size_t, std::span<uint8_t>)> deviate{};
    std::optional<size_t> damagedBit{};      // in the cheat's stream, above any checksum
    std::optional<pcf_check> removedCheck{}; // of the honest party's

    // What came of it.
    pcf_status status = PCF_OK; // the honest party's
    std::string message{};
    std::optional<pcf_check> caughtBy{};
    std::map<std::string, uint32_t> outputs{}; // the first word of each that the honest party got
    std::vector<SentMessage> sent{};

    void run();
};

} // namespace pcf::test
