// Runs a pass on a long function a section at a time, so that what it sweeps again and again stays
// in the processor's cache. A section is entered only at its start, and left only at its end.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Function;
}

namespace pcf {

// The pass sees each section as a function, whose operands may lie outside it. Some code may
// be in no section, and a short function has none. A section's values lose their names.
void forEachSection(llvm::Function &function, llvm::function_ref<void(llvm::Function &)> pass);

} // namespace pcf
