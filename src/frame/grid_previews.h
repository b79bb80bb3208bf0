#pragma once

// Small grids that stand in for a large one. They have its fields and times, and are at its step.

#include "frame/grid_data.h"

namespace weft {

/// Every few points of a grid, at one of its steps. All ranks hold them all.
class CoarseGrid {
 public:
  CoarseGrid(Session& session, const std::shared_ptr<GridData>& fine);

  [[nodiscard]] bool serves(const std::shared_ptr<GridData>& fine) const;
  [[nodiscard]] bool is_outdated() const;

  /// Null if getting some of `fields` would take much of the time of reading them. Collective.
  [[nodiscard]] std::shared_ptr<GridData> with(std::span<const FieldChoice> fields);

 private:
  class Source;
  [[nodiscard]] Field sample(std::size_t field, const LoadedField* loaded) const;

  Session& session_;
  std::weak_ptr<GridData> fine_;
  std::size_t step_;
  Source* source_;
  std::shared_ptr<GridData> coarse_;
};

/// The first 1 / `one_in` of the planes along z, or null if that leaves no cells.
[[nodiscard]] std::shared_ptr<GridData> first_planes(Session& session,
                                                     const std::shared_ptr<GridData>& whole,
                                                     int one_in);

}  // namespace weft
