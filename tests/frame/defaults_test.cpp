// What weft chooses when the user does not.

#include <random>
#include <set>

#include "frame/camera.h"
#include "frame/device_choice.h"
#include "frame/field_lookup.h"
#include "frame/pictures.h"
#include "frame/value_classes.h"

namespace weft::test {
namespace {

TEST(DefaultCamera, ShowsAllOfAnyBoxAndFillsThePicture) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> number(-1, 1);
  const auto vector = [&] { return Vec3{number(random), number(random), number(random)}; };
  for (int round = 0; round < 200; ++round) {
    Subject subject;
    const double scale = std::pow(10, 8 * number(random));
    subject.bounds.include(vector() * scale);
    subject.bounds.include(vector() * scale);
    const Extent size = round % 2 ? Extent{800, 300} : Extent{200, 700};
    Camera camera{.orthographic = round % 3 == 0};
    if (round % 5) camera.from = to_array(vector());
    const View view = view_of(framed(camera, subject, {}, size, 0), subject.bounds, size);
    double reach = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 pixel = view.project(view.from_world().point(subject.bounds.corner(corner)));
      reach = std::max(
          {reach, std::abs(2 * pixel.x / size.width - 1), std::abs(2 * pixel.y / size.height - 1)});
    }
    EXPECT_LT(reach, 1) << round;
    EXPECT_GT(reach, 0.87) << round;
  }
}

TEST(DefaultCamera, ClosesInOnWhatShowsAndCutsNothingOff) {
  const Scratch scratch;
  const DataSpec data = write_volume(scratch, {60, 60, 60}, [](const Vec3& at) {
    const bool whisker = at.x == 45 && at.y == 40 && at.z > 20 && at.z < 50;
    return whisker || length(at - Vec3{45, 40, 15}) < 7 ? 100 : 0;
  });
  for (const Layer& layer : {hazy_volume(), Layer{.type = LayerType::isosurface, .values = {9}}}) {
    const Image image = render(plain_scene(data, {layer}));
    int top = image.height;
    int bottom = 0;
    for (int i = 0; i < image.width * image.height; ++i) {
      if (image.pixels[i] == Rgba8{255, 255, 255, 255}) continue;
      top = std::min(top, i / image.width);
      bottom = i / image.width;
    }
    EXPECT_NEAR(top, 0.08 * image.height, 0.05 * image.height);
    EXPECT_NEAR(bottom, 0.92 * image.height, 0.05 * image.height);
  }
}

TEST(DefaultCamera, ShowsABareImageWithItsFirstPixelAtTheTopLeft) {
  const Scratch scratch;
  const std::string header = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\nencoding: ascii\n\n";
  Scene scene = plain_scene({scratch.write("image.nrrd", header + "200 0 0 0")}, {Layer{}});
  scene.size = {100, 100};
  const Image image = render(scene);
  EXPECT_GT(image.at(10, 10).r, 200);
  for (const Rgba8 corner : {image.at(90, 10), image.at(10, 90), image.at(90, 90)})
    EXPECT_LT(corner.r, 20);
}

TEST(DefaultCamera, ShowsTheIsosurfaceOfAThinCaseAsALineFaceOn) {
  const Scratch scratch;
  std::string text =
      "# vtk DataFile Version 3.0\nsheet\nASCII\nDATASET RECTILINEAR_GRID\nDIMENSIONS 5 5 2\n"
      "X_COORDINATES 5 float 0 1 2 3 4\nY_COORDINATES 5 float 0 1 2 3 4\n"
      "Z_COORDINATES 2 float 0 1\nPOINT_DATA 50\nSCALARS x float\n";
  for (int row = 0; row < 10; ++row) text += "0 1 2 3 4\n";
  const Image image = render(plain_scene({scratch.write("sheet.vtk", text)},
                                         {{.type = LayerType::isosurface, .values = {1.5}}}));
  std::set<int> columns, rows;
  for (int i = 0; i < image.width * image.height; ++i)
    if (image.pixels[i] != image.pixels[0])
      columns.insert(i % image.width), rows.insert(i / image.width);
  EXPECT_LE(columns.size(), 3);
  EXPECT_GT(rows.size(), image.height / 2);
}

TEST(DefaultCamera, HasYUpForGltf) {
  if (!WEFT_HAS_GLTF) GTEST_SKIP() << "built without TinyGLTF";
  const Scratch scratch;
  // The triangle (-1, 0, 0), (1, 0, 0), (0, 2, 1).
  const std::string path = scratch.write("a.gltf", R"({"asset": {"version": "2.0"}, "scene": 0,
    "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri":
    "data:application/octet-stream;base64,AACAvwAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAIA/"}]})");
  Scene scene = plain_scene({path}, {Layer{}});
  const Image by_default = render(scene, fastest_cpu(), 2);
  scene.camera.up = {0, 1, 0};
  EXPECT_TRUE(same_picture(by_default, render(scene)));
  scene.camera.up = {0, 0, 1};
  EXPECT_FALSE(same_picture(by_default, render(scene)));
}

TEST(AntiAliasing, SamplesShareNoRowOrColumnAndAreCentred) {
  for (const int count : {1, 2, 3, 4, 7, 16, 64}) {
    std::set<float> columns;
    std::set<float> rows;
    Vec2f sum{0, 0};
    for (int index = 0; index < count; ++index) {
      const Vec2f offset = sample_offset(index, count);
      columns.insert(offset.x);
      rows.insert(offset.y);
      sum = {sum.x + offset.x, sum.y + offset.y};
    }
    EXPECT_EQ(std::ssize(columns), count);
    EXPECT_EQ(rows, columns);
    EXPECT_NEAR(std::hypot(sum.x, sum.y), 0, 1e-5);
  }
}

TEST(AntiAliasing, AnEdgePixelTakesItsCoverage) {
  const Scratch scratch;
  const DataSpec square{
      scratch.write("square.obj", "v 0 0 0\nv 4.25 0 0\nv 4.25 9 0\nv 0 9 0\nf 1 2 3 4\n")};
  Scene scene = plain_scene(square, {{.color = {.solid = Rgb{0, 0, 0}}, .shade = false}});
  scene.size = {8, 8};
  scene.samples = 16;
  scene.camera = {.position = Triple{4, 4, 9},
                  .look_at = Triple{4, 4, 0},
                  .up = Triple{0, 1, 0},
                  .orthographic = true,
                  .height = 8};
  const Image image = render(scene);
  EXPECT_EQ(image.at(3, 4).r, 0);
  EXPECT_EQ(image.at(4, 4).r, 191);
  EXPECT_EQ(image.at(5, 4).r, 255);
}

TEST(DefaultTransferFunction, ShowsAnObjectThroughNoisePaddingAndOutliers) {
  const Scratch scratch;
  std::mt19937 random(5);
  std::normal_distribution<double> noise(0, 15);
  const auto ball = [&](const Vec3& at) {
    return (length(at - Vec3{24, 24, 24}) < 12 ? 300 : -1000) + noise(random);
  };
  const auto padded = [&](const Vec3& at) {
    return std::hypot(at.x - 24, at.y - 24) > 24 ? -3024 : ball(at);
  };
  const auto spiked = [&](const Vec3& at) { return at == Vec3{24, 24, 24} ? 1e9 : ball(at); };
  for (const Function& value : {Function(ball), Function(padded), Function(spiked)}) {
    Scene scene = plain_scene(write_volume(scratch, {49, 49, 49}, value), {Layer{}});
    scene.transparent = true;
    scene.camera = {.from = Triple{1, 0, 0}, .orthographic = true, .height = 48};
    const Image image = render(scene);
    EXPECT_GT(image.centre().a, 200);
    EXPECT_LT(image.at(image.width / 2, 10).a, 5);
  }
}

/// Seen along y, at two pixels a voxel.
Image default_look(const Scratch& scratch, const Function& value, const std::string& type) {
  Scene scene = plain_scene(write_volume(scratch, {61, 21, 21}, value, type), {Layer{}});
  scene.size = {120, 40};
  scene.transparent = true;
  scene.camera = {.from = Triple{0, -1, 0}, .orthographic = true, .height = 20};
  return render(scene, fastest_cpu(), 3);
}

TEST(DefaultTransferFunction, ShowsEveryLabelAndHidesZero) {
  const Scratch scratch;
  const auto balls = [](const Vec3& at) {
    for (const auto& [x, label] : {std::pair{10.0, 1}, {30.0, 17}, {50.0, 2035}})
      if (length(at - Vec3{x, 10, 10}) < 7) return label;
    return 0;
  };
  const Image labels = default_look(scratch, balls, "uint16");
  for (const int x : {10, 30, 50}) EXPECT_GT(labels.at(2 * x, 20).a, 240) << x;
  EXPECT_EQ(labels.at(40, 20).a, 0);

  const Image mask = default_look(
      scratch, [](const Vec3& at) { return at.x > 9; }, "float32");
  EXPECT_EQ(mask.at(8, 20).a, 0);
  EXPECT_GT(mask.centre().a, 240);
}

TEST(DefaultTransferFunction, HidesFillValues) {
  const Scratch scratch;
  for (const double fill : {-9999.0, 9.97e36}) {
    const auto value = [&, wave = hills(2)](const Vec3& at) { return at.x < 35 ? fill : wave(at); };
    const Image image = default_look(scratch, value, "float32");
    EXPECT_EQ(image.at(30, 20).a, 0) << fill;
    EXPECT_GT(image.covered(), 0.2) << fill;
  }
}

TEST(DefaultField, IsNoIdWhileThereIsAnother) {
  const FieldInfo vectors{"velocity", Association::point, 3};
  for (const char* ids : {"GlobalNodeId", "vtkOriginalCellIds", "cell_id", "cellID", "ID"}) {
    EXPECT_EQ(require_field(std::vector<FieldInfo>{{ids}, vectors}, "", "a"), 1) << ids;
    EXPECT_EQ(require_field(std::vector<FieldInfo>{{ids}}, "", "a"), 0) << ids;
  }
  for (const char* other : {"fluid", "SOLID", "alpha.liquid", "Lipids", "s"})
    EXPECT_EQ(require_field(std::vector<FieldInfo>{vectors, {other}}, "", "a"), 1) << other;
}

TEST(DefaultGlyphs, AreNotShrunkByAFewLongVectors) {
  const auto among = [](double usual, double longest) {
    return long_length(longest, [&](const ValueRange& range, int bins) {
      Histogram histogram{range.low, range.high, std::vector<double>(bins)};
      histogram.counts[static_cast<int>(usual / range.high * bins)] = 99;
      histogram.counts.back() = 1;
      return histogram;
    });
  };
  EXPECT_NEAR(among(1, 3), 1, 0.01);
  EXPECT_EQ(among(1, 100), 25);
}

TEST(DeviceChoice, OnlyLongWorkIsWorthAGpu) {
  EXPECT_TRUE(mentions(why_not_worth_a_gpu({0.05, 1e6}), "less than"));
  EXPECT_TRUE(mentions(why_not_worth_a_gpu({2, 60e9}), "less than"));
  EXPECT_EQ(why_not_worth_a_gpu({30, 1e9}), "");
}

}  // namespace
}  // namespace weft::test
