#include "io/foam/scanner.h"

#include <fast_float/fast_float.h>

#include "core/error.h"
#include "io/mesh/text_cursor.h"

namespace weft::foam {

Scanner::Scanner(std::shared_ptr<const File> file)
    : file_(std::move(file)), end_(file_->bytes().size()) {
  if (rest().starts_with("\xEF\xBB\xBF")) at_ = 3;
}

Scanner Scanner::at(std::uint64_t offset) const {
  Scanner moved = *this;
  moved.at_ = offset;
  return moved;
}

Scanner Scanner::take(std::uint64_t size) {
  if (size > end_ - at_)
    fail(fmt::format("the file is cut short: {} more bytes are needed, but {} are left", size,
                     end_ - at_));
  Scanner part = *this;
  part.end_ = at_ += size;
  return part;
}

int Scanner::peek() {
  const char* const text = file_->bytes().data();
  while (at_ < end_) {
    if (is_blank(text[at_])) {
      ++at_;
    } else if (text[at_] == '/' && rest().starts_with("//")) {
      at_ += std::min(rest().find('\n'), rest().size());
    } else if (text[at_] == '/' && rest().starts_with("/*")) {
      const std::size_t length = rest().find("*/", 2);
      if (length == std::string_view::npos) fail("the file is cut short inside this comment");
      at_ += length + 2;
    } else {
      return static_cast<unsigned char>(text[at_]);
    }
  }
  return end_of_text;
}

bool Scanner::accept(char mark) { return peek() == mark && (++at_, true); }

void Scanner::expect(char mark) {
  if (!accept(mark)) fail_expecting(fmt::format("'{}'", mark));
}

std::string_view Scanner::word_ahead() {
  const int first = peek();
  const bool is_number = is_digit(first) || first == '-' || first == '+' || first == '.';
  const std::string_view text = rest();
  std::size_t size = 0;
  for (int depth = 0; size < text.size(); ++size) {
    const char c = text[size];
    if (static_cast<unsigned char>(c) <= ' ' || c == ';' || c == '{' || c == '}' || c == '"') break;
    if (c == '/' && (text.substr(size, 2) == "//" || text.substr(size, 2) == "/*")) break;
    if (c == '(' && (is_number || size == 0)) break;
    if ((c == ')' || c == '[' || c == ']') && depth == 0) break;
    depth += (c == '(') - (c == ')');
  }
  return text.substr(0, size);
}

std::string_view Scanner::word() {
  const std::string_view text = word_ahead();
  if (text.empty()) fail_expecting("a name");
  at_ += text.size();
  return text;
}

std::string_view Scanner::quoted() {
  expect('"');
  const std::string_view text = rest();
  for (std::size_t size = 0; size < text.size(); size += text[size] == '\\' ? 2 : 1)
    if (text[size] == '"') return at_ += size + 1, text.substr(0, size);
  fail("the file is cut short inside these quotes");
}

std::uint64_t Scanner::label(std::uint64_t limit) {
  const std::string_view text = word_ahead();
  const auto value = number_in<std::int64_t>(text);
  if (!value) fail_expecting("a whole number");
  if (static_cast<std::uint64_t>(*value) >= limit) fail_beyond(*value, limit);
  at_ += text.size();
  return *value;
}

double Scanner::real() {
  const std::string_view text = word_ahead();
  const char* const end = text.data() + text.size();
  double value = 0;
  // Values past the range become zero or infinite, which is what they should be.
  const auto [stop, error] =
      fast_float::from_chars(text.data() + text.starts_with('+'), end, value);
  if (error == std::errc::invalid_argument || stop != end) fail_expecting("a number");
  at_ += text.size();
  return value;
}

void Scanner::fail(std::string_view cause) const {
  weft::fail("{}: {}", file_->place_of(at_), cause);
}

void Scanner::fail_expecting(std::string_view what) const {
  Scanner ahead = *this;
  if (ahead.peek() == end_of_text)
    ahead.fail(fmt::format("the file is cut short where {} should follow", what));
  const std::size_t shown = std::max<std::size_t>(ahead.word_ahead().size(), 1);
  ahead.fail(
      fmt::format("expected {}, but found {}", what, excerpt(ahead.rest().substr(0, shown))));
}

void Scanner::fail_beyond(std::int64_t label, std::uint64_t limit) const {
  fail(fmt::format("expected a number from 0 to below {}, but found {}", limit, label));
}

}  // namespace weft::foam
