#pragma once

#include "data/incidence.h"
#include "data/shared_points.h"
#include "extract/average_jobs.h"
#include "extract/neighbourhood_jobs.h"

namespace weft {

/// Works out what depends on the cells around a point, on all ranks. It stays valid while the mesh
/// keeps its faces. Calls are collective; meshes, values and results lie on `device`.
class Neighbourhood {
 public:
  /// `mesh` is on the host.
  Neighbourhood(const CellMesh& mesh, SharedPoints shared);

  [[nodiscard]] const SharedPoints& shared() const { return shared_; }

  /// Gives each point the unweighted mean of the finite boundary values around it, or else of the
  /// cells. All copies of a point get the same bits.
  [[nodiscard]] Field average(Device device, const CellMesh& mesh, const CellValues& of_cells);

  /// A value a cell, exact for a linear field. `stored` is a field of up to three components, and
  /// `at_points` is the field itself or its average. Lengths count in `unit`s of the positions.
  /// `host` and `mesh` are one mesh.
  [[nodiscard]] Field derive(Device device, const CellMesh& host, const CellMesh& mesh,
                             const CellValues& stored, const Field& at_points, Derivative kind,
                             double unit);

 private:
  void spread(Device device, const CellFaces& faces, const CellValues& of_cells,
              const PointSums& sums);
  void add_other_copies(Device device, const PointSums& sums) const;

  SharedPoints shared_;
  IrregularCells irregular_;
  Buffer<PointLists::Reach> face_reaches_, cell_reaches_;  // on the host
};

}  // namespace weft
