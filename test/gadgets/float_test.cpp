// Floats against the hardware. PCF_FLOAT_SAMPLES sets how many operands each operation gets.
#include "interpreter/gadgets/floats.h"
#include "test/gadgets/Harness.h"
#include "test/support/catch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

using namespace pcf::test;

namespace {

constexpr pcf_float_type single = {32, {8, 23}};
constexpr pcf_float_type twice = {64, {11, 52}};
constexpr pcf_float_type tiny = {8, {4, 3}};
constexpr pcf_float_type small = {11, {5, 5}};
constexpr pcf_float_type half = {16, {5, 10}};

constexpr std::array binaryOpcodes = {PCF_OP_FADD, PCF_OP_FSUB, PCF_OP_FMUL, PCF_OP_FDIV,
                                      PCF_OP_FEQ,  PCF_OP_FLT,  PCF_OP_FLE,  PCF_OP_FUNORDERED};

uint64_t ones(uint32_t count) {
    return count < 64 ? (uint64_t{1} << count) - 1 : UINT64_MAX;
}

int biasOf(pcf_float_type type) {
    return static_cast<int>(ones(type.format.exponent_bits - 1));
}

double decode(pcf_float_type type, uint64_t bits) {
    if (type.width == 64) return std::bit_cast<double>(bits);
    if (type.width == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    const int point = static_cast<int>(type.format.fraction_bits);
    const int field = static_cast<int>(bits >> point & ones(type.format.exponent_bits));
    const uint64_t fraction = bits & ones(point);
    double value =
        std::ldexp(fraction + (field ? 1 << point : 0), std::max(field, 1) - biasOf(type) - point);
    if (field == 2 * biasOf(type) + 1) value = fraction ? NAN : INFINITY;
    return bits >> (type.width - 1) ? -value : value;
}

// A double is over twice as precise as the narrower types, so rounding through it changes nothing.
uint64_t encode(pcf_float_type type, double value) {
    const int point = static_cast<int>(type.format.fraction_bits);
    const uint64_t infinity = ones(type.format.exponent_bits) << point;
    if (std::isnan(value)) return infinity | uint64_t{1} << (point - 1);
    if (type.width == 64) return std::bit_cast<uint64_t>(value);
    if (type.width == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
    const uint64_t sign = static_cast<uint64_t>(std::signbit(value)) << (type.width - 1);
    if (std::isinf(value)) return sign | infinity;
    const int exponent = std::max(std::ilogb(value), 1 - biasOf(type));
    const uint64_t significand = std::llrint(std::ldexp(std::fabs(value), point - exponent));
    return sign | std::min(infinity, (static_cast<uint64_t>(exponent + biasOf(type) - 1) << point) +
                                         significand);
}

template <typename Integer> uint64_t encodeInteger(pcf_float_type type, Integer value) {
    return encode(type, type.width == 32 ? static_cast<float>(value) : static_cast<double>(value));
}

struct Operation {
    pcf_opcode opcode;
    pcf_float_type from, to;

    Operation(pcf_opcode code, pcf_float_type operand, pcf_float_type result)
        : opcode(code), from(operand), to(result) {}
    Operation(pcf_opcode code, pcf_float_type type) : Operation(code, type, type) {
        if (code >= PCF_OP_FEQ) to = {1, {}};
    }

    bool isBinary() const { return std::ranges::count(binaryOpcodes, opcode) != 0; }
    uint32_t inputCount() const { return from.width * (isBinary() ? 2 : 1); }

    Circuit build(const Bits &a, const Bits &b) const {
        return {inputCount(), [&](pcf_builder *builder) {
                    Bits result(to.width);
                    const pcf_bit *second = isBinary() ? b.data() : nullptr;
                    if (isStandard(from) && isStandard(to))
                        pcf_build_float(builder, opcode, a.data(), second, from.width,
                                        result.data(), to.width);
                    else
                        pcf_build_float_in(builder, opcode, a.data(), second, from, result.data(),
                                           to);
                    return result;
                }};
    }
    Circuit build() const {
        return build(inputBits(from.width), inputBits(from.width, from.width));
    }

    static bool isStandard(pcf_float_type type) {
        return type.format.exponent_bits == 0 || type.width >= 32;
    }

    uint64_t expected(uint64_t a, uint64_t b) const {
        const uint32_t spare = 64 - from.width;
        if (opcode == PCF_OP_UTOF) return encodeInteger(to, a);
        if (opcode == PCF_OP_STOF)
            return encodeInteger(to, static_cast<int64_t>(a << spare) >> spare);
        const double x = decode(from, a);
        const double y = decode(from, b);
        switch (opcode) {
        case PCF_OP_FADD: return encode(to, x + y);
        case PCF_OP_FSUB: return encode(to, x - y);
        case PCF_OP_FMUL: return encode(to, x * y);
        case PCF_OP_FDIV: return encode(to, x / y);
        case PCF_OP_FSQRT: return encode(to, std::sqrt(x));
        case PCF_OP_FEQ: return x == y;
        case PCF_OP_FLT: return x < y;
        case PCF_OP_FLE: return x <= y;
        case PCF_OP_FUNORDERED: return std::isunordered(x, y);
        case PCF_OP_FRESIZE: return encode(to, x);
        default: break;
        }
        const double limit = to.width < 32 ? 0x1p31 : 0x1p63;
        const bool fits = std::trunc(x) >= -limit && x < (to.width == 64 ? 0x1p64 : limit);
        if (!fits) return to.width == 64 ? uint64_t{1} << 63 : 0;
        const auto magnitude = static_cast<uint64_t>(std::fabs(x));
        return (x < 0 ? -magnitude : magnitude) & ones(to.width);
    }

    void check(const Circuit &circuit, const Bits &a, const Bits &b, const Lanes &inputs) const {
        const Lanes results = circuit.run(inputs);
        for (unsigned lane = 0; lane < 64; lane++) {
            const uint64_t x = numberIn(a, inputs, lane);
            const uint64_t y = isBinary() ? numberIn(b, inputs, lane) : 0;
            const uint64_t result = numberIn(results, lane);
            if (result != expected(x, y))
                FAIL("opcode " << opcode << " from " << from.width << " to " << to.width << std::hex
                               << " bits: " << x << ", " << y << " gave " << result);
        }
    }
};

// Runs of equal bits, which reach ties and long carries.
uint64_t edgyBits(std::mt19937_64 &random, uint32_t count) {
    uint64_t bits = random() % 3 ? 0 : random() & ones(random() % (count + 1));
    if (random() % 4 == 0) bits = random() << random() % count;
    for (uint64_t runs = random() % 4; runs > 0; runs--) bits ^= ones(random() % (count + 1));
    return (random() % 4 ? bits : random()) & ones(count);
}

// An operand whose exponent tends to cancel, underflow or overflow with that of `other`.
uint64_t edgyOperand(std::mt19937_64 &random, pcf_float_type type, uint64_t other) {
    if (type.format.exponent_bits == 0) return edgyBits(random, type.width);
    const uint32_t point = type.format.fraction_bits;
    const uint64_t bias = biasOf(type);
    const uint64_t near = other >> point;
    const std::array<uint64_t, 12> centres = {
        0,    0,           2 * bias + 1, bias,       bias + point, near,
        near, bias - near, bias + near,  bias - 127, bias + 127,   random()};
    const uint64_t spread = std::array<uint64_t, 3>{0, 2, point + 4}[random() % 3];
    const uint64_t field =
        centres[random() % centres.size()] + random() % (2 * spread + 1) - spread;
    const uint64_t fraction = random() % 6 ? edgyBits(random, point) : other + random() % 5 - 2;
    return ((field ^ random() << type.format.exponent_bits) << point | (fraction & ones(point))) &
           ones(type.width);
}

// Checks an operation whose operands are these inputs and constants. Returns its ANDs.
uint32_t sample(const Operation &operation, const Bits &a, const Bits &b, uint64_t count) {
    const Circuit circuit = operation.build(a, b);
    const uint32_t width = operation.from.width;
    std::mt19937_64 random(count);
    for (uint64_t done = 0; done < count; done += 64) {
        Lanes inputs(2 * size_t{width});
        for (unsigned lane = 0; lane < 64; lane++) {
            const uint64_t x = edgyOperand(random, operation.from, random());
            const uint64_t y = edgyOperand(random, operation.from, x);
            for (uint32_t i = 0; i < width; i++) {
                inputs[i] |= (x >> i & 1) << lane;
                inputs[width + i] |= (y >> i & 1) << lane;
            }
        }
        inputs.resize(operation.inputCount());
        operation.check(circuit, a, b, inputs);
    }
    return circuit.ands();
}

uint32_t sample(const Operation &operation) {
    const char *setting = std::getenv("PCF_FLOAT_SAMPLES");
    const uint32_t width = operation.from.width;
    return sample(operation, inputBits(width), inputBits(width, width),
                  setting ? std::stoull(setting) : 20000);
}

uint32_t withConstant(pcf_opcode opcode, double constant) {
    return sample({opcode, single}, inputBits(32), constantBits(encode(single, constant), 32),
                  5000);
}

// Tries every value of the first `varying` inputs.
void exhaust(const Operation &operation, const Bits &a, const Bits &b, uint32_t varying) {
    const Circuit circuit = operation.build(a, b);
    for (uint64_t block = 0; block * 64 < uint64_t{1} << varying; block++)
        operation.check(circuit, a, b, countingLanes(operation.inputCount(), block));
}

void exhaust(const Operation &operation) {
    const uint32_t width = operation.from.width;
    exhaust(operation, inputBits(width), inputBits(width, width), operation.inputCount());
}

pcf_float_type integer(uint32_t width) {
    return {width, {}};
}

} // namespace

TEST_CASE("small formats are right on every operand") {
    for (const pcf_opcode opcode : binaryOpcodes) exhaust({opcode, tiny});
    for (const pcf_float_type type : {tiny, small, half}) {
        exhaust({PCF_OP_FSQRT, type});
        for (const pcf_float_type other : {tiny, half, single})
            if (other.width != type.width) exhaust({PCF_OP_FRESIZE, type, other});
        for (uint32_t width = 1; width <= 18; width++) {
            if (type.width < 16) exhaust({PCF_OP_FTOI, type, integer(width)});
            if (width > 13) continue;
            exhaust({PCF_OP_UTOF, integer(width), type});
            exhaust({PCF_OP_STOF, integer(width), type});
        }
    }
    SUCCEED();
}

TEST_CASE("constant and repeated operand bits change no result") {
    const Bits x = inputBits(8);
    std::mt19937_64 random(1);
    for (const pcf_opcode opcode : binaryOpcodes) {
        exhaust({opcode, tiny}, x, x, 8);
        for (uint64_t constant = 0; constant < 256; constant++) {
            exhaust({opcode, tiny}, x, constantBits(constant, 8), 8);
            exhaust({opcode, tiny}, constantBits(constant, 8), x, 8);
            const Bits a = mixedBits(random, 11, 8);
            exhaust({opcode, small}, a, mixedBits(random, 11, 8), 8);
        }
    }
    const std::array<Operation, 6> unary = {{{PCF_OP_FSQRT, half},
                                             {PCF_OP_FRESIZE, half, tiny},
                                             {PCF_OP_FRESIZE, half, single},
                                             {PCF_OP_FTOI, half, integer(12)},
                                             {PCF_OP_UTOF, integer(16), small},
                                             {PCF_OP_STOF, integer(16), small}}};
    for (const Operation &operation : unary)
        for (int round = 0; round < 200; round++)
            exhaust(operation, mixedBits(random, 16, 8), {}, 8);
    SUCCEED();
}

TEST_CASE("binary32 and binary64 agree with the hardware") {
    struct Row {
        pcf_opcode opcode;
        uint32_t singleAnds, doubleAnds;
    };
    for (const Row &row :
         {Row{PCF_OP_FADD, 519, 1134}, Row{PCF_OP_FSUB, 519, 1134}, Row{PCF_OP_FMUL, 1034, 3290},
          Row{PCF_OP_FDIV, 1235, 4310}, Row{PCF_OP_FSQRT, 518, 1933}, Row{PCF_OP_FEQ, 64, 128},
          Row{PCF_OP_FLT, 98, 194}, Row{PCF_OP_FLE, 98, 194}, Row{PCF_OP_FUNORDERED, 61, 125}}) {
        CHECK(sample({row.opcode, single}) == row.singleAnds);
        CHECK(sample({row.opcode, twice}) == row.doubleAnds);
    }
    CHECK(sample({PCF_OP_FRESIZE, single, twice}) == 176);
    CHECK(sample({PCF_OP_FRESIZE, twice, single}) == 339);
    CHECK(sample({PCF_OP_UTOF, integer(32), single}) == 191);
    CHECK(sample({PCF_OP_STOF, integer(32), single}) == 222);
    CHECK(sample({PCF_OP_STOF, integer(32), twice}) == 195);
    CHECK(sample({PCF_OP_STOF, integer(64), twice}) == 503);
    CHECK(sample({PCF_OP_FTOI, single, integer(32)}) == 250);
    CHECK(sample({PCF_OP_FTOI, twice, integer(64)}) == 440);
    for (const pcf_float_type type : {single, twice}) {
        for (const uint32_t width : {1, 8, 25, 54, 64}) {
            sample({PCF_OP_UTOF, integer(width), type});
            sample({PCF_OP_STOF, integer(width), type});
            sample({PCF_OP_FTOI, type, integer(width)});
        }
    }
}

TEST_CASE("constant operands fold") {
    CHECK(withConstant(PCF_OP_FMUL, 0.5) == 132);
    CHECK(withConstant(PCF_OP_FMUL, 2) == 104);
    CHECK(withConstant(PCF_OP_FMUL, 10) == 237);
    CHECK(withConstant(PCF_OP_FMUL, 0.1) == 359);
    CHECK(withConstant(PCF_OP_FDIV, 256) == 226);
    CHECK(withConstant(PCF_OP_FDIV, 10) == 470);
    CHECK(withConstant(PCF_OP_FADD, 1) == 518);
    CHECK(withConstant(PCF_OP_FLT, 0) == 33);
    CHECK(withConstant(PCF_OP_FEQ, 0) == 30);
    std::mt19937_64 random(2);
    for (const pcf_opcode opcode : binaryOpcodes) {
        for (int round = 0; round < 40; round++) {
            const pcf_float_type type = round % 4 ? single : twice;
            const Bits constant = constantBits(edgyOperand(random, type, random()), type.width);
            sample({opcode, type}, inputBits(type.width), constant, 500);
            sample({opcode, type}, constant, inputBits(type.width), 500);
        }
    }
}

TEST_CASE("integers of thousands of bits convert both ways") {
    std::mt19937_64 random(3);
    for (const pcf_float_type type : {single, twice}) {
        for (const uint32_t width : {128, 129, 1024, 3000}) {
            // Each run holds a signed 64-bit number shifted left, and perhaps a 1 at the bottom.
            Lanes integers(width);
            Lanes truncated(width);
            Lanes floats(type.width);
            uint64_t finite = 0;
            for (unsigned lane = 0; lane < 64; lane++) {
                const auto top = static_cast<int64_t>(edgyBits(random, 61) | uint64_t{1} << 61);
                const int64_t digits = lane % 2 ? -top : top;
                const int shift = 1 + static_cast<int>(random() % (std::min(width, 1200U) - 64));
                const int64_t sticky = lane / 2 % 2;
                const double rounded = decode(type, encodeInteger(type, 2 * digits + sticky));
                const uint64_t bits = encode(type, std::ldexp(rounded, shift - 1));
                const auto exact = static_cast<int64_t>(rounded / 2);
                finite |= static_cast<uint64_t>(std::isfinite(decode(type, bits))) << lane;
                for (uint32_t i = shift; i < width; i++) {
                    integers[i] |= static_cast<uint64_t>(digits >> std::min(i - shift, 63U) & 1)
                                   << lane;
                    truncated[i] |= static_cast<uint64_t>(exact >> std::min(i - shift, 63U) & 1)
                                    << lane;
                }
                integers[0] |= static_cast<uint64_t>(sticky) << lane;
                for (uint32_t i = 0; i < type.width; i++) floats[i] |= (bits >> i & 1) << lane;
            }
            CHECK(Operation(PCF_OP_STOF, integer(width), type).build().run(integers) == floats);
            Lanes back = Operation(PCF_OP_FTOI, type, integer(width)).build().run(floats);
            for (uint32_t i = 0; i < width; i++) back[i] = (back[i] ^ truncated[i]) & finite;
            CHECK(back == Lanes(width));
        }
    }
}
