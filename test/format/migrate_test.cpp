#include "test/format/forms.h"
#include "test/support/catch.h"

#include <filesystem>

namespace pcf::test {
namespace {

Bytes operator+(Bytes left, const Bytes &right) {
    for (const uint8_t byte : right) left.push_back(byte);
    return left;
}

Bytes counted(const Bytes &bytes) {
    return Bytes{static_cast<uint8_t>(bytes.size())} + bytes;
}

Bytes address(uint8_t object, uint8_t offset = 0) {
    return {offset, 0, 0, 0x40, object, 0, 0, 0x70};
}

Bytes word(uint64_t value) {
    Bytes bytes = {64};
    for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<uint8_t>(value | 0x80));
    return bytes + Bytes{static_cast<uint8_t>(value)};
}

// A file of format 1 with a constants section, and three globals of which the first is initialised.
Program format1(const Bytes &constants, const Bytes &initial) {
    const Bytes start = {0x89, 'P', 'C', 'F', 1, 0, 0, 0, 0, 0, 0, 0, 1, 3, 1, 1,
                         'm',  2,   1,   0,   3, 1, 0, 4, 1, 0, 5, 3, 0, 0, 0};
    const Bytes globals = Bytes{3, 0, 0, 64} + counted(initial) + Bytes{0, 0, 4, 0, 0, 0, 4, 0};
    const Bytes end = {8, 12, 1, 0, 0, 0, 0, 1, 0, 0, 1, PCF_OP_RETURN, 0, 0, 0, 0, 0, 0};
    return read(sealed(start + Bytes{6} + counted(constants) + Bytes{7} + counted(globals) + end));
}

TEST_CASE("a 64-bit constant of format 1 is the address of the global in its top half") {
    const auto [value, object] = GENERATE(table<uint64_t, uint32_t>({
        {0x7000000140000000, 1},
        {0x7000000300000000, 3},
        {0x70000003ffffffff, 3},
        {0x7000000040000000, 0}, // a function
        {0x7000000440000000, 0}, // past the globals
        {0x7100000140000000, 0}, // a later generation
        {0x0000000140000000, 0},
    }));
    Program program = format1(Bytes{1} + word(value), {});
    CHECK(program->constants[0].object == object);
    CHECK(survivesBothForms(*program));
}

TEST_CASE("every global of format 1 is exposed, as any constant may hide its address") {
    Program program = format1(Bytes{1, 88, 1, 2, 3} + address(2), {});
    CHECK(program->constants[0].object == 0);
    CHECK(program->globals[1].is_exposed);
    CHECK(program->globals[2].is_exposed);
}

TEST_CASE("an initialiser of format 1 has a pointer at any offset") {
    Program program = format1({0}, address(2, 4) + Bytes{9} + address(4) + address(1));
    const pcf_global &global = program->globals[0];
    REQUIRE(global.pointer_count == 2);
    CHECK(global.pointers[0].offset == 0);
    CHECK(global.pointers[0].object == 2);
    CHECK(global.pointers[1].offset == 17);
    CHECK(global.pointers[1].object == 1);
    CHECK(survivesBothForms(*program));
}

TEST_CASE("of two addresses of format 1 that overlap, the first is the pointer") {
    Program program = format1({0}, address(2) + Bytes{3, 0, 0, 0x70});
    CHECK(program->globals[0].pointer_count == 1);
    CHECK(program->globals[0].pointers[0].object == 2);
    CHECK(survivesBothForms(*program));
}

TEST_CASE("bad-format-1") {
    CHECK_THROWS_WITH(format1({1, 0, 0, 0}, {}),
                      "the file is malformed at offset 34: a width is out of range");
}

TEST_CASE("each stored file of format 1 survives both forms") {
    int count = 0;
    for (const auto &entry :
         std::filesystem::directory_iterator(TEST_FOLDER "/../stored/version1")) {
        if (entry.path().extension() != ".pcf") continue;
        const std::string file = fileText("../stored/version1/" + entry.path().filename().string());
        CAPTURE(entry.path());
        CHECK(survivesBothForms(*read({file.begin(), file.end()})));
        count++;
    }
    CHECK(count > 10);
}

} // namespace
} // namespace pcf::test
