#include "base/error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <numeric>
#include <utility>
#include <vector>

namespace isolume {
namespace {

std::string prefix(const Location& where) {
    if (where.line == 0)
        return where.file;
    return fmt::format("{}:{}:{}", where.file, where.line, std::max(where.column, 1));
}

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::ranges::iota(row, 0);
    for (const unsigned char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j - 1]));
            const size_t best = std::min({diagonal + (same ? 0 : 1), row[j] + 1, row[j - 1] + 1});
            diagonal = std::exchange(row[j], best);
        }
    }
    return row.back();
}

} // namespace

Error::Error(const Location& where, const std::string& message)
    : std::runtime_error(prefix(where) + ": " + message) {}

void broken_invariant(std::string_view what, std::source_location where) {
    fmt::print(stderr, "isolume: internal error at {}:{}: {}\n", where.file_name(), where.line(), what);
    std::abort();
}

const std::string& nearest_name(std::string_view word, std::span<const std::string> candidates) {
    return *std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
        // "color" is nearer to "base_color" than to any short name a few edits away.
        const bool part = word.size() > 2 && candidate.contains(word);
        return part ? 3 : 2 * edit_distance(word, candidate);
    });
}

} // namespace isolume
