#pragma once

// Small grids in VTK's formats, for the tests and as seeds for fuzzing. Each is a box of two unit
// cubes, one on top of the other, from height `z` up. The cells' "id" is their height, and so is
// the points'.

#include "vtk_readers/samples.h"

namespace weft::test {

using Values = std::vector<double>;

inline Values box_points(double z) {
  Values points;
  for (int i = 0; i < 12; ++i)
    points.insert(points.end(), {i & 1 ? 1. : 0., i & 2 ? 1. : 0., z + (i >> 2)});
  return points;
}

inline Values box_heights(double z) {
  Values heights;
  for (int i = 0; i < 12; ++i) heights.push_back(z + (i >> 2));
  return heights;
}

inline std::string box_fields(XmlSample& sample, double z, const std::string& more = "") {
  std::string text = "<PointData>\n" + sample.array("id", ValueType::float32, 1, box_heights(z));
  text += "</PointData>\n<CellData>\n" + sample.array("id", ValueType::int16, 1, {z, z + 1});
  return text + more + "</CellData>\n";
}

inline std::string box_xml_points(XmlSample& sample, double z) {
  return "<Points>\n" + sample.array("", ValueType::float64, 3, box_points(z)) + "</Points>\n";
}

/// The upper cube as a polyhedron.
inline const Values face_stream{6, 4, 4, 6,  7, 5, 4, 8, 9,  11, 10, 4, 4, 5, 9, 8,
                                4, 5, 7, 11, 9, 4, 7, 6, 10, 11, 4,  6, 4, 8, 10};

enum class Polyhedra { none, old_layout, new_layout };

inline std::string vtu_piece(XmlSample& sample, double z = 0, Polyhedra polyhedra = Polyhedra::none,
                             const std::string& more_cell_data = "") {
  using enum ValueType;
  std::string text = "<Piece NumberOfPoints='+12' NumberOfCells='+2'>\n";
  text += box_fields(sample, z, more_cell_data);
  text += box_xml_points(sample, z) + "<Cells>\n";
  text +=
      sample.array("connectivity", int64, 1, {0, 1, 3, 2, 4, 5, 7, 6, 4, 5, 6, 7, 8, 9, 10, 11});
  text += sample.array("offsets", int32, 1, {8, 16});
  text += sample.array("types", uint8, 1, {12, polyhedra == Polyhedra::none ? 11. : 42.});
  if (polyhedra == Polyhedra::old_layout) {
    text += sample.array("faces", int64, 1, face_stream);
    text += sample.array("faceoffsets", int64, 1, {-1, 31});
  } else if (polyhedra == Polyhedra::new_layout) {
    Values corners;
    for (std::size_t i = 1; i < face_stream.size(); ++i)
      if (i % 5 != 1) corners.push_back(face_stream[i]);
    text += sample.array("face_connectivity", int64, 1, corners);
    text += sample.array("face_offsets", int64, 1, {4, 8, 12, 16, 20, 24});
    text += sample.array("polyhedron_to_faces", int64, 1, {5, 4, 3, 2, 1, 0});
    text += sample.array("polyhedron_offsets", int64, 1, {0, 6});
  }
  return text + "</Cells>\n</Piece>\n";
}

inline std::string box_vtu(XmlSample sample, double z = 0, Polyhedra polyhedra = Polyhedra::none) {
  const std::string piece = vtu_piece(sample, z, polyhedra);
  return sample.file("UnstructuredGrid", "", piece);
}

inline std::string box_extent(double z) { return fmt::format("Extent='0 1 0 1 {} {}'", z, z + 2); }

/// `type` is "ImageData", "RectilinearGrid" or "StructuredGrid".
inline std::string box_lattice(XmlSample sample, const std::string& type, double z = 0) {
  std::string piece = fmt::format("<Piece {}>\n{}", box_extent(z), box_fields(sample, z));
  if (type == "StructuredGrid") piece += box_xml_points(sample, z);
  if (type == "RectilinearGrid") {
    piece += "<Coordinates>\n";
    for (const Values& axis : {Values{1, 0}, Values{0, 1}, Values{z, z + 1, z + 2}})
      piece += sample.array("", ValueType::float32, 1, axis);
    piece += "</Coordinates>\n";
  }
  return sample.file(type, "Whole" + box_extent(z), piece + "</Piece>\n");
}

/// `kind` is "UNSTRUCTURED", "STRUCTURED" or "RECTILINEAR".
inline std::string legacy_box(const std::string& kind, bool text, bool version_5 = false) {
  using enum ValueType;
  const auto values = [&](ValueType type, const Values& numbers) {
    return encoded_values(type, numbers, text, true) + "\n";
  };
  std::string file = fmt::format("# vtk DataFile Version {}\nbox\n{}\nDATASET {}_GRID\n",
                                 version_5 ? "5.1" : "1.0", text ? "ASCII" : "BINARY", kind);
  if (kind != "UNSTRUCTURED") file += "DIMENSIONS 2 2 3\n";
  if (kind == "RECTILINEAR")
    file += "X_COORDINATES 2 int\n" + values(int32, {0, 1}) + "Y_COORDINATES 2 float\n" +
            values(float32, {0, 1}) + "Z_COORDINATES 3 double\n" + values(float64, {0, 1, 2});
  else
    file += "POINTS 12 float\n" + values(float32, box_points(0));
  if (kind == "UNSTRUCTURED") {
    Values cells =
        version_5 ? Values{0, 1, 3, 2, 4, 5, 7, 6} : Values{8, 0, 1, 3, 2, 4, 5, 7, 6, 31};
    cells.insert(cells.end(), face_stream.begin(), face_stream.end());
    file += version_5 ? "CELLS 3 39\nOFFSETS vtktypeint64\n" + values(int64, {0, 8, 39}) +
                            "CONNECTIVITY vtktypeint32\n"
                      : "CELLS 2 41\n";
    file += values(int32, cells) + "CELL_TYPES 2\n" + values(int32, {12, 42});
  }
  return file + "CELL_DATA 2\nSCALARS id int\nLOOKUP_TABLE default\n" + values(int32, {0, 1}) +
         "POINT_DATA 12\nFIELD f 1\nid 1 12 float\n" + values(float32, box_heights(0));
}

}  // namespace weft::test
