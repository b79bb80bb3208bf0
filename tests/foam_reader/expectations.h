#pragma once

#include <set>

#include "foam_reader/reading.h"
#include "support/deflated.h"

namespace weft::test {

/// OpenFOAM leaves `boundary` plain.
inline CaseFiles gzipped(const CaseFiles& files) {
  CaseFiles result;
  for (const auto& [name, bytes] : files)
    if (name.ends_with("boundary"))
      result[name] = bytes;
    else
      result[name + ".gz"] = deflated(bytes);
  return result;
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// Checks that each cell is a closed unit cube with the fields' values, and returns their centres.
inline std::vector<Vec3> expect_cubes(const FoamShare& share, double time) {
  const CellFaces& faces = share.faces;
  std::vector<Vec3> centres(faces.cell_count), inward_sums(faces.cell_count);
  for (std::size_t face = 0; face < faces.count(); ++face) {
    const Vec3 centre = (share.point(face, 0) + share.point(face, 2)) / 2;
    const Vec3 normal = cross(share.point(face, 1) - share.point(face, 0),
                              share.point(face, 3) - share.point(face, 0));
    const auto add = [&](std::uint32_t cell, double side) {
      centres[cell] = centre + normal * side;
      inward_sums[cell] = inward_sums[cell] + centres[cell];
    };
    add(faces.owners[face], -.5);
    if (face < faces.inner_count()) add(faces.neighbours[face], .5);
  }
  std::size_t wrong = 0;
  std::vector<std::uint32_t> floor;
  const float* p = share.fields.at("p").values.as<float>();
  const Vec3f* u = share.fields.at("U").values.as<Vec3f>();
  for (std::uint32_t cell = 0; cell < faces.cell_count; ++cell) {
    const Vec3& centre = centres[cell];
    wrong += !(inward_sums[cell] == centre * 6 && p[cell] == pressure_at(centre, time) &&
               vector_cast<double>(u[cell]) == velocity_at(centre));
    if (centre.z == .5) floor.push_back(cell);
  }
  const float* q = share.fields.at("q").values.as<float>();
  for (std::size_t point = 0; point < share.points.elements(); ++point)
    wrong += q[point] != pressure_at(share.points.as<Vec3>()[point], time);
  EXPECT_EQ(wrong, 0u);
  EXPECT_EQ(share.zones.at("floor"), floor);
  return centres;
}

/// Adds the number of faces of each patch to `counts`.
inline void expect_patch_values(const FoamShare& share, double time,
                                std::vector<std::int64_t>& counts) {
  constexpr int walls = 2;
  std::size_t wrong = 0;
  for (const FaceRun& run : share.faces.boundary)
    for (std::size_t face = run.begin; face < run.end; ++face) {
      const std::size_t at = face - share.faces.inner_count();
      const float p = share.fields.at("p").boundary.as<float>()[at];
      const Vec3f u = share.fields.at("U").boundary.as<Vec3f>()[at];
      const bool has_p = run.patch != FaceRun::seam && run.patch != walls;
      wrong += has_p ? p != pressure_at((share.point(face, 0) + share.point(face, 2)) / 2, time)
                     : !std::isnan(p);
      wrong += run.patch == walls ? !(u == Vec3f{}) : !std::isnan(u.x);
      if (run.patch != FaceRun::seam) ++counts.at(run.patch);
    }
  EXPECT_EQ(wrong, 0u);
}

/// Checks that the shares together are a FoamBox of `size`.
inline void expect_box(CellSource& source, const Index3& size, std::size_t time = 0,
                       std::initializer_list<int> part_counts = {1, 3}) {
  for (const int parts : part_counts) {
    SCOPED_TRACE(fmt::format("{} parts", parts));
    std::vector<double> cells;
    std::vector<std::int64_t> patch_faces(3);
    for (const FoamShare& share : read_shares(source, time, parts)) {
      ASSERT_TRUE(share.is_consistent());
      for (const Vec3& at : expect_cubes(share, source.times()[time]))
        cells.push_back(at.x + size.x * (at.y + size.y * at.z));
      expect_patch_values(share, source.times()[time], patch_faces);
    }
    std::ranges::sort(cells);
    EXPECT_EQ(std::ssize(cells), size.x * size.y * size.z);
    EXPECT_EQ(std::ranges::adjacent_find(cells), cells.end());
    EXPECT_EQ(patch_faces,
              (std::vector{size.y * size.z, size.y * size.z, 2 * size.x * (size.y + size.z)}));
  }
}

/// A case on disk, opened.
struct WrittenCase {
  Scratch scratch;
  std::unique_ptr<CellSource> source;

  explicit WrittenCase(const CaseFiles& files) {
    write_case(scratch, files);
    source = open_case(scratch.path());
  }
};

inline std::string error_reading(const CaseFiles& files, int parts = 1) {
  return error_of([&] { read_shares(*WrittenCase(files).source, 0, parts); });
}

inline constexpr Index3 small_box{4, 3, 2};

}  // namespace weft::test
