#pragma once

#include <cstddef>
#include <memory>

#include "core/device.h"
#include "image/packed_rows.h"

namespace weft {

/// Lossless coding of packed rows. All arrays lie where `device` can use them, start on a multiple
/// of 64 bytes and are followed by `buffer_padding`. Any device decodes what any other has coded.
class RowCodec {
 public:
  explicit RowCodec(Device device);
  ~RowCodec();

  /// Whether pixels of this shape can be coded at all.
  [[nodiscard]] static bool takes(const PixelShape& pixel);

  /// Makes room for rows of this shape that take `packed_bytes` or fewer, so that neither encode()
  /// nor decode() allocates.
  void reserve(const PackedShape& shape, std::size_t packed_bytes);

  /// `packed_bytes` counts the directory and all rows, and is the room in `coded`. Returns the
  /// length of the code, or 0 if it would not be shorter. Rows that look like noise are not coded.
  [[nodiscard]] std::size_t encode(const PackedShape& shape, const std::byte* packed,
                                   std::size_t packed_bytes, std::byte* coded);

  /// Restores the same masks and drawn pixels, in `packed_bytes` as given to encode() or fewer.
  /// A pixel that its depth makes empty may come back as any other such pixel.
  /// The code is trusted: it must be what encode() made for this shape.
  void decode(const PackedShape& shape, const std::byte* coded, std::size_t coded_bytes,
              std::byte* packed);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
