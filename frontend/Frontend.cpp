#include "frontend/Frontend.h"

#include "frontend/Diagnostics.h"
#include "frontend/Guard.h"
#include "frontend/Inventory.h"
#include "frontend/Link.h"
#include "frontend/Sources.h"
#include "frontend/Unit.h"
#include "passes/Parallel.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/raw_ostream.h>

namespace pcf {
namespace {

std::vector<Remark> suggestDialect(const std::vector<Unit> &units, Dialect current) {
    for (const Unit &unit : units)
        for (const auto &[name, place] : unit.symbols) {
            if (name == "mpc_main" && current != Dialect::CbmcGc)
                return {place.saying("for a CBMC-GC or HyCC program, add --dialect cbmc-gc")};
            if ((name == "output_alice" || name == "output_bob") && current != Dialect::Pcf)
                return {place.saying("for a program of the original PCF, add --dialect pcf")};
        }
    return {};
}

Refusal explainMissingEntry(const std::vector<Unit> &units, const CompileOptions &options) {
    for (const Unit &unit : units)
        if (!unit.entries.undefined.empty()) {
            const auto &[name, place] = unit.entries.undefined.front();
            return {place.saying("'" + name +
                                 "' is annotated, but no definition follows; the file that "
                                 "defines it must include this declaration"),
                    {}};
        }
    if (const std::string wanted = options.entryName(); !wanted.empty())
        return {Place().saying("no function named '" + wanted +
                               "' is defined; name the entry with --entry NAME"),
                suggestDialect(units, options.dialect)};
    return {Place().saying("no entry function: annotate one function's parameters with PCF_ALICE, "
                           "PCF_BOB or PCF_PUBLIC from <pcf.h>, and its outputs with "
                           "PCF_TO_ALICE, PCF_TO_BOB or PCF_TO_BOTH"),
            suggestDialect(units, options.dialect)};
}

// Refuses a program unless it has exactly one entry.
std::vector<Refusal> checkEntries(const std::vector<Unit> &units, const CompileOptions &options) {
    std::vector<NamedPlace> entries;
    for (const Unit &unit : units)
        entries.insert(entries.end(), unit.entries.defined.begin(), unit.entries.defined.end());
    if (entries.empty()) return {explainMissingEntry(units, options)};
    if (entries.size() == 1) return {};

    const NamedPlace &first = entries[0];
    const NamedPlace &second = entries[1];
    Refusal refusal{second.place.saying(first.name == second.name
                                            ? "the entry '" + first.name + "' is defined twice"
                                            : "several functions are annotated; choose the entry "
                                              "with --entry NAME"),
                    {}};
    for (const NamedPlace &entry : entries)
        if (&entry != &second)
            refusal.notes.push_back(entry.place.saying("'" + entry.name + "' is defined here"));
    return {refusal};
}

class Compilation {
public:
    explicit Compilation(const CompileOptions &given)
        : options(given), inventory(given), circuits(inventory) {}

    std::optional<Compiled> run() {
        std::vector<Unit> units;
        for (const SourceFile &file : options.files)
            if (std::optional<Unit> unit =
                    compileUnit({file, options, sources, inventory, circuits, context}))
                units.push_back(std::move(*unit));
        if (units.size() < options.files.size()) return std::nullopt;
        Compiled compiled{{}, inventory.dependencies(), {}};
        bool needsWarningFlags = false;
        for (const Unit &unit : units) {
            compiled.output += unit.preprocessed;
            compiled.units.push_back({unit.standard, unit.entries.nativeCall});
            needsWarningFlags |= unit.needsWarningFlags;
        }
        if (options.goal == Goal::Preprocessed || options.goal == Goal::Diagnostics)
            return compiled;
        if (refused(checkEntries(units, options))) return std::nullopt;

        Entries entry;
        for (const Unit &unit : units)
            if (!unit.entries.defined.empty()) entry = unit.entries;
        Signature &signature = entry.signature;
        for (const CircuitFile &circuit : circuits.all())
            signature.circuits.push_back(circuit.gates.view(circuit.name.c_str()));

        if (refused(linkProgram(std::move(units), entry, options.dialect, sources, module)) ||
            refused(runPipeline(module, signature, sources.all(), options.pipeline)))
            return std::nullopt;

        printRemarks(remarksOnDirectives(module), sources.all(), options.colour);
        if (options.goal == Goal::Ir) {
            llvm::raw_string_ostream(compiled.output) << module;
            return compiled;
        }
        signature.origin = inventory.origin(sources.all(), needsWarningFlags);
        std::vector<uint8_t> bytes;
        if (refused(emitProgram(module, signature, sources.all(), bytes))) return std::nullopt;
        compiled.output.assign(bytes.begin(), bytes.end());
        return compiled;
    }

private:
    [[nodiscard]] bool refused(const std::vector<Refusal> &refusals) const {
        printRefusals(refusals, sources.all(), options.colour);
        return !refusals.empty();
    }

    const CompileOptions &options;
    llvm::LLVMContext context;
    llvm::Module module{"program", context};
    SourceTable sources;
    Inventory inventory;
    CircuitTable circuits;
};

} // namespace

std::optional<Compiled> compile(const CompileOptions &options) {
    std::optional<Compiled> compiled;
    runGuarded(options.carried != nullptr ? PCF_BAD_INPUT : PCF_PROGRAM_FAULT, [&] {
        // The process soon ends, and taking a long program's IR apart is slow.
        auto compilation = std::make_unique<Compilation>(options);
        compiled = compilation->run();
        llvm::BuryPointer(std::move(compilation));
    });
    return compiled;
}

} // namespace pcf
