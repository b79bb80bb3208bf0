#include "io/foam/scopes.h"

namespace weft::foam {
namespace {

/// Names may hold dots themselves, as alpha.water does.
const Entry* descend(const Entry& dictionary, std::string_view path, char separator,
                     Patterns patterns) {
  const auto child = [&](std::string_view name) {
    const Entry* exact = dictionary.find(name);
    return exact || patterns == Patterns::ignore ? exact
                                                 : dictionary.find_pattern(std::string(name));
  };
  if (const Entry* entry = dictionary.find(path)) return entry;
  for (auto at = path.find(separator); at != path.npos; at = path.find(separator, at + 1))
    if (const Entry* inner = child(path.substr(0, at)); inner && inner->is_dictionary)
      return descend(*inner, path.substr(at + 1), separator, patterns);
  return child(path);
}

}  // namespace

const Entry* look_up(std::span<Entry* const> scopes, std::string_view name, Patterns patterns) {
  if (name.empty()) return nullptr;
  const char separator = name.find('/') != name.npos ? '/' : '.';
  if (std::string_view(":/!^").find(name[0]) != name.npos)
    return descend(*scopes.front(), name.substr(1), separator, patterns);
  if (name[0] != '.') {
    for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope)
      if (const Entry* entry = descend(**scope, name, separator, patterns)) return entry;
    return nullptr;
  }
  name.remove_prefix(name.starts_with("./") ? 2 : separator == '.');
  const std::string_view up = separator == '/' ? "../" : ".";
  for (; name.starts_with(up) && scopes.size() > 1; name.remove_prefix(up.size()))
    scopes = scopes.first(scopes.size() - 1);
  return descend(*scopes.back(), name, separator, patterns);
}

}  // namespace weft::foam
