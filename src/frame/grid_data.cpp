#include "frame/grid_data.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/trace.h"
#include "extract/derived_fields.h"

namespace weft {

const Field& LoadedField::on(Device device) {
  if (device != Device::cuda) return host_;
  if (!gpu_) gpu_ = Field{host_.info, host_.values.copy_to(device)};
  return *gpu_;
}

GridData::GridData(Session& session, std::string path, std::unique_ptr<VolumeSource> source)
    : session_(session),
      path_(std::move(path)),
      source_(std::move(source)),
      partition_(header().grid.cell_box(), session.ranks.size()) {}

Brick GridData::brick() const {
  return {header().grid, partition_.cells_of(session_.ranks.rank())};
}

std::size_t GridData::last_step() const {
  return std::max<std::size_t>(header().times.size(), 1) - 1;
}

void GridData::go_to(double time, bool whole_series) {
  const std::vector<double>& times = header().times;
  const auto distance = [&](double other) { return std::abs(other - time); };
  step_ = std::ranges::min_element(times, {}, distance) - times.begin();
  whole_series_ = whole_series;
}

std::shared_ptr<LoadedField> GridData::load(const FieldChoice& choice, const Brick& brick) {
  return load({choice, brick.cells, step_});
}

std::shared_ptr<LoadedField> GridData::load(Key key) {
  const FieldInfo& info = header().fields[key.choice.field];
  if (!key.choice.as_point_scalars ||
      (info.components == 1 && info.association == Association::point))
    key.choice = {key.choice.field};
  loaded_.remove_if([](const auto& entry) { return entry.second.expired(); });
  for (const auto& [other, field] : loaded_)
    if (other == key) return field.lock();

  const TraceSpan span("load");
  const Progress progress = [&](double done) { session_.report("reading " + path_, done); };
  auto field = std::make_shared<LoadedField>(
      key.choice.as_point_scalars ? read_point_scalars(key, progress) : read(key, progress));
  loaded_.emplace_back(key, field);
  session_.load_ms += span.milliseconds();
  return field;
}

Field GridData::read(const Key& key, const Progress& progress) {
  const FieldInfo& info = header().fields[key.choice.field];
  const Box box = Brick{header().grid, key.cells}.stored(info.association);
  Field field{info};
  try {
    field.values = Buffer<std::byte>(box.count() * info.bytes_per_element());
  } catch (const Error& error) {
    fail("cannot load {}: {}", path_, error.what());
  }
  if (!box.empty()) source_->read(key.choice.field, key.step, box, field.values.span(), progress);
  return field;
}

Field GridData::read_point_scalars(const Key& key, const Progress& progress) {
  const auto convert = [&](const Brick& brick, const Progress& part) {
    Field field = read({key.choice, brick.cells, key.step}, part);
    if (field.info.components > 1) field = scalar_of(field, key.choice.component);
    if (field.info.association == Association::cell) field = cells_to_points(brick, field);
    return field;
  };
  // A large brick is converted in slabs, so that the stored and the converted values are never both
  // in memory whole.
  const Brick whole{header().grid, key.cells};
  const std::int64_t layers = key.cells.size().z;
  constexpr std::int64_t slabs = 12;
  if (key.cells.count() < (1 << 23) || layers < 8 * slabs) return convert(whole, progress);

  Field result;
  const Box points = whole.stored_points();
  for (std::int64_t i = 0; i < slabs; ++i) {
    Brick slab = whole;
    slab.cells.low.z = key.cells.low.z + layers * i / slabs;
    slab.cells.high.z = key.cells.low.z + layers * (i + 1) / slabs;
    const Field part =
        convert(slab, [&](double done) { progress((static_cast<double>(i) + done) / slabs); });
    const std::size_t element = part.info.bytes_per_element();
    if (i == 0) result = {part.info, Buffer<std::byte>(points.count() * element)};
    std::memcpy(result.values.data() + points.offset(slab.stored_points().low) * element,
                part.values.data(), part.values.size());
  }
  return result;
}

ValueRange GridData::range(const FieldChoice& choice) {
  const std::size_t first = whole_series_ ? 0 : step_;
  const std::size_t last = whole_series_ ? last_step() : step_;
  const Key summary{choice, {}, whole_series_ ? SIZE_MAX : step_};
  for (const auto& [key, range] : ranges_)
    if (key == summary) return range;

  ValueRange range;
  for (std::size_t step = first; step <= last; ++step) {
    const auto field = load({choice, brick().cells, step});
    const ValueRange part = value_range(session_.ranks, field->on_host(),
                                        choice.as_point_scalars ? magnitude : choice.component);
    range = {std::min(range.low, part.low), std::max(range.high, part.high),
             std::min(range.lowest_positive, part.lowest_positive)};
  }
  ranges_.emplace_back(summary, range);
  return range;
}

Histogram GridData::histogram(const FieldChoice& choice, const ValueRange& range, int bins) {
  const auto field = load({choice, brick().cells, whole_series_ ? last_step() : step_});
  return weft::histogram(session_.ranks, brick(), field->on_host(), range, bins);
}

}  // namespace weft
