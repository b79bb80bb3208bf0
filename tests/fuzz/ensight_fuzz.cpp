// The first byte picks one file of a small valid EnSight case, in one of its encodings. Whatever
// becomes of that file, the case is refused with an Error or read with every index in range.

#include <cstdlib>

#include "fuzz/edits.h"
#include "grid_readers/ensight_samples.h"
#include "io/source.h"
#include "support/support.h"
#include "weft/error.h"

namespace weft::test {
namespace {

NamedSamples ensight_files(EnsightForm form) {
  return {{"a.case", ensight_case},
          {"a.geo", ensight_geometry(form)},
          {"a.cells", ensight_cell_values(form)},
          {"a.nodes", ensight_node_values(form)}};
}

void read_all_pieces(CellSource& source) {
  const CellHeader header = source.header(0);
  for (std::size_t index = 0; index < header.pieces.size(); ++index) {
    // A uniform block of any size takes only a few bytes.
    if (header.pieces[index].weight > 1e5) continue;
    const auto piece = source.open({index}, 0);
    const CellFaces faces = piece->read_faces();
    const std::size_t points = piece->read_points(0).elements();
    for (const std::uint32_t point : faces.points.span())
      if (point >= points) std::abort();
    for (const FieldInfo& field : header.fields) {
      const std::size_t count = piece->read_field(field, 0).values.elements();
      if (count > 0 &&
          count != (field.association == Association::point ? points : faces.cell_count))
        std::abort();
    }
  }
}

}  // namespace
}  // namespace weft::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weft;
  static const test::Scratch scratch;
  if (size == 0) return 0;
  const auto files =
      test::ensight_files(test::ensight_forms[data[0] / 8 % std::size(test::ensight_forms)]);
  const auto [name, bytes] = test::edited_sample(files, {data, size});
  // The case must not lead out of the scratch folder.
  if (name == "a.case" && bytes.find_first_of("/\\") != bytes.npos) return 0;
  for (const auto& [other, whole] : files) scratch.write(other, other == name ? bytes : whole);
  try {
    const Source source = open_source({scratch.path("a.case")});
    test::read_all_pieces(*std::get<std::unique_ptr<CellSource>>(source));
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
