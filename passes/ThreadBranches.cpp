// thread-branches: where the edge into a join already decides a branch that follows, gives that
// edge its own copy of the join. Clang merges the paths of `&&`, `||` and scope clean-ups before
// it branches; left so, `i < n && secret` would be one secret condition, and its loop would have no
// public exit. It therefore runs at every optimisation level, after promote-locals.
//
// For the same reason a path that sets a flag such as `found` leaves its loop without first joining
// the paths that go on, and a loop's only test is taken apart if it joins conditions with & or |.
#include "passes/Ir.h"
#include "passes/Passes.h"
#include "passes/Sections.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace pcf {
namespace {

constexpr unsigned maxLookAhead = 6; // blocks between the join and the branch
// A copy of an instruction may cost its gates twice, which only a loop's exit is worth.
constexpr unsigned maxCopiesForExit = 12;

bool isMarker(const Instruction &instruction) {
    return primitiveOf(&instruction) == Primitive::Loop;
}

// Follows one path, working out the values that are constant on it.
class PathWalk {
public:
    // Takes in the outcomes of the branches that lead to an edge.
    void recall(const BasicBlock *from, const BasicBlock *to) {
        for (unsigned step = 0; from && step < maxLookAhead; step++) {
            const auto *branch = dyn_cast<BranchInst>(from->getTerminator());
            if (branch && branch->isConditional())
                outcomes.emplace_back(branch->getCondition(), branch->getSuccessor(0) == to);
            to = from;
            from = from->getSinglePredecessor();
        }
    }

    // Returns false if the block cannot be copied.
    bool enter(BasicBlock &block, const BasicBlock *from, bool isHeader) {
        // A header's phis may read each other, and all read before any is written.
        SmallVector<std::pair<Constant *, Value *>> arriving;
        for (const PHINode &phi : block.phis()) {
            Value *value = phi.getIncomingValueForBlock(from);
            arriving.emplace_back(constantOf(value), earlierValueOf(value));
        }
        for (auto [phi, value] : zip(block.phis(), arriving))
            std::tie(constants[&phi], earlierValues[&phi]) = value;

        for (Instruction &instruction : make_range(block.getFirstNonPHIIt(), block.end())) {
            Constant *result = evaluate(instruction);
            constants[&instruction] = result;
            if (result || instruction.isTerminator() || (isHeader && isMarker(instruction)))
                continue;
            const auto *call = dyn_cast<CallInst>(&instruction);
            if (isa<ZExtInst, SExtInst, TruncInst>(instruction) ||
                primitiveOf(&instruction) == Primitive::Unwind ||
                (call && call->getIntrinsicID() == Intrinsic::stackrestore)) {
                continue;
            }
            if (primitiveOf(&instruction) == Primitive::Circuit) return false;
            if (!onlyComputes(instruction) && !isa<StoreInst>(instruction)) return false;
            if (++costlyCopies > maxCopiesForExit) return false;
        }
        return true;
    }

    [[nodiscard]] Constant *constantOf(Value *value) const {
        const auto found = constants.find(value);
        return found != constants.end() ? found->second : recalled(value);
    }

    // Where the path must go, or null if that is not known.
    [[nodiscard]] BasicBlock *takenAt(const BranchInst &branch) const {
        if (branch.isUnconditional()) return branch.getSuccessor(0);
        const auto *outcome = dyn_cast_or_null<ConstantInt>(constantOf(branch.getCondition()));
        return outcome ? branch.getSuccessor(outcome->isOne() ? 0 : 1) : nullptr;
    }

    [[nodiscard]] bool isFree() const { return costlyCopies == 0; }

    [[nodiscard]] Constant *evaluate(Instruction &instruction) const {
        SmallVector<Constant *> operands;
        for (Value *operand : instruction.operands()) operands.push_back(constantOf(operand));
        if (!is_contained(operands, nullptr)) return foldConstants(instruction, operands);
        const auto *comparison = dyn_cast<ICmpInst>(&instruction);
        return comparison ? implied(*comparison) : nullptr;
    }

private:
    // What a value was before the path began, or null if the path computes it.
    [[nodiscard]] Value *earlierValueOf(Value *value) const {
        return constants.contains(value) ? earlierValues.lookup(value) : value;
    }

    [[nodiscard]] Constant *recalled(Value *earlier) const {
        if (auto *constant = dyn_cast<Constant>(earlier)) return constant;
        for (const auto &[condition, outcome] : outcomes) {
            if (match(earlier, m_ZExtOrSelf(m_Specific(condition))))
                return ConstantInt::get(earlier->getType(), outcome ? 1 : 0);
        }
        return nullptr;
    }

    [[nodiscard]] Constant *implied(const ICmpInst &comparison) const {
        const Value *left = earlierValueOf(comparison.getOperand(0));
        const Value *right = earlierValueOf(comparison.getOperand(1));
        if (!left || !right) return nullptr;
        for (const auto &[condition, outcome] : outcomes) {
            if (const std::optional<bool> holds =
                    isImpliedCondition(condition, comparison.getPredicate(), left, right,
                                       comparison.getDataLayout(), outcome)) {
                return ConstantInt::getBool(comparison.getType(), *holds);
            }
        }
        return nullptr;
    }

    SmallVector<std::pair<const Value *, bool>> outcomes;
    DenseMap<const Value *, Constant *> constants; // has every instruction on the path
    DenseMap<const Value *, Value *> earlierValues;
    unsigned costlyCopies = 0;
};

// A block to copy, and the successor that the copy always takes, if there is one.
struct Step {
    BasicBlock *block;
    BasicBlock *taken;
};
using Steps = SmallVector<Step>;

// The join, if the edge into it decides a branch in this iteration. Later rounds copy the rest.
Steps stepsTowardBranch(BasicBlock *from, BasicBlock *block, const LoopInfo &loops) {
    PathWalk path;
    Steps steps;
    while (steps.size() < maxLookAhead && !loops.isLoopHeader(block)) {
        const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
        if (!branch || !path.enter(*block, from, false)) break;
        steps.push_back({block, path.takenAt(*branch)});
        if (branch->isConditional()) {
            const Loop *loop = loops.getLoopFor(block);
            if (steps.back().taken && (path.isFree() || (loop && loop->isLoopExiting(block))))
                return {steps.front()};
            break;
        }
        from = std::exchange(block, steps.back().taken);
    }
    return {};
}

// The whole way out, if the edge is sure to leave the loop at the tests that come next. A copy of
// a header must leave its loop, or it would be a second way round.
Steps stepsOutOfLoop(BasicBlock *from, BasicBlock *block, const LoopInfo &loops) {
    const Loop *loop = loops.getLoopFor(block);
    if (!loop || !loop->contains(from)) return {};
    PathWalk path;
    if (!isBounded(*loop)) path.recall(from, block);
    Steps steps;
    bool hasRepeated = false;
    while (steps.size() < maxLookAhead && loops.getLoopFor(block) == loop) {
        const bool isHeader = block == loop->getHeader();
        const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
        if (!branch || (isHeader && hasRepeated) || !path.enter(*block, from, isHeader)) break;
        hasRepeated |= isHeader;
        BasicBlock *next = path.takenAt(*branch);
        steps.push_back({block, next});
        if (next && !loop->contains(next)) return steps;
        if (!next) {
            // An open test is copied too, which a loop with a bound does not need.
            if (!loop->isLoopExiting(block) || isBounded(*loop)) break;
            next = branch->getSuccessor(loop->contains(branch->getSuccessor(0)) ? 0 : 1);
        }
        from = std::exchange(block, next);
    }
    return {};
}

// Folds at once, so that the copy never has the edge that it cannot take.
void foldCopy(BasicBlock &copy, BasicBlock *taken) {
    const PathWalk constants;
    for (Instruction &instruction : make_early_inc_range(copy)) {
        Constant *result = isa<PHINode>(instruction) ? dyn_cast<Constant>(instruction.getOperand(0))
                                                     : constants.evaluate(instruction);
        if (isMarker(instruction)) result = Constant::getNullValue(instruction.getType());
        if (result) replaceAndErase(instruction, result);
    }
    if (!taken) return;
    Instruction *branch = copy.getTerminator();
    BranchInst::Create(taken, branch->getIterator())->setDebugLoc(branch->getDebugLoc());
    branch->eraseFromParent();
}

// Copies blocks for the edges into one join. Mending phis and uses takes as long as the join is
// wide, so it waits for `finish`; until then a use of an original stands for its copies too.
class EdgeCopier {
public:
    BasicBlock *copyForEdge(BasicBlock *from, BasicBlock *block, BasicBlock *taken) {
        BasicBlock *copy = BasicBlock::Create(block->getContext(), threadedName(*block),
                                              block->getParent(), block);
        SmallDenseMap<const Value *, Value *, 16> twins;
        for (Instruction &original : *block) {
            Instruction *twin = nullptr;
            if (const auto *phi = dyn_cast<PHINode>(&original)) {
                twin = PHINode::Create(phi->getType(), 1);
                twin->copyMetadata(*phi);
                cast<PHINode>(twin)->addIncoming(phi->getIncomingValueForBlock(from), from);
            } else {
                twin = original.clone();
                for (Use &operand : twin->operands()) {
                    if (Value *earlier = twins.lookup(operand)) operand = earlier;
                }
            }
            twin->insertInto(copy, copy->end());
            twin->setName(threadedName(original));
            twins[&original] = twin;
            if (!original.use_empty()) copies[&original].emplace_back(copy, twin);
        }
        from->getTerminator()->replaceSuccessorWith(block, copy);
        bypassed.insert(block);
        foldCopy(*copy, taken);
        for (BasicBlock *next : successors(copy)) {
            for (PHINode &phi : next->phis())
                phi.addIncoming(phi.getIncomingValueForBlock(block), copy);
        }
        return copy;
    }

    void finish() {
        for (BasicBlock *block : bypassed) {
            for (PHINode &phi : block->phis()) {
                const auto isGone = [&](unsigned index) {
                    return !is_contained(successors(phi.getIncomingBlock(index)), block);
                };
                phi.removeIncomingValueIf(isGone, false);
            }
        }
        for (const auto &[original, twins] : copies) {
            SSAUpdater updater;
            updater.Initialize(original->getType(), original->getName());
            updater.AddAvailableValue(original->getParent(), original);
            for (const auto &[copy, twin] : twins) updater.AddAvailableValue(copy, twin);
            for (Use &use : make_early_inc_range(original->uses())) {
                const auto *user = cast<Instruction>(use.getUser());
                if (user->getParent() != original->getParent() || isa<PHINode>(user))
                    updater.RewriteUse(use);
            }
        }
    }

private:
    static std::string threadedName(const Value &original) {
        return original.hasName() ? original.getName().str() + ".threaded" : "";
    }

    SmallSetVector<BasicBlock *, maxLookAhead> bypassed;
    MapVector<Instruction *, SmallVector<std::pair<BasicBlock *, WeakTrackingVH>, 1>> copies;
};

// A helper's `if (modulus == 0) return 0;` may decide the next iteration's test. That makes it a
// way out of the loop, though the source has none there.
void tagIfGuard(BasicBlock *from, const Steps &steps) {
    const auto *header =
        find_if(steps, [](const Step &step) { return isMarker(*step.block->getFirstNonPHI()); });
    if (header == steps.end()) return;
    while (from->getSingleSuccessor() && from->getSinglePredecessor())
        from = from->getSinglePredecessor();
    const DILocation *test = from->getTerminator()->getDebugLoc();
    const DILocation *loop = header->block->getFirstNonPHI()->getDebugLoc();
    if (test && loop && test->getInlinedAt() != loop->getInlinedAt())
        setTag(*from->getTerminator(), helperTag, APInt(1, 1));
}

// A change to a loop's shape leaves LoopInfo wrong about the loops around it and within it, which
// must wait for the next round. A loop takes one change a round, or any number if it is long.
class LoopQuotas {
public:
    [[nodiscard]] bool allows(const Loop *loop) const {
        if (!loop || surrounding.contains(loop) ||
            (changed.contains(loop) && loop->getNumBlocks() < minLongLoop)) {
            return false;
        }
        while ((loop = loop->getParentLoop())) {
            if (changed.contains(loop)) return false;
        }
        return true;
    }

    void charge(const Loop *loop) {
        changed.insert(loop);
        while ((loop = loop->getParentLoop())) surrounding.insert(loop);
    }

private:
    static constexpr unsigned minLongLoop = 32; // in blocks

    SmallPtrSet<const Loop *, 8> changed;
    SmallPtrSet<const Loop *, 8> surrounding;
};

using Planner = function_ref<Steps(BasicBlock *from, BasicBlock *block)>;

// Returns how many edges it threaded.
size_t threadEdges(Function &function, size_t limit, Planner plan) {
    size_t count = 0;
    for (BasicBlock &block : function) {
        if (!isa<PHINode>(block.front())) continue;
        EdgeCopier copier;
        for (BasicBlock *from : SmallVector<BasicBlock *>(predecessors(&block))) {
            if (count == limit || block.getSinglePredecessor()) break;
            const Steps steps = plan(from, &block);
            tagIfGuard(from, steps);
            for (const Step &step : steps) from = copier.copyForEdge(from, step.block, step.taken);
            if (!steps.empty()) count++;
        }
        copier.finish();
    }
    return count;
}

// Finds the conditions that `value` joins, as bools or as ints. False if it holds anything else.
bool collectTerms(Value *value, unsigned join, SmallVectorImpl<Value *> &terms) {
    Value *inner = nullptr;
    if (match(value, m_ZExt(m_Value(inner)))) return collectTerms(inner, join, terms);
    const auto *both = dyn_cast<BinaryOperator>(value);
    if (both && both->getOpcode() == join && both->hasOneUse()) {
        return collectTerms(both->getOperand(0), join, terms) &&
               collectTerms(both->getOperand(1), join, terms);
    }
    terms.push_back(value);
    return value->getType()->isIntegerTy(1);
}

// Makes `while ((i < n) & secret)` test its conditions one at a time.
bool splitOnlyExit(const Loop &loop) {
    BasicBlock *block = loop.getExitingBlock();
    auto *branch = block ? dyn_cast<BranchInst>(block->getTerminator()) : nullptr;
    if (!branch || isBounded(loop)) return false;
    bool goesOnIfSet = loop.contains(branch->getSuccessor(0));
    BasicBlock *onward = branch->getSuccessor(goesOnIfSet ? 0 : 1);
    BasicBlock *exit = branch->getSuccessor(goesOnIfSet ? 1 : 0);
    Value *joined = branch->getCondition();
    if (const auto *test = dyn_cast<ICmpInst>(joined);
        test && test->isEquality() && match(test->getOperand(1), m_Zero())) {
        goesOnIfSet ^= test->getPredicate() == CmpInst::ICMP_EQ;
        joined = test->getOperand(0);
    }
    SmallVector<Value *> terms;
    if (!collectTerms(joined, goesOnIfSet ? Instruction::And : Instruction::Or, terms) ||
        terms.size() < 2) {
        return false;
    }
    branch->setSuccessor(0, goesOnIfSet ? onward : exit);
    branch->setSuccessor(1, goesOnIfSet ? exit : onward);
    branch->setCondition(terms.pop_back_val());
    for (Value *term : terms) {
        BasicBlock *rest = block->splitBasicBlock(branch, "test");
        auto *test = cast<BranchInst>(branch->clone());
        test->setCondition(term);
        test->replaceSuccessorWith(onward, rest);
        ReplaceInstWithInst(block->getTerminator(), test);
        for (PHINode &phi : exit->phis())
            phi.addIncoming(phi.getIncomingValueForBlock(rest), block);
        block = rest;
    }
    return true;
}

// Makes the changes of the first kind that there are any of, and returns how many.
size_t threadOneRound(Function &function, size_t limit) {
    const LoopInfo loops{DominatorTree(function)};
    size_t changes = threadEdges(function, limit, [&](BasicBlock *from, BasicBlock *block) {
        return stepsTowardBranch(from, block, loops);
    });
    if (changes > 0) return changes;

    LoopQuotas quotas;
    changes = threadEdges(function, limit, [&](BasicBlock *from, BasicBlock *block) {
        const Loop *loop = loops.getLoopFor(block);
        const Steps steps = quotas.allows(loop) ? stepsOutOfLoop(from, block, loops) : Steps();
        if (!steps.empty()) quotas.charge(loop);
        return steps;
    });
    if (changes > 0) return changes;

    for (const Loop *loop : loops.getLoopsInPreorder()) {
        if (changes == limit || !quotas.allows(loop) || !splitOnlyExit(*loop)) continue;
        quotas.charge(loop);
        changes++;
    }
    return changes;
}

void threadAll(Function &function) {
    size_t budget = 4 * function.size(); // copies can decide further branches without end
    for (size_t changes = 1; changes > 0; budget -= changes) {
        simplify(function);
        changes = threadOneRound(function, budget);
    }
}

} // namespace

void threadBranches(Function &function) {
    forEachSection(function, threadAll);
    threadAll(function);
}

} // namespace pcf
