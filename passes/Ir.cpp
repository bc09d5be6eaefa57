#include "passes/Ir.h"

#include "passes/Hosting.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include <array>

using namespace llvm;

namespace pcf {
namespace {

struct PrimitiveInfo {
    Primitive primitive;
    StringLiteral name;
    // The result, then each parameter: void, bit, word (32 bits), long, pointer, or * for any type.
    StringLiteral types;
};

constexpr auto primitives = std::to_array<PrimitiveInfo>({
    {Primitive::Assert, "__pcf_assert", "vb"},
    {Primitive::SourceBound, "__pcf_bound", "vlww"},
    {Primitive::RevealBytes, "__pcf_reveal_bytes", "vpl"},
    {Primitive::Random, "__pcf_random", "vpl"},
    {Primitive::Malloc, "__pcf_malloc", "pl"},
    {Primitive::Free, "__pcf_free", "vp"},
    {Primitive::Realloc, "__pcf_realloc", "ppl"},
    {Primitive::Extent, "__pcf_extent", "lp"},
    {Primitive::Span, "__pcf_span", "lpl"},
    {Primitive::Room, "__pcf_room", "lp"},
    {Primitive::Most, "__pcf_most", "ll"},
    {Primitive::Check, "__pcf_check", "vbp"},
    {Primitive::Member, "__pcf_member", "pplw"},
    {Primitive::Row, "__pcf_row", "ppl"},
    {Primitive::Enclosing, "__pcf_enclosing", "ppll"},
    {Primitive::Subscript, "__pcf_subscript", "pplllb"},
    {Primitive::RequirePublic, "__pcf_require_public", "vlpp"},
    {Primitive::Print, "printf", "wp"},
    {Primitive::Format, "__pcf_format", "lplpp"},
    {Primitive::Hosted, "__pcf_is_hosted", "b"},
    {Primitive::Sort, "__pcf_sort", "lpllpl"},
    {Primitive::Shuffle, "__pcf_shuffle", "lpll"},
    {Primitive::Match, "__pcf_match", "lppppp"},
    {Primitive::Undivided, "__pcf_undivided", "vp"},
    {Primitive::InOrder, "__pcf_in_order", "vp"},
    {Primitive::Shared, "__pcf_shared", "vwppl"},
    {Primitive::Reduction, "__pcf_reduction", "vwplwwwwwp"},
    {Primitive::Parallel, "__pcf_parallel", "vwl"},
    {Primitive::Partial, "__pcf_partial", "pww"},
    {Primitive::IsOwn, "__pcf_is_own", "bw"},
    {Primitive::IsFirst, "__pcf_is_first", "bw"},
    {Primitive::ParallelEnd, "__pcf_parallel_end", "vw"},
    {Primitive::Reveal, "pcf.reveal", "**"},
    {Primitive::ExtraArguments, "pcf.extra_arguments", "p"},
    {Primitive::Loop, "pcf.loop", "www"},
    {Primitive::Bound, "pcf.bound", "vlw"},
    {Primitive::Unwind, "pcf.unwind", "vlw"},
    {Primitive::Enter, "pcf.enter", "vw"},
    {Primitive::Index, "pcf.index", "pp*lw"},
    {Primitive::Element, "pcf.element", "pp*llw"},
    {Primitive::Opaque, "pcf.opaque", "**"},
    {Primitive::Tracing, "pcf.tracing", "b"},
    {Primitive::BodyEnd, "pcf.body_end", "v"},
    {Primitive::Workers, "pcf.workers", "l"},
    {Primitive::Fork, "pcf.fork", "lpp"},
    {Primitive::Gather, "pcf.gather", "lll"},
    {Primitive::Reduced, "pcf.reduced", "vpll"},
    {Primitive::Join, "pcf.join", "v"},
    {Primitive::Iteration, "pcf.iteration", "v"},
    {Primitive::Variable, "pcf.variable", "vpp"},
    {Primitive::Private, "pcf.private", "vpl"},
});

// The circuit's index follows, and then the width of each argument.
constexpr StringLiteral circuitPrefix = "__pcf_circuit.";

llvm::Type *typeOfLetter(char letter, llvm::Type *any) {
    LLVMContext &context = any->getContext();
    switch (letter) {
    case 'v': return llvm::Type::getVoidTy(context);
    case 'b': return llvm::Type::getInt1Ty(context);
    case 'w': return llvm::Type::getInt32Ty(context);
    case 'l': return llvm::Type::getInt64Ty(context);
    case 'p': return PointerType::getUnqual(context);
    default: return any;
    }
}

bool hasTypes(const FunctionType &type, StringRef letters) {
    if (type.getNumContainedTypes() != letters.size()) return false;
    return all_of(zip(letters, type.subtypes()), [](auto pair) {
        auto [letter, actual] = pair;
        return typeOfLetter(letter, actual) == actual;
    });
}

} // namespace

Primitive primitiveOf(const Value *value) {
    const auto *call = dyn_cast<CallInst>(value);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (!callee || !callee->isDeclaration() || callee->isIntrinsic()) return Primitive::None;
    if (callee->getName().starts_with(circuitPrefix)) return Primitive::Circuit;
    const StringRef name = callee->getName().rtrim(".0123456789"); // without the width of a *
    for (const PrimitiveInfo &info : primitives) {
        if (info.name == name && hasTypes(*callee->getFunctionType(), info.types)) {
            return info.primitive;
        }
    }
    return Primitive::None;
}

CallInst *callPrimitive(Primitive primitive, ArrayRef<Value *> arguments, Instruction *before) {
    const PrimitiveInfo &info =
        *find_if(primitives, [&](const PrimitiveInfo &row) { return row.primitive == primitive; });
    std::string name = info.name.str();
    llvm::Type *any = before->getType();
    SmallVector<llvm::Type *> parameters;
    for (auto [letter, argument] : zip(info.types.drop_front(), arguments)) {
        parameters.push_back(argument->getType());
        if (letter != '*') continue;
        any = argument->getType();
        name += "." + std::to_string(any->getIntegerBitWidth());
    }
    auto *type = FunctionType::get(typeOfLetter(info.types.front(), any), parameters, false);
    CallInst *call = CallInst::Create(before->getModule()->getOrInsertFunction(name, type),
                                      arguments, "", before->getIterator());
    call->setDebugLoc(before->getDebugLoc());
    return call;
}

CallInst *callCircuit(uint32_t circuit, ArrayRef<Value *> inputs, unsigned outputBits,
                      Instruction *before) {
    std::string name = circuitPrefix.str() + std::to_string(circuit);
    SmallVector<llvm::Type *> parameters;
    for (const Value *input : inputs) {
        parameters.push_back(input->getType());
        name += "." + std::to_string(input->getType()->getIntegerBitWidth());
    }
    auto *type =
        FunctionType::get(IntegerType::get(before->getContext(), outputBits), parameters, false);
    return IRBuilder<>(before).CreateCall(before->getModule()->getOrInsertFunction(name, type),
                                          inputs);
}

uint32_t circuitOf(const CallInst &call) {
    return std::stoul(call.getCalledFunction()->getName().substr(circuitPrefix.size()).str());
}

bool isStep(const Value *value) {
    return isa<GEPOperator>(value) ||
           is_contained({Primitive::Member, Primitive::Row, Primitive::Enclosing,
                         Primitive::Subscript, Primitive::Index, Primitive::Element},
                        primitiveOf(value));
}

const Value *baseOf(const Value *address) {
    constexpr unsigned maxSteps = 16; // so that a long chain takes no quadratic time
    for (unsigned steps = 0; steps < maxSteps && isStep(address); steps++)
        address = cast<User>(address)->getOperand(0);
    return address;
}

std::optional<APInt> constantDistance(const Instruction &step) {
    APInt distance = APInt::getZero(64);
    if (const auto *plain = dyn_cast<GetElementPtrInst>(&step)) {
        if (!plain->accumulateConstantOffset(step.getDataLayout(), distance)) return std::nullopt;
        return distance;
    }
    if (is_contained({Primitive::Member, Primitive::Row, Primitive::Enclosing}, primitiveOf(&step)))
        return distance;
    const auto *position = dyn_cast<ConstantInt>(step.getOperand(1));
    const auto *stride = dyn_cast<ConstantInt>(step.getOperand(2));
    bool overflows = !position || !stride;
    if (!overflows) distance = position->getValue().sext(64).smul_ov(stride->getValue(), overflows);
    return overflows ? std::nullopt : std::optional(distance);
}

Function *definedCallee(const Value *value) {
    const auto *call = dyn_cast<CallInst>(value);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    return callee && !callee->isDeclaration() && !isHosted(*callee) ? callee : nullptr;
}

bool hasUnknownCallers(const Function &function) {
    return !function.hasLocalLinkage() || function.hasAddressTaken() || isHosted(function);
}

void deleteUncalledFunctions(Module &module) {
    for (bool changed = true; changed;) {
        changed = false;
        for (Function &function : make_early_inc_range(module)) {
            if (!function.hasLocalLinkage() || !function.use_empty()) continue;
            function.eraseFromParent();
            changed = true;
        }
    }
}

bool isBounded(const Loop &loop) {
    const Instruction *marker = loop.getHeader()->getFirstNonPHI();
    return primitiveOf(marker) == Primitive::Loop && !marker->use_empty();
}

std::vector<CallInst *> unwindsOf(const Loop &loop, const LoopInfo &loops,
                                  const Instruction &marker) {
    std::vector<CallInst *> calls;
    for (BasicBlock *block : loop.blocks()) {
        // A macro can put two loops, one inside the other, at one location.
        if (loops.getLoopFor(block) != &loop) continue;
        for (Instruction &instruction : *block) {
            if (primitiveOf(&instruction) == Primitive::Unwind &&
                instruction.getDebugLoc() == marker.getDebugLoc()) {
                calls.push_back(cast<CallInst>(&instruction));
            }
        }
    }
    return calls;
}

unsigned widthOf(llvm::Type *type, const DataLayout &layout) {
    return type->isSized() ? layout.getTypeSizeInBits(type).getFixedValue() : 0;
}

unsigned widthOf(const Value *value, const Instruction &user) {
    return widthOf(value->getType(), user.getDataLayout());
}

Value *checkedOperand(const Instruction &instruction) {
    if (isa<LoadInst>(instruction)) return instruction.getOperand(0);
    if (!instruction.isIntDivRem() && !instruction.isShift()) return nullptr;
    Value *operand = instruction.getOperand(1);
    const KnownBits known = computeKnownBits(operand, instruction.getDataLayout());
    const bool mayFault =
        instruction.isShift() ? known.getMaxValue().uge(known.getBitWidth()) : !known.isNonZero();
    return mayFault ? operand : nullptr;
}

bool onlyComputes(const Instruction &instruction) {
    if (!isa<CallInst>(instruction)) {
        return !instruction.isTerminator() && !isa<StoreInst, AllocaInst>(instruction);
    }
    switch (cast<CallInst>(instruction).getIntrinsicID()) {
    case Intrinsic::ctpop:
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
    case Intrinsic::fshl:
    case Intrinsic::fshr:
    case Intrinsic::sqrt: return true;
    default: break;
    }
    const Primitive primitive = primitiveOf(&instruction);
    return isStep(&instruction) ||
           is_contained({Primitive::Tracing, Primitive::Hosted, Primitive::ExtraArguments,
                         Primitive::Circuit, Primitive::Opaque},
                        primitive);
}

Constant *foldConstants(Instruction &instruction, ArrayRef<Constant *> operands) {
    if (!onlyComputes(instruction) || isa<PHINode, LoadInst>(instruction)) return nullptr;
    if (primitiveOf(&instruction) == Primitive::Opaque) return dyn_cast<ConstantInt>(operands[0]);
    // LLVM calls MIN / -1 poison; here it wraps.
    if (instruction.isIntDivRem() && operands[1]->isAllOnesValue() &&
        isa<ConstantInt>(operands[0])) {
        if (instruction.getOpcode() == Instruction::SDiv) return ConstantExpr::getNeg(operands[0]);
        if (instruction.getOpcode() == Instruction::SRem) {
            return Constant::getNullValue(instruction.getType());
        }
    }
    Constant *result =
        ConstantFoldInstOperands(&instruction, operands, instruction.getDataLayout());
    // Which NaN comes out is the interpreter's choice, the same at every optimisation level.
    if (const auto *real = dyn_cast_or_null<ConstantFP>(result)) {
        return real->isNaN() ? nullptr : result;
    }
    return dyn_cast_or_null<ConstantInt>(result);
}

void replaceAndErase(Instruction &instruction, Value *replacement) {
    if (replacement) instruction.replaceAllUsesWith(replacement);
    instruction.eraseFromParent();
}

void setTag(Instruction &instruction, const char *tag, const APInt &value) {
    LLVMContext &context = instruction.getContext();
    instruction.setMetadata(
        tag, MDNode::get(context, ConstantAsMetadata::get(ConstantInt::get(context, value))));
}

std::optional<APInt> tagOf(const Instruction &instruction, const char *tag) {
    const MDNode *node = instruction.getMetadata(tag);
    if (!node) return std::nullopt;
    return mdconst::extract<ConstantInt>(node->getOperand(0))->getValue();
}

uint32_t depthsIn(const Instruction &instruction, const char *tag) {
    return tagOf(instruction, tag).value_or(APInt()).getZExtValue();
}

void addDepth(Instruction &instruction, const char *tag, const Loop &loop) {
    APInt depths(PCF_MAX_LOOP_DEPTH, depthsIn(instruction, tag));
    depths.setBit(loop.getLoopDepth() - 1);
    setTag(instruction, tag, depths);
}

const DILocation *Diagnostics::visibleLocation(const DILocation *location) const {
    const auto isInLibrary = [&](const Source &source) {
        return source.text.empty() && source.name == location->getFilename();
    };
    while (location && location->getInlinedAt() &&
           (location->getLine() == 0 || any_of(programSources, isInLibrary))) {
        location = location->getInlinedAt();
    }
    return location && location->getLine() != 0 ? location : nullptr;
}

Refusal &Diagnostics::refuse(const Instruction &place, const Twine &message) {
    Remark error{{}, 0, 0, message.str()};
    if (const DILocation *location = visibleLocation(place.getDebugLoc())) {
        error.source = location->getFilename();
        error.line = location->getLine();
        error.column = location->getColumn();
    } else if (const DISubprogram *function = place.getFunction()->getSubprogram()) {
        error.source = function->getFilename();
        error.line = function->getLine();
    }
    // One line of C is often many instructions with the same fault.
    for (Refusal &earlier : collected) {
        if (earlier.error.source == error.source && earlier.error.line == error.line &&
            earlier.error.message == error.message) {
            earlier.notes.clear();
            return earlier;
        }
    }
    return collected.emplace_back(Refusal{std::move(error), {}});
}

Refusal &Diagnostics::refuse(const Twine &message) {
    return collected.emplace_back(Refusal{{{}, 0, 0, message.str()}, {}});
}

} // namespace pcf
