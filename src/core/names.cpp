#include "core/names.h"

#include <fmt/format.h>
#include <fnmatch.h>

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
  std::vector<std::pair<std::size_t, std::size_t>> nearest;
  for (std::size_t i = 0; i < known.size(); ++i)
    nearest.emplace_back(edit_distance(typed, lower_case(known[i])), i);
  std::ranges::sort(nearest);
  const auto name_at = [&](std::size_t place) -> const auto& {
    return known[nearest[place].second];
  };
  constexpr std::size_t most_listed = 40;
  if (known.size() > most_listed)
    return fmt::format("\n  Did you mean '{}', '{}' or '{}'? There are {} to choose from.",
                       name_at(0), name_at(1), name_at(2), known.size());
  return fmt::format("\n  Did you mean '{}'? The choices are: {}.", name_at(0),
                     fmt::join(known, ", "));
}

bool matches(const std::string& pattern, const std::string& name) {
  return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return lower;
}

}  // namespace weft
