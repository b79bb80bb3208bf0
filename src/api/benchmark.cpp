#include <algorithm>
#include <numeric>

#include "api/tasks.h"
#include "core/error.h"
#include "core/gpu.h"
#include "core/parallel.h"

namespace weft {
namespace {

constexpr double degrees_per_frame = 7;

/// Milliseconds from when all ranks start `work` until all have finished it.
double timed(Session& session, const std::function<void()>& work) {
  session.ranks.check_in();
  const TraceSpan span("timed");
  work();
  if (session.device == Device::cuda) gpu::finish();
  session.ranks.check_in();
  return span.milliseconds();
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

}  // namespace

Timings benchmark(Session& session, const Scene& scene, int frames) {
  if (frames < 1) fail_usage("a benchmark needs at least one frame");
  using Reduction = Communicator::Reduction;
  Studio studio(session);
  Timings timings;

  const double loaded_before = session.load_ms;
  std::size_t triangles = 0;
  const double set_up_ms = timed(session, [&] { triangles = studio.set_up(scene, 0).triangles(); });
  timings.load_ms = session.ranks.reduce(session.load_ms - loaded_before, Reduction::max);
  timings.extract_ms = std::max(set_up_ms - timings.load_ms, 0.0);
  timings.triangles =
      std::llround(session.ranks.reduce(static_cast<double>(triangles), Reduction::sum));

  Camera camera;
  const double framing_ms = timed(session, [&] { camera = studio.framed_camera(scene); });
  const auto paint = [&](int frame) {
    if (frame > 0) studio.particles().step();
    std::ignore = studio.paint(scene, orbited(camera, frame * degrees_per_frame));
  };
  timings.first_frame_ms = framing_ms + timed(session, [&] { paint(0); });
  std::vector<double> times;
  for (int frame = 1; frame <= frames; ++frame) {
    times.push_back(timed(session, [&] { paint(frame); }));
    session.report("timing frames", static_cast<double>(frame) / frames);
  }
  timings.frame_ms = median_of(times);

  // Unless they are made to wait, other ranks start the next frame while rank 0 finishes this one.
  const auto paint_all = [&] {
    for (int frame = 1; frame <= frames; ++frame) paint(frame);
  };
  const double all_ms = session.ranks.size() > 1 ? timed(session, paint_all)
                                                 : std::accumulate(times.begin(), times.end(), 0.0);
  timings.frames_per_second = 1000.0 * frames / all_ms;
  timings.particles = std::llround(
      session.ranks.reduce(static_cast<double>(studio.particles().count()), Reduction::sum));
  timings.device = name_of(session.device);
  timings.threads = thread_count();
  return timings;
}

}  // namespace weft
