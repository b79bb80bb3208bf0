// Rays through a lattice, against a search of all sites for each ray.

#include <cstring>

#include "frame/lattices.h"
#include "shots.h"

namespace weft::test {
namespace {

const Coloring grey_ramp{.stops = {{0, {0, 0, 0}}, {10, {1, 1, 1}}}};

RayValues rays_of(const Scene& scene, Device device, int count = 1,
                  const std::string& compositor = "auto") {
  RayValues values;
  run_on_threads(count, [&](Communicator& ranks) {
    Options options = options_for(device);
    options.compositor = compositor;
    options.ranks_per_node = count % 2;
    RayValues mine = Renderer(ranks, options).rays(scene);
    if (ranks.is_root()) values = std::move(mine);
  });
  return values;
}

struct SightLine {
  Vec3 start, heading;
};

SightLine sight_line(const Scene& scene, int x, int y) {
  const Camera& camera = scene.camera;
  const Vec3 eye = to_vec(*camera.position), ahead = normalized(to_vec(*camera.look_at) - eye);
  const Vec3 right = normalized(cross(ahead, to_vec(*camera.up))), up = cross(right, ahead);
  const double height = camera.height.value_or(2 * std::tan(camera.fov * M_PI / 360));
  const Vec3 aside =
      (right * (x + 0.5 - scene.size[0] / 2.0) + up * (scene.size[1] / 2.0 - y - 0.5)) *
      (height / scene.size[1]);
  return camera.orthographic ? SightLine{eye + aside, ahead}
                             : SightLine{eye, normalized(ahead + aside)};
}

struct Passage {
  double from, to;
  Site site;
};

/// From front to back.
std::vector<Passage> passages_of(const SightLine& line, const std::vector<Site>& sites) {
  std::vector<Passage> passages;
  for (const Site& site : sites) {
    Passage passage{0, infinity, site};
    for (int axis = 0; axis < 3; ++axis) {
      const double a = (site[axis] - 0.5 - line.start[axis]) / line.heading[axis];
      const double b = (site[axis] + 0.5 - line.start[axis]) / line.heading[axis];
      passage.from = std::max(passage.from, std::min(a, b));
      passage.to = std::min(passage.to, std::max(a, b));
    }
    if (passage.from < passage.to) passages.push_back(passage);
  }
  std::ranges::sort(passages, {}, &Passage::from);
  return passages;
}

/// Returns whether the ray meets fluid, and more than grazes its first site.
bool expect_ray(const LatticeRay& ray, const std::vector<Passage>& passages, bool of_stress) {
  double length = 0, valued = 0, sum = 0;
  for (const auto& [from, to, site] : passages) {
    length += to - from;
    const double value = of_stress ? site_stress(site, 0, 0) : site_velocity(site, 2, 0);
    if (std::isfinite(value)) valued += to - from, sum += (to - from) * value / 10;
  }
  EXPECT_NEAR(ray.length, length, 0.02);
  if (valued > 0.5) {
    EXPECT_NEAR((of_stress ? ray.stress_color : ray.velocity_color)[1], sum / valued, 0.006);
  }
  if (passages.empty() || passages[0].to - passages[0].from < 0.02) return false;
  EXPECT_NEAR(ray.distance, passages[0].from, 0.02);
  EXPECT_EQ(ray.pressure, site_pressure(passages[0].site, 0, 100));
  const double stress = site_stress(passages[0].site, 0, 0);
  EXPECT_TRUE(std::isfinite(stress) ? ray.stress == stress : std::isnan(ray.stress));
  return true;
}

/// From outside, from within the vessel, obliquely in parallel, and along an axis.
const Camera vessel_cameras[]{
    {.position = {{70, -50, 60}}, .look_at = {{14, 14, 20}}, .up = {{0, 0, 1}}},
    {.position = {{14.2, 12.1, 19.3}}, .look_at = {{10, 13, 30}}, .up = {{0, 1, 0}}, .fov = 100},
    {.position = {{-60, 40, -30}},
     .look_at = {{14, 14, 20}},
     .up = {{0, 0, 1}},
     .orthographic = true,
     .height = 40},
    {.position = {{14.1, -60, 20.2}},
     .look_at = {{14.1, 0, 20.2}},
     .up = {{0, 0, 1}},
     .orthographic = true,
     .height = 33}};

using LatticeRays = OnEachDevice;
WEFT_ON_EACH_DEVICE(LatticeRays);

TEST_P(LatticeRays, FindWhatASearchOfAllSitesFinds) {
  const Scratch scratch;
  const std::vector<Site> sites = ragged_vessel(1);
  const DataSpec data = write_vessel(scratch);
  for (bool of_stress = false; const Camera& camera : vessel_cameras) {
    of_stress = !of_stress;
    Scene scene = plain_scene(
        data,
        {{.color = grey_ramp, .show = of_stress ? RayQuantity::stress : RayQuantity::velocity}});
    scene.size = {37, 33};
    scene.camera = camera;
    const RayValues found = rays_of(scene, device(), 2);
    EXPECT_EQ(found.stress, "shearstress");
    int hits = 0;
    for (int pixel = 0; pixel < 37 * 33 && !HasFailure(); ++pixel)
      hits += expect_ray(found.rays.at(pixel),
                         passages_of(sight_line(scene, pixel % 37, pixel / 37), sites), of_stress);
    EXPECT_GT(hits, 150);
  }
}

TEST_P(LatticeRays, MergeToTheSameBitsOnAnyPartition) {
  const Scratch scratch;
  Scene scene = plain_scene(write_vessel(scratch, 2), {{.fog = 0.6}});
  // Every ray of this camera runs along an edge between sites.
  const Camera on_edges{.position = {{14, -60, 20}},
                        .look_at = {{14, 0, 20}},
                        .up = {{0, 0, 1}},
                        .orthographic = true,
                        .height = 48};
  scene.size = {50, 48};
  for (const Camera& camera : {vessel_cameras[0], vessel_cameras[1], on_edges}) {
    scene.camera = camera;
    const RayValues alone = rays_of(scene, device() == Device::cuda ? device() : fastest_cpu());
    for (const auto& [count, compositor] : {std::pair(2, "auto"), {5, "binary-tree"}}) {
      const RayValues merged = rays_of(scene, device(), count, compositor);
      ASSERT_EQ(merged.rays.size(), alone.rays.size());
      EXPECT_EQ(std::memcmp(static_cast<const void*>(merged.rays.data()), alone.rays.data(),
                            alone.rays.size() * sizeof(LatticeRay)),
                0);
    }
  }
}

TEST_P(LatticeRays, ShowEachQuantityAlikeOnAnyRanks) {
  const Scratch scratch;
  Scene scene = plain_scene(write_vessel(scratch), {{}});
  scene.samples = 2;
  std::vector<Image> seen;
  for (int show = 1; show <= static_cast<int>(RayQuantity::distance); ++show) {
    scene.layers = {{{.show = static_cast<RayQuantity>(show)}}};
    const Image alone = render(scene, device());
    EXPECT_GT(alone.covered(), 0.05);
    EXPECT_TRUE(alone.pixels == render(scene, device(), 3).pixels) << show;
    for (const Image& other : seen) EXPECT_FALSE(same_picture(alone, other, 0.02)) << show;
    seen.push_back(alone);
  }
}

/// A row of ten sites along y, seen from its low end, with a speed of 10 in the far half.
Scene row_of_sites(const Scratch& scratch, const Layer& layer) {
  XtrFile file{.fields = {{"u", 3, [](const Site& at, int part, int) {
                             return at[1] >= 5 && part == 0 ? 10.0 : 0;
                           }}}};
  for (int y = 0; y < 10; ++y) file.sites.push_back({4, y, 4});
  Scene scene = plain_scene({scratch.write("row.xtr", file.bytes())}, {layer});
  scene.size = {9, 9};
  scene.background = {0, 0, 1};
  scene.camera = {.position = {{4, -20, 4}},
                  .look_at = {{4, 0, 4}},
                  .up = {{0, 0, 1}},
                  .orthographic = true,
                  .height = 2};
  return scene;
}

TEST_P(LatticeRays, WeighNearSitesMoreInFog) {
  const Scratch scratch;
  Layer layer{.color = grey_ramp, .shade = false};
  EXPECT_NEAR(render(row_of_sites(scratch, layer), device()).centre().r, 255 / 2.0, 1);
  layer.fog = 1;
  // The far half has a quarter of the integral of 1 - s.
  EXPECT_NEAR(render(row_of_sites(scratch, layer), device(), 2).centre().r, 255 / 4.0, 1);
}

TEST_P(LatticeRays, EndAtOpaqueLayersAndLetThemShow) {
  const Scratch scratch;
  Scene scene = row_of_sites(
      scratch,
      {.color = {.solid = {{1, 0, 0}}}, .shade = false, .opacity = 0.5, .unit_distance = 2});
  scene.layers->push_back({.type = LayerType::slice,
                           .color = {.solid = {{0, 1, 0}}},
                           .origin = {{4, 3.5, 4}},
                           .normal = {0, 1, 0}});
  const Rgba8 pixel = render(scene, device(), 3).centre();
  EXPECT_NEAR(pixel.r, 255 * 0.75, 1);
  EXPECT_NEAR(pixel.g, 255 * 0.25, 1);
  EXPECT_EQ(pixel.b, 0);
  // Left to itself, the fluid hides what is in it only partly.
  scene.layers->front().unit_distance.reset();
  scene.layers->front().opacity = 1;
  EXPECT_GT(render(scene, device()).centre().g, 30);
}

TEST_P(LatticeRays, GiveWindowsNearnessAndPicks) {
  const Scratch scratch;
  const std::vector<Site> sites = ragged_vessel(1);
  Scene scene = plain_scene(write_vessel(scratch), {{}});
  scene.size = {70, 50};
  scene.camera = vessel_cameras[0];
  const Image whole = render(scene, device());
  const SightLine line = sight_line(scene, 34, 24);
  const Vec3 entry = line.start + line.heading * passages_of(line, sites).at(0).from;
  with_live(scene, device(), 3, [&](LiveRenderer& live, Viewing viewing, bool is_root) {
    const std::optional<Hit> hit = live.pick(viewing, 34, 24);
    EXPECT_LT(length(to_vec(hit.value().position) - entry), 1e-2);
    EXPECT_FALSE(live.pick(viewing, 0, 0));
    viewing.window = {21, 19, 47, 30};
    viewing.with_nearness = true;
    const Shot shot = live.draw(viewing);
    if (!is_root) return;
    EXPECT_LT(length(unprojected(shot, 34, 24) - entry), 1e-2);
    for (int y = 19; y < 30; ++y)
      for (int x = 21; x < 47; ++x) ASSERT_EQ(shot.picture.pixels[y * 70 + x], whole.at(x, y));
  });
}

TEST(LatticeLayers, SayWhatTheyLack) {
  const Scratch scratch;
  const auto error_for = [](const Scene& scene) {
    return error_of([&] { std::ignore = render(scene); });
  };
  EXPECT_TRUE(
      mentions(error_for(plain_scene({"demo:8"}, {{.type = LayerType::rays}})), "not a lattice"));
  EXPECT_TRUE(mentions(error_for(row_of_sites(scratch, {.show = RayQuantity::pressure})),
                       "row.xtr has no field that looks like pressure"));
}

}  // namespace
}  // namespace weft::test
