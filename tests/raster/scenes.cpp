#include "scenes.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace weft::test {
namespace {

Vec3 point_seen(const View& view, double x, double y, double z) {
  const double scale = (view.orthographic ? 1 : z) / view.focal;
  return {(x + 0.5 + view.jitter.x - 0.5 * view.size.width) * scale,
          (0.5 * view.size.height - y - 0.5 - view.jitter.y) * scale, z};
}

/// Where the line of sight meets the triangle's plane.
Hit meet(const Corners& corners, const Vec3& origin, const Vec3& direction) {
  const Vec3 a = vector_cast<double>(corners[0]);
  const Vec3 ab = vector_cast<double>(corners[1]) - a, ac = vector_cast<double>(corners[2]) - a;
  const Vec3 normal = cross(ab, ac);
  const Vec3 point = origin + direction * (dot(a - origin, normal) / dot(direction, normal));
  const double b = dot(cross(point - a, ac), normal) / dot(normal, normal);
  const double c = dot(cross(ab, point - a), normal) / dot(normal, normal);
  return {0, point, {1 - b - c, b, c}};
}

}  // namespace

View view_along_z(Extent size, bool orthographic) {
  return {.size = size,
          .eye = {0, 0, 0},
          .right = {-1, 0, 0},
          .up = {0, 1, 0},
          .forward = {0, 0, 1},
          .orthographic = orthographic,
          .focal = 128,
          .near_z = 0.05,
          .far_z = 8};
}

// The world is right-handed and view space is not, so their x axes are opposed.
Vec3f seen_at(const View& view, double x, double y, double z) {
  const Vec3 point = point_seen(view, x, y, z);
  return vector_cast<float>(Vec3{-point.x, point.y, point.z});
}

Mesh numbered(const Triangles& triangles, int first_number) {
  Mesh mesh{.positions = Buffer<Vec3f>(3 * triangles.size()),
            .triangles = Buffer<std::uint32_t>(3 * triangles.size()),
            .primitive_colors = Buffer<Rgba8>(triangles.size())};
  std::iota(mesh.triangles.span().begin(), mesh.triangles.span().end(), 0);
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    std::ranges::copy(triangles[i], &mesh.positions[3 * i]);
    const auto byte = [&](int k) { return static_cast<std::uint8_t>((first_number + i) >> 8 * k); };
    mesh.primitive_colors[i] = {byte(0), byte(1), byte(2), 255};
  }
  return mesh;
}

Triangles random_triangles(const View& view, int count, float size, std::mt19937& random) {
  std::uniform_real_distribution<float> any(-1, 1);
  Triangles triangles(count);
  for (Corners& corners : triangles) {
    const Vec3f center =
        seen_at(view, (0.5 + 0.6 * any(random)) * view.size.width,
                (0.5 + 0.6 * any(random)) * view.size.height, 1.8 + 2 * any(random));
    for (Vec3f& corner : corners)
      corner = center + Vec3f{any(random), any(random), any(random)} * (size / 2);
  }
  return triangles;
}

Triangles sphere(const Vec3f& center, float radius, int rings) {
  const auto vertex = [&](int ring, int sector) {
    const double down = std::numbers::pi * ring / rings;
    const double around = std::numbers::pi * (sector % (2 * rings)) / rings;
    const double level = ring == rings ? 0 : std::sin(down);
    const Vec3 direction{level * std::cos(around), std::cos(down), level * std::sin(around)};
    return center + vector_cast<float>(direction) * radius;
  };
  Triangles triangles;
  for (int i = 0; i < rings; ++i)
    for (int j = 0; j < 2 * rings; ++j) {
      triangles.push_back({vertex(i, j), vertex(i, j + 1), vertex(i + 1, j)});
      triangles.push_back({vertex(i + 1, j), vertex(i, j + 1), vertex(i + 1, j + 1)});
    }
  return triangles;
}

Frame::Frame(const DepthImage& image)
    : size(image.size), colors(image.color.to_vector()), depths(image.depth.to_vector()) {
  colors.resize(size.pixels());
  depths.resize(size.pixels());
  for_each_pixel(size, [&](int x, int y) {
    if (!image.drawn.within({x, y, x + 1, y + 1}).empty()) return;
    colors[y * size.width + x] = {};
    depths[y * size.width + x] = empty_depth;
  });
}

int Frame::number(int x, int y) const {
  const Rgba8 bytes = color(x, y);
  return drawn(x, y) ? bytes.r | bytes.g << 8 | bytes.b << 16 : -1;
}

int Frame::drawn_pixels() const {
  return static_cast<int>(std::ranges::count_if(depths, [](float at) { return at < empty_depth; }));
}

int Frame::differences(const Frame& other) const {
  int count = 0;
  for (std::size_t i = 0; i < colors.size(); ++i)
    count += colors[i] != other.colors[i] || depths[i] != other.depths[i];
  return count;
}

Stage& Stage::add(Mesh mesh, const SurfaceStyle& style, const Affine& placement) {
  mesh.move_to(device_);
  meshes_.push_back(std::make_unique<Mesh>(std::move(mesh)));
  drawables_.push_back(std::make_unique<Drawable>(device_, *meshes_.back(), placement, style));
  return *this;
}

std::vector<const Drawable*> Stage::all() const {
  std::vector<const Drawable*> all;
  all.reserve(drawables_.size());
  for (const auto& drawable : drawables_) all.push_back(drawable.get());
  return all;
}

void Stage::draw(const View& view, DepthImage& image) { rasteriser_.draw(all(), view, image); }

std::vector<Frame> Stage::collect(const View& view, const DepthImage* opaque) {
  FragmentPool pool(device_);
  std::vector<LooseFragment> fragments;
  for (int top = 0; top < view.size.height; top += 32) {
    pool.reset(Rect::of(view.size).within({0, top, view.size.width, top + 32}), 1 << 18);
    rasteriser_.collect(all(), view, opaque, pool);
    std::ranges::copy(pool.to_vector(), std::back_inserter(fragments));
  }
  std::ranges::sort(fragments, {}, [](const LooseFragment& loose) { return loose.fragment.depth; });
  const Frame empty(DepthImage{view.size});
  std::vector<Frame> layers;
  std::vector<std::size_t> counts(view.size.pixels());
  for (const auto& [x, y, fragment] : fragments) {
    const int pixel = y * view.size.width + x;
    if (counts[pixel] == layers.size()) layers.push_back(empty);
    Frame& layer = layers[counts[pixel]++];
    const auto byte = [](std::uint16_t channel) {
      return static_cast<std::uint8_t>((channel + 128) / 257);
    };
    const auto [r, g, b, a] = fragment.color;
    layer.colors[pixel] = {byte(r), byte(g), byte(b), byte(a)};
    layer.depths[pixel] = fragment.depth;
  }
  return layers;
}

Frame Stage::draw(const View& view) {
  DepthImage image;
  draw(view, image);
  return Frame(image);
}

std::optional<std::vector<Hit>> cast(const Triangles& triangles, const View& view, int x, int y) {
  const auto hit_at = [&](const Corners& corners, double dx, double dy) {
    const auto in_world = [&](double z) {
      const Vec3 point = point_seen(view, x + dx, y + dy, z);
      return Vec3{-point.x, point.y, point.z};
    };
    return meet(corners, in_world(0), in_world(1) - in_world(0));
  };
  const auto inside = [&](const Hit& hit) {
    return std::min({hit.weights.x, hit.weights.y, hit.weights.z}) >= 0;
  };
  // Snapping moves a vertex by up to 1/512 of a pixel.
  constexpr double slack = 0.005;
  std::vector<Hit> hits;
  std::vector<std::pair<double, double>> depths;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    Hit hit = hit_at(triangles[i], 0, 0);
    if (!(std::min({hit.weights.x, hit.weights.y, hit.weights.z}) > -0.5)) continue;
    double spread = 0;
    for (const double dx : {-slack, slack})
      for (const double dy : {-slack, slack}) {
        const Hit beside = hit_at(triangles[i], dx, dy);
        if (inside(beside) != inside(hit)) return std::nullopt;
        spread = std::max(spread, std::abs(beside.point.z - hit.point.z));
      }
    if (!inside(hit)) continue;
    spread += (view.orthographic ? 1 : std::abs(hit.point.z)) / view.focal /
              16;  // The bias of back faces.
    if (hit.point.z + spread < view.near_z) continue;
    if (hit.point.z - spread < view.near_z) return std::nullopt;
    for (const auto& [low, high] : depths)
      if (hit.point.z + spread > low && hit.point.z - spread < high) return std::nullopt;
    depths.emplace_back(hit.point.z - spread, hit.point.z + spread);
    hit.number = static_cast<int>(i);
    hits.push_back(hit);
  }
  std::ranges::sort(hits, {}, [](const Hit& hit) { return hit.point.z; });
  return hits;
}

testing::AssertionResult shows_hits(const Frame& frame, const Triangles& triangles,
                                    const View& view, std::size_t rank) {
  int sure = 0;
  for (int y = 0; y < view.size.height; ++y)
    for (int x = 0; x < view.size.width; ++x) {
      const auto hits = cast(triangles, view, x, y);
      if (!hits) continue;
      ++sure;
      const Hit hit = rank < hits->size() ? (*hits)[rank] : Hit{-1};
      const double depth = hit.number < 0 ? empty_depth : -view.project(hit.point).z;
      const double tolerance = view.orthographic ? 2e-3 : 1e-2 * std::abs(depth);
      if (frame.number(x, y) != hit.number || std::abs(frame.depth(x, y) - depth) > tolerance)
        return testing::AssertionFailure()
               << "pixel " << x << ", " << y << " shows " << frame.number(x, y) << " at "
               << frame.depth(x, y) << ", not " << hit.number << " at " << depth;
    }
  if (sure < view.size.pixels() * 9 / 10)
    return testing::AssertionFailure() << "only " << sure << " pixels could be checked";
  return testing::AssertionSuccess();
}

}  // namespace weft::test
