// The proof is made on a straight copy of the loop's function, into which every helper has been
// inlined that gets the variable or its value. There the variable may only be loaded and stored, a
// loaded value may only flow back to its own element, and what is stored must be an update.
#include "passes/Reductions.h"

#include "passes/Ir.h"
#include "passes/Passes.h"
#include "passes/Updates.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace pcf {
namespace {

constexpr unsigned maxHelperDepth = 8;
constexpr unsigned maxHelperInstructions = 20000; // for all the loops of one function

// A copy in which each loop reduces straight into its variables, through a step of no length.
// `copies` maps each __pcf_partial to that step.
Function &copyInPlace(Function &function, ValueToValueMapTy &copies) {
    Function &copy = *CloneFunction(&function, copies);
    for (const auto &[number, loop] : markedLoopsOf(copy)) {
        for (CallInst *call : loop.shared) call->eraseFromParent();
        for (CallInst *partial : loop.partials) {
            if (constantArgument(*partial, 1) >= loop.reductions.size()) continue;
            llvm::Type *byte = llvm::Type::getInt8Ty(copy.getContext());
            Value *variable = loop.reductions[constantArgument(*partial, 1)]->getOperand(1);
            replaceAndErase(*partial,
                            GetElementPtrInst::Create(byte, variable, ConstantInt::get(byte, 0), "",
                                                      partial->getIterator()));
        }
    }
    return copy;
}

// All that is derived from one loop's name for one variable.
class UseFinder {
public:
    explicit UseFinder(Value &root) {
        addresses.insert(&root);
        for (size_t next = 0; next < addresses.size(); next++) {
            for (const Use &use : addresses[next]->uses()) followAddress(use);
        }
        for (size_t next = 0; next < running.size(); next++) {
            for (const Use &use : running[next]->uses()) followValue(use);
        }
        // A choice must not be of some other variable too.
        for (Value *address : drop_begin(addresses)) {
            auto &made = *cast<Instruction>(address);
            if (!isStep(address) &&
                !all_of(drop_begin(made.operands(), isa<SelectInst>(made) ? 1 : 0),
                        [&](Value *source) { return addresses.contains(source); }))
                others.insert(&made);
        }
        others.remove_if([&](const Instruction *user) {
            return isa<ICmpInst>(user) && addresses.contains(user->getOperand(0)) &&
                   addresses.contains(user->getOperand(1));
        });
    }

    SetVector<Value *> addresses;
    RunningValues running;
    SetVector<const StoreInst *> stores;
    SetVector<Instruction *> others; // that cannot be part of an update

private:
    void followAddress(const Use &use) {
        auto *user = cast<Instruction>(use.getUser());
        if (isa<PHINode, SelectInst>(user) || (isStep(user) && use.getOperandNo() == 0))
            addresses.insert(user);
        else if (isa<LoadInst>(user) && user->getType()->isIntegerTy())
            running.insert(user);
        else if (isa<StoreInst>(user) && use.getOperandNo() == 1)
            stores.insert(cast<StoreInst>(user));
        else if (primitiveOf(user) != Primitive::Reduction)
            others.insert(user);
    }

    void followValue(const Use &use) {
        auto *user = cast<Instruction>(use.getUser());
        if (isa<CastInst, BinaryOperator, ICmpInst, SelectInst, PHINode>(user) &&
            user->getType()->isIntegerTy() && !checkedOperand(*user))
            running.insert(user);
        else if (!stores.contains(dyn_cast<StoreInst>(user)))
            others.insert(user);
    }
};

using Barriers = SmallPtrSet<const Value *, 8>;

// Whether the value is still in use after one of the barriers.
bool outlives(const Instruction &value, const Barriers &barriers) {
    SetVector<const Instruction *> live; // before each of these
    for (const Use &use : value.uses()) {
        const auto *phi = dyn_cast<PHINode>(use.getUser());
        live.insert(phi ? phi->getIncomingBlock(use)->getTerminator()
                        : cast<Instruction>(use.getUser()));
    }
    for (size_t next = 0; next < live.size(); next++) {
        const Instruction *earlier = live[next]->getPrevNode();
        if (earlier == &value) continue;
        if (barriers.contains(earlier)) return true;
        if (earlier) {
            live.insert(earlier);
            continue;
        }
        for (const BasicBlock *from : predecessors(live[next]->getParent()))
            live.insert(from->getTerminator());
    }
    return false;
}

class UseChecker {
public:
    UseChecker(Value &root, const ReductionKind &reduction, StraightCopy &studied)
        : uses(root), kind(reduction), copy(studied) {}

    // The first use that spoils the proof, or null. Each of `turns` starts an iteration.
    const Instruction *findMisuse(const Barriers &turns) {
        if (!uses.others.empty()) return uses.others.front();
        for (const Value *address : uses.addresses) {
            const auto &made = *cast<Instruction>(address);
            if (!staysOnElements(made) || (isa<PHINode>(made) && outlives(made, turns)))
                return &made;
        }
        Barriers changes = turns;
        changes.insert(uses.stores.begin(), uses.stores.end());
        for (const Value *value : uses.running) {
            const auto &made = *cast<Instruction>(value);
            if ((isa<LoadInst>(made) && !isElement(made)) || outlives(made, changes)) return &made;
        }
        for (const StoreInst *store : uses.stores) {
            if (!isElement(*store) || mixesElements(*store) ||
                !isUpdate(store->getValueOperand(), kind, uses.running, copy))
                return store;
        }
        for (const Instruction &instruction :
             instructions(cast<Instruction>(uses.addresses.front())->getFunction())) {
            const StraightCopy::Guards guards = copy.guardsOf(instruction);
            if (!isSteered(guards) || !isNewRisk(instruction, guards)) continue;
            steersFaults = true;
            if (!all_of(guards, [&](const Value *guard) {
                    return holdsInEveryPart(guard, kind, uses.running, copy);
                }))
                return &instruction;
        }
        return nullptr;
    }

    bool steersFaults = false; // so far as findMisuse has seen

private:
    [[nodiscard]] bool isSteered(const StraightCopy::Guards &guards) const {
        return any_of(guards, [&](const Value *guard) { return uses.running.contains(guard); });
    }

    // What has run before, whatever the variable's value, can add no fault. A store runs as a load.
    bool isNewRisk(const Instruction &instruction, const StraightCopy::Guards &guards) {
        const Value *address = getLoadStorePointerOperand(&instruction);
        const bool isOwn = is_contained(uses.addresses, address);
        if (address == uses.addresses.front()) return false;
        return none_of(
            make_range(instruction.getParent()->begin(), instruction.getIterator()),
            [&](const Instruction &earlier) {
                const bool isSame =
                    isOwn ? isa<LoadInst>(earlier) &&
                                copy.numberOf(earlier.getOperand(0)) == copy.numberOf(address)
                          : copy.numberOf(&earlier) == copy.numberOf(&instruction);
                if (!isSame) return false;
                const StraightCopy::Guards own = copy.guardsOf(earlier);
                return !isSteered(own) &&
                       all_of(own, [&](const Value *guard) { return is_contained(guards, guard); });
            });
    }

    [[nodiscard]] bool isElement(const Instruction &access) const {
        return (isa<LoadInst>(access) ? &access : access.getOperand(0))
            ->getType()
            ->isIntegerTy(8 * kind.elementBytes);
    }

    [[nodiscard]] bool staysOnElements(const Instruction &address) const {
        const DataLayout &layout = address.getDataLayout();
        const auto zerosOf = [&](const Value *number) {
            return computeKnownBits(number, layout).countMinTrailingZeros();
        };
        const unsigned needed = countr_zero(kind.elementBytes);
        if (primitiveOf(&address) == Primitive::Subscript)
            return zerosOf(address.getOperand(2)) >= needed;
        const auto *step = dyn_cast<GEPOperator>(&address);
        if (!step) return true;
        MapVector<Value *, APInt> strides;
        APInt distance(64, 0);
        return step->collectOffset(layout, 64, strides, distance) &&
               distance.countr_zero() >= needed && all_of(strides, [&](const auto &term) {
                   return zerosOf(term.first) + term.second.countr_zero() >= needed;
               });
    }

    bool mixesElements(const StoreInst &store) {
        SetVector<const Value *> sources;
        sources.insert(store.getValueOperand());
        for (size_t next = 0; next < sources.size(); next++) {
            if (!uses.running.contains(sources[next])) continue;
            const auto &source = *cast<Instruction>(sources[next]);
            if (!isa<LoadInst>(source))
                sources.insert(source.value_op_begin(), source.value_op_end());
            else if (copy.numberOf(source.getOperand(0)) !=
                     copy.numberOf(store.getPointerOperand()))
                return true;
        }
        return false;
    }

    const UseFinder uses;
    const ReductionKind kind;
    StraightCopy &copy;
};

bool hasOneName(const CallInst &reduction) {
    const auto *local = dyn_cast<AllocaInst>(reduction.getOperand(1));
    return local && kindOf(reduction).shape == ReducedShape::Scalar &&
           all_of(local->uses(), [](const Use &use) {
               const User *user = use.getUser();
               return isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1) ||
                      is_contained({Primitive::Shared, Primitive::Reduction}, primitiveOf(user));
           });
}

std::string obstacleFor(const CallInst &reduction, const Instruction &misuse) {
    StringRef name;
    getConstantStringInfo(reduction.getOperand(8), name);
    return "its use of '" + name.str() + "'" + placeText(misuse) +
           " may not be an update by the reduction's operator, and a share has only a part of it";
}

// Says whether there were any.
bool inlineHelpers(ArrayRef<Value *> roots, unsigned &size) {
    SetVector<CallInst *> calls;
    for (Value *root : roots) {
        for (Instruction *user : UseFinder(*root).others) {
            if (definedCallee(user)) calls.insert(cast<CallInst>(user));
        }
    }
    for (CallInst *call : calls) {
        Function &helper = *call->getCalledFunction();
        size += helper.getInstructionCount();
        if (size > maxHelperInstructions) break;
        ValueToValueMapTy copies;
        Function &copy = copyInPlace(helper, copies);
        call->setCalledFunction(&copy);
        InlineFunctionInfo effects;
        if (!InlineFunction(*call, effects, false, nullptr, false).isSuccess())
            call->setCalledFunction(&helper);
        copy.eraseFromParent();
    }
    return !calls.empty();
}

void studyFunction(Function &function, ReductionStudy &study) {
    const std::map<uint64_t, MarkedLoop> loops = markedLoopsOf(function);
    if (all_of(loops, [](const auto &entry) { return entry.second.reductions.empty(); })) return;
    ValueToValueMapTy copies;
    Function &plain = copyInPlace(function, copies);
    StraightCopy copy(plain);
    SmallVector<Value *> roots;
    for (const auto &[number, loop] : loops) {
        for (const CallInst *partial : loop.partials) roots.push_back(copies[partial]);
    }
    unsigned depth = 0;
    unsigned size = 0;
    do {
        EliminateUnreachableBlocks(plain);
        promoteLocals(plain);
    } while (depth++ < maxHelperDepth && inlineHelpers(roots, size));
    copy.straighten();

    for (const auto &[number, loop] : loops) {
        Barriers turns;
        for (const CallInst *turn : loop.turns) turns.insert(copies[turn]);
        for (const CallInst *call : loop.reductions) study[call].hasOneName = hasOneName(*call);
        for (const CallInst *partial : loop.partials) {
            if (constantArgument(*partial, 1) >= loop.reductions.size()) continue;
            const CallInst &reduction = *loop.reductions[constantArgument(*partial, 1)];
            UseChecker checker(*copies[partial], kindOf(reduction), copy);
            if (const Instruction *misuse = checker.findMisuse(turns))
                study[&reduction].obstacle = obstacleFor(reduction, *misuse);
            else
                study[&reduction].steersFaults = checker.steersFaults;
        }
    }
}

} // namespace

ReductionStudy studyReductions(Module &module) {
    ReductionStudy study;
    for (Function *function : SmallVector<Function *>(make_pointer_range(module)))
        studyFunction(*function, study);
    return study;
}

} // namespace pcf
