// What holds for every construction: its exact gates, and what it does when memory runs out.
#include "test/gadgets/Harness.h"
#include "test/support/catch.h"

#include <array>
#include <bit>

using namespace pcf::test;

namespace {

// Counts down to the allocation that fails.
int64_t allocationsLeft = -1;

constexpr uint32_t sampleInputs = 128;

Construction multiplying(const Bits &a, const Bits &b, uint32_t width) {
    return [=](pcf_builder *builder) {
        Bits product(width);
        pcf_build_multiply(builder, numberOf(a), numberOf(b), width, product.data());
        return product;
    };
}

Construction lookingUp(uint32_t indexBits, uint32_t width, uint64_t (*row)(uint64_t)) {
    return [=](pcf_builder *builder) {
        std::array<uint64_t, 256> rows{};
        std::array<bool, 256> isUsed{};
        for (uint64_t i = 0; i < uint64_t{1} << indexBits; i++) rows[i] = row(i);
        isUsed.fill(true);
        const pcf_table table = {indexBits, width, rows.data(), isUsed.data()};
        Bits result(width);
        pcf_build_lookup(builder, &table, inputBits(indexBits).data(), result.data());
        return result;
    };
}

Construction floating(pcf_opcode opcode, uint32_t width) {
    return [=](pcf_builder *builder) {
        Bits result(width);
        pcf_build_float(builder, opcode, inputBits(32).data(), inputBits(32, 32).data(), 32,
                        result.data(), width);
        return result;
    };
}

Bits summing(pcf_builder *builder) {
    Bits bits = inputBits(20);
    bits.resize(40, bits[0]);
    const std::vector<uint32_t> heights(8, 5);
    Bits results(3 * 8 + 32);
    pcf_build_column_sum(builder, bits.data(), heights.data(), 8, results.data());
    pcf_build_column_pair(builder, bits.data(), heights.data(), 8, &results[8], &results[16]);
    pcf_build_count_zeros(builder, bits.data(), 20, &results[24]);
    return results;
}

std::vector<Construction> constructions() {
    std::vector<Construction> all = {
        summing,
        multiplying(inputBits(48), inputBits(40, 64), 70),
        multiplying(inputBits(40), inputBits(40), 64),
        multiplying(inputBits(9), inputBits(3, 9), 16),
        multiplying(inputBits(32), constantBits(0x9e3779b9, 33), 64),
        lookingUp(8, 8, aesSbox),
        lookingUp(4, 4, [](uint64_t x) { return uint64_t{0x21748fe3da09b65c} >> 4 * x & 15; }),
        lookingUp(7, 9, [](uint64_t x) { return x * x * x * 0x9e3779b9 >> 20; }),
        lookingUp(7, 3, [](uint64_t x) { return static_cast<uint64_t>(std::popcount(x)); }),
        lookingUp(8, 8, [](uint64_t x) { return x < 100 ? x : 0; }),
        floating(PCF_OP_FRESIZE, 64),
    };
    for (const pcf_opcode opcode :
         {PCF_OP_FADD, PCF_OP_FMUL, PCF_OP_FDIV, PCF_OP_FSQRT, PCF_OP_STOF, PCF_OP_FTOI})
        all.push_back(floating(opcode, 32));
    for (const pcf_opcode opcode : {PCF_OP_FEQ, PCF_OP_FLT}) all.push_back(floating(opcode, 1));
    return all;
}

} // namespace

// The linker sends the library's allocations here.
extern "C" {
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return allocationsLeft-- == 0 ? nullptr : __real_calloc(count, size);
}
void *__wrap_realloc(void *memory, size_t size) {
    return allocationsLeft-- == 0 ? nullptr : __real_realloc(memory, size);
}
}

// Two parties whose gadgets differ in any gate cannot compute together, so a change to this number
// calls for a new interpreter version.
TEST_CASE("gadgets are the same gate for gate under any compiler") {
    uint64_t digest = 0;
    for (const Construction &construction : constructions()) {
        const Circuit circuit(sampleInputs, construction);
        const pcf_gadget &gadget = circuit.gadget();
        for (uint32_t i = 0; i < gadget.and_count + gadget.xor_count; i++)
            for (const pcf_bit bit :
                 {gadget.gates[i].left, gadget.gates[i].right, gadget.gates[i].out})
                digest = (digest + bit) * 0x9e3779b97f4a7c15;
    }
    CHECK(digest == 0xb4d6b030dd5d71aa);
}

TEST_CASE("a failure of any one allocation is reported at the end") {
    for (const Construction &construction : constructions()) {
        bool hasFailed = true;
        for (int64_t failing = 0; hasFailed; failing++) {
            allocationsLeft = failing;
            pcf_circuit *circuit = nullptr;
            if (pcf_builder *builder = pcf_builder_new(sampleInputs)) {
                const Bits results = construction(builder);
                circuit = pcf_builder_finish(builder, results.data(), results.size());
            }
            hasFailed = allocationsLeft < 0;
            allocationsLeft = -1;
            const bool isReported = circuit == nullptr;
            std::free(circuit);
            REQUIRE(isReported == hasFailed);
            REQUIRE((failing != 0 || hasFailed));
        }
    }
}
