#include "io/foam/token.h"

#include "core/error.h"

namespace weft::foam {
namespace {

/// Passes everything up to and including `end`, and returns what came before it.
std::string_view pass_through(Scanner& in, std::string_view end) {
  const std::string_view text = in.rest();
  const std::size_t size = text.find(end);
  if (size == text.npos) in.fail(fmt::format("the file is cut short: no '{}' follows this", end));
  in.skip(size + end.size());
  return text.substr(0, size);
}

/// Passes `{ ... }` without looking at what it holds, and returns that.
std::string_view pass_braces(Scanner& in) {
  const std::string_view text = in.rest();
  for (std::size_t at = 0, depth = 0; at < text.size(); ++at) {
    depth += text[at] == '{';
    if (text[at] == '}' && --depth == 0) return in.skip(at + 1), text.substr(1, at - 1);
  }
  in.fail("the file is cut short: this '{' is never closed");
}

/// The name after a '$'.
std::string_view macro_name(Scanner& in) {
  in.skip(1);
  return in.rest().starts_with('{') ? pass_braces(in) : in.word();
}

}  // namespace

Token plain_token(Scanner& in) {
  const int next = in.peek();
  Token token{.place = in};
  if (next == Scanner::end_of_text) in.fail_expecting("the rest of an entry");
  if (next == '"') {
    token.kind = Token::quoted;
    token.text = in.quoted();
  } else if (next == '$') {
    token.text = '$';
    token.text += macro_name(in);
  } else if (next == '[') {  // units, such as [kg/(m s)]
    token.kind = Token::quoted;
    token.text = pass_through(in, "]");
  } else if (in.rest().starts_with("#{")) {
    token.kind = Token::quoted;
    token.text = pass_through(in, "#}");
  } else if (std::string_view("(){}];").find(static_cast<char>(next)) != std::string_view::npos) {
    token.kind = Token::mark;
    token.text = static_cast<char>(next);
    in.skip(1);
  } else {
    token.text = in.word();
  }
  return token;
}

std::vector<Token> pass_argument(Scanner& in) {
  std::vector<Token> tokens{plain_token(in)};
  // Only that kind is counted: in an expression, the other may be hidden in words.
  const std::string opener = tokens[0].is("{") ? "{" : "(", closer = opener == "{" ? "}" : ")";
  for (int depth = tokens[0].is(opener); depth > 0;) {
    const Token& token = tokens.emplace_back(plain_token(in));
    depth += token.is(opener) - token.is(closer);
  }
  return tokens;
}

std::string pass_branch(Scanner& in) {
  for (int depth = 0;;) {
    const Token token = plain_token(in);
    if (depth == 0 && (token.is("#else") || token.is("#elif") || token.is("#endif")))
      return token.text;
    depth += (token.is("#if") || token.is("#ifeq") || token.is("#ifEq")) - token.is("#endif");
  }
}

void pass_entry(Scanner& in) {
  plain_token(in);
  for (bool ended = false; !ended;) {
    ended = in.peek() == '{' || in.peek() == ';';
    pass_argument(in);
  }
}

}  // namespace weft::foam
