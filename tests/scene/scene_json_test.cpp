#include "scene/scene_json.h"

#include <random>

#include "support/support.h"

namespace weft::test {
namespace {

constexpr std::string_view every_key = R"({
  "version": 1, "time": 0.25, "size": [640, 480.0], "samples": 4, "annotations": false,
  "data": {"path": "a.raw", "dimensions": [4, 5, 6000000000], "type": "int16", "endian": "big",
           "offset": 12, "spacing": [1, 2, 0.1], "origin": [-1, 0, 1e20]},
  "background": [0, 0.5, 1, 0],
  "camera": {"position": [-2, -4, 2], "look_at": [1, 0, 0.5], "up": [0, 0, 1], "fov": 20,
             "orthographic": true, "height": 3, "zoom": 1.5, "azimuth": 0},
  "layers": [
    {"type": "surface", "data": "b.stl", "patches": ["motorBike*"], "color": "p", "log": true,
     "colormap": "coolwarm", "range": [3, 200], "edges": true, "edge_color": "navy",
     "transform": {"scale": 2, "rotate": [0, 0, 90], "translate": [1, 2, 3]}},
    {"type": "slice", "origin": [0, 0, 0], "normal": [0, 1, 0], "color": "U", "component": "y",
     "representation": "wireframe", "line_width": 2, "point_size": 7},
    {"type": "isosurface", "field": "p", "values": [-30], "color": [0.9, 0.5, 0.1], "opacity": 0.4},
    {"type": "volume", "field": "p", "colormap": [[-300, 0.2, 0.3, 0.9], [0, "red"]],
     "opacity": [[-300, 0.5], [-20, 0]], "unit_distance": 0.1, "step": 0.02, "shade": false,
     "opacity_scale": 0.5, "gradient_opacity": [[0, 0], [9, 1]], "mode": "maximum",
     "regions": [{"value": [1, 2], "gradient": [3, 4], "color": "#fff", "opacity": 0.3}]},
    {"type": "clip", "normal": [1, 0, 0], "invert": true, "zones": "rotor", "interpolate": false},
    {"type": "threshold", "visible": false, "field": "T", "between": [300, null]},
    {"type": "glyphs", "field": "U", "normal": [0, 0, 1], "count": 9, "scale": 2},
    {"color": "rank", "opacity": 0.5}
  ]})";

Scene with(const std::string& keys) { return scene_from_json(R"({"data": "demo", )" + keys + "}"); }
Layer layer_of(const std::string& keys) {
  return with("\"layers\": [{" + keys + "}]").layers->at(0);
}

TEST(SceneJson, GivesEachKeyItsMember) {
  const Scene expected{
      .data = {"a.raw", {{4, 5, 6'000'000'000}}, "int16", true, 12, {{1, 2, 0.1}}, {{-1, 0, 1e20}}},
      .time = {TimeChoice::Kind::value, 0.25},
      .size = {640, 480},
      .samples = 4,
      .background = {0, 0.5, 1},
      .transparent = true,
      .annotations = false,
      .camera = {{{-2, -4, 2}}, {{1, 0, 0.5}}, {{0, 0, 1}}, {}, 20, true, 3, 1.5, 0}};
  const std::vector<Layer> layers{
      {.type = LayerType::surface,
       .data = DataSpec{"b.stl"},
       .transform = {0, -2, 0, 1, 2, 0, 0, 2, 0, 0, 2, 3},
       .color = {.field = "p", .colormap = "coolwarm", .range = Range{3, 200}, .log = true},
       .edges = true,
       .edge_color = {0, 0, 128 / 255.0},
       .patches = {"motorBike*"}},
      {.type = LayerType::slice,
       .color = {.field = "U", .component = 1},
       .representation = Representation::wireframe,
       .line_width = 2,
       .point_size = 7,
       .origin = Triple{},
       .normal = {0, 1, 0}},
      {.type = LayerType::isosurface,
       .color = {.solid = Rgb{0.9, 0.5, 0.1}},
       .field = "p",
       .opacity = 0.4,
       .values = {-30}},
      {.type = LayerType::volume,
       .color = {.stops = {{-300, {0.2, 0.3, 0.9}}, {0, {1, 0, 0}}}},
       .shade = false,
       .field = "p",
       .opacity = 0.5,
       .mode = VolumeMode::maximum,
       .opacities = {{-300, 0.5}, {-20, 0}},
       .gradient_opacities = {{0, 0}, {9, 1}},
       .regions = {{{1, 2}, {3, 4}, {1, 1, 1}, 0.3}},
       .unit_distance = 0.1,
       .step = 0.02},
      {.type = LayerType::clip,
       .zones = {"rotor"},
       .interpolate = false,
       .normal = {1, 0, 0},
       .invert = true},
      {.type = LayerType::threshold,
       .visible = false,
       .field = "T",
       .between = {300, all_values[1]}},
      {.type = LayerType::glyphs, .field = "U", .on_plane = true, .count = 9, .scale = 2},
      {.color = {.by_rank = true}, .opacity = 0.5}};

  Scene scene = scene_from_json(every_key);
  EXPECT_TRUE(scene_from_json(scene_to_json(scene)) == scene) << scene_to_json(scene);
  ASSERT_EQ(scene.layers->size(), layers.size());
  for (std::size_t i = 0; i < layers.size(); ++i)
    EXPECT_TRUE(scene.layers->at(i) == layers[i]) << i;
  scene.layers.reset();
  EXPECT_TRUE(scene == expected);
}

TEST(SceneJson, WritesOnlyWhatDiffersFromTheDefaults) {
  EXPECT_EQ(scene_to_json({.data = {"demo"}, .size = {8, 6}}),
            "{\n  \"version\": 1,\n  \"data\": \"demo\",\n  \"size\": [8, 6]\n}\n");
}

TEST(SceneJson, TakesTheShortForms) {
  EXPECT_TRUE(with(R"("background": "transparent")").transparent);
  EXPECT_EQ(with(R"("camera": "top")").camera.from, (Triple{0, 0, 1}));
  EXPECT_EQ(with(R"("camera": {"view": "-x", "up": [0, 1, 0]})").camera.up, (Triple{0, 1, 0}));
  EXPECT_EQ(with(R"("time": "all")").time.kind, TimeChoice::Kind::all);
  EXPECT_EQ(with(R"("layers": [])").layers, std::vector<Layer>{});
  EXPECT_EQ(layer_of(R"("color": "#f00")").color.solid, (Rgb{1, 0, 0}));
  EXPECT_EQ(layer_of(R"("color": {"field": "rank"})").color.field, "rank");
  EXPECT_EQ(layer_of(R"("type": "isosurface", "values": 3)").values, std::vector{3.0});
  EXPECT_EQ(layer_of(R"("type": "volume", "opacity": 0.2)").opacities.at(0).opacity, 0.2);
  EXPECT_EQ(layer_of(R"("transform": {"rotate": [90, 90, 0]})").transform,
            (Transform{0, 1, 0, 0, 0, 0, -1, 0, -1, 0, 0, 0}));
  EXPECT_EQ(layer_of(R"("transform": [1, 0, 0, 5, 0, 1, 0, 6, 0, 0, 1, 7])").transform[7], 6);
}

TEST(SceneJson, TakesFilesAsEditorsSaveThem) {
  EXPECT_EQ(scene_from_json("\xef\xbb\xbf{\r\n\t\"data\": \"demo\" // note\r\n}  \r\n").data.path,
            "demo");
}

TEST(SceneJson, SaysWhereItIsWrongAndWhy) {
  const std::pair<const char*, const char*> cases[]{
      {R"("backgound": 1)", "unknown key 'backgound'\n  Did you mean 'background'?"},
      {R"("layers": [{}, {"colour": "p"}])",
       "layers[1]: unknown key 'colour'\n  Did you mean 'color'?"},
      {R"("layers": [{}, {"log": true, "log": false}])", "layers[1].log: this key is given twice"},
      {R"("layers": [{"type": "threshold", "between": [2, 1]}])",
       "between: no value lies from 2 to 1"},
      {R"("layers": [{"type": "glyphs", "count": 0}])", "count: must be from 1 to"},
      {R"("layers": [{"type": "slice", "step": 1}])",
       "step: does not apply to a layer of type 'slice'"},
      {R"("layers": [{"type": "slice", "opacity": [[0, 1]]}])", "only a volume has stops"},
      {R"("layers": [{"type": "streamlines", "seeds": []}])", "at least one point"},
      {R"("layers": [{"type": "pathlines", "seeds": {"shape": "line"}}])", "from"},
      {R"("layers": [{"type": "streamlines", "seeds": {"count": 0}}])", "count: must be from 1"},
      {R"("layers": [{"type": "streamlines", "lifetime": 9}])", "needs the type 'particles'"},
      {R"("layers": [{"type": "isosurfce"}])", "Did you mean 'isosurface'?"},
      {R"("layers": [{"type": "slice", "normal": [0, 0, 0]}])", "normal: a direction cannot be 0"},
      {R"("layers": [{"color": [255, 0, 0]}])", "color: red, green and blue must be from 0 to 1"},
      {R"("layers": [{"range": [2, 2]}])", "range: the low end, 2, must be below"},
      {R"("layers": [{"range": [0, 2], "log": true}])", "a log scale needs a low end above 0"},
      {R"("layers": [{"opacity": [[2, 0], [1, 1]]}])", "must ascend, but 1 follows 2"},
      {R"("layers": [{"step": 0}])", "step: must be above 0"},
      {R"("layers": [{"transform": {"scale": [1, 0, 1]}}])", "transform: flattens"},
      {R"("layers": [{"transform": [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,0,1]}])", "row by row"},
      {R"("layers": [3])", "layers[0]: expected an object in braces, found 3"},
      {R"("version": 2, "lights": [])", "needs a newer weft"},
      {R"("size": "big")", "size: expected [width, height], found \"big\""},
      {R"("size": [32769, 1])", "size: must be from 1 to 32768"},
      {R"("size": [4294967297, 1])", "size[0]: 4294967297 is out of range"},
      {R"("samples": 1.5)", "samples: expected a whole number"},
      {R"("samples": 65)", "samples: must be from 1 to 64"},
      {R"("annotations": 0)", "expected true or false"},
      {R"("camera": {"position": [1, 1, 1], "look_at": [1, 1, 1]})", "the same point"},
      {R"("camera": {"from": [0, 0, 2], "up": [0, 0, 1]})", "along the line of sight"},
      {R"("camera": "tpo")", "camera: unknown view 'tpo'"},
      {"\n \"time\": 1e999", "line 2, column 14: number overflow"},
      {"\n\n\"time\": NaN", "line 3, column 9"},
      {"\"time\": 1,\n", "line 2, column 1: unexpected '}'"}};
  for (const auto& entry : cases)
    EXPECT_TRUE(mentions(error_of([&] { with(entry.first); }), entry.second));

  const auto read = [](const std::string& text) {
    return error_of([&] { (void)scene_from_json(text); });
  };
  EXPECT_TRUE(mentions(read("{}"), "data: missing"));
  EXPECT_TRUE(mentions(read(std::string("\xff\xfe{\0}\0", 6)), "save it as UTF-8"));
  EXPECT_TRUE(mentions(read(std::string(100000, '[')), "nested more than"));
  EXPECT_TRUE(
      mentions(error_of([] { validate({.data = {"demo"}, .layers = std::vector<Layer>(65)}); }),
               "the limit is 64"));
}

TEST(SceneJson, RefusesEveryCutFile) {
  for (std::size_t length = 0; length < every_key.size(); ++length)
    ASSERT_TRUE(
        mentions(error_of([&] { (void)scene_from_json(every_key.substr(0, length)); }), "line "));
}

TEST(SceneJson, RoundTripsWhateverItAccepts) {
  std::mt19937 random(5);
  constexpr std::string_view letters = "0123456789-e.,[]{}\"#r ";
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text(every_key);
    text[random() % text.size()] = letters[random() % letters.size()];
    Scene scene;
    if (error_of([&] { scene = scene_from_json(text); }) != "no error") continue;
    ++accepted;
    scene.camera.fov = std::uniform_real_distribution(1e-9, 179.0)(random);
    ASSERT_TRUE(scene_from_json(scene_to_json(scene)) == scene) << text;
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace weft::test
