#include "surfaces.h"

#include <map>

#include "data/partition.h"

namespace weft::test {

Extraction isosurface_at(const std::vector<double>& values) {
  return [=](Device device, const Brick& brick, CarriedFields fields) {
    return grid_isosurface(device, brick, *fields[0], values, fields);
  };
}

Extraction slice_at(const Vec3& origin, const Vec3& normal) {
  return [=](Device device, const Brick& brick, CarriedFields fields) {
    return grid_slice(device, brick, origin, normal, fields);
  };
}

Mesh extract_on(Device device, const Brick& brick, const std::vector<FieldRecipe>& recipes,
                const Extraction& extraction) {
  std::vector<Field> fields(recipes.size());
  std::vector<const Field*> carried(recipes.size());
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    fields[i] = field_over(brick, recipes[i].info, recipes[i].formula);
    fields[i].values.move_to(device);
    carried[i] = &fields[i];
  }
  Mesh mesh = extraction(device, brick, carried);
  mesh.for_each_buffer(
      [&](const auto& buffer) { EXPECT_TRUE(buffer.empty() || buffer.usable_on(device)); });
  EXPECT_EQ(mesh.fields.size(), recipes.size());
  mesh.move_to(Device::scalar);
  return mesh;
}

testing::AssertionResult same_in_any_partition(Device device, const Grid& grid,
                                               const std::vector<FieldRecipe>& recipes,
                                               const Extraction& extraction) {
  const auto primitives = [&](Device where, int ranks) {
    const Partition partition(grid.cell_box(), ranks);
    std::vector<std::string> all;
    for (int rank = 0; rank < ranks; ++rank)
      std::ranges::move(
          primitives_of(extract_on(where, {grid, partition.cells_of(rank)}, recipes, extraction)),
          std::back_inserter(all));
    std::ranges::sort(all);
    return all;
  };
  const auto expected = primitives(Device::scalar, 1);
  for (const int ranks : {1, 2, 3, 7, 16})
    if (const auto found = primitives(device, ranks); found != expected)
      return testing::AssertionFailure()
             << ranks << " ranks make " << found.size() << " primitives that are not the "
             << expected.size() << " of the whole " << grid.points.x << "x" << grid.points.y << "x"
             << grid.points.z << " grid";
  return testing::AssertionSuccess();
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> open_edges(const Mesh& mesh) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> uses;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
    ++uses[{mesh.triangles[i], mesh.triangles[i - i % 3 + (i + 1) % 3]}];
  std::vector<std::pair<std::uint32_t, std::uint32_t>> open;
  for (const auto& [edge, count] : uses)
    if (count != 1 || !uses.contains({edge.second, edge.first})) open.push_back(edge);
  return open;
}

double length_of_lines(const Mesh& mesh) {
  double sum = 0;
  for (std::size_t i = 0; i < mesh.lines.size(); i += 2)
    sum += length(world_position(mesh, mesh.lines[i]) - world_position(mesh, mesh.lines[i + 1]));
  return sum;
}

Grid random_grid(std::mt19937& random, std::int64_t least, std::int64_t most) {
  Grid grid;
  for (int axis = 0; axis < 3; ++axis) grid.points[axis] = least + random() % (most - least + 1);
  return grid;
}

FieldRecipe cell_numbers(const Grid& grid) {
  return {{"cell", Association::cell, 1, ValueType::int64},
          [=](const Index3& cell) { return static_cast<double>(grid.cell_box().offset(cell)); }};
}

testing::AssertionResult lies_in_its_cells(const Mesh& mesh, const Grid& grid,
                                           const Field& numbers) {
  const Index3 size = grid.cell_box().size();
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const std::int64_t number = numbers.as<std::int64_t>()[i / 3];
    const Index3 cell{number % size.x, number / size.x % size.y, number / size.x / size.y};
    const Vec3f within = mesh.positions[mesh.triangles[i]] - vector_cast<float>(cell);
    if (std::min({within.x, within.y, within.z}) < 0 ||
        std::max({within.x, within.y, within.z}) > 1)
      return testing::AssertionFailure() << "triangle " << i / 3 << " leaves cell " << number;
  }
  return testing::AssertionSuccess();
}

}  // namespace weft::test
