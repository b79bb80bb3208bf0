#include "frame/previews.h"

#include <algorithm>

#include "core/parallel.h"
#include "frame/device_choice.h"
#include "frame/field_lookup.h"
#include "frame/layer_geometry.h"
#include "frame/layer_paint.h"
#include "render/volume/volume.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

// Orders of magnitude are enough to choose by.
constexpr double plain_bytes_per_second = 1e9;
constexpr double packed_bytes_per_second = 500e6;
/// A mesh of cells takes as long to read as so many scalar fields on it.
constexpr double fields_per_mesh = 25;
constexpr double averaged_cells_per_core_second = 20e6;

/// A partial result has this part of the data, and so adds about as much to the time.
constexpr int one_in = 8;
constexpr Rgb colorless{0.75, 0.75, 0.75};

double seconds_to_read(const GridData& grid, const FieldChoice& choice) {
  if (grid.if_loaded(choice) || grid.is_read_ahead()) return 0;
  const VolumeHeader& header = grid.header();
  return static_cast<double>(grid.brick().cells.count() *
                             header.fields[choice.field].bytes_per_element()) /
         (header.has_separate_planes ? plain_bytes_per_second : packed_bytes_per_second);
}

double seconds_to_read(const CellData& cells, const FieldChoice& choice, int ranks) {
  const FieldInfo& info = cells.fields()[choice.field];
  if (find_like(cells.fields_in_use(), info)) return 0;
  const bool averaged = choice.as_point_scalars && info.association == Association::cell;
  const double mine = static_cast<double>(cells.facts().cells) / ranks;
  return cells.mesh_seconds() * info.components / fields_per_mesh +
         (averaged ? mine / averaged_cells_per_core_second / thread_count() : 0);
}

/// On this rank, for the values that are not yet in memory.
double seconds_to_read(const PlacedLayer& placed, int ranks) {
  const Dataset& data = placed.data;
  // It is mostly a vector that is picked.
  if (picks_field_by_values(placed))
    return data.fields().empty() || !data.cells->fields_in_use().empty()
               ? 0
               : data.cells->mesh_seconds() * 3 / fields_per_mesh;
  double seconds = 0;
  for (const FieldChoice& choice : fields_needed(placed))
    seconds += data.grid ? seconds_to_read(*data.grid, choice)
                         : seconds_to_read(*data.cells, choice, ranks);
  return seconds;
}

/// Sets what would otherwise come out differently for a stand-in's data.
void pin_defaults(PlacedLayer& placed) {
  Layer& layer = placed.layer;
  layer.origin = to_array(origin_of(placed));
  const bool has_own_look = !layer.opacities.empty() || !layer.regions.empty();
  if (placed.data.grid && has_own_look && !layer.unit_distance)
    layer.unit_distance = mean_scale(placed.data.grid->header().grid.to_world);
}

}  // namespace

bool Previews::is_slow(double seconds) const {
  return session_.ranks.reduce(seconds, Communicator::Reduction::max) > session_.options.patience;
}

std::optional<Preview> Previews::of(std::vector<PlacedLayer> layers, std::optional<double> time,
                                    const Past& past) {
  coarse_.remove_if([](const CoarseGrid& coarse) { return coarse.is_outdated(); });
  PlacedLayer& first = layers[0];
  if (first.data.mesh || is_flow(first.layer.type) || first.layer.type == LayerType::rays)
    return std::nullopt;
  double reading = 0;
  for (PlacedLayer& placed : layers) {
    reading += seconds_to_read(placed, session_.ranks.size());
    pin_defaults(placed);
  }
  if (!is_slow(reading + std::max(workload_of(session_, layers, 0).cpu_seconds, past.seconds)))
    return std::nullopt;
  if (first.data.grid)
    if (auto coarse = approximate(layers)) return coarse;
  // An outdated whole is nearer to the truth than the other kinds are.
  if (past.shows_something || layers.size() > 1) return std::nullopt;
  if (shows_field(first.layer)) return partial(first, time);
  if (!is_slow(reading)) return std::nullopt;
  first.layer.color = {.solid = colorless};
  return Preview{std::move(layers), Completeness::incomplete};
}

std::optional<Preview> Previews::approximate(std::vector<PlacedLayer> layers) {
  for (PlacedLayer& placed : layers) {
    std::shared_ptr<GridData>& grid = placed.data.grid;
    const auto known = std::ranges::find_if(coarse_, [&](auto& one) { return one.serves(grid); });
    CoarseGrid& coarse = known != coarse_.end() ? *known : coarse_.emplace_back(session_, grid);
    grid = coarse.with(fields_needed(placed));
    if (!grid) return std::nullopt;
  }
  return Preview{std::move(layers), Completeness::approximate};
}

std::optional<Preview> Previews::partial(PlacedLayer placed, std::optional<double> time) {
  Dataset& data = placed.data;
  data = data.grid ? Dataset{.grid = first_planes(session_, data.grid, one_in)}
                   : Dataset{.cells = data.cells->first_pieces(one_in)};
  if (!data.grid && !data.cells) return std::nullopt;
  if (data.cells) {
    data.cells->go_to(time.value_or(0), false);
    for (const std::string& name : {placed.layer.field, placed.layer.color.field})
      data.cells->offer(name);
  }
  return Preview{{std::move(placed)}, Completeness::partial};
}

}  // namespace weft
