#pragma once

// The text of volume headers: lines, words, numbers and `name: value` fields.

#include <charconv>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.h"

namespace weft {

[[nodiscard]] std::string_view trimmed(std::string_view text);

/// The runs of `text` between any of `separators`.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view text,
                                                     std::string_view separators = " \t");

/// A file's text in quotes, short and printable enough for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

/// Empty unless all of `word` is a number that fits T.
template <class T>
[[nodiscard]] std::optional<T> number_in(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

/// Reads the text at the start of a file whose rest may be binary.
class HeaderLines {
 public:
  explicit HeaderLines(const std::string& path);

  /// Trimmed, and valid until the next call. Empty at the end of the file.
  [[nodiscard]] std::optional<std::string_view> next();
  /// All further lines that are not blank.
  [[nodiscard]] std::vector<std::string> rest();
  /// Of the first byte after the last line returned.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

 private:
  InputFile file_;
  std::string text_;
  std::size_t offset_ = 0;
  char line_end_ = '\n';
};

/// A header's fields. Letter case and blanks in their names do not matter.
class HeaderFields {
 public:
  explicit HeaderFields(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] static bool same_name(std::string_view a, std::string_view b);

  [[nodiscard]] const std::string& path() const { return path_; }
  void add(std::string_view name, std::string_view value);
  [[nodiscard]] bool has(std::string_view name) const;

  // These throw if the field is missing or holds something else.
  [[nodiscard]] const std::string& text(std::string_view name) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view name, std::size_t count) const;
  [[nodiscard]] std::vector<std::int64_t> sizes(std::string_view name, std::size_t count) const;

  [[nodiscard]] std::int64_t integer_or(std::string_view name, std::int64_t absent) const;

  [[noreturn]] void reject(std::string_view name, std::string_view expected) const;

 private:
  std::string path_;
  std::map<std::string, std::string> values_;
};

}  // namespace weft
