#pragma once

#include <deque>
#include <memory>

#include "weft/situ.h"

namespace weft {

class RayFlights;

/// Pictures that are merged over a solver's steps, or were at once. See Situ::start().
class StartedPictures {
 public:
  explicit StartedPictures(Renderer& renderer);
  ~StartedPictures();

  /// Collective.
  void start(const Scene& scene, Completeness completeness);
  [[nodiscard]] std::optional<SituPicture> proceed();
  /// Collective.
  void finish(const std::function<void(const SituPicture&)>& take);

 private:
  struct Started {
    Completeness completeness = Completeness::full;
    bool is_in_flight = false;
    Extent size;
    std::vector<Rgba8> pixels;  ///< On rank 0, unless it is in flight.
  };

  [[nodiscard]] std::optional<SituPicture> take_oldest(bool wait);

  Renderer& renderer_;
  std::unique_ptr<RayFlights> flights_;
  std::deque<Started> started_;
  Started taken_;
};

}  // namespace weft
