// SSA construction, in time that follows each variable's own loads and stores. LLVM's
// PromoteMemToReg spends time on every block for every variable.
#pragma once

#include <llvm/IR/Instructions.h>

namespace pcf {

// Whether the local is only ever loaded and stored whole.
[[nodiscard]] bool isScalarLocal(const llvm::AllocaInst &local);

// Replaces scalar locals with registers, which are zero wherever the local is made.
void moveToRegisters(llvm::Function &function, llvm::ArrayRef<llvm::AllocaInst *> locals);

} // namespace pcf
