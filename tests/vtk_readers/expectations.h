#pragma once

#include "mesh_readers/meshes.h"
#include "vtk_readers/samples.h"

namespace weft::test {

inline const Numbers zero_to_eleven{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

inline std::string image_error(const std::string& name, std::string_view bytes) {
  const std::string error = error_reading({Scratch().write(name, bytes)});
  return mentions(error, name) ? error : "a message without the file's name";
}

/// That of poly_piece() and legacy_poly_data().
inline void expect_sample_mesh(const MeshFile& file) {
  const Mesh& mesh = file.mesh;
  EXPECT_EQ(file.cells, 4);
  EXPECT_EQ(file.points, 4);
  EXPECT_EQ(bounds_of(file.bounds), (Numbers{0, 2, 0, 1, 0, 0}));
  EXPECT_EQ(mesh.triangles.to_vector(), (Indices{0, 1, 2, 0, 2, 3, 0, 1, 3, 3, 1, 2}));
  EXPECT_EQ(mesh.lines.to_vector(), (Indices{0, 1, 1, 2}));
  EXPECT_EQ(mesh.points.to_vector(), Indices{3});
  EXPECT_EQ(field_of(mesh, "id", Association::point), (Numbers{5, 6, 7, 8}));
  EXPECT_EQ(field_of(mesh, "id", Association::cell), (Numbers{2, 2, 3, 3, 1, 1, 0}));
  EXPECT_EQ(mesh.vertex_colors.to_vector(),
            (Colors{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {51, 51, 51, 255}}));
  EXPECT_EQ(mesh.normals.to_vector(), std::vector<Vec3f>(4, {0, 0, 1}));
}

}  // namespace weft::test
