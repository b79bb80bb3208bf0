// Runge-Kutta steps as a state machine. Each turn, every lane looks at one cell: it either finds
// its point there and goes on to its next stage, or moves to a neighbour. So no lane waits for
// another's search, and a particle can stop at any stage for another rank to go on with it.

#include "core/kernel.h"
#include "flow/search.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

using flow::Fate;

/// Named for what they need next. `at_result` is also the first stage of the following step.
enum Stage : std::int32_t { at_start, resting, first_middle, second_middle, at_end, at_result };

constexpr float largest_float = 3.4e38F;

WEFT_KERNEL Int fate_of(Fate fate) { return splat(static_cast<std::int32_t>(fate)); }

/// The first of an item's elements, and how many it has.
struct Batch {
  std::int64_t first;
  int count;

  WEFT_KERNEL Batch(std::int64_t item, std::int64_t total)
      : first(item * lanes), count(static_cast<int>(min<std::int64_t>(total - first, lanes))) {}
  [[nodiscard]] WEFT_KERNEL Mask used() const { return lane_index() < count; }
  /// Spare lanes repeat the last.
  [[nodiscard]] WEFT_KERNEL std::int64_t operator[](int i) const {
    return first + min(i, count - 1);
  }
};

struct Particles {
  Float3 position, velocity, sum;
  Float time, step, id;
  Search search;
  Int steps, fate, stage, halvings;

  WEFT_KERNEL Particles(const flow::Particle* all, const Batch& batch) {
    const auto quad = [&](int number) WEFT_LAMBDA {
      return fetch_quads([&](int i) WEFT_LAMBDA {
        return reinterpret_cast<const char*>(all + batch[i]) + 16 * std::int64_t{number};
      });
    };
    const Quad a = quad(0), b = quad(1), c = quad(2), d = quad(3);
    position = a.xyz, time = a.w;
    velocity = b.xyz, step = b.w;
    sum = c.xyz, id = c.w;
    const Int bytes = bit_cast<Int>(d.w);
    search = {bit_cast<Int>(d.xyz.x), bit_cast<Int>(d.xyz.y), bytes >> 24 & 255};
    steps = bit_cast<Int>(d.xyz.z);
    fate = bytes & 255, stage = bytes >> 8 & 255, halvings = bytes >> 16 & 255;
  }

  WEFT_KERNEL void save(flow::Particle* all, const Batch& batch) const {
    const auto quad = [&](int number, const Quad& words) WEFT_LAMBDA {
      store_quads(
          [&](int i) WEFT_LAMBDA {
            return reinterpret_cast<char*>(all + batch.first + i) + 16 * std::int64_t{number};
          },
          words, batch.used());
    };
    quad(0, {position, time});
    quad(1, {velocity, step});
    quad(2, {sum, id});
    quad(3, {{bit_cast<Float>(search.element), bit_cast<Float>(search.came_from),
              bit_cast<Float>(steps)},
             bit_cast<Float>(fate | stage << 8 | halvings << 16 | search.hops << 24)});
  }
};

/// The time at which a step from now ends. Steps are differences of such times, so rounding does
/// not add up.
WEFT_KERNEL Float end_of_step(const Particles& p, const flow::Stepping& stepping) {
  const Float fraction = bit_cast<Float>((127 - p.halvings) << 23);
  const Float whole = stepping.step > 0 ? splat(stepping.step) : p.step;
  const Float length = min(whole, stepping.until - p.time) * fraction;
  Float end = p.time + max(length, max(p.time, splat(stepping.until * 0x1p-10F)) * 0x1p-22F);
  if (stepping.step > 0)
    end = p.halvings == 0 ? floor(p.time / stepping.step + 1.25F) * stepping.step : end;
  return fma(length, splat(0.01F), end) < stepping.until ? end : splat(stepping.until);
}

struct Sample {
  Float3 velocity;
  Float rate;  ///< The inverse of the time in which the flow crosses the cell, or turns within it.
};

template <class Cell>
WEFT_KERNEL Sample sample(const Cell& cell, const Interpolant& field, const Matrix& to_frame,
                          bool with_rate) {
  const Jet jet = field.at(cell.shape, cell.at);
  Sample result{field.one + jet.value, Float{}};
  if (!with_rate) return result;
  const auto rate = [&](const Float3& v)
                        WEFT_LAMBDA { return largest(cell.in_cells(to_frame * v)); };
  result.rate =
      max(max(rate(result.velocity), rate(jet.by_s)), max(rate(jet.by_t), rate(jet.by_u)));
  return result;
}

template <class Cell, class Space>
WEFT_KERNEL void advect(const flow::AdvectJob<Space>& job, std::int64_t item) {
  const flow::Stepping& stepping = job.stepping;
  const Matrix to_frame{splat(job.to_frame.x), splat(job.to_frame.y), splat(job.to_frame.z)};
  const Batch batch(item, job.count);
  Particles p(job.particles, batch);
  Int recorded{};
  // Two stages of a step lie so close to the one before that they mostly keep its cell.
  Interpolant velocities{};
  Int cell_in_hand = splat(-1);

  for (;;) {
    const Mask moving = batch.used() & (p.fate == fate_of(Fate::moving));
    const Mask starts = moving & (p.stage == +resting) & (p.time < stepping.until) &
                        (p.steps < stepping.most_steps) & (recorded < job.trails.room);
    const Float3 slope = to_frame * p.velocity;
    if (any(starts)) {
      p.step = starts ? end_of_step(p, stepping) : p.step;
      p.sum = pick(starts, add_scaled(p.sum, slope, (p.step - p.time) * (1.F / 6)), p.sum);
      p.stage = starts ? splat(+first_middle) : p.stage;
    }
    const Mask active = moving & (p.stage != +resting);
    if (!any(active)) break;

    const Float length = p.step - p.time;
    const Mask first = p.stage == +at_start, last = p.stage == +at_result;
    const Float ahead = first ? Float{} : p.stage < +at_end ? length * 0.5F : length;
    const Float3 point = pick(last, p.position + p.sum,
                              pick(first, p.position, add_scaled(p.position, slope, ahead)));
    const Float weight = later_weight(job.velocities, p.time + ahead);
    const Cell cell(job.space, point, p.search.element, weight, active);
    const Outcome outcome = cell.look(p.search, active);

    const bool with_rate = stepping.step == 0 && any(outcome.found & (first | last));
    if (any(outcome.found & (cell.number != cell_in_hand))) {
      velocities = cell.interpolant(job.velocities.first, 3);
      cell_in_hand = cell.number;
    }
    Sample here = sample(cell, velocities, to_frame, with_rate);
    if (job.velocities.later) {
      const Sample later =
          sample(cell, cell.interpolant(job.velocities.later, 3), to_frame, with_rate);
      here = {mix(here.velocity, later.velocity, weight), max(here.rate, later.rate)};
    }
    const Float size = abs(here.velocity.x) + abs(here.velocity.y) + abs(here.velocity.z);
    const Mask found = outcome.found & (size < largest_float);
    const Mask within_step = found & !(first | last), between_steps = found & (first | last);
    const Mask stepped = found & last;

    const Float share = p.stage == +at_end ? splat(1.F / 6) : splat(1.F / 3);
    p.sum = pick(within_step, add_scaled(p.sum, to_frame * here.velocity, length * share), p.sum);
    p.sum = pick(stepped, p.sum - (point - p.position), p.sum);
    p.position = pick(stepped, point, p.position);
    p.time = stepped ? p.step : p.time;
    p.steps = stepped ? p.steps + 1 : p.steps;
    p.velocity = pick(found, here.velocity, p.velocity);
    p.stage = between_steps ? splat(+resting) : within_step ? p.stage + 1 : p.stage;
    if (with_rate) p.step = between_steps ? stepping.cell_share / here.rate : p.step;

    const Mask is_new = stepped | (found & first & (p.halvings == 0));
    if (job.trails.vertices && any(is_new)) {
      const auto vertex = [&](int i) WEFT_LAMBDA {
        return job.trails.vertices + (batch.first + i) * job.trails.room + lane(recorded, i);
      };
      store_quads([&](int i) WEFT_LAMBDA { return &vertex(i)->position; }, {p.position, p.time},
                  is_new);
      store_quads([&](int i) WEFT_LAMBDA { return &vertex(i)->velocity; },
                  {p.velocity, bit_cast<Float>(p.search.element)}, is_new);
      recorded = is_new ? recorded + 1 : recorded;
    }
    p.halvings = stepped & (p.halvings > 0) ? p.halvings - 1 : p.halvings;

    const Mask fails = outcome.outside | (outcome.found & !found);
    if (any(fails | outcome.elsewhere)) {
      const Mask ends = fails & (first | (p.halvings >= stepping.most_halvings));
      p.fate = ends ? fate_of(Fate::ended) : outcome.elsewhere ? fate_of(Fate::leaving) : p.fate;
      p.halvings = fails ? p.halvings + 1 : p.halvings;
      p.stage = fails ? splat(+at_start) : p.stage;
      p.sum = pick(fails, Float3{}, p.sum);
    }
  }
  p.save(job.particles, batch);
  if (job.trails.counts) store_first(job.trails.counts + batch.first, recorded, batch.count);
}

template <class Cell, class Space>
WEFT_KERNEL void sample_vertices(const flow::SampleJob<Space>& job, std::int64_t item) {
  const Batch batch(item, job.count);
  const Quad place =
      fetch_quads([&](int i) WEFT_LAMBDA { return &job.vertices[batch[i]].position; });
  const Quad motion =
      fetch_quads([&](int i) WEFT_LAMBDA { return &job.vertices[batch[i]].velocity; });
  const Float weight = later_weight(job.values, place.w);
  const Cell cell(job.space, place.xyz, bit_cast<Int>(motion.w), weight, batch.used());
  const auto value_of = [&](const float* values) WEFT_LAMBDA {
    const Interpolant field = cell.interpolant(values, job.values.stride);
    return field.one + field.at(cell.shape, cell.at).value;
  };
  Float3 value = value_of(job.values.first);
  if (job.values.later) value = mix(value, value_of(job.values.later), weight);
  for (int i = 0; i < batch.count; ++i)
    for (int component = 0; component < job.components; ++component)
      job.samples[(batch.first + i) * job.values.stride + component] = lane(value[component], i);
}

WEFT_KERNEL void measure_misses(const flow::MissJob& job, std::int64_t item) {
  const Batch batch(item, job.count);
  const Quad candidate = fetch_quads([&](int i) WEFT_LAMBDA { return job.candidates + batch[i]; });
  const MeshCell cell(job.space, candidate.xyz, bit_cast<Int>(candidate.w), Float{}, batch.used());
  store_first(job.misses + batch.first, cell.miss(), batch.count);
}

}  // namespace

template <>
WEFT_KERNEL void run(const flow::AdvectJob<flow::GridSpace>& job, std::int64_t item) {
  advect<GridCell>(job, item);
}
WEFT_EXPORT_JOB(flow::AdvectJob<flow::GridSpace>);

template <>
WEFT_KERNEL void run(const flow::AdvectJob<flow::CellSpace>& job, std::int64_t item) {
  advect<MeshCell>(job, item);
}
WEFT_EXPORT_JOB(flow::AdvectJob<flow::CellSpace>);

template <>
WEFT_KERNEL void run(const flow::SampleJob<flow::GridSpace>& job, std::int64_t item) {
  sample_vertices<GridCell>(job, item);
}
WEFT_EXPORT_JOB(flow::SampleJob<flow::GridSpace>);

template <>
WEFT_KERNEL void run(const flow::SampleJob<flow::CellSpace>& job, std::int64_t item) {
  sample_vertices<MeshCell>(job, item);
}
WEFT_EXPORT_JOB(flow::SampleJob<flow::CellSpace>);

template <>
WEFT_KERNEL void run(const flow::MissJob& job, std::int64_t item) {
  measure_misses(job, item);
}
WEFT_EXPORT_JOB(flow::MissJob);

}  // namespace weft::WEFT_TARGET
