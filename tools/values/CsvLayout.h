// Finds a table's delimiter, its columns and the line where its values start. It is not told how
// many rows there should be, so a wrong reading cannot pass because it happens to fit.
#pragma once

#include "tools/values/CsvColumns.h"
#include "tools/values/CsvRecords.h"

namespace pcf {

struct CsvLayout {
    // The header, or else the first row of values. It sets the delimiter and the width.
    CsvRow model;
    bool hasHeader = false;
    CsvPosition start;
    std::vector<CsvColumn> columns;
    bool isAcross = false; // one row, with a scalar element in each cell from the column's on
};

// Throws an Error if the top of the table has no reading, or more than one. `isList` says whether
// the input is an array of such elements, and not just one.
CsvLayout findLayout(CsvRecords &records, const std::string &name, const Slot &element,
                     bool isList);

} // namespace pcf
