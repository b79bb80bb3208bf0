#include "data/lattice/site_cells.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "core/trace.h"

namespace weft {
namespace {

/// Anticlockwise from outside, for the faces from -x, +x up to +z.
constexpr int corners_of_face[6][4]{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

/// Faces come in this order: inner ones, then a run for each of these.
constexpr std::array<int, 5> runs_of_sites{FaceRun::unnamed, 0, 1, 2, FaceRun::seam};
constexpr int inner_kind = 0, first_wall_kind = 1, seam_kind = runs_of_sites.size();
using FaceCounts = std::array<std::uint64_t, 1 + runs_of_sites.size()>;

/// A value for each place of a block and of the layer around it.
class BlockWithRim {
 public:
  static constexpr int side = site_block_side + 2;

  /// `place` is within one site of the block whose first place is `origin`.
  static int index_of(const SiteIndex& place, const SiteIndex& origin) {
    const SiteIndex at = place - origin;
    return ((at.z + 1) * side + at.y + 1) * side + at.x + 1;
  }
  static int stride_of(int axis) { return axis == 0 ? 1 : axis == 1 ? side : side * side; }

  /// Takes the values of the block that lies `towards` from it, by -1, 0 or 1 along each axis.
  void take(const SiteIndex& towards, const std::int32_t* block) {
    const auto from = [](int way) { return way < 0 ? -1 : way * site_block_side; };
    const auto to = [&](int way) { return from(way) + (way == 0 ? site_block_side : 1); };
    for (int z = from(towards.z); z < to(towards.z); ++z)
      for (int y = from(towards.y); y < to(towards.y); ++y)
        for (int x = from(towards.x); x < to(towards.x); ++x)
          values_[index_of({x, y, z}, {})] = block ? block[slot_in_block(x, y, z)] : -1;
  }
  [[nodiscard]] std::int32_t operator[](int index) const { return values_[index]; }

 private:
  std::array<std::int32_t, std::size_t{side} * side * side> values_;
};

/// Numbers the corners of the sites, which lie in blocks as those do.
class CornerNumbers {
 public:
  explicit CornerNumbers(const SiteLattice& lattice) {
    for (std::size_t block = 0; block < lattice.blocks.size(); ++block) {
      // A bit for each corner along x.
      std::uint16_t rows[site_block_side + 1][site_block_side + 1]{};
      lattice.for_each_site(block, [&](const SiteIndex& at, std::int32_t) {
        for (int edge = 0; edge < 4; ++edge)
          rows[(at.z & 7) + edge / 2][(at.y & 7) + edge % 2] |= 3 << (at.x & 7);
      });
      const SiteIndex origin = block_of(lattice.blocks[block].low) * site_block_side;
      std::array<std::int32_t*, 8> homes{};
      for (int z = 0; z <= site_block_side; ++z)
        for (int y = 0; y <= site_block_side; ++y)
          for (int x = 0; x <= site_block_side; ++x)
            if ((rows[z][y] >> x & 1) != 0)
              add(origin + SiteIndex{x, y, z}, homes[x / 8 + y / 8 * 2 + z / 8 * 4]);
    }
  }

  [[nodiscard]] const std::vector<SiteIndex>& corners() const { return corners_; }
  [[nodiscard]] BlockWithRim around(const SiteIndex& block) const {
    BlockWithRim numbers;
    for (int corner = 0; corner < 8; ++corner) {
      const auto found = blocks_.find(key_of_place(block + corner_offset(corner)));
      numbers.take(corner_offset(corner), found == blocks_.end() ? nullptr : found->second.data());
    }
    return numbers;
  }

 private:
  /// `home` is the corner's block, once that has been looked up.
  void add(const SiteIndex& corner, std::int32_t*& home) {
    if (!home) {
      const auto [found, fresh] = blocks_.try_emplace(key_of_place(block_of(corner)));
      if (fresh) found->second.fill(-1);
      home = found->second.data();
    }
    std::int32_t& number = home[slot_in_block(corner.x, corner.y, corner.z)];
    if (number >= 0) return;
    number = static_cast<std::int32_t>(corners_.size());
    corners_.push_back(corner);
  }

  std::unordered_map<std::uint64_t, std::array<std::int32_t, sites_a_block>> blocks_;
  std::vector<SiteIndex> corners_;
};

/// Calls `use(kind, site, place, face, beyond)` for each face that a block's sites own. `place` is
/// the site's in a BlockWithRim, and `beyond` the neighbour of an inner face.
template <class Use>
void for_each_face_of(const SiteLattice& lattice, std::span<const std::uint16_t> patches,
                      std::size_t block, const Use& use) {
  const SiteIndex indices = block_of(lattice.blocks[block].low);
  BlockWithRim sites;
  sites.take({}, lattice.block_at(indices));
  for (int face = 0; face < 6; ++face) {
    SiteIndex towards{};
    towards[face / 2] = face % 2 * 2 - 1;
    sites.take(towards, lattice.block_at(indices + towards));
  }
  lattice.for_each_site(block, [&](const SiteIndex& at, std::int32_t site) {
    const int place = BlockWithRim::index_of(at, indices * site_block_side);
    const int walls = lattice.walls[site],
              named = patches.empty() ? 0 : patches[lattice.listed[site]];
    for (int face = 0; face < 6; ++face) {
      const int beyond = sites[place + (face % 2 * 2 - 1) * BlockWithRim::stride_of(face / 2)];
      if ((walls >> face & 1) != 0)
        use(first_wall_kind + (named >> 2 * face & 3), site, place, face, beyond);
      else if (beyond < 0)
        use(seam_kind, site, place, face, beyond);
      else if (face % 2 == 1)
        use(inner_kind, site, place, face, beyond);
    }
  });
}

/// Turns each block's counts into the numbers of its first faces, and makes room for them all.
CellFaces room_for_faces(std::vector<FaceCounts>& counts, std::size_t cells) {
  CellFaces faces{static_cast<std::uint32_t>(cells)};
  std::uint64_t next = 0;
  for (int kind = 0; kind <= seam_kind; ++kind) {
    const auto begin = static_cast<std::uint32_t>(next);
    for (FaceCounts& block : counts) next += std::exchange(block[kind], next);
    if (4 * next > UINT32_MAX) fail("one rank has too many cells: {}\n  Use more ranks.", cells);
    if (kind == inner_kind)
      faces.neighbours = Buffer<std::uint32_t>(next);
    else if (next > begin)
      faces.boundary.push_back({runs_of_sites[kind - 1], begin, static_cast<std::uint32_t>(next)});
  }
  faces.starts = Buffer<std::uint32_t>(next + 1);
  faces.starts[next] = 4 * next;
  faces.points = Buffer<std::uint32_t>(4 * next);
  faces.owners = Buffer<std::uint32_t>(next);
  return faces;
}

}  // namespace

SiteCells cells_of(const SiteLattice& lattice, std::span<const std::uint16_t> patches) {
  const TraceSpan span("faces of sites");
  const auto for_each_block = [&](const auto& use) {
    parallel_for(std::ssize(lattice.blocks), 16, [&](std::size_t block, std::size_t end) {
      for (; block < end; ++block) use(block);
    });
  };
  std::vector<FaceCounts> next(lattice.blocks.size());
  for_each_block([&](std::size_t block) {
    for_each_face_of(lattice, patches, block, [&](int kind, auto...) { ++next[block][kind]; });
  });
  CellFaces faces = room_for_faces(next, lattice.walls.size());

  const CornerNumbers corners(lattice);
  std::array<std::array<int, 4>, 6> offsets{};
  for (int face = 0; face < 6; ++face)
    for (int i = 0; i < 4; ++i)
      offsets[face][i] = BlockWithRim::index_of(corner_offset(corners_of_face[face][i]), {1, 1, 1});
  for_each_block([&](std::size_t block) {
    const BlockWithRim points = corners.around(block_of(lattice.blocks[block].low));
    for_each_face_of(lattice, patches, block,
                     [&](int kind, int site, int place, int face, int beyond) {
                       const std::uint64_t number = next[block][kind]++;
                       faces.starts[number] = 4 * number;
                       faces.owners[number] = site;
                       if (kind == inner_kind) faces.neighbours[number] = beyond;
                       for (int i = 0; i < 4; ++i)
                         faces.points[4 * number + i] = points[place + offsets[face][i]];
                     });
  });
  return {std::move(faces), to_buffer(corners.corners())};
}

PointNumbers numbers_of(std::span<const SiteIndex> corners) {
  PointNumbers numbers{Buffer<std::uint64_t>(corners.size()), true};
  std::ranges::transform(corners, numbers.numbers.data(), key_of_place);
  return numbers;
}

}  // namespace weft
