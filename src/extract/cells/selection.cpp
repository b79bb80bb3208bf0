#include "extract/cells/selection.h"

#include "core/launch.h"

namespace weft {

FacesView view_of(const ChosenCells& cells) {
  const CellFaces& faces = cells.mesh.faces;
  return {.positions = cells.mesh.positions.data(),
          .starts = faces.starts.data(),
          .points = faces.points.data(),
          .owners = faces.owners.data(),
          .neighbours = faces.neighbours.data(),
          .solid = faces.solid.data(),
          .chosen = cells.selection ? cells.selection->cells.data() : nullptr,
          .count = static_cast<std::uint32_t>(faces.count()),
          .inner_count = static_cast<std::uint32_t>(faces.inner_count()),
          .cell_count = faces.cell_count};
}

Buffer<std::uint8_t> cells_between(Device device, const CellMesh& mesh, const Field& field,
                                   double low, double high, bool invert) {
  constexpr std::int64_t grain = 16384;
  const FacesView faces = view_of({mesh});
  // The ends are rounded as the values were, so that a value which equals one is still kept.
  const auto from = static_cast<float>(low);
  const auto to = static_cast<float>(high);
  Buffer<std::uint8_t> cells(device, faces.cell_count);
  if (field.info.association == Association::cell) {
    launch(device, TestCellsJob{field.as<float>(), from, to, invert, cells.data()},
           faces.cell_count, grain);
  } else {
    cells.fill_bytes(1);
    launch(device, StrikeCellsJob{faces, field.as<float>(), from, to, invert, cells.data()},
           faces.count, grain);
  }
  return cells;
}

}  // namespace weft
