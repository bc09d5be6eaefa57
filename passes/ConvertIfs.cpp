// convert-ifs: turns an `if`, `&&` or `||` whose arms only compute into selects, which the
// interpreter runs several times faster than a secret branch. Both arms then run whatever the
// condition, so they must be unable to fault, and must cost no ANDs unless the condition is
// certainly secret.
//
// It then moves each select inside the operation that its arms share: c ? x + y : x becomes
// x + (c ? y : 0). That makes conditional XOR of a constant free, and conditional counting a sum.
// Runs after thread-branches.
#include "passes/Passes.h"
#include "passes/Secrecy.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace pcf {
namespace {

constexpr size_t maxArmSize = 24;
constexpr unsigned maxLogicDepth = 10;

// If `value` is `base` updated by one operation that nothing else uses, the operand that updates
// it.
Use *updateOf(Value *value, const Value *base) {
    auto *operation = dyn_cast<BinaryOperator>(value);
    if (!operation || !operation->hasOneUse() ||
        !(operation->isBitwiseLogicOp() || operation->getOpcode() == Instruction::Add ||
          operation->getOpcode() == Instruction::Sub)) {
        return nullptr;
    }
    if (operation->getOperand(0) == base) return &operation->getOperandUse(1);
    return operation->isCommutative() && operation->getOperand(1) == base
               ? &operation->getOperandUse(0)
               : nullptr;
}

bool costsNoAnds(const Instruction &instruction) {
    if (isa<ZExtInst, SExtInst, TruncInst, BitCastInst>(instruction) || isStep(&instruction))
        return true;
    if (instruction.getOpcode() == Instruction::Xor) return true;
    if (isa<ICmpInst>(instruction) && isa<ConstantInt>(instruction.getOperand(1))) { // of one bit
        const KnownBits known =
            computeKnownBits(instruction.getOperand(0), instruction.getDataLayout());
        return (~(known.Zero | known.One)).isPowerOf2();
    }
    if (instruction.isShift()) return isa<Constant>(instruction.getOperand(1));
    return instruction.isBitwiseLogicOp() && any_of(instruction.operands(), IsaPred<Constant>);
}

// A branch whose two paths meet at once. An empty arm is the head itself.
struct Diamond {
    BranchInst *branch = nullptr;
    std::array<BasicBlock *, 2> arms{};
    BasicBlock *join = nullptr;

    [[nodiscard]] Value *valueOf(const PHINode &phi, unsigned side) const {
        return phi.getIncomingValueForBlock(arms.at(side));
    }
};

std::optional<Diamond> diamondAt(BasicBlock &head) {
    Diamond diamond{dyn_cast<BranchInst>(head.getTerminator())};
    if (!diamond.branch || diamond.branch->isUnconditional()) return std::nullopt;
    std::array<BasicBlock *, 2> ends{};
    for (unsigned side = 0; side < 2; side++) {
        BasicBlock *target = diamond.branch->getSuccessor(side);
        const bool isArm = target->getSinglePredecessor() && target->getSingleSuccessor();
        diamond.arms.at(side) = isArm ? target : &head;
        ends.at(side) = isArm ? target->getSingleSuccessor() : target;
    }
    if (ends[0] != ends[1] || diamond.arms[0] == diamond.arms[1]) return std::nullopt;
    diamond.join = ends[0];
    return diamond;
}

// The branches of an expression such as (a && b) || c, from the first to where its value is known.
struct Logic {
    BasicBlock *head = nullptr;
    PHINode *result = nullptr;
    SmallSetVector<BasicBlock *, 8>
        blocks; // each after those that it leads to, so the head is last

    // Fails on a cycle, or on a path that misses the result.
    bool collect(BasicBlock *block, unsigned depth) {
        if (block == result->getParent() || blocks.contains(block)) return true;
        if (depth == maxLogicDepth || !isa<BranchInst>(block->getTerminator())) return false;
        return all_of(successors(block),
                      [&](BasicBlock *next) { return collect(next, depth + 1); }) &&
               blocks.insert(block);
    }

    void flatten() const {
        Instruction *branch = head->getTerminator();
        for (BasicBlock *block : drop_begin(reverse(blocks))) {
            head->splice(branch->getIterator(), block, block->begin(), std::prev(block->end()));
        }
        IRBuilder<> builder(branch);
        DenseMap<const BasicBlock *, Value *> outcomes;
        for (BasicBlock *block : blocks) {
            SmallVector<Value *, 2> sides;
            for (const BasicBlock *next : successors(block)) {
                sides.push_back(next == result->getParent()
                                    ? result->getIncomingValueForBlock(block)
                                    : outcomes[next]);
            }
            Value *condition = block->getTerminator()->getOperand(0);
            outcomes[block] =
                sides.size() == 1 ? sides[0] : builder.CreateSelect(condition, sides[0], sides[1]);
        }
        builder.CreateBr(result->getParent());
        branch->eraseFromParent();
        replaceAndErase(*result, outcomes[head]);
        DeleteDeadBlocks(blocks.getArrayRef().drop_back());
    }
};

class IfConverter {
public:
    explicit IfConverter(LazySecrecy &analysis) : secrecy(analysis) {}

    // These three return whether they changed anything.
    bool convertLogic(Function &function) const {
        bool changed = false;
        std::optional<DominatorTree> dominators; // no join that remains changes its dominator
        for (BasicBlock &join : function) {
            if (!hasSingleElement(join.phis()) || !join.front().getType()->isIntegerTy(1)) continue;
            if (!dominators) dominators.emplace(function);
            Logic logic{
                dominators->getNode(&join)->getIDom()->getBlock(), &*join.phis().begin(), {}};
            if (!logic.collect(logic.head, 0) || !isWorthwhile(logic)) continue;
            logic.flatten();
            changed = true;
        }
        return changed;
    }

    bool convertBranches(Function &function) const {
        bool changed = false;
        SmallVector<WeakVH> heads; // inner and later ones first
        for (BasicBlock *block : post_order(&function)) heads.emplace_back(block);
        for (Value *head : heads) {
            const auto diamond = head ? diamondAt(*cast<BasicBlock>(head)) : std::nullopt;
            if (!diamond || !isWorthwhile(*diamond)) continue;
            flatten(*diamond);
            changed = true;
        }
        return changed;
    }

    bool sinkSelects(Function &function) const {
        bool changed = false;
        for (Instruction &instruction : make_early_inc_range(instructions(function))) {
            auto *select = dyn_cast<SelectInst>(&instruction);
            while (select && (select = sink(*select))) changed = true;
        }
        return changed;
    }

private:
    // An update that sinkSelects will make conditional, so that it is free when not taken.
    [[nodiscard]] bool willSink(const Diamond &diamond, unsigned side, Instruction &update) const {
        const auto *phi = update.hasOneUse() ? dyn_cast<PHINode>(update.user_back()) : nullptr;
        if (!phi || phi->getParent() != diamond.join) return false;
        const Value *base = diamond.valueOf(*phi, 1 - side);
        return updateOf(&update, base) && !secrecy.get().of(base).isPublic();
    }

    // In `if (a) { if (b) x = y; }` two paths bring the old x, and the join needs one multiplexer.
    static bool sharesValueWithOtherPath(const Diamond &diamond) {
        for (const PHINode &phi : diamond.join->phis()) {
            const std::array values{diamond.valueOf(phi, 0), diamond.valueOf(phi, 1)};
            for (const Use &incoming : phi.incoming_values()) {
                if (values[0] != values[1] && is_contained(values, incoming.get()) &&
                    !is_contained(diamond.arms, phi.getIncomingBlock(incoming))) {
                    return true;
                }
            }
        }
        return false;
    }

    // Whether the block may run even when the branch does not lead to it.
    [[nodiscard]] bool canAlwaysRun(BasicBlock &block, const Instruction &branch,
                                    function_ref<bool(Instruction &)> becomesFree) const {
        const SecrecyFact condition = secrecy.get().of(branch.getOperand(0));
        return block.size() <= (condition.isPublic() ? 1 : maxArmSize) &&
               all_of(drop_end(block), [&](Instruction &instruction) {
                   return onlyComputes(instruction) && !checkedOperand(instruction) &&
                          !isa<PHINode>(instruction) &&
                          (condition.isSecret() || costsNoAnds(instruction) ||
                           secrecy.get().of(&instruction).isPublic() || becomesFree(instruction));
               });
    }

    [[nodiscard]] bool isWorthwhile(const Logic &logic) const {
        const auto isInside = [&](BasicBlock *from) { return logic.blocks.contains(from); };
        const auto canGo = [&](BasicBlock *block) {
            return all_of(predecessors(block), isInside) &&
                   canAlwaysRun(*block, *logic.head->getTerminator(),
                                [](Instruction &) { return false; });
        };
        return all_of(logic.result->blocks(), isInside) && all_of(drop_end(logic.blocks), canGo);
    }

    [[nodiscard]] bool isWorthwhile(const Diamond &diamond) const {
        for (unsigned side = 0; side < 2; side++) {
            BasicBlock *arm = diamond.arms.at(side);
            const auto sinks = [&](Instruction &update) { return willSink(diamond, side, update); };
            if (arm != diamond.branch->getParent() && !canAlwaysRun(*arm, *diamond.branch, sinks))
                return false;
        }
        return !sharesValueWithOtherPath(diamond);
    }

    static void flatten(const Diamond &diamond) {
        BasicBlock *head = diamond.branch->getParent();
        for (BasicBlock *arm : diamond.arms) {
            if (arm == head) continue;
            head->splice(diamond.branch->getIterator(), arm, arm->begin(), std::prev(arm->end()));
        }
        IRBuilder<> builder(diamond.branch);
        for (PHINode &phi : diamond.join->phis()) {
            Value *chosen = diamond.valueOf(phi, 0);
            if (Value *other = diamond.valueOf(phi, 1); other != chosen) {
                chosen = builder.CreateSelect(diamond.branch->getCondition(), chosen, other,
                                              phi.getName());
            }
            for (const BasicBlock *arm : diamond.arms) phi.removeIncomingValue(arm, false);
            phi.addIncoming(chosen, head);
        }
        builder.CreateBr(diamond.join);
        diamond.branch->eraseFromParent();
        for (BasicBlock *arm : diamond.arms) {
            if (arm != head) arm->eraseFromParent();
        }
        if (!diamond.join->getSinglePredecessor()) return;
        FoldSingleEntryPHINodes(diamond.join);
        // A longer block is no arm, and a row of `if`s would move it once for each.
        if (hasNItemsOrLess(*diamond.join, maxArmSize)) MergeBlockIntoPredecessor(diamond.join);
    }

    // Returns the select that now chooses the update, or null if there is none.
    SelectInst *sink(SelectInst &select) const {
        for (unsigned side = 1; side <= 2; side++) {
            auto *operation = dyn_cast<BinaryOperator>(select.getOperand(side));
            Value *other = select.getOperand(3 - side);
            if (!operation || operation->getParent() != select.getParent()) continue;
            // Choosing between two public values is already free.
            if (Use *update = updateOf(operation, other);
                update && !secrecy.get().of(other).isPublic()) {
                return sinkInto(
                    select, side, *update,
                    ConstantExpr::getBinOpIdentity(operation->getOpcode(), select.getType(), true));
            }
            const auto *twin = dyn_cast<BinaryOperator>(other);
            if (!twin || twin->getOpcode() != operation->getOpcode() || twin == operation) continue;
            for (const Value *base : operation->operands()) {
                Use *update = updateOf(operation, base);
                const Use *otherUpdate = updateOf(other, base);
                if (update && otherUpdate && !secrecy.get().of(base).isPublic()) {
                    return sinkInto(select, side, *update, otherUpdate->get());
                }
            }
        }
        return nullptr;
    }

    static SelectInst *sinkInto(SelectInst &select, unsigned side, Use &update, Value *otherwise) {
        auto *operation = cast<Instruction>(update.getUser());
        operation->moveAfter(&select);
        select.setOperand(side, update);
        select.setOperand(3 - side, otherwise);
        select.replaceAllUsesWith(operation);
        update.set(&select);
        return &select;
    }

    LazySecrecy &secrecy;
};

} // namespace

bool convertIfs(Module &module, Diagnostics &diagnostics) {
    LazySecrecy secrecy(module, diagnostics.signature());
    const IfConverter converter(secrecy);
    bool changed = false;
    for (Function &function : module) {
        if (function.isDeclaration()) continue;
        bool converted = converter.convertLogic(function);
        converted |= converter.convertBranches(function);
        if (converted) simplify(function); // so that what both arms computed is one value
        changed |= converter.sinkSelects(function) || converted;
    }
    return changed;
}

} // namespace pcf
