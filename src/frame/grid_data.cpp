#include "frame/grid_data.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/gpu_share.h"
#include "core/parallel.h"
#include "extract/derived_fields.h"
#include "extract/grid_probe.h"
#include "frame/derived_grid.h"

namespace weft {
namespace {

/// In the key of a summary that serves a whole film.
constexpr std::size_t every_step = SIZE_MAX;

Field point_scalars_of(const Brick& brick, const Field& stored, int component) {
  if (stored.info.components == 1) return cells_to_points(brick, stored);
  Field scalars = scalar_of(stored, component);
  return stored.info.association == Association::cell ? cells_to_points(brick, scalars)
                                                      : std::move(scalars);
}

}  // namespace

const Field& LoadedField::on(Device device) {
  if (device != Device::cuda) return host_;
  if (!gpu_ && !gpu::fits(device, host_.values.size())) return host_;
  if (!gpu_) gpu_ = Field{host_.info, host_.values.copy_to(device)};
  return *gpu_;
}

GridData::GridData(Session& session, std::string path, std::unique_ptr<VolumeSource> source)
    : session_(session),
      path_(std::move(path)),
      source_(std::move(source)),
      partition_(header().partition ? *header().partition
                                    : Partition(header().grid.cell_box(), session.ranks.size(),
                                                session.spare_ranks)) {}

Brick GridData::brick() const {
  return {header().grid, partition_.cells_of(session_.ranks.rank())};
}

std::size_t GridData::last_step() const {
  return std::max<std::size_t>(header().times.size(), 1) - 1;
}

std::size_t GridData::step_nearest(double time) const {
  const std::vector<double>& times = header().times;
  const auto distance = [&](double other) { return std::abs(other - time); };
  return std::ranges::min_element(times, {}, distance) - times.begin();
}

void GridData::go_to(double time, bool whole_series) {
  const std::size_t step = step_nearest(time);
  if (step != step_ && step != step_ahead_) stop_reading_ahead();
  step_ = step;
  histograms_.remove_if([&](const auto& entry) {
    return entry.first.step != every_step && entry.first.step != step_;
  });
  whole_series_ = whole_series;
}

void GridData::read_ahead(double time) {
  const std::size_t step = step_nearest(time);
  if (step == step_ || step == step_ahead_) return;
  stop_reading_ahead();
  step_ahead_ = step;
  std::vector<Key> keys;
  for (const auto& [key, field] : loaded_)
    if (!field.expired() && key.step == step_) keys.push_back({key.choice, key.cells, step});
  reading_ = std::async(std::launch::async, [this, keys, threads = thread_count()] {
    Fields fields;
    const Progress go_on = [&](double) {
      if (stopping_) fail("cancelled");
    };
    try {
      ThreadTeam(threads).run([&] {
        for (const Key& key : keys) fields.emplace_back(key, read(key, go_on));
      });
    } catch (const Error&) {
      // What is missing is read again when it is needed, and fails there.
    }
    return fields;
  });
}

void GridData::stop_reading_ahead() {
  stopping_ = true;
  reading_ = {};
  stopping_ = false;
  step_ahead_.reset();
  flow_cache = nullptr;
  ahead_.clear();
}

bool GridData::is_read_ahead() const {
  return step_ahead_ == step_ && (reading_.valid() || !ahead_.empty());
}

// A source reads one thing at a time.
void GridData::await_read_ahead(const Progress& progress) {
  if (!reading_.valid()) return;
  while (reading_.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) progress(0);
  ahead_ = reading_.get();
}

void GridData::read_box(std::size_t field, const Box& box, std::span<std::byte> out,
                        const Progress& progress) {
  await_read_ahead(progress);
  source_->read(field, step_, box, out, progress);
}

void GridData::take_summaries(const GridData& other) {
  ranges_ = other.ranges_;
  histograms_ = other.histograms_;
}

std::optional<Field> GridData::take_if_read_ahead(const Key& key) {
  const auto found = std::ranges::find(ahead_, key, &Fields::value_type::first);
  if (found == ahead_.end()) return std::nullopt;
  Field field = std::move(found->second);
  ahead_.erase(found);
  return field;
}

void GridData::refresh(const DataSpec& spec, std::span<const std::string> derived) {
  if (header().times.empty() || is_held(path_)) return;
  stop_reading_ahead();
  Source source = open_source(spec);
  auto* volume = std::get_if<std::unique_ptr<VolumeSource>>(&source);
  if (!volume) fail("{} is no longer a regular grid", path_);
  source_ = with_derived(std::move(*volume), derived, path_);
  partition_ = {header().grid.cell_box(), session_.ranks.size(), session_.spare_ranks};
  // The steps have new numbers.
  step_ = 0;
  forget_values();
}

void GridData::forget_values() {
  flow_cache = nullptr;
  if (is_held(path_)) particle_cache = nullptr;
  loaded_.clear();
  ranges_.remove_if([&](const auto& entry) { return !holding_ || entry.first.step != every_step; });
  histograms_.remove_if(
      [&](const auto& entry) { return !holding_ || entry.first.step != every_step; });
}

std::shared_ptr<LoadedField> GridData::load(const FieldChoice& choice, const Brick& brick) {
  return load(key_of(choice, brick.cells, step_));
}

std::shared_ptr<LoadedField> GridData::if_loaded(const FieldChoice& choice) const {
  return find(key_of(choice, brick().cells, step_));
}

GridData::Key GridData::key_of(FieldChoice choice, const Box& cells, std::size_t step) const {
  const FieldInfo& info = header().fields[choice.field];
  if (!choice.as_point_scalars || (info.components == 1 && info.association == Association::point))
    choice = {choice.field};
  return {choice, cells, step};
}

std::shared_ptr<LoadedField> GridData::find(const Key& key) const {
  for (const auto& [other, field] : loaded_)
    if (other == key) return field.lock();
  return nullptr;
}

std::shared_ptr<LoadedField> GridData::load(const Key& key) {
  if (auto field = find(key)) return field;
  loaded_.remove_if([](const auto& entry) { return entry.second.expired(); });

  const Loading loading(session_);
  const Progress progress = [&](double done) { session_.report("reading " + path_, done); };
  await_read_ahead(progress);
  std::optional<Field> early = take_if_read_ahead(key);
  if (const auto stored = early ? nullptr : find({{key.choice.field}, key.cells, key.step}))
    early = point_scalars_of({header().grid, key.cells}, stored->on_host(), key.choice.component);
  auto field = std::make_shared<LoadedField>(early ? std::move(*early) : read(key, progress));
  loaded_.emplace_back(key, field);
  return field;
}

Field GridData::read(const Key& key, const Progress& progress) {
  return key.choice.as_point_scalars ? read_point_scalars(key, progress)
                                     : read_stored(key, progress);
}

Field GridData::read_stored(const Key& key, const Progress& progress) {
  const FieldInfo& info = header().fields[key.choice.field];
  const Box box = Brick{header().grid, key.cells}.stored(info.association);
  // A GPU's copies run behind the host, and may pin what they read.
  const bool may_borrow = !box.empty() && session_.device != Device::cuda;
  if (const std::byte* lent = may_borrow ? source_->lend(key.choice.field, box) : nullptr)
    return {info, Buffer<std::byte>::borrowing({lent, box.count() * info.bytes_per_element()})};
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
    return point_scalars_of(brick, read_stored({key.choice, brick.cells, key.step}, part),
                            key.choice.component);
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
  const Key summary{choice, {}, whole_series_ || holding_ ? every_step : step_};
  for (const auto& [key, range] : ranges_)
    if (key == summary) return range;

  ValueRange range;
  for (std::size_t step = first; step <= last; ++step) {
    const auto field = load(key_of(choice, brick().cells, step));
    const ValueRange part = value_range(session_.ranks, field->on_host(),
                                        choice.as_point_scalars ? magnitude : choice.component);
    range = {std::min(range.low, part.low), std::max(range.high, part.high),
             std::min(range.lowest_positive, part.lowest_positive)};
  }
  if (!holding_ || range.low < range.high) ranges_.emplace_back(summary, range);
  return range;
}

Histogram GridData::histogram(const FieldChoice& choice, const ValueRange& range, int bins) {
  const bool for_film = (whole_series_ || holding_) && range.low < range.high;
  const std::size_t step = whole_series_ ? last_step() : step_;
  const HistogramKey key{choice, for_film ? every_step : step, range.low, range.high, bins};
  for (const auto& [other, counts] : histograms_)
    if (other == key) return counts;
  const auto field = load(key_of(choice, brick().cells, step));
  Histogram counts = weft::histogram(session_.ranks, brick(), field->on_host(), range, bins);
  histograms_.emplace_back(key, counts);
  return counts;
}

std::vector<double> GridData::sample(std::size_t field, bool interpolate,
                                     std::span<const Vec3> points) {
  const std::size_t components = header().fields[field].components;
  std::vector<double> values(points.size() * components);
  const auto values_of = [&](std::size_t i) {
    return std::span(values).subspan(i * components, components);
  };

  // Each point has one owner, which reads only the cells around those that it owns.
  const Box mine = brick().cells;
  Brick needed{header().grid, {mine.high, mine.low}};
  std::vector<std::pair<std::size_t, GridPlace>> owned;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::optional<GridPlace> place = locate(needed.grid, points[i]);
    if (!place) std::ranges::fill(values_of(i), std::numeric_limits<double>::quiet_NaN());
    if (!place || !place->is_in(mine)) continue;
    owned.emplace_back(i, *place);
    for (int axis = 0; axis < 3; ++axis) {
      needed.cells.low[axis] = std::min(needed.cells.low[axis], place->cell[axis]);
      needed.cells.high[axis] = std::max(needed.cells.high[axis], place->cell[axis] + 1);
    }
  }
  if (!owned.empty()) {
    const bool averaged = interpolate && header().fields[field].association == Association::cell;
    if (!averaged && if_loaded({field})) needed = brick();
    const auto loaded = load({field}, needed);
    const Field& stored = loaded->on_host();
    const Field on_points = averaged ? cells_to_points(needed, stored) : Field();
    for (const auto& [i, place] : owned)
      value_at(needed, averaged ? on_points : stored, place, values_of(i));
  }
  session_.ranks.reduce(values, Communicator::Reduction::sum);
  return values;
}

}  // namespace weft
