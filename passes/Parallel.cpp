#include "passes/Parallel.h"

#include "passes/Ir.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#include <set>

using namespace llvm;

namespace pcf {
namespace {

constexpr const char *dividingTag = "pcf.dividing";

} // namespace

std::map<uint64_t, MarkedLoop> markedLoopsOf(Function &function) {
    std::map<uint64_t, MarkedLoop> loops;
    for (Instruction &instruction : instructions(function)) {
        auto *call = dyn_cast<CallInst>(&instruction);
        const auto loop = [&]() -> MarkedLoop & { return loops[constantArgument(*call, 0)]; };
        switch (primitiveOf(&instruction)) {
        case Primitive::Shared: loop().shared.push_back(call); break;
        case Primitive::Reduction: loop().reductions.push_back(call); break;
        case Primitive::Parallel: loop().begin = call; break;
        case Primitive::Partial: loop().partials.push_back(call); break;
        case Primitive::IsOwn: loop().turns.push_back(call); break;
        case Primitive::IsFirst: loop().firsts.push_back(call); break;
        case Primitive::ParallelEnd: loop().end = call; break;
        default: break;
        }
    }
    return loops;
}

uint64_t constantArgument(const Instruction &call, unsigned position) {
    return cast<ConstantInt>(call.getOperand(position))->getZExtValue();
}

ReductionKind kindOf(const CallInst &call) {
    const auto number = [&](unsigned position) -> unsigned {
        return constantArgument(call, position);
    };
    return {static_cast<Combiner>(number(3)), number(4), number(5), number(6) != 0,
            static_cast<ReducedShape>(number(7))};
}

std::string placeText(const Instruction &instruction) {
    const DILocation *place = instruction.getDebugLoc();
    return place ? (" at " + place->getFilename() + ":" + Twine(place->getLine())).str() : "";
}

void markDividing(Function &function) {
    function.setMetadata(dividingTag, MDNode::get(function.getContext(), {}));
}

bool isDividing(const Function &function) {
    return function.hasMetadata(dividingTag);
}

std::vector<Remark> remarksOnDirectives(const Module &module) {
    std::set<std::tuple<StringRef, unsigned, unsigned, StringRef>> found; // inlining makes copies
    for (const Function &function : module) {
        for (const Instruction &instruction : instructions(function)) {
            const DILocation *place = instruction.getDebugLoc();
            StringRef text;
            if (place && primitiveOf(&instruction) == Primitive::Undivided &&
                getConstantStringInfo(instruction.getOperand(0), text))
                found.emplace(place->getFilename(), place->getLine(), place->getColumn(), text);
        }
    }
    std::vector<Remark> remarks;
    remarks.reserve(found.size());
    for (const auto &[file, line, column, text] : found)
        remarks.push_back({file.str(), line, column, text.str()});
    return remarks;
}

} // namespace pcf
