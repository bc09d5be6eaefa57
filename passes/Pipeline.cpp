#include "passes/Pipeline.h"

#include "passes/Ir.h"
#include "passes/Passes.h"

#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/PassManager.h>

#include <array>

using namespace llvm;

namespace pcf {
namespace {

using Body = bool (*)(Module &, Diagnostics &); // false if it certainly changed nothing

// Fits a pass to Body, whether it takes the module or each function, and diagnostics or not.
template <auto pass> bool adapt(Module &module, Diagnostics &diagnostics) {
    bool changed = false;
    const auto apply = [&](auto &unit) {
        if constexpr (std::is_same_v<decltype(pass), FunctionRewriting *>) {
            changed |= pass(unit);
        } else if constexpr (std::is_same_v<decltype(pass), ModuleRewriting *>) {
            changed = pass(unit, diagnostics);
        } else if constexpr (std::is_invocable_v<decltype(pass), decltype(unit)>) {
            pass(unit);
            changed = true;
        } else {
            pass(unit, diagnostics);
            changed = true;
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
    return changed;
}

constexpr auto passes = std::to_array<std::pair<std::string_view, Body>>({
#define PCF_PASS(name, function, Takes, when) {name, adapt<function>},
#include "passes/Passes.def"
#undef PCF_PASS
});

class Pass : public PassInfoMixin<Pass> {
public:
    Pass(Body work, Diagnostics &sink, bool &isModuleSimple)
        : body(work), diagnostics(&sink), isSimple(&isModuleSimple) {}

    PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
        const bool simplifies = body == adapt<simplify>;
        if (!diagnostics->refusals().empty() || (simplifies && *isSimple))
            return PreservedAnalyses::all();
        if (body(module, *diagnostics)) *isSimple = simplifies;
        return PreservedAnalyses::none();
    }

private:
    Body body;
    Diagnostics *diagnostics;
    bool *isSimple;
};

// Derived, so that the table's conditions can name the options.
struct Selection : PipelineOptions {
    [[nodiscard]] std::vector<std::string_view> names() const {
        std::vector<std::string_view> chosen;
#define PCF_PASS(name, function, Takes, when)                                                      \
    if (when) chosen.emplace_back(name);
#include "passes/Passes.def"
#undef PCF_PASS
        return chosen;
    }
};

} // namespace

std::vector<Refusal> runPasses(Module &module, const std::vector<std::string_view> &names,
                               const Signature &signature, const std::vector<Source> &sources) {
    Diagnostics diagnostics(signature, sources);
    bool isSimple = false;
    ModulePassManager manager;
    for (const std::string_view name : names) {
        const auto *entry = find_if(passes, [&](const auto &each) { return each.first == name; });
        if (entry == passes.end()) {
            diagnostics.refuse("there is no pass named '" + Twine(name) + "'");
        } else {
            manager.addPass(Pass(entry->second, diagnostics, isSimple));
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
    return runPasses(module, Selection{options}.names(), signature, sources);
}

} // namespace pcf
