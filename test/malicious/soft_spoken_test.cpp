// SoftSpoken by itself, with both parties on one thread.
#include "runtime/ot/soft_spoken.h"
#include "test/runtime/Blocks.h"
#include "test/support/catch.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

namespace pcf::test {
namespace {

using Blocks = std::vector<pcf_block128>;

struct Side {
    pcf_soft_party party{};
    Blocks strings, macs, keys, scratch;
    pcf_soft_batch batch{};
    pcf_soft_check check{};
};

struct Transfers {
    // A holder's leaves are the chooser's, renumbered by his offset, and without the first.
    Transfers() {
        for (const size_t own : {0, 1}) {
            pcf_soft_party &chooser = sides.at(own).party, &holder = sides.at(1 - own).party;
            chooser.add_streams = pcf_path_at(0)->add_streams;
            holder.offset = pcf_block128{0x0123456789abcdef + own, 0xf0e1d2c3b4a59687 >> own};
            std::memcpy(&chooser.planted, arbitraryBytes(sizeof(pcf_leaves), 1 + own).data(),
                        sizeof(pcf_leaves));
            for (size_t tree = 0; tree < PCF_TREES; tree++) {
                const size_t missing = holder.offset[tree / 16] >> tree % 16 * 4 & 15;
                for (size_t leaf = 1; leaf < PCF_LEAVES; leaf++)
                    holder.regrown.at[tree][leaf] = chooser.planted.at[tree][leaf ^ missing];
            }
        }
    }

    void extend(pcf_soft_span span) {
        const size_t blocks = pcf_soft_string_blocks(span);
        pcf_error error;
        for (Side &side : sides) {
            side.strings.resize((PCF_TREES * blocks) + PCF_STREAM_STEP);
            side.macs.resize(span.count);
            side.keys.resize(pcf_soft_key_room(span));
            side.scratch.resize(pcf_soft_scratch_room(span));
            side.batch = {span,
                          side.strings.data(),
                          nullptr,
                          side.macs.data(),
                          side.keys.data(),
                          side.scratch.data()};
            must(pcf_soft_choose(&side.party, &side.batch, &error), error);
        }
        for (const size_t own : {0, 1}) {
            Side &side = sides.at(own);
            side.batch.peers = &sides.at(1 - own).strings[blocks];
            side.check.own_challenge = pcf_block128{5, own};
            side.check.peers_challenge = pcf_block128{5, 1 - own};
            must(pcf_soft_extend(&side.party, &side.batch, &side.check, &error), error);
        }
    }

    [[nodiscard]] bool isProvenTo(size_t own) const {
        pcf_soft_check check = sides.at(own).check;
        pcf_error error;
        bool isValid = false;
        must(pcf_soft_verify(&sides.at(own).party, &check, &sides.at(1 - own).check.proof, &isValid,
                             &error),
             error);
        return isValid;
    }

    std::array<Side, 2> sides;
};

TEST_CASE_METHOD(Transfers, "rows differ by the choice times the offset, and never repeat") {
    std::set<std::pair<uint64_t, uint64_t>> seen;
    size_t total = 0, wrong = 0;
    pcf_soft_span span{0, 0, true};
    for (const size_t count : {512, 16384, 16896, 512, 33280}) {
        span = {span.first_block + pcf_soft_string_blocks(span), count, true};
        extend(span);
        for (const size_t own : {0, 1}) {
            const Side &chooser = sides.at(own), &holder = sides.at(1 - own);
            CHECK(isProvenTo(own));
            total += count;
            for (size_t i = 0; i < count; i++) {
                const pcf_block128 mac = chooser.macs[i];
                const pcf_block128 added =
                    pcf_block_mask(chooser.strings.data(), i) & holder.party.offset;
                wrong += same(mac, holder.keys[i] ^ added) ? 0 : 1;
                seen.emplace(uint64_t{mac[0]}, uint64_t{mac[1]});
            }
        }
    }
    CHECK(wrong == 0);
    CHECK(seen.size() == total);
}

TEST_CASE_METHOD(Transfers, "part of a span is made again with the same rows and message") {
    const pcf_soft_span whole{7, 16896, true}, part{7 + 60, 2560, false};
    extend(whole);
    const Side before = sides[0];
    extend(part);
    const size_t skipped = part.first_block - whole.first_block, first = 128 * skipped;
    const Side &after = sides[0];
    CHECK(std::equal(after.macs.begin(), after.macs.end(), &before.macs[first], same));
    CHECK(std::equal(after.keys.data(), &after.keys[part.count], &before.keys[first], same));
    const size_t blocks = pcf_soft_string_blocks(part);
    for (size_t tree = 0; tree < PCF_TREES; tree++)
        CHECK(std::equal(&after.strings[tree * blocks], &after.strings[(tree + 1) * blocks],
                         &before.strings[(tree * pcf_soft_string_blocks(whole)) + skipped], same));
}

TEST_CASE_METHOD(Transfers, "the proof's hash of the choices is masked by spare ones") {
    constexpr size_t count = 512, spare = count / 128;
    extend({0, count, true});
    const Side &side = sides[0];
    const pcf_block128 *challenge = &side.check.peers_challenge;
    pcf_error error;
    pcf_block128 ofChoices, ofZeros;
    must(pcf_universal_hash(challenge, side.strings.data(), count / 8, &ofChoices, &error), error);
    must(pcf_universal_hash(challenge, Bytes(count / 8).data(), count / 8, &ofZeros, &error),
         error);
    const pcf_block128 mask = side.check.proof.bits ^ ofChoices ^ ofZeros;
    CHECK(same(mask, side.strings[spare]));
    CHECK(!same(mask, pcf_block128{}));
}

} // namespace
} // namespace pcf::test
