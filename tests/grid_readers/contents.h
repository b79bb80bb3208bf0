#pragma once

#include "io/source.h"
#include "listed_cells/measures.h"

namespace weft::test {

using Values = std::vector<double>;

/// All that a source of cells holds at one time. Only patches come from pieces that do not count.
struct Contents {
  Values times;
  CellHeader header;
  std::size_t cells = 0;
  std::vector<Vec3> points;
  double volume = 0, area = 0;
  std::map<std::string, double> patch_areas;
  std::map<std::string, std::size_t> patch_faces, zone_cells;
  std::map<std::string, Values> fields, patch_fields;

  explicit Contents(const std::string& path, std::size_t time = 0) {
    const Source opened = open_source({path});
    CellSource& source = *std::get<std::unique_ptr<CellSource>>(opened);
    times = source.times();
    header = source.header(time);
    for (std::size_t i = 0; i < header.pieces.size(); ++i)
      add(*source.open({i}, time), header.pieces[i].counts, time);
  }

 private:
  static Values values_of(const Field& field) {
    return with_type(field.info.type, [&]<class T>(T) {
      return Values(field.as<T>(), field.as<T>() + field.values.size() / sizeof(T));
    });
  }

  void add(CellPiece& piece, bool counts, std::size_t time) {
    const CellFaces faces = piece.read_faces();
    const Field coordinates = piece.read_points(time);
    const Measures measures(faces, coordinates);
    for (const auto& [patch, patch_area] : measures.areas) {
      if (counts) area += patch_area;
      if (patch < 0) continue;
      patch_areas[header.patches.at(patch).name] += patch_area;
      patch_faces[header.patches.at(patch).name] += measures.faces.at(patch);
    }
    for (const FieldInfo& info : header.fields)
      for (const double value : values_of(piece.read_field(info, time).values))
        (counts ? fields : patch_fields)[info.name].push_back(value);
    for (std::size_t zone = 0; zone < header.zones.size(); ++zone)
      zone_cells[header.zones[zone]] += piece.read_zone(zone).size() * counts;
    if (!counts) return;
    cells += faces.cell_count;
    volume += measures.volume;
    const Values xyz = values_of(coordinates);
    for (std::size_t i = 0; i < xyz.size(); i += 3)
      points.push_back({xyz[i], xyz[i + 1], xyz[i + 2]});
  }
};

using Areas = std::map<std::string, double>;
using Counts = std::map<std::string, std::size_t>;

inline std::string error_reading(const std::string& path, std::size_t time = 0) {
  return error_of([&] { Contents(path, time); });
}

/// NaN becomes -1, so that values can be compared.
inline Values defined(Values values) {
  std::ranges::replace_if(
      values, [](double value) { return std::isnan(value); }, -1);
  return values;
}

/// One coordinate of each point.
inline Values along(int axis, const std::vector<Vec3>& points) {
  Values values;
  for (const Vec3& point : points) values.push_back(point[axis]);
  return values;
}

/// The corners of all cells, numbered from `first`.
inline std::vector<int> nodes_of(const Listing& listing, int first = 1) {
  std::vector<int> nodes;
  for (const auto& [type, corners] : listing.cells)
    for (const int corner : corners) nodes.push_back(corner + first);
  return nodes;
}

/// The faces of cubes(1, 1, 1), with nodes from 1. They do not all turn the same way.
inline const std::vector<int> cube_faces{1, 2, 4, 3, 5, 6, 8, 7, 1, 2, 6, 5,
                                         3, 4, 8, 7, 1, 3, 7, 5, 2, 4, 8, 6};

/// Wherever the file at `path` is cut, reading it fails, quietly and naming it, unless only padding
/// is lost.
inline void expect_cuts_refused(const std::string& path, std::size_t cuts) {
  const Scratch scratch;
  const Contents whole(path);
  const std::string bytes = read_file(path), name = std::filesystem::path(path).filename();
  testing::internal::CaptureStderr();
  for (std::size_t cut = 0; cut < cuts; ++cut) {
    const std::string shorter = scratch.write(name, bytes.substr(0, bytes.size() * cut / cuts));
    if (mentions(error_reading(shorter), name)) continue;
    const Contents read(shorter);
    EXPECT_TRUE(read.points == whole.points && read.fields == whole.fields &&
                read.patch_areas == whole.patch_areas)
        << cut;
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace weft::test
