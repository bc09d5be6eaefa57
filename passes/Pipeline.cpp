#include "passes/Pipeline.h"

#include "passes/Ir.h"
#include "passes/Passes.h"

#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/PassManager.h>

#include <array>

using namespace llvm;

namespace pcf {
namespace {

using Body = void (*)(Module &, Diagnostics &);

// Fits a pass to Body, whether it takes the module or each function, and diagnostics or not.
template <auto pass> void adapt(Module &module, Diagnostics &diagnostics) {
    const auto apply = [&](auto &unit) {
        if constexpr (std::is_invocable_v<decltype(pass), decltype(unit)>) {
            pass(unit);
        } else {
            pass(unit, diagnostics);
        }
    };
    if constexpr (std::is_invocable_v<decltype(pass), Module &> ||
                  std::is_invocable_v<decltype(pass), Module &, Diagnostics &>) {
        apply(module);
    } else {
        for (Function &function : module) {
            if (!function.isDeclaration()) apply(function);
        }
    }
}

constexpr auto passes = std::to_array<std::pair<std::string_view, Body>>({
    {"check-support", adapt<checkSupport>},
    {"lower-calls", adapt<lowerCalls>},
    {"lower-operations", adapt<lowerOperations>},
    {"lower-results", adapt<lowerResults>},
    {"mark-loops", adapt<markLoops>},
    {"unwind-loops", adapt<unwindLoops>},
    {"trim-unwinding", adapt<trimUnwinding>},
    {"promote-locals", adapt<promoteLocals>},
    {"simplify", adapt<simplify>},
    {"thread-branches", adapt<threadBranches>},
    {"find-selects", adapt<findSelects>},
    {"inline-predicates", adapt<inlinePredicates>},
    {"check-secrecy", adapt<checkSecrecy>},
    {"print-secrecy", adapt<printSecrecy>},
    {"inline-exit-helpers", adapt<inlineExitHelpers>},
    {"inline-tiny", [](Module &module, Diagnostics &) { inlineSmallFunctions(module, 1); }},
    {"inline-small", [](Module &module, Diagnostics &) { inlineSmallFunctions(module, 2); }},
    {"find-rotations", adapt<findRotations>},
    {"propagate-constants", adapt<propagateConstants>},
    {"convert-ifs", adapt<convertIfsNotingSpeculation>},
    {"share-comparisons", adapt<shareComparisons>},
    {"spread-extrema", adapt<spreadExtrema>},
    {"rewrite-bitwise", adapt<rewriteBitwise>},
    {"lower-addresses", adapt<lowerAddresses>},
    {"guard-printing", adapt<guardPrinting>},
    {"mark-tests", adapt<markTests>},
    {"order-blocks", adapt<orderBlocks>},
    {"remove-dead-gates", adapt<removeDeadGates>},
    {"skip-printed-values", adapt<skipPrintedValues>},
    {"mark-safe", adapt<markSafe>},
});

class Pass : public PassInfoMixin<Pass> {
public:
    Pass(Body work, Diagnostics &sink) : body(work), diagnostics(&sink) {}

    PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
        if (diagnostics->refusals().empty()) body(module, *diagnostics);
        return PreservedAnalyses::none();
    }

private:
    Body body;
    Diagnostics *diagnostics;
};

std::vector<std::string_view> passesFor(const PipelineOptions &options) {
    std::vector<std::string_view> names;
    const auto add = [&](bool wanted, std::initializer_list<std::string_view> more) {
        if (wanted) names.insert(names.end(), more);
    };
    const bool optimises = options.level > 0;
    const bool removesDeadGates = optimises && options.deadGateRemoval;
    // Whatever decides if a program is accepted comes first, and is the same at every level.
    add(true, {"check-support", "lower-calls", "lower-operations", "lower-results", "mark-loops"});
    add(options.unwind > 0, {"unwind-loops"});
    add(true, {"promote-locals", "thread-branches", "inline-predicates", "find-selects"});
    add(true, {"check-secrecy"});
    add(options.unwind > 0, {"trim-unwinding"});
    add(options.level < 2, {"inline-exit-helpers"}); // inline-small includes it
    add(optimises, {options.level == 1 ? "inline-tiny" : "inline-small", "find-rotations"});
    add(optimises && options.constantPropagation, {"propagate-constants"});
    add(optimises, {"simplify", "convert-ifs", "simplify", "share-comparisons"});
    add(options.level > 1, {"spread-extrema"});
    add(options.level > 1 && options.bitwiseRewriting, {"rewrite-bitwise"});
    add(true, {"lower-addresses", "simplify", "guard-printing", "mark-tests", "order-blocks"});
    add(true, {removesDeadGates ? "remove-dead-gates" : "skip-printed-values", "mark-safe"});
    return names;
}

} // namespace

std::vector<Refusal> runPasses(Module &module, const std::vector<std::string_view> &names,
                               const Signature &signature, const std::vector<Source> &sources) {
    Diagnostics diagnostics(signature, sources);
    ModulePassManager manager;
    for (const std::string_view name : names) {
        const auto *entry = find_if(passes, [&](const auto &each) { return each.first == name; });
        if (entry == passes.end()) {
            diagnostics.refuse("there is no pass named '" + Twine(name) + "'");
        } else {
            manager.addPass(Pass(entry->second, diagnostics));
        }
    }
    ModuleAnalysisManager analyses;
    analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    manager.run(module, analyses);
    return diagnostics.refusals();
}

std::vector<Refusal> runPipeline(Module &module, const Signature &signature,
                                 const std::vector<Source> &sources,
                                 const PipelineOptions &options) {
    if (options.unwind > 0) module.addModuleFlag(Module::Error, unwindFlag, options.unwind);
    return runPasses(module, passesFor(options), signature, sources);
}

} // namespace pcf
