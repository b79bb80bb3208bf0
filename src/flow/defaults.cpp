#include "flow/defaults.h"

#include <algorithm>
#include <numbers>

#include "flow/seeds.h"
#include "flow/tracer.h"

namespace weft::flow {
namespace {

constexpr std::size_t sample_count = 8192;

int largest_axis(const Vec3& v) {
  const Vec3 size{std::abs(v.x), std::abs(v.y), std::abs(v.z)};
  return size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
}

/// Zero outside the domain, and the same on all ranks.
std::vector<double> velocities_at(const Snapshot& velocity, std::span<const Vec3> points) {
  const Domain& domain = *velocity.domain;
  Tracer tracer(domain, points, {});
  tracer.run({velocity}, {}, 0, [](double) {});
  std::vector<double> values(3 * points.size());
  for (const Stretches& stretches : tracer.take())
    for (const Stretch& stretch : stretches.list)
      for (int axis = 0; axis < 3; ++axis)
        values[3 * std::size_t{stretch.seed} + axis] =
            stretches.vertices[stretch.offset].velocity[axis];
  domain.ranks().reduce(values, Communicator::Reduction::sum);
  return values;
}

}  // namespace

Survey::Survey(const Snapshot& velocity, const Setting& setting) : setting_(setting) {
  std::vector<Vec3> places(sample_count), points(sample_count);
  for (std::size_t i = 0; i < sample_count; ++i) {
    places[i] = scattered(i) * 2.0 - Vec3{1, 1, 1};
    if (setting.thin_axis) places[i][*setting.thin_axis] = 0;
    points[i] = setting.box.point(places[i]);
  }
  const std::vector<double> values = velocities_at(velocity, points);
  double speeds = 0, squares = 0;
  for (std::size_t i = 0; i < sample_count; ++i) {
    const Vec3 v{values[3 * i], values[3 * i + 1], values[3 * i + 2]};
    if (v == Vec3{}) continue;
    samples_.push_back({places[i], v});
    drift_ = drift_ + v;
    speeds += length(v);
    squares += dot(v, v);
  }
  if (!samples_.empty()) {
    drift_ = drift_ / speeds;
    speed_ = squares / speeds;
    fullness_ = speeds / speed_ / sample_count;
  }
  if (length(drift_) < 0.5) setting_.body.reset();
}

double Survey::size() const {
  return setting_.body ? 2.5 * length(setting_.body->extent())
                       : 2 * length(setting_.box.vector({1, 1, 1}));
}

FlowDirection Survey::direction() const {
  return setting_.body ? FlowDirection::forward : FlowDirection::both;
}

Seeds Survey::seeds(int count) const {
  const bool is_sparse = !samples_.empty() && fullness_ < 0.2;
  Seeds seeds = setting_.body ? upstream() : is_sparse ? in_motion(count) : across();
  if (seeds.shape != Seeds::Shape::points) seeds.count = count;
  return seeds;
}

Seeds Survey::upstream() const {
  const Vec3 extent = setting_.body->extent();
  const int along = largest_axis(drift_);
  const Vec3 center =
      setting_.body->center() - drift_ * (0.75 * extent[along] / std::abs(drift_[along]));
  Vec3 u{}, v{};
  // A narrow sheet of lines leaves the body in sight.
  const auto [narrow, tall] = std::minmax({(along + 1) % 3, (along + 2) % 3},
                                          [&](int a, int b) { return extent[a] < extent[b]; });
  u[narrow] = 0.15 * extent[narrow];
  v[tall] = 0.5 * extent[tall];
  return {
      .shape = Seeds::Shape::plane, .center = to_array(center), .u = to_array(u), .v = to_array(v)};
}

/// No simple shape fits a vessel or a jet.
Seeds Survey::in_motion(int count) const {
  std::vector<std::pair<double, Triple>> ranked;
  for (const Sample& sample : samples_)
    ranked.emplace_back(std::fmod(std::numbers::phi * static_cast<double>(ranked.size() + 1), 1) /
                            dot(sample.velocity, sample.velocity),
                        to_array(setting_.box.point(sample.at)));
  std::ranges::sort(ranked);
  Seeds seeds{.shape = Seeds::Shape::points};
  for (std::size_t i = 0; i < std::min<std::size_t>(count, ranked.size()); ++i)
    seeds.points.push_back(ranked[i].second);
  return seeds;
}

Seeds Survey::across() const {
  const Affine& box = setting_.box;
  Vec3 middle{}, spread{0.55, 0.55, 0.55};
  if (!samples_.empty() && !setting_.thin_axis) {
    Vec3 squares{};
    double total = 0;
    for (const auto& [at, velocity] : samples_) {
      const double weight = length(velocity);
      middle = middle + at * weight;
      squares = squares + Vec3{at.x * at.x, at.y * at.y, at.z * at.z} * weight;
      total += weight;
    }
    middle = middle / total;
    for (int axis = 0; axis < 3; ++axis)
      spread[axis] = std::sqrt(std::max(squares[axis] / total - middle[axis] * middle[axis], 0.0));
  }
  // The plane that most of the flow passes.
  Vec3 passing{};
  for (const Sample& sample : samples_)
    for (int axis = 0; axis < 3 && !setting_.thin_axis; ++axis)
      passing[axis] += std::abs(dot(sample.velocity, normalized(box.axes[axis])));
  const int normal = setting_.thin_axis.value_or(largest_axis(passing));
  const auto half = [&](int axis) {
    return to_array(box.axes[axis] * std::min(1.75 * spread[axis], 1 - std::abs(middle[axis])));
  };
  return {.shape = Seeds::Shape::plane,
          .center = to_array(box.point(middle)),
          .u = half((normal + 1) % 3),
          .v = half((normal + 2) % 3)};
}

}  // namespace weft::flow
