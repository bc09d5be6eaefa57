// What the passes agree on beyond LLVM's own IR: the calls that stand for opcodes, the metadata
// that carries results to the emitter, and how a program is refused.
//
// The IR has no undefined behaviour here. Where LLVM would give poison, the bytecode faults or
// wraps, so a pass may use only those of LLVM's utilities that assume nothing from it.
#pragma once

#include "passes/Pipeline.h"

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <optional>

namespace llvm {
class Loop;
class LoopInfo;
} // namespace llvm

namespace pcf {

// Calls to functions that are declared, but have no body.
enum class Primitive : uint8_t {
    None,
    // From the frontend
    Assert,        // (condition)
    SourceBound,   // (count, the loop's line, the loop's column)
    RevealBytes,   // (address, constant size)
    Random,        // (address, size)
    Malloc,        // (size)
    Free,          // (address)
    Realloc,       // (address, size)
    Extent,        // (address)
    Span,          // (address, length)
    Room,          // (address)
    Most,          // (value)
    Check,         // (condition, the fault's text)
    Member,        // (address, size, whether its struct is larger)
    Row,           // (address, size)
    Enclosing,     // (address, the size of the struct's longest member, the struct's size)
    Subscript,     // (address, subscript, stride, the array's size, whether it may be the end)
    RequirePublic, // (value, the problem's text, the mend's text)
    Circuit,       // (any integers): see callCircuit
    Print,         // (format, ...)
    Format,        // (address, size, format, va_list)
    Hosted,        // (): whether a PCF_AT_* function is running
    Sort,          // as their opcodes
    Shuffle,
    Match,
    Undivided,
    InOrder, // (a directive's text): no loop that reaches this is divided
    Shared,  // these seven mark a loop: see Parallel.h
    Reduction,
    Parallel,
    Partial,
    IsOwn,
    IsFirst,
    ParallelEnd,
    // From the passes
    Reveal,         // (value)
    ExtraArguments, // () in a variadic function: the address of its unnamed arguments
    Loop,           // (last line, last column) in a loop's header, located at its first
    Bound,          // (count, the result of Loop); the loop's depth once blocks are ordered
    Unwind,         // (count, 0), located as its loop's Loop is; then (count, the loop's depth)
    Enter,          // (depth)
    Index,          // (address, subscript, stride, count), as the opcode
    Element, // (address, subscript, stride, the array's size, 1 if it may be the end), likewise
    Opaque,  // (value): the same, but LLVM can assume nothing of it
    Tracing, // ()
    BodyEnd, // (): keeps the end of a share's iteration a block of its own, until pack-contexts
    Workers, // as their opcodes
    Fork,
    Gather,
    Reduced,
    Join,
    Iteration,
    Variable,
    Private,
};

[[nodiscard]] Primitive primitiveOf(const llvm::Value *value);

// Adds a call that shares the location of `before`.
llvm::CallInst *callPrimitive(Primitive primitive, llvm::ArrayRef<llvm::Value *> arguments,
                              llvm::Instruction *before);

// Adds a call of one of the signature's circuits, as the opcode.
llvm::CallInst *callCircuit(uint32_t circuit, llvm::ArrayRef<llvm::Value *> inputs,
                            unsigned outputBits, llvm::Instruction *before);
[[nodiscard]] uint32_t circuitOf(const llvm::CallInst &call);

// Whether the value is a pointer into the same object as its first operand.
[[nodiscard]] bool isStep(const llvm::Value *value);

// The pointer that a chain of steps starts from.
[[nodiscard]] const llvm::Value *baseOf(const llvm::Value *address);

// How far a step goes, if that is constant.
[[nodiscard]] std::optional<llvm::APInt> constantDistance(const llvm::Instruction &step);

// The function with a body that `value` calls directly, or null. Null for a hosted one too, so that
// no pass moves work or facts into it or out of it: see Hosting.h.
[[nodiscard]] llvm::Function *definedCallee(const llvm::Value *value);

// Whether something other than a direct call in this module may call the function.
[[nodiscard]] bool hasUnknownCallers(const llvm::Function &function);

void deleteUncalledFunctions(llvm::Module &module);

// Whether the loop has a pcf_bound.
[[nodiscard]] bool isBounded(const llvm::Loop &loop);

// The module flag that holds the count of --unwind.
inline constexpr const char *unwindFlag = "pcf.unwind";

// The Unwind calls that belong to the loop whose Loop call is `marker`.
[[nodiscard]] std::vector<llvm::CallInst *>
unwindsOf(const llvm::Loop &loop, const llvm::LoopInfo &loops, const llvm::Instruction &marker);

// The bits that a value of this type takes in the bytecode: 0 if there is no such value.
[[nodiscard]] unsigned widthOf(llvm::Type *type, const llvm::DataLayout &layout);
[[nodiscard]] unsigned widthOf(const llvm::Value *value, const llvm::Instruction &user);

// The divisor, shift count or loaded address for which the instruction may fault, or null.
[[nodiscard]] llvm::Value *checkedOperand(const llvm::Instruction &instruction);

// Whether the instruction does nothing but give a result or fault.
[[nodiscard]] bool onlyComputes(const llvm::Instruction &instruction);

// The instruction's result for these operands, or null if it would fault or is not a plain number.
[[nodiscard]] llvm::Constant *foldConstants(llvm::Instruction &instruction,
                                            llvm::ArrayRef<llvm::Constant *> operands);

// The replacement may be null if the instruction is unused.
void replaceAndErase(llvm::Instruction &instruction, llvm::Value *replacement);

// Numbers that a pass leaves on an instruction for a later one, or for the emitter.
inline constexpr const char *demandTag = "pcf.demand"; // the result's bits that matter
inline constexpr const char *helperTag = "pcf.helper"; // a helper's branch that now leaves a loop
// Sets of loops, with a bit for each depth.
inline constexpr const char *testsTag = "pcf.tests";   // those that a branch may end
inline constexpr const char *guardsTag = "pcf.guards"; // those whose tests it leads to
inline constexpr const char *exitsTag = "pcf.exits";   // any others that it leaves
inline constexpr const char *repeatTag =
    "pcf.repeat"; // the depth of the loop that a branch repeats

void setTag(llvm::Instruction &instruction, const char *tag, const llvm::APInt &value);
[[nodiscard]] std::optional<llvm::APInt> tagOf(const llvm::Instruction &instruction,
                                               const char *tag);

// For the tags that hold a set of loops.
[[nodiscard]] uint32_t depthsIn(const llvm::Instruction &instruction, const char *tag);
void addDepth(llvm::Instruction &instruction, const char *tag, const llvm::Loop &loop);

// The flags of pcf/program.h, which the emitter gives to the instruction's opcode.
inline constexpr const char *flagsTag = "pcf.flags";
[[nodiscard]] inline uint32_t flagsOf(const llvm::Instruction &instruction) {
    return tagOf(instruction, flagsTag).value_or(llvm::APInt()).getZExtValue();
}
inline void addFlag(llvm::Instruction &instruction, uint32_t flag) {
    setTag(instruction, flagsTag, llvm::APInt(32, flagsOf(instruction) | flag));
}

class Secrecy;

// Collects refusals, and places them in the user's source.
class Diagnostics {
public:
    Diagnostics(const Signature &signature, const std::vector<Source> &sources)
        : programSignature(signature), programSources(sources) {}

    // The nearest of a location and its inlined callers that is not in the C library.
    [[nodiscard]] const llvm::DILocation *visibleLocation(const llvm::DILocation *location) const;

    // Each returns the new refusal, which is valid until the next.
    Refusal &refuse(const llvm::Instruction &place, const llvm::Twine &message);
    Refusal &refuse(const llvm::Twine &message);

    [[nodiscard]] const Signature &signature() const { return programSignature; }
    [[nodiscard]] const std::vector<Source> &sources() const { return programSources; }
    [[nodiscard]] const std::vector<Refusal> &refusals() const { return collected; }

    // For the next pass, if this one has left it true. Taking it gives null if none was left.
    void leaveSecrecy(std::shared_ptr<const Secrecy> analysis) { secrecy = std::move(analysis); }
    [[nodiscard]] std::shared_ptr<const Secrecy> takeSecrecy() { return std::move(secrecy); }

private:
    const Signature &programSignature;
    const std::vector<Source> &programSources;
    std::vector<Refusal> collected;
    std::shared_ptr<const Secrecy> secrecy;
};

} // namespace pcf
