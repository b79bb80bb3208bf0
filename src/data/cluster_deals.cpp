#include "data/cluster_deals.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "data/shares.h"

namespace weft {
namespace {

int widest_axis(std::span<const int> clusters, std::span<const double> costs,
                std::span<const Vec3> centres) {
  double total = 0;
  Vec3 sum{0, 0, 0}, squares{0, 0, 0};
  for (const int cluster : clusters) {
    total += costs[cluster];
    sum = sum + centres[cluster] * costs[cluster];
  }
  if (!(total > 0)) return 0;
  for (const int cluster : clusters)
    for (int axis = 0; axis < 3; ++axis) {
      const double off = centres[cluster][axis] - sum[axis] / total;
      squares[axis] += costs[cluster] * off * off;
    }
  return squares.z >= std::max(squares.x, squares.y) ? 2 : squares.y >= squares.x ? 1 : 0;
}

}  // namespace

std::vector<int> deal_in_order(std::span<const double> costs, std::span<const double> shares) {
  const Profile work(costs), dues(shares);
  std::vector<int> owners(costs.size());
  if (!(work.total() > 0)) return owners;
  for (std::size_t cluster = 0; cluster < costs.size(); ++cluster) {
    const double middle = work.sum_before(static_cast<double>(cluster) + 0.5) / work.total();
    owners[cluster] = dues.unit_of(middle * dues.total());
  }
  return owners;
}

std::vector<int> deal_to_least_loaded(std::span<const double> costs, std::span<const double> shares,
                                      std::vector<int> owners) {
  const double scale = Profile(costs).total() / Profile(shares).total();
  std::vector<double> excess(shares.size());
  for (std::size_t rank = 0; rank < shares.size(); ++rank) excess[rank] = -shares[rank] * scale;
  for (std::size_t cluster = 0; cluster < costs.size(); ++cluster)
    excess[owners[cluster]] += costs[cluster];

  // Filling one rank after another keeps neighbours together, and so hiding each other.
  int taker = 0;
  for (std::size_t cluster = costs.size(); cluster-- > 0;) {
    const double cost = costs[cluster];
    int& owner = owners[cluster];
    if (cost == 0 || excess[owner] < cost / 2) continue;
    if (excess[taker] > -cost / 2)
      taker = static_cast<int>(std::ranges::min_element(excess) - excess.begin());
    if (shares[taker] == 0 || excess[taker] + cost >= excess[owner]) continue;
    excess[owner] -= cost;
    excess[taker] += cost;
    owner = taker;
  }
  return owners;
}

std::vector<int> deal_by_region(std::span<const double> costs, std::span<const double> shares,
                                std::span<const Vec3> centres) {
  const Profile dues(shares);
  std::vector<int> order(costs.size()), owners(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::tuple<std::span<int>, int, int>> pending{{order, 0, shares.size()}};
  while (!pending.empty()) {
    const auto [clusters, first, end] = pending.back();
    pending.pop_back();
    if (end - first == 1) {
      for (const int cluster : clusters) owners[cluster] = first;
      continue;
    }
    const int axis = widest_axis(clusters, costs, centres);
    std::ranges::sort(clusters, {},
                      [&](int cluster) { return std::pair(centres[cluster][axis], cluster); });
    std::vector<double> along;
    for (const int cluster : clusters) along.push_back(costs[cluster]);
    const int middle = (first + end) / 2;
    const std::array halves{dues.sum_before(middle) - dues.sum_before(first),
                            dues.sum_before(end) - dues.sum_before(middle)};
    const std::size_t below = std::ranges::count(deal_in_order(along, halves), 0);
    pending.emplace_back(clusters.first(below), first, middle);
    pending.emplace_back(clusters.subspan(below), middle, end);
  }
  return owners;
}

}  // namespace weft
