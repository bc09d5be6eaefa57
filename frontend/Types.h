// The types of inputs and outputs, from Clang's form to the signature's.
#pragma once

#include "passes/Signature.h"

#include <clang/AST/Decl.h>
#include <clang/AST/PrettyPrinter.h>

#include <map>

namespace pcf {

// Prints an unnamed struct without the path of its file.
clang::PrintingPolicy placelessPolicy(const clang::ASTContext &ast);

// Reports an error, and returns false, if no object can be as large as `type`. Here and below,
// `subject` names the object for errors, and `location` is where it is declared.
bool checkSize(const clang::ASTContext &ast, clang::QualType type, const std::string &subject,
               clang::SourceLocation location);

class TypeTable {
public:
    explicit TypeTable(clang::ASTContext &context) : ast(context) {}

    // Returns the type's index. Reports an error if it cannot be an input or an output.
    uint32_t add(clang::QualType type, const std::string &subject, clang::SourceLocation location);

    std::vector<Type> take() { return std::move(types); }

private:
    // Why a type is refused.
    struct Obstacle {
        std::string reason;
        const clang::FieldDecl *field = nullptr; // the innermost that holds the cause
    };

    // `depth` counts the arrays and structs around the type.
    uint32_t convert(clang::QualType type, unsigned depth);
    [[nodiscard]] Type convertScalar(clang::QualType type) const;
    void addFields(const clang::RecordDecl &record, uint64_t start, unsigned depth, Type &whole);
    uint32_t append(Type type);

    clang::ASTContext &ast;
    std::vector<Type> types;
    std::vector<unsigned> heights; // how deeply each type nests; 0 for a scalar
    std::map<const void *, uint32_t> indices;
    Obstacle obstacle;
};

} // namespace pcf
