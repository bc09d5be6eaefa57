// Records which member or row each pointer is taken from, which Clang's IR does not keep.
#pragma once

namespace clang {
class FunctionDecl;
}

namespace pcf {

// Wraps the function's array members, rows, subscripts and casts in calls of the primitives that
// lower-addresses turns into opcodes.
void markConfines(clang::FunctionDecl &function);

} // namespace pcf
