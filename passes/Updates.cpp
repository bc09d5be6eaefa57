// There are three proofs. Sums, products and bitwise operations need only the low bits to be right.
// A truth must keep the value that absorbs all others. An extreme is followed through its choices.
#include "passes/Updates.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace pcf {
namespace {

constexpr unsigned maxProofDepth = 200;

// What values may be, given what the variable may be.
class RangeFinder {
public:
    RangeFinder(const RunningValues &values, std::optional<bool> known)
        : running(values), truth(known) {}

    ConstantRange of(const Value *value, unsigned depth = 0) {
        const unsigned width = value->getType()->getIntegerBitWidth();
        const auto [entry, isNew] = ranges.try_emplace(value, ConstantRange::getFull(width));
        if (!isNew || depth > maxProofDepth) return entry->second;
        const ConstantRange found = find(value, width, depth + 1);
        return ranges.find(value)->second = found;
    }

private:
    ConstantRange find(const Value *value, unsigned width, unsigned depth) {
        if (const auto *constant = dyn_cast<ConstantInt>(value)) return constant->getValue();
        if (isa<LoadInst>(value) && truth && running.contains(value))
            return APInt(width, *truth ? 1 : 0);
        const auto operand = [&](unsigned position) {
            return of(cast<User>(value)->getOperand(position), depth);
        };
        if (isa<TruncInst, ZExtInst, SExtInst>(value))
            return operand(0).castOp(cast<CastInst>(value)->getOpcode(), width);
        if (const auto *binary = dyn_cast<BinaryOperator>(value))
            return operand(0).binaryOp(binary->getOpcode(), operand(1));
        if (const auto *test = dyn_cast<ICmpInst>(value);
            test && test->getOperand(0)->getType()->isIntegerTy()) {
            if (operand(0).icmp(test->getPredicate(), operand(1))) return APInt(1, 1);
            if (operand(0).icmp(test->getInversePredicate(), operand(1))) return APInt(1, 0);
        }
        if (isa<SelectInst>(value)) {
            const ConstantRange condition = operand(0);
            if (!condition.isSingleElement()) return operand(1).unionWith(operand(2));
            return operand(condition.getLower().isOne() ? 1 : 2);
        }
        const auto *phi = dyn_cast<PHINode>(value);
        if (!phi) return ConstantRange::getFull(width);
        ConstantRange all = ConstantRange::getEmpty(width);
        for (const Value *incoming : phi->incoming_values())
            all = all.unionWith(of(incoming, depth));
        return all;
    }

    const RunningValues &running;
    std::optional<bool> truth;
    DenseMap<const Value *, ConstantRange> ranges;
};

class UpdateProver {
public:
    UpdateProver(const ReductionKind &reduction, const RunningValues &values, StraightCopy &studied)
        : kind(reduction), running(values), copy(studied), ranges(values, std::nullopt) {}

    bool proveUpdate(const Value *stored) {
        if (!hasAbsorber()) return require(stored) && proveRequired();
        return RangeFinder(running, absorber()).of(stored) ==
                   APInt(widthOf(stored), absorber() ? 1 : 0) &&
               RangeFinder(running, !absorber()).of(stored).getUnsignedMax().ule(1);
    }

    // A part is never further from the identity than the whole is.
    bool proveCondition(const Value *condition) {
        if (!running.contains(condition)) return true;
        if (hasAbsorber()) return RangeFinder(running, absorber()).of(condition) == APInt(1, 0);
        return isExtreme() && needsWin(condition, true) && proveRequired();
    }

private:
    // Each may assume that the others hold, so that loops are covered.
    bool proveRequired() {
        for (size_t next = 0; next < required.size(); next++) {
            if (!holds(*cast<Instruction>(required[next]))) return false;
        }
        return true;
    }

    [[nodiscard]] bool hasAbsorber() const {
        return kind.isLogical() ||
               (kind.bits == 1 && kind.combiner != Combiner::Add && kind.combiner != Combiner::Xor);
    }

    [[nodiscard]] bool absorber() const {
        return is_contained({Combiner::Either, Combiner::Or, Combiner::Greatest}, kind.combiner);
    }

    static unsigned widthOf(const Value *value) { return value->getType()->getIntegerBitWidth(); }

    [[nodiscard]] bool isExtreme() const {
        return kind.combiner == Combiner::Least || kind.combiner == Combiner::Greatest;
    }

    // It too must be proved an update.
    bool require(const Value *value) {
        required.insert(value);
        return running.contains(value) && widthOf(value) >= kind.bits;
    }

    bool holds(const Instruction &value) {
        if (isa<LoadInst>(value)) return true;
        if (isa<PHINode>(value))
            return all_of(value.operands(),
                          [&](const Value *incoming) { return require(incoming); });
        const Value *first = value.getOperand(0);
        if (isa<SelectInst>(value))
            return holdsChoice(first, value.getOperand(1), value.getOperand(2));
        if (isa<CastInst>(value)) return (!isExtreme() || keepsOrder(value)) && require(first);
        return !isExtreme() && holdsOperation(value);
    }

    // Sums, products and bitwise operations

    bool holdsOperation(const Instruction &value) {
        const Value *left = value.getOperand(0);
        const Value *right = value.getOperand(1);
        if (running.contains(right) && value.isCommutative()) std::swap(left, right);
        if (running.contains(right) || !require(left)) return false;
        switch (value.getOpcode()) {
        case Instruction::Add:
        case Instruction::Sub: return kind.combiner == Combiner::Add || kind.bits == 1;
        case Instruction::Mul: return kind.combiner == Combiner::Multiply;
        case Instruction::And: return kind.combiner == Combiner::And;
        case Instruction::Or: return kind.combiner == Combiner::Or;
        case Instruction::Xor: return kind.combiner == Combiner::Xor || kind.bits == 1;
        case Instruction::ICmp: // a conversion to bool, where that is the lowest bit
            return kind.bits == 1 && cast<ICmpInst>(value).getPredicate() == CmpInst::ICMP_NE &&
                   match(right, m_Zero()) && ranges.of(left).abs().getUnsignedMax().ule(1);
        default: return false;
        }
    }

    // Extremes. Each update is the element's number, however wide it is.

    [[nodiscard]] bool keepsOrder(const Instruction &conversion) const {
        if (isa<ZExtInst>(conversion)) return !kind.isSigned;
        return isa<TruncInst>(conversion) || kind.isSigned ||
               widthOf(conversion.getOperand(0)) > kind.bits;
    }

    bool holdsChoice(const Value *condition, const Value *ifTrue, const Value *ifFalse,
                     unsigned depth = 0) {
        if (!running.contains(condition)) return require(ifTrue) && require(ifFalse);
        if (!isExtreme() || depth > maxProofDepth) return false;
        const auto under = [&](const Value *inner) {
            return holdsChoice(inner, ifTrue, ifFalse, depth + 1);
        };
        const Value *left = nullptr;
        const Value *right = nullptr;
        if (match(condition, m_Not(m_Value(left))))
            return holdsChoice(left, ifFalse, ifTrue, depth + 1);
        if (const Value *flag = flagTestedBy(condition)) return under(flag);
        const bool isBoth = match(condition, m_LogicalAnd(m_Value(left), m_Value(right)));
        if (isBoth || match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
            if (running.contains(right)) std::swap(left, right);
            return !running.contains(right) && require(isBoth ? ifFalse : ifTrue) && under(left);
        }
        const std::optional<Contest> contest = contestIn(condition);
        if (!contest) return false;
        if (!contest->winsIf) std::swap(ifTrue, ifFalse);
        return fitsIfItWins(*contest) && isOld(ifFalse, contest->old) &&
               isWinner(ifTrue, contest->rival, contest->old);
    }

    // Whether a rival's win can only help the condition to that outcome.
    bool needsWin(const Value *condition, bool outcome, unsigned depth = 0) {
        if (!running.contains(condition)) return true;
        if (depth > maxProofDepth) return false;
        const Value *left = flagTestedBy(condition);
        const Value *right = nullptr;
        if (left) return needsWin(left, outcome, depth + 1);
        if (match(condition, m_Not(m_Value(left)))) return needsWin(left, !outcome, depth + 1);
        if (match(condition, m_LogicalOp(m_Value(left), m_Value(right))))
            return needsWin(left, outcome, depth + 1) && needsWin(right, outcome, depth + 1);
        const std::optional<Contest> contest = contestIn(condition);
        return contest && contest->winsIf == outcome;
    }

    // The bit that has been widened, and that `condition` gets back.
    static const Value *flagTestedBy(const Value *condition) {
        const Value *flag = nullptr;
        if (!match(condition, m_Trunc(m_Value(flag))) &&
            !match(condition, m_SpecificICmp(CmpInst::ICMP_NE, m_Value(flag), m_Zero())))
            return nullptr;
        while (isa<ZExtInst>(flag)) flag = cast<ZExtInst>(flag)->getOperand(0);
        return widthOf(flag) == 1 ? flag : nullptr;
    }

    struct Contest {
        const Value *rival, *old;
        bool winsIf; // the rival does, if the comparison gives this
        bool isSigned;
    };

    std::optional<Contest> contestIn(const Value *condition) {
        const auto *test = dyn_cast<ICmpInst>(condition);
        if (!test || !test->isRelational()) return std::nullopt;
        const bool isSwapped = running.contains(test->getOperand(0));
        const Value *rival = test->getOperand(isSwapped ? 1 : 0);
        const Value *old = test->getOperand(isSwapped ? 0 : 1);
        const bool hasOwnOrder =
            test->isSigned() ? kind.isSigned || widthOf(old) > kind.bits : !kind.isSigned;
        if (running.contains(rival) || !hasOwnOrder || !require(old)) return std::nullopt;
        const CmpInst::Predicate order =
            isSwapped ? test->getSwappedPredicate() : test->getPredicate();
        const bool isLess = ICmpInst::isLT(order) || ICmpInst::isLE(order);
        return Contest{rival, old, isLess == (kind.combiner == Combiner::Least), test->isSigned()};
    }

    bool fitsIfItWins(const Contest &contest) {
        if (widthOf(contest.rival) == kind.bits) return true;
        const ConstantRange all = numbersIn(contest.rival);
        const ConstantRange rivals = ranges.of(contest.rival);
        if (kind.combiner == Combiner::Least)
            return rivals.icmp(contest.isSigned ? CmpInst::ICMP_SGE : CmpInst::ICMP_UGE,
                               all.getLower());
        return rivals.icmp(contest.isSigned ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE,
                           all.getUpper() - 1);
    }

    // Those of the element's type, at the width of `value`.
    [[nodiscard]] ConstantRange numbersIn(const Value *value) const {
        ConstantRange all = ConstantRange::getFull(kind.bits);
        if (widthOf(value) <= kind.bits) return all;
        return kind.isSigned ? all.signExtend(widthOf(value)) : all.zeroExtend(widthOf(value));
    }

    bool isOld(const Value *value, const Value *old) {
        return require(value) &&
               (isSame(value, old) || (isa<LoadInst>(uncast(value)) && isa<LoadInst>(uncast(old))));
    }

    // Other conditions may yet keep the old value.
    bool isWinner(const Value *value, const Value *rival, const Value *old) {
        if (!running.contains(value))
            return copy.numberOf(value) == copy.numberOf(rival) ||
                   (isSame(value, rival) && numbersIn(value).contains(ranges.of(value)));
        const auto *choice = dyn_cast<SelectInst>(value);
        if (!choice || running.contains(choice->getCondition())) return isOld(value, old);
        return isWinner(choice->getTrueValue(), rival, old) &&
               isWinner(choice->getFalseValue(), rival, old);
    }

    // Without the conversions that leave the element's bits alone.
    [[nodiscard]] const Value *uncast(const Value *value) const {
        while (isa<TruncInst, ZExtInst, SExtInst>(value) &&
               widthOf(cast<User>(value)->getOperand(0)) >= kind.bits)
            value = cast<User>(value)->getOperand(0);
        return value;
    }

    // In the element's bits.
    bool isSame(const Value *one, const Value *other) {
        if (widthOf(one) < kind.bits || widthOf(other) < kind.bits) return false;
        one = uncast(one);
        other = uncast(other);
        if (isa<ConstantInt>(one) && isa<ConstantInt>(other))
            return cast<ConstantInt>(one)->getValue().trunc(kind.bits) ==
                   cast<ConstantInt>(other)->getValue().trunc(kind.bits);
        if (isa<ZExtInst, SExtInst>(one) && one->getValueID() == other->getValueID()) {
            one = cast<User>(one)->getOperand(0);
            other = cast<User>(other)->getOperand(0);
        }
        return copy.numberOf(one) == copy.numberOf(other);
    }

    const ReductionKind &kind;
    const RunningValues &running;
    StraightCopy &copy;
    RangeFinder ranges;
    SetVector<const Value *> required;
};

} // namespace

bool isUpdate(const Value *stored, const ReductionKind &kind, const RunningValues &running,
              StraightCopy &copy) {
    return UpdateProver(kind, running, copy).proveUpdate(stored);
}

bool holdsInEveryPart(const Value *condition, const ReductionKind &kind,
                      const RunningValues &running, StraightCopy &copy) {
    return UpdateProver(kind, running, copy).proveCondition(condition);
}

} // namespace pcf
