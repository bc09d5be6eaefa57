// Finds one fact about every value of a module, as a fixed point over loops and calls. Facts start
// as the best possible and only ever weaken, so no loop is unrolled.
#pragma once

#include "passes/Ir.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueHandle.h>

#include <deque>

namespace pcf {

template <typename Fact> class ForwardAnalysis {
public:
    ForwardAnalysis(const ForwardAnalysis &) = delete;
    ForwardAnalysis &operator=(const ForwardAnalysis &) = delete;
    virtual ~ForwardAnalysis() = default;

    [[nodiscard]] Fact of(const llvm::Value *value) const {
        const Entry *entry = llvm::isa<llvm::Constant>(value) ? nullptr : slots.lookup(value).entry;
        return entry ? entry->fact : assume(value);
    }

    // What holds for the value where it is used, which may be less than where it was made.
    [[nodiscard]] virtual Fact at(const llvm::Use &use) const { return of(use.get()); }

    // For a pass that replaces or erases values, and goes on asking.
    void followReplacements() {
        for (Entry &entry : storage) followers.emplace_back(entry.value, slots);
    }

protected:
    ForwardAnalysis() = default;

    // What holds for a constant, or for a value of which nothing has been worked out.
    [[nodiscard]] virtual Fact assume(const llvm::Value *value) const = 0;
    // What holds for an instruction's result, given facts about its operands.
    [[nodiscard]] virtual Fact transfer(const llvm::Instruction &instruction) const = 0;
    // Weakens `fact` so that it holds for `other` too, and says whether that changed it.
    virtual bool join(Fact &fact, const Fact &other) const = 0;

    void weaken(const llvm::Value *value, const Fact &fact) {
        Entry *&entry = slots[value].entry;
        if (!entry) {
            entry = &storage.emplace_back(Entry{value, fact});
        } else if (!join(entry->fact, fact)) {
            return;
        }
        // A counter loses one bit each time round, which is too slow for the widest integers.
        if (++entry->changes > maxChanges) join(entry->fact, assume(value));
        for (const llvm::User *user : value->users()) revisit(*llvm::cast<llvm::Instruction>(user));
    }

    // Told of each conditional branch, and again whenever its condition may have weakened.
    virtual void noteBranch(const llvm::BranchInst & /*branch*/) {}

    void revisit(const llvm::Instruction &instruction) {
        const unsigned position = slots.lookup(&instruction).position;
        if (isPending.test(position)) return;
        isPending.set(position);
        pendingStretches.set(position / stretchLength);
    }

    void solve(const llvm::Module &module) {
        for (const llvm::Function &function : module) {
            for (const llvm::Instruction &each : llvm::instructions(function))
                ordered.push_back(&each);
        }
        slots.reserve(ordered.size());
        for (auto [position, each] : llvm::enumerate(ordered)) slots[each].position = position;
        isPending.resize(ordered.size(), true);
        pendingStretches.resize(llvm::divideCeil(ordered.size(), stretchLength), true);
        for (const llvm::Function &function : module) {
            for (const llvm::Argument &parameter : function.args()) {
                if (hasUnknownCallers(function)) weaken(&parameter, assume(&parameter));
            }
        }
        settle();
    }

    // Works through what has weakened. It sweeps the module in order, so that a phi of many values
    // is visited once after they have all changed. A loop takes dozens of sweeps, so each stretch
    // settles while it is in the processor's cache.
    void settle() {
        while (pendingStretches.any()) {
            for (int next = pendingStretches.find_first(); next >= 0;
                 next = pendingStretches.find_next(next)) {
                const unsigned first = next * stretchLength;
                const unsigned end = std::min(first + stretchLength, isPending.size());
                while (sweep(first, end)) {
                }
                pendingStretches.reset(next);
            }
        }
    }

private:
    static constexpr unsigned maxChanges = 40;
    static constexpr unsigned stretchLength = 512; // in instructions

    struct Entry {
        const llvm::Value *value; // the first that it was about
        Fact fact;
        unsigned changes = 0;
    };
    struct Slot {
        Entry *entry = nullptr; // null until the value is reached
        unsigned position = 0;  // of an instruction, in `ordered`
    };
    using Slots = llvm::DenseMap<const llvm::Value *, Slot>;

    // A ValueMap would scatter the facts over a sparse table.
    struct Follower final : llvm::CallbackVH {
        Follower(const llvm::Value *value, Slots &owner) : CallbackVH(value), table(&owner) {}

        void deleted() override { allUsesReplacedWith(nullptr); }

        void allUsesReplacedWith(llvm::Value *other) override {
            Entry *entry = table->lookup(getValPtr()).entry;
            table->erase(getValPtr());
            const bool moves = other && !table->lookup(other).entry;
            if (moves) (*table)[other].entry = entry;
            setValPtr(moves ? other : nullptr);
        }

        Slots *table;
    };

    [[nodiscard]] bool isReached(const llvm::Value *value) const {
        return llvm::isa<llvm::Constant>(value) || slots.lookup(value).entry;
    }

    void flow(const llvm::Use &from, const llvm::Value *to) {
        if (isReached(from.get())) weaken(to, at(from));
    }

    // Returns whether anything was pending.
    bool sweep(unsigned first, unsigned end) {
        const int start = isPending.find_first_in(first, end);
        for (int at = start; at >= 0; at = isPending.find_first_in(at + 1, end)) {
            isPending.reset(at);
            visit(*ordered[at]);
        }
        return start >= 0;
    }

    void visit(const llvm::Instruction &instruction) {
        using namespace llvm;
        if (const Function *callee = definedCallee(&instruction)) {
            for (const Argument &parameter : callee->args()) {
                flow(instruction.getOperandUse(parameter.getArgNo()), &parameter);
            }
        } else if (const auto *branch = dyn_cast<BranchInst>(&instruction)) {
            if (branch->isConditional()) noteBranch(*branch);
        } else if (isa<PHINode>(instruction)) {
            for (const Use &incoming : instruction.operands()) flow(incoming, &instruction);
        } else if (isa<ReturnInst>(instruction) && instruction.getNumOperands() != 0) {
            for (const User *user : instruction.getFunction()->users()) {
                if (definedCallee(user) == instruction.getFunction())
                    flow(instruction.getOperandUse(0), user);
            }
        } else if (!instruction.getType()->isVoidTy() &&
                   all_of(instruction.operands(),
                          [&](const Value *each) { return isReached(each); })) {
            weaken(&instruction, transfer(instruction));
        }
    }

    Slots slots;
    std::deque<Entry> storage;
    std::deque<Follower> followers;
    std::vector<const llvm::Instruction *> ordered;
    llvm::BitVector isPending;
    llvm::BitVector pendingStretches;
};

} // namespace pcf
