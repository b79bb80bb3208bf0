#include "frame/studio.h"
#include "live/sitting.h"

namespace weft::test {
namespace {

using Edit = std::function<void(Layer&)>;

void with_studio(const std::function<void(Studio&, Session&)>& work) {
  run_on_threads(3, [&](Communicator& ranks) {
    Session session{ranks, {.device = "cpu"}};
    Studio studio(session);
    work(studio, session);
  });
}

TEST(Reuse, AnotherLookKeepsTheGeometryAndTheOtherLayers) {
  const Scratch scratch;
  const std::vector<Edit> edits{[](Layer& layer) { layer.color.colormap = "magma"; },
                                [](Layer& layer) {
                                  layer.color.range = {{30, 60}};
                                },
                                [](Layer& layer) { layer.opacity = 0.5; },
                                [](Layer& layer) { layer.edges = true; },
                                [](Layer& layer) { layer.transform[3] = 2; },
                                [](Layer& layer) { layer.visible = false; },
                                [](Layer& layer) { layer.visible = true; },
                                [](Layer& layer) {
                                  layer.color = {.solid = Rgb{1, 0, 0}};
                                },
                                [](Layer& layer) { layer.color = {}; }};
  for (const DataSpec& data : {write_grid_series(scratch), write_cell_series(scratch)})
    with_studio([&](Studio& studio, Session& session) {
      Scene scene = plain_scene(
          data, {{.type = LayerType::slice}, {.type = LayerType::isosurface}, hazy_volume()});
      const std::vector<BuiltLayer> first = studio.set_up(scene, 0).layers();
      const double load_ms = session.load_ms;
      for (const Edit& edit : edits) {
        edit(scene.layers->at(0));
        const std::vector<BuiltLayer>& now = studio.set_up(scene, 0).layers();
        EXPECT_EQ(now[0].empty(), !scene.layers->at(0).visible);
        EXPECT_TRUE(now[0].empty() || &now[0].surface->mesh() == &first[0].surface->mesh());
        EXPECT_TRUE(now[1] == first[1] && now[2] == first[2]);
      }
      scene.layers->erase(scene.layers->begin());
      EXPECT_EQ(&studio.set_up(scene, 0).layers()[0].surface->mesh(), &first[1].surface->mesh());
      EXPECT_EQ(session.load_ms, load_ms);
    });
}

TEST(Reuse, ValuesStayLoadedThroughDragsAndTransferFunctions) {
  const Scratch scratch;
  for (const DataSpec& data : {write_grid_series(scratch), write_cell_series(scratch)})
    for (const auto type : {LayerType::slice, LayerType::isosurface, LayerType::volume})
      with_studio([&](Studio& studio, Session& session) {
        Scene scene = plain_scene(data, {{.type = type}});
        BuiltLayer before = studio.set_up(scene, 0).layers()[0];
        const double load_ms = session.load_ms;
        for (const double place : {5, 10}) {
          Layer& layer = scene.layers->at(0);
          if (type == LayerType::slice) layer.origin = {0, 0, place};
          if (type == LayerType::isosurface) layer.values = {40 + place};
          if (type == LayerType::volume) layer.opacities = {{40 + place, 0}, {80, 1}};
          EXPECT_TRUE(studio.set_up(scene, 0).layers()[0] != before);
          before = {};
        }
        EXPECT_EQ(session.load_ms, load_ms);
      });
}

TEST(Reuse, AnotherTimeKeepsOnlyWhatHasNone) {
  const Scratch scratch;
  Scene scene = plain_scene(write_grid_series(scratch),
                            {hazy_volume(), {.data = write_shards(scratch, 10, 20)}});
  Scene earlier = scene;
  earlier.time = {TimeChoice::Kind::first};
  with_studio([&](Studio& studio, Session&) {
    const std::weak_ptr volume = studio.set_up(scene, 0).layers()[0].brick;
    const BuiltLayer mesh = studio.set_up(scene, 0).layers()[1];
    EXPECT_TRUE(studio.set_up(earlier, 0).layers()[1] == mesh);
    EXPECT_TRUE(volume.expired());
  });
}

TEST(Reuse, TheNextTimeIsReadAhead) {
  run_on_threads(1, [&](Communicator& ranks) {
    const Scratch scratch;
    Scene scene = plain_scene(write_grid_series(scratch), {hazy_volume()});
    scene.time = {TimeChoice::Kind::first};
    Sitting sitting(ranks, 0);
    sitting.show(scene, 1);
    sitting.settle();
    scene.time = {TimeChoice::Kind::value, 1};
    std::ignore = sitting.tasks();
    EXPECT_EQ(sitting.settle(scene).time, 1);
    EXPECT_EQ(sitting.tasks(0.001), std::vector<std::string>{"building layer 1"});
    EXPECT_TRUE(shows(sitting, scene));
  });
}

}  // namespace
}  // namespace weft::test
