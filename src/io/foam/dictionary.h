#pragma once

// OpenFOAM's dictionaries, with #include and $macros expanded. Code is never run.

#include <functional>
#include <string>
#include <vector>

#include "io/foam/token.h"

namespace weft::foam {

/// A key with either tokens or entries of its own. A whole file is one too.
struct Entry {
  std::string key;
  std::function<bool(const std::string&)> matches;  ///< If the key is a pattern.
  Scanner place;
  bool is_dictionary = false;
  std::vector<Token> tokens;
  std::vector<Entry> entries;

  /// These are null if there is none. Of the patterns that match, the last counts.
  [[nodiscard]] const Entry* find(std::string_view name) const;
  [[nodiscard]] const Entry* find_pattern(const std::string& name) const;

  /// Throws if there is none.
  [[nodiscard]] const Entry& at(std::string_view name) const;
  /// The first token of that entry; empty if there is none.
  [[nodiscard]] std::string text_of(std::string_view name) const;
};

/// To the end of the file. `case_folder` is what $FOAM_CASE stands for in an #include.
[[nodiscard]] Entry read_dictionary(Scanner in, const std::string& case_folder);

/// Passes `{ ... }`.
[[nodiscard]] Entry read_braced(Scanner& in);

/// Reads `N ( name { ... } ... )`, as of patches and zones.
[[nodiscard]] Entry read_named_dictionaries(Scanner in, const std::string& case_folder);

/// What OpenFOAM's name of a type stands for, such as "vector" or "Vector". Null if unknown.
[[nodiscard]] const ItemType* item_type_named(std::string_view name);

}  // namespace weft::foam
