// Whether a stored value is an element's old value, combined by a reduction's operator with others
// that do not depend on it.
#pragma once

#include "passes/Parallel.h"
#include "passes/StraightCopy.h"

#include <llvm/ADT/SetVector.h>

namespace pcf {

// The loads of a reduction's variable, and all that is computed from them.
using RunningValues = llvm::SetVector<const llvm::Value *>;

// The loads that `stored` depends on must all be of one element, which has not changed since.
[[nodiscard]] bool isUpdate(const llvm::Value *stored, const ReductionKind &kind,
                            const RunningValues &running, StraightCopy &copy);

// Whether a condition that holds for the whole of the variable must also hold for a share's part. A
// share then runs all that the plain loop would, and meets all its faults.
[[nodiscard]] bool holdsInEveryPart(const llvm::Value *condition, const ReductionKind &kind,
                                    const RunningValues &running, StraightCopy &copy);

} // namespace pcf
