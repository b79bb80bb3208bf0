#include "data/mesh_probe.h"

#include <algorithm>
#include <mutex>

#include "core/parallel.h"

namespace weft {
namespace {

constexpr std::int64_t primitives_a_task = 16384;

std::span<const std::uint32_t> corners_of(const Mesh& mesh, std::size_t primitive) {
  if (primitive < mesh.triangle_count()) return mesh.triangles.span().subspan(3 * primitive, 3);
  const std::size_t line = primitive - mesh.triangle_count();
  if (line < mesh.line_count()) return mesh.lines.span().subspan(2 * line, 2);
  return mesh.points.span().subspan(line - mesh.line_count(), 1);
}

double value_of(const Field& field, std::size_t element, int component) {
  const FieldInfo& info = field.info;
  double stored = 0;
  with_type(info.type, [&]<class T>(T) {
    stored = static_cast<double>(field.as<T>()[element * info.components + component]);
  });
  return stored * info.slope + info.intercept;
}

double scalar_of(const Field& field, std::size_t element, int component) {
  if (component != magnitude || field.info.components == 1)
    return value_of(field, element, std::max(component, 0));
  double sum = 0;
  for (int c = 0; c < field.info.components; ++c) sum += std::pow(value_of(field, element, c), 2);
  return std::sqrt(sum);
}

/// A point of a primitive, seen from the position that is looked for.
struct Place {
  double squared_distance = infinity;
  std::size_t primitive = 0;
  Vec3 weights{};  ///< Of the corners.
  Vec3 offset{};

  bool operator<(const Place& other) const {
    return std::tie(squared_distance, primitive) <
           std::tie(other.squared_distance, other.primitive);
  }
};

/// Or `best`, if that is nearer.
Place nearest_in(const Mesh& mesh, std::size_t primitive, const Vec3& position, Place best) {
  const std::span corners = corners_of(mesh, primitive);
  const auto count = static_cast<int>(corners.size());
  Affine from_weights{{}};
  auto& at = from_weights.axes;
  for (int k = 0; k < 3; ++k)
    at[k] = vector_cast<double>(mesh.positions[corners[k % count]]) - position;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::minmax({at[0][axis], at[1][axis], at[2][axis]});
    if (const double gap = std::max({low, -high, 0.0}); gap * gap > best.squared_distance)
      return best;
  }
  const auto consider = [&](const Vec3& weights) {
    const Vec3 offset = from_weights.vector(weights);
    if (const Place place{dot(offset, offset), primitive, weights, offset};
        std::isfinite(place.squared_distance))
      best = std::min(best, place);
  };
  const Vec3 normal = cross(at[1] - at[0], at[2] - at[0]);
  Vec3 inner{};
  for (int k = 0; k < count; ++k) {
    const int next = (k + 1) % count;
    inner[(k + 2) % 3] = dot(cross(at[k], at[next]), normal) / dot(normal, normal);
    const Vec3 edge = at[next] - at[k];
    const double along =
        dot(edge, edge) > 0 ? std::clamp(-dot(at[k], edge) / dot(edge, edge), 0., 1.) : 0;
    Vec3 weights{};
    weights[next] = along;
    weights[k] = 1 - along;
    consider(weights);
  }
  if (count == 3 && std::min({inner.x, inner.y, inner.z}) >= 0) consider(inner);
  return best;
}

Place nearest_place(const Mesh& mesh, const Vec3& position) {
  Place best;
  std::mutex choosing;
  parallel_for(static_cast<std::int64_t>(mesh.primitive_count()), primitives_a_task,
               [&](std::int64_t begin, std::int64_t end) {
                 Place found;
                 for (std::int64_t i = begin; i < end; ++i)
                   found = nearest_in(mesh, i, position, found);
                 const std::lock_guard lock(choosing);
                 best = std::min(best, found);
               });
  return best;
}

double value_at(const Mesh& mesh, const Field& field, const Place& place, int component) {
  if (field.info.association == Association::cell)
    return value_of(field, place.primitive, component);
  double sum = 0;
  int k = 0;
  for (const std::uint32_t corner : corners_of(mesh, place.primitive))
    // A corner without weight may hold a NaN.
    if (const double weight = place.weights[k++]; weight != 0)
      sum += weight * value_of(field, corner, component);
  return sum;
}

}  // namespace

MeshValues values_near(Communicator& ranks, const Mesh& mesh, const Vec3& position) {
  const Place mine = nearest_place(mesh, mesh.to_world.inverse().point(position));
  const std::vector<Place> all = ranks.all_gather(mine);
  const auto best = std::ranges::min_element(all, {}, &Place::squared_distance);
  const bool found = best->squared_distance < infinity;
  MeshValues values{found ? length(mesh.to_world.vector(best->offset)) : infinity};
  for (const Field& field : mesh.fields) {
    std::vector<double>& components = values.fields.emplace_back(
        field.info.components, found ? 0 : std::numeric_limits<double>::quiet_NaN());
    if (found && best - all.begin() == ranks.rank())
      for (int c = 0; c < field.info.components; ++c)
        components[c] = value_at(mesh, field, mine, c);
    ranks.reduce(components, Communicator::Reduction::sum);
  }
  return values;
}

std::vector<double> count_primitives(Communicator& ranks, const Mesh& mesh, std::size_t field,
                                     int component, const ValueRange& range, int bins) {
  const Field& values = mesh.fields[field];
  const auto mean_of = [&](std::size_t primitive) {
    if (values.info.association == Association::cell)
      return scalar_of(values, primitive, component);
    const std::span corners = corners_of(mesh, primitive);
    double sum = 0;
    for (const std::uint32_t corner : corners) sum += scalar_of(values, corner, component);
    return sum / static_cast<double>(corners.size());
  };
  // As shares of the range, which fit a float whatever the field's type.
  const double width = range.high > range.low ? range.high - range.low : 1;
  Field shares{{}, Buffer<std::byte>(mesh.primitive_count() * sizeof(float))};
  parallel_for(static_cast<std::int64_t>(mesh.primitive_count()), primitives_a_task,
               [&](std::int64_t begin, std::int64_t end) {
                 for (std::int64_t i = begin; i < end; ++i) {
                   const double share = (mean_of(i) - range.low) / width;
                   shares.as<float>()[i] =
                       static_cast<float>(std::isfinite(share) ? std::clamp(share, 0., 1.) : share);
                 }
               });
  return histogram(ranks, shares, {0, 1}, bins).counts;
}

}  // namespace weft
