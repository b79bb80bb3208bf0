#include "core/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace weft {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter != b[j - 1]);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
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
