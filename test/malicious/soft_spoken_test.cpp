// SoftSpoken by itself, with both parties on one thread.
#include "runtime/backends/garbling/engine.h"
#include "runtime/ot/soft_spoken.h"
#include "test/runtime/Link.h"
#include "test/support/catch.h"

#include <cstring>
#include <set>

namespace pcf::test {
namespace {

using Blocks = std::vector<pcf_block128>;

struct Transfers {
    // The holder's leaves are the chooser's, renumbered by his offset, and without the first.
    Transfers() {
        std::memcpy(&chooser.leaves, arbitraryBytes(sizeof(pcf_leaves), 1).data(),
                    sizeof(pcf_leaves));
        for (size_t tree = 0; tree < PCF_TREES; tree++)
            for (size_t leaf = 1; leaf < PCF_LEAVES; leaf++)
                holder.leaves.at[tree][leaf] =
                    chooser.leaves.at[tree][leaf ^ (offset[tree / 16] >> tree % 16 * 4 & 15)];
    }

    void extend(size_t count) {
        const size_t blocks = pcf_soft_string_size(count) / sizeof(pcf_block128);
        Blocks chosen(pcf_soft_chooser_room(count)), held(pcf_soft_holder_room(count));
        strings.resize(PCF_TREES * blocks);
        macs.resize(count);
        keys.resize(count);
        const pcf_soft_batch hers{count, strings.data(), chosen.data(), macs.data(), challenge};
        const pcf_soft_batch his{count, &strings[blocks], held.data(), keys.data(), challenge};
        pcf_error error;
        bool isValid = false;
        must(pcf_soft_choose(&chooser, &hers, &error), error);
        must(pcf_soft_prove(&hers, &proof, &error), error);
        must(pcf_soft_hold(&holder, &offset, &his, &proof, &isValid, &error), error);
        REQUIRE(isValid);
    }

    const pcf_block128 offset{0x0123456789abcdef, 0xf0e1d2c3b4a59687}, challenge{5, 6};
    pcf_soft_side chooser{{}, pcf_path_at(0)->add_streams, 0}, holder = chooser;
    Blocks strings, macs, keys;
    pcf_soft_proof proof{};
};

TEST_CASE_METHOD(Transfers, "rows differ by the choice times the offset, and never repeat") {
    std::set<std::pair<uint64_t, uint64_t>> seen;
    size_t total = 0, wrong = 0;
    for (const size_t count : {512, 16384, 16896, 512, 33280}) {
        extend(count);
        total += count;
        for (size_t i = 0; i < count; i++) {
            const pcf_block128 rest =
                macs[i] ^ keys[i] ^ (pcf_block_mask(strings.data(), i) & offset);
            wrong += (rest[0] | rest[1]) != 0 ? 1 : 0;
            seen.emplace(uint64_t{macs[i][0]}, uint64_t{macs[i][1]});
        }
    }
    CHECK(wrong == 0);
    CHECK(seen.size() == total);
}

TEST_CASE_METHOD(Transfers, "the proof's hash of the choices is masked by spare ones") {
    constexpr size_t count = 512, spare = count / 128;
    extend(count);
    pcf_error error;
    pcf_block128 ofChoices, ofZeros;
    must(pcf_universal_hash(&challenge, strings.data(), count / 8, &ofChoices, &error), error);
    must(pcf_universal_hash(&challenge, Bytes(count / 8).data(), count / 8, &ofZeros, &error),
         error);
    const pcf_block128 mask = proof.bits ^ ofChoices ^ ofZeros;
    const pcf_block128 difference = mask ^ strings[spare];
    CHECK((difference[0] | difference[1]) == 0);
    CHECK((mask[0] | mask[1]) != 0);
}

} // namespace
} // namespace pcf::test
