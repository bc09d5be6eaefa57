// Tags for the operations that --sim warns of: see Overflows.cpp.
#pragma once

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace pcf {

class Diagnostics;

// Must see the instruction as Clang left it, with its `nsw`.
void tagOverflow(llvm::Instruction &instruction, const Diagnostics &diagnostics);

// Whether its operands are constants, and make it warn.
[[nodiscard]] bool certainlyOverflows(const llvm::Instruction &instruction);

// For the C library, parts of which will take their callers' lines.
void exemptFromWarnings(llvm::Module &module);

} // namespace pcf
