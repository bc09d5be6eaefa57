// order-blocks: priority-queue multiplexing. At a secret branch the interpreter queues both
// targets and always runs the earliest queued block, merging the paths that reach it. So the order
// of the blocks decides where paths merge, and this pass fixes it:
//
//   - every edge goes forward, except one for each loop, from its last block to its header;
//   - a loop is contiguous, and follows a block that ends in pcf.enter;
//   - a value leaves a loop only through a phi, where the iterations that left are multiplexed;
//   - the only return ends the last block.
//
// Runs after mark-tests, and no later pass may change the control flow.
#include "passes/Ir.h"
#include "passes/Passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <map>

using namespace llvm;

namespace pcf {
namespace {

// Clang gives a function one return, and no pass adds another.
bool returns(const BasicBlock &block) {
    return isa<ReturnInst>(block.getTerminator());
}

// The call that mark-loops left. Any after it in the header are of loops that no longer repeat.
CallInst *markerOf(const Loop &loop) {
    for (Instruction &instruction : *loop.getHeader()) {
        if (primitiveOf(&instruction) == Primitive::Loop) return cast<CallInst>(&instruction);
    }
    return nullptr;
}

void addPreheadersAndLatches(Function &function) {
    const DominatorTree dominators(function);
    std::vector<std::pair<BasicBlock *, SmallVector<BasicBlock *>>> headers;
    for (BasicBlock &block : function) {
        SmallVector<BasicBlock *> latches;
        copy_if(predecessors(&block), std::back_inserter(latches),
                [&](const BasicBlock *from) { return dominators.dominates(&block, from); });
        if (!latches.empty()) headers.emplace_back(&block, std::move(latches));
    }
    // Each split adds a block only on edges into its own header, so the lists stay true.
    for (const auto &[header, latches] : headers) {
        const SmallPtrSet<BasicBlock *, 4> repeating(latches.begin(), latches.end());
        SmallVector<BasicBlock *> entries;
        for (BasicBlock *from : predecessors(header)) {
            if (!repeating.contains(from)) entries.push_back(from);
        }
        SplitBlockPredecessors(header, entries, ".enter");
        if (latches.size() > 1 || !latches.front()->getSingleSuccessor()) {
            SplitBlockPredecessors(header, latches, ".repeat");
        }
    }
}

// Whether the instruction was written, or inlined, outside the marker's loop statement.
bool liesOutside(const Instruction &instruction, const CallInst &marker) {
    const DILocation *first = marker.getDebugLoc();
    const DILocation *place = instruction.getDebugLoc();
    if (!place || place->getLine() == 0 || isa<PHINode>(instruction)) return false;
    while (place && place->getInlinedAt() != first->getInlinedAt()) place = place->getInlinedAt();
    if (!place || place->getFile() != first->getFile()) return true;
    const auto operand = [&](unsigned index) {
        return cast<ConstantInt>(marker.getArgOperand(index))->getZExtValue();
    };
    using Position = std::tuple<uint64_t, uint64_t, unsigned>;
    const Position position(place->getLine(), place->getColumn(), place->getDiscriminator());
    return position < Position(first->getLine(), first->getColumn(), 0) ||
           position > Position(operand(0), operand(1), first->getDiscriminator());
}

class Orderer {
public:
    explicit Orderer(Function &ordered)
        : function(ordered), dominators(ordered), loops(dominators) {}

    void run(Diagnostics &diagnostics) {
        liftTags();
        for (Loop *loop : loops.getLoopsInPreorder()) adoptExitCode(*loop);
        passOutThroughPhis();
        arrange();
        for (const Loop *loop : loops.getLoopsInPreorder()) {
            if (loop->getLoopDepth() > PCF_MAX_LOOP_DEPTH) {
                diagnostics.refuse(*loop->getHeader()->getFirstNonPHI(),
                                   "loops are nested more than " +
                                       Twine(unsigned{PCF_MAX_LOOP_DEPTH}) +
                                       " deep; move the inner ones into a function");
                return;
            }
            for (auto [branch, tag] : liftedTags[loop]) addDepth(*branch, tag, *loop);
            announce(*loop);
        }
        for (Instruction &stale : make_early_inc_range(instructions(function))) {
            const Primitive primitive = primitiveOf(&stale);
            if (primitive == Primitive::Loop) {
                replaceAndErase(stale, Constant::getNullValue(stale.getType()));
            } else if (primitive == Primitive::Unwind &&
                       cast<Constant>(stale.getOperand(1))->isNullValue()) {
                stale.eraseFromParent();
            }
        }
    }

private:
    [[nodiscard]] bool isBackEdge(const BasicBlock *from, const BasicBlock *to) const {
        return loops.isLoopHeader(to) && loops.getLoopFor(to)->contains(from);
    }

    [[nodiscard]] Loop *loopEnteredFrom(const BasicBlock *block) const {
        const BasicBlock *next = block->getSingleSuccessor();
        return next && loops.isLoopHeader(next) && !isBackEdge(block, next) ? loops.getLoopFor(next)
                                                                            : nullptr;
    }

    // In `if (secret[i]) { use(i); break; }` the call cannot repeat, so it is no part of the
    // natural loop. Run after the loop, it would see a multiplexed `i`; kept inside, a public one.
    void adoptExitCode(Loop &loop) {
        const CallInst *marker = markerOf(loop);
        if (!marker || !marker->getDebugLoc()) return;
        DenseMap<const BasicBlock *, unsigned> otherSources;
        for (size_t next = 0; next < loop.getNumBlocks(); next++) {
            for (BasicBlock *block : successors(loop.getBlocks()[next])) {
                if (loops.getLoopFor(block) != loop.getParentLoop()) continue;
                const auto [sources, isNew] = otherSources.try_emplace(block);
                if (isNew) sources->second = pred_size(block);
                if (--sources->second == 0) adoptBlock(loop, *block, *marker);
            }
        }
    }

    void adoptBlock(Loop &loop, BasicBlock &block, const CallInst &marker) {
        if (Loop *inner = loopEnteredFrom(&block)) {
            const CallInst *innerMarker = markerOf(*inner);
            if (!innerMarker || liesOutside(*innerMarker, marker)) return;
            if (Loop *parent = loop.getParentLoop()) {
                parent->removeChildLoop(inner);
            } else {
                loops.removeLoop(find(loops, inner));
            }
            loop.addChildLoop(inner);
            for (BasicBlock *member : inner->blocks()) loop.addBlockEntry(member);
        } else {
            const bool endsOuter =
                returns(block) ||
                any_of(successors(&block), [&](BasicBlock *to) { return isBackEdge(&block, to); });
            const auto outside = find_if(block, [&](const Instruction &instruction) {
                return liesOutside(instruction, marker) ||
                       (endsOuter && instruction.isTerminator());
            });
            if (outside == block.getFirstNonPHIIt()) return;
            if (outside != block.end()) SplitBlock(&block, outside, &dominators, &loops);
        }
        loop.addBlockEntry(&block);
        loops.changeLoopFor(&block, &loop);
    }

    // In one call, since each call finds the exits of the enclosing loops anew.
    void passOutThroughPhis() {
        SmallVector<Instruction *> leaving;
        for (Instruction &instruction : instructions(function)) {
            const Loop *loop = loops.getLoopFor(instruction.getParent());
            if (loop && any_of(instruction.users(), [&](const User *user) {
                    return !loop->contains(cast<Instruction>(user));
                })) {
                leaving.push_back(&instruction);
            }
        }
        formLCSSAForInstructions(leaving, dominators, loops, nullptr);
    }

    // A topological sort that keeps to the order of the source where it can.
    void arrange() {
        for (BasicBlock &block : function) {
            const Loop *loop = loops.getLoopFor(&block);
            const bool isLast = returns(block) || (loop && loop->isLoopLatch(&block));
            const size_t position = priority.size();
            priority[&block] = isLast ? SIZE_MAX : position;
            unplacedSources[&block] = pred_size(&block);
        }
        placeRegion(nullptr, &function.getEntryBlock());
        for (BasicBlock *block : order) block->moveAfter(&function.back());
    }

    void placeRegion(const Loop *region, BasicBlock *first) {
        std::map<size_t, BasicBlock *> &queue = ready[region];
        for (queue[0] = first; !queue.empty();) {
            BasicBlock *block = queue.extract(queue.begin()).mapped();
            order.push_back(block);
            if (const Loop *inner = loopEnteredFrom(block)) {
                placeRegion(inner, inner->getHeader());
                continue;
            }
            for (BasicBlock *next : successors(block)) {
                if (--unplacedSources[next] != 0 || loops.isLoopHeader(next)) continue;
                ready[loops.getLoopFor(next)][priority[next]] = next;
            }
        }
    }

    // Adoption changes depths, so the tags of mark-tests come off, to be put back afterwards.
    void liftTags() {
        for (BasicBlock &block : function) {
            Instruction &branch = *block.getTerminator();
            for (const char *tag : {testsTag, guardsTag, exitsTag}) {
                const uint32_t depths = depthsIn(branch, tag);
                if (depths == 0) continue;
                branch.setMetadata(tag, nullptr);
                for (const Loop *loop = loops.getLoopFor(&block); loop;
                     loop = loop->getParentLoop()) {
                    const unsigned depth = loop->getLoopDepth();
                    if (depth <= PCF_MAX_LOOP_DEPTH && (depths >> (depth - 1) & 1) != 0)
                        liftedTags[loop].emplace_back(&branch, tag);
                }
            }
        }
    }

    void announce(const Loop &loop) const {
        ConstantInt *depth =
            ConstantInt::get(loop.getHeader()->getContext(), APInt(32, loop.getLoopDepth()));
        Instruction *enter =
            callPrimitive(Primitive::Enter, depth, loop.getLoopPredecessor()->getTerminator());
        Instruction *repeat = loop.getLoopLatch()->getTerminator();
        setTag(*repeat, repeatTag, depth->getValue());
        if (CallInst *marker = markerOf(loop)) {
            enter->setDebugLoc(marker->getDebugLoc());
            repeat->setDebugLoc(marker->getDebugLoc());
            for (CallInst *unwind : unwindsOf(loop, loops, *marker))
                unwind->setArgOperand(1, depth);
            replaceAndErase(*marker, depth);
        }
    }

    Function &function;
    DominatorTree dominators;
    LoopInfo loops;
    DenseMap<const Loop *, SmallVector<std::pair<Instruction *, const char *>>> liftedTags;
    DenseMap<const BasicBlock *, size_t> priority;
    DenseMap<const BasicBlock *, unsigned> unplacedSources;
    std::map<const Loop *, std::map<size_t, BasicBlock *>> ready; // by priority, for each region
    std::vector<BasicBlock *> order;
};

} // namespace

void orderBlocks(Function &function, Diagnostics &diagnostics) {
    EliminateUnreachableBlocks(function);
    addPreheadersAndLatches(function);
    Orderer(function).run(diagnostics);
}

} // namespace pcf
