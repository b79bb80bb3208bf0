#include "frame/cell_geometry.h"

#include "core/trace.h"
#include "data/shared_normals.h"
#include "extract/derived_fields.h"
#include "extract/mesh_surfaces.h"
#include "frame/glyph_layers.h"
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
      held_.push_back(values_for(placed, choice, device_));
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
      default:
        return smoothed(placed_.patches.empty()
                            ? cell_boundary(device_, {*mesh_}, carried_)
                            : cell_patches(device_, {*mesh_}, placed_.patches, carried_));
    }
  }

 private:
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

CellData::Values values_for(const PlacedLayer& placed, const FieldChoice& choice, Device device) {
  CellData& cells = *placed.data.cells;
  return !choice.as_point_scalars && is_interpolated(placed.layer)
             ? cells.point_values(choice.field, device)
             : cells.values(choice, device);
}

Mesh cell_geometry(const Session& session, const PlacedLayer& placed,
                   std::span<const FieldChoice> carried, Purpose purpose) {
  if (placed.layer.type == LayerType::glyphs) return glyph_geometry(session, placed, carried);
  return Builder(session, placed, carried, purpose).build();
}

}  // namespace weft
