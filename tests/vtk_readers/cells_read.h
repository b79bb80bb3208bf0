#pragma once

#include "listed_cells/measures.h"
#include "vtk_readers/expectations.h"
#include "vtk_readers/grid_samples.h"

namespace weft::test {

inline std::unique_ptr<CellSource> open_cells(const std::string& path) {
  return std::get<std::unique_ptr<CellSource>>(open_source({path}));
}

/// All pieces of one time, one after another.
struct CellsRead : Measures {
  CellHeader header;
  Numbers cell_ids, point_ids, heights;
  std::map<std::string, std::size_t> zone_sizes;

  explicit CellsRead(const std::string& path, std::size_t time = 0) {
    const auto source = open_cells(path);
    header = source->header(time);
    for (std::size_t number = 0; number < header.pieces.size(); ++number) {
      const auto piece = source->open({number}, time);
      const CellFaces all = piece->read_faces();
      const Field points = piece->read_points(time);
      add(all, points);
      const Numbers coordinates = numbers_of(points);
      for (std::size_t i = 2; i < coordinates.size(); i += 3) heights.push_back(coordinates[i]);
      for (const FieldInfo& info : header.fields) {
        const Numbers values = numbers_of(piece->read_field(info, time).values);
        Numbers& ids = info.association == Association::cell ? cell_ids : point_ids;
        if (info.name == "id") ids.insert(ids.end(), values.begin(), values.end());
      }
      for (std::size_t zone = 0; zone < header.zones.size(); ++zone)
        zone_sizes[header.zones[zone]] += piece->read_zone(zone).size();
    }
  }
};

/// Those of grid_samples.h, with these heights of their cells.
inline void expect_boxes(CellsRead read, const Numbers& cell_ids = {0, 1}) {
  EXPECT_EQ(read.cell_ids, cell_ids);
  EXPECT_EQ(read.point_ids, read.heights);
  EXPECT_NEAR(read.volume, cell_ids.size(), 1e-9);
  EXPECT_EQ(read.areas[FaceRun::unnamed], 5 * cell_ids.size());
}

inline std::string cells_error(const std::string& path) {
  return error_of([&] { CellsRead{path}; });
}

}  // namespace weft::test
