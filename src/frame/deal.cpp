#include "frame/deal.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace weft {
namespace {

/// A share may be so much heavier than a rank's due.
constexpr double tolerated = 1.5;

std::vector<int> count_parts(std::span<const double> weights, int ranks) {
  std::vector<int> parts(weights.size(), 1);
  const double due = std::accumulate(weights.begin(), weights.end(), 0.0) / ranks;
  if (!(due > 0)) return parts;
  std::priority_queue<std::pair<double, std::size_t>> heaviest;
  for (std::size_t piece = 0; piece < weights.size(); ++piece)
    heaviest.emplace(weights[piece], piece);
  for (auto shares = std::ssize(weights); shares < ranks || heaviest.top().first > tolerated * due;
       ++shares) {
    const std::size_t piece = heaviest.top().second;
    heaviest.pop();
    heaviest.emplace(weights[piece] / ++parts[piece], piece);
  }
  return parts;
}

}  // namespace

std::vector<std::vector<PieceShare>> deal(std::span<const double> weights, int ranks) {
  const std::vector<int> parts = count_parts(weights, ranks);
  std::vector<PieceShare> shares;
  for (std::size_t piece = 0; piece < parts.size(); ++piece)
    for (int part = 0; part < parts[piece]; ++part) shares.push_back({piece, part, parts[piece]});
  const auto weight_of = [&](const PieceShare& share) {
    return weights[share.piece] / share.parts;
  };
  std::ranges::stable_sort(shares, std::greater(), weight_of);

  using Load = std::pair<double, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (int rank = 0; rank < ranks; ++rank) lightest.emplace(0, rank);
  std::vector<std::vector<PieceShare>> hands(ranks);
  for (const PieceShare& share : shares) {
    const auto [load, rank] = lightest.top();
    lightest.pop();
    lightest.emplace(load + weight_of(share), rank);
    hands[rank].push_back(share);
  }
  for (auto& hand : hands) std::ranges::stable_sort(hand, {}, &PieceShare::piece);
  return hands;
}

}  // namespace weft
