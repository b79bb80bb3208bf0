#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/foam/list.h"

namespace weft::foam {

struct Token {
  /// `unknown` stands for code or an undefined macro, which is a fault only if its value is used.
  enum Kind { word, quoted, mark, list, unknown } kind = word;
  std::string text;  ///< For `unknown`, the reason.
  Scanner place;
  std::shared_ptr<const List> items;  ///< For `list`.

  [[nodiscard]] bool is(std::string_view word_or_mark) const {
    return (kind == word || kind == mark) && text == word_or_mark;
  }
};

/// The next token as it stands. Macros and directives are words that start with '$' or '#'.
Token plain_token(Scanner& in);

/// Passes one token, or all that a bracket encloses.
std::vector<Token> pass_argument(Scanner& in);

/// Passes a key and its value or dictionary.
void pass_entry(Scanner& in);

/// Passes a branch that is not taken, and returns the directive that ends it.
std::string pass_branch(Scanner& in);

}  // namespace weft::foam
