#pragma once

// What a Compositor is asked to do with the ranks' images.

#include <cstddef>
#include <optional>
#include <span>

#include "weft/image.h"

namespace weft {

enum class Operator {
  /// The smallest depth wins; on a tie, the rank that comes first in the order. NaN and depths of 1
  /// or more are empty. Where all are, the colour is zero and the depth 1. Exact for any schedule.
  nearest,
  /// Premultiplied blending from front to back; a pixel that is all zero is empty. Partial results
  /// keep 16 bits a channel at least.
  over,
  /// The largest value of each channel. Empty is zero; for floats, NaN or minus infinity, which is
  /// also the result where all are empty. Exact for any schedule.
  maximum,
  /// Blends the fragments of DeepImages by depth, into premultiplied colour of the frame's format.
  deep,
  /// Frame::custom, on the host.
  custom,
};

/// A caller's own way to merge its own pixels. It must be associative, and need not commute.
struct CustomOperator {
  /// A pixel that leaves any other as it is. It gives the size of a pixel, up to 1024 bytes.
  std::span<const std::byte> empty;
  /// Merges `count` pixels. `result` may be `front` or `back`. Several threads may call it at once.
  void (*merge)(void* context, const void* front, const void* back, void* result,
                std::size_t count) = nullptr;
  void* context = nullptr;
};

/// Makes an operator of a function `Pixel(const Pixel& front, const Pixel& back)`. It borrows
/// `empty` until a frame has been started with it, and `merge` until that frame is finished.
template <class Pixel, class Merge>
[[nodiscard]] CustomOperator custom_operator(const Pixel& empty, Merge& merge) {
  return {std::as_bytes(std::span(&empty, 1)),
          [](void* context, const void* front, const void* back, void* result, std::size_t count) {
            for (std::size_t i = 0; i < count; ++i)
              static_cast<Pixel*>(result)[i] = (*static_cast<Merge*>(context))(
                  static_cast<const Pixel*>(front)[i], static_cast<const Pixel*>(back)[i]);
          },
          const_cast<void*>(static_cast<const void*>(&merge))};
}
template <class Pixel, class Merge>
CustomOperator custom_operator(const Pixel&& empty, Merge& merge) = delete;

/// An order from front to back that is worked out where it is needed, for so many ranks that a list
/// of them takes too long. `context` is borrowed until the frame is finished.
struct OrderRule {
  int (*rank_at)(const void* context, int place) = nullptr;
  int (*place_of)(const void* context, int rank) = nullptr;
  const void* context = nullptr;
};

/// A part of a display wall. Tiles may overlap or leave gaps, and a rank may own several.
struct Tile {
  Rect area;
  int owner = 0;
};

enum class Destination {
  root,         ///< Frame::root gets the whole frame.
  distributed,  ///< Ranks keep the bands they finish. Together these cover the frame once.
  tiles,        ///< The owners of Frame::tiles get those.
};

/// The same on all ranks, but for `into` and the addresses in `custom` and `order_rule`.
struct Frame {
  Extent size;
  Operator merge = Operator::nearest;
  PixelFormat format = PixelFormat::rgba8;  ///< Ignored with a custom operator.
  std::span<const int> order;               ///< All ranks from front to back; if empty, by rank.
  CustomOperator custom;
  bool keep_depth = false;  ///< The result has depths too. For `nearest` only.

  Destination destination = Destination::root;
  int root = 0;
  std::span<const Tile> tiles;
  /// Where this rank wants its pieces, in its image's Memory. It must cover all that the rank can
  /// own, and must not overlap its image, unless it is that very image, pixel for pixel. Without it
  /// they lie in the compositor's memory, which is faster, since the node's other ranks can write
  /// there.
  std::optional<OutputImage> into;

  OrderRule order_rule;  ///< In place of `order`.
};

}  // namespace weft
