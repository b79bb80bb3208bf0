#include "extract/mesh_surfaces.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/parallel.h"
#include "data/mesh_picking.h"
#include "extract/blended.h"
#include "extract/derived_fields.h"
#include "extract/slice_plane.h"

namespace weft {
namespace {

constexpr std::int64_t primitives_a_task = 32768;

/// Where a level crosses an edge. The ends go by height, not by number, so that every rank that has
/// the edge finds the same point. On a vertex, both are that vertex.
struct Crossing {
  std::uint32_t level, under, over;
  bool operator==(const Crossing&) const = default;
  bool operator<(const Crossing& other) const {
    return std::tie(level, under, over) < std::tie(other.level, other.under, other.over);
  }
};

struct Segment {
  std::uint32_t triangle;
  Crossing ends[2];
};

template <class HeightOf>
Buffer<double> heights_of_vertices(const Mesh& mesh, const HeightOf& height_of) {
  Buffer<double> heights(mesh.positions.size());
  parallel_for(std::ssize(heights), primitives_a_task, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t vertex = begin; vertex < end; ++vertex) heights[vertex] = height_of(vertex);
  });
  return heights;
}

/// The lines along which a height, given at each vertex, takes any of some levels.
class LevelLines {
 public:
  LevelLines(const Mesh& mesh, Buffer<double> heights, std::span<const double> levels)
      : mesh_(mesh), heights_(std::move(heights)), levels_(levels) {
    const auto triangles = static_cast<std::int64_t>(mesh.triangle_count());
    std::vector<std::vector<Segment>> found(triangles / primitives_a_task + 1);
    parallel_for(std::ssize(found), 1, [&](std::int64_t task, std::int64_t end) {
      for (std::int64_t i = task * primitives_a_task;
           i < std::min(end * primitives_a_task, triangles); ++i)
        cut(i, found[task]);
    });
    for (const auto& some : found) segments_.insert(segments_.end(), some.begin(), some.end());
    for (const Segment& segment : segments_)
      crossings_.insert(crossings_.end(), std::begin(segment.ends), std::end(segment.ends));
    std::sort(crossings_.begin(), crossings_.end());
    crossings_.erase(std::unique(crossings_.begin(), crossings_.end()), crossings_.end());
  }

  [[nodiscard]] Mesh to_mesh() const {
    Mesh lines = empty_like(mesh_);
    lines.lines = Buffer<std::uint32_t>(2 * segments_.size());
    std::uint32_t* index = lines.lines.data();
    std::vector<std::uint32_t> triangles;
    for (const Segment& segment : segments_) {
      triangles.push_back(segment.triangle);
      for (const Crossing& end : segment.ends)
        *index++ = std::lower_bound(crossings_.begin(), crossings_.end(), end) - crossings_.begin();
    }
    pick_primitives(mesh_, triangles, lines);

    lines.positions = Buffer<Vec3f>(crossings_.size());
    interpolate<float, float>(mesh_.positions.data(), 3, lines.positions.data());
    if (!mesh_.vertex_colors.empty()) {
      lines.vertex_colors = Buffer<Rgba8>(crossings_.size());
      interpolate<std::uint8_t, std::uint8_t>(mesh_.vertex_colors.data(), 4,
                                              lines.vertex_colors.data());
    }
    for (std::size_t i = 0; i < lines.fields.size(); ++i)
      if (mesh_.fields[i].info.association == Association::point)
        carry(mesh_.fields[i], lines.fields[i]);
    return lines;
  }

 private:
  void cut(std::size_t triangle, std::vector<Segment>& segments) const {
    const std::uint32_t* corners = &mesh_.triangles[3 * triangle];
    const std::array heights{heights_[corners[0]], heights_[corners[1]], heights_[corners[2]]};
    for (std::uint32_t level = 0; level < levels_.size(); ++level) {
      const auto is_over = [&](int k) { return heights[k % 3] >= levels_[level]; };
      if (is_over(0) == is_over(1) && is_over(1) == is_over(2)) continue;
      if (!std::ranges::all_of(heights, [](double height) { return std::isfinite(height); }))
        return;
      Segment segment{static_cast<std::uint32_t>(triangle)};
      for (int k = 0; k < 3; ++k) {
        if (is_over(k) == is_over(k + 1)) continue;
        const std::uint32_t over = corners[is_over(k) ? k : (k + 1) % 3];
        const std::uint32_t under = corners[is_over(k) ? (k + 1) % 3 : k];
        segment.ends[is_over(k)] = {level, heights_[over] == levels_[level] ? over : under, over};
      }
      if (segment.ends[0] != segment.ends[1]) segments.push_back(segment);
    }
  }

  template <class From, class To>
  void interpolate(const void* at_vertices, std::size_t components, void* at_crossings) const {
    const auto* from = static_cast<const From*>(at_vertices);
    auto* to = static_cast<To*>(at_crossings);
    for (const auto [level, under, over] : crossings_) {
      const double part =
          under == over ? 0
                        : (levels_[level] - heights_[under]) / (heights_[over] - heights_[under]);
      for (std::size_t c = 0; c < components; ++c) {
        const double value = blend(from[under * components + c], from[over * components + c], part);
        *to++ = static_cast<To>(std::is_integral_v<To> ? std::round(value) : value);
      }
    }
  }

  void carry(const Field& from, Field& to) const {
    to.info.type = blended_type(from.info.type);
    to.values = Buffer<std::byte>(crossings_.size() * to.info.bytes_per_element());
    with_type(from.info.type, [&]<class T>(T) {
      interpolate<T, Blended<T>>(from.values.data(), from.info.components, to.values.data());
    });
  }

  const Mesh& mesh_;
  Buffer<double> heights_;
  std::span<const double> levels_;
  std::vector<Segment> segments_;
  std::vector<Crossing> crossings_;
};

}  // namespace

Mesh mesh_slice(const Mesh& mesh, const Vec3& origin, const Vec3& normal) {
  const SlicePlane plane = slice_plane_in(mesh.to_world, origin, normal);
  const auto height_of = [&](std::int64_t vertex) {
    return dot(vector_cast<double>(mesh.positions[vertex]), plane.normal);
  };
  return LevelLines(mesh, heights_of_vertices(mesh, height_of), {&plane.offset, 1}).to_mesh();
}

Mesh mesh_contour(const Mesh& mesh, const Field& field, int component,
                  std::span<const double> values) {
  const Field scalars = scalar_of(field, component);
  Buffer<double> heights = with_type(scalars.info.type, [&]<class T>(T) {
    return heights_of_vertices(mesh, [&](std::int64_t vertex) {
      return static_cast<double>(scalars.as<T>()[vertex]) * scalars.info.slope +
             scalars.info.intercept;
    });
  });
  return LevelLines(mesh, std::move(heights), values).to_mesh();
}

}  // namespace weft
