#include "io/mesh/text_cursor.h"

#include <fast_float/fast_float.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/error.h"

namespace weft {

bool is_keyword(std::string_view word, std::string_view keyword) {
  return word == keyword || std::ranges::equal(word, keyword, [](char found, char wanted) {
           return (found >= 'A' && found <= 'Z' ? found - 'A' + 'a' : found) == wanted;
         });
}

void release_pages(std::string_view mapped) {
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(mapped.data()) % getpagesize();
  madvise(const_cast<char*>(mapped.data() - lead), lead + mapped.size(), MADV_DONTNEED);
}

TextCursor::TextCursor(InputFile& file)
    : path_(&file.path()), file_(file.map()), at_(file_.data()), end_(at_ + file_.size()) {
  if (file_.empty()) fail("{} is empty", path());
  if (file_.starts_with("\xFF\xFE") || file_.starts_with("\xFE\xFF"))
    fail("{} is UTF-16 text\n  Save it as UTF-8.", path());
  if (file_.starts_with("\xEF\xBB\xBF")) at_ += 3;
}

TextCursor TextCursor::over(std::string_view part) const {
  TextCursor cursor = *this;
  cursor.at_ = part.data();
  cursor.end_ = part.data() + part.size();
  return cursor;
}

std::vector<TextCursor> TextCursor::pieces(std::string_view separator) const {
  constexpr std::size_t piece_bytes = 256 << 10;
  std::vector<TextCursor> cursors;
  for (std::string_view left = rest(); !left.empty();) {
    const std::size_t found = left.find(separator, piece_bytes);
    const std::size_t size = found == left.npos ? left.size() : found + separator.size();
    cursors.push_back(over(left.substr(0, size)));
    release_pages(left.substr(0, size));
    left.remove_prefix(size);
  }
  return cursors;
}

std::string_view TextCursor::line() {
  constexpr std::size_t longest_search = 256;
  const char* start = at_;
  // memchr() is quick. Its reach is short, since a file may lack either character.
  for (std::size_t found = longest_search; found == longest_search; at_ += found) {
    const std::string_view ahead = rest().substr(0, longest_search);
    const std::string_view before_feed = ahead.substr(0, ahead.find('\n'));
    found = before_feed.substr(0, before_feed.find('\r')).size();
  }
  const std::string_view text(start, at_);
  accept('\r');
  accept('\n');
  return text;
}

bool TextCursor::accept(std::string_view keyword) {
  const char* start = at_;
  more();
  const std::size_t size = keyword.size();
  const bool found =
      is_keyword(rest().substr(0, size), keyword) && (rest().size() == size || is_blank(at_[size]));
  at_ = found ? at_ + size : start;
  return found;
}

void TextCursor::expect(std::string_view keyword) {
  if (!accept(keyword)) fail_expecting(excerpt(keyword));
}

std::string_view TextCursor::bytes(std::uint64_t count, std::uint64_t item_size) {
  std::uint64_t size = 0;
  if (__builtin_mul_overflow(count, item_size, &size) || size > rest().size())
    fail("{} is cut short: it holds {} bytes, but at least {:.0f} are needed", path(), file_.size(),
         static_cast<double>(offset()) +
             static_cast<double>(count) * static_cast<double>(item_size));
  at_ += size;
  return {at_ - size, size};
}

template <class T>
T TextCursor::number() {
  more();
  const char* start = at_ != end_ && *at_ == '+' ? at_ + 1 : at_;
  const auto ends_word = [&](const char* stop) { return stop == end_ || is_blank(*stop); };
  T value{};
  if constexpr (std::is_integral_v<T>) {
    const auto [stop, error] = std::from_chars(start, end_, value);
    if (error == std::errc() && (ends_word(stop) || *stop == '/')) return at_ = stop, value;
    // Scripts often print whole numbers as 3.0 or 3.000e+00.
    TextCursor after = *this;
    const auto real = after.number<double>();
    const auto lowest = static_cast<double>(std::numeric_limits<T>::lowest());
    const auto beyond = static_cast<double>(std::numeric_limits<T>::max()) + 1;
    if (!(real >= lowest && real < beyond && real == std::floor(real)))
      fail_expecting(real != std::floor(real)
                         ? "a whole number"
                         : fmt::format("a number from {} to {}", +std::numeric_limits<T>::lowest(),
                                       +std::numeric_limits<T>::max()));
    at_ = after.at_;
    return static_cast<T>(real);
  } else {
    // Values past the type's range become zero or infinite, which is what they should be.
    const auto [stop, error] = fast_float::from_chars(start, end_, value);
    if (error == std::errc::invalid_argument || !ends_word(stop)) fail_expecting("a number");
    at_ = stop;
    return value;
  }
}

double TextCursor::real() { return number<double>(); }

std::int64_t TextCursor::integer() { return number<std::int64_t>(); }

std::uint64_t TextCursor::count() {
  const std::int64_t value = integer();
  if (value < 0 || value > std::int64_t{1} << 48)
    fail_here(fmt::format("{} is not a possible count", value));
  return value;
}

void TextCursor::values(ValueType type, std::size_t count, std::byte* out) {
  with_type(type, [&]<class T>(T) {
    for (std::size_t i = 0; i < count; ++i) {
      const T value = number<T>();
      std::memcpy(out + i * sizeof(T), &value, sizeof(T));
    }
  });
}

void TextCursor::fail_here(const std::string& cause) const {
  fail("{}, line {}: {}", path(), 1 + std::count(file_.data(), at_, '\n'), cause);
}

void TextCursor::fail_expecting(std::string_view what) const {
  TextCursor ahead = *this;
  const std::string_view found = ahead.word();
  if (!found.empty())
    ahead.fail_here(fmt::format("expected {}, but found {}", what, excerpt(found)));
  if (end_ == file_.data() + file_.size())
    fail("{} is cut short: it ends where {} should follow", path(), what);
  fail_here(fmt::format("expected {}, but there is no more", what));
}

}  // namespace weft
