#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/mesh_sharing.h"
#include "data/spot.h"
#include "render/view.h"

namespace weft {

/// Projects primitives to find the horizontal bands that they may cover. It errs on the safe side,
/// for any anti-aliasing sample and for the soundings below a band.
class BandSorter {
 public:
  /// `borders` tile the view's wanted rows. `radius` is that of lines and points, in pixels.
  BandSorter(const View& view, std::span<const int> borders, const Affine& to_world, double radius);

  /// For each band, in the host mesh's order.
  [[nodiscard]] std::vector<std::vector<PrimitiveRun>> sort(const Mesh& mesh) const;
  [[nodiscard]] std::vector<std::vector<Spot>> sort(std::span<const Spot> spots) const;

 private:
  /// The bands around a vertex, and a bit for each side of the view that it lies beyond.
  struct Reach {
    std::uint16_t first, last;
    std::uint8_t beyond;
  };

  [[nodiscard]] Reach reach_of(const Vec3f& position) const;

  const View& view_;
  Affine to_view_;
  Rect area_;
  double margin_;
  std::size_t bands_;
  std::vector<std::uint16_t> band_of_row_;  // from the top of the area
};

}  // namespace weft
