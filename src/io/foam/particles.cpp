#include "io/foam/particles.h"

#include <array>

#include "core/error.h"
#include "io/foam/cell_tetrahedra.h"

namespace weft::foam {
namespace {

/// Either a position and a cell, or four weights and a tetrahedron's cell, face and number.
struct Record {
  bool barycentric = false;
  std::array<double, 4> reals{};
  std::array<std::int64_t, 3> labels{};
  std::uint64_t offset = 0;
};

Record read_text(Scanner& in) {
  in.expect('(');
  Record record{.offset = in.offset()};
  for (int i = 0; i < 3; ++i) record.reals[i] = in.real();
  record.barycentric = !in.accept(')');
  if (record.barycentric) {
    record.reals[3] = in.real();
    in.expect(')');
    for (std::int64_t& label : record.labels) label = static_cast<std::int64_t>(in.count());
  }
  while (in.peek() != '(' && in.peek() != ')') in.real();
  return record;
}

struct BinaryLayout {
  int scalar_bytes, label_bytes;
  bool barycentric;
  std::size_t bytes;
};

/// Nothing says which form a file has, but only one puts the brackets in the right places.
BinaryLayout layout_of(const Scanner& start, std::uint64_t count) {
  const int scalar = start.format.scalar_bytes ? start.format.scalar_bytes : 8;
  const auto fits = [&](std::size_t bytes) {
    Scanner in = start;
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(count, 16); ++i) {
      if (!in.accept('(') || in.rest().size() <= bytes || in.rest()[bytes] != ')') return false;
      in.skip(bytes + 1);
    }
    return in.peek() == (count > 16 ? '(' : ')');
  };
  for (const int label : {4, 8}) {
    if (start.format.label_bytes != 0 && start.format.label_bytes != label) continue;
    // The last also holds a face and a fraction of the time step.
    for (const auto& [barycentric, bytes] : {std::pair(true, 4 * scalar + 3 * label),
                                             {false, 3 * scalar + label},
                                             {false, 4 * scalar + 2 * label}})
      if (fits(bytes)) return {scalar, label, barycentric, static_cast<std::size_t>(bytes)};
  }
  start.fail("these particles are cut short, or in a form that weft does not know");
}

Record read_binary(Scanner& in, const BinaryLayout& layout) {
  in.expect('(');
  Record record{.barycentric = layout.barycentric, .offset = in.offset()};
  const char* bytes = in.take(layout.bytes).rest().data();
  in.expect(')');
  for (int i = 0; i < 3 + layout.barycentric; ++i, bytes += layout.scalar_bytes)
    record.reals[i] = scalar_at(bytes, layout.scalar_bytes, in.format.swapped);
  for (int i = 0; i < 3 * layout.barycentric; ++i, bytes += layout.label_bytes)
    record.labels[i] = label_at(bytes, layout.label_bytes, in.format.swapped);
  return record;
}

}  // namespace

Particles read_particles(Scanner in, int part, int parts, const std::function<StoredMesh()>& mesh) {
  const std::uint64_t count = in.count();
  const std::uint64_t first = part_start(count, part, parts),
                      end = part_start(count, part + 1, parts);
  Particles particles{count, {first, end}};
  if (count == 0) return particles;
  in.expect('(');
  const BinaryLayout layout = in.format.binary ? layout_of(in, count) : BinaryLayout{};
  std::optional<CellTetrahedra> tetrahedra;
  for (std::uint64_t i = 0; i < end; ++i) {
    const Record record = in.format.binary ? read_binary(in, layout) : read_text(in);
    if (i < first) continue;
    if (!record.barycentric) {
      particles.positions.push_back({record.reals[0], record.reals[1], record.reals[2]});
      continue;
    }
    if (!tetrahedra) tetrahedra.emplace(mesh());
    const auto [cell, face, number] = record.labels;
    const auto corners = tetrahedra->corners(cell, face, number);
    if (!corners)
      in.at(record.offset)
          .fail(fmt::format("the mesh has no cell {} with a face {} and a triangle {} in that",
                            cell, face, number));
    Vec3& position = particles.positions.emplace_back();
    for (int k = 0; k < 4; ++k) position = position + (*corners)[k] * record.reals[k];
  }
  if (end == count) in.expect(')');
  return particles;
}

}  // namespace weft::foam
