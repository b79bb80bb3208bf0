#include "io/vtk/piece_cells.h"

#include "core/error.h"
#include "core/scan.h"
#include "io/vtk/whole_arrays.h"

namespace weft {
namespace {

constexpr std::uint8_t polyhedron_type = 42;

/// `to_byte` takes each value as read_indices() gives it.
Buffer<std::uint8_t> read_small(InputFile& file, const StoredValues& values,
                                std::uint8_t (*to_byte)(std::uint32_t)) {
  const Buffer<std::uint32_t> wide = read_indices(file, values);
  Buffer<std::uint8_t> small(wide.size());
  for_each_index(wide.size(), [&](std::size_t i) { small[i] = to_byte(wide[i]); });
  return small;
}

std::uint8_t clamped(std::uint32_t value) { return std::min<std::uint32_t>(value, UINT8_MAX); }

Buffer<std::uint8_t> read_ghosts(const OpenPiece& open, Association association) {
  if (const StoredValues* flags = open.piece.find("vtkGhostType", association))
    return read_small(open.file, *flags, clamped);
  if (association == Association::point)
    return read_small(open.file, open.piece.visible,
                      [](std::uint32_t visible) -> std::uint8_t { return visible ? 0 : 2; });
  // Before VTK 6.3, ghost cells had a level above 0.
  const StoredValues* levels = open.piece.find("vtkGhostLevels", association);
  if (!levels) return {};
  return read_small(open.file, *levels,
                    [](std::uint32_t level) -> std::uint8_t { return level > 0; });
}

/// Gives each polyhedron its faces in place of its list of points.
void insert_polyhedra(InputFile& file, const StoredPolyhedra& stored, CellList& cells) {
  const Buffer<std::uint32_t> ends = read_indices(file, stored.ends);
  const Buffer<std::uint32_t> entries = read_indices(file, stored.entries);
  const CornerLists faces = stored.faces ? read_corner_lists(file, *stored.faces) : CornerLists();
  const auto fail_at = [&](std::size_t cell) {
    fail("{} is damaged: the faces of cell {}, a polyhedron, are not among its faces", file.path(),
         cell);
  };

  // Other cells' ends may be anything, so a polyhedron begins where the one before it ends.
  const std::size_t count = cells.types.size();
  Buffer<std::uint32_t> begins(count);
  for (std::uint32_t cell = 0, next = 0; cell < count; ++cell) {
    if (cells.types[cell] != polyhedron_type) continue;
    if (cell >= ends.size() || ends[cell] < next || ends[cell] > entries.size()) fail_at(cell);
    begins[cell] = std::exchange(next, ends[cell]);
  }
  const auto visit = [&](std::size_t cell, const auto& use) {
    using Indices = std::span<const std::uint32_t>;
    const auto use_size = [&](Indices list) {
      use(std::array{static_cast<std::uint32_t>(list.size())});
    };
    if (cells.types[cell] != polyhedron_type)
      return use(Indices(cells.points.data() + cells.starts[cell],
                         cells.points.data() + cells.starts[cell + 1]));
    const Indices entry(entries.data() + begins[cell], entries.data() + ends[cell]);
    if (!stored.faces) return use(entry);
    use_size(entry);
    for (const std::uint32_t face : entry) {
      if (face >= faces.size()) fail_at(cell);
      use_size(faces[face]);
      use(faces[face]);
    }
  };

  Buffer<std::uint64_t> starts(count + 1);
  starts.fill_bytes(0);
  for_each_index(count, [&](std::size_t cell) {
    visit(cell, [&](const auto& part) { starts[cell] += part.size(); });
  });
  Buffer<std::uint32_t> points(exclusive_scan(starts));
  for_each_index(count, [&](std::size_t cell) {
    std::uint32_t* out = points.data() + starts[cell];
    visit(cell, [&](const auto& part) { out = std::ranges::copy(part, out).out; });
  });
  cells.starts = std::move(starts);
  cells.points = std::move(points);
}

void read_unstructured(const OpenPiece& open, CellList& cells) {
  CornerLists lists = read_corner_lists(open.file, open.piece.cells[0]);
  cells.types = read_small(open.file, open.piece.types, clamped);
  cells.points = std::move(lists.corners);
  cells.starts = Buffer<std::uint64_t>(lists.ends.size() + 1);
  cells.starts[0] = 0;
  std::ranges::copy(lists.ends.span(), cells.starts.data() + 1);
  if (open.piece.polyhedra && std::ranges::count(cells.types.span(), polyhedron_type) > 0)
    insert_polyhedra(open.file, *open.piece.polyhedra, cells);
}

void read_polygonal(const OpenPiece& open, CellList& cells) {
  constexpr std::array<std::uint8_t, 4> types{2, 4, 7, 6};
  std::array<CornerLists, 4> kinds;
  std::size_t corners = 0;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    kinds[kind] = read_corner_lists(open.file, open.piece.cells[kind]);
    corners += kinds[kind].corners.size();
  }
  cells.types = Buffer<std::uint8_t>(open.piece.cell_count());
  cells.starts = Buffer<std::uint64_t>(cells.types.size() + 1);
  cells.points = Buffer<std::uint32_t>(corners);
  cells.starts[0] = 0;
  for (std::size_t kind = 0, cell = 0; kind < kinds.size(); ++kind) {
    const std::uint64_t first = cells.starts[cell];
    std::ranges::copy(kinds[kind].corners.span(), cells.points.data() + first);
    for (const std::uint32_t end : kinds[kind].ends.span()) {
      cells.types[cell] = types[kind];
      cells.starts[++cell] = first + end;
    }
  }
}

/// `at(index)` gives a point, by its index within the extent.
template <class At>
Field lattice_points(const Box& extent, ValueType type, const At& at) {
  Field coordinates = make_coordinates(type, extent.count());
  const Index3 size = extent.size();
  parallel_for(size.y * size.z, 64, [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row)
      for (Index3 index{0, row % size.y, row / size.y}; index.x < size.x; ++index.x)
        if (type == ValueType::float32)
          coordinates.as<Vec3f>()[row * size.x + index.x] = vector_cast<float>(at(index));
        else
          coordinates.as<Vec3>()[row * size.x + index.x] = at(index);
  });
  return coordinates;
}

Field rectilinear_points(const OpenPiece& open) {
  std::array<std::vector<double>, 3> axes;
  ValueType type = ValueType::float32;
  for (int axis = 0; axis < 3; ++axis) {
    const StoredValues& stored = open.piece.axes[axis];
    axes[axis].resize(stored.count);
    read_as(open.file, stored, axes[axis].data());
    if (stored.info.type != ValueType::float32) type = ValueType::float64;
  }
  return lattice_points(open.piece.extent, type, [&](const Index3& index) {
    return Vec3{axes[0][index.x], axes[1][index.y], axes[2][index.z]};
  });
}

}  // namespace

bool is_ghost_array(const FieldInfo& info) {
  return info.name == "vtkGhostType" || info.name == "vtkGhostLevels";
}

CellList cells_of(const OpenPiece& open) {
  CellList cells{open.file.path(), open.piece.point_count()};
  if (const Index3 size = open.piece.extent.size(); has_extent(open.data.kind))
    cells = lattice_cells(open.file.path(), {size.x, size.y, size.z});
  else if (open.data.kind == VtkKind::unstructured)
    read_unstructured(open, cells);
  else
    read_polygonal(open, cells);
  cells.ghosts = read_ghosts(open, Association::cell);
  cells.point_ghosts = read_ghosts(open, Association::point);
  return cells;
}

Field coordinates_of(const OpenPiece& open) {
  const VtkPiece& piece = open.piece;
  if (open.data.kind == VtkKind::rectilinear) return rectilinear_points(open);
  if (open.data.kind == VtkKind::image)
    return lattice_points(piece.extent, ValueType::float64, [&](const Index3& index) {
      return open.data.to_world.point(vector_cast<double>(piece.extent.low + index));
    });
  Field coordinates = make_coordinates(piece.points.info.type, piece.point_count());
  if (coordinates.info.type == piece.points.info.type)
    read_bytes(open.file, piece.points, coordinates.values.data());
  else
    read_as(open.file, piece.points, coordinates.as<double>());
  return coordinates;
}

Field field_of(const OpenPiece& open, const FieldInfo& info) {
  const StoredValues* values = open.piece.find(info.name, info.association);
  if (!values || values->info.components != info.components) return {info};
  Field field = make_field(values->info, values->count / info.components);
  read_bytes(open.file, *values, field.values.data());
  return field;
}

}  // namespace weft
