#include <nlohmann/json.hpp>
#include <numbers>

#include "flows.h"

namespace weft::test {
namespace {

using Advection = OnEachDevice;
WEFT_ON_EACH_DEVICE(Advection);

Vec3 turned(const Vec3& p, double angle) {
  return {p.x * std::cos(angle) - p.y * std::sin(angle),
          p.x * std::sin(angle) + p.y * std::cos(angle), p.z};
}

// Every kind of element gives a linear field exactly, so all the error is the integrator's.
TEST_P(Advection, ConvergesAtFourthOrderInCellsOfEveryKind) {
  for (const Cells cells : all_cells) {
    const Scratch scratch;
    const DataSpec data = write_flow(scratch, {cells, rotation});
    const Vec3 seed{0.6, 0.2, cells >= Cells::image ? 0 : 0.23};
    const auto error = [&](double step) {
      Layer layer = lines_from({to_array(seed)}, 6);
      layer.step = step;
      const Line line = extract_lines(plain_scene(data, {layer}), device()).at(0);
      EXPECT_EQ(line.points.size(), std::lround(6 / step) + 1);
      return length(line.points.back() - turned(seed, 6));
    };
    const double coarse = error(0.6), middle = error(0.3), fine = error(0.15);
    EXPECT_NEAR(std::log2(coarse / middle), 4, 0.1) << int(cells);
    EXPECT_NEAR(std::log2(middle / fine), 4, 0.1) << int(cells);
  }
}

TEST_P(Advection, LosesNothingToRoundingInManySmallSteps) {
  const Scratch scratch;
  Layer layer = lines_from({{0.6, 0.2, 0.1}}, 2);
  layer.step = 1e-4;
  const auto lines =
      extract_lines(plain_scene(write_flow(scratch, {Cells::grid, rotation}), {layer}), device());
  EXPECT_LT(length(lines.at(0).points.back() - turned({0.6, 0.2, 0.1}, 2)), 3e-7);
}

TEST(Flow, AClosedOrbitStaysClosedAndEndsOnTime) {
  for (const Cells cells : all_cells) {
    const Scratch scratch;
    const double duration = 20 * std::numbers::pi;
    const Line line = extract_lines(plain_scene(write_flow(scratch, {cells, rotation}),
                                                {lines_from({{0.7, 0, 0}}, duration)}))
                          .at(0);
    EXPECT_LT(length(line.points.back() - Vec3{0.7, 0, 0}), 2e-4) << int(cells);
    EXPECT_FLOAT_EQ(line.fields.at("IntegrationTime").back(), duration);
  }
}

TEST(Flow, IsTheSameFarAwayAndAtAnyScale) {
  for (const Cells cells : {Cells::grid, Cells::mixed})
    for (const auto& [scale, offset] : {std::pair{1.0, 1e7}, {1e-9, 0.0}, {1e20, 0.0}}) {
      const Scratch scratch;
      const Vec3 shift{offset, -offset, offset}, seed{0.5, 0.3, 0.1};
      const auto lines =
          extract_lines(plain_scene(write_flow(scratch, {cells, rotation, scale, shift}),
                                    {lines_from({to_array(seed * scale + shift)}, 5)}));
      EXPECT_LT(length((lines.at(0).points.back() - shift) / scale - turned(seed, 5)), 2e-5)
          << int(cells) << " " << scale;
    }
}

// The field is rough, so a jump between two elements would stand out from its slope within them.
TEST(Flow, ValuesAreContinuousAcrossElements) {
  const auto rough = [](const Vec3& p) {
    return Vec3{1, 0.3 + 0.2 * std::sin(90 * p.x + 50 * p.z),
                0.2 + 0.2 * std::sin(70 * p.y * p.z + 40 * p.x)};
  };
  for (const Cells cells : {Cells::mixed, Cells::polyhedra}) {
    const Scratch scratch;
    Layer layer = lines_from({{-1, -0.9, -0.8}, {-1, -0.3, 0.1}, {-1, 0.2, -0.4}}, 1.9);
    layer.step = 2e-4;
    for (const Line& line :
         extract_lines(plain_scene(write_flow(scratch, {cells, rough}), {layer}))) {
      const std::vector<double>& velocity = line.fields.at("U");
      ASSERT_EQ(line.points.size(), 9501);
      double jump = 0;
      for (std::size_t i = 3; i < velocity.size(); ++i)
        jump = std::max(jump, std::abs(velocity[i] - velocity[i - 3]));
      EXPECT_LT(jump, 1e-3) << int(cells);
    }
  }
}

TEST(Flow, FollowsATurnedGridOfWholeNumbers) {
  const Scratch scratch;
  std::string file =
      "NRRD0004\ntype: int8\ndimension: 4\nsizes: 3 3 3 3\nspace dimension: 3\nencoding: raw\n"
      "kinds: vector domain domain domain\nspace directions: none (0,2,0) (1,1,0) (0,0,-3)\nspace "
      "origin: (0,0,0)\n\n";
  for (int point = 0; point < 27; ++point) file += {1, 2, -3};
  const auto lines = extract_lines(
      plain_scene({scratch.write("turned.nrrd", file)}, {lines_from({{0.5, 1, -1}}, 1)}));
  EXPECT_LT(length(lines.at(0).points.back() - Vec3{1.5, 3, -4}), 1e-5);
}

TEST(Flow, AveragesAGridsCellFieldToThePoints) {
  const Scratch scratch;
  std::string file =
      "# vtk DataFile Version 3.0\ncells\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 17 2 2\n"
      "ORIGIN 0 0 0\nSPACING 1 1 1\nCELL_DATA 16\nVECTORS U float\n";
  for (int cell = 0; cell < 16; ++cell) file += std::to_string(cell + 0.5) + " 0 0\n";
  const Scene scene =
      plain_scene({scratch.write("cells.vtk", file)}, {lines_from({{1, 0.5, 0.5}}, 2.5)});
  for (const int ranks : {1, 4})
    EXPECT_NEAR(extract_lines(scene, fastest_cpu(), ranks).at(0).points.back().x, std::exp(2.5),
                2e-4);
}

TEST_P(Advection, GivesTheReferenceStreamlines) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const auto expected = nlohmann::json::parse(read_file(reference_data("expected.json")));
  for (const std::string name : {"office.binary.vtk", "kitchen.vtk", "carotid.vtk"}) {
    const auto& references = expected["grids/" + name]["streamlines"];
    Layer layer = lines_from({}, references[0]["time"]);
    layer.field = references[0]["field"];
    for (const auto& reference : references) layer.seeds.points.push_back(reference["seed"]);
    const auto lines =
        extract_lines(plain_scene({reference_data("grids/" + name)}, {layer}), device());
    ASSERT_EQ(lines.size(), references.size());
    for (std::size_t i = 0; i < lines.size(); ++i)
      EXPECT_LT(length(lines[i].points.back() - to_vec(references[i]["end"])),
                1e-3 * double(references[i]["length"]))
          << name << " " << i;
  }
}

}  // namespace
}  // namespace weft::test
