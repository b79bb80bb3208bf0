#include "frame/layer_geometry.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/gpu_share.h"
#include "extract/mesh_surfaces.h"
#include "extract/streamed_isosurface.h"
#include "frame/field_lookup.h"
#include "frame/glyph_layers.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

std::string why_empty(const PlacedLayer& placed) {
  const Dataset& data = placed.data;
  if (placed.layer.type == LayerType::isosurface || placed.layer.type == LayerType::threshold) {
    const FieldChoice shown = shown_field(placed);
    const ValueRange range = data.range(shown);
    return fmt::format("'{}' runs from {:.6g} to {:.6g}", data.fields()[shown.field].name,
                       range.low, range.high);
  }
  const auto [low, high] = data.bounds();
  if (!placed.patches.empty()) return "its patches have no faces";
  if (placed.layer.type == LayerType::surface || data.bounds().empty())
    return data.path() + " has nothing to draw";
  return fmt::format("the data lies between {:.6g},{:.6g},{:.6g} and {:.6g},{:.6g},{:.6g}", low.x,
                     low.y, low.z, high.x, high.y, high.z);
}

}  // namespace

bool shows_field(const Layer& layer) {
  return layer.type != LayerType::surface && layer.type != LayerType::slice &&
         layer.type != LayerType::clip && layer.type != LayerType::rays;
}

bool shows_vectors(const Layer& layer) {
  return layer.type == LayerType::glyphs || is_flow(layer.type);
}

FieldChoice shown_field(const PlacedLayer& placed) {
  const Layer& layer = placed.layer;
  const std::vector<FieldInfo>& fields = placed.data.fields();
  const std::string& coloring = layer.color.field;
  const bool colored_by_field =
      !coloring.empty() && (find_field(fields, coloring) || !named_color(coloring));
  const bool is_volume = layer.type == LayerType::volume;
  const std::string& name =
      is_volume && colored_by_field && layer.field.empty() ? coloring : layer.field;
  const bool needs_vectors = shows_vectors(layer);
  const std::size_t field =
      (needs_vectors ? require_vectors : require_field)(fields, name, placed.data.path());
  const bool colored_by_other =
      colored_by_field && require_field(fields, coloring, placed.data.path()) != field;
  if (is_volume && colored_by_other)
    fail(
        "a volume of '{}' cannot be coloured by '{}'\n  A volume takes colour and opacity from one "
        "field.",
        fields[field].name, coloring);
  const auto component = colored_by_other ? std::nullopt : layer.color.component;
  return {field, require_component(fields[field], component, placed.data.path()), !needs_vectors};
}

Measure measure_of(const Dataset& data, const FieldChoice& choice) {
  return [&data, choice](const ValueRange& range, int bins) {
    return data.grid ? data.grid->histogram(choice, range, bins)
                     : data.cells->histogram(choice, range, bins);
  };
}

ValueClasses classes_of(const Dataset& data, const FieldChoice& choice) {
  return classify_values(data.range(choice), measure_of(data, choice));
}

Vec3 origin_of(const PlacedLayer& placed) {
  return placed.layer.origin ? to_vec(*placed.layer.origin) : placed.data.bounds().center();
}

std::vector<double> isovalues(const Session& session, const PlacedLayer& placed) {
  if (!placed.layer.values.empty()) return placed.layer.values;
  const FieldChoice shown = shown_field(placed);
  if (placed.data.mesh) {
    const ValueRange range = placed.data.range(shown);
    return {range.empty() ? 0 : std::midpoint(range.low, range.high)};
  }
  const std::string name = placed.data.fields()[shown.field].name;
  const double highest_q = name.starts_with("Q(") ? placed.data.range(shown).high : 0;
  const double value = highest_q > 0 ? vortex_value(highest_q, measure_of(placed.data, shown))
                                     : telling_value(classes_of(placed.data, shown));
  session.note(fmt::format("isosurface at {} = {:.6g}", name, value));
  return {value};
}

Mesh grid_geometry(const Session& session, const PlacedLayer& placed,
                   std::span<const FieldChoice> carried, LoadedFields& loaded) {
  const Layer& layer = placed.layer;
  if (layer.type == LayerType::glyphs) return glyph_geometry(session, placed, carried);
  GridData& grid = *placed.data.grid;
  const Brick brick = grid.brick();
  const bool is_plane = layer.type == LayerType::surface || layer.type == LayerType::slice;
  std::vector<FieldChoice> choices(carried.begin(), carried.end());
  if (!is_plane) choices.push_back(shown_field(placed));
  const auto load = [&](Device device) {
    std::vector<const Field*> fields;
    fields.reserve(choices.size());
    for (const FieldChoice& choice : choices)
      fields.push_back(&loaded.emplace_back(grid.load(choice, brick))->on(device));
    return fields;
  };
  std::vector<const Field*> fields = load(session.device);
  const bool fit = std::ranges::all_of(
      fields, [&](const Field* field) { return field->values.usable_on(session.device); });
  if (!fit) fields = load(fastest_cpu());

  // A plane touches so few cells that cutting it on the host costs less than uploading them.
  const Device device = fit ? session.device : fastest_cpu();
  if (layer.type == LayerType::surface) return grid_boundary(device, brick, fields);
  if (layer.type == LayerType::slice)
    return grid_slice(device, brick, origin_of(placed), to_vec(layer.normal), fields);

  const std::vector<double> values = isovalues(session, placed);
  const CarriedFields others = std::span(fields).first(carried.size());
  return fit ? grid_isosurface(device, brick, *fields.back(), values, others)
             : streamed_isosurface(session.device, gpu::driven()->piece_bytes(), brick,
                                   *fields.back(), values, others);
}

Mesh mesh_lines(const Session& session, const PlacedLayer& placed) {
  const Layer& layer = placed.layer;
  MeshData& data = *placed.data.mesh;
  const Mesh& mesh = *data.on(Device::scalar);
  if (layer.type == LayerType::slice)
    return mesh_slice(mesh, origin_of(placed), to_vec(layer.normal));

  const FieldChoice shown = shown_field(placed);
  const Field& field = mesh.fields[shown.field];
  if (field.info.association == Association::cell)
    fail("'{}' of {} is a cell field, and contours on a mesh need a point field", field.info.name,
         data.path());
  return mesh_contour(mesh, field, shown.component, isovalues(session, placed));
}

void note_if_empty(const Session& session, const PlacedLayer& placed, std::size_t number,
                   const Mesh& mine) {
  if (session.ranks.reduce(mine.primitive_count() > 0, Communicator::Reduction::max) == 0)
    session.note(fmt::format("layer {} is empty: {}", number + 1, why_empty(placed)));
}

}  // namespace weft
