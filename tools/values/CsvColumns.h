// Decides which column of a table holds which part of an element.
#pragma once

#include "tools/values/CsvRow.h"
#include "tools/values/Slot.h"

namespace pcf {

struct CsvColumn {
    size_t cell = 0;
    std::vector<uint32_t> route; // the children that lead from an element to the scalar or string
    bool isScalar = false;
    bool isFloat = false;
    bool isText = false;
};

struct CsvColumns {
    std::vector<CsvColumn> columns;
    std::string problem; // why the row does not serve; `columns` is then as far as it got
};

// Takes `header` as the names of the columns: "key", "position.x", "scores[0]". An element that is
// not a struct goes by `name`, or in one column by its singular or plural. Case, spaces and
// punctuation count only to tell two names apart.
CsvColumns matchHeader(const CsvRow &header, const std::string &name, const Slot &element);

// Takes `width` columns, from `firstCell` on, as the element's scalars and strings in order.
CsvColumns matchInOrder(size_t firstCell, size_t width, const std::string &name,
                        const Slot &element);

} // namespace pcf
