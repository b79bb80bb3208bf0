#pragma once

#include <optional>
#include <vector>

#include "io/volume/stored_array.h"
#include "io/volume/tiff/tiff_file.h"

namespace weft {

/// What ImageJ or an OME writer says about a stack, in the description of its first page.
struct StackNotes {
  /// How the pages count through z, channels and time, fastest first. Empty if nothing says.
  std::vector<ArrayAxis> page_axes;
  std::optional<double> depth;  ///< Between slices, in the unit of the pixels' size.
  ArrayMeaning meaning{.format = "TIFF", .stance = first_slice_on_top};
  bool imagej = false;
};

[[nodiscard]] StackNotes notes_of(const TiffFile& file);

}  // namespace weft
