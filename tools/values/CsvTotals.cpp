// A sum alone is weak evidence, since 1, 2, 3 ends in one, and so is a word alone, since a film may
// be called Total Recall. It takes both, or a strong case of either in the last row.
#include "tools/values/CsvTotals.h"

#include "tools/values/Scalars.h"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace pcf {
namespace {

constexpr std::array<std::string_view, 13> sumWords = {
    "total", "totals", "subtotal", "grand",  "sum",     "summe", "gesamt",
    "somme", "suma",   "totale",   "totaal", "overall", "all"};
constexpr size_t sureSumWords = 11; // the rest also name things
constexpr std::array<std::string_view, 3> meanWords = {"average", "avg", "mean"};

struct Label {
    size_t words = 0;
    size_t sureWords = 0;
    bool saysSum = false;
    bool saysMean = false;
};

Label readLabel(std::string_view cell) {
    const auto isInWord = [](char byte) {
        return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || (byte & 0x80) != 0;
    };
    Label label;
    for (auto next = cell.begin();
         (next = std::find_if(next, cell.end(), isInWord)) != cell.end();) {
        const std::string_view word(next, std::find_if_not(next, cell.end(), isInWord));
        next += std::ssize(word);
        const auto isThis = [&](std::string_view known) { return isWord(word, known); };
        label.words++;
        if (std::ranges::any_of(std::span(sumWords).first(sureSumWords), isThis)) label.sureWords++;
        label.saysSum |= std::ranges::any_of(sumWords, isThis);
        label.saysMean |= std::ranges::any_of(meanWords, isThis);
    }
    return label;
}

} // namespace

void CsvTotals::addNumber(size_t column, std::string_view text) {
    double number = 0;
    if (text.starts_with('+')) text.remove_prefix(1);
    std::from_chars(text.data(), text.data() + text.size(), number);
    Column &above = columns[column];
    evidence.numbers++;
    if (number != 0 && rowsAbove != 0) {
        if (std::abs(number - above.sum) <= 1e-12 * std::abs(above.sum)) {
            evidence.sums++;
            if (above.positives >= 3 && !above.hasNegatives && number >= 10 &&
                number > above.largest)
                evidence.strikingSums++;
        }
        // A mean is often shown rounded.
        if (std::abs(number - (above.sum / static_cast<double>(rowsAbove))) <= 0.5)
            evidence.means++;
    }
    above.sum += number;
    above.largest = std::max(above.largest, number);
    above.positives += number > 0 ? 1 : 0;
    above.hasNegatives |= number < 0;
}

bool CsvTotals::endRow(const CsvRow &row) {
    const Evidence found = std::exchange(evidence, {});
    size_t first = 0;
    while (first < row.width() && row[first].empty()) first++;
    const Label label = readLabel(row[first]);
    const bool startsWithDigit = !row[0].empty() && row[0][0] >= '0' && row[0][0] <= '9';
    const bool startsOddly =
        row[0].empty() ? allStartFilled : allStartWithDigit && label.words != 0 && !startsWithDigit;

    isTotalsIfLast = rowsAbove != 0 &&
                     ((label.words != 0 && label.sureWords == label.words) ||
                      (rowsAbove >= 2 && found.sums != 0 && startsOddly) ||
                      (rowsAbove >= 2 && found.means != 0 && label.saysMean && label.words == 1) ||
                      (found.numbers != 0 && found.strikingSums == found.numbers));
    allStartFilled &= !row[0].empty();
    allStartWithDigit &= startsWithDigit;
    rowsAbove++;

    for (size_t i = 0; found.sums != 0 && i < row.width(); i++) {
        const Label cell = readLabel(row[i]);
        if (cell.sureWords != 0 && (rowsAbove > 2 || cell.sureWords == cell.words)) return true;
        isTotalsIfLast |= rowsAbove > 2 && cell.saysSum;
    }
    return false;
}

} // namespace pcf
