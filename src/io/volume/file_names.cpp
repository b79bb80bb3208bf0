#include "io/volume/file_names.h"

#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "core/names.h"
#include "io/opened_files.h"
#include "io/volume/header_text.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view digits = "0123456789";
constexpr std::int64_t most_numbered_files = 1'000'000;

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// A name with one "%d" or "%03d" in it. Never handed to printf, as it comes from a file.
struct NamePattern {
  std::string_view before, after;
  int width = 0;
  bool zeros = false;

  static std::optional<NamePattern> in(std::string_view text) {
    const std::size_t percent = text.rfind('%');
    if (percent == std::string_view::npos) return std::nullopt;
    const std::size_t letter = text.find_first_not_of(".0123456789", percent + 1);
    if (letter == std::string_view::npos || (text[letter] != 'd' && text[letter] != 'i'))
      return std::nullopt;
    std::string_view width = text.substr(percent + 1, letter - percent - 1);
    const bool zeros = width.starts_with('0') || width.starts_with('.');
    if (width.starts_with('.')) width.remove_prefix(1);
    return NamePattern{text.substr(0, percent), text.substr(letter + 1),
                       number_in<std::uint8_t>(width).value_or(0), zeros};
  }

  [[nodiscard]] std::string with(std::int64_t number) const {
    return zeros ? fmt::format("{}{:0{}}{}", before, number, width, after)
                 : fmt::format("{}{:{}}{}", before, number, width, after);
  }
};

/// Moves the whole numbers at the end of `text` into the result.
std::vector<std::int64_t> take_trailing_numbers(std::string_view& text) {
  std::vector<std::int64_t> numbers;
  for (std::size_t blank = 0; (blank = text.find_last_of(" \t")) != std::string_view::npos;) {
    const auto number = number_in<std::int32_t>(text.substr(blank + 1));
    if (!number) break;
    numbers.insert(numbers.begin(), *number);
    text = trimmed(text.substr(0, blank));
  }
  return numbers;
}

/// Removes a run of digits, without its leading zeros, or one other character.
std::string_view take_token(std::string_view& text) {
  const std::size_t length =
      std::clamp<std::size_t>(text.find_first_not_of(digits), 1, text.size());
  std::string_view token = text.substr(0, length);
  text.remove_prefix(length);
  while (token.size() > 1 && token.front() == '0') token.remove_prefix(1);
  return token;
}

void list_files(const fs::path& folder, int depth, std::vector<std::string>& files) {
  remember_listed(folder);
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().filename().native().starts_with('.')) continue;
    std::error_code ignored;
    if (entry->is_regular_file(ignored))
      files.push_back(entry->path());
    else if (depth > 0 && entry->is_directory(ignored))
      list_files(entry->path(), depth - 1, files);
  }
  if (error) fail("cannot list {}: {}", folder.native(), error.message());
}

}  // namespace

bool has_extension(std::string_view path, std::string_view extension) {
  return lower_case(path).ends_with(extension);
}

std::optional<std::string> file_with_extension(const std::string& stem,
                                               std::string_view extension) {
  std::string path = stem + std::string(extension);
  if (is_present(path)) return path;
  for (std::size_t at = stem.size(); at < path.size(); ++at)
    path[at] = static_cast<char>(std::toupper(path[at]));
  if (is_present(path)) return path;
  return std::nullopt;
}

std::string file_beside(const std::string& header, std::string_view name) {
  const fs::path folder = fs::path(header).parent_path();
  if (is_present(folder / name)) return folder / name;
  std::string from_windows(name);
  std::ranges::replace(from_windows, '\\', '/');
  return folder / from_windows;
}

std::vector<std::string> numbered_files(const std::string& header, std::string_view text,
                                        std::int64_t default_count) {
  if (is_present(file_beside(header, text))) return {};
  std::string_view name = text;
  const std::vector<std::int64_t> numbers = take_trailing_numbers(name);
  const auto pattern = NamePattern::in(name);
  if (!pattern) return {};

  const std::int64_t first = numbers.empty() ? 1 : numbers[0];
  const std::int64_t step = numbers.size() > 2 ? numbers[2] : 1;
  const std::int64_t count = numbers.size() < 2 ? default_count
                             : step == 0        ? 0
                                                : (numbers[1] - first) / step + 1;
  if (count < 1 || count > most_numbered_files)
    fail("{}: {} must name between 1 and {} files", header, excerpt(text), most_numbered_files);

  std::vector<std::string> files;
  for (std::int64_t index = 0; index < count; ++index) {
    files.push_back(file_beside(header, pattern->with(first + index * step)));
    if (!is_present(files.back())) fail("{} names {}, which is missing", header, files.back());
  }
  return files;
}

bool naturally_before(std::string_view a, std::string_view b) {
  const bool on_a_tie = a < b;
  while (!a.empty() && !b.empty()) {
    const std::string_view left = take_token(a);
    const std::string_view right = take_token(b);
    const bool numbers = digits.find(left[0]) != std::string_view::npos &&
                         digits.find(right[0]) != std::string_view::npos;
    if (numbers && left.size() != right.size()) return left.size() < right.size();
    if (left != right) return left < right;
  }
  return a.empty() == b.empty() ? on_a_tie : a.empty();
}

std::vector<std::string> files_in(const std::string& folder, int depth) {
  std::vector<std::string> files;
  list_files(folder, depth, files);
  std::ranges::sort(files, naturally_before);
  return files;
}

}  // namespace weft
