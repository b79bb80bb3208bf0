#include <algorithm>
#include <numeric>

#include "api/renderer_state.h"
#include "api/tasks.h"
#include "core/error.h"
#include "core/gpu_share.h"
#include "core/parallel.h"
#include "frame/auto_decomposition.h"

namespace weft {
namespace {

constexpr double degrees_per_frame = 7;

/// Milliseconds from when all ranks start `work` until all have finished it.
double timed(Session& session, const std::function<void()>& work) {
  session.all_ranks().check_in();
  const TraceSpan span("timed");
  work();
  if (session.device == Device::cuda) gpu::finish();
  session.all_ranks().check_in();
  return span.milliseconds();
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

/// A scene that is loaded afresh, and seen from a camera that turns.
class Turntable {
 public:
  Turntable(Session& session, const Scene& scene)
      : session_(session), scene_(scene), studio_(session) {}

  // These return milliseconds.
  double set_up() {
    return timed(session_,
                 [&] { in_group(session_, [&] { stage_ = &studio_.set_up(scene_, 0); }); });
  }
  double first_frame() {
    return timed(session_, [&] {
      in_group(session_, [&] { camera_ = studio_.framed_camera(scene_); });
      draw(0, 1);
    });
  }
  double frames(int first, int end) {
    return timed(session_, [&] { draw(first, end); });
  }

  /// Of one copy of the data.
  [[nodiscard]] std::int64_t triangles() const { return total(stage_->triangles()); }
  [[nodiscard]] std::int64_t particles() { return total(studio_.particles().count()); }

 private:
  void draw(std::size_t first, std::size_t end) {
    const auto viewing = [&](std::size_t frame) {
      return Viewing{orbited(camera_, static_cast<double>(frame) * degrees_per_frame),
                     {scene_.size[0], scene_.size[1]}};
    };
    // Particles also move for the frames that other groups draw.
    std::size_t moved = std::max<std::size_t>(first, 1);
    const auto move_until = [&](std::size_t frame) {
      for (; moved < frame; ++moved) studio_.particles().step();
    };
    const auto prepare = [&](std::size_t frame) {
      move_until(frame + 1);
      return Motif{*stage_, scene_, viewing(frame), true};
    };
    studio_.ensemble().draw_in_order(first, end, viewing, prepare, [](std::size_t, const Shot&) {});
    in_group(session_, [&] { move_until(end); });
  }

  [[nodiscard]] std::int64_t total(std::size_t mine) const {
    return std::llround(session_.all_ranks().reduce(
        own_group(session_) == 0 ? static_cast<double>(mine) : 0, Communicator::Reduction::sum));
  }

  Session& session_;
  const Scene& scene_;
  Studio studio_;
  Stage* stage_ = nullptr;
  Camera camera_;
};

/// As "auto" would choose for a film of the frames that were timed.
int groups_for_a_film(const Crew& crew, const Scene& scene, const Timings& timings) {
  if (!may_copy_data(crew.session, scene)) return 1;
  std::vector<double> busy;
  for (const std::vector<RankLoad>& loads : timings.loads)
    busy.push_back(loads[crew.session.ranks.rank()].render_ms);
  const double start_ms = timings.load_ms + timings.extract_ms + timings.first_frame_ms;
  return groups_worth_having(
      costs_of(crew.session, start_ms, timings.frame_ms, median_of(busy), crew.resident_bytes),
      busy.size() - 1);
}

double frames_in_turn(Crew& crew, int groups, const Scene& scene, int frames) {
  Crew copies(crew.session.ranks, taking_turns(crew.session, groups));
  copies.session.device = crew.session.device;
  Turntable table(copies.session, scene);
  table.set_up();
  table.first_frame();
  return table.frames(1, frames + 1);
}

}  // namespace

Timings benchmark(Crew& crew, const Scene& scene, int frames) {
  if (frames < 1) fail_usage("a benchmark needs at least one frame");
  Session& session = crew.session;
  Communicator& world = session.all_ranks();
  Turntable table(session, scene);
  Timings timings;

  const double loaded_before = session.load_ms;
  const double set_up_ms = table.set_up();
  timings.load_ms = world.reduce(session.load_ms - loaded_before, Communicator::Reduction::max);
  timings.extract_ms = std::max(set_up_ms - timings.load_ms, 0.0);
  timings.triangles = table.triangles();

  timings.first_frame_ms = table.first_frame();
  timings.loads.push_back(world.all_gather(session.load_book->last));
  std::vector<double> times;
  const std::size_t streamed_before = session.gpu->streamed_bytes;
  for (int frame = 1; frame <= frames; ++frame) {
    times.push_back(table.frames(frame, frame + 1));
    timings.loads.push_back(world.all_gather(session.load_book->last));
    session.announce("timing frames", static_cast<double>(frame) / frames);
  }
  timings.frame_ms = median_of(times);
  const auto streamed = static_cast<double>(session.gpu->streamed_bytes - streamed_before);
  timings.streamed_bytes =
      std::llround(world.reduce(streamed / frames, Communicator::Reduction::sum));
  timings.gpu_bytes = std::llround(
      world.reduce(static_cast<double>(session.gpu->most_held), Communicator::Reduction::max));

  const int chosen = groups_for_a_film(crew, scene, timings);
  const bool automatic = decomposition_of(session.options) == Decomposition::automatic;
  timings.decomposition = chosen > 1  ? "time"
                          : automatic ? "sort-last"
                                      : session.options.decomposition;
  timings.groups = std::max(chosen, session.groups);
  // Unless they are made to wait, a GPU and other ranks start a frame while the last is finished.
  double all_ms = std::accumulate(times.begin(), times.end(), 0.0);
  if (world.size() > 1 || session.device == Device::cuda)
    all_ms = chosen > 1 ? frames_in_turn(crew, chosen, scene, frames) : table.frames(1, frames + 1);
  timings.frames_per_second = 1000.0 * frames / all_ms;
  timings.particles = table.particles();
  timings.device = name_of(session.device);
  timings.threads = thread_count();
  return timings;
}

}  // namespace weft
