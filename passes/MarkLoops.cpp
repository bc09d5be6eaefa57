// mark-loops: gives each loop a single header, and starts it with a call to pcf.loop that records
// where the loop statement lies. Each pcf_bound takes the result of its own loop's call, so no
// later inlining or threading can tie it to another loop. The call also keeps the header from
// being folded into that of a neighbour. Runs after lower-operations, and before
// promote-locals, while no block that a jump can reach has a phi.
#include "passes/Ir.h"
#include "passes/Passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace pcf {
namespace {

struct Span {
    const DILocation *first = nullptr;
    const DILocation *last = nullptr;
};

// Clang puts the span of a loop statement on the branches that repeat it.
Span statementRepeatedBy(const Instruction &branch) {
    Span span;
    const MDNode *properties = branch.getMetadata(LLVMContext::MD_loop);
    if (!properties) return span;
    for (const MDOperand &property : properties->operands()) {
        const auto *location = dyn_cast<DILocation>(property);
        if (!location) continue;
        if (!span.first) span.first = location;
        span.last = location;
    }
    return span;
}

Span spanOf(const Loop &loop) {
    Span byGoto;
    for (const BasicBlock *block : loop.blocks()) {
        const Instruction &branch = *block->getTerminator();
        const bool repeats = is_contained(successors(block), loop.getHeader());
        if (const Span span = statementRepeatedBy(branch); span.first && repeats) return span;
        const DILocation *location = branch.getDebugLoc();
        if (!byGoto.first) byGoto.first = location;
        if (location && (!byGoto.last || byGoto.last->getLine() < location->getLine())) {
            byGoto.last = location;
        }
    }
    return byGoto;
}

bool namesLoopAt(const Instruction &bound, const DILocation *start) {
    const auto *line = dyn_cast<ConstantInt>(bound.getOperand(1));
    const auto *column = dyn_cast<ConstantInt>(bound.getOperand(2));
    return start && line && column && line->equalsInt(start->getLine()) &&
           column->equalsInt(start->getColumn());
}

using Blocks = SmallSetVector<BasicBlock *, 16>;

// The blocks on the cycles through `top` that use only `later` blocks.
Blocks cycleThrough(BasicBlock *top, const SmallPtrSetImpl<BasicBlock *> &later) {
    Blocks leadingBack;
    leadingBack.insert(top);
    for (size_t next = 0; next < leadingBack.size(); next++) {
        for (BasicBlock *from : predecessors(leadingBack[next])) {
            if (later.contains(from)) leadingBack.insert(from);
        }
    }
    Blocks cycle;
    cycle.insert(top);
    for (size_t next = 0; next < cycle.size(); next++) {
        for (BasicBlock *to : successors(cycle[next])) {
            if (leadingBack.contains(to)) cycle.insert(to);
        }
    }
    return cycle;
}

// Sends each jump into the middle of a cycle through a new header, with a local that says where it
// was going. Edges within the cycle stay direct, so paths that came in at different places meet in
// the first iteration. LLVM's FixIrreducible would keep them an iteration apart.
void enterOnlyAtTop(const Blocks &cycle) {
    BasicBlock *top = cycle.front();
    const auto isOutside = [&](BasicBlock *from) { return !cycle.contains(from); };
    SmallVector<BasicBlock *> middles;
    copy_if(drop_begin(cycle), std::back_inserter(middles),
            [&](BasicBlock *block) { return any_of(predecessors(block), isOutside); });
    if (middles.empty()) return;

    const auto newBlock = [&](const char *name) {
        return BasicBlock::Create(top->getContext(), name, top->getParent(), top);
    };
    IRBuilder<> builder(&top->getParent()->getEntryBlock().front());
    Value *wayIn = builder.CreateAlloca(builder.getInt32Ty(), nullptr, "way_in");
    BasicBlock *header = newBlock("dispatch");
    top->replaceUsesWithIf(header, [](const Use &) { return true; }); // but not in phis
    builder.SetInsertPoint(header);
    builder.SetCurrentDebugLocation(top->getTerminator()->getDebugLoc());
    Value *chosen = builder.CreateLoad(builder.getInt32Ty(), wayIn);
    builder.CreateStore(builder.getInt32(0), wayIn);
    for (auto [index, middle] : enumerate(middles)) {
        Value *number = builder.getInt32(index + 1);
        BasicBlock *door = newBlock("enter");
        middle->replaceUsesWithIf(door, [&](const Use &edge) {
            return isOutside(cast<Instruction>(edge.getUser())->getParent());
        });
        BasicBlock *next = newBlock("dispatch");
        builder.CreateCondBr(builder.CreateICmpEQ(chosen, number), middle, next);
        builder.SetInsertPoint(door);
        builder.CreateStore(number, wayIn);
        builder.CreateBr(header);
        builder.SetInsertPoint(next);
    }
    builder.CreateBr(top);
}

// A cycle's top is its first block in the source, so outer cycles come before those within them.
void giveCyclesOneHeader(Function &function) {
    const SmallVector<BasicBlock *> blocks(make_pointer_range(function));
    SmallPtrSet<BasicBlock *, 32> later(blocks.begin(), blocks.end());
    for (BasicBlock *top : blocks) {
        later.erase(top);
        enterOnlyAtTop(cycleThrough(top, later));
    }
}

void markHeader(const Loop &loop) {
    const Span span = spanOf(loop);
    IntegerType *word = llvm::Type::getInt32Ty(loop.getHeader()->getContext());
    callPrimitive(Primitive::Loop,
                  {ConstantInt::get(word, span.last ? span.last->getLine() : 0),
                   ConstantInt::get(word, span.last ? span.last->getColumn() : 0)},
                  loop.getHeader()->getFirstNonPHI())
        ->setDebugLoc(span.first);
}

bool isSamePlace(const DILocation *a, const DILocation *b) {
    return a && b && a->getLine() == b->getLine() && a->getColumn() == b->getColumn();
}

// All that a macro gives has one place. So that what follows a loop there can be told from its
// body, a place's discriminator counts the loops that have ended; a marker's is that of its end.
void countLoopsInMacros(Function &function, const LoopInfo &loops) {
    DenseMap<const Loop *, size_t> blocksSeen;
    const DILocation *macro = nullptr; // the place of the last such loop
    unsigned ended = 0;
    const auto number = [&](Instruction &instruction) {
        if (isSamePlace(instruction.getDebugLoc(), macro))
            instruction.setDebugLoc(instruction.getDebugLoc()->cloneWithDiscriminator(ended));
    };
    for (BasicBlock &block : function) {
        for_each(block, number);
        for (const Loop *loop = loops.getLoopFor(&block); loop; loop = loop->getParentLoop()) {
            if (++blocksSeen[loop] < loop->getNumBlocks()) continue;
            const Span span = spanOf(*loop);
            if (!isSamePlace(span.first, span.last)) continue;
            Instruction &marker = *loop->getHeader()->getFirstNonPHI();
            number(marker);
            macro = marker.getDebugLoc();
            ended++;
        }
    }
}

} // namespace

void markLoops(Function &function) {
    giveCyclesOneHeader(function);
    const LoopInfo loops{DominatorTree(function)};
    for (const Loop *loop : loops.getLoopsInPreorder()) markHeader(*loop);
    countLoopsInMacros(function, loops);

    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        instruction.setMetadata(LLVMContext::MD_loop, nullptr);
        if (primitiveOf(&instruction) != Primitive::SourceBound) continue;
        const Loop *loop = loops.getLoopFor(instruction.getParent());
        while (loop &&
               !namesLoopAt(instruction, loop->getHeader()->getFirstNonPHI()->getDebugLoc())) {
            loop = loop->getParentLoop();
        }
        Value *marker = Constant::getNullValue(instruction.getOperand(1)->getType());
        if (loop) marker = loop->getHeader()->getFirstNonPHI();
        callPrimitive(Primitive::Bound, {instruction.getOperand(0), marker}, &instruction);
        instruction.eraseFromParent();
    }
}

} // namespace pcf
