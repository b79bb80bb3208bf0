#pragma once

// The container that all of VTK's XML formats share: elements, and arrays in any encoding.

#include <optional>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "io/vtk/stored_values.h"

namespace weft {

/// The `type` of the VTKFile element, found without reading further.
[[nodiscard]] std::string xml_vtk_kind(InputFile& file);

/// The elements of a file. Their text and the appended data stay in the file.
class XmlFile {
 public:
  explicit XmlFile(InputFile& file);

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  /// The element that the file's type names, such as ImageData.
  [[nodiscard]] pugi::xml_node data_set() const;

  /// The text of an attribute, in its place in the file. Empty if it is absent or blank.
  [[nodiscard]] std::optional<TextCursor> find(pugi::xml_node element, const char* attribute) const;
  /// The same, but it throws where that is empty.
  [[nodiscard]] TextCursor require(pugi::xml_node element, const char* attribute) const;

  /// Whether `element` is an array of numbers, rather than of strings or something else.
  [[nodiscard]] static bool holds_numbers(pugi::xml_node element);
  /// Throws unless the array has `tuples`, if those are given.
  [[nodiscard]] StoredValues array(pugi::xml_node element,
                                   std::optional<std::uint64_t> tuples) const;

  [[noreturn]] void fail_at(pugi::xml_node element, const std::string& cause) const;

 private:
  /// A tag, and the text up to the next.
  struct Markup {
    std::size_t outline_offset;
    std::string_view tag, text;
  };

  void read_encoding();
  [[nodiscard]] const Markup& markup_at(std::ptrdiff_t outline_offset) const;
  [[nodiscard]] std::string_view text_of(pugi::xml_node element) const;
  [[nodiscard]] StoredBytes binary_data_of(pugi::xml_node element) const;
  [[nodiscard]] std::vector<std::uint64_t> read_header(const StoredValues& values,
                                                       std::uint64_t words) const;
  [[nodiscard]] std::uint64_t locate_plain(StoredValues& values) const;
  [[nodiscard]] std::uint64_t locate_blocks(StoredValues& values) const;
  [[noreturn]] void fail_cut(const StoredValues& values) const;

  InputFile& file_;
  TextCursor text_;
  std::vector<Markup> markup_;
  std::string outline_;
  pugi::xml_document document_;
  pugi::xml_node root_;
  std::optional<StoredBytes> appended_;
  bool big_endian_ = false;
  std::size_t header_word_ = 4;
  Compression compression_ = Compression::none;
};

}  // namespace weft
