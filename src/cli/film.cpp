#include "cli/film.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <iterator>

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

void film_all(Job& job, const Storyboard& board, const ShotList& shots,
              const std::vector<ResultNames>& names, Recorder* recorder) {
  const std::size_t frames = board.frames(), pieces = shots.pieces().size();
  const auto announce = [&](std::size_t number) {
    const std::size_t frame = number / pieces, piece = number % pieces;
    const std::string path = names[shots.pieces()[piece].output].of(frame);
    job.begin(frames > 1 ? making(path, frame, frames) : making(path, piece, pieces));
  };
  const auto take = [&](std::size_t number) {
    const std::size_t frame = number / pieces;
    return shots.take(board.scene_of(frame), board.step_of(frame), number % pieces);
  };
  announce(0);
  job->render(frames * pieces, take, [&](std::size_t number, const Picture& picture) {
    const bool last = number + 1 == frames * pieces;
    recorder->add(number % pieces, picture, last);
    if ((number + 1) % pieces == 0) recorder->keep();
    if (!last) announce(number + 1);
  });
  if (recorder) recorder->finish();
}

void film_as_written(Job& job, const Storyboard& board, const ShotList& shots, Recorder* recorder) {
  job->hold();
  std::size_t frame = 0;
  // A step that fails is tried again, but a file that cannot be written ends the film.
  std::exception_ptr unwritten;
  const auto record = [&](std::size_t piece, const Picture& picture) {
    try {
      recorder->add(piece, picture, false);
    } catch (const Error&) {
      unwritten = std::current_exception();
    }
  };
  const auto draw = [&](double time) {
    Scene scene = board.scene_of(frame);
    scene.time = {TimeChoice::Kind::value, time};
    job->render(
        shots.pieces().size(), [&](std::size_t piece) { return shots.take(scene, 0, piece); },
        record);
  };
  const auto keep = [&] {
    ++frame;
    if (unwritten) std::rethrow_exception(unwritten);
    if (recorder) recorder->keep();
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
  const ShotList shots(request);
  std::vector<ResultNames> names;
  std::vector<std::string> paths;
  for (const Output& output : shots.outputs()) {
    names.emplace_back(with_suffix(request.output, output.name), numbered ? board.frames() : 0);
    std::ranges::copy(names.back().known(), std::back_inserter(paths));
  }
  const std::size_t frames = request.follow ? usual_orbit_frames : board.frames();
  Job job(ranks, request, console, paths, frames * (request.stereo == Stereo::none ? 1 : 2));
  const auto recorder =
      ranks.is_root() ? std::make_unique<Recorder>(request, shots, names, console) : nullptr;
  ranks.check_in();
  if (request.follow)
    film_as_written(job, board, shots, recorder.get());
  else
    film_all(job, board, shots, names, recorder.get());
  job.finish();
}

}  // namespace weft::cli
