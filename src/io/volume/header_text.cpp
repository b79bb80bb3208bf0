#include "io/volume/header_text.h"

#include <algorithm>

#include "core/error.h"
#include "core/names.h"

namespace weft {
namespace {

constexpr std::size_t first_header_bytes = 16 << 10;
constexpr std::size_t most_header_bytes = 64 << 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string key_for(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '\t'; });
  return key;
}

template <class T>
std::optional<std::vector<T>> numbers_in(std::string_view text, std::size_t count) {
  std::vector<T> numbers;
  for (const std::string_view word : words_of(text)) {
    const auto number = number_in<T>(word);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  if (numbers.size() < count) return std::nullopt;
  return numbers;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks{" \t\r\n\0", 5};
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, at);
    words.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return words;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

HeaderLines::HeaderLines(const std::string& path)
    : file_(path), text_(file_.head(first_header_bytes)) {
  if (text_.empty()) fail("{} is empty", path);
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF"))
    fail("{} is UTF-16 text\n  Save it as UTF-8.", path);
  if (text_.starts_with(byte_order_mark)) offset_ = byte_order_mark.size();
  const std::size_t end = text_.find_first_of("\r\n");
  if (end != std::string::npos && text_[end] == '\r' && text_[end + 1] != '\n') line_end_ = '\r';
}

std::optional<std::string_view> HeaderLines::next() {
  if (offset_ >= file_.size()) return std::nullopt;
  std::size_t end = text_.find(line_end_, offset_);
  while (end == std::string::npos && text_.size() < file_.size()) {
    if (text_.size() >= most_header_bytes)
      fail("{}: the header does not end within {} MiB", file_.path(), most_header_bytes >> 20);
    text_ = file_.head(text_.size() * 4);
    end = text_.find(line_end_, offset_);
  }
  const std::string_view line = std::string_view(text_).substr(offset_, end - offset_);
  offset_ = end == std::string::npos ? text_.size() : end + 1;
  return trimmed(line);
}

std::vector<std::string> HeaderLines::rest() {
  std::vector<std::string> lines;
  while (const auto line = next())
    if (!line->empty()) lines.emplace_back(*line);
  return lines;
}

bool HeaderFields::same_name(std::string_view a, std::string_view b) {
  return key_for(a) == key_for(b);
}

void HeaderFields::add(std::string_view name, std::string_view value) {
  values_[key_for(name)] = trimmed(value);
}

bool HeaderFields::has(std::string_view name) const { return values_.contains(key_for(name)); }

const std::string& HeaderFields::text(std::string_view name) const {
  const auto found = values_.find(key_for(name));
  if (found == values_.end()) fail("{}: the header has no '{}'", path_, name);
  return found->second;
}

std::vector<double> HeaderFields::numbers(std::string_view name, std::size_t count) const {
  std::string value = text(name);
  // Where blanks already part all the numbers, a comma can only be a decimal one.
  if (words_of(value).size() == count) std::ranges::replace(value, ',', '.');
  auto numbers = numbers_in<double>(value, count);
  if (!numbers) reject(name, count == 1 ? "a number" : fmt::format("{} numbers", count));
  return std::move(*numbers);
}

std::vector<std::int64_t> HeaderFields::sizes(std::string_view name, std::size_t count) const {
  auto sizes = numbers_in<std::int64_t>(text(name), count);
  if (!sizes || sizes->size() != count || std::ranges::min(*sizes) < 1)
    reject(name,
           count == 1 ? "a whole number above 0" : fmt::format("{} whole numbers above 0", count));
  return std::move(*sizes);
}

std::int64_t HeaderFields::integer_or(std::string_view name, std::int64_t absent) const {
  if (!has(name)) return absent;
  const auto number = number_in<std::int64_t>(text(name));
  if (!number) reject(name, "a whole number");
  return *number;
}

void HeaderFields::reject(std::string_view name, std::string_view expected) const {
  fail("{}: '{}' is {}, but must be {}", path_, name, excerpt(text(name)), expected);
}

}  // namespace weft
