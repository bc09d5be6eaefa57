// Tags each operation of the user's whose result C leaves undefined if it does not fit: signed
// arithmetic, and a float's conversion to an integer. Unlike LLVM's own flags, a tag lets no pass
// assume anything, and unlike a check it adds no use, so the code is the same with it as without.
#include "passes/Overflows.h"

#include "passes/Ir.h"
#include "passes/Passes.h"
#include "passes/PostDominators.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueHandle.h>

using namespace llvm;

namespace pcf {
namespace {

bool mayOverflow(const Instruction &instruction) {
    switch (instruction.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul: return instruction.hasNoSignedWrap();
    case Instruction::SDiv:
    case Instruction::SRem: {
        const auto *divisor = dyn_cast<ConstantInt>(instruction.getOperand(1));
        return !divisor || divisor->isMinusOne();
    }
    default: return isa<FPToSIInst, FPToUIInst>(instruction);
    }
}

// A tagged instruction, and the nearest branch that decides whether it runs.
struct GuardedOperation {
    WeakVH operation, guard;
};

void findGuards(Function &function, std::vector<GuardedOperation> &found) {
    const DominatorTree dominators(function);
    const PostDominators postDominators(function);
    DenseMap<const BasicBlock *, Instruction *> guards;
    for (const DomTreeNode *node : drop_begin(depth_first(dominators.getRootNode()))) {
        BasicBlock *block = node->getBlock();
        BasicBlock *above = node->getIDom()->getBlock();
        Instruction *guard =
            postDominators.dominates(block, above) ? guards.lookup(above) : above->getTerminator();
        guards[block] = guard;
        for (Instruction &instruction : *block) {
            if (guard && flagsOf(instruction) != 0) found.push_back({&instruction, guard});
        }
    }
}

} // namespace

void tagOverflow(Instruction &instruction, const Diagnostics &diagnostics) {
    const DILocation *place = instruction.getDebugLoc();
    if (!place || !mayOverflow(instruction) || tagOf(instruction, flagsTag)) return;
    const bool isInLibrary = any_of(diagnostics.sources(), [&](const Source &source) {
        return source.text.empty() && source.name == place->getFilename();
    });
    if (!isInLibrary) addFlag(instruction, PCF_FLAG_WARNS);
}

bool certainlyOverflows(const Instruction &instruction) {
    if (!instruction.isBinaryOp() || !all_of(instruction.operands(), IsaPred<ConstantInt>) ||
        (flagsOf(instruction) & PCF_FLAG_WARNS) == 0) {
        return false;
    }
    const APInt &left = cast<ConstantInt>(instruction.getOperand(0))->getValue();
    const APInt &right = cast<ConstantInt>(instruction.getOperand(1))->getValue();
    bool overflows = false;
    switch (instruction.getOpcode()) {
    case Instruction::Add: (void)left.sadd_ov(right, overflows); break;
    case Instruction::Sub: (void)left.ssub_ov(right, overflows); break;
    case Instruction::Mul: (void)left.smul_ov(right, overflows); break;
    default: overflows = left.isMinSignedValue() && right.isAllOnes();
    }
    return overflows;
}

void exemptFromWarnings(Module &module) {
    for (Function &function : module) {
        for (Instruction &instruction : instructions(function)) {
            if (mayOverflow(instruction)) addFlag(instruction, 0);
        }
    }
}

// What has lost its guard now runs on paths where the source would not run it.
bool convertIfsNotingSpeculation(Module &module, Diagnostics &diagnostics) {
    std::vector<GuardedOperation> guarded;
    for (Function &function : module) {
        if (any_of(instructions(function), flagsOf)) findGuards(function, guarded);
    }
    const bool changed = convertIfs(module, diagnostics);
    for (const auto &[operation, guard] : guarded) {
        if (operation && !guard) addFlag(*cast<Instruction>(operation), PCF_FLAG_SPECULATIVE);
    }
    return changed;
}

} // namespace pcf
