#include "frame/band_sorter.h"

#include <algorithm>

#include "core/parallel.h"

namespace weft {
namespace {

/// Jitter, the least width of a point, and the rasteriser's rounding.
constexpr double sorting_margin = 3;
/// See View::area().
constexpr int rows_of_soundings = 4;

}  // namespace

BandSorter::BandSorter(const View& view, std::span<const int> borders, const Affine& to_world,
                       double radius)
    : view_(view),
      to_view_(view.from_world() * to_world),
      area_(view.area()),
      margin_(sorting_margin + radius * view.pixel_scale),
      bands_(borders.size() - 1),
      band_of_row_(area_.height()) {
  for (int row = area_.top; row < area_.bottom; ++row)
    band_of_row_[row - area_.top] = static_cast<std::uint16_t>(
        std::ranges::upper_bound(borders, std::clamp(row, borders.front(), borders.back() - 1)) -
        borders.begin() - 1);
}

BandSorter::Reach BandSorter::reach_of(const Vec3f& position) const {
  constexpr std::uint8_t behind = 16;
  const Vec3 point = to_view_.point(vector_cast<double>(position));
  // A primitive that crosses the near plane may run off the screen anywhere. NaN comes here too.
  if (!(point.z > 1.001 * view_.near_z + (view_.orthographic ? 1e-5 : 0)))
    return {0, band_of_row_.back(), point.z > view_.near_z - 1e-5 ? std::uint8_t{0} : behind};
  const Vec3 at = view_.project(point);
  const auto band_at = [&](double row) {
    return band_of_row_[row > area_.top
                            ? static_cast<int>(std::min<double>(row, area_.bottom - 1)) - area_.top
                            : 0];
  };
  return {band_at(at.y - margin_ - rows_of_soundings), band_at(at.y + margin_),
          static_cast<std::uint8_t>(
              int{at.x + margin_ < area_.left} | int{at.x - margin_ > area_.right} << 1 |
              int{at.y + margin_ < area_.top} << 2 | int{at.y - margin_ > area_.bottom} << 3)};
}

std::vector<std::vector<PrimitiveRun>> BandSorter::sort(const Mesh& mesh) const {
  Buffer<Reach> reaches(mesh.positions.size());
  parallel_for(std::ssize(reaches), 16384, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) reaches[i] = reach_of(mesh.positions[i]);
  });

  std::vector<std::vector<PrimitiveRun>> runs(bands_);
  std::size_t primitive = 0;
  const auto add = [&](const Buffer<std::uint32_t>& indices, std::size_t corners) {
    for (std::size_t first = 0; first < indices.size(); first += corners, ++primitive) {
      Reach all = reaches[indices[first]];
      for (std::size_t corner = 1; corner < corners; ++corner) {
        const Reach& one = reaches[indices[first + corner]];
        all = {std::min(all.first, one.first), std::max(all.last, one.last),
               static_cast<std::uint8_t>(all.beyond & one.beyond)};
      }
      for (int band = all.first; all.beyond == 0 && band <= all.last; ++band)
        append_run(runs[band], {primitive, 1});
    }
  };
  add(mesh.triangles, 3);
  add(mesh.lines, 2);
  add(mesh.points, 1);
  return runs;
}

std::vector<std::vector<Spot>> BandSorter::sort(std::span<const Spot> spots) const {
  std::vector<std::vector<Spot>> lists(bands_);
  for (const Spot& spot : spots) {
    const Reach reach = reach_of(spot.position);
    for (int band = reach.first; reach.beyond == 0 && band <= reach.last; ++band)
      lists[band].push_back(spot);
  }
  return lists;
}

}  // namespace weft
