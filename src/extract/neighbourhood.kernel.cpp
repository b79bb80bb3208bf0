// Sums are in doubles, whose rounding vanishes in the float that is stored: the order of cells and
// faces, which a partition changes, does not show.

#include "core/kernel.h"
#include "extract/neighbourhood_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

using Matrix = Vector3<Vec3>;  // by rows

WEFT_KERNEL bool is_finite(float value) { return value - value == 0; }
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
    return sum * (1.0 / count);
  }
  /// Along the normal, and twice as long as the area.
  [[nodiscard]] WEFT_KERNEL Vec3 area() const {
    Vec3 sum{0, 0, 0};
    if (count == 4) return cross(corner(2) - corner(0), corner(3) - corner(1));
    for (std::uint32_t i = 0; i < count; ++i) sum = sum + cross(corner(i), corner(i + 1));
    return sum;
  }
  [[nodiscard]] WEFT_KERNEL Vec3 centroid(const Vec3& normal) const {
    const Vec3 hub = middle();
    Vec3 moment{0, 0, 0}, from = corner(0) - hub;
    double total = 0;
    for (std::uint32_t i = 1; i <= count; ++i) {
      const Vec3 to = corner(i) - hub;
      const double weight = dot(cross(from, to), normal);
      moment = moment + (from + to) * weight;
      total += weight;
      from = to;
    }
    return total > 0 ? hub + moment * (1 / (3 * total)) : hub;
  }
};

/// The faces of a cell.
struct Cell {
  const ShapeArrays& shapes;
  std::uint32_t number;
  const std::uint32_t* faces;
  std::uint32_t count;
  std::uint32_t base = 0;  ///< Any of its points.
  Vec3 origin{0, 0, 0};    ///< That point's position.

  WEFT_KERNEL Cell(const ShapeArrays& all, std::uint32_t cell)
      : shapes(all),
        number(cell),
        faces(all.cell_faces.items + all.cell_faces.starts[cell]),
        count(all.cell_faces.starts[cell + 1] - all.cell_faces.starts[cell]) {
    if (count == 0) return;
    base = face(0).point(0);
    origin = face(0).corner(0);
  }

  [[nodiscard]] WEFT_KERNEL bool solid() const { return !shapes.solid || shapes.solid[number]; }
  [[nodiscard]] WEFT_KERNEL Face face(std::uint32_t i) const { return {shapes, faces[i], origin}; }
  /// What turns the area of face `i` outwards.
  [[nodiscard]] WEFT_KERNEL double sign(std::uint32_t i) const {
    return shapes.owners[faces[i]] == number ? 1 : -1;
  }
  [[nodiscard]] WEFT_KERNEL Vec3 centroid() const {
    Vec3 apex{0, 0, 0};
    for (std::uint32_t i = 0; i < count; ++i) apex = apex + face(i).middle();
    apex = apex / static_cast<double>(count);
    if (!solid()) return origin + (count == 1 ? face(0).centroid(face(0).area()) : apex);
    Vec3 moment{0, 0, 0};
    double total = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Vec3 area = face(i).area();
      const Vec3 foot = face(i).centroid(area) - apex;
      const double pyramid = sign(i) * dot(area, foot);
      moment = moment + foot * pyramid;
      total += pyramid;
    }
    return origin + (total != 0 ? apex + moment * (0.75 / total) : apex);
  }
};

/// Gauss's integrals round a cell, of the values and of their places. For values that are linear in
/// the place, `of_values` is `of_places` times their gradient, whatever the cell's shape.
struct Integrals {
  const DerivativeJob& job;
  Vec3 base_value, base_place;  ///< Of one point. They are taken off, against cancellation.
  Matrix of_values{}, of_places{};

  WEFT_KERNEL Integrals(const DerivativeJob& of, const Cell& cell)
      : job(of), base_value(value(cell.base)), base_place(place(cell.base)) {
    for (std::uint32_t i = 0; i < cell.count; ++i) add(cell, i);
  }

  [[nodiscard]] WEFT_KERNEL Vec3 value(std::uint32_t point) const {
    const float* at = job.values + std::int64_t{point} * job.components;
    return {at[0], job.components > 1 ? at[1] : 0.0, job.components > 2 ? at[2] : 0.0};
  }
  [[nodiscard]] WEFT_KERNEL Vec3 place(std::uint32_t point) const {
    return vector_cast<double>(job.places[point]);
  }

  /// A side made of the face's corners from `first` to `last`.
  WEFT_KERNEL void add(const Face& face, std::uint32_t first, std::uint32_t last,
                       const Vec3& outward) {
    Vec3 values{0, 0, 0}, places{0, 0, 0};
    for (std::uint32_t i = first; i <= last; ++i) {
      values = values + value(face.point(i));
      places = places + place(face.point(i));
    }
    const double corners = last - first + 1;
    const Vec3 weight = outward * (1 / corners);
    of_values = of_values + outer(weight, values - base_value * corners);
    of_places = of_places + outer(weight, places - base_place * corners);
  }

  WEFT_KERNEL void add(const Cell& cell, std::uint32_t i) {
    const Face face = cell.face(i);
    if (cell.solid()) return add(face, 0, face.count - 1, face.area() * cell.sign(i));
    if (face.count == 2) {
      const Vec3 along = face.corner(1) - face.corner(0);
      add(face, 0, 0, -along);
      return add(face, 1, 1, along);
    }
    const Vec3 normal = face.area();
    for (std::uint32_t k = 0; k < face.count; ++k)
      add(face, k, k + 1, cross(face.corner(k + 1) - face.corner(k), normal));
  }

  /// A row for each component. Least squares, slightly damped: along a direction in which the
  /// places do not spread, as across a mesh one cell thick, the gradient is zero.
  [[nodiscard]] WEFT_KERNEL Matrix gradient() const {
    constexpr double damping = 1e-7;
    const double measure = of_places.x.x + of_places.y.y + of_places.z.z;
    if (measure == 0) return {};
    const Matrix columns = transposed(of_places * (1 / measure));
    const Matrix wanted = transposed(of_values * (1 / measure));
    Matrix normal{times(columns, columns.x), times(columns, columns.y), times(columns, columns.z)};
    for (int axis = 0; axis < 3; ++axis) normal[axis][axis] += damping;
    const Matrix inverse =
        Matrix{cross(normal.y, normal.z), cross(normal.z, normal.x), cross(normal.x, normal.y)} *
        (1 / dot(normal.x, cross(normal.y, normal.z)));
    Matrix rows{};
    for (int component = 0; component < job.components; ++component) {
      const Vec3 damped = times(inverse, times(columns, wanted[component]));
      rows[component] = damped + times(inverse, damped) * damping;
    }
    return rows;
  }
};

}  // namespace

template <>
WEFT_KERNEL void run(const CentroidJob& job, std::int64_t item) {
  const ShapeArrays& shapes = job.shapes;
  if (item < shapes.cell_count) {
    job.of_cells[item] = vector_cast<float>(Cell(shapes, item).centroid());
    return;
  }
  const std::int64_t face = item - shapes.cell_count;
  const float value = job.boundary[face * job.components];
  const Face shape(shapes, shapes.inner_count + face, {0, 0, 0});
  job.of_faces[face] = is_finite(value) ? vector_cast<float>(shape.centroid(shape.area()))
                                        : Vec3f{value, value, value};
}
WEFT_EXPORT_JOB(CentroidJob);

template <>
WEFT_KERNEL void run(const DerivativeJob& job, std::int64_t item) {
  const Matrix g = Integrals(job, Cell(job.shapes, item)).gradient() * (1 / job.unit);
  store_derivative(job.kind, g, job.components,
                   job.result + item * components_of(job.kind, job.components));
}
WEFT_EXPORT_JOB(DerivativeJob);

}  // namespace weft::WEFT_TARGET
