#include "frame/flow_lines.h"

#include <algorithm>

#include "core/error.h"
#include "flow/polylines.h"
#include "frame/flow_data.h"
#include "frame/layer_geometry.h"
#include "io/mesh/write_geometry.h"

namespace weft {
namespace {

constexpr int usual_seed_count = 100;
constexpr double most_steps_a_line = 1e6;
// Of all a layer's lines together.
constexpr double most_line_steps = 1e8, most_tube_steps = 1e7;

/// A stretch of the data's time, from a step on.
struct Course {
  std::size_t first_step;
  double duration;
  bool backward;
};

class LineMaker {
 public:
  LineMaker(const Session& session, PlacedLayer& placed, std::span<const FieldChoice> carried)
      : session_(session),
        layer_(placed.layer),
        fields_{shown_field(placed).field},
        data_(session, placed.data) {
    using Source = flow::Column::Source;
    for (const FieldChoice& choice : carried) {
      const FieldInfo& info = placed.data.fields()[choice.field];
      const bool is_velocity = choice.field == fields_[0];
      columns_.push_back(
          {is_velocity ? Source::velocity : Source::carried, info.name, info.components});
      if (!is_velocity) fields_.push_back(choice.field);
    }
    choose_defaults(length(placed.data.bounds().extent()));
    seeds_ = data_.points_of(layer_.seeds);
  }

  [[nodiscard]] Mesh make(LineForm form) {
    const bool as_tubes = form != LineForm::polylines && layer_.radius.value_or(0) > 0;
    const bool both_ways = layer_.direction == FlowDirection::both;
    const double lines =
        static_cast<double>(std::max<std::size_t>(seeds_.size(), 1)) * (both_ways ? 2 : 1);
    stepping_.step = static_cast<float>(layer_.step.value_or(0));
    stepping_.most_steps = static_cast<std::int32_t>(
        std::min(most_steps_a_line, (as_tubes ? most_tube_steps : most_line_steps) / lines));
    if (form != LineForm::drawn)
      columns_.push_back({flow::Column::Source::time, "IntegrationTime", 1});

    flow::Traces traces;
    if (layer_.direction != FlowDirection::backward) traces.forward = trace(course(false));
    if (layer_.direction != FlowDirection::forward) traces.backward = trace(course(true));
    const TraceSpan span("join lines");
    flow::Polylines joined = flow::join_lines(*domain_, seeds_, std::move(traces), both_ways,
                                              columns_, form == LineForm::polylines);
    if (as_tubes) return flow::tubes_around(joined, *layer_.radius);
    if (form == LineForm::polylines) joined.mesh.fields.push_back(seed_numbers(joined));
    return std::move(joined.mesh);
  }

 private:
  [[nodiscard]] bool is_unsteady() const {
    return layer_.type == LayerType::pathlines && data_.times().size() > 1;
  }

  void choose_defaults(double data_size) {
    const auto survey = [&]() -> const flow::Survey& { return data_.survey(fields_[0]); };
    const bool has_seeds = layer_.seeds.shape != Seeds::Shape::automatic;
    layer_.seeds = data_.settled(layer_.seeds, fields_[0], usual_seed_count);
    if (!layer_.direction)
      layer_.direction = has_seeds || is_unsteady() ? FlowDirection::forward : survey().direction();
    if (!layer_.duration) {
      const double duration =
          is_unsteady() ? data_.times().back() - data_.times().front()
                        : (has_seeds ? 2 * data_size : survey().size()) / survey().speed();
      layer_.duration = duration > 0 ? duration : 1;
    }
    if (layer_.tubes && !layer_.radius) layer_.radius = survey().size() / 600;
  }

  /// Pathlines start at the present, unless they would have nowhere to go, or grow in a film.
  [[nodiscard]] Course course(bool backward) const {
    const std::size_t now = data_.present_step();
    if (!is_unsteady()) return {now, *layer_.duration, backward};
    const std::vector<double>& times = data_.times();
    const std::size_t start = backward ? times.size() - 1 : 0, end = times.size() - 1 - start;
    const bool from_start = layer_.direction != FlowDirection::both &&
                            (now == end || (data_.is_in_film() && !backward));
    const std::size_t first = from_start ? start : now, last = from_start ? now : end;
    return {first, std::min(*layer_.duration, std::abs(times[last] - times[first])), backward};
  }

  [[nodiscard]] std::vector<flow::Stretches> trace(const Course& course) {
    const TraceSpan span("trace lines");
    if (course.duration > std::numeric_limits<float>::max())
      fail("a duration of {:.6g} is too long\n  The limit is 3e38.", course.duration);
    if (layer_.step && course.duration / *layer_.step > stepping_.most_steps)
      fail(
          "a duration of {:.6g} takes {:.6g} steps of {:.6g}, and the limit for {} seeds is {}\n"
          "  Use a longer step, a shorter duration or fewer seeds.",
          course.duration, course.duration / *layer_.step, *layer_.step, seeds_.size(),
          stepping_.most_steps);
    std::size_t step = course.first_step;
    std::vector<flow::Snapshot> now = data_.at(step, fields_);
    domain_ = now[0].domain;
    const double release = now[0].time;
    flow::Tracer tracer(*domain_, seeds_, stepping_);
    for (bool goes_on = true; goes_on;) {
      std::vector<flow::Flow> flows;
      flows.reserve(now.size());
      for (flow::Snapshot& field : now)
        flows.push_back({std::move(field), std::nullopt, release, course.backward});
      double until = course.duration;
      if (is_unsteady() && until > 0) {
        now = data_.at(course.backward ? --step : ++step, fields_);
        for (std::size_t i = 0; i < now.size(); ++i) flows[i].next = now[i];
        until = std::min(until, std::abs(now[0].time - release));
      }
      goes_on = tracer.run(flows[0], std::span(flows).subspan(1), static_cast<float>(until),
                           [&](double time) {
                             session_.report("tracing lines", time / course.duration);
                           }) &&
                until < course.duration;
    }
    const double cut = session_.ranks.reduce(static_cast<double>(tracer.cut_short()),
                                             Communicator::Reduction::sum);
    if (cut > 0)
      session_.note(
          fmt::format("{} lines end early, at the limit of {} steps", cut, stepping_.most_steps));
    return tracer.take();
  }

  [[nodiscard]] static Field seed_numbers(const flow::Polylines& lines) {
    Field numbers{{polyline_field, Association::cell, 1, ValueType::int32},
                  Buffer<std::byte>(lines.mesh.line_count() * sizeof(std::int32_t))};
    std::int32_t* next = numbers.as<std::int32_t>();
    for (std::size_t line = 0; line + 1 < lines.starts.size(); ++line)
      next = std::fill_n(next, lines.starts[line + 1] - lines.starts[line] - 1,
                         lines.first_seed + line);
    return numbers;
  }

  const Session& session_;
  Layer& layer_;
  std::vector<std::size_t> fields_;  // the velocity, then the others that are carried
  FlowData data_;
  std::vector<flow::Column> columns_;
  std::vector<Vec3> seeds_;
  flow::Stepping stepping_{.cell_share = 0.125};
  std::shared_ptr<const flow::Domain> domain_;
};

}  // namespace

Mesh flow_lines(const Session& session, PlacedLayer& placed, std::span<const FieldChoice> carried,
                LineForm form) {
  Mesh mesh = LineMaker(session, placed, carried).make(form);
  if (form == LineForm::drawn) mesh.move_to(session.device);
  return mesh;
}

double telling_speed(const Session& session, const PlacedLayer& placed, std::size_t field) {
  FlowData data(session, placed.data);
  if (field != shown_field(placed).field || data.times().size() > 1) return infinity;
  return 3 * data.survey(field).speed();
}

}  // namespace weft
