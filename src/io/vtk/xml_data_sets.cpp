#include "io/vtk/xml_data_sets.h"

#include <cmath>

#include "core/error.h"
#include "io/mesh/arrays.h"
#include "io/volume/file_names.h"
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

/// The arrays in an element such as <Cells>.
struct IndexArrays {
  const XmlFile& xml;
  pugi::xml_node piece;
  const char* kind;

  [[nodiscard]] pugi::xml_node find(const char* name) const {
    return piece.child(kind).find_child_by_attribute("Name", name);
  }
  StoredValues operator()(const char* name, std::optional<std::uint64_t> count = {}) const {
    const pugi::xml_node element = find(name);
    if (!element) xml.fail_at(piece, fmt::format("this piece has no '{}' for its {}", name, kind));
    StoredValues values = xml.array(element, count);
    if (count && values.info.components != 1)
      xml.fail_at(element, fmt::format("{} have one component", name));
    return values;
  }
};

StoredCells read_cells(const XmlFile& xml, pugi::xml_node piece, const char* kind) {
  auto number = xml.find(piece, fmt::format("NumberOf{}", kind).c_str());
  const std::uint64_t count = number ? number->count() : 0;
  if (count == 0) return {};
  const IndexArrays array{xml, piece, kind};
  return {count, array("connectivity"), array("offsets", count)};
}

void read_unstructured_cells(const XmlFile& xml, pugi::xml_node element, VtkPiece& piece) {
  piece.cells[0] = read_cells(xml, element, "Cells");
  if (piece.cell_count() == 0) return;
  const IndexArrays array{xml, element, "Cells"};
  piece.types = array("types", piece.cell_count());
  if (array.find("polyhedron_offsets")) {
    const StoredValues ends = array("face_offsets");
    piece.polyhedra = {array("polyhedron_offsets"), array("polyhedron_to_faces"),
                       StoredCells{ends.count, array("face_connectivity"), ends}};
  } else if (array.find("faceoffsets")) {
    piece.polyhedra = {array("faceoffsets"), array("faces")};
  }
}

VtkPiece read_listed_piece(const XmlFile& xml, pugi::xml_node element, VtkKind kind) {
  const std::uint64_t points = xml.require(element, "NumberOfPoints").count();
  VtkPiece piece;
  if (kind == VtkKind::unstructured)
    read_unstructured_cells(xml, element, piece);
  else
    piece.cells = {read_cells(xml, element, "Verts"), read_cells(xml, element, "Lines"),
                   read_cells(xml, element, "Polys"), read_cells(xml, element, "Strips")};
  if (points == 0 && piece.cell_count() > 0) xml.fail_at(element, "there are cells but no points");
  if (points > 0) piece.points = read_points(xml, element, points);
  return piece;
}

void read_axes(const XmlFile& xml, pugi::xml_node element, VtkPiece& piece) {
  int axis = 0;
  for (const pugi::xml_node array : element.child("Coordinates").children()) {
    if (axis == 3 || !XmlFile::holds_numbers(array)) continue;
    piece.axes[axis] = xml.array(array, piece.extent.size()[axis]);
    if (piece.axes[axis++].info.components != 1)
      xml.fail_at(array, "coordinates have one component");
  }
  if (axis < 3) xml.fail_at(element, "this piece needs three arrays of <Coordinates>");
}

VtkPiece read_structured_piece(const XmlFile& xml, pugi::xml_node element, VtkKind kind) {
  VtkPiece piece{extent_in(xml.require(element, "Extent"))};
  if (piece.extent.empty()) return piece;
  if (kind == VtkKind::curvilinear) piece.points = read_points(xml, element, piece.extent.count());
  if (kind == VtkKind::rectilinear) read_axes(xml, element, piece);
  return piece;
}

}  // namespace

VtkDataSet describe_xml_vtk(InputFile& file) {
  const VtkKind kind = vtk_kind_named(xml_vtk_kind(file), file.path());
  const XmlFile xml(file);
  const pugi::xml_node root = single_time_data_set(xml);
  VtkDataSet data{kind, fmt::format("VTK XML {}", vtk_kinds[static_cast<int>(kind)].for_people)};
  data.times = read_times(file, xml);
  if (kind == VtkKind::image) {
    data.extent = extent_in(xml.require(root, "WholeExtent"));
    data.to_world = read_placement(xml, root);
  }
  for (const pugi::xml_node element : root.children("Piece")) {
    VtkPiece piece = has_extent(kind) ? read_structured_piece(xml, element, kind)
                                      : read_listed_piece(xml, element, kind);
    if (piece.point_count() == 0) continue;
    add_fields(xml, element, piece);
    data.pieces.push_back(std::move(piece));
  }
  return data;
}

VtkDataSet describe_parallel_image(InputFile& file) {
  const XmlFile xml(file);
  const pugi::xml_node root = xml.data_set();
  VtkDataSet image{VtkKind::image,
                   "parallel VTK XML image",
                   {},
                   read_times(file, xml),
                   extent_in(xml.require(root, "WholeExtent")),
                   read_placement(xml, root)};
  for (const pugi::xml_node element : root.children("Piece")) {
    if (!xml.find(element, "Source")) continue;
    const Box extent = extent_in(xml.require(element, "Extent"));
    if (extent.empty()) continue;
    image.pieces.push_back(
        {.extent = extent,
         .source = file_beside(file.path(), element.attribute("Source").value())});
  }
  if (image.pieces.empty()) return image;
  InputFile first(image.pieces[0].source);
  image.pieces[0].fields = describe_vtk(first).fields();
  for (StoredField& field : image.pieces[0].fields)
    field.values.count = image.pieces[0].count(field.values.info.association);
  return image;
}

}  // namespace weft
