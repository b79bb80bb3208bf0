#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// A file open for reading. Errors name it.
class InputFile {
 public:
  explicit InputFile(std::string path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Fills all of `out` or throws. Several threads may read at once.
  void read(std::uint64_t offset, std::span<std::byte> out) const;
  /// The first `bytes`, or fewer if the file is shorter.
  [[nodiscard]] std::string head(std::size_t bytes) const;
  /// The whole file, mapped until this object goes. What is touched counts as memory in use.
  [[nodiscard]] std::string_view map();

 private:
  std::string path_;
  int descriptor_;
  std::uint64_t size_ = 0;
  void* mapping_ = nullptr;
};

}  // namespace weft
