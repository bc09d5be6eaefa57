// Proves that a marked loop only updates each reduction's variable by its clause's operator, so
// that the shares' parts combine to what the plain loop gives.
//
// The proof covers all that is derived from the loop's name for the variable. Whether a share gets
// at it by another name is for the interpreter to see: that is the `reduced` instruction.
#pragma once

#include "passes/Parallel.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class Module;
}

namespace pcf {

struct ReductionFacts {
    std::string obstacle;      // a clause for a sentence, unless the proof holds
    bool hasOneName = false;   // it is a local scalar to which nothing else points
    bool steersFaults = false; // its value decides whether code runs that may fault
};

// By call of __pcf_reduction.
using ReductionStudy = llvm::DenseMap<const llvm::CallInst *, ReductionFacts>;

// No loop may have been outlined yet.
[[nodiscard]] ReductionStudy studyReductions(llvm::Module &module);

} // namespace pcf
