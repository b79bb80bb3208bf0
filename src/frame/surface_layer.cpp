#include "frame/surface_layer.h"

#include "data/mesh_sharing.h"
#include "data/outline.h"
#include "frame/cell_layers.h"
#include "frame/chosen_layer.h"
#include "frame/coloring.h"
#include "frame/field_lookup.h"
#include "frame/gpu_fitting.h"
#include "frame/particle_source.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

SurfaceStyle plain_style(const PlacedLayer& placed, int number) {
  const Layer& layer = placed.layer;
  const Dataset& data = placed.data;
  const Vec3 extent = data.bounds().extent();
  const bool is_image = layer.type == LayerType::slice ||
                        (data.grid && data.grid->header().grid.flat()) ||
                        (data.cells && layer.type == LayerType::surface &&
                         std::min({extent.x, extent.y, extent.z}) <= 1e-9 * length(extent));
  using Draw = SurfaceStyle::Draw;
  return {.draw = layer.representation == Representation::wireframe ? Draw::wireframe
                  : layer.representation == Representation::points  ? Draw::points
                                                                    : Draw::surface,
          .opacity = static_cast<float>(layer.opacity),
          .lit = layer.shade.value_or(!is_image),
          .edges = layer.edges,
          .edge_color = vector_cast<float>(to_vec(layer.edge_color)),
          .line_width = static_cast<float>(layer.line_width),
          .point_size = static_cast<float>(layer.point_size),
          .layer = number};
}

}  // namespace

SurfaceLayer::SurfaceLayer(Device device, const PlacedLayer& placed, const Shape& shape,
                           const LayerPaint& paint, int number)
    : device_(device),
      placement_(placed.placement),
      framing_(shows_body(placed) ? Framing::body
               : placed.layer.type == LayerType::slice || is_flow(placed.layer.type)
                   ? Framing::backdrop
                   : Framing::plain),
      data_bounds_(placed.data.bounds()),
      mesh_(shape.mesh),
      particles_(shape.particles),
      style_(plain_style(placed, number)),
      translucent_(placed.layer.opacity < 1 || (paint.own_colors && placed.data.mesh &&
                                                placed.data.mesh->facts().has_translucent_colors)),
      is_from_file_(placed.data.mesh != nullptr),
      chosen_(first_choices(placed, shape.chosen)) {
  style_.own_colors = paint.own_colors;
  chosen_.shade = style_.lit;
  if (paint.own_colors) return;
  if (paint.field) {
    color_by(placed, *paint.field, shape.telling_length);
    return;
  }
  style_.color = vector_cast<float>(*paint.solid);
  if (!chosen_.color.by_rank) chosen_.color.solid = to_array(*paint.solid);
}

SurfaceLayer::SurfaceLayer(const SurfaceLayer& home, Mesh primitives)
    : device_(home.device_),
      placement_(home.placement_),
      framing_(home.framing_),
      data_bounds_(home.data_bounds_),
      style_(home.style_),
      translucent_(home.translucent_),
      is_from_file_(home.is_from_file_) {
  // The textures of a streamed mesh lie on the host, and only another such mesh can use them.
  const std::vector<Texture>& textures = home.mesh_->textures;
  if (textures.empty() || textures[0].texels.usable_on(device_))
    move_where_it_fits(device_, primitives);
  mesh_ = std::make_shared<Mesh>(std::move(primitives));
  style_.textures = textures;
}

const Mesh& SurfaceLayer::mesh_on_host() const {
  if (!mesh_->positions.on_gpu()) return *mesh_;
  const std::lock_guard lock(preparing_);
  if (!on_host_) on_host_ = host_copy_of(*mesh_);
  return *on_host_;
}

void SurfaceLayer::color_by(const PlacedLayer& placed, const FieldChoice& choice,
                            double telling_length) {
  const Dataset& data = placed.data;
  const FieldInfo& info = data.fields()[choice.field];
  // A given range spares a film the reading of every step before its first picture.
  const std::optional<Range>& given = placed.layer.color.range;
  ValueRange range = given && !(placed.layer.color.log && (*given)[0] <= 0)
                         ? ValueRange{(*given)[0], (*given)[1]}
                         : data.range(choice);
  // A length is never negative, even if it is zero everywhere.
  if (info.components > 1 && choice.component == magnitude && !given && range.high == 0)
    range.high = 1;
  if (choice.component == magnitude && !given && !placed.layer.color.log &&
      telling_length > range.low)
    range.high = std::min(range.high, telling_length);
  const bool is_scan =
      data.grid && whole_numbers(info) && placed.layer.type != LayerType::isosurface;
  const ColorScale whole{range.low, range.high, false,
                         is_scan ? stops_named("gray") : stops_for(range)};
  const std::string title = title_of(info, choice.component);
  legend_ = {title, color_scale(placed.layer.color, range, whole, title)};
  chosen_.color.field = info.name;
  choose_scale(legend_->scale, range, chosen_.color);
  const bool derived = !data.mesh && choice.as_point_scalars;
  style_.by_field = {data.mesh ? choice.field : 0, derived ? magnitude : choice.component,
                     legend_->scale};
}

std::vector<Vec3> SurfaceLayer::outline(Communicator& ranks) const {
  if (particles_) {
    std::vector<Vec3> corners(8);
    for (int i = 0; i < 8; ++i) corners[i] = placement_.point(particles_->reach.corner(i));
    return corners;
  }
  Mesh fetched{mesh_->to_world};
  if (mesh_->positions.on_gpu()) {
    fetched.positions = mesh_->positions.copy_to(Device::scalar);
    for (const auto indices : {&Mesh::triangles, &Mesh::lines, &Mesh::points})
      fetched.*indices = ((*mesh_).*indices).copy_to(Device::scalar);
  }
  std::vector<Vec3> points =
      outline_of(ranks, mesh_->positions.on_gpu() ? fetched : *mesh_, data_bounds_);
  for (Vec3& point : points) point = placement_.point(point);
  return points;
}

const Drawable& SurfaceLayer::drawable(const SurfaceLayer* earlier) const {
  const std::lock_guard lock(preparing_);
  if (drawable_) return *drawable_;
  const bool is_alike = earlier && earlier->mesh_ == mesh_ && earlier->style_.draw == style_.draw;
  return drawable_.emplace(device_, *mesh_, placement_, style_,
                           is_alike ? &earlier->drawable() : nullptr);
}

}  // namespace weft
