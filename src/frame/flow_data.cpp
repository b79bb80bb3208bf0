#include "frame/flow_data.h"

#include <algorithm>

#include "core/error.h"
#include "extract/derived_fields.h"
#include "flow/seeds.h"
#include "frame/cell_layers.h"
#include "frame/cell_step.h"
#include "frame/field_lookup.h"
#include "io/held/held_data.h"

namespace weft {

struct FlowCache {
  struct Kept {
    FieldInfo field;
    flow::Snapshot snapshot;
    std::optional<flow::Survey> survey;
  };

  std::shared_ptr<const flow::Domain> domain;
  std::uint64_t faces_version = 0, points_version = 0;  ///< Of its cells.
  std::size_t step = 0;
  std::uint64_t edition = 0;  ///< Of held data.
  std::list<Kept> kept;       ///< Of that step.

  Kept* find(const FieldInfo& like) {
    const auto found = std::ranges::find_if(kept, [&](const Kept& one) {
      return find_like({&one.field, 1}, like).has_value();
    });
    return found == kept.end() ? nullptr : &*found;
  }
};

namespace {

/// Polygons hold a flow if they lie across one of the axes.
std::optional<int> flat_axis_of(const CellData& cells) {
  if (cells.facts().solid_cells > 0) return std::nullopt;
  const Vec3 extent = cells.facts().bounds.extent();
  for (int axis = 2; axis >= 0; --axis)
    if (extent[axis] <= 1e-6 * length(extent)) return axis;
  fail(
      "{} has no room for a flow\n  That takes solid cells, or polygons in a plane across x, y or "
      "z.",
      cells.path());
}

std::shared_ptr<const Field> unknown_values(const FieldInfo& like, std::size_t points) {
  auto field = std::make_shared<Field>(Field{{like.name, Association::point, like.components}});
  field->values = Buffer<std::byte>(points * field->info.bytes_per_element());
  field->values.fill_bytes(0xff);  // NaN
  return field;
}

std::shared_ptr<const Field> point_values(GridData& grid, std::size_t field, std::size_t step) {
  const std::shared_ptr<LoadedField> loaded = grid.load_at(step, {field});
  const Field& stored = loaded->on_host();
  if (stored.info.association == Association::point) return {loaded, &stored};
  return std::make_shared<Field>(cells_to_points(grid.brick(), stored));
}

}  // namespace

FlowData::FlowData(const Session& session, Dataset data)
    : session_(session), data_(std::move(data)) {
  std::shared_ptr<FlowCache>& cache = data_.grid ? data_.grid->flow_cache : data_.cells->flow_cache;
  FlowCache wanted{.step = present_step()};
  if (is_held(data_.path())) wanted.edition = session.options.held->edition();
  if (data_.cells) {
    wanted.faces_version = data_.cells->header().faces_version;
    wanted.points_version = data_.cells->header().points_version;
  }
  const bool serves = cache && cache->domain->device() == session.device &&
                      cache->faces_version == wanted.faces_version &&
                      cache->points_version == wanted.points_version;
  if (!serves || cache->step != wanted.step || cache->edition != wanted.edition) {
    if (serves) wanted.domain = cache->domain;
    cache = nullptr;
    if (!serves && data_.grid)
      wanted.domain = flow::grid_domain(session.ranks, session.device, data_.grid->header().grid,
                                        data_.grid->partition());
    else if (!serves)
      data_.cells->visit_step(wanted.step, [&](CellStep& step) {
        wanted.domain = make_domain(step, step.cells().mesh(Device::scalar)->to_world);
      });
    // Only what every rank has made is kept, so that all take part in making it again.
    session.ranks.check_in();
    cache = std::make_shared<FlowCache>(std::move(wanted));
  }
  cache_ = cache;
}

const std::vector<double>& FlowData::times() const {
  return data_.grid ? data_.grid->header().times : data_.cells->times();
}

std::size_t FlowData::present_step() const {
  return data_.grid ? data_.grid->step() : data_.cells->step().value_or(0);
}

bool FlowData::is_in_film() const {
  return data_.grid ? data_.grid->whole_series() : data_.cells->whole_series();
}

std::shared_ptr<const flow::Domain> FlowData::make_domain(CellStep& step,
                                                          const Affine& frame) const {
  RankCells& cells = step.cells();
  return flow::cell_domain(session_.ranks, session_.device, *cells.mesh(Device::scalar),
                           cells.parts(), flat_axis_of(*data_.cells), frame);
}

std::vector<flow::Snapshot> FlowData::at(std::size_t step, std::span<const std::size_t> fields) {
  std::vector<FieldInfo> infos;
  for (const std::size_t field : fields) infos.push_back(data_.fields()[field]);
  if (step != cache_->step) return read(step, infos);
  std::vector<flow::Snapshot> snapshots;
  for (const FieldInfo& info : infos) {
    if (!cache_->find(info)) cache_->kept.push_back({info, read(step, {&info, 1})[0]});
    snapshots.push_back(cache_->find(info)->snapshot);
  }
  return snapshots;
}

std::vector<flow::Snapshot> FlowData::read(std::size_t step, std::span<const FieldInfo> fields) {
  const double time = times().empty() ? 0 : times()[step];
  std::shared_ptr<const flow::Domain> domain = cache_->domain;
  std::vector<flow::Snapshot> snapshots;
  const auto add = [&](std::shared_ptr<const Field> at_points) {
    snapshots.push_back({domain, domain->at_nodes(std::move(at_points)), time});
  };
  const auto add_cell_fields = [&](CellStep& cells) {
    if (cells.header().faces_version != cache_->faces_version)
      fail(
          "{} has other cells at time {}, and particles cannot pass from one mesh to another\n"
          "  Use streamlines, or a duration in which the mesh only moves.",
          data_.path(), time);
    if (cells.header().points_version != cache_->points_version)
      domain = make_domain(cells, domain->to_world());
    for (const FieldInfo& like : fields) {
      if (const std::optional<std::size_t> field = cells.offer_like(like)) {
        const CellData::Values values = cells.point_values(*field, Device::scalar);
        add({values, &values->values});
      } else if (snapshots.empty()) {
        fail("{} has no field '{}' at time {}", data_.path(), like.name, time);
      } else {
        add(unknown_values(like, cells.cells().mesh(Device::scalar)->positions.size()));
      }
    }
  };
  if (data_.cells)
    data_.cells->visit_step(step, add_cell_fields);
  else
    for (const FieldInfo& like : fields)
      add(point_values(*data_.grid, *find_like(data_.fields(), like), step));
  session_.ranks.check_in();
  return snapshots;
}

flow::Setting FlowData::setting() const {
  flow::Setting setting;
  const Bounds bounds = data_.grid ? data_.grid->header().grid.index_bounds() : data_.bounds();
  setting.box = Affine::scaling(bounds.extent() * 0.5, bounds.center());
  if (data_.grid) {
    const Grid& grid = data_.grid->header().grid;
    setting.box = grid.to_world * setting.box;
    for (int axis = 0; axis < 3; ++axis)
      if (grid.points[axis] <=
          std::min<std::int64_t>(2, grid.points[setting.thin_axis.value_or(axis)]))
        setting.thin_axis = axis;
    return setting;
  }
  CellData& cells = *data_.cells;
  setting.thin_axis =
      cells.facts().solid_cells > 0 ? cells.survey().thin_axis : flat_axis_of(cells);
  if (const PlacedLayer body{.data = data_, .patches = body_patches(cells)};
      !body.patches.empty() && !setting.thin_axis)
    setting.body = shown_bounds(body);
  return setting;
}

const flow::Survey& FlowData::survey(std::size_t field) {
  const flow::Snapshot velocity = at(cache_->step, {&field, 1})[0];
  std::optional<flow::Survey>& survey = cache_->find(data_.fields()[field])->survey;
  if (!survey) {
    flow::Survey made(velocity, setting());
    session_.ranks.check_in();
    survey = std::move(made);
  }
  return *survey;
}

Seeds FlowData::settled(Seeds seeds, std::size_t field, int usual_count) {
  const int count = seeds.count.value_or(usual_count);
  if (seeds.shape == Seeds::Shape::automatic) return survey(field).seeds(count);
  if (seeds.shape != Seeds::Shape::points) seeds.count = count;
  return seeds;
}

std::vector<Vec3> FlowData::points_of(const Seeds& seeds) {
  if (seeds.shape != Seeds::Shape::patch) return flow::points_of(seeds);
  if (!data_.cells)
    fail("{} has no patch '{}'\n  A regular grid has no patches.", data_.path(), seeds.patches[0]);
  return flow::points_on_patches(session_.ranks, *data_.cells->mesh(Device::scalar),
                                 patches_named(seeds.patches, *data_.cells), seeds.count.value());
}

}  // namespace weft
