// Whatever a cheat does, the honest party stops with no output, or gets the right one for some
// input.
#include "runtime/ot/proven_base.h"
#include "runtime/ot/soft_spoken.h"
#include "test/malicious/Cheat.h"
#include "test/support/catch.h"

#include <algorithm>
#include <random>
#include <set>

namespace pcf::test {
namespace {

// It has a reveal between two chunks, and outputs for each party. Either can tell the other's input
// from the sum.
const std::string products = R"(
parameter "a" u32 from alice
parameter "b" u32 from bob
parameter "sum" u32 to both
parameter "shown" u32 to both
parameter "alices" u32 to alice
parameter "bobs" u32 to bob

function @main(%a_at:64, %b_at:64, %sum_at:64, %shown_at:64, %alices_at:64, %bobs_at:64)
    %a:32 = load %a_at
    %b:32 = load %b_at
    %sum = add %a, %b
    %shown = reveal %sum
    store %shown_at, 0, %shown
    store %sum_at, 0, %sum
    %product = mul %a, %b
    store %alices_at, 0, %product
    %masked = xor %product, %sum
    store %bobs_at, 0, %masked
    return
)";

// The same outputs, with enough ANDs for the largest batch and for long openings.
std::string withLongChain() {
    std::string text = products, chain = "%x0 = xor %a, %b\n";
    for (int i = 0; i < 18; i++)
        chain += "%x" + std::to_string(i + 1) + " = mul %x" + std::to_string(i) + ", %b\n";
    return text.insert(text.find("%sum = add"), chain);
}

// The same outputs, from words that enter unread at an earlier reveal, and are recalled after it.
std::string recalling() {
    std::string text = products;
    const auto replace = [&](const std::string &old, const std::string &with) {
        text.replace(text.find(old), old.size(), with);
    };
    replace("u32 from alice", "u32[65] from alice");
    replace("u32 from bob", "u32[65] from bob");
    replace("%a:32 = load %a_at", "%first:32 = load %a_at\n%early = reveal %first\n"
                                  "%a:32 = load %a_at, 256");
    replace("%b:32 = load %b_at", "%b:32 = load %b_at, 256");
    return text;
}

constexpr uint32_t honestInput = 0x9e3779b9, cheatsInput = 0x7f4a7c15;

Cheating cheatingBy(pcf_parties cheat, const std::string &program = products) {
    const size_t words = program == recalling() ? 65 : 1;
    return {program, cheat, std::vector(words, honestInput), std::vector(words, cheatsInput)};
}

bool isRightForSomeInput(const Cheating &run) {
    const uint32_t sum = run.outputs.at("sum"), product = honestInput * (sum - honestInput);
    return run.outputs.at("shown") == sum && run.outputs.size() == 3 &&
           (run.cheat == PCF_PARTY_BOB ? run.outputs.at("alices") == product
                                       : run.outputs.at("bobs") == (product ^ sum));
}

void checkStopped(const Cheating &run) {
    CAPTURE(run.message);
    CHECK(run.status == PCF_PEER_FAULT);
    CHECK(run.outputs.empty());
    CHECK(run.message.starts_with(run.caughtBy ? "the peer cheated" : "the peer sent an invalid"));
}

// Returns whether it was stopped.
bool damage(Cheating run, const SentMessage &message, std::mt19937 &random) {
    run.damagedBit = (8 * message.start) + (random() % (8 * message.size));
    CAPTURE(run.cheat, message.kind, message.start, *run.damagedBit);
    run.run();
    if (run.status == PCF_OK)
        CHECK(isRightForSomeInput(run));
    else
        checkStopped(run);
    return run.status != PCF_OK;
}

std::vector<SentMessage> messagesOf(Cheating run) {
    run.run();
    REQUIRE(run.status == PCF_OK);
    REQUIRE(isRightForSomeInput(run));
    CHECK(run.outputs.at("sum") == honestInput + cheatsInput);
    // These travel as PCF_MESSAGE_COMMITTED.
    std::erase_if(run.sent, [](const SentMessage &message) {
        return message.kind == PCF_MESSAGE_TRIPLE_BITS || message.kind == PCF_MESSAGE_TRIPLE_DIGEST;
    });
    return run.sent;
}

TEST_CASE("a change to any message of either party is caught, or does no harm") {
    std::mt19937 random(1);
    std::set<pcf_message> kinds;
    for (const pcf_parties cheat : {PCF_PARTY_ALICE, PCF_PARTY_BOB}) {
        size_t runs = 0, stops = 0;
        for (const SentMessage &message : messagesOf(cheatingBy(cheat))) {
            const bool isTable = message.kind == PCF_MESSAGE_GATE_TABLES; // one for each step
            kinds.insert(message.kind);
            for (size_t left = isTable ? random() % 3 == 0 : 3; left > 0; left--, runs++)
                stops += damage(cheatingBy(cheat), message, random) ? 1 : 0;
        }
        CHECK(4 * stops > runs);
        for (const SentMessage &message : messagesOf(cheatingBy(cheat, withLongChain()))) {
            if (message.kind != PCF_MESSAGE_MAC_CHALLENGE && message.kind != PCF_MESSAGE_MAC_PROOF)
                continue;
            kinds.insert(message.kind);
            // Any challenge will do.
            CHECK(damage(cheatingBy(cheat, withLongChain()), message, random) ==
                  (message.kind == PCF_MESSAGE_MAC_PROOF));
        }
        for (const SentMessage &message : messagesOf(cheatingBy(cheat, recalling()))) {
            if (message.kind != PCF_MESSAGE_CHOICES_AGAIN) continue;
            kinds.insert(message.kind);
            for (int i = 0; i < 3; i++)
                CHECK(damage(cheatingBy(cheat, recalling()), message, random));
        }
    }
    CHECK(kinds.size() == PCF_MESSAGES - 3); // all but those that are committed to
}

TEST_CASE("every challenge, and every hash of secrets, is new") {
    const pcf_parties party = GENERATE(PCF_PARTY_ALICE, PCF_PARTY_BOB);
    std::set<Bytes> seen;
    std::set<pcf_message> repeated;
    for (int i = 0; i < 2; i++) {
        Cheating run = cheatingBy(party, withLongChain());
        run.deviate = [&](pcf_message kind, size_t, std::span<uint8_t> message) {
            // The sum is opened twice.
            if (message.size() < sizeof(pcf_block128) || kind == PCF_MESSAGE_OUTPUT_MASKS) return;
            if (!seen.emplace(message.begin(), message.begin() + sizeof(pcf_block128)).second)
                repeated.insert(kind);
        };
        run.run();
        CHECK(run.status == PCF_OK);
    }
    CHECK(seen.size() > 50);
    CHECK(repeated.empty());
}

// Deliberate deviations

using Change = std::function<void(std::span<uint8_t>)>;

Change flipping(size_t first, size_t count = 1, size_t step = 1, uint8_t bits = 1) {
    return [=](std::span<uint8_t> message) {
        for (size_t i = 0; i < count; i++) message[first + (i * step)] ^= bits;
    };
}

void flipLastByte(std::span<uint8_t> message) {
    message.back() ^= 0xff;
}

// In every tree but the first, for the last transfer. Among masks for inputs, that is spare.
void chooseInconsistently(std::span<uint8_t> message) {
    const size_t size = message.size() / (PCF_TREES - 1);
    flipping(size - sizeof(pcf_block128) - 1, PCF_TREES - 1, size, 0x80)(message);
}

// What would come of a deviation without its check.
enum class Harm : uint8_t { GoesUnseen, WrongOutput, Unknown };

struct Deviation {
    const char *name;
    pcf_parties cheats;
    pcf_message kind;
    std::optional<size_t> number; // or else every message of the kind
    Change change;
    pcf_check check;
    Harm harm;
};

const std::vector<Deviation> &deviations() {
    const pcf_parties either = PCF_PARTY_BOTH;
    const size_t hash = PCF_SHA256_SIZE, block = sizeof(pcf_block128);
    static const std::vector<Deviation> all = {
        {"a coin chosen late", either, PCF_MESSAGE_COMMITTED, 0, flipping(block),
         PCF_CHECK_COMMITMENT, Harm::GoesUnseen},
        {"a challenge with no known answer", either, PCF_MESSAGE_BASE_CHALLENGE, 0,
         flipping(offsetof(pcf_proven_challenge, proof)), PCF_CHECK_BASE_PROOF, Harm::GoesUnseen},
        {"a guessed answer", either, PCF_MESSAGE_BASE_ANSWER, 0, flipping(0), PCF_CHECK_BASE_ANSWER,
         Harm::GoesUnseen},
        {"leaves with other tags", either, PCF_MESSAGE_TREES, 0,
         flipping(offsetof(pcf_tree_message, tag_sum)), PCF_CHECK_TREES, Harm::GoesUnseen},
        {"a tree that does not add up", either, PCF_MESSAGE_TREES, 0, flipping(2 * block, 2, block),
         PCF_CHECK_TREES, Harm::Unknown},
        {"inconsistent choices", either, PCF_MESSAGE_CHOICES, 1, chooseInconsistently,
         PCF_CHECK_CHOICES, Harm::GoesUnseen},
        {"bad triples", either, PCF_MESSAGE_TRIPLE_BITS, std::nullopt, flipping(0, 32, 1, 0xff),
         PCF_CHECK_TRIPLES, Harm::WrongOutput},
        {"probes of the peer's triples", either, PCF_MESSAGE_TRIPLE_TABLES, 0,
         flipping(1, 128, block), PCF_CHECK_TRIPLES, Harm::GoesUnseen},
        {"a false opening of buckets", either, PCF_MESSAGE_BUCKETS, 0, flipping(hash),
         PCF_CHECK_OPENING, Harm::Unknown},
        {"a false mask for the peer's input", either, PCF_MESSAGE_INPUT_MASKS, 0, flipping(hash, 4),
         PCF_CHECK_OPENING, Harm::WrongOutput},
        {"other choices for a recalled input", either, PCF_MESSAGE_CHOICES_AGAIN, 0, flipLastByte,
         PCF_CHECK_RECALL, Harm::GoesUnseen},
        {"a false opening of operands", either, PCF_MESSAGE_OPERAND_MASKS, 0, flipping(hash),
         PCF_CHECK_OPENING, Harm::Unknown},
        {"a false reveal", either, PCF_MESSAGE_OUTPUT_MASKS, 0, flipping(hash), PCF_CHECK_OPENING,
         Harm::WrongOutput},
        {"a false output", either, PCF_MESSAGE_OUTPUT_MASKS, 2, flipLastByte, PCF_CHECK_OPENING,
         Harm::WrongOutput},
        {"false results of gates", PCF_PARTY_BOB, PCF_MESSAGE_MASKED_GATES, 0,
         flipping(block, 3, 1, 0xff), PCF_CHECK_LABELS, Harm::WrongOutput},
        {"wrong tables", PCF_PARTY_ALICE, PCF_MESSAGE_GATE_TABLES, std::nullopt, flipLastByte,
         PCF_CHECK_GATES, Harm::WrongOutput},
    };
    return all;
}

Cheating deviating(pcf_parties cheat, const Deviation &how, const std::string &program = products) {
    Cheating run = cheatingBy(cheat, program);
    run.deviate = [&how](pcf_message kind, size_t number, std::span<uint8_t> message) {
        if (kind == how.kind && number == how.number.value_or(number)) how.change(message);
    };
    return run;
}

TEST_CASE("each deviation is caught by its own check, and each check is needed") {
    std::set<pcf_check> needed;
    for (const Deviation &how : deviations()) {
        for (const pcf_parties cheat : {PCF_PARTY_ALICE, PCF_PARTY_BOB}) {
            if ((how.cheats & cheat) == 0) continue;
            CAPTURE(how.name, cheat);
            const std::string program = how.check == PCF_CHECK_RECALL ? recalling() : products;
            Cheating caught = deviating(cheat, how, program), unchecked = caught;
            caught.run();
            checkStopped(caught);
            CHECK(caught.caughtBy == how.check);
            if (how.harm == Harm::Unknown) continue;
            unchecked.removedCheck = how.check;
            unchecked.run();
            REQUIRE(unchecked.status == PCF_OK);
            CHECK(isRightForSomeInput(unchecked) == (how.harm == Harm::GoesUnseen));
            needed.insert(how.check);
        }
    }
    CHECK(needed.size() == PCF_CHECKS);
}

TEST_CASE("a false bit in a long opening is caught") {
    const pcf_parties cheat = GENERATE(PCF_PARTY_ALICE, PCF_PARTY_BOB);
    const pcf_message kind = GENERATE(PCF_MESSAGE_BUCKETS, PCF_MESSAGE_OPERAND_MASKS);
    const Deviation how{"", cheat, kind, 0, flipping(1000), PCF_CHECK_OPENING, Harm::Unknown};
    Cheating run = deviating(cheat, how, withLongChain());
    run.run();
    checkStopped(run);
    CHECK(run.caughtBy == how.check);
    CHECK(std::ranges::count(run.sent, PCF_MESSAGE_MAC_PROOF, &SentMessage::kind) ==
          (kind == PCF_MESSAGE_BUCKETS ? 1 : 2));
}

// Against half-gates alone, this table would fail just when Bob's bit is 1. Each count here is of
// 40 fair coins.
TEST_CASE("a wrong table is sometimes caught and sometimes not, whatever the honest input") {
    const std::string oneAnd = R"(
parameter "a" u32 from alice
parameter "b" u32 from bob
parameter "both" u32 to bob

function @main(%a_at:64, %b_at:64, %both_at:64)
    %a:32 = load %a_at
    %b:32 = load %b_at
    %a_bit:1 = trunc %a
    %b_bit:1 = trunc %b
    %bit = and %a_bit, %b_bit
    %both:32 = zext %bit
    store %both_at, 0, %both
    return
)";
    const uint32_t input = GENERATE(0, 1);
    const size_t half = GENERATE(0, 1);
    const Deviation how{"",
                        PCF_PARTY_ALICE,
                        PCF_MESSAGE_GATE_TABLES,
                        0,
                        flipping(half * sizeof(pcf_block128)),
                        PCF_CHECK_GATES,
                        Harm::Unknown};
    std::set<pcf_status> endings;
    for (int i = 0; i < 40 && endings.size() < 2; i++) {
        Cheating run = deviating(PCF_PARTY_ALICE, how, oneAnd);
        run.honestInput = {input};
        run.run();
        endings.insert(run.status);
        if (run.status == PCF_OK) CHECK(run.outputs.at("both") == (input & cheatsInput));
    }
    CHECK(endings == std::set{PCF_OK, PCF_PEER_FAULT});
}

// Changed inputs

// Gives `body` an array of the cheat's at %own, the honest party's word at %other, and %out.
Cheating withArray(pcf_parties cheat, size_t words, const std::string &body) {
    const std::string array = "u32[" + std::to_string(words) + "]";
    const bool isAlice = cheat == PCF_PARTY_ALICE;
    const std::string program = R"(parameter "a" )" + (isAlice ? array : "u32") + " from alice\n" +
                                R"(parameter "b" )" + (isAlice ? "u32" : array) + " from bob\n" +
                                R"(parameter "out" u32 to both)" + "\nfunction @main(" +
                                (isAlice ? "%own:64, %other:64" : "%other:64, %own:64") +
                                ", %out:64)\n" + body + "return\n";
    return {program, cheat, {honestInput}, std::vector<uint32_t>(words, cheatsInput)};
}

void changeInputAt(Cheating &run, pcf_message moment, size_t word) {
    run.deviate = [&run, moment, word](pcf_message kind, size_t, std::span<uint8_t>) {
        if (kind == moment) run.cheatsInput.at(word) = 0;
    };
    run.run();
    REQUIRE(run.status == PCF_OK);
    REQUIRE(run.cheatsInput.at(word) == 0);
}

TEST_CASE("an input that is changed before a second read keeps its first value") {
    Cheating run = withArray(GENERATE(PCF_PARTY_ALICE, PCF_PARTY_BOB), 10000, R"(
    enter 1
    jump next(0:32, 0:32)
next(%i:32, %total:32):
    %at:64 = index %own, %i, 4:64
    %word:32 = load %at
    %more = xor %total, %word
    %after = add %i, 1
    %goes_on = ult %after, 10000
    branch %goes_on, again, done, 1, 1
again:
    repeat next(%after, %more), 1
done:
    %first:32 = load %own
    %result = xor %more, %first
    store %out, 0, %result
)");
    changeInputAt(run, PCF_MESSAGE_MASKED_INPUTS, 0);
    CHECK(run.outputs.at("out") == cheatsInput);
}

TEST_CASE("an input cannot be chosen after a reveal") {
    Cheating run = withArray(GENERATE(PCF_PARTY_ALICE, PCF_PARTY_BOB), 3000, R"(
    %bid:32 = load %other
    %shown = reveal %bid
    %last:32 = load %own, 11996
    store %out, 0, %last
)");
    changeInputAt(run, PCF_MESSAGE_OUTPUT_MASKS, 2999);
    CHECK(run.outputs.at("out") == cheatsInput);
}

TEST_CASE("an input that goes to the peer cannot be chosen after one's own output") {
    Cheating run{R"(
parameter "a" u32 from alice
parameter "b" u32[3000] from bob to alice
parameter "his" u32 to bob

function @main(%a_at:64, %b_at:64, %his_at:64)
    %a:32 = load %a_at
    store %his_at, 0, %a
    return
)",
                 PCF_PARTY_BOB,
                 {honestInput},
                 std::vector<uint32_t>(3000, cheatsInput)};
    changeInputAt(run, PCF_MESSAGE_INPUT_MASKS, 0); // that of Alice's input, for his output
    CHECK(run.outputs.at("b") == cheatsInput);
}

} // namespace
} // namespace pcf::test
