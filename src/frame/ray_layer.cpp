#include "frame/ray_layer.h"

#include <utility>

#include "frame/chosen_layer.h"
#include "frame/coloring.h"
#include "frame/field_lookup.h"
#include "frame/ray_fields.h"
#include "frame/ray_painter.h"
#include "render/lattice/ray_caster.h"
#include "render/volume/volume.h"

namespace weft {
namespace {

RayStyle ray_style_of(const PlacedLayer& placed) {
  const Layer& layer = placed.layer;
  const SiteLattice& lattice = *placed.data.cells->lattice();
  RayStyle style{.to_scene = placed.placement * lattice.to_world,
                 .shade = layer.shade.value_or(true),
                 .fog = layer.fog,
                 .opacity = layer.opacity};
  style.thickness = lattice.thickness * mean_scale(style.to_scene);
  if (layer.unit_distance)
    style.unit_distance = *layer.unit_distance * mean_scale(placed.placement);
  return style;
}

Legend legend_for(const Coloring& coloring, const ValueRange& range, const std::string& title) {
  return {title,
          color_scale(coloring, range, {range.low, range.high, false, stops_for(range)}, title)};
}

Legend legend_for(const Coloring& coloring, const Dataset& data, const FieldChoice& choice) {
  return legend_for(coloring, data.range(choice),
                    title_of(data.fields()[choice.field], choice.component));
}

SiteField site_field(const Session& session, const Dataset& data, const FieldChoice& choice) {
  return {data.cells->values({choice.field}, session.device), choice.component};
}

}  // namespace

std::vector<Vec3> RayLayer::outline(Communicator& /*ranks*/) const {
  std::vector<Vec3> points = subject->lattice().outline;
  for (Vec3& point : points) point = subject->style().to_scene.point(point);
  return points;
}

RayLayer ray_layer(const Session& session, const PlacedLayer& placed) {
  const Dataset& data = placed.data;
  const Coloring& coloring = placed.layer.color;
  const RayFields fields = ray_fields(placed);
  const std::optional<FieldChoice>& shown = fields.shown();
  RayLayer built{.chosen = placed.layer};
  RayStyle style = ray_style_of(placed);

  if (shown) {
    built.legend = legend_for(coloring, data, *shown);
    built.chosen.color.field = data.fields()[shown->field].name;
    choose_scale(built.legend->scale, data.range(*shown), built.chosen.color);
    if (fields.quantity == RayQuantity::pressure || fields.quantity == RayQuantity::wall_stress)
      style.tint = RayTint::first_value;
  } else if (fields.quantity != RayQuantity::automatic) {
    const bool is_length = fields.quantity == RayQuantity::length;
    const double most = is_length ? 2 * style.thickness
                                  : length(data.bounds().transformed(placed.placement).extent());
    const ValueRange range{0, most, most / 100};
    built.legend = legend_for(coloring, range, is_length ? "length in fluid" : "depth");
    choose_scale(built.legend->scale, range, built.chosen.color);
    style.tint = is_length ? RayTint::length : RayTint::entry;
  }
  style.scale = built.legend ? built.legend->scale
                             : ColorScale{.stops = {{0, *solid_color(coloring, data.fields(),
                                                                     session.all_ranks().rank())}}};
  built.chosen.show = fields.quantity;
  built.chosen.shade = style.shade;

  const auto subject = std::make_shared<RaySubject>(session.device, data.cells->lattice(), style);
  const SiteField values = shown ? site_field(session, data, *shown) : SiteField{};
  if (style.tint == RayTint::first_value) subject->add_value(values);
  if (style.tint == RayTint::summed_color) subject->add_color(values, style.scale);
  built.subject = subject;
  return built;
}

RayValues ray_values(const Session& session, const PlacedLayer& placed, const View& view) {
  const Dataset& data = placed.data;
  const RayFields fields = ray_fields(placed);
  RaySubject subject(session.device, data.cells->lattice(), ray_style_of(placed));
  for (const auto member : {&RayFields::pressure, &RayFields::stress})
    if (const auto& choice = fields.*member) subject.add_value(site_field(session, data, *choice));
  for (const auto member : {&RayFields::velocity, &RayFields::stress})
    if (const auto& choice = fields.*member) {
      const bool is_shown = &choice == &fields.shown();
      subject.add_color(
          site_field(session, data, *choice),
          legend_for(is_shown ? placed.layer.color : Coloring(), data, *choice).scale);
    }
  ImageMerger merger(session);
  RayPainter painter(session, merger);
  RayImage& image = painter.merged_rays(subject, view, nullptr);

  const auto name_of = [&](const std::optional<FieldChoice>& choice) {
    return choice ? data.fields()[choice->field].name : "";
  };
  RayValues result{.velocity = name_of(fields.velocity),
                   .pressure = name_of(fields.pressure),
                   .stress = name_of(fields.stress)};
  if (!session.ranks.is_root()) return result;
  image.words.move_to(Device::scalar);
  result.width = view.size.width, result.height = view.size.height;
  result.rays.reserve(view.size.pixels());
  for (int y = 0; y < result.height; ++y)
    for (int x = 0; x < result.width; ++x) {
      LatticeRay& ray = result.rays.emplace_back(image.ray_at(x, y));
      // Stress has moved up where there was nothing before it.
      if (!fields.pressure) std::swap(ray.pressure, ray.stress);
      if (!fields.velocity) std::swap(ray.velocity_color, ray.stress_color);
    }
  return result;
}

}  // namespace weft
