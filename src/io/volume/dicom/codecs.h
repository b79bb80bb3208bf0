#pragma once

// Decoders of one compressed frame. They throw an Error with the cause alone.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace weft::dicom {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const std::uint8_t>;

struct FrameShape {
  std::size_t columns = 0;
  std::size_t rows = 0;
  std::size_t samples = 1;
  std::size_t sample_bytes = 1;

  [[nodiscard]] std::size_t pixels() const { return columns * rows; }
  [[nodiscard]] std::size_t row_bytes() const { return columns * samples * sample_bytes; }
  [[nodiscard]] std::size_t bytes() const { return rows * row_bytes(); }
  bool operator==(const FrameShape&) const = default;
};

/// Room for a frame, with the samples of a pixel side by side.
struct Frame : FrameShape {
  std::byte* data = nullptr;

  /// Throws unless a stream of this shape fits.
  void expect(std::size_t their_columns, std::size_t their_rows, std::size_t their_samples,
              std::size_t their_bits) const;

  void put(std::size_t index, std::int32_t sample) const {
    if (sample_bytes == 2)
      std::memcpy(data + 2 * index, &sample, 2);
    else if (sample_bytes == 4)
      std::memcpy(data + 4 * index, &sample, 4);
    else
      data[index] = static_cast<std::byte>(sample);
  }
};

using Codec = void (*)(Bytes, const Frame&);

/// DCMTK's own decoder reads beyond damaged frames and fills in short ones.
void decode_run_lengths(Bytes stream, const Frame& frame);
/// Lossy or lossless. Colours stay in the space they were coded in.
void decode_jpeg(Bytes stream, const Frame& frame);
void decode_jpeg_ls(Bytes stream, const Frame& frame);
void decode_jpeg_2000(Bytes stream, const Frame& frame);

}  // namespace weft::dicom
