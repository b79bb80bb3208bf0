// Data that goes through a device in pieces gives what it gives whole. The pieces are forced here,
// so that every device takes this path.

#include <algorithm>

#include "data/mesh_pieces.h"
#include "extract/streamed_isosurface.h"
#include "frame/camera.h"
#include "frame/pictures.h"
#include "render/raster/drawable.h"
#include "render/streaming/streamed_mesh.h"
#include "render/streaming/streamed_voxels.h"
#include "render/volume/marcher.h"
#include "support/meshes.h"

namespace weft::test {
namespace {

using Streaming = OnEachDevice;
WEFT_ON_EACH_DEVICE(Streaming);

constexpr Extent streamed_size{64, 48};
constexpr std::size_t small_pieces = 16 << 10;

View looking(const Triple& from, const Triple& at, double fov, const Bounds& bounds) {
  return view_of({.position = from, .look_at = at, .up = Triple{0.1, 0.2, 1}, .fov = fov}, bounds,
                 streamed_size);
}

/// With `empty` outside `drawn`.
template <class Pixel>
std::vector<Pixel> whole_frame(const Buffer<Pixel>& pixels, const Rect& drawn, Pixel empty = {}) {
  std::vector<Pixel> all = pixels.to_vector();
  all.resize(streamed_size.pixels());
  for (int i = 0; i < std::ssize(all); ++i) {
    const int x = i % streamed_size.width, y = i / streamed_size.width;
    if (drawn.within({x, y, x + 1, y + 1}).empty()) all[i] = empty;
  }
  return all;
}

struct HillyVolume {
  Brick brick = whole_brick({{45, 38, 41}});
  Field values =
      field_over(brick, {.type = ValueType::float32}, [hilly = hills(3)](const Index3& at) {
        return hilly(vector_cast<double>(at)) * (at.x < 20 && at.z < 18 ? 0.1 : 1);
      });
  VolumeStyle style{
      .transfer = {{0, 100, false, {{0, {0, 0, 1}}, {1, {1, 0.5, 0}}}}, {{{50, 0}, {100, 0.2}}}},
      .range = {0, 100},
      .step = 0.9,
      .shade = true};
  Field on_device;

  [[nodiscard]] Volume made_for(Device device, std::size_t piece_bytes) {
    if (on_device.values.empty()) on_device = {values.info, values.values.copy_to(device)};
    return {device, brick, values, piece_bytes > 0 ? values : on_device, {}, style, piece_bytes};
  }
};

TEST_P(Streaming, BlendsAVolumeFromOutsideAndInside) {
  HillyVolume hilly;
  const Volume whole = hilly.made_for(device(), 0), parted = hilly.made_for(device(), small_pieces);
  const auto marched = [&](const Volume& volume, const View& view) {
    BlendImage image;
    march(device(), std::array{&volume}, hilly.brick.cells, view, nullptr, image);
    return whole_frame(image.pixels, image.drawn);
  };
  const Bounds bounds = hilly.brick.grid.bounds();
  std::vector<std::size_t> carried;
  for (const View& view : {looking({110, -60, 70}, {22, 19, 20}, 30, bounds),
                           looking({30, 28, 30}, {44, 37, 38}, 50, bounds)}) {
    const std::size_t before = parted.streamed()->conveyor().carried_bytes();
    const std::vector<Rgba16> expected = marched(whole, view), found = marched(parted, view);
    carried.push_back(parted.streamed()->conveyor().carried_bytes() - before);
    EXPECT_GT(std::ranges::count_if(expected, [](Rgba16 pixel) { return pixel.a > 2000; }), 300);
    // Only a whole volume's rays stop early, which leaves out 1/1024.
    for (std::size_t i = 0; i < found.size(); ++i)
      for (const auto channel : {&Rgba16::r, &Rgba16::g, &Rgba16::b, &Rgba16::a})
        ASSERT_NEAR(found[i].*channel, expected[i].*channel, 80) << "pixel " << i;
  }
  EXPECT_LT(carried[1], carried[0] / 3) << "bricks out of view were uploaded";
}

TEST_P(Streaming, FindsAVolumesPeaks) {
  HillyVolume hilly;
  hilly.style.peaks = true;
  const View view = looking({-70, 90, 60}, {22, 19, 20}, 30, hilly.brick.grid.bounds());
  const auto peaks = [&](std::size_t piece_bytes) {
    PeakImage image;
    march_peaks(device(), hilly.made_for(device(), piece_bytes), view, nullptr, image);
    return whole_frame(image.pixels, image.drawn);
  };
  const std::vector<float> expected = peaks(0), found = peaks(small_pieces);
  EXPECT_GT(std::ranges::count_if(expected, [](float peak) { return peak > 1; }), 300);
  // Blocks within 0.02 of a ray's peak so far are skipped.
  for (std::size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], expected[i], 0.03) << i;
}

Mesh painted_tube() {
  std::mt19937 random(5);
  Mesh mesh = tube(24, 60);
  mesh.lines = to_buffer<std::uint32_t>({0, 700, 30, 1400});
  mesh.points = to_buffer<std::uint32_t>({5, 900});
  decorate(mesh, random);
  for (Vec2f& uv : mesh.uvs.span()) uv = {0.1f * static_cast<float>(random() % 10), 0.3f};
  for (std::int32_t& texture : mesh.triangle_textures.span()) texture = -(texture & 1);
  return mesh;
}

TEST_P(Streaming, DrawsAMeshExactly) {
  const Mesh mesh = painted_tube();
  Mesh on_device = painted_tube();
  on_device.move_to(device());
  const Bounds bounds{{-1, -1, 0}, {1, 1, 59}};
  const View along = looking({3, 2, -3}, {0, 0, 8}, 40, bounds);
  const View close = looking({4, 0, 30}, {0, 0, 30}, 30, bounds);
  const ColorScale scale{-2e4, 2e4, false, {{0, {0, 0, 1}}, {1, {1, 1, 0}}}};
  Rasteriser rasteriser(device());
  for (const SurfaceStyle& style :
       {SurfaceStyle{.own_colors = true, .edges = true}, {.by_field = {{0, 1, scale}}}}) {
    const Drawable whole(device(), on_device, {}, style);
    const Drawable parted(device(), mesh, {}, style, nullptr, small_pieces);
    const Conveyor& conveyor = parted.state().streamed->conveyor();
    const auto drawn = [&](const Drawable& drawable, const View& view) {
      DepthImage image;
      rasteriser.draw(std::array{&drawable}, view, image);
      return whole_frame(image.color, image.drawn);
    };
    const auto fragments = [&](const Drawable& drawable) {
      FragmentPool pool(device());
      pool.reset(Rect::of(streamed_size), 20000);
      rasteriser.collect(std::array{&drawable}, along, nullptr, pool);
      return pool.given();
    };
    EXPECT_EQ(drawn(parted, close), drawn(whole, close));
    const std::size_t for_close = conveyor.carried_bytes();
    EXPECT_EQ(drawn(parted, along), drawn(whole, along));
    EXPECT_LT(for_close, conveyor.carried_bytes() / 4) << "clusters out of view were uploaded";
    EXPECT_GT(fragments(whole), 500);
    EXPECT_EQ(fragments(parted), fragments(whole));
    View middle = close;
    middle.window = {32, 24, 33, 25};
    EXPECT_EQ(rasteriser.touches(std::array{&parted}, middle).size(), 2);
  }
}

std::vector<std::string> sorted_primitives(std::span<const Mesh> meshes) {
  std::vector<std::string> all;
  for (const Mesh& mesh : meshes) std::ranges::copy(primitives_of(mesh), std::back_inserter(all));
  std::ranges::sort(all);
  return all;
}

TEST(MeshPieces, HoldEachPrimitiveOnce) {
  Mesh mesh = painted_tube();
  mesh.positions[7].x = std::nanf("");
  for (const std::size_t most : {5, 300, 100000}) {
    const std::vector<Mesh> pieces = compact_pieces(mesh, most);
    for (const Mesh& piece : pieces) EXPECT_LE(piece.primitive_count(), most);
    EXPECT_EQ(sorted_primitives(pieces), sorted_primitives({&mesh, 1}));
  }
}

TEST_P(Streaming, ExtractsTheSameIsosurface) {
  HillyVolume hilly;
  Field on_cells = field_over(hilly.brick, {"", Association::cell, 2, ValueType::uint8}, noise(1));
  const std::array carried{&std::as_const(on_cells), &std::as_const(hilly.values)};
  const std::array values{30.0, 75.0};
  const Mesh found =
      streamed_isosurface(device(), small_pieces, hilly.brick, hilly.values, values, carried);
  on_cells.values.move_to(device());
  hilly.values.values.move_to(device());
  Mesh expected = grid_isosurface(device(), hilly.brick, hilly.values, values, carried);
  expected.move_to(Device::scalar);
  EXPECT_GT(expected.triangle_count(), 1000);
  EXPECT_TRUE(sorted_primitives({&found, 1}) == sorted_primitives({&expected, 1}));
}

}  // namespace
}  // namespace weft::test
