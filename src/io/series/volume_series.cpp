#include <algorithm>

#include "core/error.h"
#include "io/series/series.h"

namespace weft {
namespace {

constexpr std::size_t most_samples = 5;

using Volume = std::unique_ptr<VolumeSource>;

/// Null unless the step is a volume on `grid`.
Volume open_on(const Grid& grid, const DataSpec& spec, const std::vector<ListedFile>& step) {
  Source source = open_step(spec, step);
  Volume* volume = std::get_if<Volume>(&source);
  if (!volume) return nullptr;
  const Grid& own = (*volume)->header().grid;
  return own.points == grid.points && own.to_world == grid.to_world ? std::move(*volume) : nullptr;
}

auto find_like(const std::vector<FieldInfo>& fields, const FieldInfo& info) {
  return std::ranges::find_if(fields, [&](const FieldInfo& other) {
    return other.name == info.name && other.association == info.association;
  });
}

class VolumeSeries final : public VolumeSource {
 public:
  VolumeSeries(DataSpec spec, Timeline timeline, VolumeHeader header, Volume first)
      : spec_(std::move(spec)),
        timeline_(std::move(timeline)),
        header_(std::move(header)),
        open_(std::move(first)) {}

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }

  void read(std::size_t field, std::size_t time, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    const std::string& path = timeline_.steps[time][0].path;
    if (time != open_time_) {
      Volume next = open_on(header_.grid, spec_, timeline_.steps[time]);
      if (!next) fail("{} has another grid than the first file of {}", path, spec_.path);
      open_ = std::move(next), open_time_ = time;
    }
    const FieldInfo& info = header_.fields[field];
    const std::vector<FieldInfo>& fields = open_->header().fields;
    const auto own = find_like(fields, info);
    // All bits set is a NaN of either width.
    if (own == fields.end() && info.type >= ValueType::float32)
      return void(std::ranges::fill(out, std::byte{0xFF}));
    if (own == fields.end() || own->type != info.type || own->components != info.components ||
        own->slope != info.slope || own->intercept != info.intercept)
      fail("{} does not store '{}' as the other files of {} do", path, info.name, spec_.path);
    open_->read(own - fields.begin(), 0, box, out, progress);
  }

 private:
  DataSpec spec_;
  Timeline timeline_;
  VolumeHeader header_;
  Volume open_;
  std::size_t open_time_ = 0;
};

}  // namespace

Volume volume_series(const DataSpec& spec, Timeline timeline, Volume first) {
  VolumeHeader header = first->header();
  header.format += " series";
  header.times = timeline.times;
  const std::size_t last = timeline.steps.size() - 1, samples = std::min(last, most_samples);
  for (std::size_t sample = 1; sample <= samples; ++sample) {
    Volume other;
    try {
      other = open_on(header.grid, spec, timeline.steps[last * sample / samples]);
    } catch (const Error&) {
      continue;  // a solver may still be writing it, and reading that step will say so
    }
    if (!other) return nullptr;
    for (const FieldInfo& info : other->header().fields)
      if (find_like(header.fields, info) == header.fields.end()) header.fields.push_back(info);
  }
  return std::make_unique<VolumeSeries>(spec, std::move(timeline), std::move(header),
                                        std::move(first));
}

}  // namespace weft
