#include "passes/StraightCopy.h"

#include "passes/Ir.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace pcf {
namespace {

// It changes no memory, and gives the same result on the same memory. It may fault or fail.
bool isReadingStep(const Instruction &instruction) {
    return onlyComputes(instruction) || isStep(&instruction) ||
           is_contained({Primitive::Assert, Primitive::SourceBound, Primitive::Extent,
                         Primitive::Span, Primitive::Room, Primitive::Most, Primitive::Check,
                         Primitive::RequirePublic, Primitive::Circuit, Primitive::Print,
                         Primitive::Hosted},
                        primitiveOf(&instruction));
}

bool staysInFrame(const Instruction &instruction) {
    if (isa<StoreInst>(instruction)) return isa<AllocaInst>(baseOf(instruction.getOperand(1)));
    if (isa<MemIntrinsic>(instruction)) return isa<AllocaInst>(baseOf(instruction.getOperand(0)));
    return isa<AllocaInst, IntrinsicInst>(instruction) || instruction.isTerminator();
}

bool isOnlyJump(const BasicBlock &block) {
    return !block.isEntryBlock() && block.getFirstNonPHI() == block.getTerminator() &&
           block.getSingleSuccessor();
}

Value *choiceOf(IRBuilder<> &builder, Value *condition, Value *ifTrue, Value *ifFalse) {
    return ifTrue == ifFalse ? ifTrue : builder.CreateSelect(condition, ifTrue, ifFalse);
}

Value *conditionFor(IRBuilder<> &builder, const BranchInst &branch, const BasicBlock *target) {
    if (all_equal(successors(&branch))) return builder.getInt1(branch.getSuccessor(0) == target);
    return branch.getSuccessor(0) == target ? branch.getCondition()
                                            : builder.CreateNot(branch.getCondition());
}

} // namespace

bool StraightCopy::onlyReads(const Function &callee) {
    if (const auto known = readers.find(&callee); known != readers.end()) return known->second;
    SetVector<const Function *> reached;
    reached.insert(&callee);
    for (size_t next = 0; next < reached.size(); next++) {
        if (reached[next]->isDeclaration()) return readers[&callee] = false;
        for (const Instruction &instruction : instructions(*reached[next])) {
            if (isReadingStep(instruction) || staysInFrame(instruction)) continue;
            const auto *call = dyn_cast<CallInst>(&instruction);
            if (!call || !call->getCalledFunction()) return readers[&callee] = false;
            reached.insert(call->getCalledFunction());
        }
    }
    return readers[&callee] = true;
}

bool StraightCopy::onlyReads(const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return isReadingStep(instruction) ||
           (call && call->getCalledFunction() && onlyReads(*call->getCalledFunction()));
}

// A store that is not to happen puts back what was there.
void StraightCopy::moveUnder(Value *condition, BasicBlock &block, Instruction &place) {
    for (Instruction &instruction : make_early_inc_range(drop_end(block))) {
        instruction.moveBefore(&place);
        if (checkedOperand(instruction) || isa<StoreInst, CallInst>(instruction))
            guarded[&instruction].emplace_back(condition);
        if (auto *store = dyn_cast<StoreInst>(&instruction)) {
            IRBuilder<> builder(store);
            Value *old = builder.CreateLoad(getLoadStoreType(store), store->getPointerOperand());
            guarded[cast<Instruction>(old)] = Guards(guarded[store]);
            store->setOperand(0, builder.CreateSelect(condition, store->getValueOperand(), old));
        }
    }
}

// Moves the block into its only predecessor, if it rejoins the way that bypasses it. That
// undoes an `if`, each arm of an `else`, and each operand of && and ||.
bool StraightCopy::absorb(BasicBlock &block) {
    BasicBlock *head = block.getSinglePredecessor();
    if (!head || head == &block) return false;
    FoldSingleEntryPHINodes(&block);
    if (head->getSingleSuccessor()) return MergeBlockIntoPredecessor(&block);
    auto *entry = dyn_cast<BranchInst>(head->getTerminator());
    const auto *exit = dyn_cast<BranchInst>(block.getTerminator());
    if (!entry || !exit) return false;
    BasicBlock *other = entry->getSuccessor(entry->getSuccessor(0) == &block ? 1 : 0);
    if (!is_contained(successors(&block), other) &&
        (!block.getSingleSuccessor() || block.getSingleSuccessor() != other->getSingleSuccessor()))
        return false;
    SmallVector<BasicBlock *, 2> onward(successors(&block));
    erase(onward, other);
    if (any_of(drop_end(block), [&](const Instruction &instruction) {
            return !isa<StoreInst>(instruction) && !onlyReads(instruction);
        }))
        return false;

    IRBuilder<> builder(entry);
    Value *isEntered = conditionFor(builder, *entry, &block);
    moveUnder(isEntered, block, *entry);
    for (PHINode &phi : other->phis()) {
        while (phi.getBasicBlockIndex(&block) >= 0) {
            Value *inner = phi.removeIncomingValue(&block, false);
            phi.setIncomingValueForBlock(
                head, choiceOf(builder, isEntered, inner, phi.getIncomingValueForBlock(head)));
        }
    }
    if (onward.empty()) {
        builder.CreateBr(other);
    } else {
        onward.front()->replacePhiUsesWith(&block, head);
        builder.CreateCondBr(
            exit->isConditional()
                ? builder.CreateLogicalAnd(isEntered, conditionFor(builder, *exit, onward.front()))
                : isEntered,
            onward.front(), other);
    }
    entry->eraseFromParent();
    block.eraseFromParent();
    return true;
}

void StraightCopy::straighten() {
    for (bool changed = true; changed;) {
        changed = false;
        for (BasicBlock *block : SmallVector<BasicBlock *>(post_order(&function)))
            changed |= absorb(*block) ||
                       (isOnlyJump(*block) && TryToSimplifyUncondBranchFromEmptyBlock(block));
    }
}

// What reads memory equals only what does so in the same block, with no write in between.
void StraightCopy::numberBlock(const BasicBlock &block) {
    const Value *memory = &block;
    for (const Instruction &instruction : block) {
        if (isa<PHINode>(instruction)) continue;
        if (!onlyReads(instruction)) {
            memory = &instruction;
            continue;
        }
        const bool reads = isa<LoadInst, CallInst>(instruction) && !isStep(&instruction);
        std::vector<const void *> parts{instruction.getOpcodeName(), reads ? memory : nullptr};
        for (const Value *operand : instruction.operands())
            parts.push_back(numbers.contains(operand) ? numbers[operand] : operand);
        SmallVector<const Instruction *, 1> &alike = expressions[parts];
        const auto *same = find_if(alike, [&](const Instruction *earlier) {
            return earlier->isSameOperationAs(&instruction);
        });
        if (same == alike.end())
            alike.push_back(&instruction);
        else
            numbers[&instruction] = *same;
    }
}

const Value *StraightCopy::numberOf(const Value *value) {
    if (expressions.empty()) {
        for (const BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
            numberBlock(*block);
    }
    return numbers.contains(value) ? numbers[value] : value;
}

} // namespace pcf
