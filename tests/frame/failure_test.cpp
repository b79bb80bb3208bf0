#include <set>

#include "frame/pictures.h"

namespace weft::test {
namespace {

/// Renders `bad`, then a good scene, on five ranks. Returns the one error that all of them got.
std::string error_on_all_ranks(const Scene& bad) {
  const Scene good = plain_scene({"demo:12"}, {Layer{}});
  std::vector<std::string> errors(5);
  run_on_threads(5, [&](Communicator& ranks) {
    Renderer renderer(ranks, options_for(fastest_cpu()));
    errors[ranks.rank()] = error_of([&] { std::ignore = renderer.render(bad); });
    EXPECT_EQ(renderer.render(good).pixels.empty(), !ranks.is_root());
  });
  EXPECT_EQ(std::set(errors.begin(), errors.end()).size(), 1U);
  return errors[0];
}

TEST(Failures, ReachAllRanksAndLeaveTheRendererUsable) {
  const Scratch scratch;
  const DataSpec grid = write_volume(scratch, {9, 9, 9}, hills(1));
  const DataSpec mesh = write_shards(scratch, 5, 1);
  DataSpec too_long = grid;
  too_long.dimensions = {9, 9, 10};
  const DataSpec cut_mesh{scratch.write("cut.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n")};
  const auto expect_error = [](const DataSpec& data, const Layer& layer, const std::string& part) {
    EXPECT_TRUE(mentions(error_on_all_ranks(plain_scene(data, {layer})), part));
  };
  expect_error({scratch.path("absent.nrrd")}, {}, "absent.nrrd");
  expect_error(too_long, {}, grid.path);
  expect_error(cut_mesh, {}, "cut.obj");
  expect_error(grid, {.field = "scalar"}, "scalars");
  expect_error(grid, {.step = 1e-9}, "smallest step");
  expect_error(grid, {.color = {.range = Range{-2, -1}, .log = true}}, "log");
  expect_error(mesh, {.type = LayerType::volume}, "is a mesh");
  expect_error(mesh, {.type = LayerType::surface, .patches = {"wing*"}}, "no patch 'wing*'");
}

TEST(Failures, AnExtractWithoutGeometryWritesNothing) {
  const Scratch scratch;
  const Scene scene = plain_scene({"demo:8"}, {{.type = LayerType::volume}});
  const std::string error = error_of([&] {
    run_on_threads(3, [&](Communicator& ranks) {
      Renderer(ranks, options_for(fastest_cpu())).extract(scene, scratch.path("out.vtp"));
    });
  });
  EXPECT_TRUE(mentions(error, "no geometry"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

}  // namespace
}  // namespace weft::test
