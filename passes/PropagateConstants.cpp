// propagate-constants: follows each bit that is always 0 or always 1 through loops and calls. A
// value whose bits are all known becomes a constant, a mask that changes nothing goes, and an OR of
// values with no ones in common becomes a free XOR. remove-dead-gates uses the same facts.
#include "passes/KnownBits.h"
#include "passes/Passes.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace pcf {
namespace {

constexpr unsigned maxWidthForVaryingShift = 256; // LLVM tries every count

KnownBits knownFlag(std::optional<bool> flag) {
    return flag ? KnownBits::makeConstant(APInt(1, *flag ? 1 : 0)) : KnownBits(1);
}

KnownBits compare(const ICmpInst &comparison, const KnownBits &left, const KnownBits &right) {
    switch (comparison.getPredicate()) {
    case CmpInst::ICMP_EQ: return knownFlag(KnownBits::eq(left, right));
    case CmpInst::ICMP_NE: return knownFlag(KnownBits::ne(left, right));
    case CmpInst::ICMP_ULT: return knownFlag(KnownBits::ult(left, right));
    case CmpInst::ICMP_ULE: return knownFlag(KnownBits::ule(left, right));
    case CmpInst::ICMP_UGT: return knownFlag(KnownBits::ugt(left, right));
    case CmpInst::ICMP_UGE: return knownFlag(KnownBits::uge(left, right));
    case CmpInst::ICMP_SLT: return knownFlag(KnownBits::slt(left, right));
    case CmpInst::ICMP_SLE: return knownFlag(KnownBits::sle(left, right));
    case CmpInst::ICMP_SGT: return knownFlag(KnownBits::sgt(left, right));
    default: return knownFlag(KnownBits::sge(left, right));
    }
}

// A cheaper value equal to the instruction's, or null.
Value *cheaperValue(Instruction &instruction, const KnownBitsAnalysis &known) {
    const unsigned opcode = instruction.getOpcode();
    if (opcode != Instruction::And && opcode != Instruction::Or) return nullptr;
    for (unsigned side = 0; side < 2; side++) {
        const KnownBits kept = known.of(instruction.getOperand(side));
        const KnownBits mask = known.of(instruction.getOperand(1 - side));
        if ((opcode == Instruction::And ? kept.Zero | mask.One : kept.One | mask.Zero)
                .isAllOnes()) {
            return instruction.getOperand(side);
        }
        if (opcode == Instruction::Or && KnownBits::haveNoCommonBitsSet(kept, mask)) {
            return IRBuilder<>(&instruction)
                .CreateXor(instruction.getOperand(0), instruction.getOperand(1));
        }
    }
    return nullptr;
}

void replaceIfConstant(Value &value, const KnownBitsAnalysis &known) {
    const KnownBits bits = known.of(&value);
    if (bits.isConstant())
        value.replaceAllUsesWith(ConstantInt::get(value.getType(), bits.getConstant()));
}

} // namespace

KnownBits KnownBitsAnalysis::assume(const Value *value) const {
    if (const auto *constant = dyn_cast<ConstantInt>(value)) {
        return KnownBits::makeConstant(constant->getValue());
    }
    return {value->getType()->isIntegerTy() ? value->getType()->getIntegerBitWidth() : 1};
}

bool KnownBitsAnalysis::join(KnownBits &fact, const KnownBits &other) const {
    const KnownBits joined = fact.intersectWith(other);
    return std::exchange(fact, joined) != joined;
}

KnownBits KnownBitsAnalysis::combine(const Instruction &instruction) const {
    const KnownBits left = of(instruction.getOperand(0));
    const KnownBits right = of(instruction.getOperand(1));
    if (instruction.isShift() &&
        (right.getMinValue().uge(left.getBitWidth()) ||
         (!right.isConstant() && left.getBitWidth() > maxWidthForVaryingShift))) {
        return assume(&instruction);
    }
    switch (instruction.getOpcode()) {
    case Instruction::And: return left & right;
    case Instruction::Or: return left | right;
    case Instruction::Xor: return left ^ right;
    case Instruction::Add: return KnownBits::computeForAddSub(true, false, false, left, right);
    case Instruction::Sub: return KnownBits::computeForAddSub(false, false, false, left, right);
    case Instruction::Mul: return KnownBits::mul(left, right);
    case Instruction::UDiv: return KnownBits::udiv(left, right);
    case Instruction::URem: return KnownBits::urem(left, right);
    case Instruction::Shl: return KnownBits::shl(left, right);
    case Instruction::LShr: return KnownBits::lshr(left, right);
    case Instruction::AShr: return KnownBits::ashr(left, right);
    case Instruction::ICmp: return compare(cast<ICmpInst>(instruction), left, right);
    default: return assume(&instruction); // LLVM's signed division assumes that it cannot wrap
    }
}

KnownBits KnownBitsAnalysis::transfer(const Instruction &instruction) const {
    KnownBits result = assume(&instruction);
    if (!instruction.getType()->isIntegerTy() || instruction.getNumOperands() == 0) return result;
    const unsigned width = result.getBitWidth();
    const KnownBits first = of(instruction.getOperand(0));
    if (isa<ZExtInst, TruncInst>(instruction)) return first.zextOrTrunc(width);
    if (isa<SExtInst>(instruction)) return first.sext(width);
    if (isa<SelectInst>(instruction)) {
        if (first.isConstant()) return of(instruction.getOperand(first.isZero() ? 2 : 1));
        return of(instruction.getOperand(1)).intersectWith(of(instruction.getOperand(2)));
    }
    if (isa<BinaryOperator, ICmpInst>(instruction)) {
        const KnownBits combined = combine(instruction);
        // A constant in place of 0 / x would lose the fault of a zero divisor.
        const bool hidesFault = instruction.isIntDivRem() && !combined.hasConflict() &&
                                combined.isConstant() && !of(instruction.getOperand(1)).isNonZero();
        if (!combined.hasConflict() && !hidesFault) result = combined;
    }
    return result;
}

void propagateConstants(Module &module) {
    KnownBitsAnalysis known(module);
    known.followReplacements();
    for (Function &function : module) {
        for (Argument &parameter : function.args()) replaceIfConstant(parameter, known);
        // Only uses are replaced: simplify decides whether the instruction itself may go.
        for (Instruction &instruction : instructions(function)) {
            replaceIfConstant(instruction, known);
            if (instruction.use_empty()) continue;
            if (Value *cheaper = cheaperValue(instruction, known))
                instruction.replaceAllUsesWith(cheaper);
        }
    }
}

} // namespace pcf
