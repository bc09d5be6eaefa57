// Where in doubt, a branch may end its loop: the interpreter stops a loop that makes no progress.
#include "passes/LoopTests.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace pcf {
namespace {

constexpr size_t maxFollowed = 128; // values, blocks or writes, for one question

bool mayWrite(const Instruction &instruction) {
    if (!isa<CallInst>(instruction)) return isa<StoreInst>(instruction);
    switch (primitiveOf(&instruction)) {
    case Primitive::None: return !onlyComputes(instruction);
    case Primitive::Format:
    case Primitive::Sort:
    case Primitive::Shuffle:
    case Primitive::Match:
    case Primitive::Gather:
    case Primitive::Random: return true;
    default: return false;
    }
}

// Null for a call, which may write anywhere.
const Value *addressWritten(const Instruction &write) {
    if (const auto *store = dyn_cast<StoreInst>(&write)) return store->getPointerOperand();
    const bool writesFirst =
        isa<MemIntrinsic>(write) ||
        is_contained({Primitive::Random, Primitive::Format}, primitiveOf(&write));
    return writesFirst ? write.getOperand(0) : nullptr;
}

bool isNewObject(const Value *base) {
    return isa<AllocaInst>(base) ||
           is_contained({Primitive::Malloc, Primitive::Realloc}, primitiveOf(base));
}

bool areDifferentObjects(const Value *left, const Value *right) {
    const auto isKnown = [](const Value *base) { return isNewObject(base) || isa<Constant>(base); };
    return left != right &&
           ((isKnown(left) && isKnown(right)) || (isNewObject(left) && isa<Argument>(right)) ||
            (isNewObject(right) && isa<Argument>(left)));
}

bool areDifferentFields(const LoadInst &load, const StoreInst &store) {
    const DataLayout &layout = load.getDataLayout();
    const std::optional<int64_t> distance =
        store.getPointerOperand()->getPointerOffsetFrom(load.getPointerOperand(), layout);
    const auto bytes = [&](const Value *value) {
        return static_cast<int64_t>(layout.getTypeStoreSize(value->getType()));
    };
    return distance && (*distance >= bytes(&load) || -*distance >= bytes(store.getValueOperand()));
}

} // namespace

LoopTests::LoopTests(const Loop &studied, const DominatorTree &tree, const Secrecy &analysis)
    : loop(studied), dominators(tree), secrecy(analysis) {
    for (const BasicBlock *block : loop.blocks()) {
        for (const Instruction &instruction : *block) {
            if (mayWrite(instruction)) writes.push_back(&instruction);
        }
    }
}

bool LoopTests::isPrecaution(const BranchInst &branch) const {
    const auto *comparison = dyn_cast<ICmpInst>(branch.getCondition());
    if (!comparison || !comparison->isEquality() || !isa<Constant>(comparison->getOperand(1)))
        return false;
    if (isa<ConstantPointerNull>(comparison->getOperand(1)) &&
        !mayBecomeNull(comparison->getOperand(0)))
        return true;
    return tagOf(branch, helperTag) && !testsCounter(branch);
}

bool LoopTests::testsCounter(const BranchInst &branch) const {
    const auto *comparison = dyn_cast<ICmpInst>(branch.getCondition());
    return comparison && any_of(comparison->operands(), [&](const Value *side) {
               while (isa<CastInst>(side) || match(side, m_Add(m_Value(), m_Constant())))
                   side = cast<User>(side)->getOperand(0);
               const auto *phi = dyn_cast<PHINode>(side);
               return phi && phi->getParent() == loop.getHeader();
           });
}

bool LoopTests::isInside(const Value *value) const {
    const auto *instruction = dyn_cast<Instruction>(value);
    return instruction && loop.contains(instruction);
}

bool LoopTests::mayChange(const BranchInst &branch) const {
    const Loop *own = secrecy.loopsOf(*branch.getFunction()).getLoopFor(branch.getParent());
    if (own->getParentLoop() != &loop) own = &loop;
    Values inputs;
    inputs.insert(branch.getCondition());
    for (size_t next = 0; next < inputs.size(); next++) {
        if (!isInside(inputs[next])) continue;
        const auto &input = *cast<Instruction>(inputs[next]);
        if (isa<ICmpInst>(input) && isa<ConstantPointerNull>(input.getOperand(1)) &&
            !mayBecomeNull(input.getOperand(0))) {
            continue;
        }
        const auto *phi = dyn_cast<PHINode>(&input);
        const auto *load = dyn_cast<LoadInst>(&input);
        if (!onlyComputes(input) || inputs.size() + input.getNumOperands() > maxFollowed ||
            (phi && !addChoosers(*phi, *own, inputs)) || (load && mayBeWritten(*load))) {
            return true;
        }
        inputs.insert(input.value_op_begin(), input.value_op_end());
    }
    return false;
}

// Adds the conditions that choose among the phi's values. False if the iteration does.
bool LoopTests::addChoosers(const PHINode &phi, const Loop &own, Values &inputs) const {
    if (phi.getParent() == loop.getHeader()) return false;
    const BasicBlock *top = dominators.getNode(phi.getParent())->getIDom()->getBlock();
    SmallSetVector<const BasicBlock *, 8> between(phi.block_begin(), phi.block_end());
    for (size_t next = 0; next < between.size(); next++) {
        const BasicBlock *block = between[next];
        if (between.size() > maxFollowed) return false;
        const auto &branch = *cast<BranchInst>(block->getTerminator());
        // Those who leave a loop have no say in what it goes on to count.
        const bool leaves =
            loop.isLoopExiting(block) || (own.contains(block) && own.isLoopExiting(block));
        if (branch.isConditional() && !leaves) inputs.insert(branch.getCondition());
        if (block != top) between.insert(pred_begin(block), pred_end(block));
    }
    return true;
}

// No step makes a pointer null, and nor does an allocation.
bool LoopTests::mayBecomeNull(const Value *pointer) const {
    Values bases;
    bases.insert(baseOf(pointer));
    if (!isInside(bases.front())) return false;
    for (size_t next = 0; next < bases.size(); next++) {
        if (isNewObject(bases[next]) || isa<GlobalVariable>(bases[next])) continue;
        if (!isInside(bases[next]) || !isa<PHINode, SelectInst>(bases[next]) ||
            bases.size() > maxFollowed) {
            return true;
        }
        const auto *phi = dyn_cast<PHINode>(bases[next]);
        for (const Use &choice : cast<User>(bases[next])->operands()) {
            const bool isFirst = phi && !loop.contains(phi->getIncomingBlock(choice));
            if (choice->getType()->isPointerTy() && !isFirst) bases.insert(baseOf(choice));
        }
    }
    return false;
}

bool LoopTests::mayBeWritten(const LoadInst &load) const {
    const Value *base = baseOf(load.getPointerOperand());
    const auto *global = dyn_cast<GlobalVariable>(base);
    if ((global && global->isConstant()) || secrecy.of(base).object != PCF_NONE) return false;
    return writes.size() > maxFollowed || any_of(writes, [&](const Instruction *write) {
               const Value *address = addressWritten(*write);
               const auto *store = dyn_cast<StoreInst>(write);
               return !address || !(areDifferentObjects(base, baseOf(address)) ||
                                    (store && areDifferentFields(load, *store)));
           });
}

void forEachLoop(Module &module, const Signature &signature, LoopVisitor visit) {
    const Secrecy secrecy(module, signature);
    for (Function &function : module) {
        if (function.isDeclaration()) continue;
        const DominatorTree &dominators = secrecy.dominatorsOf(function);
        for (const Loop *loop : secrecy.loopsOf(function).getLoopsInPreorder())
            visit(*loop, dominators, secrecy);
    }
}

} // namespace pcf
