#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/foam/file.h"

namespace weft::foam {

/// How lists of numbers are stored. Everything else is text in either format.
struct Format {
  bool binary = false;
  bool swapped = false;  ///< The byte order is not the host's.
  int label_bytes = 0;   ///< 0 where no `arch` says; the length of a list then tells.
  int scalar_bytes = 0;
};

inline bool is_digit(int c) { return c >= '0' && c <= '9'; }

/// A place in a file, which it keeps open. Blanks and comments are passed before each token.
class Scanner {
 public:
  static constexpr int end_of_text = -1;

  Scanner() = default;
  explicit Scanner(std::shared_ptr<const File> file);

  Format format;

  [[nodiscard]] const File& file() const { return *file_; }
  [[nodiscard]] std::uint64_t offset() const { return at_; }
  [[nodiscard]] std::string_view rest() const { return file_->bytes().substr(at_, end_ - at_); }
  /// From here to the same end, but starting at `offset`.
  [[nodiscard]] Scanner at(std::uint64_t offset) const;
  /// Passes `size` bytes as they are, and returns a scanner that ends with them.
  Scanner take(std::uint64_t size);
  void skip(std::size_t bytes) { at_ += bytes; }

  /// The first byte of the next token.
  int peek();
  bool accept(char mark);
  void expect(char mark);
  /// A name or a number. A name may hold balanced brackets, as in div(phi,U).
  std::string_view word();
  /// What lies between the quotes.
  std::string_view quoted();
  /// A whole number below `limit`.
  std::uint64_t label(std::uint64_t limit);
  /// Small enough to be multiplied by a size.
  std::uint64_t count() { return label(std::uint64_t{1} << 48); }
  double real();

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_expecting(std::string_view what) const;
  /// Of a label that was found here.
  [[noreturn]] void fail_beyond(std::int64_t label, std::uint64_t limit) const;

 private:
  [[nodiscard]] std::string_view word_ahead();

  std::shared_ptr<const File> file_;
  std::uint64_t at_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace weft::foam
