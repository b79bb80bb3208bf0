#pragma once

#include <vector>

#include "data/grid.h"
#include "io/volume/dicom/pixels.h"
#include "weft/data_spec.h"

namespace weft::dicom {

struct Slice {
  const Image* image = nullptr;
  std::size_t frame = 0;
  Vec3 position{0, 0, 0};
  double slope = 1;
  double intercept = 0;
};

struct Stack {
  Grid grid;
  std::size_t times = 1;
  std::vector<Slice> slices;  ///< By position along the normal, then by time.
};

/// Sorts the frames into a regular grid, or throws. Uneven spacing passes if the spec has its own.
[[nodiscard]] Stack stack_of(const std::vector<Image>& images, const DataSpec& spec);

}  // namespace weft::dicom
