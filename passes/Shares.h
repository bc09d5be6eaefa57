// The code around a divided loop: what each share does first and last, and the function that forks.
#pragma once

#include "passes/Reductions.h"

#include <llvm/IR/IRBuilder.h>

namespace pcf {

// In these two, a number is a position among the loop's inputs.
struct Reduction {
    ReductionKind kind;
    ReductionFacts facts;
    unsigned address = 0, bytes = 0;
    std::optional<unsigned> start; // of the other workers' parts, if not the identity
    llvm::DebugLoc place;          // of the pragma
};

struct SharedVariable {
    unsigned address = 0;
    llvm::Value *name = nullptr;
    std::optional<unsigned> privateBytes;
};

struct Division {
    std::vector<llvm::Value *> inputs; // from the loop's function; the first is its `if` clause
    std::vector<Reduction> reductions;
    std::vector<SharedVariable> variables;

    [[nodiscard]] std::vector<llvm::Type *> inputTypes() const;
};

// A share takes the inputs, the slots and size of each reduction, the count of iterations, r and n.
// With n + r for r, it reduces straight into the variables.
[[nodiscard]] llvm::FunctionType *shareType(const Division &division);

struct ShareStart {
    llvm::Value *first, *count; // of its iterations
    llvm::Value *isInPlace;
    std::vector<llvm::Value *> partials; // where it does each reduction
};

// Adds a share's first steps before `start`, and its last before `end`.
ShareStart surroundShare(const Division &division, llvm::Instruction &start,
                         llvm::Instruction &end);

// Takes the inputs, as `counter` does, and runs every share. It has no lines, so that no call stack
// shows it.
llvm::Function *buildForker(const Division &division, llvm::Function &share,
                            llvm::Function &counter);

} // namespace pcf
