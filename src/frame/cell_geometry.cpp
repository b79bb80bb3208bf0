#include "frame/cell_geometry.h"

#include "core/trace.h"
#include "data/shared_normals.h"
#include "extract/cells/glyphs.h"
#include "extract/derived_fields.h"
#include "extract/mesh_surfaces.h"
#include "frame/layer_geometry.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

class Builder {
 public:
  Builder(const Session& session, const PlacedLayer& placed, std::span<const FieldChoice> carried,
          Purpose purpose)
      : session_(session),
        drawn_(purpose == Purpose::drawing),
        lit_(drawn_ && placed.layer.shade.value_or(true)),
        device_(session.device),
        placed_(placed),
        layer_(placed.layer),
        data_(*placed.data.cells),
        mesh_(data_.mesh(device_)) {
    for (const FieldChoice& choice : carried) {
      held_.push_back(values_of(choice));
      carried_.push_back(held_.back().get());
    }
  }

  [[nodiscard]] Mesh build() const {
    const Vec3 normal = to_vec(layer_.normal);
    switch (layer_.type) {
      case LayerType::slice:
        return cell_slice(device_, {*mesh_}, origin_of(placed_), normal, carried_);
      case LayerType::clip:
        return smoothed(cell_clip(device_, {*mesh_}, origin_of(placed_),
                                  layer_.invert ? -normal : normal, carried_));
      case LayerType::isosurface: return isosurface();
      case LayerType::threshold: return threshold();
      case LayerType::glyphs: return glyphs();
      default:
        return smoothed(placed_.patches.empty()
                            ? cell_boundary(device_, {*mesh_}, carried_)
                            : cell_patches(device_, {*mesh_}, placed_.patches, carried_));
    }
  }

 private:
  [[nodiscard]] CellData::Values values_of(const FieldChoice& choice) const {
    return !choice.as_point_scalars && is_interpolated(layer_)
               ? data_.point_values(choice.field, device_)
               : data_.values(choice, device_);
  }

  [[nodiscard]] Mesh smoothed(Mesh mesh) const {
    if (!lit_) return mesh;
    const TraceSpan span("normals");
    mesh.move_to(Device::scalar);
    add_shared_normals(session_.ranks, mesh);
    mesh.move_to(device_);
    return mesh;
  }

  [[nodiscard]] Mesh isosurface() const {
    const auto scalars = data_.values(shown_field(placed_), device_);
    const std::vector<double> values = isovalues(session_, placed_);
    // In a case that is one cell thick, they are walls that would be seen edge on.
    if (const auto thin = drawn_ ? data_.thin_axis() : std::nullopt) {
      Mesh walls = cell_isosurface(device_, {*mesh_}, scalars->values, values, carried_);
      walls.move_to(Device::scalar);
      Mesh lines = mesh_slice(walls, data_.facts().bounds.center(), Affine{}.axes[*thin]);
      lines.move_to(device_);
      return lines;
    }
    return lit_ ? smooth_cell_isosurface(session_.ranks, device_, {*mesh_}, scalars->values, values,
                                         carried_)
                : cell_isosurface(device_, {*mesh_}, scalars->values, values, carried_);
  }

  [[nodiscard]] Mesh threshold() const {
    const FieldChoice shown = shown_field(placed_);
    Field scalars = scalar_of(data_.values({shown.field}, Device::scalar)->values, shown.component);
    scalars.values.move_to(device_);
    CellSelection kept{cells_between(device_, *mesh_, scalars, layer_.between[0], layer_.between[1],
                                     layer_.invert)};
    kept.across_seams = data_.marked_beyond_seams(kept.cells.copy_to(Device::scalar));
    kept.across_seams.move_to(device_);
    return cell_boundary(device_, {*mesh_, &kept}, carried_);
  }

  [[nodiscard]] Mesh glyphs() const {
    const std::size_t field = shown_field(placed_).field;
    const auto vectors = values_of({field});
    GlyphLayout layout{
        .bounds = data_.facts().bounds,
        .count = layer_.count,
        .scale = layer_.scale,
        .longest = long_length(data_.range({field}).high, measure_of(placed_.data, {field}))};
    if (layer_.on_plane)
      layout.plane = {origin_of(placed_), to_vec(layer_.normal)};
    else if (const auto thin = data_.thin_axis())
      layout.plane = {layout.bounds.center(), Affine{}.axes[*thin]};
    return cell_glyphs(session_.ranks, device_, {*mesh_}, *vectors, layout, carried_);
  }

  const Session& session_;
  bool drawn_, lit_;
  Device device_;
  const PlacedLayer& placed_;
  const Layer& layer_;
  CellData& data_;
  std::shared_ptr<const CellMesh> mesh_;
  std::vector<CellData::Values> held_;
  std::vector<const CellValues*> carried_;
};

}  // namespace

bool is_interpolated(const Layer& layer) {
  return is_flow(layer.type) || layer.interpolate.value_or(layer.type == LayerType::isosurface ||
                                                           layer.type == LayerType::glyphs);
}

Mesh cell_geometry(const Session& session, const PlacedLayer& placed,
                   std::span<const FieldChoice> carried, Purpose purpose) {
  return Builder(session, placed, carried, purpose).build();
}

}  // namespace weft
