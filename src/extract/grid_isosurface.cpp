#include "core/launch.h"
#include "core/scan.h"
#include "extract/isosurface_jobs.h"
#include "extract/surface_builder.h"

namespace weft {
namespace {

constexpr std::int64_t points_a_task = 65536;
constexpr std::int64_t blocks_a_task = 2048;
constexpr std::int64_t tiles_a_task = 256;
constexpr std::int64_t vertices_a_task = 4096;

EdgeOwners make_edge_owners() {
  EdgeOwners owners{};
  for (int cell = 0; cell < tile_width * tile_width; ++cell)
    for (int edge = 0; edge < edges_of_a_cell; ++edge) {
      const int corner = first_corner(edge);
      const int x = cell / tile_width + (corner & 1);
      const int y = cell % tile_width + (corner >> 1 & 1);
      const int tile_corner = x / tile_width + 2 * (y / tile_width) + (corner & 4);
      int tile_edge = edge / 4 * 4;
      while (first_corner(tile_edge) != tile_corner) ++tile_edge;
      const int bit = x % tile_width * tile_width + y % tile_width;
      owners.of[cell][edge] = {static_cast<std::uint8_t>(tile_edge),
                               static_cast<std::uint8_t>(63 - bit)};
    }
  return owners;
}

/// The surface of one isovalue. Making it counts its parts; fill() then writes them.
class Sheet {
 public:
  Sheet(Device device, const Brick& brick, const Field& field, double value,
        SurfaceBuilder& builder)
      : device_(device),
        voxels_{field.values.data(), field.info.type, brick.stored_points(), corner_points(brick)},
        threshold_(at_least(field.info, value)) {
    const long double stored =
        (static_cast<long double>(value) - field.info.intercept) / field.info.slope;
    past_pivot_ = with_type(field.info.type, [&]<class T>(T) {
      return static_cast<double>(stored - threshold_.pivot<T>());
    });
    PointBits& bits = tiles_.bits;
    bits.points = vector_cast<std::int32_t>(voxels_.corners.size());
    bits.cells = vector_cast<std::int32_t>(brick.cells.size());
    bits.blocks = {(bits.points.x + tile_width - 1) / tile_width,
                   (bits.points.y + tile_width - 1) / tile_width,
                   (bits.points.z + block_depth - 1) / block_depth};
    tiles_.cases = builder.cases();
    classify(builder.fresh_memory());
    find_active_blocks();
    count(builder.fresh_memory());
  }

  [[nodiscard]] const Tally& tally() const { return tally_; }

  void fill(const EdgeOwners* owners, const SheetOutput& output) const {
    launch(device_, FillTilesJob{tiles_, owners, voxels_.corners.low, output}, tile_count(),
           tiles_a_task);
    const auto vertices = static_cast<std::int64_t>(tally_.vertices());
    const std::int64_t run = device_ == Device::cuda ? 1 : vertices_a_task;
    launch(device_,
           PlaceVerticesJob{voxels_, threshold_, past_pivot_, vertices, run,
                            output.positions + output.first_vertex,
                            output.normals ? output.normals + output.first_vertex : nullptr},
           (vertices + run - 1) / run);
  }

 private:
  [[nodiscard]] std::int64_t tile_count() const {
    return static_cast<std::int64_t>(list_.size()) * block_depth;
  }

  void classify(FreshMemory& fresh) {
    PointBits& bits = tiles_.bits;
    const std::int64_t rows = std::int64_t{bits.blocks.y} * bits.points.z;
    const bool floating = voxels_.type == ValueType::float32 || voxels_.type == ValueType::float64;
    above_ = fresh.buffer<std::uint64_t>(rows * bits.blocks.x);
    not_finite_ = fresh.buffer<std::uint64_t>(floating ? above_.size() : 0);
    bits.above = above_.data();
    bits.not_finite = not_finite_.data();
    Buffer<std::uint32_t> any_not_finite(device_, 1);
    any_not_finite.fill_bytes(0);

    const int width = bits.blocks.x * tile_width;
    const int stretch = device_ == Device::cuda ? 4 : width;
    launch(device_,
           ClassifyJob{voxels_, threshold_, bits, stretch, width / stretch, any_not_finite.data()},
           rows * (width / stretch), points_a_task / tile_width / width + 1);
    if (floating && any_not_finite.fetch(0) == 0) not_finite_ = {};
    bits.not_finite = not_finite_.data();
  }

  void find_active_blocks() {
    const Count3& size = tiles_.bits.blocks;
    const std::int64_t blocks = std::int64_t{size.x} * size.y * size.z;
    slots_.ensure(device_, blocks + 1);
    slots_.fill_bytes(0);
    launch(device_, MarkBlocksJob{tiles_.bits, slots_.data()}, blocks, blocks_a_task);
    list_.ensure(device_, exclusive_scan(slots_));
    tiles_.blocks = {slots_.data(), list_.data()};
    launch(device_, ListBlocksJob{tiles_.bits, tiles_.blocks}, blocks, 8 * blocks_a_task);
  }

  void count(FreshMemory& fresh) {
    // The slot of an inactive block may be one past the last; its tiles are read but not used.
    static_assert(block_depth * sizeof(CutEdges) <= buffer_padding);
    edges_ = fresh.buffer<CutEdges>(tile_count());
    tally_ = Tally(device_, tile_count());
    tiles_.edges = edges_.data();
    tiles_.shares = tally_.shares();
    launch(device_, CountTilesJob{tiles_}, tile_count(), 4 * tiles_a_task);
    tally_.sum();
  }

  Device device_;
  Voxels voxels_;
  Threshold threshold_;
  double past_pivot_ = 0;
  Buffer<std::uint64_t> above_, not_finite_;
  Buffer<std::uint32_t> slots_;
  Buffer<Count3> list_;
  Buffer<CutEdges> edges_;
  Tally tally_;
  ActiveTiles tiles_{};
};

}  // namespace

Mesh grid_isosurface(Device device, const Brick& brick, const Field& field,
                     std::span<const double> values, CarriedFields carried) {
  const std::vector<int> flat = flat_axes(brick.grid);
  SurfaceBuilder builder(device, brick, flat.empty() ? triangle_cases() : line_cases(flat[0]),
                         carried, SurfaceBuilder::Normals::with);
  if (brick.cells.empty() || flat.size() > 1) return builder.finish();

  std::vector<Sheet> sheets;
  for (const double value : values)
    builder.reserve(sheets.emplace_back(device, brick, field, value, builder).tally());
  static const EdgeOwners edge_owners = make_edge_owners();
  const Buffer<EdgeOwners> owners(device, std::span(&edge_owners, 1));
  for (const Sheet& sheet : sheets)
    if (sheet.tally().primitives() > 0) sheet.fill(owners.data(), builder.place(sheet.tally()));
  return builder.finish();
}

}  // namespace weft
