#include "flow/sheet.h"

namespace weft::flow {

CellMesh thickened(const CellMesh& flat, int axis) {
  constexpr float half_thickness = 0x1p-10F;
  const std::uint32_t count = flat.positions.size();
  CellMesh thick{flat.to_world, Buffer<Vec3f>(2 * std::size_t{count})};
  for (std::uint32_t point = 0; point < count; ++point) {
    thick.positions[point] = thick.positions[count + point] = flat.positions[point];
    thick.positions[point][axis] -= half_thickness;
    thick.positions[count + point][axis] += half_thickness;
  }

  std::vector<std::uint32_t> starts{0}, points, owners;
  const auto add_faces = [&](int patch, const auto& add) {
    const std::uint32_t first = owners.size();
    for (std::size_t face = 0; face < flat.faces.count(); ++face)
      if (const auto polygon = flat.faces.points_of(face); polygon.size() >= 3)
        add(polygon, [&] {
          starts.push_back(points.size());
          owners.push_back(flat.faces.owners[face]);
        });
    thick.faces.boundary.push_back({patch, first, static_cast<std::uint32_t>(owners.size())});
  };
  add_faces(FaceRun::unnamed, [&](std::span<const std::uint32_t> polygon, const auto& close_face) {
    points.insert(points.end(), polygon.rbegin(), polygon.rend());
    close_face();
    for (const std::uint32_t point : polygon) points.push_back(count + point);
    close_face();
  });
  add_faces(FaceRun::seam, [&](std::span<const std::uint32_t> polygon, const auto& close_face) {
    for (std::size_t edge = 0; edge < polygon.size(); ++edge) {
      const std::uint32_t from = polygon[edge], to = polygon[(edge + 1) % polygon.size()];
      points.insert(points.end(), {from, to, count + to, count + from});
      close_face();
    }
  });
  thick.faces.cell_count = flat.faces.cell_count;
  thick.faces.starts = to_buffer(starts);
  thick.faces.points = to_buffer(points);
  thick.faces.owners = to_buffer(owners);
  return thick;
}

}  // namespace weft::flow
