#include "cli/film.h"

#include <cmath>

#include "cli/follow.h"
#include "cli/recorder.h"
#include "core/error.h"

namespace weft::cli {
namespace {

constexpr std::size_t usual_orbit_frames = 120;

/// Which step each frame shows, and from where.
class Storyboard {
 public:
  Storyboard(const Request& request, std::size_t steps)
      : request_(request), steps_(std::max<std::size_t>(steps, 1)) {
    const bool moves = request.orbit || (request.has_particles() && is_movie_path(request.output));
    frames_ = moves && steps <= 1 ? usual_orbit_frames : steps_;
    if (request.frames) frames_ = *request.frames;
  }

  /// When following, only how long an orbit takes.
  [[nodiscard]] std::size_t frames() const { return frames_; }
  [[nodiscard]] std::size_t step_of(std::size_t frame) const {
    // Steps that are repeated last equally long; of steps that are thinned out, the last is kept.
    if (frames_ >= steps_ || frames_ == 1) return frame * steps_ / frames_;
    return frame * (steps_ - 1) / (frames_ - 1);
  }

  [[nodiscard]] Scene scene_of(std::size_t frame) const {
    Scene scene = request_.scene;
    if (steps_ == 1 && !request_.follow && scene.layers)
      for (Layer& layer : *scene.layers)
        if (layer.type == LayerType::particles)
          layer.steps = layer.steps.value_or(layer.lifetime) + static_cast<int>(frame);
    if (!request_.orbit) return scene;
    // Whole turns stop one frame short, so that the film loops without a halt.
    const bool loops = std::fmod(*request_.orbit, 360) == 0 || frames_ == 1;
    const double done = static_cast<double>(frame) / static_cast<double>(frames_ - (loops ? 0 : 1));
    scene.camera.azimuth = scene.camera.azimuth.value_or(0) + *request_.orbit * done;
    return scene;
  }

 private:
  const Request& request_;
  std::size_t steps_;
  std::size_t frames_;
};

void film_all(Job& job, const Storyboard& board, const ResultNames& names, Recorder* recorder) {
  const std::size_t frames = board.frames();
  for (std::size_t frame = 0; frame < frames; ++frame) {
    job.begin(making(names.of(frame), frame, frames));
    const Picture picture = job->render(board.scene_of(frame), board.step_of(frame));
    if (recorder) recorder->add(picture, frame + 1 == frames);
  }
  if (recorder) recorder->finish();
}

void film_as_written(Job& job, const Storyboard& board, Recorder* recorder) {
  job->hold();
  std::size_t frame = 0;
  Picture picture;
  const auto draw = [&](double time) {
    Scene scene = board.scene_of(frame);
    scene.time = {TimeChoice::Kind::value, time};
    picture = job->render(scene);
  };
  const auto keep = [&] {
    ++frame;
    if (recorder) recorder->add(picture, false);
  };
  const auto finish = [&] {
    if (recorder) recorder->finish();
  };
  follow(job, {draw, keep, finish});
}

}  // namespace

std::size_t count_steps(Communicator& ranks, const Request& request) {
  if (request.scene.time.kind != TimeChoice::Kind::all || request.follow) return 0;
  return Renderer(ranks).times(request.scene).size();
}

void make_film(Communicator& ranks, const Request& request, Console& console) {
  const std::size_t steps = count_steps(ranks, request);
  const Storyboard board(request, steps);
  const bool numbered = !is_movie_path(request.output) &&
                        (steps > 0 || request.orbit || request.frames || request.follow);
  const ResultNames names(request.output, numbered ? board.frames() : 0);
  Job job(ranks, request, console, names.known(),
          request.follow ? usual_orbit_frames : board.frames());
  const auto recorder =
      ranks.is_root() ? std::make_unique<Recorder>(request, names, console) : nullptr;
  ranks.check_in();
  if (request.follow)
    film_as_written(job, board, recorder.get());
  else
    film_all(job, board, names, recorder.get());
  job.finish();
}

}  // namespace weft::cli
