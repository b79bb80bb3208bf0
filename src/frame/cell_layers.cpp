#include "frame/cell_layers.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/names.h"
#include "frame/field_lookup.h"

namespace weft {
namespace {

constexpr const char* water = "alpha.water";

/// Whether a patch stands free, or on one side of the domain, as a vehicle does on the road.
bool lies_within(const Bounds& patch, const Bounds& domain) {
  int sides = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double margin = 1e-3 * domain.extent()[axis];
    const double low = domain.low[axis] + margin, high = domain.high[axis] - margin;
    if (patch.high[axis] < low || patch.low[axis] > high) return false;
    sides += int{patch.low[axis] <= low} + int{patch.high[axis] >= high};
  }
  return sides <= 1 && length(patch.extent()) < 0.4 * length(domain.extent());
}

PlacedLayer cut_across(PlacedLayer placed, LayerType type, const Vec3& normal) {
  placed.layer.type = type;
  placed.layer.normal = to_array(normal);
  placed.layer.origin = to_array(shown_bounds(placed).center());
  placed.layer.patches.clear();
  placed.patches.clear();
  return placed;
}

bool is_among(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, lower_case(name)) > 0;
}

}  // namespace

std::vector<int> patches_named(const std::vector<std::string>& patterns, const CellData& cells) {
  if (std::ranges::count(patterns, "*") > 0) return {};
  const std::vector<PatchInfo>& patches = cells.header().patches;
  const auto fits = [](const std::string& pattern, const PatchInfo& patch) {
    const auto fitting = [&](const std::string& name) { return matches(pattern, name); };
    return fitting(patch.name) || std::ranges::any_of(patch.groups, fitting);
  };
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(patches, [&](const auto& patch) { return fits(pattern, patch); }))
      continue;
    std::vector<std::string> names;
    for (const PatchInfo& patch : patches)
      for (const std::string& group : patch.groups)
        if (std::ranges::count(names, group) == 0) names.push_back(group);
    for (const PatchInfo& patch : patches) names.push_back(patch.name);
    fail("{} has no patch '{}'{}", cells.path(), pattern,
         names.empty() ? "\n  It has none." : suggest(pattern, names));
  }
  std::vector<int> chosen;
  for (int patch = 0; patch < std::ssize(patches); ++patch)
    if (std::ranges::any_of(patterns, [&](const auto& one) { return fits(one, patches[patch]); }))
      chosen.push_back(patch);
  return chosen;
}

std::vector<std::string> clouds_of(const CellHeader& header) {
  std::vector<std::string> clouds;
  for (const PieceInfo& piece : header.pieces)
    if (piece.fleeting && piece.own_zone >= 0 &&
        std::ranges::count(clouds, header.zones[piece.own_zone]) == 0)
      clouds.push_back(header.zones[piece.own_zone]);
  return clouds;
}

std::vector<int> body_patches(CellData& cells) {
  const BoundarySurvey& survey = cells.survey();
  std::vector<int> patches;
  std::int64_t faces = 0;
  Bounds body;
  for (int patch = 0; patch < std::ssize(survey.patches); ++patch) {
    const auto& [count, bounds] = survey.patches[patch];
    if (count == 0 || !lies_within(bounds, cells.facts().bounds)) continue;
    patches.push_back(patch);
    faces += count;
    body.include(bounds);
  }
  const bool is_body = faces > survey.faces / 5 && lies_within(body, cells.facts().bounds);
  return is_body ? patches : std::vector<int>();
}

Bounds shown_bounds(const PlacedLayer& placed) {
  if (placed.patches.empty()) return placed.data.bounds();
  Bounds bounds;
  for (const int patch : placed.patches)
    bounds.include(placed.data.cells->survey().patches[patch].bounds);
  return bounds;
}

bool shows_body(const PlacedLayer& placed) {
  return !placed.patches.empty() && lies_within(shown_bounds(placed), placed.data.bounds());
}

std::vector<PlacedLayer> telling_layers(PlacedLayer placed) {
  CellData& cells = *placed.data.cells;
  const Layer& layer = placed.layer;
  placed.layer.type = LayerType::surface;
  const bool sees_through = layer.representation != Representation::surface || layer.opacity < 1;
  if (cells.facts().solid_cells == 0 || sees_through || !layer.patches.empty() ||
      !layer.zones.empty())
    return {placed};

  const Vector3<Vec3> axes = Affine{}.axes;
  if (const auto thin = cells.survey().thin_axis)
    return {cut_across(placed, LayerType::slice, axes[*thin])};
  const Stance stance = cells.header().stance;
  placed.patches = body_patches(cells);
  if (!placed.patches.empty()) {
    for (const int patch : placed.patches)
      placed.layer.patches.push_back(cells.header().patches[patch].name);
    // The upright plane along the body.
    const Vec3 extent = shown_bounds(placed).extent();
    const Vec3 side = cross(stance.up, stance.front);
    const bool faces_front = std::abs(dot(extent, side)) < std::abs(dot(extent, stance.front));
    return {placed, cut_across(placed, LayerType::slice, faces_front ? side : stance.front)};
  }
  // A plain box or drum tells nothing from outside.
  if (cells.survey().fullness < 0.55) return {placed};
  if (!layer.color.field.empty() || !find_field(cells.fields(), water))
    return {cut_across(placed, LayerType::clip, stance.front)};
  placed.layer.type = LayerType::isosurface;
  placed.layer.field = water;
  placed.layer.values = {0.5};
  return {placed};
}

std::optional<std::size_t> telling_cell_field(const PlacedLayer& placed) {
  const Dataset& data = placed.data;
  // Velocity is zero on walls.
  const bool on_walls = placed.layer.type == LayerType::surface &&
                        data.cells->facts().solid_cells > 0 && !data.cells->survey().thin_axis;
  const auto place_of = [&](std::size_t index) {
    const FieldInfo& field = data.fields()[index];
    if (field.type < ValueType::float32 || holds_ids(field)) return 5;
    if (field.components > 1)
      return !on_walls && is_among(field.name, {"u", "v", "velocity"}) ? 1 : 4;
    if (field.name == water) return 0;
    return is_among(field.name, {"p", "pressure", "t", "temp", "temperature"}) ? 2 : 3;
  };
  std::vector<std::size_t> fields(data.stored_fields().size());
  std::iota(fields.begin(), fields.end(), 0);
  std::ranges::stable_sort(fields, {}, place_of);
  std::optional<std::size_t> constant;
  for (const std::size_t field : fields) {
    const ValueRange range = data.range({field});
    if (range.low < range.high) return field;
    if (!constant && !range.empty()) constant = field;
  }
  return constant;
}

}  // namespace weft
