#pragma once

#include "frame/previews.h"
#include "frame/workshop.h"

namespace weft {

/// What shows in the place of each layer while a workshop is at work. Nothing here is collective.
class Showcase {
 public:
  struct Place {
    Layer layer;
    Layer chosen;
    BuiltLayer built;
    Completeness completeness = Completeness::waiting;
    double seconds = 0;  ///< That this rank last took to extract it.
  };

  /// For a workshop that has begun. Layers that it has not built show what they did before.
  void begin(const Workshop& workshop);
  void show_sketch(const Workshop::Job& job, std::span<const BuiltLayer> sketch,
                   Completeness completeness);
  /// `seconds` is unset if the job had no work.
  void show_built(const Workshop& workshop, const Workshop::Job& job,
                  std::optional<double> seconds);
  void clear() { places_.clear(); }

  [[nodiscard]] const std::vector<Place>& places() const { return places_; }
  [[nodiscard]] std::vector<BuiltLayer> layers() const;

 private:
  std::vector<Place> places_;
};

}  // namespace weft
