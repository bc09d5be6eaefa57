#include "tools/values/CsvRow.h"

#include <array>

namespace pcf {

std::string_view trim(std::string_view text) {
    static constexpr std::array<std::string_view, 6> spaces = {" ",      "\t",     "\u00a0",
                                                               "\u202f", "\u200b", "\ufeff"};
    const auto isVisible = [](char byte) { return byte > ' ' && byte <= '~'; };
    size_t before = 0;
    while (text.size() != before &&
           !(text.empty() || (isVisible(text.front()) && isVisible(text.back())))) {
        before = text.size();
        for (const std::string_view space : spaces) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

void CsvRow::clear() {
    cells.clear();
    ends.clear();
    filled = 0;
    hasStrayQuote = false;
    problem = nullptr;
}

void CsvRow::add(std::string_view cell, bool isQuoted) {
    if (!isQuoted) cell = trim(cell);
    cells += cell;
    ends.push_back(static_cast<uint32_t>(cells.size()));
    if (!cell.empty()) filled = ends.size();
    isLastQuoted = isQuoted;
}

std::string_view CsvRow::operator[](size_t index) const {
    if (index >= ends.size()) return "";
    const size_t first = index == 0 ? 0 : ends[index - 1];
    return std::string_view(cells).substr(first, ends[index] - first);
}

} // namespace pcf
