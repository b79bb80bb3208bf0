#include "frame/ray_fields.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "frame/coloring.h"
#include "frame/field_lookup.h"
#include "weft/scene_keys.h"
#include "weft/text.h"

namespace weft {
namespace {

using NameParts = std::initializer_list<std::string_view>;

/// HemeLB's users name their fields freely, but mostly after what they hold.
bool is_named_like(const FieldInfo& field, NameParts parts, NameParts symbols) {
  const std::string name = lower_case(field.name);
  return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; }) ||
         std::ranges::count(symbols, name) > 0;
}

bool is_stress(const FieldInfo& field) {
  return field.components == 6 ||
         is_named_like(field, {"stress", "mises", "wss", "traction"}, {"tau", "sigma"});
}

/// The first of those that `merit` rates highest, unless it rates all 0.
template <class Merit>
std::optional<FieldChoice> best_field(std::span<const FieldInfo> fields, const Merit& merit) {
  const auto best = std::ranges::max_element(fields, {}, merit);
  if (best == fields.end() || merit(*best) == 0) return std::nullopt;
  return FieldChoice{static_cast<std::size_t>(best - fields.begin())};
}

RayFields usual_ray_fields(std::span<const FieldInfo> fields) {
  const auto as_velocity = [](const FieldInfo& field) {
    if (field.components != 3 || is_stress(field)) return 0;
    return is_named_like(field, {"vel"}, {"u", "v"}) ? 2 : 1;
  };
  const auto as_pressure = [](const FieldInfo& field) {
    return int{field.components == 1 && is_named_like(field, {"press", "dens"}, {"p", "rho"})};
  };
  const auto as_stress = [](const FieldInfo& field) {
    return is_stress(field) ? 1 + int{field.components == 1} : 0;
  };
  return {.velocity = best_field(fields, as_velocity),
          .pressure = best_field(fields, as_pressure),
          .stress = best_field(fields, as_stress)};
}

/// Vectors and tensors are summed along the rays, and scalars taken at the wall.
RayQuantity quantity_for(const FieldInfo& field) {
  if (field.components > 1) return is_stress(field) ? RayQuantity::stress : RayQuantity::velocity;
  return is_stress(field) ? RayQuantity::wall_stress : RayQuantity::pressure;
}

/// Null for a quantity that takes no field.
std::optional<FieldChoice> RayFields::*member_for(RayQuantity quantity) {
  switch (quantity) {
    case RayQuantity::velocity: return &RayFields::velocity;
    case RayQuantity::pressure: return &RayFields::pressure;
    case RayQuantity::stress:
    case RayQuantity::wall_stress: return &RayFields::stress;
    default: return nullptr;
  }
}

}  // namespace

const std::optional<FieldChoice>& RayFields::shown() const {
  static const std::optional<FieldChoice> none;
  const auto member = member_for(quantity);
  return member ? this->*member : none;
}

RayFields ray_fields(const PlacedLayer& placed) {
  const Coloring& color = placed.layer.color;
  const std::vector<FieldInfo>& fields = placed.data.fields();
  const std::string& path = placed.data.path();
  RayFields found = usual_ray_fields(placed.data.stored_fields());
  if (solid_color(color, fields, 0)) return found;

  std::optional<FieldChoice> named;
  if (!color.field.empty()) named = {require_field(fields, color.field, path)};
  found.quantity = placed.layer.show;
  if (found.quantity == RayQuantity::automatic) {
    for (const auto& usual : {found.velocity, found.pressure, found.stress})
      if (!named) named = usual;
    if (!named && !fields.empty()) named = {require_field(fields, "", path)};
    found.quantity = named ? quantity_for(fields[named->field]) : RayQuantity::length;
  }
  const std::string_view quantity = ray_quantity_names[static_cast<int>(found.quantity)];
  const auto member = member_for(found.quantity);
  if (!member) {
    if (named) fail("rays that show their {} cannot be coloured by '{}'", quantity, color.field);
    return found;
  }
  std::optional<FieldChoice>& shown = found.*member;
  if (named) shown = named;
  if (!shown) {
    std::vector<std::string> names;
    names.reserve(fields.size());
    for (const FieldInfo& field : fields) names.push_back(field.name);
    fail("{} has no field that looks like {}{}", path, quantity,
         names.empty()
             ? "\n  It has none: show length or distance."
             : fmt::format("\n  Name one as the layer's colour: {}.", fmt::join(names, ", ")));
  }
  shown->component = require_component(fields[shown->field], color.component, path);
  return found;
}

}  // namespace weft
