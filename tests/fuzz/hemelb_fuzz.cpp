// The first byte picks a small valid file of HemeLB's. Whatever becomes of it, it is refused with
// an Error, or gives a lattice whose cells have every index in range.

#include <cstdlib>

#include "data/lattice/site_cells.h"
#include "fuzz/edits.h"
#include "io/source.h"
#include "support/hemelb_files.h"
#include "support/support.h"
#include "weft/error.h"

namespace weft::test {
namespace {

NamedSamples hemelb_samples() {
  const auto value = [](const Site& at, int part, int step) { return 1.0 * at[0] + part + step; };
  XtrFile file{{{0, 0, 0}, {1, 0, 0}, {1, 1, 9}}, {{"p", 1, value, 1}, {"u", 3, value, 2}}, {1, 2}};
  NamedSamples samples{{"a.gmy", gmy_bytes(file.sites, {1, 1, 3}, 4)}};
  for (file.version = 2; file.version <= 5; ++file.version) {
    if (file.version == 4) file.fields[0].offsets = {80};
    samples.emplace_back("a.xtr", file.bytes());
  }
  return samples;
}

void read_lattice(CellSource& source, Communicator& alone) {
  const std::size_t last = source.times().empty() ? 0 : source.times().size() - 1;
  const CellHeader header = source.header(last);
  std::ignore = source.checksums(last, 0, 1);
  for (const PieceShare share : {PieceShare{}, PieceShare{0, 1, 2}}) {
    const auto piece = source.open(share, last);
    const Sites sites = piece->read_sites();
    for (const FieldInfo& field : header.fields)
      if (piece->read_field(field, last).values.elements() != sites.indices.size()) std::abort();
    const SiteCells cells =
        cells_of(SiteLattice(alone, sites, header.lattice.value(), "a"), sites.patches.span());
    if (cells.faces.count() + cells.faces.inner_count() != 6 * sites.indices.size()) std::abort();
    for (const std::uint32_t point : cells.faces.points.span())
      if (point >= cells.corners.size()) std::abort();
  }
}

}  // namespace
}  // namespace weft::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weft;
  static const test::Scratch scratch;
  static const test::NamedSamples samples = test::hemelb_samples();
  static const auto ranks = thread_ranks(1);
  if (size == 0) return 0;
  const auto [name, bytes] = test::edited_sample(samples, {data, size});
  try {
    const Source source = open_source({scratch.write(name, bytes)});
    test::read_lattice(*std::get<std::unique_ptr<CellSource>>(source), *ranks[0]);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
