#include "frontend/Variables.h"

#include "frontend/Parts.h"

#include <clang/AST/Expr.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace pcf {

using namespace clang; // nearly every name here is Clang's

namespace {

// What an assignment, ++ or -- sets, or null.
Stmt *targetOf(Stmt &code) {
    const auto *binary = llvm::dyn_cast<BinaryOperator>(&code);
    const auto *unary = llvm::dyn_cast<UnaryOperator>(&code);
    const bool sets = (binary != nullptr && binary->isAssignmentOp()) ||
                      (unary != nullptr && unary->isIncrementDecrementOp());
    return sets ? *code.child_begin() : nullptr;
}

} // namespace

VarDecl *variableNamed(Stmt *code) {
    auto *expression = llvm::dyn_cast_or_null<Expr>(code);
    auto *name = expression != nullptr
                     ? llvm::dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts())
                     : nullptr;
    auto *variable = name != nullptr ? llvm::dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    return variable != nullptr ? variable->getCanonicalDecl() : nullptr;
}

void addNamed(Stmt *code, Variables &found) {
    forEachPart(code, [&](Stmt &part) {
        if (VarDecl *variable = variableNamed(&part)) found.insert(variable);
    });
}

Variables declaredIn(Stmt *code) {
    Variables found;
    forEachPart(code, [&](Stmt &part) {
        if (auto *declarations = llvm::dyn_cast<DeclStmt>(&part))
            for (Decl *declaration : declarations->decls())
                if (auto *variable = llvm::dyn_cast<VarDecl>(declaration)) found.insert(variable);
    });
    return found;
}

Variables changedIn(Stmt *code) {
    Variables found;
    llvm::SmallPtrSet<const Stmt *, 4> harmless;
    forEachPart(code, [&](Stmt &part) {
        if (const auto *conversion = llvm::dyn_cast<CastExpr>(&part);
            conversion != nullptr && conversion->getType()->isPointerType() &&
            conversion->getType()->getPointeeType().isConstQualified())
            harmless.insert(conversion->getSubExpr()->IgnoreParens());
        if (const auto *call = llvm::dyn_cast<CallExpr>(&part);
            call != nullptr && call->getDirectCallee() != nullptr &&
            call->getDirectCallee()->getName() == sharedMarker)
            harmless.insert(call->getArg(1)->IgnoreImpCasts());
        const auto *unary = llvm::dyn_cast<UnaryOperator>(&part);
        if (targetOf(part) != nullptr ||
            (unary != nullptr && unary->getOpcode() == UO_AddrOf && !harmless.contains(unary)))
            if (VarDecl *variable = variableNamed(*part.child_begin());
                variable != nullptr && variable->getType()->isScalarType())
                found.insert(variable);
    });
    return found;
}

void rebind(Stmt *code, const VarDecl &from, VarDecl &to) {
    forEachPart(code, [&](Stmt &part) {
        if (llvm::isa<DeclRefExpr>(part) && variableNamed(&part) == &from)
            llvm::cast<DeclRefExpr>(part).setDecl(&to);
    });
}

} // namespace pcf
