// Each thread owns a range of vertices and looks at the fan of triangles round each. Nothing is
// summed across threads, so the result does not depend on their number.

#include "data/mesh_normals.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/parallel.h"
#include "core/scan.h"
#include "data/mesh_picking.h"

namespace weft {
namespace {

/// Faces that meet at over 35 degrees form a crease: no round angle, which a part could have.
constexpr double crease_cosine = 0.81915;
/// Faces that are all within half that angle of their mean cannot form one.
constexpr double half_crease_cosine = 0.95372;
/// A face over 45 degrees from the mean, as at the tip of a cone, keeps its own normal.
constexpr double tip_cosine = 0.70711;
constexpr std::size_t triangles_a_chunk = 1024;

/// The vertices from `first` up to, but without, `end`.
struct VertexRange {
  std::size_t first, end;
};

/// The copies that a range's vertices need on creases.
struct Splits {
  struct Move {
    std::size_t corner;  ///< An index into the mesh's `triangles`.
    std::uint32_t copy;
  };
  std::vector<std::uint32_t> originals;
  std::vector<Vec3f> normals;
  std::vector<Move> moves;
};

/// Zero for a vector that is zero or not finite.
Vec3 direction_of(const Vec3& v) {
  const double size = std::sqrt(dot(v, v));
  return size > 0 && size < infinity ? v * (1 / size) : Vec3{0, 0, 0};
}

/// The triangles round one vertex, less those without area.
class Fan {
 public:
  Fan(const Mesh& mesh, Splits& splits) : mesh_(mesh), splits_(splits) {}

  /// Returns the vertex's normal, and adds the copies of it that the faces need.
  Vec3 resolve(std::uint32_t vertex, std::span<const std::uint32_t> triangles) {
    const Vec3 mean = direction_of(measure(vertex, triangles));
    const auto near_mean = [&](const Face& face) {
      return dot(face.normal, mean) >= half_crease_cosine * face.area;
    };
    if (std::ranges::all_of(faces_, near_mean)) return mean;
    join_smooth_neighbours();
    return split(vertex);
  }

 private:
  struct Face {
    std::size_t corner;
    std::uint32_t neighbours[2];
    Vec3 normal;    ///< As long as `area`.
    double area;    ///< Twice the triangle's.
    double spread;  ///< Grows with the angle at the vertex; the parts of a right angle sum to 1.
  };
  /// Faces that meet smoothly. Files do not always wind them the same way, so it has two sides.
  struct Group {
    std::uint32_t parent;
    bool flipped = false;  ///< Whether this face is wound against its parent.
    Vec3 sum{0, 0, 0};
    std::int64_t copy_for_side[2]{none, none};
  };
  struct Spoke {
    std::uint32_t neighbour, face;
  };
  static constexpr std::int64_t none = -2;
  static constexpr std::int64_t original = -1;

  /// Weights by area, so that a flat face stays flat beside a fillet, and by angle, so that it does
  /// not matter how a rectangle was split.
  Vec3 measure(std::uint32_t vertex, std::span<const std::uint32_t> triangles) {
    faces_.clear();
    Vec3 sum{0, 0, 0};
    const auto position = [&](std::uint32_t at) {
      return vector_cast<double>(mesh_.positions[at]);
    };
    const Vec3 hub = position(vertex);
    for (const std::size_t triangle : triangles) {
      const std::uint32_t* corners = &mesh_.triangles[3 * triangle];
      const int k = int{corners[1] == vertex} + 2 * int{corners[2] == vertex};
      static constexpr int cyclic[] = {0, 1, 2, 0, 1, 2};
      const std::uint32_t next = corners[cyclic[k + 1]];
      const std::uint32_t last = corners[cyclic[k + 2]];
      const Vec3 a = position(next) - hub;
      const Vec3 b = position(last) - hub;
      const Vec3 normal = cross(a, b);
      const double area = std::sqrt(dot(normal, normal));
      if (!(area > 0 && area < infinity)) continue;
      const double spread = 1 - dot(a, b) / (std::abs(dot(a, b)) + area);
      faces_.push_back({3 * triangle + k, {next, last}, normal, area, spread});
      sum = sum + normal * spread;
    }
    return sum;
  }

  /// The face that stands for a face's group, and whether the two are wound against each other.
  std::pair<std::uint32_t, bool> root_of(std::uint32_t face) {
    bool flipped = false;
    for (; groups_[face].parent != face; face = groups_[face].parent) {
      Group& member = groups_[face];
      member.flipped ^= groups_[member.parent].flipped;
      member.parent = groups_[member.parent].parent;
      flipped ^= member.flipped;
    }
    return {face, flipped};
  }

  void join_if_smooth(const Spoke& one, const Spoke& other) {
    const Face& a = faces_[one.face];
    const Face& b = faces_[other.face];
    const bool opposed = (a.neighbours[0] == one.neighbour) == (b.neighbours[0] == one.neighbour);
    if (dot(a.normal, b.normal) * (opposed ? -1 : 1) < crease_cosine * a.area * b.area) return;
    const auto [root, flipped] = root_of(one.face);
    const auto [other_root, other_flipped] = root_of(other.face);
    if (root != other_root) groups_[other_root] = {root, opposed != (flipped != other_flipped)};
  }

  void join_smooth_neighbours() {
    groups_.clear();
    spokes_.clear();
    for (std::uint32_t face = 0; face < faces_.size(); ++face) {
      groups_.push_back({face});
      for (const std::uint32_t neighbour : faces_[face].neighbours)
        spokes_.push_back({neighbour, face});
    }
    std::ranges::sort(spokes_, {}, [](Spoke spoke) {
      return std::pair{spoke.neighbour, spoke.face};
    });
    // A fin on a sheet makes three faces on one edge, and two crossing sheets make four.
    constexpr std::size_t most_on_an_edge = 4;
    for (std::size_t i = 0; i < spokes_.size(); ++i)
      for (std::size_t k = i + 1; k < std::min(i + most_on_an_edge, spokes_.size()) &&
                                  spokes_[k].neighbour == spokes_[i].neighbour;
           ++k)
        join_if_smooth(spokes_[i], spokes_[k]);
  }

  /// The first face keeps the vertex itself; returns its normal.
  Vec3 split(std::uint32_t vertex) {
    for (std::uint32_t i = 0; i < faces_.size(); ++i) {
      const auto [root, flipped] = root_of(i);
      groups_[root].sum =
          groups_[root].sum + faces_[i].normal * (flipped ? -faces_[i].spread : faces_[i].spread);
    }
    Vec3 first_normal{0, 0, 0};
    for (std::uint32_t i = 0; i < faces_.size(); ++i) {
      const Face& face = faces_[i];
      const auto [root, flipped] = root_of(i);
      Group& group = groups_[root];
      const Vec3 mean = direction_of(flipped ? -group.sum : group.sum);
      const bool alone = dot(face.normal, mean) < tip_cosine * face.area;
      const Vec3 normal = alone ? face.normal / face.area : mean;
      std::int64_t own_copy = none;
      std::int64_t& copy = alone ? own_copy : group.copy_for_side[flipped];
      if (i == 0) {
        copy = original;
        first_normal = normal;
      } else if (copy == none) {
        copy = std::ssize(splits_.originals);
        splits_.originals.push_back(vertex);
        splits_.normals.push_back(vector_cast<float>(normal));
      }
      if (copy != original)
        splits_.moves.push_back({face.corner, static_cast<std::uint32_t>(copy)});
    }
    return first_normal;
  }

  const Mesh& mesh_;
  Splits& splits_;
  std::vector<Face> faces_;
  std::vector<Group> groups_;
  std::vector<Spoke> spokes_;
};

std::span<const std::uint32_t> corners_of_chunk(const Mesh& mesh, std::size_t chunk) {
  const auto rest = mesh.triangles.span().subspan(3 * triangles_a_chunk * chunk);
  return rest.first(std::min(rest.size(), 3 * triangles_a_chunk));
}

/// The vertices that each chunk of triangles uses, so that a thread can pass over most chunks.
std::vector<VertexRange> reach_of_chunks(const Mesh& mesh) {
  std::vector<VertexRange> reach((mesh.triangle_count() - 1) / triangles_a_chunk + 1);
  parallel_for(std::ssize(reach), 64, [&](std::int64_t chunk, std::int64_t end) {
    for (; chunk < end; ++chunk) {
      VertexRange range{SIZE_MAX, 0};
      for (const std::size_t vertex : corners_of_chunk(mesh, chunk))
        range = {std::min(range.first, vertex), std::max(range.end, vertex + 1)};
      reach[chunk] = range;
    }
  });
  return reach;
}

Splits find_normals(const Mesh& mesh, std::span<const VertexRange> reach, VertexRange mine,
                    Vec3f* normals) {
  const std::size_t count = mine.end - mine.first;
  const auto for_each_corner = [&](const auto& use) {
    for (std::size_t chunk = 0; chunk < reach.size(); ++chunk) {
      if (reach[chunk].end <= mine.first || reach[chunk].first >= mine.end) continue;
      const auto corners = corners_of_chunk(mesh, chunk);
      for (std::uint32_t i = 0; i < corners.size(); ++i)
        if (const std::size_t vertex = corners[i] - mine.first; vertex < count)
          use(vertex, chunk * triangles_a_chunk + i / 3);
    }
  };
  Buffer<std::uint32_t> ends(count);
  ends.fill_bytes(0);
  for_each_corner([&](std::size_t vertex, std::size_t) { ++ends[vertex]; });
  Buffer<std::uint32_t> triangles(exclusive_scan(ends));
  for_each_corner(
      [&](std::size_t vertex, std::size_t triangle) { triangles[ends[vertex]++] = triangle; });

  Splits splits;
  Fan fan(mesh, splits);
  for (std::size_t i = 0, start = 0; i < count; start = ends[i++])
    normals[mine.first + i] = vector_cast<float>(
        fan.resolve(mine.first + i, triangles.span().subspan(start, ends[i] - start)));
  return splits;
}

void add_copies(Mesh& mesh, const std::vector<Splits>& all) {
  std::size_t first = mesh.positions.size();
  std::vector<std::uint32_t> originals(first);
  std::iota(originals.begin(), originals.end(), 0);
  for (const Splits& splits : all)
    originals.insert(originals.end(), splits.originals.begin(), splits.originals.end());
  if (originals.size() > UINT32_MAX)
    fail("with its creases, a mesh has more than {} vertices", UINT32_MAX);
  pick_vertices(mesh, originals, mesh);
  for (const Splits& splits : all) {
    std::ranges::copy(splits.normals, mesh.normals.data() + first);
    for (const auto [corner, copy] : splits.moves) mesh.triangles[corner] = first + copy;
    first += splits.normals.size();
  }
}

}  // namespace

void add_normals(Mesh& mesh) {
  if (!mesh.normals.empty() || mesh.triangles.empty()) return;
  if (mesh.triangles.size() > UINT32_MAX)
    fail("smooth shading takes a mesh of at most {} triangles", UINT32_MAX / 3);
  const std::vector<VertexRange> reach = reach_of_chunks(mesh);
  const std::size_t vertices = mesh.positions.size();
  mesh.normals = Buffer<Vec3f>(vertices);
  std::vector<Splits> splits(std::min<std::size_t>(thread_count(), reach.size()));
  const auto start = [&](std::size_t task) { return vertices * task / splits.size(); };
  parallel_for(std::ssize(splits), 1, [&](std::int64_t task, std::int64_t end) {
    for (; task < end; ++task)
      splits[task] = find_normals(mesh, reach, {start(task), start(task + 1)}, mesh.normals.data());
  });
  if (std::ranges::any_of(splits, [](const Splits& some) { return !some.moves.empty(); }))
    add_copies(mesh, splits);
}

}  // namespace weft
