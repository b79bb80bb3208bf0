#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "io/volume/stored_array.h"

namespace weft {

/// Reads a stored array's bytes by their position in it, whatever its pieces and encoding. Going
/// back in encoded data starts it again. For one thread at a time.
class ArrayCursor {
 public:
  ArrayCursor(const StoredArray& array, std::int64_t piece_bytes)
      : array_(array), piece_bytes_(piece_bytes) {}

  void read(std::int64_t position, std::span<std::byte> out);

  /// Decodes the rest of the open piece, which verifies its length and checksum. Moving on to
  /// another piece does the same.
  void verify();

 private:
  void read_piece(std::int64_t position, std::span<std::byte> out);
  void decode(std::span<std::byte> out);
  void discard_up_to(std::int64_t position);

  const StoredArray& array_;
  std::int64_t piece_bytes_;
  const ArrayPiece* piece_ = nullptr;
  std::unique_ptr<InputFile> file_;
  std::unique_ptr<Decoder> decoder_;
  std::int64_t decoded_ = 0;
  std::vector<std::byte> discarded_;
};

}  // namespace weft
