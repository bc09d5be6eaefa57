// Every pass, by name. A pass's source file opens with what it does and what must precede it.
// The tests' `pcf-opt PASS... < FILE.ll` runs any of them alone.
#pragma once

#include "passes/Pipeline.h"

#include <string_view>

namespace llvm {
class Function;
}

namespace pcf {

class Diagnostics;

void checkSupport(llvm::Module &module, Diagnostics &diagnostics);
void lowerCalls(llvm::Module &module);
void lowerOperations(llvm::Function &function, Diagnostics &diagnostics);
void lowerResults(llvm::Module &module);
void markLoops(llvm::Function &function);
void unwindLoops(llvm::Function &function);
void trimUnwinding(llvm::Module &module, Diagnostics &diagnostics);
void promoteLocals(llvm::Function &function);
void simplify(llvm::Function &function);
void threadBranches(llvm::Function &function);
void inlinePredicates(llvm::Module &module);
void checkSecrecy(llvm::Module &module, Diagnostics &diagnostics);
void printSecrecy(llvm::Module &module, Diagnostics &diagnostics);
void inlineExitHelpers(llvm::Module &module);
void inlineSmallFunctions(llvm::Module &module, unsigned level);
void findSelects(llvm::Function &function);
void findRotations(llvm::Function &function);
void propagateConstants(llvm::Module &module);
void convertIfs(llvm::Module &module, Diagnostics &diagnostics);
void convertIfsNotingSpeculation(llvm::Module &module, Diagnostics &diagnostics);
void shareComparisons(llvm::Function &function);
void spreadExtrema(llvm::Module &module, Diagnostics &diagnostics);
void rewriteBitwise(llvm::Module &module, Diagnostics &diagnostics);
void lowerAddresses(llvm::Module &module, Diagnostics &diagnostics);
void guardPrinting(llvm::Module &module, Diagnostics &diagnostics);
void markTests(llvm::Module &module, Diagnostics &diagnostics);
void orderBlocks(llvm::Function &function, Diagnostics &diagnostics);
void removeDeadGates(llvm::Module &module, Diagnostics &diagnostics);
void skipPrintedValues(llvm::Module &module, Diagnostics &diagnostics);
void markSafe(llvm::Module &module, Diagnostics &diagnostics);

// Runs the named passes in order, and stops after the first that refuses the program.
[[nodiscard]] std::vector<Refusal> runPasses(llvm::Module &module,
                                             const std::vector<std::string_view> &names,
                                             const Signature &signature,
                                             const std::vector<Source> &sources);

} // namespace pcf
