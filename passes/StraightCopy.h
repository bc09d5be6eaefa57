// A copy of a function that is only for study. Its locals are in registers, and its branches have
// become selects so far as the code under them only reads and stores.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ValueHandle.h>

#include <map>
#include <vector>

namespace pcf {

class StraightCopy {
public:
    // Takes a copy, and erases it in the end.
    explicit StraightCopy(llvm::Function &copy) : function(copy) {}
    StraightCopy(const StraightCopy &) = delete;
    StraightCopy &operator=(const StraightCopy &) = delete;
    ~StraightCopy() { function.eraseFromParent(); }

    // Once, after which the copy must not change.
    void straighten();

    // Gives one value for all that must be equal.
    const llvm::Value *numberOf(const llvm::Value *value);

    // The conditions under which the original runs it. None unless it may fault.
    using Guards = llvm::SmallVector<llvm::WeakTrackingVH, 2>;
    [[nodiscard]] Guards guardsOf(const llvm::Instruction &instruction) const {
        return guarded.lookup(&instruction);
    }

private:
    bool onlyReads(const llvm::Instruction &instruction);
    bool onlyReads(const llvm::Function &callee);
    bool absorb(llvm::BasicBlock &block);
    void moveUnder(llvm::Value *condition, llvm::BasicBlock &block, llvm::Instruction &place);
    void numberBlock(const llvm::BasicBlock &block);

    llvm::Function &function;
    llvm::DenseMap<const llvm::Instruction *, Guards> guarded;
    llvm::DenseMap<const llvm::Function *, bool> readers;
    llvm::DenseMap<const llvm::Value *, const llvm::Value *> numbers;
    std::map<std::vector<const void *>, llvm::SmallVector<const llvm::Instruction *, 1>>
        expressions;
};

} // namespace pcf
