#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/input_file.h"

namespace weft::foam {

/// How much of a file is wanted.
enum class Extent { header, whole };

/// The bytes of a file of a case, inflated if its name ends in .gz.
class File {
 public:
  explicit File(std::string path, Extent extent = Extent::whole);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Otherwise it is mapped, and holds a file descriptor.
  [[nodiscard]] bool is_in_memory() const { return !input_; }
  /// For looking here and there. Bulk data goes through copy(), which leaves no pages mapped.
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  void copy(std::uint64_t offset, std::size_t size, void* out) const;
  /// Hands back the memory that looking at bytes() has taken.
  void release() const;

  /// The path with the line, or with the offset itself after binary data.
  [[nodiscard]] std::string place_of(std::uint64_t offset) const;

 private:
  void inflate(Extent extent);

  std::string path_;
  std::optional<InputFile> input_;
  std::unique_ptr<char, decltype(&std::free)> inflated_{nullptr, std::free};
  std::string text_;
  std::string_view bytes_;
};

}  // namespace weft::foam
