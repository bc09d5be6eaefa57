// lower-calls: replaces the parts of the x86-64 calling convention that the bytecode lacks, and
// drops every attribute, since attributes promise things that a faulty program does not keep.
//
// A function copies its own by-value structs. A variadic call lays out its unnamed arguments as the
// machine would, in saved registers and on a stack, and passes a va_list over them as the only
// extra argument. So the code that Clang wrote for va_arg finds each of them, whatever its type.
#include "passes/Ir.h"
#include "passes/Passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pcf {
namespace {

// From the System V x86-64 ABI.
constexpr unsigned vaListBytes = 24;
constexpr unsigned slotBytes = 8;

// One kind of register, and where va_arg expects them to be saved.
struct RegisterFile {
    unsigned count;
    unsigned bytesEach;
    unsigned endOffset;
    SmallVector<Value *> unnamed = {};

    [[nodiscard]] unsigned startOffset() const { return endOffset - bytesEach * unnamed.size(); }
};

struct Placement {
    RegisterFile general = {6, slotBytes, 48};
    RegisterFile vector = {8, 2 * slotBytes, 176};
    SmallVector<unsigned> stacked; // indices of unnamed arguments
};

void copyByValueParameters(Function &function) {
    IRBuilder<> builder(&*function.getEntryBlock().begin());
    for (Argument &parameter : function.args()) {
        llvm::Type *type = parameter.getParamByValType();
        if (!type) continue;
        AllocaInst *copy = builder.CreateAlloca(type, nullptr, parameter.getName() + ".copy");
        parameter.replaceAllUsesWith(copy);
        builder.CreateMemCpy(copy, {}, &parameter, {},
                             function.getDataLayout().getTypeAllocSize(type));
    }
}

// Clang has split each struct that fits the registers into scalars, and marked the others byval. It
// leaves a 128-bit integer whole only if that does not fit.
Placement placeArguments(const CallInst &call) {
    Placement placement;
    for (unsigned index = 0; index < call.arg_size(); index++) {
        Value *argument = call.getArgOperand(index);
        const bool isUnnamed = index >= call.getFunctionType()->getNumParams();
        RegisterFile &file =
            argument->getType()->isIntOrPtrTy() ? placement.general : placement.vector;
        if (call.isByValArgument(index) || file.count == 0 ||
            call.getDataLayout().getTypeAllocSize(argument->getType()) > file.bytesEach) {
            if (isUnnamed) placement.stacked.push_back(index);
            continue;
        }
        file.count--;
        if (isUnnamed) file.unnamed.push_back(argument);
    }
    return placement;
}

Value *byteAt(IRBuilder<> &builder, Value *buffer, uint64_t offset) {
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), buffer, offset);
}

// The arguments take the last registers, so that a va_arg too many passes the end of the stack.
Value *saveRegisters(IRBuilder<> &builder, const Placement &placement) {
    Value *saved = builder.CreateAlloca(
        ArrayType::get(builder.getInt8Ty(), placement.vector.endOffset), nullptr, "registers");
    for (const RegisterFile *file : {&placement.general, &placement.vector}) {
        for (const auto [index, argument] : enumerate(file->unnamed)) {
            builder.CreateStore(
                argument, byteAt(builder, saved, file->startOffset() + index * file->bytesEach));
        }
    }
    return saved;
}

Value *fillStack(IRBuilder<> &builder, const CallInst &call, const Placement &placement) {
    const DataLayout &layout = call.getDataLayout();
    AllocaInst *stack = builder.CreateAlloca(builder.getInt8Ty(), nullptr, "stack");
    uint64_t offset = 0;
    for (const unsigned index : placement.stacked) {
        Value *argument = call.getArgOperand(index);
        llvm::Type *copied = call.getParamByValType(index);
        llvm::Type *type = copied ? copied : argument->getType();
        const uint64_t size = layout.getTypeAllocSize(type);
        offset = alignTo(offset, call.getParamAlign(index).value_or(layout.getABITypeAlign(type)));
        if (copied) {
            builder.CreateMemCpy(byteAt(builder, stack, offset), {}, argument, {}, size);
        } else {
            builder.CreateStore(argument, byteAt(builder, stack, offset));
        }
        offset += alignTo(size, slotBytes);
    }
    stack->setAllocatedType(ArrayType::get(builder.getInt8Ty(), offset));
    return stack;
}

void packExtraArguments(CallInst &call) {
    IRBuilder<> builder(&call);
    Value *mark = builder.CreateStackSave();
    const Placement placement = placeArguments(call);
    const std::array<Value *, 4> fields = {builder.getInt32(placement.general.startOffset()),
                                           builder.getInt32(placement.vector.startOffset()),
                                           fillStack(builder, call, placement),
                                           saveRegisters(builder, placement)};
    Value *list =
        builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), vaListBytes), nullptr, "list");
    uint64_t offset = 0;
    for (Value *field : fields) {
        builder.CreateStore(field, byteAt(builder, list, offset));
        offset += call.getDataLayout().getTypeAllocSize(field->getType());
    }

    SmallVector<Value *> arguments(call.arg_begin(),
                                   call.arg_begin() + call.getFunctionType()->getNumParams());
    arguments.push_back(list);
    Value *result = builder.CreateCall(call.getFunctionType(), call.getCalledOperand(), arguments);
    builder.CreateStackRestore(mark);
    replaceAndErase(call, result);
}

void lowerCall(CallInst &call) {
    IRBuilder<> builder(&call);
    switch (call.getIntrinsicID()) {
    case Intrinsic::vastart:
        builder.CreateMemCpy(call.getArgOperand(0), {},
                             callPrimitive(Primitive::ExtraArguments, {}, &call), {}, vaListBytes);
        call.eraseFromParent();
        return;
    case Intrinsic::vacopy:
        builder.CreateMemCpy(call.getArgOperand(0), {}, call.getArgOperand(1), {}, vaListBytes);
        call.eraseFromParent();
        return;
    case Intrinsic::vaend: call.eraseFromParent(); return;
    default: break;
    }
    if (call.getFunctionType()->isVarArg() && primitiveOf(&call) != Primitive::Print) {
        packExtraArguments(call);
    } else {
        call.setAttributes({});
    }
}

} // namespace

void lowerCalls(Module &module) {
    for (Function &function : module) {
        if (!function.isIntrinsic()) {
            if (!function.isDeclaration()) copyByValueParameters(function);
            function.setAttributes({});
        }
        for (Instruction &instruction : make_early_inc_range(instructions(function))) {
            if (auto *call = dyn_cast<CallInst>(&instruction)) lowerCall(*call);
        }
    }
}

} // namespace pcf
