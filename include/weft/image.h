#pragma once

// The images that a Compositor takes and gives. All of them borrow their pixels.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "weft/picture.h"
#include "weft/rect.h"

namespace weft {

/// 65535 is 1.
struct Rgba16 {
  std::uint16_t r, g, b, a;
  bool operator==(const Rgba16&) const = default;
};

enum class PixelFormat {
  rgba8,
  rgba16,
  rgba32f,  ///< Four floats.
  float32   ///< One float, such as a field's value. Not for blending.
};

[[nodiscard]] constexpr int pixel_bytes(PixelFormat format) {
  return format == PixelFormat::rgba32f ? 16 : format == PixelFormat::rgba16 ? 8 : 4;
}

/// `gpu` is the calling thread's current CUDA device.
enum class Memory { host, gpu };

/// One array of an image. Strides are in bytes and may be negative; 0 means "without gaps".
/// Pixels are aligned to a channel on the host, and to 4 bytes on the GPU.
template <class Data>
struct PixelArray {
  Data* data = nullptr;  ///< The first pixel of the first row.
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t pixel_stride = 0;  ///< Gaps between pixels cost a copy.
};

/// One rank's share of a frame. Without `color.data` the rank has drawn nothing.
struct PartialImage {
  PixelArray<const void> color;
  PixelArray<const float> depth;  ///< For Operator::nearest only.
  /// The pixels outside count as empty and are never read. If not given, it is searched for,
  /// unless a sample of the rows shows that it covers a good part of the image.
  std::optional<Rect> drawn;
  std::optional<Rect> area;  ///< The part of the frame that the arrays cover, if not all of it.
  bool bottom_up = false;    ///< The first row is the bottom one, as in OpenGL.
  Memory memory = Memory::host;
};

/// A piece of a translucent surface, or a stretch of a ray through a volume.
///
/// A pixel's fragments are blended by `depth`; ties go by `first`, then by Frame::order. On the
/// way, a fragment whose `next` is the `first` of the one behind it is folded with that one, so no
/// fragment of any rank may lie between the two: where one does, leave `next` at -1.
struct Fragment {
  float depth;              ///< Of its front. Smaller is nearer. NaN is empty.
  Rgba16 color;             ///< Premultiplied.
  std::int32_t first = -1;  ///< The number of its first sample along the ray; -1 for a surface.
  std::int32_t next = -1;   ///< The number of the sample that continues it, or -1.
};

/// One rank's fragments. Without `starts` the rank has drawn nothing.
struct DeepImage {
  /// Pixel `i` of `area`, row by row, has the fragments from `starts[i]` up to `starts[i + 1]`, in
  /// any order; sorted is fastest.
  std::span<const std::uint32_t> starts;
  std::span<const Fragment> fragments;
  std::optional<Rect> area;  ///< The part of the frame that `starts` covers, if not all of it.
  bool bottom_up = false;
  Memory memory = Memory::host;
};

/// Pixels to write to, or that have been written. There are no gaps between a row's pixels.
struct OutputImage {
  PixelArray<void> color;
  PixelArray<float> depth;
  Rect area;  ///< The part of the frame that the arrays cover.
  bool bottom_up = false;
};

/// A rectangle that holds all pixels which a box can cover, for PartialImage::drawn.
/// `box` is the lowest and highest x, then y, then z. `clip_from_world` is projection times
/// model-view, column by column, in OpenGL's conventions. The box may reach behind the camera.
[[nodiscard]] Rect project_box(const std::array<double, 6>& box,
                               const std::array<double, 16>& clip_from_world, Extent frame);

}  // namespace weft
