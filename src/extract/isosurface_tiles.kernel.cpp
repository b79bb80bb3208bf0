// The steps of an isosurface that see only bits.

#include "core/kernel.h"
#include "extract/isosurface_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

using Word = std::uint64_t;

constexpr Word first_x = 0xff;
constexpr Word first_y = 0x0101010101010101;

// Each gives every point of a tile the bit of a neighbouring point, given the neighbouring tile.
WEFT_KERNEL Word next_x(Word tile, Word after) { return tile >> 8 | after << 56; }
WEFT_KERNEL Word next_y(Word tile, Word after) {
  return (tile & ~first_y) >> 1 | (after & first_y) << 7;
}
WEFT_KERNEL Word previous_x(Word tile, Word before) { return tile << 8 | before >> 56; }
WEFT_KERNEL Word previous_y(Word tile, Word before) {
  return (tile << 1 & ~first_y) | (before >> 7 & first_y);
}

/// The points of a tile whose indices are all below `end`.
WEFT_KERNEL Word points_before(const Count3& tile, const Count3& end) {
  const int x = min(end.x - tile.x * tile_width, tile_width);
  const int y = min(end.y - tile.y * tile_width, tile_width);
  if (x <= 0 || y <= 0 || tile.z >= end.z) return 0;
  return first_y * (0xff >> (tile_width - y)) >> 8 * (tile_width - x);
}

WEFT_KERNEL std::int64_t offset_of(const PointBits& bits, const Count3& at) {
  return (std::int64_t{at.z} * bits.blocks.y + at.y) * bits.blocks.x + at.x;
}

WEFT_KERNEL Count3 block_at(const PointBits& bits, std::int64_t offset) {
  const auto row = static_cast<std::uint32_t>(offset) / bits.blocks.x;
  return vector_cast<std::int32_t>(
      Vector3<std::uint32_t>{static_cast<std::uint32_t>(offset) % bits.blocks.x,
                             row % bits.blocks.y, row / bits.blocks.y});
}

/// How far on the next tile or block lies along each axis; 0 where there is none.
WEFT_KERNEL Index3 steps_from(const PointBits& bits, const Count3& at, int z_end) {
  const Count3& blocks = bits.blocks;
  return {at.x + 1 < blocks.x ? 1 : 0, at.y + 1 < blocks.y ? blocks.x : 0,
          at.z + 1 < z_end ? std::int64_t{blocks.x} * blocks.y : 0};
}

/// For each corner of a cell, that corner's bit for all the cells of a tile.
struct Corners {
  Word at[8];

  WEFT_KERNEL Corners(const PointBits& bits, const Word* words, const Count3& tile) {
    const Index3 step = steps_from(bits, tile, bits.points.z);
    WEFT_UNROLL
    for (int z = 0; z < 2; ++z) {
      const Word* word = words + offset_of(bits, tile) + z * step.z;
      const int low = 4 * z;
      at[low] = word[0];
      at[low + 1] = next_x(word[0], word[step.x]);
      at[low + 2] = next_y(word[0], word[step.y]);
      at[low + 3] = next_x(at[low + 2], next_y(word[step.x], word[step.x + step.y]));
    }
  }

  [[nodiscard]] WEFT_KERNEL Word any() const {
    return at[0] | at[1] | at[2] | at[3] | at[4] | at[5] | at[6] | at[7];
  }
  [[nodiscard]] WEFT_KERNEL Word all() const {
    return at[0] & at[1] & at[2] & at[3] & at[4] & at[5] & at[6] & at[7];
  }
};

/// The cases of all a tile's cells, from transposing each 8 x 8 bits of its corners.
class Cases {
 public:
  WEFT_KERNEL explicit Cases(const Corners& corners) : rows_(corners) {
    swap_bits<1>(0x5555555555555555);
    swap_bits<2>(0x3333333333333333);
    swap_bits<4>(0x0f0f0f0f0f0f0f0f);
  }
  [[nodiscard]] WEFT_KERNEL int of(int cell) const {
    return static_cast<std::uint8_t>(rows_.at[cell & 7] >> (cell & 56));
  }

 private:
  template <int distance>
  WEFT_KERNEL void swap_bits(Word low_halves) {
    WEFT_UNROLL
    for (int i = 0; i < 8; ++i) {
      if (i & distance) continue;
      const Word change = (rows_.at[i] >> distance ^ rows_.at[i | distance]) & low_halves;
      rows_.at[i | distance] ^= change;
      rows_.at[i] ^= change << distance;
    }
  }

  Corners rows_;
};

/// The cells that are the brick's and have only finite corners.
WEFT_KERNEL Word kept_cells(const PointBits& bits, const Count3& tile) {
  const Word cells = points_before(tile, bits.cells);
  if (!bits.not_finite || cells == 0) return cells;
  return cells & ~Corners(bits, bits.not_finite, tile).any();
}

/// The edges that have a kept cell beside them.
WEFT_KERNEL_CALL CutEdges edges_of_kept_cells(const PointBits& bits, const Count3& tile) {
  CutEdges edges{};
  for (int z = tile.z; z >= max(tile.z - 1, 0); --z) {
    const auto kept = [&](int x, int y) {
      return x > tile.x || y > tile.y ? 0 : kept_cells(bits, {tile.x - x, tile.y - y, z});
    };
    const Word here = kept(0, 0);
    const Word left = kept(1, 0);
    const Word beside_x = here | previous_y(here, kept(0, 1));
    edges.along[0] |= beside_x;
    edges.along[1] |= here | previous_x(here, left);
    if (z == tile.z)
      edges.along[2] = beside_x | previous_x(beside_x, left | previous_y(left, kept(1, 1)));
  }
  return edges;
}

WEFT_KERNEL CutEdges cut_edges(const PointBits& bits, const Count3& tile, const Corners& above) {
  CutEdges edges =
      bits.not_finite ? edges_of_kept_cells(bits, tile) : CutEdges{{~Word{}, ~Word{}, ~Word{}}};
  WEFT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    Count3 end = bits.points;
    --end[axis];
    edges.along[axis] &= (above.at[0] ^ above.at[1 << axis]) & points_before(tile, end);
  }
  return edges;
}

WEFT_KERNEL Count3 tile_of(const ActiveTiles& tiles, std::int64_t item) {
  const Count3 block = tiles.blocks.list[item / block_depth];
  return {block.x, block.y, block.z * block_depth + static_cast<int>(item % block_depth)};
}

/// The vertices on the edges of a tile's cells, some of which belong to the tiles after it.
class Vertices {
 public:
  WEFT_KERNEL Vertices(const FillTilesJob& job, std::int64_t item) {
    const ActiveTiles& tiles = job.tiles;
    const Count3 block = tiles.blocks.list[item / block_depth];
    const std::uint32_t* slot = tiles.blocks.slots + offset_of(tiles.bits, block);
    const Index3 step = steps_from(tiles.bits, block, tiles.bits.blocks.z);
    WEFT_UNROLL
    for (int edge = 0; edge < edges_of_a_cell; ++edge) {
      const int corner = first_corner(edge);
      const int layer = static_cast<int>(item & (block_depth - 1)) + corner / 4;
      // An inactive block yields another block's tile, which no primitive then asks about.
      const std::int64_t owner =
          std::int64_t{slot[(corner & 1) * step.x + (corner >> 1 & 1) * step.y +
                            layer / block_depth * step.z]} *
              block_depth +
          layer % block_depth;
      const CutEdges& edges = tiles.edges[owner];
      auto first =
          static_cast<std::uint32_t>(job.output.first_vertex + tiles.shares.vertices[owner]);
      for (int axis = 0; axis < edge / 4; ++axis) first += count_bits(edges.along[axis]);
      cut_[edge] = edges.along[edge / 4];
      before_first_[edge] = first - 1;
    }
  }

  [[nodiscard]] WEFT_KERNEL std::uint32_t on(EdgeOwners::Owner edge) const {
    return before_first_[edge.tile_edge] + count_bits(cut_[edge.tile_edge] << edge.later_bits);
  }

 private:
  Word cut_[edges_of_a_cell];
  std::uint32_t before_first_[edges_of_a_cell];
};

WEFT_KERNEL Count3 point_at(const Count3& tile, int bit) {
  return {tile.x * tile_width + (bit >> 3), tile.y * tile_width + (bit & 7), tile.z};
}

WEFT_KERNEL void list_vertices(const FillTilesJob& job, std::int64_t item, const Count3& tile) {
  auto* out = reinterpret_cast<VertexEdge*>(job.output.positions) + job.output.first_vertex +
              job.tiles.shares.vertices[item];
  WEFT_UNROLL
  for (int axis = 0; axis < 3; ++axis)
    for (Word rest = job.tiles.edges[item].along[axis]; rest != 0; rest &= rest - 1) {
      const Count3 point = point_at(tile, lowest_bit(rest));
      *out++ = {4 * point.x + axis, point.y, point.z};
    }
}

/// Calls `use(cell's bit, edges, edge flags)` for each primitive of some of a tile's cells.
template <int corners, class Use>
WEFT_KERNEL void for_each_primitive(const CellCases& table, const Cases& cases, Word cells,
                                    const Use& use) {
  if constexpr (lanes == 1) {
    for (; cells != 0; cells &= cells - 1) {
      const int bit = lowest_bit(cells);
      const CellCase& cell = table.of[cases.of(bit)];
      for (int i = 0, count = cell.primitives; i < count; ++i)
        use(bit, cell.edges + i * corners, cell.edge_flags[i]);
    }
  } else {
    // A CPU would mispredict the length of each cell's loop, so the cases are first joined up.
    constexpr int room = tile_width * tile_width * most_primitives_a_cell + 8;
    std::uint8_t bits[room], edges[room * corners], flags[room];
    std::int64_t count = 0;
    for (; cells != 0; cells &= cells - 1) {
      const int bit = lowest_bit(cells);
      const CellCase& cell = table.of[cases.of(bit)];
      memset(bits + count, bit, sizeof cell.edge_flags);
      memcpy(edges + count * corners, cell.edges, sizeof cell.edges);
      memcpy(flags + count, cell.edge_flags, sizeof cell.edge_flags);
      count += cell.primitives;
    }
    for (std::int64_t i = 0; i < count; ++i) use(bits[i], edges + i * corners, flags[i]);
  }
}

template <int corners>
WEFT_KERNEL void write_primitives(const FillTilesJob& job, std::int64_t item, const Count3& tile) {
  const PointBits& bits = job.tiles.bits;
  const Corners above(bits, bits.above, tile);
  const Word mixed = kept_cells(bits, tile) & above.any() & ~above.all();
  const Cases cases(above);
  const Vertices vertices(job, item);
  const EdgeOwners& owners = *job.owners;
  const std::uint64_t first = job.output.first_primitive + job.tiles.shares.primitives[item];
  std::uint32_t* indices = job.output.indices + first * corners;
  std::uint8_t* edge_flags = corners == 3 ? job.output.edge_flags + first : nullptr;
  for_each_primitive<corners>(*job.tiles.cases, cases, mixed,
                              [&](int bit, const std::uint8_t* edges, std::uint8_t flags) {
                                WEFT_UNROLL
                                for (int k = 0; k < corners; ++k)
                                  *indices++ = vertices.on(owners.of[bit][edges[k]]);
                                if constexpr (corners == 3) *edge_flags++ = flags;
                              });
  if (!job.output.cells) return;
  std::int64_t* cells = job.output.cells + first;
  for_each_primitive<corners>(*job.tiles.cases, cases, mixed, [&](int bit, auto, auto) {
    *cells++ = job.output.stored_cells.offset(job.first_point +
                                              vector_cast<std::int64_t>(point_at(tile, bit)));
  });
}

}  // namespace

template <>
WEFT_KERNEL void run(const MarkBlocksJob& job, std::int64_t item) {
  const PointBits& bits = job.bits;
  const Count3 block = block_at(bits, item);
  const Count3 tile{block.x, block.y, block.z * block_depth};
  const Index3 step = steps_from(bits, tile, bits.points.z);
  const Word* word = bits.above + offset_of(bits, tile);
  const Word like_first = Word{} - (word[0] & 1);
  Word unlike = 0;
  for (int layers = min(block_depth + 1, bits.points.z - tile.z); layers > 0;
       --layers, word += step.z)
    unlike |= (word[0] ^ like_first) | ((word[step.x] ^ like_first) & first_x) |
              ((word[step.y] ^ like_first) & first_y) | ((word[step.x + step.y] ^ like_first) & 1);
  job.marks[item] = unlike != 0;
}
WEFT_EXPORT_JOB(MarkBlocksJob);

template <>
WEFT_KERNEL void run(const ListBlocksJob& job, std::int64_t item) {
  const std::uint32_t slot = job.active.slots[item];
  if (job.active.slots[item + 1] != slot) job.active.list[slot] = block_at(job.bits, item);
}
WEFT_EXPORT_JOB(ListBlocksJob);

template <>
WEFT_KERNEL void run(const CountTilesJob& job, std::int64_t item) {
  const ActiveTiles& tiles = job.tiles;
  const Count3 tile = tile_of(tiles, item);
  CutEdges edges{};
  std::uint64_t primitives = 0;
  if (tile.z < tiles.bits.points.z) {
    const Corners above(tiles.bits, tiles.bits.above, tile);
    if (const Word mixed = above.any() & ~above.all()) {
      edges = cut_edges(tiles.bits, tile, above);
      const Cases cases(above);
      for (Word rest = mixed & kept_cells(tiles.bits, tile); rest != 0; rest &= rest - 1)
        primitives += tiles.cases->of[cases.of(lowest_bit(rest))].primitives;
    }
  }
  tiles.edges[item] = edges;
  tiles.shares.vertices[item] =
      count_bits(edges.along[0]) + count_bits(edges.along[1]) + count_bits(edges.along[2]);
  tiles.shares.primitives[item] = primitives;
}
WEFT_EXPORT_JOB(CountTilesJob);

template <>
WEFT_KERNEL void run(const FillTilesJob& job, std::int64_t item) {
  const Shares& shares = job.tiles.shares;
  const Count3 tile = tile_of(job.tiles, item);
  if (shares.vertices[item + 1] != shares.vertices[item]) list_vertices(job, item, tile);
  if (shares.primitives[item + 1] == shares.primitives[item]) return;
  if (job.tiles.cases->corners == 3)
    write_primitives<3>(job, item, tile);
  else
    write_primitives<2>(job, item, tile);
}
WEFT_EXPORT_JOB(FillTilesJob);

}  // namespace weft::WEFT_TARGET
