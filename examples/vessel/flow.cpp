#include "flow.h"

#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>

namespace vessel {
namespace {

// Directions 2k - 1 and 2k are opposite.
constexpr std::array<Site, 19> link{{{0, 0, 0},
                                     {1, 0, 0},
                                     {-1, 0, 0},
                                     {0, 1, 0},
                                     {0, -1, 0},
                                     {0, 0, 1},
                                     {0, 0, -1},
                                     {1, 1, 0},
                                     {-1, -1, 0},
                                     {1, -1, 0},
                                     {-1, 1, 0},
                                     {1, 0, 1},
                                     {-1, 0, -1},
                                     {1, 0, -1},
                                     {-1, 0, 1},
                                     {0, 1, 1},
                                     {0, -1, -1},
                                     {0, 1, -1},
                                     {0, -1, 1}}};

constexpr double weight(int i) { return i == 0 ? 1. / 3 : i <= 6 ? 1. / 18 : 1. / 36; }
constexpr int opposite(int i) { return i == 0 ? 0 : i % 2 ? i + 1 : i - 1; }

/// Populations are stored less those of fluid at rest, so their sum is three times the pressure.
struct Moments {
  double density = 0;
  std::array<double, 3> u{};

  explicit Moments(const std::array<double, 19>& f) {
    for (int i = 0; i < 19; ++i) {
      density += f[i];
      for (int axis = 0; axis < 3; ++axis) u[axis] += f[i] * link[i][axis];
    }
  }
  /// He and Luo's, for an incompressible fluid.
  [[nodiscard]] double equilibrium(int i) const {
    const double along = link[i][0] * u[0] + link[i][1] * u[1] + link[i][2] * u[2];
    const double squared = u[0] * u[0] + u[1] * u[1] + u[2] * u[2];
    return weight(i) * (density + 3 * along + 4.5 * along * along - 1.5 * squared);
  }
};

std::vector<Site> plane_of(const Shape& shape, int z) {
  std::vector<Site> sites;
  for (int y = 0; y < shape.size[1]; ++y)
    for (int x = 0; x < shape.size[0]; ++x)
      if (shape.is_fluid({x, y, z})) sites.push_back({x, y, z});
  return sites;
}

/// The first plane of each rank, and the end of the last. The outermost two are nobody's.
std::vector<int> cuts_of(const Shape& shape, int ranks) {
  const int end = shape.size[2] - 1;
  if (ranks > end - 1) throw std::runtime_error("there are more ranks than planes of sites");
  std::vector<std::size_t> before(end + 1);
  for (int z = 1; z < end; ++z) before[z + 1] = before[z] + plane_of(shape, z).size();
  std::vector<int> cuts{1};
  for (int rank = 1; rank <= ranks; ++rank) {
    int z = cuts.back() + 1;
    while (z < end - (ranks - rank) && before[z] * ranks < before[end] * rank) ++z;
    cuts.push_back(z);
  }
  return cuts;
}

}  // namespace

Flow::Flow(MPI_Comm ranks, const Shape& shape, double viscosity)
    : ranks_(ranks), rate_(1 / (3 * viscosity + 0.5)) {
  int rank = 0, count = 1;
  MPI_Comm_rank(ranks, &rank);
  MPI_Comm_size(ranks, &count);
  if (rank > 0) below_ = rank - 1;
  if (rank < count - 1) above_ = rank + 1;
  const std::vector<int> cuts = cuts_of(shape, count);
  const int first = cuts[rank], end = cuts[rank + 1];

  std::map<Site, unsigned> number;
  for (int z = first - 1; z <= end; ++z)
    for (const Site& site : plane_of(shape, z)) {
      number.emplace(site, number.size());
      if (z >= first && z < end) sites_.push_back(site);
      const std::array planes{first - 1, first, end - 1, end};
      for (int i = 0; i < 4; ++i) plane_sites_[i] += z == planes[i];
    }
  for (const Site& site : sites_) {
    auto& from = sources_.emplace_back();
    for (int i = 0; i < directions; ++i) {
      const auto upstream =
          number.find({site[0] - link[i][0], site[1] - link[i][1], site[2] - link[i][2]});
      // At a wall, what the site sent the other way bounces back.
      from[i] = upstream != number.end() ? upstream->second * directions + i
                                         : number[site] * directions + opposite(i);
    }
  }
  populations_ = next_ = std::vector<double>(number.size() * directions);
}

Flow::Populations Flow::arriving(std::size_t site) const {
  Populations f;
  for (int i = 0; i < directions; ++i) f[i] = populations_[sources_[site][i]];
  return f;
}

void Flow::step(double inlet) {
  double* out = &next_[std::size_t{directions} * plane_sites_[0]];
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    const Populations f = arriving(site);
    const Moments moments(f);
    for (int i = 0; i < directions; ++i) *out++ = f[i] + rate_ * (moments.equilibrium(i) - f[i]);
  }
  populations_.swap(next_);
  fill_ghosts(inlet);
}

void Flow::fill_ghosts(double inlet) {
  const auto count = [&](int plane) { return directions * plane_sites_[plane]; };
  double* const below = populations_.data();
  double* const first = below + count(0);
  double* const above = first + directions * sites_.size();
  double* const last = above - count(2);
  MPI_Sendrecv(first, count(1), MPI_DOUBLE, below_, 0, above, count(3), MPI_DOUBLE, above_, 0,
               ranks_, MPI_STATUS_IGNORE);
  MPI_Sendrecv(last, count(2), MPI_DOUBLE, above_, 1, below, count(0), MPI_DOUBLE, below_, 1,
               ranks_, MPI_STATUS_IGNORE);

  // An open end is the plane beside it, at the end's pressure.
  const auto open = [](const double* beside, double* end, int sites, double pressure) {
    for (; sites > 0; --sites) {
      const double excess = 3 * pressure - std::accumulate(beside, beside + directions, 0.0);
      for (int i = 0; i < directions; ++i) *end++ = *beside++ + weight(i) * excess;
    }
  };
  if (below_ == MPI_PROC_NULL) open(first, below, plane_sites_[0], inlet);
  if (above_ == MPI_PROC_NULL) open(last, above, plane_sites_[3], 0);
}

const std::vector<Values>& Flow::values() {
  values_.resize(sites_.size());
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    const Populations f = arriving(site);
    const Moments moments(f);
    std::array<double, 9> stress{};
    for (int i = 0; i < directions; ++i) {
      const double viscous = (1 - rate_ / 2) * (moments.equilibrium(i) - f[i]);
      for (int k = 0; k < 9; ++k) stress[k] += viscous * link[i][k / 3] * link[i][k % 3];
    }
    const double squared = std::inner_product(stress.begin(), stress.end(), stress.begin(), 0.0);
    values_[site] = {{float(moments.u[0]), float(moments.u[1]), float(moments.u[2])},
                     float(moments.density / 3),
                     float(std::sqrt(squared / 2))};
  }
  return values_;
}

}  // namespace vessel
