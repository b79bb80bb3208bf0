#include "io/foam/pattern.h"

#include <memory>
#include <regex>

namespace weft::foam {

std::function<bool(const std::string&)> pattern_of(std::string key) {
  // std::regex recurses on both the expression and the name.
  constexpr std::size_t longest = 2000;
  if (key.size() > longest || key.find_first_of(".*+?|()[]{}\\^$") == key.npos) return {};
  auto flags = std::regex::ECMAScript | std::regex::nosubs;
#ifdef __GLIBCXX__
  flags |= std::regex_constants::__polynomial;  // never backtracks
#endif
  if (key.starts_with("(?i)")) {
    key.erase(0, 4);
    flags |= std::regex::icase;
  }
  try {
    return [pattern = std::make_shared<const std::regex>(key, flags)](const std::string& name) {
      return name.size() <= longest && std::regex_match(name, *pattern);
    };
  } catch (const std::regex_error&) {
    return {};
  }
}

}  // namespace weft::foam
