// mark-safe: flags each access, division, allocation, indirect call, check and `unreachable` that
// has no secret fault, so that reports can list the lines of the others. Either it cannot fault at
// all, or its fault is public and on a path certainly taken, which stops both parties alike.
//
// It also flags each assert that no such fault can affect. Only for those does the interpreter rely
// on the flag. Runs last, as an unused result needs no check.
#include "passes/Margins.h"
#include "passes/Passes.h"
#include "passes/PostDominators.h"
#include "passes/Secrecy.h"
#include "pcf/address.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pcf {
namespace {

bool callsPointer(const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call && !call->getCalledFunction();
}

// The blocks that may run under a secret condition, their function's callers' included.
class SecretBlocks {
public:
    SecretBlocks(Module &module, const Secrecy &secrecy) {
        for (Function &function : module) {
            if (!function.isDeclaration()) followBranches(function, secrecy);
        }
        for (size_t next = 0; next < blocks.size(); next++) {
            for (const Instruction &instruction : *blocks[next]) followCall(instruction);
        }
    }

    [[nodiscard]] bool contains(const BasicBlock *block) const { return blocks.contains(block); }

private:
    void followBranches(Function &function, const Secrecy &secrecy) {
        SmallVector<const BasicBlock *> pending;
        for (const BasicBlock &block : function) {
            const Instruction *branch = block.getTerminator();
            if (branch->getNumSuccessors() == 2 && !secrecy.at(branch->getOperandUse(0)).isPublic())
                pending.push_back(&block);
        }
        if (pending.empty()) return;
        const PostDominators &postDominators = secrecy.postDominatorsOf(function);
        // Paths part at a branch, and have met at its post-dominator. No stretch is walked twice.
        DenseMap<const DomTreeNode *, const DomTreeNode *> walkedTo;
        while (!pending.empty()) {
            const BasicBlock *block = pending.pop_back_val();
            const DomTreeNode *end = postDominators.getNode(block)->getIDom();
            for (const BasicBlock *next : successors(block)) {
                const DomTreeNode *node = postDominators.getNode(next);
                while (node->getLevel() > end->getLevel()) {
                    if (blocks.insert(node->getBlock())) pending.push_back(node->getBlock());
                    const DomTreeNode *&top = walkedTo[node];
                    node = top ? top : node->getIDom();
                    top = node->getLevel() < end->getLevel() ? node : end;
                }
            }
        }
    }

    void followCall(const Instruction &instruction) {
        if (const Function *callee = definedCallee(&instruction)) addFunction(*callee);
        if (!callsPointer(instruction) || std::exchange(hasIndirectCall, true)) return;
        for (const Function &function : *instruction.getModule()) {
            if (function.hasAddressTaken()) addFunction(function);
        }
    }

    void addFunction(const Function &function) {
        if (!functions.insert(&function).second) return;
        for (const BasicBlock &block : function) blocks.insert(&block);
    }

    SetVector<const BasicBlock *> blocks;
    SmallPtrSet<const Function *, 16> functions;
    bool hasIndirectCall = false;
};

class Safety {
public:
    Safety(Module &analysed, const Signature &programSignature, const Secrecy &analysis)
        : module(analysed), signature(programSignature), secrecy(analysis),
          secretBlocks(module, secrecy) {
        for (const Function &function : module) {
            for (const Instruction &instruction : instructions(function)) {
                if (is_contained({Primitive::Free, Primitive::Realloc}, primitiveOf(&instruction)))
                    freesInSecret |= !isPublic(instruction.getOperandUse(0));
            }
        }
    }

    // False also for what never faults, which needs no flag.
    [[nodiscard]] bool isSafe(const Instruction &instruction) const {
        if (isa<UnreachableInst>(instruction) || callsPointer(instruction))
            return !secretBlocks.contains(instruction.getParent());
        if (instruction.isIntDivRem())
            return isUnused(instruction) || isNeverSecretlyZero(instruction.getOperandUse(1));
        if (isa<LoadInst>(instruction)) {
            return isUnused(instruction) ||
                   reaches(instruction.getOperandUse(0), bytesOf(&instruction, instruction), false);
        }
        if (isa<StoreInst>(instruction)) {
            return reaches(instruction.getOperandUse(1),
                           bytesOf(instruction.getOperand(0), instruction), true);
        }
        if (const auto *local = dyn_cast<AllocaInst>(&instruction)) {
            return allocates(local->getOperandUse(0),
                             local->getDataLayout().getTypeAllocSize(local->getAllocatedType()));
        }
        if (isa<MemIntrinsic>(instruction)) {
            const uint64_t bytes = most(instruction.getOperandUse(2));
            return reaches(instruction.getOperandUse(0), bytes, true) &&
                   (isa<MemSetInst>(instruction) ||
                    reaches(instruction.getOperandUse(1), bytes, false));
        }
        switch (primitiveOf(&instruction)) {
        case Primitive::Random:
            return reaches(instruction.getOperandUse(0), most(instruction.getOperandUse(1)), true);
        case Primitive::Malloc: return allocates(instruction.getOperandUse(0), 1);
        case Primitive::Realloc:
        case Primitive::Free: return !freesInSecret;
        case Primitive::Check: return isNeverSecretlyZero(instruction.getOperandUse(0));
        case Primitive::Assert:
            return !secretBlocks.contains(instruction.getParent()) &&
                   comesStraightFromInputs(instruction.getOperandUse(0));
        default: return false;
        }
    }

private:
    // Adds the arguments that the parameter may be. False if they are not all known.
    static bool addArguments(const Argument &parameter, SmallSetVector<const Use *, 16> &uses) {
        if (hasUnknownCallers(*parameter.getParent())) return false;
        for (const User *call : parameter.getParent()->users())
            uses.insert(&call->getOperandUse(parameter.getArgNo()));
        return true;
    }

    // Adds the conditions that choose among the phi's values, as those of `a && b` do.
    static bool addChoosers(const PHINode &phi, SmallSetVector<const Use *, 16> &uses) {
        SmallSetVector<const BasicBlock *, 8> blocks(phi.block_begin(), phi.block_end());
        const BasicBlock *head = nullptr;
        for (const BasicBlock *block : blocks) {
            const Instruction *branch = block->getTerminator();
            if (branch->getNumSuccessors() == 2) uses.insert(&branch->getOperandUse(0));
            if (blocks.contains(block->getSinglePredecessor())) continue;
            if (std::exchange(head, block)) return false;
        }
        return true;
    }

    [[nodiscard]] bool comesStraightFromInputs(const Use &condition) const {
        constexpr size_t maxFollowed = 200;
        SmallSetVector<const Use *, 16> uses;
        uses.insert(&condition);
        for (size_t next = 0; next < uses.size(); next++) {
            const Value *value = uses[next]->get();
            if (secrecy.at(*uses[next]).isPublic()) continue;
            if (uses.size() > maxFollowed) return false;
            if (const auto *parameter = dyn_cast<Argument>(value)) {
                if (!addArguments(*parameter, uses)) return false;
                continue;
            }
            const auto &source = *cast<Instruction>(value);
            const auto *phi = dyn_cast<PHINode>(&source);
            if (isa<LoadInst>(source)) {
                const SecrecyFact address = secrecy.at(source.getOperandUse(0));
                if (!address.isPublic() || address.object == PCF_NONE || !isSafe(source))
                    return false;
            } else if (!onlyComputes(source) || (source.isIntDivRem() && !isSafe(source)) ||
                       (phi && !addChoosers(*phi, uses))) {
                return false;
            }
            for (const Use &operand : source.operands()) uses.insert(&operand);
        }
        return true;
    }

    static bool isUnused(const Instruction &instruction) {
        const std::optional<APInt> demand = tagOf(instruction, demandTag);
        return demand && demand->isZero();
    }

    static uint64_t bytesOf(const Value *value, const Instruction &user) {
        return divideCeil(widthOf(value, user), 8);
    }

    // They take two more analyses, which public addresses and divisors do not need.
    [[nodiscard]] const Margins &margins() const {
        return foundMargins ? *foundMargins : foundMargins.emplace(module, signature, secrecy);
    }

    [[nodiscard]] uint64_t most(const Use &number) const {
        return margins().rangeAt(number).getUnsignedMax().getLimitedValue();
    }

    // The value, and also the path.
    [[nodiscard]] bool isPublic(const Use &use) const {
        return secrecy.at(use).isPublic() &&
               !secretBlocks.contains(cast<Instruction>(use.getUser())->getParent());
    }

    [[nodiscard]] bool isNeverSecretlyZero(const Use &number) const {
        return isPublic(number) || margins().isNonZero(number);
    }

    // A size that is secret is refused, which is no fault.
    [[nodiscard]] bool allocates(const Use &count, uint64_t size) const {
        return !secretBlocks.contains(cast<Instruction>(count.getUser())->getParent()) ||
               SaturatingMultiply(most(count), size) <= PCF_MAX_OBJECT_BYTES;
    }

    // After a secret `free`, it is a secret whether a public pointer dangles.
    [[nodiscard]] bool reaches(const Use &address, uint64_t bytes, bool writes) const {
        if (isPublic(address) && !(freesInSecret && margins().at(address).mayBeOnHeap)) return true;
        const Margin margin = margins().at(address);
        return std::cmp_greater_equal(margin.after, bytes) && !(writes && margin.mayBeConstant);
    }

    Module &module;
    const Signature &signature;
    const Secrecy &secrecy;
    SecretBlocks secretBlocks;
    mutable std::optional<Margins> foundMargins;
    bool freesInSecret = false;
};

} // namespace

void markSafe(Module &module, Diagnostics &diagnostics) {
    std::shared_ptr<const Secrecy> secrecy = diagnostics.takeSecrecy();
    if (!secrecy) secrecy = std::make_shared<const Secrecy>(module, diagnostics.signature());
    const Safety safety(module, diagnostics.signature(), *secrecy);
    for (Function &function : module) {
        for (Instruction &instruction : instructions(function)) {
            if (safety.isSafe(instruction)) addFlag(instruction, PCF_FLAG_CANNOT_FAULT);
        }
    }
}

} // namespace pcf
