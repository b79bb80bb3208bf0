#pragma once

#include <cstdint>
#include <span>

#include "io/input_file.h"

namespace weft {

/// A stretch of a file that holds bytes, as they are or in base64.
struct StoredBytes {
  std::uint64_t begin = 0;  ///< In the file, like `end`.
  std::uint64_t end = 0;
  bool base64 = false;
  std::uint64_t skipped = 0;  ///< Decoded bytes before the first one that counts.

  [[nodiscard]] std::uint64_t size() const;
  /// The range must lie within size(). Several threads may read at once.
  void read(const InputFile& file, std::uint64_t position, std::span<std::byte> out) const;
  /// What follows a header of `bytes`, which writers may or may not have encoded on its own.
  [[nodiscard]] StoredBytes after(const InputFile& file, std::uint64_t bytes) const;
};

}  // namespace weft
