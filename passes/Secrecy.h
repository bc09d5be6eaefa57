// Which values are public, which are certainly secret, and which cannot be told until the run.
// The interpreter knows exactly, so this serves only early errors and the choice of cheaper code.
#pragma once

#include "passes/ForwardAnalysis.h"
#include "passes/PostDominators.h"

#include <llvm/Analysis/LoopInfo.h>

#include <map>
#include <optional>

namespace pcf {

struct SecrecyFact {
    enum Level : uint8_t { Public, Maybe, Secret };

    Level level = Maybe;
    // If secret: bits that the parties' inputs can set to any pattern, so that none folds away.
    llvm::APInt freeBits = llvm::APInt();
    // If secret: bit n for parameter n of the signature, and the last bit for all that follow.
    uint64_t inputs = 0;
    // For an address: the parameter of the signature that it points into, if that is never written.
    uint32_t object = PCF_NONE;

    [[nodiscard]] bool isPublic() const { return level == Public; }
    [[nodiscard]] bool isSecret() const { return level == Secret; }
};

class Secrecy final : public ForwardAnalysis<SecrecyFact> {
public:
    Secrecy(llvm::Module &module, const Signature &programSignature);

    [[nodiscard]] SecrecyFact at(const llvm::Use &use) const override;

    // What holds the first time round a loop, before its variables have changed.
    [[nodiscard]] SecrecyFact onFirstIteration(const llvm::Use &use, const llvm::Loop &loop) const;

    // Whether paths that a secret parted may meet at this block.
    [[nodiscard]] bool mayMerge(const llvm::BasicBlock &block) const;

    // The parameter to blame for a secret.
    [[nodiscard]] const Parameter &inputOf(const SecrecyFact &fact) const;

    [[nodiscard]] const llvm::LoopInfo &loopsOf(const llvm::Function &function) const;
    [[nodiscard]] const llvm::DominatorTree &dominatorsOf(const llvm::Function &function) const;
    [[nodiscard]] const PostDominators &postDominatorsOf(llvm::Function &function) const;

private:
    using OperandFacts = llvm::function_ref<SecrecyFact(const llvm::Use &)>;

    [[nodiscard]] SecrecyFact assume(const llvm::Value *value) const override;
    [[nodiscard]] SecrecyFact transfer(const llvm::Instruction &instruction) const override;
    bool join(SecrecyFact &fact, const SecrecyFact &other) const override;
    void noteBranch(const llvm::BranchInst &branch) override;

    [[nodiscard]] SecrecyFact apply(const llvm::Instruction &instruction,
                                    OperandFacts factOf) const;
    [[nodiscard]] SecrecyFact load(const llvm::LoadInst &access, const SecrecyFact &address) const;
    [[nodiscard]] SecrecyFact unwind(const llvm::Use &use, const llvm::Loop &loop,
                                     unsigned depth) const;
    void followSecretBranch(const llvm::BasicBlock &block, const PostDominators &postDominators);
    void markSecretExit(const llvm::Loop &loop);
    void markMerge(const llvm::BasicBlock &block);

    // All that a block leads to before `end` is marked, for a branch in `loop`.
    struct Marked {
        const llvm::DomTreeNode *end = nullptr;
        const llvm::Loop *loop = nullptr;
    };

    const Signature &signature;
    std::vector<const llvm::BranchInst *> changedBranches;
    llvm::DenseMap<const llvm::BasicBlock *, Marked> marked;
    llvm::DenseMap<const llvm::Value *, uint32_t> readOnlyParameters;
    std::map<const llvm::Function *, llvm::DominatorTree> dominatorTrees;
    mutable std::map<const llvm::Function *, PostDominators> postDominatorTrees; // once asked for
    std::map<const llvm::Function *, llvm::LoopInfo> loops;
    llvm::SmallPtrSet<const llvm::BasicBlock *, 16> secretBranches;
    llvm::SmallPtrSet<const llvm::BasicBlock *, 16> merges;
    llvm::SmallPtrSet<const llvm::Loop *, 8> loopsWithSecretExits;
};

// For a pass that often has nothing to ask. It must ask before it first changes the module.
class LazySecrecy {
public:
    LazySecrecy(llvm::Module &analysed, const Signature &programSignature)
        : module(analysed), signature(programSignature) {}

    [[nodiscard]] const Secrecy &get() {
        if (!secrecy) secrecy.emplace(module, signature).followReplacements();
        return *secrecy;
    }

private:
    llvm::Module &module;
    const Signature &signature;
    std::optional<Secrecy> secrecy;
};

} // namespace pcf
