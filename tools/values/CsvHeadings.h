// What a table's headings and titles look like.
#pragma once

#include "tools/values/CsvRow.h"

namespace pcf {

// "Unit Price" and "unit_price" both give "unitprice".
SecretText simplify(std::string_view name);

// "prices" for "price", and "price" for "prices".
std::string singularOrPlural(const std::string &name);

// Whether a cell by itself is surely the heading of the input's numbers: "value", or the input's
// name with a unit. Any other word could stand for a number that is missing.
bool headsNumbers(std::string_view cell, const std::string &name);

// Whether it starts with "# ", as NumPy writes a heading.
bool isComment(const CsvRow &row);

// Whether a row above several columns of numbers is words, and not values that are all mistyped or
// missing: two different names, or one name alone.
bool readsAsHeadings(const CsvRow &row);

// Whether the first column has no heading, as pandas and R write a row index.
bool headsIndex(const CsvRow &row);

// Whether the cells from `firstCell` on are 0, 1, 2, ..., as pandas heads columns without names.
bool numbersColumns(const CsvRow &row, size_t firstCell);

// Whether the cells from `firstCell` on are like v[0], v[1], ... or Q1, Q2, ...
bool namesSeries(const CsvRow &row, size_t firstCell);

} // namespace pcf
