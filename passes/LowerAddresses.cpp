// lower-addresses: turns each address computation into one pcf.index for each varying subscript,
// then one constant offset. The interpreter keeps a secret subscript apart from its stride, so it
// multiplexes elements and not bytes.
//
// A subscript of a member or a row, which the frontend has marked, also keeps its array's length
// unless it is certainly public. Then `s->buffer[secret] = x` leaves the other fields of `s`
// public, and is a fault if it would reach them. Runs after the last inlining.
#include "passes/Passes.h"
#include "passes/Secrecy.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pcf {
namespace {

enum SubscriptOperand : uint8_t { Base, Position, Stride, ArrayBytes, MayBeEnd };

using Visited = SmallPtrSet<const Value *, 8>;

bool isZero(const Value *value) {
    return isa<ConstantInt>(value) && cast<ConstantInt>(value)->isZero();
}

// Whether the address is of an element that really exists, rather than one past the end.
bool onlyReachesElement(const Value *address, Visited &visited) {
    const auto follow = [&](const Value *next) { return onlyReachesElement(next, visited); };
    return !visited.insert(address).second || all_of(address->uses(), [&](const Use &use) {
        const auto *user = cast<Instruction>(use.getUser());
        if (const auto *step = dyn_cast<GetElementPtrInst>(user)) {
            // The splitting of a struct's copy leaves forward steps in bytes.
            const auto *first = dyn_cast<ConstantInt>(step->getOperand(1));
            const bool isField =
                step->getNumIndices() > 1
                    ? isZero(step->getOperand(1))
                    : first && !first->isNegative() && step->getSourceElementType()->isIntegerTy(8);
            return isField && follow(step);
        }
        if (const auto *bulk = dyn_cast<MemIntrinsic>(user)) {
            return isa<ConstantInt>(bulk->getLength()) && !isZero(bulk->getLength());
        }
        if (const Function *callee = definedCallee(user)) {
            return use.getOperandNo() < callee->arg_size() &&
                   follow(callee->getArg(use.getOperandNo()));
        }
        if (isa<ReturnInst>(user)) {
            const Function &function = *user->getFunction();
            return !hasUnknownCallers(function) && all_of(function.users(), follow);
        }
        if (isa<PHINode, SelectInst>(user)) return follow(user);
        if (isa<ICmpInst>(user)) return isa<ConstantPointerNull>(user->getOperand(1));
        // Going into an element shows that it exists.
        if (isStep(user)) return primitiveOf(user) != Primitive::Enclosing || follow(user);
        return isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1);
    });
}

class AddressLowering {
public:
    AddressLowering(const Module &module, LazySecrecy &analysis)
        : layout(module.getDataLayout()), secrecy(analysis) {}

    // Everything is judged first, since the analyses know nothing of the new instructions.
    bool lower(Module &module) const {
        SmallVector<std::pair<CallInst *, Limit>> subscripts;
        SmallVector<std::pair<GetElementPtrInst *, bool>> steps;
        SmallVector<Instruction *> conversions;
        bool hasMembers = false;
        for (Function &function : module) {
            for (Instruction &instruction : instructions(function)) {
                const Primitive primitive = primitiveOf(&instruction);
                hasMembers |= primitive == Primitive::Member;
                if (primitive == Primitive::Enclosing) conversions.push_back(&instruction);
                if (primitive == Primitive::Subscript)
                    subscripts.emplace_back(cast<CallInst>(&instruction), limitOf(instruction));
                if (auto *step = dyn_cast<GetElementPtrInst>(&instruction))
                    steps.emplace_back(step, choosesRow(*step));
            }
        }
        for (const auto &[subscript, limit] : subscripts) rewrite(*subscript, limit);
        for (const auto &[step, isOfRows] : steps) rewrite(*step, isOfRows);
        if (hasMembers) conversions.clear();
        for (Instruction *conversion : conversions)
            replaceAndErase(*conversion, conversion->getOperand(0));
        return !subscripts.empty() || !steps.empty() || !conversions.empty();
    }

private:
    enum class Limit : uint8_t { None, LastElement, End };

    [[nodiscard]] Limit limitOf(const Instruction &subscript) const {
        if (secrecy.get().at(subscript.getOperandUse(Position)).isPublic()) return Limit::None;
        Visited visited;
        return isZero(subscript.getOperand(MayBeEnd)) || onlyReachesElement(&subscript, visited)
                   ? Limit::LastElement
                   : Limit::End;
    }

    void rewrite(CallInst &subscript, Limit limit) const {
        Value *address = subscript.getOperand(Base);
        Value *position = subscript.getOperand(Position);
        Value *stride = subscript.getOperand(Stride);
        IRBuilder<> builder(&subscript);
        Value *bytes = subscript.getOperand(ArrayBytes);
        const auto *fixedStride = dyn_cast<ConstantInt>(stride);
        const auto *fixedBytes = dyn_cast<ConstantInt>(bytes);
        if (int64_t offset = 0; addConstant(offset, position, stride)) {
            address = builder.CreatePtrAdd(address, builder.getInt64(offset));
        } else if (limit == Limit::None) {
            address = addIndex(subscript, address, position, stride, 0);
        } else if (limit == Limit::LastElement && fixedStride && fixedBytes &&
                   !fixedStride->isZero() && !fixedBytes->isZero()) {
            const uint64_t count = fixedBytes->getZExtValue() / fixedStride->getZExtValue();
            address = addIndex(subscript, address, position, stride, isUInt<32>(count) ? count : 0);
        } else {
            address = callPrimitive(Primitive::Element,
                                    {address, narrowed(subscript, position), stride, bytes,
                                     builder.getInt32(limit == Limit::End ? 1 : 0)},
                                    &subscript);
        }
        replaceAndErase(subscript, address);
    }

    // False unless both are constants, and the sum stays exact.
    static bool addConstant(int64_t &offset, const Value *position, const Value *stride) {
        const auto *count = dyn_cast<ConstantInt>(position);
        const auto *size = dyn_cast<ConstantInt>(stride);
        int64_t total = 0;
        if (!count || !size ||
            MulOverflow(count->getValue().sextOrTrunc(64).getSExtValue(), size->getSExtValue(),
                        total) != 0 ||
            AddOverflow(offset, total, total) != 0) {
            return false;
        }
        offset = total;
        return true;
    }

    void rewrite(GetElementPtrInst &step, bool isOfRows) const {
        IRBuilder<> builder(&step);
        Value *address = step.getPointerOperand();
        int64_t offset = 0;
        for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index) {
            Value *position = index.getOperand();
            Value *stride = builder.getInt64(1);
            if (StructType *record = index.getStructTypeOrNull()) {
                position = builder.getInt64(layout.getStructLayout(record)->getElementOffset(
                    cast<ConstantInt>(position)->getZExtValue()));
            } else {
                stride = builder.getInt64(index.getSequentialElementStride(layout));
            }
            if (isOfRows) {
                stride = builder.CreateMul(cast<User>(position)->getOperand(1), stride);
                position = cast<User>(position)->getOperand(0);
            }
            if (!addConstant(offset, position, stride))
                address = addIndex(step, address, position, stride, 0);
        }
        if (offset != 0) address = builder.CreatePtrAdd(address, builder.getInt64(offset));
        replaceAndErase(step, address);
    }

    // Clang reaches a row of a variable-length array as row * length, which it writes in 64 bits at
    // the place of the subscript itself.
    [[nodiscard]] bool choosesRow(const GetElementPtrInst &step) const {
        const auto *product =
            step.getNumIndices() == 1 ? dyn_cast<Instruction>(step.getOperand(1)) : nullptr;
        return product && product->getOpcode() == Instruction::Mul &&
               product->getType()->isIntegerTy(64) &&
               product->getDebugLoc() == step.getDebugLoc() &&
               product->getParent() == step.getParent() &&
               secrecy.get().at(product->getOperandUse(1)).isPublic();
    }

    static Value *narrowed(Instruction &step, Value *position) {
        IRBuilder<> builder(&step);
        if (widthOf(position, step) > 64)
            return builder.CreateTrunc(position, builder.getInt64Ty());
        const auto *widened = dyn_cast<SExtInst>(position);
        return widened ? widened->getOperand(0) : position;
    }

    static Value *addIndex(Instruction &step, Value *address, Value *position, Value *stride,
                           uint32_t count) {
        Value *limit = IRBuilder<>(&step).getInt32(count);
        return callPrimitive(Primitive::Index, {address, narrowed(step, position), stride, limit},
                             &step);
    }

    const DataLayout &layout;
    LazySecrecy &secrecy;
};

} // namespace

bool lowerAddresses(Module &module, Diagnostics &diagnostics) {
    LazySecrecy secrecy(module, diagnostics.signature());
    return AddressLowering(module, secrecy).lower(module);
}

} // namespace pcf
