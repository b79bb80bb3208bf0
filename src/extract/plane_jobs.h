#pragma once

// A plane is a height `w` over the two other axes `u` and `v`, which follow it cyclically. The work
// goes by columns of points along `w`, so it grows with the cut and not with the volume.

#include "extract/surface_jobs.h"

namespace weft {

/// Columns are numbered in square patches of this width, which keeps runs of triangles compact.
inline constexpr int patch_width = 8;

struct PlaneCut {
  int w_axis;
  double height, u_slope, v_slope;  ///< In the whole grid's indices. No slope is over 1.
  bool faces_up;                    ///< Triangles run counter-clockwise when seen from high `w`.
  Box cells, points;                ///< The brick's, as (u, v, w).
  std::int64_t patches_along_u;
  const CellCases* cases;
  Shares shares;
};

/// An item of either job is a column.
struct CountCutJob {
  PlaneCut cut;
};

struct FillCutJob {
  PlaneCut cut;
  SheetOutput output;
};

}  // namespace weft
