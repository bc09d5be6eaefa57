#include "frontend/Confines.h"

#include "frontend/Builder.h"
#include "pcf/address.h"

#include <clang/Basic/Builtins.h>

namespace pcf {
namespace {

using namespace clang; // nearly every name here is Clang's

// An lvalue is read or written where it stands, or a pointer is taken to it or to a part of it.
enum class Usage : uint8_t { InPlace, Address, AddressOfPart };

// The array that a pointer has just decayed from, or null.
Expr *decayedArray(Expr *pointer) {
    auto *decay = llvm::dyn_cast<ImplicitCastExpr>(pointer->IgnoreParens());
    const bool isDecay = decay != nullptr && decay->getCastKind() == CK_ArrayToPointerDecay;
    return isDecay ? decay->getSubExpr()->IgnoreParens() : nullptr;
}

bool isRow(const Expr &array) {
    const auto *unary = llvm::dyn_cast<UnaryOperator>(&array);
    return !array.getType()->isIncompleteType() &&
           (llvm::isa<ArraySubscriptExpr>(array) ||
            (unary != nullptr && unary->getOpcode() == UO_Deref));
}

bool isRowOfText(const Expr &array, const ASTContext &ast) {
    return isRow(array) && ast.getAsArrayType(array.getType())->getElementType()->isCharType();
}

bool isLast(const FieldDecl &field) {
    const RecordDecl &record = *field.getParent();
    return record.isUnion() || field.getFieldIndex() + 1 == llvm::range_size(record.fields());
}

// 0 if it has no length.
uint64_t declaredBytes(const FieldDecl &array) {
    return array.getASTContext().getTypeSizeInChars(array.getType()).getQuantity();
}

// Before C had flexible members, a last one with 0 or 1 elements served as one.
bool mayBeFlexible(const FieldDecl &field) {
    const ConstantArrayType *array = field.getASTContext().getAsConstantArrayType(field.getType());
    return array == nullptr || array->isZeroSize() || (array->getZExtSize() == 1 && isLast(field));
}

// Whether, as written, another member or element comes after this struct.
bool isFollowed(const Expr &record, const ASTContext &ast) {
    if (const auto *subscript = llvm::dyn_cast<ArraySubscriptExpr>(record.IgnoreParens())) {
        const std::optional<llvm::APSInt> index = subscript->getIdx()->getIntegerConstantExpr(ast);
        return !index || !index->isZero();
    }
    const auto *member = llvm::dyn_cast<MemberExpr>(record.IgnoreParens());
    if (member == nullptr) return false;
    const auto &field = *llvm::cast<FieldDecl>(member->getMemberDecl());
    if (field.getParent()->isUnion()) return false;
    return !isLast(field) || (!member->isArrow() && isFollowed(*member->getBase(), ast));
}

uint64_t bytesOf(const MemberExpr &member) {
    const auto &field = *llvm::cast<FieldDecl>(member.getMemberDecl());
    const uint64_t bytes = declaredBytes(field);
    const bool isHemmedIn = bytes != 0 && !field.getParent()->isUnion() && !member.isArrow() &&
                            isFollowed(*member.getBase(), field.getASTContext());
    return mayBeFlexible(field) && !isHemmedIn ? PCF_MAX_OBJECT_BYTES : bytes;
}

// Then a struct of just the member's size is laid over it, and is not the one that holds it.
bool isInLarger(const MemberExpr &member) {
    const auto &field = *llvm::cast<FieldDecl>(member.getMemberDecl());
    const ASTContext &ast = field.getASTContext();
    return ast.getTypeSize(ast.getRecordType(field.getParent())) > 8 * declaredBytes(field);
}

// The operand that a constant pointer, or the place that it points to, is derived from.
const Expr *originOf(const Expr &step, const ASTContext &ast) {
    if (const auto *constant = llvm::dyn_cast<ConstantExpr>(&step)) return constant->getSubExpr();
    if (const auto *choice = llvm::dyn_cast<ConditionalOperator>(&step)) {
        bool isTrue = false;
        if (!choice->getCond()->EvaluateAsBooleanCondition(isTrue, ast)) return nullptr;
        return isTrue ? choice->getTrueExpr() : choice->getFalseExpr();
    }
    if (const auto *conversion = llvm::dyn_cast<CastExpr>(&step))
        return conversion->getCastKind() == CK_LValueToRValue ? nullptr : conversion->getSubExpr();
    if (const auto *sum = llvm::dyn_cast<BinaryOperator>(&step))
        return sum->getRHS()->getType()->isPointerType() ? sum->getRHS() : sum->getLHS();
    if (const auto *unary = llvm::dyn_cast<UnaryOperator>(&step)) return unary->getSubExpr();
    if (const auto *member = llvm::dyn_cast<MemberExpr>(&step)) return member->getBase();
    const auto *subscript = llvm::dyn_cast<ArraySubscriptExpr>(&step);
    return subscript != nullptr ? subscript->getBase() : nullptr;
}

// The array members that a struct has, however deep.
struct Members {
    uint64_t longest = 0;
    bool hasFlexible = false;
};

using KnownMembers = llvm::DenseMap<const RecordDecl *, Members>;

Members membersOf(QualType type, KnownMembers &known) {
    const RecordDecl *record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
    if (record == nullptr) return {};
    record = record->getDefinition();
    if (record == nullptr) return {PCF_MAX_OBJECT_BYTES - 1, true}; // it may have any
    if (const auto found = known.find(record); found != known.end()) return found->second;
    Members all;
    for (const FieldDecl *field : record->fields()) {
        const Members inner = membersOf(field->getType(), known);
        const bool isArray = field->getType()->isArrayType();
        all.longest = std::max({all.longest, inner.longest, isArray ? declaredBytes(*field) : 0});
        all.hasFlexible |= inner.hasFlexible || (isArray && mayBeFlexible(*field));
    }
    return known[record] = all;
}

uint64_t mostBytesOf(QualType type, const ASTContext &ast) {
    return type->isIncompleteType() || !type->isConstantSizeType()
               ? PCF_MAX_OBJECT_BYTES
               : ast.getTypeSizeInChars(type).getQuantity();
}

// What `enclosing` decides as the program runs, for a constant.
bool mayEnclose(QualType type, const MemberExpr &member, const ASTContext &ast) {
    KnownMembers known;
    const Members members = membersOf(type, known);
    const uint64_t bytes = bytesOf(member);
    if (bytes == PCF_MAX_OBJECT_BYTES) return members.hasFlexible;
    return bytes <= members.longest && (bytes < mostBytesOf(type, ast) || !isInLarger(member));
}

class ConfineMarker {
public:
    explicit ConfineMarker(ASTContext &context) : ast(context) {}

    void visit(Stmt *&statement, Usage usage) {
        if (statement == nullptr || llvm::isa<ConstantExpr>(statement) ||
            !seen.insert(statement).second)
            return;
        if (auto *declarations = llvm::dyn_cast<DeclStmt>(statement)) skipConstants(*declarations);
        auto *expression = llvm::dyn_cast<Expr>(statement);
        if (measuresObject(*statement)) return;
        if (isMarkedAtStart(*statement)) {
            // Clang would take a constant's value straight from its initialiser.
            const Builder build(ast, expression->getExprLoc());
            statement = build.dereference(build.addressOf(expression), expression->getType());
            return;
        }
        if (auto *subscript = llvm::dyn_cast<ArraySubscriptExpr>(statement)) {
            statement = visitSubscript(*subscript, usage);
        } else {
            const Usage inner = usageWithin(*statement, usage);
            for (Stmt *&child : statement->children()) visit(child, inner);
        }
        if (expression == nullptr) return;
        if (usage != Usage::InPlace && expression->isLValue() &&
            expression->getType()->isArrayType())
            statement = markArray(*expression, llvm::cast<Expr>(statement));
        if (auto *conversion = llvm::dyn_cast<CastExpr>(expression))
            statement = markCast(conversion);
    }

private:
    static bool measuresObject(const Stmt &statement) {
        const auto *call = llvm::dyn_cast<CallExpr>(&statement);
        return call != nullptr &&
               llvm::is_contained(
                   {Builtin::BI__builtin_object_size, Builtin::BI__builtin_dynamic_object_size},
                   static_cast<Builtin::ID>(call->getBuiltinCallee()));
    }

    // See StaticPointers.h.
    static bool isMarkedAtStart(const Stmt &statement) {
        const auto *name = llvm::dyn_cast<DeclRefExpr>(&statement);
        const auto *variable = name != nullptr ? llvm::dyn_cast<VarDecl>(name->getDecl()) : nullptr;
        return variable != nullptr && variable->hasGlobalStorage() &&
               variable->hasAttr<AnnotateAttr>();
    }

    // An initialiser that must be constant has to stay so.
    void skipConstants(DeclStmt &declarations) {
        for (Decl *declaration : declarations.decls()) {
            auto *variable = llvm::dyn_cast<VarDecl>(declaration);
            if (variable != nullptr && (variable->hasGlobalStorage() || variable->isConstexpr()))
                seen.insert(variable->getInit());
        }
    }

    static Usage usageWithin(const Stmt &statement, Usage usage) {
        if (const auto *member = llvm::dyn_cast<MemberExpr>(&statement))
            return member->isArrow() || usage == Usage::InPlace ? Usage::InPlace
                                                                : Usage::AddressOfPart;
        if (const auto *conversion = llvm::dyn_cast<CastExpr>(&statement))
            return conversion->getCastKind() == CK_ArrayToPointerDecay ? Usage::AddressOfPart
                                                                       : Usage::InPlace;
        if (const auto *unary = llvm::dyn_cast<UnaryOperator>(&statement)) {
            if (unary->getOpcode() == UO_Extension) return usage;
            return unary->getOpcode() == UO_AddrOf ? Usage::Address : Usage::InPlace;
        }
        return llvm::isa<ParenExpr, GenericSelectionExpr, ChooseExpr>(statement) ? usage
                                                                                 : Usage::InPlace;
    }

    // A member that is subscripted in place needs no mark, as the subscript knows its length.
    Expr *visitSubscript(ArraySubscriptExpr &subscript, Usage usage) {
        Expr *array = decayedArray(subscript.getBase());
        const auto *member = llvm::dyn_cast_or_null<MemberExpr>(array);
        const bool isConfined =
            array != nullptr && (member != nullptr ? usage == Usage::InPlace : isRow(*array));
        const bool isConstant = subscript.getIdx()->isIntegerConstantExpr(ast);
        if (array != nullptr && usage == Usage::InPlace) {
            Expr *decay = subscript.getBase()->IgnoreParens();
            seen.insert(decay);
            visit(*decay->child_begin(), Usage::InPlace);
        }
        for (Stmt *&child : subscript.children()) visit(child, Usage::InPlace);
        if (!isConfined || isConstant) return &subscript;

        const Builder build(ast, subscript.getExprLoc());
        const QualType element = subscript.getType();
        Expr *bytes =
            member != nullptr ? size(build, bytesOf(*member)) : build.sizeOf(array->getType());
        Expr *mayBeEnd = build.cast(build.number(usage == Usage::Address ? 1 : 0, ast.IntTy),
                                    ast.BoolTy, CK_IntegralToBoolean);
        Expr *index = build.convertNumber(subscript.getIdx(), ast.LongTy);
        return build.dereference(step(build, "__pcf_subscript", subscript.getBase(),
                                      {index, build.sizeOf(element), bytes, mayBeEnd}),
                                 element);
    }

    // `written` is the array as it was before `array` took its place.
    Expr *markArray(const Expr &written, Expr *array) {
        const Builder build(ast, written.getExprLoc());
        const QualType type = written.getType();
        if (const auto *member = llvm::dyn_cast<MemberExpr>(&written))
            return build.dereference(enterMember(build, build.addressOf(array), *member), type);
        if (isRowOfText(written, ast))
            return build.dereference(
                step(build, "__pcf_row", build.addressOf(array), {build.sizeOf(type)}), type);
        return array;
    }

    // A pointer to a struct may have come from one of that struct's own members.
    Expr *markCast(CastExpr *conversion) {
        const QualType type = conversion->getType();
        const CastKind kind = conversion->getCastKind();
        const Builder build(ast, conversion->getExprLoc());
        // A member of a call's result has no address of its own to mark.
        const auto *member = llvm::dyn_cast_or_null<MemberExpr>(decayedArray(conversion));
        if (member != nullptr && !member->isLValue())
            return build.cast(enterMember(build, conversion, *member), type, CK_BitCast);
        if (!type->isPointerType() || (kind != CK_BitCast && kind != CK_IntegralToPointer))
            return conversion;
        const Members enclosed = membersOf(type->getPointeeType(), members);
        const uint64_t whole = mostBytesOf(type->getPointeeType(), ast);
        Expr *result = conversion;
        for (const uint64_t bytes :
             {enclosed.longest, uint64_t{enclosed.hasFlexible ? PCF_MAX_OBJECT_BYTES : 0}}) {
            if (bytes == 0) continue;
            result = build.cast(
                step(build, "__pcf_enclosing", result, {size(build, bytes), size(build, whole)}),
                type, CK_BitCast);
        }
        return result;
    }

    Expr *enterMember(const Builder &build, Expr *pointer, const MemberExpr &member) {
        return step(
            build, "__pcf_member", pointer,
            {size(build, bytesOf(member)), build.number(isInLarger(member) ? 1 : 0, ast.IntTy)});
    }

    Expr *size(const Builder &build, uint64_t bytes) const {
        return build.number(bytes, ast.getSizeType());
    }

    // A call of void *name(void *, ...).
    Expr *step(const Builder &build, const char *name, Expr *pointer,
               std::vector<Expr *> arguments) {
        arguments.insert(arguments.begin(), build.cast(pointer, ast.VoidPtrTy, CK_BitCast));
        FunctionDecl *&primitive = primitives[name];
        if (primitive == nullptr) {
            std::vector<ParmVarDecl *> parameters;
            parameters.reserve(arguments.size());
            for (const Expr *argument : arguments)
                parameters.push_back(build.parameter("operand", argument->getType()));
            primitive = build.function(name, &ast.Idents.get(name), ast.VoidPtrTy, parameters);
        }
        return build.call(primitive, arguments);
    }

    ASTContext &ast;
    llvm::DenseSet<const Stmt *> seen; // initialiser lists share nodes
    KnownMembers members;
    llvm::StringMap<FunctionDecl *> primitives;
};

} // namespace

void markConfines(FunctionDecl &function) {
    Stmt *body = function.getBody();
    ConfineMarker(function.getASTContext()).visit(body, Usage::InPlace);
}

std::vector<Confine> confinesOf(const Expr &pointer, const ASTContext &ast) {
    std::vector<Confine> confines;
    std::vector<QualType> structs; // that it is converted to point to
    for (const Expr *step = &pointer; step != nullptr; step = originOf(*step, ast)) {
        step = step->IgnoreParens();
        const auto *conversion = llvm::dyn_cast<CastExpr>(step);
        if (conversion != nullptr && conversion->getCastKind() == CK_BitCast &&
            step->getType()->getPointeeType()->isRecordType())
            structs.push_back(step->getType()->getPointeeType());
        if (!step->getType()->isArrayType()) continue;
        if (const auto *member = llvm::dyn_cast<MemberExpr>(step)) {
            if (llvm::none_of(structs,
                              [&](QualType type) { return mayEnclose(type, *member, ast); }))
                confines.insert(confines.begin(),
                                {step, false, bytesOf(*member), isInLarger(*member)});
            break;
        }
        if (structs.empty() && isRowOfText(*step, ast))
            confines.push_back({step, true, ast.getTypeSize(step->getType()) / 8, false});
    }
    return confines;
}

} // namespace pcf
