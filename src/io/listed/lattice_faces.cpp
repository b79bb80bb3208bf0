// A lattice's neighbours follow from its indices, so nothing is listed or matched.

#include "data/grid.h"
#include "data/partition.h"
#include "io/listed/orientation.h"
#include "io/listed/share_faces.h"

namespace weft::listed {
namespace {

constexpr int voxel_type = 11;

class Lattice {
 public:
  explicit Lattice(const CellList& list)
      : list_(list), grid_{{list.lattice[0], list.lattice[1], list.lattice[2]}} {
    std::uint32_t stride = 1;
    for (const std::int64_t size : list.lattice) {
      if (size == 1) continue;
      for (int i = 0; i < corner_count_; ++i) steps_[corner_count_ + i] = steps_[i] + stride;
      corner_count_ *= 2;
      stride *= size;
    }
  }

  [[nodiscard]] Box cells() const { return grid_.cell_box(); }
  /// Fewer than 8 if the lattice is flat.
  [[nodiscard]] int corner_count() const { return corner_count_; }

  [[nodiscard]] Index3 index_of(std::uint32_t cell) const {
    const auto size = vector_cast<std::uint32_t>(cells().high);
    return {cell % size.x, cell / size.x % size.y, cell / size.x / size.y};
  }

  /// In the order of a voxel, a pixel or a line.
  [[nodiscard]] std::array<std::uint32_t, 8> corners_at(const Index3& cell) const {
    std::array<std::uint32_t, 8> corners = steps_;
    for (std::uint32_t& corner : corners) corner += grid_.point_box().offset(cell);
    return corners;
  }

  [[nodiscard]] Role role_at(const Index3& cell) const {
    if (!list_.point_ghosts.empty())
      for (const std::uint32_t point : corners_at(cell))
        if (is_hidden_point(list_, point)) return Role::absent;
    return role_by_flags(list_, cells().offset(cell));
  }

  /// By the vote of cells all over the piece, so that its shares agree. Blanked points may lie
  /// anywhere, so only the piece's own cells have one.
  [[nodiscard]] bool is_left_handed(const Coordinates& coordinates) const {
    constexpr std::int64_t voters = 1001;
    const std::int64_t count = cells().count();
    std::int64_t votes = 0;
    for (std::int64_t stride = count / voters + 1, first = 0; first < stride && votes == 0; ++first)
      for (std::int64_t cell = first; cell < count; cell += stride) {
        const Index3 at = index_of(cell);
        if (role_at(at) != Role::own) continue;
        const double hand = handedness(shapes[voxel_type], corners_at(at), coordinates);
        votes += int{hand > 0} - int{hand < 0};
      }
    return votes < 0;
  }

 private:
  const CellList& list_;
  Grid grid_;
  int corner_count_ = 1;
  std::array<std::uint32_t, 8> steps_{};
};

/// Calls `use(index)` in the order of the numbering.
template <class Use>
void for_each_in(const Box& box, const Use& use) {
  for (std::int64_t z = box.low.z; z < box.high.z; ++z)
    for (std::int64_t y = box.low.y; y < box.high.y; ++y)
      for (std::int64_t x = box.low.x; x < box.high.x; ++x) use(Index3{x, y, z});
}

Buffer<std::uint32_t> own_cells(const Lattice& lattice, const Box& box) {
  Buffer<std::uint32_t> own(box.count());
  std::size_t count = 0;
  for_each_in(box, [&](const Index3& at) {
    if (lattice.role_at(at) == Role::own) own[count++] = lattice.cells().offset(at);
  });
  if (count == own.size()) return own;
  return {Device::scalar, own.span().first(count)};
}

CellFaces solid_faces(const std::string& path, const Lattice& lattice, const Box& box,
                      std::span<const std::uint32_t> own, bool reversed) {
  // What each cell in and around the box is when seen across a face.
  const Box around = box.grown(1, 1);
  Buffer<std::uint32_t> numbers(around.count());
  numbers.fill_bytes(0xFF);
  for_each_in(around.within(lattice.cells()), [&](const Index3& at) {
    if (lattice.role_at(at) != Role::absent) numbers[around.offset(at)] = another_share;
  });
  for_each_index(own.size(), [&](std::uint32_t number) {
    numbers[around.offset(lattice.index_of(own[number]))] = number;
  });

  const std::int64_t row = around.size().x, slice = row * around.size().y;
  return assemble_faces(path, own.size(), 0, [&](std::uint32_t number, const auto& use) {
    const Index3 at = lattice.index_of(own[number]);
    const std::uint32_t* here = &numbers[around.offset(at)];
    const auto c = lattice.corners_at(at);
    const auto side = [&](std::int64_t step, const std::array<std::uint32_t, 4>& points) {
      use(SeenFace{points, here[step], reversed});
    };
    side(-1, {c[0], c[4], c[6], c[2]});
    side(1, {c[1], c[3], c[7], c[5]});
    side(-row, {c[0], c[1], c[5], c[4]});
    side(row, {c[2], c[6], c[7], c[3]});
    side(-slice, {c[0], c[2], c[3], c[1]});
    side(slice, {c[4], c[5], c[7], c[6]});
  });
}

CellFaces flat_faces(const std::string& path, const Lattice& lattice,
                     std::span<const std::uint32_t> own) {
  CellFaces faces = assemble_faces(path, own.size(), 0, [&](std::uint32_t number, const auto& use) {
    auto corners = lattice.corners_at(lattice.index_of(own[number]));
    std::swap(corners[2], corners[3]);
    use(SeenFace{Points(corners).first(lattice.corner_count())});
  });
  faces.solid = Buffer<std::uint8_t>(own.size());
  faces.solid.fill_bytes(0);
  return faces;
}

}  // namespace

ShareFaces lattice_faces(const CellList& list, const Coordinates& coordinates,
                         const PieceShare& share) {
  const Lattice lattice(list);
  const Box box = Partition(lattice.cells(), share.parts).cells_of(share.part);
  Buffer<std::uint32_t> own = own_cells(lattice, box);
  CellFaces faces = lattice.corner_count() < 8 ? flat_faces(list.path, lattice, own.span())
                                               : solid_faces(list.path, lattice, box, own.span(),
                                                             lattice.is_left_handed(coordinates));
  const bool whole = own.size() == list.cell_count();
  return {std::move(faces), std::move(own), 0, whole};
}

}  // namespace weft::listed
