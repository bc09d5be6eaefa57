// A share that worker 0 runs reduces straight into the variable, just as the plain loop would. Any
// other starts from the identity, in a stand-in of its own, and leaves a copy in its slot. Each
// slot is combined as soon as it has come, so the variable always has the plain loop's value.
#include "passes/Shares.h"

#include "passes/Ir.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace pcf {
namespace {

constexpr uint64_t allTheRest = uint64_t{1} << 63; // of the iterations

Value *addPrimitive(IRBuilder<> &builder, Primitive primitive, ArrayRef<Value *> arguments = {}) {
    return callPrimitive(primitive, arguments, &*builder.GetInsertPoint());
}

Value *lesserOf(IRBuilder<> &builder, Value *left, Value *right) {
    return builder.CreateSelect(builder.CreateICmpULT(left, right), left, right);
}

// for (i = from; i < to; i += step) body(i), where the builder stands.
void addCountedLoop(IRBuilder<> &builder, uint64_t from, Value *to, uint64_t step,
                    function_ref<void(Value *)> body) {
    Instruction *next = &*builder.GetInsertPoint();
    Function &function = *next->getFunction();
    Value *counter =
        IRBuilder<>(&function.getEntryBlock().front()).CreateAlloca(builder.getInt64Ty());
    builder.CreateStore(builder.getInt64(from), counter);
    BasicBlock *header = next->getParent()->splitBasicBlock(next, "for.cond");
    BasicBlock *after = header->splitBasicBlock(next, "for.end");
    BasicBlock *inside = BasicBlock::Create(function.getContext(), "for.body", &function, after);
    header->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(header);
    Value *index = builder.CreateLoad(builder.getInt64Ty(), counter);
    builder.CreateCondBr(builder.CreateICmpULT(index, to), inside, after);
    builder.SetInsertPoint(inside);
    builder.CreateStore(builder.CreateAdd(index, builder.getInt64(step)), counter);
    builder.SetInsertPoint(builder.CreateBr(header));
    body(index);
    builder.SetInsertPoint(next);
}

void addOnlyIf(IRBuilder<> &builder, Value *condition, function_ref<void()> body) {
    Instruction *next = &*builder.GetInsertPoint();
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, next, false));
    body();
    builder.SetInsertPoint(next);
}

APInt identityFor(const ReductionKind &kind) {
    const unsigned bits = kind.bits;
    APInt least = kind.isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
    switch (kind.combiner) {
    case Combiner::Multiply:
    case Combiner::Both: return {bits, 1};
    case Combiner::And: return APInt::getAllOnes(bits);
    case Combiner::Least: return ~least;
    case Combiner::Greatest: return least;
    default: return APInt::getZero(bits);
    }
}

Value *combined(IRBuilder<> &builder, const ReductionKind &kind, Value *earlier, Value *later) {
    const auto isLess = kind.isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
    switch (kind.combiner) {
    case Combiner::Add: return builder.CreateAdd(earlier, later);
    case Combiner::Multiply: return builder.CreateMul(earlier, later);
    case Combiner::And: return builder.CreateAnd(earlier, later);
    case Combiner::Or: return builder.CreateOr(earlier, later);
    case Combiner::Xor: return builder.CreateXor(earlier, later);
    case Combiner::Both: return builder.CreateSelect(builder.CreateIsNull(later), later, earlier);
    case Combiner::Either: return builder.CreateSelect(builder.CreateIsNull(later), earlier, later);
    case Combiner::Least:
        return builder.CreateSelect(builder.CreateICmp(isLess, later, earlier), later, earlier);
    default:
        return builder.CreateSelect(builder.CreateICmp(isLess, earlier, later), later, earlier);
    }
}

Value *loadElement(IRBuilder<> &builder, const ReductionKind &kind, Value *address) {
    return builder.CreateTrunc(
        builder.CreateLoad(builder.getIntNTy(8 * kind.elementBytes), address),
        builder.getIntNTy(kind.bits));
}

void storeElement(IRBuilder<> &builder, const ReductionKind &kind, Value *value, Value *address) {
    builder.CreateStore(
        builder.CreateIntCast(value, builder.getIntNTy(8 * kind.elementBytes), kind.isSigned),
        address);
}

// Share 0 has none.
Value *slotOf(IRBuilder<> &builder, Value *slots, Value *bytes, Value *share) {
    return builder.CreatePtrAdd(
        slots, builder.CreateMul(builder.CreateSub(share, builder.getInt64(1)), bytes));
}

Value *addStandIn(IRBuilder<> &builder, const Reduction &reduction, Value *bytes) {
    Value *standIn = builder.CreateAlloca(builder.getInt8Ty(), bytes, "partial");
    const APInt identity = identityFor(reduction.kind);
    if (!reduction.start && identity.isZero()) return standIn;
    Value *start = builder.getInt(identity);
    if (reduction.start) start = builder.GetInsertBlock()->getParent()->getArg(*reduction.start);
    addCountedLoop(builder, 0, bytes, reduction.kind.elementBytes, [&](Value *offset) {
        storeElement(builder, reduction.kind, start, builder.CreatePtrAdd(standIn, offset));
    });
    return standIn;
}

// Returns a local that has the value at `address` from `first` to `last`.
Value *keepInRegister(IRBuilder<> &first, IRBuilder<> &last, const ReductionKind &kind,
                      Value *address) {
    llvm::Type *type = first.getIntNTy(8 * kind.elementBytes);
    Value *local = IRBuilder<>(&first.GetInsertBlock()->getParent()->getEntryBlock().front())
                       .CreateAlloca(type);
    storeElement(first, kind, loadElement(first, kind, address), local);
    storeElement(last, kind, loadElement(last, kind, local), address);
    return local;
}

class ForkerBuilder {
public:
    ForkerBuilder(const Division &given, Function &made)
        : division(given), forker(made), builder(made.getContext()),
          arguments(make_pointer_range(made.args())) {
        builder.SetInsertPoint(BasicBlock::Create(made.getContext(), "entry", &made));
        builder.SetInsertPoint(builder.CreateRetVoid());
    }

    void build(Function &share, Function &counter) {
        Value *zero = builder.getInt64(0);
        Value *one = builder.getInt64(1);
        Value *count = builder.CreateAlloca(builder.getInt64Ty());
        Value *isWanted =
            builder.CreateIsNotNull(addPrimitive(builder, Primitive::Most, forker.getArg(0)));
        Value *others = builder.CreateSelect(
            isWanted, builder.CreateSub(addPrimitive(builder, Primitive::Workers), one), zero);
        // Any count would give the same results, as the last share takes all that is left.
        addOnlyIf(builder, builder.CreateIsNotNull(others), [&] {
            Value *counted = builder.CreateCall(&counter, arguments);
            builder.CreateStore(addPrimitive(builder, Primitive::Most, counted), count);
        });
        for (const Reduction &reduction : division.reductions) addSlots(reduction, others);
        arguments.push_back(builder.CreateLoad(builder.getInt64Ty(), count));

        Instruction *whole = nullptr;
        Instruction *divided = nullptr;
        SplitBlockAndInsertIfThenElse(isWanted, builder.GetInsertPoint(), &divided, &whole);
        builder.SetInsertPoint(whole);
        callShare(share, one, one);
        builder.SetInsertPoint(divided);
        describeVariables();
        Value *unset = ConstantPointerNull::get(builder.getPtrTy()); // until pack-contexts
        Value *shares = addPrimitive(builder, Primitive::Fork, {unset, unset});
        callShare(share, shares, shares);
        addCountedLoop(builder, 1, shares, 1, [&](Value *r) { gather(share, r, shares); });
        addPrimitive(builder, Primitive::Join);
    }

private:
    // A section's length may be secret, or longer than its array.
    void addSlots(const Reduction &reduction, Value *others) {
        Value *bytes =
            lesserOf(builder, addPrimitive(builder, Primitive::Most, arguments[reduction.bytes]),
                     addPrimitive(builder, Primitive::Extent, arguments[reduction.address]));
        bytes = builder.CreateSub(
            bytes, builder.CreateURem(bytes, builder.getInt64(reduction.kind.elementBytes)));
        arguments.push_back(
            builder.CreateAlloca(builder.getInt8Ty(), builder.CreateMul(others, bytes), "slots"));
        arguments.push_back(bytes);
    }

    void describeVariables() {
        for (const SharedVariable &variable : division.variables) {
            Value *address = arguments[variable.address];
            addPrimitive(builder, Primitive::Variable, {address, variable.name});
            if (variable.privateBytes)
                addPrimitive(builder, Primitive::Private,
                             {address, arguments[*variable.privateBytes]});
        }
        for (const auto [index, reduction] : enumerate(division.reductions)) {
            if (!reduction.facts.hasOneName)
                addPrimitive(builder, Primitive::Private,
                             {arguments[reduction.address], slotsAndSize(index).second});
        }
    }

    void gather(Function &share, Value *r, Value *n) {
        Value *isTaken =
            builder.CreateIsNotNull(addPrimitive(builder, Primitive::Gather, {r, mayCombine()}));
        Instruction *next = &*builder.GetInsertPoint();
        Instruction *taken = nullptr;
        Instruction *repeated = nullptr;
        SplitBlockAndInsertIfThenElse(isTaken, next, &taken, &repeated);
        builder.SetInsertPoint(taken);
        combineSlots(r);
        builder.SetInsertPoint(repeated);
        callShare(share, builder.CreateAdd(n, r), n);
        builder.SetInsertPoint(next);
    }

    // A slot does not tell whether an && or || has turned some other truth into 1.
    Value *mayCombine() {
        Value *verdict =
            IRBuilder<>(&forker.getEntryBlock().front()).CreateAlloca(builder.getInt64Ty());
        builder.CreateStore(builder.getInt64(1), verdict);
        for (size_t index = 0; index < division.reductions.size(); index++) {
            const Reduction &reduction = division.reductions[index];
            if (reduction.kind.bits == 1 || !reduction.kind.isLogical()) continue;
            addCountedLoop(
                builder, 0, slotsAndSize(index).second, reduction.kind.elementBytes,
                [&](Value *offset) {
                    Value *truth =
                        loadElement(builder, reduction.kind,
                                    builder.CreatePtrAdd(arguments[reduction.address], offset));
                    Value *isOther =
                        builder.CreateICmpUGT(truth, ConstantInt::get(truth->getType(), 1));
                    Value *mayBeOther =
                        addPrimitive(builder, Primitive::Most,
                                     builder.CreateZExt(isOther, builder.getInt64Ty()));
                    addOnlyIf(builder, builder.CreateIsNotNull(mayBeOther),
                              [&] { builder.CreateStore(builder.getInt64(0), verdict); });
                });
        }
        return builder.CreateLoad(builder.getInt64Ty(), verdict);
    }

    void callShare(Function &share, Value *r, Value *n) {
        SmallVector<Value *> all = arguments;
        all.append({r, n});
        builder.CreateCall(&share, all);
    }

    [[nodiscard]] std::pair<Value *, Value *> slotsAndSize(size_t reduction) const {
        const size_t position = division.inputs.size() + (2 * reduction);
        return {arguments[position], arguments[position + 1]};
    }

    void combineSlots(Value *r) {
        for (size_t index = 0; index < division.reductions.size(); index++) {
            const Reduction &reduction = division.reductions[index];
            const auto [slots, bytes] = slotsAndSize(index);
            Value *slot = slotOf(builder, slots, bytes, r);
            addCountedLoop(builder, 0, bytes, reduction.kind.elementBytes, [&](Value *offset) {
                Value *total = builder.CreatePtrAdd(arguments[reduction.address], offset);
                Value *earlier = loadElement(builder, reduction.kind, total);
                Value *later =
                    loadElement(builder, reduction.kind, builder.CreatePtrAdd(slot, offset));
                storeElement(builder, reduction.kind,
                             combined(builder, reduction.kind, earlier, later), total);
            });
        }
    }

    const Division &division;
    Function &forker;
    IRBuilder<> builder;
    SmallVector<Value *> arguments; // a share's, so far as they are known
};

} // namespace

std::vector<llvm::Type *> Division::inputTypes() const {
    std::vector<llvm::Type *> types;
    types.reserve(inputs.size());
    for (const Value *input : inputs) types.push_back(input->getType());
    return types;
}

FunctionType *shareType(const Division &division) {
    IRBuilder<> builder(division.inputs.front()->getContext());
    std::vector<llvm::Type *> types = division.inputTypes();
    for (size_t i = 0; i < division.reductions.size(); i++)
        types.insert(types.end(), {builder.getPtrTy(), builder.getInt64Ty()});
    types.insert(types.end(), 3, builder.getInt64Ty());
    return FunctionType::get(builder.getVoidTy(), types, false);
}

ShareStart surroundShare(const Division &division, Instruction &start, Instruction &end) {
    const Function &share = *start.getFunction();
    Value *count = share.getArg(share.arg_size() - 3);
    Value *given = share.getArg(share.arg_size() - 2);
    Value *n = share.getArg(share.arg_size() - 1);
    IRBuilder<> builder(&start);
    IRBuilder<> last(&end);

    Value *isInPlace = builder.CreateICmpUGE(given, n);
    Value *r = builder.CreateURem(given, n);
    Value *each = builder.CreateUDiv(count, n);
    Value *longer = builder.CreateURem(count, n); // how many shares have one more
    Value *before = builder.CreateMul(r, each);
    Value *first = builder.CreateAdd(before, lesserOf(builder, r, longer));
    Value *own =
        builder.CreateAdd(each, builder.CreateZExt(builder.CreateICmpULT(r, longer), r->getType()));
    Value *isLast = builder.CreateICmpEQ(builder.CreateAdd(r, builder.getInt64(1)), n);
    ShareStart result{
        first, builder.CreateSelect(isLast, builder.getInt64(allTheRest), own), isInPlace, {}};

    unsigned position = division.inputs.size();
    for (const Reduction &reduction : division.reductions) {
        Value *slots = share.getArg(position++);
        Value *bytes =
            builder.CreateSelect(isInPlace, builder.getInt64(0), share.getArg(position++));
        Value *variable = share.getArg(reduction.address);
        Value *standIn = addStandIn(builder, reduction, bytes);
        Value *choice = builder.CreateSelect(isInPlace, variable, standIn);
        if (reduction.kind.shape != ReducedShape::Section)
            setTag(*cast<Instruction>(choice), standInTag, APInt(1, 1));
        Value *original =
            builder.CreateSelect(isInPlace, Constant::getNullValue(builder.getPtrTy()), variable);
        // Its place tells order-blocks that the loop is over.
        callPrimitive(Primitive::Reduced,
                      {original, bytes, last.getInt64(reduction.facts.steersFaults ? 1 : 0)}, &end)
            ->setDebugLoc(reduction.place);
        result.partials.push_back(reduction.facts.hasOneName
                                      ? keepInRegister(builder, last, reduction.kind, choice)
                                      : choice);
        last.CreateMemCpy(slotOf(last, slots, bytes, r), {}, standIn, {}, bytes);
    }
    return result;
}

Function *buildForker(const Division &division, Function &share, Function &counter) {
    Function *forker = Function::Create(
        FunctionType::get(share.getReturnType(), division.inputTypes(), false),
        GlobalValue::InternalLinkage, share.getName() + ".fork", share.getParent());
    ForkerBuilder(division, *forker).build(share, counter);
    markDividing(*forker);
    markDividing(share);
    return forker;
}

} // namespace pcf
