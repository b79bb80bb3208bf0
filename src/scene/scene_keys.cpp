#include "weft/scene_keys.h"

#include <fmt/format.h>

namespace weft {
namespace {

constexpr unsigned bit(LayerType type) { return 1U << static_cast<int>(type); }

// An automatic layer may turn out to be a surface, a volume or rays, so it takes the keys of all.
constexpr unsigned surface = bit(LayerType::surface) | bit(LayerType::automatic);
constexpr unsigned volume = bit(LayerType::volume) | bit(LayerType::automatic);
constexpr unsigned slice = bit(LayerType::slice);
constexpr unsigned isosurface = bit(LayerType::isosurface);
constexpr unsigned clip = bit(LayerType::clip);
constexpr unsigned threshold = bit(LayerType::threshold);
constexpr unsigned glyphs = bit(LayerType::glyphs);
constexpr unsigned geometry = surface | slice | isosurface | clip | threshold | glyphs;
constexpr unsigned lines = bit(LayerType::streamlines) | bit(LayerType::pathlines);
constexpr unsigned particles = bit(LayerType::particles);
constexpr unsigned rays = bit(LayerType::rays) | bit(LayerType::automatic);

template <auto member>
bool differs(const Layer& layer) {
  static const Layer plain;
  return layer.*member != plain.*member;
}

constexpr TypedKey keys[]{
    {"field", isosurface | volume | threshold | glyphs | lines | particles, differs<&Layer::field>},
    {"representation", geometry, differs<&Layer::representation>},
    {"edges", geometry, differs<&Layer::edges>},
    {"edge_color", geometry, differs<&Layer::edge_color>},
    {"line_width", geometry | lines, differs<&Layer::line_width>},
    {"point_size", geometry | particles, differs<&Layer::point_size>},
    {"patches", surface, differs<&Layer::patches>},
    {"origin", slice | clip | glyphs, differs<&Layer::origin>},
    {"normal", slice | clip | glyphs, differs<&Layer::normal>},
    {"values", isosurface, differs<&Layer::values>},
    {"between", threshold, differs<&Layer::between>},
    {"invert", clip | threshold, differs<&Layer::invert>},
    {"count", glyphs, differs<&Layer::count>},
    {"scale", glyphs, differs<&Layer::scale>},
    {"mode", volume, differs<&Layer::mode>},
    {"opacity_scale", volume,
     [](const Layer&) { return false; }},  // Layer::opacity, which all have
    {"gradient_opacity", volume, differs<&Layer::gradient_opacities>},
    {"regions", volume, differs<&Layer::regions>},
    {"unit_distance", volume | rays, differs<&Layer::unit_distance>},
    {"show", rays, differs<&Layer::show>},
    {"fog", rays, differs<&Layer::fog>},
    {"step", volume | lines | particles, differs<&Layer::step>},
    {"seeds", lines, differs<&Layer::seeds>},
    {"duration", lines, differs<&Layer::duration>},
    {"direction", lines, differs<&Layer::direction>},
    {"radius", lines, differs<&Layer::radius>},
    {"tubes", lines, differs<&Layer::tubes>},
    {"emitters", particles, differs<&Layer::emitters>},
    {"lifetime", particles, differs<&Layer::lifetime>},
    {"pool", particles, differs<&Layer::pool>},
    {"steps", particles, differs<&Layer::steps>},
    {"advecting_ranks", particles, differs<&Layer::advecting_ranks>},
    {"field_placement", particles, differs<&Layer::field_placement>},
    {"steps_ahead", particles, differs<&Layer::steps_ahead>}};

}  // namespace

std::string TypedKey::why_not(LayerType type) const {
  std::vector<std::string_view> owners;
  for (std::size_t other = 1; other < layer_type_names.size(); ++other)
    if (applies_to(static_cast<LayerType>(other))) owners.push_back(layer_type_names[other]);
  return fmt::format("does not apply to a layer of type '{}'\n  It needs the type '{}'.",
                     layer_type_names[static_cast<int>(type)], fmt::join(owners, "' or '"));
}

std::span<const TypedKey> typed_keys() { return keys; }

}  // namespace weft
