#include "shots.h"

#include <fmt/core.h>

#include <thread>

namespace weft::test {

void with_live(const Scene& scene, Device device, int ranks,
               const std::function<void(LiveRenderer&, const Viewing&, bool)>& use) {
  Options options = options_for(device);
  options.balance = false;  // Pictures are compared bit for bit.
  with_live(scene, options, ranks, use);
}

void with_live(const Scene& scene, const Options& options, int ranks,
               const std::function<void(LiveRenderer&, const Viewing&, bool)>& use) {
  run_on_threads(ranks, [&](Communicator& communicator) {
    LiveRenderer live(communicator, options, [] {});
    live.show(scene, 1);
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      const Status& status = live.update();
      ASSERT_EQ(status.failure, std::nullopt);
      if (status.finished) break;
    }
    const Extent size{scene.size[0], scene.size[1]};
    use(live, {live.framed(scene.camera, size), size}, communicator.is_root());
  });
}

Vec3 unprojected(const Shot& shot, int x, int y) {
  const Projection& lens = shot.projection;
  const double nearness = shot.nearness[y * shot.picture.width + x];
  const double z = lens.orthographic ? lens.far_z - nearness * (lens.far_z - lens.near_z)
                                     : lens.near_z / nearness;
  const double scale = lens.orthographic ? lens.focal : lens.focal / z;
  return to_vec(lens.eye) + to_vec(lens.forward) * z +
         to_vec(lens.right) * ((x + 0.5 - shot.picture.width / 2.0 - lens.shift[0]) / scale) +
         to_vec(lens.up) *
             ((shot.picture.height / 2.0 + lens.shift[1] - y - 0.5) / (scale * lens.stretch));
}

DataSpec write_ramp(const Scratch& scratch, double height, double slope) {
  return {scratch.write(fmt::format("ramp{}+{}.obj", height, slope),
                        fmt::format("v 0 0 {0}\nv 8 0 {1}\nv 8 8 {1}\nv 0 8 {0}\nf 1 2 3 4\n",
                                    height, height + 8 * slope))};
}

DataSpec write_cube(const Scratch& scratch, const Function& value, bool listed) {
  std::string points, values;
  for (int i = 0; i < 729; ++i) {
    const Vec3 at = vector_cast<double>(Index3{i % 9, i / 9 % 9, i / 81});
    points += fmt::format("{} {} {}\n", at.x, at.y, at.z);
    values += fmt::format("{}\n", value(at));
  }
  const std::string shape =
      listed ? "STRUCTURED_GRID\nDIMENSIONS 9 9 9\nPOINTS 729 double\n" + points
             : "STRUCTURED_POINTS\nDIMENSIONS 9 9 9\nORIGIN 0 0 0\nSPACING 1 1 1\n";
  const std::string text = "# vtk DataFile Version 3.0\ncube\nASCII\nDATASET " + shape +
                           "POINT_DATA 729\nFIELD arrays 1\nf 1 729 float\n" + values;
  return {scratch.write(fmt::format("cube{}.vtk", std::hash<std::string>()(text)), text)};
}

std::vector<Scene> varied_scenes(const Scratch& scratch) {
  const DataSpec grid = write_volume(scratch, {30, 26, 22}, hills(3));
  const DataSpec shards = write_shards(scratch, 40, 26);
  Layer lit = hazy_volume(), peaks = hazy_volume(), cells = hazy_volume();
  lit.shade = true;
  peaks.mode = VolumeMode::maximum;
  cells.data = write_cube(
      scratch, [hill = hills(2)](const Vec3& at) { return hill(at * 3); }, true);
  cells.transform = {3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0};
  const Layer solid{.type = LayerType::surface, .data = shards};
  Layer wires = solid, glass = solid, cell_peaks = cells;
  wires.representation = Representation::wireframe;
  glass.opacity = 0.4;
  cell_peaks.mode = VolumeMode::maximum;
  std::vector<Scene> scenes;
  for (const std::vector<Layer>& layers :
       {std::vector{solid, wires}, {lit, wires}, {lit, glass, peaks}, {cells, cell_peaks, wires}}) {
    scenes.push_back(plain_scene(grid, layers));
    scenes.back().size = {101, 75};
    scenes.back().samples = scenes.size() % 2 + 1;
  }
  return scenes;
}

}  // namespace weft::test
