#include "frame/glyph_layers.h"

#include <algorithm>

#include "data/local_frame.h"
#include "extract/glyphs.h"
#include "extract/grid_probe.h"
#include "frame/cell_geometry.h"
#include "frame/layer_geometry.h"

namespace weft {
namespace {

Samples sample_grid(Communicator& ranks, GridData& grid, std::span<const FieldChoice> fields,
                    bool interpolate, std::span<const Vec3> positions) {
  std::vector<double> holders(positions.size(), Samples::nowhere);
  for (std::size_t i = 0; i < positions.size(); ++i)
    if (const auto place = locate(grid.header().grid, positions[i]))
      if (place->is_in(grid.brick().cells)) holders[i] = ranks.rank();
  ranks.reduce(holders, Communicator::Reduction::max);
  Samples samples{{holders.begin(), holders.end()}};
  for (const FieldChoice& choice : fields) {
    const FieldInfo& info = grid.header().fields[choice.field];
    const std::vector<double> values = grid.sample(choice.field, interpolate, positions);
    Field& field =
        samples.fields.emplace_back(Field{{info.name, info.association, info.components},
                                          Buffer<std::byte>(values.size() * sizeof(float))});
    std::ranges::transform(values, field.as<float>(),
                           [](double value) { return static_cast<float>(value); });
  }
  return samples;
}

GlyphLayout glyph_layout(const PlacedLayer& placed, std::size_t vectors) {
  const Layer& layer = placed.layer;
  const Dataset& data = placed.data;
  const Measure lengths = measure_of(data, {vectors, magnitude, data.grid != nullptr});
  GlyphLayout layout{.bounds = data.bounds(),
                     .count = layer.count,
                     .scale = layer.scale,
                     .longest = long_length(data.range({vectors}).high, lengths)};
  if (layer.on_plane) {
    layout.plane = {origin_of(placed), to_vec(layer.normal)};
  } else if (data.cells) {
    if (const auto thin = data.cells->thin_axis())
      layout.plane = {layout.bounds.center(), Affine{}.axes[*thin]};
  } else {
    const Grid& grid = data.grid->header().grid;
    const Vector3<Vec3>& axes = grid.to_world.axes;
    for (int axis = 0; axis < 3; ++axis)
      if (grid.points[axis] <= 2 && grid.points[axis] < grid.points[(axis + 1) % 3] &&
          grid.points[axis] < grid.points[(axis + 2) % 3])
        layout.plane = {layout.bounds.center(), cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3])};
  }
  return layout;
}

}  // namespace

Mesh glyph_geometry(const Session& session, const PlacedLayer& placed,
                    std::span<const FieldChoice> carried) {
  Communicator& ranks = session.ranks;
  const Device device = session.device;
  const bool interpolate = is_interpolated(placed.layer);
  std::vector<FieldChoice> fields{{shown_field(placed).field}};
  fields.insert(fields.end(), carried.begin(), carried.end());

  if (const auto& grid = placed.data.grid) {
    const auto kept_loaded = grid->load(fields[0], grid->brick());
    const GlyphLayout layout = glyph_layout(placed, fields[0].field);
    const Affine to_world = local_frame(layout.bounds, ValueType::float64, grid->path());
    return glyphs_of(ranks.rank(), device, to_world, layout, [&](std::span<const Vec3> positions) {
      return sample_grid(ranks, *grid, fields, interpolate, positions);
    });
  }
  const std::shared_ptr<const CellMesh> mesh = placed.data.cells->mesh(device);
  std::vector<CellData::Values> held;
  std::vector<const CellValues*> values;
  values.reserve(fields.size());
  for (const FieldChoice& choice : fields)
    values.push_back(held.emplace_back(values_for(placed, choice, device)).get());
  return glyphs_of(ranks.rank(), device, mesh->to_world, glyph_layout(placed, fields[0].field),
                   [&](std::span<const Vec3> positions) {
                     return sample_cells(ranks, device, {*mesh}, positions, values);
                   });
}

}  // namespace weft
