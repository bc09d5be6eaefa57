// What each processor path does to arrays of rows, against the portable path or plain arithmetic.
#include "test/runtime/Blocks.h"
#include "test/runtime/Link.h"
#include "test/support/catch.h"

#include <algorithm>
#include <set>

namespace pcf::test {
namespace {

using Rows = std::vector<pcf_block128>;

Rows arbitraryRows(size_t count, unsigned seed) {
    Rows rows(count);
    memcpy(rows.data(), arbitraryBytes(count * sizeof(pcf_block128), seed).data(),
           count * sizeof(pcf_block128));
    return rows;
}

std::vector<std::string> shown(const Rows &rows, size_t count) {
    std::vector<std::string> texts(count);
    std::transform(rows.data(), rows.data() + count, texts.begin(), hexOf);
    return texts;
}

TEST_CASE("every path sums a tree's streams as OpenSSL's AES does") {
    constexpr size_t count = size_t{3} * PCF_STREAM_STEP;
    const Rows leaves = arbitraryRows(PCF_LEAVES, 1), difference = arbitraryRows(count, 2);
    const auto sumsOn = [&](const pcf_path *path, const pcf_block128 *added) {
        Rows sums((1 + PCF_TREE_DEPTH) * count, pcf_block128{1, 1});
        pcf_streaming work{leaves.data(), {UINT32_MAX - 9, 5},       count, sums.data(), {}, added,
                           0xf6,          {sums.data(), sums.data()}};
        for (size_t bit = 0; bit < PCF_TREE_DEPTH; bit++)
            work.columns[bit] = &sums[(1 + bit) * count];
        REQUIRE(path->add_streams(&work));
        return sums;
    };
    const Rows plain = sumsOn(allPaths().back(), nullptr);
    const std::vector<std::string> texts = shown(plain, plain.size());
    CHECK(std::set(texts.begin(), texts.end()).size() == plain.size());
    Rows changed = plain;
    for (size_t i = 2 * count; i < 4 * count; i++) changed[i] ^= difference[i % count];
    for (const pcf_path *path : allPaths()) {
        CHECK(shown(sumsOn(path, nullptr), plain.size()) == texts);
        CHECK(shown(sumsOn(path, difference.data()), plain.size()) == shown(changed, plain.size()));
    }
}

TEST_CASE("a stock of keys changes no hash") {
    const Rows rows = arbitraryRows(9 + PCF_HASH_SPILL, 3);
    const pcf_block128 key = arbitraryBlock(1), offset = arbitraryBlock(2);
    for (const pcf_path *path : allPaths()) {
        pcf_key_stock stock{};
        uint64_t tweak = UINT32_MAX - 20;
        for (const size_t count : {2, 2, 4, 3, 1, 4, 2, 9, 2, 4, 4, 9, 9, 2, 2}) {
            const pcf_block128 *added = tweak % 3 == 0 ? nullptr : &offset;
            const auto padsOn = [&](const pcf_path *hasher, pcf_key_stock *keys) {
                Rows zeros(rows.size()), ones(rows.size());
                const pcf_hashing work{
                    key, tweak, rows.data(), count, added, {zeros.data(), ones.data()}, keys};
                REQUIRE(hasher->hash(&work));
                return std::pair(shown(zeros, count), shown(ones, added ? count : 0));
            };
            CHECK(padsOn(path, &stock) == padsOn(allPaths().back(), nullptr));
            tweak += count;
        }
    }
}

TEST_CASE("every path adds rows and offsets where their bits are set, and writes no further") {
    const size_t count = GENERATE(0, 1, 15, 16, 53);
    const Rows first = arbitraryRows(count + 1, 4), second = arbitraryRows(count + 1, 5);
    const pcf_block128 offset = arbitraryBlock(1);
    Bytes bits = arbitraryBytes((2 * count) + 1, 6);
    for (uint8_t &bit : bits) bit &= 1;
    Rows expected = first;
    for (size_t i = 0; i < count; i++) {
        if (bits[i] != 0) expected[i] ^= second[i];
        if (bits[count + i] != 0) expected[i] ^= offset;
    }
    for (const pcf_path *path : allPaths()) {
        Rows sums = first;
        const std::array<pcf_term, 3> terms{
            {{sums.data(), nullptr}, {second.data(), bits.data()}, {nullptr, &bits[count]}}};
        const pcf_row_sum work{sums.data(), count, &offset, terms.data(), terms.size()};
        path->add_rows(&work);
        CHECK(shown(sums, count + 1) == shown(expected, count + 1));
    }
}

} // namespace
} // namespace pcf::test
