// spread-extrema: a loop that keeps a running minimum or maximum is one long chain of gates, which
// leaves the AES pipelines empty. This has several accumulators take turns, and combines them after
// the loop. All but one start as the operation's identity, which folds away, so the AND count stays
// the same. Runs after convert-ifs and simplify.
#include "passes/Ir.h"
#include "passes/Passes.h"
#include "passes/Secrecy.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace pcf {
namespace {

constexpr unsigned accumulatorCount = 8;
constexpr unsigned widestFoldedIdentity = 61; // the interpreter has no ranges for wider values

// A value as the low bits of another, perhaps extended.
struct Recast {
    enum Extension : uint8_t { None, Zero, Sign };

    Value *root = nullptr;
    unsigned width = 0;
    Extension extension = None;

    bool operator==(const Recast &) const = default;
};

Recast recastOf(Value *value) {
    const unsigned width = value->getType()->getIntegerBitWidth();
    const Recast itself{value, width, Recast::None};
    if (!isa<TruncInst, ZExtInst, SExtInst>(value)) return itself;
    const Recast inner = recastOf(cast<CastInst>(value)->getOperand(0));
    if (width <= inner.width) return {inner.root, width, Recast::None};
    if (inner.extension == Recast::None) {
        return {inner.root, inner.width, isa<ZExtInst>(value) ? Recast::Zero : Recast::Sign};
    }
    return isa<ZExtInst>(value) && inner.extension == Recast::Sign ? itself : inner;
}

// phi = phi < item ? phi : item, or the like, on the low `key.width` bits of both.
struct RunningExtremum {
    PHINode *phi = nullptr;
    SelectInst *choice = nullptr;
    Value *start = nullptr;
    Recast key; // the item, as the phi would hold it
    ICmpInst::Predicate isBetter = ICmpInst::ICMP_ULT;
    PHINode *skip = nullptr; // in a share: keeps the value through the iterations of others
};

APInt identityOf(const RunningExtremum &found) {
    const unsigned width = found.key.width;
    const APInt least =
        ICmpInst::isSigned(found.isBetter) ? APInt::getSignedMinValue(width) : APInt(width, 0);
    return ICmpInst::isLT(found.isBetter) ? ~least : least;
}

// Whether the running value only goes round the loop, and out of it through the phi.
bool isUnobserved(const Value &value, const RunningExtremum &found, const Loop &loop) {
    return all_of(value.users(), [&](const User *user) {
        if (user == found.phi || user == found.skip) return true;
        if (!loop.contains(cast<Instruction>(user))) return &value == found.phi;
        const bool isPart = isa<TruncInst, ZExtInst, SExtInst>(user) || user == found.choice ||
                            user == found.choice->getCondition();
        return isPart && isUnobserved(*user, found, loop);
    });
}

// A narrow start would have kept every step of one chain narrow.
bool startsWide(const RunningExtremum &found, const Secrecy &secrecy) {
    const Recast &key = found.key;
    if (const auto *constant = dyn_cast<ConstantInt>(found.start)) {
        const APInt identity = identityOf(found);
        const unsigned width = constant->getBitWidth();
        return constant->getValue() ==
               (key.extension == Recast::Sign ? identity.sext(width) : identity.zext(width));
    }
    const Recast start = recastOf(found.start);
    return start.width == key.width && start.extension == key.extension &&
           !secrecy.of(found.start).isPublic();
}

// The phi at which a share's own iterations meet those that it skips, if `next` is one.
PHINode *skipOf(Value *next, const PHINode &running, const Loop &loop) {
    auto *join = dyn_cast<PHINode>(next);
    if (!join || !join->hasOneUse() || join->getParent() != loop.getLoopLatch() ||
        join->getNumIncomingValues() != 2 || count(join->incoming_values(), &running) != 1) {
        return nullptr;
    }
    const BasicBlock *own = join->getIncomingBlock(join->getIncomingValue(0) == &running ? 1 : 0);
    const Instruction *last = own->getTerminator()->getPrevNode();
    return last && primitiveOf(last) == Primitive::BodyEnd ? join : nullptr;
}

std::optional<RunningExtremum> runningExtremum(PHINode &phi, const Loop &loop) {
    if (!phi.getType()->isIntegerTy()) return {};
    Value *next = phi.getIncomingValueForBlock(loop.getLoopLatch());
    PHINode *skip = skipOf(next, phi, loop);
    if (skip) next = skip->getIncomingValue(skip->getIncomingValue(0) == &phi ? 1 : 0);
    auto *choice = dyn_cast<SelectInst>(isa<TruncInst>(next) ? recastOf(next).root : next);
    auto *ordering = choice ? dyn_cast<ICmpInst>(choice->getCondition()) : nullptr;
    if (!ordering || !ordering->isRelational() || !loop.contains(choice) ||
        !ordering->getOperand(0)->getType()->isIntegerTy()) {
        return {};
    }
    Recast own = recastOf(ordering->getOperand(0)), item = recastOf(ordering->getOperand(1));
    Recast kept = recastOf(choice->getTrueValue()), taken = recastOf(choice->getFalseValue());
    ICmpInst::Predicate keeps = ordering->getPredicate();
    if (own.root != &phi) {
        std::swap(own, item);
        keeps = ICmpInst::getSwappedPredicate(keeps);
    }
    if (kept.root != &phi) {
        std::swap(kept, taken);
        keeps = ICmpInst::getInversePredicate(keeps);
    }
    if (own.extension == Recast::Zero && ICmpInst::isSigned(keeps)) {
        keeps = ICmpInst::getUnsignedPredicate(keeps);
    }
    const unsigned width = own.width;
    const bool choosesWhatItCompares =
        own.root == &phi && item == Recast{taken.root, width, own.extension} && kept.root == &phi &&
        item.root != &phi && std::min(kept.width, taken.width) >= width;
    if (!choosesWhatItCompares || width > widestFoldedIdentity) return {};

    // A wider phi must only ever hold an extension of the key.
    const bool isWider = phi.getType()->getIntegerBitWidth() > width;
    if (isWider && (next != choice || taken.width != width ||
                    (kept.width != phi.getType()->getIntegerBitWidth() &&
                     kept != Recast{&phi, width, taken.extension}))) {
        return {};
    }
    if (next != choice && recastOf(next).width != width) return {};
    return RunningExtremum{&phi,
                           choice,
                           phi.getIncomingValueForBlock(loop.getLoopPredecessor()),
                           Recast{item.root, width, isWider ? taken.extension : Recast::None},
                           ICmpInst::getStrictPredicate(keeps),
                           skip};
}

// `after` is the loop's own exit block.
void spread(const RunningExtremum &found, const Loop &loop, BasicBlock &after) {
    BasicBlock *before = loop.getLoopPredecessor();
    IRBuilder<> builder(before->getTerminator());
    IntegerType *type = builder.getIntNTy(found.key.width);
    const auto moveTo = [&](Instruction *place) {
        builder.SetInsertPoint(place);
        builder.SetCurrentDebugLocation(found.choice->getDebugLoc());
    };
    // An identity on the left is never strictly better, and its range shows that.
    const auto better = [&](Value *left, Value *right) {
        return builder.CreateSelect(builder.CreateICmp(found.isBetter, left, right), left, right);
    };

    Value *start = builder.CreateTrunc(found.start, type);
    moveTo(found.phi);
    SmallVector<PHINode *> accumulators;
    for (unsigned i = 0; i < accumulatorCount; i++) {
        accumulators.push_back(builder.CreatePHI(type, 2, found.phi->getName()));
        accumulators.back()->addIncoming(
            i + 1 < accumulatorCount ? builder.getInt(identityOf(found)) : start, before);
    }
    moveTo(found.choice);
    Value *updated = better(accumulators[0], builder.CreateTrunc(found.key.root, type));
    for (unsigned i = 0; i < accumulatorCount; i++) {
        Value *next = i + 1 < accumulatorCount ? accumulators[i + 1] : updated;
        if (found.skip) {
            PHINode *join = IRBuilder<>(found.skip).CreatePHI(type, 2);
            for (const auto [value, from] :
                 zip(found.skip->incoming_values(), found.skip->blocks()))
                join->addIncoming(value == found.phi ? accumulators[i] : next, from);
            next = join;
        }
        accumulators[i]->addIncoming(next, loop.getLoopLatch());
    }

    // Those that are still the identity come first.
    moveTo(after.getTerminator());
    Value *best = accumulators[0];
    for (PHINode *accumulator : drop_begin(accumulators)) best = better(best, accumulator);
    best = builder.CreateIntCast(best, found.phi->getType(), found.key.extension == Recast::Sign);
    found.phi->replaceUsesWithIf(
        best, [&](const Use &use) { return !loop.contains(cast<Instruction>(use.getUser())); });
    found.phi->replaceAllUsesWith(Constant::getNullValue(found.phi->getType()));
    found.phi->eraseFromParent();
    if (found.skip) found.skip->eraseFromParent();
}

// A secret way out would multiplex every accumulator.
bool hasOnePublicExit(const Loop &loop, const Secrecy &secrecy) {
    const BasicBlock *header = loop.getHeader();
    return loop.getLoopPredecessor() && loop.getLoopLatch() && loop.getExitingBlock() == header &&

           secrecy.of(header->getTerminator()->getOperand(0)).isPublic();
}

} // namespace

bool spreadExtrema(Module &module, Diagnostics &diagnostics) {
    bool changed = false;
    LazySecrecy analysis(module, diagnostics.signature());
    for (const Function &function : module) {
        if (none_of(instructions(function), IsaPred<SelectInst>)) continue;
        const Secrecy &secrecy = analysis.get();
        for (const Loop *loop : secrecy.loopsOf(function).getLoopsInPreorder()) {
            if (!hasOnePublicExit(*loop, secrecy)) continue;
            BasicBlock *after = nullptr;
            for (PHINode &phi : make_early_inc_range(loop->getHeader()->phis())) {
                const std::optional<RunningExtremum> found = runningExtremum(phi, *loop);
                if (found && isUnobserved(phi, *found, *loop) && startsWide(*found, secrecy) &&
                    !secrecy.of(found->key.root).isPublic()) {
                    if (!after)
                        after = SplitBlockPredecessors(loop->getExitBlock(), loop->getHeader(),
                                                       ".gather");
                    spread(*found, *loop, *after);
                    changed = true;
                }
            }
        }
    }
    return changed;
}

} // namespace pcf
