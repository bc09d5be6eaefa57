// Declares each pass. A pass's source file opens with what it does and what must precede it.
// The tests' `pcf-opt PASS... < FILE.ll` runs any of them alone.
#pragma once

#include "passes/Pipeline.h"

#include <string_view>

namespace llvm {
class Function;
}

namespace pcf {

class Diagnostics;

// What a pass may take.
using FunctionOnly = void(llvm::Function &);
using FunctionAndDiagnostics = void(llvm::Function &, Diagnostics &);
using ModuleOnly = void(llvm::Module &);
using ModuleAndDiagnostics = void(llvm::Module &, Diagnostics &);
// These say whether they changed anything. If not, a `simplify` that follows another is left out.
using FunctionRewriting = bool(llvm::Function &);
using ModuleRewriting = bool(llvm::Module &, Diagnostics &);

#define PCF_PASS(name, function, Takes, when) Takes function;
#include "passes/Passes.def"
#undef PCF_PASS

// convert-ifs, without its notes for --sim's warnings.
bool convertIfs(llvm::Module &module, Diagnostics &diagnostics);

// Runs the named passes in order, and stops after the first that refuses the program.
[[nodiscard]] std::vector<Refusal> runPasses(llvm::Module &module,
                                             const std::vector<std::string_view> &names,
                                             const Signature &signature,
                                             const std::vector<Source> &sources);

} // namespace pcf
