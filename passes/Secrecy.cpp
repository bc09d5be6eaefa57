#include "passes/Secrecy.h"

#include "passes/Hosting.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace pcf {
namespace {

constexpr unsigned maxUnwindDepth = 8;

SecrecyFact withLevel(SecrecyFact::Level level, uint32_t object = PCF_NONE) {
    return {level, APInt(), 0, object};
}

SecrecyFact secret(const APInt &freeBits, uint64_t inputs) {
    if (freeBits.isZero()) return {};
    return {SecrecyFact::Secret, freeBits, inputs, PCF_NONE};
}

bool isOnlyRead(const Argument &parameter) {
    SmallSetVector<const Value *, 16> addresses;
    addresses.insert(&parameter);
    for (size_t next = 0; next < addresses.size(); next++) {
        for (const Use &use : addresses[next]->uses()) {
            const User *user = use.getUser();
            const unsigned position = use.getOperandNo();
            const Function *callee = definedCallee(user);
            const Primitive primitive = primitiveOf(user);
            if (isa<PHINode, SelectInst>(user) || isStep(user)) {
                addresses.insert(user);
            } else if (callee && position < callee->arg_size()) {
                addresses.insert(callee->getArg(position));
            } else if (!isa<LoadInst, ICmpInst>(user) && primitive != Primitive::Print &&
                       primitive != Primitive::Extent && primitive != Primitive::Span &&
                       primitive != Primitive::Room && primitive != Primitive::Variable &&
                       !isLentToRead(use) && (!isa<MemTransferInst>(user) || position != 1)) {
                return false;
            }
        }
    }
    return true;
}

// Whether nothing ties `other` to the secret, as it does in x - x.
bool isIndependent(const SecrecyFact &hidden, const SecrecyFact &other) {
    return other.isPublic() || (other.isSecret() && (hidden.inputs & other.inputs) == 0);
}

// The least and greatest values that a secret really takes, if its other bits are all known.
std::optional<ConstantRange> exactRange(const Value *value, const APInt &freeBits, bool isSigned,
                                        const DataLayout &layout) {
    if (const auto *widened = dyn_cast<SExtInst>(value)) {
        const unsigned narrow = widened->getSrcTy()->getIntegerBitWidth();
        if (freeBits.countr_one() < narrow) return std::nullopt;
        return ConstantRange::getFull(narrow).signExtend(freeBits.getBitWidth());
    }
    const KnownBits known = computeKnownBits(value, layout);
    if (!(known.Zero | known.One | freeBits).isAllOnes()) return std::nullopt;
    return ConstantRange::fromKnownBits(known, isSigned);
}

bool staysOpen(const ICmpInst &comparison, unsigned side, const APInt &freeBits) {
    const Value *hidden = comparison.getOperand(side);
    const DataLayout &layout = comparison.getDataLayout();
    const auto range = exactRange(hidden, freeBits, comparison.isSigned(), layout);
    const auto *constant = dyn_cast<ConstantInt>(comparison.getOperand(1 - side));
    if (!range) return false;
    // A narrow secret is no match for a public value beyond its range, which may well be meant.
    if (!constant) return range->isFullSet();
    const KnownBits known = computeKnownBits(hidden, layout);
    if (comparison.isEquality() && (known.Zero.intersects(constant->getValue()) ||
                                    known.One.intersects(~constant->getValue()))) {
        return false;
    }
    const auto predicate = side == 0 ? comparison.getPredicate() : comparison.getSwappedPredicate();
    return !range->icmp(predicate, constant->getValue()) &&
           !range->icmp(CmpInst::getInversePredicate(predicate), constant->getValue());
}

// The free bits of a result, given those of one operand and an independent other.
APInt freeBitsAfter(const Instruction &instruction, unsigned side, const APInt &freeBits) {
    const unsigned width = widthOf(&instruction, instruction);
    APInt none = APInt::getZero(width);
    if (isa<ZExtInst, SExtInst, TruncInst>(instruction)) return freeBits.zextOrTrunc(width);
    if (const auto *comparison = dyn_cast<ICmpInst>(&instruction)) {
        return {1, staysOpen(*comparison, side, freeBits) ? 1U : 0U};
    }
    if (!instruction.isBinaryOp()) return none;
    const unsigned opcode = instruction.getOpcode();
    if (opcode == Instruction::Xor) return freeBits;
    if (opcode == Instruction::Add || opcode == Instruction::Sub) {
        return APInt::getLowBitsSet(width, freeBits.countr_one());
    }
    const auto *other = dyn_cast<ConstantInt>(instruction.getOperand(1 - side));
    if (!other || (instruction.isShift() && side != 0)) return none;
    const APInt &constant = other->getValue();
    switch (opcode) {
    case Instruction::And: return freeBits & constant;
    case Instruction::Or: return freeBits & ~constant;
    case Instruction::Shl: return freeBits.shl(constant);
    case Instruction::LShr:
    case Instruction::AShr: return freeBits.lshr(constant);
    case Instruction::Mul:
        return constant[0] ? APInt::getLowBitsSet(width, freeBits.countr_one()) : none;
    default: return none;
    }
}

} // namespace

Secrecy::Secrecy(Module &module, const Signature &programSignature) : signature(programSignature) {
    if (const Function *entry = module.getFunction(entryFunctionName)) {
        for (const Argument &parameter : entry->args()) {
            const unsigned index = parameter.getArgNo();
            const bool isInput = index < signature.parameters.size() &&
                                 signature.parameters[index].supply.kind != PCF_PARAMETER_OUTPUT;
            readOnlyParameters[&parameter] = isInput && isOnlyRead(parameter) ? index : PCF_NONE;
        }
    }
    for (Function &function : module) {
        if (function.isDeclaration()) continue;
        loops[&function].analyze(dominatorTrees.try_emplace(&function, function).first->second);
    }
    solve(module);
    while (!changedBranches.empty()) {
        // Later branches come first, as earlier ones can then step over what those have marked.
        const std::vector<const BranchInst *> branches = std::exchange(changedBranches, {});
        for (const BranchInst *branch : reverse(branches)) {
            const BasicBlock &block = *branch->getParent();
            if (at(branch->getOperandUse(0)).isPublic() || !secretBranches.insert(&block).second)
                continue;
            followSecretBranch(block, postDominatorsOf(*branch->getSuccessor(0)->getParent()));
        }
        settle();
    }
    marked.clear();
}

void Secrecy::noteBranch(const BranchInst &branch) {
    changedBranches.push_back(&branch);
}

// Marks what lies between a doubtful branch and the block where all its paths have met.
void Secrecy::followSecretBranch(const BasicBlock &block, const PostDominators &postDominators) {
    const Loop *own = loopsOf(*block.getParent()).getLoopFor(&block);
    const DomTreeNode *end = postDominators.getNode(&block)->getIDom();
    SmallSetVector<const BasicBlock *, 16> between(succ_begin(&block), succ_end(&block));
    for (size_t next = 0; next < between.size(); next++) {
        const BasicBlock *reachedBlock = between[next];
        if (reachedBlock == end->getBlock()) continue;
        Marked &earlier = marked[reachedBlock];
        // A branch outside this loop did not ask whether the paths repeat it.
        if (!earlier.end || (own && !own->contains(earlier.loop))) {
            markMerge(*reachedBlock);
            between.insert(succ_begin(reachedBlock), succ_end(reachedBlock));
        } else if (earlier.end->getLevel() > end->getLevel()) {
            between.insert(earlier.end->getBlock());
        } else {
            continue;
        }
        earlier = {end, own};
    }
    if (end->getBlock()) markMerge(*end->getBlock());
    for (const Loop *loop = own; loop; loop = loop->getParentLoop()) {
        const BasicBlock *header = loop->getHeader();
        if (!loop->contains(end->getBlock()) || header == end->getBlock() ||
            between.contains(header))
            markSecretExit(*loop);
    }
}

void Secrecy::markSecretExit(const Loop &loop) {
    if (!loopsWithSecretExits.insert(&loop).second) return;
    for (const BasicBlock *block : loop.blocks()) {
        for (const Instruction &instruction : *block) {
            for (const User *user : instruction.users()) {
                if (!loop.contains(cast<Instruction>(user))) revisit(*cast<Instruction>(user));
            }
        }
    }
}

void Secrecy::markMerge(const BasicBlock &block) {
    const Loop *loop = loopsOf(*block.getParent()).getLoopFor(&block);
    const bool isHeader = loop && loop->getHeader() == &block;
    if (isHeader ? loop->getLoopLatch() && loop->getLoopPredecessor()
                 : !merges.insert(&block).second) {
        return;
    }
    for (const PHINode &phi : block.phis()) {
        // A path that enters a loop never meets one that repeats it.
        std::array<const Value *, 2> arriving{};
        bool differs = !isHeader;
        for (const Use &incoming : phi.incoming_values()) {
            const Value *&earlier =
                arriving.at(isHeader && loop->contains(phi.getIncomingBlock(incoming)));
            differs |= earlier && earlier != incoming;
            earlier = incoming;
        }
        if (differs && !of(&phi).isSecret())
            weaken(&phi, withLevel(SecrecyFact::Maybe, of(&phi).object));
    }
}

SecrecyFact Secrecy::at(const Use &use) const {
    SecrecyFact fact = of(use.get());
    const auto *source = dyn_cast<Instruction>(use.get());
    const auto *user = cast<Instruction>(use.getUser());
    if (!source || !fact.isPublic() || source->getParent() == user->getParent()) return fact;
    // After a loop, a value is that of whichever iteration left.
    for (const Loop *loop = loopsOf(*source->getFunction()).getLoopFor(source->getParent());
         loop && !loop->contains(user); loop = loop->getParentLoop()) {
        if (loopsWithSecretExits.contains(loop)) fact.level = SecrecyFact::Maybe;
    }
    return fact;
}

SecrecyFact Secrecy::assume(const Value *value) const {
    if (const auto found = readOnlyParameters.find(value); found != readOnlyParameters.end()) {
        return withLevel(SecrecyFact::Public, found->second);
    }
    return withLevel(isa<Constant>(value) ? SecrecyFact::Public : SecrecyFact::Maybe);
}

bool Secrecy::join(SecrecyFact &fact, const SecrecyFact &other) const {
    SecrecyFact joined = withLevel(fact.level == other.level ? fact.level : SecrecyFact::Maybe,
                                   fact.object == other.object ? fact.object : PCF_NONE);
    if (joined.isSecret())
        joined = secret(fact.freeBits & other.freeBits, fact.inputs | other.inputs);
    const bool changed = joined.level != fact.level || joined.object != fact.object ||
                         joined.inputs != fact.inputs ||
                         (joined.isSecret() && joined.freeBits != fact.freeBits);
    fact = joined;
    return changed;
}

SecrecyFact Secrecy::transfer(const Instruction &instruction) const {
    return apply(instruction, [&](const Use &use) { return at(use); });
}

SecrecyFact Secrecy::load(const LoadInst &access, const SecrecyFact &address) const {
    if (!address.isPublic()) return {};
    if (address.object == PCF_NONE) {
        const auto *table = dyn_cast<GlobalVariable>(baseOf(access.getPointerOperand()));
        return withLevel(table && table->isConstant() ? SecrecyFact::Public : SecrecyFact::Maybe);
    }
    if (signature.parameters[address.object].supply.kind == PCF_PARAMETER_PUBLIC) {
        return withLevel(SecrecyFact::Public);
    }
    if (!access.getType()->isIntegerTy()) return {};
    return secret(APInt::getAllOnes(widthOf(&access, access)),
                  uint64_t{1} << std::min(address.object, 63U));
}

SecrecyFact Secrecy::apply(const Instruction &instruction, OperandFacts factOf) const {
    const Primitive primitive = primitiveOf(&instruction);
    const auto *builtin = dyn_cast<IntrinsicInst>(&instruction);
    if (isa<AllocaInst>(instruction) || primitive == Primitive::Reveal ||
        primitive == Primitive::Malloc || primitive == Primitive::Realloc ||
        primitive == Primitive::Extent || primitive == Primitive::Span ||
        primitive == Primitive::Most || primitive == Primitive::Format ||
        is_contained({Primitive::Sort, Primitive::Shuffle, Primitive::Match}, primitive) ||
        is_contained({Primitive::Workers, Primitive::Fork, Primitive::Gather}, primitive) ||
        (builtin && builtin->getIntrinsicID() == Intrinsic::stacksave)) {
        return withLevel(SecrecyFact::Public);
    }
    if (!onlyComputes(instruction)) return {};
    SmallVector<SecrecyFact, 3> operands;
    for (const Use &use : instruction.operands()) operands.push_back(factOf(use));
    if (const auto *access = dyn_cast<LoadInst>(&instruction)) return load(*access, operands[0]);

    const bool steps = isStep(&instruction);
    const uint32_t object = steps ? operands[0].object : PCF_NONE;
    if (all_of(operands, std::mem_fn(&SecrecyFact::isPublic)))
        return withLevel(SecrecyFact::Public, object);
    if (isa<SelectInst>(instruction) && operands[1].isSecret()) {
        join(operands[1], operands[2]);
        return operands[1];
    }
    for (unsigned side = 0; !steps && operands.size() <= 2 && side < operands.size(); side++) {
        const SecrecyFact &hidden = operands[side];
        const SecrecyFact other =
            operands.size() == 2 ? operands[1 - side] : withLevel(SecrecyFact::Public);
        if (!hidden.isSecret() || !isIndependent(hidden, other)) continue;
        SecrecyFact result =
            secret(freeBitsAfter(instruction, side, hidden.freeBits), hidden.inputs | other.inputs);
        if (result.isSecret()) return result;
    }
    return withLevel(SecrecyFact::Maybe, object);
}

SecrecyFact Secrecy::onFirstIteration(const Use &use, const Loop &loop) const {
    return unwind(use, loop, maxUnwindDepth);
}

SecrecyFact Secrecy::unwind(const Use &use, const Loop &loop, unsigned depth) const {
    const auto *source = dyn_cast<Instruction>(use.get());
    if (!source || !loop.contains(source) || depth == 0 || definedCallee(source)) return at(use);
    const auto *phi = dyn_cast<PHINode>(source);
    if (!phi)
        return apply(*source, [&](const Use &operand) { return unwind(operand, loop, depth - 1); });
    const BasicBlock *before = loop.getLoopPredecessor();
    if (phi->getParent() != loop.getHeader() || !before) return at(use);
    return at(phi->getOperandUse(phi->getBasicBlockIndex(before)));
}

bool Secrecy::mayMerge(const BasicBlock &block) const {
    return merges.contains(&block);
}

const Parameter &Secrecy::inputOf(const SecrecyFact &fact) const {
    return signature.parameters[countr_zero(fact.inputs)];
}

const LoopInfo &Secrecy::loopsOf(const Function &function) const {
    return loops.at(&function);
}

const DominatorTree &Secrecy::dominatorsOf(const Function &function) const {
    return dominatorTrees.at(&function);
}

const PostDominators &Secrecy::postDominatorsOf(Function &function) const {
    return postDominatorTrees.try_emplace(&function, function).first->second;
}

} // namespace pcf
