#pragma once

#include "composite/strategy.h"
#include "weft/plan.h"

namespace weft::plan {

/// What the compositor would do with a frame whose rank 0 gets the picture.
struct Setup {
  int ranks;
  int ranks_per_node;
  composite::Freight freight;
  composite::Strategy strategy;

  /// Throws a UsageError if they make no sense.
  Setup(int count, const std::string& schedule, const Images& images, const Machine& machine);

  [[nodiscard]] int node_of(int rank) const { return rank / ranks_per_node; }
  /// Overwrites `schedule`.
  void plan(int rank, composite::Schedule& schedule) const;
};

}  // namespace weft::plan
