#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "data/value_type.h"
#include "io/input_file.h"
#include "io/volume/header_text.h"

namespace weft {

inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
inline bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Whether `word` is the lower-case `keyword`, in any letter case.
[[nodiscard]] bool is_keyword(std::string_view word, std::string_view keyword);

/// Hands back the memory behind a part of a mapped file, so that scanning it does not add up.
void release_pages(std::string_view mapped);

/// A place in a mapped text file, which must outlive it. Errors name the file and the line.
class TextCursor {
 public:
  /// At the start of the file, after any byte-order mark.
  explicit TextCursor(InputFile& file);

  /// A cursor over `part`, which lies in the same file.
  [[nodiscard]] TextCursor over(std::string_view part) const;
  /// Cuts the rest into pieces for threads, each ending just after a `separator`.
  [[nodiscard]] std::vector<TextCursor> pieces(std::string_view separator) const;

  [[nodiscard]] const std::string& path() const { return *path_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
  [[nodiscard]] std::uint64_t offset() const { return at_ - file_.data(); }

  /// Skips blanks and line ends, and says whether anything follows.
  bool more() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
    return at_ != end_;
  }
  /// The next run of non-blanks; empty at the end.
  std::string_view word() {
    more();
    const char* start = at_;
    while (at_ != end_ && !is_blank(*at_)) ++at_;
    return {start, at_};
  }
  /// The rest of this line. The cursor moves to the start of the next.
  std::string_view line();
  /// Passes `keyword` if it is the next word, and otherwise does not move.
  bool accept(std::string_view keyword);
  /// Passes `character` if the cursor is on it.
  bool accept(char character) { return at_ != end_ && *at_ == character && (++at_, true); }
  void expect(std::string_view keyword);
  /// Passes `count` items of binary data.
  std::string_view bytes(std::uint64_t count, std::uint64_t item_size);

  double real();
  /// It may end at a slash, as in the corners of OBJ.
  std::int64_t integer();
  /// A whole number of things, small enough to be multiplied by a size.
  std::uint64_t count();
  /// Stores the next `count` numbers at `out` as values of `type`.
  void values(ValueType type, std::size_t count, std::byte* out);

  [[noreturn]] void fail_here(const std::string& cause) const;
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  template <class T>
  T number();

  const std::string* path_;
  std::string_view file_;
  const char* at_;
  const char* end_;
};

}  // namespace weft
