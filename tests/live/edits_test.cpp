#include <random>

#include "live/sitting.h"

namespace weft::test {
namespace {

/// Changes a scene as someone in the viewer might, now and then for the worse.
class Editor {
 public:
  Editor(unsigned seed, const DataSpec& grid, DataSpec cells, DataSpec mesh)
      : scene(plain_scene(grid, {})),
        random_(seed),
        cells_(std::move(cells)),
        mesh_(std::move(mesh)) {
    scene.size = {64, 48};
  }

  void edit() {
    std::vector<Layer>& layers = *scene.layers;
    if (layers.size() < 2 || (layers.size() < 5 && one_in(4)))
      layers.push_back(new_layer());
    else if (one_in(8))
      layers.erase(layers.begin() + below(layers.size()));
    else if (one_in(8))
      scene.time = {TimeChoice::Kind::value, 1.0 * below(3)};
    else
      change(layers[below(layers.size())]);
  }

  Scene scene;

 private:
  int below(std::size_t end) { return static_cast<int>(random_() % end); }
  bool one_in(int count) { return below(count) == 0; }

  Layer new_layer() {
    if (one_in(6)) return {.type = LayerType::surface, .data = mesh_};
    constexpr std::array types{LayerType::slice,  LayerType::isosurface, LayerType::volume,
                               LayerType::volume, LayerType::surface,    LayerType::clip};
    Layer layer{.type = types[below(types.size())]};
    if (layer.type == LayerType::clip || one_in(2)) layer.data = cells_;
    return layer;
  }

  void change(Layer& layer) {
    const bool is_volume = layer.type == LayerType::volume;
    const std::array<const char*, 2> fields =
        layer.data ? std::array{"p", "U"} : std::array{"a", "b"};
    switch (below(9)) {
      case 0: layer.visible = !layer.visible; break;
      case 1: layer.color = {.solid = Rgb{0.1 * below(10), 0.5, 0.2}}; break;
      case 2: layer.color = {.field = layer.data == mesh_ ? "" : fields[below(2)]}; break;
      case 3: layer.color.colormap = layer.data == mesh_ ? "" : "magma"; break;
      case 4: layer.opacity = 0.5 * below(3); break;
      case 5: layer.shade = one_in(2); break;
      case 6: layer.transform[3] = below(5); break;
      default:
        if (layer.type == LayerType::isosurface)
          layer.values = {40.0 + below(20)};
        else if (is_volume)
          layer.mode = one_in(3) ? VolumeMode::maximum : VolumeMode::blend;
        else if (layer.type == LayerType::surface)
          layer.edges = !layer.edges;
        else
          layer.origin = {5, 5, 2.5 + below(18)};
    }
  }

  std::mt19937 random_;
  DataSpec cells_, mesh_;
};

class LiveEdits : public testing::TestWithParam<std::tuple<int, double>> {
 protected:
  const Scratch scratch;
  const DataSpec grid = write_grid_series(scratch), cells = write_cell_series(scratch),
                 mesh = write_shards(scratch, 10, 20);
};
INSTANTIATE_TEST_SUITE_P(, LiveEdits,
                         testing::Combine(testing::Values(1, 3),
                                          testing::Values(0.0, endless_patience)));

TEST_P(LiveEdits, EndInTheStillPictureHoweverTheyOverlap) {
  const int count = std::get<0>(GetParam());
  const double patience = std::get<1>(GetParam());
  run_on_threads(count, [&](Communicator& ranks) {
    Sitting sitting(ranks, patience);
    Editor editor(count + (patience > 0), grid, cells, mesh);
    for (int round = 0; round < 12; ++round) {
      for (int edit = 0; edit <= round % 4; ++edit) {
        editor.edit();
        Scene scene = editor.scene;
        if (round % 5 == 4 && edit == 0) scene.layers->back().color = {.field = "unknown"};
        sitting.show(scene, 1);
        std::ignore = sitting.live.update();
        std::ignore = sitting.picture();
      }
      const Status& status = sitting.settle(editor.scene);
      EXPECT_EQ(status.failure, std::nullopt);
      EXPECT_TRUE(shows(sitting, editor.scene)) << "round " << round;
      Scene chosen = editor.scene;
      chosen.layers->clear();
      for (const LayerReport& report : status.reports) {
        EXPECT_EQ(report.completeness, Completeness::full);
        chosen.layers->push_back(report.chosen);
      }
      EXPECT_EQ(error_of([&] { validate(chosen); }), "no error");
    }
  });
}

using LiveDevices = OnEachDevice;
WEFT_ON_EACH_DEVICE(LiveDevices);

TEST_P(LiveDevices, DrawWhileATaskRendersTheSameLayers) {
  const Scratch scratch;
  const DataSpec cells = write_cell_series(scratch);
  const Scene scene = plain_scene(
      write_volume(scratch, {24, 24, 48}, hills(1)),
      {{.type = LayerType::isosurface}, hazy_volume(), {.type = LayerType::volume, .data = cells}});
  Scene turned = scene;
  turned.camera.azimuth = 70;
  const Image expected = render(turned, device(), 2);
  run_on_threads(2, [&](Communicator& ranks) {
    Sitting sitting(ranks, 0, device());
    sitting.settle(scene);
    std::ignore = sitting.tasks();
    std::vector<Rgba8> pixels;
    sitting.live.later([&](Renderer& renderer) {
      const Picture picture = renderer.render(turned);
      pixels.assign(picture.pixels.begin(), picture.pixels.end());
    });
    EXPECT_TRUE(shows(sitting, scene, device()));
    sitting.settle(scene);
    EXPECT_TRUE(!ranks.is_root() || pixels == expected.pixels);
    EXPECT_EQ(sitting.tasks(), std::vector<std::string>());
  });
}

}  // namespace
}  // namespace weft::test
