// What a piece of code does with variables, each of which is known by its first declaration.
#pragma once

#include <llvm/ADT/SetVector.h>

namespace clang {
class Stmt;
class VarDecl;
} // namespace clang

namespace pcf {

using Variables = llvm::SetVector<clang::VarDecl *>;

// It takes a variable's address, and changes nothing: see passes/Parallel.h.
inline constexpr const char *sharedMarker = "__pcf_shared";

// Null unless `code` is just a variable's name.
clang::VarDecl *variableNamed(clang::Stmt *code);

void addNamed(clang::Stmt *code, Variables &found);
Variables declaredIn(clang::Stmt *code);

// The scalars that `code` sets, or points to other than as constants.
Variables changedIn(clang::Stmt *code);

void rebind(clang::Stmt *code, const clang::VarDecl &from, clang::VarDecl &to);

} // namespace pcf
