#include "pcf/address.h"
#include "test/format/forms.h"
#include "test/support/catch.h"

#include <random>

namespace pcf::test {
namespace {

// The example in docs/format.md. Its checksum is that of Python's zlib.crc32.
// clang-format off
const Bytes smallest = {
    0x89, 'P', 'C', 'F', 2, 0, 0, 0, 58, 0, 0, 0,
    1, 6, 1, 4, 'm', 'a', 'i', 'n',
    2, 1, 0, 3, 1, 0, 4, 1, 0,
    5, 3, 0, 0, 0,
    6, 1, 0, 7, 1, 0,
    8, 12, 1, 0, 0, 0, 0, 1, 0, 0, 1, PCF_OP_RETURN, 0, 0,
    0x67, 0xe3, 0xd1, 0x1c,
};
// clang-format on

Bytes changed(size_t offset, uint8_t byte) {
    Bytes file = smallest;
    file[offset] = byte;
    return sealed(file);
}

Bytes withSection(const Bytes &section) {
    Bytes file = smallest;
    file.insert(file.end() - PCF_CHECKSUM_SIZE, section.begin(), section.end());
    return sealed(file);
}

template <typename T> T &editable(const T &item) {
    return const_cast<T &>(item);
}

TEST_CASE("the smallest program has the documented bytes") {
    CHECK(write(*assemble("function @main()\nreturn")) == smallest);
    CHECK(read(smallest)->functions[0].instructions[0].opcode == PCF_OP_RETURN);
}

TEST_CASE("bad-envelope") {
    CHECK_THROWS_WITH(read({}), "not a .pcf file: it is empty");
    CHECK_THROWS_WITH(read({'i', 'n', 't'}),
                      "not a .pcf file: make one with pcfcc, or pcftool import");
    CHECK_THROWS_WITH(read({0x89, 'P'}), "the file is truncated: it ends at offset 2");
    CHECK_THROWS_WITH(read({smallest.begin(), smallest.end() - 1}),
                      "the file is truncated: it has 57 of 58 bytes");
    Bytes file = smallest;
    file[PCF_VERSION_OFFSET] = 3;
    CHECK_THROWS_WITH(read(file), "the file is damaged: its checksum does not match");
    file.push_back(0);
    CHECK_THROWS_WITH(read(file), "the file is damaged: it has 59 bytes instead of 58");
}

TEST_CASE("bad-newer") {
    const std::string newer = "the file needs a newer version of the tools: ";
    CHECK_THROWS_WITH(read(changed(4, 3)),
                      newer + "it has format 3, and these read up to format 2");
    CHECK_THROWS_WITH(read(changed(51, 127)), newer + "opcode 127, at offset 51, is unknown");
    Bytes flagged = smallest;
    flagged[41]++;
    flagged[51] |= 0x80;
    flagged.insert(flagged.begin() + 52, 64);
    CHECK_THROWS_WITH(read(sealed(flagged)), newer + "set of flags 32, at offset 51, is unknown");
    CHECK_THROWS_WITH(read(withSection({63, 0})), newer + "section 63, at offset 54, is unknown");
}

TEST_CASE("a later section may be marked as safe to skip") {
    CHECK(write(*read(withSection({64, 2, 0xff, 0xff}))) == smallest);
}

TEST_CASE("bad-contents") {
    const std::string at = "the file is malformed at offset ";
    CHECK_THROWS_WITH(read(changed(4, 0)), at + "4: versions count from 1");
    CHECK_THROWS_WITH(read(changed(14, 100)),
                      at + "14: a count is larger than the bytes that remain");
    CHECK_THROWS_WITH(read(changed(15, 3)), at + "19: a section has bytes left over");
    CHECK_THROWS_WITH(read(changed(17, 0)), at + "15: a string holds a NUL");
    CHECK_THROWS_WITH(read(changed(17, 0xff)), at + "15: a string is not valid UTF-8");
    CHECK_THROWS_WITH(read(changed(20, 3)), at + "20: a section is missing or out of order");
    CHECK_THROWS_WITH(read(changed(22, 0x80)), at + "22: an item passes the end of its section");
    CHECK_THROWS_WITH(read(changed(31, 0x80)), at + "31: a number is padded with zeros");
    CHECK_THROWS_WITH(read(changed(32, 1)), at + "32: a string's index is out of range");
    CHECK_THROWS_WITH(read(withSection({0xff, 0xff, 0xff, 0xff, 0x10, 0})),
                      at + "54: a number is too large");
    CHECK_THROWS_WITH(read(changed(31, 1)), "invalid program: there is no entry function 1");
}

// The rules that the text form has no way to break.
TEST_CASE("bad-model") {
    Program program = sample();
    const pcf_function &bound = program->functions[0];
    pcf_instruction &load = editable(bound.instructions[0]);
    auto refuses = [&](auto &field, auto value, const std::string &message) {
        auto saved = field;
        editable(field) = static_cast<std::remove_cvref_t<decltype(field)>>(value);
        CHECK_THROWS_WITH(write(*program), "invalid program: " + message);
        editable(field) = saved;
    };
    const std::string first = "function 0 (bound), instruction 0: ";
    refuses(load.opcode, PCF_OPCODE_COUNT,
            first + "there is no opcode " + std::to_string(PCF_OPCODE_COUNT));
    refuses(load.result, 4, first + "there is no register 4");
    refuses(load.args[0], pcf_register_operand(4), first + "there is no register 4");
    refuses(load.args[0], pcf_constant_operand(99), first + "there is no constant 99");
    refuses(load.demand, 99, first + "there is no constant 99");
    refuses(load.location, 4, first + "there is no location 4");
    refuses(load.flags, 32, first + "there is no set of flags 32");
    refuses(load.list_count, 1, first + "load has too many arguments");
    refuses(bound.parameter_count, 5, "function 0: there are more parameters than registers");
    refuses(bound.register_widths[1], 0, "function 0: a width must be 1 to 8388608, not 0");
    refuses(bound.blocks[0].first_instruction, 1,
            "function 0 (bound), block 0: the first block must start at the first instruction");
    const pcf_function &start = program->functions[1];
    refuses(start.instructions[1].args[0], 4,
            "function 1 (start), instruction 1: there is no block 4");
    refuses(start.blocks[1].parameters[0], 99,
            "function 1 (start), block 1: there is no register 99");
    refuses(start.instructions[13].args[0], 2,
            "function 1 (start), instruction 13: there is no function 2");
    refuses(program->constants[2].width, 127, "constant 2: a bit is set above the width of 127");
    refuses(program->constants[2].object, 1, "constant 2: an address has width 64, not 128");
    refuses(program->constants[0].object, 4, "constant 0: there is no global 3");
    refuses(program->globals[2].pointers[1].object, 0, "global 2: there is no global 4294967295");
    refuses(program->locations[1].inlined_at, 1, "location 1: there is no earlier location 1");
    refuses(program->types[2].element, 2, "type 2: there is no earlier type 2");
    refuses(program->types[5].fields[0].type, 5, "type 5: there is no earlier type 5");
    refuses(program->parameters[0].type, 8, "parameter 0: there is no type 8");
    refuses(program->parameters[0].location, 4, "parameter 0: there is no location 4");
    refuses(program->parameters[0].rank, 17, "parameter 0: a parameter has at most 16 dimensions");
    refuses(program->parameters[1].dimensions[0].function, 2,
            "parameter 1: there is no function 2");
    refuses(program->name, nullptr, "the name is null");
    refuses(program->global_count, PCF_MAX_OBJECTS,
            "globals and parameters must number fewer than 16777216");
}

// The example in docs/format.md.
TEST_CASE("a circuit has the documented bytes") {
    Program program = assemble(R"(
        function @main()
            return
        circuit main inputs 2 slots 4
            3 = 1 & ~2
            1 = 1 ^ 2
            outputs 1 ~3)");
    CHECK(write(*program) == withSection({9, 13, 1, 0, 2, 4, 5, 5, 11, 3, 4, 8, 2, 2, 7}));
}

TEST_CASE("bad-gates") {
    auto refuses = [](const Bytes &gates, const std::string &message) {
        Bytes section = {9, static_cast<uint8_t>(7 + gates.size()), 1, 0, 2,
                         3, static_cast<uint8_t>(gates.size())};
        for (const Bytes &part : {gates, Bytes{1, 2}})
            section.insert(section.end(), part.begin(), part.end());
        CHECK_THROWS_WITH(read(withSection(section)), "invalid program: circuit 0: " + message);
    };
    const std::string malformed = "the gate at byte 2 is malformed";
    refuses({4, 8, 4}, malformed);
    refuses({4, 8, 4, 9}, malformed);
    refuses({4, 8, 4, 9, 1}, malformed); // names the slot that it would take anyway
    refuses({4, 8, 0x84, 0, 8}, malformed);
    refuses({4, 8, 0x84, 0x80, 0x80, 0x80, 0x10, 8}, malformed);
    refuses({12, 9, 1}, "there is no slot 3");
    refuses({4, 12}, "there is no slot 3");
    refuses({4, 9, 3}, "there is no slot 3");
    refuses({0, 8}, "a gate cannot set slot 0");

    Program program = sampleWithCircuits();
    editable(program->circuits[1].outputs[0]) = 8;
    CHECK_THROWS_WITH(write(*program), "invalid program: circuit 1: there is no slot 4");
    program->circuit_count = 1;
    CHECK_THROWS_WITH(write(*program),
                      "invalid program: function 0 (main), instruction 5: there is no circuit 1");
}

bool isRefused(const Bytes &file) {
    try {
        read(file);
        return false;
    } catch (const Refusal &) {
        return true;
    }
}

TEST_CASE("every truncation and every flipped bit is refused") {
    Bytes file = write(*sample());
    REQUIRE(!isRefused(file));
    for (size_t size = 0; size < file.size(); size++) {
        Bytes start(file.data(), file.data() + size);
        REQUIRE(isRefused(start));
        if (size >= PCF_HEADER_SIZE + PCF_CHECKSUM_SIZE) REQUIRE(isRefused(sealed(start)));
    }
    for (size_t bit = 0; bit < 8 * file.size(); bit++) {
        Bytes flipped = file;
        flipped[bit / 8] ^= 1 << bit % 8;
        REQUIRE(isRefused(flipped));
    }
}

TEST_CASE("damage behind a repaired checksum is refused, or gives a sound program") {
    const Bytes file = write(*GENERATE(&sample, &sampleWithCircuits)());
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        Bytes mutant = file;
        for (int edits = 1 + round % 3; edits > 0; edits--) {
            uint8_t &byte = mutant[random() % mutant.size()];
            byte = static_cast<uint8_t>(random() % 2 == 0 ? random() : byte + random() % 5 - 2);
        }
        mutant = sealed(mutant);
        if (isRefused(mutant)) continue;
        accepted++;
        CAPTURE(round);
        REQUIRE(survivesBothForms(*read(mutant)));
    }
    CHECK(accepted > 1000);
}

} // namespace
} // namespace pcf::test
