#include "frame/pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "data/value_type.h"

namespace weft::test {
namespace {

std::array<int, 4> differences(Rgba8 a, Rgba8 b) {
  return {std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)};
}

std::string fresh_name(const std::string& extension) {
  static int files = 0;
  return fmt::format("data{}.{}", ++files, extension);
}

}  // namespace

double Image::covered() const {
  return 1 - static_cast<double>(std::ranges::count(pixels, pixels[0])) / (width * height);
}

Options options_for(Device device) {
  return {.device = std::string(name_of(device)), .threads = 1};
}

Image render(const Scene& scene, Device device, int ranks, const std::string& compositor) {
  Image image;
  run_on_threads(ranks, [&](Communicator& communicator) {
    Options options = options_for(device);
    options.compositor = compositor;
    Renderer renderer(communicator, options);
    const Picture picture = renderer.render(scene);
    if (communicator.is_root())
      image = {picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}};
  });
  return image;
}

testing::AssertionResult same_picture(const Image& a, const Image& b, double share) {
  if (a.width != b.width || a.height != b.height) return testing::AssertionFailure() << "sizes";
  int differing = 0;
  int worst = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    const int difference = std::ranges::max(differences(a.pixels[i], b.pixels[i]));
    differing += difference > 2;
    worst = std::max(worst, difference);
  }
  if (differing <= share * a.width * a.height) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << differing << " of " << a.pixels.size() << " pixels differ, by up to " << worst;
}

double psnr(const Image& a, const Image& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    for (const int difference : differences(a.pixels[i], b.pixels[i]))
      squares += difference * difference;
  return 10 * std::log10(255.0 * 255 * 3 * a.width * a.height / squares);
}

DataSpec write_volume(const Scratch& scratch, const Index3& points, const Function& value,
                      const std::string& type) {
  std::string bytes;
  with_type(*value_type_named(type), [&]<class Stored>(Stored) {
    for (std::int64_t i = 0; i < points.x * points.y * points.z; ++i) {
      const Index3 index{i % points.x, i / points.x % points.y, i / points.x / points.y};
      const auto stored = static_cast<Stored>(value(vector_cast<double>(index)));
      bytes.append(reinterpret_cast<const char*>(&stored), sizeof stored);
    }
  });
  return {scratch.write(fresh_name("raw"), bytes), {{points.x, points.y, points.z}}, type};
}

Function hills(unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> number(-0.35, 0.35);
  std::array<Vec3, 4> waves{};
  for (Vec3& wave : waves) wave = {number(random), number(random), number(random)};
  return [waves](const Vec3& index) {
    double value = 50;
    for (const Vec3& wave : waves) value += 12.5 * std::sin(dot(wave, index) + 20 * wave.x);
    return value;
  };
}

DataSpec write_shards(const Scratch& scratch, int triangles, double side) {
  std::mt19937 random(triangles);
  std::uniform_real_distribution<double> number(0, side / 2);
  const auto point = [&] { return Vec3{number(random), number(random), number(random)}; };
  std::string text;
  for (int i = 0; i < triangles; ++i) {
    const Vec3 base = point();
    for (const Vec3& corner : {base + point(), base + point(), base + point()})
      text += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
    text += "f -3 -2 -1\n";
  }
  return {scratch.write(fresh_name("obj"), text)};
}

DataSpec write_tied_faces(const Scratch& scratch) {
  constexpr int triangles = 40;
  std::string text = fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
      "property float z\nelement face {}\nproperty list uchar int vertex_indices\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
      3 * triangles, 3 * triangles);
  std::mt19937 random(4);
  for (int number = 0; number < 9 * triangles; ++number)
    text += fmt::format("{}{}", random() % 20, number % 3 == 2 ? '\n' : ' ');
  for (int face = 0; face < 3 * triangles; ++face) {
    const int first = face % triangles * 3;
    text += fmt::format("3 {} {} {} {} 200 {}\n", first, first + 1, first + 2,
                        face / triangles * 120, 2 * first);
  }
  return {scratch.write(fresh_name("ply"), text)};
}

Scene plain_scene(const DataSpec& data, const std::vector<Layer>& layers) {
  return {.data = data, .size = {161, 125}, .samples = 1, .annotations = false, .layers = layers};
}

Layer hazy_volume() {
  return {.type = LayerType::volume,
          .color = {.stops = {{45, {0.1, 0.2, 0.9}}, {100, {1, 0.6, 0.1}}}},
          .shade = false,
          .opacities = {{45, 0}, {100, 0.4}},
          .unit_distance = 1,
          .step = 0.7};
}

}  // namespace weft::test
