// No result may depend on where the shares begin, so each kind of variable is treated thus:
//   - a counter is each share's own, and all of them end with the plain loop's last value. The
//     body gets a copy, in case it casts away a `const`;
//   - limits and steps are fixed before the loop;
//   - a `private` one is new, and zero, in each iteration;
//   - a `firstprivate` or `lastprivate` one is a single copy that all shares use. If one reads what
//     an earlier one wrote there, the interpreter runs it again, as for any other memory;
//   - a reduction is done where __pcf_partial says.
#include "frontend/ParallelLoop.h"

#include "frontend/Builder.h"
#include "frontend/Rewrite.h"
#include "frontend/Variables.h"
#include "passes/Parallel.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringSwitch.h>

namespace pcf {
namespace {

using namespace clang; // nearly every name here is Clang's

// A loop's body, as its pcf_bound or null, and the rest.
std::pair<Stmt *, std::vector<Stmt *>> splitBody(ForStmt &loop) {
    std::vector<Stmt *> rest{loop.getBody()};
    if (auto *block = llvm::dyn_cast<CompoundStmt>(loop.getBody()))
        rest.assign(block->body_begin(), block->body_end());
    Stmt *bound = boundOf(loop);
    if (bound != nullptr) rest.erase(rest.begin());
    return {bound, rest};
}

// The variable of a reduction, and the subscripts and sections that follow it.
struct ReducedItem {
    VarDecl *variable = nullptr;
    std::vector<Expr *> steps;
    QualType element;
    Combiner combiner = Combiner::Add;
};

// From the text, as Clang may have seen another operator: see ReductionDisguiser.
std::optional<Combiner> combinerOf(const OMPReductionClause &clause, bool isBool,
                                   const ASTContext &ast) {
    const SourceManager &manager = ast.getSourceManager();
    llvm::SmallString<8> buffer;
    return llvm::StringSwitch<std::optional<Combiner>>(
               Lexer::getSpelling(manager.getSpellingLoc(clause.getNameInfo().getLoc()), buffer,
                                  manager, ast.getLangOpts()))
        .Case("+", isBool ? Combiner::Or : Combiner::Add)
        .Case("-", Combiner::Add)
        .Case("*", Combiner::Multiply)
        .Case("&", Combiner::And)
        .Case("|", Combiner::Or)
        .Case("^", Combiner::Xor)
        .Case("&&", Combiner::Both)
        .Case("||", Combiner::Either)
        .Case("min", Combiner::Least)
        .Case("max", Combiner::Greatest)
        .Default(std::nullopt);
}

class LoopMarker {
public:
    LoopMarker(FunctionDecl &owner, OMPLoopDirective &written, unsigned given)
        : function(owner), ast(owner.getASTContext()), directive(written),
          build(ast, written.getBeginLoc()), number(given) {}

    Stmt *mark(Stmt &statement) {
        findNest(statement);
        for (OMPClause *clause : directive.clauses()) readClause(*clause);
        if (obstacle.empty()) checkBody();
        if (!obstacle.empty())
            return build.block({build.primitive("__pcf_undivided", ast.VoidTy,
                                                {build.text(undividedBecause + obstacle)}),
                                &statement});

        ForStmt &outermost = *nest.front();
        const Variables ownCounters = declaredIn(&outermost);
        if (outermost.getInit() != nullptr) before.push_back(outermost.getInit());
        outermost.setInit(nullptr);
        fixControl(ownCounters);
        guardBody();
        for (VarDecl *counter : llvm::ArrayRef(counters.getArrayRef()).take_front(nest.size()))
            if (counter == counters.front() || !ownCounters.contains(counter))
                addCounter(*counter, !ownCounters.contains(counter));
        for (VarDecl *variable : copied) addCopy(*variable);
        for (const auto [index, item] : llvm::enumerate(reduced)) addReduction(item, index);

        first.push_back(&outermost);
        llvm::append_range(first, last);
        Stmt *share = build.block(first);
        nameSharedVariables(share);
        before.insert(before.end(), {marker("__pcf_parallel", ast.VoidTy, {wanted()}), share,
                                     marker("__pcf_parallel_end", ast.VoidTy, {})});
        llvm::append_range(before, after);
        return build.block(before);
    }

private:
    // Reading the directive

    void refuse(const std::string &reason) {
        if (obstacle.empty()) obstacle = reason;
    }

    // Loops are collapsed only so far as no other code lies between them.
    void findNest(Stmt &statement) {
        for (Expr *counter : directive.counters()) counters.insert(variableNamed(counter));
        Stmt *next = &statement;
        while (nest.size() < counters.size()) {
            auto *loop = llvm::dyn_cast<ForStmt>(next->IgnoreContainers());
            if (loop == nullptr) break;
            Variables named;
            addNamed(loop->getInc(), named);
            if (!named.contains(counters[nest.size()])) break;
            nest.push_back(loop);
            const std::vector<Stmt *> rest = splitBody(*loop).second;
            if (rest.size() != 1) break;
            next = rest.front();
        }
        if (nest.empty()) refuse("another directive transforms it");
    }

    template <typename Clause> void addListed(OMPClause &clause, Variables &list) {
        for (Expr *item : llvm::cast<Clause>(clause).varlists())
            if (VarDecl *variable = variableNamed(item); !counters.contains(variable))
                list.insert(variable);
    }

    void readClause(OMPClause &clause) {
        using enum llvm::omp::Clause;
        switch (clause.getClauseKind()) {
        case OMPC_private: return addListed<OMPPrivateClause>(clause, fresh);
        case OMPC_firstprivate: return addListed<OMPFirstprivateClause>(clause, copied);
        case OMPC_lastprivate:
            addListed<OMPLastprivateClause>(clause, copiedBack);
            return addListed<OMPLastprivateClause>(clause, copied);
        case OMPC_reduction: return readReduction(llvm::cast<OMPReductionClause>(clause));
        case OMPC_if:
            if (auto &test = llvm::cast<OMPIfClause>(clause);
                test.getNameModifier() != llvm::omp::OMPD_simd)
                condition = test.getCondition();
            return;
        case OMPC_ordered:
        case OMPC_linear:
        case OMPC_copyin:
            return refuse("of its '" + getOpenMPClauseName(clause.getClauseKind()).str() +
                          "' clause");
        default: return;
        }
    }

    void readReduction(OMPReductionClause &clause) {
        if (clause.getModifier() == OMPC_REDUCTION_inscan) return refuse("it makes a scan");
        for (const auto [written, operation] :
             llvm::zip(clause.varlists(), clause.reduction_ops())) {
            ReducedItem item;
            Expr *base = written->IgnoreParenImpCasts();
            for (; llvm::isa<ArraySectionExpr, ArraySubscriptExpr>(base);
                 base = base->IgnoreParenImpCasts()) {
                item.steps.insert(item.steps.begin(), base);
                auto *section = llvm::dyn_cast<ArraySectionExpr>(base);
                base = section != nullptr ? section->getBase()
                                          : llvm::cast<ArraySubscriptExpr>(base)->getBase();
            }
            item.variable = variableNamed(base);
            const std::string name = "'" + item.variable->getNameAsString() + "'";
            QualType type = base->getType();
            for (const Expr *step : item.steps) {
                if (step != item.steps.front() && !type->isArrayType())
                    return refuse("its section of " + name + " lies behind a second pointer");
                type = elementOf(type);
            }
            item.element = ast.getBaseElementType(type);
            const std::optional<Combiner> combiner =
                combinerOf(clause, item.element->isBooleanType(), ast);
            if (!combiner || llvm::isa<CallExpr>(operation))
                return refuse("its reduction of " + name + " is one that the program declares");
            if (item.element->isFloatingType())
                return refuse("it reduces the floating-point " + name +
                              ", whose value would depend on the order");
            if (!item.element->isIntegerType())
                return refuse("it reduces " + name + ", which is not an integer");
            item.combiner = *combiner;
            reduced.push_back(item);
        }
    }

    // Each share repeats the loop's control, and must find it the same.
    void checkBody() {
        Variables control;
        for (ForStmt *loop : nest) {
            if (loop != nest.front()) addNamed(loop->getInit(), control);
            addNamed(loop->getCond(), control);
            addNamed(loop->getInc(), control);
        }
        for (VarDecl *variable : changedIn(nest.back()->getBody()))
            if (control.contains(variable))
                refuse("its body may change '" + variable->getNameAsString() +
                       "', which decides its iterations");
        Variables named;
        addNamed(nest.back()->getBody(), named);
        for (const VarDecl *variable : named)
            if (variable->hasAttr<OMPThreadPrivateDeclAttr>() ||
                variable->getTLSKind() != VarDecl::TLS_None)
                refuse("each thread would have a '" + variable->getNameAsString() + "' of its own");
    }

    // Pieces of syntax

    [[nodiscard]] QualType elementOf(QualType type) const {
        return type->isPointerType() ? type->getPointeeType()
                                     : ast.getAsArrayType(type)->getElementType();
    }

    // The same type, with any sizes out of sight of a walk: they belong to the first declaration.
    [[nodiscard]] QualType opaque(QualType type) const {
        if (!type->isVariablyModifiedType()) return type;
        return ast.getTypedefType(ast.buildImplicitTypedef(type, "variable_length"));
    }

    [[nodiscard]] Expr *bytesIn(QualType type) const {
        const SourceLocation location = directive.getBeginLoc();
        return new (ast) UnaryExprOrTypeTraitExpr(
            UETT_SizeOf, ast.getTrivialTypeSourceInfo(opaque(type), location), ast.getSizeType(),
            location, location);
    }

    VarDecl *declare(std::vector<Stmt *> &place, const VarDecl &like, QualType type, Expr *start) {
        VarDecl *made = VarDecl::Create(ast, &function, like.getLocation(), like.getLocation(),
                                        like.getIdentifier(), type, nullptr, SC_None);
        made->setInit(start);
        place.push_back(build.declaring(made));
        return made;
    }

    VarDecl *declareLike(std::vector<Stmt *> &place, const VarDecl &like, Expr *start) {
        return declare(place, like,
                       opaque(like.getMostRecentDecl()->getType().getNonReferenceType()), start);
    }

    [[nodiscard]] Expr *valueOf(VarDecl *variable) const { return build.load(build.use(variable)); }

    [[nodiscard]] Expr *size(uint64_t value) const {
        return build.number(value, ast.getSizeType());
    }

    [[nodiscard]] Expr *word(unsigned value) const { return build.number(value, ast.IntTy); }

    Expr *marker(const char *name, QualType result, std::vector<Expr *> arguments) const {
        arguments.insert(arguments.begin(), word(number));
        return build.primitive(name, result, arguments);
    }

    Expr *copying(VarDecl *to, VarDecl *from) const {
        if (to->getType()->isScalarType())
            return build.binary(BO_Assign, build.use(to), valueOf(from));
        return build.primitive("llvm.memcpy.p0.p0.i64", ast.VoidTy,
                               {build.addressOf(build.use(to)), build.addressOf(build.use(from)),
                                bytesIn(to->getType().getNonReferenceType()),
                                build.cast(word(0), ast.BoolTy, CK_IntegralToBoolean)});
    }

    // Marking the loop

    // As OpenMP says, limits and steps are worked out once. So every share finds the same.
    void fixControl(const Variables &ownCounters) {
        Variables moving = counters;
        moving.set_union(ownCounters);
        for (ForStmt *loop : nest) {
            for (Stmt *part : {loop->getInit(), static_cast<Stmt *>(loop->getCond()),
                               static_cast<Stmt *>(loop->getInc())})
                if (part != nullptr) fixOperands(*part, moving);
        }
    }

    void fixOperands(Stmt &code, const Variables &moving) {
        for (Stmt *&operand : code.children()) {
            auto *value = llvm::dyn_cast_or_null<Expr>(operand);
            if (value == nullptr || llvm::isa<UnaryExprOrTypeTraitExpr>(value) ||
                value->isEvaluatable(ast))
                continue;
            Variables named;
            addNamed(value, named);
            if (!value->isPRValue() || !value->getType()->isScalarType() ||
                llvm::any_of(named, [&](VarDecl *variable) { return moving.contains(variable); }))
                fixOperands(*value, moving);
            else
                operand =
                    valueOf(declare(before, *counters.front(), opaque(value->getType()), value));
        }
    }

    void guardBody() {
        ForStmt &loop = *nest.back();
        const auto [bound, rest] = splitBody(loop);
        body = loop.getBody();
        if (bound != nullptr) {
            const auto *block = llvm::dyn_cast<CompoundStmt>(body);
            body = CompoundStmt::Create(ast, rest,
                                        block != nullptr ? block->getStoredFPFeaturesOrDefault()
                                                         : FPOptionsOverride(),
                                        body->getBeginLoc(), body->getEndLoc());
        }
        const Variables inner = declaredIn(body);
        for (VarDecl *counter : llvm::drop_begin(counters, nest.size()))
            if (!inner.contains(counter)) fresh.insert(counter);
        std::vector<Stmt *> iteration;
        for (const VarDecl *variable : fresh)
            rebind(body, *variable, *declareLike(iteration, *variable, nullptr));
        for (VarDecl *counter : llvm::ArrayRef(counters.getArrayRef()).take_front(nest.size()))
            rebind(body, *counter, *declareLike(iteration, *counter, valueOf(counter)));
        iteration.push_back(body);

        const Builder here(ast, loop.getForLoc());
        std::vector<Stmt *> steps;
        if (bound != nullptr) steps.push_back(bound);
        steps.push_back(here.onlyIf(here.primitive("__pcf_is_own", ast.BoolTy, {word(number)}),
                                    here.block(iteration)));
        loop.setBody(CompoundStmt::Create(ast, steps, {}, body->getBeginLoc(), body->getEndLoc()));
    }

    void addCounter(VarDecl &counter, bool outlivesLoop) {
        VarDecl *own = declareLike(first, counter, valueOf(&counter));
        rebind(nest.front(), counter, *own);
        if (!outlivesLoop) return;
        VarDecl *final = declareLike(before, counter, nullptr);
        last.push_back(build.onlyIf(marker("__pcf_is_first", ast.BoolTy, {}), copying(final, own)));
        after.push_back(copying(&counter, final));
    }

    void addCopy(VarDecl &variable) {
        VarDecl *copy = declareLike(before, variable, nullptr);
        before.push_back(copying(copy, variable.getMostRecentDecl()));
        rebind(body, variable, *copy);
        copies.insert(copy);
        if (copiedBack.contains(&variable)) after.push_back(copying(&variable, copy));
    }

    // The bytes before the item, and from there to its end.
    std::pair<VarDecl *, Expr *> measure(const ReducedItem &item) {
        const auto sum = [&](Expr *left, Expr *right) { return build.binary(BO_Add, left, right); };
        const auto kept = [&](Expr *value) {
            return declare(before, *item.variable, ast.getSizeType(), value);
        };
        QualType type = item.variable->getMostRecentDecl()->getType().getNonReferenceType();
        Expr *offset = size(0);
        Expr *bytes = size(0); // before its last element
        for (Expr *step : item.steps) {
            const QualType element = elementOf(type);
            const auto scaled = [&](Expr *count) {
                return build.binary(BO_Mul, build.convertNumber(count, ast.getSizeType()),
                                    bytesIn(element));
            };
            auto *section = llvm::dyn_cast<ArraySectionExpr>(step);
            Expr *lower = section != nullptr ? section->getLowerBound()
                                             : llvm::cast<ArraySubscriptExpr>(step)->getIdx();
            VarDecl *skipped = kept(lower != nullptr ? scaled(loaded(lower)) : size(0));
            offset = sum(offset, valueOf(skipped));
            if (section != nullptr && section->getColonLocFirst().isValid()) {
                Expr *length = section->getLength() != nullptr
                                   ? scaled(loaded(section->getLength()))
                                   : build.binary(BO_Sub, bytesIn(type), valueOf(skipped));
                bytes = sum(bytes, build.binary(BO_Sub, length, bytesIn(element)));
            }
            type = element;
        }
        return {kept(offset), sum(bytes, bytesIn(type))};
    }

    Expr *loaded(Expr *value) const { return value->isLValue() ? build.load(value) : value; }

    Expr *moved(Expr *address, BinaryOperatorKind way, VarDecl *bytes) const {
        return build.binary(way, build.cast(address, ast.getPointerType(ast.CharTy), CK_BitCast),
                            valueOf(bytes));
    }

    void addReduction(const ReducedItem &item, unsigned index) {
        VarDecl *variable = item.variable->getMostRecentDecl();
        const QualType type = variable->getType().getNonReferenceType();
        const auto [offset, bytes] = measure(item);
        ReducedShape shape = type->isArrayType() ? ReducedShape::Array : ReducedShape::Scalar;
        Expr *address =
            type->isPointerType() ? valueOf(variable) : build.addressOf(build.use(variable));
        Expr *partial = marker("__pcf_partial", ast.VoidPtrTy, {word(index)});
        if (!item.steps.empty()) {
            shape = ReducedShape::Section;
            address = moved(address, BO_Add, offset);
            partial = moved(partial, BO_Sub, offset);
        }
        before.push_back(
            marker("__pcf_reduction", ast.VoidTy,
                   {build.cast(address, ast.VoidPtrTy, CK_BitCast), bytes,
                    word(static_cast<unsigned>(item.combiner)), word(ast.getIntWidth(item.element)),
                    word(ast.getTypeSizeInChars(item.element).getQuantity()),
                    word(item.element->isSignedIntegerOrEnumerationType() ? 1 : 0),
                    word(static_cast<unsigned>(shape)), build.text(variable->getName())}));
        VarDecl *own = type->isPointerType()
                           ? declareLike(first, *variable, build.cast(partial, type, CK_BitCast))
                           : declare(first, *variable, ast.getLValueReferenceType(opaque(type)),
                                     build.dereference(partial, type));
        rebind(body, *item.variable, *own);
    }

    void nameSharedVariables(Stmt *share) {
        Variables named;
        addNamed(share, named);
        named.set_subtract(declaredIn(share));
        for (VarDecl *variable : named) {
            if (!variable->hasLocalStorage() || variable->getType()->isReferenceType()) continue;
            before.push_back(
                marker(sharedMarker, ast.VoidTy,
                       {build.addressOf(build.use(variable)), build.text(variable->getName()),
                        copies.contains(variable) ? bytesIn(variable->getType()) : size(0)}));
        }
    }

    [[nodiscard]] Expr *wanted() const {
        if (condition == nullptr) return size(1);
        Expr *test = condition;
        if (auto *captured = llvm::dyn_cast_or_null<OMPCapturedExprDecl>(variableNamed(test)))
            test = captured->getInit();
        const SourceLocation location = directive.getBeginLoc();
        return new (ast) ConditionalOperator(loaded(test), location, size(1), location, size(0),
                                             ast.getSizeType(), VK_PRValue, OK_Ordinary);
    }

    FunctionDecl &function;
    ASTContext &ast;
    OMPLoopDirective &directive;
    const Builder build;
    const unsigned number;

    std::vector<ForStmt *> nest;
    Variables counters, fresh, copied, copiedBack;
    std::vector<ReducedItem> reduced;
    Expr *condition = nullptr;
    std::string obstacle; // why it cannot be divided, if so

    Stmt *body = nullptr;              // of one iteration
    Variables copies;                  // of `copied`
    std::vector<Stmt *> before, after; // the whole loop
    std::vector<Stmt *> first, last;   // in each share
};

} // namespace

Stmt *markParallelLoop(FunctionDecl &function, OMPLoopDirective &directive, Stmt &statement,
                       unsigned number) {
    return LoopMarker(function, directive, number).mark(statement);
}

} // namespace pcf
