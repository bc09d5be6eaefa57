// remove-dead-gates: works backward from stores, branches and checks to the bits that they need,
// through loops and calls, and tags each instruction that has other bits too. The interpreter makes
// no gates for those, and skips an instruction with no needed bit.
//
// skip-printed-values: does the same for whole values only. That is enough to make printf free, so
// it runs when dead-gate removal is off.
//
// --sim ignores the tags while it traces, so that it still checks and prints everything; for that
// reason nothing is deleted or rewritten here. Runs last.
#include "passes/KnownBits.h"
#include "passes/Passes.h"
#include "passes/Secrecy.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pcf {
namespace {

APInt upToHighest(const APInt &bits) {
    return APInt::getLowBitsSet(bits.getBitWidth(), bits.getActiveBits());
}

APInt neededByShift(const Instruction &shift, const APInt &wanted) {
    const unsigned width = wanted.getBitWidth();
    const bool isLeft = shift.getOpcode() == Instruction::Shl;
    const auto *count = dyn_cast<ConstantInt>(shift.getOperand(1));
    if (!count || count->getValue().uge(width)) {
        return isLeft ? upToHighest(wanted) : APInt::getBitsSetFrom(width, wanted.countr_zero());
    }
    const auto distance = static_cast<unsigned>(count->getZExtValue());
    APInt needed = isLeft ? wanted.lshr(distance) : wanted.shl(distance);
    if (shift.getOpcode() == Instruction::AShr && wanted.countl_zero() < distance)
        needed.setSignBit();
    return needed;
}

// A known bit of one operand can decide the result alone. That bit must itself stay needed, so
// where both are known, the left operand is the one that is kept.
APInt neededByMask(const Use &use, const APInt &wanted, const KnownBitsAnalysis &known) {
    const auto *operation = cast<Instruction>(use.getUser());
    const auto deciding = [&](unsigned side) {
        const KnownBits bits = known.of(operation->getOperand(side));
        return operation->getOpcode() == Instruction::And ? bits.Zero : bits.One;
    };
    if (use.getOperandNo() == 1) return wanted & ~deciding(0);
    const bool isConstant = isa<Constant>(operation->getOperand(1));
    return wanted & ~(isConstant ? deciding(1) : deciding(1) & ~deciding(0));
}

// The bits of an operand that the wanted bits of its user's result depend on.
APInt neededBits(const Use &use, const APInt &wanted, const KnownBitsAnalysis &known) {
    const auto &user = *cast<Instruction>(use.getUser());
    const unsigned width = widthOf(use, user);
    APInt all = APInt::getAllOnes(width);
    if (use->getType()->isPointerTy()) return all;
    if (const auto *builtin = dyn_cast<IntrinsicInst>(&user)) {
        const bool isLeft = builtin->getIntrinsicID() == Intrinsic::fshl;
        if (!isLeft && builtin->getIntrinsicID() != Intrinsic::fshr) return all;
        const auto *count = dyn_cast<ConstantInt>(builtin->getArgOperand(2));
        if (!count) return all;
        return isLeft ? wanted.rotr(count->getValue()) : wanted.rotl(count->getValue());
    }
    if (user.isShift()) return use.getOperandNo() == 0 ? neededByShift(user, wanted) : all;
    switch (user.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul: return upToHighest(wanted);
    case Instruction::And:
    case Instruction::Or: return neededByMask(use, wanted, known);
    case Instruction::Xor:
    case Instruction::BitCast:
    case Instruction::PHI: return wanted;
    case Instruction::Select: return use.getOperandNo() == 0 ? all : wanted;
    case Instruction::Trunc:
    case Instruction::ZExt: return wanted.zextOrTrunc(width);
    case Instruction::SExt: {
        APInt needed = wanted.trunc(width);
        if (wanted.getActiveBits() > width) needed.setSignBit();
        return needed;
    }
    default: return all;
    }
}

class Demands {
public:
    // Without known bits, a value is either wholly needed or not at all.
    Demands(Module &analysed, const Secrecy &analysis, const KnownBitsAnalysis *bits)
        : module(analysed), secrecy(analysis), known(bits) {}

    void run() {
        for (Function &function : module) findTracingBlocks(function);
        for (const Function &function : module) {
            for (const Instruction &instruction : instructions(function)) seed(instruction);
        }
        while (!pending.empty()) {
            for (const Value *value : pending.takeVector()) propagate(*value);
        }
        for (Function &function : module) {
            for (Instruction &instruction : instructions(function)) tag(instruction);
            for (BasicBlock &block : function) {
                if (!secrecy.mayMerge(block)) continue;
                for (PHINode &phi : block.phis()) trimIncoming(phi);
            }
        }
    }

private:
    static constexpr unsigned maxChanges = 80; // a shift in a loop adds one bit each time round

    struct Demand {
        APInt bits;
        unsigned changes = 0;
    };

    void findTracingBlocks(Function &function) {
        for (const BasicBlock &block : function) {
            const auto *guard = dyn_cast<BranchInst>(block.getTerminator());
            if (!guard || guard->isUnconditional() ||
                primitiveOf(guard->getCondition()) != Primitive::Tracing) {
                continue;
            }
            SmallVector<BasicBlock *> guarded;
            secrecy.dominatorsOf(function).getDescendants(guard->getSuccessor(0), guarded);
            tracingBlocks.insert(guarded.begin(), guarded.end());
        }
    }

    [[nodiscard]] APInt demandOf(const Value *value) const {
        const auto found = demands.find(value);
        if (found != demands.end()) return found->second.bits;
        return APInt::getZero(widthOf(value->getType(), module.getDataLayout()));
    }

    void need(const Use &use, APInt bits) {
        const auto *user = cast<Instruction>(use.getUser());
        const auto *phi = dyn_cast<PHINode>(user);
        const BasicBlock *place = phi ? phi->getIncomingBlock(use) : user->getParent();
        if (!tracingBlocks.contains(place)) need(use.get(), std::move(bits));
    }

    void need(const Value *value, APInt bits) {
        if (!isa<Instruction, Argument>(value) || bits.isSubsetOf(demandOf(value))) return;
        bits |= demandOf(value);
        Demand &demand = demands[value];
        if (!known || ++demand.changes > maxChanges) bits.setAllBits();
        demand.bits = std::move(bits);
        pending.insert(value);
    }

    void needWhole(const Use &use) {
        need(use, APInt::getAllOnes(widthOf(use, *cast<Instruction>(use.getUser()))));
    }

    void seed(const Instruction &instruction) {
        if (onlyComputes(instruction)) {
            // Public work makes no gates, and a public fault must stop every mode.
            const bool isPublicCheck = instruction.use_empty() && checkedOperand(instruction) &&
                                       all_of(instruction.operands(), [&](const Use &use) {
                                           return secrecy.at(use).isPublic();
                                       });
            if (isPublicCheck || secrecy.of(&instruction).isPublic()) {
                need(&instruction, ~APInt::getZero(widthOf(&instruction, instruction)));
            }
            return;
        }
        if (primitiveOf(&instruction) == Primitive::Print ||
            (isa<ReturnInst>(instruction) && !hasUnknownCallers(*instruction.getFunction()))) {
            return;
        }
        const Function *callee = definedCallee(&instruction);
        for (const Use &use : drop_begin(instruction.operands(), callee ? callee->arg_size() : 0)) {
            if (isa<Instruction, Argument>(use)) needWhole(use);
        }
    }

    void propagate(const Value &value) {
        const APInt wanted = demandOf(&value);
        if (const auto *parameter = dyn_cast<Argument>(&value)) {
            for (const User *user : parameter->getParent()->users()) {
                if (definedCallee(user) != parameter->getParent()) continue;
                need(user->getOperandUse(parameter->getArgNo()), wanted);
            }
        } else if (const Function *callee = definedCallee(&value)) {
            for (const BasicBlock &block : *callee) {
                if (isa<ReturnInst>(block.getTerminator()))
                    need(block.getTerminator()->getOperandUse(0), wanted);
            }
        } else if (const auto &instruction = cast<Instruction>(value); onlyComputes(instruction)) {
            for (const Use &use : instruction.operands()) {
                if (!known) {
                    needWhole(use);
                } else if (!isa<Constant>(use)) {
                    need(use, neededBits(use, wanted, *known));
                }
            }
        }
    }

    static bool takesTag(const Value *value) {
        return isa<Instruction>(value) && onlyComputes(*cast<Instruction>(value)) &&
               !isa<PHINode>(value);
    }

    void tag(Instruction &instruction) const {
        if (!takesTag(&instruction)) return;
        const APInt bits = demandOf(&instruction);
        if (!bits.isAllOnes()) setTag(instruction, demandTag, bits);
    }

    // A block's parameter has no tag, so what it would multiplex in vain is dropped beforehand, by
    // a copy that has one.
    void trimIncoming(PHINode &phi) {
        const APInt wanted = demandOf(&phi);
        if (wanted.isAllOnes()) return;
        for (Use &incoming : phi.incoming_values()) {
            Value *value = incoming.get();
            if (secrecy.at(incoming).isPublic() ||
                (takesTag(value) && demandOf(value).isSubsetOf(wanted)))
                continue;
            Instruction *&copy = trimmed[{value, wanted}];
            if (!copy) {
                auto *source = dyn_cast<Instruction>(value);
                copy = new FreezeInst(value, value->getName() + ".trimmed",
                                      source ? *source->getInsertionPointAfterDef()
                                             : phi.getFunction()->getEntryBlock().begin());
                if (source) copy->setDebugLoc(source->getDebugLoc());
                setTag(*copy, demandTag, wanted);
            }
            incoming = copy;
        }
    }

    Module &module;
    const Secrecy &secrecy;
    const KnownBitsAnalysis *known;
    SmallPtrSet<const BasicBlock *, 8> tracingBlocks;
    DenseMap<const Value *, Demand> demands;
    SetVector<const Value *> pending;
    DenseMap<std::pair<const Value *, APInt>, Instruction *> trimmed;
};

// The analysis still holds afterwards: it takes a copy to be maybe secret, as only such are copied.
void tagDemands(Module &module, Diagnostics &diagnostics, const KnownBitsAnalysis *known) {
    auto secrecy = std::make_shared<const Secrecy>(module, diagnostics.signature());
    Demands(module, *secrecy, known).run();
    diagnostics.leaveSecrecy(std::move(secrecy));
}

} // namespace

void removeDeadGates(Module &module, Diagnostics &diagnostics) {
    const KnownBitsAnalysis known(module);
    tagDemands(module, diagnostics, &known);
}

void skipPrintedValues(Module &module, Diagnostics &diagnostics) {
    tagDemands(module, diagnostics, nullptr);
}

} // namespace pcf
