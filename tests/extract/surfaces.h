#pragma once

#include "extract/grid_surfaces.h"
#include "support/meshes.h"
#include "support/support.h"

namespace weft::test {

struct FieldRecipe {
  FieldInfo info;
  Formula formula;
};

/// Makes a surface of a brick, given its fields on the device.
using Extraction = std::function<Mesh(Device, const Brick&, CarriedFields)>;

/// Of the first field.
[[nodiscard]] Extraction isosurface_at(const std::vector<double>& values);
[[nodiscard]] Extraction slice_at(const Vec3& origin, const Vec3& normal);

/// Returns the surface on the host, with all the fields carried.
[[nodiscard]] Mesh extract_on(Device device, const Brick& brick,
                              const std::vector<FieldRecipe>& recipes,
                              const Extraction& extraction);

/// Passes if, for several rank counts, the bricks' surfaces on `device` are together, bit for bit,
/// that of the whole grid on the scalar target.
[[nodiscard]] testing::AssertionResult same_in_any_partition(
    Device device, const Grid& grid, const std::vector<FieldRecipe>& recipes,
    const Extraction& extraction);

/// The vertex pairs that are an edge more often in one direction than in the other, or more than
/// once in either.
[[nodiscard]] std::vector<std::pair<std::uint32_t, std::uint32_t>> open_edges(const Mesh& mesh);

[[nodiscard]] double length_of_lines(const Mesh& mesh);

/// Up to `most` points along each axis, and at least `least`.
[[nodiscard]] Grid random_grid(std::mt19937& random, std::int64_t least, std::int64_t most);

/// Its value at a cell is the cell's offset in the whole grid.
[[nodiscard]] FieldRecipe cell_numbers(const Grid& grid);

/// Passes if each triangle lies in the cell that `numbers`, a carried cell_numbers(), names.
[[nodiscard]] testing::AssertionResult lies_in_its_cells(const Mesh& mesh, const Grid& grid,
                                                         const Field& numbers);

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

}  // namespace weft::test
