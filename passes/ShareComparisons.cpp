// share-comparisons: a minimum or maximum is the same whichever way a tie goes, so it can use any
// ordering of its two values. This picks one that is already paid for: an earlier comparison of the
// same pair, or against zero the sign bit. Runs after convert-ifs and simplify.
#include "passes/Ir.h"
#include "passes/Passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace pcf {
namespace {

// C compares narrow values as ints, but may choose between the values themselves.
bool standsFor(const Value *compared, const Value *arm) {
    if (isa<ZExtInst, SExtInst>(compared) && cast<CastInst>(compared)->getOperand(0) == arm)
        return true;
    const auto isZero = [](const Value *value) {
        return isa<ConstantInt>(value) && cast<ConstantInt>(value)->isZero();
    };
    return compared == arm || (isZero(compared) && isZero(arm));
}

// The operands of an ordering: the one that is less if it holds, then the other.
std::pair<Value *, Value *> ascending(const ICmpInst &ordering) {
    const bool isLess =
        ICmpInst::isLT(ordering.getPredicate()) || ICmpInst::isLE(ordering.getPredicate());
    return {ordering.getOperand(isLess ? 0 : 1), ordering.getOperand(isLess ? 1 : 0)};
}

ICmpInst *cheaperOrdering(ICmpInst &ordering) {
    const auto [low, high] = ascending(ordering);
    Value *varying = isa<Constant>(low) ? high : low;
    Constant *zero = Constant::getNullValue(low->getType());
    if (isa<Constant>(varying)) return nullptr;
    if (ordering.isSigned() && (low == zero || high == zero)) {
        return cast<ICmpInst>(IRBuilder<>(&ordering).CreateICmpSLT(varying, zero));
    }
    ICmpInst *earliest = &ordering;
    for (User *user : varying->users()) {
        auto *other = dyn_cast<ICmpInst>(user);
        if (other && other->isRelational() && other->isSigned() == ordering.isSigned() &&
            (ascending(*other) == std::pair(low, high) ||
             ascending(*other) == std::pair(high, low)) &&
            other->getParent() == ordering.getParent() && other->comesBefore(earliest)) {
            earliest = other;
        }
    }
    return earliest;
}

} // namespace

bool shareComparisons(Function &function) {
    bool changed = false;
    for (Instruction &instruction : instructions(function)) {
        auto *select = dyn_cast<SelectInst>(&instruction);
        auto *ordering = select ? dyn_cast<ICmpInst>(select->getCondition()) : nullptr;
        if (!ordering || !ordering->isRelational()) continue;
        const auto [low, high] = ascending(*ordering);
        const Value *ifTrue = select->getTrueValue();
        const Value *ifFalse = select->getFalseValue();
        const bool isExtreme = (standsFor(low, ifTrue) && standsFor(high, ifFalse)) ||
                               (standsFor(high, ifTrue) && standsFor(low, ifFalse));
        ICmpInst *cheaper = isExtreme ? cheaperOrdering(*ordering) : nullptr;
        if (!cheaper) continue;
        select->setCondition(cheaper);
        if (ascending(*cheaper).first != low) select->swapValues();
        changed = true;
    }
    return changed;
}

} // namespace pcf
