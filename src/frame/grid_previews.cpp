#include "frame/grid_previews.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace weft {
namespace {

// Files are read by whole planes, so fewer are taken along z.
constexpr Index3 least_strides{4, 4, 8};
constexpr Index3 most_points{160, 160, 96};
constexpr std::int64_t least_points = 5;

VolumeHeader coarse_header(VolumeHeader header) {
  Grid& grid = header.grid;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t fine = grid.points[axis];
    if (fine <= least_points) continue;
    grid.points[axis] =
        std::clamp((fine - 1) / least_strides[axis] + 1, least_points, most_points[axis]);
    const double stride =
        static_cast<double>(fine - 1) / static_cast<double>(grid.points[axis] - 1);
    grid.to_world.axes[axis] = grid.to_world.axes[axis] * stride;
  }
  return header;
}

Box elements_of(const Grid& grid, Association association) {
  return association == Association::point ? grid.point_box() : grid.cell_box();
}

/// For each of `few` points or cells along an axis, the nearest of `many`.
std::vector<std::int64_t> nearest(std::int64_t few, std::int64_t many, Association association) {
  std::vector<std::int64_t> indices;
  for (std::int64_t i = 0; i < few; ++i)
    indices.push_back(association == Association::cell || few == 1
                          ? (2 * i + 1) * many / (2 * few)
                          : (2 * i * (many - 1) + few - 1) / (2 * (few - 1)));
  return indices;
}

std::shared_ptr<GridData> at_step_of(const GridData& model, Session& session,
                                     std::unique_ptr<VolumeSource> source) {
  auto data = std::make_shared<GridData>(session, model.path(), std::move(source));
  if (const auto& times = model.header().times; !times.empty())
    data->go_to(times[model.step()], false);
  return data;
}

class FirstPlanes final : public VolumeSource {
 public:
  FirstPlanes(std::shared_ptr<GridData> whole, std::int64_t planes)
      : whole_(std::move(whole)), header_(whole_->header()) {
    header_.grid.points.z = planes;
  }

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }
  void read(std::size_t field, std::size_t, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    whole_->read_box(field, box, out, progress);
  }

 private:
  std::shared_ptr<GridData> whole_;
  VolumeHeader header_;
};

}  // namespace

class CoarseGrid::Source final : public VolumeSource {
 public:
  explicit Source(VolumeHeader header) : header_(std::move(header)) {}

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }
  void read(std::size_t field, std::size_t, const Box& box, std::span<std::byte> out,
            const Progress&) override {
    const Field& all = fields.at(field);
    const Box whole = elements_of(header_.grid, all.info.association);
    const std::size_t element = all.info.bytes_per_element();
    for (Index3 at = box.low; at.z < box.high.z; ++at.z)
      for (at.y = box.low.y; at.y < box.high.y; ++at.y)
        std::memcpy(&out[box.offset(at) * element], &all.values[whole.offset(at) * element],
                    box.size().x * element);
  }

  std::map<std::size_t, Field> fields;

 private:
  VolumeHeader header_;
};

CoarseGrid::CoarseGrid(Session& session, const std::shared_ptr<GridData>& fine)
    : session_(session),
      fine_(fine),
      step_(fine->step()),
      source_(new Source(coarse_header(fine->header()))),
      coarse_(at_step_of(*fine, session, std::unique_ptr<Source>(source_))) {}

bool CoarseGrid::serves(const std::shared_ptr<GridData>& fine) const {
  return fine_.lock() == fine;
}

bool CoarseGrid::is_outdated() const { return fine_.expired() || fine_.lock()->step() != step_; }

std::shared_ptr<GridData> CoarseGrid::with(std::span<const FieldChoice> fields) {
  const std::shared_ptr<GridData> fine = fine_.lock();
  const bool skips_planes = fine->header().has_separate_planes &&
                            fine->header().grid.points.z >= 6 * coarse_->header().grid.points.z;
  for (const FieldChoice& choice : fields) {
    if (source_->fields.contains(choice.field)) continue;
    const std::shared_ptr<LoadedField> loaded = fine->if_loaded({choice.field});
    if (session_.ranks.reduce(loaded || skips_planes, Communicator::Reduction::min) == 0)
      return nullptr;
    source_->fields.emplace(choice.field, sample(choice.field, loaded.get()));
  }
  // Colours and defaults then stay as they are when the fine grid takes over.
  coarse_->take_summaries(*fine);
  return coarse_;
}

Field CoarseGrid::sample(std::size_t field, const LoadedField* loaded) const {
  GridData& fine = *fine_.lock();
  const FieldInfo& info = fine.header().fields[field];
  const Association association = info.association;
  const Box all = elements_of(coarse_->header().grid, association);
  const Box mine = fine.brick().owned(association);
  std::array<std::vector<std::int64_t>, 3> from;
  Box taken;
  for (int axis = 0; axis < 3; ++axis) {
    from[axis] = nearest(all.high[axis], elements_of(fine.header().grid, association).high[axis],
                         association);
    taken.low[axis] = std::ranges::lower_bound(from[axis], mine.low[axis]) - from[axis].begin();
    taken.high[axis] = std::ranges::lower_bound(from[axis], mine.high[axis]) - from[axis].begin();
  }

  // Each value has one owner, so a sum gives all ranks all of them.
  std::vector<double> sums(all.count() * info.components);
  Field plane{info};
  for (std::int64_t z = taken.low.z; !taken.empty() && z < taken.high.z; ++z) {
    Box stored = fine.brick().stored(association);
    if (!loaded) {
      const Loading loading(session_);
      stored = {{mine.low.x, mine.low.y, from[2][z]}, {mine.high.x, mine.high.y, from[2][z] + 1}};
      plane.values.ensure(Device::scalar, stored.count() * info.bytes_per_element());
      fine.read_box(field, stored, plane.values.span(), [&](double) {
        session_.report("skimming " + fine.path(),
                        static_cast<double>(z - taken.low.z) / static_cast<double>(taken.size().z));
      });
    }
    with_type(info.type, [&]<class T>(T) {
      const T* values = (loaded ? loaded->on_host() : plane).as<T>();
      for (std::int64_t y = taken.low.y; y < taken.high.y; ++y)
        for (std::int64_t x = taken.low.x; x < taken.high.x; ++x)
          std::copy_n(
              values + stored.offset({from[0][x], from[1][y], from[2][z]}) * info.components,
              info.components, &sums[all.offset({x, y, z}) * info.components]);
    });
  }
  Field coarse{info, Buffer<std::byte>(all.count() * info.bytes_per_element())};
  session_.ranks.reduce(sums, Communicator::Reduction::sum);
  with_type(info.type, [&]<class T>(T) {
    // The greatest 64-bit integers round up to doubles that are out of their range.
    const double most = std::is_integral_v<T> && sizeof(T) == 8
                            ? std::nextafter(static_cast<double>(std::numeric_limits<T>::max()), 0)
                            : infinity;
    std::ranges::transform(sums, coarse.as<T>(),
                           [&](double value) { return static_cast<T>(std::min(value, most)); });
  });
  return coarse;
}

std::shared_ptr<GridData> first_planes(Session& session, const std::shared_ptr<GridData>& whole,
                                       int one_in) {
  const std::int64_t planes = whole->header().grid.points.z / one_in;
  if (planes < 2) return nullptr;
  return at_step_of(*whole, session, std::make_unique<FirstPlanes>(whole, planes));
}

}  // namespace weft
