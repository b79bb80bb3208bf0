// Sums are in doubles, whose rounding vanishes in the float that is stored: the order of cells and
// faces, which a partition changes, does not show.

#include "core/kernel.h"
#include "extract/neighbourhood_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

using Matrix = Vector3<Vec3>;  // by rows

WEFT_KERNEL bool is_finite(float value) { return value - value == 0; }
WEFT_KERNEL double size_of(const Vec3& v) { return __builtin_sqrt(dot(v, v)); }
WEFT_KERNEL Vec3 times(const Matrix& m, const Vec3& v) {
  return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}
WEFT_KERNEL Matrix transposed(const Matrix& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
WEFT_KERNEL Matrix outer(const Vec3& a, const Vec3& b) { return {b * a.x, b * a.y, b * a.z}; }

/// A face's corners, seen from a point nearby.
struct Face {
  const Vec3f* positions;
  const std::uint32_t* points;
  std::uint32_t count;
  Vec3 origin;

  WEFT_KERNEL Face(const ShapeArrays& shapes, std::uint32_t face, const Vec3& from)
      : positions(shapes.positions),
        points(shapes.points + shapes.starts[face]),
        count(shapes.starts[face + 1] - shapes.starts[face]),
        origin(from) {}

  /// Up to `count`, which is the first again.
  [[nodiscard]] WEFT_KERNEL std::uint32_t point(std::uint32_t i) const {
    return points[i == count ? 0 : i];
  }
  [[nodiscard]] WEFT_KERNEL Vec3 corner(std::uint32_t i) const {
    return vector_cast<double>(positions[point(i)]) - origin;
  }
  [[nodiscard]] WEFT_KERNEL Vec3 middle() const {
    Vec3 sum{0, 0, 0};
    for (std::uint32_t i = 0; i < count; ++i) sum = sum + corner(i);
    return sum / static_cast<double>(count);
  }
  /// Along the normal, and twice as long as the area.
  [[nodiscard]] WEFT_KERNEL Vec3 area() const {
    Vec3 sum{0, 0, 0};
    for (std::uint32_t i = 0; i < count; ++i) sum = sum + cross(corner(i), corner(i + 1));
    return sum;
  }
  [[nodiscard]] WEFT_KERNEL Vec3 centroid() const {
    const Vec3 hub = middle();
    Vec3 moment{0, 0, 0};
    double total = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const double weight = size_of(cross(corner(i) - hub, corner(i + 1) - hub));
      moment = moment + (hub + corner(i) + corner(i + 1)) * weight;
      total += weight;
    }
    return total > 0 ? moment / (3 * total) : hub;
  }
};

/// The faces of a cell.
struct Cell {
  const ShapeArrays& shapes;
  std::uint32_t number;
  const std::uint32_t* faces;
  std::uint32_t count;
  Vec3 origin{0, 0, 0};  ///< The mean of the middles of its faces.

  WEFT_KERNEL Cell(const ShapeArrays& all, std::uint32_t cell)
      : shapes(all),
        number(cell),
        faces(all.cell_faces.items + all.cell_faces.starts[cell]),
        count(all.cell_faces.starts[cell + 1] - all.cell_faces.starts[cell]) {
    Vec3 sum{0, 0, 0};
    for (std::uint32_t i = 0; i < count; ++i) sum = sum + face(i).middle();
    origin = sum / static_cast<double>(count);
  }

  [[nodiscard]] WEFT_KERNEL bool solid() const { return !shapes.solid || shapes.solid[number]; }
  [[nodiscard]] WEFT_KERNEL Face face(std::uint32_t i) const { return {shapes, faces[i], origin}; }
  [[nodiscard]] WEFT_KERNEL Vec3 outward_area(std::uint32_t i) const {
    return face(i).area() * (shapes.owners[faces[i]] == number ? 1.0 : -1.0);
  }
  [[nodiscard]] WEFT_KERNEL Vec3 centroid() const {
    if (!solid()) return count == 1 ? origin + face(0).centroid() : origin;
    Vec3 moment{0, 0, 0};
    double total = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Vec3 base = face(i).centroid();
      const double pyramid = dot(outward_area(i), base);
      moment = moment + base * pyramid;
      total += pyramid;
    }
    return total != 0 ? origin + moment * (0.75 / total) : origin;
  }
};

/// Gauss's integrals round a cell, of the values and of their places. For values that are linear in
/// the place, `of_values` is `of_places` times their gradient, whatever the cell's shape.
struct Integrals {
  const DerivativeJob& job;
  std::uint32_t base;  ///< A point whose value and place are taken off, against cancellation.
  Matrix of_values{}, of_places{};
  double measure = 0;

  WEFT_KERNEL Vec3 value(std::uint32_t point) const {
    const float* at = job.values + std::int64_t{point} * job.components;
    return {at[0], job.components > 1 ? at[1] : 0.0, job.components > 2 ? at[2] : 0.0};
  }

  /// A side made of the face's corners from `first` to `last`.
  WEFT_KERNEL void add(const Face& face, std::uint32_t first, std::uint32_t last,
                       const Vec3& outward, double dimensions) {
    Vec3 values{0, 0, 0}, places{0, 0, 0}, corners{0, 0, 0};
    for (std::uint32_t i = first; i <= last; ++i) {
      const std::uint32_t point = face.point(i);
      values = values + (value(point) - value(base));
      places =
          places + (vector_cast<double>(job.places[point]) - vector_cast<double>(job.places[base]));
      corners = corners + face.corner(i);
    }
    const Vec3 weight = outward / (last - first + 1.0);
    of_values = of_values + outer(weight, values);
    of_places = of_places + outer(weight, places);
    measure += dot(weight, corners) / dimensions;
  }

  WEFT_KERNEL void add(const Cell& cell, std::uint32_t i) {
    const Face face = cell.face(i);
    if (cell.solid()) return add(face, 0, face.count - 1, cell.outward_area(i), 3);
    if (face.count == 2) {
      const Vec3 along = face.corner(1) - face.corner(0);
      add(face, 0, 0, -along, 1);
      return add(face, 1, 1, along, 1);
    }
    const Vec3 normal = face.area();
    for (std::uint32_t k = 0; k < face.count; ++k)
      add(face, k, k + 1, cross(face.corner(k + 1) - face.corner(k), normal), 2);
  }

  /// A row for each component. Least squares, slightly damped: along a direction in which the
  /// places do not spread, as across a mesh one cell thick, the gradient is zero.
  [[nodiscard]] WEFT_KERNEL Matrix gradient() const {
    constexpr double damping = 1e-6;
    if (measure == 0) return {};
    const Matrix columns = transposed(of_places / measure);
    const Matrix wanted = transposed(of_values / measure);
    Matrix normal{times(columns, columns.x), times(columns, columns.y), times(columns, columns.z)};
    for (int axis = 0; axis < 3; ++axis) normal[axis][axis] += damping;
    const Matrix inverse =
        Matrix{cross(normal.y, normal.z), cross(normal.z, normal.x), cross(normal.x, normal.y)} /
        dot(normal.x, cross(normal.y, normal.z));
    Matrix rows;
    for (int component = 0; component < 3; ++component) {
      const Vec3 damped = times(inverse, times(columns, wanted[component]));
      rows[component] = damped + times(inverse, damped) * damping;
    }
    return rows;
  }
};

}  // namespace

template <>
WEFT_KERNEL void run(const AverageJob& job, std::int64_t item) {
  using Step = AverageJob::Step;
  const std::int64_t point = job.step == Step::means ? item : job.shared[item];
  for (int component = 0; component < job.components; ++component) {
    double own[AverageJob::sums_a_value];
    double* sums = job.step == Step::means
                       ? own
                       : job.sums + (item * job.components + component) * AverageJob::sums_a_value;
    if (job.step != Step::finish) {
      double cell_sum = 0, face_sum = 0;
      int cells = 0, faces = 0;
      for (std::uint32_t i = job.around.starts[point]; i < job.around.starts[point + 1]; ++i) {
        const std::int64_t other = job.around.items[i];
        if (other < job.cell_count) {
          cell_sum += job.cells[other * job.components + component];
          ++cells;
        } else if (job.boundary) {
          const float value = job.boundary[(other - job.cell_count) * job.components + component];
          face_sum += is_finite(value) ? value : 0;
          faces += is_finite(value);
        }
      }
      sums[0] = cell_sum, sums[1] = cells, sums[2] = face_sum, sums[3] = faces;
    }
    job.means[point * job.components + component] =
        static_cast<float>(sums[3] > 0 ? sums[2] / sums[3] : sums[0] / sums[1]);
  }
}
WEFT_EXPORT_JOB(AverageJob);

template <>
WEFT_KERNEL void run(const CentroidJob& job, std::int64_t item) {
  const ShapeArrays& shapes = job.shapes;
  if (item < shapes.cell_count) {
    job.of_cells[item] = vector_cast<float>(Cell(shapes, item).centroid());
    return;
  }
  const std::int64_t face = item - shapes.cell_count;
  const float value = job.boundary[face * job.components];
  job.of_faces[face] =
      is_finite(value)
          ? vector_cast<float>(Face(shapes, shapes.inner_count + face, {0, 0, 0}).centroid())
          : Vec3f{value, value, value};
}
WEFT_EXPORT_JOB(CentroidJob);

template <>
WEFT_KERNEL void run(const DerivativeJob& job, std::int64_t item) {
  const Cell cell(job.shapes, item);
  Integrals integrals{job, cell.count > 0 ? cell.face(0).point(0) : 0};
  for (std::uint32_t i = 0; i < cell.count; ++i) integrals.add(cell, i);
  const Matrix g = integrals.gradient() / job.unit;
  const auto store = [&](std::int64_t at, const Vec3& v) WEFT_LAMBDA {
    for (int axis = 0; axis < 3; ++axis) job.result[3 * at + axis] = static_cast<float>(v[axis]);
  };
  if (job.kind == Derivative::gradient) {
    for (int row = 0; row < job.components; ++row) store(item * job.components + row, g[row]);
  } else if (job.kind == Derivative::vorticity) {
    store(item, {g.z.y - g.y.z, g.x.z - g.z.x, g.y.x - g.x.y});
  } else {
    const Matrix t = transposed(g);
    job.result[item] = static_cast<float>(-0.5 * (dot(g.x, t.x) + dot(g.y, t.y) + dot(g.z, t.z)));
  }
}
WEFT_EXPORT_JOB(DerivativeJob);

}  // namespace weft::WEFT_TARGET
