// HemeLB's files, and the layers that a lattice shares with other cells.

#include <fstream>

#include "frame/lattices.h"
#include "io/source.h"
#include "support/meshes.h"

namespace weft::test {
namespace {

void on_each_of(int count, const std::function<void(Renderer&)>& use) {
  run_on_threads(count, [&](Communicator& ranks) {
    Renderer renderer(ranks, options_for(fastest_cpu()));
    use(renderer);
  });
}

double numbered_value(const Site& at, int component, int step) {
  return step + 1000 * at[0] + 30 * at[1] + at[2] + 70000 * component;
}

std::vector<Site> box_of_sites(const Site& size) {
  std::vector<Site> sites(std::size_t{1} * size[0] * size[1] * size[2]);
  for (int i = 0; i < std::ssize(sites); ++i)
    sites[i] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
  return sites;
}

double area_of_layer(const DataSpec& data, const Layer& layer, int ranks) {
  const Scratch scratch;
  const std::string output = scratch.path("layer.vtp");
  on_each_of(ranks,
             [&](Renderer& renderer) { renderer.extract(plain_scene(data, {layer}), output); });
  return area_of(std::get<MeshSource>(open_source({output}))([](double) {}).mesh);
}

TEST(HemeLbFiles, GiveEveryValueInEveryVersionAndType) {
  const Scratch scratch;
  for (int version = 2; version <= 5; ++version) {
    XtrFile file{{{7, 2, 3}, {9, 2, 20}, {8, 11, 3}}, {}, {10, 30}, version, 0.25, {1, -2, 4}};
    for (int code = 0; code < (version == 5 ? 6 : 2); ++code) {
      XtrField& field = file.fields.emplace_back(
          XtrField{std::string(code + 1, 'f'), 1 + code, numbered_value, code});
      if (version >= 4 && code % 3 > 0) field.offsets = {64};
      if (version == 5 && code == 2) field.offsets = {1, -2, 3};
    }
    // HemeLB's users often call them so.
    const DataSpec data{scratch.write("values é.DAT", file.bytes())};
    on_each_of(version, [&](Renderer& renderer) {
      const Description found = renderer.describe(data);
      EXPECT_EQ(found.cells, 3);
      EXPECT_EQ(found.points, 3);
      EXPECT_EQ(found.times, (std::vector{10.0, 30.0}));
      EXPECT_EQ(found.bounds, (std::array{2.75, 3.25, -1.5, 0.75, 4.75, 9.0}));
      const ProbeResult result = renderer.probe(
          {data, {TimeChoice::Kind::first}}, {.points = {{3.25, -1.5, 9}}, .interpolate = false});
      ASSERT_EQ(result.fields.size(), file.fields.size());
      for (const ProbedField& field : result.fields)
        for (int part = 0; part < std::ssize(field.name); ++part)
          EXPECT_EQ(field.values.at(part), numbered_value({9, 2, 20}, part, 10)) << version;
    });
  }
}

TEST(HemeLbFiles, AreFollowedAsTheyGrow) {
  const Scratch scratch;
  XtrFile file = flow_at(box_of_sites({3, 3, 3}));
  const Scene scene{{scratch.write("run.xtr", file.header())}};
  const auto append = [&](const std::string& bytes) {
    std::ofstream(scene.data.path, std::ios::app | std::ios::binary) << bytes;
  };
  on_each_of(1, [&](Renderer& renderer) {
    const auto pressure = [&] {
      return renderer.probe(scene, {{{2, 0, 1}}, {"pressure"}, false}).fields[0].values[0];
    };
    EXPECT_TRUE(renderer.refresh(scene).empty());
    EXPECT_TRUE(mentions(error_of(pressure), "run.xtr is cut short or still being written"));
    append(file.record(100));
    // Nothing says that the next step lists the sites in the same order.
    std::ranges::reverse(file.sites);
    append(file.record(200).substr(0, 50));
    EXPECT_EQ(renderer.refresh(scene), std::vector{100.0});
    EXPECT_EQ(pressure(), site_pressure({2, 0, 1}, 0, 100));
    append(file.record(200).substr(50) + std::string(file.record(300).size(), '\0'));
    EXPECT_EQ(renderer.refresh(scene), (std::vector{100.0, 200.0}));
    EXPECT_EQ(pressure(), site_pressure({2, 0, 1}, 0, 200));
  });
}

TEST(HemeLbFiles, AreRefusedWhereverTheyAreCut) {
  const Scratch scratch;
  const std::vector<Site> sites = box_of_sites({2, 1, 1});
  on_each_of(1, [&](Renderer& renderer) {
    for (const auto& [name, bytes] : {std::pair("cut.xtr", flow_at(sites).bytes()),
                                      std::pair("cut.gmy", gmy_bytes(sites, {1, 1, 2}, 2))})
      for (std::size_t size = 0; size < bytes.size(); ++size) {
        const DataSpec data{scratch.write(name, bytes.substr(0, size))};
        EXPECT_TRUE(mentions(error_of([&] { std::ignore = renderer.describe(data); }),
                             name + std::string(size == 0 ? " is empty" : " is cut short")));
      }
  });
}

TEST(HemeLbFiles, AreRefusedWhenTheyLie) {
  const Scratch scratch;
  XtrFile file = flow_at(box_of_sites({3, 2, 2}));
  file.steps = {100, 200, 300};
  const std::string xtr = file.bytes(), gmy = gmy_bytes(file.sites, {1, 1, 1}, 4);
  const std::size_t last_site = xtr.size() - 32;
  const auto with = [](std::string bytes, std::size_t place, std::uint32_t word) {
    return bytes.replace(place, 4, Xdr().put(word).bytes);
  };
  const std::pair<std::string, const char*> lies[]{
      {with(xtr, 0, 1), "not a HemeLB file"},
      {with(xtr, 4, 0x6F666604), "Name the .xtr"},
      {with(xtr, 8, 6), "version 6"},
      {with(xtr, 12, 0xfff00000), "voxel size"},
      {with(xtr, 44, 0xffffffff), "sites"},
      {with(xtr, 44, 1), "cut short"},
      {with(xtr, 48, 0), "no sites"},
      {with(xtr, 48, 11), "with 11 sites a record"},
      {with(xtr, 52, 4), "4 fields do not fit"},
      {with(xtr, 56, 0xffffffff), "headers alone"},
      {with(xtr, 60, 0xffffffff), "do not fit"},
      {with(xtr, 72, 0), "0 components"},
      {with(xtr, 76, 9), "type code 9"},
      {with(xtr, 80, 2), "2 offsets"},
      {with(xtr, last_site, 0x80000000), "2^31"},
      {with(xtr, last_site, 0x7fffffff), "sites wide"},
      {with(xtr, last_site, 1), "the site 1,1,1 twice"},
      {with(with(xtr, last_site + 4, 0), last_site + 8, 0), "the site 2,0,0 twice"},
      {with(gmy, 8, 3), "version 3"},
      {with(gmy, 12, 0xffffffff), "claims to have"},
      {with(gmy, 12, 100000), "table of 100000x1x1"},
      {with(gmy, 24, 0), "0 sites a side"},
      {with(gmy, 32, 0), "no fluid"},
      {with(gmy, 32, 13), "does not hold the 13 fluid sites"},
      {with(gmy, 40, 0x7fffffff), "cannot have"},
      {with(gmy, gmy.size() - 4, 1), "does not decompress"}};
  std::vector<std::string> paths;
  for (const auto& [bytes, cause] : lies)
    paths.push_back(scratch.write("lie" + std::to_string(paths.size()) + ".xtr", bytes));
  on_each_of(2, [&](Renderer& renderer) {
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const std::string error = error_of([&] { std::ignore = renderer.describe({paths[i]}); });
      EXPECT_TRUE(mentions(error, paths[i]));
      EXPECT_TRUE(mentions(error, lies[i].second));
    }
  });
}

TEST(Lattices, TakeNoMemoryForTheirBoundingBox) {
  const Scratch scratch;
  constexpr int far = 1'000'000;
  const DataSpec data{scratch.write("far.xtr", flow_at({{0, 0, 0}, {far, far, far}}).bytes())};
  EXPECT_NEAR(area_of_layer(data, {.type = LayerType::surface}, 1), 12, 1e-3);
  EXPECT_NO_THROW(std::ignore = render(plain_scene(data, {{}})));
}

TEST(Lattices, AreProbedBetweenTheCentresOfTheirSites) {
  const Scratch scratch;
  std::vector<Site> sites = box_of_sites({10, 3, 4});
  std::ranges::shuffle(sites, std::mt19937(3));
  const Scene scene{{scratch.write("box.xtr", flow_at(sites).bytes())}};
  on_each_of(3, [&](Renderer& renderer) {
    const Probe probe{
        {{7.25, 0.5, 2.75}, {9, 2, 0}, {9.5, 2, 0}, {9.6, 2, 0}, {1e300, 0, 0}, {2, 0, 1.25}}};
    const std::vector<ProbedField> fields = renderer.probe(scene, probe).fields;
    const std::vector<double>& pressures = fields.at(0).values;
    EXPECT_NEAR(pressures[0], 81 + 7.25 / 32 + 0.5 / 1024 + 2.75, 1e-5);
    EXPECT_EQ(pressures[1], site_pressure({9, 2, 0}, 0, 100));
    EXPECT_EQ(pressures[2], pressures[1]);
    EXPECT_TRUE(std::isnan(pressures[3]) && std::isnan(pressures[4]));
    EXPECT_EQ(fields.at(2).values[5], infinity);
    EXPECT_EQ(renderer.values_at(scene, 0, {4.3, -0.5, 1.4}).fields.at(0).values[0],
              site_pressure({4, 0, 1}, 0, 100));
  });
}

TEST(Lattices, HaveThePatchesOfTheirGeometry) {
  const Scratch scratch;
  DataSpec data{scratch.write("box.GMY", gmy_bytes(box_of_sites({4, 6, 11}), {2, 2, 3}, 5))};
  data.spacing = {2, 2, 2};
  for (const int ranks : {1, 4})
    for (const auto& [patch, faces] : {std::pair("wall", 220), {"inlet", 24}, {"outlet", 24}})
      EXPECT_NEAR(area_of_layer(data, {.type = LayerType::surface, .patches = {patch}}, ranks),
                  4 * faces, 1e-3);
}

TEST(Lattices, HaveExactSurfacesAndSlicesOnARandomPartition) {
  const Scratch scratch;
  const std::vector<Site> sites = ragged_vessel(1);
  const std::set<Site> fluid(sites.begin(), sites.end());
  int walls = 0, cut = 0;
  for (const Site& site : sites) {
    cut += site[2] == 17;
    for (int face = 0; face < 6; ++face) {
      Site beyond = site;
      beyond[face / 2] += face % 2 * 2 - 1;
      walls += !fluid.contains(beyond);
    }
  }
  const DataSpec data = write_vessel(scratch);
  for (const int ranks : {1, 3}) {
    EXPECT_NEAR(area_of_layer(data, {.type = LayerType::surface}, ranks), walls, 1e-2);
    EXPECT_NEAR(area_of_layer(data, {.type = LayerType::slice, .origin = {{0, 0, 17}}}, ranks), cut,
                1e-2);
  }
}

TEST(Lattices, GiveTheSamePictureOfEveryLayerOnARandomPartition) {
  const Scratch scratch;
  const DataSpec data = write_vessel(scratch);
  const Layer layers[]{{.type = LayerType::surface},
                       {.type = LayerType::slice, .interpolate = true, .normal = {0.2, 1, 0.1}},
                       {.type = LayerType::isosurface, .field = "velocity", .values = {3.6}},
                       {.type = LayerType::volume, .field = "pressure"},
                       {.type = LayerType::threshold, .field = "velocity", .between = {3, 4}},
                       {.type = LayerType::streamlines,
                        .seeds = {Seeds::Shape::sphere, 200, {}, {}, {}, {14, 12, 19}, {}, {}, 4}}};
  for (const Layer& layer : layers) {
    const Scene scene = plain_scene(data, {layer});
    const Image alone = render(scene);
    EXPECT_GT(alone.covered(), 0.005) << static_cast<int>(layer.type);
    EXPECT_TRUE(same_picture(alone, render(scene, fastest_cpu(), 3)))
        << static_cast<int>(layer.type);
  }
}

TEST(Lattices, CarryAStreamlineAcrossRanksAtTheSpeedOfTheFlow) {
  const Scratch scratch;
  std::vector<Site> sites = box_of_sites({6, 6, 20});
  std::ranges::shuffle(sites, std::mt19937(5));
  const Scene scene = plain_scene({scratch.write("duct.xtr", flow_at(sites).bytes())},
                                  {{.type = LayerType::streamlines,
                                    .seeds = {Seeds::Shape::points, {}, {{2.2, 3.3, 1}}},
                                    .duration = 10}});
  on_each_of(3, [&](Renderer& renderer) { renderer.extract(scene, scratch.path("line.vtp")); });
  EXPECT_NEAR(
      std::get<MeshSource>(open_source({scratch.path("line.vtp")}))([](double) {}).bounds.high.z,
      1 + 10 * (1 + 2.2 / 8 + 3.3 / 16), 1e-3);
}

}  // namespace
}  // namespace weft::test
