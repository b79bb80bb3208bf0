#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "comm/failure.h"
#include "comm/segment.h"
#include "composite/pixels/deep_jobs.h"
#include "composite/pixels/form.h"
#include "composite/rank_order.h"

namespace weft::composite {

/// Where a rank's pixels lie on their way through a frame.
enum class Holding {
  image,     ///< As the caller gave them.
  partial,   ///< Merged with some other ranks'.
  finished,  ///< Merged with all, on the way to their owner.
  result,    ///< With their owner.
};

/// Both throw a UsageError outside the compositor's limits.
void check_size(Extent size);
void check_pixel_bytes(std::int64_t bytes);

/// A frame and this rank's image, checked, and copied but for the pixels.
struct Request {
  /// Nothing when ranks only compare their options, or this one refuses.
  std::variant<std::monostate, PartialImage, DeepImage> image;
  std::optional<Failure> refusal;
  Frame frame;  ///< Without its spans.
  RankOrder order;
  std::vector<Tile> tiles;  ///< Also for a root. Empty for a distributed frame.
  std::vector<std::byte> blank_block;
  Rect area;  ///< What the image covers. Empty if the rank has none.
  int gpu = no_gpu;

  /// Throws a UsageError if they make no sense.
  void set(const Frame& given, const PartialImage& mine, int rank, int ranks);
  void set(const Frame& given, const DeepImage& mine, int rank, int ranks);
  void clear();

  [[nodiscard]] Form form(Holding holding) const;
  [[nodiscard]] FragmentLists fragment_lists() const;
  /// The rectangle around the tiles of `rank`, or of all ranks. A distributed frame is all wanted.
  [[nodiscard]] Rect wanted(std::optional<int> rank = {}) const;

 private:
  void set_frame(const Frame& given, Memory memory, int rank, int ranks);
  void set_tiles(const Frame& given, int ranks);
  void set_custom(const CustomOperator& custom);
  void set_area(const std::optional<Rect>& given);
  void check_output(const OutputImage& into, int rank) const;
  template <class Data>
  void check_array(const char* name, const PixelArray<Data>& array, Rect covered, int bytes) const;
};

/// An array as the caller describes it, from its top row and with all strides set.
template <class Data>
[[nodiscard]] PixelArray<std::byte> from_top(const PixelArray<Data>& array, const Rect& area,
                                             int pixel_bytes, bool bottom_up) {
  auto* first = static_cast<std::byte*>(const_cast<void*>(static_cast<const void*>(array.data)));
  if (!first) return {};
  const std::ptrdiff_t pixel = array.pixel_stride != 0 ? array.pixel_stride : pixel_bytes;
  const std::ptrdiff_t row = array.row_stride != 0 ? array.row_stride : pixel * area.width();
  if (!bottom_up) return {first, row, pixel};
  return {first + (area.height() - 1) * row, -row, pixel};
}

}  // namespace weft::composite
