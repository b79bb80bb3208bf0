#pragma once

// Files of any format as the steps of one source.

#include "io/series/timeline.h"
#include "io/source.h"

namespace weft {

/// For the file at `spec.path`, which `read` understands. Volumes on one grid stay a volume; all
/// else becomes cells.
[[nodiscard]] Source open_series(const DataSpec& spec, std::string format,
                                 Timeline (*read)(const std::string&));

/// For a .series.
[[nodiscard]] Source open_series_file(const DataSpec& spec);

// The parts of that. They take timelines with one file a step, and read it as `spec` says.

[[nodiscard]] Source open_step(DataSpec spec, const std::vector<ListedFile>& step);

/// Null unless a sample of the steps are volumes on the grid of `first`.
[[nodiscard]] std::unique_ptr<VolumeSource> volume_series(const DataSpec& spec, Timeline timeline,
                                                          std::unique_ptr<VolumeSource> first);
[[nodiscard]] std::unique_ptr<CellSource> cell_series(const DataSpec& spec, Timeline timeline,
                                                      TimelineReader read_timeline);

/// Each triangle, line and point is a cell. The file's own colours and normals are dropped.
[[nodiscard]] std::unique_ptr<CellSource> cells_of_mesh(std::string path, MeshFile file);

}  // namespace weft
