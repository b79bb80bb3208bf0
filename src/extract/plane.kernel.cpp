#include "core/kernel.h"
#include "extract/plane_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

constexpr int patch_columns = patch_width * patch_width;

WEFT_KERNEL std::int64_t item_of(const PlaneCut& cut, std::int64_t u, std::int64_t v) {
  const auto across = static_cast<std::uint32_t>(u - cut.points.low.x);
  const auto up = static_cast<std::uint32_t>(v - cut.points.low.y);
  return (up / patch_width * cut.patches_along_u + across / patch_width) * patch_columns +
         (up % patch_width * patch_width + across % patch_width);
}

/// From (u, v, w) to (x, y, z).
template <class T>
WEFT_KERNEL Vector3<T> to_grid_axes(const PlaneCut& cut, const Vector3<T>& p) {
  if (cut.w_axis == 0) return {p.z, p.x, p.y};
  if (cut.w_axis == 1) return {p.y, p.z, p.x};
  return p;
}

/// A column and the three that share its cells; bit 0 of their number steps along u, bit 1 along v.
struct Columns {
  std::int64_t u, v;
  double height[4];
  std::int64_t level[4];  ///< The first point that is not under the plane.

  WEFT_KERNEL Columns(const PlaneCut& cut, std::int64_t item) {
    const std::int64_t patch = item / patch_columns;
    u = cut.points.low.x + patch % cut.patches_along_u * patch_width + item % patch_width;
    v = cut.points.low.y + patch / cut.patches_along_u * patch_width +
        item % patch_columns / patch_width;
    WEFT_UNROLL
    for (int i = 0; i < 4; ++i) {
      // A column past the brick repeats the last, so that no edge towards it is cut.
      const auto at_u = static_cast<double>(min(u + i % 2, cut.points.high.x - 1));
      const auto at_v = static_cast<double>(min(v + i / 2, cut.points.high.y - 1));
      height[i] = cut.height + cut.u_slope * at_u + cut.v_slope * at_v;
      level[i] = static_cast<std::int64_t>(
          min(max(__builtin_ceil(height[i]), static_cast<double>(cut.points.low.z)),
              static_cast<double>(cut.points.high.z)));
    }
  }

  [[nodiscard]] WEFT_KERNEL bool is_in(const Box& box) const {
    return u < box.high.x && v < box.high.y;
  }
  /// The edges between two columns are cut from this level up to, but without, the next.
  [[nodiscard]] WEFT_KERNEL std::int64_t lower(int a, int b) const {
    return min(level[a], level[b]);
  }
  [[nodiscard]] WEFT_KERNEL std::int64_t upper(int a, int b) const {
    return max(level[a], level[b]);
  }
};

WEFT_KERNEL bool cuts_column(const PlaneCut& cut, std::int64_t level) {
  return level > cut.points.low.z && level < cut.points.high.z;
}

/// Calls `use(w, its case)` for each cell of the column that the plane cuts.
template <class Use>
WEFT_KERNEL void for_each_cut_cell(const PlaneCut& cut, const Columns& columns, const Use& use) {
  if (!columns.is_in(cut.cells)) return;
  const std::int64_t first = min(columns.lower(0, 1), columns.lower(2, 3)) - 1;
  const std::int64_t end = max(columns.upper(0, 1), columns.upper(2, 3));
  for (std::int64_t w = max(first, cut.cells.low.z); w < min(end, cut.cells.high.z); ++w) {
    int above = 0;
    WEFT_UNROLL
    for (int corner = 0; corner < 8; ++corner)
      above |= int{w + corner / 4 >= columns.level[corner % 4]} << corner;
    use(w, cut.cases->of[cut.faces_up ? 255 - above : above]);
  }
}

/// A column's vertices are those on its edges along w, then u, then v.
WEFT_KERNEL void write_vertices(const PlaneCut& cut, const Columns& columns, Vec3f* out) {
  const auto put = [&](const Vec3& p) { *out++ = to_grid_axes(cut, vector_cast<float>(p)); };
  const auto u = static_cast<double>(columns.u);
  const auto v = static_cast<double>(columns.v);
  const double height = columns.height[0];
  if (cuts_column(cut, columns.level[0])) put({u, v, height});
  WEFT_UNROLL
  for (int other = 1; other <= 2; ++other)
    for (std::int64_t level = columns.lower(0, other); level < columns.upper(0, other); ++level) {
      const auto w = static_cast<double>(level);
      const double part = (w - height) / (columns.height[other] - height);
      put(other == 1 ? Vec3{u + part, v, w} : Vec3{u, v + part, w});
    }
}

WEFT_KERNEL std::uint64_t vertex_on(const PlaneCut& cut, const Columns& columns,
                                    std::int64_t cell_w, int edge) {
  const int corner = first_corner(edge);
  const int column = corner % 4;
  const std::int64_t w = cell_w + corner / 4;
  const std::uint64_t* starts =
      cut.shares.vertices + item_of(cut, columns.u + column % 2, columns.v + column / 2);
  if (edge / 4 == 2) return starts[0];
  if (edge / 4 == 1) return starts[1] - (columns.upper(column, column + 2) - w);
  return starts[0] + cuts_column(cut, columns.level[column]) +
         (w - columns.lower(column, column + 1));
}

WEFT_KERNEL void fill_column(const FillCutJob& job, std::int64_t item) {
  const PlaneCut& cut = job.cut;
  const SheetOutput& out = job.output;
  const Columns columns(cut, item);
  if (!columns.is_in(cut.points)) return;
  write_vertices(cut, columns, out.positions + out.first_vertex + cut.shares.vertices[item]);

  const int corners = cut.cases->corners;
  std::uint64_t primitive = out.first_primitive + cut.shares.primitives[item];
  for_each_cut_cell(cut, columns, [&](std::int64_t w, const CellCase& cell) {
    for (int i = 0; i < cell.primitives * corners; ++i)
      out.indices[primitive * corners + i] =
          out.first_vertex + static_cast<std::uint32_t>(vertex_on(cut, columns, w, cell.edges[i]));
    for (int i = 0; i < cell.primitives; ++i, ++primitive) {
      if (out.edge_flags) out.edge_flags[primitive] = cell.edge_flags[i];
      if (out.cells)
        out.cells[primitive] =
            out.stored_cells.offset(to_grid_axes(cut, Index3{columns.u, columns.v, w}));
    }
  });
}

}  // namespace

template <>
WEFT_KERNEL void run(const CountCutJob& job, std::int64_t item) {
  const PlaneCut& cut = job.cut;
  const Columns columns(cut, item);
  std::uint64_t vertices = cuts_column(cut, columns.level[0]);
  for (int other = 1; other <= 2; ++other)
    vertices += columns.upper(0, other) - columns.lower(0, other);
  std::uint64_t primitives = 0;
  for_each_cut_cell(cut, columns,
                    [&](auto, const CellCase& cell) { primitives += cell.primitives; });
  cut.shares.vertices[item] = columns.is_in(cut.points) ? vertices : 0;
  cut.shares.primitives[item] = primitives;
}
WEFT_EXPORT_JOB(CountCutJob);

template <>
WEFT_KERNEL void run(const FillCutJob& job, std::int64_t item) {
  fill_column(job, item);
}
WEFT_EXPORT_JOB(FillCutJob);

}  // namespace weft::WEFT_TARGET
