#pragma once

#include "io/cell_source.h"
#include "io/series/timeline.h"
#include "io/vtk/data_set.h"

namespace weft {

/// VTK files of any kinds as one source of cells. `read_timeline` is called again on a refresh.
[[nodiscard]] std::unique_ptr<CellSource> open_vtk_cells(std::string format, Timeline timeline,
                                                         TimelineReader read_timeline = {});

/// For one file that has been described already.
[[nodiscard]] std::unique_ptr<CellSource> open_vtk_cells(const InputFile& file, VtkDataSet data);

}  // namespace weft
