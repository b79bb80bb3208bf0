#pragma once

#include <cmath>
#include <cstdlib>

#include "foam_reader/cases.h"
#include "io/source.h"
#include "support/support.h"

namespace weft::test {

inline void write_case(const Scratch& scratch, const CaseFiles& files) {
  for (const auto& [name, bytes] : files) scratch.write(name, bytes);
}

inline std::unique_ptr<CellSource> open_case(const std::string& path) {
  return std::get<std::unique_ptr<CellSource>>(open_source({path}));
}

/// All of a share.
struct FoamShare {
  CellFaces faces;
  Field points;
  std::map<std::string, CellValues> fields;
  std::map<std::string, std::vector<std::uint32_t>> zones;
  PointNumbers numbers;

  FoamShare(CellSource& source, const CellHeader& header, const PieceShare& share,
            std::size_t time) {
    const auto piece = source.open(share, time);
    faces = piece->read_faces();
    points = piece->read_points(time);
    for (const FieldInfo& field : header.fields)
      fields[field.name] = piece->read_field(field, time);
    for (std::size_t zone = 0; zone < header.zones.size(); ++zone)
      zones[header.zones[zone]] = piece->read_zone(zone);
    numbers = piece->read_point_numbers();
  }

  [[nodiscard]] Vec3 point(std::size_t face, int corner) const {
    return points.as<Vec3>()[faces.points[faces.starts[face] + corner]];
  }

  /// Whether every index is in range and every array of the right length.
  [[nodiscard]] bool is_consistent() const {
    const auto below = [](const auto& indices, std::size_t count) {
      return std::ranges::all_of(indices, [&](std::uint32_t index) { return index < count; });
    };
    std::size_t face = faces.inner_count();
    for (const FaceRun& run : faces.boundary) face = run.begin == face ? run.end : ~std::size_t{0};
    for (const auto& [name, field] : fields) {
      const bool on_points = field.values.info.association == Association::point;
      if (!field.values.values.empty() &&
          field.values.elements() != (on_points ? points.elements() : faces.cell_count))
        return false;
    }
    return face == faces.count() && faces.starts.size() == faces.count() + 1 &&
           std::ranges::is_sorted(faces.starts.span()) &&
           faces.starts[face] == faces.points.size() &&
           below(faces.points.span(), points.elements()) &&
           below(faces.owners.span(), faces.cell_count) &&
           below(faces.neighbours.span(), faces.cell_count) &&
           std::ranges::all_of(
               zones, [&](const auto& zone) { return below(zone.second, faces.cell_count); });
  }
};

inline std::vector<FoamShare> read_shares(CellSource& source, std::size_t time, int parts) {
  const CellHeader header = source.header(time);
  std::vector<FoamShare> shares;
  for (std::size_t piece = 0; piece < header.pieces.size(); ++piece)
    for (int part = 0; part < parts; ++part)
      shares.emplace_back(source, header, PieceShare{piece, part, parts}, time);
  return shares;
}

}  // namespace weft::test
