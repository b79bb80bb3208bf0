#pragma once

// Small lattices with fields that are known everywhere.

#include <cmath>
#include <random>

#include "pictures.h"
#include "support/hemelb_files.h"

namespace weft::test {

/// A winding vessel with holes, and some strays far from it, in random order: any run of them is a
/// random part of the lattice.
inline std::vector<Site> ragged_vessel(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Site> sites;
  for (int i = 0; i < 24 * 20 * 40; ++i) {
    const Site at{3 + i % 24, 5 + i / 24 % 20, 1 + i / 480};
    const bool inside = std::hypot(at[0] - 14 - 5 * std::sin(at[2] / 6.0),
                                   at[1] - 14 - 3 * std::cos(at[2] / 9.0)) < 4.5;
    if (random() % 200 < (inside ? 190U : 1U)) sites.push_back(at);
  }
  std::ranges::shuffle(sites, random);
  return sites;
}

inline double site_pressure(const Site& at, int /*component*/, int step) {
  return 80 + at[0] / 32.0 + at[1] / 1024.0 + at[2] + step / 100.0;
}
inline double site_velocity(const Site& at, int component, int /*step*/) {
  return component == 2 ? 1 + at[0] / 8.0 + at[1] / 16.0 : 0;
}
/// A third of the sites have none.
inline double site_stress(const Site& at, int /*component*/, int /*step*/) {
  return (at[0] + at[1] + at[2]) % 3 == 0 ? INFINITY : at[2] / 4.0;
}

inline XtrFile flow_at(std::vector<Site> sites) {
  return {.sites = std::move(sites),
          .fields = {{"pressure", 1, site_pressure, 0, {80}},
                     {"velocity", 3, site_velocity},
                     {"shearstress", 1, site_stress}}};
}

inline DataSpec write_vessel(const Scratch& scratch, unsigned seed = 1) {
  return {scratch.write("vessel.xtr", flow_at(ragged_vessel(seed)).bytes())};
}

}  // namespace weft::test
