#include <algorithm>

#include "situ/solver.h"
#include "weft/weft_render.h"

namespace weft::test {
namespace {

weft_status draw_in_c(weft_ranks* ranks, void* context, weft_error* error) {
  const bool is_root = weft_rank(ranks) == 0;
  weft_situ* situ = nullptr;
  weft_scene* scene = nullptr;
  weft_picture picture;
  EXPECT_EQ(weft_situ_create(ranks, nullptr, &situ, error), WEFT_OK);
  EXPECT_EQ(weft_scene_parse("{\"data\": 5", &scene, error), WEFT_FAILED);
  EXPECT_EQ(weft_scene_load(static_cast<const char*>(context), &scene, error), WEFT_OK);
  EXPECT_EQ(weft_render(situ, is_root ? scene : nullptr, WEFT_CHANGED, &picture, error),
            WEFT_WRONG_USAGE);
  EXPECT_STREQ(error->text, "scene is NULL");

  EXPECT_EQ(weft_render(situ, scene, WEFT_CHANGED, &picture, error), WEFT_OK) << error->text;
  if (is_root) {
    const auto* pixels = reinterpret_cast<const Rgba8*>(picture.pixels);
    const Image seen{picture.width, picture.height, {pixels, pixels + 96 * 72}};
    EXPECT_TRUE(same_picture(seen, render(load_scene(static_cast<const char*>(context)))));
  }
  weft_load loads[2];
  EXPECT_EQ(weft_loads(situ, loads, error), WEFT_OK);
  EXPECT_GT(std::min(loads[0].triangles, loads[1].triangles), 0);

  EXPECT_EQ(weft_scene_edit(scene, R"({"sise": [8, 8]})", error), WEFT_FAILED);
  EXPECT_TRUE(mentions(error->text, "size"));
  EXPECT_EQ(weft_scene_edit(scene, R"({"data": "held:dots", "layers": null})", error), WEFT_OK);
  const double place[]{1.0 * weft_rank(ranks), 2, 3};
  weft_cell_block block{.coordinates = {place, 0, 3}, .point_count = 1};
  block.values.completeness = is_root ? WEFT_FULL : WEFT_APPROXIMATE;
  const weft_cells cells{&block, 1};
  EXPECT_EQ(weft_hold_cells(situ, "dots", &cells, error), WEFT_WRONG_USAGE);
  block.coordinates.type = WEFT_F64;
  EXPECT_EQ(weft_hold_cells(situ, "dots", &cells, error), WEFT_OK);
  EXPECT_EQ(weft_render(situ, scene, WEFT_UNCHANGED, &picture, error), WEFT_OK) << error->text;
  EXPECT_EQ(picture.completeness, WEFT_APPROXIMATE);
  EXPECT_EQ(picture.pixels != nullptr, is_root);
  weft_release(situ, nullptr);
  EXPECT_EQ(weft_render(situ, scene, WEFT_CHANGED, &picture, nullptr), WEFT_WRONG_USAGE);
  EXPECT_EQ(weft_scene_edit(scene, is_root ? "{}" : R"({"samples": 7})", error), WEFT_OK);
  EXPECT_EQ(weft_render(situ, scene, WEFT_CHANGED, &picture, error), WEFT_WRONG_USAGE);
  EXPECT_TRUE(mentions(error->text, "rank 1 differs from rank 0's at /samples"));
  weft_scene_free(scene);
  weft_situ_free(situ);
  return WEFT_OK;
}

TEST(SituInC, DrawsFilesAndBlocksAndReturnsErrors) {
  const Scratch scratch;
  std::string path = scratch.path("view.json");
  save_scene(scene_of(write_flow(scratch, Form::regular), R"({"type": "isosurface"})"), path);
  EXPECT_EQ(weft_run_on_threads(2, draw_in_c, path.data(), nullptr), WEFT_OK);
}

weft_status serve_wall_in_c(weft_ranks* ranks, void* context, weft_error* error) {
  weft_situ* situ = nullptr;
  weft_scene* scene = nullptr;
  weft_address address;
  EXPECT_EQ(weft_situ_create(ranks, nullptr, &situ, error), WEFT_OK);
  EXPECT_EQ(weft_scene_parse(R"({"data": "demo:8"})", &scene, error), WEFT_OK);
  weft_server_options options{.port = -1, .display = "absent.json"};
  EXPECT_EQ(weft_serve(situ, scene, &options, &address, error), WEFT_FAILED);
  EXPECT_TRUE(mentions(error->text, "absent.json"));
  options.display = static_cast<const char*>(context);
  EXPECT_EQ(weft_serve(situ, scene, &options, &address, error), WEFT_OK) << error->text;
  EXPECT_EQ(address.screen_count, weft_rank(ranks) == 0 ? 2 : 0);
  if (address.screen_count == 2) {
    EXPECT_STREQ(address.screens[1].name, "w-r1c2");
    EXPECT_TRUE(mentions(address.screens[1].url, "?screen=w-r1c2&token="));
  }
  weft_scene_free(scene);
  weft_situ_free(situ);
  return WEFT_OK;
}

TEST(SituInC, GivesTheAddressesOfAWallsScreens) {
  const Scratch scratch;
  scratch.write("wall.json", R"({"screens": [{"name": "w", "grid": [2, 1], "resolution": [8, 8],
      "lower_left": [0, 0, 0], "lower_right": [2, 0, 0], "upper_left": [0, 1, 0]}]})");
  std::string path = scratch.path("wall.json");
  EXPECT_EQ(weft_run_on_threads(2, serve_wall_in_c, path.data(), nullptr), WEFT_OK);
}

}  // namespace
}  // namespace weft::test
