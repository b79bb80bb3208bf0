#include "frame/surface_layer.h"

#include "data/outline.h"
#include "frame/cell_geometry.h"
#include "frame/cell_layers.h"
#include "frame/coloring.h"
#include "frame/field_lookup.h"

namespace weft {
namespace {

bool whole_numbers(const FieldInfo& field) { return field.type < ValueType::float32; }

bool is_picture(const FieldInfo& field) {
  return field.type == ValueType::uint8 && field.association == Association::point &&
         (field.components == 3 || field.components == 4);
}

bool asks_for_scale(const Coloring& coloring) {
  return !coloring.colormap.empty() || !coloring.stops.empty() || coloring.range || coloring.log ||
         coloring.component;
}

/// A mesh's first measured quantity. Whole numbers on a mesh are mostly labels.
std::optional<std::size_t> telling_field(const MeshData& mesh) {
  for (std::size_t i = 0; i < mesh.fields().size(); ++i) {
    const ValueRange range = mesh.range(i, magnitude);
    if (!whole_numbers(mesh.fields()[i]) && mesh.fields()[i].components == 1 &&
        range.low < range.high)
      return i;
  }
  return std::nullopt;
}

/// The field that colours a layer with no solid colour, if any does.
std::optional<FieldChoice> coloring_field(const PlacedLayer& placed) {
  const Layer& layer = placed.layer;
  const Coloring& coloring = layer.color;
  const Dataset& data = placed.data;
  std::optional<std::size_t> field;
  if (layer.type == LayerType::isosurface) {
    const FieldChoice shown = shown_field(placed);
    if (coloring.field.empty() && layer.values.size() <= 1 && !asks_for_scale(coloring))
      return std::nullopt;
    if (coloring.field.empty() || find_field(data.fields(), coloring.field) == shown.field)
      return shown;
  }
  if (!coloring.field.empty() || (data.grid && !data.fields().empty()))
    field = require_field(data.fields(), coloring.field, data.path());
  else if (layer.type == LayerType::threshold || layer.type == LayerType::glyphs)
    field = shown_field(placed).field;
  else if (data.cells)
    field = telling_cell_field(placed);
  else if (data.mesh && (asks_for_scale(coloring) || !data.mesh->facts().has_own_colors))
    field = telling_field(*data.mesh);
  if (!field && asks_for_scale(coloring)) field = require_field(data.fields(), "", data.path());
  if (!field) return std::nullopt;
  const FieldInfo& info = data.fields()[*field];
  const bool averaged =
      data.grid && info.association == Association::cell && layer.interpolate == true;
  return FieldChoice{*field, require_component(info, coloring.component, data.path()), averaged};
}

/// Turns the colour channels that a grid's surface carries into its own colours.
void adopt_colors(Device device, Mesh& mesh) {
  Field channels = std::move(mesh.fields.back());
  mesh.fields.pop_back();
  channels.values.move_to(Device::scalar);
  mesh.vertex_colors = Buffer<Rgba8>(channels.elements());
  with_type(channels.info.type, [&](auto stored) {
    const auto* value = channels.as<decltype(stored)>();
    const auto byte = [](double channel) {
      return static_cast<std::uint8_t>(std::lround(channel));
    };
    for (Rgba8& color : mesh.vertex_colors.span()) {
      color = {byte(value[0]), byte(value[1]), byte(value[2]), 255};
      value += channels.info.components;
    }
  });
  mesh.vertex_colors.move_to(device);
}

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

SurfaceLayer::SurfaceLayer(const Session& session, const PlacedLayer& placed, int number,
                           std::size_t& plain_layers, LoadedFields& loaded)
    : device_(session.device),
      placement_(placed.placement),
      framing_(shows_body(placed)                      ? Framing::body
               : placed.layer.type == LayerType::slice ? Framing::backdrop
                                                       : Framing::plain),
      data_bounds_(placed.data.bounds()),
      style_(plain_style(placed, number)) {
  const Layer& layer = placed.layer;
  const Dataset& data = placed.data;
  const std::optional<Vec3> solid = solid_color(layer.color, data.fields(), session.ranks.rank());
  const std::optional<FieldChoice> field = solid ? std::nullopt : coloring_field(placed);
  const auto carried = field ? std::vector{*field} : std::vector<FieldChoice>();

  if (data.cells) {
    extracted_ = cell_geometry(session, placed, carried, Purpose::drawing);
  } else if (data.grid) {
    extracted_ = grid_geometry(session, placed, carried, loaded);
    style_.own_colors = field && !field->as_point_scalars &&
                        is_picture(data.fields()[field->field]) && !asks_for_scale(layer.color);
    if (style_.own_colors) adopt_colors(device_, extracted_);
  } else if (layer.type == LayerType::surface) {
    mesh_ = &data.mesh->on(device_);
    style_.own_colors = !solid && !field && data.mesh->facts().has_own_colors;
    translucent_ = style_.own_colors && data.mesh->facts().has_translucent_colors;
  } else {
    extracted_ = mesh_lines(placed);
    extracted_.move_to(device_);
  }
  translucent_ = translucent_ || layer.opacity < 1;

  if (style_.own_colors) return;
  if (field)
    color_by(placed, *field);
  else
    style_.color = vector_cast<float>(solid ? *solid : layer_color(plain_layers++));
}

void SurfaceLayer::color_by(const PlacedLayer& placed, const FieldChoice& choice) {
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
  const bool is_scan =
      data.grid && whole_numbers(info) && placed.layer.type != LayerType::isosurface;
  const ColorScale whole{range.low, range.high, false,
                         is_scan ? stops_named("gray") : stops_for(range)};
  const std::string title = title_of(info, choice.component);
  legend_ = {title, color_scale(placed.layer.color, range, whole, title)};
  const bool derived = !data.mesh && choice.as_point_scalars;
  style_.by_field = {data.mesh ? choice.field : 0, derived ? magnitude : choice.component,
                     legend_->scale};
}

std::vector<Vec3> SurfaceLayer::outline(Communicator& ranks) const {
  Mesh fetched{mesh_->to_world};
  if (device_ == Device::cuda) {
    fetched.positions = mesh_->positions.copy_to(Device::scalar);
    for (const auto indices : {&Mesh::triangles, &Mesh::lines, &Mesh::points})
      fetched.*indices = (mesh_->*indices).copy_to(Device::scalar);
  }
  std::vector<Vec3> points =
      outline_of(ranks, device_ == Device::cuda ? fetched : *mesh_, data_bounds_);
  for (Vec3& point : points) point = placement_.point(point);
  return points;
}

const Drawable& SurfaceLayer::drawable() {
  if (!drawable_) drawable_.emplace(device_, *mesh_, placement_, style_);
  return *drawable_;
}

}  // namespace weft
