// A static variable's initialiser must stay constant, so no mark can stand in it. Its pointers into
// members and rows are noted on the variable instead, and marked when the program starts.
#pragma once

namespace clang {
class VarDecl;
}
namespace llvm {
class Module;
}

namespace pcf {

// Before code is generated.
void noteStaticPointers(clang::VarDecl &variable);

// After it: moves the notes to where they outlast linking.
void keepStaticPointerNotes(llvm::Module &unit);

// Once the program is linked, and holds only what its entry reaches.
void markStaticPointers(llvm::Module &program);

} // namespace pcf
