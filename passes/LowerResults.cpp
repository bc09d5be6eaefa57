// lower-results: passes the pointers of a small struct that is returned by value through memory.
// Packed into one wide result they would be bare numbers, and forget their objects and members.
//
// The caller clears the memory at once, so that no merge of paths has anything to choose there.
// Runs after lower-operations, which builds such results from their parts.
#include "passes/Ir.h"
#include "passes/Passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace pcf {
namespace {

class ResultLowering {
public:
    explicit ResultLowering(Module &lowered) : module(lowered) {
        hasUnions = any_of(module.getIdentifiedStructTypes(), [](const StructType *type) {
            return type->getName().starts_with("union.");
        });
    }

    void lower(ReturnInst &leave) {
        Value *whole = leave.getReturnValue();
        if (!whole || !holdsPointer(whole->getType())) return;
        IRBuilder<> builder(&leave);
        Value *rest = Constant::getNullValue(whole->getType());
        for (const auto [index, type] : enumerate(whole->getType()->subtypes())) {
            Value *part = builder.CreateExtractValue(whole, index);
            if (mayBePointer(type)) {
                builder.CreateStore(part, slot(index));
            } else {
                rest = builder.CreateInsertValue(rest, part, index);
            }
        }
        leave.setOperand(0, rest);
    }

    void lower(CallInst &call) {
        if (!holdsPointer(call.getType())) return;
        const SmallVector<Use *> uses(make_pointer_range(call.uses()));
        IRBuilder<> builder(call.getNextNode());
        Value *whole = &call;
        for (const auto [index, type] : enumerate(call.getType()->subtypes())) {
            if (!mayBePointer(type)) continue;
            whole = builder.CreateInsertValue(whole, builder.CreateLoad(type, slot(index)), index);
            builder.CreateStore(Constant::getNullValue(type), slot(index));
        }
        for (Use *use : uses) use->set(whole);
    }

private:
    // Clang returns a union of a pointer and a number as a number.
    [[nodiscard]] bool mayBePointer(const llvm::Type *type) const {
        return type->isPointerTy() || (hasUnions && type->isIntegerTy(64));
    }

    [[nodiscard]] bool holdsPointer(const llvm::Type *type) const {
        return type->isStructTy() &&
               any_of(type->subtypes(), [&](const llvm::Type *part) { return mayBePointer(part); });
    }

    Constant *slot(size_t index) {
        PointerType *type = PointerType::getUnqual(module.getContext());
        auto *global = cast<GlobalVariable>(
            module.getOrInsertGlobal(".result." + std::to_string(index), type));
        global->setInitializer(ConstantPointerNull::get(type));
        return global;
    }

    Module &module;
    bool hasUnions = false;
};

} // namespace

void lowerResults(Module &module) {
    ResultLowering lowering(module);
    for (Function &function : module) {
        for (Instruction &instruction : make_early_inc_range(instructions(function))) {
            if (auto *leave = dyn_cast<ReturnInst>(&instruction)) lowering.lower(*leave);
            if (auto *call = dyn_cast<CallInst>(&instruction)) lowering.lower(*call);
        }
    }
}

} // namespace pcf
