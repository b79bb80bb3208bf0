#include "io/vtk/xml_data_sets.h"

#include <cmath>

#include "core/error.h"
#include "io/mesh/arrays.h"
#include "io/vtk/xml_file.h"

namespace weft {
namespace {

pugi::xml_node single_time_data_set(const XmlFile& xml) {
  auto times = xml.find(xml.data_set(), "TimeValues");
  if (times && (times->word(), times->more()))
    times->fail_here("several time steps in one file are not supported yet");
  return xml.data_set();
}

void add_fields(const XmlFile& xml, pugi::xml_node piece_element, VtkPiece& piece) {
  for (const Association association : {Association::point, Association::cell}) {
    const pugi::xml_node group =
        piece_element.child(association == Association::point ? "PointData" : "CellData");
    for (const pugi::xml_node element : group.children()) {
      if (!XmlFile::holds_numbers(element)) continue;
      StoredValues values = xml.array(element, piece.count(association));
      const auto is_active = [&](const char* role) {
        return group.attribute(role) && values.info.name == group.attribute(role).value();
      };
      const StoredField::Role role = is_active("Scalars")   ? StoredField::scalars
                                     : is_active("Normals") ? StoredField::normals
                                                            : StoredField::plain;
      piece.add_field(std::move(values), association, role);
    }
  }
}

std::vector<double> read_times(InputFile& file, const XmlFile& xml) {
  const pugi::xml_node element =
      xml.data_set().child("FieldData").find_child_by_attribute("Name", "TimeValue");
  if (!XmlFile::holds_numbers(element)) return {};
  const StoredValues values = xml.array(element, std::nullopt);
  if (values.count != 1) return {};
  double time = 0;
  read_stretches(file, values, [&](std::uint64_t, std::span<const std::byte> bytes) {
    convert_values(values.info.type, bytes, &time);
  });
  return std::isfinite(time) ? std::vector{time} : std::vector<double>();
}

Affine read_placement(const XmlFile& xml, pugi::xml_node image) {
  Affine to_world;
  if (auto matrix = xml.find(image, "Direction"))
    for (int row = 0; row < 3; ++row)
      for (int axis = 0; axis < 3; ++axis) to_world.axes[axis][row] = matrix->real();
  if (auto spacing = xml.find(image, "Spacing"))
    for (int axis = 0; axis < 3; ++axis)
      to_world.axes[axis] = to_world.axes[axis] * spacing->real();
  if (auto origin = xml.find(image, "Origin")) to_world.origin = read_vector(*origin);
  return to_world;
}

Box extent_in(TextCursor text) { return read_extent(text); }

StoredValues read_points(const XmlFile& xml, pugi::xml_node piece, std::uint64_t count) {
  const pugi::xml_node element = piece.child("Points").find_child(XmlFile::holds_numbers);
  if (!element) xml.fail_at(piece, "this piece has no array of <Points>");
  StoredValues points = xml.array(element, count);
  if (points.info.components != 3) xml.fail_at(element, "points need NumberOfComponents=\"3\"");
  return points;
}

StoredCells read_cells(const XmlFile& xml, pugi::xml_node piece, const std::string& kind) {
  auto number = xml.find(piece, ("NumberOf" + kind).c_str());
  const std::uint64_t count = number ? number->count() : 0;
  if (count == 0) return {};
  const auto array = [&](const char* name, std::optional<std::uint64_t> tuples) {
    const pugi::xml_node element = piece.child(kind.c_str()).find_child_by_attribute("Name", name);
    if (!element) xml.fail_at(piece, fmt::format("this piece has no '{}' for its {}", name, kind));
    StoredValues values = xml.array(element, tuples);
    if (tuples && values.info.components != 1) xml.fail_at(element, "offsets have one component");
    return values;
  };
  return {count, array("connectivity", std::nullopt), array("offsets", count)};
}

}  // namespace

VtkDataSet describe_xml_image(InputFile& file) {
  const XmlFile xml(file);
  const pugi::xml_node image = single_time_data_set(xml);
  VtkDataSet data{"VTK XML image",
                  {},
                  read_times(file, xml),
                  extent_in(xml.require(image, "WholeExtent")),
                  read_placement(xml, image)};
  for (const pugi::xml_node element : image.children("Piece")) {
    VtkPiece piece{extent_in(xml.require(element, "Extent"))};
    if (piece.extent.empty()) continue;
    add_fields(xml, element, piece);
    data.pieces.push_back(std::move(piece));
  }
  return data;
}

VtkDataSet describe_xml_poly_data(InputFile& file) {
  const XmlFile xml(file);
  VtkDataSet data{"VTK XML polydata"};
  for (const pugi::xml_node element : single_time_data_set(xml).children("Piece")) {
    const std::uint64_t points = xml.require(element, "NumberOfPoints").count();
    VtkPiece piece;
    piece.cells = {read_cells(xml, element, "Verts"), read_cells(xml, element, "Lines"),
                   read_cells(xml, element, "Polys"), read_cells(xml, element, "Strips")};
    if (points == 0 && piece.cell_count() > 0)
      xml.fail_at(element, "there are cells but no points");
    if (points == 0) continue;
    piece.points = read_points(xml, element, points);
    add_fields(xml, element, piece);
    data.pieces.push_back(std::move(piece));
  }
  return data;
}

}  // namespace weft
