// Flags are shorthand for a scene: each case is checked against the scene file that it stands for.

#include "program.h"
#include "scene/scene_json.h"

namespace weft::test {
namespace {

class Flags : public Program {
 protected:
  void expect_scene(const std::string& words, const std::string& keys) {
    ok("weft render --save-scene saved.json " + words);
    EXPECT_EQ(bytes("saved.json"), scene_to_json(scene_from_json("{" + keys + "}"))) << words;
  }
  void expect_layers(const std::string& flags, const std::string& layers) {
    expect_scene("demo " + flags, R"("data": "demo", "layers": [)" + layers + "]");
  }
};

TEST_F(Flags, LeaveTheDefaultsAlone) { expect_scene("demo", R"("data": "demo")"); }

TEST_F(Flags, MakeLayers) {
  expect_layers("--volume --volume speed",
                R"({"type": "volume"}, {"type": "volume", "field": "speed"})");
  expect_layers("--surface 'motorBike*, inlet' --surface",
                R"({"type": "surface", "patches": ["motorBike*", "inlet"]}, {"type": "surface"})");
  expect_layers("--iso p=-30 --iso -2,+1e3 --iso 'mass fraction' --iso -.5 --iso", R"(
      {"type": "isosurface", "field": "p", "values": [-30]},
      {"type": "isosurface", "values": [-2, 1000]},
      {"type": "isosurface", "field": "mass fraction"},
      {"type": "isosurface", "values": [-0.5]}, {"type": "isosurface"})");
  expect_layers("--slice 'Y = -1,2' --slice x --slice -1,0,0:1,1,0 --slice", R"(
      {"type": "slice", "origin": [0, -1, 0], "normal": [0, 1, 0]},
      {"type": "slice", "origin": [0, 2, 0], "normal": [0, 1, 0]},
      {"type": "slice", "normal": [1, 0, 0]},
      {"type": "slice", "origin": [-1, 0, 0], "normal": [1, 1, 0]}, {"type": "slice"})");
}

TEST_F(Flags, ClipThresholdAndPlaceGlyphs) {
  expect_layers("--clip x=1 --invert --clip 0,0,0:1,1,0 --zone 'rotor*,b' --flat", R"(
      {"type": "clip", "origin": [1, 0, 0], "normal": [1, 0, 0], "invert": true},
      {"type": "clip", "origin": [0, 0, 0], "normal": [1, 1, 0], "zones": ["rotor*", "b"],
       "interpolate": false})");
  expect_layers("--threshold p=-3,1 --threshold p=,0 --threshold id=7 --threshold -1,", R"(
      {"type": "threshold", "field": "p", "between": [-3, 1]},
      {"type": "threshold", "field": "p", "between": [null, 0]},
      {"type": "threshold", "field": "id", "between": [7, 7]},
      {"type": "threshold", "between": [-1, null]})");
  expect_layers("--slice y --glyphs U --plane z --count 50 --scale 2 --interpolate --glyphs", R"(
      {"type": "slice", "normal": [0, 1, 0], "interpolate": true},
      {"type": "glyphs", "field": "U", "normal": [0, 0, 1], "count": 50, "scale": 2,
       "interpolate": true}, {"type": "glyphs"})");
}

TEST_F(Flags, MakeFlowLayers) {
  expect_layers("--streamlines U --seeds 0,0,0:-1,2,3 --seeds 4,5,6 --duration 2 --tubes 0.1", R"(
      {"type": "streamlines", "field": "U", "seeds": [[0, 0, 0], [-1, 2, 3], [4, 5, 6]],
       "duration": 2, "radius": 0.1})");
  expect_layers("--pathlines --count 9 --seeds line=0,0,0:1,0,0 --direction both --tubes", R"(
      {"type": "pathlines", "direction": "both", "tubes": true,
       "seeds": {"shape": "line", "from": [0, 0, 0], "to": [1, 0, 0], "count": 9}})");
  expect_layers(
      "--particles --emitter patch=in*,jet --count 5 --emitter sphere=1,2,3:4 --lifetime 7 "
      "--emitter plane=0,0,0:1,0,0:0,2,0 --pool 99 --advecting-ranks 1 --field-placement copied "
      "--steps-ahead 4 --step 0.5",
      R"({"type": "particles", "lifetime": 7, "pool": 99, "advecting_ranks": 1, "step": 0.5,
          "field_placement": "copied", "steps_ahead": 4, "emitters": [
          {"shape": "patch", "patches": ["in*", "jet"], "count": 5},
          {"shape": "sphere", "center": [1, 2, 3], "radius": 4},
          {"shape": "plane", "center": [0, 0, 0], "u": [1, 0, 0], "v": [0, 2, 0]}]})");
}

TEST_F(Flags, LeaveOddNamesWhole) {
  expect_layers(
      R"sh(--surface 'frt-fairing:001%1,a.b,f(x,y),c\,d' --surface '[io]*[12]' --iso 'Q(U)=1e3' \
           --threshold alpha.water=0.5,1 --glyphs 'grad(p)' --color 'thermo:rho')sh",
      R"json({"type": "surface", "patches": ["frt-fairing:001%1", "a.b", "f(x,y)", "c,d"],
              "color": "thermo:rho"},
      {"type": "surface", "patches": "[io]*[12]", "color": "thermo:rho"},
      {"type": "isosurface", "field": "Q(U)", "values": 1000, "color": "thermo:rho"},
      {"type": "threshold", "field": "alpha.water", "between": [0.5, 1], "color": "thermo:rho"},
      {"type": "glyphs", "field": "grad(p)", "color": "thermo:rho"})json");
}

TEST_F(Flags, StyleLayers) {
  expect_layers("--color U --component y --range -1,1 --colormap turbo_r --opacity .5 --no-shade",
                R"({"color": "U", "component": 1, "range": [-1, 1], "colormap": "turbo_r",
                    "opacity": 0.5, "shade": false})");
  expect_layers("--surface --color 1,0.5,0 --edges --edge-color '#fff' --line-width 2 --points",
                R"({"type": "surface", "color": [1, 0.5, 0], "edges": true, "line_width": 2,
                    "edge_color": [1, 1, 1], "representation": "points"})");
  expect_layers(
      "--volume --mip --log --colormap 1:red,9:#00f --opacity -5:0,9:1 --opacity 0.5 --step 0.1 "
      "--unit-distance 2 --gradient-opacity 0:0,4:1",
      R"({"type": "volume", "mode": "maximum", "log": true, "step": 0.1, "unit_distance": 2,
          "colormap": [[1, 1, 0, 0], [9, 0, 0, 1]], "opacity": [[-5, 0], [9, 1]],
          "opacity_scale": 0.5, "gradient_opacity": [[0, 0], [4, 1]]})");
}

TEST_F(Flags, StyleTheLayersSinceTheLastStyle) {
  expect_layers("--surface --slice --color U --iso --color rank --log --volume", R"(
      {"type": "surface", "color": "U"}, {"type": "slice", "color": "U"},
      {"type": "isosurface", "color": "rank", "log": true}, {"type": "volume"})");
  expect_layers("--color U --slice --iso --color red --surface", R"(
      {"type": "slice", "color": "red"}, {"type": "isosurface", "color": "red"},
      {"type": "surface", "color": "U"})");
  expect_layers("--volume --slice --edges --step 2",
                R"({"type": "volume", "step": 2}, {"type": "slice", "edges": true})");
}

TEST_F(Flags, BelongToTheInputBeforeThem) {
  expect_scene("square.obj --color red" + ramp + "--spacing 2 --endian big --iso 5", R"(
      "data": "square.obj", "layers": [{"color": "red"}, {"type": "isosurface", "values": [5],
      "data": {"path": "ramp.raw", "dimensions": [4, 3, 2], "type": "uint8", "endian": "big",
               "spacing": [2, 2, 2]}}])");
  expect_scene("--log --origin -1,0,0 --iso 5 demo square.obj", R"(
      "data": {"path": "demo", "origin": [-1, 0, 0]}, "layers": [
      {"type": "isosurface", "values": [5], "log": true}, {"data": "square.obj", "log": true}])");
  expect_scene("--surface square.obj", R"("data": "square.obj", "layers": [{"type": "surface"}])");
  expect_layers("--volume square.obj", R"({"type": "volume"}, {"data": "square.obj"})");
}

TEST_F(Flags, SetThePicture) {
  expect_scene(
      "demo --up 0,1,0 --camera -x --ortho --zoom 2 --size 9x9 --size=640X480 --time -1.5 "
      "--samples 8 --background black --transparent --no-annotations",
      R"("data": "demo", "size": [640, 480], "time": -1.5, "samples": 8, "transparent": true,
         "background": [0, 0, 0], "annotations": false,
         "camera": {"from": [-1, 0, 0], "up": [0, 1, 0], "orthographic": true, "zoom": 2})");
  for (const char* camera :
       {"-2,-4,2:1,0,0.5", "-2,-4,2 1,0,0.5", "-2, -4, 2 1 0 .5", "'-2, -4, 2  1, 0, 0.5'"})
    expect_scene(std::string("demo --fov 20 --camera ") + camera, R"("data": "demo",
        "camera": {"position": [-2, -4, 2], "look_at": [1, 0, 0.5], "fov": 20})");
}

TEST_F(Flags, TakeNumbersAsSeparateWordsButNotAPathAmongThem) {
  folder.write("7", bytes("ramp.raw"));
  folder.write("[a,b]", bytes("ramp.raw"));
  expect_scene("--type uint8 --dims 4 3 2 7 --size 8 6 --range -2 -1", R"("size": [8, 6],
      "data": {"path": "7", "dimensions": [4, 3, 2], "type": "uint8"},
      "layers": [{"range": [-2, -1]}])");
  EXPECT_TRUE(mentions(ok("weft info '[a,b]' --type uint8 --dims 4 3 2"), "[a,b]"));
}

TEST_F(Flags, AmendASceneFile) {
  folder.write("my views/A.JSON", R"({"data": "../square.obj", "size": [8, 8], "samples": 2,
                                      "layers": [{"type": "surface", "color": [1, 0, 0]}]})");
  expect_scene("--size 16x16 'my views/A.JSON' --color rank", R"("data": "square.obj",
      "size": [16, 16], "samples": 2, "layers": [{"type": "surface", "color": "rank"}])");
  expect_scene("'my views/A.JSON' --slice --color rank", R"("data": "square.obj", "size": [8, 8],
      "samples": 2, "layers": [{"type": "surface", "color": [1, 0, 0]},
                               {"type": "slice", "color": "rank"}])");
}

}  // namespace
}  // namespace weft::test
