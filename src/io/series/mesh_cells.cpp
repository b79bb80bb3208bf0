#include "io/listed_cells.h"
#include "io/mesh/arrays.h"
#include "io/mesh/polygon_mesh.h"
#include "io/series/series.h"

namespace weft {
namespace {

class MeshCells final : public CellLister {
 public:
  MeshCells(std::string path, MeshFile file) : path_(std::move(path)), file_(std::move(file)) {}

  [[nodiscard]] const std::vector<double>& times() const override { return times_; }

  CellHeader header(std::size_t /*time*/) override {
    CellHeader header{.format = file_.format, .pieces = {{}}, .stance = file_.stance};
    header.caveat = file_.caveat;
    for (const Field& field : file_.mesh.fields) header.fields.push_back(field.info);
    for (const Patch& patch : file_.patches) header.patches.push_back({patch.name});
    return header;
  }

  CellList read_cells(std::size_t /*piece*/, std::size_t /*time*/) override {
    const Mesh& mesh = file_.mesh;
    const std::size_t count = mesh.primitive_count();
    CellList cells{
        path_, mesh.positions.size(), Buffer<std::uint8_t>(count), Buffer<std::uint64_t>(count + 1),
        Buffer<std::uint32_t>(mesh.triangles.size() + mesh.lines.size() + mesh.points.size())};
    std::size_t cell = 0;
    cells.starts[0] = 0;
    const auto add = [&](const Buffer<std::uint32_t>& corners, std::uint8_t type, int size) {
      std::ranges::copy(corners.span(), cells.points.data() + cells.starts[cell]);
      for (const std::size_t end = cell + corners.size() / size; cell < end; ++cell) {
        cells.types[cell] = type;
        cells.starts[cell + 1] = cells.starts[cell] + size;
      }
    };
    add(mesh.triangles, 5, 3), add(mesh.lines, 3, 2), add(mesh.points, 1, 1);

    cells.patches = Buffer<std::int32_t>(count);
    std::ranges::fill(cells.patches.span(), FaceRun::unnamed);
    for (int number = 0; const Patch& patch : file_.patches)
      std::fill_n(cells.patches.data() + patch.first_triangle, patch.triangles, number++);
    return cells;
  }

  Field read_points(std::size_t /*piece*/, std::size_t /*time*/) override {
    const Mesh& mesh = file_.mesh;
    Field points = make_coordinates(ValueType::float64, mesh.positions.size());
    for_each_index(mesh.positions.size(), [&](std::size_t i) {
      points.as<Vec3>()[i] = mesh.to_world.point(vector_cast<double>(mesh.positions[i]));
    });
    return points;
  }

  Field read_field(std::size_t /*piece*/, const FieldInfo& info, std::size_t /*time*/) override {
    for (const Field& field : file_.mesh.fields)
      if (field.info.name == info.name && field.info.association == info.association)
        return {field.info, field.values.copy_to(Device::scalar)};
    return {info};
  }

  std::vector<std::uint32_t> read_zone(std::size_t /*piece*/, std::size_t /*zone*/,
                                       std::size_t /*time*/) override {
    return {};
  }

 private:
  std::string path_;
  MeshFile file_;
  std::vector<double> times_;
};

}  // namespace

std::unique_ptr<CellSource> cells_of_mesh(std::string path, MeshFile file) {
  return source_of(std::make_unique<MeshCells>(std::move(path), std::move(file)));
}

}  // namespace weft
