#include "api/live_builder.h"

#include <algorithm>

#include "api/live_status.h"
#include "api/renderer_state.h"
#include "comm/agreement.h"
#include "core/gpu.h"
#include "frame/artist.h"
#include "frame/device_choice.h"
#include "io/held/held_data.h"

namespace weft {
namespace {

Options heard_by(LiveBulletin& bulletin, Options options) {
  options.on_note = [&bulletin, other = options.on_note](std::string_view text) {
    bulletin.post_note(text);
    if (other) other(text);
  };
  options.on_progress = [&bulletin, other = options.on_progress](std::string_view task,
                                                                 double done) {
    bulletin.post_progress(task, done);
    if (other) other(task, done);
  };
  return options;
}

bool draws_alike(const Scene& a, const Scene& b) {
  return a.background == b.background && a.transparent == b.transparent && a.samples == b.samples &&
         a.annotations == b.annotations;
}

}  // namespace

LiveBuilder::LiveBuilder(Communicator& ranks, Options options, LiveBulletin& bulletin)
    : ranks_(options.in_background ? ranks.duplicate() : ranks.split(0)),
      bulletin_(bulletin),
      renderer_(*ranks_, heard_by(bulletin, std::move(options))),
      session_(renderer_.state_->session),
      studio_(renderer_.state_->studio) {
  last_.stage = std::make_shared<Stage>(Setting{.device = session_.device}, showcase_.layers());
  if (!session_.options.in_background) return;
  session_.is_outdated = [this] { return patience_.gives_up(); };
  thread_ = std::thread([this] { work(); });
}

LiveBuilder::~LiveBuilder() {
  orders_.close();
  if (thread_.joinable()) thread_.join();
}

void LiveBuilder::order(LiveOrders::Order order) {
  thread_.joinable() ? orders_.add(std::move(order)) : carry_out(order);
}

void LiveBuilder::work() {
  bind_thread(session_);
  while (const std::optional<LiveOrders::Order> order = orders_.take(*ranks_)) carry_out(*order);
}

void LiveBuilder::carry_out(const LiveOrders::Order& order) {
  if (const auto* revision = std::get_if<LiveOrders::Revision>(&order)) {
    attempt(*revision);
  } else {
    std::get<LiveOrders::Task>(order)(renderer_);
    studio_.put_away();
  }
  if (ranks_->is_root()) bulletin_.post_progress("", 1);
}

void LiveBuilder::attempt(const LiveOrders::Revision& revision) {
  patience_.begin(revision.scene);
  try {
    renderer_.state_->run_across_groups([&] { build(revision); });
  } catch (const Error& error) {
    if (!patience_.gave_up()) {
      last_.status.failure = error.what();
      last_.status.finished = false;
      last_.failed_revision = revision.number;
      bulletin_.post(*ranks_, last_);
    }
  }
  patience_.end();
}

void LiveBuilder::build(const LiveOrders::Revision& revision) {
  Workshop* begun = nullptr;
  in_step([&] { begun = &begin(revision); });
  Workshop& workshop = *begun;
  if (session_.device != last_.stage->device()) showcase_.clear();
  showcase_.begin(workshop);
  bool is_announced = false;
  for (const Workshop::Job& job : workshop.jobs()) {
    const bool has_work = in_any_group(workshop.has_work(job));
    if (has_work && session_.options.in_background) {
      // Layers that are built in quick succession appear together.
      if (!std::exchange(is_announced, true) || is_overdue()) publish(false);
      patience_.pause();
      patience_.work_on(workshop.plan(), job);
      preview(workshop, job);
    }
    const double loaded_before = session_.load_ms;
    const TraceSpan span("build layers");
    in_step([&] { workshop.build(job); });
    const double seconds = (span.milliseconds() - (session_.load_ms - loaded_before)) / 1000;
    showcase_.show_built(workshop, job, has_work ? std::optional(seconds) : std::nullopt);
  }
  workshop.finish();
  studio_.library().close_unused();
  publish(true);
  if (revision.next_time) read_ahead(*revision.next_time);
}

Workshop& LiveBuilder::begin(const LiveOrders::Revision& revision) {
  const Scene& scene = *revision.scene;
  Library& library = studio_.library();
  // Without layers, the scene's data is described all the same, so that some can be added.
  const bool is_bare = scene.layers && scene.layers->empty() && !scene.data.path.empty();
  const Scene described = is_bare ? Scene{scene.data, scene.time} : scene;
  spare_ = {};
  if (is_bare) {
    validate(scene);
    spare_.time = time_of(library, described, 0);
    spare_.layers = place_layers(library, described, spare_.time, Purpose::drawing);
  }
  Workshop& workshop = studio_.begin(scene, 0, Workshop::Use::live);
  setting_ = setting_of(workshop.plan(), session_.device);
  next_.scene = revision.scene;
  next_.status = {
      .revision = revision.number,
      .data = data_reports(library, scene, is_bare ? spare_ : workshop.plan(), last_.status.data),
      .times = studio_.times(described),
      .time = is_bare ? spare_.time : setting_.time};
  report_layers(scene, workshop.plan(), setting_, next_.status);
  session_.ranks.check_in();
  return workshop;
}

void LiveBuilder::preview(const Workshop& workshop, const Workshop::Job& job) {
  std::vector<PlacedLayer> layers;
  for (const std::size_t layer : job) layers.push_back(workshop.plan().layers[layer]);
  const Showcase::Place& place = showcase_.places()[job[0]];
  std::optional<Preview> stand_in;
  std::vector<BuiltLayer> sketch;
  try {
    ranks_->together([&] {
      in_all_groups(session_, [&] {
        stand_in = previews_.of(layers, setting_.time, {!place.built.empty(), place.seconds});
      });
      // Groups time their work apart, and must show the same.
      const int kind = stand_in ? static_cast<int>(stand_in->completeness) : -1;
      if (session_.world && !is_same_on_all(*ranks_, kind)) stand_in.reset();
      if (stand_in) in_group(session_, [&] { sketch = workshop.sketch(job, stand_in->layers); });
    });
  } catch (const Error&) {
    // A part of the data may lack what the whole has. If that lacks it too, it will say so.
    if (patience_.gave_up()) throw;
    return;
  }
  if (!stand_in) return;
  showcase_.show_sketch(job, sketch, stand_in->completeness);
  publish(false);
  patience_.pause_after_preview();
}

void LiveBuilder::read_ahead(double time) {
  try {
    ranks_->together([&] { in_group(session_, [&] { studio_.library().read_ahead(time); }); });
  } catch (const Error&) {
    return;  // It is met again if that time is shown.
  }
}

void LiveBuilder::in_step(const std::function<void()>& work) {
  try {
    in_all_groups(session_, work);
  } catch (const Error&) {
    // Some groups may have kept what they built, and would show it sooner than the others.
    if (session_.world) studio_.forget_unfinished();
    throw;
  }
}

bool LiveBuilder::in_any_group(bool condition) {
  return session_.world ? ranks_->reduce(condition, Communicator::Reduction::max) > 0 : condition;
}

bool LiveBuilder::is_overdue() {
  return ranks_->reduce(since(published_), Communicator::Reduction::max) >=
         session_.options.patience;
}

void LiveBuilder::publish(bool finished) {
  std::vector<BuiltLayer> layers = showcase_.layers();
  const Stage& stage = *last_.stage;
  // Until something new shows, the time and the bounds stay those of what does.
  const bool is_new = in_any_group(
      layers != stage.layers() || stage.device() != setting_.device || last_.status.revision == 0 ||
      (finished && (!stage_is_finished_ || stage.time() != setting_.time ||
                    next_.status.bounds != last_.status.bounds)));
  next_.stage = is_new ? std::make_shared<Stage>(setting_, std::move(layers)) : last_.stage;
  next_.status.version =
      last_.status.version + (is_new || !draws_alike(*next_.scene, *last_.scene));
  next_.status.finished = finished;
  next_.status.samples = samples_of(*next_.stage, *next_.scene);
  for (std::size_t layer = 0; layer < showcase_.places().size(); ++layer) {
    next_.status.reports[layer].chosen = showcase_.places()[layer].chosen;
    LayerReport& report = next_.status.reports[layer];
    report.completeness = showcase_.places()[layer].completeness;
    if (const auto& held = session_.options.held)
      report.completeness = std::min(report.completeness,
                                     held->completeness(next_.status.data[report.data].spec.path));
  }
  if (session_.device == Device::cuda) gpu::finish();
  bulletin_.post(*ranks_, next_);
  last_ = next_;
  if (is_new) stage_is_finished_ = finished;
  published_ = LivePatience::Clock::now();
}

}  // namespace weft
