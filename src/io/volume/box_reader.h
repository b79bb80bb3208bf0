#pragma once

#include <memory>

#include "io/volume/array_cursor.h"

namespace weft {

/// Copies boxes out of a stored array: on threads where its parts can be reached directly, else in
/// one pass from the front.
class BoxReader {
 public:
  BoxReader(StoredArray array, std::int64_t piece_bytes)
      : array_(std::move(array)), piece_bytes_(piece_bytes) {}
  BoxReader(const BoxReader&) = delete;
  BoxReader& operator=(const BoxReader&) = delete;

  /// A checksum covers a whole stream, so the first box with the grid's last point reads on to the
  /// end; some rank has that box. The others stop where their data does.
  void read(std::int64_t time, const Box& box, std::span<std::byte> out, const Progress& progress);

 private:
  StoredArray array_;
  std::int64_t piece_bytes_;
  std::unique_ptr<ArrayCursor> resume_;  // so that successive time steps decode a stream once
  bool verified_ = false;
};

}  // namespace weft
