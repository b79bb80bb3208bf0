#include "cell_volumes/solids.h"

#include <algorithm>
#include <numeric>

#include "render/volume/marcher.h"

namespace weft::test {
namespace {

struct Quad {
  std::array<std::uint32_t, 4> points;
  int owner, neighbour;
};

Box points_of(const Solid& solid) { return {{0, 0, 0}, solid.cubes + Index3{1, 1, 1}}; }

template <class Use>
void for_each_index(const Box& box, const Use& use) {
  for (std::int64_t z = 0; z < box.high.z; ++z)
    for (std::int64_t y = 0; y < box.high.y; ++y)
      for (std::int64_t x = 0; x < box.high.x; ++x) use(Index3{x, y, z});
}

/// `cells` has a number for each cube, or -1.
CellFaces faces_of(const Solid& solid, const std::vector<int>& cells, std::mt19937& random) {
  const Box points = points_of(solid), cubes{{0, 0, 0}, solid.cubes};
  const auto cell_at = [&](const Index3& at) {
    for (int axis = 0; axis < 3; ++axis)
      if (at[axis] < 0 || at[axis] >= solid.cubes[axis]) return -1;
    return cells[cubes.offset(at)];
  };
  std::vector<Quad> quads;
  for_each_index(points, [&](const Index3& at) {
    for (int axis = 0; axis < 3; ++axis) {
      Index3 normal{}, u{}, v{};
      normal[axis] = u[(axis + 1) % 3] = v[(axis + 2) % 3] = 1;
      const auto number = [&](const Index3& p) {
        return static_cast<std::uint32_t>(points.offset(p));
      };
      Quad quad{{number(at), number(at + u), number(at + u + v), number(at + v)},
                cell_at(at - normal),
                cell_at(at)};
      if (quad.owner == quad.neighbour) continue;
      if (quad.owner < 0 || (quad.neighbour >= 0 && random() % 2 == 0)) {
        std::swap(quad.owner, quad.neighbour);
        std::ranges::reverse(quad.points);
      }
      std::rotate(quad.points.begin(), quad.points.begin() + random() % 4, quad.points.end());
      quads.push_back(quad);
    }
  });
  std::stable_partition(quads.begin(), quads.end(),
                        [](const Quad& quad) { return quad.neighbour >= 0; });
  std::vector<std::uint32_t> starts{0}, corners, owners, neighbours;
  for (const Quad& quad : quads) {
    corners.insert(corners.end(), quad.points.begin(), quad.points.end());
    starts.push_back(starts.back() + 4);
    owners.push_back(quad.owner);
    if (quad.neighbour >= 0) neighbours.push_back(quad.neighbour);
  }
  return {static_cast<std::uint32_t>(cells.size()), to_buffer(starts), to_buffer(corners),
          to_buffer(owners), to_buffer(neighbours)};
}

void put_behind(Pixel& sum, const Rgba16& color) {
  const double through = (1 - sum[3]) / 65535;
  sum = {sum[0] + through * color.r, sum[1] + through * color.g, sum[2] + through * color.b,
         sum[3] + through * color.a};
}

Pixels pixels_of(const BlendImage& image) {
  const std::vector<Rgba16> colors = image.pixels.to_vector();
  Pixels pixels(colors.size());
  for (int y = image.drawn.top; y < image.drawn.bottom; ++y)
    for (int x = image.drawn.left; x < image.drawn.right; ++x)
      put_behind(pixels[y * image.size.width + x], colors[y * image.size.width + x]);
  return pixels;
}

Pixels colored(Device device, const PaletteEntry* palette, const PeakImage& peaks) {
  BlendImage image;
  color_peaks(device, palette, peaks, image);
  return pixels_of(image);
}

}  // namespace

Pixels draw(Device device, const Solid& solid, const VolumeStyle& style, const View& view,
            int ranks, double wall) {
  std::vector<Vec3f> positions, gradients;
  std::vector<float> values;
  for_each_index(points_of(solid), [&](const Index3& index) {
    const Vec3 position = solid.place(vector_cast<double>(index));
    positions.push_back(vector_cast<float>(position));
    values.push_back(static_cast<float>(solid.value(position)));
    gradients.push_back(vector_cast<float>(solid.gradient(position)));
  });
  const Buffer<Vec3f> positions_there = to_buffer(positions, device);
  const Buffer<Vec3f> gradients_there = to_buffer(gradients, device);
  const Buffer<float> values_there = to_buffer(values, device);
  const CellArrays arrays{
      positions_there.data(), values_there.data(),
      style.shade || style.transfer.uses_gradient() ? gradients_there.data() : nullptr};
  const auto depth = static_cast<float>(wall > 0 ? -view.project({0, 0, wall}).z : empty_depth);
  const DepthImage opaque{view.size,
                          Rect::of(view.size),
                          {},
                          to_buffer(std::vector(view.size.pixels(), depth), device)};

  std::mt19937 random(ranks);
  std::vector<int> rank_of(solid.cube_count());
  for (int& rank : rank_of) rank = static_cast<int>(random() % ranks);
  FragmentPool pool(device);
  pool.reset(Rect::of(view.size), 1 << 18);
  std::vector<float> highest(view.size.pixels());
  for (int rank = 0; rank < ranks; ++rank) {
    std::vector<int> cells = solid.cells;
    cells.resize(solid.cube_count());
    if (solid.cells.empty()) std::iota(cells.begin(), cells.end(), 0);
    std::ranges::replace_if(
        cells, [&](int cell) { return cell >= 0 && rank_of[cell] != rank; }, -1);
    const CellMesh mesh{{}, to_buffer(positions), faces_of(solid, cells, random)};
    CellVolume volume(device, mesh, values, arrays, {}, length(vector_cast<double>(solid.cubes)),
                      style);
    volume.look_from(view);
    if (!style.peaks) {
      volume.march(&opaque, {}, 0, pool);
      continue;
    }
    PeakImage peaks;
    volume.march_peaks(&opaque, peaks);
    const std::vector<float> found = peaks.pixels.to_vector();
    for (int y = peaks.drawn.top; y < peaks.drawn.bottom; ++y)
      for (int x = peaks.drawn.left, i = y * view.size.width + x; x < peaks.drawn.right; ++x, ++i)
        highest[i] = std::max(highest[i], found[i]);
    if (rank + 1 == ranks)
      return colored(device, volume.palette(),
                     {view.size, Rect::of(view.size), to_buffer(highest, device)});
  }
  if (pool.overflowed()) return {};
  std::vector<LooseFragment> fragments = pool.to_vector();
  std::ranges::sort(fragments, {}, [](const LooseFragment& loose) { return loose.fragment.first; });
  Pixels pixels(view.size.pixels());
  for (const auto& [x, y, fragment] : fragments)
    put_behind(pixels[y * view.size.width + x], fragment.color);
  return pixels;
}

Pixels draw_regular(Device device, const Solid& solid, const VolumeStyle& style, const View& view) {
  const Box points = points_of(solid);
  Field on_host{{}, Buffer<std::byte>(points.count() * sizeof(float))};
  for_each_index(points, [&](const Index3& index) {
    on_host.as<float>()[points.offset(index)] =
        static_cast<float>(solid.value(vector_cast<double>(index)));
  });
  const Field on_device{{}, on_host.values.copy_to(device)};
  const Brick brick{Grid{.points = points.high}, {{0, 0, 0}, solid.cubes}};
  const Volume volume(device, brick, on_host, on_device, {}, style);
  if (style.peaks) {
    PeakImage peaks;
    march_peaks(device, volume, view, nullptr, peaks);
    return colored(device, volume.palette(), peaks);
  }
  BlendImage image;
  march(device, std::array{&volume}, brick.cells, view, nullptr, image);
  return pixels_of(image);
}

View view_from(const Vec3& eye, const Vec3& target, bool orthographic, double spread) {
  const Vec3 forward = normalized(target - eye);
  const Vec3 right = normalized(cross(forward, Vec3{0, 1, 0}));
  View view{{61, 45}, eye, right, cross(right, forward), forward, 20, orthographic};
  view.focal = 0.5 * view.size.height / spread * (orthographic ? view.unit : 1);
  if (orthographic) view.near_z = 0, view.far_z = 5;
  return view;
}

std::vector<double> differences(const Pixels& a, const Pixels& b) {
  std::vector<double> all(a.size());
  for (std::size_t i = 0; i < a.size(); ++i)
    for (int channel = 0; channel < 4; ++channel)
      all[i] = std::max(all[i], 255 * std::abs(a[i][channel] - b.at(i)[channel]));
  std::ranges::sort(all);
  return all;
}

}  // namespace weft::test
