// Records which member or row each pointer is taken from, which Clang's IR does not keep.
#pragma once

#include <cstdint>
#include <vector>

namespace clang {
class ASTContext;
class Expr;
class FunctionDecl;
} // namespace clang

namespace pcf {

// Wraps the function's array members, rows, subscripts and casts in calls of the primitives that
// lower-addresses turns into opcodes.
void markConfines(clang::FunctionDecl &function);

// An array that a pointer is taken from: a member, or a row of characters.
struct Confine {
    const clang::Expr *array;
    bool isRow;
    uint64_t bytes;
    bool isInLarger; // a member, which is not the whole of its struct
};

// Those of a constant pointer, outermost first.
std::vector<Confine> confinesOf(const clang::Expr &pointer, const clang::ASTContext &ast);

} // namespace pcf
