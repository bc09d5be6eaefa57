// `#pragma omp parallel for` in the IR. The frontend leaves the loop as it was written, between
// calls that all take its number, which is greater than that of any loop within it:
//
//     __pcf_shared(address, name, private bytes)    for each outer local that the loop names
//     __pcf_reduction(address, bytes, Combiner, bits, an element's bytes, is signed, shape,
//                     name)
//     __pcf_parallel(the `if` clause)
//     ... __pcf_partial(k) ...                      where reduction k is to be done
//     for (; test; step) if (__pcf_is_own()) body
//     if (__pcf_is_first()) ...                     for the shares that worker 0 runs
//     __pcf_parallel_end()
//
// Every share runs all of the loop's control, and only its own bodies. So the loop's bounds and
// exits mean what they do without the pragma, whatever its form and even if they are secret.
#pragma once

#include "passes/Pipeline.h"

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <map>
#include <vector>

namespace llvm {
class CallInst;
class Function;
class Instruction;
} // namespace llvm

namespace pcf {

enum class Combiner : uint8_t { Add, Multiply, And, Or, Xor, Both, Either, Least, Greatest };
enum class ReducedShape : uint8_t { Scalar, Array, Section };

struct ReductionKind {
    Combiner combiner = Combiner::Add;
    unsigned bits = 0, elementBytes = 0;
    bool isSigned = false;
    ReducedShape shape = ReducedShape::Scalar;

    [[nodiscard]] bool isLogical() const {
        return combiner == Combiner::Both || combiner == Combiner::Either;
    }
};

// The calls of one loop. Clang leaves out those that nothing can reach.
struct MarkedLoop {
    llvm::CallInst *begin = nullptr, *end = nullptr;
    llvm::SmallVector<llvm::CallInst *> shared, reductions, partials, turns, firsts;
};

[[nodiscard]] std::map<uint64_t, MarkedLoop> markedLoopsOf(llvm::Function &function);
[[nodiscard]] uint64_t constantArgument(const llvm::Instruction &call, unsigned position);

// Of a call of __pcf_reduction.
[[nodiscard]] ReductionKind kindOf(const llvm::CallInst &call);

// " at FILE:LINE", or nothing.
[[nodiscard]] std::string placeText(const llvm::Instruction &instruction);

// On a choice between a variable and a share's own object of the same size.
inline constexpr const char *standInTag = "pcf.stand_in";

// How the text given to __pcf_undivided starts, if it is about a loop.
inline constexpr const char *undividedBecause = "this loop is not divided among workers, because ";

// A share, or the function that forks. They must stay functions until pack-contexts has run.
void markDividing(llvm::Function &function);
[[nodiscard]] bool isDividing(const llvm::Function &function);

// One for each directive that stays with one worker, in order.
[[nodiscard]] std::vector<Remark> remarksOnDirectives(const llvm::Module &module);

} // namespace pcf
