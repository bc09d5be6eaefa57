// How far each pointer certainly is from both ends of a live object, or of its member.
#pragma once

#include "passes/KnownBits.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/ConstantRange.h>

namespace pcf {

class Secrecy;

struct Margin {
    int64_t before = -1, after = -1; // in bytes; negative if nothing is certain
    bool mayBeConstant = true;
    bool mayBeLocal = true;
    bool mayBeOnHeap = true;

    bool operator==(const Margin &) const = default;
};

class Margins final : public ForwardAnalysis<Margin> {
public:
    Margins(const llvm::Module &module, const Signature &programSignature, const Secrecy &analysis);

    [[nodiscard]] Margin at(const llvm::Use &use) const override;

    // The values that an integer can have where it is used.
    [[nodiscard]] llvm::ConstantRange rangeAt(const llvm::Use &use, unsigned depth = 0) const;
    [[nodiscard]] bool isNonZero(const llvm::Use &use) const;

private:
    [[nodiscard]] Margin assume(const llvm::Value *value) const override;
    [[nodiscard]] Margin transfer(const llvm::Instruction &instruction) const override;
    bool join(Margin &fact, const Margin &other) const override;

    [[nodiscard]] Margin ofParameter(const Parameter &parameter) const;
    [[nodiscard]] Margin afterIndex(const llvm::Instruction &index) const;
    [[nodiscard]] llvm::ConstantRange counterRange(const llvm::PHINode &counter,
                                                   const llvm::Instruction &user) const;

    const llvm::DataLayout &layout;
    const Signature &signature;
    const Secrecy &secrecy;
    KnownBitsAnalysis known;
    llvm::SmallPtrSet<const llvm::Value *, 16> lastingLocals; // they end only at the return
};

} // namespace pcf
