#include "frontend/StaticPointers.h"

#include "frontend/Confines.h"
#include "passes/Ir.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/FormatVariadic.h>

#include <sstream>

namespace pcf {
namespace {

// A note is this, then these numbers for each mark, outermost first: how many compound literals lie
// on the way to the pointer, the offset of the pointer to each, the pointer's own offset, whether
// the array is a row, the distance from its start to the pointer, its size, and whether its struct
// is larger.
constexpr llvm::StringLiteral noteMark = "pcf.confines";

class NoteWriter {
public:
    explicit NoteWriter(const clang::ASTContext &context) : ast(context) {}

    void visit(const clang::Expr *value, int64_t offset) {
        if (value == nullptr) return;
        const clang::Expr *bare = value->IgnoreParenImpCasts();
        if (llvm::isa<clang::IntegerLiteral>(bare)) return;
        const auto *copied = llvm::dyn_cast<clang::CompoundLiteralExpr>(bare);
        if (copied != nullptr && ast.hasSameUnqualifiedType(copied->getType(), value->getType())) {
            visit(copied->getInitializer(), offset);
            return;
        }
        const auto *list = llvm::dyn_cast<clang::InitListExpr>(bare);
        if (list == nullptr) {
            if (ast.getTypeSize(value->getType()) == 64) visitPointer(*value, offset);
            return;
        }
        const clang::RecordDecl *record = list->getType()->getAsRecordDecl();
        if (record == nullptr || record->isUnion()) {
            for (const clang::Expr *element : list->inits()) {
                visit(element, offset);
                if (element != nullptr) offset += bytesOf(element->getType());
            }
            return;
        }
        unsigned next = 0;
        for (const clang::FieldDecl *field : record->fields()) {
            if (field->isUnnamedBitField() || next == list->getNumInits()) continue;
            visit(list->getInit(next++),
                  offset + static_cast<int64_t>(ast.getFieldOffset(field) / 8));
        }
    }

    std::string note;

private:
    [[nodiscard]] int64_t bytesOf(clang::QualType type) const {
        return ast.getTypeSizeInChars(type).getQuantity();
    }

    void visitPointer(const clang::Expr &value, int64_t offset) {
        clang::Expr::EvalResult pointer;
        if (!value.EvaluateAsRValue(pointer, ast) || !pointer.Val.isLValue()) return;
        const auto *base = pointer.Val.getLValueBase().dyn_cast<const clang::Expr *>();
        if (const auto *literal = llvm::dyn_cast_or_null<clang::CompoundLiteralExpr>(base)) {
            way.push_back(offset);
            visit(literal->getInitializer(), 0);
            way.pop_back();
        }
        for (const Confine &confine : confinesOf(value, ast)) {
            clang::Expr::EvalResult start;
            if (!confine.array->EvaluateAsLValue(start, ast)) continue;
            const clang::CharUnits distance =
                pointer.Val.getLValueOffset() - start.Val.getLValueOffset();
            note += " " + std::to_string(way.size());
            for (const int64_t step : way) note += " " + std::to_string(step);
            note +=
                llvm::formatv(" {0} {1:d} {2} {3} {4:d}", offset, confine.isRow ? 1 : 0,
                              distance.getQuantity(), confine.bytes, confine.isInLarger ? 1 : 0);
        }
    }

    const clang::ASTContext &ast;
    std::vector<int64_t> way;
};

// The variable or compound literal that holds the pointer of the next mark.
llvm::GlobalVariable &followWay(llvm::GlobalVariable &variable, uint64_t length,
                                std::istream &note) {
    llvm::GlobalVariable *holder = &variable;
    for (uint64_t offset = 0; length > 0 && note >> offset; length--) {
        llvm::Constant *pointer = llvm::ConstantFoldLoadFromConst(
            holder->getInitializer(), holder->getType(), llvm::APInt(64, offset),
            holder->getParent()->getDataLayout());
        holder = llvm::cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(pointer));
    }
    return *holder;
}

} // namespace

void noteStaticPointers(clang::VarDecl &variable) {
    if (!variable.hasGlobalStorage()) return;
    clang::ASTContext &ast = variable.getASTContext();
    NoteWriter writer(ast);
    writer.visit(variable.getInit(), 0);
    if (writer.note.empty()) return;
    variable.addAttr(
        clang::AnnotateAttr::CreateImplicit(ast, noteMark.str() + writer.note, nullptr, 0));
}

void keepStaticPointerNotes(llvm::Module &unit) {
    const llvm::GlobalVariable *annotations = unit.getNamedGlobal("llvm.global.annotations");
    if (annotations == nullptr) return;
    for (const llvm::Value *entry : annotations->getInitializer()->operands()) {
        const auto *parts = llvm::cast<llvm::Constant>(entry);
        auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(parts->getOperand(0));
        llvm::StringRef note;
        if (variable == nullptr || !llvm::getConstantStringInfo(parts->getOperand(1), note) ||
            !note.consume_front(noteMark))
            continue;
        llvm::LLVMContext &context = unit.getContext();
        variable->setMetadata(noteMark,
                              llvm::MDNode::get(context, llvm::MDString::get(context, note)));
    }
}

void markStaticPointers(llvm::Module &program) {
    llvm::Instruction *start = &program.getFunction(entryFunctionName)->getEntryBlock().front();
    llvm::IRBuilder<> build(start);
    for (llvm::GlobalVariable &variable : program.globals()) {
        const llvm::MDNode *node = variable.getMetadata(noteMark);
        if (node == nullptr) continue;
        std::istringstream note(llvm::cast<llvm::MDString>(node->getOperand(0))->getString().str());
        for (uint64_t length = 0, offset = 0, isRow = 0, distance = 0, bytes = 0; note >> length;) {
            llvm::GlobalVariable &holder = followWay(variable, length, note);
            uint32_t isInLarger = 0;
            note >> offset >> isRow >> distance >> bytes >> isInLarger;
            holder.setConstant(false);
            llvm::Value *place = build.CreatePtrAdd(&holder, build.getInt64(offset));
            llvm::Value *array = build.CreatePtrAdd(build.CreateLoad(build.getPtrTy(), place),
                                                    build.getInt64(-distance));
            llvm::Value *size = build.getInt64(bytes);
            array = isRow != 0 ? callPrimitive(Primitive::Row, {array, size}, start)
                               : callPrimitive(Primitive::Member,
                                               {array, size, build.getInt32(isInLarger)}, start);
            build.CreateStore(build.CreatePtrAdd(array, build.getInt64(distance)), place);
        }
    }
}

} // namespace pcf
