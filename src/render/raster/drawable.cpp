#include "render/raster/drawable.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/launch.h"
#include "render/raster/prepare_jobs.h"
#include "render/streaming/streamed_mesh.h"

namespace weft {
namespace {

using raster::Elements;
using raster::Paint;
using raster::Palette;
using Shape = Elements::Shape;

std::vector<int> palette_bins(const ColorScale& scale) {
  constexpr double width = 1. / Palette::bin_count;
  const auto differ = [](const Vec3& a, const Vec3& b) { return length(a - b) > 1. / 255; };
  std::vector<int> bins(Palette::bin_count + 1);
  auto stop = scale.stops.begin();
  for (int bin = 0; bin <= Palette::bin_count; ++bin) {
    const double low = bin * width, high = std::min(low + width, 1.);
    const Vec3 color = scale.color_at((low + high) / 2);
    bool uneven = differ(color, scale.color_at(low)) || differ(color, scale.color_at(high));
    for (; stop != scale.stops.end() && stop->position < high; ++stop)
      uneven = uneven || differ(color, stop->color);
    for (int k = 0; k < 3; ++k) {
      const double level = std::clamp(color[k], 0., 1.) * ((1 << Palette::channel_bits) - 1);
      bins[bin] |= static_cast<int>(std::lround(level)) << k * Palette::channel_bits;
    }
    if (uneven) bins[bin] = Palette::uneven;
  }
  return bins;
}

Palette make_palette(Device device, const ColorScale& scale, Drawable::State& state) {
  std::vector<Palette::Stop> stops;
  stops.reserve(scale.stops.size());
  for (const auto& [position, color] : scale.stops)
    stops.push_back({static_cast<float>(position), vector_cast<float>(color)});
  state.stops = to_buffer(stops, device);
  state.bins = to_buffer(palette_bins(scale), device);
  const double per_octave = scale.log ? 1 / (std::log2(scale.high) - std::log2(scale.low)) : 0;
  return {state.bins.data(), state.stops.data(), static_cast<int>(stops.size()),
          static_cast<float>(per_octave)};
}

/// A palette takes `(value - origin) / unit`.
double origin_of(const ColorScale& scale) { return scale.log ? 0 : scale.low; }
double unit_of(const ColorScale& scale) {
  return scale.log ? std::sqrt(scale.low) * std::sqrt(scale.high) : scale.high - scale.low;
}

Buffer<float> scaled_values(Device device, const Field& field,
                            const SurfaceStyle::FieldColor& how) {
  const FieldInfo& info = field.info;
  Buffer<float> values(device, field.elements());
  launch(device,
         raster::ScaleValuesJob{.stored = field.values.data(),
                                .type = info.type,
                                .components = info.components,
                                .component = info.components == 1 ? 0 : how.component,
                                .slope = info.slope,
                                .intercept = info.intercept,
                                .origin = origin_of(how.scale),
                                .unit = unit_of(how.scale),
                                .values = values.data()},
         static_cast<std::int64_t>(values.size()), 16384);
  return values;
}

void use_own_colors(Device device, const Mesh& mesh, std::span<const Texture> images,
                    Drawable::State& state, Paint& paint) {
  paint.color = {1, 1, 1};
  paint.vertex_colors = mesh.vertex_colors.data();
  paint.primitive_colors = mesh.primitive_colors.data();
  if (mesh.uvs.empty() || mesh.triangle_textures.empty()) return;
  std::vector<raster::TextureView> textures;
  textures.reserve(images.size());
  for (const Texture& texture : images)
    textures.push_back({texture.width, texture.height, texture.texels.data()});
  state.textures = to_buffer(textures, device);
  paint.uvs = mesh.uvs.data();
  paint.triangle_textures = mesh.triangle_textures.data();
  paint.textures = state.textures.data();
  paint.texture_count = static_cast<int>(textures.size());
}

Paint make_paint(Device device, const Mesh& mesh, const SurfaceStyle& style,
                 Drawable::State& state) {
  Paint paint{.color = style.color,
              .opacity = style.opacity,
              .lit = style.lit,
              .normals = style.lit ? mesh.normals.data() : nullptr,
              .edge_color = style.edge_color};
  if (style.by_field) {
    const Field& field = mesh.fields.at(style.by_field->field);
    state.values = scaled_values(device, field, *style.by_field);
    paint.values = state.values.data();
    paint.values_per_primitive = field.info.association == Association::cell;
    paint.palette = make_palette(device, style.by_field->scale, state);
  } else if (style.own_colors && (mesh.has_own_colors() || !style.textures.empty())) {
    use_own_colors(device, mesh, mesh.textures.empty() ? style.textures : mesh.textures, state,
                   paint);
  }
  return paint;
}

/// What is drawn for the mesh's triangles, for its lines and for its points.
std::array<Elements, 3> elements_of(const Mesh& mesh, SurfaceStyle::Draw draw) {
  int first_primitive = 0;
  const auto next = [&](const Buffer<std::uint32_t>& indices, int corners, Shape shape) {
    if (draw == SurfaceStyle::Draw::points) shape = Shape::dot;
    const int primitives = static_cast<int>(indices.size()) / corners;
    const int per_primitive = shape == Shape::dot || shape == Shape::triangle_edge ? corners : 1;
    return Elements{shape,
                    primitives * per_primitive,
                    mesh.positions.data(),
                    indices.data(),
                    mesh.edge_flags.data(),
                    std::exchange(first_primitive, first_primitive + primitives),
                    per_primitive};
  };
  const bool filled = draw == SurfaceStyle::Draw::surface;
  return {next(mesh.triangles, 3, filled ? Shape::triangle : Shape::triangle_edge),
          next(mesh.lines, 2, Shape::line), next(mesh.points, 1, Shape::dot)};
}

}  // namespace

Drawable::Drawable(Device device, const Mesh& mesh, const Affine& placement,
                   const SurfaceStyle& style, const Drawable* like, std::size_t piece_bytes)
    : state_(std::make_unique<State>()) {
  if (mesh.primitive_count() > 0 && (piece_bytes > 0 || !mesh.positions.usable_on(device))) {
    state_->streamed = std::make_shared<StreamedMesh>(
        device, piece_bytes, mesh, placement, style, like ? like->state().streamed.get() : nullptr);
    return;
  }
  if (mesh.primitive_count() == 0) return;
  if (std::max(mesh.primitive_count(), mesh.positions.size()) > most_per_mesh)
    fail(
        "one rank has {} primitives on {} vertices of a mesh, but can draw at most {} of each\n"
        "  Use more ranks.",
        mesh.primitive_count(), mesh.positions.size(), most_per_mesh);
  State& state = *state_;
  state.to_world = placement * mesh.to_world;
  state.bounds = like ? like->state().bounds : raster::finite_bounds(device, mesh.positions);
  state.layer = style.layer;
  if (state.bounds.empty()) return;

  const Paint paint = make_paint(device, mesh, style, state);
  for (const Elements& elements : elements_of(mesh, style.draw)) {
    if (elements.count == 0) continue;
    state.clusters.push_back(
        like ? like->state().clusters[state.parts.size()]
             : std::make_shared<raster::ClusterArrays>(device, elements, state.bounds));
    raster::Part part{elements, state.clusters.back()->clusters(), paint};
    part.paint.radius = (elements.shape == Shape::dot ? style.point_size : style.line_width) / 2;
    part.paint.edges = style.edges && elements.shape == Shape::triangle;
    if (elements.indices != mesh.triangles.data()) part.paint.uvs = nullptr;
    state.parts.push_back(part);
  }
}

Drawable::Drawable(Device device, const Bounds& room, const Affine& to_world,
                   const SurfaceStyle& style)
    : state_(std::make_unique<State>(State{to_world, room, style.layer})) {
  raster::Spots& spots = state_->spots;
  spots.layer = style.layer;
  spots.paint = {.color = style.color, .opacity = style.opacity, .radius = style.point_size / 2};
  if (!style.by_field) return;
  const ColorScale& scale = style.by_field->scale;
  spots.by_value = true;
  spots.origin = static_cast<float>(origin_of(scale));
  spots.per_unit = static_cast<float>(1 / unit_of(scale));
  spots.paint.palette = make_palette(device, scale, *state_);
}

Drawable::Drawable(std::unique_ptr<State> state) : state_(std::move(state)) {}
Drawable::~Drawable() = default;

void Drawable::show(std::span<const Spot> spots) {
  state_->spots.spots = spots.data();
  state_->spots.count = std::ssize(spots);
}

std::size_t Drawable::spot_count() const { return state_->spots.count; }

}  // namespace weft
