// The first byte picks a small valid mesh or VTK file. Whatever becomes of it is refused with an
// Error, or is read with every index in range and every array of the right length.

#include <algorithm>
#include <cstdlib>

#include "core/names.h"
#include "fuzz/edits.h"
#include "io/source.h"
#include "support/support.h"
#include "vtk_readers/grid_samples.h"
#include "weft/error.h"

namespace weft::test {
namespace {

NamedSamples mesh_samples() {
  NamedSamples samples{{"a.stl", text_stl()},        {"a.stl", binary_stl()}, {"a.ply", text_ply()},
                       {"a.ply", binary_ply(false)}, {"a.obj", obj_sample()}, {"a.glb", glb()}};
  for (const bool text : {false, true})
    samples.insert(samples.end(), {{"a.vtk", legacy_image(text)},
                                   {"a.vtk", legacy_poly_data(text, false)},
                                   {"a.vtk", legacy_poly_data(text, true)}});
  for (const XmlSample& sample : std::vector<XmlSample>{{XmlSample::ascii},
                                                        {XmlSample::inline_base64},
                                                        {XmlSample::appended_raw, "", true},
                                                        {XmlSample::appended_raw, "LZ4", true},
                                                        {XmlSample::appended_raw, "LZMA"},
                                                        {XmlSample::appended_base64, "ZLib"}})
    samples.insert(samples.end(), {{"a.vti", small_vti(sample)}, {"a.vtp", small_vtp(sample)}});
  for (const XmlSample& sample : {XmlSample{}, XmlSample{XmlSample::appended_raw}})
    samples.insert(samples.end(), {{"a.vtu", box_vtu(sample, 0, Polyhedra::old_layout)},
                                   {"a.vtu", box_vtu(sample, 0, Polyhedra::new_layout)},
                                   {"a.vts", box_lattice(sample, "StructuredGrid")},
                                   {"a.vtr", box_lattice(sample, "RectilinearGrid")}});
  for (const char* kind : {"UNSTRUCTURED", "STRUCTURED", "RECTILINEAR"})
    for (const bool text : {false, true})
      samples.emplace_back("a.vtk", legacy_box(kind, text, text));
  return samples;
}

/// Materials, textures and listed files must not lead out of the scratch folder.
bool names_a_folder(const std::string& bytes) {
  const std::string text = lower_case(bytes);
  for (const char* key : {"mtllib", "texturefile", "uri", "file=", "source"})
    for (auto at = text.find(key); at != text.npos; at = text.find(key, at + 1))
      if (text.find_first_of("/\\%", at) < text.find('\n', at)) return true;
  return false;
}

bool is_consistent(const Mesh& mesh) {
  const std::size_t vertices = mesh.positions.size(), primitives = mesh.primitive_count();
  const auto fits = [](const auto& array, std::size_t size) {
    return array.empty() || array.size() == size;
  };
  for (const auto* corners : {&mesh.triangles, &mesh.lines, &mesh.points})
    for (const std::uint32_t vertex : corners->span())
      if (vertex >= vertices) return false;
  for (const Field& field : mesh.fields)
    if (field.elements() != (field.info.association == Association::point ? vertices : primitives))
      return false;
  return fits(mesh.normals, vertices) && fits(mesh.vertex_colors, vertices) &&
         fits(mesh.uvs, vertices) && fits(mesh.primitive_colors, primitives) &&
         fits(mesh.edge_flags, mesh.triangle_count()) &&
         fits(mesh.triangle_textures, mesh.triangle_count());
}

bool is_consistent(CellSource& source, const PieceShare& share) {
  const auto piece = source.open(share, 0);
  const CellFaces faces = piece->read_faces();
  const std::size_t points = piece->read_points(0).elements();
  const auto below = [](const Buffer<std::uint32_t>& indices, std::size_t end) {
    return indices.empty() || std::ranges::max(indices.span()) < end;
  };
  for (const FieldInfo& info : source.header(0).fields)
    if (const std::size_t count = piece->read_field(info, 0).values.elements();
        count > 0 && count != (info.association == Association::point ? points : faces.cell_count))
      return false;
  return below(faces.points, points) && below(faces.owners, faces.cell_count) &&
         below(faces.neighbours, faces.cell_count) && std::ranges::is_sorted(faces.starts.span()) &&
         faces.starts[faces.count()] == faces.points.size();
}

bool is_consistent(CellSource& source) {
  for (std::size_t piece = 0; piece < source.header(0).pieces.size(); ++piece)
    if (!is_consistent(source, {piece}) || !is_consistent(source, {piece, 1, 2})) return false;
  return true;
}

void read_first_rows(VolumeSource& source) {
  const VolumeHeader& header = source.header();
  const Box box = header.grid.cell_box().within({{0, 0, 0}, {9, 9, 9}});
  for (std::size_t field = 0; field < header.fields.size(); ++field) {
    std::vector<std::byte> out(box.count() * header.fields[field].bytes_per_element());
    source.read(field, 0, box, out, {});
  }
}

}  // namespace
}  // namespace weft::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weft;
  static const test::Scratch scratch;
  static const auto samples = test::mesh_samples();
  if (size == 0) return 0;
  const auto [name, bytes] = test::edited_sample(samples, {data, size});
  if (test::names_a_folder(bytes)) return 0;
  try {
    const Source source = open_source({scratch.write(name, bytes)});
    if (const auto* volume = std::get_if<std::unique_ptr<VolumeSource>>(&source))
      test::read_first_rows(**volume);
    else if (const auto* cells = std::get_if<std::unique_ptr<CellSource>>(&source);
             cells ? !test::is_consistent(**cells)
                   : !test::is_consistent(std::get<MeshSource>(source)({}).mesh))
      std::abort();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
