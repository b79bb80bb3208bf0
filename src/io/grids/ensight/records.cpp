#include "io/grids/ensight/records.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/error.h"
#include "core/names.h"
#include "io/mesh/text_cursor.h"

namespace weft::grids {
namespace {

constexpr std::size_t line_size = 80;

}  // namespace

Records::Records(const std::string& path, Encoding encoding)
    : file_(path), bytes_(file_.map()), encoding_(encoding) {
  if (bytes_.empty()) fail("{} is empty", path);
}

Encoding Records::encoding_of(const std::string& path) {
  const std::string head = lower_case(InputFile(path).head(line_size));
  if (head.starts_with("c binary")) return {Encoding::c_binary};
  if (head.find("fortran binary") != 4) return {};
  std::uint32_t length = 0;
  std::memcpy(&length, head.data(), 4);
  return {Encoding::fortran_binary, length > 0xFFFF};
}

void Records::choose_byte_order(std::uint64_t most) {
  if (encoding_.form != Encoding::c_binary) return;
  const Place start = at_;
  std::uint32_t value = 0;
  take(4, &value);
  at_ = start;
  encoding_.swapped = value > most;
}

void Records::go_to(Place place) {
  at_ = place;
  if (at_.offset <= bytes_.size()) return;
  at_.offset = bytes_.size();
  reject_end();
}

std::vector<Records::Place> Records::steps() const {
  constexpr std::string_view mark = "BEGIN TIME STEP";
  const std::uint64_t left = encoding_.form == Encoding::fortran_binary ? line_size : 0;
  std::vector<Place> places;
  for (std::size_t at = bytes_.find(mark); at != bytes_.npos; at = bytes_.find(mark, at + 1))
    places.push_back({at, left});
  return places;
}

void Records::reject(const std::string& cause) const {
  if (!is_text()) fail("{}, byte {}: {}", file_.path(), at_.offset, cause);
  // After a whole line, the fault lies in that line.
  const std::string_view before = bytes_.substr(0, at_.offset);
  fail("{}, line {}: {}", file_.path(), std::ranges::count(before, '\n') + !before.ends_with('\n'),
       cause);
}

void Records::reject_end() const {
  reject(fmt::format("the file is cut short after {} bytes", bytes_.size()));
}

std::uint32_t Records::marker() {
  if (bytes_.size() - at_.offset < 4) reject_end();
  std::uint32_t bits = 0;
  std::memcpy(&bits, &bytes_[at_.offset], 4);
  at_.offset += 4;
  // The parts of a record over 2 GB have negative lengths.
  return std::abs(
      std::int64_t{static_cast<int>(encoding_.swapped ? __builtin_bswap32(bits) : bits)});
}

bool Records::more() {
  if (is_text())
    while (at_.offset < bytes_.size() && is_blank(bytes_[at_.offset])) ++at_.offset;
  if (encoding_.form == Encoding::fortran_binary)
    while (at_.left == 0 && at_.offset < bytes_.size()) {
      at_.left = marker();
      if (at_.left + 4 > bytes_.size() - at_.offset) reject_end();
      if (at_.left == 0) marker();
    }
  return at_.offset < bytes_.size();
}

// Writers differ in how they split arrays into Fortran records, so the records' ends are ignored.
void Records::take(std::uint64_t size, void* out) {
  const bool in_records = encoding_.form == Encoding::fortran_binary;
  while (size > 0) {
    if (!more()) reject_end();
    const std::uint64_t step = in_records ? std::min(size, at_.left) : size;
    if (step > bytes_.size() - at_.offset) reject_end();
    if (out) {
      file_.read(at_.offset, {static_cast<std::byte*>(out), step});
      out = static_cast<std::byte*>(out) + step;
    }
    at_.offset += step;
    size -= step;
    if (in_records && (at_.left -= step) == 0) marker();
  }
}

std::string Records::line() {
  if (!is_text()) {
    char letters[line_size + 1]{};
    take(line_size, letters);
    return std::string(trimmed(letters));
  }
  if (at_.offset == bytes_.size()) reject_end();
  const std::string_view rest = bytes_.substr(at_.offset);
  const std::string_view text = rest.substr(0, rest.find('\n'));
  at_.offset += std::min(text.size() + 1, rest.size());
  return std::string(trimmed(text));
}

std::string Records::description() {
  if (is_text() && at_.offset > 0 && bytes_[at_.offset - 1] != '\n') line();
  return line();
}

std::string Records::keywords() {
  if (!more()) reject_end();
  return lower_case(line());
}

std::string Records::peek() {
  const Place start = at_;
  const std::string words = more() ? keywords() : "";
  // Taken for the end, zeros would hide all further parts.
  if (words.empty() && more())
    reject("expected a keyword, but found zeros or blanks, as after a crash");
  at_ = start;
  return words.starts_with("end time step") ? "" : words;
}

bool Records::accept(std::string_view word) {
  const Place start = at_;
  if (more() && keywords().starts_with(word)) return true;
  at_ = start;
  return false;
}

void Records::expect(std::string_view word) {
  if (const std::string found = keywords(); !found.starts_with(word))
    reject(fmt::format("expected {}, but found {}", excerpt(word), excerpt(found)));
}

// Numbers stand in columns, so a negative one may touch the one before.
template <class T>
T Records::text_number() {
  if (!more()) reject_end();
  const char *start = &bytes_[at_.offset], *end = bytes_.data() + bytes_.size();
  start += *start == '+';
  T value{};
  const auto [stop, failed] = [&] {
    if constexpr (std::is_integral_v<T>) {
      const auto result = std::from_chars(start, end, value);
      return std::pair(result.ptr, result.ec != std::errc());
    } else {
      const auto result = fast_float::from_chars(start, end, value);
      return std::pair(result.ptr, result.ec == std::errc::invalid_argument);
    }
  }();
  if (failed || (stop != end && !is_blank(*stop) && *stop != '-' && *stop != '+')) {
    const std::string_view rest = bytes_.substr(at_.offset++, line_size);
    reject(fmt::format("expected a {}number, but found {}", std::is_integral_v<T> ? "whole " : "",
                       excerpt(rest.substr(0, rest.find_first_of(" \r\n")))));
  }
  at_.offset = stop - bytes_.data();
  if (stop == end) check_last_column(std::is_integral_v<T> ? 10 : 12);
  return value;
}

// Without a line end, only its width tells whether the last number is whole.
void Records::check_last_column(std::size_t width) const {
  const std::size_t last = bytes_.rfind('\n');
  if (last == bytes_.npos || last == 0) return;
  const std::size_t before = last - bytes_.rfind('\n', last - 1) - 1 - (bytes_[last - 1] == '\r');
  const std::size_t length = bytes_.size() - last - 1;
  if ((before % width == 0 || bytes_[last + 1] == ' ') && length % width != 0 && length != before)
    reject_end();
}

void Records::check_room(std::uint64_t count) const {
  if (count > (bytes_.size() - at_.offset) / (is_text() ? 1 : 4))
    reject(
        fmt::format("the file is cut short or damaged: {} numbers should follow, but it ends "
                    "after {} bytes",
                    count, bytes_.size()));
}

template <class T>
Buffer<T> Records::read(std::uint64_t count) {
  check_room(count);
  Buffer<T> values(count);
  if (is_text()) {
    for (T& value : values.span()) value = text_number<T>();
    return values;
  }
  take(4 * count, values.data());
  if (encoding_.swapped)
    for (T& value : values.span())
      value = std::bit_cast<T>(__builtin_bswap32(std::bit_cast<std::uint32_t>(value)));
  return values;
}

template <class T>
void Records::skip(std::uint64_t count) {
  check_room(count);
  if (!is_text()) return take(4 * count, nullptr);
  while (count-- > 0) text_number<T>();
}

template Buffer<std::int32_t> Records::read(std::uint64_t);
template Buffer<float> Records::read(std::uint64_t);
template void Records::skip<std::int32_t>(std::uint64_t);
template void Records::skip<float>(std::uint64_t);

std::uint64_t Records::count() {
  const std::int32_t value = read<std::int32_t>(1)[0];
  if (value < 0) reject(fmt::format("{} is not a possible count", value));
  return value;
}

}  // namespace weft::grids
