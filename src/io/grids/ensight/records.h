#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/buffer.h"
#include "io/input_file.h"

namespace weft::grids {

/// How the geometry and variable files of an EnSight case are written.
struct Encoding {
  enum Form { text, c_binary, fortran_binary };
  Form form = text;
  bool swapped = false;
};

/// The lines and numbers of such a file, in any encoding. Errors name the line or the offset.
class Records {
 public:
  struct Place {
    std::uint64_t offset = 0;
    std::uint64_t left = 0;  ///< Of a Fortran record.
  };

  Records(const std::string& path, Encoding encoding);
  /// A geometry file tells its form, and a Fortran one its byte order too.
  [[nodiscard]] static Encoding encoding_of(const std::string& path);

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  [[nodiscard]] Encoding encoding() const { return encoding_; }
  /// Takes the byte order in which the next integer is no larger than `most`.
  void choose_byte_order(std::uint64_t most);
  [[nodiscard]] std::uint64_t size() const { return bytes_.size(); }

  [[nodiscard]] Place place() const { return at_; }
  void go_to(Place place);
  [[nodiscard]] bool at_end() { return !more(); }
  /// Where each step starts, in a file that holds several.
  [[nodiscard]] std::vector<Place> steps() const;

  /// The next whole line, trimmed. It may be empty.
  std::string description();
  /// The next line that is not empty, in lower case.
  std::string keywords();
  /// The same without moving on; empty at the end of the file or of a step.
  [[nodiscard]] std::string peek();
  /// Passes the next line if it starts with `word`.
  bool accept(std::string_view word);
  void expect(std::string_view word);

  /// One integer that is not negative.
  std::uint64_t count();
  /// T is int32 or float. Memory is taken only if the file is long enough.
  template <class T>
  Buffer<T> read(std::uint64_t count);
  template <class T>
  void skip(std::uint64_t count);

  [[noreturn]] void reject(const std::string& cause) const;
  [[noreturn]] void reject_end() const;

 private:
  [[nodiscard]] bool is_text() const { return encoding_.form == Encoding::text; }
  bool more();
  std::string line();
  void check_last_column(std::size_t width) const;
  void check_room(std::uint64_t count) const;
  std::uint32_t marker();
  /// Passes binary data, and copies it unless `out` is null.
  void take(std::uint64_t size, void* out);
  template <class T>
  T text_number();

  InputFile file_;
  std::string_view bytes_;
  Encoding encoding_;
  Place at_;
};

}  // namespace weft::grids
