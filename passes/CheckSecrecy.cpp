// check-secrecy: refuses a program in which something that must be public is certainly secret, and
// names the input that made it so. The interpreter catches the doubtful cases when it gets there.
// Runs after thread-branches and before any optional pass, so every level refuses the same.
//
// print-secrecy: prints the analysis, one value a line, on standard error.
#include "passes/Hosting.h"
#include "passes/Passes.h"
#include "passes/Secrecy.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pcf {
namespace {

struct Requirement {
    const Use *operand = nullptr;
    const char *what = nullptr;
    const char *mend = nullptr;
};

Requirement publicOperandOf(const Instruction &instruction) {
    const char *const useLimit = "use a public upper limit, or disclose it with pcf_reveal";
    const auto operand = [&](unsigned index) { return &instruction.getOperandUse(index); };
    if (isa<AllocaInst>(instruction)) return {operand(0), "the length of an array", useLimit};
    if (isa<MemIntrinsic>(instruction)) {
        return {operand(2), "the number of bytes to copy or fill",
                "loop to a public limit, and test each position against the length"};
    }
    switch (primitiveOf(&instruction)) {
    case Primitive::Realloc: return {operand(1), "the size of an allocation", useLimit};
    case Primitive::Malloc: return {operand(0), "the size of an allocation", useLimit};
    case Primitive::Random: return {operand(1), "the size given to pcf_random", useLimit};
    case Primitive::Bound: return {operand(0), "the count given to pcf_bound", useLimit};
    default: return {};
    }
}

bool canReturnAvoiding(const BasicBlock *start, const BasicBlock *avoided) {
    df_iterator_default_set<const BasicBlock *> seen;
    seen.insert(avoided);
    return any_of(depth_first_ext(start, seen),
                  [](const BasicBlock *block) { return isa<ReturnInst>(block->getTerminator()); });
}

class Checker {
public:
    Checker(Function &checked, const Secrecy &analysis, Diagnostics &sink)
        : function(checked), dominators(analysis.dominatorsOf(checked)), secrecy(analysis),
          diagnostics(sink) {}

    void run() {
        for (const Loop *loop : secrecy.loopsOf(function).getLoopsInPreorder()) checkLoop(*loop);
        for (const Instruction &instruction : instructions(function)) {
            if (primitiveOf(&instruction) == Primitive::Reveal) checkReveal(instruction);
            if (const Function *hosted = hostedBehind(instruction))
                checkHostedCall(cast<CallInst>(instruction), hostingOf(*hosted));
            const Requirement required = publicOperandOf(instruction);
            if (!required.operand || !secrecy.at(*required.operand).isSecret()) continue;
            refuse(instruction, Twine(required.what) + " must be public; " + required.mend, "it",
                   secrecy.at(*required.operand));
        }
    }

private:
    void refuse(const Instruction &place, const Twine &message, const std::string &subject,
                const SecrecyFact &cause) {
        refuse(place, message, subject, secrecy.inputOf(cause));
    }

    void refuse(const Instruction &place, const Twine &message, const std::string &subject,
                const Parameter &input) {
        diagnostics.refuse(place, message)
            .notes.push_back({input.file, input.line, input.column,
                              subject + " depends on '" + input.name + "', which is " +
                                  pcf_name_source(input.supply) + " secret input"});
    }

    void checkReveal(const Instruction &reveal) {
        for (const Parameter &parameter : diagnostics.signature().parameters) {
            if (parameter.supply.kind != PCF_PARAMETER_STATE) continue;
            diagnostics
                .refuse(reveal, "a program with state may not call pcf_reveal, as a party could "
                                "see the value and leave before the state is saved; make the value "
                                "an output")
                .notes.push_back({parameter.file, parameter.line, parameter.column,
                                  "'" + parameter.name + "' is PCF_STATE"});
            return;
        }
        checkUnconditional(reveal,
                           "pcf_reveal under a secret condition would disclose that condition; "
                           "choose the value under the condition, and reveal it afterwards");
    }

    void checkLoop(const Loop &loop) {
        if (function.getParent()->getModuleFlag(unwindFlag)) return;
        SmallVector<BasicBlock *> exits;
        SmallVector<BasicBlock *> latches;
        loop.getExitingBlocks(exits);
        loop.getLoopLatches(latches);
        const auto conditionOf = [&](const BasicBlock *exit) {
            return secrecy.onFirstIteration(exit->getTerminator()->getOperandUse(0), loop);
        };
        const auto isAlwaysTestedInSecret = [&](const BasicBlock *exit) {
            return conditionOf(exit).isSecret() && all_of(latches, [&](const BasicBlock *latch) {
                       return dominators.dominates(exit, latch);
                   });
        };
        if (isBounded(loop) || exits.empty() || !all_of(exits, isAlwaysTestedInSecret)) return;
        refuse(*loop.getHeader()->getFirstNonPHI(),
               "only a secret can end this loop; start its body with 'pcf_bound(N);', where N is "
               "the most times that the body can run, or compile with --unwind N",
               "its condition", conditionOf(exits.front()));
    }

    // Finds, for each block, the nearest arm of a secret branch that it lies in.
    void findSecretArms() {
        for (const DomTreeNode *node : drop_begin(depth_first(dominators.getRootNode()))) {
            const BasicBlock *head = node->getIDom()->getBlock();
            const Instruction *branch = head->getTerminator();
            const bool isArm = branch->getNumSuccessors() == 2 &&
                               is_contained(successors(head), node->getBlock()) &&
                               secrecy.at(branch->getOperandUse(0)).isSecret() &&
                               dominators.dominates({head, node->getBlock()}, node->getBlock());
            const DomTreeNode *arm = isArm ? node : secretArms.lookup(head);
            secretArms[node->getBlock()] = arm;
        }
    }

    // Another's secret input that the value certainly depends on, or points to, or null.
    [[nodiscard]] const Parameter *foreignInput(const SecrecyFact &fact, pcf_parties host) const {
        const std::vector<Parameter> &inputs = diagnostics.signature().parameters;
        const auto isForeign = [host](const Parameter &input) {
            return pcf_is_shared(input.supply) || input.supply.owner == (host ^ PCF_PARTY_BOTH);
        };
        if (fact.object != PCF_NONE)
            return isForeign(inputs[fact.object]) ? &inputs[fact.object] : nullptr;
        if (!fact.isSecret()) return nullptr;
        // A public choice between inputs names them all, and may never take the peer's.
        for (const auto [index, input] : enumerate(inputs)) {
            const bool isNamed = (fact.inputs >> std::min<size_t>(index, 63) & 1) != 0;
            if (isNamed && !isForeign(input)) return nullptr;
        }
        return &secrecy.inputOf(fact);
    }

    void checkHostedCall(const CallInst &call, const Hosting &hosting) {
        checkUnconditional(call, describe(hosting) +
                                     ", so it cannot be called under a secret condition; call it "
                                     "first, and use its results under the condition");
        for (const Use &argument : call.args()) {
            if (const Parameter *input = foreignInput(secrecy.at(argument), hosting.host)) {
                refuse(call,
                       describe(hosting) + ", so it can be given only public values and that "
                                           "party's own",
                       "an argument", *input);
            }
        }
    }

    void checkUnconditional(const Instruction &place, const Twine &message) {
        if (secretArms.empty()) findSecretArms();
        const BasicBlock *block = place.getParent();
        for (const DomTreeNode *arm = secretArms.lookup(block); arm;
             arm = secretArms.lookup(arm->getIDom()->getBlock())) {
            const Instruction *branch = arm->getIDom()->getBlock()->getTerminator();
            const unsigned other = branch->getSuccessor(0) == arm->getBlock() ? 1 : 0;
            if (!canReturnAvoiding(branch->getSuccessor(other), block)) continue;
            refuse(place, message, "the condition", secrecy.at(branch->getOperandUse(0)));
            return;
        }
    }

    const Function &function;
    const DominatorTree &dominators;
    DenseMap<const BasicBlock *, const DomTreeNode *> secretArms;
    const Secrecy &secrecy;
    Diagnostics &diagnostics;
};

} // namespace

void checkSecrecy(Module &module, Diagnostics &diagnostics) {
    const Secrecy secrecy(module, diagnostics.signature());
    for (Function &function : module) {
        if (!function.isDeclaration()) Checker(function, secrecy, diagnostics).run();
    }
}

void printSecrecy(Module &module, Diagnostics &diagnostics) {
    const Secrecy secrecy(module, diagnostics.signature());
    for (const Function &function : module) {
        for (const Instruction &instruction : instructions(function)) {
            if (!instruction.hasName()) continue;
            const SecrecyFact fact = secrecy.of(&instruction);
            errs() << function.getName() << ": %" << instruction.getName() << " is ";
            if (fact.isSecret()) {
                errs() << "secret, from " << secrecy.inputOf(fact).name << '\n';
            } else {
                errs() << (fact.isPublic() ? "public\n" : "maybe secret\n");
            }
        }
    }
}

} // namespace pcf
