#pragma once

#include <fast_float/fast_float.h>

#include <bit>
#include <cstdint>
#include <cstring>

#include "core/buffer.h"
#include "io/foam/list.h"

namespace weft::foam {

/// Reads lists as solvers write them, with a Scanner's functions. At anything else, be it a comment
/// or a fault, it throws Unusual, and a Scanner takes over.
class QuickText {
 public:
  struct Unusual {};

  /// Copies a part of `file` to `scratch`, so that zeros can end it.
  QuickText(const File& file, std::uint64_t offset, std::size_t size, Buffer<char>& scratch) {
    if (scratch.size() < size + padding) scratch = Buffer<char>(size + size / 8 + padding);
    file.copy(offset, size, scratch.data());
    std::memset(scratch.data() + size, 0, padding);
    at_ = scratch.data();
    end_ = at_ + size;
  }

  bool accept(char mark) {
    skip_blanks();
    return *at_ == mark && (++at_, true);
  }

  void expect(char mark) {
    if (!accept(mark)) throw Unusual();
  }

  std::uint64_t label(std::uint64_t limit) {
    skip_blanks();
    std::uint64_t value = up_to_eight_digits();
    for (; is_digit(*at_) && value < limit; ++at_) value = value * 10 + (*at_ - '0');
    if (value >= limit) throw Unusual();
    return value;
  }

  double real() {
    skip_blanks();
    double value = 0;
    const auto [stop, error] = fast_float::from_chars(at_, end_, value);
    if (error != std::errc() || *stop > ')') throw Unusual();
    at_ = stop;
    return value;
  }

  void expect_end() {
    skip_blanks();
    if (at_ != end_) throw Unusual();
  }

  [[noreturn]] static void fail(std::string_view) { throw Unusual(); }

 private:
  static constexpr std::size_t padding = 8;

  void skip_blanks() {
    while (*at_ == ' ' || *at_ == '\n' || *at_ == '\r' || *at_ == '\t') ++at_;
  }

  /// All at once in a 64-bit word: a branch on each digit would often be mispredicted.
  std::uint64_t up_to_eight_digits() {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t each = 0x0101010101010101;
    std::uint64_t word = 0;
    std::memcpy(&word, at_, sizeof word);
    word ^= '0' * each;
    const int digits = std::countr_zero(((word + 0x76 * each) | word) & 0x80 * each) / 8;
    if (digits == 0) throw Unusual();
    at_ += digits;
    word <<= 64 - 8 * digits;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    return (word * 10000 + (word >> 32)) & 0xFFFFFFFF;
  }

  const char* at_;
  const char* end_;
};

/// Runs `parse(reader)` on a chunk of text: quickly, and only if that fails with care.
template <class Parse>
void parse_chunk(const List& list, std::size_t chunk, Buffer<char>& scratch, const Parse& parse) {
  const std::uint64_t begin = list.chunks[chunk].offset, end = list.chunks[chunk + 1].offset;
  try {
    QuickText quick(list.place.file(), begin, end - begin, scratch);
    parse(quick);
    quick.expect_end();
  } catch (const QuickText::Unusual&) {
    Scanner careful = list.place.at(begin);
    parse(careful);
    if (careful.offset() < end && (careful.peek(), careful.offset() < end))
      careful.fail_expecting("an item of the list");
  }
}

}  // namespace weft::foam
