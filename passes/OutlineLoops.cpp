// outline-loops: moves each loop of Parallel.h into a share, copies its control into a function
// that counts the iterations, and calls a third that forks. All three take what the loop uses as
// plain arguments, so the analyses see into them as into any helper. A loop that must keep its
// order stays where it is. Runs after lower-operations, and before promote-locals, while only
// memory can carry a value out of a loop.
#include "passes/Ir.h"
#include "passes/Passes.h"
#include "passes/Shares.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace pcf {
namespace {

// Finds what a loop may do, itself or through any call, that all workers would have to do in turn.
class OrderFinder {
public:
    // The loop's own names for these have all been replaced.
    explicit OrderFinder(const MarkedLoop &loop) {
        for (const CallInst *call : loop.reductions) {
            const Value *variable = baseOf(call->getOperand(1));
            if (isa<GlobalVariable>(variable) && kindOf(*call).shape != ReducedShape::Section)
                reducedGlobals.insert(variable);
        }
    }

    // A clause for a sentence, or nothing.
    std::string reasonIn(ArrayRef<BasicBlock *> blocks) {
        pending.insert(blocks.begin(), blocks.end());
        for (size_t next = 0; next < pending.size(); next++) {
            for (const Instruction &instruction : *pending[next]) {
                StringRef directive;
                if (primitiveOf(&instruction) == Primitive::Reveal)
                    return "it may call pcf_reveal" + placeText(instruction);
                if (primitiveOf(&instruction) == Primitive::InOrder &&
                    getConstantStringInfo(instruction.getOperand(0), directive))
                    return "it may reach " + directive.str() + placeText(instruction);
                for (const Value *operand : instruction.operands()) {
                    if (reducedGlobals.contains(baseOf(operand)))
                        return "it may call a function that uses '" +
                               baseOf(operand)->getName().str() + "'" + placeText(instruction) +
                               ", of which a share has only a part";
                }
                if (const auto *call = dyn_cast<CallInst>(&instruction)) follow(*call);
            }
        }
        return {};
    }

private:
    void follow(const CallInst &call) {
        if (const auto *callee = dyn_cast<Function>(call.getCalledOperand())) return add(*callee);
        if (!pointerTypes.insert(call.getFunctionType()).second) return;
        for (const Function &function : *call.getModule()) {
            if (function.arg_size() == call.arg_size() - (function.isVarArg() ? 1 : 0) &&
                function.hasAddressTaken())
                add(function);
        }
    }

    void add(const Function &function) {
        if (function.isDeclaration() || pending.contains(&function.getEntryBlock())) return;
        for (const BasicBlock &block : function) pending.insert(&block);
    }

    SmallPtrSet<const Value *, 4> reducedGlobals;
    SetVector<const BasicBlock *> pending;
    SmallPtrSet<const FunctionType *, 4> pointerTypes; // of the calls followed
};

class Outliner {
public:
    Outliner(Function &owner, const MarkedLoop &marked, const ReductionStudy &made)
        : function(owner), loop(marked), study(made) {}

    void run() {
        if (!loop.begin || !loop.end) return keepInPlace();
        findBlocks();
        std::string reason = OrderFinder(loop).reasonIn(blocks);
        for (const CallInst *call : loop.reductions) {
            if (reason.empty()) reason = study.at(call).obstacle;
        }
        if (!reason.empty()) {
            callPrimitive(
                Primitive::Undivided,
                IRBuilder<>(loop.begin).CreateGlobalString(undividedBecause + reason, ".reason"),
                loop.begin);
            return keepInPlace();
        }
        findInputs();
        Function *counter = makeCounter();
        Function *forker = buildForker(division, *makeShare(), *counter);
        CallInst::Create(forker, division.inputs, "", loop.begin->getIterator());
        loop.begin->getParent()->getTerminator()->setSuccessor(0, after);
        eraseOuterMarks();
        // Clang has one `unreachable` block for the whole function.
        erase_if(blocks, [&](const BasicBlock *block) {
            return any_of(predecessors(block),
                          [&](const BasicBlock *from) { return !inside.contains(from); });
        });
        for (BasicBlock *block : blocks) block->dropAllReferences();
        for (BasicBlock *block : blocks) block->eraseFromParent();
    }

private:
    void keepInPlace() const {
        for (CallInst *test : concat<CallInst *const>(loop.turns, loop.firsts))
            replaceAndErase(*test, ConstantInt::getTrue(test->getContext()));
        for (CallInst *partial : loop.partials) {
            const uint64_t index = constantArgument(*partial, 1);
            replaceAndErase(*partial, index < loop.reductions.size()
                                          ? loop.reductions[index]->getOperand(1)
                                          : Constant::getNullValue(partial->getType()));
        }
        eraseOuterMarks();
    }

    void eraseOuterMarks() const {
        for (CallInst *call : concat<CallInst *const>(loop.shared, loop.reductions))
            call->eraseFromParent();
        for (CallInst *call : {loop.begin, loop.end}) {
            if (call) call->eraseFromParent();
        }
    }

    // They keep their order, which mark-loops relies on. Some may be there only for a label.
    void findBlocks() {
        first = loop.begin->getParent()->splitBasicBlock(loop.begin->getNextNode(), "share");
        after = loop.end->getParent()->splitBasicBlock(loop.end, "joined");
        SetVector<BasicBlock *> reached;
        reached.insert(first);
        for (size_t next = 0; next < reached.size(); next++) {
            for (BasicBlock *successor : successors(reached[next])) {
                if (successor != after) reached.insert(successor);
            }
        }
        bool isBetween = false;
        for (BasicBlock &block : function) {
            isBetween = &block == first || (isBetween && &block != after);
            if (isBetween || reached.contains(&block)) blocks.push_back(&block);
        }
        inside.insert(blocks.begin(), blocks.end());
    }

    unsigned inputFor(Value *value) {
        const auto [entry, isNew] = positions.try_emplace(value, division.inputs.size());
        if (isNew) division.inputs.push_back(value);
        return entry->second;
    }

    // Whether the loop reads it as a whole, and nothing could change it meanwhile.
    [[nodiscard]] bool isOnlyLoaded(const AllocaInst &local) const {
        return !local.isArrayAllocation() && all_of(local.uses(), [&](const Use &use) {
            auto *user = cast<Instruction>(use.getUser());
            const bool isSetOutside = isa<StoreInst>(user) && use.getOperandNo() == 1 &&
                                      !inside.contains(user->getParent());
            if (!isSetOutside && !isa<LoadInst>(user))
                return primitiveOf(user) == Primitive::Shared;
            return getLoadStoreType(user) == local.getAllocatedType();
        });
    }

    void addOuterValue(Value *value) {
        auto *local = dyn_cast<AllocaInst>(value);
        const auto isNamed = [&](const CallInst *call) { return call->getOperand(1) == value; };
        if (local && isOnlyLoaded(*local)) {
            copied[local] = inputFor(
                new LoadInst(local->getAllocatedType(), local, "", loop.begin->getIterator()));
        } else if (local && !local->isArrayAllocation() && none_of(loop.shared, isNamed)) {
            ownLocals.push_back(local);
        } else {
            passed[value] = inputFor(value);
        }
    }

    void findInputs() {
        inputFor(loop.begin->getOperand(1));
        SetVector<Value *> outer;
        for (BasicBlock *block : blocks) {
            for (Instruction &instruction : make_early_inc_range(*block)) {
                if (primitiveOf(&instruction) == Primitive::ExtraArguments)
                    instruction.moveBefore(loop.begin);
                for (Value *operand : instruction.operands()) {
                    const auto *source = dyn_cast<Instruction>(operand);
                    if (source ? !inside.contains(source->getParent()) : isa<Argument>(operand))
                        outer.insert(operand);
                }
            }
        }
        for (Value *value : outer) addOuterValue(value);
        for (const CallInst *call : loop.shared) addVariable(*call);
        for (const CallInst *call : loop.reductions) addReduction(*call);
    }

    void addReduction(const CallInst &call) {
        Reduction reduction{kindOf(call),
                            study.at(&call),
                            inputFor(call.getOperand(1)),
                            inputFor(call.getOperand(2)),
                            {},
                            call.getDebugLoc()};
        // Where it does no harm, all start from the variable, whose range may be narrow.
        if (reduction.facts.hasOneName &&
            is_contained({Combiner::And, Combiner::Or, Combiner::Least, Combiner::Greatest},
                         reduction.kind.combiner))
            reduction.start = inputFor(
                new LoadInst(IntegerType::get(call.getContext(), 8 * reduction.kind.elementBytes),
                             call.getOperand(1), "", loop.begin->getIterator()));
        division.reductions.push_back(reduction);
    }

    // A pointer lends its name to what it points to.
    void addVariable(const CallInst &call) {
        Value *address = call.getOperand(1);
        if (const auto *copy = copied.find(dyn_cast<AllocaInst>(address)); copy != copied.end()) {
            if (division.inputs[copy->second]->getType()->isPointerTy())
                division.variables.push_back({copy->second, call.getOperand(2), {}});
        } else if (passed.contains(address)) {
            SharedVariable variable{passed[address], call.getOperand(2), {}};
            if (const auto *bytes = dyn_cast<ConstantInt>(call.getOperand(3));
                !bytes || !bytes->isZero())
                variable.privateBytes = inputFor(call.getOperand(3));
            division.variables.push_back(variable);
        }
    }

    struct Copy {
        Function *function;
        Instruction *start, *end; // before the loop and after it
        Value *ordinal;           // holds the number of the next iteration
    };

    // Its lines keep their scopes, so call stacks and reports name the function that has the loop.
    Copy copyLoop(FunctionType *type, const Twine &suffix, ValueToValueMapTy &copies) const {
        Function *made = Function::Create(type, GlobalValue::InternalLinkage,
                                          function.getName() + suffix, function.getParent());
        IRBuilder<> builder(BasicBlock::Create(made->getContext(), "entry", made));
        Value *ordinal = builder.CreateAlloca(builder.getInt64Ty(), nullptr, "ordinal");
        for (const AllocaInst *local : ownLocals) {
            Instruction *own = builder.Insert(local->clone(), local->getName());
            copies[local] = own;
        }
        for (const auto &[value, position] : passed) copies[value] = made->getArg(position);
        for (const auto &[local, position] : copied) {
            copies[local] =
                builder.CreateAlloca(local->getAllocatedType(), nullptr, local->getName());
            builder.CreateStore(made->getArg(position), copies[local]);
        }
        SmallVector<BasicBlock *> body;
        for (const BasicBlock *block : blocks) {
            body.push_back(CloneBasicBlock(block, copies, "", made));
            copies[block] = body.back();
        }
        Instruction *start = builder.CreateBr(cast<BasicBlock>(copies[first]));
        builder.SetInsertPoint(BasicBlock::Create(made->getContext(), "return", made));
        copies[after] = builder.GetInsertBlock();
        Instruction *end =
            type->getReturnType()->isVoidTy()
                ? builder.CreateRetVoid()
                : builder.CreateRet(builder.CreateLoad(builder.getInt64Ty(), ordinal));
        remapInstructionsInBlocks(body, copies);
        return {made, start, end, ordinal};
    }

    static Value *takeOrdinal(IRBuilder<> &builder, const Copy &copy) {
        Value *ordinal = builder.CreateLoad(builder.getInt64Ty(), copy.ordinal);
        builder.CreateStore(builder.CreateAdd(ordinal, builder.getInt64(1)), copy.ordinal);
        return ordinal;
    }

    [[nodiscard]] Function *makeCounter() const {
        ValueToValueMapTy copies;
        const Copy copy = copyLoop(FunctionType::get(llvm::Type::getInt64Ty(function.getContext()),
                                                     division.inputTypes(), false),
                                   ".count", copies);
        for (CallInst *partial : loop.partials)
            replaceAndErase(
                *cast<Instruction>(copies[partial]),
                copy.function->getArg(division.reductions[constantArgument(*partial, 1)].address));
        for (CallInst *turn : loop.turns) {
            auto &call = *cast<Instruction>(copies[turn]);
            IRBuilder<> builder(&call);
            takeOrdinal(builder, copy);
            replaceAndErase(call, builder.getFalse());
            ConstantFoldTerminator(builder.GetInsertBlock());
        }
        for (CallInst *test : loop.firsts)
            replaceAndErase(*cast<Instruction>(copies[test]),
                            ConstantInt::getFalse(test->getContext()));
        EliminateUnreachableBlocks(*copy.function);
        return copy.function;
    }

    // The body's own paths meet first, as they would in the plain loop, so that convert-ifs finds
    // the same shapes in it.
    static void skipStraightToStep(Instruction &guard) {
        BasicBlock *step = guard.getSuccessor(1)->getSingleSuccessor();
        guard.setSuccessor(1, step->splitBasicBlock(step->begin(), "step"));
        callPrimitive(Primitive::BodyEnd, {}, step->getTerminator());
    }

    [[nodiscard]] Function *makeShare() const {
        ValueToValueMapTy copies;
        const Copy copy = copyLoop(shareType(division), ".share", copies);
        const ShareStart start = surroundShare(division, *copy.start, *copy.end);
        for (CallInst *partial : loop.partials)
            replaceAndErase(*cast<Instruction>(copies[partial]),
                            start.partials[constantArgument(*partial, 1)]);
        for (CallInst *turn : loop.turns) {
            auto &call = *cast<Instruction>(copies[turn]);
            IRBuilder<> builder(&call);
            Value *position = builder.CreateSub(takeOrdinal(builder, copy), start.first);
            BasicBlock *body = call.getParent()->getTerminator()->getSuccessor(0);
            callPrimitive(Primitive::Iteration, {}, &body->front())
                ->setDebugLoc(call.getDebugLoc());
            skipStraightToStep(*call.getParent()->getTerminator());
            replaceAndErase(call, builder.CreateICmpULT(position, start.count));
        }
        for (CallInst *test : loop.firsts)
            replaceAndErase(*cast<Instruction>(copies[test]), start.isInPlace);
        return copy.function;
    }

    Function &function;
    const MarkedLoop &loop;
    const ReductionStudy &study;
    BasicBlock *first = nullptr, *after = nullptr;
    SmallVector<BasicBlock *> blocks;
    SmallPtrSet<const BasicBlock *, 16> inside;

    Division division;
    DenseMap<const Value *, unsigned> positions; // among its inputs
    MapVector<const AllocaInst *, unsigned> copied;
    MapVector<const Value *, unsigned> passed;
    SmallVector<const AllocaInst *> ownLocals;
};

} // namespace

void outlineLoops(Module &module) {
    const ReductionStudy study = studyReductions(module);
    for (Function *function : SmallVector<Function *>(make_pointer_range(module))) {
        for (const auto &[number, loop] : markedLoopsOf(*function))
            Outliner(*function, loop, study).run();
    }
    for (Function &function : module) {
        for (Instruction &instruction : make_early_inc_range(instructions(function))) {
            if (primitiveOf(&instruction) == Primitive::InOrder) instruction.eraseFromParent();
        }
    }
}

} // namespace pcf
