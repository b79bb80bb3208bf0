#include "frame/cell_volume_layer.h"

#include "core/trace.h"
#include "data/outline.h"
#include "frame/field_lookup.h"
#include "frame/layer_geometry.h"

namespace weft {

CellVolumeLayer::CellVolumeLayer(const Session& session, const PlacedLayer& placed)
    : placement_(placed.placement),
      bounds_(placed.data.cells->facts().bounds),
      mesh_(placed.data.cells->mesh(Device::scalar)),
      mesh_on_device_(placed.data.cells->mesh(session.device)) {
  CellData& cells = *placed.data.cells;
  const FieldChoice choice = shown_field(placed);
  const CellData::Values on_host = cells.values(choice, Device::scalar);
  const std::span values(on_host->values.as<float>(), mesh_->positions.size());
  const auto shares = [&](const ValueRange& range, int bins) {
    return cells.volumes(choice, range, bins);
  };
  const VolumeField field{CellSpace{cells.lasting_bounds(), cells.facts().solid_cells, shares},
                          title_of(cells.fields()[choice.field], choice.component), false,
                          cells.range(choice), [&] { return classes_of(placed.data, choice); }};
  look_ = volume_look(placed, field, session.all_ranks().rank());
  const VolumeStyle& style = look_.style;

  values_ = cells.values(choice, session.device);
  if (!style.peaks && (style.shade || style.transfer.uses_gradient()))
    gradients_ = cells.point_gradients(choice, session.device);
  const TraceSpan span("link cells");
  CellArrays arrays{mesh_on_device_->positions.data(), values_->values.as<float>(),
                    gradients_ ? gradients_->values.as<Vec3f>() : nullptr};
  if (gradients_ && style.transfer.uses_gradient())
    arrays.steepest = value_range(session.ranks, gradients_->values, magnitude).high;
  volume_.emplace(session.device, *mesh_, values, arrays, placement_, length(bounds_.extent()),
                  style);
  if (session.ranks.reduce(!volume_->empty(), Communicator::Reduction::max) == 0)
    session.note(why_clear(cells.fields()[choice.field].name, field.range));
}

std::vector<Vec3> CellVolumeLayer::outline(Communicator& ranks) const {
  std::vector<Vec3> points =
      outline_of(ranks, mesh_->positions.span(), volume_->shown_points(), mesh_->to_world, bounds_);
  for (Vec3& point : points) point = placement_.point(point);
  return points;
}

}  // namespace weft
