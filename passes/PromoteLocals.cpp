// promote-locals: moves locals, and the fields of small structs and arrays, into registers that
// start as zero. A local stays in memory if its address escapes, if a subscript varies or if any
// access is out of bounds, so that the run still faults. LLVM's own SROA deletes such accesses,
// and lets a variable that was never set take any value, another's secret included.
#include "passes/Ir.h"
#include "passes/Passes.h"
#include "passes/Ssa.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

using namespace llvm;

namespace pcf {
namespace {

constexpr uint64_t maxSplitBytes = 256;
constexpr size_t maxSlices = 24;

// Cuts one local into slices, each a local of its own that is only loaded and stored whole.
class Splitter {
public:
    explicit Splitter(AllocaInst &whole) : local(whole), layout(whole.getDataLayout()) {}

    bool split() {
        const std::optional<TypeSize> bytes = local.getAllocationSize(layout);
        if (!bytes || local.isArrayAllocation() || *bytes > maxSplitBytes) return false;
        size = *bytes;
        if (!collect(local, 0) || !chooseSlices()) return false;
        IRBuilder<> builder(&local);
        for (auto &[start, slice] : slices) {
            slice.home = builder.CreateAlloca(slice.type, nullptr, local.getName());
        }
        for (const Access &access : accesses) rewrite(access);
        for (Instruction *address : reverse(addresses)) address->eraseFromParent();
        return true;
    }

private:
    struct Access {
        Use *address;
        uint64_t start;
        uint64_t end;
        llvm::Type *type; // null for memcpy and memset
    };
    struct Slice {
        llvm::Type *type = nullptr;
        AllocaInst *home = nullptr;
    };

    bool collect(Instruction &address, uint64_t offset) {
        addresses.push_back(&address);
        return all_of(address.uses(), [&](Use &use) { return collectUse(use, offset); });
    }

    bool collectUse(Use &use, uint64_t offset) {
        auto *user = cast<Instruction>(use.getUser());
        if (isStep(user)) {
            const std::optional<APInt> distance = constantDistance(*user);
            return distance && (*distance + offset).ule(size) &&
                   collect(*user, (*distance + offset).getZExtValue());
        }
        uint64_t bytes = 0;
        llvm::Type *type = nullptr;
        if (const auto *bulk = dyn_cast<MemIntrinsic>(user)) {
            const auto *length = dyn_cast<ConstantInt>(bulk->getLength());
            if (!length || !bulkUsers.insert(bulk).second) return false;
            if (isa<MemSetInst>(bulk) && !isa<ConstantInt>(bulk->getOperand(1))) return false;
            bytes = length->getZExtValue();
        } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
            type = getLoadStoreType(user);
            if (type->isAggregateType() || !layout.typeSizeEqualsStoreSize(type)) return false;
            bytes = layout.getTypeStoreSize(type);
        }
        if (bytes == 0 || bytes > size - offset) return false;
        accesses.push_back({&use, offset, offset + bytes, type});
        return true;
    }

    // A copy should move each field as a value of its own, unless a load or store says otherwise.
    void cutAtFields(llvm::Type *type, uint64_t offset) {
        if (auto *record = dyn_cast<StructType>(type)) {
            for (auto [field, start] :
                 zip(record->elements(), layout.getStructLayout(record)->getMemberOffsets())) {
                cutAtFields(field, offset + start);
            }
        } else if (type->isArrayTy()) {
            const uint64_t stride = layout.getTypeAllocSize(type->getArrayElementType());
            for (uint64_t index = 0; stride != 0 && index < type->getArrayNumElements(); index++) {
                cutAtFields(type->getArrayElementType(), offset + (index * stride));
            }
        } else if (none_of(accesses, [&](const Access &access) {
                       return access.type && access.start < offset && offset < access.end;
                   })) {
            slices.try_emplace(offset);
        }
    }

    bool chooseSlices() {
        for (const Access &access : accesses) {
            slices.try_emplace(access.start);
            slices.try_emplace(access.end);
        }
        cutAtFields(local.getAllocatedType(), 0);
        slices.try_emplace(size);
        for (auto slice = slices.begin(); slice->first != size; ++slice) {
            slice->second.type =
                IntegerType::get(local.getContext(), 8 * (std::next(slice)->first - slice->first));
        }
        for (const Access &access : accesses) {
            if (!access.type) continue;
            if (slices.upper_bound(access.start)->first == access.end) {
                slices[access.start].type = access.type;
            } else if (access.type->isPointerTy()) {
                return false; // cut apart, a pointer would forget how secrets chose it
            }
        }
        slices.erase(size);
        return slices.size() <= maxSlices;
    }

    // The low bits of `value`, or all of them with zeros above, as another type.
    Value *convert(IRBuilder<> &builder, Value *value, llvm::Type *type) const {
        if (value->getType() == type) return value;
        Value *bits = builder.CreateBitOrPointerCast(
            value, builder.getIntNTy(widthOf(value->getType(), layout)));
        bits = builder.CreateZExtOrTrunc(bits, builder.getIntNTy(widthOf(type, layout)));
        return builder.CreateBitOrPointerCast(bits, type);
    }

    void moveSlice(IRBuilder<> &builder, const Access &access, const Slice &slice,
                   uint64_t offset) const {
        auto &bulk = *cast<MemIntrinsic>(access.address->getUser());
        if (isa<MemSetInst>(bulk)) {
            const APInt pattern = APInt::getSplat(
                widthOf(slice.type, layout), cast<ConstantInt>(bulk.getOperand(1))->getValue());
            builder.CreateStore(convert(builder, builder.getInt(pattern), slice.type), slice.home);
            return;
        }
        const bool isTarget = access.address->getOperandNo() == 0;
        Value *other = builder.CreateConstGEP1_64(builder.getInt8Ty(),
                                                  bulk.getOperand(isTarget ? 1 : 0), offset);
        Value *moved = builder.CreateLoad(slice.type, isTarget ? other : slice.home);
        builder.CreateStore(moved, isTarget ? slice.home : other);
    }

    void rewrite(const Access &access) const {
        auto &user = *cast<Instruction>(access.address->getUser());
        const auto covered = make_range(slices.find(access.start), slices.lower_bound(access.end));
        IRBuilder<> builder(&user);
        llvm::Type *whole = hasSingleElement(covered)
                                ? covered.begin()->second.type
                                : builder.getIntNTy(8 * (access.end - access.start));
        Value *loaded = nullptr;
        for (const auto &[start, slice] : covered) {
            const uint64_t offset = start - access.start;
            if (!access.type) {
                moveSlice(builder, access, slice, offset);
            } else if (isa<StoreInst>(user)) {
                Value *part = convert(builder, user.getOperand(0), whole);
                if (offset != 0) part = builder.CreateLShr(part, 8 * offset);
                builder.CreateStore(convert(builder, part, slice.type), slice.home);
            } else {
                Value *part = convert(builder, builder.CreateLoad(slice.type, slice.home), whole);
                loaded =
                    loaded ? builder.CreateOr(loaded, builder.CreateShl(part, 8 * offset)) : part;
            }
        }
        replaceAndErase(user, loaded ? convert(builder, loaded, access.type) : nullptr);
    }

    AllocaInst &local;
    const DataLayout &layout;
    uint64_t size = 0;
    SmallVector<Instruction *> addresses; // each before its users
    SmallVector<Access> accesses;
    SmallPtrSet<const MemIntrinsic *, 4> bulkUsers; // to notice a copy within the local
    std::map<uint64_t, Slice> slices;               // by first byte
};

SmallVector<AllocaInst *> localsOf(Function &function) {
    SmallVector<AllocaInst *> locals;
    for (Instruction &instruction : instructions(function)) {
        if (auto *local = dyn_cast<AllocaInst>(&instruction)) locals.push_back(local);
    }
    return locals;
}

} // namespace

void promoteLocals(Function &function) {
    // Promoting a pointer can free the local that it pointed to.
    for (bool changed = true; changed;) {
        SmallVector<AllocaInst *> scalars;
        SmallVector<AllocaInst *> others;
        for (AllocaInst *local : localsOf(function))
            (isScalarLocal(*local) ? scalars : others).push_back(local);
        if (!scalars.empty()) moveToRegisters(function, scalars);
        changed = !scalars.empty() && !others.empty();
        for (AllocaInst *local : others)
            changed |= !isScalarLocal(*local) && Splitter(*local).split();
    }
}

} // namespace pcf
