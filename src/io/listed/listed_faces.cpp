#include "core/error.h"
#include "io/listed/share_faces.h"

namespace weft::listed {
namespace {

int count_patches(const CellList& cells) {
  constexpr int most = 1 << 16;
  if (cells.patches.empty()) return 0;
  const auto [low, high] = std::ranges::minmax(cells.patches.span());
  if (low < FaceRun::unnamed || high >= most)
    fail("cannot read {}: its patches are numbered from {} to {}, but there may be only {}",
         cells.path, low, high, most);
  return high + 1;
}

/// What each of the piece's cells is when seen across a face. Own cells are all 0 so far.
Buffer<std::uint32_t> mark_cells(const CellList& cells, std::span<const Role> roles,
                                 const Matching& matching) {
  Buffer<std::uint32_t> marks(roles.size());
  for_each_index(roles.size(), [&](std::size_t cell) {
    bool has_faces = std::ranges::any_of(matching.across_from(cell),
                                         [](std::uint32_t across) { return across != same_cell; });
    if (roles[cell] == Role::own && !shapes[cells.types[cell]].solid())
      for_each_face(cells, cell, [&](Points) { has_faces = true; });
    marks[cell] = roles[cell] == Role::own && has_faces ? 0 : another_share;
  });
  return marks;
}

Buffer<std::uint8_t> solid_flags(const CellList& cells, std::span<const std::uint32_t> own) {
  Buffer<std::uint8_t> solid(own.size());
  for_each_index(own.size(),
                 [&](std::size_t i) { solid[i] = shapes[cells.types[own[i]]].solid(); });
  if (std::ranges::count(solid.span(), 0) == 0) return {};
  return solid;
}

}  // namespace

ShareFaces listed_faces(CellList cells, const Coordinates& coordinates, const PieceShare& share) {
  check_cells(cells);
  const Buffer<Role> roles = roles_in(cells, coordinates, share);
  const Matching matching = match_faces(cells, coordinates, roles.span());
  Buffer<std::uint32_t> numbers = mark_cells(cells, roles.span(), matching);
  Buffer<std::uint32_t> own(std::ranges::count(numbers.span(), 0));
  for (std::uint32_t cell = 0, next = 0; cell < numbers.size(); ++cell)
    if (numbers[cell] == 0) own[numbers[cell] = next++] = cell;

  const auto faces_of = [&](std::uint32_t number, const auto& use) {
    const std::uint32_t cell = own[number];
    const bool solid = shapes[cells.types[cell]].solid(), reversed = matching.inside_out[cell];
    const int patch = solid || cells.patches.empty() ? FaceRun::unnamed : cells.patches[cell];
    std::uint32_t side = matching.first_side[cell];
    for_each_face(cells, cell, matching.forms[cell], [&](Points points) {
      const std::uint32_t across = solid ? matching.across[side++] : outside;
      if (across != same_cell)
        use(SeenFace{points, across == outside ? outside : numbers[across], reversed, patch});
    });
  };
  CellFaces faces = assemble_faces(cells.path, own.size(), count_patches(cells), faces_of);
  const bool all_plain = std::ranges::count(matching.forms.span(), Form::other) == 0;
  if (!all_plain) faces.solid = solid_flags(cells, own.span());
  const std::size_t unused = std::ranges::count(corners_in_use(cells).span(), false);
  const bool uses_all_points = all_plain && own.size() == roles.size() && unused == 0;
  return {std::move(faces), std::move(own), unused, uses_all_points};
}

}  // namespace weft::listed
