// find-rotations: turns `x << k | x >> (w - k)` and its masked forms into one rotation, which for a
// secret k costs half as much as the two shifts. The shifts stay behind, unused, wherever a count
// could be too large, so the program faults as it did. A secret count that is too large is no
// fault, so the rotation must also give what the machine's shifts would. Runs after simplify.
#include "passes/Ir.h"
#include "passes/Passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace pcf {
namespace {

Value *unwidened(Value *count) {
    while (isa<ZExtInst>(count)) count = cast<ZExtInst>(count)->getOperand(0);
    return count;
}

// The value of which `count` is the remainder modulo `width`, or null.
Value *reducedFrom(Value *count, unsigned width) {
    Value *source = nullptr;
    const bool isReduced =
        isPowerOf2_32(width) && (match(count, m_And(m_Value(source), m_SpecificInt(width - 1))) ||
                                 match(count, m_URem(m_Value(source), m_SpecificInt(width))));
    return isReduced ? unwidened(source) : nullptr;
}

// Whether shifting by `back` brings in just the bits that shifting by `count` pushes out. If it is
// reduced, both may be 0, and only an OR of the two copies gives the value back.
bool complements(Value *count, Value *back, unsigned width, bool joinedByOr) {
    count = unwidened(count);
    back = unwidened(back);
    const APInt *whole = nullptr;
    const APInt *part = nullptr;
    if (match(count, m_APInt(part)) && match(back, m_APInt(whole))) {
        return part->ult(width) && whole->ult(width) &&
               part->getZExtValue() + whole->getZExtValue() == width;
    }
    Value *reduced = reducedFrom(back, width);
    Value *subtracted = nullptr;
    if (!match(reduced ? reduced : back, m_Sub(m_APInt(whole), m_Value(subtracted)))) return false;
    if (!reduced) return *whole == width && unwidened(subtracted) == count;
    const bool wrapsEvenly = reduced->getType()->getIntegerBitWidth() >= Log2_32(width);
    return joinedByOr && wrapsEvenly && whole->urem(width) == 0 &&
           is_contained({count, reducedFrom(count, width)}, unwidened(subtracted));
}

// Whether the reference machine takes the counts of such shifts modulo their width.
bool wrapsCounts(unsigned width) {
    return width >= 32 && isPowerOf2_32(width);
}

// C rotates a narrow value as an int, and then cuts the result.
Value *rotationFor(Instruction &result) {
    const bool isNarrow = isa<TruncInst>(result);
    auto *joined = dyn_cast<BinaryOperator>(isNarrow ? result.getOperand(0) : &result);
    if (!joined ||
        !is_contained({Instruction::Or, Instruction::Xor, Instruction::Add}, joined->getOpcode())) {
        return nullptr;
    }
    Value *rotated = nullptr;
    Value *leftCount = nullptr;
    Instruction *right = nullptr;
    if (!match(joined, m_c_BinOp(m_Shl(m_Value(rotated), m_Value(leftCount)),
                                 m_CombineAnd(m_Shr(m_Deferred(rotated), m_Value()),
                                              m_Instruction(right))))) {
        return nullptr;
    }
    if (isNarrow ? !match(rotated, m_ZExt(m_Value(rotated))) : right->isArithmeticShift())
        return nullptr;
    if (rotated->getType() != result.getType()) return nullptr;

    const unsigned width = result.getType()->getIntegerBitWidth();
    const bool joinedByOr = joined->getOpcode() == Instruction::Or;
    Value *rightCount = right->getOperand(1);
    const bool isLeft = complements(leftCount, rightCount, width, joinedByOr);
    if (!isLeft && !complements(rightCount, leftCount, width, joinedByOr)) return nullptr;
    Value *count = isLeft ? leftCount : rightCount;
    Value *back = isLeft ? rightCount : leftCount;
    const bool isCountReduced = isa<Constant>(count) || reducedFrom(unwidened(count), width);
    const bool isBackReduced = isa<Constant>(back) || reducedFrom(unwidened(back), width);
    const unsigned shiftWidth = joined->getType()->getIntegerBitWidth();
    if (!isCountReduced || !isBackReduced) {
        if (!wrapsCounts(shiftWidth)) return nullptr;
        // Past a narrow width only one shift would wrap. At a full width both may give the value.
        if (isNarrow ? isBackReduced || !isPowerOf2_32(width) : !joinedByOr) return nullptr;
    }
    IRBuilder<> builder(&result);
    Value *rotation =
        builder.CreateIntrinsic(result.getType(), isLeft ? Intrinsic::fshl : Intrinsic::fshr,
                                {rotated, rotated, builder.CreateTrunc(count, result.getType())});
    if (!isNarrow || isCountReduced) return rotation;
    // As an int, a narrow value can be shifted right out, both ways at once.
    Value *places = builder.CreateAnd(count, shiftWidth - 1);
    Value *stays = builder.CreateICmpULE(places, ConstantInt::get(places->getType(), width));
    return builder.CreateSelect(stays, rotation, Constant::getNullValue(result.getType()));
}

} // namespace

void findRotations(Function &function) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        if (Value *rotation = rotationFor(instruction)) replaceAndErase(instruction, rotation);
    }
}

} // namespace pcf
