#include "api/started_pictures.h"

#include <algorithm>

#include "api/renderer_state.h"
#include "frame/ray_flights.h"

namespace weft {

StartedPictures::StartedPictures(Renderer& renderer) : renderer_(renderer) {}

StartedPictures::~StartedPictures() = default;

void StartedPictures::start(const Scene& scene, Completeness completeness) {
  Renderer::State& state = *renderer_.state_;
  Started started{completeness};
  state.run([&] {
    if (state.session.groups > 1) return;
    Stage& stage = state.studio.set_up(scene, 0);
    if (!RayFlights::can_carry(stage)) return;
    if (!flights_) flights_ = std::make_unique<RayFlights>(state.session);
    flights_->start(stage, scene, state.studio.framed_camera(scene));
    started.is_in_flight = true;
  });
  if (!started.is_in_flight) {
    const Picture picture = renderer_.render(scene);
    started.size = {picture.width, picture.height};
    started.pixels.assign(picture.pixels.begin(), picture.pixels.end());
  }
  started_.push_back(std::move(started));
}

std::optional<SituPicture> StartedPictures::take_oldest(bool wait) {
  std::optional<Picture> merged;
  if (started_.front().is_in_flight) {
    // One that has failed is no longer in flight.
    if (std::ranges::count(started_, true, &Started::is_in_flight) >
        static_cast<std::ptrdiff_t>(flights_->in_flight())) {
      started_.pop_front();
      return std::nullopt;
    }
    merged = flights_->take(wait);
    if (!merged) return std::nullopt;
  }
  taken_ = std::move(started_.front());
  started_.pop_front();
  return SituPicture{merged.value_or(Picture{taken_.size.width, taken_.size.height, taken_.pixels}),
                     taken_.completeness};
}

std::optional<SituPicture> StartedPictures::proceed() {
  if (started_.empty()) return std::nullopt;
  Renderer::State& state = *renderer_.state_;
  std::optional<SituPicture> oldest;
  state.team.run([&] {
    if (flights_) flights_->step();
    oldest = take_oldest(false);
  });
  return state.session.all_ranks().is_root() ? oldest : std::nullopt;
}

void StartedPictures::finish(const std::function<void(const SituPicture&)>& take) {
  Renderer::State& state = *renderer_.state_;
  state.run_across_groups([&] {
    // The other ranks may need this one's rays, whatever becomes of `take`.
    std::exception_ptr failure;
    while (!started_.empty()) {
      const std::optional<SituPicture> oldest = take_oldest(true);
      try {
        if (oldest && !failure && state.session.all_ranks().is_root()) take(*oldest);
      } catch (...) {
        failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace weft
