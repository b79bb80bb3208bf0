#pragma once

// A lattice-Boltzmann solver, D3Q19 with one relaxation time, that stores fluid sites only. It
// knows nothing of weft.

#include <mpi.h>

#include <array>
#include <functional>
#include <vector>

namespace vessel {

using Site = std::array<int, 3>;

/// Fluid runs along z. The first two planes have the same sites, and so have the last two.
struct Shape {
  Site size;
  std::function<bool(const Site&)> is_fluid;
};

/// In lattice units.
struct Values {
  std::array<float, 3> velocity;
  float pressure;
  float stress;  ///< The magnitude of the viscous stress.
};

/// Each rank has a run of planes, with about as many sites as the others.
class Flow {
 public:
  Flow(MPI_Comm ranks, const Shape& shape, double viscosity);

  /// The pressure in the first plane is `inlet`, and that in the last is 0.
  void step(double inlet);

  [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }
  /// For each of sites(); valid until the next call.
  const std::vector<Values>& values();

 private:
  static constexpr int directions = 19;
  using Populations = std::array<double, directions>;

  [[nodiscard]] Populations arriving(std::size_t site) const;
  void fill_ghosts(double inlet);

  MPI_Comm ranks_;
  int below_ = MPI_PROC_NULL, above_ = MPI_PROC_NULL;
  double rate_;
  std::vector<Site> sites_;
  /// The sites of the ghost plane below, of the first and last own planes, and of the one above.
  std::array<int, 4> plane_sites_{};
  /// Of the ghosts below, the own sites, and the ghosts above; after collision.
  std::vector<double> populations_, next_;
  /// For each own site, the indices of the populations that stream to it.
  std::vector<std::array<unsigned, directions>> sources_;
  std::vector<Values> values_;
};

}  // namespace vessel
