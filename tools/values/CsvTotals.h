// Recognises a row of totals, by its label or by its numbers.
#pragma once

#include "tools/values/CsvRow.h"

namespace pcf {

class CsvTotals {
public:
    explicit CsvTotals(size_t columnCount) : columns(columnCount) {}

    // Takes one number of the current row, with a decimal point and no separators.
    void addNumber(size_t column, std::string_view text);

    // Ends the current row. Returns whether it is totals, whatever may follow it.
    bool endRow(const CsvRow &row);

    // Whether the row that ended last would be totals if no other followed.
    [[nodiscard]] bool endsInTotals() const { return isTotalsIfLast; }

private:
    struct Column {
        double sum = 0;
        double largest = 0;
        uint64_t positives = 0;
        bool hasNegatives = false;
    };

    // What the current row's numbers are to those above them.
    struct Evidence {
        size_t numbers = 0;
        size_t sums = 0;
        size_t strikingSums = 0; // which data would seldom give by chance
        size_t means = 0;
    };

    SecretVector<Column> columns;
    Evidence evidence;
    uint64_t rowsAbove = 0;
    bool allStartFilled = true;
    bool allStartWithDigit = true;
    bool isTotalsIfLast = false;
};

} // namespace pcf
