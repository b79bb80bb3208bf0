#include "extract/cells/samples.h"

#include <algorithm>
#include <numeric>

#include "extract/cells/index_set.h"
#include "extract/cells/sample_jobs.h"

namespace weft {
namespace {

constexpr std::int64_t faces_a_task = 8192;
constexpr std::int64_t rays_a_task = 128;

/// Finds the cells of this rank that hold some positions, given in the mesh's frame.
class Locator {
 public:
  Locator(Device device, const ChosenCells& cells, const std::vector<Vec3>& positions)
      : device_(device), picked_{view_of(cells)}, cells_(device, picked_.faces.cell_count) {
    const auto origins = to_buffer(positions, device);
    const Buffer<RayHits> hits = cast_rays(positions, origins);
    launch(device, PickCellsJob{hits.data(), cells_.bits()}, std::ssize(hits), rays_a_task);
    list_faces();
    Buffer<std::uint32_t> found(device, positions.size());
    launch(device, ConfirmCellsJob{picked_, origins.data(), hits.data(), found.data()},
           std::ssize(found), rays_a_task);
    found_ = found.to_vector();
  }

  /// Or no_index.
  [[nodiscard]] std::uint32_t cell_of(std::size_t position) const { return found_[position]; }

  /// The cells are among those found.
  [[nodiscard]] std::vector<double> values(const Field& field, const Buffer<Located>& at) const {
    auto values = zeroed<double>(device_, at.size() * field.info.components);
    launch(device_,
           SampleFieldJob{picked_, at.data(), field.as<float>(),
                          field.info.association == Association::point, field.info.components,
                          values.data()},
           std::ssize(at), rays_a_task);
    return values.to_vector();
  }

 private:
  [[nodiscard]] Buffer<RayHits> cast_rays(const std::vector<Vec3>& positions,
                                          const Buffer<Vec3>& origins) const {
    Bounds bounds;
    for (const Vec3& position : positions) bounds.include(position);
    // Many bins, because positions often lie in a few rows.
    const int side = std::min(1024, 1 + static_cast<int>(8 * std::sqrt(positions.size())));
    RayBins bins{.origins = origins.data(), .low = bounds.low, .high = bounds.high, .side = side};
    for (const int axis : {1, 2})
      bins.bins_a_unit[axis] = side / std::max(bounds.extent()[axis], sheet_tolerance);
    const auto bin_of = [&](const Vec3& p) {
      return bins.bin_along(2, p.z) * side + bins.bin_along(1, p.y);
    };
    std::vector<std::uint32_t> starts(side * side + 1);
    for (const Vec3& position : positions) ++starts[bin_of(position)];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint32_t> rays(positions.size());
    for (std::size_t ray = 0; ray < rays.size(); ++ray)
      rays[--starts[bin_of(positions[ray])]] = ray;

    const auto bin_starts = to_buffer(starts, device_);
    const auto bin_rays = to_buffer(rays, device_);
    bins.starts = bin_starts.data();
    bins.rays = bin_rays.data();
    auto hits = zeroed<RayHits>(device_, positions.size());
    launch(device_, CastRaysJob{picked_.faces, bins, hits.data()}, picked_.faces.count,
           faces_a_task);
    return hits;
  }

  void list_faces() {
    const std::size_t cells = cells_.close(device_);
    picked_.cells = cells_.bits();
    if (cells == 0) return;
    starts_ = zeroed<std::uint32_t>(device_, cells + 1);
    launch(device_, ListFacesJob{picked_, starts_.data()}, picked_.faces.count, faces_a_task);
    listed_ = Buffer<std::uint32_t>(device_, exclusive_scan(starts_));
    picked_.starts = starts_.data();
    picked_.listed = listed_.data();
    auto counts = zeroed<std::uint32_t>(device_, cells);
    launch(device_, ListFacesJob{picked_, counts.data()}, picked_.faces.count, faces_a_task);
  }

  Device device_;
  PickedFaces picked_;
  IndexSet cells_;
  Buffer<std::uint32_t> starts_, listed_;
  std::vector<std::uint32_t> found_;
};

/// Looks for the positions that no rank holds yet, each moved by each of `nudges`. The first nudge
/// that ends in a cell decides, which leaves the ranks no choice.
void sample_missing(Communicator& ranks, Device device, const ChosenCells& cells,
                    const std::vector<Vec3>& positions, std::span<const Vec3> nudges,
                    CarriedValues fields, Samples& samples) {
  std::vector<std::size_t> missing;
  std::vector<Vec3> moved;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (samples.ranks[i] != Samples::nowhere || !std::isfinite(length(positions[i]))) continue;
    missing.push_back(i);
    for (const Vec3& nudge : nudges) moved.push_back(positions[i] + nudge);
  }
  if (missing.empty()) return;
  const Locator locator(device, cells, moved);

  std::vector<double> claims(missing.size(), infinity);
  for (std::size_t ray = moved.size(); ray-- > 0;)
    if (locator.cell_of(ray) != no_index)
      claims[ray / nudges.size()] = static_cast<double>(ray * ranks.size() + ranks.rank());
  ranks.reduce(claims, Communicator::Reduction::min);

  std::vector<Located> mine;
  for (std::size_t i = 0; i < missing.size(); ++i) {
    if (claims[i] == infinity) continue;
    const auto claim = static_cast<std::size_t>(claims[i]);
    samples.ranks[missing[i]] = static_cast<int>(claim % ranks.size());
    if (samples.ranks[missing[i]] == ranks.rank())
      mine.push_back({positions[missing[i]], locator.cell_of(claim / ranks.size())});
  }
  const auto located = to_buffer(mine, device);
  for (std::size_t f = 0; f < fields.size(); ++f) {
    const std::size_t components = fields[f]->values.info.components;
    const std::vector<double> values = locator.values(fields[f]->values, located);
    std::vector<double> all(missing.size() * components);
    for (std::size_t i = 0, next = 0; i < missing.size(); ++i)
      if (samples.ranks[missing[i]] == ranks.rank())
        std::copy_n(&values[components * next++], components, &all[components * i]);
    ranks.reduce(all, Communicator::Reduction::sum);
    for (std::size_t i = 0; i < missing.size(); ++i)
      if (claims[i] != infinity)
        std::copy_n(&all[components * i], components,
                    samples.fields[f].as<float>() + components * missing[i]);
  }
}

}  // namespace

Samples sample_cells(Communicator& ranks, Device device, const ChosenCells& cells,
                     std::span<const Vec3> positions, CarriedValues fields) {
  Samples samples{std::vector(positions.size(), Samples::nowhere)};
  for (const CellValues* field : fields) {
    const FieldInfo& info = field->values.info;
    Field& values = samples.fields.emplace_back(
        Field{info, Buffer<std::byte>(positions.size() * info.bytes_per_element())});
    std::fill_n(values.as<float>(), positions.size() * info.components,
                std::numeric_limits<float>::quiet_NaN());
  }
  // Rounded as the mesh's own points are, so that a position in a face is still in it.
  const Affine to_mesh = cells.mesh.to_world.inverse();
  std::vector<Vec3> local;
  local.reserve(positions.size());
  for (const Vec3& position : positions)
    local.push_back(vector_cast<double>(vector_cast<float>(to_mesh.point(position))));

  const Vec3 still{0, 0, 0};
  sample_missing(ranks, device, cells, local, {&still, 1}, fields, samples);
  // A position on the outer boundary is inside when moved a little towards one of the octants.
  const Vec3 reach = Vec3{1, 0.83, 0.71} * 0x1p-21;
  std::array<Vec3, 8> nudges{};
  for (int octant = 0; octant < 8; ++octant) nudges[octant] = Bounds{-reach, reach}.corner(octant);
  sample_missing(ranks, device, cells, local, nudges, fields, samples);
  return samples;
}

}  // namespace weft
