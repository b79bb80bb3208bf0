#include "core/names.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft {
namespace {

/// Swapping two neighbours counts as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i)
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& least = edits[i][j] = std::max(i, j);
      if (i == 0 || j == 0) continue;
      least = std::min(
          {edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]), edits[i - 1][j] + 1, edits[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        least = std::min(least, edits[i - 2][j - 2] + 1);
    }
  return edits.back().back();
}

}  // namespace

std::string suggest(std::string_view name, const std::vector<std::string>& known) {
  if (known.empty()) return "\n  There are none.";
  if (known.size() == 1) return fmt::format("\n  The only one is '{}'.", known[0]);
  const std::string typed = lower_case(name.substr(0, 100));
  const auto nearest = std::ranges::min_element(
      known, {}, [&](const std::string& other) { return edit_distance(typed, lower_case(other)); });
  return fmt::format("\n  Did you mean '{}'? The choices are: {}.", *nearest,
                     fmt::join(known, ", "));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return lower;
}

}  // namespace weft
