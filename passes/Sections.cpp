#include "passes/Sections.h"

#include "passes/Ir.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

using namespace llvm;

namespace pcf {
namespace {

constexpr size_t minSectionBlocks = 256;

// The blocks at which sections may end, which are far apart. The last is the last that there can
// be.
SmallVector<BasicBlock *> endsOfSections(Function &function) {
    SmallVector<BasicBlock *> ends;
    BasicBlock *latest = nullptr;
    SmallPtrSet<const BasicBlock *, 32> inside; // since the last end
    size_t crossing = 0;                        // edges between those and the other blocks
    const auto count = [&](const BasicBlock *other) {
        crossing = inside.contains(other) ? crossing - 1 : crossing + 1;
    };
    for (BasicBlock &block : function) {
        for_each(predecessors(&block), count);
        if (crossing == 0) latest = &block;
        if (crossing == 0 && inside.size() >= minSectionBlocks) {
            ends.push_back(&block);
            inside.clear();
        }
        inside.insert(&block);
        for_each(successors(&block), count);
    }
    if (!ends.empty() && ends.back() != latest) ends.push_back(latest);
    return ends;
}

// Later code takes each value from a call at the section's end, which no pass may move or drop.
SmallVector<WeakVH> passOut(Function &section) {
    const auto isOutside = [&](const Use &use) {
        return cast<Instruction>(use.getUser())->getFunction() != &section;
    };
    SmallVector<Instruction *> needed;
    for (Instruction &instruction : instructions(section)) {
        if (any_of(instruction.uses(), isOutside)) needed.push_back(&instruction);
    }
    SmallVector<WeakVH> calls;
    for (Value *value : needed) {
        CallInst *call =
            CallInst::Create(FunctionType::get(value->getType(), value->getType(), false), &section,
                             value, "", section.back().back().getIterator());
        value->replaceUsesWithIf(call, isOutside);
        calls.emplace_back(call);
    }
    return calls;
}

void runOnSection(BasicBlock &first, BasicBlock &last, function_ref<void(Function &)> pass) {
    Function &function = *first.getParent();
    BasicBlock *before = first.getSinglePredecessor();
    BasicBlock *after = last.getSingleSuccessor();
    const DebugLoc place = last.back().getDebugLoc();
    before->back().setSuccessor(0, after);
    last.back().eraseFromParent();
    const WeakVH end = new UnreachableInst(function.getContext(), &last);

    Function *section = Function::Create(function.getFunctionType(), GlobalValue::InternalLinkage,
                                         "", function.getParent());
    section->setAttributes(function.getAttributes());
    // Each move would otherwise take every name from one function's table to the other's.
    for (BasicBlock &block : make_range(first.getIterator(), after->getIterator())) {
        block.setName("");
        for (Instruction &instruction : block) instruction.setName("");
    }
    section->splice(section->end(), &function, first.getIterator(), after->getIterator());
    const SmallVector<WeakVH> calls = passOut(*section);
    pass(*section);

    // These are gone if the end has turned out to be unreachable.
    for (Value *call : calls) {
        if (call) replaceAndErase(*cast<CallInst>(call), cast<CallInst>(call)->getArgOperand(0));
    }
    if (auto *stop = cast_or_null<Instruction>(end)) {
        BranchInst::Create(after, stop->getIterator())->setDebugLoc(place);
        stop->eraseFromParent();
    }
    before->back().setSuccessor(0, &section->getEntryBlock());
    function.splice(after->getIterator(), section);
    section->eraseFromParent();
}

} // namespace

void forEachSection(Function &function, function_ref<void(Function &)> pass) {
    BasicBlock *start = &function.getEntryBlock();
    for (BasicBlock *last : endsOfSections(function)) {
        BasicBlock *first = start->splitBasicBlock(start->getTerminator());
        start = last->splitBasicBlock(last->getTerminator());
        runOnSection(*first, *last, pass);
    }
}

} // namespace pcf
